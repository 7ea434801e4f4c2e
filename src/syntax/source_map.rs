//! Source maps: <https://tc39.es/ecma426/>. Anything wrong with one makes it no map at all.

use super::source::{Position, Source};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde::Deserialize;
use std::sync::{Arc, OnceLock};

/// Gives the text at a URL that is relative to the source with this name.
pub type MapReader = Arc<dyn Fn(&str, &str) -> Option<String> + Send + Sync>;

const NO_INDEX: u32 = u32::MAX;

#[derive(Default)]
pub struct SourceMap {
    /// In the order of their generated places.
    segments: Vec<Segment>,
    originals: Vec<Original>,
    names: Vec<String>,
    /// What it had allocated when it was read.
    pub bytes: usize,
}

/// One of the files that the source was made from.
pub struct Original {
    pub name: String,
    /// Relative to the generated source.
    url: String,
    text: OnceLock<Option<Source>>,
}

/// Places count from 0 here, as they do in the map.
#[derive(Clone, Copy)]
struct Segment {
    generated: (u32, u32),
    original: (u32, u32),
    file: u32,
    name: u32,
}

/// What a generated place stands for.
pub struct Mapped<'m> {
    pub file: &'m Original,
    pub position: Position,
    /// The original name of an identifier that starts just there.
    pub name: Option<&'m str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    version: u32,
    source_root: Option<String>,
    #[serde(default)]
    sources: Vec<Option<String>>,
    sources_content: Option<Vec<Option<String>>>,
    #[serde(default)]
    names: Vec<String>,
    #[serde(default)]
    mappings: String,
    #[serde(default)]
    sections: Vec<Section>,
}

#[derive(Deserialize)]
struct Section {
    offset: Offset,
    map: Document,
}

#[derive(Default, Deserialize)]
struct Offset {
    line: u32,
    column: u32,
}

/// The URL in the `sourceMappingURL` comment among those that end the text.
pub fn map_url(text: &[u8]) -> Option<&str> {
    let lines = text.rsplit(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii);
    for line in lines.filter(|line| !line.is_empty()) {
        const KEY: &[u8] = b" sourceMappingURL=";
        if let Some(at) = memchr::memmem::rfind(line, KEY)
            && let [.., b'/', b'/' | b'*', b'#' | b'@'] = line[..at]
        {
            let url = str::from_utf8(&line[at + KEY.len()..]).ok()?.trim_end_matches("*/").trim();
            // With a quote after it, it is likely to be inside a string.
            return (!url.ends_with(['"', '\'', '`', ';', ')'])).then_some(url);
        }
        line.strip_prefix(b"//")?;
    }
    None
}

impl SourceMap {
    /// The map that `source` names.
    pub fn of(source: &Source, reader: Option<&MapReader>) -> Option<Self> {
        let url = map_url(source.bytes())?;
        let (text, base) = match url.strip_prefix("data:") {
            Some(data) => (decode_data(data)?, ""),
            None => (reader?(&source.name, url)?.into_bytes(), url),
        };
        let json = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let mut map = SourceMap::default();
        map.add(serde_json::from_slice(json).ok()?, &Offset::default(), (&source.name, base))?;
        map.segments.sort_by_key(|segment| segment.generated);
        map.segments.shrink_to_fit();
        map.bytes = map.allocated_bytes();
        Some(map)
    }

    fn allocated_bytes(&self) -> usize {
        let text = |it: &Original| it.text.get()?.as_ref().map(Source::allocated_bytes);
        let originals = self
            .originals
            .iter()
            .map(|it| size_of::<Original>() + it.name.len() + it.url.len() + text(it).unwrap_or(0));
        let names = self.names.iter().map(|name| size_of::<String>() + name.len());
        size_of_val(&self.segments[..]) + originals.chain(names).sum::<usize>()
    }

    pub fn look_up(&self, position: Position) -> Option<Mapped<'_>> {
        let place = (position.line - 1, position.column - 1);
        let count = self.segments.partition_point(|segment| segment.generated <= place);
        let segment = self.segments[..count].last().filter(|it| it.generated.0 == place.0)?;
        let name = self.names.get(segment.name as usize).filter(|_| segment.generated == place);
        Some(Mapped {
            file: self.originals.get(segment.file as usize)?,
            position: Position { line: segment.original.0 + 1, column: segment.original.1 + 1 },
            name: name.map(String::as_str),
        })
    }

    /// `from` is the name of the source, and the URL of the map.
    fn add(&mut self, document: Document, offset: &Offset, from: (&str, &str)) -> Option<()> {
        /// Each name repeats these, which could make a small map take much memory.
        const MAX_PREFIX_BYTES: usize = 1024;
        let root = document.source_root.unwrap_or_default();
        if document.version != 3 || root.len() + from.0.len() + from.1.len() > MAX_PREFIX_BYTES {
            return None;
        }
        let (first_file, first_name) = (self.originals.len(), self.names.len());
        let mut contents = document.sources_content.into_iter().flatten();
        for path in document.sources.into_iter().map(Option::unwrap_or_default) {
            let slash = if root.is_empty() || root.ends_with('/') { "" } else { "/" };
            let url = join(from.1, &format!("{root}{slash}{path}"));
            let name = join(from.0, &url);
            let content = contents.next().flatten().map(|text| Some(Source::new("", &text)));
            let text = content.map_or_else(OnceLock::new, OnceLock::from);
            self.originals.push(Original { name, url, text });
        }
        self.names.extend(document.names);
        self.add_segments(&document.mappings, offset, (first_file, first_name))?;
        document.sections.into_iter().try_for_each(|it| self.add(it.map, &it.offset, from))
    }

    fn add_segments(&mut self, text: &str, offset: &Offset, first: (usize, usize)) -> Option<()> {
        // Each field is the difference from the last of its kind: column, file, line, column, name.
        let mut fields = [i64::from(offset.column), first.0 as i64, 0, 0, first.1 as i64];
        for (line, segments) in (offset.line.into()..).zip(text.split(';')) {
            for segment in segments.split(',').filter(|it| !it.is_empty()) {
                let (mut digits, mut count) = (segment.as_bytes().iter(), 0);
                while digits.len() > 0 {
                    *fields.get_mut(count)? += read_number(&mut digits)?;
                    count += 1;
                }
                let small = |value: i64| i32::try_from(value).ok()?.try_into().ok();
                let index = |field: usize, limit: usize| match field < count {
                    true => small(fields[field]).filter(|&index: &u32| (index as usize) < limit),
                    false => Some(NO_INDEX),
                };
                let segment = Segment {
                    generated: (small(line)?, small(fields[0])?),
                    original: (small(fields[2])?, small(fields[3])?),
                    file: index(1, self.originals.len()).filter(|_| matches!(count, 1 | 4 | 5))?,
                    name: index(4, self.names.len())?,
                };
                if count > 1 || self.segments.last().is_some_and(|last| last.file != NO_INDEX) {
                    self.segments.push(segment);
                }
            }
            fields[0] = 0;
        }
        Some(())
    }
}

impl Original {
    /// Its text, from the map or else from its own file.
    pub fn text(&self, generated: &str, reader: Option<&MapReader>) -> Option<&Source> {
        self.text.get_or_init(|| Some(Source::new("", &reader?(generated, &self.url)?))).as_ref()
    }
}

/// A base-64 digit holds five bits, the lowest first, and a sixth that says if more follow. The
/// lowest bit of the whole is its sign.
fn read_number(digits: &mut std::slice::Iter<'_, u8>) -> Option<i64> {
    let mut bits = 0_i64;
    for shift in (0..35).step_by(5) {
        let digit = match *digits.next()? {
            letter @ b'A'..=b'Z' => letter - b'A',
            letter @ b'a'..=b'z' => letter - b'a' + 26,
            figure @ b'0'..=b'9' => figure - b'0' + 52,
            b'+' => 62,
            b'/' => 63,
            _ => return None,
        };
        bits |= i64::from(digit & 31) << shift;
        if digit < 32 {
            return Some(if bits & 1 == 1 { -(bits >> 1) } else { bits >> 1 });
        }
    }
    None
}

/// The bytes of a `data:` URL, given without its scheme.
fn decode_data(data: &str) -> Option<Vec<u8>> {
    let (kind, body) = data.split_once(',')?;
    if !kind.ends_with(";base64") {
        return Some(percent_encoding::percent_decode_str(body).collect());
    }
    let config =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let mut bytes = vec![0; base64::decoded_len_estimate(body.len())];
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, config);
    let length = engine.decode_slice(body, &mut bytes).ok()?;
    bytes.truncate(length);
    Some(bytes)
}

/// `path` as seen from the file `base`.
fn join(base: &str, path: &str) -> String {
    if path.starts_with('/') || path.contains(":/") {
        return path.to_owned();
    }
    let mut parts: Vec<_> = base.split('/').collect();
    parts.pop();
    for part in path.split('/').filter(|&part| part != ".") {
        let can_rise = parts.last().is_some_and(|last| !matches!(*last, "" | "." | ".."));
        if part == ".." && can_rise { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}
