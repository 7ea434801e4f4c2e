//! Escaping: of any text for use in a pattern, and of a pattern for use in a literal.

use crate::runtime::{Call, Handle, Result, Runtime, TextBuilder, is_whitespace};

/// `RegExp.escape`
pub fn escape(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if !call.arg(0).is_string() {
        return Err(rt.expected(call.arg(0), "a string"));
    }
    let (text, mut out, mut at) = (rt.to_string(call.arg(0))?, TextBuilder::new(), 0);
    while let Some((code_point, width)) = rt.with_units(text, |units| units.code_point_at(at)) {
        rt.spend(usize::from(at % 4 == 3))?;
        match escaped(code_point, at == 0) {
            Some(escape) => out.push_str(rt, &escape)?,
            None => out.push_part(rt, text, at..at + width)?,
        }
        at += width;
    }
    Ok(out.finish(rt))
}

fn escaped(code_point: u32, is_first: bool) -> Option<String> {
    let unit = u16::try_from(code_point).ok()?;
    let Ok(byte) = u8::try_from(unit) else {
        let is_surrogate = char::from_u32(code_point).is_none();
        return (is_surrogate || is_whitespace(unit)).then(|| format!("\\u{unit:04x}"));
    };
    match byte {
        b'\t'..=b'\r' => Some(format!("\\{}", char::from(b"tnvfr"[usize::from(byte - b'\t')]))),
        _ if b"^$\\.*+?()[]{}|/".contains(&byte) => Some(format!("\\{}", char::from(byte))),
        // A leading letter or digit could join an escape before it, such as `\1` or `\c`.
        _ if is_first && byte.is_ascii_alphanumeric()
            || b",-=<>#&!%:;@~'`\"".contains(&byte)
            || is_whitespace(unit) =>
        {
            Some(format!("\\x{byte:02x}"))
        }
        _ => None,
    }
}

/// The pattern as it would stand between slashes.
pub fn literal_source(rt: &mut Runtime, pattern: Handle) -> Result<Handle> {
    let length = rt.string_length(pattern);
    if length == 0 {
        return Ok(rt.string("(?:)"));
    }
    let (mut out, mut copied) = (TextBuilder::new(), 0);
    let (mut is_in_class, mut is_escaped) = (false, false);
    for at in 0..length {
        rt.spend(usize::from(at % 8 == 0))?;
        let unit = rt.with_units(pattern, |units| units.get(at));
        let character = unit.and_then(|unit| char::from_u32(unit.into()));
        let escape = match character {
            Some('/') if !is_in_class && !is_escaped => Some("\\/"),
            Some('\n') => Some("\\n"),
            Some('\r') => Some("\\r"),
            Some('\u{2028}') => Some("\\u2028"),
            Some('\u{2029}') => Some("\\u2029"),
            _ => None,
        };
        if let Some(escape) = escape {
            out.push_part(rt, pattern, copied..at)?;
            out.push_str(rt, &escape[usize::from(is_escaped)..])?;
            copied = at + 1;
        }
        if !is_escaped && matches!(character, Some('[' | ']')) {
            is_in_class = character == Some('[');
        }
        is_escaped = !is_escaped && character == Some('\\');
    }
    if copied == 0 {
        return Ok(pattern);
    }
    out.push_part(rt, pattern, copied..length)?;
    Ok(out.finish(rt))
}
