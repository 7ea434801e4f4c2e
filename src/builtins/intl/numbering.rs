//! The digits and separators with which a locale writes numbers.

use super::negotiation::{Resolved, keyword_option};
use super::options::Options;
use crate::locale::load;
use crate::runtime::{Result, Runtime};
use icu_decimal::provider::{Baked, DecimalSymbols, DecimalSymbolsV1};
use icu_locale::DataLocale;
use icu_locale::extensions::unicode::key;
use icu_provider::DataPayload;

/// Each decimal numbering system with its zero, in order. ICU4X has only those that some locale uses.
#[rustfmt::skip]
pub const SYSTEMS: &[(&str, u32)] = &[
    ("adlm", 0x1e950), ("ahom", 0x11730), ("arab", 0x660), ("arabext", 0x6f0),
    ("bali", 0x1b50), ("beng", 0x9e6), ("bhks", 0x11c50), ("brah", 0x11066),
    ("cakm", 0x11136), ("cham", 0xaa50), ("deva", 0x966), ("diak", 0x11950),
    ("fullwide", 0xff10), ("gara", 0x10d40), ("gong", 0x11da0), ("gonm", 0x11d50),
    ("gujr", 0xae6), ("gukh", 0x16130), ("guru", 0xa66), ("hanidec", 0x3007),
    ("hmng", 0x16b50), ("hmnp", 0x1e140), ("java", 0xa9d0), ("kali", 0xa900),
    ("kawi", 0x11f50), ("khmr", 0x17e0), ("knda", 0xce6), ("krai", 0x16d70),
    ("lana", 0x1a80), ("lanatham", 0x1a90), ("laoo", 0xed0), ("latn", 0x30),
    ("lepc", 0x1c40), ("limb", 0x1946), ("mathbold", 0x1d7ce), ("mathdbl", 0x1d7d8),
    ("mathmono", 0x1d7f6), ("mathsanb", 0x1d7ec), ("mathsans", 0x1d7e2), ("mlym", 0xd66),
    ("modi", 0x11650), ("mong", 0x1810), ("mroo", 0x16a60), ("mtei", 0xabf0),
    ("mymr", 0x1040), ("mymrepka", 0x116da), ("mymrpao", 0x116d0), ("mymrshan", 0x1090),
    ("mymrtlng", 0xa9f0), ("nagm", 0x1e4f0), ("newa", 0x11450), ("nkoo", 0x7c0),
    ("olck", 0x1c50), ("onao", 0x1e5f1), ("orya", 0xb66), ("osma", 0x104a0),
    ("outlined", 0x1ccf0), ("rohg", 0x10d30), ("saur", 0xa8d0), ("segment", 0x1fbf0),
    ("shrd", 0x111d0), ("sind", 0x112f0), ("sinh", 0xde6), ("sora", 0x110f0),
    ("sund", 0x1bb0), ("sunu", 0x11bf0), ("takr", 0x116c0), ("talu", 0x19d0),
    ("tamldec", 0xbe6), ("telu", 0xc66), ("thai", 0xe50), ("tibt", 0xf20),
    ("tirh", 0x114d0), ("tnsa", 0x16ac0), ("tols", 0x11de0), ("vaii", 0xa620),
    ("wara", 0x118e0), ("wcho", 0x1e2f0),
];

/// The one system whose digits do not follow its zero.
const HAN_DIGITS: [char; 10] = ['〇', '一', '二', '三', '四', '五', '六', '七', '八', '九'];

#[derive(Clone)]
pub struct Numbering {
    pub name: &'static str,
    digits: [char; 10],
    symbols: DataPayload<DecimalSymbolsV1>,
    /// Whether the symbols are those of this system, and not of the locale's usual one.
    has_own_symbols: bool,
}

fn system(name: &str) -> Option<(&'static str, u32)> {
    SYSTEMS.binary_search_by_key(&name, |system| system.0).ok().map(|index| SYSTEMS[index])
}

impl Numbering {
    /// Reads the option `numberingSystem`, and settles the keyword.
    pub fn read(rt: &mut Runtime, locale: &mut Resolved, options: Options) -> Result<Self> {
        let option = keyword_option(rt, options, "numberingSystem")?;
        let chosen = locale.keyword(key!("nu"), option.as_deref(), system);
        Ok(Self::new(&locale.data, chosen.map(|(name, _)| name)))
    }

    pub fn new(locale: &DataLocale, chosen: Option<&str>) -> Self {
        let symbols = |name: &str| load::<DecimalSymbolsV1>(Baked, locale, name);
        let usual = symbols("").expect("the root has symbols");
        let (name, zero) = system(chosen.unwrap_or(usual.get().numsys())).unwrap_or(("latn", 0x30));
        let symbols = if name == usual.get().numsys() {
            usual
        } else {
            symbols(name).or_else(|| symbols("latn")).unwrap_or(usual)
        };
        let digit = |value: usize| char::from_u32(zero + value as u32).unwrap_or_default();
        let digits = if name == "hanidec" { HAN_DIGITS } else { std::array::from_fn(digit) };
        Numbering { name, digits, has_own_symbols: symbols.get().numsys() == name, symbols }
    }

    pub fn symbols(&self) -> &DecimalSymbols<'_> {
        self.symbols.get()
    }

    /// Arabic digits bring their own separators to any language.
    fn is_borrowed_arabic(&self) -> bool {
        !self.has_own_symbols && self.name.starts_with("arab")
    }

    pub fn decimal_separator(&self) -> &str {
        if self.is_borrowed_arabic() { "\u{66b}" } else { self.symbols().decimal_separator() }
    }

    pub fn grouping_separator(&self) -> &str {
        if self.is_borrowed_arabic() { "\u{66c}" } else { self.symbols().grouping_separator() }
    }

    #[inline]
    pub fn digit(&self, value: u8) -> char {
        self.digits[usize::from(value)]
    }

    /// With at least `width` digits, and no separators.
    pub fn write(&self, out: &mut String, number: u32, width: usize) {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(number);
        (digits.len()..width).for_each(|_| out.push(self.digit(0)));
        digits.bytes().for_each(|digit| out.push(self.digit(digit - b'0')));
    }
}
