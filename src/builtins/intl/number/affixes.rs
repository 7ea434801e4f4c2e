//! What stands around a number: its sign, and a currency or a percent sign.

use super::super::options::Style;
use super::super::parts::LITERAL;
use super::super::supplement::Supplement;
use super::plurals::{Plurals, Words};
use super::units;
use crate::locale::load;
use icu_experimental::dimension::provider::currency::{
    essentials::CurrencyEssentialsV1, extended::CurrencyExtendedDataV1,
    fractions::CurrencyFractionsV1, patterns::CurrencyPatternsDataV1, symbols::CurrencySymbolsV1,
};
use icu_experimental::dimension::provider::percent::PercentEssentialsV1;
use icu_experimental::provider::Baked;
use icu_locale::DataLocale;
use icu_pattern::{DoublePlaceholderKey, DoublePlaceholderPattern, PatternItem};
use icu_plurals::PluralRules;

choices! {
    CurrencyDisplay { Symbol = "symbol", NarrowSymbol = "narrowSymbol", Code = "code", Name = "name" }
    CurrencySign { Standard = "standard", Accounting = "accounting" }
}

/// What a number counts.
#[derive(Clone, Default)]
pub enum Measure {
    #[default]
    Nothing,
    Percent,
    Currency(String, CurrencyDisplay, CurrencySign),
    Unit(String, Style),
}

#[derive(Clone)]
pub enum Token {
    Number,
    Sign,
    /// The kind of part, and its text with the spaces around it.
    Text(&'static str, String),
}

#[derive(Clone)]
pub struct Affixes {
    pub unsigned: Vec<Token>,
    pub negative: Vec<Token>,
    /// For a plus sign, if that does not simply take the place of the minus.
    pub positive: Option<Vec<Token>>,
    /// Goes around all the rest. With the kind of part that its words are.
    pub name: Option<(&'static str, Plurals)>,
}

pub fn currency_digits(code: &str) -> i16 {
    let table = load::<CurrencyFractionsV1>(Baked, &DataLocale::default(), "");
    let code = icu_experimental::dimension::currency::CurrencyType::try_from_str(code).ok();
    table.zip(code).map_or(2, |(table, code)| table.get().resolve(code).digits.into())
}

pub fn currency_symbol(locale: &DataLocale, code: &str, is_narrow: bool) -> Option<String> {
    let symbol = |width| load::<CurrencySymbolsV1>(Baked, locale, &format!("{width}/{code}"));
    // Where a locale prefers the code to the root's symbol, ICU4X falls back on the root.
    let is_coded =
        Supplement::for_numbers(locale).get("coded").is_some_and(|all| all.contains(code));
    let found =
        is_narrow.then(|| symbol("n")).flatten().or_else(|| symbol("s").filter(|_| !is_coded));
    found.map(|symbol| symbol.get().as_str().to_owned())
}

impl Affixes {
    pub fn new(
        locale: &DataLocale,
        numbering: &str,
        measure: &Measure,
        rules: &PluralRules,
    ) -> Self {
        let named = |name| Affixes {
            unsigned: vec![Token::Number],
            negative: vec![Token::Sign, Token::Number],
            positive: None,
            name,
        };
        let found = match measure {
            Measure::Nothing => None,
            Measure::Percent => Self::percent(locale, numbering, "percentSign"),
            Measure::Unit(unit, Style::Short | Style::Narrow) if unit == "percent" => {
                Self::percent(locale, numbering, "unit")
            }
            Measure::Unit(unit, style) => {
                Some(named(Some(("unit", units::patterns(locale, unit, *style, rules)))))
            }
            Measure::Currency(code, CurrencyDisplay::Name, _) => {
                Some(named(Some(("currency", currency_names(locale, code)))))
            }
            Measure::Currency(code, display, sign) => {
                let is_narrow = *display == CurrencyDisplay::NarrowSymbol;
                let symbol = (*display != CurrencyDisplay::Code)
                    .then(|| currency_symbol(locale, code, is_narrow));
                Self::currency(locale, numbering, symbol.flatten().as_ref().unwrap_or(code), *sign)
            }
        };
        found.unwrap_or_else(|| named(None))
    }

    fn percent(locale: &DataLocale, numbering: &str, kind: &'static str) -> Option<Self> {
        let data = load::<PercentEssentialsV1>(Baked, locale, "")?;
        let mut negative = tokens(&data.get().signed_pattern, kind, &Token::Sign);
        // ICU4X has the sign that goes with Latin digits.
        let own = Supplement::for_numbers(locale).get(&format!("{numbering} percent"));
        for token in &mut negative {
            if let (Token::Text(_, text), Some(own)) = (token, own) {
                *text = text.replace('\u{200e}', "").replace('%', own);
            }
        }
        let unsigned = negative.iter().filter(|token| !matches!(token, Token::Sign));
        Some(Affixes {
            unsigned: unsigned.cloned().collect(),
            negative,
            positive: None,
            name: None,
        })
    }

    fn currency(
        locale: &DataLocale,
        numbering: &str,
        symbol: &str,
        sign: CurrencySign,
    ) -> Option<Self> {
        let patterns = |attribute| load::<CurrencyEssentialsV1>(Baked, locale, attribute);
        let data = patterns(numbering).or_else(|| patterns(""))?;
        let data = data.get();
        // A symbol that ends in a letter or a stop is kept apart from the digits.
        let is_word = |letter: char| letter.is_alphabetic() || letter == '.';
        let (starts, ends) = (symbol.starts_with(is_word), symbol.ends_with(is_word));
        let symbol = Token::Text("currency", symbol.to_owned());
        let read = |pattern| tokens(pattern, LITERAL, &symbol);
        let (unsigned, negative) = match sign {
            CurrencySign::Standard => {
                (data.get_positive(starts, ends), data.get_negative(starts, ends))
            }
            CurrencySign::Accounting => (
                data.get_positive_accounting(starts, ends),
                data.get_negative_accounting(starts, ends),
            ),
        };
        let unsigned = read(unsigned);
        let signed = [&[Token::Sign][..], &unsigned].concat();
        let negative = negative.map_or_else(|| signed.clone(), read);
        let has_sign = negative.iter().any(|token| matches!(token, Token::Sign));
        Some(Affixes { unsigned, negative, positive: (!has_sign).then_some(signed), name: None })
    }

    pub fn owned_bytes(&self) -> usize {
        let tokens = self.unsigned.len() + 2 * self.negative.len();
        2 * tokens * size_of::<Token>() + self.name.as_ref().map_or(0, |(_, name)| name.frame.len())
    }
}

/// The first placeholder is the number, and `second` is the other. A hyphen stands for the sign.
fn tokens(pattern: &DoublePlaceholderPattern, kind: &'static str, second: &Token) -> Vec<Token> {
    let mut tokens = Vec::new();
    for item in pattern.iter() {
        match item {
            PatternItem::Placeholder(DoublePlaceholderKey::Place0) => tokens.push(Token::Number),
            PatternItem::Placeholder(DoublePlaceholderKey::Place1) => tokens.push(second.clone()),
            PatternItem::Literal(text) => {
                for (index, piece) in text.split('-').enumerate() {
                    tokens.extend((index > 0).then_some(Token::Sign));
                    tokens.extend((!piece.is_empty()).then(|| Token::Text(kind, piece.to_owned())));
                }
            }
        }
    }
    tokens
}

fn currency_names(locale: &DataLocale, code: &str) -> Plurals {
    let names = load::<CurrencyExtendedDataV1>(Baked, locale, code);
    let frame = load::<CurrencyPatternsDataV1>(Baked, locale, "").map(|patterns| {
        patterns.get().elements.get_default().1.interpolate_to_string(("{0}", "{1}"))
    });
    Plurals {
        words: names.map_or_else(|| Words::Text(code.to_owned()), Words::Currency),
        frame: frame.unwrap_or_else(|| "{0} {1}".to_owned()),
    }
}
