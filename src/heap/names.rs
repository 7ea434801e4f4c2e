//! The keys that every VM has from the start. Any other is given as a `&str`, and looked up.

use super::{Ctx, Handle, Key, Str, Symbol, SymbolKind, Tag};
use crate::text::Units;

macro_rules! names {
    (strings { $($string:ident = $text:literal,)* } symbols { $($symbol:ident = $name:literal,)* }) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($string,)* $($symbol,)* }

        impl Key {
            $(pub const $string: Key = Key(Handle::permanent(Tag::String, Position::$string as u32));)*
            $(pub const $symbol: Key = Key(Handle::permanent(Tag::Symbol, Position::$symbol as u32));)*
        }

        const STRINGS: &[&str] = &[$($text,)*];

        /// Each well-known symbol, with its description.
        pub const WELL_KNOWN_SYMBOLS: &[(&str, Key)] = &[$((concat!("Symbol.", $name), Key::$symbol),)*];
    };
}

names! {
    strings {
        EMPTY = "",
        LENGTH = "length",
        NAME = "name",
        PROTOTYPE = "prototype",
        CONSTRUCTOR = "constructor",
        MESSAGE = "message",
        STACK = "stack",
        STACK_TRACE_LIMIT = "stackTraceLimit",
        VALUE = "value",
        DONE = "done",
        NEXT = "next",
        RETURN = "return",
        THEN = "then",
        TO_STRING = "toString",
        VALUE_OF = "valueOf",
        LAST_INDEX = "lastIndex",
        GET = "get",
        SET = "set",
        HAS = "has",
        DELETE_PROPERTY = "deleteProperty",
        OWN_KEYS = "ownKeys",
        DEFAULT = "default",
        APPLY = "apply",
        DEFINE_PROPERTY = "defineProperty",
        GET_OWN_PROPERTY_DESCRIPTOR = "getOwnPropertyDescriptor",
        WRITABLE = "writable",
        ENUMERABLE = "enumerable",
        CONFIGURABLE = "configurable",
        UNDEFINED = "undefined",
        OBJECT = "object",
        BOOLEAN = "boolean",
        NUMBER = "number",
        STRING = "string",
        SYMBOL = "symbol",
        BIGINT = "bigint",
        FUNCTION = "function",
    }
    symbols {
        ASYNC_DISPOSE = "asyncDispose",
        ASYNC_ITERATOR = "asyncIterator",
        DISPOSE = "dispose",
        HAS_INSTANCE = "hasInstance",
        IS_CONCAT_SPREADABLE = "isConcatSpreadable",
        ITERATOR = "iterator",
        MATCH = "match",
        MATCH_ALL = "matchAll",
        REPLACE = "replace",
        SEARCH = "search",
        SPECIES = "species",
        SPLIT = "split",
        TO_PRIMITIVE = "toPrimitive",
        TO_STRING_TAG = "toStringTag",
        UNSCOPABLES = "unscopables",
    }
}

impl Key {
    /// The symbol that is `Symbol.<name>`.
    pub fn well_known_symbol(name: &str) -> Option<Key> {
        let mut symbols = WELL_KNOWN_SYMBOLS.iter();
        symbols.find(|(described, _)| &described["Symbol.".len()..] == name).map(|&(_, key)| key)
    }

    /// What `typeof` answers.
    #[inline]
    pub fn type_name(name: crate::bytecode::TypeName) -> Key {
        Key(Handle::permanent(Tag::String, Position::UNDEFINED as u32 + name as u32))
    }
}

/// Fills the bottom of the empty handle stack, where the constants above point.
pub(super) fn root_names(cx: Ctx<'_>) {
    for text in STRINGS {
        cx.handles.push_permanent(&cx.meter, Str::interned(cx, Units::ascii(text)).into());
    }
    for (description, _) in WELL_KNOWN_SYMBOLS {
        let description = Str::new(cx, Units::ascii(description));
        cx.handles.push_permanent(
            &cx.meter,
            Symbol::new(cx, Some(description), SymbolKind::Unique).into(),
        );
    }
}
