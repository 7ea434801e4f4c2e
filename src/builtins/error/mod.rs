//! `Error`

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
pub static ERROR_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]);
pub static TYPE_ERROR_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&ERROR_PROTOTYPE), &[]);
pub static RANGE_ERROR_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&ERROR_PROTOTYPE), &[]);
pub static REFERENCE_ERROR_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&ERROR_PROTOTYPE), &[]);
pub static SYNTAX_ERROR_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&ERROR_PROTOTYPE), &[]);
