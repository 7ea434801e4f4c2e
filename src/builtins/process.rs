//! `process`: what packages read of it before they know where they run. It has neither the tag nor
//! the `versions.node` by which they would take this for Node.

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, Stream};

static PROCESS: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        text("title", "upvale").attrs(Attrs::DEFAULT),
        text("version", "").attrs(Attrs::DEFAULT),
        link("versions", &VERSIONS).attrs(Attrs::DEFAULT),
        // A script is told nothing of the host's own folder.
        method("cwd", 0, |rt, _| Ok(rt.string("/"))).attrs(Attrs::DEFAULT),
        method("emitWarning", 1, emit_warning).attrs(Attrs::DEFAULT),
        method("nextTick", 1, next_tick).attrs(Attrs::DEFAULT),
    ],
);

static VERSIONS: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[text("upvale", env!("CARGO_PKG_VERSION")).attrs(Attrs::DEFAULT)],
);

/// It holds the callback, and an array of its arguments.
static TICK: Native = function("", 0, |rt, call| {
    let [callback, args] = rt.internals(call.callee);
    let args = rt.list_from(args)?;
    rt.call(callback, Handle::UNDEFINED, &args)
});

/// Adds the globals `process` and `global`.
pub fn add_process(cx: Ctx<'_>, argv: &[String], env: &[(String, String)]) {
    let (process, global) = (cx.intrinsic(&PROCESS), cx.core(Core::Global));
    let variables = Object::plain(cx, cx.core_shape(CoreShape::Plain), &[]);
    for (name, value) in env {
        let value = Property::data(Str::from_utf8(cx, value), Attrs::DEFAULT);
        variables.put(cx, cx.key(name.as_str()), value);
    }
    let words = Object::array(cx, argv.iter().map(|word| Str::from_utf8(cx, word).into()));
    process.put(cx, cx.key("argv"), Property::data(words, Attrs::DEFAULT));
    process.put(cx, cx.key("env"), Property::data(variables, Attrs::DEFAULT));
    for (name, value) in [("process", process), ("global", global)] {
        global.put(cx, cx.key(name), Property::data(value, Attrs::HIDDEN));
    }
}

fn next_tick(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (callback, args) = (rt.require_callable(call.arg(0))?, rt.new_array(call.rest(1))?);
    rt.enqueue_callback(rt.new_function(&TICK, &[callback, args])).map(|()| Handle::UNDEFINED)
}

fn emit_warning(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let label = if call.arg(0).is_string() { "Warning: " } else { "" };
    let warning = rt.to_utf8(call.arg(0))?;
    super::console::print(rt, Stream::Error, &format!("{label}{}", &*warning))
}
