//! The elements of a list and the entries of an object, as serde asks for them.

use super::copying::Copying;
use super::name::NameReader;
use super::read::{Reader, is_not_data, simplify};
use crate::builtins::next_entry;
use crate::embed::entry::lift;
use crate::embed::{Error, Result};
use crate::heap::{Class, Cursor};
use crate::runtime::Handle;
use serde::de::{self, DeserializeSeed};
use std::any::type_name;

enum Source {
    Items(u64),
    Names(Handle),
    Table(Cursor),
}

pub(super) struct Entries<'a, 'b> {
    copy: &'a mut Copying<'b>,
    object: Handle,
    source: Source,
    /// The height of the handle stack between entries.
    height: usize,
    position: u64,
    is_finished: bool,
    /// Whether properties that are not data, such as methods, are left out.
    pub is_json: bool,
    key: Handle,
    value: Handle,
    /// What stands for `value` in JSON, if that has been asked.
    simple: Option<Handle>,
}

impl<'a, 'b> Entries<'a, 'b> {
    pub fn of(copy: &'a mut Copying<'b>, object: Handle, is_list: bool) -> Result<Self> {
        let source = lift(copy.rt, |rt| match rt.class_of(object) {
            Some(Class::Map | Class::Set) => Ok(Source::Table(Cursor::default())),
            _ if is_list => rt.length_of(object).map(Source::Items),
            _ => rt.enumerable_keys(object).map(Source::Names),
        })?;
        let height = copy.rt.enter(|cx| cx.handles.height());
        Ok(Entries {
            copy,
            object,
            source,
            height,
            position: 0,
            is_finished: false,
            is_json: false,
            key: Handle::UNDEFINED,
            value: Handle::UNDEFINED,
            simple: None,
        })
    }

    /// Refuses entries that the type had no place for.
    pub fn end(mut self) -> Result<()> {
        let taken = self.position;
        if self.advance()? {
            return Err(Error::conversion(format_args!("too many entries, expected {taken}")));
        }
        Ok(())
    }

    fn has_names(&self) -> bool {
        matches!(self.source, Source::Names(_))
    }

    /// Moves to the next entry, if there is one. As in JSON, an `undefined` property is none.
    fn advance(&mut self) -> Result<bool> {
        while !self.is_finished {
            let (rt, object, position) = (&mut *self.copy.rt, self.object, self.position);
            rt.enter(|cx| cx.handles.truncate(self.height));
            self.position += 1;
            let entry = lift(rt, |rt| match &mut self.source {
                Source::Items(length) if position >= *length => Ok(None),
                Source::Items(_) => Ok(Some((Handle::index(position), rt.get(object, position)?))),
                Source::Names(names) => {
                    let name = rt.enter(|cx| {
                        cx.object(*names).element(position as usize).map(|name| cx.root(name))
                    });
                    let Some(name) = name else { return Ok(None) };
                    let key = rt.to_key(name)?;
                    Ok(Some((name, rt.get(object, key)?)))
                }
                Source::Table(cursor) => Ok(next_entry(rt, object, cursor)),
            })?;
            let Some(entry) = entry else { break };
            (self.key, self.value) = entry;
            if !self.has_names() || !self.is_left_out()? {
                return Ok(true);
            }
        }
        self.is_finished = true;
        Ok(false)
    }

    fn is_left_out(&mut self) -> Result<bool> {
        if !self.is_json {
            return Ok(self.value.is_undefined());
        }
        let simple = lift(self.copy.rt, |rt| simplify(rt, self.value, Some(self.key)))?;
        self.simple = Some(simple);
        Ok(is_not_data(self.copy.rt, simple))
    }

    fn read_key<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let (value, key, is_name) = (self.key, Some(Handle::int(0)), self.has_names());
        self.copy.count(2 * size_of::<S::Value>())?;
        self.copy.deeper(|copy| match is_name {
            true => seed.deserialize(NameReader(Reader { copy, value, key, simple: None })),
            false => seed.deserialize(Reader { copy, value, key, simple: None }),
        })
    }

    /// Has `read` convert the present value.
    fn read_value<T>(&mut self, read: impl FnOnce(Reader) -> Result<T>) -> Result<T> {
        let is_table = matches!(self.source, Source::Table(_));
        let key = if is_table { Handle::index(self.position - 1) } else { self.key };
        // Twice its size, for the spare room of whatever collects it.
        self.copy.count(2 * size_of::<T>())?;
        let (value, simple) = (self.value, self.simple);
        self.copy.deeper(|copy| read(Reader { copy, value, key: Some(key), simple })).map_err(
            |error| match self.source {
                Source::Names(_) => {
                    error.within(self.copy.rt.enter(|cx| cx.string(self.key).excerpt(cx)))
                }
                _ => error.within(format_args!("[{}]", self.copy.rt.describe(self.key))),
            },
        )
    }
}

impl<'de> de::SeqAccess<'de> for Entries<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance()?.then(|| self.read_value(|reader| seed.deserialize(reader))).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        let Source::Items(length) = self.source else { return None };
        Some(length.saturating_sub(self.position).min(256) as usize)
    }
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.advance()?.then(|| self.read_key(seed)).transpose()
    }

    fn next_entry_seed<K: DeserializeSeed<'de>, V: DeserializeSeed<'de>>(
        &mut self,
        key: K,
        value: V,
    ) -> Result<Option<(K::Value, V::Value)>> {
        // A map of JSON values asks for a map, as one of functions does. Only its type tells.
        self.is_json |= type_name::<V::Value>().starts_with("serde_json::");
        let Some(key) = self.next_key_seed(key)? else { return Ok(None) };
        Ok(Some((key, self.next_value_seed(value)?)))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.read_value(|reader| seed.deserialize(reader))
    }
}
