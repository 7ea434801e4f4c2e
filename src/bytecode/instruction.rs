//! Every instruction, declared once.
//!
//! In the effects, `captures` belongs to the running closure, `*x` is the content of a cell or
//! upvalue, and `!` marks a read that throws a `ReferenceError` for `name` if it finds the hole.
//! Stores and deletions follow the strictness of their function. Every call and every jump
//! backwards costs a unit of fuel, and may collect.

use super::StepKind;
use super::operand::*;

macro_rules! operand {
    (Reg, $field:ident) => {
        Operand::Read($field)
    };
    (Dst, $field:ident) => {
        Operand::Write($field)
    };
    (InOut, $field:ident) => {
        Operand::ReadWrite($field)
    };
    (Src, $field:ident) => {
        Operand::Src($field)
    };
    (Regs, $field:ident) => {
        Operand::Regs(*$field)
    };
    (Label, $field:ident) => {
        Operand::Label($field)
    };
    (JumpTableId, $field:ident) => {
        Operand::JumpTable(*$field)
    };
    (ConstId, $field:ident) => {
        Operand::Const(*$field)
    };
    (Name, $field:ident) => {
        Operand::Name(*$field)
    };
    (FunctionId, $field:ident) => {
        Operand::Function(*$field)
    };
    (CaptureIndex, $field:ident) => {
        Operand::Capture(*$field)
    };
    (CaptureList, $field:ident) => {
        Operand::CaptureList(*$field)
    };
    ($plain:ident, $field:ident) => {
        Operand::Plain(&*$field)
    };
}

macro_rules! is_jump {
    (Label) => {
        true
    };
    (JumpTableId) => {
        true
    };
    ($other:ident) => {
        false
    };
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ident),* $(,)? })*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Instr {
            $($(#[$doc])* $name { $($field: $kind),* },)*
        }

        impl Instr {
            pub fn name(&self) -> &'static str {
                match self {
                    $(Instr::$name { .. } => stringify!($name),)*
                }
            }

            /// Whether it has a label or a table of them. Most have not, and this is one test.
            #[inline]
            pub fn may_jump(&self) -> bool {
                match self {
                    $(Instr::$name { .. } => const { false $(| is_jump!($kind))* },)*
                }
            }

            /// Shows each operand to `visit`, in the order of the declaration.
            #[inline]
            pub fn operands(&mut self, mut visit: impl FnMut(Operand<'_>)) {
                match self {
                    $(Instr::$name { $($field),* } => { $(visit(operand!($kind, $field));)* })*
                }
            }
        }
    };
}

instructions! {
    // Values and operators.

    /// `dst = value`
    Move { dst: Dst, value: Src }
    /// `dst = op a`
    Unary { op: UnaryOp, dst: Dst, a: Reg }
    /// `dst = a op b`
    Binary { op: BinaryOp, dst: Dst, a: Reg, b: Src }
    /// `dst = (a relation b) == expect`
    Compare { relation: Relation, expect: bool, dst: Dst, a: Reg, b: Src }
    /// `dst = parts[0] + parts[1] + ...`, as text. Each is a string or a number.
    Join { dst: Dst, parts: Regs }

    // Control.

    /// Spends `fuel` for the instructions around it, where calls and loops do not pay enough.
    Checkpoint { fuel: u16 }
    /// Lets a debugger pause. Only code that is compiled for one has it.
    Step { kind: StepKind }
    /// `goto target`
    Jump { target: Label }
    /// `if test(a) == expect goto target`
    JumpIf { test: Test, expect: bool, a: Reg, target: Label }
    /// `if (a relation b) == expect goto target`
    Branch { relation: Relation, expect: bool, a: Reg, b: Src, target: Label }
    /// `if a === table.first + i goto table.targets[i]`; the targets lie ahead.
    Switch { a: Reg, table: JumpTableId }
    /// `return value`; this also finishes a generator, or resolves an async function's promise.
    Return { value: Src }
    /// `throw value`
    Throw { value: Reg }
    /// `throw value`, keeping the place of the first throw: the end of a `finally`.
    Rethrow { value: Reg }
    /// `throw new kind(message)`
    ThrowError { kind: ErrorKind, message: Name }

    // Variables.

    /// `a!`
    CheckInit { a: Reg, name: Name }
    /// `dst = a new cell that holds value`
    NewCell { dst: Dst, value: Src }
    /// `dst = *cell!`
    GetCell { dst: Dst, cell: Reg, name: Name }
    /// `*cell = value`
    SetCell { cell: Reg, value: Src }
    /// `dst = captures[index]`: a copied value, or a cell or environment itself.
    GetCapture { dst: Dst, index: CaptureIndex }
    /// `dst = *captures[index]!`, a cell.
    GetCaptureCell { dst: Dst, index: CaptureIndex, name: Name }
    /// `*captures[index] = value`, a cell.
    SetCaptureCell { index: CaptureIndex, value: Src }
    /// `dst = *captures[index]!`, an upvalue.
    GetUpvalue { dst: Dst, index: CaptureIndex, name: Name }
    /// `*captures[index] = value`, an upvalue.
    SetUpvalue { index: CaptureIndex, value: Src }
    /// Closes the open upvalues of registers `from..`. Leaving the frame closes all of them.
    CloseUpvalues { from: u16 }
    /// `dst = a new environment below parent (or undefined)`, with a hole for each of `names`.
    NewEnv { dst: Dst, parent: Src, names: ConstId }
    /// `dst = a new environment with the parent and values of env`
    CopyEnv { dst: Dst, env: Reg }
    /// `dst = env.parent^depth[slot]!`
    GetEnv { dst: Dst, env: Reg, depth: u16, slot: u16, name: Name }
    /// `env.parent^depth[slot] = value`
    SetEnv { env: Reg, depth: u16, slot: u16, value: Src }

    // Globals, and the objects of `with` and sloppy `eval`.

    /// `dst = name`; an undeclared name throws, or gives `undefined` if `quiet`.
    GetGlobal { dst: Dst, name: Name, quiet: bool }
    /// `name = value`
    SetGlobal { name: Name, value: Src }
    /// `dst = delete name`
    DeleteGlobal { dst: Dst, name: Name }
    /// Throws if the global cannot be declared. All checks come before the first declaration.
    CheckGlobal { kind: GlobalKind, name: Name }
    /// Declares a global: a `Function` with `value`, the others as `undefined` or the hole.
    DeclareGlobal { kind: GlobalKind, deletable: bool, name: Name, value: Src }
    /// Ends the dead zone of a `Let` or `Const`, or assigns a `BlockFunction` that was declared.
    InitGlobal { kind: GlobalKind, name: Name, value: Src }
    /// `if !(name in object) goto target`, heeding `Symbol.unscopables` if `unscopables`.
    JumpIfUnbound { object: Reg, unscopables: bool, name: Name, target: Label }
    /// `dst = object.name`, as a variable that may have been deleted since it was found.
    GetBinding { dst: Dst, object: Reg, name: Name }
    /// `object.name = value`, as a variable that may have been deleted since it was found.
    SetBinding { object: Reg, name: Name, value: Reg }

    // Functions.

    /// `dst = a new closure of function over captures`
    Closure { dst: Dst, function: FunctionId, captures: CaptureList }
    /// `dst = the one closure of function`, which captures nothing and never escapes.
    Lifted { dst: Dst, function: FunctionId }
    /// `dst = the running closure`
    GetCallee { dst: Dst }
    /// `dst = new.target`; in a generator or async function it is `undefined`.
    GetNewTarget { dst: Dst }
    /// `this = the global object if nullish, else this as an object`. Fastest as instruction 0.
    CoerceThis { this: InOut }
    /// `dst = arguments`, not yet mapped; `callee` is readable if `sloppy`. Instruction 0 only.
    Arguments { dst: Dst, sloppy: bool }
    /// `dst = [the arguments after the parameters]`. Instruction 0 only.
    Rest { dst: Dst }
    /// `dst = [...arguments].slice(from)`, for a function with both, before any script runs.
    RestOfArguments { dst: Dst, arguments: Reg, from: u16 }
    /// Makes `arguments[index]`, if it was passed, an alias of a cell or of `environment[slot]`.
    MapArgument { arguments: Reg, index: u16, holder: Reg, slot: u16 }
    /// `dst = callee(...args)`
    Call { dst: Dst, callee: Reg, args: Regs }
    /// `dst = callee.call(this, ...args)`
    CallMethod { dst: Dst, callee: Reg, this: Reg, args: Regs }
    /// `dst = callee.apply(this, array)`, for an array that the compiler built.
    CallSpread { dst: Dst, callee: Reg, this: Reg, array: Reg }
    /// `dst = new callee(...args)`, with `new.target` given.
    New { dst: Dst, callee: Reg, new_target: Reg, args: Regs }
    /// `dst = new callee(...array)`, with `new.target` given.
    NewSpread { dst: Dst, callee: Reg, new_target: Reg, array: Reg }
    /// As `CallSpread`, but the real `eval` runs its code in the scope `site` of `env`.
    Eval { dst: Dst, callee: Reg, this: Reg, array: Reg, env: Reg, site: u32 }

    // Objects and arrays.

    /// `dst = { keys[0]: values[0], ... }`, for distinct keys that are not indices.
    NewObject { dst: Dst, keys: ConstId, values: Regs }
    /// `dst = [...values]`, where a value may be the hole.
    NewArray { dst: Dst, values: Regs }
    /// `array[array.length] = value`, while the compiler builds the array; it may be the hole.
    Append { array: Reg, value: Src }
    /// `Append` for each item of `iterable`.
    AppendAll { array: Reg, iterable: Reg }
    /// `dst = a new regular expression`
    NewRegExp { dst: Dst, pattern: Name, flags: Name }
    /// `dst = the frozen strings of a tagged template`, the same array every time.
    Template { dst: Dst, strings: ConstId }
    /// `dst = object.name`
    GetNamed { dst: Dst, object: Reg, name: Name }
    /// `object.name = value`
    SetNamed { object: Reg, name: Name, value: Src }
    /// `dst = object[key]`
    GetKeyed { dst: Dst, object: Reg, key: Src }
    /// `object[key] = value`
    SetKeyed { object: Reg, key: Reg, value: Src }
    /// `dst = delete object[key]`
    Delete { dst: Dst, object: Reg, key: Reg }
    /// Defines the field `object.name = value`, without running setters.
    DefineNamed { object: Reg, name: Name, value: Src }
    /// Defines `object[key]` as a configurable value, getter or setter.
    Define { member: Member, enumerable: bool, object: Reg, key: Reg, value: Reg }
    /// `function.name = key`, after `get ` or `set ` for those members: a computed name.
    NameFunction { member: Member, function: Reg, key: Reg }
    /// `object.__proto__ = prototype` in a literal, if that is an object or `null`.
    InitPrototype { object: Reg, prototype: Src }
    /// Defines on `object` the own enumerable properties of `source`, less the keys `except`.
    /// One array there stands for its elements.
    CopyProperties { object: Reg, source: Reg, except: Regs }
    /// Throws a `TypeError` if `a` is nullish, and so cannot be destructured.
    RequireCoercible { a: Reg }
    /// `dst = the well-known symbol with this name`, such as `asyncIterator`.
    WellKnownSymbol { dst: Dst, name: Name }

    // Classes.

    /// Makes a new closure a class below `parent` (the hole if none); `dst = class.prototype`.
    MakeClass { dst: Dst, class: Reg, parent: Src }
    /// `dst = the prototype of object`, an ordinary object or closure.
    GetPrototype { dst: Dst, object: Reg }
    /// `dst = base[key]`, with `this` as the receiver.
    GetSuper { dst: Dst, base: Reg, key: Reg, this: Reg }
    /// `base[key] = value`, with `this` as the receiver.
    SetSuper { base: Reg, key: Reg, value: Reg, this: Reg }
    /// `dst = a new private name`
    NewPrivateName { dst: Dst, name: Name }
    /// `dst = object.#key`; throws if absent.
    GetPrivate { dst: Dst, object: Reg, key: Reg }
    /// `object.#key = value`; throws if absent.
    SetPrivate { object: Reg, key: Reg, value: Reg }
    /// Adds `object.#key = value`; throws if present.
    DefinePrivate { object: Reg, key: Reg, value: Reg }
    /// `dst = #key in object`
    HasPrivate { dst: Dst, object: Reg, key: Reg }

    // Iteration. `next` is the iterator's method, an index if `iterator` is a plain array, or the
    // hole once the iterator has finished or has thrown.

    /// `iterator, next = iterable[Symbol.iterator]()`
    IterStart { iterator: Dst, next: Dst, iterable: Reg }
    /// `dst = the next value`, or else `dst = undefined; goto done`, which lies ahead. If it
    /// `skips`, the value is not wanted, and no getter runs for it.
    IterStep { dst: Dst, iterator: Reg, next: InOut, skips: bool, done: Label }
    /// `iterator.return?.()` unless finished. If `quiet`, what it throws or returns is ignored.
    IterClose { iterator: Reg, next: Reg, quiet: bool }
    /// `dst = iterable[Symbol.iterator]()` as a real object, or its async iterator if `is_async`.
    GetIterator { dst: Dst, iterable: Reg, is_async: bool }
    /// `dst = the state of a for-in loop over object`, which may be nullish.
    KeysStart { dst: Dst, object: Reg }
    /// `dst = the next key`, or else `dst = undefined; goto done`, which lies ahead.
    KeysStep { dst: Dst, keys: Reg, done: Label }

    // Generators and async functions.

    /// Makes the frame a coroutine. A generator returns its object here, after its parameters.
    /// An async function goes on: it starts before its parameters, since they may reject it.
    Start {}
    /// `dst = yield value`. Resuming by `throw` throws here, and by `return` goes to `on_return`.
    /// An async generator awaits nothing by itself, neither `value` nor what `return` passes.
    Yield { dst: Dst, value: Reg, on_return: Label }
    /// `dst = yield value; mode = how it was resumed`, for `yield*`. A plain generator hands
    /// `value` to its caller as the whole iterator result.
    YieldRaw { dst: Dst, mode: Dst, value: Reg }
    /// `dst = await value`
    Await { dst: Dst, value: Reg }
    /// Suspends an async function, and gives its caller the coroutine to resume.
    Pause {}

    // Modules and resources.

    /// `dst = import(specifier, options)`
    Import { dst: Dst, specifier: Reg, options: Src }
    /// `dst = import.meta`, in a module.
    ImportMeta { dst: Dst }
    /// `dst = an empty list of resources`
    NewResources { dst: Dst }
    /// Adds `value` to the list, as `using` does, or `await using` if `is_async`.
    AddResource { list: Reg, value: Reg, is_async: bool }
    /// Keeps `error` for `Dispose` to throw. It suppresses any earlier one.
    NoteFailure { list: Reg, error: Reg }
    /// Disposes of the resources, newest first. If `waits`, it has stopped for `dst` to be awaited.
    Dispose { dst: Dst, waits: Dst, list: Reg }

    // Lox. It shares the instructions above, but converts nothing, has only `nil` and `false` as
    // false, counts the arguments of a call, and refuses to read what does not exist.

    /// `print value`
    Print { value: Src }
    /// `dst = a new class` with a copy of the methods of `parent` (the hole if none).
    NewClass { dst: Dst, name: Name, parent: Src }
    /// `class.name = method`, before anything uses the class.
    AddMethod { class: Reg, name: Name, method: Reg }
    /// `dst = class.name`, not bound.
    GetMethod { dst: Dst, class: Reg, name: Name }
    /// `dst = method, bound to this`
    BindMethod { dst: Dst, method: Reg, this: Reg }
    /// `dst = object.name(...args)`, which binds no method.
    Invoke { dst: Dst, object: Reg, name: Name, args: Regs }
}

impl Instr {
    /// Whether the next instruction can run after this one.
    pub fn falls_through(&self) -> bool {
        !matches!(
            self,
            Instr::Jump { .. }
                | Instr::Return { .. }
                | Instr::Throw { .. }
                | Instr::Rethrow { .. }
                | Instr::ThrowError { .. }
        )
    }
}
