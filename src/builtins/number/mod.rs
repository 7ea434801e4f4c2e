//! `Number`

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
pub static NUMBER_PROTOTYPE: Intrinsic =
    Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]).wrapping(Class::Number);
