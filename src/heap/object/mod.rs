//! Objects: their layout, their properties, and the classes that have more than properties.

mod elements;
mod function;
mod layout;
mod lookup;
mod lox;
mod properties;
mod regexp;
mod typed;

pub use elements::*;
pub use function::INLINE_CAPTURES;
pub use layout::*;
pub use lookup::*;
pub use lox::LoxClass;
pub use properties::*;
pub use typed::*;
