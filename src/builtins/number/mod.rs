//! `Number`

use crate::heap::*;
use super::object::OBJECT_PROTOTYPE;
pub static NUMBER_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]).wrapping(Class::Number);
