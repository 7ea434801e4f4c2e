//! The calls that the loop cannot make: builtins, proxies, direct `eval`, and those that fail.

use crate::bytecode::Reg;
use crate::heap::Role;
use crate::runtime::driver::Flow;
use crate::runtime::{Handle, Result, Runtime};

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
        let result = self.call(callee, this, args)?;
        Ok(self.give(dst, result))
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
        let result = self.construct(callee, args, self.register(new_target))?;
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
