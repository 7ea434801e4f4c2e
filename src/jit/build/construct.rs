//! `new`, `instanceof`, and calling a class in Lox.

use super::calls::{Call, Target};
use super::limits::Writes;
use super::objects::Source;
use super::variables::word_at;
use super::{Builder, Built};
use crate::bytecode::{FunctionKind, Reg};
use crate::heap::{Attrs, Class, Core, Key, LoxClass, Object, Role, Shape, Value, offsets};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::types::Types;

/// This many prototypes are compared in line.
const UNROLLED_PROTOTYPES: usize = 2;

impl<'gc> Builder<'_, 'gc> {
    pub(super) fn construct(
        &mut self,
        dst: Reg,
        callee: Reg,
        new_target: Reg,
        args: Vec<Id>,
    ) -> Built<Id> {
        let (callee, new_target) = (self.get(callee), self.get(new_target));
        let (targets, is_open) = self.targets(callee, false);
        if is_open {
            return self.step_for(Some(dst));
        }
        self.by_target(callee, &targets, |this, function, target| {
            let new_target = if new_target == callee { function } else { new_target };
            let mut call = Call::new(Some(dst), this.undefined(), args.clone());
            let code = match target {
                Target::Like(code) => Some(code),
                Target::Exactly(object) => object.code(),
            };
            let Some(code) = code.filter(|code| code.is_constructor()) else {
                let native = this.known(function).and_then(|it| it.as_object()?.native());
                return match native
                    .filter(|it| it.role == Role::ArrayConstructor && new_target == function)
                {
                    Some(native) => this.call_builtin(native, call),
                    None => this.step_for(Some(dst)),
                };
            };
            call.new_target = Some(new_target);
            this.call_closure(function, code, call)
        })
    }

    /// The `prototype` of a function that is known by identity, checked to be what it is now.
    fn expect_prototype(&mut self, function: Id) -> Built<Option<Object<'gc>>> {
        let key = self.cx.key(Key::PROTOTYPE);
        let known =
            self.known(function).and_then(Value::as_object).filter(|&it| self.tier.trusts(it));
        let source = known
            .filter(|_| !self.site.is_doubtful())
            .and_then(|it| self.search_from(Some(it), key));
        let Some(Source::Inherited { holder, slot, attrs }) = source else { return Ok(None) };
        let Some(prototype) = holder.slot(slot).as_object() else { return Ok(None) };
        if attrs.has(Attrs::WRITABLE) || attrs.has(Attrs::CONFIGURABLE) {
            let at = self.fixed_slot(holder, key, slot);
            let found = self.load_variable(at);
            let (found, present) = (self.tagged(found), self.constant(prototype));
            self.guard_equal(found, present)?;
        }
        Ok(Some(prototype))
    }

    /// The `this` that a constructor starts with.
    pub(super) fn instance_for(&mut self, kind: FunctionKind, new_target: Id) -> Built<Id> {
        if kind == FunctionKind::DerivedClass {
            return Ok(self.hole());
        }
        match self.expect_prototype(new_target)? {
            Some(prototype) => {
                Ok(self.new_instance(Shape::root(self.cx, Class::Plain, prototype.into())))
            }
            None => self.attempt(
                helpers::new_instance as _,
                &[new_target],
                Types::OBJECT,
                Writes::Nothing,
            ),
        }
    }

    pub(super) fn call_lox_class(&mut self, callee: Object<'gc>, mut call: Call) -> Built<Id> {
        let Some(class) = LoxClass::of(callee.into()) else { return self.step_for(call.dst) };
        call.this = self.new_instance(Shape::root(self.cx, Class::Plain, callee.into()));
        match class.initialiser() {
            Some(initialiser) => self.call_accessor(initialiser.into(), call),
            None if call.args.is_empty() => {
                self.tick();
                Ok(call.this)
            }
            None => self.step_for(call.dst),
        }
    }

    pub(super) fn instance_of(&mut self, value: Id, class: Id) -> Built<Option<Id>> {
        let (targets, _) = self.targets(class, false);
        let [target @ Target::Exactly(function)] = targets[..] else { return Ok(None) };
        let has_instance = self.search_from(Some(function), self.cx.key(Key::HAS_INSTANCE));
        // There it can never be overwritten.
        let is_usual = matches!(has_instance, Some(Source::Inherited { holder, .. }) if holder == self.cx.core(Core::FunctionPrototype));
        if !is_usual || (function.code().is_none() && function.native().is_none()) {
            return Ok(None);
        }
        let (is_expected, class) = (self.is_target(class, target), self.constant(function));
        self.guard(is_expected, true)?;
        let Some(prototype) = self.expect_prototype(class)? else { return Ok(None) };
        if self
            .known_shape(value)
            .is_some_and(|it| it.prototype == prototype.into() && !it.class().is_exotic())
        {
            return Ok(Some(self.bool(true)));
        }
        let (value, wanted) = (self.tagged(value), self.constant(prototype));
        self.inherits(value, wanted, UNROLLED_PROTOTYPES).map(Some)
    }

    /// Whether `value` is an object that has `wanted` among its prototypes.
    fn inherits(&mut self, value: Id, wanted: Id, depth: usize) -> Built<Id> {
        let look_up = |this: &mut Self| {
            if depth == 0 {
                let answer = this.attempt(
                    helpers::inherits as _,
                    &[value, wanted],
                    Types::BOOL,
                    Writes::Nothing,
                )?;
                return this.as_bool(answer);
            }
            let at = word_at(Field::Fixed, this.shape_of(value), offsets::PROTOTYPE);
            let parent = this.load(at, Repr::Tagged, Types::OBJECT | Types::NULL);
            let is_wanted = this.compare(Condition::Equal, parent, wanted);
            // A proxy's shape has no prototype, so it never passes for an instance.
            this.either(
                is_wanted,
                |this| Ok(this.bool(true)),
                |this| {
                    let is_proxy = this.has_class(value, Class::Proxy);
                    this.guard(is_proxy, false)?;
                    this.inherits(parent, wanted, depth - 1)
                },
            )
        };
        let is_object = self.is(value, Types::OBJECT);
        self.either(is_object, look_up, |this| Ok(this.bool(false)))
    }
}
