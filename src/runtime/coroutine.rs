//! Starting, suspending and resuming generators and async functions.

use super::driver::Flow;
use super::jobs::Job;
use super::{Handle, Result, Runtime};
use crate::bytecode::{FunctionKind, Instr, Resume};
use crate::heap::{Class, Core, CoroutineData, Field, Status, Value};
use crate::operations::new_generator;

impl Runtime {
    /// `next`, `throw` or `return` of a generator object.
    pub fn resume_generator(
        &mut self,
        generator: Handle,
        mode: Resume,
        value: Handle,
    ) -> Result<Handle> {
        let coroutine = self.field(generator, Field::FRAME);
        match (self.coroutine_status(coroutine), mode) {
            (Status::Suspended, _) => self.resume(coroutine, mode, value),
            (Status::Running, _) => Err(self.type_error("Generator is already running")),
            (Status::Finished, Resume::Next) => Ok(self.iterator_result(Handle::UNDEFINED, true)),
            (Status::Finished, Resume::Return) => Ok(self.iterator_result(value, true)),
            (Status::Finished, Resume::Throw) => Err(self.throw(value)),
        }
    }

    pub(super) fn coroutine_status(&self, coroutine: Handle) -> Status {
        self.enter(|cx| cx.value(coroutine).node::<CoroutineData>().status())
    }

    /// Finishes the instruction that suspended the top frame. It does not collect.
    pub(super) fn go_on(&mut self, instr: Instr, mode: Resume, value: Handle) -> Result<Flow> {
        match (instr, mode) {
            (Instr::YieldRaw { dst, mode: how, .. }, _) => {
                self.set_register(how, Handle::int(mode as i32));
                Ok(self.give(dst, value))
            }
            // Where the error was made says more than the `await` that it passes.
            (Instr::Await { .. }, Resume::Throw) if self.is_instance(value, Class::Error) => {
                self.throw_site = None;
                Err(self.rethrow(value))
            }
            (_, Resume::Throw) => Err(self.throw(value)),
            (Instr::Yield { dst, on_return, .. }, Resume::Return) => {
                self.set_register(dst, value);
                Ok(Flow::Jump(on_return))
            }
            (Instr::Yield { dst, .. } | Instr::Await { dst, .. }, _) => Ok(self.give(dst, value)),
            (_, Resume::Next) => Ok(Flow::Next),
            (_, Resume::Return) => Ok(self.end_generator(value)),
        }
    }

    fn running_kind(&self) -> FunctionKind {
        self.enter(|cx| cx.stack.top().code().kind)
    }

    /// `Return` in a coroutine.
    pub(super) fn end_coroutine(&mut self, value: Handle) -> Result<Flow> {
        match self.running_kind() {
            FunctionKind::Generator => Ok(self.end_generator(value)),
            _ => self.complete_async(Ok(value)),
        }
    }

    fn end_generator(&self, value: Handle) -> Flow {
        self.finish_coroutine();
        Flow::Leave(self.iterator_result(value, true))
    }

    /// The `Yield` and `YieldRaw` instructions.
    pub(super) fn execute_yield(&mut self, instr: Instr, value: Handle) -> Result<Flow> {
        match (self.running_kind(), instr) {
            (FunctionKind::Generator, Instr::YieldRaw { .. }) => Ok(self.suspend(value)),
            (FunctionKind::Generator, _) => Ok(self.suspend(self.iterator_result(value, false))),
            _ => self.yield_async(instr, value),
        }
    }

    /// The `Start` instruction.
    pub(super) fn start_coroutine(&mut self) -> Result<Flow> {
        let (kind, callee) = (self.running_kind(), self.running_closure());
        if kind == FunctionKind::Generator {
            let generator = self.enter(|cx| {
                let coroutine = cx.stack.top().start_coroutine(cx, Value::UNDEFINED);
                cx.root(new_generator(cx, cx.object(callee), coroutine))
            });
            return Ok(self.suspend(generator));
        }
        if kind == FunctionKind::Async {
            let promise = self.new_promise();
            self.enter(|cx| cx.stack.top().start_coroutine(cx, cx.value(promise)).address());
            return Ok(Flow::Next);
        }
        let prototype = self.prototype_for(callee, Core::AsyncGeneratorPrototype)?;
        let generator =
            self.new_instance(Class::AsyncGenerator, prototype, &[Handle::UNDEFINED; 3]);
        self.enter(|cx| {
            cx.object(generator).set_internal(
                cx,
                0,
                cx.stack.top().start_coroutine(cx, cx.value(generator)),
            )
        });
        Ok(self.suspend(generator))
    }

    /// Saves the top frame, and gives its caller `result`.
    pub(super) fn suspend(&mut self, result: Handle) -> Flow {
        let (dst, mode) = match self.instruction() {
            Instr::YieldRaw { dst, mode, .. } => (Some(dst), Some(mode)),
            Instr::Yield { dst, .. } | Instr::Await { dst, .. } => (Some(dst), None),
            _ => (None, None),
        };
        self.enter(|cx| cx.stack.top().suspend(cx, dst, mode));
        Flow::Leave(result)
    }

    /// The top frame's coroutine, and the promise or async generator that owns it.
    pub(super) fn running_coroutine(&self) -> (Handle, Handle) {
        self.enter(|cx| {
            let coroutine = cx.stack.top().coroutine();
            (cx.root(coroutine), cx.root(coroutine.map(|coroutine| coroutine.owner.get())))
        })
    }

    /// Makes the top frame an ordinary one, which will run no more.
    fn finish_coroutine(&self) {
        self.enter(|cx| cx.stack.top().finish_coroutine(cx));
    }

    /// The end of an async function or async generator, by a result or by an exception.
    pub(super) fn complete_async(&mut self, result: Result<Handle>) -> Result<Flow> {
        let (_, owner) = self.running_coroutine();
        self.enter(|cx| cx.stack.abandon_top());
        self.finish_coroutine();
        if self.is_instance(owner, Class::Promise) {
            self.complete_promise(owner, result)?;
        } else {
            self.complete_async_generator(owner, result)?;
        }
        Ok(Flow::Leave(owner))
    }

    /// The `Await` instruction.
    pub(super) fn await_value(&mut self, value: Handle) -> Result<Flow> {
        let (coroutine, owner) = self.running_coroutine();
        if value.is_object() {
            let promise = self.promise_for(self.intrinsic(Core::Promise), value)?;
            self.subscribe(promise, coroutine)?;
        } else {
            self.enqueue(Job::Fulfilled, coroutine, value)?;
        }
        Ok(self.suspend(owner))
    }
}
