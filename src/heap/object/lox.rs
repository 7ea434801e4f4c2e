//! Lox's classes and bound methods.
//!
//! A class has its methods as properties, and is the prototype of its instances, which are plain
//! objects. It is complete before any code can use it, and never changes afterwards.

use crate::heap::*;

const NAME: usize = 0;
const INITIALISER: usize = 1;
const INSTANCE_SHAPE: usize = 2;

#[derive(Clone, Copy)]
pub struct LoxClass<'gc>(pub Object<'gc>);

impl<'gc> LoxClass<'gc> {
    /// A class that starts with a copy of its parent's methods.
    pub fn new(cx: Ctx<'gc>, name: Value<'gc>, parent: Option<Self>) -> Self {
        let slots = [name, Value::UNDEFINED, Value::UNDEFINED];
        let class = LoxClass(Object::new(cx, Class::LoxClass, Value::NULL, &slots));
        class.0.set_internal(cx, INSTANCE_SHAPE, Shape::root(cx, Class::Plain, class.0.into()));
        if let Some(LoxClass(parent)) = parent {
            for (slot, (key, _)) in (0..).zip(parent.shape().entries()) {
                class.add_method(cx, key, parent.slot(slot));
            }
        }
        class
    }

    #[inline(always)]
    pub fn of(value: Value<'gc>) -> Option<Self> {
        value.as_instance(Class::LoxClass).map(LoxClass)
    }

    pub fn add_method(self, cx: Ctx<'gc>, key: PropertyKey<'gc>, method: Value<'gc>) {
        self.0.put(cx, key, Property::data(method, Attrs::DEFAULT));
        if key == cx.key("init") {
            self.0.set_internal(cx, INITIALISER, method);
        }
    }

    pub fn name(self) -> Value<'gc> {
        self.0.internal(NAME)
    }

    #[inline(always)]
    pub fn initialiser(self) -> Option<Object<'gc>> {
        self.0.internal(INITIALISER).as_object()
    }

    #[inline(always)]
    pub fn instantiate(self, cx: Ctx<'gc>) -> Object<'gc> {
        Object::instance(cx, self.0.internal(INSTANCE_SHAPE).node())
    }
}

impl<'gc> Object<'gc> {
    pub fn bound_method(cx: Ctx<'gc>, method: Value<'gc>, this: Value<'gc>) -> Self {
        Object::new(cx, Class::LoxMethod, Value::NULL, &[method, this])
    }

    /// The closure and the `this` of a bound method.
    #[inline(always)]
    pub fn as_bound_method(self) -> Option<(Self, Value<'gc>)> {
        (self.class() == Class::LoxMethod).then(|| {
            Some((self.field(Field::LOX_METHOD).as_object()?, self.field(Field::LOX_THIS)))
        })?
    }
}
