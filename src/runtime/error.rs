//! Throwing and catching.

use super::{Handle, Key, Runtime};
use crate::bytecode::ErrorKind;
use crate::heap::{
    Attrs, Class, Core, Ctx, PropertyKey, Str, ToIntrinsic, Unpacked, Value, with_number_text,
};
use std::fmt::Display;

/// The work was cut short, by an exception or by a limit. The runtime holds which.
#[derive(Clone, Copy, Debug)]
pub struct Abort;

pub type Result<T> = std::result::Result<T, Abort>;

impl Runtime {
    pub fn throw(&mut self, exception: Handle) -> Abort {
        if self.limits.stop.is_none() {
            self.throw_site = self.current_site();
            self.debugging.has_thrown = true;
        }
        self.rethrow(exception)
    }

    /// Throws what was caught, as from where it was first thrown.
    pub fn rethrow(&mut self, exception: Handle) -> Abort {
        self.enter(|cx| cx.exception.set(cx.value(exception)));
        Abort
    }

    /// Takes the exception that an abort stands for. A limit cannot be caught.
    pub fn caught(&mut self, abort: Abort) -> Result<Handle> {
        let exception = self.enter(|cx| cx.root(cx.exception.replace(Value::HOLE)));
        self.debugging.has_thrown = false;
        debug_assert!(self.limits.stop.is_some() || !exception.is_hole());
        if self.limits.stop.is_some() { Err(abort) } else { Ok(exception) }
    }

    /// Turns an exception into the inner `Err`.
    pub fn catch<T>(&mut self, result: Result<T>) -> Result<std::result::Result<T, Handle>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(abort) => self.caught(abort).map(Err),
        }
    }

    /// An error object with this prototype and message, and the trace of the present frames.
    #[cold]
    pub fn new_error(&mut self, prototype: impl ToIntrinsic, message: impl Display) -> Handle {
        let error = self.new_error_object(self.intrinsic(prototype), self.capture_trace());
        self.enter(|cx| {
            let message = message.to_string();
            cx.meter.spend(message.len() / 16);
            let message = Str::from_utf8(cx, &message).into();
            cx.object(error).add(cx, cx.key(Key::MESSAGE), message, Attrs::HIDDEN);
        });
        error
    }

    #[cold]
    #[inline(never)]
    pub fn error(&mut self, kind: ErrorKind, message: &dyn Display) -> Abort {
        let prototype = match kind {
            ErrorKind::Type => Core::TypeErrorPrototype,
            ErrorKind::Range => Core::RangeErrorPrototype,
            ErrorKind::Reference => Core::ReferenceErrorPrototype,
            ErrorKind::Syntax => Core::SyntaxErrorPrototype,
        };
        let error = self.new_error(prototype, message);
        self.throw(error)
    }

    pub fn type_error(&mut self, message: impl Display) -> Abort {
        self.error(ErrorKind::Type, &message)
    }

    pub fn range_error(&mut self, message: impl Display) -> Abort {
        self.error(ErrorKind::Range, &message)
    }

    pub fn reference_error(&mut self, message: impl Display) -> Abort {
        self.error(ErrorKind::Reference, &message)
    }

    pub fn syntax_error(&mut self, message: impl Display) -> Abort {
        self.error(ErrorKind::Syntax, &message)
    }

    /// A `TypeError` that reads "`value` is not `wanted`".
    #[cold]
    pub fn expected(&mut self, value: Handle, wanted: &str) -> Abort {
        self.type_error(format_args!("{} is not {wanted}", self.describe(value)))
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Abort {
        // The depth at which it comes depends on the size of the frames.
        self.notify(super::Event::LifetimeSeen);
        let is_lox = self.is_running_lox();
        self.range_error(if is_lox {
            "Stack overflow."
        } else {
            "Maximum call stack size exceeded"
        })
    }

    #[cold]
    pub fn string_too_long(&mut self) -> Abort {
        self.range_error("Invalid string length")
    }

    /// A short description for a message. It runs no script.
    pub fn describe(&self, value: Handle) -> String {
        self.enter(|cx| describe(cx, cx.value(value)))
    }

    /// As V8 shows a value inside a sentence: a string has no quotes, and an array goes by its tag.
    pub fn describe_holder(&self, value: Handle) -> String {
        match self.class_of(value) {
            Some(Class::Array) => "[object Array]".to_owned(),
            Some(Class::ModuleNamespace) => "[object Module]".to_owned(),
            None if value.is_string() => self.enter(|cx| cx.string(value).excerpt(cx)),
            _ => self.describe(value),
        }
    }

    /// A `TypeError` that reads "`complaint`: `value`".
    #[cold]
    pub fn refuse(&mut self, complaint: &str, value: Handle) -> Abort {
        self.type_error(format_args!("{complaint}: {}", self.describe_holder(value)))
    }

    pub fn describe_key(&self, key: Key) -> String {
        self.enter(|cx| cx.key(key).describe(cx))
    }
}

/// As [`Runtime::describe`].
pub fn describe<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> String {
    match value.unpack() {
        Unpacked::Undefined => "undefined".to_owned(),
        Unpacked::Null => "null".to_owned(),
        Unpacked::Bool(value) => value.to_string(),
        Unpacked::Number(number) => with_number_text(number, str::to_owned),
        Unpacked::String(string) => format!("{:?}", string.excerpt(cx)),
        Unpacked::Symbol(symbol) => PropertyKey::from(symbol).describe(cx),
        Unpacked::BigInt(big) if big.value().bits() <= 256 => format!("{}n", big.value()),
        Unpacked::BigInt(_) => "a BigInt".to_owned(),
        Unpacked::Object(object) => {
            let named = match object.is_callable() {
                true => Some(object),
                false => object
                    .get_without_script(cx, cx.key(Key::CONSTRUCTOR))
                    .and_then(Value::as_object),
            };
            let name = named
                .and_then(|named| named.get_without_script(cx, cx.key(Key::NAME))?.as_string());
            let name = name.map(|name| name.excerpt(cx)).filter(|name| !name.is_empty());
            match object.is_callable() {
                true => format!("function {}", name.as_deref().unwrap_or("(anonymous)")),
                false => format!("#<{}>", name.as_deref().unwrap_or("Object")),
            }
        }
    }
}
