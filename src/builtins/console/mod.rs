//! `console`: <https://console.spec.whatwg.org/>

use super::object::OBJECT_PROTOTYPE;
use crate::heap::{Intrinsic, method};
use crate::runtime::{Call, Handle, Result, Runtime, Stream};

pub static CONSOLE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[method("log", 0, log), method("error", 0, |rt, call| print(rt, call, Stream::Error))],
);

pub fn log(rt: &mut Runtime, call: Call) -> Result<Handle> {
    print(rt, call, Stream::Output)
}

fn print(rt: &mut Runtime, call: Call, stream: Stream) -> Result<Handle> {
    let show = |&value: &Handle| match value.is_string() {
        true => rt.with_units(value, |units| units.to_string()),
        false => rt.describe(value),
    };
    let line = call.args.iter().map(show).collect::<Vec<_>>().join(" ");
    (rt.host.console)(stream, &line).map_err(|error| rt.type_error(error))?;
    Ok(Handle::UNDEFINED)
}
