//! Questions about one value or two. Each answer is a `Bool`.

use super::limits::Writes;
use super::{Builder, Built};
use crate::bytecode::{Reg, Relation, Src, Test, TypeName};
use crate::heap::{Flags, Value, offsets};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::types::Types;

impl Builder<'_, '_> {
    pub(super) fn test(&mut self, test: Test, a: Reg) -> Built<Id> {
        let a = self.get(a);
        let types = match test {
            Test::Truthy if self.scope().is_lox() => {
                if self.expected(a, 0).is_within(Types::BOOL) {
                    return self.as_bool(a);
                }
                let is_false = self.is(a, Types::UNDEFINED | Types::FALSE);
                return Ok(self.not(is_false));
            }
            Test::Truthy => return self.truthy(a),
            Test::Nullish => Types::NULLISH,
            Test::Object => Types::OBJECT,
            Test::TypeOf(TypeName::Undefined) => Types::UNDEFINED,
            Test::TypeOf(TypeName::Boolean) => Types::BOOL,
            Test::TypeOf(TypeName::Number) => Types::NUMBER,
            Test::TypeOf(TypeName::String) => Types::STRING,
            Test::TypeOf(TypeName::Symbol) => Types::SYMBOL,
            Test::TypeOf(TypeName::BigInt) => Types::BIGINT,
            Test::TypeOf(name) => return self.is_kind_of_object(a, name == TypeName::Function),
        };
        Ok(self.is(a, types))
    }

    fn is_kind_of_object(&mut self, a: Id, wants_function: bool) -> Built<Id> {
        if let Some((template, _)) = self.as_virtual(a) {
            return Ok(self.bool(matches!(template, Template::Closure { .. }) == wants_function));
        }
        let is_object = self.is(a, Types::OBJECT);
        self.either(
            is_object,
            |this| {
                let is_plain = this.lacks_flags(a, Flags::CALLABLE);
                Ok(if wants_function { this.not(is_plain) } else { is_plain })
            },
            |this| Ok(if wants_function { this.bool(false) } else { this.is(a, Types::NULL) }),
        )
    }

    fn truthy(&mut self, a: Id) -> Built<Id> {
        let (a, seen) = (self.unboxed(a), self.expected(a, 0));
        let falsy = Types::NULLISH | Types::FALSE;
        if self.repr(a) == Repr::Bool {
            return Ok(a);
        }
        if self.types(a).is_within(Types::IDENTITY) {
            let is_false = self.is(a, falsy);
            return Ok(self.not(is_false));
        }
        if seen == Types::INT {
            let int = self.as_int(a, seen)?;
            let is_zero = self.compare_int(Condition::Equal, int, 0);
            return Ok(self.not(is_zero));
        }
        if seen.is_within(Types::NUMBER) {
            let (float, zero) = (self.as_float(a, seen)?, self.float(0.0));
            let size = self.pure(Op::Unary(Unary::Abs, float), Repr::Float, Types::DOUBLE);
            return Ok(self.compare(Condition::Less, zero, size));
        }
        if seen.is_within(Types::BOOL) {
            return self.as_bool(a);
        }
        if seen.is_within(Types::OBJECT | Types::NULLISH) {
            let is_object = self.is(a, Types::OBJECT);
            let no = |this: &mut Self| this.expect(a, Types::NULLISH).map(|()| this.bool(false));
            return self.either(is_object, |this| Ok(this.bool(true)), no);
        }
        let simple = |this: &mut Self| {
            let zero = this.raw(Repr::Tagged, Value::int(0).bits(), Types::INT);
            let (is_zero, is_false) = (this.compare(Condition::Equal, a, zero), this.is(a, falsy));
            let is_either = this.binary(Binary::Or, is_zero, is_false);
            Ok(this.not(is_either))
        };
        let is_simple = self.is(a, Types::SIMPLE);
        self.either(is_simple, simple, |this| {
            if seen.is_within(Types::SIMPLE) {
                return this.exit(Reason::Guard);
            }
            if seen.is_within(Types::SIMPLE | Types::STRING) {
                this.expect(a, Types::STRING)?;
                let length = this.string_length(a);
                let is_empty = this.compare_int(Condition::Equal, length, 0);
                return Ok(this.not(is_empty));
            }
            let answer = this.helper(helpers::truthy as _, &[a], Types::BOOL);
            this.as_bool(answer)
        })
    }

    /// The answer, or `None` if the interpreter is to find it.
    pub(super) fn relation(&mut self, relation: Relation, a: Reg, b: Src) -> Built<Option<Id>> {
        let (a, b) = (self.get(a), self.source(b));
        let seen = [self.expected(a, 0), self.expected(b, 1)];
        let both = seen[0] | seen[1];
        let (condition, is_swapped) = match relation {
            Relation::InstanceOf => return self.instance_of(a, b),
            Relation::In => return self.relate_by_helper(relation, a, b).map(Some),
            Relation::StrictEqual | Relation::LooseEqual => (Condition::Equal, false),
            Relation::Less => (Condition::Less, false),
            Relation::LessEqual => (Condition::LessEqual, false),
            Relation::Greater => (Condition::Less, true),
            Relation::GreaterEqual => (Condition::LessEqual, true),
        };
        if both.is_within(Types::NUMBER) {
            let repr = if both == Types::INT { Repr::Int } else { Repr::Float };
            let (a, b) = (self.convert(a, repr, seen[0])?, self.convert(b, repr, seen[1])?);
            let (a, b) = if is_swapped { (b, a) } else { (a, b) };
            return Ok(Some(self.compare(condition, a, b)));
        }
        let is_of_one_kind =
            [Types::STRING, Types::BOOL, Types::OBJECT].into_iter().find(|&it| both.is_within(it));
        match (relation, is_of_one_kind) {
            (Relation::StrictEqual, _) => self.strictly_equal(a, b, seen).map(Some),
            (Relation::LooseEqual, Some(kind)) => {
                self.expect(a, kind)?;
                self.expect(b, kind)?;
                self.strictly_equal(a, b, seen).map(Some)
            }
            (Relation::LooseEqual, _) if both.is_within(Types::OBJECT | Types::NULLISH) => {
                self.expect(a, Types::OBJECT | Types::NULLISH)?;
                self.expect(b, Types::OBJECT | Types::NULLISH)?;
                let (first, second) = (self.is(a, Types::NULLISH), self.is(b, Types::NULLISH));
                let (are_nullish, is_same) =
                    (self.binary(Binary::And, first, second), self.same_bits(a, b));
                Ok(Some(self.binary(Binary::Or, is_same, are_nullish)))
            }
            _ if both.meets(Types::OBJECT) || self.scope().is_lox() => Ok(None),
            _ => self.relate_by_helper(relation, a, b).map(Some),
        }
    }

    fn relate_by_helper(&mut self, relation: Relation, a: Id, b: Id) -> Built<Id> {
        let answer =
            self.attempt(helpers::relation(relation), &[a, b], Types::BOOL, Writes::Nothing)?;
        self.as_bool(answer)
    }

    fn same_bits(&mut self, a: Id, b: Id) -> Id {
        let is_virtual = |id| self.as_virtual(id).is_some();
        if a == b || is_virtual(a) || is_virtual(b) || !self.types(a).meets(self.types(b)) {
            return self.bool(a == b);
        }
        for (value, constant) in [(a, b), (b, a)] {
            if self.graph.constant(constant).is_some()
                && self.types(constant).is_within(Types::SPECIAL)
            {
                return self.is(value, self.types(constant));
            }
        }
        let (a, b) = (self.tagged(a), self.tagged(b));
        self.compare(Condition::Equal, a, b)
    }

    fn strictly_equal(&mut self, a: Id, b: Id, seen: [Types; 2]) -> Built<Id> {
        if [a, b].iter().any(|&id| self.types(id).is_within(Types::IDENTITY)) {
            return Ok(self.same_bits(a, b));
        }
        for (value, seen) in [(a, seen[0]), (b, seen[1])] {
            if seen.is_within(Types::IDENTITY) {
                self.expect(value, seen)?;
                return Ok(self.same_bits(a, b));
            }
        }
        if (seen[0] | seen[1]).is_within(Types::SIMPLE) {
            self.expect(a, Types::SIMPLE)?;
            self.expect(b, Types::SIMPLE)?;
            return Ok(self.same_bits(a, b));
        }
        let (a, b) = (self.tagged(a), self.tagged(b));
        let by_helper = |this: &mut Self| this.relate_by_helper(Relation::StrictEqual, a, b);
        let Some((string, other)) = [(a, b, 0), (b, a, 1)]
            .into_iter()
            .filter(|&(.., operand)| seen[operand] == Types::STRING)
            .map(|(string, other, _)| (string, other))
            .max_by_key(|&(string, _)| self.types(string) == Types::STRING)
        else {
            return by_helper(self);
        };
        self.expect(string, Types::STRING)?;
        let no = |this: &mut Self| Ok(this.bool(false));
        let is_same = self.same_bits(a, b);
        self.either(
            is_same,
            |this| Ok(this.bool(true)),
            |this| {
                let is_string = this.is(other, Types::STRING);
                let compare = |this: &mut Self| {
                    let may_be_equal = this.may_be_equal_strings(a, b);
                    this.either(may_be_equal, by_helper, no)
                };
                this.either(is_string, compare, no)
            },
        )
    }

    /// Whether two strings at different addresses need their units compared.
    fn may_be_equal_strings(&mut self, a: Id, b: Id) -> Id {
        let [first, second] = [a, b].map(|string| self.string_length(string));
        let is_as_long = self.compare(Condition::Equal, first, second);
        let [first, second] = [a, b].map(|string| self.string_bits(string));
        let common = self.binary(Binary::And, first, second);
        let interned = self.with_int(Binary::And, common, offsets::STRING_INTERNED);
        let may_be_twins = self.compare_int(Condition::Equal, interned, 0);
        self.binary(Binary::And, is_as_long, may_be_twins)
    }
}
