//! An embeddable JavaScript VM whose closures, environments and cells live in a gc-arena heap.

// The layers, from the top: each imports only from those listed before it.
mod clock;

mod budget;
#[cfg(feature = "intl")]
mod locale;
mod native_stack;
mod text;
mod time_zone;

mod integer;

#[cfg(feature = "web")]
mod url;

mod regexp;

mod syntax;

mod scope;

mod bytecode;

mod compile;

mod heap;

mod operations;

mod interp;

#[cfg(feature = "jit")]
mod jit;

mod runtime;

mod builtins;

mod inspect;

mod embed;

#[cfg(feature = "files")]
pub mod files;

pub mod repl;
pub mod stress;

pub mod debug;

#[cfg(feature = "inspector")]
pub mod inspector;

#[cfg(feature = "testing")]
pub mod testing;

pub use embed::*;
pub use heap::Schedule;
pub use inspect::explain;
pub use inspect::heap as memory;
pub use inspect::profile;
#[cfg(feature = "jit")]
pub use jit::{Jit, JitEvent};
#[cfg(feature = "intl")]
pub use locale::{Locale, UnknownLocale};
pub use runtime::{LoadError, Loader, ModuleFormat, ModuleKind, Stream};
pub use scope::Policy;
pub use syntax::js::Deferral;
pub use time_zone::{TimeZone, UnknownTimeZone};

/// What a WebAssembly host tells the library before it makes a VM.
#[cfg(target_family = "wasm")]
pub mod wasm {
    pub use crate::clock::set_clock;
    pub use crate::native_stack::set_stack_bytes;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/images.md")]
struct ImageGuide;

#[cfg(all(doctest, feature = "files"))]
#[doc = include_str!("../docs/modules.md")]
struct ModuleGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/errors.md")]
struct ErrorGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/typescript.md")]
struct TypeScriptGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/repl.md")]
struct ReplGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/profiling.md")]
struct ProfilingGuide;

#[cfg(doctest)]
#[doc = include_str!("../docs/stress.md")]
struct StressGuide;

#[cfg(all(doctest, feature = "inspector"))]
#[doc = include_str!("../docs/debugger.md")]
struct DebuggerGuide;

#[cfg(all(doctest, feature = "testing"))]
#[doc = include_str!("../docs/fuzzing.md")]
struct FuzzingGuide;
