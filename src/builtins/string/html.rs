//! The methods that wrap a string in an HTML tag: <https://tc39.es/ecma262/#sec-createhtml>

use super::{this_string, transform};
use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder};

pub fn tag(rt: &mut Runtime, call: Call, name: &str, attribute: Option<&str>) -> Result<Handle> {
    let (content, mut out) = (this_string(rt, &call)?, TextBuilder::new());
    out.push_str(rt, &format!("<{name}"))?;
    if let Some(attribute) = attribute {
        let value = rt.to_string(call.arg(0))?;
        let escaped = transform(rt, value, |units, at, out| {
            match units.get(at)? {
                0x22 => out.push_str("&quot;"),
                unit => out.push(unit),
            }
            Some(at + 1)
        })?;
        out.push_str(rt, &format!(" {attribute}=\""))?;
        out.push_string(rt, escaped.unwrap_or(value))?;
        out.push_str(rt, "\"")?;
    }
    out.push_str(rt, ">")?;
    out.push_string(rt, content)?;
    out.push_str(rt, &format!("</{name}>"))?;
    Ok(out.finish(rt))
}
