//! Property keys and symbols.

use super::*;
use crate::text::Units;
use std::cell::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolKind {
    Unique,
    /// Made by `Symbol.for`, and so unfit to be a weak key.
    Registered,
    /// A `#name`: a key that no reflection lists and no proxy sees.
    Private,
}

pub struct SymbolData<'gc> {
    pub description: Option<Str<'gc>>,
    pub kind: SymbolKind,
    /// Whether a weak table waits to hear that this has been marked.
    pub(super) awaited: Cell<bool>,
}

pub type Symbol<'gc> = Ref<'gc, SymbolData<'gc>>;

impl<'gc> Symbol<'gc> {
    pub fn new(cx: Ctx<'gc>, description: Option<Str<'gc>>, kind: SymbolKind) -> Self {
        Ref::allocate(cx, SymbolData { description, kind, awaited: Cell::new(false) })
    }

    /// `Symbol.for`. The registry is weak, which nothing can observe.
    pub fn registered(cx: Ctx<'gc>, description: Str<'gc>) -> Self {
        let description = description.intern(cx);
        let hash = |symbol: &Self| cx.hash_bits(Value::from(symbol.description).bits());
        let mut registry = cx.registered_symbols.borrow_mut();
        let entry = registry.entry(
            cx.hash_bits(Value::from(description).bits()),
            |symbol| symbol.description == Some(description),
            hash,
        );
        *entry.or_insert_with(|| Symbol::new(cx, Some(description), SymbolKind::Registered)).get()
    }
}

impl<'gc> Contents<'gc> for SymbolData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        if V::IS_COLLECTOR && self.awaited.replace(false) {
            report_marked(std::ptr::from_ref(self).addr());
        }
        visitor.field("description", self.description);
    }
}

impl<'gc> Freeze<'gc> for Symbol<'gc> {
    type Frozen = (image::Link, SymbolKind);

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        Ok((freezer.need(self.description), self.kind))
    }

    fn thaw(&(description, kind): &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        match (thawer.value(description).as_string(), kind) {
            (Some(key), SymbolKind::Registered) => Symbol::registered(thawer.cx, key),
            (description, _) => Symbol::new(thawer.cx, description, kind),
        }
    }
}

/// An array index, an interned string that does not spell one, or a symbol. Equal keys have equal
/// bits. An index is stored as an int32's bits, whatever its size.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct PropertyKey<'gc>(pub(super) Value<'gc>);

impl<'gc> PropertyKey<'gc> {
    /// No property has this key.
    pub const NONE: Self = PropertyKey(Value::HOLE);

    #[inline(always)]
    pub fn index(index: u32) -> Self {
        debug_assert!(index != u32::MAX);
        PropertyKey(Value::int(index as i32))
    }

    #[inline]
    pub fn from_units(cx: Ctx<'gc>, units: Units<'_>) -> Self {
        match units.array_index() {
            Some(index) => Self::index(index),
            None => PropertyKey(Str::interned(cx, units).into()),
        }
    }

    #[inline]
    pub fn from_string(cx: Ctx<'gc>, string: Str<'gc>) -> Self {
        match string.units(cx).array_index() {
            Some(index) => Self::index(index),
            None => PropertyKey(string.intern(cx).into()),
        }
    }

    /// The key for a string that is not long, a symbol or a number that is an index.
    #[inline]
    pub fn from_value(cx: Ctx<'gc>, value: Value<'gc>) -> Option<Self> {
        if let Some(string) = value.as_string() {
            // Hashing and comparing it. Whether it is interned already depends on collections.
            cx.meter.spend(string.len() / 256);
            return string.can_read_whole(cx).then(|| Self::from_string(cx, string));
        }
        if let Some(number) = value.as_number() {
            let index = number as u32;
            return (f64::from(index) == number && index != u32::MAX).then(|| Self::index(index));
        }
        value.as_symbol().map(Self::from)
    }

    /// The value as a key, if that takes no work and costs no fuel: a small index, a short interned
    /// string that cannot spell one, or a symbol.
    #[inline(always)]
    pub fn as_is(value: Value<'gc>) -> Option<Self> {
        let is_name = |string: Str<'gc>| {
            let first = string.flat().and_then(|units| units.get(0));
            string.is_interned() && string.len() < 256 && !matches!(first, Some(0x30..=0x39))
        };
        let is_key = match value.as_string() {
            Some(string) => is_name(string),
            None => value.as_int().is_some_and(|int| int >= 0) || value.is_symbol(),
        };
        is_key.then_some(PropertyKey(value))
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0.bits()
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(|bits| bits as u32)
    }

    #[inline(always)]
    pub fn as_string(self) -> Option<Str<'gc>> {
        self.0.as_string()
    }

    #[inline(always)]
    pub fn as_symbol(self) -> Option<Symbol<'gc>> {
        self.0.as_symbol()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(|symbol| symbol.kind == SymbolKind::Private)
    }

    /// The string or symbol that a script sees.
    pub fn to_value(self, cx: Ctx<'gc>) -> Value<'gc> {
        self.as_index().map_or(self.0, |index| Str::from_number(cx, index.into()).into())
    }

    /// The key as a message shows it.
    pub fn describe(self, cx: Ctx<'gc>) -> String {
        let text = |string: Option<Str<'gc>>| string.map(|s| s.excerpt(cx)).unwrap_or_default();
        match (self.as_index(), self.as_symbol()) {
            (Some(index), _) => index.to_string(),
            (_, Some(symbol)) if self.is_private() => text(symbol.description),
            (_, Some(symbol)) => format!("Symbol({})", text(symbol.description)),
            _ => text(self.as_string()),
        }
    }
}

impl<'gc> From<Symbol<'gc>> for PropertyKey<'gc> {
    fn from(symbol: Symbol<'gc>) -> Self {
        PropertyKey(symbol.into())
    }
}

/// For holding a key in a slot. An index does not come out as the number that it means.
impl<'gc> From<PropertyKey<'gc>> for Value<'gc> {
    #[inline(always)]
    fn from(key: PropertyKey<'gc>) -> Self {
        key.0
    }
}
