//! Constants, conversions between representations, and the operations that fold.

use super::{Builder, Built};
use crate::heap::{Value, wrap_to_i32};
use crate::jit::graph::*;
use crate::jit::types::Types;

/// A sum of this many int32s is exact in a double, with a wide margin.
const MAX_EXACT_DEPTH: u32 = 8;

impl<'gc> Builder<'_, 'gc> {
    /// The code does not keep `value` alive, and is dropped if it dies.
    pub(super) fn constant(&mut self, value: impl Into<Value<'gc>>) -> Id {
        let value = value.into();
        if let Some(int) = value.as_int() {
            return self.int(int);
        }
        if let Some(flag) = value.as_bool() {
            return self.bool(flag);
        }
        match value.as_double() {
            Some(double) => self.float(double),
            None => {
                let bits = self.mention(value);
                self.raw(Repr::Tagged, bits, Types::of(value))
            }
        }
    }

    /// The bits of a value that the code is going to name.
    pub(super) fn mention(&mut self, value: impl Into<Value<'gc>>) -> u64 {
        let value = value.into();
        if value.erased().is_some() {
            self.mentioned.insert(value.bits(), value);
        }
        value.bits()
    }

    /// The value that [`mention`](Self::mention) gave these bits for.
    pub(super) fn mentioned(&self, bits: u64) -> Value<'gc> {
        self.mentioned[&bits]
    }

    pub(super) fn constant_address(&mut self, value: impl Into<Value<'gc>>) -> Id {
        let value = self.constant(value);
        self.address(value)
    }

    /// The heap value that a node is known to be.
    pub(super) fn known(&self, id: Id) -> Option<Value<'gc>> {
        let bits = self.graph.constant(id).filter(|_| self.repr(id) == Repr::Tagged)?;
        self.mentioned.get(&bits).copied()
    }

    pub(super) fn known_int(&self, id: Id) -> Option<i32> {
        self.graph.constant(id).filter(|_| self.repr(id) == Repr::Int).map(|bits| bits as i32)
    }

    fn known_float(&self, id: Id) -> Option<f64> {
        self.graph.constant(id).filter(|_| self.repr(id) == Repr::Float).map(f64::from_bits)
    }

    /// The value as a `Value`. This is where a virtual object escapes.
    pub(super) fn tagged(&mut self, id: Id) -> Id {
        let id = self.materialize(id);
        let value = match (self.repr(id), self.graph.constant(id)) {
            (Repr::Tagged, _) => return id,
            (Repr::Int, Some(bits)) => Value::int(bits as i32),
            (Repr::Float, Some(bits)) => Value::double(f64::from_bits(bits)),
            (Repr::Bool, Some(bits)) => Value::bool(bits != 0),
            _ => return self.pure(Op::Unary(Unary::Box, id), Repr::Tagged, self.graph[id].types),
        };
        self.raw(Repr::Tagged, value.bits(), Types::of(value))
    }

    /// What a box was made from.
    pub(super) fn unboxed(&self, id: Id) -> Id {
        match self.graph[id].op {
            Op::Unary(Unary::Box, inner) => inner,
            _ => id,
        }
    }

    /// The address in a value that is known to be a pointer.
    pub(super) fn address(&mut self, id: Id) -> Id {
        let id = self.tagged(id);
        match self.graph.constant(id) {
            Some(bits) => self.word((bits << 16 >> 16) as usize),
            None => self.pure(Op::Unary(Unary::Address, id), Repr::Word, Types::NONE),
        }
    }

    pub(super) fn is(&mut self, id: Id, wanted: Types) -> Id {
        let types = self.types(id);
        if types.is_within(wanted) || !types.meets(wanted) {
            return self.bool(types.meets(wanted));
        }
        let (id, wanted) =
            (self.tagged(id), if wanted == Types::SIMPLE { wanted } else { wanted & types });
        self.pure(Op::Unary(Unary::Is(wanted), id), Repr::Bool, Types::BOOL)
    }

    pub(super) fn expect(&mut self, id: Id, wanted: Types) -> Built<()> {
        let holds = self.is(id, wanted);
        self.guard(holds, true)
    }

    pub(super) fn refuse(&mut self, id: Id, unwanted: Types) -> Built<()> {
        let holds = self.is(id, unwanted);
        self.guard(holds, false)
    }

    fn unbox(&mut self, id: Id, repr: Repr, types: Types) -> Built<Id> {
        self.expect(id, types)?;
        let inner = self.pure(Op::Unary(Unary::Unbox, id), repr, types);
        self.state.available.insert(Op::Unary(Unary::Box, inner), id);
        Ok(inner)
    }

    pub(super) fn as_bool(&mut self, id: Id) -> Built<Id> {
        match self.unboxed(id) {
            id if self.repr(id) == Repr::Bool => Ok(id),
            id if self.repr(id) == Repr::Tagged => self.unbox(id, Repr::Bool, Types::BOOL),
            _ => self.exit(Reason::Guard),
        }
    }

    /// The value as an `Int`, where the interpreter has seen these types.
    pub(super) fn as_int(&mut self, id: Id, seen: Types) -> Built<Id> {
        let id = self.unboxed(id);
        match (self.repr(id), self.graph[id].op) {
            (Repr::Int, _) => Ok(id),
            (_, Op::Unary(Unary::IntToFloat, int)) => Ok(int),
            (Repr::Tagged, _) if !(seen & self.types(id)).meets(Types::DOUBLE) => {
                self.unbox(id, Repr::Int, Types::INT)
            }
            _ => {
                let float = self.as_float(id, seen)?;
                Ok(self.pure(Op::Checked(Checked::Whole(float)), Repr::Int, Types::INT))
            }
        }
    }

    pub(super) fn as_float(&mut self, id: Id, seen: Types) -> Built<Id> {
        let id = self.unboxed(id);
        if let Some(int) = self.known_int(id) {
            return Ok(self.float(int.into()));
        }
        let as_number = Op::Checked(Checked::Number(id));
        if let Some(&known) = self.state.available.get(&as_number) {
            return Ok(known);
        }
        let possible = self.types(id) & Types::NUMBER;
        match (self.repr(id), if seen.meets(possible) { seen & possible } else { possible }) {
            (Repr::Float, _) => Ok(id),
            (_, Types::NONE) => self.exit(Reason::Guard),
            (_, Types::INT) => {
                let int = self.as_int(id, Types::INT)?;
                Ok(self.pure(Op::Unary(Unary::IntToFloat, int), Repr::Float, Types::NUMBER))
            }
            // A function that has met both kinds of number at one site will soon do so at the others.
            (_, Types::DOUBLE)
                if possible == Types::DOUBLE || !self.scope().profile.mixes_numbers.get() =>
            {
                self.unbox(id, Repr::Float, Types::DOUBLE)
            }
            _ => {
                let float = self.pure(as_number, Repr::Float, Types::NUMBER);
                self.narrow(id, Types::NUMBER);
                self.state.available.insert(Op::Unary(Unary::Box, float), id);
                Ok(float)
            }
        }
    }

    /// The low 32 bits of a number, as the bitwise operators see them.
    pub(super) fn as_bits(&mut self, id: Id, seen: Types) -> Built<Id> {
        let id = self.unboxed(id);
        if self.repr(id) != Repr::Float && !(seen & self.types(id)).meets(Types::DOUBLE) {
            return self.as_int(id, Types::INT);
        }
        let float = self.as_float(id, seen)?;
        if let Some(known) = self.known_float(float) {
            return Ok(self.int(wrap_to_i32(known)));
        }
        Ok(if self.is_exact(float, MAX_EXACT_DEPTH) {
            self.wrapping(float)
        } else {
            self.pure(Op::Checked(Checked::Wrap(float)), Repr::Int, Types::INT)
        })
    }

    /// Whether a `Float` is a sum of 32-bit integers, which has lost no bits.
    fn is_exact(&self, id: Id, depth: u32) -> bool {
        match self.graph[id].op {
            Op::Unary(Unary::IntToFloat | Unary::UintToFloat, _) => true,
            Op::Binary(Binary::Add | Binary::Sub, a, b) if depth > 0 => {
                self.is_exact(a, depth - 1) && self.is_exact(b, depth - 1)
            }
            Op::Binary(Binary::Mul, a, b)
                if depth == MAX_EXACT_DEPTH || depth == MAX_EXACT_DEPTH - 1 =>
            {
                // A 32-bit integer times one of 19 bits leaves room for one more sum.
                let is_small = |id| self.known_float(id).is_some_and(|it| it.abs() < 524_288.0);
                (is_small(a) || is_small(b)) && self.is_exact(a, 0) && self.is_exact(b, 0)
            }
            _ => self
                .known_float(id)
                .is_some_and(|it| it.fract() == 0.0 && it.abs() <= 4_294_967_296.0),
        }
    }

    /// The same sum on wrapping integers.
    fn wrapping(&mut self, id: Id) -> Id {
        match self.graph[id].op {
            Op::Unary(_, int) => int,
            Op::Binary(op, a, b) => {
                let (a, b) = (self.wrapping(a), self.wrapping(b));
                self.binary(op, a, b)
            }
            _ => self.int(self.known_float(id).map_or(0, wrap_to_i32)),
        }
    }

    pub(super) fn convert(&mut self, id: Id, repr: Repr, seen: Types) -> Built<Id> {
        match repr {
            Repr::Int => self.as_int(id, Types::INT),
            Repr::Float => self.as_float(id, seen),
            Repr::Bool => self.as_bool(id),
            Repr::Tagged => Ok(self.tagged(id)),
            Repr::Word => Ok(id),
        }
    }

    pub(super) fn not(&mut self, id: Id) -> Id {
        match (self.truth(id), self.graph[id].op) {
            (Some(known), _) => self.bool(!known),
            (_, Op::Unary(Unary::Not, inner)) => inner,
            _ => self.pure(Op::Unary(Unary::Not, id), Repr::Bool, Types::BOOL),
        }
    }

    /// An operation on `Int`s, `Word`s or `Bool`s.
    pub(super) fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        match (op, self.known_int(a), self.known_int(b)) {
            (Binary::Add, Some(a), Some(b)) => return self.int(a.wrapping_add(b)),
            (Binary::And, Some(a), Some(b)) => return self.int(a & b),
            (Binary::Or, Some(a), Some(b)) => return self.int(a | b),
            (Binary::Or | Binary::Shr | Binary::UShr | Binary::Add, _, Some(0)) => return a,
            _ => {}
        }
        if self.repr(a) != Repr::Bool {
            return self.pure(Op::Binary(op, a, b), self.repr(a), self.graph[a].types);
        }
        let decisive = op == Binary::Or;
        match (self.truth(a), self.truth(b)) {
            (Some(known), _) => {
                if known == decisive {
                    a
                } else {
                    b
                }
            }
            (_, Some(known)) => {
                if known == decisive {
                    b
                } else {
                    a
                }
            }
            _ => self.pure(Op::Binary(op, a, b), Repr::Bool, Types::BOOL),
        }
    }

    pub(super) fn with_int(&mut self, op: Binary, a: Id, b: i32) -> Id {
        let b = self.int(b);
        self.binary(op, a, b)
    }

    pub(super) fn compare(&mut self, condition: Condition, a: Id, b: Id) -> Id {
        if self.repr(a) != Repr::Float
            && let (Some(x), Some(y)) = (self.graph.constant(a), self.graph.constant(b))
        {
            return self.bool(match condition {
                Condition::Equal => x == y,
                Condition::Less => (x as i32) < y as i32,
                Condition::LessEqual => x as i32 <= y as i32,
                Condition::Below => x < y,
            });
        }
        self.pure(Op::Compare(condition, a, b), Repr::Bool, Types::BOOL)
    }

    pub(super) fn compare_int(&mut self, condition: Condition, a: Id, b: i32) -> Id {
        let b = self.int(b);
        self.compare(condition, a, b)
    }

    /// The least and the most that an `Int` can be.
    pub(super) fn range(&self, id: Id) -> (i64, i64) {
        const ALL: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);
        let shift = |by| self.known_int(by).map_or(0, |by| by & 31);
        match self.graph[id].op {
            Op::Constant(bits) => ((bits as i32).into(), (bits as i32).into()),
            _ if let Some(&known) = self.ranges.get(&id) => known,
            Op::Binary(Binary::And, a, b) => {
                let masks = [a, b].into_iter().filter_map(|it| self.known_int(it));
                masks.filter(|&mask| mask >= 0).min().map_or(ALL, |mask| (0, mask.into()))
            }
            Op::Binary(Binary::Shr, _, by) => (ALL.0 >> shift(by), ALL.1 >> shift(by)),
            Op::Binary(Binary::UShr, _, by) if shift(by) > 0 => {
                (0, i64::from(u32::MAX) >> shift(by))
            }
            Op::Binary(Binary::Rem, _, by) => (0, self.known_int(by).map_or(ALL.1, i64::from) - 1),
            Op::Load(Location { width: Width::U8, .. }) => (0, u8::MAX.into()),
            Op::Load(Location { width: Width::U16, .. }) => (0, u16::MAX.into()),
            _ => ALL,
        }
    }

    pub(super) fn is_natural(&self, id: Id) -> bool {
        self.range(id).0 >= 0
    }

    /// The fact that an `Int` is less than some other, and so can be incremented.
    pub(super) fn is_below_maximum(&mut self, id: Id) -> Op {
        Op::Compare(Condition::Less, id, self.int(i32::MAX))
    }

    pub(super) fn expect_natural(&mut self, id: Id) -> Built<()> {
        if self.is_natural(id) {
            return Ok(());
        }
        let is_negative = self.compare_int(Condition::Less, id, 0);
        self.guard(is_negative, false)
    }
}
