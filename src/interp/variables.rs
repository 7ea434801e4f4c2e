//! Registers, cells, captures, upvalues, environments and globals.

use super::dispatch::*;
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::new_environment;
use crate::operations::resolve::{self, GlobalScope};

#[repr(C)]
pub struct Move<S> {
    pub dst: Reg,
    pub value: S,
}

impl<'gc, S: Source<'gc>> Op<'gc> for Move<S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        at.give::<Self, T>(self.dst, self.value.read(at))
    }
}

/// Goes on unless the register holds what the driver must refuse: the hole, or else anything
/// nullish.
pub struct Check<const FOR_HOLE: bool>(pub Reg);

impl<'gc, const FOR_HOLE: bool> Op<'gc> for Check<FOR_HOLE> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let is_refused =
            if FOR_HOLE { at.get(self.0).is_hole() } else { at.get(self.0).is_nullish() };
        if is_refused { at.exit(Exit::Slow) } else { at.next::<Self, T>() }
    }
}

/// A variable outside the registers.
pub trait Holder<'gc>: 'gc {
    fn address(&self, at: At<'gc>) -> *mut Value<'gc>;
}

#[inline(always)]
pub fn capture<'gc>(at: At<'gc>, index: u16) -> Value<'gc> {
    unsafe { at.frame.callee().capture_unchecked(index.into()) }
}

pub struct InCell(pub Reg);
pub struct InCapturedCell(pub u16);
pub struct InUpvalue(pub u16);
pub struct InEnv {
    pub env: Reg,
    pub depth: u16,
    pub slot: u16,
}

impl<'gc> Holder<'gc> for InCell {
    #[inline(always)]
    fn address(&self, at: At<'gc>) -> *mut Value<'gc> {
        unsafe { at.get(self.0).cell_unchecked() }.slot().address()
    }
}

impl<'gc> Holder<'gc> for InCapturedCell {
    #[inline(always)]
    fn address(&self, at: At<'gc>) -> *mut Value<'gc> {
        unsafe { capture(at, self.0).cell_unchecked() }.slot().address()
    }
}

impl<'gc> Holder<'gc> for InUpvalue {
    #[inline(always)]
    fn address(&self, at: At<'gc>) -> *mut Value<'gc> {
        unsafe { capture(at, self.0).node_unchecked::<UpvalueData>() }.slot().address()
    }
}

impl<'gc> Holder<'gc> for InEnv {
    #[inline(always)]
    fn address(&self, at: At<'gc>) -> *mut Value<'gc> {
        let env: Env = unsafe { at.get(self.env).node_unchecked() };
        env.slot(self.depth, self.slot).expect("the compiler names a slot that exists").address()
    }
}

pub struct Load<H> {
    pub dst: Reg,
    pub holder: H,
}

impl<'gc, H: Holder<'gc>> Op<'gc> for Load<H> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let value = unsafe { self.holder.address(at).read() };
        if value.is_hole() {
            std::hint::cold_path();
            return at.exit(Exit::Slow);
        }
        at.give::<Self, T>(self.dst, value)
    }
}

pub struct Store<H, S> {
    pub holder: H,
    pub value: S,
}

impl<'gc, H: Holder<'gc>, S: Source<'gc>> Op<'gc> for Store<H, S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let value = self.value.read(at);
        unsafe { self.holder.address(at).write(value) };
        at.stored::<Self, T>(value, Value::int(0))
    }
}

pub struct GetCapture {
    pub dst: Reg,
    pub index: u16,
}

impl<'gc> Op<'gc> for GetCapture {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        at.give::<Self, T>(self.dst, capture(at, self.index))
    }
}

pub struct NewCell<S> {
    pub dst: Reg,
    pub value: S,
}

impl<'gc, S: Source<'gc>> Op<'gc> for NewCell<S> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, VarCell::new(at.cx, self.value.read(at)))
    }
}

pub struct NewEnv<S> {
    pub dst: Reg,
    pub names: u32,
    pub parent: S,
}

impl<'gc, S: Source<'gc>> Op<'gc> for NewEnv<S> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let program = at.frame.code().program();
        let env = new_environment(at.cx, program, self.names, self.parent.read(at));
        at.go_with::<Self>(self.dst, env)
    }
}

pub struct CopyEnv {
    pub dst: Reg,
    pub env: Reg,
}

impl<'gc> Op<'gc> for CopyEnv {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, at.get(self.env).node::<EnvData>().duplicate(at.cx))
    }
}

pub struct CloseUpvalues(pub Reg);

impl<'gc> Op<'gc> for CloseUpvalues {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.cx.close_upvalues(at.frame, self.0);
        at.go_on::<Self>()
    }
}

/// The cache holds the global's address, or null.
#[repr(C)]
pub struct Global<'gc> {
    pub cache: Cache<'gc>,
    pub key: PropertyKey<'gc>,
}

impl<'gc> Global<'gc> {
    #[inline(always)]
    fn cached(&self) -> *mut Value<'gc> {
        unsafe { self.cache.target.get().address }
    }

    /// Fills the cache, and has the instruction run again.
    #[inline(never)]
    fn resolve(&self, at: At<'gc>, scope: GlobalScope, for_store: bool) -> Option<Go<'gc>> {
        let entry = resolve::global(at.cx, scope, self.key, for_store)?;
        unsafe { self.cache.fill(at.cx, at.frame.code(), entry) };
        for holder in scope.holders(at.cx) {
            unsafe { self.cache.watch(at.cx, at.frame.code(), holder) };
        }
        Some(at.go_by(0))
    }
}

#[repr(C)]
pub struct GetGlobal<'gc> {
    pub dst: Reg,
    pub scope: GlobalScope,
    pub global: Global<'gc>,
}

impl<'gc> Op<'gc> for GetGlobal<'gc> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let address = self.global.cached();
        if address.is_null() {
            at.cold::<Self>()
        } else {
            at.give::<Self, T>(self.dst, unsafe { address.read() })
        }
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        self.global.resolve(at, self.scope, false)
    }
}

#[repr(C)]
pub struct SetGlobal<'gc, S> {
    pub value: S,
    pub scope: GlobalScope,
    pub global: Global<'gc>,
}

impl<'gc, S: Source<'gc>> Op<'gc> for SetGlobal<'gc, S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (address, value) = (self.global.cached(), self.value.read(at));
        if address.is_null() {
            return at.cold::<Self>();
        }
        unsafe { address.write(value) };
        at.stored::<Self, T>(value, Value::int(0))
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        self.global.resolve(at, self.scope, true)
    }
}
