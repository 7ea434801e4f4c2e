//! Equality, order, `instanceof` and `in`, on any values.

use super::{Handle, Hint, Key, Result, Runtime, parse_bigint};
use crate::bytecode::Relation;
use crate::heap::{Class, Unpacked};

use std::cmp::Ordering;

impl Runtime {
    pub fn relate(&mut self, relation: Relation, a: Handle, b: Handle) -> Result<bool> {
        let holds = match relation {
            Relation::StrictEqual => return self.strict_equals(a, b),
            Relation::LooseEqual => return self.loose_equals(a, b),
            Relation::InstanceOf => return self.instance_of(a, b),
            Relation::In if !b.is_object() => {
                let (key, target) = (self.describe(a), self.describe(b));
                return Err(self
                    .type_error(format_args!("Cannot use 'in' to search for {key} in {target}")));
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

    /// Flattens and pays for two strings that have to be compared unit by unit.
    #[inline]
    fn prepare_equality(&mut self, a: Handle, b: Handle) -> Result<()> {
        if a.is_string() && b.is_string() && self.string_length(a) == self.string_length(b) {
            self.read_whole(a)?;
            self.flatten(b)?;
        }
        Ok(())
    }

    #[inline]
    pub fn strict_equals(&mut self, a: Handle, b: Handle) -> Result<bool> {
        self.prepare_equality(a, b)?;
        Ok(self.enter(|cx| cx.value(a).strict_equals(cx, cx.value(b))))
    }

    pub fn same_value(&mut self, a: Handle, b: Handle) -> Result<bool> {
        self.prepare_equality(a, b)?;
        Ok(self.enter(|cx| cx.value(a).same_value(cx, cx.value(b))))
    }

    pub fn same_value_zero(&mut self, a: Handle, b: Handle) -> Result<bool> {
        self.prepare_equality(a, b)?;
        Ok(self.enter(|cx| cx.value(a).same_value_zero(cx, cx.value(b))))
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
    fn order(&mut self, mut a: Handle, mut b: Handle) -> Result<Option<Ordering>> {
        self.read_whole(a)?;
        self.read_whole(b)?;
        let is_literal = |value: Handle| value.is_string() || value.is_bigint();
        if !(is_literal(a) && is_literal(b)) {
            (a, b) = (self.to_numeric(a)?, self.to_numeric(b)?);
        }
        Ok(self.enter(|cx| match (cx.value(a).unpack(), cx.value(b).unpack()) {
            (Unpacked::String(a), Unpacked::String(b)) => Some(a.units(cx).cmp(&b.units(cx))),
            (Unpacked::Number(a), Unpacked::Number(b)) => a.partial_cmp(&b),
            (Unpacked::BigInt(a), Unpacked::BigInt(b)) => Some(a.value.cmp(&b.value)),
            (Unpacked::BigInt(a), Unpacked::Number(b)) => a.value.compare_to_f64(b),
            (Unpacked::Number(a), Unpacked::BigInt(b)) => {
                b.value.compare_to_f64(a).map(Ordering::reverse)
            }
            (Unpacked::BigInt(a), Unpacked::String(b)) => {
                Some(a.value.cmp(&parse_bigint(b.units(cx))?))
            }
            (Unpacked::String(a), Unpacked::BigInt(b)) => {
                Some(parse_bigint(a.units(cx))?.cmp(&b.value))
            }
            _ => None,
        }))
    }

    pub fn instance_of(&mut self, value: Handle, class: Handle) -> Result<bool> {
        let method =
            if class.is_object() { self.get_method(class, Key::HAS_INSTANCE)? } else { None };
        match method {
            Some(method) => self.call(method, class, &[value]).map(|answer| self.is_truthy(answer)),
            None if self.is_callable(class) => self.has_instance(class, value),
            None => Err(self.type_error("Right-hand side of 'instanceof' is not callable")),
        }
    }

    /// `instanceof`, for a class that does not define it for itself.
    pub fn has_instance(&mut self, class: Handle, value: Handle) -> Result<bool> {
        if self.is_instance(class, Class::Bound) {
            return self.nested(|rt| rt.instance_of(value, rt.internal(class, 0)));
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
        let current = self.variable(object);
        loop {
            let answer = self.turn(|rt| {
                let parent = rt.prototype_of(rt.read(current))?;
                rt.assign(current, parent);
                Ok((parent.is_null() || rt.is_same(parent, prototype)).then_some(!parent.is_null()))
            })?;
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
    }
}
