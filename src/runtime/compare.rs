//! Equality, order, `instanceof` and `in`, on any values.

use super::{Handle, Hint, Key, Result, Runtime};
use crate::bytecode::Relation;
use crate::heap::{Class, Ctx, Field, Value};

use std::cmp::Ordering;

impl Runtime {
    pub fn relate(&mut self, relation: Relation, a: Handle, b: Handle) -> Result<bool> {
        let holds = match relation {
            Relation::StrictEqual => return self.strict_equals(a, b),
            Relation::LooseEqual => return self.loose_equals(a, b),
            Relation::InstanceOf => return self.instance_of(a, b),
            Relation::In if !b.is_object() => {
                let (key, target) = (self.describe_holder(a), self.describe_holder(b));
                return Err(self.type_error(format_args!(
                    "Cannot use 'in' operator to search for '{key}' in {target}"
                )));
            }
            Relation::In => return self.to_key(a).and_then(|key| self.has(b, key)),
            Relation::Less => Ordering::is_lt,
            Relation::LessEqual => Ordering::is_le,
            Relation::Greater => Ordering::is_gt,
            Relation::GreaterEqual => Ordering::is_ge,
        };
        let (a, b) = (self.to_primitive(a, Hint::Number)?, self.to_primitive(b, Hint::Number)?);
        Ok(self.order(a, b)?.is_some_and(holds))
    }

    /// Compares two values by `equals`, which reads through strings of one length.
    #[inline]
    fn compare_by(
        &mut self,
        a: Handle,
        b: Handle,
        equals: for<'gc> fn(Value<'gc>, Ctx<'gc>, Value<'gc>) -> bool,
    ) -> Result<bool> {
        let are_alike =
            a.is_string() && b.is_string() && self.string_length(a) == self.string_length(b);
        if are_alike {
            self.flatten(b)?;
        }
        let read = if are_alike || a.is_bigint() { a } else { Handle::UNDEFINED };
        self.passing(read, |rt| rt.enter(|cx| equals(cx.value(a), cx, cx.value(b))))
    }

    pub fn strict_equals(&mut self, a: Handle, b: Handle) -> Result<bool> {
        self.compare_by(a, b, |a, cx, b| a.strict_equals(cx, b))
    }

    pub fn same_value(&mut self, a: Handle, b: Handle) -> Result<bool> {
        self.compare_by(a, b, |a, cx, b| a.same_value(cx, b))
    }

    pub fn same_value_zero(&mut self, a: Handle, b: Handle) -> Result<bool> {
        self.compare_by(a, b, |a, cx, b| a.same_value_zero(cx, b))
    }

    /// Whether both are the very same object, symbol or immediate.
    #[inline]
    pub fn is_same(&self, a: Handle, b: Handle) -> bool {
        self.enter(|cx| cx.value(a) == cx.value(b))
    }

    fn loose_equals(&mut self, a: Handle, b: Handle) -> Result<bool> {
        if a.is_nullish() || b.is_nullish() || (a.is_object() && b.is_object()) {
            return Ok((a.is_nullish() && b.is_nullish()) || self.is_same(a, b));
        }
        let (a, b) = (self.to_primitive(a, Hint::Default)?, self.to_primitive(b, Hint::Default)?);
        let is_exact = |value: Handle| value.is_symbol() || value.is_nullish();
        if is_exact(a) || is_exact(b) || (a.is_string() && b.is_string()) {
            return self.strict_equals(a, b);
        }
        Ok(self.order(a, b)? == Some(Ordering::Equal))
    }

    /// The order of two primitives, if they have one.
    fn order(&mut self, a: Handle, b: Handle) -> Result<Option<Ordering>> {
        if a.is_string() && b.is_string() {
            self.flatten(b)?;
            return self.passing(a, |rt| Some(rt.enter(|cx| cx.units(a).cmp(&cx.units(b)))));
        }
        if b.is_bigint() && !a.is_bigint() {
            return Ok(self.order(b, a)?.map(Ordering::reverse));
        }
        if !a.is_bigint() {
            return Ok(self.to_number(a)?.partial_cmp(&self.to_number(b)?));
        }
        if b.is_string() {
            let parsed = self.read_bigint(b)?;
            return Ok(parsed.map(|b| self.with_bigint(a, |a| a.cmp(&b))));
        }
        if b.is_bigint() {
            return self
                .passing(a, |rt| Some(rt.with_bigint(a, |a| rt.with_bigint(b, |b| a.cmp(b)))));
        }
        self.to_number(b).map(|b| self.with_bigint(a, |a| a.compare_to_f64(b)))
    }

    fn instance_of(&mut self, value: Handle, class: Handle) -> Result<bool> {
        let method =
            if class.is_object() { self.get_method(class, Key::HAS_INSTANCE)? } else { None };
        match method {
            Some(method) => self.call(method, class, &[value]).map(|answer| self.is_truthy(answer)),
            None if self.is_callable(class) => self.has_instance(class, value),
            None => {
                let wanted = if class.is_object() { "callable" } else { "an object" };
                Err(self
                    .type_error(format_args!("Right-hand side of 'instanceof' is not {wanted}")))
            }
        }
    }

    /// `instanceof`, for a class that does not define it for itself.
    pub fn has_instance(&mut self, class: Handle, value: Handle) -> Result<bool> {
        if self.is_instance(class, Class::Bound) {
            return self.nested(|rt| rt.instance_of(value, rt.field(class, Field::BOUND_TARGET)));
        }
        if !self.is_callable(class) || !value.is_object() {
            return Ok(false);
        }
        let prototype = self.get(class, Key::PROTOTYPE)?;
        if !prototype.is_object() {
            return Err(self.expected(prototype, "a prototype that 'instanceof' can look for"));
        }
        self.inherits_from(value, prototype)
    }

    /// Whether `prototype` is among the prototypes of `object`.
    pub fn inherits_from(&mut self, object: Handle, prototype: Handle) -> Result<bool> {
        let parent = self.prototype_of(object)?;
        let found = self
            .search_chain(parent, |rt, holder| Ok(rt.is_same(holder, prototype).then_some(())))?;
        Ok(found.is_some())
    }
}
