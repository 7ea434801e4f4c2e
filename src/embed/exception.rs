//! What a script threw, and where.

use super::Value;
use super::error_class::{HostError, origin_of};
use crate::builtins::{Style, inspect};
use crate::heap::{Class, ToKey};
use crate::runtime::{self, Handle, Key, Runtime, TraceFrame};
use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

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
    origin: Option<HostError>,
}

/// A place in a program. It displays as a line of `error.stack` does, after "at ".
#[derive(Clone)]
pub struct Frame(pub(crate) TraceFrame, OnceLock<String>);

impl Exception {
    /// The host's own error that this stands for, or else one of its causes does.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        let own = self.origin.as_ref().and_then(|origin| origin.downcast_ref());
        own.or_else(|| self.cause.as_ref()?.downcast_ref())
    }

    pub(super) fn new(
        rt: &mut Runtime,
        thrown: Handle,
        site: Option<TraceFrame>,
    ) -> runtime::Result<Box<Self>> {
        let mut exception = Self::with_causes(rt, thrown, MAX_CAUSES)?;
        exception.site = site.map(Frame::new).or(exception.site);
        Ok(exception)
    }

    fn with_causes(rt: &mut Runtime, thrown: Handle, causes: usize) -> runtime::Result<Box<Self>> {
        let (mut name, mut frames, mut cause) = (String::new(), Vec::new(), None);
        let mut message = thrown;
        if rt.is_instance(thrown, Class::Error) {
            let texts = [Key::NAME, Key::MESSAGE].map(|key| inert(rt, thrown, key));
            #[cfg(feature = "web")]
            let texts = crate::builtins::exception_texts(rt, thrown).unwrap_or(texts);
            name = if texts[0].is_string() { text(rt, texts[0])? } else { "Error".to_owned() };
            message = if texts[1].is_undefined() { Key::EMPTY.handle() } else { texts[1] };
            frames.extend(rt.error_frames(thrown).into_iter().map(Frame::new));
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
            origin: origin_of(rt, thrown),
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
    pub(crate) fn new(frame: TraceFrame) -> Self {
        Frame(frame, OnceLock::new())
    }

    /// The function's name. It is empty for the top level and for an anonymous function.
    pub fn function(&self) -> &str {
        self.1.get_or_init(|| self.0.function())
    }

    /// The name that the source was given, or the one in its source map.
    pub fn file(&self) -> &str {
        self.0.location().file
    }

    /// From 1.
    pub fn line(&self) -> u32 {
        self.0.location().line
    }

    /// In UTF-16 units, from 1.
    pub fn column(&self) -> u32 {
        self.0.location().column
    }

    /// The text of the line, and the bytes in it that this place covers. The text is empty if a source
    /// map leads to a file that cannot be read.
    pub fn source_line(&self) -> (String, Range<usize>) {
        self.0.source.line_around(self.0.point(), self.0.span)
    }

    /// The lines of `error.stack` that it stands for, after "at ": its own, and before it one such as
    /// `Array.map (<anonymous>)` if it is calling a builtin.
    pub fn stack_lines(&self) -> impl Iterator<Item = String> {
        self.0.lines()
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
