//! Compiled code as one VM holds it.

mod image;

use super::*;
use crate::bytecode::{
    CommonJsUse, ConstId, Constant, Function, FunctionId, FunctionKind, Language, Liveness, Unit,
};
use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

/// The address of a linked instruction. Only the loop knows what lies there.
pub type Pc = *const u64;

/// A compiled unit, with those of its constants and functions that have been needed.
pub struct ProgramData<'gc> {
    pub unit: Arc<Unit>,
    pub constants: Box<[Slot<'gc>]>,
    codes: Box<[Slot<'gc>]>,
    /// For each pattern and flags of a literal that has run, the regexp that it is a copy of.
    regexps: RefCell<foldhash::HashMap<(ConstId, ConstId), Object<'gc>>>,
    /// A module's `import.meta`, or the name that the imports of an `eval` are relative to.
    pub owner: Slot<'gc>,
    /// For a deferred function, the program that it is written in, which counts their source.
    pub outer: Option<Program<'gc>>,
    /// Whether its unit is the host's, for many VMs to run, and so counts against none.
    pub is_shared: bool,
    has_counted_map: Cell<bool>,
    charge: Charge,
}

pub type Program<'gc> = Ref<'gc, ProgramData<'gc>>;

impl<'gc> Contents<'gc> for ProgramData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.slots(|_| Edge::Field("constant"), &self.constants);
        visitor.slots(|_| Edge::Field("code"), &self.codes);
        self.regexps.borrow().values().for_each(|&model| visitor.field("constant", model));
        visitor.field("import.meta", self.owner.get());
        visitor.field("program", self.outer);
    }

    fn buffer_bytes(&self) -> usize {
        self.charge.bytes()
    }
}

impl<'gc> Program<'gc> {
    pub fn new(cx: Ctx<'gc>, unit: Arc<Unit>) -> Self {
        Self::within(cx, unit, None)
    }

    pub fn within(cx: Ctx<'gc>, unit: Arc<Unit>, outer: Option<Self>) -> Self {
        let is_shared = unit.is_shared || outer.is_some_and(|outer| outer.is_shared);
        Self::counted(cx, unit, outer, is_shared)
    }

    fn counted(cx: Ctx<'gc>, unit: Arc<Unit>, outer: Option<Self>, is_shared: bool) -> Self {
        let (constants, codes) =
            (Slot::holes(unit.constants.len()), Slot::holes(unit.functions.len()));
        let code = match outer {
            _ if is_shared => 0,
            Some(_) => unit.allocated_bytes(),
            None => unit.allocated_bytes() + unit.source.allocated_bytes(),
        };
        let bytes = code + size_of_val(&*constants) + size_of_val(&*codes);
        let (owner, charge) =
            (Slot::new(outer.map(|it| it.owner.get())), Charge::new(&cx.meter, bytes));
        let (regexps, has_counted_map) = Default::default();
        Ref::allocate(
            cx,
            ProgramData {
                unit,
                constants,
                codes,
                regexps,
                owner,
                outer,
                is_shared,
                has_counted_map,
                charge,
            },
        )
    }

    /// A number, string or BigInt constant. Strings are interned, so that they are ready as keys.
    #[inline]
    pub fn constant(self, cx: Ctx<'gc>, id: ConstId) -> Value<'gc> {
        self.constants[id as usize].get_or_make(cx, || match &self.unit.constants[id as usize] {
            Constant::Number(number) => Value::number(*number),
            Constant::String(text) => Str::interned(cx, text.units()).into(),
            Constant::BigInt(big) => BigInt::new(cx, big).into(),
            other => unreachable!("the verifier lets {other:?} be no value"),
        })
    }

    #[inline]
    pub fn key(self, cx: Ctx<'gc>, name: ConstId) -> PropertyKey<'gc> {
        let name = self.constant(cx, name).as_string().expect("a name is a string");
        PropertyKey::from_string(cx, name)
    }

    /// A new object for a regexp literal, unless it has yet to be compiled.
    #[inline]
    pub fn regexp(self, cx: Ctx<'gc>, literal: (ConstId, ConstId)) -> Option<Object<'gc>> {
        self.regexps.borrow().get(&literal).map(|model| model.copy_regexp(cx))
    }

    /// Keeps a copy of `regexp`, so that the literal is compiled only once.
    pub fn keep_regexp(self, cx: Ctx<'gc>, literal: (ConstId, ConstId), regexp: Object<'gc>) {
        self.keep_model(cx, literal, regexp.copy_regexp(cx));
    }

    fn keep_model(self, cx: Ctx<'gc>, literal: (ConstId, ConstId), model: Object<'gc>) {
        self.regexps.borrow_mut().insert(literal, model);
        cx.barrier(model.into());
        self.count(cx, 2 * size_of_val(&(literal, model)));
    }

    /// Counts its source's map, once, and gives the bytes that this has added. A report may have
    /// read the map already. That makes no difference, so that the fuel is the same on every run.
    pub fn count_source_map(self, cx: Ctx<'gc>) -> usize {
        let outermost = std::iter::successors(self.outer, |it| it.outer).last().unwrap_or(self);
        if self.is_shared || outermost.has_counted_map.replace(true) {
            return 0;
        }
        let bytes = self.unit.source.source_map().map_or(0, |map| map.bytes);
        outermost.count(cx, bytes);
        bytes
    }

    /// Counts more bytes that live as long as the program.
    fn count(self, cx: Ctx<'gc>, bytes: usize) {
        self.charge.set(&cx.meter, self.charge.bytes() + bytes);
    }

    /// The members of a [`Constant::Names`].
    pub fn names(self, id: ConstId) -> &'gc [ConstId] {
        match &self.data().unit.constants[id as usize] {
            Constant::Names(names) => names,
            other => unreachable!("the verifier lets {other:?} be no list of names"),
        }
    }

    #[inline]
    pub fn code(self, cx: Ctx<'gc>, id: FunctionId) -> Code<'gc> {
        self.codes[id as usize].get_or_make(cx, || Code::new(cx, self, id).into()).node()
    }
}

/// One function of a program. What a call reads comes first. A deferred one gets another body.
#[repr(C)]
pub struct CodeData<'gc> {
    /// Where a call starts: at index 1 if `this` is an object, and so needs no conversion.
    pub entry: [Cell<Pc>; 2],
    #[cfg(feature = "jit")]
    pub native: NativeCode,
    registers: Cell<u16>,
    parameters: Cell<u16>,
    pub capture_count: u16,
    pub kind: FunctionKind,
    pub language: Language,
    pub(super) class: Class,
    pub(super) flags: Flags,
    id: Cell<FunctionId>,
    pub(super) closure_shape: Shape<'gc>,
    program: Cell<Program<'gc>>,
    function: Cell<&'gc Function>,
    pub linked: OnceCell<Box<Linked<'gc>>>,
}

pub type Code<'gc> = Ref<'gc, CodeData<'gc>>;

/// A function's instructions in the form that the loop runs: one record for each, in order.
pub struct Linked<'gc> {
    pub records: Box<[Cell<std::mem::MaybeUninit<u64>>]>,
    /// The word at which each instruction's record starts.
    pub starts: Box<[u32]>,
    /// The instruction whose record starts in each pair of words. No record is shorter than that.
    pub indices: Box<[u32]>,
    pub liveness: Arc<Liveness>,
    /// What the records point to, besides the program's constants and code, and their caches.
    pub held: Vec<Value<'gc>>,
    pub charge: Charge,
}

impl<'gc> Contents<'gc> for CodeData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("program", self.program.get());
        visitor.field("shape", self.closure_shape);
        if let Some(linked) = self.linked.get() {
            linked.held.iter().for_each(|&value| visitor.field("constant", value));
        }
    }

    fn buffer_bytes(&self) -> usize {
        self.linked.get().map_or(0, |linked| linked.charge.bytes())
    }
}

impl<'gc> Code<'gc> {
    fn new(cx: Ctx<'gc>, program: Program<'gc>, id: FunctionId) -> Self {
        Self::with_shape(cx, program, id, |class, prototype| {
            Shape::root(cx, class, cx.core(prototype).into())
        })
    }

    /// `closure_shape` is given the class and the prototype of its closures.
    #[inline]
    fn with_shape(
        cx: Ctx<'gc>,
        program: Program<'gc>,
        id: FunctionId,
        closure_shape: impl FnOnce(Class, Core) -> Shape<'gc>,
    ) -> Self {
        let function = &program.data().unit.functions[id as usize];
        let constructs = Flags::CALLABLE | Flags::CONSTRUCTOR;
        let (class, flags) = match function.kind {
            FunctionKind::Plain => (Class::Closure, constructs),
            FunctionKind::BaseClass | FunctionKind::DerivedClass => {
                (Class::ClassConstructor, constructs)
            }
            _ => (Class::Closure, Flags::CALLABLE),
        };
        let prototype = match function.kind {
            FunctionKind::Generator => Core::GeneratorFunctionPrototype,
            FunctionKind::Async => Core::AsyncFunctionPrototype,
            FunctionKind::AsyncGenerator => Core::AsyncGeneratorFunctionPrototype,
            _ => Core::FunctionPrototype,
        };
        let code = CodeData {
            entry: [Cell::new(cx.unlinked_entry), Cell::new(cx.unlinked_entry)],
            registers: Cell::new(function.registers),
            parameters: Cell::new(function.parameters),
            capture_count: function.capture_names.len() as u16,
            kind: function.kind,
            language: program.unit.language,
            class,
            flags,
            id: Cell::new(id),
            closure_shape: closure_shape(class, prototype),
            program: Cell::new(program),
            function: Cell::new(function),
            linked: OnceCell::new(),
            #[cfg(feature = "jit")]
            native: NativeCode::default(),
        };
        Ref::allocate(cx, code)
    }

    #[inline(always)]
    pub fn function(self) -> &'gc Function {
        self.function.get()
    }

    #[inline(always)]
    pub fn program(self) -> Program<'gc> {
        self.program.get()
    }

    /// Whether it is the whole of a script, a module or an `eval`.
    pub fn is_top_level(self) -> bool {
        let is_wrapped = self.program().unit.commonjs == CommonJsUse::Wrapped;
        self.id() <= FunctionId::from(is_wrapped) && self.program().outer.is_none()
    }

    pub fn id(self) -> FunctionId {
        self.id.get()
    }

    #[inline(always)]
    pub fn registers(self) -> u16 {
        self.registers.get()
    }

    #[inline(always)]
    pub fn parameters(self) -> u16 {
        self.parameters.get()
    }

    /// Makes a deferred function the first of `program`. Only the top frame may be running it.
    pub fn replace_body(self, cx: Ctx<'gc>, program: Program<'gc>) {
        assert!(self.linked.get().is_none());
        let function = &program.data().unit.functions[0];
        self.registers.set(function.registers);
        self.parameters.set(function.parameters);
        self.id.set(0);
        self.function.set(function);
        self.program.set(program);
        cx.barrier(program.into());
    }

    pub fn is_linked(self) -> bool {
        self.linked.get().is_some()
    }

    #[inline(always)]
    fn linked(self) -> &'gc Linked<'gc> {
        self.data().linked.get().expect("code that has run is linked")
    }

    /// The index of the instruction at `pc`.
    #[inline(always)]
    pub fn index_of(self, pc: Pc) -> u32 {
        let linked = self.linked();
        linked.indices[(pc.addr() - linked.records.as_ptr().addr()) / 16]
    }

    #[inline(always)]
    pub fn pc_of(self, index: u32) -> Pc {
        let linked = self.linked();
        linked.records.as_ptr().wrapping_add(linked.starts[index as usize] as usize).cast()
    }

    /// Whether this instruction is strict code, as parts of a class in a sloppy function are.
    pub fn is_strict_at(self, index: u32) -> bool {
        let at = self.function().spans[index as usize];
        let mut classes = self.program().data().unit.strict_spans.iter();
        self.function().strict
            || classes.any(|class| class.start <= at.start && at.end <= class.end)
    }

    /// What catches an exception at this instruction.
    pub fn handler_at(self, index: u32) -> Option<&'gc crate::bytecode::Handler> {
        self.linked().liveness.handler_at(self.function(), index)
    }

    /// Whether a frame at `place` may read this register again.
    #[inline]
    pub(super) fn is_live(self, place: FramePosition, register: u16) -> bool {
        if let FramePosition::Before(index) = place {
            return self.linked().liveness.is_live_before(index, register);
        }
        let mut is_live = false;
        self.live_registers(place, |live| is_live |= live == register);
        is_live
    }

    /// Lists the registers that a frame at `place` may read again.
    pub fn live_registers(self, place: FramePosition, visit: impl FnMut(u16)) {
        let liveness = || &self.linked().liveness;
        match place {
            FramePosition::Before(index) => liveness().live_before(self.function(), index, visit),
            FramePosition::Across(index) => liveness().live_across(self.function(), index, visit),
            FramePosition::Abandoned => {}
        }
    }
}

#[cfg(feature = "jit")]
impl<'gc> Code<'gc> {
    pub fn closure_class(self) -> Class {
        self.class
    }

    pub fn is_constructor(self) -> bool {
        matches!(
            self.kind,
            FunctionKind::Plain | FunctionKind::BaseClass | FunctionKind::DerivedClass
        )
    }

    /// The one closure that its records hold of a lifted function.
    pub fn lifted(self, function: Code<'gc>) -> Option<Object<'gc>> {
        self.linked()
            .held
            .iter()
            .find_map(|held| held.as_object().filter(|it| it.code() == Some(function)))
    }
}

#[cfg(feature = "jit")]
pub(super) mod offsets {
    use super::{CodeData, Node};
    use std::mem::offset_of;

    pub const PARAMETERS: i32 = Node::<CodeData>::offset(offset_of!(CodeData, parameters));
    pub const NATIVE_ENTRY: i32 = Node::<CodeData>::offset(offset_of!(CodeData, native.entry));
}
