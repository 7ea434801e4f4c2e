//! Reading, assigning, finding and deleting properties, on any values.

use super::{Abort, Descriptor, Handle, Key, Result, Runtime};
use crate::heap::*;
use crate::operations::{Assignment, plan_assignment, resolve};

/// How far an operation got without running script.
enum Found {
    Value(Handle),
    Getter(Handle),
    Exotic(Handle),
    NoBase,
}

/// An [`Assignment`] that has been made, or else what is left of it for the driver.
enum Store {
    Done,
    Refused,
    Setter(Handle),
    Exotic(Handle),
    Typed,
    Define,
}

fn find<'gc>(cx: Ctx<'gc>, base: Value<'gc>, key: PropertyKey<'gc>) -> Found {
    if let Some(string) = base.as_string() {
        if key == cx.key(Key::LENGTH) {
            return Found::Value(Handle::index(string.len() as u64));
        }
        if let Some(unit) = key.as_index().and_then(|index| string.units(cx).get(index as usize)) {
            return Found::Value(cx.root(Str::from_unit(cx, unit)));
        }
    }
    let Some(start) = base.lookup_start(cx) else { return Found::NoBase };
    if let Some(value) = resolve::cached_data(cx, start, key) {
        return Found::Value(cx.root(value));
    }
    match start.lookup(cx, key) {
        Lookup::Missing => Found::Value(Handle::UNDEFINED),
        Lookup::Exotic(holder) => Found::Exotic(cx.root(holder)),
        Lookup::Found { property, .. } => match property.accessor() {
            Some(accessor) if accessor.get.is_undefined() => Found::Value(Handle::UNDEFINED),
            Some(accessor) => Found::Getter(cx.root(accessor.get)),
            None => Found::Value(cx.root(property.value)),
        },
    }
}

fn store<'gc>(
    cx: Ctx<'gc>,
    start: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
    receiver: Value<'gc>,
) -> Store {
    match plan_assignment(cx, start.paid_chain(cx), key, receiver) {
        Assignment::Overwrite(old) => {
            receiver.as_object().inspect(|holder| holder.put(cx, key, Property { value, ..old }));
            Store::Done
        }
        Assignment::Ignore => Store::Done,
        Assignment::Add | Assignment::Define => Store::Define,
        Assignment::Refuse => Store::Refused,
        Assignment::Setter(setter) => Store::Setter(cx.root(setter)),
        Assignment::Exotic(holder) => Store::Exotic(cx.root(holder)),
        Assignment::TypedElement => Store::Typed,
    }
}

impl Runtime {
    #[inline(always)]
    pub fn key(&self, key: impl ToKey) -> Key {
        self.enter(|cx| key.to_rooted_key(cx))
    }

    /// `base[key]`, where `base` may be a primitive.
    #[inline]
    pub fn get(&mut self, base: Handle, key: impl ToKey) -> Result<Handle> {
        self.get_for(base, self.key(key), base)
    }

    /// `base[key]`, with `receiver` as a getter's `this`.
    pub fn get_for(&mut self, base: Handle, key: Key, receiver: Handle) -> Result<Handle> {
        if let Some(index) = key.as_index() {
            let element = self
                .enter(|cx| Some(cx.root(cx.value(base).as_object()?.element(index as usize)?)));
            if let Some(element) = element {
                return Ok(element);
            }
            self.flatten(base)?;
        }
        match self.enter(|cx| find(cx, cx.value(base), cx.key(key))) {
            Found::Value(value) => Ok(value),
            Found::Getter(getter) => self.call_closure_on(getter, receiver, &[]),
            Found::Exotic(holder) => {
                self.exotic(holder, |rt, kind| kind.get(rt, holder, key, receiver))
            }
            Found::NoBase => Err(self.no_base(base, "read", Some(key))),
        }
    }

    /// The error for a property of `undefined` or `null`.
    #[cold]
    pub(super) fn no_base(&mut self, base: Handle, verb: &str, key: Option<Key>) -> Abort {
        let doing = if verb == "set" { "setting" } else { "reading" };
        let key = key.map(|key| self.describe_key(key));
        if let Some(message) = self.cannot_destructure(base, key.as_deref()) {
            return self.type_error(message);
        }
        let which = key.map(|key| format!(" ({doing} '{key}')")).unwrap_or_default();
        self.type_error(format_args!("Cannot {verb} properties of {}{which}", self.describe(base)))
    }

    /// A property that is a function, or else nullish.
    pub fn get_method(&mut self, base: Handle, key: impl ToKey) -> Result<Option<Handle>> {
        let method = self.get(base, key)?;
        if method.is_nullish() { Ok(None) } else { self.require_callable(method).map(Some) }
    }

    /// The `length` of something that is like an array.
    #[inline]
    pub fn length_of(&mut self, object: Handle) -> Result<u64> {
        match self.enter(|cx| cx.value(object).as_instance(Class::Array).map(Object::array_length))
        {
            Some(length) => Ok(length.into()),
            None => self.get(object, Key::LENGTH).and_then(|length| self.to_length(length)),
        }
    }

    /// `base[key] = value` as strict code does it: a refusal throws.
    #[inline]
    pub fn set(&mut self, base: Handle, key: impl ToKey, value: Handle) -> Result<()> {
        let key = self.key(key);
        if self.try_set(base, key, value, base)? { Ok(()) } else { Err(self.cannot_set(base, key)) }
    }

    #[cold]
    pub(super) fn cannot_set(&mut self, base: Handle, key: Key) -> Abort {
        let (name, shown) = (self.describe_key(key), self.describe_holder(base));
        let message = self.enter(|cx| {
            let start = cx.value(base).lookup_start(cx);
            let kind = cx.key(Key::type_name(cx.value(base).type_name())).describe(cx);
            let is_character = base.is_string() && key.as_index().is_some();
            match start.map_or(Lookup::Missing, |start| start.lookup(cx, cx.key(key))) {
                Lookup::Exotic(holder) if holder.class() == Class::Proxy => {
                    format!("'set' on proxy: trap returned falsish for property '{name}'")
                }
                Lookup::Found { property, .. } if property.accessor().is_some() => {
                    format!("Cannot set property {name} of {shown} which has only a getter")
                }
                Lookup::Found { property, .. } if !property.attrs.has(Attrs::WRITABLE) => {
                    format!("Cannot assign to read only property '{name}' of {kind} '{shown}'")
                }
                _ if is_character || self.is_exotic(base) => {
                    format!("Cannot assign to read only property '{name}' of {kind} '{shown}'")
                }
                _ if base.is_object() => {
                    format!("Cannot add property {name}, object is not extensible")
                }
                _ => format!("Cannot create property '{name}' on {kind} '{shown}'"),
            }
        });
        self.type_error(message)
    }

    /// Assigns, with `receiver` as a setter's `this` and as what gains the property.
    pub fn try_set(
        &mut self,
        base: Handle,
        key: Key,
        value: Handle,
        receiver: Handle,
    ) -> Result<bool> {
        if base.is_nullish() {
            return Err(self.no_base(base, "set", Some(key)));
        }
        let start = self.to_object(base)?;
        match self.enter(|cx| {
            store(cx, cx.object(start), cx.key(key), cx.value(value), cx.value(receiver))
        }) {
            Store::Done => Ok(true),
            Store::Refused => Ok(false),
            Store::Setter(setter) => self.call(setter, receiver, &[value]).map(|_| true),
            Store::Exotic(holder) => {
                self.exotic(holder, |rt, kind| kind.set(rt, holder, key, value, receiver))
            }
            Store::Typed => self.set_typed_element(receiver, key.as_index(), value).map(|()| true),
            Store::Define if !receiver.is_object() => Ok(false),
            Store::Define => match self.own_property(receiver, key)? {
                Some(own) if own.writable != Some(true) => Ok(false),
                Some(_) => self.try_define(
                    receiver,
                    key,
                    Descriptor { value: Some(value), ..Descriptor::EMPTY },
                ),
                None => self.try_define(receiver, key, Descriptor::data(value, Attrs::DEFAULT)),
            },
        }
    }

    /// Gives an ordinary object this property, whatever it had. No setter runs, and nothing is refused.
    pub fn put(&mut self, object: Handle, key: Key, value: Handle) -> Result<()> {
        self.reserve(self.enter(|cx| cx.object(object).bytes_to_put(cx.key(key))))?;
        self.enter(|cx| {
            cx.object(object).put(cx, cx.key(key), Property::data(cx.value(value), Attrs::DEFAULT));
        });
        Ok(())
    }

    /// Converts a value to the bits of an element, which may run script.
    pub fn encode_element(&mut self, element: ElementType, value: Handle) -> Result<u64> {
        let numeric = if element.is_bigint() {
            self.to_bigint(value)?
        } else {
            Handle::number(self.to_number(value)?)
        };
        Ok(self
            .enter(|cx| element.encode(cx.value(numeric)))
            .expect("converted to the element's type"))
    }

    pub fn set_typed_element(
        &mut self,
        array: Handle,
        index: Option<u32>,
        value: Handle,
    ) -> Result<()> {
        let raw = self.encode_element(self.enter(|cx| cx.object(array).element_type()), value)?;
        if let Some(index) = index {
            self.enter(|cx| cx.object(array).set_typed_element(index as usize, raw));
        }
        Ok(())
    }

    /// `key in object`
    pub fn has(&mut self, object: Handle, key: impl ToKey) -> Result<bool> {
        let key = self.key(key);
        let found = self.enter(|cx| match cx.object(object).lookup(cx, cx.key(key)) {
            Lookup::Found { .. } => Ok(true),
            Lookup::Missing => Ok(false),
            Lookup::Exotic(holder) => Err(cx.root(holder)),
        });
        found.or_else(|holder| self.exotic(holder, |rt, kind| kind.has(rt, holder, key)))
    }

    /// `delete object[key]` as strict code does it: a refusal throws.
    pub fn delete(&mut self, object: Handle, key: impl ToKey) -> Result<()> {
        let key = self.key(key);
        if self.try_delete(object, key)? {
            return Ok(());
        }
        let (key, object) = (self.describe_key(key), self.describe_holder(object));
        Err(self.type_error(format_args!("Cannot delete property '{key}' of {object}")))
    }

    pub fn try_delete(&mut self, object: Handle, key: Key) -> Result<bool> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.delete(rt, object, key));
        }
        Ok(self.enter(|cx| cx.object(object).try_remove(cx, cx.key(key))))
    }
}
