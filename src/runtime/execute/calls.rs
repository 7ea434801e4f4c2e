//! Calls, `new`, direct `eval` and `return`.

use crate::bytecode::Reg;
use crate::heap::{Class, Link, Role};
use crate::runtime::driver::Flow;
use crate::runtime::{Call, Handle, Result, Runtime};

impl Runtime {
    #[inline]
    pub(super) fn execute_call(
        &mut self,
        dst: Reg,
        callee: Reg,
        this: Handle,
        args: &[Handle],
    ) -> Result<Flow> {
        let callee = self.register(callee);
        if !self.is_callable(callee) {
            return Err(self.wrong_operand(callee, "a function"));
        }
        self.call_into(dst, callee, this, args)
    }

    /// `dst = callee.call(this, ...args)`
    pub(super) fn call_into(
        &mut self,
        dst: Reg,
        callee: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Flow> {
        if !self.has_fast_paths() && self.is_instance(callee, Class::Closure) {
            return self
                .push_frame(dst, Call { callee, this, new_target: Handle::UNDEFINED, args });
        }
        let result = self.call(callee, this, args)?;
        Ok(self.give(dst, result))
    }

    pub(super) fn execute_return(&mut self, value: Handle) -> Result<Flow> {
        let link = self.enter(|cx| cx.stack.top().link());
        if link.has(Link::TRAP) {
            self.check_trap_answer(value)?;
        }
        if link.has(Link::COROUTINE) { self.end_coroutine(value) } else { Ok(Flow::Leave(value)) }
    }

    pub(super) fn execute_new(
        &mut self,
        dst: Reg,
        callee: Reg,
        new_target: Reg,
        args: &[Handle],
    ) -> Result<Flow> {
        let callee = self.register(callee);
        if !self.is_constructor(callee) {
            return Err(self.wrong_operand(callee, "a constructor"));
        }
        let new_target = self.register(new_target);
        if !self.has_fast_paths() && self.class_of(callee).is_some_and(Class::is_closure) {
            let this = self.instance_for(callee, new_target)?;
            return self.push_frame(dst, Call { callee, this, new_target, args });
        }
        let result = self.construct(callee, args, new_target)?;
        Ok(self.give(dst, result))
    }

    pub(super) fn execute_eval(
        &mut self,
        dst: Reg,
        callee: Reg,
        this: Reg,
        array: Reg,
        env: Reg,
        site: u32,
    ) -> Result<Flow> {
        let args = self.list_from(self.register(array))?;
        let role = self.enter(|cx| Some(cx.stack.top().get(callee).as_object()?.native()?.role));
        if role != Some(Role::Eval) {
            return self.execute_call(dst, callee, self.register(this), &args);
        }
        let unit = self.enter(|cx| cx.stack.top().code().program().unit.clone());
        let code = args.first().copied().unwrap_or(Handle::UNDEFINED);
        let result =
            self.eval(code, Some((&unit.eval_sites[site as usize], self.register(env))))?;
        Ok(self.give(dst, result))
    }
}
