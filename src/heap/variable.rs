//! Where a captured variable lives: a cell, an environment or an upvalue.
//!
//! Rule of this file's `unsafe`: an upvalue's `location` is its own `closed` field, or a register
//! of a frame on the stack. An open upvalue is in the state's list, which moves it with the stack,
//! and closes it before the frame is left.
#![allow(unsafe_code)]

use super::*;
use gc_arena::collect::Trace;
use gc_arena::{Collect, Gc};
use std::cell::Cell;
use std::slice;

#[repr(transparent)]
pub struct CellData<'gc>(Slot<'gc>);

const CELL_BYTES: usize = GC_HEADER + size_of::<CellData>();

unsafe impl<'gc> Collect<'gc> for CellData<'gc> {
    fn trace<C: Trace<'gc>>(&self, tracer: &mut C) {
        Marker(tracer).field("value", self.0.get());
    }
}

impl Drop for CellData<'_> {
    fn drop(&mut self) {
        credit(CELL_BYTES);
    }
}

/// One variable, on the heap by itself.
#[derive(Clone, Copy)]
pub struct VarCell<'gc>(pub(super) Gc<'gc, CellData<'gc>>);

impl<'gc> VarCell<'gc> {
    #[inline]
    pub fn new(cx: Ctx<'gc>, value: Value<'gc>) -> Self {
        cx.meter.charge(CELL_BYTES);
        VarCell(Gc::new(cx.mutation(), CellData(Slot::new(value))))
    }

    #[inline(always)]
    pub fn slot(self) -> &'gc Slot<'gc> {
        &Gc::as_ref(self.0).0
    }

    pub(super) fn inspect(self, visitor: &mut impl Visitor<'gc>) -> usize {
        visitor.field("value", self.slot().get());
        CELL_BYTES
    }
}

/// The variables of one scope.
pub struct EnvData<'gc> {
    pub parent: Option<Env<'gc>>,
    pub slots: Box<[Slot<'gc>]>,
    /// The program and its constant that name the slots. A closure's extra captures have none.
    pub names: Option<(Program<'gc>, u32)>,
}

pub type Env<'gc> = Ref<'gc, EnvData<'gc>>;

impl<'gc> Env<'gc> {
    pub fn new(cx: Ctx<'gc>, data: EnvData<'gc>) -> Self {
        cx.meter.charge(data.buffer_bytes());
        let environment = Ref::allocate(cx, data);
        if cx.tracker.keeps_next_environment.get() {
            cx.keep_environment(environment);
        }
        environment
    }

    pub fn duplicate(self, cx: Ctx<'gc>) -> Self {
        cx.meter.spend(self.slots.len() / 64);
        let slots = self.slots.iter().map(|slot| Slot::new(slot.get())).collect();
        Env::new(cx, EnvData { parent: self.parent, slots, names: self.names })
    }

    #[inline(always)]
    pub fn slot(self, depth: u16, slot: u16) -> Option<&'gc Slot<'gc>> {
        (0..depth).try_fold(self, |env, _| env.parent)?.data().slots.get(usize::from(slot))
    }
}

impl<'gc> Contents<'gc> for EnvData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("parent", self.parent);
        visitor.field("program", self.names.map(|(program, _)| program));
        visitor.slots(Edge::Variable, &self.slots);
    }

    fn buffer_bytes(&self) -> usize {
        size_of_val(&*self.slots)
    }
}

impl Drop for EnvData<'_> {
    fn drop(&mut self) {
        credit(self.buffer_bytes());
    }
}

/// An element of a sloppy `arguments` that stands for a slot of an environment.
pub struct AliasData<'gc> {
    pub env: Env<'gc>,
    pub slot: u16,
}

impl<'gc> Contents<'gc> for AliasData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("environment", self.env);
    }
}

impl<'gc> Value<'gc> {
    /// The variable that a cell or an alias stands for.
    pub fn as_variable(self) -> Option<&'gc Slot<'gc>> {
        let alias = || self.as_node::<AliasData>().and_then(|alias| alias.env.slot(0, alias.slot));
        self.as_cell().map(VarCell::slot).or_else(alias)
    }
}

/// A variable that stays in its register while its scope runs, and then moves in here.
pub struct UpvalueData<'gc> {
    location: Cell<*const Slot<'gc>>,
    closed: Slot<'gc>,
}

pub type Upvalue<'gc> = Ref<'gc, UpvalueData<'gc>>;

impl<'gc> UpvalueData<'gc> {
    /// The reference must not be kept while the stack may grow.
    #[inline(always)]
    pub fn slot(&self) -> &Slot<'gc> {
        unsafe { &*self.location.get() }
    }

    /// The register of `frame` that it points to, if it is open and that is its frame.
    pub fn register_in(&self, FrameView { frame, .. }: FrameView<'gc>) -> Option<u16> {
        let offset = self.location.get().addr().checked_sub(frame.address(0).addr())?;
        u16::try_from(offset / size_of::<Value>()).ok().filter(|&it| it < frame.code().registers())
    }

    pub fn is_open(&self) -> bool {
        !std::ptr::eq(self.location.get(), &self.closed)
    }
}

impl<'gc> Contents<'gc> for UpvalueData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("value", self.slot().get());
    }
}

impl<'gc> Ctx<'gc> {
    /// The upvalue that all closures over this register share.
    pub fn open_upvalue(self, frame: Frame<'gc>, register: u16) -> Upvalue<'gc> {
        let location = frame.address(register).cast_const().cast::<Slot>();
        let mut open = self.open_upvalues.borrow_mut();
        let at = match open.last() {
            Some(last) if last.location.get() >= location => {
                open.partition_point(|known| known.location.get() < location)
            }
            _ => open.len(),
        };
        if let Some(&known) = open.get(at).filter(|known| known.location.get() == location) {
            return known;
        }
        let closed = Slot::new(Value::UNDEFINED);
        let upvalue = Ref::allocate(self, UpvalueData { location: Cell::new(location), closed });
        open.insert(at, upvalue);
        upvalue
    }

    pub fn has_open_upvalue(self, frame: Frame<'gc>, register: u16) -> bool {
        let location = frame.address(register).cast_const().cast::<Slot>();
        self.open_upvalues.borrow().binary_search_by_key(&location, |it| it.location.get()).is_ok()
    }

    pub fn close_upvalues(self, frame: Frame<'gc>, from: u16) {
        let first = frame.address(from).cast_const().cast::<Slot>();
        let mut open = self.open_upvalues.borrow_mut();
        while let Some(upvalue) = open.pop_if(|upvalue| upvalue.location.get() >= first) {
            upvalue.closed.set(self, upvalue.slot().get());
            upvalue.location.set(&upvalue.closed);
            debug_assert!(!upvalue.is_open());
        }
    }

    pub(super) fn move_upvalues(self, old_base: *mut Value<'gc>, new_base: *mut Value<'gc>) {
        for upvalue in self.open_upvalues.borrow().iter() {
            let offset = upvalue.location.get().addr() - old_base.addr();
            upvalue.location.set(new_base.wrapping_byte_add(offset).cast());
        }
    }
}

impl<'gc> Freeze<'gc> for VarCell<'gc> {
    type Frozen = ();

    fn freeze(self, _: &mut Freezer<'gc>) -> Freezing<()> {
        Ok(())
    }

    fn thaw((): &(), thawer: &Thawer<'gc>) -> Self {
        VarCell::new(thawer.cx, Value::HOLE)
    }

    fn slots(self, mut visit: impl FnMut(&[Slot<'gc>])) {
        visit(slice::from_ref(self.slot()));
    }
}

/// With no frame on the stack, every upvalue is closed.
impl<'gc> Freeze<'gc> for Upvalue<'gc> {
    type Frozen = ();

    fn freeze(self, _: &mut Freezer<'gc>) -> Freezing<()> {
        assert!(!self.is_open());
        Ok(())
    }

    fn thaw((): &(), thawer: &Thawer<'gc>) -> Self {
        let (location, closed) = (Cell::new(std::ptr::null()), Slot::new(Value::HOLE));
        let upvalue = Ref::allocate(thawer.cx, UpvalueData { location, closed });
        upvalue.location.set(&upvalue.closed);
        upvalue
    }

    fn slots(self, mut visit: impl FnMut(&[Slot<'gc>])) {
        visit(slice::from_ref(&self.closed));
    }
}

pub struct FrozenEnv {
    parent: image::Link,
    program: image::Link,
    names: u32,
    slots: u32,
}

impl<'gc> Freeze<'gc> for Env<'gc> {
    type Frozen = FrozenEnv;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<FrozenEnv> {
        let EnvData { parent, slots, names } = self.data();
        let (program, names) = names.unzip();
        let (parent, program) = (freezer.need(*parent), freezer.need(program));
        Ok(FrozenEnv { parent, program, names: names.unwrap_or(0), slots: slots.len() as u32 })
    }

    fn thaw(frozen: &FrozenEnv, thawer: &Thawer<'gc>) -> Self {
        let parent = thawer.value(frozen.parent).as_node();
        let names = thawer.value(frozen.program).as_node().map(|program| (program, frozen.names));
        Env::new(thawer.cx, EnvData { parent, slots: Slot::holes(frozen.slots as usize), names })
    }

    fn slots(self, mut visit: impl FnMut(&[Slot<'gc>])) {
        visit(&self.slots);
    }
}

impl<'gc> Freeze<'gc> for Ref<'gc, AliasData<'gc>> {
    type Frozen = (image::Link, u16);

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        Ok((freezer.need(self.env), self.slot))
    }

    fn thaw(&(env, slot): &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        Ref::allocate(thawer.cx, AliasData { env: thawer.node(env), slot })
    }
}

#[cfg(feature = "jit")]
pub(super) mod offsets {
    use super::{EnvData, Node, UpvalueData};
    use std::mem::offset_of;

    pub const ENV_PARENT: i32 = Node::<EnvData>::offset(offset_of!(EnvData, parent));
    pub const ENV_SLOTS: i32 = Node::<EnvData>::offset(offset_of!(EnvData, slots));
    pub const UPVALUE_LOCATION: i32 =
        Node::<UpvalueData>::offset(offset_of!(UpvalueData, location));

    // The language leaves open which word of a slice is its address.
    const _: () = assert!(
        unsafe {
            std::mem::transmute::<*const [u8], [usize; 2]>(std::ptr::slice_from_raw_parts(
                std::ptr::null(),
                1,
            ))
        }[0] == 0
    );
}
