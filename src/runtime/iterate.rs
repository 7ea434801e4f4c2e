//! The iterator protocol.

use super::{Abort, Handle, Key, Result, Runtime};
use crate::bytecode::Resume;
use crate::heap::{Class, Core, CoreShape, Flags, Role};
use std::ops::ControlFlow;

/// An iterator object and its `next` method, which is read only once.
#[derive(Clone, Copy)]
pub struct Iterator {
    pub object: Handle,
    pub next: Handle,
}

impl Runtime {
    /// `iterable[Symbol.iterator]()`
    pub fn iterator_of(&mut self, iterable: Handle) -> Result<Iterator> {
        let method = self.iterator_method(iterable)?;
        let method = method.ok_or_else(|| self.not_iterable(iterable))?;
        self.iterator_from(iterable, method)
    }

    pub(super) fn iterator_method(&mut self, iterable: Handle) -> Result<Option<Handle>> {
        let method =
            if iterable.is_nullish() { iterable } else { self.get(iterable, Key::ITERATOR)? };
        Ok(self.is_callable(method).then_some(method))
    }

    /// Calls a method that has been read already.
    pub fn iterator_from(&mut self, iterable: Handle, method: Handle) -> Result<Iterator> {
        let object = self.call_leaf_first(method, iterable, &[])?;
        self.as_iterator(object)
    }

    /// Takes an object as the iterator itself.
    pub fn as_iterator(&mut self, object: Handle) -> Result<Iterator> {
        self.require_object(object)?;
        Ok(Iterator { object, next: self.get(object, Key::NEXT)? })
    }

    /// The object that `for await` calls `next` on.
    pub fn async_iterator_of(&mut self, iterable: Handle) -> Result<Handle> {
        let method = if iterable.is_nullish() {
            None
        } else {
            self.get_method(iterable, Key::ASYNC_ITERATOR)?
        };
        if let Some(method) = method {
            let object = self.call(method, iterable, &[])?;
            return self.require_object(object);
        }
        let iterator = self.iterator_of(iterable)?;
        Ok(self.async_from_sync(iterator))
    }

    pub fn async_from_sync(&mut self, iterator: Iterator) -> Handle {
        let prototype = self.intrinsic(Core::AsyncFromSyncIteratorPrototype);
        self.new_instance(
            Class::AsyncFromSyncIterator,
            prototype,
            &[iterator.object, iterator.next],
        )
    }

    /// The next value, or `None` at the end.
    pub fn step(&mut self, iterator: Iterator) -> Result<Option<Handle>> {
        let stepped = self.enter(|cx| {
            let step = cx
                .value(iterator.next)
                .as_object()?
                .native()?
                .step
                .filter(|_| cx.fast_paths.get())?;
            Some(step(cx, cx.value(iterator.object))?.present().map(|value| cx.root(value)))
        });
        if let Some(item) = stepped {
            return Ok(item);
        }
        let is_generator = self.enter(|cx| {
            let next = cx.value(iterator.next).as_object().and_then(|next| next.native());
            next.is_some_and(|next| next.role == Role::GeneratorNext)
                && cx.value(iterator.object).as_instance(Class::Generator).is_some()
        });
        let result = if is_generator {
            self.spend(1)?;
            self.resume_generator(iterator.object, Resume::Next, Handle::UNDEFINED)?
        } else {
            self.call_closure_on(iterator.next, iterator.object, &[])?
        };
        self.unpack_result(result)
    }

    /// The value in what `next` returned, or `None` if that says it is done.
    pub fn unpack_result(&mut self, result: Handle) -> Result<Option<Handle>> {
        let usual = self.enter(|cx| {
            let result = cx
                .value(result)
                .as_object()
                .filter(|it| it.shape() == cx.core_shape(CoreShape::IteratorResult))?;
            Some((!result.slot(1).is_truthy()).then(|| cx.root(result.slot(0))))
        });
        if let Some(item) = usual {
            return Ok(item);
        }
        if self.is_done(result)? { Ok(None) } else { self.get(result, Key::VALUE).map(Some) }
    }

    pub fn is_done(&mut self, result: Handle) -> Result<bool> {
        if !result.is_object() {
            return Err(self.type_error(format_args!(
                "Iterator result {} is not an object",
                self.describe(result)
            )));
        }
        self.get(result, Key::DONE).map(|done| self.is_truthy(done))
    }

    /// Tells an iterator that it is left early.
    pub fn close_iterator(&mut self, object: Handle) -> Result<()> {
        if let Some(method) = self.get_method(object, Key::RETURN)? {
            let result = self.call(method, object, &[])?;
            self.require_object(result)?;
        }
        Ok(())
    }

    /// Closes an iterator because of `abort`, which goes on whatever the closing does.
    pub fn close_iterator_after(&mut self, object: Handle, abort: Abort) -> Abort {
        let Ok(exception) = self.caught(abort) else { return abort };
        match self.close_iterator_quietly(object) {
            Ok(()) => self.rethrow(exception),
            Err(stop) => stop,
        }
    }

    pub(super) fn close_iterator_quietly(&mut self, object: Handle) -> Result<()> {
        let site = self.throw_site.clone();
        let closed = self.close_iterator(object);
        let _ignored = self.catch(closed)?;
        self.throw_site = site;
        Ok(())
    }

    /// Shows `visit` each value, a turn each. If it throws or breaks, the iterator is closed.
    #[inline]
    pub fn drain(
        &mut self,
        iterator: Iterator,
        visit: impl FnMut(&mut Self, Handle) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.drain_by(Self::step, iterator, visit)
    }

    /// The same, with a `step` that knows some iterators by sight.
    pub fn drain_by(
        &mut self,
        step: impl Fn(&mut Self, Iterator) -> Result<Option<Handle>>,
        iterator: Iterator,
        mut visit: impl FnMut(&mut Self, Handle) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut turn = |rt: &mut Self| {
            let Some(item) = step(rt, iterator)? else { return Ok(false) };
            match visit(rt, item) {
                Ok(ControlFlow::Continue(())) => Ok(true),
                Ok(ControlFlow::Break(())) => rt.close_iterator(iterator.object).map(|()| false),
                Err(abort) => Err(rt.close_iterator_after(iterator.object, abort)),
            }
        };
        while self.turn(&mut turn)? {}
        Ok(())
    }

    /// `for (item of iterable) visit(item)`. A plain array needs no iterator object.
    pub fn iterate(
        &mut self,
        iterable: Handle,
        mut visit: impl FnMut(&mut Self, Handle) -> Result<()>,
    ) -> Result<()> {
        if !self.enter(|cx| {
            cx.value(iterable).as_object().is_some_and(|array| array.iterates_plainly(cx))
        }) {
            let iterator = self.iterator_of(iterable)?;
            return self.drain(iterator, |rt, item| visit(rt, item).map(ControlFlow::Continue));
        }
        let mut index = 0;
        while index < self.length_of(iterable)? {
            self.turn(|rt| {
                let item = rt.get(iterable, index)?;
                visit(rt, item).map_err(|abort| {
                    rt.close_iterator_after(rt.array_iterator(iterable, index + 1), abort)
                })
            })?;
            index += 1;
        }
        Ok(())
    }

    /// The iterator over an array's values that a plain loop did without, now at `position`.
    pub fn array_iterator(&self, array: Handle, position: u64) -> Handle {
        let slots = [array, Handle::index(position), Handle::int(0)];
        self.new_instance(
            Class::ArrayIterator,
            self.intrinsic(Core::ArrayIteratorPrototype),
            &slots,
        )
    }

    /// Appends each item of `iterable` to a dense array that no script has seen yet.
    pub fn append_all(&mut self, array: Handle, iterable: Handle) -> Result<()> {
        let dense_count = self.enter(|cx| {
            let source = cx.value(iterable).as_object()?;
            let count = cx.object(array).dense_count() + source.dense_count();
            let is_plain = source.iterates_plainly(cx) && source.reads_as_dense_array(cx);
            (is_plain && cx.object(array).can_grow_to(cx, count)).then(|| {
                debug_assert!(!cx.object(array).has(Flags::SPARSE));
                cx.object(array).reserve_elements(cx, count);
                source.dense_count()
            })
        });
        let Some(count) = dense_count else {
            return self.iterate(iterable, |rt, item| rt.push(array, item));
        };
        for part in crate::budget::pieces(count) {
            self.spend(part.len() / 4)?;
            self.enter(|cx| {
                let (array, items) = (cx.object(array), cx.object(iterable).dense(part));
                items.for_each(|item| array.push_element(cx, item.present().into()));
            });
        }
        Ok(())
    }
}
