//! Percent escapes: <https://tc39.es/ecma262/#sec-uri-handling-functions>

use super::error::URI_ERROR_PROTOTYPE;
use super::string::transform;
use crate::runtime::{Call, Handle, Result, Runtime};
use crate::text::{Text, Units};

/// What gives a URI its structure, and so is left alone in a whole one.
pub const RESERVED: &[u8] = b";/?:@&=+$,#";
const PERCENT: u16 = b'%' as u16;

/// Rewrites the argument, as [`transform`] does. A step that fails is a `URIError`.
fn rewrite(
    rt: &mut Runtime,
    call: Call,
    step: impl FnMut(Units<'_>, usize, &mut Text) -> Option<usize>,
) -> Result<Handle> {
    let string = rt.to_string(call.arg(0))?;
    transform(rt, string, step)?.ok_or_else(|| {
        let error = rt.new_error(&URI_ERROR_PROTOTYPE, "URI malformed");
        rt.throw(error)
    })
}

/// The letters, the digits and `others`, as a bit for each ASCII unit.
const fn alphanumerics_and(others: &[u8]) -> u128 {
    const LETTERS: u128 = (1 << 26) - 1;
    match others {
        [] => LETTERS << b'a' | LETTERS << b'A' | ((1 << 10) - 1) << b'0',
        [first, rest @ ..] => 1 << *first | alphanumerics_and(rest),
    }
}

#[inline(always)]
fn has(set: u128, unit: u16) -> bool {
    unit < 128 && set >> unit & 1 != 0
}

#[inline(always)]
fn push_hex(out: &mut Text, prefix: &str, bytes: &[u8]) {
    prefix.bytes().for_each(|byte| out.push(byte.into()));
    for &byte in bytes {
        for nibble in [byte >> 4, byte & 15] {
            out.push(b"0123456789ABCDEF"[usize::from(nibble)].into());
        }
    }
}

#[inline(always)]
fn read_hex(units: Units<'_>, start: usize, count: usize) -> Option<u16> {
    (start..start + count).try_fold(0, |sum, at| {
        Some(sum << 4 | char::from_u32(units.get(at)?.into())?.to_digit(16)? as u16)
    })
}

fn read_escaped_byte(units: Units<'_>, at: usize) -> Option<u8> {
    read_hex(units, at + 1, 2).filter(|_| units.get(at) == Some(PERCENT)).map(|byte| byte as u8)
}

pub fn encode(rt: &mut Runtime, call: Call, kept: &[u8]) -> Result<Handle> {
    let kept = alphanumerics_and(kept) | const { alphanumerics_and(b"-_.!~*'()") };
    rewrite(rt, call, |units, at, out| {
        let unit = units.get(at)?;
        if has(kept, unit) {
            out.push(unit);
            return Some(at + 1);
        }
        let (code_point, width) = units.code_point_at(at)?;
        for byte in char::from_u32(code_point)?.encode_utf8(&mut [0; 4]).bytes() {
            push_hex(out, "%", &[byte]);
        }
        Some(at + width)
    })
}

pub fn decode(rt: &mut Runtime, call: Call, kept: &[u8]) -> Result<Handle> {
    rewrite(rt, call, |units, at, out| {
        let unit = units.get(at)?;
        let first = if unit == PERCENT { Some(read_escaped_byte(units, at)?) } else { None };
        let Some(first) = first.filter(|byte| !kept.contains(byte)) else {
            out.push(unit);
            return Some(at + 1);
        };
        if first.is_ascii() {
            out.push(first.into());
            return Some(at + 3);
        }
        let mut buffer = [first; 4];
        let bytes = buffer.get_mut(..first.leading_ones() as usize)?;
        for (index, byte) in bytes.iter_mut().enumerate().skip(1) {
            *byte = read_escaped_byte(units, at + 3 * index)?;
        }
        out.push_str(str::from_utf8(bytes).ok()?);
        Some(at + 3 * bytes.len())
    })
}

pub fn escape(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rewrite(rt, call, |units, at, out| {
        match units.get(at)? {
            unit if has(const { alphanumerics_and(b"@*_+-./") }, unit) => out.push(unit),
            unit @ 0..256 => push_hex(out, "%", &[unit as u8]),
            unit => push_hex(out, "%u", &unit.to_be_bytes()),
        }
        Some(at + 1)
    })
}

pub fn unescape(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rewrite(rt, call, |units, at, out| {
        let escaped = match (units.get(at)?, units.get(at + 1)) {
            (PERCENT, Some(0x75)) => read_hex(units, at + 2, 4).zip(Some(6)),
            (PERCENT, _) => read_hex(units, at + 1, 2).zip(Some(3)),
            _ => None,
        };
        let (unit, width) = escaped.unwrap_or((units.get(at)?, 1));
        out.push(unit);
        Some(at + width)
    })
}
