//! A number to be formatted, with all of its digits: <https://tc39.es/ecma402/#sec-tointlmathematicalvalue>

use crate::heap::with_number_text;
use crate::runtime::{Handle, Hint, Result, Runtime, parse_bigint};
use crate::text::Units;
use fixed_decimal::{Decimal, Sign};

/// A decimal has room for 32,767 digits on each side of the point, and a percentage takes two.
const MAX_BIGINT_BITS: u64 = 100_000;
/// No rounding looks further: a number has 309 digits before the point, and is shown with 100 after.
const MAX_TEXT_DIGITS: usize = 500;

#[derive(Clone)]
pub enum Amount {
    Finite(Decimal),
    Infinite { is_negative: bool },
    NotANumber,
}

impl Amount {
    pub fn read(rt: &mut Runtime, value: Handle) -> Result<Self> {
        let primitive = rt.to_primitive(value, Hint::Number)?;
        if primitive.is_bigint() {
            if rt.with_bigint(primitive, |big| big.bits()) > MAX_BIGINT_BITS {
                return Err(rt.range_error("The BigInt is too large to format for a locale"));
            }
            let digits = rt.bigint_text(primitive, 10)?;
            return Ok(rt.with_units(digits, |digits| Self::parse(&digits.to_string())));
        }
        let number = rt.to_number(primitive)?;
        if !primitive.is_string() || !number.is_finite() || number == 0.0 {
            return Ok(number.into());
        }
        rt.spend(rt.string_length(primitive) / 16)?;
        let exact = rt.pass_over(primitive, |text| exact_digits(text, number))?;
        Ok(Self::parse(&exact))
    }

    fn parse(text: &str) -> Self {
        text.parse().map_or(Amount::NotANumber, Amount::Finite)
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Amount::Finite(decimal) => decimal.sign == Sign::Negative,
            Amount::Infinite { is_negative } => *is_negative,
            Amount::NotANumber => false,
        }
    }
}

impl From<f64> for Amount {
    /// With the fewest digits that tell the number from its neighbours.
    fn from(number: f64) -> Self {
        let is_negative = number.is_sign_negative();
        if !number.is_finite() {
            return if number.is_nan() {
                Amount::NotANumber
            } else {
                Amount::Infinite { is_negative }
            };
        }
        let magnitude = number.abs();
        let absolute = if magnitude < 1e15 && magnitude == f64::trunc(magnitude) {
            (magnitude as u64).into()
        } else {
            with_number_text(magnitude, |text| {
                let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
                let digits: fixed_decimal::UnsignedDecimal = digits.parse().unwrap_or_default();
                digits.multiplied_pow10(exponent.parse().unwrap_or(0)).trimmed_start()
            })
        };
        Amount::Finite(Decimal::new(
            if is_negative { Sign::Negative } else { Sign::None },
            absolute,
        ))
    }
}

/// The value of a numeric string, which is about `number`: neither zero nor infinite.
fn exact_digits(text: Units<'_>, number: f64) -> String {
    let is_prefix = |unit: u16| b"xXoObB".iter().any(|&letter| unit == u16::from(letter));
    let units = || crate::budget::paced(text.iter());
    if units().any(is_prefix) {
        return parse_bigint(text).unwrap_or_default().to_string();
    }
    let mantissa = units().take_while(|unit| unit | 0x20 != u16::from(b'e'));
    let mut digits = mantissa
        .filter_map(|unit| u8::try_from(unit).ok().filter(u8::is_ascii_digit).map(char::from))
        .skip_while(|&digit| digit == '0');
    let mut kept: String = digits.by_ref().take(MAX_TEXT_DIGITS).collect();
    // It stands for all the rest, which only breaks a tie.
    kept.extend(digits.find(|&digit| digit != '0'));
    let kept = kept.trim_end_matches('0');
    // The double says where the point goes, whatever the written exponent and leading zeros are.
    let leading: f64 = format!("0.{}", &kept[..kept.len().min(17)]).parse().unwrap_or(1.0);
    let exponent = (number.abs().log10() - leading.log10()).round();
    format!("{}0.{kept}e{exponent}", if number < 0.0 { "-" } else { "" }).replace("e-0", "e0")
}
