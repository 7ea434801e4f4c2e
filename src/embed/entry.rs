//! Calls from the host: how each begins and ends.

use super::asynchronous::InFlight;
use super::rejections::Rejections;
use super::{Context, Error, Result};
use crate::builtins::clear_timers;
use crate::heap::CreditScope;
use crate::native_stack;
use crate::runtime::{self, Runtime};

/// A panic may leave frames half done. This marks the VM if one passes through.
struct Poison<'a>(&'a mut Runtime);

impl Drop for Poison<'_> {
    fn drop(&mut self) {
        self.0.limits.is_poisoned = true;
    }
}

impl Context {
    /// Makes everything in `work` one call from the host, with one allowance of fuel and time.
    ///
    /// ```
    /// let mut vm = upvale::Vm::builder().fuel(10_000).build();
    /// let endless = vm.batch(|vm| -> upvale::Result<()> {
    ///     loop {
    ///         vm.eval::<()>("for (let i = 0; i < 100; i++);")?;
    ///     }
    /// });
    /// assert_eq!(endless.unwrap_err().limit(), Some(upvale::Limit::Fuel));
    /// ```
    pub fn batch<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        self.enter(|rt| work(Context::of(rt)))
    }

    /// Every public method that touches the heap goes through here. It is a handle scope too.
    #[inline(always)]
    pub(crate) fn enter<T>(&mut self, work: impl FnOnce(&mut Runtime) -> Result<T>) -> Result<T> {
        // Filled in place: copying a whole `Result` between stacks would cost as much as the call.
        let (mut work, mut value, mut error) = (Some(work), None, None);
        self.enter_with(&mut error, &mut |rt, error| match work.take().map(|work| work(rt)) {
            Some(Ok(result)) => value = Some(result),
            failure => *error = failure.and_then(Result::err),
        });
        error.map_or_else(|| Ok(value.expect("work that has no error has a value")), Err)
    }

    #[inline(always)]
    fn enter_with(
        &mut self,
        error: &mut Option<Error>,
        work: &mut impl FnMut(&mut Runtime, &mut Option<Error>),
    ) {
        let (rt, _credits) = (self.runtime_mut(), CreditScope::open());
        if rt.limits.is_poisoned {
            return *error = Some(Error::Poisoned);
        }
        let is_outermost = rt.begin_call();
        let height = rt.enter(|cx| cx.handles.height());
        let poison = Poison(rt);
        native_stack::enter(&mut || work(poison.0, error));
        std::mem::forget(poison);
        rt.enter(|cx| cx.handles.truncate(height));
        if rt.limits.stop.is_some() {
            // The host may have ignored the error of an inner call.
            *error = Some(Error::caught(rt, runtime::Abort));
            if is_outermost {
                abandon_pending(rt);
            }
        }
        rt.enter(|cx| cx.meter.settle());
        if is_outermost {
            rt.end_call();
            if let Some(panic) = rt.host.panic.take() {
                std::panic::resume_unwind(panic);
            }
        }
    }

    /// [`enter`](Self::enter), for work whose only failure is the script's.
    #[inline]
    pub(crate) fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Runtime) -> runtime::Result<T>,
    ) -> Result<T> {
        self.enter(|rt| lift(rt, work))
    }
}

/// Runs `work`, and takes what it throws out of the VM.
#[inline(always)]
pub(crate) fn lift<T>(
    rt: &mut Runtime,
    work: impl FnOnce(&mut Runtime) -> runtime::Result<T>,
) -> Result<T> {
    work(rt).map_err(|abort| Error::caught(rt, abort))
}

/// Drops every job, timer and host future, so that a script does not outlast its stop.
#[cold]
pub(super) fn abandon_pending(rt: &mut Runtime) {
    clear_timers(rt);
    InFlight::clear(rt);
    rt.forget_unfinished_modules();
    rt.enter(|cx| cx.jobs.borrow_mut().clear());
    Rejections::clear(rt);
}
