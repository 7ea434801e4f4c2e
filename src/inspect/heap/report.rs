//! What is alive and what holds it, as plain data and as text.

use super::growth::Owned;
use super::retainers::MANY;
use super::wording::{Count, Plain, Size};
use super::{Growth, Place};
use foldhash::HashMap;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// The most rows in each list of the text.
const SHOWN: usize = 10;
/// The first line names the largest retainer if it has this much.
const NOTABLE_BYTES: usize = 32 << 10;

/// A summary of a heap. It displays as text, and serialises as data.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The bytes of everything that is alive.
    pub bytes: usize,
    /// The part of them that is the program's data, and not code, shapes or builtins.
    pub data_bytes: usize,
    /// The number of live allocations.
    pub objects: usize,
    /// The variables and roots that hold the most, the largest first.
    pub retainers: Vec<Retainer>,
    /// What grew from each label of `heapSnapshot` to the next.
    pub growth: Vec<Growth>,
    /// The live allocations by kind, the most bytes first.
    pub kinds: Vec<KindTotal>,
    /// The bytes of every holder, however small.
    #[serde(skip)]
    pub(super) owned: HashMap<Holder, Owned>,
}

/// A variable, or a root such as the list of timers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Holder {
    /// The variable's name, or a phrase for the root.
    pub name: String,
    /// The properties that lead from the variable to most of what it holds.
    pub fields: Vec<String>,
    /// Whether it is a variable.
    pub is_variable: bool,
    /// Where the variable is declared.
    pub declared: Option<Place>,
}

/// What one holder keeps alive. All the instances of a variable count together.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Retainer {
    /// The variable or root.
    #[serde(flatten)]
    pub holder: Holder,
    /// The bytes that it is the innermost holder of. Each byte has one such holder.
    pub bytes: usize,
    /// The part of `bytes` that another holder also keeps alive.
    pub shared_bytes: usize,
    /// The bytes that its values dominate, with those of the variables that they hold in turn.
    pub retained_bytes: usize,
    /// The allocations that `bytes` counts.
    pub objects: usize,
    /// The closures that keep the variable, by the function that they were made from.
    pub closures: Vec<Closures>,
    /// What holds it in turn, unless it is global or a root.
    pub through: Option<Holder>,
    /// The kind of value that takes most of `bytes`.
    pub contents: Option<KindTotal>,
    /// The class whose many instances hold much of `bytes`, with the part that they hold.
    pub class: Option<KindTotal>,
    /// The other holders that keep much of the same alive.
    pub also_held_by: Vec<Holder>,
    /// Where most of it was allocated, if the allocation profiler was running.
    pub made_at: Option<Place>,
}

/// The closures of one function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Closures {
    /// How many there are.
    pub count: usize,
    /// The function's name, which may be empty.
    pub name: String,
    /// Where the function is written.
    pub made_at: Place,
}

/// The live allocations of one kind.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KindTotal {
    /// A class's name, or a word such as `closure`, `cell` or `string`.
    pub kind: String,
    /// How many there are.
    pub objects: usize,
    /// Their own bytes, with their buffers.
    pub bytes: usize,
}

impl Holder {
    pub(super) fn new(name: String, is_variable: bool, declared: Option<Place>) -> Self {
        Holder { name, fields: Vec::new(), is_variable, declared }
    }

    /// With the place of its declaration.
    pub(super) fn placed(&self) -> impl Display {
        fmt::from_fn(move |out| match &self.declared {
            Some(place) => write!(out, "{self} at {place}"),
            None => self.fmt(out),
        })
    }
}

impl Display for Holder {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let quote = if self.is_variable { "`" } else { "" };
        write!(out, "{quote}{}", Plain(&self.name))?;
        self.fields.iter().try_for_each(|field| write!(out, ".{}", Plain(field)))?;
        out.write_str(quote)
    }
}

impl Retainer {
    /// Where its values have piled up, and what they are.
    pub(super) fn summary(&self) -> impl Display {
        fmt::from_fn(|out| {
            let count: usize = self.closures.iter().map(|closures| closures.count).sum();
            match &self.through {
                Some(through) if !(1..MANY).contains(&count) => {
                    write!(out, "{through}, by way of {},", self.holder)?
                }
                _ => self.holder.fmt(out)?,
            }
            write!(out, " holds {}", Size(self.bytes))?;
            match self.class.as_ref().or(self.contents.as_ref()).filter(|it| it.objects > 1) {
                Some(KindTotal { kind, objects, .. }) => {
                    write!(out, " in {} {kind}", Count(*objects))
                }
                None => Ok(()),
            }
        })
    }
}

/// One sentence.
impl Display for Retainer {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (holder, size) = (&self.holder, Size(self.bytes));
        let mut notes = Vec::new();
        if let [Closures { count, made_at, .. }, others @ ..] = &self.closures[..] {
            let others: usize = others.iter().map(|closures| closures.count).sum();
            let noun = if *count == 1 { "closure" } else { "closures" };
            write!(out, "{} {noun} made at {made_at}", Count(*count))?;
            if others > 0 {
                write!(out, " and {} more", Count(others))?;
            }
            write!(
                out,
                " {} {holder}, {size}",
                if count + others == 1 { "holds" } else { "hold" }
            )?;
            notes.extend(holder.declared.iter().map(|place| format!("declared at {place}")));
        } else {
            write!(out, "{} holds {size}", holder.placed())?;
        }
        if let Some(through) = &self.through {
            write!(out, ", through {through}")?;
        }
        let many = self.contents.iter().filter(|contents| contents.objects > 1);
        let mut kinds: Vec<_> = self.class.iter().chain(many).collect();
        kinds.dedup_by_key(|total| &total.kind);
        if !kinds.is_empty() {
            let counted = kinds.iter().map(|it| format!("{} {}", Count(it.objects), it.kind));
            notes.push(counted.collect::<Vec<_>>().join(" with "));
        }
        notes.extend(self.made_at.iter().map(|place| format!("allocated at {place}")));
        if self.shared_bytes > self.bytes / 10 || !self.also_held_by.is_empty() {
            let others: Vec<_> =
                self.also_held_by.iter().map(|it| it.placed().to_string()).collect();
            notes.push(match others.is_empty() {
                true => format!("{} is shared with other holders", Size(self.shared_bytes)),
                false => format!("also held by {}", others.join(" and ")),
            });
        }
        if self.retained_bytes > (2 * self.bytes).max(self.bytes + (64 << 10)) {
            notes.push(format!("retains {} in all", Size(self.retained_bytes)));
        }
        if notes.is_empty() { Ok(()) } else { write!(out, " ({})", notes.join("; ")) }
    }
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{} alive in {} objects", Size(self.bytes), Count(self.objects))?;
        match self.retainers.first().filter(|first| first.bytes >= NOTABLE_BYTES) {
            Some(first) => writeln!(out, ": {}", first.summary())?,
            None => writeln!(out)?,
        }
        if let Some(first) = self.retainers.first() {
            writeln!(out, "\nLargest retainers")?;
            let matters = |it: &&Retainer| it.bytes.max(it.retained_bytes) >= first.bytes / 100;
            for retainer in self.retainers.iter().filter(matters).take(SHOWN) {
                writeln!(out, "  {retainer}")?;
            }
        }
        self.growth.iter().try_for_each(|growth| write!(out, "\n{growth}"))?;
        writeln!(out, "\nBy kind")?;
        let (shown, rest) = self.kinds.split_at(self.kinds.len().min(SHOWN));
        let rest = (!rest.is_empty()).then(|| KindTotal {
            kind: "other".to_owned(),
            objects: rest.iter().map(|total| total.objects).sum(),
            bytes: rest.iter().map(|total| total.bytes).sum(),
        });
        shown.iter().chain(&rest).try_for_each(|KindTotal { kind, objects, bytes }| {
            writeln!(out, "  {:>9} {:>11}  {}", Size(*bytes), Count(*objects), Plain(kind))
        })
    }
}
