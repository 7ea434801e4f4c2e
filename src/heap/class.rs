//! The classes of object that the loop or the runtime knows, each with the names of its internal
//! slots. Any other class is a [`Payload`](super::Payload), and is listed nowhere.

macro_rules! classes {
    ($($(#[$doc:meta])* $class:ident [$($slot:literal),*])*) => {
        /// What an object is, beyond its properties. It never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        #[expect(clippy::enum_variant_names)]
        pub enum Class { $($(#[$doc])* $class,)* }

        impl Class {
            /// An object may have further slots, which have no names.
            pub const fn slot_names(self) -> &'static [&'static str] {
                match self { $(Class::$class => &[$($slot),*],)* }
            }
        }
    };
}

classes! {
    // These three have dense elements, and no internal slots.
    Array []
    Arguments []
    /// Its elements may be cells or aliases, which stand for the parameters.
    MappedArguments []

    // These three start with a raw word: their code, or their table row.
    /// Its slots are its captures.
    Closure []
    /// A closure that cannot be called without `new`.
    ClassConstructor []
    /// A builtin or host function. Its slots are what it closes over.
    Native []

    Plain []
    /// `arguments` is an array, or `undefined` if there are none.
    Bound ["target", "this", "arguments"]
    Error ["trace"]
    Boolean ["value"]
    Number ["value"]
    String ["value"]
    Symbol ["value"]
    BigInt ["value"]
    Date ["time"]
    RegExp ["source", "flags", "compiled", "derived"]
    RawJson []
    Map ["entries"]
    Set ["entries"]
    WeakMap ["entries"]
    WeakSet ["entries"]
    WeakRef ["target"]
    FinalizationRegistry ["callback", "cells", "tokens"]
    Promise ["state", "result", "reactions"]
    Generator ["frame"]
    AsyncGenerator ["frame", "state", "queue"]
    ArrayIterator ["array", "position", "kind"]
    StringIterator ["string", "position"]
    MapIterator ["entries", "hint", "position", "kind"]
    SetIterator ["entries", "hint", "position", "kind"]
    RegExpStringIterator ["regexp", "string", "flags"]
    IteratorHelper ["iterator", "next", "state", "kind", "argument", "count", "extra", "extra"]
    WrappedIterator ["iterator", "next"]
    AsyncFromSyncIterator ["iterator", "next"]
    /// `maximum` is `undefined` unless it can be resized.
    ArrayBuffer ["bytes", "maximum"]
    /// `waiters` is a map, which every object over these bytes shares.
    SharedArrayBuffer ["bytes", "maximum", "waiters"]
    /// `length` is -1 if it follows the buffer's. `end` is the least buffer size that holds it.
    TypedArray ["buffer", "bytes", "offset", "length", "end"]
    /// `length` is `undefined` if it follows the buffer's.
    DataView ["buffer", "bytes", "offset", "length"]
    Proxy ["target", "handler"]
    ModuleNamespace ["module", "exports"]
    /// Its properties are its methods.
    LoxClass ["name", "init", "shape"]
    LoxMethod ["method", "this"]
    /// An instance of any class that is a [`Payload`](super::Payload). Its fields follow.
    Payload ["data"]
    /// An instance of a class that the host defines.
    Host ["data", "fields", "handles"]
    /// A bundle of values that the VM keeps for itself. Scripts never see one.
    Record []
}

impl Class {
    #[inline(always)]
    pub fn has_elements(self) -> bool {
        self as u8 <= Class::MappedArguments as u8
    }

    #[inline(always)]
    pub fn is_closure(self) -> bool {
        matches!(self, Class::Closure | Class::ClassConstructor)
    }

    #[inline(always)]
    pub fn is_buffer(self) -> bool {
        matches!(self, Class::ArrayBuffer | Class::SharedArrayBuffer)
    }

    /// Whether every operation on its properties, bar private ones, goes to the runtime.
    #[inline(always)]
    pub fn is_exotic(self) -> bool {
        matches!(self, Class::Proxy | Class::ModuleNamespace)
    }

    /// The words that come before the internal slots.
    #[inline(always)]
    pub(super) const fn raw_words(self) -> usize {
        match self {
            Class::Array | Class::Arguments | Class::MappedArguments => 3,
            Class::Closure | Class::ClassConstructor | Class::Native => 1,
            _ => 0,
        }
    }
}
