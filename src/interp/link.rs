//! Turns a verified function into records, choosing for each the handler that fits its operands.

use super::arithmetic::*;
use super::branches::*;
use super::calls::*;
use super::dispatch::*;
use super::elements::*;
use super::iteration::*;
use super::join::Join;
use super::literals::*;
use super::pairs::pair;
use super::properties::*;
use super::returns::*;
use super::variables::*;
use crate::bytecode::{
    self, Capture, Function, FunctionKind, Instr, Label, Name, Reg, Regs, Relation, Src, Test,
};
use crate::heap::*;
use std::cell::Cell;
use std::mem::{MaybeUninit, offset_of};

/// In instructions. Each takes some tens of nanoseconds to link.
const BRIEF_LENGTH: usize = 16;
const LONG_LENGTH: usize = 4096;

static UNLINKED: Stub = Stub(|pc, frame, cx| At { pc, frame, cx }.resume(first_call(frame, cx)));

/// Where a call of a function that has never run starts: it links the function, and goes on.
pub fn unlinked_entry() -> Pc {
    std::ptr::from_ref(&UNLINKED).cast()
}

#[inline(never)]
fn first_call<'gc>(frame: Frame<'gc>, cx: Ctx<'gc>) -> Go<'gc> {
    let code = frame.code();
    if code.function().deferred.is_some() || long_to_link(code).is_some() {
        return At { pc: std::ptr::null(), frame, cx }.stop(Exit::Prepare);
    }
    link(cx, code);
    // Linking costs no fuel, so many first calls could otherwise pass between two looks at the clock.
    if code.function().code.len() > BRIEF_LENGTH {
        cx.meter.request_poll();
    }
    Go { pc: code.pc_of(0), frame }
}

/// The length of a function whose linking the driver has to be able to stop.
pub fn long_to_link(code: Code<'_>) -> Option<usize> {
    let length = code.function().code.len();
    let is_long =
        length > LONG_LENGTH || length * usize::from(code.registers()) > 256 * LONG_LENGTH;
    is_long.then_some(length)
}

pub fn link<'gc>(cx: Ctx<'gc>, code: Code<'gc>) {
    let liveness = bytecode::verify(&code.program().data().unit, code.id())
        .expect("the compiler makes valid code");
    let function = code.function();
    let mut linker = Linker {
        cx,
        program: code.program(),
        function,
        opens_upvalues: function
            .captures
            .iter()
            .flatten()
            .any(|source| matches!(source, Capture::Upvalue(_))),
        records: Vec::with_capacity(function.code.len() * 4),
        starts: Vec::with_capacity(function.code.len()),
        jumps: Vec::new(),
        held: Vec::new(),
    };
    for &instr in &function.code {
        crate::budget::step();
        linker.starts.push(linker.records.len() as u32);
        match code.language {
            bytecode::Language::JavaScript => linker.instruction(instr),
            bytecode::Language::Lox => linker.lox_instruction(instr),
        }
    }
    code.linked.get_or_init(|| Box::new(linker.finish(liveness)));
    let skipped = matches!(function.code[0], Instr::CoerceThis { this: 0 });
    code.entry[0].set(code.pc_of(0));
    code.entry[1].set(code.pc_of(skipped.into()));
}

/// Compiles `$body` for each form of a source operand.
macro_rules! with_source {
    ($linker:ident, $source:ident, $body:expr) => {
        match $source {
            Src::Reg($source) => $body,
            Src::Int($source) => $body,
            other => {
                let $source = $linker.constant(other);
                $body
            }
        }
    };
}

/// Compiles `$body` for each length of list that has a handler of its own.
macro_rules! with_list {
    ($linker:ident, $list:ident, $body:expr) => {
        with_list!($linker, $list, $body, [], [a], [a, b], [a, b, c], [a, b, c, d])
    };
    ($linker:ident, $list:ident, $body:expr, $([$($item:ident),*]),*) => {
        match $linker.function.list($list) {
            $(&[$($item),*] => {
                let $list = [$($item),*];
                let _: &[Reg] = &$list;
                $body
            })*
            $list => $body,
        }
    };
}

/// Compiles `$body` with the constant `$name` set to each of `$values`, and runs it for `$index`.
macro_rules! with_constant {
    ($name:ident = $index:expr, [$($value:literal)*], $body:expr) => {
        match $index as usize {
            $($value => {
                const $name: usize = $value;
                $body
            })*
            _ => unreachable!("every operator is listed"),
        }
    };
}

// After the macros, which it uses.
mod lox;

/// What becomes of a question's answer.
#[derive(Clone, Copy)]
enum Answer {
    Jump(Label),
    Keep(Reg),
}

struct Linker<'gc> {
    cx: Ctx<'gc>,
    program: Program<'gc>,
    function: &'gc Function,
    opens_upvalues: bool,
    records: Vec<Cell<MaybeUninit<u64>>>,
    starts: Vec<u32>,
    /// The byte at which an offset goes, the word that it counts from, and its target.
    jumps: Vec<(usize, u32, Label)>,
    held: Vec<Value<'gc>>,
}

impl<'gc> Linker<'gc> {
    fn finish(mut self, liveness: bytecode::Liveness) -> Linked<'gc> {
        for &(at, from, target) in &self.jumps {
            let offset = (i64::from(self.starts[target as usize]) - i64::from(from)) * 8;
            let offset = i32::try_from(offset).expect("a function's size is bounded");
            unsafe { self.records.as_mut_ptr().byte_add(at).cast::<i32>().write(offset) };
        }
        for neighbours in self.starts.windows(2) {
            let words = self.records.as_mut_ptr();
            let [first, second] =
                [0, 1].map(|it| words.wrapping_add(neighbours[it] as usize).cast());
            unsafe { pair(*first, *second).inspect(|&both| *first = both) };
        }
        let mut indices = vec![0; self.records.len() / 2 + 1];
        for (index, &start) in self.starts.iter().enumerate() {
            indices[start as usize / 2] = index as u32;
        }
        self.held.iter().for_each(|&value| self.cx.barrier(value));
        let words =
            self.records.len() + self.held.capacity() + (self.starts.len() + indices.len()) / 2;
        let charge = Charge::new(
            &self.cx.meter,
            size_of::<Linked>() + words * 8 + liveness.allocated_bytes(),
        );
        let (records, starts) = (self.records.into(), self.starts.into());
        Linked { records, starts, indices: indices.into(), liveness, held: self.held, charge }
    }

    fn extend(&mut self, words: usize) -> usize {
        let start = self.records.len();
        self.records.resize(start + words, Cell::new(MaybeUninit::uninit()));
        start
    }

    fn emit<O: Op<'gc>>(&mut self, op: O) {
        let start = self.extend(words::<O>());
        let record = Record { handler: handler::<O, Dispatch>, op };
        unsafe { self.records.as_mut_ptr().add(start).cast::<Record<O>>().write(record) };
    }

    /// Emits a record whose operands start with the offset of `target`.
    fn emit_jump<O: Op<'gc>>(&mut self, op: O, target: Label) {
        let start = self.records.len();
        self.jumps.push((start * 8 + offset_of!(Record<O>, op), start as u32, target));
        self.emit(op);
    }

    fn index(&self) -> usize {
        self.starts.len() - 1
    }

    fn hold<T: Into<Value<'gc>> + Copy>(&mut self, value: T) -> T {
        self.held.push(value.into());
        value
    }

    fn constant(&self, source: Src) -> Value<'gc> {
        match source {
            Src::Const(id) => self.program.constant(self.cx, id),
            other => Value::fixed(other).expect("registers and integers have their own forms"),
        }
    }

    fn global(&self, name: Name) -> Global<'gc> {
        Global { cache: Cache::default(), key: self.program.key(self.cx, name) }
    }

    fn call_link(&self, dst: Reg, args: Regs) -> Link {
        Link::new(self.function.registers, dst, args.len.into())
    }

    fn construction(
        &self,
        dst: Reg,
        callee: Reg,
        new_target: Reg,
        args: Regs,
    ) -> Construction<'gc> {
        Construction {
            link: self.call_link(dst, args),
            cache: Cache::default(),
            callee,
            new_target,
        }
    }

    fn instruction(&mut self, instr: Instr) {
        let (cx, program) = (self.cx, self.program);
        let is_async =
            matches!(self.function.kind, FunctionKind::Async | FunctionKind::AsyncGenerator);
        match instr {
            Instr::Move { dst, value } => with_source!(self, value, self.emit(Move { dst, value })),
            Instr::Unary { op, dst, a } => {
                with_constant!(OP = op, [0 1 2 3 4 5 6 7 8 9 10], self.emit(Unary::<OP> { dst, a }))
            }
            Instr::Binary { op, dst, a, b } => {
                with_constant!(OP = op, [0 1 2 3 4 5 6 7 8 9 10 11], with_source!(self, b, self.emit(Binary::<OP, _> { dst, a, b })));
            }
            Instr::Compare { relation, expect, dst, a, b } => {
                self.relation(relation, expect, a, b, Answer::Keep(dst))
            }

            Instr::Checkpoint {} => self.emit(Checkpoint),
            Instr::Jump { target } => self.branch::<_, true>(Always, target),
            Instr::JumpIf { test, expect, a, target } => match test {
                Test::Truthy => self.jump_if(Truthy(a), expect, target),
                Test::Nullish => self.jump_if(Nullish(a), expect, target),
                Test::Object => self.jump_if(IsObject(a), expect, target),
                Test::TypeOf(name) => self.jump_if(HasType(a, name), expect, target),
            },
            Instr::Branch { relation, expect, a, b, target } => {
                self.relation(relation, expect, a, b, Answer::Jump(target))
            }
            Instr::Switch { a, table } => {
                self.switch(a, &self.function.jump_tables[table as usize])
            }
            Instr::Return { .. } if is_async => self.emit(General),
            Instr::Return { value } if self.opens_upvalues => {
                with_source!(self, value, self.emit(CloseAndReturn(Return(value))))
            }
            Instr::Return { value } => with_source!(self, value, self.emit(Return(value))),

            Instr::CheckInit { a, .. } => self.emit(Check::<true>(a)),
            Instr::NewCell { dst, value } => {
                with_source!(self, value, self.emit(NewCell { dst, value }))
            }
            Instr::GetCell { dst, cell, .. } => self.emit(Load { dst, holder: InCell(cell) }),
            Instr::SetCell { cell, value } => self.store(InCell(cell), value),
            Instr::GetCapture { dst, index } => self.emit(GetCapture { dst, index }),
            Instr::GetCaptureCell { dst, index, .. } => {
                self.emit(Load { dst, holder: InCapturedCell(index) })
            }
            Instr::SetCaptureCell { index, value } => self.store(InCapturedCell(index), value),
            Instr::GetUpvalue { dst, index, .. } => {
                self.emit(Load { dst, holder: InUpvalue(index) })
            }
            Instr::SetUpvalue { index, value } => self.store(InUpvalue(index), value),
            Instr::CloseUpvalues { from } => self.emit(CloseUpvalues(from)),
            Instr::NewEnv { dst, parent, names } => {
                with_source!(self, parent, self.emit(NewEnv { dst, names, parent }))
            }
            Instr::CopyEnv { dst, env } => self.emit(CopyEnv { dst, env }),
            Instr::GetEnv { dst, env, depth, slot, .. } => {
                self.emit(Load { dst, holder: InEnv { env, depth, slot } })
            }
            Instr::SetEnv { env, depth, slot, value } => {
                self.store(InEnv { env, depth, slot }, value)
            }
            Instr::GetGlobal { dst, name, .. } => {
                self.emit(GetGlobal { dst, global: self.global(name) })
            }
            Instr::SetGlobal { name, value } => {
                with_source!(self, value, self.emit(SetGlobal { value, global: self.global(name) }))
            }

            Instr::Closure { dst, function, captures } => {
                self.emit(Closure {
                    dst,
                    code: program.code(cx, function),
                    captures: &self.function.captures[captures as usize],
                });
            }
            Instr::Lifted { dst, function } => {
                let value: Value = self
                    .hold(Object::closure(cx, program.code(cx, function), [].into_iter()))
                    .into();
                self.emit(Move { dst, value });
            }
            Instr::GetCallee { dst } => self.emit(GetCallee(dst)),
            Instr::GetNewTarget { dst } => self.emit(GetNewTarget(dst)),
            Instr::CoerceThis { this } => self.emit(CoerceThis(this)),
            Instr::Arguments { dst, sloppy } => self.arguments(dst, sloppy),
            Instr::Rest { dst } => {
                self.emit(Rest { dst, arguments: None, from: self.function.parameters })
            }
            Instr::RestOfArguments { dst, arguments, from } => {
                self.emit(Rest { dst, arguments: Some(arguments), from })
            }
            Instr::MapArgument { arguments, index, holder, slot } => {
                self.emit(MapArgument { arguments, index, holder, slot })
            }
            Instr::Call { dst, callee, args } => {
                let link = self.call_link(dst, args);
                with_list!(self, args, self.emit(Call { link, callee, this: NoThis, args }));
            }
            Instr::CallMethod { dst, callee, this, args } => {
                let link = self.call_link(dst, args);
                with_list!(self, args, self.emit(Call { link, callee, this, args }));
            }
            Instr::CallSpread { dst, callee, this, array } => {
                self.emit(CallSpread {
                    link: self.call_link(dst, Regs::default()),
                    callee,
                    this,
                    array,
                });
            }
            Instr::New { dst, callee, new_target, args } => {
                let construction = self.construction(dst, callee, new_target, args);
                with_list!(self, args, self.emit(New { construction, args }));
            }
            Instr::NewSpread { dst, callee, new_target, array } => {
                self.emit(NewSpread {
                    construction: self.construction(dst, callee, new_target, Regs::default()),
                    array,
                });
            }

            Instr::NewObject { dst, keys, values } => {
                let add = |shape: Shape<'gc>, &name| {
                    shape.with(cx, program.key(cx, name), Attrs::DEFAULT)
                };
                let shape = self
                    .hold(program.names(keys).iter().fold(cx.core_shape(CoreShape::Plain), add));
                let spare = if values.len == 0 { 4 } else { 0 };
                with_list!(self, values, self.emit(NewObject { shape, dst, spare, values }));
            }
            Instr::NewArray { dst, values } => {
                with_list!(self, values, self.emit(NewArray { dst, values }))
            }
            Instr::Join { dst, parts } => self.emit(Join { dst, parts: self.function.list(parts) }),
            Instr::NewRegExp { dst, pattern, flags } => {
                self.emit(NewRegExp { program, literal: (pattern, flags), dst })
            }
            Instr::Append { array, value } => {
                with_source!(self, value, self.emit(Append { array, value }))
            }
            Instr::GetNamed { dst, object, name } => {
                self.get_named(dst, object, program.key(cx, name))
            }
            Instr::SetNamed { object, name, value } => {
                self.set_named::<false>(object, program.key(cx, name), value)
            }
            Instr::DefineNamed { object, name, value } => {
                self.set_named::<true>(object, program.key(cx, name), value)
            }
            Instr::GetKeyed { dst, object, key } => {
                with_source!(self, key, self.emit(GetKeyed { dst, object, key }))
            }
            Instr::SetKeyed { object, key, value } => {
                with_source!(self, value, self.emit(SetKeyed { object, key, value }))
            }
            Instr::Delete { dst, object, key } => self.emit(Delete { dst, object, key }),
            Instr::RequireCoercible { a } => self.emit(Check::<false>(a)),

            Instr::GetPrototype { dst, object } => self.emit(GetPrototype { dst, object }),
            Instr::GetSuper { dst, base, key, this } => {
                self.emit(GetSuper { dst, base, key, this })
            }
            Instr::GetPrivate { dst, object, key } => {
                self.emit(Private::<false> { value: dst, object, key })
            }
            Instr::SetPrivate { object, key, value } => {
                self.emit(Private::<true> { value, object, key })
            }
            Instr::DefinePrivate { object, key, value } => {
                self.emit(DefinePrivate { object, key, value })
            }

            Instr::IterStart { iterator, next, iterable } => {
                self.emit(IterStart { iterator, next, iterable })
            }
            Instr::IterStep { dst, iterator, next, done, .. } => {
                self.emit_jump(IterStep { done: 0, dst, iterator, next }, done)
            }
            Instr::IterClose { iterator, next, .. } => self.emit(IterClose { iterator, next }),
            Instr::KeysStep { dst, keys, done } => {
                self.emit_jump(KeysStep { done: 0, dst, keys }, done)
            }
            Instr::Start {} if !is_async => self.emit(StartGenerator),
            Instr::Yield { dst, value, .. } if !is_async => {
                self.emit(Yield::<false> { dst, mode: self.function.registers, value })
            }
            Instr::YieldRaw { dst, mode, value } if !is_async => {
                self.emit(Yield::<true> { dst, mode, value })
            }
            _ => self.emit(General),
        }
    }

    fn store<H: Holder<'gc>>(&mut self, holder: H, value: Src) {
        with_source!(self, value, self.emit(Store { holder, value }));
    }

    fn relation(&mut self, relation: Relation, expect: bool, a: Reg, b: Src, answer: Answer) {
        match relation {
            Relation::StrictEqual
                if matches!(b, Src::Undefined | Src::Null | Src::Bool(_) | Src::Hole) =>
            {
                self.ask(Is(a, self.constant(b).bits() as u8), expect, answer);
            }
            Relation::StrictEqual => {
                with_source!(self, b, self.ask(Equal::<false, _>(a, b), expect, answer))
            }
            Relation::LooseEqual => {
                with_source!(self, b, self.ask(Equal::<true, _>(a, b), expect, answer))
            }
            Relation::InstanceOf | Relation::In => match (relation, b) {
                (Relation::In, Src::Reg(b)) => self.ask(In(a, b), expect, answer),
                (_, Src::Reg(b)) => self.ask(InstanceOf(a, b, Cache::default()), expect, answer),
                _ => self.emit(General),
            },
            order => {
                with_constant!(WHICH = order, [0 1 2 3], with_source!(self, b, self.ask(Order::<WHICH, _>(a, b), expect, answer)))
            }
        }
    }

    fn ask<Q: Question<'gc>>(&mut self, question: Q, expect: bool, answer: Answer) {
        match answer {
            Answer::Keep(dst) => self.emit(Compare { dst, expect, question }),
            Answer::Jump(target) => self.jump_if(question, expect, target),
        }
    }

    fn jump_if<Q: Question<'gc>>(&mut self, question: Q, expect: bool, target: Label) {
        if expect {
            self.branch::<Q, true>(question, target)
        } else {
            self.branch::<Q, false>(question, target)
        }
    }

    fn branch<Q: Question<'gc>, const EXPECT: bool>(&mut self, question: Q, target: Label) {
        if target as usize <= self.index() {
            self.emit_jump(Branch::<Q, EXPECT, true> { offset: 0, question }, target);
        } else {
            self.emit_jump(Branch::<Q, EXPECT, false> { offset: 0, question }, target);
        }
    }

    fn switch(&mut self, a: Reg, table: &bytecode::JumpTable) {
        let (from, count) = (self.records.len() as u32, table.targets.len());
        self.emit_jump(
            Switch { otherwise: 0, first: table.first, count: count as u32, a },
            self.index() as u32 + 1,
        );
        let first = self.extend(count.div_ceil(2)) * 8;
        self.jumps.extend(
            table
                .targets
                .iter()
                .enumerate()
                .map(|(case, &target)| (first + case * 4, from, target)),
        );
    }

    fn arguments(&mut self, dst: Reg, sloppy: bool) {
        let cx = self.cx;
        let is_mapped =
            self.function.code.iter().any(|instr| matches!(instr, Instr::MapArgument { .. }));
        let (class, shape) = match (is_mapped, sloppy) {
            (true, _) => (Class::MappedArguments, CoreShape::MappedArguments),
            (_, true) => (Class::Arguments, CoreShape::SloppyArguments),
            (_, false) => (Class::Arguments, CoreShape::StrictArguments),
        };
        let refuse = || cx.core(Core::ThrowTypeError).into();
        let guard = if sloppy {
            Value::HOLE
        } else {
            self.hold(Property::with_accessors(cx, refuse(), refuse(), Attrs::NONE).value)
        };
        self.emit(Arguments {
            dst,
            class,
            shape: cx.core_shape(shape),
            guard,
            values: cx.core(Core::ArrayValues).into(),
        });
    }

    fn get_named(&mut self, dst: Reg, object: Reg, key: PropertyKey<'gc>) {
        const LOOKAHEAD: usize = 16;
        let mut ahead = self.function.code[self.index()..].iter().take(LOOKAHEAD);
        let is_method = ahead.any(|instr| matches!(*instr, Instr::CallMethod { callee, this, .. } if (callee, this) == (dst, object)));
        let cache = Cache::default();
        if let Some(index) = key.as_index() {
            self.emit(GetKeyed { dst, object, key: Value::index(index.into()) });
        } else if key == self.cx.key(Key::LENGTH) {
            self.emit(GetNamed::<LENGTH> { dst, object, cache, key });
        } else if is_method {
            self.emit(GetNamed::<METHOD> { dst, object, cache, key });
        } else {
            self.emit(GetNamed::<FIELD> { dst, object, cache, key });
        }
    }

    fn set_named<const DEFINES: bool>(&mut self, object: Reg, key: PropertyKey<'gc>, value: Src) {
        if key.as_index().is_some() {
            return self.emit(General);
        }
        with_source!(
            self,
            value,
            self.emit(SetNamed::<DEFINES, _> { object, value, cache: Cache::default(), key })
        );
    }
}
