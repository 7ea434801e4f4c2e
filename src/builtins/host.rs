//! Globals that the language does not define: `performance`, and those that a host may add.

use super::binary::detach_buffer;
use super::console;
use super::object::OBJECT_PROTOTYPE;
use crate::heap::{Class, Intrinsic, Native, function, method, to_string_tag};
use crate::runtime::{Call, Event, Handle, Result, Runtime};
use crate::syntax::Source;

pub static PERFORMANCE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        method("now", 0, |rt, _| Ok(Handle::number(rt.host.elapsed().as_secs_f64() * 1e3))),
        to_string_tag("Performance"),
    ],
);

/// What a command line offers.
pub static SHELL_GLOBALS: [Native; 4] = [
    function("print", 0, console::log),
    function("gc", 0, gc),
    function("memoryUsage", 0, memory_usage),
    function("heapSnapshot", 1, heap_snapshot),
];

/// What a conformance suite needs, and a script cannot do by itself.
pub static TEST_HOOKS: [Native; 2] =
    [function("evalScript", 1, eval_script), function("detachArrayBuffer", 1, detach)];

const COLLECTION_FUEL: usize = 1024;

pub(super) fn gc(rt: &mut Runtime, _: Call) -> Result<Handle> {
    rt.spend(COLLECTION_FUEL)?;
    rt.collect_or_stop(crate::runtime::Stop::Fuel)?;
    rt.check_clock().map(|()| Handle::UNDEFINED)
}

fn heap_snapshot(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let label = if call.arg(0).is_undefined() {
        rt.current_site().map(|site| site.location().to_string()).unwrap_or_default()
    } else {
        let text = rt.to_string(call.arg(0))?;
        rt.enter(|cx| cx.value(text).as_string().map(|text| text.excerpt(cx))).unwrap_or_default()
    };
    rt.notify(Event::Labelled(&label));
    rt.check_clock().map(|()| Handle::UNDEFINED)
}

fn memory_usage(rt: &mut Runtime, _: Call) -> Result<Handle> {
    rt.notify(Event::LifetimeSeen);
    let counts = [
        ("bytes", rt.enter(|cx| cx.meter.bytes()) as u64),
        ("objects", rt.heap.object_count() as u64),
        ("collections", rt.heap.collections),
    ];
    let usage = rt.new_object();
    for (name, count) in counts {
        rt.create_property(usage, name, Handle::index(count))?;
    }
    Ok(usage)
}

fn eval_script(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let text = rt.to_string(call.arg(0))?;
    let source = rt.with_units(text, |units| Source::from_units("<script>", units));
    let unit = rt.compile_script(source)?;
    rt.run_unit(unit, &[])
}

fn detach(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let buffer = call.arg(0);
    if !rt.is_instance(buffer, Class::ArrayBuffer) {
        return Err(rt.expected(buffer, "an ArrayBuffer"));
    }
    detach_buffer(rt, buffer);
    Ok(Handle::UNDEFINED)
}
