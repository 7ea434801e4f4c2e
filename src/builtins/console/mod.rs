//! `console`: <https://console.spec.whatwg.org/>, printing values as Node does.

mod collections;
mod format;
mod heading;
mod inspect;
mod layout;
mod payload;
mod primitive;
mod table;

pub use collections::next_entry;
pub use inspect::{Style, inspect};

use super::object::OBJECT_PROTOTYPE;
use crate::heap::{Intrinsic, Table, Value, operation, to_string_tag};
use crate::runtime::{Call, DebugEvent, Handle, Result, Runtime, Stream, TraceFrame};
use format::format;

pub static CONSOLE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        operation("log", 0, log),
        operation("info", 0, log),
        operation("debug", 0, log),
        operation("warn", 0, warn),
        operation("error", 0, warn),
        operation("trace", 0, trace),
        operation("assert", 0, assert),
        operation("dir", 0, dir),
        operation("dirxml", 0, log),
        operation("table", 0, table::table),
        operation("group", 0, group),
        operation("groupCollapsed", 0, group),
        operation("groupEnd", 0, group_end),
        operation("count", 0, count),
        operation("countReset", 0, |rt, call| forget(rt, call, COUNTS)),
        operation("time", 0, time),
        operation("timeLog", 0, time_log),
        operation("timeEnd", 0, time_end),
        operation("clear", 0, |rt, _| {
            rt.data::<Groups>().0 = 0;
            Ok(Handle::UNDEFINED)
        }),
        // These are for a browser's own tools. As in Node, they print nothing.
        operation("timeStamp", 0, |_, _| Ok(Handle::UNDEFINED)),
        operation("profile", 0, |_, _| Ok(Handle::UNDEFINED)),
        operation("profileEnd", 0, |_, _| Ok(Handle::UNDEFINED)),
        to_string_tag("console"),
    ],
);

/// Two tables from labels to numbers.
static LABELS: Intrinsic = Intrinsic::record(2);
const COUNTS: usize = 0;
const START_TIMES: usize = 1;

/// The groups that are open.
#[derive(Clone, Default)]
struct Groups(usize);

crate::heap::in_image!(Groups: cloned);

/// A line usually takes a call of the system.
const WRITE_FUEL: usize = 8;

pub(super) fn print(rt: &mut Runtime, stream: Stream, text: &str) -> Result<Handle> {
    rt.spend(WRITE_FUEL)?;
    let indent = 2 * rt.data::<Groups>().0;
    let written = if indent == 0 {
        (rt.host.console)(stream, text)
    } else {
        let size = text.len().saturating_add(indent.saturating_mul(text.split('\n').count()));
        rt.spend(size / 64)?;
        rt.reserve(size.saturating_mul(2))?;
        (rt.host.console)(stream, &(" ".repeat(indent) + &layout::indented(text, indent)))
    };
    written.map_err(|error| rt.type_error(format_args!("Cannot write to the console: {error}")))?;
    rt.tell_debugger(DebugEvent::Printed(stream, text)).map(|()| Handle::UNDEFINED)
}

pub fn log(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let line = format(rt, call.args)?;
    print(rt, Stream::Output, &line)
}

fn warn(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let line = format(rt, call.args)?;
    print(rt, Stream::Error, &line)
}

/// `label`, and then the arguments if there are any.
fn labelled(rt: &mut Runtime, label: &str, args: &[Handle]) -> Result<String> {
    Ok(if args.is_empty() { label.to_owned() } else { format!("{label}: {}", format(rt, args)?) })
}

fn trace(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut text = labelled(rt, "Trace", call.args)?;
    let trace = rt.capture_trace_below(Handle::UNDEFINED);
    rt.read_source_maps(trace)?;
    let frames = rt.trace_frames(trace);
    text.extend(frames.iter().flat_map(TraceFrame::lines).map(|line| format!("\n    at {line}")));
    print(rt, Stream::Error, &text)
}

fn assert(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if rt.is_truthy(call.arg(0)) {
        return Ok(Handle::UNDEFINED);
    }
    let line = labelled(rt, "Assertion failed", call.rest(1))?;
    print(rt, Stream::Error, &line)
}

fn dir(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let mut style = Style::default();
    if call.arg(1).is_object() {
        let depth = rt.get(call.arg(1), "depth")?;
        let unlimited = depth.is_null().then_some(f64::INFINITY);
        style.depth = depth.as_number().or(unlimited).map_or(style.depth, |depth| depth as isize);
    }
    let text = inspect(rt, call.arg(0), style)?;
    print(rt, Stream::Output, &text)
}

fn group(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if !call.args.is_empty() {
        log(rt, call)?;
    }
    rt.data::<Groups>().0 += 1;
    Ok(Handle::UNDEFINED)
}

fn group_end(rt: &mut Runtime, _: Call) -> Result<Handle> {
    let groups = rt.data::<Groups>();
    groups.0 = groups.0.saturating_sub(1);
    Ok(Handle::UNDEFINED)
}

fn label(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.arg(0).is_undefined() { Ok(rt.string("default")) } else { rt.to_string(call.arg(0)) }
}

/// Replaces a label's number by what `change` makes of it, and gives the new one.
fn update(
    rt: &mut Runtime,
    (which, label): (usize, Handle),
    change: impl FnOnce(Option<f64>) -> Option<f64>,
) -> Result<Option<f64>> {
    rt.reserve(rt.enter(|cx| {
        let labels = cx.intrinsic(&LABELS);
        if labels.internal(which).is_undefined() {
            labels.set_internal(cx, which, Table::new(cx));
        }
        Table::growth_bytes(labels.internal(which).node())
    }))?;
    rt.passing(label, |rt| {
        rt.enter(|cx| {
            let (table, label): (Table, _) =
                (cx.intrinsic(&LABELS).internal(which).node(), cx.value(label));
            let changed = change(table.get(cx, label).and_then(Value::as_number));
            match changed {
                Some(number) => table.insert(cx, label, Value::number(number)),
                None => _ = table.remove(cx, label),
            }
            changed
        })
    })
}

fn forget(rt: &mut Runtime, call: Call, which: usize) -> Result<Handle> {
    let label = label(rt, call)?;
    update(rt, (which, label), |_| None).map(|_| Handle::UNDEFINED)
}

fn count(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let label = label(rt, call)?;
    let count = update(rt, (COUNTS, label), |count| Some(count.unwrap_or(0.0) + 1.0))?;
    let line = format!("{}: {}", rt.to_utf8(label)?, count.unwrap_or(1.0));
    print(rt, Stream::Output, &line)
}

fn time(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (label, now) = (label(rt, call)?, rt.host.elapsed().as_secs_f64());
    update(rt, (START_TIMES, label), |start| start.or(Some(now))).map(|_| Handle::UNDEFINED)
}

fn time_log(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (label, now) = (label(rt, call)?, rt.host.elapsed().as_secs_f64());
    let name = rt.to_utf8(label)?;
    rt.count_in_scope(2 * name.len())?;
    let Some(start) = update(rt, (START_TIMES, label), |start| start)? else {
        return print(rt, Stream::Error, &format!("Warning: No such label '{name}'"));
    };
    let mut line = match now - start {
        seconds @ 1.0.. => format!("{name}: {seconds:.3}s"),
        seconds => format!("{name}: {}ms", (seconds * 1e6).round() / 1e3),
    };
    if call.args.len() > 1 {
        line = format!("{line} {}", format(rt, call.rest(1))?);
    }
    print(rt, Stream::Output, &line)
}

fn time_end(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let call = Call { args: &[label(rt, call)?], ..call };
    time_log(rt, call)?;
    forget(rt, call, START_TIMES)
}
