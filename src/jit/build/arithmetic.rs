//! Operators: on `Int`s while nothing has overflowed, on `Float`s for other numbers, and otherwise
//! by the operation that the interpreter uses.

use super::limits::Writes;
use super::{Builder, Built};
use crate::bytecode::{BinaryOp, Reg, Src, Test, UnaryOp};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::profile::Quirks;
use crate::jit::types::Types;

impl Builder<'_, '_> {
    /// The types to expect of an operand: those that were seen, unless it is known to have others.
    pub(super) fn expected(&self, id: Id, operand: usize) -> Types {
        let (known, seen) = (self.types(id), self.site.operands[operand]);
        let is_unboxed = self.repr(self.unboxed(id)) != Repr::Tagged;
        if is_unboxed || !known.meets(seen) { known } else { known & seen }
    }

    fn stays_whole(&self) -> bool {
        !self.site.quirks.has(Quirks::INEXACT) && !self.site.is_doubtful()
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, dst: Reg, a: Reg, b: Src) -> Built<Id> {
        let (a, b) = (self.get(a), self.source(b));
        let seen = [self.expected(a, 0), self.expected(b, 1)];
        let both = seen[0] | seen[1];
        if !both.is_within(Types::NUMBER) {
            let joins = op == BinaryOp::Add && both.is_within(Types::STRING);
            if both.meets(Types::OBJECT | Types::SYMBOL) || (self.scope().is_lox() && !joins) {
                return self.step_for(Some(dst));
            }
            if joins {
                self.expect(a, Types::STRING)?;
                self.expect(b, Types::STRING)?;
            }
            let types =
                if joins { Types::STRING } else { Types::NUMBER | Types::STRING | Types::BIGINT };
            return self.attempt(helpers::binary(op), &[a, b], types, Writes::Nothing);
        }
        let op = match op {
            BinaryOp::And => return self.bitwise(Binary::And, a, b, seen),
            BinaryOp::Or => return self.bitwise(Binary::Or, a, b, seen),
            BinaryOp::Xor => return self.bitwise(Binary::Xor, a, b, seen),
            BinaryOp::Shl => return self.bitwise(Binary::Shl, a, b, seen),
            BinaryOp::Shr => return self.bitwise(Binary::Shr, a, b, seen),
            BinaryOp::UShr => {
                let bits = self.bitwise(Binary::UShr, a, b, seen)?;
                return self.unsigned(bits);
            }
            BinaryOp::Rem => return self.remainder(a, b, seen),
            BinaryOp::Pow => {
                let (a, b) = (self.as_float(a, seen[0])?, self.as_float(b, seen[1])?);
                return Ok(self.power(a, b));
            }
            BinaryOp::Add => Binary::Add,
            BinaryOp::Sub => Binary::Sub,
            BinaryOp::Mul => Binary::Mul,
            BinaryOp::Div => Binary::Div,
        };
        if both == Types::INT && self.stays_whole() && op != Binary::Div {
            let (a, b) = (self.as_int(a, both)?, self.as_int(b, both)?);
            return self.exact(op, a, b);
        }
        let (a, b) = (self.as_float(a, seen[0])?, self.as_float(b, seen[1])?);
        // The interpreter would give an int32 for two of them, and what follows may count on that.
        let may_be_int = self.site.quirks.has(Quirks::WHOLE);
        let types = if may_be_int { Types::NUMBER } else { Types::DOUBLE };
        let result = self.pure(Op::Binary(op, a, b), Repr::Float, types);
        if both == Types::INT && self.stays_whole() {
            self.as_int(result, types)
        } else {
            Ok(result)
        }
    }

    fn exact(&mut self, op: Binary, a: Id, b: Id) -> Built<Id> {
        let ((least_a, mut most_a), (least_b, most_b)) = (self.range(a), self.range(b));
        let (fact, holds) = (self.is_below_maximum(a), self.bool(true));
        if self.state.available.get(&fact) == Some(&holds) {
            most_a = most_a.min(i64::from(i32::MAX) - 1);
        }
        let apply = |(a, b): (i64, i64)| match op {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            _ => a * b,
        };
        let corners =
            [(least_a, least_b), (least_a, most_b), (most_a, least_b), (most_a, most_b)].map(apply);
        let (least, most) =
            corners.iter().fold((i64::MAX, i64::MIN), |(l, m), &it| (l.min(it), m.max(it)));
        let result = match (i32::try_from(least), i32::try_from(most)) {
            (Ok(least), Ok(most)) if least == most => self.int(least),
            (Ok(_), Ok(_)) => self.pure(Op::Binary(op, a, b), Repr::Int, Types::INT),
            _ => self.pure(Op::Checked(Checked::Exact(op, a, b)), Repr::Int, Types::INT),
        };
        // A node may be shared with other paths, so its range uses nothing that holds only on this one.
        if most_a == self.range(a).1 {
            self.ranges.insert(result, (least.max(i32::MIN.into()), most.min(i32::MAX.into())));
        }
        let is_positive = |id| self.known_int(id).is_some_and(|it| it > 0);
        let has_no_sign = is_positive(a)
            || is_positive(b)
            || a == b
            || (self.is_natural(a) && self.is_natural(b));
        if op == Binary::Mul && !has_no_sign {
            let (is_zero, signs) =
                (self.compare_int(Condition::Equal, result, 0), self.binary(Binary::Or, a, b));
            let is_negative = self.compare_int(Condition::Less, signs, 0);
            let is_minus_zero = self.binary(Binary::And, is_zero, is_negative);
            self.guard(is_minus_zero, false)?;
        }
        Ok(result)
    }

    fn bitwise(&mut self, op: Binary, a: Id, b: Id, seen: [Types; 2]) -> Built<Id> {
        let (a, b) = (self.as_bits(a, seen[0])?, self.as_bits(b, seen[1])?);
        Ok(self.binary(op, a, b))
    }

    /// The number that the bits of an `Int` stand for without a sign.
    pub(super) fn unsigned(&mut self, bits: Id) -> Built<Id> {
        if self.is_natural(bits) || self.stays_whole() {
            return self.expect_natural(bits).map(|()| bits);
        }
        Ok(self.pure(Op::Unary(Unary::UintToFloat, bits), Repr::Float, Types::NUMBER))
    }

    fn remainder(&mut self, a: Id, b: Id, seen: [Types; 2]) -> Built<Id> {
        if seen[0] | seen[1] == Types::INT && self.stays_whole() {
            let (a, b) = (self.as_int(a, Types::INT)?, self.as_int(b, Types::INT)?);
            self.expect_natural(a)?;
            let is_unfit = self.compare_int(Condition::LessEqual, b, 0);
            self.guard(is_unfit, false)?;
            return Ok(match self.known_int(b) {
                Some(divisor) if divisor.count_ones() == 1 => {
                    self.with_int(Binary::And, a, divisor - 1)
                }
                _ => self.binary(Binary::Rem, a, b),
            });
        }
        let (a, b) = (self.as_float(a, seen[0])?, self.as_float(b, seen[1])?);
        Ok(self.float_helper(helpers::remainder as _, [a, b]))
    }

    pub(super) fn power(&mut self, base: Id, exponent: Id) -> Id {
        if exponent == self.float(2.0) {
            return self.pure(Op::Binary(Binary::Mul, base, base), Repr::Float, Types::NUMBER);
        }
        self.float_helper(helpers::power as _, [base, exponent])
    }

    fn float_helper(&mut self, function: *const (), args: [Id; 2]) -> Id {
        let args = args.map(|arg| self.pure(Op::Unary(Unary::Bits, arg), Repr::Word, Types::NONE));
        let op = Op::Helper(function.expose_provenance(), self.list(&args));
        let bits = self.effect(op);
        self.pure(Op::Unary(Unary::Bits, bits), Repr::Float, Types::NUMBER)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, dst: Reg, register: Reg) -> Built<Id> {
        if op == UnaryOp::Not {
            return self.test(Test::Truthy, register).map(|holds| self.not(holds));
        }
        let a = self.get(register);
        let seen = self.expected(a, 0);
        let unchanged = match op {
            UnaryOp::ToNumber | UnaryOp::ToNumeric => Types::NUMBER,
            UnaryOp::ToText | UnaryOp::ToAddend | UnaryOp::ToKey => Types::NUMBER | Types::STRING,
            UnaryOp::ToObject => Types::OBJECT,
            _ => Types::NONE,
        };
        if seen.is_within(unchanged) {
            return self.expect(a, seen).map(|()| a);
        }
        if op == UnaryOp::TypeOf || !seen.is_within(Types::NUMBER) || op == UnaryOp::ToObject {
            if op != UnaryOp::TypeOf && (seen.meets(Types::OBJECT) || self.scope().is_lox()) {
                return self.step_for(Some(dst));
            }
            let types = if op == UnaryOp::TypeOf { Types::STRING } else { Types::VALUE };
            return self.attempt(helpers::unary(op), &[a], types, Writes::Nothing);
        }
        if op == UnaryOp::BitNot {
            let bits = self.as_bits(a, seen)?;
            return Ok(self.with_int(Binary::Xor, bits, -1));
        }
        let by = if op == UnaryOp::Increment { 1 } else { -1 };
        if seen == Types::INT && self.stays_whole() {
            let (a, by) = (self.as_int(a, seen)?, self.int(by));
            return self.exact(
                if op == UnaryOp::Negate { Binary::Mul } else { Binary::Add },
                a,
                by,
            );
        }
        let (a, by) = (self.as_float(a, seen)?, self.float(by.into()));
        Ok(match op {
            UnaryOp::Negate => {
                self.pure(Op::Unary(Unary::Negate, a), Repr::Float, seen | Types::DOUBLE)
            }
            _ => self.pure(Op::Binary(Binary::Add, a, by), Repr::Float, Types::NUMBER),
        })
    }
}
