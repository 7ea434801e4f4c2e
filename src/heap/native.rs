//! What the heap keeps for the native tier, and the layouts that machine code relies on.

use super::*;
use std::any::Any;
use std::cell::{Cell, OnceCell};

/// Something outside the heap that knows addresses in it.
pub trait Dependents: Any {
    /// May mark some of what is about to die, by the barrier. Marking is otherwise complete.
    fn spare<'gc>(&self, cx: Ctx<'gc>, is_dead: &dyn Fn(Value<'gc>) -> bool);

    /// Forgets whatever the coming sweep will free.
    fn prune<'gc>(&self, cx: Ctx<'gc>, is_dead: &dyn Fn(Value<'gc>) -> bool);

    /// Hears that a watched object is changing its layout.
    fn note_change<'gc>(&self, cx: Ctx<'gc>, object: Object<'gc>);
}

pub struct NativeState {
    /// Native code makes calls only above this address of the machine's stack. It is zero while
    /// none is running.
    pub machine_floor: Cell<usize>,
    /// The address of the runtime that has called the running native code.
    pub driver: Cell<usize>,
    /// The address of the handler that stands in a hooked record.
    pub hook: Cell<usize>,
    /// Where the first call of a newly linked function goes, unless it is null.
    pub first_entry: Cell<Pc>,
    pub dependents: OnceCell<Box<dyn Dependents>>,
}

impl Default for NativeState {
    fn default() -> Self {
        let (machine_floor, driver, hook, dependents) = Default::default();
        NativeState {
            machine_floor,
            driver,
            hook,
            first_entry: Cell::new(std::ptr::null()),
            dependents,
        }
    }
}

/// What a function has of the native tier.
pub struct NativeCode {
    /// Where native code calls it.
    pub entry: Cell<*const u8>,
    /// The record of its first instruction, once it has a profile.
    pub start: Cell<Pc>,
    /// Its place among the tier's profiles, counted from 1.
    pub profile: Cell<u32>,
    pub is_compiled: Cell<bool>,
    /// How near it is to having a profile.
    pub warmth: Cell<u8>,
    /// The calls that the tier lets pass before it hears of one.
    pub unheard_calls: Cell<u8>,
}

impl Default for NativeCode {
    fn default() -> Self {
        let (profile, is_compiled, warmth, unheard_calls) = Default::default();
        let (entry, start) = (Cell::new(decline as *const u8), Cell::new(std::ptr::null()));
        NativeCode { entry, start, profile, is_compiled, warmth, unheard_calls }
    }
}

/// Why native code has come back without a result. None is zero.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u64)]
pub enum Status {
    /// It has done nothing: there is no code, or no room for it to run.
    Declined = 1,
    /// The interpreter is to go on with the top frame.
    Left,
    /// An exception, a stop or a panic is to be unwound from the top frame.
    Aborted,
}

/// A value or a [`Status`], and the frame that was passed, which may have moved. Its lowest bit is
/// set with a status. The pair is returned in two registers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Outcome {
    pub value: u64,
    pub frame: usize,
}

impl Outcome {
    pub fn stopped(status: Status, frame: usize) -> Self {
        Outcome { value: status as u64, frame: frame | 1 }
    }

    pub fn status(self) -> Option<Status> {
        let all = [Status::Declined, Status::Left, Status::Aborted];
        (self.frame & 1 == 1).then(|| all[self.value as usize - 1])
    }
}

/// Stands in for the native code of a function that has none.
pub extern "C" fn decline(_: *const (), frame: usize) -> Outcome {
    Outcome::stopped(Status::Declined, frame)
}

/// In bytes, from the address of the state or of the heap value that each belongs to.
pub mod offsets {
    pub use super::super::bytes::offsets::*;
    pub use super::super::code::offsets::*;
    pub use super::super::object::offsets::*;
    pub use super::super::string::offsets::*;
    pub use super::super::variable::offsets::*;
    use super::super::{Meter, Node, ShapeData, Stack, State, TAG_SHIFT, Tag};
    use std::mem::offset_of;

    pub const OBJECT_TAG: u64 = (Tag::Object as u64) << TAG_SHIFT;

    pub const TICKS: i32 = (offset_of!(State, meter) + Meter::TICKS_OFFSET) as i32;
    pub const NATIVE_LIMIT: i32 = (offset_of!(State, stack) + Stack::NATIVE_LIMIT_OFFSET) as i32;
    pub const MACHINE_FLOOR: i32 = offset_of!(State, native.machine_floor) as i32;
    pub const MARKING: i32 = offset_of!(State, marking) as i32;
    pub const INDEXED_PROTOTYPES: i32 = offset_of!(State, indexed_prototypes) as i32;
    pub const CHARACTERS: i32 = offset_of!(State, single_characters) as i32;

    pub const PROTOTYPE: i32 = Node::<ShapeData>::offset(offset_of!(ShapeData, prototype));
}
