//! A place in a source as people should see it, which is through the source's map if it has one.

use super::source::{Position, Source, Span};
use super::source_map::{Mapped, SourceMap, map_url};
use std::fmt;
use std::ops::Range;

/// It displays as `file:line:column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'s> {
    pub file: &'s str,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl Source {
    /// The URL in its `sourceMappingURL` comment.
    pub fn map_url(&self) -> Option<&str> {
        map_url(self.bytes())
    }

    pub fn source_map(&self) -> Option<&SourceMap> {
        self.map.get_or_init(|| SourceMap::of(self, self.reader.as_ref()).map(Box::new)).as_deref()
    }

    fn mapped(&self, offset: u32) -> Option<Mapped<'_>> {
        self.source_map()?.look_up(self.position(offset))
    }

    pub fn location(&self, offset: u32) -> Location<'_> {
        self.mapped_location(offset).unwrap_or_else(|| {
            let Position { line, column } = self.position(offset);
            Location { file: &self.name, line, column }
        })
    }

    /// `None` unless a source map covers the place.
    pub fn mapped_location(&self, offset: u32) -> Option<Location<'_>> {
        let Mapped { file, position: Position { line, column }, .. } = self.mapped(offset)?;
        Some(Location { file: &file.name, line, column })
    }

    /// What the identifier that starts at `offset` was called, if its map says.
    pub fn original_name(&self, offset: u32) -> Option<&str> {
        self.mapped(offset)?.name
    }

    /// The line that [`location`](Self::location) gives for `point`, and the bytes in it that stand
    /// for `span`. It is empty if a map leads to a text that cannot be had.
    pub fn line_around(&self, point: u32, span: Span) -> (String, Range<usize>) {
        let Some(Mapped { file, position, .. }) = self.mapped(point) else {
            let line = self.line_span(self.line_at(point).0);
            let start = if span.start < line.start { point } else { span.start };
            // A lone surrogate becomes U+FFFD, which takes as many bytes.
            let text = self.text(line).to_string();
            let at =
                |offset: u32| text.floor_char_boundary(offset.saturating_sub(line.start) as usize);
            let covered = at(start)..at(span.end.max(start));
            return (text, covered);
        };
        let original = file.text(&self.name, self.reader.as_ref());
        let original = original.filter(|it| position.line <= it.line_at(it.bytes().len() as u32).0);
        let text = original.map(|it| it.text(it.line_span(position.line)).to_string());
        let (text, mut column) = (text.unwrap_or_default(), 0);
        let start = text.find(|letter: char| {
            column += letter.len_utf16();
            column >= position.column as usize
        });
        let start = start.unwrap_or(text.len());
        let word = text[start..].find(|it: char| !it.is_alphanumeric() && it != '_' && it != '$');
        let end = word.map_or(text.len(), |length| start + length);
        (text, start..end)
    }
}
