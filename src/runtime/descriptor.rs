//! Property descriptors, and defining properties by them.

use super::{Handle, Key, Result, Runtime};
use crate::heap::*;
use crate::operations::can_gain;

/// Any field may be absent, except in the descriptor of a property that exists.
#[derive(Clone, Copy)]
pub struct Descriptor {
    pub value: Option<Handle>,
    pub writable: Option<bool>,
    pub get: Option<Handle>,
    pub set: Option<Handle>,
    pub enumerable: Option<bool>,
    pub configurable: Option<bool>,
}

impl Descriptor {
    pub const EMPTY: Self = Descriptor {
        value: None,
        writable: None,
        get: None,
        set: None,
        enumerable: None,
        configurable: None,
    };

    pub fn data(value: Handle, attrs: Attrs) -> Self {
        Descriptor {
            value: Some(value),
            writable: Some(attrs.has(Attrs::WRITABLE)),
            ..Self::generic(attrs)
        }
    }

    /// With only `enumerable` and `configurable`.
    pub fn generic(attrs: Attrs) -> Self {
        let (enumerable, configurable) =
            (attrs.has(Attrs::ENUMERABLE), attrs.has(Attrs::CONFIGURABLE));
        Descriptor { enumerable: Some(enumerable), configurable: Some(configurable), ..Self::EMPTY }
    }

    pub fn is_accessor(&self) -> bool {
        self.get.is_some() || self.set.is_some()
    }

    pub fn is_data(&self) -> bool {
        self.value.is_some() || self.writable.is_some()
    }

    pub fn is_enumerable(&self) -> bool {
        self.enumerable == Some(true)
    }

    pub fn is_configurable(&self) -> bool {
        self.configurable == Some(true)
    }

    /// With an absent field as `false`.
    #[inline(always)]
    pub fn attrs(&self) -> Attrs {
        Attrs::NONE
            .set(Attrs::WRITABLE, self.writable == Some(true))
            .set(Attrs::ENUMERABLE, self.is_enumerable())
            .set(Attrs::CONFIGURABLE, self.is_configurable())
    }

    /// The whole descriptor of a property that was `current`, after this change.
    #[inline(always)]
    pub fn applied_to(self, current: Option<Descriptor>) -> Self {
        let old = current.unwrap_or(Self::EMPTY);
        let flag = |new: Option<bool>, old| new.or(old).or(Some(false));
        let handle = |new: Option<Handle>, old| new.or(old).or(Some(Handle::UNDEFINED));
        let (enumerable, configurable) =
            (flag(self.enumerable, old.enumerable), flag(self.configurable, old.configurable));
        let common = Descriptor { enumerable, configurable, ..Self::EMPTY };
        if self.is_accessor() || (old.is_accessor() && !self.is_data()) {
            Descriptor { get: handle(self.get, old.get), set: handle(self.set, old.set), ..common }
        } else {
            Descriptor {
                value: handle(self.value, old.value),
                writable: flag(self.writable, old.writable),
                ..common
            }
        }
    }

    #[inline(always)]
    fn from_property<'gc>(cx: Ctx<'gc>, property: Property<'gc>) -> Self {
        match property.accessor() {
            Some(pair) => Descriptor {
                get: Some(cx.root(pair.get)),
                set: Some(cx.root(pair.set)),
                ..Self::generic(property.attrs)
            },
            None => Self::data(cx.root(property.value), property.attrs),
        }
    }

    #[inline(always)]
    fn to_property(self, cx: Ctx<'_>) -> Property<'_> {
        let value = |handle: Option<Handle>| cx.value(handle.unwrap_or(Handle::UNDEFINED));
        let attrs = self.attrs();
        match self.is_accessor() {
            true => Property::with_accessors(cx, value(self.get), value(self.set), attrs),
            false => Property::data(value(self.value), attrs),
        }
    }
}

impl Runtime {
    #[inline]
    pub fn own_property(&mut self, object: Handle, key: impl ToKey) -> Result<Option<Descriptor>> {
        self.own_property_at(object, self.key(key))
    }

    fn own_property_at(&mut self, object: Handle, key: Key) -> Result<Option<Descriptor>> {
        if self.is_exotic(object) {
            return self.exotic(object, |rt, kind| kind.own_property(rt, object, key));
        }
        let own = self.enter(
            #[inline(always)]
            |cx| {
                Some(Descriptor::from_property(
                    cx,
                    cx.object(object).own_property(cx, cx.key(key))?,
                ))
            },
        );
        if own.is_some_and(|own| own.is_accessor()) && self.reveal_stack(object, key)? {
            return self.nested(|rt| rt.own_property_at(object, key));
        }
        Ok(own)
    }

    /// Whether the object has an own property `key` that is enumerable.
    pub fn is_enumerable(&mut self, object: Handle, key: Key) -> Result<bool> {
        if self.is_exotic(object) {
            return Ok(self.own_property(object, key)?.is_some_and(|own| own.is_enumerable()));
        }
        Ok(self.enter(|cx| {
            cx.object(object)
                .own_property(cx, cx.key(key))
                .is_some_and(|own| own.attrs.has(Attrs::ENUMERABLE))
        }))
    }

    /// Defines an ordinary, enumerable property without running setters. A refusal throws.
    #[inline]
    pub fn create_property(
        &mut self,
        object: Handle,
        key: impl ToKey,
        value: Handle,
    ) -> Result<()> {
        self.define(object, key, Descriptor::data(value, Attrs::DEFAULT))
    }

    /// As `Object.defineProperty`: a refusal throws.
    pub fn define(&mut self, object: Handle, key: impl ToKey, change: Descriptor) -> Result<()> {
        let key = self.key(key);
        if self.try_define(object, key, change)? {
            return Ok(());
        }
        let name = self.describe_key(key);
        let is_own = self.enter(|cx| cx.object(object).own_property(cx, cx.key(key)).is_some());
        Err(self.type_error(match self.class_of(object) {
            Some(Class::Proxy) => {
                format!("'defineProperty' on proxy: trap returned falsish for property '{name}'")
            }
            _ if is_own => format!("Cannot redefine property: {name}"),
            _ => format!("Cannot define property {name}, object is not extensible"),
        }))
    }

    pub fn try_define(&mut self, object: Handle, key: Key, change: Descriptor) -> Result<bool> {
        self.grow_if_overdue(object)?;
        let is_done = self.enter(|cx| {
            let (object, key) = (cx.object(object), cx.key(key));
            let is_simple = !object.class().is_exotic()
                && !object.has(Flags::NOT_EXTENSIBLE | Flags::INTRINSIC)
                && !object.is_virtual(cx, key);
            is_simple.then(|| object.materialize(cx))?;
            match object.locate(cx, key) {
                None => cx.meter.affords(object.bytes_to_put(key)).then(|| {
                    let Property { value, attrs } = change.to_property(cx);
                    object.add(cx, key, value, attrs);
                }),
                Some(Location { slot, attrs }) => {
                    let keeps_attrs = ![change.writable, change.enumerable, change.configurable]
                        .contains(&Some(false));
                    let value = change.value.filter(|_| keeps_attrs && attrs == Attrs::DEFAULT)?;
                    object.flag(Flags::TOUCHED);
                    object.set_slot(cx, slot, cx.value(value));
                    Some(())
                }
            }
        });
        if is_done.is_some() { Ok(true) } else { self.redefine(object, key, change) }
    }

    #[inline]
    pub(super) fn grow_if_overdue(&mut self, object: Handle) -> Result<()> {
        if self.enter(|cx| cx.object(object).shape().is_overdue()) {
            self.reserve(self.enter(|cx| cx.object(object).shape().slot_count()) as usize * 12)?;
            self.until_stopped(|rt| rt.enter(|cx| cx.object(object).shape().grow_index(cx)))?;
        }
        Ok(())
    }

    fn redefine(&mut self, object: Handle, key: Key, change: Descriptor) -> Result<bool> {
        let (class, is_virtual) = self
            .enter(|cx| (cx.object(object).class(), cx.object(object).is_virtual(cx, cx.key(key))));
        if class.is_exotic() {
            return self.exotic(object, |rt, kind| kind.define(rt, object, key, change));
        }
        if class == Class::Array && is_virtual && key.as_index().is_none() {
            return self.define_array_length(object, change);
        }
        let current = self.own_property(object, key)?;
        if class == Class::TypedArray && is_virtual {
            let keeps_attrs =
                ![change.writable, change.enumerable, change.configurable].contains(&Some(false));
            let is_allowed = current.is_some() && keeps_attrs && !change.is_accessor();
            if let (true, Some(value)) = (is_allowed, change.value) {
                self.set_typed_element(object, key.as_index(), value)?;
            }
            return Ok(is_allowed);
        }
        let is_extensible = self.enter(|cx| can_gain(cx.object(object), cx.key(key)));
        if !self.allows_change(is_extensible, current, change)? {
            return Ok(false);
        }
        // What a string computes is fixed, so an allowed change to it changes nothing.
        if !(class == Class::String
            && is_virtual
            && current.is_some_and(|old| old.writable == Some(false) && !old.is_configurable()))
        {
            self.reserve(self.enter(|cx| cx.object(object).bytes_to_put(cx.key(key))))?;
            self.enter(|cx| {
                cx.object(object).put(cx, cx.key(key), change.applied_to(current).to_property(cx))
            });
        }
        Ok(true)
    }

    /// Whether a property that is `current` may be defined as `change` says.
    pub(super) fn allows_change(
        &mut self,
        is_extensible: bool,
        current: Option<Descriptor>,
        change: Descriptor,
    ) -> Result<bool> {
        let Some(old) = current.filter(|old| !old.is_configurable()) else {
            return Ok(current.is_some() || is_extensible);
        };
        let changes_kind = if old.is_accessor() { change.is_data() } else { change.is_accessor() };
        if change.is_configurable()
            || changes_kind
            || change.enumerable.is_some_and(|new| new != old.is_enumerable())
        {
            return Ok(false);
        }
        if old.writable == Some(true) {
            return Ok(true);
        }
        for pair in [change.value.zip(old.value), change.get.zip(old.get), change.set.zip(old.set)]
        {
            if let Some((new, old)) = pair
                && !self.same_value(new, old)?
            {
                return Ok(false);
            }
        }
        Ok(change.writable != Some(true))
    }

    fn define_array_length(&mut self, array: Handle, mut change: Descriptor) -> Result<bool> {
        let mut wanted = None;
        if let Some(value) = change.value {
            let length = self.to_u32(value)?;
            if f64::from(length) != self.to_number(value)? {
                return Err(self.range_error("Invalid array length"));
            }
            (wanted, change.value) = (Some(length), Some(Handle::index(length.into())));
        }
        let current = self.own_property(array, Key::LENGTH)?;
        if !self.allows_change(false, current, change)? {
            return Ok(false);
        }
        Ok(self.enter(|cx| {
            let array = cx.object(array);
            if change.writable == Some(false) {
                array.flag(Flags::FIXED_LENGTH);
            }
            wanted.is_none_or(|length| array.resize(cx, length))
        }))
    }

    /// Reads a descriptor from an object such as `{ value, writable }`.
    pub fn read_descriptor(&mut self, object: Handle) -> Result<Descriptor> {
        if !object.is_object() {
            return Err(self.refuse("Property description must be an object", object));
        }
        let field = |rt: &mut Self, name: Key| {
            let inert = rt.enter(|cx| match cx.object(object).lookup(cx, cx.key(name)) {
                Lookup::Found { property, .. } => Some(Some(cx.root(property.data_value()?))),
                Lookup::Missing => Some(None),
                Lookup::Exotic(_) => None,
            });
            match inert {
                Some(field) => Ok(field),
                None => rt.has(object, name)?.then(|| rt.get(object, name)).transpose(),
            }
        };
        let flag = |rt: &mut Self, name| Ok(field(rt, name)?.map(|value| rt.is_truthy(value)));
        let function = |rt: &mut Self, name, complaint| match field(rt, name)? {
            Some(value) if !value.is_undefined() && !rt.is_callable(value) => {
                Err(rt.refuse(complaint, value))
            }
            other => Ok(other),
        };
        let descriptor = Descriptor {
            enumerable: flag(self, Key::ENUMERABLE)?,
            configurable: flag(self, Key::CONFIGURABLE)?,
            value: field(self, Key::VALUE)?,
            writable: flag(self, Key::WRITABLE)?,
            get: function(self, Key::GET, "Getter must be a function")?,
            set: function(self, Key::SET, "Setter must be a function")?,
        };
        if descriptor.is_accessor() && descriptor.is_data() {
            return Err(self.type_error(
                "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute",
            ));
        }
        Ok(descriptor)
    }

    /// The descriptor as scripts see it.
    pub fn descriptor_object(&mut self, descriptor: Descriptor) -> Result<Handle> {
        let object = self.new_object();
        let Descriptor { value, writable, get, set, enumerable, configurable } = descriptor;
        let [writable, enumerable, configurable] =
            [writable, enumerable, configurable].map(|flag| flag.map(Handle::bool));
        let names =
            [Key::VALUE, Key::WRITABLE, Key::GET, Key::SET, Key::ENUMERABLE, Key::CONFIGURABLE];
        for (name, field) in
            names.into_iter().zip([value, writable, get, set, enumerable, configurable])
        {
            if let Some(field) = field {
                self.create_property(object, name, field)?;
            }
        }
        Ok(object)
    }
}
