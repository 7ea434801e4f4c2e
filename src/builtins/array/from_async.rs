//! `Array.fromAsync`: <https://tc39.es/ecma262/#sec-array.fromasync>
//!
//! Its state is a record. Each thing that it awaits has a function of its own to go on with.

use super::bulk;
use super::create::{self, Mapper};
use super::list::{Family, List};
use crate::heap::*;
use crate::runtime::{Abort, Call, Result, Runtime};

#[derive(Clone, Copy)]
struct Collector {
    record: Handle,
    promise: Handle,
    result: Handle,
    mapper: Mapper,
    /// An async iterator, or something that is like an array.
    source: Handle,
    /// The iterator's `next`.
    next: Handle,
    /// The length of a source that is no iterator.
    length: Option<u64>,
    index: u64,
}

const INDEX: usize = 7;

static ON_STEP: Native = function("", 1, |rt, call| resume(rt, call, Collector::take_step));
static ON_ITEM: Native = function("", 1, |rt, call| resume(rt, call, Collector::take_item));
static ON_MAPPED: Native = function("", 1, |rt, call| resume(rt, call, Collector::store));
static REJECT: Native =
    function("", 1, |rt, call| resume(rt, call, |_, rt, reason| Err(rt.rethrow(reason))));
static CLOSE_AND_REJECT: Native = function("", 1, |rt, call| {
    resume(rt, call, |collector, rt, reason| {
        let abort = rt.rethrow(reason);
        collector.close(rt, abort)
    })
});
/// Closes over the promise, and the reason that the iterator was closed for.
static ON_CLOSED: Native = function("", 1, |rt, call| {
    let [promise, reason] = rt.internals(call.callee);
    rt.reject_promise(promise, reason).map(|()| Handle::UNDEFINED)
});

pub fn from_async(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let promise = rt.new_promise();
    Collector::new(rt, &call, promise)
        .and_then(|collector| collector.advance(rt))
        .or_else(|abort| rt.complete_promise(promise, Err(abort)))?;
    Ok(promise)
}

fn resume(
    rt: &mut Runtime,
    call: Call,
    go_on: fn(Collector, &mut Runtime, Handle) -> Result<()>,
) -> Result<Handle> {
    let collector = Collector::load(rt, rt.captured(&call))?;
    go_on(collector, rt, call.arg(0))
        .or_else(|abort| rt.complete_promise(collector.promise, Err(abort)))?;
    Ok(Handle::UNDEFINED)
}

impl Collector {
    fn new(rt: &mut Runtime, call: &Call, promise: Handle) -> Result<Collector> {
        let [items, function, this] = [0, 1, 2].map(|index| call.arg(index));
        Mapper::new(rt, function, this)?;
        let asynchronous = rt.get_method(items, Key::ASYNC_ITERATOR)?;
        let method = if asynchronous.is_some() {
            asynchronous
        } else {
            rt.get_method(items, Key::ITERATOR)?
        };
        let (result, source, next, length) = if let Some(method) = method {
            let result = create::made_by(rt, call.this, None)?;
            let mut iterator = rt.iterator_from(items, method)?;
            if asynchronous.is_none() {
                let wrapper = rt.async_from_sync(iterator);
                iterator = rt.as_iterator(wrapper)?;
            }
            (result, iterator.object, iterator.next, Handle::UNDEFINED)
        } else {
            let List { object, length, .. } = List::of(rt, items)?;
            let result = create::made_by(rt, call.this, Some(length))?;
            (result, object, Handle::UNDEFINED, Handle::index(length))
        };
        let slots = [promise, result.object, function, this, source, next, length, Handle::int(0)];
        Collector::load(rt, rt.new_record(&slots))
    }

    fn load(rt: &mut Runtime, record: Handle) -> Result<Collector> {
        let [promise, result, function, this, source, next, length, index] = rt.internals(record);
        let whole = |number: Handle| number.as_number().map(|number| number as u64);
        let (length, index) = (whole(length), whole(index).unwrap_or_default());
        let mapper = Mapper::new(rt, function, this)?;
        Ok(Collector { record, promise, result, mapper, source, next, length, index })
    }

    fn wait(
        self,
        rt: &mut Runtime,
        value: Handle,
        on_fulfilled: &'static Native,
        on_rejected: &'static Native,
    ) -> Result<()> {
        let [on_fulfilled, on_rejected] =
            [on_fulfilled, on_rejected].map(|native| rt.new_function(native, &[self.record]));
        rt.when_settled(value, on_fulfilled, on_rejected)
    }

    /// Asks the source for its next item.
    fn advance(self, rt: &mut Runtime) -> Result<()> {
        let (awaited, go_on) = match self.length {
            None => (rt.call(self.next, self.source, &[])?, &ON_STEP),
            Some(length) if self.index < length => (rt.get(self.source, self.index)?, &ON_ITEM),
            Some(_) => return self.finish(rt),
        };
        self.wait(rt, awaited, go_on, &REJECT)
    }

    fn take_step(self, rt: &mut Runtime, step: Handle) -> Result<()> {
        match rt.unpack_result(step)? {
            Some(item) => self.take_item(rt, item),
            None => self.finish(rt),
        }
    }

    fn take_item(self, rt: &mut Runtime, item: Handle) -> Result<()> {
        if self.mapper.is_absent() {
            return self.store(rt, item);
        }
        self.mapper
            .apply(rt, item, self.index)
            .and_then(|mapped| self.wait(rt, mapped, &ON_MAPPED, &CLOSE_AND_REJECT))
            .or_else(|abort| self.close(rt, abort))
    }

    fn store(mut self, rt: &mut Runtime, item: Handle) -> Result<()> {
        if let Err(abort) = bulk::define(rt, self.result, self.index, item) {
            return self.close(rt, abort);
        }
        self.index += 1;
        rt.set_internal(self.record, INDEX, Handle::index(self.index));
        self.advance(rt)
    }

    fn finish(self, rt: &mut Runtime) -> Result<()> {
        let result = List { object: self.result, length: self.index, family: Family::Array };
        result.set_length(rt, self.index)?;
        rt.resolve_promise(self.promise, self.result)
    }

    /// Fails with `abort`, once an iterator has been told and has answered.
    fn close(self, rt: &mut Runtime, abort: Abort) -> Result<()> {
        if self.length.is_some() {
            return Err(abort);
        }
        let reason = rt.caught(abort)?;
        let is_waiting = rt.scope(|rt| {
            let Some(method) = rt.get_method(self.source, Key::RETURN)? else { return Ok(false) };
            let answer = rt.call(method, self.source, &[])?;
            let on_closed = rt.new_function(&ON_CLOSED, &[self.promise, reason]);
            rt.when_settled(answer, on_closed, on_closed).map(|()| true)
        });
        if matches!(rt.catch(is_waiting)?, Ok(true)) { Ok(()) } else { Err(rt.rethrow(reason)) }
    }
}
