//! Words beside a number that change with its plural.

use icu_experimental::dimension::provider::currency::extended::CurrencyExtendedDataV1;
use icu_experimental::dimension::provider::units::display_names::UnitsDisplayNames;
use icu_plurals::{PluralCategory, PluralOperands, PluralRules};
use icu_provider::DataPayload;
use icu_provider::marker::ErasedMarker;

#[derive(Clone)]
pub enum Words {
    Unit(DataPayload<ErasedMarker<UnitsDisplayNames<'static>>>),
    Currency(DataPayload<CurrencyExtendedDataV1>),
    /// One form, or those for one and for more with a bar between.
    Text(String),
}

#[derive(Clone)]
pub struct Plurals {
    pub words: Words,
    /// Has the words in the place of `{1}`.
    pub frame: String,
}

impl Plurals {
    pub fn new(words: Words) -> Self {
        Plurals { words, frame: "{1}".to_owned() }
    }

    /// A pattern in which `{0}` stands for the number.
    pub fn get(&self, number: PluralOperands, rules: &PluralRules) -> String {
        let framed = |words: &str| self.frame.replace("{1}", words);
        match &self.words {
            Words::Unit(names) => {
                framed(&names.get().get(number, rules).interpolate_to_string(["{0}"]))
            }
            Words::Currency(names) => framed(names.get().get(number, rules)),
            Words::Text(text) => {
                let (one, other) = text.split_once('|').unwrap_or((text, text));
                framed(if rules.category_for(number) == PluralCategory::One { one } else { other })
            }
        }
    }
}
