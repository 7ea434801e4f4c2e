//! An embeddable JavaScript VM whose closures, environments and cells live in a gc-arena heap.

// The layers, from the top: each imports only from those listed before it.
mod budget;
mod native_stack;
mod text;

mod regexp;

mod syntax;

mod scope;

mod bytecode;

mod compile;

mod heap;

mod interp;

mod runtime;

mod builtins;

mod inspect;

mod embed;

#[cfg(feature = "testing")]
pub mod testing;

pub use embed::*;
pub use heap::Schedule;
pub use inspect::explain;
pub use inspect::heap as memory;
pub use runtime::{LoadError, Loader, ModuleKind, Stream};
pub use scope::Policy;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/modules.md")]
struct ModuleGuide;
