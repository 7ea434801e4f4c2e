//! Scaling a number by a power of ten, for scientific and compact notation.

use super::rounding::Rounding;
use crate::locale::load;
use fixed_decimal::Decimal;
use icu_decimal::provider::{Baked, CompactPatterns, DecimalCompactLongV1, DecimalCompactShortV1};
use icu_locale::DataLocale;
use icu_pattern::SinglePlaceholder;
use icu_plurals::{PluralOperands, PluralRules};
use icu_provider::DataPayload;
use icu_provider::marker::ErasedMarker;

choices! {
    Notation {
        Standard = "standard", Scientific = "scientific", Engineering = "engineering",
        Compact = "compact",
    }
    CompactDisplay { Short = "short", Long = "long" }
}

#[derive(Clone, Default)]
pub struct Scale {
    pub notation: Notation,
    /// Only for compact notation.
    pub display: Option<CompactDisplay>,
    patterns: Option<DataPayload<ErasedMarker<CompactPatterns<'static, SinglePlaceholder>>>>,
}

/// A number as it is shown.
pub struct Scaled {
    pub digits: Decimal,
    pub exponent: i16,
}

impl Scale {
    pub fn new(locale: &DataLocale, notation: Notation, display: CompactDisplay) -> Self {
        let display = (notation == Notation::Compact).then_some(display);
        let patterns = display.and_then(|display| match display {
            CompactDisplay::Short => Some(load::<DecimalCompactShortV1>(Baked, locale, "")?.cast()),
            CompactDisplay::Long => Some(load::<DecimalCompactLongV1>(Baked, locale, "")?.cast()),
        });
        Scale { notation, display, patterns }
    }

    pub fn apply(&self, mut number: Decimal, rounding: &Rounding) -> Scaled {
        if self.notation == Notation::Standard || number.is_zero() {
            rounding.apply(&mut number);
            return Scaled { digits: number, exponent: 0 };
        }
        let scaled = |exponent: i16| {
            let mut digits = number.clone();
            digits.multiply_pow10(-exponent);
            rounding.apply(&mut digits);
            Scaled { digits, exponent }
        };
        let magnitude = number.nonzero_magnitude_start();
        let first = scaled(self.exponent_for(magnitude));
        let has_carried = !first.digits.is_zero()
            && first.digits.nonzero_magnitude_start() > magnitude - first.exponent;
        if has_carried { scaled(self.exponent_for(magnitude + 1)) } else { first }
    }

    fn exponent_for(&self, magnitude: i16) -> i16 {
        match (self.notation, &self.patterns) {
            (Notation::Scientific, _) => magnitude,
            (Notation::Engineering, _) => magnitude.div_euclid(3) * 3,
            (_, Some(patterns)) => {
                let rows = patterns.get().0.iter();
                let row = rows.take_while(|row| i16::from(row.sized) <= magnitude).last();
                row.map_or(0, |row| (row.sized - row.variable.get_default().0.get()).into())
            }
            (_, None) => 0,
        }
    }

    /// Such as `{0} million`, for a compact number that is large enough to have one.
    pub fn compact_pattern(&self, number: &Scaled, rules: &PluralRules) -> Option<String> {
        let magnitude = number.digits.nonzero_magnitude_start().max(0) + number.exponent;
        let rows = self.patterns.as_ref().filter(|_| number.exponent > 0)?.get().0.iter();
        let row = rows.take_while(|row| i16::from(row.sized) <= magnitude).last()?;
        let (_, pattern) = row.variable.get((&number.digits).into(), rules);
        Some(pattern.interpolate_to_string(["{0}"]))
    }

    /// What decides the plural of a word that the number counts.
    pub fn operands(&self, number: &Scaled) -> PluralOperands {
        match u8::try_from(number.exponent) {
            Ok(exponent @ 1..) => {
                PluralOperands::from_significand_and_exponent(&number.digits.absolute, exponent)
            }
            _ if number.exponent == 0 => (&number.digits).into(),
            _ => (&number.digits.absolute.clone().multiplied_pow10(number.exponent)).into(),
        }
    }
}
