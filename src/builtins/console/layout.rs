//! Laying out the entries of an object: on one line, in columns, or one to a line.

use icu_properties::CodePointMapData;
use icu_properties::props::{EastAsianWidth, GeneralCategory};

pub const LINE_WIDTH: usize = 80;
const MAX_COLUMNS: usize = 12;
/// A character cell is about this many times as high as it is wide.
const CELL_ASPECT: f64 = 2.5;

/// An object's text in parts: `base open entries close`.
#[derive(Default)]
pub struct Outline {
    /// Such as `[Function: f]`, or an error's stack.
    pub base: String,
    pub open: String,
    pub entries: Vec<String>,
    pub close: &'static str,
}

impl Outline {
    /// `None` if it needs more than `room` columns.
    pub fn on_one_line(&self, room: usize) -> Option<String> {
        const MARGIN: usize = 10;
        let parts = || self.entries.iter().chain([&self.base, &self.open]);
        let needed = parts().map(|part| length(part)).sum::<usize>() + 2 * self.entries.len();
        let fits = needed + MARGIN <= room && !parts().any(|part| part.contains('\n'));
        fits.then(|| self.joined(" ", " "))
    }

    pub fn on_lines(&self, indent: usize) -> String {
        let outer = format!("\n{}", " ".repeat(indent));
        self.joined(&format!("{outer}  "), &outer)
    }

    fn joined(&self, before_entry: &str, before_close: &str) -> String {
        let Outline { base, open, entries, close } = self;
        let gap = if base.is_empty() { "" } else { " " };
        let entries = entries.join(&format!(",{before_entry}"));
        format!("{base}{gap}{open}{before_entry}{entries}{before_close}{close}")
    }

    /// Merges the first `count` entries into the rows of a roughly square block, if they are short
    /// and even enough. Says if it did.
    pub fn group(&mut self, count: usize, room: usize, aligns_right: bool) -> bool {
        let widths: Vec<_> = self.entries[..count].iter().map(|entry| width(entry)).collect();
        let cell = widths.iter().max().unwrap_or(&0) + 2;
        let total = widths.iter().sum::<usize>() + 2 * count;
        if 3 * cell >= room || (total <= 5 * cell && cell > 8) {
            return false;
        }
        let unevenness = (cell as f64 - total as f64 / self.entries.len() as f64).sqrt();
        let typical = (cell as f64 - 3.0 - unevenness).max(1.0);
        let square = ((CELL_ASPECT * typical * count as f64).sqrt() / typical).round() as usize;
        let columns = square.min(room / cell).min(MAX_COLUMNS);
        if columns <= 1 {
            return false;
        }
        let widest = |column| widths.iter().skip(column).step_by(columns).max().unwrap_or(&0);
        let rows = self.entries[..count].chunks(columns).map(|row| {
            let cells = row.iter().enumerate().map(|(column, entry)| {
                let padding = " ".repeat(widest(column) - width(entry));
                match (aligns_right, column + 1 == row.len()) {
                    (true, true) => format!("{padding}{entry}"),
                    (true, false) => format!("{padding}{entry}, "),
                    (false, true) => entry.clone(),
                    (false, false) => format!("{entry}, {padding}"),
                }
            });
            cells.collect::<String>()
        });
        let rows: Vec<_> = rows.collect();
        self.entries.splice(..count, rows);
        true
    }
}

/// With every line after the first moved right.
pub fn indented(text: &str, indent: usize) -> String {
    text.replace('\n', &format!("\n{}", " ".repeat(indent)))
}

/// In UTF-16 units, as line breaking counts.
fn length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// In terminal cells, as alignment counts.
pub fn width(text: &str) -> usize {
    use GeneralCategory::{Control, EnclosingMark, Format, NonspacingMark};
    let cells = |letter: char| {
        if letter.is_ascii() {
            return usize::from(!letter.is_control());
        }
        let category = CodePointMapData::<GeneralCategory>::new().get(letter);
        match (category, CodePointMapData::<EastAsianWidth>::new().get(letter)) {
            (Control | EnclosingMark | Format | NonspacingMark, _) => 0,
            (_, EastAsianWidth::Wide | EastAsianWidth::Fullwidth) => 2,
            _ => 1,
        }
    };
    text.chars().map(cells).sum()
}
