//! `error.stack`, in the format of <https://v8.dev/docs/stack-trace-api>. An error holds only a
//! trace, and the text is made when a script asks for it.

use super::{ERROR, define_hidden, heading};
use crate::heap::{Class, Native, setter};
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};
use std::fmt::Write;

const TRACE: usize = 0;

pub static SET: Native = setter("stack", |rt, call| {
    let error = rt.require_object(call.this)?;
    define_hidden(rt, error, "stack", call.arg(0)).map(|()| Handle::UNDEFINED)
});

/// The stack of the nearest error, since old code inherits from an instance.
pub fn get(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let error = rt.enter(|cx| {
        let mut chain = cx.value(call.this).as_object()?.paid_chain(cx);
        chain.find(|object| object.class() == Class::Error).map(|error| cx.root(error))
    });
    error.map_or(Ok(Handle::UNDEFINED), |error| format(rt, error, rt.internal(error, TRACE)))
}

/// `Error.captureStackTrace`
pub fn capture(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (target, trace) = (rt.require_object(call.arg(0))?, rt.capture_trace_below(call.arg(1)));
    if rt.is_instance(target, Class::Error) {
        rt.set_internal(target, TRACE, trace);
        if rt.own_property(target, "stack")?.is_none() {
            return Ok(Handle::UNDEFINED);
        }
    }
    let text = format(rt, target, trace)?;
    define_hidden(rt, target, "stack", text).map(|()| Handle::UNDEFINED)
}

fn format(rt: &mut Runtime, error: Handle, trace: Handle) -> Result<Handle> {
    let heading = heading(rt, error)?;
    let limit = rt.get(rt.intrinsic(&ERROR), "stackTraceLimit")?.as_number().unwrap_or(0.0);
    let (mut lines, mut line) = (TextBuilder::new(), String::with_capacity(128));
    for frame in rt.trace_frames(trace).iter().take(limit as usize) {
        // Finding a column reads its line.
        let start = frame.span.start;
        rt.spend((start - frame.source.line_at(start).1) as usize / 256)?;
        line.clear();
        _ = write!(line, "\n    at {frame}");
        lines.push_str(rt, &line)?;
    }
    rt.concat(heading, lines.finish(rt))
}
