//! The options that say how many digits a number shows: <https://tc39.es/ecma402/#sec-setnumberformatdigitoptions>

use super::super::options::{Options, Record, bounded};
use crate::runtime::{Result, Runtime};
use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode, UnsignedRoundingMode};

const INCREMENTS: [i16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

choices! {
    Mode {
        HalfExpand = "halfExpand", Ceil = "ceil", Floor = "floor", Expand = "expand",
        Trunc = "trunc", HalfCeil = "halfCeil", HalfFloor = "halfFloor", HalfTrunc = "halfTrunc",
        HalfEven = "halfEven",
    }
    Priority { Auto = "auto", MorePrecision = "morePrecision", LessPrecision = "lessPrecision" }
    TrailingZeros { Auto = "auto", StripIfInteger = "stripIfInteger" }
}

/// The fewest digits and the most.
type Bounds = (i16, i16);

#[derive(Clone)]
pub struct Rounding {
    pub integer_digits: i16,
    pub fraction: Option<Bounds>,
    pub significant: Option<Bounds>,
    pub increment: i16,
    pub mode: Mode,
    /// Chooses between `fraction` and `significant`, where there are both.
    pub priority: Priority,
    pub trailing_zeros: TrailingZeros,
}

impl Default for Rounding {
    fn default() -> Self {
        Rounding {
            integer_digits: 1,
            fraction: Some((0, 3)),
            significant: None,
            increment: 1,
            mode: Mode::default(),
            priority: Priority::default(),
            trailing_zeros: TrailingZeros::default(),
        }
    }
}

impl Rounding {
    /// `usual` bounds the digits of the fraction, where the options do not.
    pub fn read(
        rt: &mut Runtime,
        options: Options,
        usual: Bounds,
        is_compact: bool,
    ) -> Result<Self> {
        let integer_digits = options.number(rt, "minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let least_fraction = options.value(rt, "minimumFractionDigits")?;
        let most_fraction = options.value(rt, "maximumFractionDigits")?;
        let least_significant = options.value(rt, "minimumSignificantDigits")?;
        let most_significant = options.value(rt, "maximumSignificantDigits")?;
        let increment = options.number(rt, "roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(rt.range_error(format_args!("Invalid roundingIncrement: {increment}")));
        }
        let mode = options.choice_or_default(rt, "roundingMode")?;
        let mut priority = options.choice_or_default(rt, "roundingPriority")?;
        let trailing_zeros = options.choice_or_default(rt, "trailingZeroDisplay")?;

        let has_fraction = !least_fraction.is_undefined() || !most_fraction.is_undefined();
        let has_significant = !least_significant.is_undefined() || !most_significant.is_undefined();
        let (mut fraction, mut significant) = (None, None);
        if priority != Priority::Auto || has_significant {
            let least = bounded(rt, least_significant, "minimumSignificantDigits", 1..=21)?;
            let least = least.unwrap_or(1);
            let most = bounded(rt, most_significant, "maximumSignificantDigits", least..=21)?;
            significant = Some((least, most.unwrap_or(21)));
        }
        if priority != Priority::Auto || !has_significant && (has_fraction || !is_compact) {
            let least = bounded(rt, least_fraction, "minimumFractionDigits", 0..=100)?;
            let allowed = least.unwrap_or(0)..=100;
            let most = bounded(rt, most_fraction, "maximumFractionDigits", allowed)?;
            let usual_most = if increment == 1 { usual.1 } else { usual.0 };
            let least = least.unwrap_or(usual.0.min(most.unwrap_or(usual.0)));
            fraction = Some((least, most.unwrap_or(usual_most.max(least))));
        }
        if fraction.is_none() && significant.is_none() {
            (fraction, significant, priority) =
                (Some((0, 0)), Some((1, 2)), Priority::MorePrecision);
        }
        if increment != 1 && significant.is_some() {
            return Err(rt.type_error("roundingIncrement cannot be used with significant digits"));
        }
        if increment != 1 && fraction.is_some_and(|(least, most)| least != most) {
            return Err(rt.range_error("roundingIncrement needs a fixed number of fraction digits"));
        }
        Ok(Rounding {
            integer_digits,
            fraction,
            significant,
            increment,
            mode,
            priority,
            trailing_zeros,
        })
    }

    pub fn describe_digits<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("minimumIntegerDigits", self.integer_digits)
            .with("minimumFractionDigits", self.fraction.map(|bounds| bounds.0))
            .with("maximumFractionDigits", self.fraction.map(|bounds| bounds.1))
            .with("minimumSignificantDigits", self.significant.map(|bounds| bounds.0))
            .with("maximumSignificantDigits", self.significant.map(|bounds| bounds.1))
    }

    pub fn describe_mode<'a>(&self, record: Record<'a>) -> Record<'a> {
        record
            .with("roundingIncrement", self.increment)
            .with("roundingMode", self.mode)
            .with("roundingPriority", self.priority)
            .with("trailingZeroDisplay", self.trailing_zeros)
    }

    /// Rounds the number, and pads it with the zeros that it is shown with.
    pub fn apply(&self, number: &mut Decimal) {
        let significant = self.significant.filter(|&(_, most)| {
            let Some((_, places)) = self.fraction else { return true };
            // Rounding may carry into a new first digit, which moves the last one.
            let position = number.nonzero_magnitude_start() - most + 1;
            let first = number.clone().rounded_with_mode(position, self.signed_mode());
            let is_finer = first.nonzero_magnitude_start() - most < -places;
            is_finer == (self.priority == Priority::MorePrecision)
        });
        let last_shown = if let Some((least, most)) = significant {
            number.round_with_mode(number.nonzero_magnitude_start() - most + 1, self.signed_mode());
            number.nonzero_magnitude_start() - least + 1
        } else {
            let (least, most) = self.fraction.unwrap_or_default();
            let (zeros, increment) = self.split_increment();
            number.round_with_mode_and_increment(zeros - most, self.signed_mode(), increment);
            -least
        };
        number.absolute.trim_end();
        number.absolute.pad_end(last_shown.min(0));
        if self.trailing_zeros == TrailingZeros::StripIfInteger {
            number.absolute.trim_end_if_integer();
        }
        number.absolute.trim_start();
        number.absolute.pad_start(self.integer_digits);
    }

    /// The increment as a power of ten, and what is left.
    fn split_increment(&self) -> (i16, RoundingIncrement) {
        let (mut zeros, mut rest) = (0, self.increment);
        while rest % 10 == 0 {
            (zeros, rest) = (zeros + 1, rest / 10);
        }
        let increment = match rest {
            2 => RoundingIncrement::MultiplesOf2,
            5 => RoundingIncrement::MultiplesOf5,
            25 => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        (zeros, increment)
    }

    fn signed_mode(&self) -> SignedRoundingMode {
        use SignedRoundingMode::Unsigned;
        match self.mode {
            Mode::Ceil => SignedRoundingMode::Ceil,
            Mode::Floor => SignedRoundingMode::Floor,
            Mode::HalfCeil => SignedRoundingMode::HalfCeil,
            Mode::HalfFloor => SignedRoundingMode::HalfFloor,
            Mode::Expand => Unsigned(UnsignedRoundingMode::Expand),
            Mode::Trunc => Unsigned(UnsignedRoundingMode::Trunc),
            Mode::HalfExpand => Unsigned(UnsignedRoundingMode::HalfExpand),
            Mode::HalfTrunc => Unsigned(UnsignedRoundingMode::HalfTrunc),
            Mode::HalfEven => Unsigned(UnsignedRoundingMode::HalfEven),
        }
    }
}
