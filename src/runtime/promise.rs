//! Promises: <https://tc39.es/ecma262/#sec-promise-objects>
//!
//! A *reaction* is a coroutine that awaits, or a record of two handlers and what their result
//! settles: nothing, a promise directly, or the record of a subclass's two functions.

use super::jobs::Job;
use super::{Call, Handle, Key, Result, Runtime};
use crate::heap::{Class, Core, Intrinsic, Native, Note, Table, Value, function};

const STATE: usize = 0;
const RESULT: usize = 1;
/// `undefined`, one reaction, or an array of them.
const REACTIONS: usize = 2;

// In the record of a reaction.
const ON_FULFILLED: usize = 0;
const ON_REJECTED: usize = 1;
pub(super) const DERIVED: usize = 2;

/// In each of a pair of resolving functions: the record that they share.
const SHARED: usize = 0;
/// In that record, until either is called.
const PROMISE: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromiseState {
    Pending,
    Fulfilled,
    Rejected,
}

/// A promise of any class, with the functions that settle it.
#[derive(Clone, Copy)]
pub struct Capability {
    pub promise: Handle,
    pub resolve: Handle,
    pub reject: Handle,
}

/// Holds the table of the rejected promises that have no handler yet.
static UNHANDLED: Intrinsic = Intrinsic::record(1);

static RESOLVE: Native =
    function("", 1, |rt, call| settle_once(rt, call, Runtime::resolve_promise));
static REJECT: Native = function("", 1, |rt, call| settle_once(rt, call, Runtime::reject_promise));
static EXECUTOR: Native = function("", 2, take_resolvers);

/// Both resolving functions share a record of their promise, which the first call empties.
fn settle_once(
    rt: &mut Runtime,
    call: Call,
    settle: fn(&mut Runtime, Handle, Handle) -> Result<()>,
) -> Result<Handle> {
    let shared = rt.captured(&call);
    let promise = rt.internal(shared, PROMISE);
    if promise.is_object() {
        rt.set_internal(shared, PROMISE, Handle::UNDEFINED);
        settle(rt, promise, call.arg(0))?;
    }
    Ok(Handle::UNDEFINED)
}

fn take_resolvers(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if rt.internals::<2>(call.callee).iter().any(|known| !known.is_undefined()) {
        return Err(rt.type_error("The promise executor has already been called"));
    }
    (0..2).for_each(|slot| rt.set_internal(call.callee, slot, call.arg(slot)));
    Ok(Handle::UNDEFINED)
}

/// What waits for a pending promise, if only one thing does: a coroutine, or another promise.
pub(super) fn sole_follower(promise: Value<'_>) -> Option<Value<'_>> {
    let reaction = promise.as_instance(Class::Promise)?.internal(REACTIONS);
    let Some(record) = reaction.as_instance(Class::Record) else { return Some(reaction) };
    // A promise that was resolved with this one, or that combines it with others, has a resolving
    // function as a handler.
    let settles = |native: &Native| std::ptr::eq(native, &RESOLVE) || std::ptr::eq(native, &REJECT);
    let mut handlers = [ON_FULFILLED, ON_REJECTED]
        .into_iter()
        .filter_map(|slot| record.internal(slot).as_object());
    match handlers.find(|handler| handler.native().is_some_and(settles)) {
        Some(handler) => Some(handler.internal(SHARED).as_object()?.internal(PROMISE)),
        None => Some(record.internal(DERIVED)),
    }
}

impl Runtime {
    pub fn new_promise(&self) -> Handle {
        self.new_promise_with(self.intrinsic(Core::PromisePrototype))
    }

    pub fn new_promise_with(&self, prototype: Handle) -> Handle {
        let state = Handle::int(PromiseState::Pending as i32);
        self.new_instance(Class::Promise, prototype, &[state, Handle::UNDEFINED, Handle::UNDEFINED])
    }

    /// Its state, and its value or reason.
    pub fn promise_state(&self, promise: Handle) -> (PromiseState, Handle) {
        let states = [PromiseState::Pending, PromiseState::Fulfilled, PromiseState::Rejected];
        (
            states[self.internal(promise, STATE).as_int().unwrap_or(0) as usize],
            self.internal(promise, RESULT),
        )
    }

    pub fn resolvers(&self, promise: Handle) -> Capability {
        let keeper = self.enter(|cx| {
            // In V8 the functions hold their promise, and so its result, after they have been used.
            let keep = || cx.root(cx.v8_keeper(Note::Promise, cx.site(), &[cx.value(promise)]));
            cx.tracker.mimics_v8.get().then(keep)
        });
        let shared = match keeper {
            Some(keeper) => self.new_record(&[promise, keeper]),
            None => self.new_record(&[promise]),
        };
        Capability {
            promise,
            resolve: self.new_function(&RESOLVE, &[shared]),
            reject: self.new_function(&REJECT, &[shared]),
        }
    }

    /// A new promise made by `class`, which may be any constructor.
    pub fn new_capability(&mut self, class: Handle) -> Result<Capability> {
        if self.is_intrinsic(class, Core::Promise) {
            return Ok(self.resolvers(self.new_promise()));
        }
        let executor = self.new_function(&EXECUTOR, &[Handle::UNDEFINED; 2]);
        let promise = self.construct(class, &[executor], class)?;
        let [resolve, reject] = self.internals(executor);
        Ok(Capability {
            promise,
            resolve: self.require_callable(resolve)?,
            reject: self.require_callable(reject)?,
        })
    }

    /// `class.resolve(value)`, as the builtin does it.
    pub fn promise_for(&mut self, class: Handle, value: Handle) -> Result<Handle> {
        if self.is_instance(value, Class::Promise)
            && self.get(value, Key::CONSTRUCTOR).map(|own| self.is_same(own, class))?
        {
            return Ok(value);
        }
        if self.is_intrinsic(class, Core::Promise) {
            let promise = self.new_promise();
            return self.resolve_promise(promise, value).map(|()| promise);
        }
        let capability = self.new_capability(class)?;
        self.call(capability.resolve, Handle::UNDEFINED, &[value]).map(|_| capability.promise)
    }

    /// Resolves a pending promise, following `value` if it has a `then`. Only a limit makes it fail.
    pub fn resolve_promise(&mut self, promise: Handle, value: Handle) -> Result<()> {
        if value.is_object() {
            let then = match self.is_same(promise, value) {
                true => Err(self.type_error("A promise cannot be resolved with itself")),
                false => self.get(value, Key::THEN),
            };
            match self.catch(then)? {
                Err(reason) => return self.reject_promise(promise, reason),
                Ok(then) if self.is_callable(then) => {
                    return self.enqueue(Job::Follow, self.new_record(&[promise, then]), value);
                }
                Ok(_) => {}
            }
        }
        self.settle(promise, PromiseState::Fulfilled, value)
    }

    pub fn reject_promise(&mut self, promise: Handle, reason: Handle) -> Result<()> {
        if self.internal(promise, REACTIONS).is_undefined() {
            self.with_unhandled(|cx, table| table.insert(cx, cx.value(promise), cx.value(reason)));
        }
        self.settle(promise, PromiseState::Rejected, reason)
    }

    /// Resolves the promise with a result, or rejects it with an exception.
    pub fn complete_promise(&mut self, promise: Handle, result: Result<Handle>) -> Result<()> {
        match self.catch(result)? {
            Ok(value) => self.resolve_promise(promise, value),
            Err(reason) => self.reject_promise(promise, reason),
        }
    }

    fn settle(&mut self, promise: Handle, state: PromiseState, result: Handle) -> Result<()> {
        debug_assert!(self.promise_state(promise).0 == PromiseState::Pending);
        let reactions = self.internal(promise, REACTIONS);
        self.set_internal(promise, STATE, Handle::int(state as i32));
        self.set_internal(promise, RESULT, result);
        self.set_internal(promise, REACTIONS, Handle::UNDEFINED);
        let job = Job::reaction(state);
        if !self.is_instance(reactions, Class::Array) {
            return if reactions.is_undefined() {
                Ok(())
            } else {
                self.enqueue(job, reactions, result)
            };
        }
        for index in 0..self.length_of(reactions)? {
            self.turn(|rt| {
                rt.get(reactions, index).and_then(|reaction| rt.enqueue(job, reaction, result))
            })?;
        }
        Ok(())
    }

    /// Runs a handler once the promise settles; one that is no function passes the result on.
    /// What comes of it settles `derived`: `undefined`, a promise that nothing else can settle, or
    /// a record of a [`Capability`]'s `resolve` and `reject`.
    pub fn then(
        &mut self,
        promise: Handle,
        on_fulfilled: Handle,
        on_rejected: Handle,
        derived: Handle,
    ) -> Result<()> {
        self.subscribe(promise, self.new_record(&[on_fulfilled, on_rejected, derived]))
    }

    /// As `await value` does, with the functions `on_fulfilled` and `on_rejected` to go on with.
    pub fn when_settled(
        &mut self,
        value: Handle,
        on_fulfilled: Handle,
        on_rejected: Handle,
    ) -> Result<()> {
        let promise = self.promise_for(self.intrinsic(Core::Promise), value)?;
        self.then(promise, on_fulfilled, on_rejected, Handle::UNDEFINED)
    }

    pub(super) fn subscribe(&mut self, promise: Handle, reaction: Handle) -> Result<()> {
        let (state, result) = self.promise_state(promise);
        if state == PromiseState::Rejected {
            self.mark_handled(promise);
        }
        if state != PromiseState::Pending {
            return self.enqueue(Job::reaction(state), reaction, result);
        }
        let earlier = self.internal(promise, REACTIONS);
        if self.is_instance(earlier, Class::Array) {
            return self.push(earlier, reaction);
        }
        let reactions =
            if earlier.is_undefined() { reaction } else { self.new_array(&[earlier, reaction])? };
        self.set_internal(promise, REACTIONS, reactions);
        Ok(())
    }

    /// Keeps a rejected promise from being reported.
    pub fn mark_handled(&self, promise: Handle) {
        self.with_unhandled(|cx, table| table.remove(cx, cx.value(promise)).is_some());
    }

    /// As [`mark_handled`](Self::mark_handled), for a promise that may not have settled yet.
    pub fn take_charge_of(&mut self, promise: Handle) -> Result<()> {
        let is_pending = self.promise_state(promise).0 == PromiseState::Pending;
        if is_pending && self.internal(promise, REACTIONS).is_undefined() {
            let no_reactions = self.new_array(&[])?;
            self.set_internal(promise, REACTIONS, no_reactions);
        }
        self.mark_handled(promise);
        Ok(())
    }

    /// The reason of the oldest rejection that has no handler, which is then forgotten.
    pub fn take_unhandled_rejection(&self) -> Option<Handle> {
        self.with_unhandled(|cx, table| {
            let (promise, _) = table.next(&mut Default::default())?;
            table.remove(cx, promise).map(|reason| cx.root(reason))
        })
    }

    fn with_unhandled<R>(
        &self,
        work: impl for<'gc> FnOnce(crate::heap::Ctx<'gc>, Table<'gc>) -> R,
    ) -> R {
        self.enter(|cx| work(cx, cx.per_vm(&UNHANDLED, || Table::new(cx).into()).node()))
    }
}
