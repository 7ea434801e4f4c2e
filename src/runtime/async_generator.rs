//! The request queue of an async generator: <https://tc39.es/ecma262/#sec-asyncgenerator-objects>

use super::driver::Flow;
use super::{Call, Handle, Result, Runtime};
use crate::bytecode::{Instr, Resume};
use crate::heap::{Coroutine, Native, Status, function};

const FRAME: usize = 0;
/// `true` while the first request is being worked on.
const BUSY: usize = 1;
/// `undefined`, or an array of records: how to resume, with what, and the promise to settle.
const QUEUE: usize = 2;

static RETURNED: Native = function("", 1, |rt, call| after_return(rt, call, Ok(call.arg(0))));
static RETURN_FAILED: Native = function("", 1, |rt, call| {
    let abort = rt.rethrow(call.arg(0));
    after_return(rt, call, Err(abort))
});

fn after_return(rt: &mut Runtime, call: Call, result: Result<Handle>) -> Result<Handle> {
    rt.complete_async_generator(rt.captured(&call), result).map(|()| Handle::UNDEFINED)
}

impl Runtime {
    /// `next`, `throw` or `return` of an async generator object. It gives the request's promise.
    pub fn request_async_generator(
        &mut self,
        generator: Handle,
        mode: Resume,
        value: Handle,
    ) -> Result<Handle> {
        let (promise, coroutine) = (self.new_promise(), self.internal(generator, FRAME));
        if self.internal(generator, QUEUE).is_undefined() {
            let queue = self.new_array(&[])?;
            self.set_internal(generator, QUEUE, queue);
        }
        self.push(
            self.internal(generator, QUEUE),
            self.new_record(&[Handle::int(mode as i32), value, promise]),
        )?;
        if self.is_truthy(self.internal(generator, BUSY)) {
            return Ok(promise);
        }
        self.set_internal(generator, BUSY, Handle::TRUE);
        self.enter(|cx| {
            let coroutine: Coroutine = cx.value(coroutine).node();
            let instr =
                coroutine.suspended_at().map(|(code, index)| code.function().code[index as usize]);
            if mode != Resume::Next && matches!(instr, Some(Instr::Start {})) {
                coroutine.finish(cx);
            }
        });
        match self.coroutine_status(coroutine) {
            Status::Suspended => self.resume(coroutine, mode, value).map(drop)?,
            _ => self.answer_after_end(generator)?,
        }
        Ok(promise)
    }

    fn first_request(&self, generator: Handle) -> Option<(Resume, Handle, Handle)> {
        let queue = self.internal(generator, QUEUE);
        let [mode, value, promise] =
            self.internals(self.enter(|cx| Some(cx.root(cx.object(queue).element(0)?)))?);
        Some((
            [Resume::Next, Resume::Throw, Resume::Return][mode.as_int()? as usize],
            value,
            promise,
        ))
    }

    fn answer_first(
        &mut self,
        generator: Handle,
        result: Result<Handle>,
        done: bool,
    ) -> Result<()> {
        let (_, _, promise) =
            self.first_request(generator).expect("a busy generator has a request");
        let queue = self.internal(generator, QUEUE);
        self.enter(|cx| cx.object(queue).drop_front(cx, 1));
        let result = result.map(|value| self.iterator_result(value, done));
        self.complete_promise(promise, result)
    }

    pub(super) fn yield_async(&mut self, instr: Instr, value: Handle) -> Result<Flow> {
        let (_, generator) = self.running_coroutine();
        self.answer_first(generator, Ok(value), false)?;
        if let Some((mode, value, _)) = self.first_request(generator) {
            return self.go_on(instr, mode, value);
        }
        self.set_internal(generator, BUSY, Handle::FALSE);
        Ok(self.suspend(Handle::UNDEFINED))
    }

    /// Answers the first request with how the generator ended, and then the others.
    pub(super) fn complete_async_generator(
        &mut self,
        generator: Handle,
        result: Result<Handle>,
    ) -> Result<()> {
        self.answer_first(generator, result, true)?;
        self.answer_after_end(generator)
    }

    fn answer_after_end(&mut self, generator: Handle) -> Result<()> {
        let answer_one = |rt: &mut Self| {
            let Some((mode, value, _)) = rt.first_request(generator) else {
                rt.set_internal(generator, BUSY, Handle::FALSE);
                return Ok(false);
            };
            let result = match mode {
                Resume::Next => Ok(Handle::UNDEFINED),
                Resume::Throw => Err(rt.rethrow(value)),
                Resume::Return => {
                    let [returned, failed] =
                        [&RETURNED, &RETURN_FAILED].map(|then| rt.new_function(then, &[generator]));
                    let Err(abort) = rt.when_settled(value, returned, failed) else {
                        return Ok(false);
                    };
                    Err(abort)
                }
            };
            rt.answer_first(generator, result, true).map(|()| true)
        };
        while self.turn(answer_one)? {}
        Ok(())
    }
}
