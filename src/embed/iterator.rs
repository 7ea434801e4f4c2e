//! Rust iterators as script iterators.

use super::{Context, Function, Reply, Result, Value};
use crate::builtins::ITERATOR_PROTOTYPE;
use crate::heap::{Attrs, Class, Intrinsic};
use crate::runtime::{Descriptor, Handle, Key, Runtime};
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

/// An item or the end, which a script gets as `{ value, done }`. `R` is the item's [`Reply`] shape.
pub(super) struct Step<T, R>(Option<T>, PhantomData<fn() -> R>);

impl<T, R> Step<T, R> {
    pub fn new(item: Option<T>) -> Self {
        Step(item, PhantomData)
    }
}

impl<T: Reply<R>, R> Reply<Step<T, R>> for Step<T, R> {
    fn reply(self, rt: &mut Runtime) -> Result<Handle> {
        let value = self.0.map(|item| item.reply(rt)).transpose()?;
        Ok(rt.iterator_result(value.unwrap_or(Handle::UNDEFINED), value.is_none()))
    }
}

impl Context {
    /// Makes an object for `for...of`, with the iterator helpers. Each item is a [`Reply`], and is
    /// made when the script asks for it. The Rust iterator is dropped when the loop is left.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let squares = vm.iterator((1_u32..).map(|n| n * n))?;
    /// vm.set_global("squares", squares)?;
    /// assert_eq!(vm.eval::<Vec<u32>>("squares.take(3).toArray()")?, [1, 4, 9]);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn iterator<I, R: 'static>(&mut self, items: I) -> Result<Value>
    where
        I: IntoIterator<Item: Reply<R>, IntoIter: Send + 'static>,
    {
        let rest = Arc::new(Mutex::new(Some(items.into_iter())));
        self.iterator_with(&ITERATOR_PROTOTYPE, |vm, name, goes_on| {
            let rest = rest.clone();
            vm.function::<_, _, Step<I::Item, R>>(name, move || {
                let mut rest = rest.lock().unwrap_or_else(PoisonError::into_inner);
                let item = rest.as_mut().filter(|_| goes_on).and_then(Iterator::next);
                rest.take_if(|_| item.is_none());
                Step::<_, R>::new(item)
            })
        })
    }

    /// An object whose `next` and `return` are made by `method`, which is told if it goes on.
    pub(super) fn iterator_with(
        &mut self,
        prototype: &'static Intrinsic,
        method: impl Fn(&mut Context, &str, bool) -> Result<Function>,
    ) -> Result<Value> {
        let methods = (method(self, "next", true)?, method(self, "return", false)?);
        self.apply(&Value::UNDEFINED, methods, |rt, _, methods| {
            let iterator = rt.new_instance(Class::Plain, rt.intrinsic(prototype), &[]);
            for (key, &method) in [Key::NEXT, Key::RETURN].into_iter().zip(methods) {
                rt.define(iterator, key, Descriptor::data(method, Attrs::HIDDEN))?;
            }
            Ok(iterator)
        })
    }
}
