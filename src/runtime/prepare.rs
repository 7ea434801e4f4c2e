//! The first call of a function that is too much work for the loop to prepare: one that was
//! deferred, or a long one.

use super::{Result, Runtime};
use crate::compile;
use crate::heap::{Code, Ctx, Program};
use crate::interp;
use std::sync::{Arc, OnceLock};

/// What linking one instruction allocates.
const LINKED_BYTES: usize = 48;

fn code_on_top(cx: Ctx<'_>) -> Code<'_> {
    cx.stack.top().code()
}

impl Runtime {
    /// Compiles and links the top frame's function.
    pub(super) fn prepare_top(&mut self) -> Result<()> {
        if self.enter(|cx| code_on_top(cx).function().deferred.is_some()) {
            self.compile_deferred()?;
        }
        if let Some(length) = self.enter(|cx| interp::long_to_link(code_on_top(cx))) {
            self.reserve(length * LINKED_BYTES)?;
            self.run_compiler(|rt| rt.enter(|cx| interp::link(cx, code_on_top(cx))))?;
        }

        Ok(())
    }

    fn compile_deferred(&mut self) -> Result<()> {
        let (outer, id) = self.enter(|cx| {
            let code = code_on_top(cx);
            (code.program().unit.clone(), code.id())
        });
        let span = outer.functions[id as usize].span;
        self.prepare_to_compile((span.end - span.start) as usize)?;
        let shared = outer.functions[id as usize].deferred.as_ref().map(|it| &it.shared_body);
        let shared = shared.filter(|_| self.enter(|cx| code_on_top(cx).program().is_shared));
        let (unit, steps) = match shared.and_then(OnceLock::get) {
            Some(compiled) => compiled.clone(),
            None => {
                let (unit, steps) =
                    self.run_unpaid(|rt| compile::js::deferred(&outer, id, rt.settings))?;
                let unit =
                    unit.map_err(|error| self.throw_syntax_error(outer.source.clone(), error))?;
                let compiled = (Arc::new(unit), steps);
                shared.map_or(&compiled, |shared| shared.get_or_init(|| compiled.clone())).clone()
            }
        };
        // Every VM pays, so that fuel does not tell what the others have called.
        self.pay_for_compiling(steps)?;
        self.enter(|cx| {
            let code = code_on_top(cx);
            code.replace_body(cx, Program::within(cx, unit, Some(code.program())));
        });
        Ok(())
    }
}
