//! The public API. Nothing here shows a `'gc` lifetime or a handle that could go stale.

mod asynchronous;
mod body;
mod buffer;
mod builder;
mod class;
mod control;
mod convert;
mod entry;
mod error;
mod error_class;
mod event_loop;
mod exception;
mod explain;
mod function;
mod heap;
mod host_module;
mod image;
mod iterator;
mod lox;
mod module;
mod object;
mod profile;
mod rejections;
mod script;
mod signature;
mod state;
mod stats;
#[cfg(not(target_family = "wasm"))]
mod task;
mod value;
mod vm;

pub use asynchronous::{AsyncContext, Resolver};
pub use body::{Shared, shared};
pub use buffer::Buffer;
pub use builder::Builder;
pub use class::{Class, Instance, MemberName, Symbol, Tracer};
pub use control::InterruptHandle;
pub use convert::Bytes;
pub(crate) use entry::lift;
pub use error::{Error, Limit, Result};
pub use error_class::ErrorClass;
pub use exception::{Exception, Frame};
pub(crate) use explain::FrontEnd;
pub use host_module::HostModule;
pub use image::Image;
pub use module::{Started, is_module};
pub use script::Script;
pub use signature::{Arguments, HostFunction, Reply, Rest, This};
pub use stats::{KindCount, Stats};
#[cfg(not(target_family = "wasm"))]
pub use task::Task;
pub use value::{Function, Value};
pub use vm::{Context, Vm};
