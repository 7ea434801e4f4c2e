//! What grew from one report to a later one.

use super::{Holder, Report, Retainer, Size};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

const MAX_CHANGES: usize = 5;

/// How the heap changed between two moments.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The label of the first.
    pub from: String,
    /// The label of the second.
    pub to: String,
    /// The change in live bytes.
    pub bytes: isize,
    /// The holders that grew, the most first.
    pub changes: Vec<Change>,
}

/// One holder that grew.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The bytes that it gained.
    pub bytes: usize,
    /// The variable or root.
    pub holder: Holder,
    /// All that it holds afterwards, if it is then among the largest.
    pub retainer: Option<Retainer>,
}

impl Growth {
    /// Compares two reports, each with a label for its moment.
    pub fn between((from, before): (&str, &Report), (to, after): (&str, &Report)) -> Growth {
        let mut gains: Vec<_> = (after.owned.iter())
            .map(|(holder, bytes)| {
                (bytes.saturating_sub(*before.owned.get(holder).unwrap_or(&0)), holder)
            })
            .collect();
        let line = |holder: &Holder| holder.declared.as_ref().map(|place| place.line);
        gains
            .sort_by_key(|&(bytes, holder)| (std::cmp::Reverse(bytes), &holder.name, line(holder)));
        let least = gains.first().map_or(0, |(bytes, _)| bytes / 100);
        let gains = gains.into_iter().take(MAX_CHANGES).filter(|&(bytes, _)| bytes > least);
        let changes = gains.map(|(bytes, holder)| {
            let is_its = |it: &&Retainer| {
                (&it.holder.name, &it.holder.declared) == (&holder.name, &holder.declared)
            };
            let retainer = after.retainers.iter().find(is_its).cloned();
            Change { bytes, holder: holder.clone(), retainer }
        });
        let bytes = after.bytes as isize - before.bytes as isize;
        Growth { from: from.to_owned(), to: to.to_owned(), bytes, changes: changes.collect() }
    }
}

impl Display for Change {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.retainer {
            Some(retainer) => write!(out, "+{}: {retainer}", Size(self.bytes)),
            None => write!(out, "+{}: {}", Size(self.bytes), self.holder.placed()),
        }
    }
}

impl Display for Growth {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (verb, size) =
            (if self.bytes < 0 { "shrank" } else { "grew" }, self.bytes.unsigned_abs());
        writeln!(out, "From {:?} to {:?} the heap {verb} by {}", self.from, self.to, Size(size))?;
        self.changes.iter().try_for_each(|change| writeln!(out, "  {change}"))
    }
}
