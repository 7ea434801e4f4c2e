//! The first call of a function that is too much work for the loop to prepare: one that was
//! deferred, or a long one.

use super::{Handle, Result, Runtime};
use crate::compile;
use crate::heap::{Code, Ctx, Program};
use crate::interp::{self, Exit};
use std::sync::Arc;

/// What linking one instruction allocates.
const LINKED_BYTES: usize = 48;

fn code_on_top(cx: Ctx<'_>) -> Code<'_> {
    cx.stack.top().code()
}

impl Runtime {
    /// Compiles and links the top frame's function, and starts it. Until then that frame has no
    /// instruction, and so keeps none of its arguments alive.
    #[cold]
    pub(super) fn prepare_and_start(&mut self, height: usize) -> Result<Exit> {
        let (this, args): (_, Vec<Handle>) = self.enter(|cx| {
            let frame = cx.stack.top();
            (cx.root(frame.get(0)), frame.arguments().iter().map(|&arg| cx.root(arg)).collect())
        });
        if self.enter(|cx| code_on_top(cx).function().deferred.is_some()) {
            self.compile_deferred()?;
        }
        if let Some(length) = self.enter(|cx| interp::long_to_link(code_on_top(cx))) {
            self.reserve(length * LINKED_BYTES)?;
            self.run_compiler(|rt| rt.enter(|cx| interp::link(cx, code_on_top(cx))))?;
        }
        self.with_room(|cx| {
            let words = usize::from(code_on_top(cx).registers()).max(args.len() + 1);
            if cx.stack.fits(cx.stack.top(), words) { Ok(()) } else { cx.grow_stack(words) }
        })?;
        Ok(self.enter(|cx| {
            let args: Vec<_> = args.iter().map(|&arg| cx.value(arg)).collect();
            let this = cx.value(this);
            cx.handles.truncate(height);
            interp::start(cx, cx.stack.top(), this, args.into_iter())
        }))
    }

    fn compile_deferred(&mut self) -> Result<()> {
        let (outer, id) = self.enter(|cx| {
            let code = code_on_top(cx);
            (code.program().unit.clone(), code.id())
        });
        let span = outer.functions[id as usize].span;
        self.prepare_to_compile((span.end - span.start) as usize)?;
        let unit = self
            .run_compiler(|rt| compile::js::deferred(&outer, id, rt.settings))?
            .map_err(|error| self.throw_syntax_error(outer.source.clone(), error))?;
        self.enter(|cx| {
            let code = code_on_top(cx);
            code.replace_body(cx, Program::within(cx, Arc::new(unit), Some(code.program())));
        });
        Ok(())
    }
}
