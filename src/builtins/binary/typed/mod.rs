//! Typed arrays: <https://tc39.es/ecma262/#sec-typedarray-objects>

mod copy;
mod create;
mod edit;
mod sort;
mod view;

pub use create::{new_view, over};
pub use view::{View, element_of};

use super::{base64, hex};
use crate::builtins::array::iterator::{self, Kind};
use crate::builtins::array::join;
use crate::builtins::array::list::Direction::{Backward, Forward};
use crate::builtins::array::list::Family::Typed;
use crate::builtins::array::search::{self, Search};
use crate::builtins::array::visit;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::builtins::{SPECIES, by_leaf};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

static TYPED_ARRAY: Intrinsic = Intrinsic::function(
    constructor("TypedArray", 0, |rt, _| Err(rt.type_error("TypedArray is an abstract class"))),
    &TYPED_ARRAY_PROTOTYPE,
    &[method("from", 1, create::from), method("of", 0, create::of), SPECIES],
);

static TYPED_ARRAY_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &TYPED_ARRAY),
        getter("buffer", by_leaf).leaf(buffer),
        getter("byteLength", by_leaf).leaf(byte_length),
        getter("byteOffset", by_leaf).leaf(byte_offset),
        getter("length", by_leaf).leaf(length).role(Role::TypedLength),
        method("at", 1, |rt, call| search::at(rt, call, Typed)),
        method("copyWithin", 2, edit::copy_within),
        method("entries", 0, |rt, call| iterator::start(rt, call, Typed, Kind::Entries)),
        method("every", 1, |rt, call| visit::every(rt, call, Typed)),
        method("fill", 1, edit::fill).leaf(edit::fill_leaf),
        method("filter", 1, copy::filter),
        method("find", 1, |rt, call| visit::find(rt, call, Typed, Forward)),
        method("findIndex", 1, |rt, call| visit::find_index(rt, call, Typed, Forward)),
        method("findLast", 1, |rt, call| visit::find(rt, call, Typed, Backward)),
        method("findLastIndex", 1, |rt, call| visit::find_index(rt, call, Typed, Backward)),
        method("forEach", 1, |rt, call| visit::for_each(rt, call, Typed)),
        method("includes", 1, |rt, call| Search::Includes.run(rt, call, Typed)),
        method("indexOf", 1, |rt, call| Search::First.run(rt, call, Typed)),
        method("join", 1, |rt, call| join::join(rt, call, Typed)),
        method("keys", 0, |rt, call| iterator::start(rt, call, Typed, Kind::Keys)),
        method("lastIndexOf", 1, |rt, call| Search::Last.run(rt, call, Typed)),
        method("map", 1, copy::map),
        method("reduce", 1, |rt, call| visit::reduce(rt, call, Typed, Forward)),
        method("reduceRight", 1, |rt, call| visit::reduce(rt, call, Typed, Backward)),
        method("reverse", 0, |rt, call| View::of(rt, call.this)?.reverse(rt)),
        method("set", 1, edit::set).leaf(edit::set_leaf),
        method("slice", 2, copy::slice),
        method("some", 1, |rt, call| visit::some(rt, call, Typed)),
        method("sort", 1, sort::sort),
        method("subarray", 2, copy::subarray).leaf(copy::subarray_leaf),
        method("toLocaleString", 0, |rt, call| join::to_locale_string(rt, call, Typed)),
        method("toReversed", 0, |rt, call| View::of(rt, call.this)?.duplicate(rt)?.reverse(rt)),
        method("toSorted", 1, sort::to_sorted),
        link("toString", &join::TO_STRING),
        method("values", 0, |rt, call| iterator::start(rt, call, Typed, Kind::Values)),
        method("with", 2, copy::with),
        alias("[Symbol.iterator]", "values"),
        getter("[Symbol.toStringTag]", tag),
    ],
);

/// One of the twelve classes.
struct Species {
    name: &'static str,
    constructor: Intrinsic,
    prototype: Intrinsic,
}

macro_rules! species {
    ($element:ident $(, [$($statics:expr),*], [$($methods:expr),*])?) => {{
        const ELEMENT: ElementType = ElementType::$element;
        const NAME: &str = concat!(stringify!($element), "Array");
        const SIZE: Row = constant("BYTES_PER_ELEMENT", Handle::int(ELEMENT.size() as i32));
        static CLASS: Species = Species {
            name: NAME,
            constructor: Intrinsic::function(
                constructor(NAME, 3, |rt, call| create::typed_array(rt, call, ELEMENT)),
                &CLASS.prototype,
                &[SIZE $($(, $statics)*)?],
            )
            .inheriting(&TYPED_ARRAY),
            prototype: Intrinsic::object(
                Some(&TYPED_ARRAY_PROTOTYPE),
                &[link("constructor", &CLASS.constructor), SIZE $($(, $methods)*)?],
            ),
        };
        &CLASS
    }};
}

const fn species_of(element: ElementType) -> &'static Species {
    match element {
        ElementType::Int8 => species!(Int8),
        ElementType::Uint8 => species!(
            Uint8,
            [method("fromBase64", 1, base64::from_base64), method("fromHex", 1, hex::from_hex)],
            [
                method("setFromBase64", 1, base64::set_from_base64),
                method("setFromHex", 1, hex::set_from_hex),
                method("toBase64", 0, base64::to_base64),
                method("toHex", 0, hex::to_hex)
            ]
        ),
        ElementType::Uint8Clamped => species!(Uint8Clamped),
        ElementType::Int16 => species!(Int16),
        ElementType::Uint16 => species!(Uint16),
        ElementType::Float16 => species!(Float16),
        ElementType::Int32 => species!(Int32),
        ElementType::Uint32 => species!(Uint32),
        ElementType::Float32 => species!(Float32),
        ElementType::Float64 => species!(Float64),
        ElementType::BigInt64 => species!(BigInt64),
        ElementType::BigUint64 => species!(BigUint64),
    }
}

/// The global property for one type's constructor.
pub const fn typed_array_row(element: ElementType) -> Row {
    link(species_of(element).name, &species_of(element).constructor)
}

fn buffer<'gc>(_: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    Some(this.as_instance(Class::TypedArray)?.typed_buffer().into())
}

fn byte_length<'gc>(_: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = this.as_instance(Class::TypedArray)?;
    Some(Value::int(array.typed_span(0..array.typed_length().unwrap_or(0)).len() as i32))
}

fn byte_offset<'gc>(_: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    let array = this.as_instance(Class::TypedArray)?;
    Some(Value::int(array.typed_length().map_or(0, |_| array.typed_offset() as i32)))
}

fn length<'gc>(_: Ctx<'gc>, this: Value<'gc>, _: &[Value<'gc>]) -> Option<Value<'gc>> {
    Some(Value::int(this.as_instance(Class::TypedArray)?.typed_length().unwrap_or(0) as i32))
}

fn tag(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let element = view::element_of(rt, call.this);
    Ok(element.map_or(Handle::UNDEFINED, |element| rt.string(species_of(element).name)))
}
