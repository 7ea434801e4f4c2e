//! Objects: their layout, their properties, and the classes that have more than properties.

mod buffer;
mod elements;
mod flags;
mod function;
mod layout;
mod lookup;
mod lox;
mod properties;
mod regexp;
mod typed;

pub use elements::*;
pub use flags::Flags;
pub use function::INLINE_CAPTURES;
pub use layout::*;
pub use lookup::*;
pub use lox::LoxClass;
pub use properties::*;
pub use typed::*;

#[cfg(feature = "jit")]
pub(super) mod offsets {
    pub use super::elements::offsets::*;
    pub use super::layout::offsets::*;
    pub use super::typed::offsets::*;
}
