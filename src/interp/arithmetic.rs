//! Unary and binary operators.

use super::dispatch::*;
use crate::bytecode::{BinaryOp, Reg};
use crate::heap::{Value, wrap_to_i32};
use crate::operations::*;

#[repr(C)]
pub struct Binary<const OP: usize, S> {
    pub dst: Reg,
    pub a: Reg,
    pub b: S,
}

impl<'gc, const OP: usize, S: Source<'gc>> Op<'gc> for Binary<OP, S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (op, a, b) = (BINARY_OPS[OP], at.get(self.a), self.b.read(at));
        if let Some((a, b)) = Value::both_int(a, b)
            && let Some(result) = int_op(op, a, b)
        {
            return at.give::<Self, T>(self.dst, result);
        }
        if OP <= BinaryOp::Div as usize
            && let (Some(a), Some(b)) = (a.as_double(), b.as_double())
        {
            return at.give::<Self, T>(self.dst, Value::double(number_op(op, a, b)));
        }
        match (op, a.as_number(), b.as_number()) {
            (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div, Some(a), Some(b)) => {
                at.give::<Self, T>(self.dst, Value::double(number_op(op, a, b)))
            }
            _ => at.warm::<Self>(),
        }
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let int = |value: Value| value.as_int().or_else(|| value.as_double().map(wrap_to_i32));
        if OP >= BinaryOp::And as usize
            && let (Some(a), Some(b)) = (int(at.get(self.a)), int(self.b.read(at)))
        {
            return at.give::<Self, Dispatch>(self.dst, bitwise(BINARY_OPS[OP], a, b));
        }
        if let (Some(a), Some(b)) =
            (at.get(self.a).as_short_bigint(), self.b.read(at).as_short_bigint())
            && let Some(result) = short_op(BINARY_OPS[OP], a, b).and_then(Value::short_bigint)
        {
            return at.give::<Self, Dispatch>(self.dst, result);
        }
        at.cold::<Self>()
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, binary::<OP>(at.cx, at.get(self.a), self.b.read(at))?)
    }
}

pub struct Unary<const OP: usize> {
    pub dst: Reg,
    pub a: Reg,
}

impl<'gc, const OP: usize> Op<'gc> for Unary<OP> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let a = at.get(self.a);
        let result = quick_unary::<OP>(a);
        match result {
            Some(result) => at.give::<Self, T>(self.dst, result),
            None => at.cold::<Self>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, unary::<OP>(at.cx, at.get(self.a))?)
    }
}

pub struct Join<'gc> {
    pub dst: Reg,
    pub parts: &'gc [Reg],
}

impl<'gc> Op<'gc> for Join<'gc> {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, join(at.cx, self.parts.values(at))?)
    }
}
