//! `Array`

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
pub static ARRAY_PROTOTYPE: Intrinsic =
    Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]).wrapping(Class::Array);
pub static ARRAY_ITERATOR_PROTOTYPE: Intrinsic =
    Intrinsic::object(Some(&super::iterator::ITERATOR_PROTOTYPE), &[]);
pub static ARRAY_VALUES: Intrinsic = Intrinsic::callable(
    function("values", 0, |rt, call| Ok(rt.array_iterator(call.this, 0))).role(Role::ArrayValues),
    &[],
);
