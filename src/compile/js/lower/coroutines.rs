//! `yield`, `yield*`, and the steps of the iterator protocol that may have to wait.
//!
//! <https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation>

use super::Lowering;
use crate::bytecode::{ErrorKind, FunctionKind, Instr, Label, Reg, Resume, Src, Test};
use crate::syntax::js::ast::Expr;

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn is_async_generator(&self) -> bool {
        self.state.kind == FunctionKind::AsyncGenerator
    }

    pub(super) fn await_if(&mut self, is_async: bool, value: Reg) {
        if is_async {
            self.out.emit(Instr::Await { dst: value, value });
        }
    }

    fn require_result_object(&mut self, result: Reg) {
        let is_object = self.out.label();
        self.jump_if(Test::Object, true, result, is_object);
        self.out.throw_error(ErrorKind::Type, "the result of an iterator is not an object");
        self.out.bind(is_object);
    }

    /// Awaits what an iterator's method gave if need be, and jumps if it says `done`.
    pub(super) fn jump_if_done(&mut self, result: Reg, is_async: bool, target: Label) {
        self.await_if(is_async, result);
        self.require_result_object(result);
        self.with_temps(|this| {
            let done = this.out.temp();
            this.get_named(done, result, "done");
            this.jump_if(Test::Truthy, true, done, target);
        });
    }

    /// `result = iterator.name(...arguments)`, or else a jump to `missing`.
    fn call_optional(
        &mut self,
        iterator: Reg,
        name: &str,
        arguments: &[Reg],
        result: Reg,
        missing: Label,
    ) {
        self.get_named(result, iterator, name);
        self.jump_if(Test::Nullish, true, result, missing);
        self.call_method(result, result, iterator, arguments);
    }

    pub(super) fn call_return(
        &mut self,
        iterator: Reg,
        is_async: bool,
        result: Reg,
        missing: Label,
    ) {
        self.call_optional(iterator, "return", &[], result, missing);
        self.await_if(is_async, result);
    }

    /// Closes an iterator that is a real object.
    pub(super) fn close_by_protocol(&mut self, iterator: Reg, is_async: bool) {
        let (result, closed) = (self.out.temp(), self.out.label());
        self.call_return(iterator, is_async, result, closed);
        self.require_result_object(result);
        self.out.bind(closed);
    }

    pub(super) fn yield_value(&mut self, operand: Option<&'a Expr<'a>>, dst: Reg) {
        let (span, is_async) = (self.out.span, self.is_async_generator());
        let received = self.out.scratch(dst);
        let value = operand.map_or(Src::Undefined, |operand| self.value(operand, Some(received)));
        let mut value = self.out.in_register(value, Some(received));
        self.out.span = span;
        if is_async {
            self.out.emit(Instr::Await { dst: received, value });
            value = received;
        }
        let (on_return, resumed) = (self.out.label(), self.out.label());
        self.out.emit(Instr::Yield { dst: received, value, on_return });
        self.out.jump(resumed);
        self.out.bind(on_return);
        self.await_if(is_async, received);
        self.return_value(Src::Reg(received));
        self.out.bind(resumed);
        self.out.copy(dst, Src::Reg(received));
    }

    pub(super) fn yield_all(&mut self, operand: &'a Expr<'a>, dst: Reg) {
        let is_async = self.is_async_generator();
        let [iterator, next, received, mode, result] = [(); 5].map(|()| self.out.temp());
        let [check, suspend, on_throw, no_throw, no_return, returned, finished] =
            [(); 7].map(|()| self.out.label());
        let iterable = self.register(operand, Some(iterator));
        self.out.emit_at(operand.span, Instr::GetIterator { dst: iterator, iterable, is_async });
        self.get_named(next, iterator, "next");
        self.out.copy(received, Src::Undefined);

        let on_next = self.out.here();
        self.call_method(result, next, iterator, &[received]);
        self.out.bind(check);
        self.jump_if_done(result, is_async, finished);
        self.out.bind(suspend);
        if is_async {
            self.get_named(result, result, "value");
        }
        self.out.emit(Instr::YieldRaw { dst: received, mode, value: result });
        self.jump_if_same(true, mode, Src::Int(Resume::Next as i32), on_next);
        self.jump_if_same(true, mode, Src::Int(Resume::Throw as i32), on_throw);

        // A rejection of the value to return is passed on to the iterator as a throw.
        let rejected = self.guarded(received, |this| this.await_if(is_async, received));
        self.call_optional(iterator, "return", &[received], result, no_return);
        self.jump_if_done(result, is_async, returned);
        self.out.jump(suspend);
        self.out.bind(no_return);
        self.await_if(is_async, received);
        self.return_value(Src::Reg(received));
        self.out.bind(returned);
        self.get_named(result, result, "value");
        self.return_value(Src::Reg(result));

        self.out.bind(rejected);
        self.out.bind(on_throw);
        self.call_optional(iterator, "throw", &[received], result, no_throw);
        self.out.jump(check);
        self.out.bind(no_throw);
        self.close_by_protocol(iterator, is_async);
        self.out.throw_error(ErrorKind::Type, "the iterator has no 'throw' method");

        self.out.bind(finished);
        self.get_named(dst, result, "value");
    }
}
