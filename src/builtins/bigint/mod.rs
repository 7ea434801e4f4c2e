//! `BigInt`

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
pub static BIGINT_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]);
