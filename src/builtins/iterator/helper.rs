//! The lazy iterators that the methods of `Iterator` return:
//! <https://tc39.es/ecma262/#sec-iterator-helper-objects>

use super::{ITERATOR_PROTOTYPE, adapters, zip};
use crate::heap::{Class, Intrinsic, Value, function, link, method, to_string_tag};
use crate::runtime::{Call, Handle, Iterator, Result, Runtime};

/// The iterator that it reads, and in the following slot its `next`. Both may be `undefined`.
pub const SOURCE: usize = 0;
const STATE: usize = 2;
const KIND: usize = 3;
/// What it was made with: a callback, a size, or a list of sources.
pub const ARGUMENT: usize = 4;
pub const COUNT: usize = 5;
/// Two slots that each kind uses in its own way.
pub const EXTRA: usize = 6;
const SLOT_COUNT: usize = 8;

const UNSTARTED: i32 = 0;
const SUSPENDED: i32 = 1;
const RUNNING: i32 = 2;
const FINISHED: i32 = 3;

/// Declares each kind with the function that gives its next item.
macro_rules! kinds {
    ($($kind:ident => $advance:path,)*) => {
        #[derive(Clone, Copy)]
        pub enum Kind { $($kind,)* }

        const ADVANCE: &[fn(&mut Runtime, Helper) -> Result<Option<Handle>>] = &[$($advance,)*];
    };
}

kinds! {
    Map => adapters::next_mapped,
    Filter => adapters::next_accepted,
    FlatMap => adapters::next_flattened,
    Take => adapters::next_taken,
    Drop => adapters::next_after_dropping,
    Chunks => adapters::next_chunk,
    Windows => adapters::next_window,
    Concat => adapters::next_concatenated,
    Zip => zip::next_row,
}

static NEXT: Intrinsic = Intrinsic::callable(function("next", 0, next), &[]);

static PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[link("next", &NEXT), method("return", 0, stop), to_string_tag("Iterator Helper")],
);

#[derive(Clone, Copy)]
pub struct Helper(pub Handle);

impl Helper {
    pub fn new(rt: &Runtime, kind: Kind, argument: Handle, count: f64) -> Self {
        let mut slots = [Handle::UNDEFINED; SLOT_COUNT];
        (slots[STATE], slots[KIND]) = (Handle::int(UNSTARTED), Handle::int(kind as i32));
        (slots[ARGUMENT], slots[COUNT]) = (argument, Handle::number(count));
        Helper(rt.new_instance(Class::IteratorHelper, rt.intrinsic(&PROTOTYPE), &slots))
    }

    #[inline(always)]
    pub fn get(self, rt: &Runtime, slot: usize) -> Handle {
        rt.internal(self.0, slot)
    }

    #[inline(always)]
    pub fn set(self, rt: &Runtime, slot: usize, value: Handle) {
        rt.set_internal(self.0, slot, value);
    }

    #[inline(always)]
    pub fn number(self, rt: &Runtime, slot: usize) -> f64 {
        rt.enter(
            #[inline(always)]
            |cx| cx.object(self.0).internal(slot).as_number().unwrap_or(0.0),
        )
    }

    /// Changes the count, and gives what it was.
    #[inline(always)]
    pub fn add_to_count(self, rt: &Runtime, change: f64) -> f64 {
        rt.enter(|cx| {
            let slot = &cx.object(self.0).internals()[COUNT];
            let count = slot.get().as_number().unwrap_or(0.0);
            slot.set(cx, Value::double(count + change));
            count
        })
    }

    #[inline(always)]
    fn small_number(self, rt: &Runtime, slot: usize) -> i32 {
        rt.enter(
            #[inline(always)]
            |cx| cx.object(self.0).internal(slot).as_int().unwrap_or(0),
        )
    }

    #[inline(always)]
    fn set_state(self, rt: &Runtime, state: i32) {
        rt.enter(
            #[inline(always)]
            |cx| cx.object(self.0).set_internal(cx, STATE, Value::int(state)),
        );
    }

    /// Stores an iterator in two slots.
    pub fn open(self, rt: &Runtime, slot: usize, iterator: Iterator) -> Self {
        self.set(rt, slot, iterator.object);
        self.set(rt, slot + 1, iterator.next);
        self
    }

    /// The next item of the iterator in `slot`, if there is one. An iterator that ends is forgotten.
    pub fn pull(self, rt: &mut Runtime, slot: usize) -> Result<Option<Handle>> {
        let [object, next] = rt.enter(|cx| {
            let slots = cx.object(self.0).internals();
            [cx.root(slots[slot].get()), cx.root(slots[slot + 1].get())]
        });
        if !object.is_object() {
            return Ok(None);
        }
        let item = step(rt, Iterator { object, next })?;
        if item.is_none() {
            self.set(rt, slot, Handle::UNDEFINED);
        }
        Ok(item)
    }

    /// Closes the source if `result` is an exception.
    pub fn guard<T>(self, rt: &mut Runtime, result: Result<T>) -> Result<T> {
        result.map_err(|abort| rt.close_iterator_after(self.get(rt, SOURCE), abort))
    }

    /// The state, unless it is running.
    #[inline(always)]
    fn idle_state(self, rt: &mut Runtime) -> Result<i32> {
        match self.small_number(rt, STATE) {
            RUNNING => Err(rt.type_error("The iterator is already running")),
            state => Ok(state),
        }
    }

    fn advance(self, rt: &mut Runtime) -> Result<Option<Handle>> {
        if self.idle_state(rt)? == FINISHED {
            return Ok(None);
        }
        self.set_state(rt, RUNNING);
        match ADVANCE[self.small_number(rt, KIND) as usize](rt, self) {
            Ok(Some(item)) => {
                self.set_state(rt, SUSPENDED);
                Ok(Some(item))
            }
            ended => {
                self.finish(rt);
                ended
            }
        }
    }

    /// A finished helper keeps nothing alive.
    fn finish(self, rt: &Runtime) {
        (0..SLOT_COUNT).for_each(|slot| self.set(rt, slot, Handle::UNDEFINED));
        self.set_state(rt, FINISHED);
    }

    fn close_sources(self, rt: &mut Runtime) -> Result<()> {
        let is = |kind| self.small_number(rt, KIND) as usize == kind as usize;
        let sources = if is(Kind::Zip) {
            self.get(rt, ARGUMENT)
        } else {
            let inner = if is(Kind::FlatMap) { self.get(rt, EXTRA) } else { Handle::UNDEFINED };
            rt.new_array(&[self.get(rt, SOURCE), Handle::UNDEFINED, inner, Handle::UNDEFINED])?
        };
        zip::close_all(rt, sources, Ok(()))
    }
}

fn next(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let helper = Helper(rt.this_instance(&call, Class::IteratorHelper)?);
    let item = helper.advance(rt)?;
    Ok(rt.iterator_result(item.unwrap_or(Handle::UNDEFINED), item.is_none()))
}

/// The next item of any iterator. A helper hands it over with no result object.
pub fn step(rt: &mut Runtime, iterator: Iterator) -> Result<Option<Handle>> {
    let is_helper = rt.enter(|cx| {
        let is_next = |native| NEXT.is_made_of(native);
        cx.object(iterator.object).class() == Class::IteratorHelper
            && cx
                .value(iterator.next)
                .as_object()
                .and_then(|next| next.native())
                .is_some_and(is_next)
    });
    if !is_helper {
        return rt.step(iterator);
    }
    rt.spend(1)?;
    rt.nested(|rt| Helper(iterator.object).advance(rt))
}

fn stop(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let helper = Helper(rt.this_instance(&call, Class::IteratorHelper)?);
    let state = helper.idle_state(rt)?;
    if state != FINISHED {
        // As with a generator, one that has not started does not run in order to stop.
        helper.set_state(rt, if state == UNSTARTED { FINISHED } else { RUNNING });
        let closed = helper.close_sources(rt);
        helper.finish(rt);
        closed?;
    }
    Ok(rt.iterator_result(Handle::UNDEFINED, true))
}
