//! The functions that native code calls for work that cannot run script, throw or collect.
//!
//! Each only adapts an operation that the interpreter uses too.
//!
//! Rule of this file's `unsafe`: only code from the builder calls these, with arguments of the
//! declared types that are alive, and an address only with its count of values.
#![allow(unsafe_code, improper_ctypes_definitions)]

use super::graph::Template;
use crate::bytecode::{BinaryOp, Language, Relation, UnaryOp};
use crate::heap::*;
use crate::operations::resolve::{self, GlobalScope};
use crate::operations::{self, ArgumentsModel, KeyWalk, Read, Write, number_op};
use std::slice;

/// What a helper gives in the place of a value when it has done nothing.
pub const DECLINED: u64 = Value::HOLE.bits() + 1;

#[inline(always)]
fn answer<'gc>(result: Option<impl Into<Value<'gc>>>) -> u64 {
    result.map_or(DECLINED, |value| value.into().bits())
}

/// The address of `$helper::<N>` for the `N` that is `$index`.
macro_rules! instance {
    ($helper:ident, $index:expr, $($which:literal)*) => {
        [$($helper::<$which> as *const ()),*][$index as usize]
    };
}

pub fn binary(op: BinaryOp) -> *const () {
    extern "C" fn binary<'gc, const OP: usize>(cx: Ctx<'gc>, a: Value<'gc>, b: Value<'gc>) -> u64 {
        answer(operations::binary::<OP>(cx, a, b))
    }
    instance!(binary, op, 0 1 2 3 4 5 6 7 8 9 10 11)
}

pub fn unary(op: UnaryOp) -> *const () {
    extern "C" fn unary<'gc, const OP: usize>(cx: Ctx<'gc>, a: Value<'gc>) -> u64 {
        answer(operations::quick_unary::<OP>(a).or_else(|| operations::unary::<OP>(cx, a)))
    }
    instance!(unary, op, 0 1 2 3 4 5 6 7 8 9 10 11)
}

pub fn relation(relation: Relation) -> *const () {
    extern "C" fn relate<'gc, const WHICH: usize>(
        cx: Ctx<'gc>,
        a: Value<'gc>,
        b: Value<'gc>,
    ) -> u64 {
        use Relation::*;
        let all = [Less, LessEqual, Greater, GreaterEqual, StrictEqual, LooseEqual, InstanceOf, In];
        answer(operations::relate(cx, all[WHICH], a, b).map(Value::bool))
    }
    instance!(relate, relation, 0 1 2 3 4 5 6 7)
}

pub extern "C" fn remainder(_: Ctx<'_>, a: u64, b: u64) -> u64 {
    number_op(BinaryOp::Rem, f64::from_bits(a), f64::from_bits(b)).to_bits()
}

pub extern "C" fn power(_: Ctx<'_>, a: u64, b: u64) -> u64 {
    number_op(BinaryOp::Pow, f64::from_bits(a), f64::from_bits(b)).to_bits()
}

pub extern "C" fn truthy<'gc>(_: Ctx<'gc>, value: Value<'gc>) -> Value<'gc> {
    Value::bool(value.is_truthy())
}

pub extern "C" fn inherits<'gc>(_: Ctx<'gc>, value: Value<'gc>, prototype: Value<'gc>) -> u64 {
    answer(operations::inherits(value, prototype).map(Value::bool))
}

pub unsafe extern "C" fn join<'gc>(cx: Ctx<'gc>, parts: *const Value<'gc>, count: usize) -> u64 {
    answer(operations::join(cx, unsafe { slice::from_raw_parts(parts, count) }.iter().copied()))
}

pub extern "C" fn string_of_unit<'gc>(cx: Ctx<'gc>, unit: Value<'gc>) -> Value<'gc> {
    Str::from_unit(cx, unit.bits() as u16).into()
}

/// For a key that is an interned string or a symbol, which the shared cache may know.
pub extern "C" fn get_named<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: PropertyKey<'gc>) -> u64 {
    let cached = |object: Object<'gc>| {
        resolve::read_data(
            object,
            cx.caches.find_shared(object.shape(), Purpose::Load.of(key))?.entry(),
        )
    };
    base.as_object().and_then(cached).map_or_else(|| read(cx, base, key), Value::bits)
}

#[inline(never)]
fn read<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: PropertyKey<'gc>) -> u64 {
    match operations::read_keyed(cx, base, key) {
        Some(Read::Value(value)) => value.bits(),
        _ => DECLINED,
    }
}

pub extern "C" fn get_keyed<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: Value<'gc>) -> u64 {
    operations::to_key(cx, key).map_or(DECLINED, |key| read(cx, base, key))
}

pub extern "C" fn set_keyed<'gc>(
    cx: Ctx<'gc>,
    base: Value<'gc>,
    key: Value<'gc>,
    value: Value<'gc>,
) -> u64 {
    let write = |object| operations::write_keyed(cx, object, operations::to_key(cx, key)?, value);
    answer(matches!(base.as_object().and_then(write), Some(Write::Done)).then_some(value))
}

/// Unlike a computed key, a name never makes its object a table.
pub extern "C" fn set_named<'gc>(
    cx: Ctx<'gc>,
    base: Value<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> u64 {
    let write = |object| match resolve::store(cx, object, key) {
        Some(entry) => Some(resolve::write_by(cx, object, entry, value)),
        None => operations::write_keyed(cx, object, key, value),
    };
    answer(matches!(base.as_object().and_then(write), Some(Write::Done)).then_some(value))
}

pub extern "C" fn add_property<'gc>(
    cx: Ctx<'gc>,
    object: Value<'gc>,
    shape: Value<'gc>,
    value: Value<'gc>,
) -> u64 {
    answer(
        object
            .as_object()
            .map(|object| object.add_by_shape(cx, shape.node(), value))
            .map(|()| value),
    )
}

pub extern "C" fn append<'gc>(cx: Ctx<'gc>, array: Value<'gc>, item: Value<'gc>) -> u64 {
    let array = array.as_object().filter(|array| array.can_grow_to(cx, array.dense_count() + 1));
    answer(array.inspect(|array| array.push_element(cx, item)))
}

pub extern "C" fn delete<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: Value<'gc>) -> u64 {
    answer(operations::delete(cx, base, key).map(|()| Value::TRUE))
}

pub extern "C" fn regexp<'gc>(
    cx: Ctx<'gc>,
    program: Value<'gc>,
    pattern: usize,
    flags: usize,
) -> u64 {
    answer(program.node::<ProgramData>().regexp(cx, (pattern as u32, flags as u32)))
}

pub extern "C" fn environment<'gc>(
    cx: Ctx<'gc>,
    program: Value<'gc>,
    names: usize,
    parent: Value<'gc>,
) -> u64 {
    answer(Some(operations::new_environment(cx, program.node(), names as u32, parent)))
}

/// A field or method of a Lox instance.
pub extern "C" fn lox_member<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: PropertyKey<'gc>) -> u64 {
    let find = |object| {
        resolve::read_data(
            object,
            resolve::load(cx, object, key).filter(|it| it.access != Access::Missing)?,
        )
    };
    answer(base.as_instance(Class::Plain).and_then(find))
}

pub extern "C" fn new_instance<'gc>(cx: Ctx<'gc>, new_target: Value<'gc>) -> u64 {
    let prototype =
        new_target.as_object().and_then(|it| resolve::data(cx, it, Key::PROTOTYPE)?.as_object());
    answer(prototype.map(|it| Object::instance(cx, Shape::root(cx, Class::Plain, it.into()))))
}

pub unsafe extern "C" fn leaf<'gc>(
    cx: Ctx<'gc>,
    leaf: Leaf,
    this: Value<'gc>,
    args: *const Value<'gc>,
    count: usize,
) -> u64 {
    answer(operations::call_leaf(cx, leaf, this, unsafe { slice::from_raw_parts(args, count) }))
}

pub extern "C" fn step_builtin<'gc>(cx: Ctx<'gc>, iterator: Value<'gc>, next: Value<'gc>) -> u64 {
    answer(next.is_object().then(|| operations::iter_step(cx, iterator, next)).flatten())
}

pub extern "C" fn step_keys<'gc>(cx: Ctx<'gc>, keys: Value<'gc>) -> u64 {
    answer(keys.as_object().and_then(|keys| KeyWalk(keys).step(cx)))
}

pub extern "C" fn open_upvalue<'gc>(
    cx: Ctx<'gc>,
    frame: Frame<'gc>,
    register: usize,
) -> Value<'gc> {
    cx.open_upvalue(frame, register as u16).into()
}

pub extern "C" fn close_upvalues<'gc>(cx: Ctx<'gc>, frame: Frame<'gc>, from: usize) -> u64 {
    cx.close_upvalues(frame, from as u16);
    0
}

pub extern "C" fn mark<'gc>(cx: Ctx<'gc>, stored: Value<'gc>, _: usize, _: usize) {
    cx.barrier(stored);
}

type Allocator =
    for<'gc> unsafe extern "C" fn(Ctx<'gc>, *const Value<'gc>, usize, u64, u64) -> Value<'gc>;

/// The helper that makes an object from `count` fields, and its last two arguments. Each small count
/// has its own, in which the size of the allocation and the copying are worked out beforehand.
pub fn allocator(template: Template, count: usize) -> (Allocator, [u64; 2]) {
    const ANY: usize = usize::MAX;
    macro_rules! allocator {
        (|$cx:ident, $fields:ident, $first:pat_param, $second:pat_param| $body:expr, $($count:literal)*) => {{
            unsafe extern "C" fn allocate<'gc, const COUNT: usize>(
                $cx: Ctx<'gc>,
                start: *const Value<'gc>,
                count: usize,
                $first: u64,
                $second: u64,
            ) -> Value<'gc> {
                unsafe {
                    let $fields = slice::from_raw_parts(start, if COUNT == ANY { count } else { COUNT });
                    $body.into()
                }
            }
            match count {
                $($count => allocate::<$count> as Allocator,)*
                _ => allocate::<ANY>,
            }
        }};
    }
    #[inline(always)]
    unsafe fn object<'gc>(
        cx: Ctx<'gc>,
        shape: u64,
        fields: &[Value<'gc>],
        spare: u64,
    ) -> Object<'gc> {
        let (shape, fields) =
            (unsafe { Value::from_bits(shape).node_unchecked() }, fields.iter().copied());
        Object::with_values(cx, Class::Plain, shape, [].into_iter(), fields, spare as usize)
    }
    match template {
        Template::Object { shape, room } if usize::from(room) <= count => (
            allocator!(|cx, fields, shape, _| object(cx, shape, fields, 0), 1 2 3 4 5 6 7 8),
            [shape, 0],
        ),
        Template::Object { shape, room } => (
            allocator!(|cx, fields, shape, spare| object(cx, shape, fields, spare), 0 1 2 3),
            [shape, u64::from(room) - count as u64],
        ),
        Template::Array => (
            allocator!(|cx, fields, _, _| Object::array(cx, fields.iter().copied()), 0 1 2 3 4),
            [0; 2],
        ),
        Template::Cell => (allocator!(|cx, fields, _, _| VarCell::new(cx, fields[0]), 1), [0; 2]),
        Template::Closure { code } => (
            allocator!(|cx, fields, code, _| {
                Object::closure(cx, Value::from_bits(code).node_unchecked(), fields.iter().copied())
            }, 0 1 2 3 4 5),
            [code, 0],
        ),
        Template::Arguments { is_sloppy } => (
            allocator!(
                |cx, fields, is_sloppy, _| {
                    let callee = fields[0].object_unchecked();
                    ArgumentsModel::new(cx, callee.code_unchecked().function(), is_sloppy != 0)
                        .instantiate(cx, callee, &fields[1..])
                },
                2
            ),
            [is_sloppy.into(), 0],
        ),
    }
}

/// # Safety
/// What the template names is alive.
pub unsafe fn allocate<'gc>(cx: Ctx<'gc>, template: Template, fields: &[Value<'gc>]) -> Value<'gc> {
    let (allocate, [first, second]) = allocator(template, fields.len());
    unsafe { allocate(cx, fields.as_ptr(), fields.len(), first, second) }
}

/// Where a global is, and the objects whose layout that relies on.
pub fn global_address<'gc>(
    cx: Ctx<'gc>,
    language: Language,
    key: PropertyKey<'gc>,
    for_store: bool,
) -> Option<(usize, [Object<'gc>; 2])> {
    let scope = if language == Language::Lox { GlobalScope::Lox } else { GlobalScope::Script };
    let address = unsafe { resolve::global(cx, scope, key, for_store)?.target.address };
    Some((address.expose_provenance(), scope.holders(cx)))
}

/// What lies in a slot or cell whose address the builder has just worked out from a live object.
pub fn peek(_: Ctx<'_>, address: usize) -> Value<'_> {
    unsafe { std::ptr::with_exposed_provenance::<Value>(address).read() }
}

/// Makes new code visible to every core. On x86-64 it is so already.
pub fn flush_instruction_cache(code: &[u8]) {
    #[cfg(all(target_arch = "aarch64", unix))]
    unsafe {
        unsafe extern "C" {
            fn __clear_cache(start: *const u8, end: *const u8);
        }
        __clear_cache(code.as_ptr_range().start, code.as_ptr_range().end);
    }
    let _ = code;
}
