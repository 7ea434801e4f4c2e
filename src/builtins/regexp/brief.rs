//! Searches inside `mutate`, which share one slice of steps and decline when that is not enough.

use super::instance::{COMPILED, LAST_INDEX, regex};
use super::search::{SLICE, Start, run, width_at};
use super::state::{Engine, STEPS_PER_FUEL, Shared};
use crate::budget;
use crate::heap::{Ctx, Object, Str, Value};
use crate::regexp::{Budget, Captures, Outcome, Regex};
use crate::text::Units;
use std::cell::{Ref, RefMut};
use std::ops::Range;

/// A match or none, unless the search was declined.
pub type Verdict = Option<Option<Range<usize>>>;

/// Declining changes nothing that the general path will not set again in the same way.
pub struct Brief<'gc> {
    pub cx: Ctx<'gc>,
    pub shared: Shared<'gc>,
    pub regex: Ref<'gc, Regex>,
    pub subject: Str<'gc>,
    pub units: Units<'gc>,
    engine: RefMut<'gc, Engine>,
    /// What the searches so far cost.
    pub fuel: usize,
}

impl<'gc> Brief<'gc> {
    #[inline(always)]
    pub fn new(cx: Ctx<'gc>, compiled: Value<'gc>, subject: Value<'gc>) -> Option<Self> {
        let subject = subject.as_string().filter(|subject| subject.can_flatten(cx))?;
        let (shared, units) = (Shared::of(cx), subject.units(cx));
        Some(Brief {
            cx,
            shared,
            regex: regex(compiled),
            subject,
            units,
            engine: shared.engine(),
            fuel: 0,
        })
    }

    #[inline(always)]
    pub fn of(cx: Ctx<'gc>, regexp: Object<'gc>, subject: Value<'gc>) -> Option<Self> {
        Self::new(cx, regexp.internal(COMPILED), subject)
    }

    #[inline]
    pub fn find_from(&mut self, start: Start) -> Verdict {
        if start.index > self.units.len() {
            return Some(None);
        }
        let spent = u32::try_from(self.fuel * STEPS_PER_FUEL).ok()?;
        let slice = Budget { steps: SLICE.steps.checked_sub(spent)?, ..SLICE };
        let input = (&*self.regex, self.subject);
        let (outcome, fuel) = budget::attempt(|| {
            run(self.cx, self.shared, &mut self.engine, input, Some(start), slice)
        })?;
        self.fuel += fuel + 1;
        match outcome {
            Outcome::Found => Some(Some(self.captures().whole())),
            Outcome::NotFound => Some(None),
            Outcome::OutOfSteps | Outcome::NeedsMemory(_) => None,
        }
    }

    #[inline(always)]
    pub fn find(&mut self, index: usize) -> Verdict {
        self.find_from(Start { index, is_sticky: self.regex.flags().sticky(), excludes_end: false })
    }

    /// The search that `exec` makes.
    #[inline(always)]
    pub fn find_once(&mut self, last_index: usize) -> Verdict {
        self.find(if self.uses_index() { last_index } else { 0 })
    }

    #[inline(always)]
    fn uses_index(&self) -> bool {
        self.regex.flags().sticky() || self.regex.flags().global()
    }

    /// Where a global search goes on after `found`.
    #[inline(always)]
    pub fn after(&self, found: &Range<usize>) -> usize {
        let is_unicode = self.regex.flags().either_unicode();
        found.end + if found.is_empty() { width_at(self.units, found.end, is_unicode) } else { 0 }
    }

    /// Those of the latest match.
    #[inline(always)]
    pub fn captures(&self) -> Captures<'_> {
        Captures(&self.engine.last_match)
    }

    /// Pays, once nothing can decline any more, and sets `lastIndex` if the regexp uses that.
    #[inline(always)]
    pub fn commit(self, regexp: Object<'gc>, last_index: usize) {
        self.cx.meter.spend(self.fuel);
        if self.uses_index() {
            regexp.set_slot(self.cx, LAST_INDEX, Value::index(last_index as u64));
        }
    }
}
