//! `Iterator`

use crate::heap::*;
use super::object::OBJECT_PROTOTYPE;
pub static ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[method("[Symbol.iterator]", 0, |_, call| Ok(call.this))]);
pub static ASYNC_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[method("[Symbol.asyncIterator]", 0, |_, call| Ok(call.this))]);
