//! How native code and the driver call one another.

use super::Compiled;
pub use crate::heap::native::{Outcome, Status};
use crate::interp::RawHandler;

/// The address of a VM's state.
pub type StatePointer = *const ();

pub type Entry = unsafe extern "C" fn(StatePointer, usize) -> Outcome;

/// The driver's functions that native code calls. All may collect, and none unwinds. Each takes the
/// state, a frame, and the code that is calling.
pub struct Hooks {
    /// Takes a side exit. The array holds its number, with its cause above 16 bits, and then its values.
    pub leave: unsafe extern "C" fn(StatePointer, usize, &Compiled, *mut u64) -> Outcome,
    /// Polls with the frames of a side exit. The array then starts with a status, or zero to go on.
    pub poll: unsafe extern "C" fn(StatePointer, usize, &Compiled, *mut u64),
    /// Runs the record at this address with this handler, and gives the address of the next.
    pub step: unsafe extern "C" fn(StatePointer, usize, &Compiled, usize, RawHandler) -> Outcome,
    /// Finishes a call that has come back with this status, or with this value to stale code.
    pub finish_call: unsafe extern "C" fn(StatePointer, usize, &Compiled, u64) -> Outcome,
}
