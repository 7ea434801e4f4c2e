//! What a script threw, and where.

use super::Value;
use crate::builtins::{Style, inspect};
use crate::heap::{Class, Field, ToKey};
use crate::runtime::{self, Handle, Key, Runtime, TraceFrame};
use std::fmt;
use std::ops::Range;

/// A longer name or message is cut short.
const MAX_MESSAGE_UNITS: usize = 1 << 16;
const MAX_CAUSES: usize = 4;

/// A value that a script threw. Describing it runs no script.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exception {
    /// Such as `TypeError`. It is empty if the value is no error object.
    pub name: String,
    /// An error's message, or any other value as `console.log` shows it.
    pub message: String,
    /// Where it was thrown.
    pub site: Option<Frame>,
    /// The calls that were under way when an error object was made, newest first.
    pub frames: Vec<Frame>,
    /// An error's `cause`.
    pub cause: Option<Box<Exception>>,
    /// The value itself.
    pub value: Value,
}

/// A place in a program. It displays as a line of `error.stack` does, after "at ".
#[derive(Clone)]
pub struct Frame(pub(super) TraceFrame);

impl Exception {
    pub(super) fn new(
        rt: &mut Runtime,
        thrown: Handle,
        site: Option<TraceFrame>,
    ) -> runtime::Result<Box<Self>> {
        let mut exception = Self::with_causes(rt, thrown, MAX_CAUSES)?;
        exception.site = site.map(Frame).or(exception.site);
        Ok(exception)
    }

    fn with_causes(rt: &mut Runtime, thrown: Handle, causes: usize) -> runtime::Result<Box<Self>> {
        let (mut name, mut frames, mut cause) = (String::new(), Vec::new(), None);
        let mut message = thrown;
        if rt.is_instance(thrown, Class::Error) {
            name = Some(inert(rt, thrown, Key::NAME))
                .filter(|name| name.is_string())
                .map_or(Ok("Error".to_owned()), |name| text(rt, name))?;
            message = inert(rt, thrown, Key::MESSAGE);
            frames.extend(rt.trace_frames(rt.field(thrown, Field::TRACE)).into_iter().map(Frame));
            let inner = inert(rt, thrown, "cause");
            if causes > 0 && !inner.is_undefined() {
                cause = Some(Self::with_causes(rt, inner, causes - 1)?);
            }
        }
        let (message, site) = (text(rt, message)?, frames.first().cloned());
        Ok(Box::new(Exception {
            name,
            message,
            site,
            frames,
            cause,
            value: Value::new(rt, thrown),
        }))
    }
}

fn inert(rt: &Runtime, object: Handle, key: impl ToKey) -> Handle {
    rt.enter(|cx| cx.root(cx.object(object).get_without_script(cx, cx.key(key))))
}

fn text(rt: &mut Runtime, value: Handle) -> runtime::Result<String> {
    if !value.is_string() {
        let shown = inspect(rt, value, Style { runs_script: false, ..Style::default() });
        return Ok(rt.catch(shown)?.unwrap_or_else(|_| rt.describe(value)));
    }
    rt.flatten(value)?;
    Ok(rt.with_units(value, |units| units.slice(0..units.len().min(MAX_MESSAGE_UNITS)).to_string()))
}

impl Frame {
    /// The function's name. It is empty for the top level and for an anonymous function.
    pub fn function(&self) -> &str {
        &self.0.function
    }

    /// The name that the source was given.
    pub fn file(&self) -> &str {
        &self.0.source.name
    }

    /// From 1.
    pub fn line(&self) -> u32 {
        self.0.source.position(self.0.span.start).line
    }

    /// In characters, from 1.
    pub fn column(&self) -> u32 {
        self.0.source.position(self.0.span.start).column
    }

    /// The text of the line, and the bytes in it that this place covers.
    pub fn source_line(&self) -> (String, Range<usize>) {
        let TraceFrame { source, span, .. } = &self.0;
        let line = source.line_span(self.line());
        let end = span.end.clamp(line.start, line.end);
        // A lone surrogate becomes U+FFFD, which takes as many bytes.
        let text = source.text(line).to_string();
        let at = |offset: u32| text.floor_char_boundary((offset - line.start) as usize);
        let covered = at(span.start.min(end))..at(end);
        (text, covered)
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let between = if self.name.is_empty() || self.message.is_empty() { "" } else { ": " };
        write!(out, "{}{between}{}", self.name, self.message)
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
