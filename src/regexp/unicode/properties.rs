//! The names and members of `\p{...}`.

use super::Folding;
use super::emoji::{self, EmojiKind};
use crate::budget;
use crate::regexp::char_set::CharSet;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

/// A property whose name is valid. Finding one is cheap; listing its members is not.
#[derive(Clone, Copy)]
pub enum Property {
    Any,
    Ascii,
    Binary(icu_properties::CodePointSetDataBorrowed<'static>),
    Category(GeneralCategoryGroup),
    Script(Script),
    ScriptExtensions(Script),
    Emoji(Option<EmojiKind>),
}

impl Property {
    /// Looks up the text between the braces.
    pub fn named(text: &str) -> Option<Property> {
        let category = |name| PropertyParser::new().get_strict(name).map(Property::Category);
        match text.split_once('=') {
            Some(("General_Category" | "gc", value)) => category(value),
            Some(("Script" | "sc", value)) => script(value).map(Property::Script),
            Some(("Script_Extensions" | "scx", value)) => {
                script(value).map(Property::ScriptExtensions)
            }
            Some(_) => None,
            None => match text {
                "Any" => Some(Property::Any),
                "ASCII" => Some(Property::Ascii),
                "Assigned" => {
                    Some(Property::Category(GeneralCategoryGroup::Unassigned.complement()))
                }
                "space" => Property::named("White_Space"),
                "RGI_Emoji" => Some(Property::Emoji(None)),
                _ => category(text)
                    .or_else(|| {
                        CodePointSetData::new_for_ecma262(text.as_bytes()).map(Property::Binary)
                    })
                    .or_else(|| EmojiKind::named(text).map(|kind| Property::Emoji(Some(kind)))),
            },
        }
    }

    pub fn has_strings(self) -> bool {
        matches!(self, Property::Emoji(_))
    }

    /// The members of a property of strings, single code points included.
    pub fn strings(self) -> Vec<Vec<u32>> {
        match self {
            Property::Emoji(kind) => emoji::sequences(kind).collect(),
            _ => Vec::new(),
        }
    }

    /// The members of a property of code points, or if `is_negated` all others, with every case of
    /// each. Listing a category or a script walks a whole trie, and folding it a whole table, so the
    /// result is kept under its `name`, of which there are finitely many.
    pub fn code_points(self, name: &str, is_negated: bool, folding: Option<Folding>) -> CharSet {
        static LISTED: Mutex<BTreeMap<(String, bool, bool), CharSet>> = Mutex::new(BTreeMap::new());
        let make = || {
            let set = if is_negated { self.list().complement() } else { self.list() };
            folding.map(|folding| folding.close(&set).0).unwrap_or(set)
        };
        let mut listed = LISTED.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = listed.entry((name.to_owned(), is_negated, folding.is_some()));
        entry.or_insert_with(|| budget::suspended(make)).clone()
    }

    fn list(self) -> CharSet {
        match self {
            Property::Any => CharSet::all(),
            Property::Ascii => collect([0..=0x7F]),
            Property::Binary(set) => collect(set.iter_ranges()),
            Property::Category(group) => {
                collect(CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group))
            }
            Property::Script(script) => {
                collect(CodePointMapData::<Script>::new().iter_ranges_for_value(script))
            }
            Property::ScriptExtensions(script) => {
                collect(ScriptWithExtensions::new().get_script_extensions_ranges(script))
            }
            Property::Emoji(_) => CharSet::default(),
        }
    }
}

/// ICU also names scripts that Unicode does not encode, and those have no members.
fn script(name: &str) -> Option<Script> {
    static ENCODED: std::sync::LazyLock<Vec<Script>> = std::sync::LazyLock::new(|| {
        let ranges = CodePointMapData::<Script>::new().iter_ranges();
        let mut scripts: Vec<_> = ranges.map(|range| range.value).collect();
        scripts.sort_unstable();
        scripts.dedup();
        scripts
    });
    PropertyParser::new().get_strict(name).filter(|script| ENCODED.binary_search(script).is_ok())
}

fn collect(ranges: impl IntoIterator<Item = RangeInclusive<u32>>) -> CharSet {
    ranges.into_iter().map(RangeInclusive::into_inner).collect()
}
