//! `Iterator`

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
pub static ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[method("[Symbol.iterator]", 0, |_, call| Ok(call.this))],
);
pub static ASYNC_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[method("[Symbol.asyncIterator]", 0, |_, call| Ok(call.this))],
);
