//! Operations on a whole object, and the objects that define every operation for themselves.

use super::module::Namespace;
use super::proxy::Proxy;
use super::scope::Escape;
use super::{Descriptor, Handle, Key, Result, Runtime};
use crate::heap::{Attrs, Class, Core, Field, Flags, Property};

/// The operations of a class for which [`Class::is_exotic`] holds.
pub(super) trait Exotic {
    fn prototype_of(&self, rt: &mut Runtime, object: Handle) -> Result<Handle>;
    fn set_prototype(&self, rt: &mut Runtime, object: Handle, prototype: Handle) -> Result<bool>;
    fn is_extensible(&self, rt: &mut Runtime, object: Handle) -> Result<bool>;
    fn prevent_extensions(&self, rt: &mut Runtime, object: Handle) -> Result<bool>;
    fn own_property(
        &self,
        rt: &mut Runtime,
        object: Handle,
        key: Key,
    ) -> Result<Option<Descriptor>>;
    fn define(
        &self,
        rt: &mut Runtime,
        object: Handle,
        key: Key,
        change: Descriptor,
    ) -> Result<bool>;
    fn has(&self, rt: &mut Runtime, object: Handle, key: Key) -> Result<bool>;
    fn get(&self, rt: &mut Runtime, object: Handle, key: Key, receiver: Handle) -> Result<Handle>;
    fn set(
        &self,
        rt: &mut Runtime,
        object: Handle,
        key: Key,
        value: Handle,
        receiver: Handle,
    ) -> Result<bool>;
    fn delete(&self, rt: &mut Runtime, object: Handle, key: Key) -> Result<bool>;
    fn own_keys(&self, rt: &mut Runtime, object: Handle) -> Result<Vec<Key>>;
}

impl Runtime {
    #[inline]
    pub fn is_exotic(&self, value: Handle) -> bool {
        self.class_of(value).is_some_and(Class::is_exotic)
    }

    #[inline(always)]
    pub(super) fn exotic<T>(
        &mut self,
        object: Handle,
        work: impl FnOnce(&mut Self, &dyn Exotic) -> Result<T>,
    ) -> Result<T> {
        let kind: &dyn Exotic =
            if self.is_instance(object, Class::Proxy) { &Proxy } else { &Namespace };
        self.spend(1)?;
        self.nested(|rt| work(rt, kind))
    }

    /// An object or null.
    pub fn prototype_of(&mut self, object: Handle) -> Result<Handle> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.prototype_of(rt, object));
        }
        Ok(self.enter(|cx| cx.root(cx.object(object).shape().prototype)))
    }

    /// Shows `visit` an object and its prototypes, a turn each, until it answers. `start` may be null.
    pub(super) fn search_chain<T: Escape>(
        &mut self,
        start: Handle,
        mut visit: impl FnMut(&mut Self, Handle) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        // Only a proxy can close a cycle of prototypes.
        const MAX_PROXIES: u32 = 100_000;
        let (current, mut proxies) = (self.variable(start), 0);
        while self.enter(|cx| cx.read(current).is_object()) {
            let answer = self.turn(|rt| {
                let holder = rt.read(current);
                proxies += u32::from(rt.is_exotic(holder));
                if proxies > MAX_PROXIES {
                    return Err(rt.stack_overflow());
                }
                let answer = visit(rt, holder)?;
                if answer.is_none() {
                    let parent = rt.prototype_of(holder)?;
                    rt.assign(current, parent);
                }
                Ok(answer)
            })?;
            if answer.is_some() {
                return Ok(answer);
            }
        }
        Ok(None)
    }

    /// `prototype` is an object or null.
    pub fn try_set_prototype(&mut self, object: Handle, prototype: Handle) -> Result<bool> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.set_prototype(rt, object, prototype));
        }
        Ok(self.enter(|cx| {
            let (object, prototype) = (cx.object(object), cx.value(prototype));
            if object.shape().prototype == prototype {
                return true;
            }
            // A proxy's own shape has no prototype, which ends the search there.
            let mut chain = prototype.as_object().into_iter().flat_map(|it| it.paid_chain(cx));
            let is_refused = object.has(Flags::NOT_EXTENSIBLE)
                || object == cx.core(Core::ObjectPrototype)
                || chain.any(|ancestor| ancestor == object);
            if !is_refused {
                object.set_prototype(cx, prototype);
            }
            !is_refused
        }))
    }

    pub fn is_extensible(&mut self, object: Handle) -> Result<bool> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.is_extensible(rt, object));
        }
        Ok(self.enter(|cx| !cx.object(object).has(Flags::NOT_EXTENSIBLE)))
    }

    pub fn try_prevent_extensions(&mut self, object: Handle) -> Result<bool> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.prevent_extensions(rt, object));
        }
        Ok(self.enter(|cx| {
            let object = cx.object(object);
            // A view of a resizable buffer could gain elements afterwards.
            let buffer = (object.class() == Class::TypedArray)
                .then(|| object.field(Field::VIEWED_BUFFER).as_object());
            let may_grow = buffer.flatten().is_some_and(|buffer| {
                !buffer.field(Field::MAXIMUM).is_undefined()
                    && (buffer.class() == Class::ArrayBuffer || object.tracks_length())
            });
            if !may_grow {
                object.prevent_extensions(cx);
            }
            !may_grow
        }))
    }

    /// `Object.seal`, or `Object.freeze` if `freezes`.
    pub fn seal(&mut self, object: Handle, freezes: bool) -> Result<()> {
        let lost = Attrs::CONFIGURABLE.set(Attrs::WRITABLE, freezes);
        let is_closed = self.enter(|cx| cx.object(object).close_shape(cx, lost));
        if !is_closed && !self.try_prevent_extensions(object)? {
            return Err(
                self.type_error(format_args!("Cannot seal or freeze {}", self.describe(object)))
            );
        }
        if self.is_instance(object, Class::Array) {
            self.enter(|cx| cx.object(object).seal_elements(freezes));
        }
        if is_closed {
            return Ok(());
        }
        let is_array = self.is_instance(object, Class::Array);
        for key in if is_array { self.keys_in_shape(object)? } else { self.own_keys(object)? } {
            self.turn(|rt| {
                rt.grow_if_overdue(object)?;
                let is_done = rt.enter(|cx| {
                    let (object, key) = (cx.object(object), cx.key(key));
                    let is_stored = object.class() == Class::Plain
                        || (object.class() == Class::Array && key.as_index().is_some());
                    let own = (is_stored && cx.meter.affords(object.bytes_to_put_sparsely()))
                        .then(|| object.own_property(cx, key))??;
                    object.put(cx, key, Property { attrs: own.attrs.set(lost, false), ..own });
                    Some(())
                });
                if is_done.is_some() {
                    return Ok(());
                }
                let mut change = Descriptor { configurable: Some(false), ..Descriptor::EMPTY };
                if freezes {
                    let Some(current) = rt.own_property(object, key)? else { return Ok(()) };
                    change.writable = current.writable.map(|_| false);
                }
                rt.define(object, key, change)
            })?;
        }
        Ok(())
    }

    /// `Array.isArray`, which sees through proxies.
    pub fn is_array(&mut self, value: Handle) -> Result<bool> {
        match self.class_of(value) {
            Some(Class::Proxy) => {
                self.require_unrevoked(value).map(|target| self.is_instance(target, Class::Array))
            }
            class => Ok(class == Some(Class::Array)),
        }
    }
}
