//! Conventions of the Unicode CLDR that ICU4X's compiled data leaves out, for widely used locales.
//!
//! Any other locale gets what can be derived from ICU4X's data, or else the root's conventions.
//!
//! The patterns are CLDR's, © Unicode, Inc., under the Unicode License v3.

mod dates;
mod numbers;

use crate::locale::ancestry;
use icu_locale::DataLocale;
use smallvec::SmallVec;

type Entries = &'static [(&'static str, &'static str)];
/// In the order of the tags.
type Table = &'static [(&'static str, Entries)];

/// The entries that apply to one locale, nearest first.
#[derive(Clone)]
pub struct Supplement(SmallVec<[(DataLocale, Entries); 4]>);

impl Supplement {
    pub fn for_dates(locale: &DataLocale) -> Self {
        Self::new(dates::TABLE, locale)
    }

    pub fn for_numbers(locale: &DataLocale) -> Self {
        Self::new(numbers::TABLE, locale)
    }

    fn new(table: Table, locale: &DataLocale) -> Self {
        let entries = |locale: DataLocale| {
            let found = table.binary_search_by(|row| locale.strict_cmp(row.0.as_bytes()).reverse());
            (locale, found.map_or(&[][..], |index| table[index].1))
        };
        Supplement(ancestry(locale).into_iter().map(entries).collect())
    }

    pub fn get(&self, key: &str) -> Option<&'static str> {
        self.get_over(key, &DataLocale::default())
    }

    /// An entry that corrects what ICU4X has for `source`. One for an ancestor of that does not.
    pub fn get_over(&self, key: &str, source: &DataLocale) -> Option<&'static str> {
        let nearer = self.0.iter().take_while(|(locale, _)| locale != source).count();
        let mut entries = self.0.iter().take(nearer + 1).flat_map(|(_, entries)| *entries);
        entries.find(|entry| entry.0 == key).map(|entry| entry.1)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tables_are_in_order() {
        for table in [super::dates::TABLE, super::numbers::TABLE] {
            assert!(table.is_sorted_by(|a, b| a.0 < b.0));
        }
    }
}
