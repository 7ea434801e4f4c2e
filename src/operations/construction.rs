//! Making what instructions make: literals, `arguments`, environments and generators.

use super::resolve;
use crate::bytecode::{ConstId, Function, Instr};
use crate::heap::*;

/// The shape of an object literal with the keys that this constant lists.
pub fn literal_shape<'gc>(cx: Ctx<'gc>, program: Program<'gc>, keys: ConstId) -> Shape<'gc> {
    let add = |shape: Shape<'gc>, &name| shape.with(cx, program.key(cx, name), Attrs::DEFAULT);
    program.names(keys).iter().fold(cx.core_shape(CoreShape::Plain), add)
}

#[inline(always)]
pub fn object_literal<'gc>(
    cx: Ctx<'gc>,
    shape: Shape<'gc>,
    values: impl ExactSizeIterator<Item = Value<'gc>>,
) -> Object<'gc> {
    // An empty literal is about to be given properties.
    let spare = if values.len() == 0 { 4 } else { 0 };
    Object::with_values(cx, Class::Plain, shape, [].into_iter(), values, spare)
}

/// An environment with the hole in each of the variables that `names` lists.
#[inline]
pub fn new_environment<'gc>(
    cx: Ctx<'gc>,
    program: Program<'gc>,
    names: ConstId,
    parent: Value<'gc>,
) -> Env<'gc> {
    let (parent, slots) = (parent.as_node(), Slot::holes(program.names(names).len()));
    Env::new(cx, EnvData { parent, slots, names: Some((program, names)) })
}

/// What the `arguments` objects of one function have in common.
pub struct ArgumentsModel<'gc> {
    class: Class,
    shape: Shape<'gc>,
    /// The accessor that guards `callee` in strict code, or else the hole.
    pub guard: Value<'gc>,
    values: Value<'gc>,
}

impl<'gc> ArgumentsModel<'gc> {
    pub fn new(cx: Ctx<'gc>, function: &Function, sloppy: bool) -> Self {
        let is_mapped = function.code.iter().any(|it| matches!(it, Instr::MapArgument { .. }));
        let (class, shape) = match (is_mapped, sloppy) {
            (true, _) => (Class::MappedArguments, CoreShape::MappedArguments),
            (_, true) => (Class::Arguments, CoreShape::SloppyArguments),
            (_, false) => (Class::Arguments, CoreShape::StrictArguments),
        };
        let refuse = || cx.core(Core::ThrowTypeError).into();
        let guard = match sloppy {
            true => Value::HOLE,
            false => Property::with_accessors(cx, refuse(), refuse(), Attrs::NONE).value,
        };
        let values = cx.core(Core::ArrayValues).into();
        ArgumentsModel { class, shape: cx.core_shape(shape), guard, values }
    }

    #[inline(always)]
    pub fn instantiate(
        &self,
        cx: Ctx<'gc>,
        callee: Object<'gc>,
        passed: &[Value<'gc>],
    ) -> Object<'gc> {
        let callee = self.guard.present().unwrap_or(callee.into());
        let properties = [Value::int(passed.len() as i32), callee, self.values];
        Object::with_elements(cx, self.class, self.shape, &properties, passed.iter().copied(), 0)
    }
}

/// Makes an argument that was passed stand for `holder`: a cell, or `slot` of an environment.
pub fn map_argument<'gc>(
    cx: Ctx<'gc>,
    arguments: Object<'gc>,
    index: u16,
    holder: Value<'gc>,
    slot: u16,
) {
    if usize::from(index) < arguments.dense_count() {
        let alias = holder.as_node().map(|env| Ref::allocate(cx, AliasData { env, slot }).into());
        arguments.set_element(cx, index.into(), alias.unwrap_or(holder));
    }
}

/// An array of the elements of an `arguments` that no script has seen, from `from` on.
pub fn rest_of_arguments<'gc>(cx: Ctx<'gc>, arguments: Object<'gc>, from: u16) -> Object<'gc> {
    Object::array(cx, arguments.dense(from.into()..arguments.dense_count()))
}

/// The object that a call of the generator function `callee` returns.
#[inline]
pub fn new_generator<'gc>(
    cx: Ctx<'gc>,
    callee: Object<'gc>,
    coroutine: Coroutine<'gc>,
) -> Object<'gc> {
    // A generator function's `prototype` is always plain data.
    let key = cx.key(Key::PROTOTYPE);
    let own = resolve::cached_data(cx, callee, key).or_else(|| callee.get_without_script(cx, key));
    let prototype =
        own.and_then(Value::as_object).unwrap_or_else(|| cx.core(Core::GeneratorPrototype));
    Object::new(cx, Class::Generator, prototype.into(), &[coroutine.into()])
}
