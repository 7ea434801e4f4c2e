//! `Array`: <https://tc39.es/ecma262/#sec-array-objects>
//!
//! The methods that take a [`list::Family`] serve typed arrays too.

pub mod bulk;
mod copy;
pub mod create;
mod edit;
mod ends;
mod flat;
mod from_async;
pub mod iterator;
pub mod join;
pub mod list;
mod merge;
pub mod search;
pub mod sort;
pub mod visit;

pub use iterator::{ARRAY_ITERATOR_PROTOTYPE, ARRAY_VALUES};

use super::SPECIES;
use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use iterator::Kind;
use list::Direction::{Backward, Forward};
use list::Family::Array;
use search::Search;

pub static ARRAY: Intrinsic = Intrinsic::function(
    constructor("Array", 1, create::array).leaf(create::array_leaf).role(Role::ArrayConstructor),
    &ARRAY_PROTOTYPE,
    &[
        method("isArray", 1, |rt, call| rt.is_array(call.arg(0)).map(Handle::bool))
            .leaf(is_array_leaf)
            .inline(Inline::IsArray),
        method("from", 1, create::from),
        method("fromAsync", 1, from_async::from_async),
        method("of", 0, create::of),
        SPECIES,
    ],
);

pub static ARRAY_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &ARRAY),
        method("at", 1, |rt, call| search::at(rt, call, Array)).leaf(search::at_leaf),
        method("concat", 1, copy::concat).leaf(copy::concat_leaf),
        method("copyWithin", 2, edit::copy_within),
        method("entries", 0, |rt, call| iterator::start(rt, call, Array, Kind::Entries)),
        method("every", 1, |rt, call| visit::every(rt, call, Array)),
        method("fill", 1, edit::fill).leaf(edit::fill_leaf),
        method("filter", 1, visit::filter),
        method("find", 1, |rt, call| visit::find(rt, call, Array, Forward)),
        method("findIndex", 1, |rt, call| visit::find_index(rt, call, Array, Forward)),
        method("findLast", 1, |rt, call| visit::find(rt, call, Array, Backward)),
        method("findLastIndex", 1, |rt, call| visit::find_index(rt, call, Array, Backward)),
        method("flat", 0, flat::flat),
        method("flatMap", 1, flat::flat_map),
        method("forEach", 1, |rt, call| visit::for_each(rt, call, Array)),
        method("includes", 1, |rt, call| Search::Includes.run(rt, call, Array))
            .leaf(|cx, this, args| Search::Includes.leaf(cx, this, args)),
        method("indexOf", 1, |rt, call| Search::First.run(rt, call, Array))
            .leaf(|cx, this, args| Search::First.leaf(cx, this, args)),
        method("join", 1, |rt, call| join::join(rt, call, Array)).leaf(join::join_leaf),
        method("keys", 0, |rt, call| iterator::start(rt, call, Array, Kind::Keys)),
        method("lastIndexOf", 1, |rt, call| Search::Last.run(rt, call, Array))
            .leaf(|cx, this, args| Search::Last.leaf(cx, this, args)),
        method("map", 1, visit::map),
        method("pop", 0, ends::pop).leaf(ends::pop_leaf).inline(Inline::Pop),
        method("push", 1, ends::push).leaf(ends::push_leaf).inline(Inline::Push),
        method("reduce", 1, |rt, call| visit::reduce(rt, call, Array, Forward)),
        method("reduceRight", 1, |rt, call| visit::reduce(rt, call, Array, Backward)),
        method("reverse", 0, edit::reverse),
        method("shift", 0, ends::shift).leaf(ends::shift_leaf),
        method("slice", 2, copy::slice).leaf(copy::slice_leaf),
        method("some", 1, |rt, call| visit::some(rt, call, Array)),
        method("sort", 1, sort::sort),
        method("splice", 2, edit::splice).leaf(edit::splice_leaf),
        method("toLocaleString", 0, |rt, call| join::to_locale_string(rt, call, Array)),
        method("toReversed", 0, copy::to_reversed),
        method("toSorted", 1, sort::to_sorted),
        method("toSpliced", 2, copy::to_spliced),
        link("toString", &join::TO_STRING),
        method("unshift", 1, ends::unshift).leaf(ends::unshift_leaf),
        link("values", &ARRAY_VALUES),
        method("with", 2, copy::with),
        link("[Symbol.iterator]", &ARRAY_VALUES),
        link("[Symbol.unscopables]", &UNSCOPABLES).attrs(Attrs::CONFIGURABLE),
    ],
)
.wrapping(Class::Array);

static UNSCOPABLES: Intrinsic = Intrinsic::object(
    None,
    &[
        unscopable("at"),
        unscopable("copyWithin"),
        unscopable("entries"),
        unscopable("fill"),
        unscopable("find"),
        unscopable("findIndex"),
        unscopable("findLast"),
        unscopable("findLastIndex"),
        unscopable("flat"),
        unscopable("flatMap"),
        unscopable("includes"),
        unscopable("keys"),
        unscopable("toReversed"),
        unscopable("toSorted"),
        unscopable("toSpliced"),
        unscopable("values"),
    ],
);

const fn unscopable(name: &'static str) -> Row {
    constant(name, Handle::TRUE).attrs(Attrs::DEFAULT)
}

fn is_array_leaf<'gc>(_: Ctx<'gc>, _: Value<'gc>, args: &[Value<'gc>]) -> Option<Value<'gc>> {
    let class = args.first()?.as_object().map(Object::class);
    (class != Some(Class::Proxy)).then_some(Value::bool(class == Some(Class::Array)))
}
