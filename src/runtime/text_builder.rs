//! Building a string whose length a script chooses.

use super::{Handle, Result, Runtime};
use crate::budget::PIECE;
use crate::heap::{Charge, MAX_STRING_LENGTH, Str};
use crate::text::{Text, Units};
use std::ops::Range;

/// Text that counts against the memory limit, and pays fuel, as it grows.
#[derive(Default)]
pub struct TextBuilder {
    text: Text,
    /// The length up to which pushing is paid for. It is never far ahead, so that the limits are
    /// looked at often.
    room: usize,
    /// The units that are counted, at the present width.
    capacity: usize,
    charge: Charge,
}

impl TextBuilder {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    /// Makes room for `more` units, which may be wide if `wide`, and lends the text to push them to.
    #[inline]
    pub fn room(&mut self, rt: &mut Runtime, more: usize, wide: bool) -> Result<&mut Text> {
        if self.len().saturating_add(more) > self.room
            || (wide && matches!(self.text, Text::Latin1(_)))
        {
            self.grow(rt, more, wide)?;
        }
        Ok(&mut self.text)
    }

    #[inline(never)]
    fn grow(&mut self, rt: &mut Runtime, more: usize, wide: bool) -> Result<()> {
        let needed = self.len().saturating_add(more);
        if needed > MAX_STRING_LENGTH {
            return Err(rt.string_too_long());
        }
        let ahead = self.len() + (self.len() / 2).clamp(128, PIECE);
        let room = needed.max(ahead).min(MAX_STRING_LENGTH);
        rt.spend(room.saturating_sub(self.room) / 64)?;
        let is_narrow = matches!(self.text, Text::Latin1(_));
        let widened = if wide && is_narrow { self.len() } else { 0 };
        if room > self.capacity || (wide && is_narrow) {
            let (capacity, is_wide) = (room.max(self.len() + self.len() / 2), wide || !is_narrow);
            rt.reserve(2 * widened)?;
            rt.recharge(&self.charge, capacity << usize::from(is_wide))?;
            rt.interruptible(widened, |_| self.text.reserve_exact(capacity, is_wide))?;
            self.capacity = capacity;
        }
        self.room = room;
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, rt: &mut Runtime, unit: u16) -> Result<()> {
        self.room(rt, 1, unit > 255).map(|text| text.push(unit))
    }

    #[inline]
    pub fn push_str(&mut self, rt: &mut Runtime, more: &str) -> Result<()> {
        self.room(rt, more.len(), more.bytes().any(|byte| byte > 0xC3))
            .map(|text| text.push_str(more))
    }

    #[inline]
    pub fn push_units(&mut self, rt: &mut Runtime, more: Units<'_>) -> Result<()> {
        self.room(rt, more.len(), !more.fits_latin1()).map(|text| text.push_units(more))
    }

    /// Appends a string, which may be a rope.
    #[inline]
    pub fn push_string(&mut self, rt: &mut Runtime, string: Handle) -> Result<()> {
        rt.flatten(string)?;
        self.push_part(rt, string, 0..rt.string_length(string))
    }

    /// Appends a part of a flat string.
    #[inline]
    pub fn push_part(
        &mut self,
        rt: &mut Runtime,
        string: Handle,
        range: Range<usize>,
    ) -> Result<()> {
        let is_done = rt.with_units(string, |all| {
            let is_quick = range.len() <= PIECE
                && self.len() + range.len() <= self.room
                && matches!((&self.text, all), (Text::Wide(_), _) | (_, Units::Latin1(_)));
            is_quick.then(|| self.text.push_units(all.slice(range.clone()))).is_some()
        });
        if is_done { Ok(()) } else { self.push_any_part(rt, string, range) }
    }

    #[inline(never)]
    fn push_any_part(
        &mut self,
        rt: &mut Runtime,
        string: Handle,
        range: Range<usize>,
    ) -> Result<()> {
        let fits =
            |rt: &Runtime| rt.with_units(string, |all| all.slice(range.clone()).fits_latin1());
        let widens =
            matches!(self.text, Text::Latin1(_)) && !rt.interruptible(range.len(), fits)?;
        let text = self.room(rt, range.len(), widens)?;
        rt.interruptible(range.len(), |rt| {
            rt.with_units(string, |all| text.push_units(all.slice(range)))
        })
    }

    /// Ends with a part of a flat string. If that is all there is, it may be shared and not copied.
    pub fn finish_with_part(
        mut self,
        rt: &mut Runtime,
        string: Handle,
        range: Range<usize>,
    ) -> Result<Handle> {
        if self.text.is_empty() {
            return rt.cut(string, range);
        }
        self.push_part(rt, string, range)?;
        Ok(self.finish(rt))
    }

    pub fn finish(self, rt: &Runtime) -> Handle {
        drop(self.charge);
        rt.enter(|cx| cx.root(Str::from_text(cx, self.text)))
    }
}
