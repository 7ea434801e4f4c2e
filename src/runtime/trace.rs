//! Stack traces. A trace holds code and places, and so keeps no script value alive.

use super::{Abort, Handle, Runtime};
use crate::bytecode::Constant;
use crate::heap::{Code, Ctx, Object, OpaqueData, Value};
use crate::syntax::{Source, Span};
use smallvec::SmallVec;
use std::fmt;
use std::sync::Arc;

const MAX_TRACE_FRAMES: usize = 16;
/// Pays for the trace, and for the error that holds it.
const TRACE_FUEL: usize = 3;

#[derive(Clone, Debug)]
pub struct TraceFrame {
    /// Empty for an anonymous function or the top level.
    pub function: String,
    pub source: Arc<Source>,
    pub span: Span,
}

impl TraceFrame {
    fn new(code: Code<'_>, index: u32, function: String) -> Self {
        let source = code.program().unit.source.clone();
        TraceFrame { function, source, span: code.function().spans[index as usize] }
    }
}

/// As a line of `error.stack`, after "at ".
impl fmt::Display for TraceFrame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, at) = (&self.source.name, self.source.position(self.span.start));
        match self.function.as_str() {
            "" => write!(out, "{file}:{}:{}", at.line, at.column),
            name => write!(out, "{name} ({file}:{}:{})", at.line, at.column),
        }
    }
}

fn places<'gc>(cx: Ctx<'gc>) -> impl Iterator<Item = (Object<'gc>, Code<'gc>, u32)> {
    cx.stack
        .frames()
        .filter_map(|(frame, place)| Some((frame.callee(), frame.code(), place.index()?)))
}

impl Runtime {
    /// The newest frames, for an error's `trace` slot.
    pub fn capture_trace(&self) -> Handle {
        self.capture_trace_below(Handle::UNDEFINED)
    }

    /// As `capture_trace`, less the newest call of `function` and everything above it, if it is near.
    pub fn capture_trace_below(&self, function: Handle) -> Handle {
        self.enter(|cx| {
            cx.meter.spend(TRACE_FUEL);
            let mut near = places(cx).take(MAX_TRACE_FRAMES);
            let found =
                function.is_object().then(|| near.position(|at| at.0 == cx.object(function)));
            let kept =
                places(cx).skip(found.flatten().map_or(0, |at| at + 1)).take(MAX_TRACE_FRAMES);
            let values: SmallVec<[Value; 2 * MAX_TRACE_FRAMES]> = kept
                .flat_map(|(_, code, index)| [code.into(), Value::index(index.into())])
                .collect();
            cx.root(Object::array(cx, values.iter().copied()))
        })
    }

    /// The frames of a captured trace, newest first.
    pub fn trace_frames(&self, trace: Handle) -> Vec<TraceFrame> {
        self.enter(|cx| {
            let frame = |at| {
                let trace = cx.value(trace).as_object()?;
                if let Some(site) = trace.element(at)?.as_node::<OpaqueData>() {
                    return site.data.borrow().downcast_ref().cloned();
                }
                let (code, index): (Code, _) =
                    (trace.element(at)?.node(), trace.element(at + 1)?.as_int()?);
                let function =
                    match &code.program().data().unit.constants[code.function().name as usize] {
                        Constant::String(name) => name.to_string(),
                        _ => String::new(),
                    };
                Some(TraceFrame::new(code, index as u32, function))
            };
            (0..).step_by(2).map_while(frame).collect()
        })
    }

    /// Makes the throw site the trace of the error in flight, for a fault in code that has not run.
    /// The place then outlasts a rejection.
    pub(super) fn keep_throw_site(&mut self, abort: Abort) -> Abort {
        let Ok(error) = self.caught(abort) else { return abort };
        if let Some(site) = self.throw_site.clone() {
            let bytes = site.source.bytes().len();
            let site = self.new_opaque(site, bytes);
            let trace = self.enter(|cx| cx.root(Object::array(cx, [cx.value(site)].into_iter())));
            self.set_internal(error, 0, trace);
        }
        self.rethrow(error)
    }

    /// Where the newest frame stands.
    pub fn current_site(&self) -> Option<TraceFrame> {
        self.enter(|cx| {
            places(cx).next().map(|(_, code, index)| TraceFrame::new(code, index, String::new()))
        })
    }
}
