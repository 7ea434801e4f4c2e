//! Operations on a whole object, and the objects that define every operation for themselves.

use super::module::Namespace;
use super::proxy::Proxy;
use super::{Descriptor, Handle, Key, Result, Runtime};
use crate::budget;
use crate::heap::{Attrs, Class, Core, Flags, Object, Property};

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

/// What listing a key costs: its entry, its handle, and the string that may be made for it.
const BYTES_PER_KEY: usize = 72;
/// Listing a key takes as long as passing over this many units of text.
const WORK_PER_KEY: usize = 16;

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
            let buffer =
                (object.class() == Class::TypedArray).then(|| object.internal(0).as_object());
            let may_grow =
                buffer.flatten().is_some_and(|buffer| !buffer.internal(1).is_undefined());
            if !may_grow {
                object.prevent_extensions(cx);
            }
            !may_grow
        }))
    }

    /// `Object.seal`, or `Object.freeze` if `freezes`.
    pub fn seal(&mut self, object: Handle, freezes: bool) -> Result<()> {
        let lost = Attrs::CONFIGURABLE.set(Attrs::WRITABLE, freezes);
        if self.enter(|cx| cx.object(object).close_shape(cx, lost)) {
            return Ok(());
        }
        if !self.try_prevent_extensions(object)? {
            return Err(
                self.type_error(format_args!("Cannot seal or freeze {}", self.describe(object)))
            );
        }
        for key in self.own_keys(object)? {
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

    /// Every own key: indices, then strings, then symbols.
    pub fn own_keys(&mut self, object: Handle) -> Result<Vec<Key>> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.own_keys(rt, object));
        }
        let count = self.prepare_to_list_keys(object)?;
        self.count_in_scope(count * size_of::<Key>())?;
        self.lengthy(count * WORK_PER_KEY, |rt| {
            rt.enter(|cx| {
                let keys = cx.object(object).own_keys(cx);
                keys.iter().inspect(|_| budget::step()).map(|&(key, _)| cx.root_key(key)).collect()
            })
        })
    }

    fn prepare_to_list_keys(&mut self, object: Handle) -> Result<usize> {
        let count = self.enter(|cx| cx.object(object).own_key_bound());
        self.spend(count)?;
        self.reserve(count.saturating_mul(BYTES_PER_KEY)).map(|()| count)
    }

    /// What `Object.keys` lists, as an array of strings that must not be changed or shown to a
    /// script: objects of one shape share it.
    pub fn enumerable_keys(&mut self, object: Handle) -> Result<Handle> {
        if self.is_exotic(object) {
            let list = self.new_array(&[])?;
            for key in self.own_keys(object)?.into_iter().filter(|key| !key.is_symbol()) {
                self.turn(|rt| match rt.own_property(object, key)? {
                    Some(own) if own.is_enumerable() => rt.push(list, rt.key_value(key)),
                    _ => Ok(()),
                })?;
            }
            return Ok(list);
        }
        let count = self.prepare_to_list_keys(object)?;
        self.lengthy(count * WORK_PER_KEY, |rt| {
            rt.enter(|cx| {
                let object = cx.object(object);
                let list = || {
                    let mut keys = object.own_keys(cx);
                    keys.retain(|(key, attrs)| {
                        budget::step();
                        attrs.has(Attrs::ENUMERABLE) && key.as_symbol().is_none()
                    });
                    let list = Object::with_elements(
                        cx,
                        Class::Array,
                        cx.array_shape(),
                        &[],
                        [].into_iter(),
                        keys.len(),
                    );
                    for (key, _) in keys {
                        budget::step();
                        list.push_element(cx, key.to_value(cx));
                    }
                    list.into()
                };
                let is_shared = object.class() == Class::Plain && !object.shape().is_dictionary;
                cx.root(if is_shared {
                    object.shape().key_list.get_or_make(cx, list)
                } else {
                    list()
                })
            })
        })
    }

    /// Defines on `target` the own enumerable properties of `source`, less those in `except`.
    pub fn copy_properties(
        &mut self,
        target: Handle,
        source: Handle,
        except: &[Key],
    ) -> Result<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = self.to_object(source)?;
        let is_copied = self.enter(|cx| {
            let except: smallvec::SmallVec<[_; 8]> =
                except.iter().map(|&key| cx.key(key)).collect();
            cx.object(target).copy_plainly(cx, cx.object(source), &except)
        });
        if is_copied {
            return self.spend(1 + except.len());
        }
        for key in self.own_keys(source)? {
            self.turn(|rt| {
                rt.spend(except.len() / 16)?;
                let is_left_out =
                    rt.enter(|cx| except.iter().any(|&other| cx.key(other) == cx.key(key)));
                if !is_left_out && rt.is_enumerable(source, key)? {
                    let value = rt.get(source, key)?;
                    rt.create_property(target, key, value)?;
                }
                Ok(())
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
