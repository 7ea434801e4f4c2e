//! The builtins that hold objects without keeping them alive.

mod collection;
mod reference;
mod registry;

pub use collection::{WEAK_MAP, WEAK_SET};
pub use reference::WEAK_REF;
pub use registry::{FINALIZATION_REGISTRY, run_cleanups};

use crate::runtime::{Handle, Result, Runtime};

fn require_weakly_held(rt: &mut Runtime, value: Handle, complaint: &str) -> Result<Handle> {
    if rt.enter(|cx| cx.value(value).can_be_held_weakly()) {
        return Ok(value);
    }
    Err(rt.type_error(complaint))
}
