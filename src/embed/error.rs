//! The one error type.

use crate::heap::Class;
pub use crate::runtime::Stop as Limit;
use crate::runtime::{Abort, Handle, Key, Runtime, TraceFrame};
use std::fmt;

/// What most of this crate's functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call from the host failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A script threw, or its source has a syntax error.
    #[error("{0}")]
    Exception(Box<Exception>),
    /// A promise was rejected, and had no handler when the jobs ran out.
    #[error("Unhandled promise rejection: {0}")]
    UnhandledRejection(Box<Exception>),
    /// A limit stopped the script, which could not catch it.
    #[error("{limit}")]
    Stopped {
        /// Which limit.
        limit: Limit,
        /// Where the script stood.
        site: Option<Box<Frame>>,
    },
}

/// A value that a script threw.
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
}

/// A place in a program.
#[derive(Clone)]
pub struct Frame(TraceFrame);

impl Error {
    /// Takes what `abort` stands for out of the VM.
    #[cold]
    pub(super) fn caught(rt: &mut Runtime, abort: Abort) -> Self {
        match (rt.caught(abort), rt.limits.stop) {
            (Ok(thrown), _) => {
                let site = rt.throw_site.take();
                Error::Exception(Exception::new(rt, thrown, site))
            }
            (Err(_), stop) => Error::Stopped {
                limit: stop.unwrap_or(Limit::Interrupt),
                site: rt.throw_site.clone().map(|site| Box::new(Frame(site))),
            },
        }
    }
}

impl Exception {
    pub(super) fn new(rt: &mut Runtime, thrown: Handle, site: Option<TraceFrame>) -> Box<Self> {
        let text = |key: Key| {
            rt.enter(|cx| {
                let text = cx.value(thrown).as_object()?.get_inert(cx, cx.key(key))?.as_string()?;
                Some(text.units(cx).to_string())
            })
        };
        let message = text(Key::MESSAGE).unwrap_or_default();
        let (name, message, frames) = if rt.is_instance(thrown, Class::Error) {
            (text(Key::NAME).unwrap_or_default(), message, rt.trace_frames(rt.internal(thrown, 0)))
        } else {
            (String::new(), format!("{} {message}", rt.describe(thrown)), Vec::new())
        };
        let site = site.or_else(|| frames.first().cloned()).map(Frame);
        Box::new(Exception { name, message, site, frames: frames.into_iter().map(Frame).collect() })
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let between = if self.name.is_empty() || self.message.is_empty() { "" } else { ": " };
        write!(out, "{}{between}{}", self.name, self.message)
    }
}

/// As a line of `error.stack`, after "at ".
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
