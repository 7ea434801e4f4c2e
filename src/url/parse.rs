//! Text to a URL. The fragment and the query are cut off first, and the rest is read from the left.

use super::path::{is_drive, starts_with_drive};
use super::*;
use std::borrow::Cow;
use url::Host;

pub type Parsed<T = ()> = Result<T, Fault>;

/// Without its tabs and line breaks, which count for nothing anywhere in a URL.
pub fn on_one_line(text: &str) -> Cow<'_, str> {
    match memchr::memchr3(b'\t', b'\n', b'\r', text.as_bytes()) {
        Some(_) => text.replace(['\t', '\n', '\r'], "").into(),
        None => text.into(),
    }
}

pub fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

/// The text before `mark`, and that after it if it is there.
fn cut(text: &str, mark: u8) -> (&str, Option<&str>) {
    memchr::memchr(mark, text.as_bytes())
        .map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

/// The same, at a colon that is not inside an IPv6 address.
pub fn cut_port(text: &str) -> (&str, Option<&str>) {
    let mut is_in_brackets = false;
    let colon = text.bytes().position(|byte| {
        is_in_brackets = byte == b'[' || (is_in_brackets && byte != b']');
        byte == b':' && !is_in_brackets
    });
    colon.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

/// Whether a name is a domain just as it stands. Most are.
fn is_plain_domain(name: &str) -> bool {
    let last_label = name.rsplit('.').next().unwrap_or("");
    last_label.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'))
        && !name.contains("xn--")
}

impl Url {
    pub fn parse(text: &str, base: Option<&Url>) -> Parsed<Url> {
        let text = on_one_line(text.trim_matches(|c| c <= ' '));
        let (text, fragment) = cut(&text, b'#');
        let (text, query) = cut(text, b'?');
        let (scheme, rest) = match (cut(text, b':'), base) {
            ((scheme, Some(rest)), _) if is_scheme(scheme) => (scheme.to_ascii_lowercase(), rest),
            (_, Some(base)) if !base.is_opaque => (base.scheme.clone(), text),
            (_, Some(base)) if text.is_empty() && query.is_none() && fragment.is_some() => {
                return Ok(Url {
                    fragment: fragment.map(|it| encoded(it, FRAGMENT)),
                    ..base.clone()
                });
            }
            _ => return Err(Fault::Invalid),
        };
        let mut url = Url { is_special: is_special(&scheme), scheme, ..Url::default() };
        let has_scheme = rest.len() < text.len();
        let base = base.filter(|base| !has_scheme || (url.is_special && base.scheme == url.scheme));
        let after_two_slashes = url.after_slash(rest).and_then(|rest| url.after_slash(rest));
        match (after_two_slashes, base) {
            (Some(rest), _) if url.is_file() => url.read_file_host(rest)?,
            (Some(rest), _) => url.read_authority(rest)?,
            (None, Some(base)) => url.resolve(rest, base),
            (None, None) if url.is_file() => {
                url.host = Some(String::new());
                url.put_path(rest);
            }
            (None, None) if url.is_special => url.read_authority(rest)?,
            (None, None) if rest.starts_with('/') => url.put_path(rest),
            (None, None) => url.put_opaque_path(rest, query.or(fragment).is_some()),
        }
        if let Some(query) = query {
            url.put_query(query);
        }
        url.fragment = fragment.map(|fragment| encoded(fragment, FRAGMENT));
        Ok(url)
    }

    pub(super) fn after_slash<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.is_slash(text.bytes().next()?).then(|| &text[1..])
    }

    pub(super) fn split_at_path<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        text.split_at(text.bytes().position(|byte| self.is_slash(byte)).unwrap_or(text.len()))
    }

    /// Follows a path that has no host before it.
    fn resolve(&mut self, text: &str, base: &Url) {
        (self.username, self.password) = (base.username.clone(), base.password.clone());
        (self.host, self.port) = (base.host.clone(), base.port);
        let absolute = self.after_slash(text);
        if text.is_empty() {
            (self.path, self.query) = (base.path.clone(), base.query.clone());
            return;
        } else if self.is_file() && starts_with_drive(absolute.unwrap_or(text)) {
            self.path.clear();
        } else if absolute.is_some() {
            self.path = base.drive().unwrap_or("").to_owned();
        } else {
            self.path = base.path.clone();
            self.shorten_path();
        }
        self.extend_path(absolute.unwrap_or(text));
    }

    /// Reads `user:password@host:port/path`.
    fn read_authority(&mut self, text: &str) -> Parsed {
        let text = if self.is_special { text.trim_start_matches(['/', '\\']) } else { text };
        let (authority, path) = self.split_at_path(text);
        let (credentials, server) = authority.rsplit_once('@').unzip();
        let (username, password) = cut(credentials.unwrap_or(""), b':');
        (self.username, self.password) =
            (encoded(username, USERINFO), encoded(password.unwrap_or(""), USERINFO));
        let (host, port) = cut_port(server.unwrap_or(authority));
        if host.is_empty() && (self.is_special || !authority.is_empty()) {
            return Err(Fault::Invalid);
        }
        self.put_host(host)?;
        if let Some(digits) = port.filter(|digits| !digits.is_empty()) {
            let port = digits.parse().ok().filter(|_| !digits.starts_with('+'));
            self.put_port(Some(port.ok_or(Fault::Invalid)?));
        }
        self.put_path(path);
        Ok(())
    }

    fn read_file_host(&mut self, text: &str) -> Parsed {
        let (host, path) = Some(self.split_at_path(text))
            .filter(|(host, _)| !is_drive(host))
            .unwrap_or(("", text));
        self.put_host(host).map(|()| self.put_path(path))
    }

    pub(super) fn put_host(&mut self, text: &str) -> Parsed {
        let host = match self.is_special {
            true if text.len() > MAX_DOMAIN_BYTES => return Err(Fault::LongDomain),
            _ if text.is_empty() || is_plain_domain(text) => Ok(text.to_owned()),
            true => Host::parse(text).map(|host| host.to_string()),
            false => Host::parse_opaque(text).map(|host| host.to_string()),
        };
        let host = host.map_err(|_| Fault::Invalid)?;
        self.host = Some(if self.is_file() && host == "localhost" { String::new() } else { host });
        Ok(())
    }
}
