//! Superinstructions: two neighbours run by one handler, which spares a dispatch.
//!
//! The second keeps its own record, so a jump to it, or a slow path of the first, needs nothing
//! special. The lists are the instructions that come first and second most often in the benchmark's
//! programs. None of them may specialise its record later.

use super::arithmetic::{Binary, Unary};
use super::branches::{Branch, Order, Truthy};
use super::calls::{Call, NoThis};
use super::dispatch::*;
use super::lox::{Arithmetic, GetMember, OfNumbers, SetField};
use super::properties::{FIELD, GetNamed, LENGTH, METHOD, SetNamed};
use super::returns::Return;
use super::variables::{GetCapture, GetGlobal, InCapturedCell, Load, Move};
use crate::bytecode::{BinaryOp, Reg, Relation, UnaryOp};
use crate::heap::Value;
use std::marker::PhantomData;
use std::ptr::fn_addr_eq;

type Add<S> = Binary<{ BinaryOp::Add as usize }, S>;
type Subtract<S> = Binary<{ BinaryOp::Sub as usize }, S>;
type Multiply = Binary<{ BinaryOp::Mul as usize }, Reg>;
type Increment = Unary<{ UnaryOp::Increment as usize }>;
type LoopWhileLess<S> = Branch<Order<{ Relation::Less as usize }, S>, true, true>;
type LoxAdd<S> = Arithmetic<{ BinaryOp::Add as usize }, S>;
type LoxSubtract<S> = Arithmetic<{ BinaryOp::Sub as usize }, S>;
type LoxLoop<S> = Branch<OfNumbers<Order<{ Relation::Less as usize }, S>>, true, true>;

/// The next record, which is an `O`.
struct Inline<O>(PhantomData<O>);

impl<'gc, O: Op<'gc>> Then<'gc> for Inline<O> {
    #[inline(always)]
    fn then(at: At<'gc>) -> Next {
        unsafe { at.op::<O>() }.run::<Dispatch>(at)
    }
}

fn runs<'gc, O: Op<'gc>>(candidate: Handler<'gc>) -> bool {
    fn_addr_eq(candidate, handler::<O, Dispatch> as Handler<'gc>)
}

/// Defines a function that gives the handler for a record that `first` runs and the next one,
/// which `second` runs, if they are among the two lists.
macro_rules! pairs {
    ($name:ident<$gc:lifetime>, [$($first:ty),* $(,)?], [$($second:ty),* $(,)?]) => {
        pub fn $name<$gc>(first: Handler<$gc>, second: Handler<$gc>) -> Option<Handler<$gc>> {
            fn followed_by<$gc, First: Op<$gc>>(second: Handler<$gc>) -> Option<Handler<$gc>> {
                $(if runs::<$second>(second) {
                    return Some(handler::<First, Inline<$second>>);
                })*
                None
            }
            $(if runs::<$first>(first) {
                return followed_by::<$first>(second);
            })*
            None
        }
    };
}

pairs!(
    javascript_pair<'gc>,
    [
        GetNamed<'gc, FIELD>,
        GetNamed<'gc, METHOD>,
        GetNamed<'gc, LENGTH>,
        SetNamed<'gc, false, Reg>,
        GetGlobal<'gc>,
        GetCapture,
        Load<InCapturedCell>,
        Move<Reg>,
        Move<i32>,
        Move<Value<'gc>>,
        Add<Reg>,
        Subtract<i32>,
        Multiply,
        Increment,
    ],
    [
        GetNamed<'gc, FIELD>,
        GetNamed<'gc, METHOD>,
        SetNamed<'gc, false, Reg>,
        GetGlobal<'gc>,
        GetCapture,
        Add<Reg>,
        Multiply,
        Increment,
        Return<Reg>,
        Call<NoThis, [Reg; 1]>,
        Call<NoThis, [Reg; 2]>,
        Call<Reg, [Reg; 0]>,
        Call<Reg, [Reg; 1]>,
        Call<Reg, [Reg; 2]>,
        Branch<Truthy, false, false>,
        Branch<Truthy, true, false>,
        LoopWhileLess<Reg>,
        LoopWhileLess<i32>,
    ]
);

pairs!(
    lox_pair<'gc>,
    [
        GetMember<'gc>,
        SetField<'gc, Reg>,
        GetGlobal<'gc>,
        Move<Reg>,
        Move<i32>,
        LoxAdd<Reg>,
        LoxAdd<i32>,
        LoxSubtract<i32>,
    ],
    [
        GetMember<'gc>,
        SetField<'gc, Reg>,
        GetGlobal<'gc>,
        LoxAdd<Reg>,
        Return<Reg>,
        LoxLoop<Reg>,
        LoxLoop<i32>,
    ]
);
