//! `Object`

use crate::heap::*;
pub static OBJECT_PROTOTYPE: Intrinsic = Intrinsic::object(None, &[]);
