//! Writing a number in parts: <https://tc39.es/ecma402/#sec-partitionnumberpattern>

use super::super::negotiation::Resolved;
use super::super::numbering::Numbering;
use super::super::parts::{Parts, around_number};
use super::super::supplement::Supplement;
use super::affixes::{Affixes, Measure, Token};
use super::notation::{Notation, Scale, Scaled};
use super::rounding::Rounding;
use super::value::Amount;
use fixed_decimal::{Decimal, Sign};
use icu_plurals::{PluralOperands, PluralRules};
use std::sync::Arc;

choices! {
    SignDisplay {
        Auto = "auto", Never = "never", Always = "always", ExceptZero = "exceptZero",
        Negative = "negative",
    }
    Grouping { Auto = "auto", Always = "always", Min2 = "min2" }
}

#[derive(Clone)]
pub struct Formatter {
    pub numbering: Numbering,
    pub rounding: Rounding,
    pub scale: Scale,
    pub grouping: Option<Grouping>,
    pub sign_display: SignDisplay,
    pub measure: Measure,
    pub supplement: Supplement,
    affixes: Affixes,
    /// Some locales separate the digits of money otherwise.
    separators: (Option<&'static str>, Option<&'static str>),
    plurals: Arc<PluralRules>,
}

impl Formatter {
    /// With the default options.
    pub fn new(locale: &Resolved, numbering: Numbering, measure: Measure) -> Self {
        let supplement = Supplement::for_numbers(&locale.data);
        let plurals =
            PluralRules::try_new_cardinal(locale.preferences()).expect("the root has rules");
        let is_money = matches!(measure, Measure::Currency(..));
        let separator = |key| is_money.then(|| supplement.get(key)).flatten();
        Formatter {
            affixes: Affixes::new(&locale.data, numbering.name, &measure, &plurals),
            separators: (separator("currency group"), separator("currency decimal")),
            numbering,
            rounding: Rounding::default(),
            scale: Scale::default(),
            grouping: Some(Grouping::Auto),
            sign_display: SignDisplay::Auto,
            measure,
            supplement,
            plurals: Arc::new(plurals),
        }
    }

    pub fn owned_bytes(&self) -> usize {
        size_of::<PluralRules>() + self.affixes.owned_bytes()
    }

    pub fn plurals(&self) -> &PluralRules {
        &self.plurals
    }

    /// Gives the number as it was shown, if it is finite.
    pub fn write(&self, amount: Amount, out: &mut Parts) -> Option<Scaled> {
        let (is_negative, is_nan) = (amount.is_negative(), matches!(amount, Amount::NotANumber));
        let number = match amount {
            Amount::Finite(mut number) => {
                if matches!(self.measure, Measure::Percent) {
                    number.multiply_pow10(2);
                }
                Some(self.scale.apply(number, &self.rounding))
            }
            _ => None,
        };
        let is_zero = is_nan || number.as_ref().is_some_and(|number| number.digits.is_zero());
        let sign = self.sign_for(is_negative, is_zero);
        let name = self.affixes.name.as_ref();
        let pattern = name.map(|(_, names)| names.get(self.operands(&number), &self.plurals));
        let (before, after) = pattern.as_deref().map_or(("", Some("")), around_number);
        let kind = name.map_or("", |(kind, _)| kind);
        out.push_trimmed(kind, before);
        if let Some(after) = after {
            self.write_signed(sign, out, |out| match &number {
                Some(number) => self.write_scaled(number, out),
                None if is_nan => out.push("nan", self.supplement.get("nan").unwrap_or("NaN")),
                None => out.push("infinity", "∞"),
            });
            out.push_trimmed(kind, after);
        }
        number
    }

    /// What decides the plural of a word that the number counts.
    pub fn operands(&self, number: &Option<Scaled>) -> PluralOperands {
        // What is not finite takes the plural of a large fraction.
        let large = || (&Decimal::from(1005).absolute.multiplied_pow10(-1)).into();
        number.as_ref().map_or_else(large, |number| self.scale.operands(number))
    }

    fn sign_for(&self, is_negative: bool, is_zero: bool) -> Sign {
        match self.sign_display {
            SignDisplay::Never => Sign::None,
            SignDisplay::ExceptZero | SignDisplay::Negative if is_zero => Sign::None,
            _ if is_negative => Sign::Negative,
            SignDisplay::Always | SignDisplay::ExceptZero => Sign::Positive,
            SignDisplay::Auto | SignDisplay::Negative => Sign::None,
        }
    }

    fn write_signed(&self, sign: Sign, out: &mut Parts, write_number: impl Fn(&mut Parts)) {
        let tokens = match sign {
            Sign::None => &self.affixes.unsigned,
            Sign::Negative => &self.affixes.negative,
            Sign::Positive => self.affixes.positive.as_ref().unwrap_or(&self.affixes.negative),
        };
        let symbols = self.numbering.symbols();
        for token in tokens {
            match token {
                Token::Number => write_number(out),
                Token::Sign if sign == Sign::Positive => {
                    out.push_trimmed("plusSign", symbols.plus_sign_prefix());
                }
                Token::Sign => out.push_trimmed("minusSign", symbols.minus_sign_prefix()),
                Token::Text(kind, text) => out.push_trimmed(kind, text),
            }
        }
    }

    fn write_scaled(&self, number: &Scaled, out: &mut Parts) {
        if let Some(pattern) = self.scale.compact_pattern(number, &self.plurals) {
            let (before, after) = around_number(&pattern);
            out.push_trimmed("compact", before);
            if let Some(after) = after {
                self.write_digits(&number.digits, out);
                out.push_trimmed("compact", after);
            }
            return;
        }
        self.write_digits(&number.digits, out);
        if matches!(self.scale.notation, Notation::Scientific | Notation::Engineering) {
            let own = self.supplement.get(&format!("{} exponent", self.numbering.name));
            out.push("exponentSeparator", own.or(self.supplement.get("exponent")).unwrap_or("E"));
            if number.exponent < 0 {
                out.push_trimmed("exponentMinusSign", self.numbering.symbols().minus_sign_prefix());
            }
            self.numbering.write(&mut out.text, number.exponent.unsigned_abs().into(), 1);
            out.close("exponentInteger");
        }
    }

    fn write_digits(&self, number: &Decimal, out: &mut Parts) {
        let (last, first) = number.magnitude_range().into_inner();
        let sizes = self.numbering.symbols().grouping_sizes;
        let primary = i16::from(sizes.primary);
        let secondary = if sizes.secondary == 0 { primary } else { sizes.secondary.into() };
        let leading = self.grouping.map(|grouping| match grouping {
            Grouping::Always => 1,
            Grouping::Auto => sizes.min_grouping.max(1),
            Grouping::Min2 => sizes.min_grouping.max(2),
        });
        let is_grouped =
            primary > 0 && leading.is_some_and(|n| first + 1 >= primary + i16::from(n));
        for place in (0..=first).rev() {
            out.text.push(self.numbering.digit(number.digit_at(place)));
            if is_grouped && place >= primary && (place - primary) % secondary == 0 {
                out.close("integer");
                out.push("group", self.separators.0.unwrap_or(self.numbering.grouping_separator()));
            }
        }
        out.close("integer");
        if last < 0 {
            out.push("decimal", self.separators.1.unwrap_or(self.numbering.decimal_separator()));
            let places = (last..0).rev();
            out.text.extend(places.map(|place| self.numbering.digit(number.digit_at(place))));
            out.close("fraction");
        }
    }
}
