//! Runs the matcher within the VM's limits.

use super::brief::Brief;
use super::instance::{COMPILED, last_index, regex, set_last_index};
use super::state::{Engine, STEPS_PER_FUEL, Shared};
use crate::heap::{Charge, Ctx, Handle, SMALL_ALLOCATION, Str};
use crate::regexp::{Budget, Captures, Flags, Outcome, Regex};
use crate::runtime::{Result, Runtime};
use crate::text::Units;
use smallvec::SmallVec;
use std::ops::Range;

/// What a search may use between two looks at the limits, until it asks for more memory.
pub const SLICE: Budget = Budget { steps: 1 << 15, backtrack_bytes: SMALL_ALLOCATION };

/// The starts and ends of groups that are found in one go.
const MAX_AHEAD: usize = 24;

/// Where a search begins.
#[derive(Clone, Copy)]
pub struct Start {
    pub index: usize,
    pub is_sticky: bool,
    /// Whether a match that starts at the very end is none, as for a separator.
    pub excludes_end: bool,
}

impl Start {
    pub fn of_separator(index: usize) -> Self {
        Start { index, is_sticky: false, excludes_end: true }
    }
}

/// Begins a search, or without a `start` goes on with one. Returns the fuel to pay as well.
/// A match becomes the engine's `last_match`.
#[inline(never)]
pub fn run<'gc>(
    cx: Ctx<'gc>,
    shared: Shared<'gc>,
    engine: &mut Engine,
    (regex, subject): (&Regex, Str<'gc>),
    start: Option<Start>,
    budget: Budget,
) -> (Outcome, usize) {
    let (Engine { matcher, last_match, charge, excludes_end }, units) = (engine, subject.units(cx));
    if let Some(start) = start {
        matcher.start(regex, units, start.index, start.is_sticky);
        *excludes_end = start.excludes_end;
    }
    let (mut outcome, steps) = matcher.resume(regex, units, budget);
    if outcome == Outcome::Found && *excludes_end && matcher.captures().whole().start == units.len()
    {
        outcome = Outcome::NotFound;
    }
    if outcome == Outcome::Found && !crate::budget::is_exhausted() {
        last_match.clear();
        last_match.extend_from_slice(matcher.captures().0);
        shared.set_last_subject(subject);
    }
    charge.set(&cx.meter, matcher.allocated_bytes() + last_match.capacity() * size_of::<u32>());
    (outcome, (steps as usize + regex.register_count()) / STEPS_PER_FUEL)
}

/// Searches in one subject. It keeps its own pattern and captures, whatever a callback does.
pub struct Search {
    pub compiled: Handle,
    /// A flat string.
    pub subject: Handle,
    pub length: usize,
    pub flags: Flags,
    spans: SmallVec<[u32; 16]>,
    /// What [`find_next`](Self::find_next) has found in one go, and whether that is all there is.
    ahead: Listed,
    has_seen_all: bool,
}

/// The captures of matches that were found ahead of their use.
#[derive(Default)]
pub struct Listed {
    spans: SmallVec<[u32; 32]>,
    taken: usize,
    charge: Charge,
}

impl Listed {
    #[inline]
    fn take(&mut self, spans: &mut [u32]) -> bool {
        let start = self.taken;
        self.taken += spans.len();
        self.spans.get(start..self.taken).map(|next| spans.copy_from_slice(next)).is_some()
    }
}

impl Search {
    #[inline]
    pub fn new(rt: &Runtime, regexp: Handle, subject: Handle) -> Self {
        let compiled = rt.internal(regexp, COMPILED);
        let flags = rt.enter(|cx| regex(cx.value(compiled)).flags());
        Search {
            compiled,
            subject,
            length: rt.string_length(subject),
            flags,
            spans: SmallVec::new(),
            ahead: Listed::default(),
            has_seen_all: false,
        }
    }

    /// What `exec` does before it makes an array: one search, which reads and writes `lastIndex`.
    pub fn once(rt: &mut Runtime, regexp: Handle, subject: Handle) -> Result<Option<Self>> {
        let index = usize::try_from(last_index(rt, regexp)?).unwrap_or(usize::MAX);
        let mut search = Search::new(rt, regexp, subject);
        let uses_index = search.flags.global() || search.flags.sticky();
        let found = search.find(rt, if uses_index { index } else { 0 })?;
        if uses_index {
            set_last_index(rt, regexp, found.as_ref().map_or(0, |found| found.end as u64))?;
        }
        Ok(found.map(|_| search))
    }

    #[inline]
    pub fn find(&mut self, rt: &mut Runtime, index: usize) -> Result<Option<Range<usize>>> {
        self.find_from(rt, Start { index, is_sticky: self.flags.sticky(), excludes_end: false })
    }

    /// The match after the latest one, as a global regexp finds it. No script may run until it
    /// has given `None`, since `RegExp.$1` and its kin may be ahead.
    pub fn find_next(&mut self, rt: &mut Runtime) -> Result<Option<Range<usize>>> {
        if self.ahead.taken >= self.ahead.spans.len() && !self.has_seen_all {
            let fuel = rt.enter(|cx| self.look_ahead(cx));
            rt.spend(fuel.unwrap_or(0))?;
        }
        if self.ahead.take(&mut self.spans) {
            return Ok(Some(self.captures().whole()));
        }
        if self.has_seen_all {
            return Ok(None);
        }
        let latest = self.captures().whole();
        self.find(rt, if latest.is_empty() { self.after(rt, latest.end) } else { latest.end })
    }

    /// Finds as many matches as are quick to find, and gives the fuel for that.
    fn look_ahead(&mut self, cx: Ctx<'_>) -> Option<usize> {
        let mut search = Brief::new(cx, cx.value(self.compiled), cx.value(self.subject))?;
        let mut latest = self.captures().whole();
        self.ahead.spans.clear();
        self.ahead.taken = 0;
        while self.ahead.spans.len() < MAX_AHEAD
            && let Some(verdict) = search.find(search.after(&latest))
        {
            self.has_seen_all = verdict.is_none();
            let Some(found) = verdict else { break };
            self.ahead.spans.extend_from_slice(search.captures().0);
            latest = found;
        }
        Some(search.fuel)
    }

    /// Finds every later match, and then goes back to the present one.
    pub fn list_rest(&mut self, rt: &mut Runtime) -> Result<Listed> {
        let mut listed = Listed::default();
        loop {
            let length = listed.spans.len() + self.spans.len();
            rt.recharge(&listed.charge, length.next_power_of_two() * size_of::<u32>())?;
            listed.spans.extend_from_slice(&self.spans);
            if self.find_next(rt)?.is_none() {
                self.take_next(&mut listed);
                return Ok(listed);
            }
        }
    }

    /// Makes the next listed match the latest, if there is one.
    pub fn take_next(&mut self, listed: &mut Listed) -> bool {
        listed.take(&mut self.spans)
    }

    pub fn find_from(&mut self, rt: &mut Runtime, start: Start) -> Result<Option<Range<usize>>> {
        if start.index > self.length {
            return Ok(None);
        }
        let mut budget = SLICE;
        let is_found = self.finish(rt, start, &mut budget);
        if budget.backtrack_bytes > SLICE.backtrack_bytes {
            rt.enter(|cx| {
                let engine = &mut *Shared::of(cx).engine();
                engine.matcher.release_stack();
                engine.charge.set(&cx.meter, engine.matcher.allocated_bytes());
            });
        }
        Ok(is_found?.then(|| self.captures().whole()))
    }

    #[inline]
    fn finish(&mut self, rt: &mut Runtime, start: Start, budget: &mut Budget) -> Result<bool> {
        let mut start = Some(start);
        loop {
            let (outcome, fuel) =
                rt.interruptible(self.length.max(budget.backtrack_bytes), |rt| {
                    rt.enter(|cx| {
                        let (shared, regex) = (Shared::of(cx), regex(cx.value(self.compiled)));
                        let (engine, input) =
                            (&mut *shared.engine(), (&*regex, cx.string(self.subject)));
                        let ran = run(cx, shared, engine, input, start.take(), *budget);
                        if ran.0 == Outcome::Found {
                            self.spans.clear();
                            self.spans.extend_from_slice(&engine.last_match);
                        }
                        ran
                    })
                })?;
            rt.spend(fuel + 1)?;
            match outcome {
                Outcome::Found => return Ok(true),
                Outcome::NotFound => return Ok(false),
                Outcome::OutOfSteps => {}
                Outcome::NeedsMemory(bytes) => {
                    rt.reserve(bytes)?;
                    budget.backtrack_bytes = bytes;
                }
            }
        }
    }

    /// The captures of the latest match.
    #[inline]
    pub fn captures(&self) -> Captures<'_> {
        Captures(&self.spans)
    }

    /// What a group matched, or `undefined`.
    #[inline]
    pub fn text(&self, rt: &mut Runtime, group: usize) -> Result<Handle> {
        self.captures().get(group).map_or(Ok(Handle::UNDEFINED), |span| rt.cut(self.subject, span))
    }

    /// The start of the character after the one at `index`.
    pub fn after(&self, rt: &Runtime, index: usize) -> usize {
        advance(rt, self.subject, index as u64, self.flags.either_unicode()) as usize
    }
}

/// The start of the character after the one at `index`, which may lie past the end.
pub fn advance(rt: &Runtime, subject: Handle, index: u64, is_unicode: bool) -> u64 {
    let at = usize::try_from(index).unwrap_or(usize::MAX);
    index + rt.with_units(subject, |units| width_at(units, at, is_unicode)) as u64
}

#[inline]
pub fn width_at(units: Units<'_>, index: usize, is_unicode: bool) -> usize {
    is_unicode.then(|| units.code_point_at(index)).flatten().map_or(1, |(_, width)| width)
}
