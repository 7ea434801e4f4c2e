//! `String`

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
pub static STRING_PROTOTYPE: Intrinsic =
    Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]).wrapping(Class::String);
