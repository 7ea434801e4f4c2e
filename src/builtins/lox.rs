//! The globals of Lox, which sees none of JavaScript's.

use crate::heap::{Intrinsic, method};
use crate::runtime::Handle;

pub static LOX_GLOBALS: Intrinsic = Intrinsic::object(
    None,
    &[
        method("clock", 0, |rt, _| Ok(Handle::number(rt.host.elapsed().as_secs_f64()))),
        method("gc", 0, super::host::gc),
    ],
);
