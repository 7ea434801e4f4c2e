//! Calls of builtins: the hottest are built in line, and the others go to their leaves.

use super::calls::Call;
use super::limits::Writes;
use super::{Builder, Built};
use crate::heap::{Class, Inline, Native, Role, offsets};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::profile::Quirks;
use crate::jit::types::Types;

/// An array with more room than this gives some back when it shrinks, which its leaf sees to.
const ROOMY: i32 = 256;

impl Builder<'_, '_> {
    pub(super) fn call_builtin(&mut self, native: &'static Native, call: Call) -> Built<Id> {
        // A leaf that has declined here would cost a side exit each time.
        if native.leaf.is_none()
            || self.site.quirks.has(Quirks::DECLINES)
            || self.site.is_doubtful()
        {
            return self.step_for(call.dst);
        }
        // The leaf may decline, so its unit of fuel is allowed for now and spent afterwards.
        self.allow(1);
        let inline = match native.role {
            Role::Inline(inline) if !call.is_forwarded => {
                self.inline_builtin(inline, native, &call)?
            }
            _ => None,
        };
        let result = match inline {
            Some(result) => result,
            None => self.call_leaf(native, &call)?,
        };
        self.state.unpaid += 1;
        Ok(result)
    }

    fn call_leaf(&mut self, native: &'static Native, call: &Call) -> Built<Id> {
        let (writes, types) = match native.role {
            Role::Inline(Inline::Push | Inline::Pop) => (Writes::Anything, Types::VALUE),
            Role::Inline(Inline::CharAt) => (Writes::Nothing, Types::STRING),
            Role::Inline(Inline::Reads | Inline::IsArray) => (Writes::Nothing, Types::VALUE),
            Role::Inline(_) => (Writes::Nothing, Types::NUMBER),
            _ => (Writes::Anything, Types::VALUE),
        };
        let (this, leaf) =
            (self.tagged(call.this), self.word(native.leaf.map_or(0, |leaf| leaf as usize)));
        let args = [leaf, this, self.array_of(&call.args), self.word(call.args.len())];
        self.attempt(helpers::leaf as _, &args, types, writes)
    }

    fn inline_builtin(
        &mut self,
        inline: Inline,
        native: &'static Native,
        call: &Call,
    ) -> Built<Option<Id>> {
        let seen: Vec<_> =
            call.args.iter().take(2).zip(1..).map(|(&arg, at)| self.expected(arg, at)).collect();
        let are_numbers = seen.iter().all(|it| it.is_within(Types::NUMBER));
        let is_on_array = self.site.containers().eq([crate::jit::profile::Container::Array]);
        Ok(Some(match (inline, &call.args[..]) {
            (Inline::Push, &[item]) if is_on_array => self.push_builtin(native, call, item)?,
            (Inline::Pop, []) if is_on_array => self.pop_builtin(native, call)?,
            (Inline::IsArray, &[value]) => self.is_array(value)?,
            (Inline::CharCodeAt | Inline::CharAt, &[index])
                if are_numbers && self.expected(call.this, 0) == Types::STRING =>
            {
                self.expect(call.this, Types::STRING)?;
                let index = self.as_int(index, seen[0])?;
                let give = |this: &mut Self, unit| {
                    if inline == Inline::CharAt { this.string_of_unit(unit) } else { Ok(unit) }
                };
                self.with_unit((call.this, index), give, |this| this.call_leaf(native, call))?
            }
            (_, &[a]) if are_numbers => return self.unary_math(inline, a, seen[0]),
            (_, &[a, b]) if are_numbers => {
                return self.binary_math(inline, [a, b], [seen[0], seen[1]]);
            }
            _ => return Ok(None),
        }))
    }

    fn unary_math(&mut self, inline: Inline, a: Id, seen: Types) -> Built<Option<Id>> {
        let is_exact = !self.site.quirks.has(Quirks::INEXACT);
        let op = match inline {
            Inline::Clz32 => {
                let bits = self.as_bits(a, seen)?;
                return Ok(Some(self.pure(
                    Op::Unary(Unary::LeadingZeros, bits),
                    Repr::Int,
                    Types::INT,
                )));
            }
            Inline::Abs if seen == Types::INT && is_exact => {
                let (int, zero) = (self.as_int(a, seen)?, self.int(0));
                let negated = self.pure(
                    Op::Checked(Checked::Exact(Binary::Sub, zero, int)),
                    Repr::Int,
                    Types::INT,
                );
                return Ok(Some(self.binary(Binary::Max, int, negated)));
            }
            Inline::Floor | Inline::Ceil | Inline::Trunc | Inline::Round if seen == Types::INT => {
                return self.as_int(a, seen).map(Some);
            }
            Inline::Floor | Inline::Round => Unary::Floor,
            Inline::Ceil => Unary::Ceil,
            Inline::Trunc => Unary::Trunc,
            Inline::Abs => Unary::Abs,
            Inline::Sqrt => Unary::Sqrt,
            Inline::Fround => Unary::Round32,
            _ => return Ok(None),
        };
        let is_rounding = matches!(op, Unary::Floor | Unary::Ceil | Unary::Trunc);
        if is_rounding && (!self.tier.can_round() || (inline == Inline::Round && !is_exact)) {
            return Ok(None);
        }
        let float = self.as_float(a, seen)?;
        let types =
            if is_rounding || seen.meets(Types::INT) { Types::NUMBER } else { Types::DOUBLE };
        let mut result = self.pure(Op::Unary(op, float), Repr::Float, types);
        if inline == Inline::Round {
            // Halves go up. Going by the ceiling keeps the -0 that the conversion then refuses.
            let above = self.pure(Op::Unary(Unary::Ceil, float), Repr::Float, types);
            let (fraction, half) = (
                self.pure(Op::Binary(Binary::Sub, float, result), Repr::Float, types),
                self.float(0.5),
            );
            let goes_up = self.compare(Condition::LessEqual, half, fraction);
            result = self.pure(Op::Select(goes_up, above, result), Repr::Float, types);
        }
        Ok(Some(if is_rounding && is_exact { self.as_int(result, types)? } else { result }))
    }

    fn binary_math(
        &mut self,
        inline: Inline,
        [a, b]: [Id; 2],
        seen: [Types; 2],
    ) -> Built<Option<Id>> {
        let op = match inline {
            Inline::Imul => {
                let (a, b) = (self.as_bits(a, seen[0])?, self.as_bits(b, seen[1])?);
                return Ok(Some(self.binary(Binary::Mul, a, b)));
            }
            Inline::Pow => {
                let (a, b) = (self.as_float(a, seen[0])?, self.as_float(b, seen[1])?);
                return Ok(Some(self.power(a, b)));
            }
            Inline::Min => Binary::Min,
            Inline::Max => Binary::Max,
            _ => return Ok(None),
        };
        let both = seen[0] | seen[1];
        let repr = if both == Types::INT { Repr::Int } else { Repr::Float };
        let (a, b) = (self.convert(a, repr, seen[0])?, self.convert(b, repr, seen[1])?);
        Ok(Some(self.pure(Op::Binary(op, a, b), repr, both)))
    }

    fn is_array(&mut self, value: Id) -> Built<Id> {
        if let Some((template, _)) = self.as_virtual(value) {
            return Ok(self.bool(template == Template::Array));
        }
        let is_object = self.is(value, Types::OBJECT);
        let look = |this: &mut Self| {
            let is_proxy = this.has_class(value, Class::Proxy);
            this.guard(is_proxy, false).map(|()| this.has_class(value, Class::Array))
        };
        self.either(is_object, look, |this| Ok(this.bool(false)))
    }

    /// The array that a method is called on, checked to have all its elements dense, and its length.
    fn dense_array(&mut self, this: Id) -> Built<(Id, Id)> {
        let array = self.tagged(this);
        self.expect_class(array, Class::Array)?;
        self.expect_vector(array)?;
        let (count, length) =
            (self.extent(array, offsets::COUNT), self.extent(array, offsets::LENGTH));
        self.guard_equal(count, length).map(|()| (array, count))
    }

    fn push_builtin(&mut self, native: &'static Native, call: &Call, item: Id) -> Built<Id> {
        let ((array, _), item) = (self.dense_array(call.this)?, self.materialize(item));
        let has_room = self.has_room(array);
        self.either(
            has_room,
            |this| Ok(this.push(array, item)),
            |this| {
                this.cold();
                let length = this.call_leaf(native, call)?;
                this.narrow(length, Types::INT);
                this.as_int(length, Types::INT)
            },
        )
    }

    fn pop_builtin(&mut self, native: &'static Native, call: &Call) -> Built<Id> {
        let (array, count) = self.dense_array(call.this)?;
        let (last, capacity) =
            (self.with_int(Binary::Add, count, -1), self.extent(array, offsets::ELEMENT_CAPACITY));
        let (kept, has_items) =
            (self.with_int(Binary::Shl, last, 1), self.compare(Condition::Below, last, count));
        let (kept, none) = (self.with_int(Binary::Add, kept, ROOMY), self.bool(false));
        let keeps_room = self.compare(Condition::LessEqual, capacity, kept);
        let is_plain = self.pure(Op::Select(has_items, keeps_room, none), Repr::Bool, Types::BOOL);
        let take = |this: &mut Self| {
            let item = this.present_element(array, last)?;
            this.set_extent(array, last, last);
            Ok(item)
        };
        self.either(is_plain, take, |this| this.call_leaf(native, call))
    }
}
