//! Everything that can run script, throw or collect. It works outside `mutate`, on handles.

mod anchors;
mod arithmetic;
mod async_generator;
mod call;
mod compare;
mod convert;
mod coroutine;
mod debugging;
mod descriptor;
mod dispose;
mod driver;
mod entry;
mod error;
mod eval;
mod event;
mod execute;
mod host;
mod image;
mod instance;
mod iterate;
mod jobs;
mod keys;
mod limits;
mod module;
#[cfg(feature = "jit")]
mod native;
mod numerals;
mod operands;
mod payload;
mod prepare;
mod promise;
mod property;
mod proxy;
mod recent;
mod reflect;
mod scope;
mod script;
mod text_builder;
mod trace;

pub use crate::heap::{Handle, Key};
pub use anchors::Dropped;
pub use call::{Call, Callee};
pub use convert::{Hint, MAX_SAFE_INTEGER};
pub use debugging::DebugEvent;
pub use descriptor::Descriptor;
pub use error::{Abort, Result, describe};
pub use event::{Event, Moment, Observer, Sampler};
pub use execute::show_lox;
pub use host::{Host, Stream};
pub use image::RuntimeImage;
pub use iterate::Iterator;
#[cfg(not(target_family = "wasm"))]
pub use limits::Pause;
pub use limits::{Allowance, Limits, Stop};
pub use module::{Asker, LoadError, Loader, Module, ModuleFormat, ModuleKind, SharedLoader};
pub use numerals::{
    is_whitespace, leading_float, leading_integer, parse_bigint, parse_number, show_number,
};
pub use promise::{Capability, PromiseState};
pub use text_builder::TextBuilder;
pub use trace::{Manner, TraceFrame};

use crate::compile::Settings;
use crate::heap::{Ctx, Data, Heap, HeapImage, Intrinsic, Library};
use crate::interp;
use std::any::TypeId;

/// What the runtime needs from the `builtins` layer.
pub struct Builtins {
    pub library: Library,
    /// Makes the object for a literal from its pattern and flags, both interned strings.
    pub new_regexp: fn(&mut Runtime, Handle, Handle) -> Result<Handle>,
    /// `JSON.parse` of a flat string.
    pub parse_json: fn(&mut Runtime, Handle) -> Result<Handle>,
    /// The `Error` constructor.
    pub error: &'static Intrinsic,
    /// The value of an object's `stack`, from its trace.
    pub format_stack: fn(&mut Runtime, Handle, Handle) -> Result<Handle>,
}

/// One VM, seen from outside `mutate`.
pub struct Runtime {
    pub heap: Heap,
    pub limits: Limits,
    pub host: Host,
    pub settings: Settings,
    pub observer: Observer,
    /// Called before a cycle may start, or a full collection. It must not collect.
    pub before_collection: Option<fn(&mut Runtime)>,
    pub debugging: debugging::Debugging,
    pub sampler: Option<Sampler>,
    pub modules: module::Modules,
    builtins: &'static Builtins,
    #[cfg(feature = "jit")]
    native: native::Native,
    /// Where the exception in flight was thrown, or where a limit was hit.
    pub throw_site: Option<TraceFrame>,
    /// The calls that were under way when a limit was hit.
    pub stop_frames: Vec<TraceFrame>,
    recent: recent::Recent,
    data: Vec<(TypeId, Box<dyn Data>)>,
}

impl Runtime {
    pub fn new(builtins: &'static Builtins) -> Self {
        Self::with_heap(builtins, None)
    }

    fn with_heap(builtins: &'static Builtins, image: Option<&HeapImage>) -> Self {
        Runtime {
            heap: Heap::new(&builtins.library, interp::unlinked_entry(), image),
            limits: Limits::default(),
            host: Host::default(),
            settings: Settings::default(),
            modules: module::Modules::default(),
            observer: |_, _| {},
            debugging: debugging::Debugging::default(),
            before_collection: None,
            sampler: None,
            builtins,
            #[cfg(feature = "jit")]
            native: native::Native::default(),
            throw_site: None,
            stop_frames: Vec::new(),
            recent: Default::default(),
            data: Vec::new(),
        }
    }

    /// Runs `work` inside `mutate`, which costs nothing. It can allocate, and cannot collect.
    #[inline(always)]
    pub fn enter<R>(&self, work: impl for<'gc> FnOnce(Ctx<'gc>) -> R) -> R {
        self.heap.enter(work)
    }

    #[inline(always)]
    pub fn has_fast_paths(&self) -> bool {
        self.enter(|cx| cx.fast_paths.get())
    }

    /// This VM's one value of a Rust type, for a builtin's own state.
    pub fn data<T: Data + Default>(&mut self) -> &mut T {
        let known = self.data.iter().position(|(id, _)| *id == TypeId::of::<T>());
        let index = known.unwrap_or_else(|| {
            self.data.push((TypeId::of::<T>(), Box::new(T::default())));
            self.data.len() - 1
        });
        self.data[index].1.downcast_mut().expect("listed under its own type")
    }
}
