//! URLs as <https://url.spec.whatwg.org/> defines them. The `url` crate reads hosts and nothing else.

mod parse;
mod path;
mod setters;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

const FRAGMENT: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
const QUERY: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>');
const SPECIAL_QUERY: &AsciiSet = &QUERY.add(b'\'');
const PATH: &AsciiSet = &QUERY.add(b'?').add(b'^').add(b'`').add(b'{').add(b'}');
const USERINFO: &AsciiSet = &PATH
    .add(b'/')
    .add(b':')
    .add(b';')
    .add(b'=')
    .add(b'@')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'|');

/// The schemes whose host is a domain or an address, each with its default port.
const SPECIAL: [(&str, Option<u16>); 6] = [
    ("https", Some(443)),
    ("http", Some(80)),
    ("file", None),
    ("ws", Some(80)),
    ("wss", Some(443)),
    ("ftp", Some(21)),
];

/// Each part is percent-encoded, and lacks the punctuation around it.
#[derive(Clone, Default)]
pub struct Url {
    scheme: String,
    is_special: bool,
    username: String,
    password: String,
    host: Option<String>,
    /// Never the scheme's default.
    port: Option<u16>,
    /// Each segment with a slash before it, unless the path is opaque, as in `mailto:a@b`.
    path: String,
    is_opaque: bool,
    query: Option<String>,
    fragment: Option<String>,
}

fn encode_into(output: &mut String, text: &str, set: &'static AsciiSet) {
    output.reserve(text.len());
    output.extend(utf8_percent_encode(text, set));
}

fn encoded(text: &str, set: &'static AsciiSet) -> String {
    utf8_percent_encode(text, set).collect()
}

fn is_special(scheme: &str) -> bool {
    SPECIAL.iter().any(|&(name, _)| name == scheme)
}

/// A query or fragment as a script reads it.
fn marked(mark: &str, part: &Option<String>) -> String {
    part.as_deref()
        .filter(|part| !part.is_empty())
        .map_or(String::new(), |part| [mark, part].concat())
}

impl Url {
    fn is_file(&self) -> bool {
        self.scheme == "file"
    }

    fn is_slash(&self, byte: u8) -> bool {
        byte == b'/' || (byte == b'\\' && self.is_special)
    }

    fn has_credentials(&self) -> bool {
        !self.username.is_empty() || !self.password.is_empty()
    }

    fn put_port(&mut self, port: Option<u16>) {
        self.port = port.filter(|_| !SPECIAL.contains(&(&self.scheme, port)));
    }

    fn put_query(&mut self, query: &str) {
        self.query = Some(encoded(query, if self.is_special { SPECIAL_QUERY } else { QUERY }));
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        let optional = [&self.host, &self.query, &self.fragment].into_iter().flatten();
        [&self.scheme, &self.username, &self.password, &self.path].into_iter().chain(optional)
    }

    /// The length of its text, less the punctuation and the port.
    pub fn size(&self) -> usize {
        self.texts().map(String::len).sum()
    }

    pub fn allocated_bytes(&self) -> usize {
        self.texts().map(|text| text.capacity().next_multiple_of(16)).sum()
    }

    pub fn query(&self) -> &str {
        self.query.as_deref().unwrap_or("")
    }

    pub fn href(&self) -> String {
        let mut text = String::with_capacity(self.size() + 16);
        text.extend([&self.scheme, ":"]);
        if self.host.is_some() {
            text.extend([
                "//",
                &self.username,
                if self.password.is_empty() { "" } else { ":" },
                &self.password,
            ]);
            text.extend(self.has_credentials().then_some('@'));
            self.write_host(&mut text);
        } else if self.path.starts_with("//") {
            // Or else the first segment would be read as a host.
            text += "/.";
        }
        text += &self.path;
        for (mark, part) in [("?", &self.query), ("#", &self.fragment)] {
            text.extend(part.iter().flat_map(|part| [mark, part]));
        }
        text
    }

    fn write_host(&self, text: &mut String) {
        text.push_str(self.hostname());
        if let Some(port) = self.port {
            text.extend([":", itoa::Buffer::new().format(port)]);
        }
    }

    pub fn origin(&self) -> String {
        if self.is_special && !self.is_file() {
            return [&self.scheme, "://", &self.host()].concat();
        }
        let inner = (self.scheme == "blob").then(|| Url::parse(&self.path, None).ok()).flatten();
        let inner = inner.filter(|inner| matches!(&*inner.scheme, "http" | "https"));
        inner.map_or("null".to_owned(), |inner| inner.origin())
    }

    pub fn protocol(&self) -> String {
        [&self.scheme, ":"].concat()
    }

    pub fn username(&self) -> &str {
        &self.username
    }

    pub fn password(&self) -> &str {
        &self.password
    }

    pub fn host(&self) -> String {
        let mut text = String::with_capacity(self.hostname().len() + 6);
        self.write_host(&mut text);
        text
    }

    pub fn hostname(&self) -> &str {
        self.host.as_deref().unwrap_or("")
    }

    pub fn port(&self) -> String {
        self.port.map_or(String::new(), |port| port.to_string())
    }

    pub fn pathname(&self) -> &str {
        &self.path
    }

    pub fn search(&self) -> String {
        marked("?", &self.query)
    }

    pub fn hash(&self) -> String {
        marked("#", &self.fragment)
    }
}

/// Why a text is no URL.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Invalid,
    /// It is past [`MAX_DOMAIN_BYTES`].
    LongDomain,
}

/// Reading an international name takes more than linear time.
pub const MAX_DOMAIN_BYTES: usize = 4096;
