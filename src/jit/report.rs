//! What the tier tells a host that listens.

use crate::bytecode::Label;
use crate::heap::{Code, Ctx};
use std::fmt;
use std::ops::Range;
use std::time::Duration;

/// Something that the native tier has done. Each place is a function's name, with a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum JitEvent {
    /// A function, or a loop in it, now runs natively.
    Compiled {
        /// Where the code is entered.
        place: String,
        /// Where the machine code lies, for a profiler such as `perf`.
        addresses: Range<usize>,
        /// What Cranelift took.
        time: Duration,
        /// The functions that it calls, each with the reason if it was not inlined.
        callees: Vec<(String, Option<&'static str>)>,
    },
    /// Native code met something that it was not made for, and left the rest to the interpreter.
    /// Only the first few exits of each compilation are told.
    Exited {
        /// The instruction that the interpreter went on with.
        place: String,
        /// Its name in the bytecode.
        instruction: &'static str,
        /// Why.
        reason: &'static str,
    },
    /// Code was dropped. It may be compiled again.
    Dropped {
        /// Where it was entered.
        place: String,
        /// Why.
        reason: &'static str,
    },
    /// Something hot is left to the interpreter for good.
    Abandoned {
        /// Where the code would have been entered.
        place: String,
        /// Why.
        reason: &'static str,
    },
}

impl fmt::Display for JitEvent {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            JitEvent::Compiled { place, addresses, time, callees } => {
                write!(out, "compiled {place}: {} bytes in {time:.1?}", addresses.len())?;
                callees.iter().try_for_each(|(callee, refusal)| match refusal {
                    None => write!(out, "\n  inlined {callee}"),
                    Some(reason) => write!(out, "\n  calls {callee}: {reason}"),
                })
            }
            JitEvent::Exited { place, instruction, reason } => {
                write!(out, "exited at {place}, {instruction}: {reason}")
            }
            JitEvent::Dropped { place, reason } => write!(out, "dropped {place}: {reason}"),
            JitEvent::Abandoned { place, reason } => write!(out, "abandoned {place}: {reason}"),
        }
    }
}

/// A function's name, and the position of one of its instructions or else of its start.
pub fn place<'gc>(cx: Ctx<'gc>, code: Code<'gc>, index: Option<Label>) -> String {
    let (function, source) = (code.function(), &code.program().data().unit.source);
    let at = source.position(index.map_or(function.span, |it| function.spans[it as usize]).start);
    let name = code.program().key(cx, function.name).describe(cx);
    let name = if name.is_empty() { "<anonymous>" } else { &name };
    format!("{} ({}:{}:{})", name.escape_debug(), source.name, at.line, at.column)
}
