//! Places in source files, as reports give them.

use super::wording::Plain;
use crate::syntax::Source;
use foldhash::HashMap;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

/// In a longer line, as in minified code, the line's number alone does not help a reader.
const MAX_PLAIN_LINE: u32 = 160;

/// A place in a source file, by its source map if it has one. It displays as `file:line`, and with the column if the line is long.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Place {
    /// The name that the source was given.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1.
    pub column: u32,
    #[serde(skip)]
    is_in_long_line: bool,
}

impl Place {
    pub(crate) fn of(source: &Source, offset: u32) -> Place {
        let at = source.location(offset);
        let rest = source.bytes()[offset as usize..].iter().take(MAX_PLAIN_LINE as usize + 1);
        let after = rest.take_while(|&&byte| byte != b'\n' && byte != b'\r').count() as u32;
        let is_mapped = at.file != source.name;
        let is_in_long_line = at.column + if is_mapped { 0 } else { after } > MAX_PLAIN_LINE;
        Place { file: at.file.to_owned(), line: at.line, column: at.column, is_in_long_line }
    }
}

/// What a source map says that the function at `offset` was called before it became `name`. That name
/// is written just inside the function, or just before it if the function is assigned.
pub fn original_function_name(source: &Source, offset: u32, name: String) -> String {
    const REACH: usize = 24;
    let (start, text) = (offset as usize, source.bytes());
    let inside = start..text.len().min(start + REACH);
    let before = (start.saturating_sub(name.len() + 3)..start).rev();
    let is_letter =
        |at: usize| text.get(at).is_some_and(|it| it.is_ascii_alphanumeric() || b"_$".contains(it));
    let is_word = |&at: &usize| {
        text[at..].starts_with(name.as_bytes())
            && !is_letter(at.wrapping_sub(1))
            && !is_letter(at + name.len())
    };
    let found = before.chain(inside).filter(|_| !name.is_empty()).find(is_word);
    found.and_then(|at| source.original_name(at as u32)).map_or(name.clone(), str::to_owned)
}

/// The places that have been looked up, by the address of their source, which must stay alive.
#[derive(Default)]
pub struct Places(HashMap<(usize, u32), Place>);

impl Places {
    pub fn of(&mut self, source: &Arc<Source>, offset: u32) -> Place {
        let key = (Arc::as_ptr(source).addr(), offset);
        self.0.entry(key).or_insert_with(|| Place::of(source, offset)).clone()
    }
}

impl Display for Place {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", Plain(&self.file), self.line)?;
        if self.is_in_long_line { write!(out, ":{}", self.column) } else { Ok(()) }
    }
}
