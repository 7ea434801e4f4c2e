//! The symbols that can name a member of a host class.

use crate::heap;
use crate::runtime::{Key, Runtime};

/// A symbol that is the same in every VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Symbol {
    /// `Symbol.iterator`
    Iterator,
    /// `Symbol.asyncIterator`
    AsyncIterator,
    /// `Symbol.dispose`
    Dispose,
    /// `Symbol.asyncDispose`
    AsyncDispose,
    /// `Symbol.toPrimitive`
    ToPrimitive,
    /// `Symbol.toStringTag`
    ToStringTag,
    /// `Symbol.hasInstance`
    HasInstance,
    /// `Symbol.for(key)`
    For(&'static str),
}

/// The name of a member of a [`Class`](super::Class): a string or a [`Symbol`].
pub trait MemberName {
    #[doc(hidden)]
    fn name(self) -> Name;
}

pub enum Name {
    Text(String),
    Symbol(Symbol),
}

impl<T: AsRef<str> + ?Sized> MemberName for &T {
    fn name(self) -> Name {
        Name::Text(self.as_ref().to_owned())
    }
}

impl MemberName for Symbol {
    fn name(self) -> Name {
        Name::Symbol(self)
    }
}

impl Name {
    /// With the name of a function that is defined under it.
    pub(super) fn key(self, rt: &Runtime) -> (Key, String) {
        let key = match self {
            Name::Text(text) => return (rt.key(text.as_str()), text),
            Name::Symbol(Symbol::Iterator) => Key::ITERATOR,
            Name::Symbol(Symbol::AsyncIterator) => Key::ASYNC_ITERATOR,
            Name::Symbol(Symbol::Dispose) => Key::DISPOSE,
            Name::Symbol(Symbol::AsyncDispose) => Key::ASYNC_DISPOSE,
            Name::Symbol(Symbol::ToPrimitive) => Key::TO_PRIMITIVE,
            Name::Symbol(Symbol::ToStringTag) => Key::TO_STRING_TAG,
            Name::Symbol(Symbol::HasInstance) => Key::HAS_INSTANCE,
            Name::Symbol(Symbol::For(key)) => rt.enter(|cx| {
                cx.root_key(heap::Symbol::registered(cx, heap::Str::from_utf8(cx, key)).into())
            }),
        };
        let description = rt.enter(|cx| Some(cx.key(key).as_symbol()?.description?.excerpt(cx)));
        (key, format!("[{}]", description.unwrap_or_default()))
    }
}
