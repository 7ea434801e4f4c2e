//! Source text, places in it, and the error that both parsers report.

use super::Dialect;
use super::source_map::{MapReader, SourceMap};
use crate::budget::Exhausted;
use crate::text::{Text, Unit, Units, with_units};
use std::char::DecodeUtf16Error;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A column is counted from the start of its line, or of its block of this many bytes.
const BLOCK_BYTES: usize = 512;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// A line and a column in UTF-16 units, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Source that cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub span: Span,
}

/// No one sees this error, since the result of work that ran out of budget is thrown away.
impl From<Exhausted> for SyntaxError {
    fn from(_: Exhausted) -> Self {
        SyntaxError { message: "the compiler was stopped".into(), span: Span::default() }
    }
}

/// A named program text.
pub struct Source {
    pub name: String,
    /// By its name, unless the host says otherwise.
    pub dialect: Dialect,
    /// WTF-8: UTF-8 that may also encode lone surrogates, which `eval` can be given.
    bytes: Arc<[u8]>,
    line_starts: OnceLock<Box<[u32]>>,
    /// The UTF-16 units before each block, once a place in a long line has been looked up.
    block_starts: OnceLock<Box<[u32]>>,
    /// Reads a map that is not inline.
    pub reader: Option<MapReader>,
    pub(super) map: OnceLock<Option<Box<SourceMap>>>,
}

impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Source").field(&self.name).finish()
    }
}

/// The extension of a source's name, in lower case. The query and fragment of a URL are no part of it.
pub fn extension_of(name: &str) -> String {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let extension = |file: &str| Some(file.rsplit_once('.')?.1.to_ascii_lowercase());
    let before_query = name.split(['?', '#']).next().filter(|path| path.len() < name.len());
    let is_word = |it: &String| it.bytes().all(|byte| byte.is_ascii_alphanumeric());
    before_query.and_then(extension).filter(is_word).or_else(|| extension(file)).unwrap_or_default()
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self::from_wtf8(name, text.as_bytes().into())
    }

    pub fn shared(name: &str, text: Arc<str>) -> Self {
        Self::from_wtf8(name, text.into())
    }

    pub fn from_units(name: &str, units: Units<'_>) -> Self {
        if let Units::Latin1(ascii) = units
            && ascii.is_ascii()
        {
            return Self::from_wtf8(name, ascii.into());
        }
        let mut bytes = Vec::with_capacity(units.len());
        let mut decode = |decoded: Result<char, DecodeUtf16Error>| match decoded
            .map_err(|lone| lone.unpaired_surrogate())
        {
            Ok(letter) if letter.is_ascii() => bytes.push(letter as u8),
            Ok(letter) => bytes.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes()),
            Err(lone) => {
                bytes.extend([0xED, 0x80 | (lone >> 6 & 0x3F) as u8, 0x80 | (lone & 0x3F) as u8]);
            }
        };
        with_units!(units, |slice| {
            char::decode_utf16(slice.iter().map(|unit| unit.code())).for_each(&mut decode);
        });
        Self::from_wtf8(name, bytes.into())
    }

    fn from_wtf8(name: &str, bytes: Arc<[u8]>) -> Self {
        Source {
            name: name.to_owned(),
            dialect: Dialect::of_name(name),
            bytes,
            line_starts: OnceLock::new(),
            block_starts: OnceLock::new(),
            reader: None,
            map: OnceLock::new(),
        }
    }

    /// Makes it TypeScript whatever its name, if `is_asked`.
    pub fn typescript_if(mut self, is_asked: bool) -> Self {
        if is_asked && self.dialect == Dialect::Plain {
            self.dialect = Dialect::TypeScript;
        }
        self
    }

    /// The heap bytes that it holds once a line has been looked up.
    pub fn allocated_bytes(&self) -> usize {
        let lines = memchr::memchr2_iter(b'\n', b'\r', &self.bytes).count();
        size_of::<Self>()
            + self.name.len()
            + self.bytes.len()
            + (lines + self.bytes.len() / BLOCK_BYTES) * size_of::<u32>()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The code point that starts at byte `offset`, and its length in bytes.
    #[inline]
    pub fn code_point_at(&self, offset: usize) -> Option<(u32, usize)> {
        let first = *self.bytes.get(offset)?;
        if first.is_ascii() {
            return Some((first.into(), 1));
        }
        let length = first.leading_ones() as usize;
        let rest = self.bytes.get(offset + 1..offset + length)?;
        let lead = u32::from(first) & (0x7F >> length);
        Some((rest.iter().fold(lead, |sum, byte| sum << 6 | u32::from(byte & 0x3F)), length))
    }

    pub fn text(&self, span: Span) -> Text {
        let bytes = &self.bytes[span.start as usize..span.end as usize];
        if bytes.is_ascii() {
            return Text::Latin1(bytes.to_vec());
        }
        let mut text = Text::with_capacity(bytes.len());
        let mut offset = span.start as usize;
        while offset < span.end as usize
            && let Some((code_point, length)) = self.code_point_at(offset)
        {
            text.push_code_point(code_point);
            offset += length;
        }
        text
    }

    /// The number of the line that holds byte `offset`, and the byte at which it starts.
    pub fn line_at(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, starts[line - 1])
    }

    pub fn position(&self, offset: u32) -> Position {
        let (line, start) = self.line_at(offset);
        let (start, offset) = (start as usize, offset as usize);
        let units = match offset - start {
            ..BLOCK_BYTES => count_units(&self.bytes[start..offset]),
            _ => self.units_before(offset) - self.units_before(start),
        };
        Position { line, column: units + 1 }
    }

    fn units_before(&self, offset: usize) -> u32 {
        let starts = self.block_starts.get_or_init(|| {
            let ends = self.bytes.chunks(BLOCK_BYTES).scan(0, |sum, block| {
                *sum += count_units(block);
                Some(*sum)
            });
            std::iter::once(0).chain(ends).collect()
        });
        let block = offset / BLOCK_BYTES;
        starts[block] + count_units(&self.bytes[block * BLOCK_BYTES..offset])
    }

    /// Line number `line`, without its terminator.
    pub fn line_span(&self, line: u32) -> Span {
        let start = self.line_starts()[line as usize - 1];
        let rest = &self.bytes[start as usize..];
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        Span { start, end: start + length as u32 }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(line_ends(&self.bytes).map(|end| end as u32 + 1)).collect()
        })
    }
}

/// The UTF-16 units of the characters that start in these bytes.
fn count_units(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0)).sum()
}

/// The last byte of each LF, CRLF and lone CR.
pub(super) fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&end| !bytes[end..].starts_with(b"\r\n"))
}
