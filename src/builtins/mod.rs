//! The standard library: one file or folder for each global.

mod array;
mod bigint;
mod binary;
mod boolean;
mod collection;
mod console;
mod date;
mod disposable;
#[cfg(not(feature = "intl"))]
mod english;
mod error;
mod function;
mod generator;
mod global;
mod host;
#[cfg(feature = "intl")]
mod intl;
mod iterator;
mod json;
mod lox;
mod math;
mod number;
mod object;
mod process;
mod promise;
mod proxy;
mod reflect;
mod regexp;
mod string;
mod structured_clone;
mod symbol;
#[cfg(feature = "intl")]
mod temporal;
mod timers;
mod uri;
mod weak;
#[cfg(feature = "web")]
mod web;

pub use binary::{Region, adopt_uint8_array, new_uint8_array, viewed};
pub use console::{Style, inspect, next_entry};
pub use error::ERROR;
pub use host::{SHELL_GLOBALS, TEST_HOOKS};
pub use iterator::{ASYNC_ITERATOR_PROTOTYPE, ITERATOR_PROTOTYPE};
pub use process::add_process;
pub use timers::{clear_timers, next_timer, run_timer, set_timeout};
pub use weak::run_cleanups;

use crate::heap::{Core, Intrinsic, Library, Row, getter};
use crate::runtime::{Builtins, Call, Handle, Result, Runtime};
#[cfg(not(feature = "intl"))]
use english as localized;
#[cfg(not(feature = "web"))]
use error::named_error;
#[cfg(feature = "intl")]
use intl::methods as localized;
#[cfg(feature = "web")]
pub use web::exception_texts;
#[cfg(feature = "web")]
use web::named_error;

pub static BUILTINS: Builtins = Builtins {
    library: Library { core },
    new_regexp: regexp::create,
    parse_json: json::parse_text,
    error: &error::ERROR,
    format_stack: error::format_stack,
};

/// The row that makes a constructor the maker of its own derived objects.
const SPECIES: Row =
    getter("[Symbol.species]", |_, call| Ok(call.this)).leaf(|_, this, _| Some(this));

/// The general form of a method whose leaf, given one argument, declines only a wrong receiver.
fn by_leaf(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.try_leaf(call.callee, call.this, &[call.arg(0)]).ok_or_else(|| rt.wrong_receiver(&call))
}

fn core(name: Core) -> &'static Intrinsic {
    match name {
        Core::Global => &global::GLOBAL,
        Core::RegExpState => &regexp::STATE,
        Core::LoxGlobals => &lox::LOX_GLOBALS,
        Core::ObjectPrototype => &object::OBJECT_PROTOTYPE,
        Core::FunctionPrototype => &function::FUNCTION_PROTOTYPE,
        Core::Array => &array::ARRAY,
        Core::ArrayPrototype => &array::ARRAY_PROTOTYPE,
        Core::ArrayValues => &array::ARRAY_VALUES,
        Core::ArrayIteratorPrototype => &array::ARRAY_ITERATOR_PROTOTYPE,
        Core::BooleanPrototype => &boolean::BOOLEAN_PROTOTYPE,
        Core::NumberPrototype => &number::NUMBER_PROTOTYPE,
        Core::StringPrototype => &string::STRING_PROTOTYPE,
        Core::SymbolPrototype => &symbol::SYMBOL_PROTOTYPE,
        Core::BigIntPrototype => &bigint::BIGINT_PROTOTYPE,
        Core::ErrorPrototype => &error::ERROR_PROTOTYPE,
        Core::TypeErrorPrototype => &error::TYPE_ERROR_PROTOTYPE,
        Core::RangeErrorPrototype => &error::RANGE_ERROR_PROTOTYPE,
        Core::ReferenceErrorPrototype => &error::REFERENCE_ERROR_PROTOTYPE,
        Core::SyntaxErrorPrototype => &error::SYNTAX_ERROR_PROTOTYPE,
        Core::SuppressedErrorPrototype => &error::SUPPRESSED_ERROR_PROTOTYPE,
        Core::ThrowTypeError => &function::THROW_TYPE_ERROR,
        Core::GeneratorPrototype => &generator::GENERATOR_PROTOTYPE,
        Core::GeneratorFunctionPrototype => &generator::GENERATOR_FUNCTION_PROTOTYPE,
        Core::AsyncGeneratorPrototype => &generator::ASYNC_GENERATOR_PROTOTYPE,
        Core::AsyncGeneratorFunctionPrototype => &generator::ASYNC_GENERATOR_FUNCTION_PROTOTYPE,
        Core::AsyncFunctionPrototype => &generator::ASYNC_FUNCTION_PROTOTYPE,
        Core::AsyncFromSyncIteratorPrototype => &generator::ASYNC_FROM_SYNC_ITERATOR_PROTOTYPE,
        Core::Promise => &promise::PROMISE,
        Core::PromisePrototype => &promise::PROMISE_PROTOTYPE,
    }
}
