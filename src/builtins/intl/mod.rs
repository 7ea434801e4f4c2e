//! `Intl`, on ICU4X's data: <https://tc39.es/ecma402/>
//!
//! ICU4X collates, segments, chooses plurals and names time zones. Its formatters of numbers and dates
//! take other options than ECMA-402 and give too few parts, so those are written here, over its data.

#[macro_use]
mod options;
#[macro_use]
mod service;

mod collator;
mod date_time;
mod display_names;
mod duration;
mod list;
mod locale;
mod locale_info;
pub mod methods;
mod negotiation;
mod number;
mod numbering;
mod parts;
mod plural_rules;
mod relative_time;
mod root_order;
mod segmenter;
mod supplement;
mod supported_values;

pub use date_time::temporal_to_string;
pub use duration::duration_to_string;

use super::object::OBJECT_PROTOTYPE;
use crate::heap::{Intrinsic, link, method, to_string_tag};

pub static INTL: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        method("getCanonicalLocales", 1, negotiation::get_canonical_locales),
        method("supportedValuesOf", 1, supported_values::supported_values_of),
        link("Collator", &collator::CONSTRUCTOR),
        link("DateTimeFormat", &date_time::CONSTRUCTOR),
        link("DisplayNames", &display_names::CONSTRUCTOR),
        link("DurationFormat", &duration::CONSTRUCTOR),
        link("ListFormat", &list::CONSTRUCTOR),
        link("Locale", &locale::CONSTRUCTOR),
        link("NumberFormat", &number::CONSTRUCTOR),
        link("PluralRules", &plural_rules::CONSTRUCTOR),
        link("RelativeTimeFormat", &relative_time::CONSTRUCTOR),
        link("Segmenter", &segmenter::CONSTRUCTOR),
        to_string_tag("Intl"),
    ],
);
