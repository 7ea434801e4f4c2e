//! JavaScript text: sequences of UTF-16 code units, stored one byte each where they fit.

mod decimal;
mod owned;
mod search;
mod units;

pub use owned::Text;
pub(crate) use units::with_units;
pub use units::{Unit, Units};
