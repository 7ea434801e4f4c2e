//! Closures, objects and arrays.

use super::dispatch::*;
use super::variables::capture;
use crate::bytecode::{Capture, ConstId, Reg};
use crate::heap::*;
use crate::operations::object_literal;

pub struct Closure<'gc> {
    pub dst: Reg,
    pub code: Code<'gc>,
    pub captures: &'gc [Capture],
}

impl<'gc> Op<'gc> for Closure<'gc> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let captures = self.captures.iter().map(|&source| match source {
            Capture::Register(register) => at.get(register),
            Capture::Outer(index) => capture(at, index),
            Capture::Upvalue(register) => at.cx.open_upvalue(at.frame, register).into(),
        });
        at.go_with::<Self>(self.dst, Object::closure(at.cx, self.code, captures))
    }
}

pub struct NewObject<'gc, L> {
    pub shape: Shape<'gc>,
    pub dst: Reg,
    pub values: L,
}

impl<'gc, L: List<'gc>> Op<'gc> for NewObject<'gc, L> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, object_literal(at.cx, self.shape, self.values.values(at)))
    }
}

pub struct NewArray<L> {
    pub dst: Reg,
    pub values: L,
}

impl<'gc, L: List<'gc>> Op<'gc> for NewArray<L> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, Object::array(at.cx, self.values.values(at)))
    }
}

pub struct NewRegExp<'gc> {
    pub program: Program<'gc>,
    /// The pattern and the flags.
    pub literal: (ConstId, ConstId),
    pub dst: Reg,
}

impl<'gc> Op<'gc> for NewRegExp<'gc> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, self.program.regexp(at.cx, self.literal)?)
    }
}

pub struct Append<S> {
    pub array: Reg,
    pub value: S,
}

impl<'gc, S: Source<'gc>> Op<'gc> for Append<S> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let array = at
            .get(self.array)
            .as_object()
            .filter(|array| array.can_grow_to(at.cx, array.dense_count() + 1))?;
        array.push_element(at.cx, self.value.read(at));
        at.go_on::<Self>()
    }
}
