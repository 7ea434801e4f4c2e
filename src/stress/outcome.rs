//! What a stress test found, as plain data and as text.

use super::transcript::Transcript;
use crate::inspect::heap::{Growth, Retention, Size};
use crate::{Error, Policy, Schedule, Stats};
use serde::ser::{Serialize, SerializeMap, Serializer};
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

/// The findings of all the runs. It displays as text, and serialises as data.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub(super) arguments: String,
    /// How many runs had their output compared.
    pub runs: u64,
    /// The fuel after which the runs under seeded schedules went on under the usual one, if they did.
    pub followed_fuel: Option<u64>,
    /// What ended the first run, which the others are compared with.
    pub error: Option<Error>,
    /// In the order of [`Policy::ALL`].
    pub policies: Vec<PolicyRun>,
    /// One for each run that did not do what the first did.
    pub differences: Vec<Difference>,
    /// What the heap would do in Node. There is none for Lox, or without the `linked` policy.
    pub node: Option<NodeForecast>,
    /// The label that should have ended the warm-up, if the program never gave it.
    pub missing_label: Option<String>,
}

/// What the heap does when values are kept for as long as V8 keeps them.
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct NodeForecast {
    /// How much it grows in the second half, or between the labels, at this VM's sizes of objects.
    pub growth_bytes: usize,
    /// What grew, if it keeps growing.
    pub growth: Option<Growth>,
    /// Why V8 keeps what this VM frees, the most bytes first.
    pub causes: Vec<Retention>,
    #[serde(skip)]
    pub(super) window: String,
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
    /// What grew, if the live heap keeps growing.
    pub growth: Option<Growth>,
    pub(super) window: String,
}

/// Where one run first departs from the first run.
#[derive(Clone, Debug, serde::Serialize)]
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

impl Setting {
    pub(super) fn paced(policy: Policy) -> Self {
        Setting { policy, schedule: Schedule::Paced }
    }
}

impl Outcome {
    pub(super) fn new(arguments: String) -> Self {
        Outcome {
            arguments,
            runs: 0,
            followed_fuel: None,
            error: None,
            policies: Vec::new(),
            differences: Vec::new(),
            node: None,
            missing_label: None,
        }
    }

    pub(super) fn compare(&mut self, expected: &Transcript, found: &Transcript, setting: Setting) {
        self.differences.extend(expected.compare(found, setting));
    }

    /// Whether the live heap keeps growing under any policy, or would in Node.
    pub fn has_growth(&self) -> bool {
        self.growing().next().is_some() || self.node.as_ref().is_some_and(|it| it.growth.is_some())
    }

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

    /// The text after [`growth_verdict`](Self::growth_verdict): the table, and the differences.
    pub fn comparison(&self) -> impl Display {
        fmt::from_fn(|out| {
            for [policy, peak, retained, collections, pauses, longest, total] in self.table() {
                writeln!(
                    out,
                    "{policy:7} {peak:>9} {retained:>9} {collections:>12} {pauses:>7} {longest:>14} {total:>12}"
                )?;
            }
            self.write_differences(out)
        })
    }

    /// All that the text says besides its table.
    pub(super) fn findings(&self) -> impl Display {
        fmt::from_fn(|out| {
            self.growth_verdict().fmt(out)?;
            self.write_differences(out)
        })
    }

    fn write_differences(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (explained, failures): (Vec<_>, Vec<_>) =
            self.differences.iter().partition(|difference| difference.is_explained);
        let (runs, first) = (self.runs, Setting::paced(self.policies[0].policy));
        match (failures.len(), explained.len()) {
            _ if runs == 1 => {}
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
        write!(out, "{}\n{}", self.growth_verdict(), self.comparison())
    }
}

impl Serialize for Setting {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for PolicyRun {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("policy", self.policy.name())?;
        map.serialize_entry("peak_bytes", &self.stats.peak_bytes)?;
        map.serialize_entry("retained_bytes", &self.retained_bytes)?;
        map.serialize_entry("collections", &self.stats.collections)?;
        map.serialize_entry("longest_pause_ms", &(self.stats.longest_pause.as_secs_f64() * 1e3))?;
        map.serialize_entry("growth", &self.growth)?;
        map.end()
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("has_growth", &self.has_growth())?;
        map.serialize_entry("node_growth_bytes", &self.node.as_ref().map(|it| it.growth_bytes))?;
        map.serialize_entry("node", &self.node)?;
        map.serialize_entry("policies", &self.policies)?;
        map.serialize_entry("runs", &self.runs)?;
        map.serialize_entry("followed_fuel", &self.followed_fuel)?;
        map.serialize_entry("differences", &self.differences)?;
        map.serialize_entry("error", &self.error.as_ref().map(Error::to_string))?;
        map.end()
    }
}
