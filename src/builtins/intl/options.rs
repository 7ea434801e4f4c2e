//! Reading a bag of options, and writing the one that `resolvedOptions` gives.

use crate::runtime::{Abort, Handle, Result, Runtime};
use std::ops::RangeInclusive;

/// No tag, code or name that means anything is longer.
const MAX_TEXT: usize = 1024;

/// An option that is one of a few strings.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name() == name)
    }
}

/// Declares enums that are a [`Choice`]. The first of each is its default.
macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $first:ident = $first_text:literal $(, $variant:ident = $text:literal)* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name {
            #[default]
            $first,
            $($variant,)*
        }

        impl $crate::builtins::intl::options::Choice for $name {
            const ALL: &'static [Self] = &[Self::$first, $(Self::$variant),*];

            fn name(self) -> &'static str {
                match self {
                    Self::$first => $first_text,
                    $(Self::$variant => $text,)*
                }
            }
        }
    )*};
}

choices! {
    Style { Long = "long", Short = "short", Narrow = "narrow" }
    /// Both are served by the same search.
    Matcher { BestFit = "best fit", Lookup = "lookup" }
}

/// A value as a string that is short enough to be a tag, a code or a name. `what` says which.
pub fn short_text(rt: &mut Runtime, value: Handle, what: &str) -> Result<String> {
    let text = rt.to_string(value)?;
    if rt.string_length(text) > MAX_TEXT {
        return Err(invalid(rt, what, text));
    }
    rt.spend(rt.string_length(text) / 16)?;
    Ok(rt.with_units(text, |units| units.to_string()))
}

#[cold]
pub fn invalid(rt: &mut Runtime, what: &str, value: Handle) -> Abort {
    rt.range_error(format_args!("Invalid {what}: {}", rt.describe(value)))
}

#[cold]
pub fn invalid_text(rt: &mut Runtime, what: &str, text: &str) -> Abort {
    invalid(rt, what, rt.string(text))
}

/// A whole number in `range`, unless the value is `undefined`.
pub fn bounded(
    rt: &mut Runtime,
    value: Handle,
    name: &str,
    range: RangeInclusive<i16>,
) -> Result<Option<i16>> {
    if value.is_undefined() {
        return Ok(None);
    }
    let (number, (least, most)) = (rt.to_number(value)?, range.into_inner());
    if !(f64::from(least)..=f64::from(most)).contains(&number) {
        return Err(rt.range_error(format_args!("{name} must be between {least} and {most}")));
    }
    Ok(Some(number as i16))
}

/// An object, or `undefined` for one with no properties.
#[derive(Clone, Copy)]
pub struct Options(Handle);

impl Options {
    pub fn new(rt: &mut Runtime, value: Handle) -> Result<Self> {
        if value.is_undefined() { Ok(value) } else { rt.require_object(value) }.map(Options)
    }

    /// The older constructors take a primitive for its wrapper.
    pub fn coerced(rt: &mut Runtime, value: Handle) -> Result<Self> {
        if value.is_undefined() { Ok(value) } else { rt.to_object(value) }.map(Options)
    }

    pub fn value(self, rt: &mut Runtime, name: &str) -> Result<Handle> {
        if self.0.is_undefined() { Ok(self.0) } else { rt.get(self.0, name) }
    }

    pub fn flag(self, rt: &mut Runtime, name: &str) -> Result<Option<bool>> {
        let value = self.value(rt, name)?;
        Ok((!value.is_undefined()).then(|| rt.is_truthy(value)))
    }

    pub fn text(self, rt: &mut Runtime, name: &str) -> Result<Option<String>> {
        let value = self.value(rt, name)?;
        (!value.is_undefined()).then(|| short_text(rt, value, name)).transpose()
    }

    /// A string that `parse` accepts.
    pub fn parsed<T>(
        self,
        rt: &mut Runtime,
        name: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.text(rt, name)? else { return Ok(None) };
        parse(&text).map(Some).ok_or_else(|| invalid_text(rt, name, &text))
    }

    pub fn choice<T: Choice>(self, rt: &mut Runtime, name: &str) -> Result<Option<T>> {
        self.among(rt, name, T::ALL)
    }

    pub fn choice_or_default<T: Choice + Default>(self, rt: &mut Runtime, name: &str) -> Result<T> {
        self.choice(rt, name).map(Option::unwrap_or_default)
    }

    pub fn among<T: Choice>(
        self,
        rt: &mut Runtime,
        name: &str,
        allowed: &[T],
    ) -> Result<Option<T>> {
        self.parsed(rt, name, |text| T::named(text).filter(|choice| allowed.contains(choice)))
    }

    pub fn number(
        self,
        rt: &mut Runtime,
        name: &str,
        range: RangeInclusive<i16>,
    ) -> Result<Option<i16>> {
        let value = self.value(rt, name)?;
        bounded(rt, value, name, range)
    }
}

/// A plain object under construction.
pub struct Record<'a> {
    rt: &'a mut Runtime,
    object: Result<Handle>,
}

impl<'a> Record<'a> {
    pub fn new(rt: &'a mut Runtime) -> Self {
        Record { object: Ok(rt.new_object()), rt }
    }

    /// Adds a property, unless the value is `None`.
    pub fn with(self, name: &str, value: impl ToHandle) -> Self {
        let Some(value) = value.to_handle(self.rt) else { return self };
        let object = self.object.and_then(|object| {
            self.rt.spend(1)?;
            self.rt.create_property(object, name, value).map(|()| object)
        });
        Record { object, ..self }
    }

    pub fn with_strings(self, name: &str, texts: impl IntoIterator<Item = &'static str>) -> Self {
        match self.object.and_then(|_| strings(self.rt, texts)) {
            Ok(array) => self.with(name, array),
            object => Record { object, ..self },
        }
    }

    pub fn finish(self) -> Result<Handle> {
        self.object
    }
}

pub trait ToHandle {
    fn to_handle(self, rt: &Runtime) -> Option<Handle>;
}

impl ToHandle for Handle {
    fn to_handle(self, _: &Runtime) -> Option<Handle> {
        Some(self)
    }
}

impl ToHandle for &str {
    fn to_handle(self, rt: &Runtime) -> Option<Handle> {
        Some(rt.string(self))
    }
}

impl ToHandle for bool {
    fn to_handle(self, _: &Runtime) -> Option<Handle> {
        Some(Handle::bool(self))
    }
}

impl ToHandle for i16 {
    fn to_handle(self, _: &Runtime) -> Option<Handle> {
        Some(Handle::int(self.into()))
    }
}

impl<T: Choice> ToHandle for T {
    fn to_handle(self, rt: &Runtime) -> Option<Handle> {
        Some(rt.string(self.name()))
    }
}

impl<T: ToHandle> ToHandle for Option<T> {
    fn to_handle(self, rt: &Runtime) -> Option<Handle> {
        self?.to_handle(rt)
    }
}

pub fn strings(
    rt: &mut Runtime,
    texts: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Handle> {
    let array = rt.new_array(&[])?;
    for text in texts {
        rt.turn(|rt| rt.push(array, rt.string(text.as_ref())))?;
    }
    Ok(array)
}
