//! What a stress test found, as plain data and as text.

use crate::inspect::heap::{Growth, Size};
use crate::{Error, Policy, Schedule, Stats};
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

/// The most differences of each kind that the text spells out.
const SHOWN: usize = 3;

/// A closure policy and a collection schedule. It displays as the flags that choose them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setting {
    /// How captured variables are stored.
    pub policy: Policy,
    /// When to collect.
    pub schedule: Schedule,
}

/// The findings of all the runs. It displays as text.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub(super) arguments: String,
    /// How many times the program ran.
    pub runs: u64,
    /// The fuel after which the runs under seeded schedules were cut short, if they were.
    pub followed_fuel: Option<u64>,
    /// What ended the first run, which the others are compared with.
    pub error: Option<Error>,
    /// In the order of [`Policy::ALL`].
    pub policies: Vec<PolicyRun>,
    /// One for each run that did not do what the first did.
    pub differences: Vec<Difference>,
}

/// What the program does to the heap under one policy, with the usual schedule.
#[derive(Debug)]
#[non_exhaustive]
pub struct PolicyRun {
    /// Which policy.
    pub policy: Policy,
    /// The peak, the collections and the pauses.
    pub stats: Stats,
    /// The live bytes at the end, or shortly before a limit stopped it.
    pub retained_bytes: usize,
    /// The live bytes, each with the fuel spent by then.
    pub live: Vec<(u64, usize)>,
    /// The pauses, each with the fuel spent by then. Of very many, the longer are kept.
    pub pauses: Vec<(u64, Duration)>,
    /// What grew over the second half, if the live heap keeps growing.
    pub growth: Option<Growth>,
}

/// Where one run first departs from the first run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// What it ran under.
    pub setting: Setting,
    /// The number of the `console` call or `print`, from 1.
    pub line: usize,
    /// What the first run does there.
    pub expected: String,
    /// What this one does.
    pub found: String,
    /// Whether a limit caused it, or it follows a look at a weak reference or at `memoryUsage()`.
    pub is_explained: bool,
}

impl Outcome {
    /// The differences that lifetimes do not explain.
    pub fn failures(&self) -> impl Iterator<Item = &Difference> {
        self.differences.iter().filter(|difference| !difference.is_explained)
    }

    /// The policies under which the live heap keeps growing.
    pub fn growing(&self) -> impl Iterator<Item = (Policy, &Growth)> {
        self.policies.iter().filter_map(|run| Some((run.policy, run.growth.as_ref()?)))
    }

    /// The command that repeats a run.
    pub fn command(&self, setting: Setting) -> String {
        format!("upvale {setting} {}", self.arguments)
    }

    /// The table's heading, and a row for each policy.
    pub(super) fn table(&self) -> impl Iterator<Item = [String; 7]> {
        let time = |time: Duration| format!("{:.2} ms", time.as_secs_f64() * 1e3);
        let heading =
            ["policy", "peak", "retained", "collections", "pauses", "longest pause", "total pause"];
        let rows =
            self.policies.iter().map(move |PolicyRun { policy, stats, retained_bytes, .. }| {
                [
                    policy.name().to_owned(),
                    Size(stats.peak_bytes).to_string(),
                    Size(*retained_bytes).to_string(),
                    stats.collections.to_string(),
                    stats.pauses.to_string(),
                    time(stats.longest_pause),
                    time(stats.total_pause),
                ]
            });
        std::iter::once(heading.map(str::to_owned)).chain(rows)
    }

    /// All that the text says below its table.
    pub(super) fn findings(&self) -> impl Display {
        fmt::from_fn(|out| {
            self.write_growth(out)?;
            self.write_differences(out)
        })
    }

    fn write_growth(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let growing: Vec<_> = self.growing().collect();
        if growing.is_empty() {
            return writeln!(out, "The live heap stays bounded under every policy.");
        }
        let culprit = |growth: &Growth| growth.changes.first().map(|change| change.holder.clone());
        for alike in growing.chunk_by(|a, b| culprit(a.1) == culprit(b.1)) {
            let names: Vec<_> = alike.iter().map(|&(policy, _)| policy.name()).collect();
            let (names, growth) = (names.join(", "), alike[0].1);
            let size = Size(growth.bytes.max(0).unsigned_abs());
            writeln!(
                out,
                "The live heap keeps growing under {names}, by {size} in the second half:"
            )?;
            growth.changes.iter().try_for_each(|change| writeln!(out, "  {change}"))?;
        }
        if let [(Policy::Linked, _)] = growing[..] {
            writeln!(
                out,
                "The program leaks only under linked, where closures share their scope's \
                 environment.\nIt will likely leak in Node and Chrome, which do the same."
            )?;
        }
        Ok(())
    }

    fn write_differences(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (explained, failures): (Vec<_>, Vec<_>) =
            self.differences.iter().partition(|difference| difference.is_explained);
        let (runs, first) =
            (self.runs, Setting { policy: Policy::Auto, schedule: Schedule::Paced });
        match (failures.len(), explained.len()) {
            (0, 0) => writeln!(out, "\nThe output is the same in all {runs} runs.")?,
            (0, _) => {
                writeln!(out, "\nApart from lifetimes, the output is the same in all {runs} runs.")?
            }
            (count, _) => writeln!(out, "\nFAILED: the output differs in {count} of {runs} runs.")?,
        }
        let list = |out: &mut Formatter<'_>, differences: &[&Difference]| {
            let mut distinct = differences.to_vec();
            distinct.dedup_by_key(|it| (it.line, it.setting.policy == Policy::Linked));
            distinct.iter().take(SHOWN).try_for_each(|it| {
                writeln!(out, "  At line {} of the output:", it.line)?;
                writeln!(out, "    {}\n      {}", self.command(first), it.expected)?;
                writeln!(out, "    {}\n      {}", self.command(it.setting), it.found)
            })
        };
        list(out, &failures)?;
        if !explained.is_empty() {
            writeln!(
                out,
                "Observing lifetimes (weak references, memoryUsage() or a limit) changes {} of \
                 them, which is no failure.",
                explained.len()
            )?;
            list(out, &explained)?;
        }
        if let Some(fuel) = self.followed_fuel {
            writeln!(
                out,
                "Seeded schedules cover the first {fuel} units of fuel; --schedules N covers all."
            )?;
        }
        match self.error.as_ref().and_then(Error::limit) {
            Some(limit) => writeln!(out, "In the first run {limit}."),
            None => Ok(()),
        }
    }
}

impl Display for Setting {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "--closures {}", self.policy.name())?;
        match self.schedule {
            Schedule::Paced => Ok(()),
            Schedule::Stress => write!(out, " --gc-stress"),
            Schedule::Random(seed) => write!(out, " --gc-schedule {seed}"),
        }
    }
}

impl Display for Outcome {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for [policy, peak, retained, collections, pauses, longest, total] in self.table() {
            writeln!(
                out,
                "{policy:7} {peak:>9} {retained:>9} {collections:>12} {pauses:>7} {longest:>14} {total:>12}"
            )?;
        }
        write!(out, "\n{}", self.findings())
    }
}
