//! Listing an object's own keys, and copying the properties that they name.

use super::{Handle, Key, Result, Runtime};
use crate::budget;
use crate::heap::{Attrs, Class, Object};

/// What listing a key costs: its entry, its handle, and the string that may be made for it.
const BYTES_PER_KEY: usize = 72;
/// Listing a key takes as long as passing over this many units of text.
const WORK_PER_KEY: usize = 16;

impl Runtime {
    /// Every own key: indices, then strings, then symbols.
    pub fn own_keys(&mut self, object: Handle) -> Result<Vec<Key>> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.own_keys(rt, object));
        }
        let count = self.prepare_to_list_keys(object, BYTES_PER_KEY)?;
        self.count_in_scope(count * size_of::<Key>())?;
        self.interruptible(count * WORK_PER_KEY, |rt| {
            rt.enter(|cx| {
                let keys = cx.object(object).each_own_key(cx);
                budget::paced(keys).map(|(key, _)| cx.root_key(key)).collect()
            })
        })
    }

    /// The own keys of an ordinary object that are in its shape, in the order of their adding.
    pub(super) fn keys_in_shape(&mut self, object: Handle) -> Result<Vec<Key>> {
        let count = self.enter(|cx| {
            cx.object(object).materialize(cx);
            cx.object(object).shape().slot_count() as usize
        });
        self.spend(count)?;
        self.count_in_scope(count.saturating_mul(BYTES_PER_KEY))?;
        self.interruptible(count * WORK_PER_KEY, |rt| {
            rt.enter(|cx| {
                let mut keys = Vec::new();
                cx.object(object).shape().list_public_entries(&mut keys);
                budget::paced(keys).map(|(key, _)| cx.root_key(key)).collect()
            })
        })
    }

    fn prepare_to_list_keys(&mut self, object: Handle, bytes_each: usize) -> Result<usize> {
        let count = self.enter(|cx| cx.object(object).own_key_bound());
        self.spend(count)?;
        self.reserve(count.saturating_mul(bytes_each)).map(|()| count)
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
        let has_indices = self.enter(|cx| cx.object(object).may_have_indices());
        let bytes_each = if has_indices { BYTES_PER_KEY } else { size_of::<Handle>() };
        let count = self.prepare_to_list_keys(object, bytes_each)?;
        self.interruptible(count * WORK_PER_KEY, |rt| {
            rt.enter(|cx| {
                let object = cx.object(object);
                let list = || {
                    let list = Object::with_elements(
                        cx,
                        Class::Array,
                        cx.array_shape(),
                        &[],
                        [].into_iter(),
                        count,
                    );
                    if object.may_have_indices() {
                        for (key, attrs) in budget::paced(object.each_own_key(cx)) {
                            if attrs.has(Attrs::ENUMERABLE) && key.as_symbol().is_none() {
                                list.push_element(cx, key.to_value(cx));
                            }
                        }
                    } else {
                        object.materialize(cx);
                        object
                            .shape()
                            .each_enumerable_name(|name| list.push_element(cx, name.into()));
                    }
                    list.into()
                };
                let is_shared = object.class() == Class::Plain && !object.shape().is_dictionary;
                cx.root(if is_shared {
                    object.shape().key_list.get_or_make(cx, || budget::suspended(list))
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
            cx.fast_paths.get() && cx.object(target).copy_plainly(cx, cx.object(source), &except)
        });
        if is_copied {
            // What listing the keys and copying them one by one would spend.
            let count = self.enter(|cx| cx.object(source).shape().slot_count()) as usize;
            return self.spend(count * (2 + except.len() / 16));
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
}
