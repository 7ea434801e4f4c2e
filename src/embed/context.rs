//! Calls from the host: how each begins and ends.

use super::{Context, Error, Result};
use crate::heap::CreditScope;
use crate::runtime::{self, Runtime};
use crate::syntax::Source;

impl Context {
    /// Runs a script under the name that errors give it.
    pub fn run(&mut self, name: &str, source: &str) -> Result<()> {
        self.attempt(|rt| {
            let unit = rt.compile_script(Source::new(name, source))?;
            rt.run_unit(unit, &[]).map(drop)
        })
    }

    /// Makes everything in `work` one call from the host, with one allowance of fuel and time.
    pub fn batch<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        let _credits = CreditScope::open();
        let rt = self.runtime_mut();
        let is_outermost = rt.begin_call();
        let height = rt.enter(|cx| cx.handles.height());
        let result = work(self);
        let rt = self.runtime_mut();
        rt.enter(|cx| {
            cx.handles.truncate(height);
            cx.meter.bytes();
        });
        if is_outermost {
            rt.end_call();
        }
        result
    }

    pub(super) fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Runtime) -> runtime::Result<T>,
    ) -> Result<T> {
        self.batch(|context| {
            let rt = context.runtime_mut();
            work(rt).map_err(|abort| Error::caught(rt, abort))
        })
    }
}
