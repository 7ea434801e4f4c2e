//! The value of `error.stack`: <https://v8.dev/docs/stack-trace-api>

use super::call_site::call_sites;
use super::{ERROR, heading};
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};

/// Whether `Error.prepareStackTrace` is running, and so is not asked about other errors.
#[derive(Clone, Default)]
struct IsPreparing(bool);

crate::heap::in_image!(IsPreparing: reset);

/// `Error.captureStackTrace`
pub fn capture(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (target, trace) = (rt.require_object(call.arg(0))?, rt.capture_trace_below(call.arg(1)));
    rt.attach_stack(target, trace).map(|()| Handle::UNDEFINED)
}

pub fn format(rt: &mut Runtime, error: Handle, trace: Handle) -> Result<Handle> {
    rt.enter(|cx| cx.release_frames_in(cx.value(trace)));
    rt.read_source_maps(trace)?;
    let (frames, limit) = (rt.trace_frames(trace), rt.trace_limit(trace));
    rt.spend(16 * frames.len())?;
    let prepare = rt.get(rt.intrinsic(&ERROR), "prepareStackTrace")?;
    if rt.is_callable(prepare) && !rt.data::<IsPreparing>().0 {
        let sites = call_sites(rt, frames, limit)?;
        rt.data::<IsPreparing>().0 = true;
        let prepared = rt.call(prepare, rt.intrinsic(&ERROR), &[error, sites]);
        rt.data::<IsPreparing>().0 = false;
        return prepared;
    }
    let heading = heading(rt, error);
    let heading = rt.catch(heading)?.unwrap_or_else(|_| rt.string("<error>"));
    let mut lines = TextBuilder::new();
    for line in frames.iter().flat_map(|frame| frame.lines()).take(limit) {
        lines.push_str(rt, "\n    at ")?;
        lines.push_str(rt, &line)?;
    }
    rt.concat(heading, lines.finish(rt))
}
