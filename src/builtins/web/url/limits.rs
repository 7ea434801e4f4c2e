//! What work on a URL costs. It cannot be stopped part of the way, so its input is bounded.

use crate::runtime::{Abort, Handle, Result, Runtime};
use crate::url::{Fault, MAX_DOMAIN_BYTES, Url};

/// The most bytes in a URL or a part of one, as in Chrome.
const MAX_URL_BYTES: usize = 2 << 20;

pub fn require_length(rt: &mut Runtime, bytes: usize) -> Result<()> {
    if bytes > MAX_URL_BYTES {
        return Err(rt.range_error(format_args!("A URL holds at most {MAX_URL_BYTES} bytes")));
    }
    Ok(())
}

/// Pays for work on so many bytes, each of which may become three.
pub fn pay(rt: &mut Runtime, bytes: usize) -> Result<()> {
    rt.spend(4 + bytes / 4)?;
    rt.reserve(6 * bytes)
}

/// The text of a value that is to become a URL or a part of one.
pub fn input(rt: &mut Runtime, value: Handle) -> Result<String> {
    let string = rt.to_rope(value)?;
    require_length(rt, rt.string_length(string))?;
    rt.to_utf8(string)
}

pub fn long_domain(rt: &mut Runtime) -> Abort {
    rt.range_error(format_args!("A domain name holds at most {MAX_DOMAIN_BYTES} bytes"))
}

/// `None` if the text is no URL.
pub fn parse(rt: &mut Runtime, text: &str, base: Option<&Url>) -> Result<Option<Url>> {
    pay(rt, text.len() + base.map_or(0, Url::size))?;
    pay_for_domain(rt, text)?;
    match Url::parse(text, base) {
        Ok(url) => require_length(rt, url.size()).map(|()| Some(url)),
        Err(Fault::Invalid) => Ok(None),
        Err(Fault::LongDomain) => Err(long_domain(rt)),
    }
}

/// Pays for the international name that the text may hold.
pub fn pay_for_domain(rt: &mut Runtime, text: &str) -> Result<()> {
    let is_plain = text.is_ascii() && !text.contains('%') && !text.contains("--");
    let length = if is_plain { 0 } else { text.len().min(MAX_DOMAIN_BYTES) };
    rt.spend(length / 4 + length * length / 1024)
}
