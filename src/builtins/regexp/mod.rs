//! `RegExp`: <https://tc39.es/ecma262/#sec-regexp-regular-expression-objects>
//!
//! Each symbol method has two forms. The general one makes every observable read, write and call
//! of `exec`. The direct one serves a regexp that is *plain*, where none of those can be observed,
//! and makes no match arrays.

mod brief;
mod escape;
mod exec;
mod instance;
mod iterator;
pub mod leaves;
mod legacy;
mod matching;
mod prototype;
mod replace;
mod search;
mod split;
mod state;

pub use instance::{create, has_letter, is_regexp};
pub use state::STATE;

use super::SPECIES;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};
use legacy::{Part, read};
use prototype::REGEXP_PROTOTYPE;

pub static REGEXP: Intrinsic = Intrinsic::function(
    constructor("RegExp", 2, regexp),
    &REGEXP_PROTOTYPE,
    &[
        method("escape", 1, escape::escape),
        getter("input", legacy::input).with_setter(&setter("input", legacy::set_input)),
        getter("$_", legacy::input).with_setter(&setter("$_", legacy::set_input)),
        getter("lastMatch", legacy::group::<0>),
        getter("$&", legacy::group::<0>),
        getter("lastParen", |rt, call| read(rt, call, Part::LastGroup)),
        getter("$+", |rt, call| read(rt, call, Part::LastGroup)),
        getter("leftContext", |rt, call| read(rt, call, Part::Before)),
        getter("$`", |rt, call| read(rt, call, Part::Before)),
        getter("rightContext", |rt, call| read(rt, call, Part::After)),
        getter("$'", |rt, call| read(rt, call, Part::After)),
        getter("$1", legacy::group::<1>),
        getter("$2", legacy::group::<2>),
        getter("$3", legacy::group::<3>),
        getter("$4", legacy::group::<4>),
        getter("$5", legacy::group::<5>),
        getter("$6", legacy::group::<6>),
        getter("$7", legacy::group::<7>),
        getter("$8", legacy::group::<8>),
        getter("$9", legacy::group::<9>),
        SPECIES,
    ],
);

fn regexp(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (pattern, given_flags) = (call.arg(0), call.arg(1));
    let acts_as_regexp = is_regexp(rt, pattern)?;
    if !call.is_new() && acts_as_regexp && given_flags.is_undefined() {
        let constructor = rt.get(pattern, Key::CONSTRUCTOR)?;
        if rt.is_same(constructor, call.callee) {
            return Ok(pattern);
        }
    }
    let [source, own_flags] = match (rt.is_instance(pattern, Class::RegExp), acts_as_regexp) {
        (true, _) => rt.internals(pattern),
        (false, true) if given_flags.is_undefined() => {
            [rt.get(pattern, "source")?, rt.get(pattern, "flags")?]
        }
        (false, true) => [rt.get(pattern, "source")?, given_flags],
        (false, false) => [pattern, given_flags],
    };
    let flags = if given_flags.is_undefined() { own_flags } else { given_flags };
    if !call.is_new() || rt.is_same(call.new_target, call.callee) {
        return create(rt, source, flags);
    }
    let prototype = rt.prototype_for(call.new_target, &REGEXP_PROTOTYPE)?;
    instance::create_derived(rt, prototype, source, flags)
}
