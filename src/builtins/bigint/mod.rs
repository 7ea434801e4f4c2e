//! `BigInt`

use crate::heap::*;
use super::object::OBJECT_PROTOTYPE;
pub static BIGINT_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]);
