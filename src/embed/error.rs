//! The one error type, and its way back into a script.

use super::error_class::instance_for;
use super::{Exception, Frame};
use crate::heap::{Core, Field};
use crate::inspect::heap::watch::Watch;
use crate::inspect::heap::{Leak, Retainer};
pub use crate::runtime::Stop as Limit;
use crate::runtime::{Abort, Handle, Runtime};
use std::fmt::Display;
use std::sync::Arc;

/// What most of this crate's functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call from the host failed.
///
/// ```
/// # use upvale::{Error, Vm};
/// let mut vm = Vm::new();
/// let Err(Error::Exception(thrown)) = vm.run("plugin.js", "\nnull.size") else { panic!() };
/// assert_eq!(thrown.name, "TypeError");
/// assert_eq!(thrown.site.unwrap().to_string(), "plugin.js:2:6");
///
/// let wrong = vm.eval::<Vec<Vec<u8>>>("[[1], [2, 'x']]").unwrap_err();
/// assert_eq!(wrong.to_string(), r#"[1][1]: invalid type: string "x", expected u8"#);
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A script threw, or its source has a syntax error.
    #[error("{0}")]
    Exception(Box<Exception>),
    /// A promise was rejected, and had no handler when the jobs ran out.
    #[error("Unhandled promise rejection: {0}")]
    UnhandledRejection(Box<Exception>),
    /// A limit stopped the script, which could not catch it. Its jobs, timers and unfinished
    /// asynchronous host calls were dropped.
    #[error("{limit}")]
    Stopped {
        /// Which limit.
        limit: Limit,
        /// Where the script stood.
        site: Option<Box<Frame>>,
        /// The calls that were under way, newest first.
        frames: Vec<Frame>,
        /// At the memory limit, what held most of the heap, the largest first.
        retainers: Vec<Retainer>,
    },
    /// A value does not fit the type that was asked for. A script sees it as a `TypeError`.
    #[error("{path}{}{message}", if path.is_empty() { "" } else { ": " })]
    Conversion {
        /// Where it lies in the whole, such as `orders[2].count`.
        path: String,
        /// What is wrong with it.
        message: String,
    },
    /// A host function failed. A script sees it as an `Error` with this message.
    #[error("{0}")]
    Host(String),
    /// A host function failed with an error of its own type. See [`Error::typed`].
    #[error("{0}")]
    Typed(Arc<dyn std::error::Error + Send + Sync>),
    /// An [`Image`](super::Image) cannot hold what this names.
    #[error("an image cannot hold {0}")]
    Uncopyable(String),
    /// A handle outlived the instance that [listed](super::Class::trace) it, and so its value.
    #[error("the value was collected with the instance that listed it")]
    Collected,
    /// Memory that should have been freed was not.
    #[error("{0}")]
    Leak(Box<Leak>),
    /// A handle was given to a VM that did not make it.
    #[error("the value belongs to another VM")]
    WrongVm,
    /// A promise was awaited, and nothing is left that could settle it.
    #[error("the promise will never settle")]
    Unsettled,
    /// A call that blocks was left waiting for the future of the host function with this name.
    #[error(
        "the script is waiting for the asynchronous host function `{0}`, whose future only \
         `Vm::resolve` and `Vm::run_async` can poll"
    )]
    NeedsAsync(String),
    /// The VM dropped its pending work, or was itself dropped, before it could do this.
    #[error("the VM has dropped its pending work")]
    Cancelled,
    /// The system gave a [`Task`](super::Task) no native stack, for this reason.
    #[error("there is no room for the stack of another task: {0}")]
    NoStack(String),
    /// Host code other than a host function panicked inside the VM, which now refuses every call.
    #[error("the VM was left unusable by a panic")]
    Poisoned,
}

impl Error {
    /// What a host function returns to throw an `Error` with this message.
    pub fn host(message: impl Display) -> Self {
        Error::Host(message.to_string())
    }

    /// As [`host`](Self::host), but it keeps the error itself: for [`downcast_ref`](Self::downcast_ref),
    /// and to be thrown as its [`ErrorClass`](super::ErrorClass), if it has one.
    pub fn typed(error: impl std::error::Error + Send + Sync + 'static) -> Self {
        Error::Typed(Arc::new(error))
    }

    /// The host's own error, if this is one, or the script threw one or gave it as a `cause`.
    pub fn downcast_ref<E: std::error::Error + 'static>(&self) -> Option<&E> {
        match self {
            Error::Typed(error) => error.downcast_ref(),
            _ => self.exception()?.downcast_ref(),
        }
    }

    /// The limit that stopped the script, if one did.
    pub fn limit(&self) -> Option<Limit> {
        if let Error::Stopped { limit, .. } = self { Some(*limit) } else { None }
    }

    /// The calls that were under way when a limit stopped the script, or when the error object that it
    /// threw was made. The newest is first.
    pub fn frames(&self) -> &[Frame] {
        match self {
            Error::Stopped { frames, .. } => frames,
            _ => self.exception().map_or(&[], |thrown| &thrown.frames),
        }
    }

    /// What the script threw or rejected with, if it did.
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Error::Exception(thrown) | Error::UnhandledRejection(thrown) => Some(thrown),
            _ => None,
        }
    }

    /// Takes what `abort` stands for out of the VM.
    #[cold]
    pub(super) fn caught(rt: &mut Runtime, abort: Abort) -> Self {
        let exception = rt.caught(abort).and_then(|thrown| {
            let site = rt.throw_site.take();
            Exception::new(rt, thrown, site)
        });
        exception.map_or_else(
            |_| Error::Stopped {
                limit: rt.limits.stop.unwrap_or(Limit::Interrupt),
                site: rt.throw_site.clone().map(|site| Box::new(Frame::new(site))),
                frames: rt.stop_frames.iter().cloned().map(Frame::new).collect(),
                retainers: match rt.limits.stop {
                    Some(Limit::Memory) => rt.data::<Watch>().culprits.clone(),
                    _ => Vec::new(),
                },
            },
            Error::Exception,
        )
    }

    /// Throws it to the script. What a script threw goes on as the same value.
    #[cold]
    pub(super) fn throw(self, rt: &mut Runtime) -> Abort {
        self.throw_with(rt, None)
    }

    /// As [`throw`](Self::throw). A new error gets `trace`, if given, in place of the present frames.
    #[cold]
    pub(super) fn throw_with(self, rt: &mut Runtime, trace: Option<Handle>) -> Abort {
        if rt.limits.stop.is_some() {
            return Abort;
        }
        if let Some(thrown) = self.exception()
            && let Ok(value) = thrown.value.handle(rt)
        {
            rt.throw_site = thrown.site.clone().map(|site| site.0);
            return rt.rethrow(value);
        }
        let error = match self {
            Error::Conversion { .. } => rt.new_error(Core::TypeErrorPrototype, self),
            Error::Typed(error) => match instance_for(rt, error) {
                Ok(instance) => instance,
                Err(failure) => return failure.throw_with(rt, trace),
            },
            _ => rt.new_error(Core::ErrorPrototype, self),
        };
        if let Some(trace) = trace {
            rt.set_field(error, Field::TRACE, trace);
        }
        rt.throw(error)
    }

    /// Puts a step, such as `name` or `[2]`, before the path of a conversion error.
    #[cold]
    pub(super) fn within(mut self, step: impl Display) -> Self {
        if let Error::Conversion { path, .. } = &mut self {
            let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
            *path = format!("{step}{dot}{path}");
        }
        self
    }

    #[cold]
    pub(super) fn conversion(message: impl Display) -> Self {
        Error::Conversion { path: String::new(), message: message.to_string() }
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Error::conversion(message)
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Error::conversion(message)
    }
}
