//! What grew from one report to a later one.

use super::wording::{Count, Plain};
use super::{Holder, Report, Retainer, Size};
use foldhash::HashMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

const MAX_CHANGES: usize = 5;
const SHOWN_KINDS: usize = 5;

/// The bytes that are charged to one holder.
#[derive(Clone, Copy, Debug, Default)]
pub struct Owned {
    pub data: usize,
    /// Code, shapes and builtins that are first reached through it.
    pub code: usize,
    /// The sources that this code comes from.
    pub programs: usize,
}

/// How the heap changed between two moments. `bytes` is the sum of the changes, `other_bytes` and
/// `code_bytes`.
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
    /// The net change of all other holders.
    pub other_bytes: isize,
    /// The change in code, shapes and builtins, which are made on first use.
    pub code_bytes: isize,
    /// The kinds whose count changed, those that gained the most bytes first.
    pub kinds: Vec<KindChange>,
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

/// How the live allocations of one kind changed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KindChange {
    /// As in [`KindTotal`](super::KindTotal).
    pub kind: String,
    /// The change in their number.
    pub objects: isize,
    /// The change in their own bytes.
    pub bytes: isize,
}

impl Report {
    /// What a holder has gained since `before`. Code counts only where sources are piling up.
    fn gain(&self, before: &Report, holder: &Holder) -> isize {
        let owned = |report: &Report| report.owned.get(holder).copied().unwrap_or_default();
        let (old, new) = (owned(before), owned(self));
        let code = if new.programs > old.programs + 1 { difference(old.code, new.code) } else { 0 };
        difference(old.data, new.data) + code
    }

    /// The bytes gained since `midway` by the holders that had also gained since `early`.
    pub(crate) fn steady_gain(&self, early: &Report, midway: &Report) -> isize {
        let steady = self.owned.keys().filter(|holder| midway.gain(early, holder) > 0);
        steady.map(|holder| self.gain(midway, holder).max(0)).sum()
    }
}

fn difference(before: usize, after: usize) -> isize {
    after as isize - before as isize
}

impl Growth {
    /// Compares two reports, each with a label for its moment.
    pub fn between((from, before): (&str, &Report), (to, after): (&str, &Report)) -> Growth {
        let gone = before.owned.keys().filter(|holder| !after.owned.contains_key(holder));
        let holders = after.owned.keys().chain(gone);
        let mut gains: Vec<_> = holders.map(|it| (after.gain(before, it), it)).collect();
        gains.sort_by_key(|&(bytes, holder)| (Reverse(bytes), &holder.name, &holder.declared));
        let least = gains.first().map_or(0, |(bytes, _)| bytes / 100).max(0);
        let listed = gains.iter().take(MAX_CHANGES).take_while(|(bytes, _)| *bytes > least).count();
        let changes = gains[..listed].iter().map(|&(bytes, holder)| {
            let is_its = |it: &&Retainer| {
                (&it.holder.name, &it.holder.declared) == (&holder.name, &holder.declared)
            };
            let retainer = after.retainers.iter().find(is_its).cloned();
            Change { bytes: bytes.unsigned_abs(), holder: holder.clone(), retainer }
        });
        let sum = |gains: &[(isize, &Holder)]| gains.iter().map(|(bytes, _)| bytes).sum::<isize>();
        let bytes = difference(before.bytes, after.bytes);
        Growth {
            from: from.to_owned(),
            to: to.to_owned(),
            bytes,
            changes: changes.collect(),
            other_bytes: sum(&gains[listed..]),
            code_bytes: bytes - sum(&gains),
            kinds: kind_changes(before, after),
        }
    }

    /// The change in what the program holds: `bytes` without `code_bytes`.
    pub fn data_bytes(&self) -> isize {
        self.bytes - self.code_bytes
    }

    /// Indented lines that account for all of the change.
    pub(crate) fn account(&self) -> impl Display {
        fmt::from_fn(|out| {
            self.changes.iter().try_for_each(|change| writeln!(out, "  {change}"))?;
            let rest = [
                (self.other_bytes, "other holders"),
                (self.code_bytes, "code, shapes and builtins, which are made on first use"),
            ];
            for (bytes, what) in rest.into_iter().filter(|(bytes, _)| *bytes != 0) {
                writeln!(out, "  {}{}: {what}", sign(bytes), Size(bytes.unsigned_abs()))?;
            }
            let kinds =
                self.kinds.iter().take(SHOWN_KINDS).map(|KindChange { kind, objects, .. }| {
                    format!("{}{} {}", sign(*objects), Count(objects.unsigned_abs()), Plain(kind))
                });
            match kinds.collect::<Vec<_>>() {
                kinds if kinds.is_empty() => Ok(()),
                kinds => writeln!(out, "  By count: {}", kinds.join(", ")),
            }
        })
    }
}

fn sign(amount: isize) -> char {
    if amount < 0 { '-' } else { '+' }
}

fn kind_changes(before: &Report, after: &Report) -> Vec<KindChange> {
    let mut sums = HashMap::<&str, (isize, isize)>::default();
    for (report, sign) in [(before, -1), (after, 1)] {
        for total in report.kinds.iter().filter(|total| total.kind != super::retainers::MACHINERY) {
            let sum = sums.entry(&total.kind).or_default();
            *sum = (sum.0 + sign * total.objects as isize, sum.1 + sign * total.bytes as isize);
        }
    }
    let changed = sums.into_iter().filter(|(_, (objects, _))| *objects != 0);
    let change =
        |(kind, (objects, bytes)): (&str, _)| KindChange { kind: kind.into(), objects, bytes };
    let mut changes: Vec<_> = changed.map(change).collect();
    changes.sort_by(|a, b| (b.bytes, &a.kind).cmp(&(a.bytes, &b.kind)));
    changes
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
        self.account().fmt(out)
    }
}
