//! Stack traces. A trace holds code and places, and so keeps no script value alive.
//!
//! It is an array: how many frames `error.stack` shows, and then two values for each entry.
//!
//! | entry | first | second |
//! | --- | --- | --- |
//! | a frame | its code | the index of its instruction, and its `Manner` |
//! | the builtin that the next frame is calling | its name | its receiver's type, or `true` for `new` |
//! | a place in code that has not run | a `TraceFrame` | |

mod frame;
mod property;
mod walk;

pub use frame::{Manner, TraceFrame};

use super::{Abort, Handle, Result, Runtime};
use crate::heap::{CodeData, Ctx, Field, Key, Object, OpaqueData, Value};
use frame::BuiltinCall;
use smallvec::SmallVec;
use walk::{Entry, entries};

/// A host sees this many frames, whatever a script has set `Error.stackTraceLimit` to.
const LEAST_FRAMES: usize = 16;
const MOST_FRAMES: usize = 200;
/// Pays for the trace, and for the error that holds it.
const TRACE_FUEL: usize = 3;

impl Runtime {
    /// The newest frames, for an error that the running instruction or builtin throws.
    pub fn capture_trace(&self) -> Handle {
        self.enter(|cx| self.pack(cx, entries(cx)))
    }

    /// The callers of the running builtin, less the newest call of `function` and everything above
    /// it, if it is near.
    pub fn capture_trace_below(&self, function: Handle) -> Handle {
        self.enter(|cx| {
            let function = cx.value(function).as_object();
            let mut near = cx.stack.frames().filter(|(_, place)| place.index().is_some());
            let found = function.and_then(|function| {
                near.by_ref().take(MOST_FRAMES).position(|(frame, _)| frame.callee() == function)
            });
            let mut kept = entries(cx).skip(found.map_or(0, |at| at + 1));
            let first = kept.next().map(|it| Entry { builtin: found.and(it.builtin), ..it });
            self.pack(cx, first.into_iter().chain(kept))
        })
    }

    fn pack<'gc>(&self, cx: Ctx<'gc>, entries: impl Iterator<Item = Entry<'gc>>) -> Handle {
        let limit = cx
            .intrinsic(self.builtins.error)
            .get_without_script(cx, cx.key(Key::STACK_TRACE_LIMIT));
        let limit = (limit.and_then(Value::as_number).unwrap_or(0.0) as usize).min(MOST_FRAMES);
        let mut values = SmallVec::<[Value; 4 * LEAST_FRAMES]>::new();
        values.push(Value::index(limit as u64));
        for entry in entries.take(limit.max(LEAST_FRAMES)) {
            values.extend(entry.builtin.into_iter().flat_map(|call| call.names(cx)));
            let place = u64::from(entry.index) << 2 | entry.manner as u64;
            values.extend([entry.code.into(), Value::index(place)]);
        }
        cx.meter.spend(TRACE_FUEL + values.len() / 32);
        let trace = Object::array(cx, values.iter().copied());
        cx.keep_frames_in(trace, limit);
        cx.root(trace)
    }

    /// The frames of a captured trace, newest first.
    pub fn trace_frames(&self, trace: Handle) -> Vec<TraceFrame> {
        self.enter(|cx| {
            let (mut frames, mut builtin) = (Vec::new(), None);
            for [first, second] in pairs(cx.value(trace)) {
                if let Some(site) = first.as_node::<OpaqueData>() {
                    frames.extend(site.data.borrow().downcast_ref().cloned());
                } else if let Some(code) = first.as_node::<CodeData>() {
                    let place = second.as_number().unwrap_or(0.0) as u64;
                    let (index, manner) = ((place >> 2) as u32, Manner::ALL[place as usize & 3]);
                    frames.push(TraceFrame::running(code, index, manner, builtin.take()));
                } else {
                    builtin = Some(BuiltinCall::named(cx, [first, second]));
                }
            }
            frames
        })
    }

    /// How many lines `error.stack` shows of a trace.
    pub fn trace_limit(&self, trace: Handle) -> usize {
        let limit = self.enter(|cx| cx.value(trace).as_object()?.element(0)?.as_int());
        limit.unwrap_or(0) as usize
    }

    /// Reads the maps of a trace's sources, and counts each with the program that it is for.
    pub fn read_source_maps(&mut self, trace: Handle) -> Result<()> {
        let bytes = self.enter(|cx| {
            let codes = pairs(cx.value(trace)).filter_map(|[first, _]| first.as_node::<CodeData>());
            codes.map(|code| code.program().count_source_map(cx)).sum::<usize>()
        });
        self.spend(bytes / 8)
    }

    pub fn error_frames(&self, error: Handle) -> Vec<TraceFrame> {
        self.trace_frames(self.field(error, Field::TRACE))
    }

    pub fn set_trace(&self, error: Handle, trace: Handle) {
        self.set_field(error, Field::TRACE, trace);
    }

    /// Makes the throw site the trace of the error in flight, for a fault in code that has not run.
    /// The place then outlasts a rejection.
    pub(super) fn keep_throw_site(&mut self, abort: Abort) -> Abort {
        let Ok(error) = self.caught(abort) else { return abort };
        if let Some(site) = self.throw_site.clone() {
            let bytes = site.source.bytes().len();
            let values = [Handle::int(1), self.new_opaque(site, bytes), Handle::UNDEFINED];
            let trace = self
                .enter(|cx| cx.root(Object::array(cx, values.map(|it| cx.value(it)).into_iter())));
            self.set_trace(error, trace);
        }
        self.rethrow(error)
    }

    /// Whether the error in flight is about code that has not run.
    pub(super) fn is_placed_by_compiler(&self) -> bool {
        self.throw_site.as_ref().is_some_and(|site| !site.has_run())
    }

    /// Where the newest frame stands.
    pub fn current_site(&self) -> Option<TraceFrame> {
        self.enter(|cx| {
            let Entry { code, index, manner, .. } = entries(cx).next()?;
            Some(TraceFrame::running(code, index, manner, None))
        })
    }

    /// The calls that are under way, newest first.
    pub fn current_frames(&self) -> Vec<TraceFrame> {
        self.enter(|cx| {
            let frames = entries(cx).take(LEAST_FRAMES).map(|entry| {
                let builtin = entry.builtin.map(|call| BuiltinCall::named(cx, call.names(cx)));
                TraceFrame::running(entry.code, entry.index, entry.manner, builtin)
            });
            frames.collect()
        })
    }
}

fn pairs(trace: Value<'_>) -> impl Iterator<Item = [Value<'_>; 2]> {
    let trace = trace.as_object();
    (1..).step_by(2).map_while(move |at| Some([trace?.element(at)?, trace?.element(at + 1)?]))
}
