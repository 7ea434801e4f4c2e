//! Parsing a URL within the limits. The `url` crate cannot be stopped, so its input is bounded.

use crate::runtime::{Handle, Result, Runtime};
use url::Url;

/// The most bytes in a URL or a part of one, as in Chrome.
const MAX_URL_BYTES: usize = 2 << 20;
/// The most bytes of a host with its credentials. An international name takes far longer to read.
const MAX_AUTHORITY_BYTES: usize = 16 << 10;

const SCHEMES_WITH_DOMAINS: [&str; 6] = ["http", "https", "ws", "wss", "ftp", "file"];

pub fn require_length(rt: &mut Runtime, bytes: usize) -> Result<()> {
    if bytes > MAX_URL_BYTES {
        return Err(rt.range_error(format_args!("A URL holds at most {MAX_URL_BYTES} bytes")));
    }
    Ok(())
}

pub fn require_authority_length(rt: &mut Runtime, authority: &str) -> Result<()> {
    if authority.len() > MAX_AUTHORITY_BYTES {
        let message = format_args!("A URL's host holds at most {MAX_AUTHORITY_BYTES} bytes");
        return Err(rt.range_error(message));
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

/// What may be read as a domain name.
fn authority(text: &str) -> &str {
    let text = text.trim_start_matches(|c| c <= ' ');
    let is_ignored = |c: char| matches!(c, '\t' | '\n' | '\r');
    let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c) || is_ignored(c);
    let (scheme, rest) = text.split_at(text.find(|c| !is_in_scheme(c)).unwrap_or(0));
    let after_slashes =
        |rest| str::trim_start_matches(rest, |c| c == '/' || c == '\\' || is_ignored(c));
    let rest = match rest.strip_prefix(':') {
        Some(rest) => {
            let scheme = scheme.replace(is_ignored, "").to_ascii_lowercase();
            if SCHEMES_WITH_DOMAINS.contains(&scheme.as_str()) { after_slashes(rest) } else { "" }
        }
        None if after_slashes(text).len() + 2 <= text.len() => after_slashes(text),
        None => "",
    };
    rest.split(['/', '\\', '?', '#']).next().unwrap_or("")
}

/// `None` if the text is no URL.
pub fn parse(rt: &mut Runtime, text: &str, base: Option<&Url>) -> Result<Option<Url>> {
    if text.len() > MAX_AUTHORITY_BYTES {
        require_authority_length(rt, authority(text))?;
    }
    pay(rt, text.len() + base.map_or(0, |base| base.as_str().len()))?;
    // The crate skips only two slashes before a relative URL's host, and the standard any number.
    let is_web = |base: &Url| base.is_special() && base.scheme() != "file";
    let slashes = text.len() - text.trim_start_matches(['/', '\\']).len();
    let text = if base.is_some_and(is_web) { &text[slashes.saturating_sub(2)..] } else { text };
    let url = Url::options().base_url(base).parse(text).ok();
    require_length(rt, url.as_ref().map_or(0, |url| url.as_str().len())).map(|()| url)
}
