//! `Promise`

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
pub static PROMISE_PROTOTYPE: Intrinsic = Intrinsic::object(Some(&OBJECT_PROTOTYPE), &[]);
pub static PROMISE: Intrinsic = Intrinsic::function(
    constructor("Promise", 1, |rt, _| Ok(rt.new_promise())),
    &PROMISE_PROTOTYPE,
    &[super::SPECIES],
);
