//! Handle scopes. Each call of a builtin is one; a loop in a builtin makes one for each turn.

use super::{Handle, Key, Result, Runtime};
use crate::heap::{Ctx, Variable};
use std::ops::ControlFlow;

/// What a scope may return: its handles are made again in the scope outside.
pub trait Escape: Sized {
    /// Reads the handles, calls `end` once to end the scope, and roots them again.
    fn escape(self, cx: Ctx<'_>, end: &mut impl FnMut()) -> Self;
}

impl Escape for Handle {
    #[inline(always)]
    fn escape(self, cx: Ctx<'_>, end: &mut impl FnMut()) -> Self {
        let value = cx.value(self);
        end();
        cx.root(value)
    }
}

impl Escape for Key {
    fn escape(self, cx: Ctx<'_>, end: &mut impl FnMut()) -> Self {
        let key = cx.key(self);
        end();
        cx.root_key(key)
    }
}

macro_rules! without_handles {
    ($($type:ty),*) => {$(
        impl Escape for $type {
            #[inline(always)]
            fn escape(self, _: Ctx<'_>, end: &mut impl FnMut()) -> Self {
                end();
                self
            }
        }
    )*};
}
without_handles!(
    (),
    bool,
    u32,
    u64,
    usize,
    i64,
    f64,
    String,
    crate::text::Text,
    std::cmp::Ordering
);

impl<T: Escape> Escape for Option<T> {
    #[inline(always)]
    fn escape(self, cx: Ctx<'_>, end: &mut impl FnMut()) -> Self {
        if self.is_none() {
            end();
        }
        self.map(|inner| inner.escape(cx, end))
    }
}

impl<B: Escape, C: Escape> Escape for ControlFlow<B, C> {
    #[inline(always)]
    fn escape(self, cx: Ctx<'_>, end: &mut impl FnMut()) -> Self {
        match self {
            ControlFlow::Break(inner) => ControlFlow::Break(inner.escape(cx, end)),
            ControlFlow::Continue(inner) => ControlFlow::Continue(inner.escape(cx, end)),
        }
    }
}

impl<A: Escape + Copy, B: Escape + Copy> Escape for (A, B) {
    #[inline(always)]
    fn escape(self, cx: Ctx<'_>, end: &mut impl FnMut()) -> Self {
        let mut second = self.1;
        let first = self.0.escape(cx, &mut || second = second.escape(cx, end));
        (first, second)
    }
}

impl Runtime {
    /// Runs `work`, and then ends the handles that it made, bar those that it returns.
    #[inline(always)]
    pub fn scope<T: Escape>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let height = self.enter(|cx| cx.handles.height());
        let result = work(self);
        self.enter(|cx| {
            let mut end = || cx.handles.truncate(height);
            result.inspect_err(|_| end()).map(|kept| kept.escape(cx, &mut end))
        })
    }

    /// One turn of a builtin's loop: a unit of fuel, a chance to collect or stop, and a scope.
    #[inline(always)]
    pub fn turn<T: Escape>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        self.scope(work)
    }

    pub fn variable(&self, first: Handle) -> Variable {
        self.enter(|cx| cx.variable(cx.value(first)))
    }

    #[inline]
    pub fn assign(&self, variable: Variable, value: Handle) {
        self.enter(|cx| cx.assign(variable, cx.value(value)));
    }

    #[inline]
    pub fn read(&self, variable: Variable) -> Handle {
        self.enter(|cx| cx.root(cx.read(variable)))
    }
}
