//! `String`

use crate::heap::*;
use super::object::OBJECT_PROTOTYPE;
pub static STRING_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]).wrapping(Class::String);
