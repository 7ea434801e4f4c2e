//! Bindings, free variables and the capture plan, for any language.
//!
//! A front end walks its tree in the order of evaluation and tells a [`Builder`] what it meets.
//! The result is a [`Plan`]: where each variable lives, why, and what each closure holds.

mod builder;
mod hoisting;
mod layout;
mod lifting;
mod placement;
mod plan;
mod surroundings;
mod timeline;

pub use builder::{Builder, Use};
pub use layout::Layout;
pub use plan::*;
pub use surroundings::Settled;
