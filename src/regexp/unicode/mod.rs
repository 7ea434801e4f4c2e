//! What patterns need from the Unicode character database.

mod case;
mod emoji;
mod properties;

pub use case::Folding;
pub use properties::Property;

pub const SURROGATES: super::char_set::Span = (0xD800, 0xDFFF);

#[inline(always)]
pub fn is_lead(unit: u32) -> bool {
    (0xD800..0xDC00).contains(&unit)
}

#[inline(always)]
pub fn is_trail(unit: u32) -> bool {
    (0xDC00..0xE000).contains(&unit)
}

#[inline(always)]
pub fn join_surrogates(lead: u32, trail: u32) -> u32 {
    0x10000 + ((lead - 0xD800) << 10) + (trail - 0xDC00)
}
