//! How Lox shows a value.

use crate::heap::{Ctx, LoxClass, Object, Unpacked, Value};
use crate::runtime::{DebugEvent, Handle, Result, Runtime, Stream, show_number};

/// The most bytes of UTF-8 that one unit of a string becomes.
const BYTES_PER_UNIT: usize = 3;

impl Runtime {
    pub(in crate::runtime) fn print(&mut self, value: Handle) -> Result<()> {
        let line = self.lox_text(value)?;
        (self.host.console)(Stream::Output, &line).map_err(|error| self.type_error(error))?;
        self.tell_debugger(DebugEvent::Printed(Stream::Output, &line))
    }

    pub fn lox_text(&mut self, value: Handle) -> Result<String> {
        if value.is_string() {
            self.flatten(value)?;
            self.reserve(self.string_length(value) * BYTES_PER_UNIT)?;
        }
        self.passing(value, |rt| rt.enter(|cx| show(cx, cx.value(value))))
    }
}

pub fn show<'gc>(cx: Ctx<'gc>, value: Value<'gc>) -> String {
    match value.unpack() {
        Unpacked::Bool(flag) => flag.to_string(),
        Unpacked::Number(number) => show_number(number),
        Unpacked::String(string) => string.units(cx).to_string(),
        Unpacked::Object(object) => show_object(cx, object),
        _ => "nil".to_owned(),
    }
}

fn show_object<'gc>(cx: Ctx<'gc>, object: Object<'gc>) -> String {
    let function = object.as_bound_method().map_or(object, |(method, _)| method);
    if let Some(code) = function.code() {
        return format!("<fn {}>", show(cx, code.program().constant(cx, code.function().name)));
    }
    match (LoxClass::of(object.into()), LoxClass::of(object.shape().prototype)) {
        (Some(class), _) => show(cx, class.name()),
        (_, Some(class)) => show(cx, class.name()) + " instance",
        _ => "<native fn>".to_owned(),
    }
}
