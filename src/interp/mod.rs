//! The instruction loop. It runs inside `mutate`, and has only fast paths.
//!
//! Rules of this folder's `unsafe`:
//! - Only verified code is linked, so registers, captures and jumps are in range, and a register is
//!   written before it is read. That a register holds a cell, environment or array where an
//!   instruction needs one rests on the compiler; debug builds assert it.
//! - Nothing here collects, throws or runs a builtin's general entry. A handler that cannot finish
//!   leaves the loop *before any side effect*, and the driver runs the whole instruction.
//! - Growing the stack moves every frame. Only [`invoke`] does so, and returns the new address.
//! - A store into the heap is followed by the barrier.
#![allow(unsafe_code)]

mod arithmetic;
mod branches;
mod calls;
mod dispatch;
mod elements;
#[cfg(feature = "jit")]
mod hooks;
mod invoke;
mod iteration;
mod link;
mod literals;
mod lox;
mod native_depth;
mod next;
mod pairs;
mod prologue;
mod properties;
mod proxy;
mod returns;
mod variables;

pub use dispatch::{Exit, run};
pub use invoke::{start, start_top};
pub use link::{link, long_to_link, unlinked_entry};
pub use returns::leave;
#[cfg(feature = "jit")]
pub use {hooks::*, invoke::lay_out, link::plain_handlers, returns::constructed};
