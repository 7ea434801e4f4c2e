//! `Symbol.split`.

use super::REGEXP;
use super::exec::{call_exec, receiver_and_subject};
use super::instance::{
    copies_plainly, flags_property, has_letter, has_unicode_letter, last_index, set_last_index,
};
use super::search::{Search, Start, advance};
use crate::runtime::{Call, Handle, Result, Runtime};
use std::ops::Range;

pub fn split(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (regexp, subject) = receiver_and_subject(rt, &call)?;
    let limit = call.arg(1);
    if copies_plainly(rt, regexp) && !limit.is_object() {
        let search = Search::new(rt, regexp, subject);
        return Pieces::new(rt, subject, limit)?.split_directly(rt, search);
    }
    let species = rt.species_constructor(regexp, &REGEXP)?;
    let mut flags = flags_property(rt, regexp)?;
    let is_unicode = has_unicode_letter(rt, flags)?;
    if !has_letter(rt, flags, b'y')? {
        flags = rt.concat(flags, rt.string("y"))?;
    }
    let splitter = rt.construct(species, &[regexp, flags], species)?;
    Pieces::new(rt, subject, limit)?.split_by_exec(rt, splitter, is_unicode)
}

/// The array being made.
struct Pieces {
    array: Handle,
    /// How many more items the limit allows.
    room: u32,
    subject: Handle,
    /// Where the next piece starts.
    start: usize,
}

impl Pieces {
    fn new(rt: &mut Runtime, subject: Handle, limit: Handle) -> Result<Self> {
        let room = if limit.is_undefined() { u32::MAX } else { rt.to_u32(limit)? };
        Ok(Pieces { array: rt.new_array(&[])?, room, subject, start: 0 })
    }

    fn split_directly(mut self, rt: &mut Runtime, mut search: Search) -> Result<Handle> {
        let (length, mut index) = (search.length, 0);
        if self.room == 0 || length == 0 && search.find(rt, 0)?.is_some() {
            return Ok(self.array);
        }
        while self.room > 0
            && index < length
            && let Some(found) = search.find_from(rt, Start::of_separator(index))?
        {
            if found.end == self.start {
                index = search.after(rt, index);
                continue;
            }
            index = found.end;
            self.end_piece(rt, found)?;
            for group in 1..search.captures().group_count() {
                self.push(rt, |rt| search.text(rt, group))?;
            }
        }
        self.end_piece(rt, length..length).map(|()| self.array)
    }

    fn split_by_exec(
        mut self,
        rt: &mut Runtime,
        splitter: Handle,
        is_unicode: bool,
    ) -> Result<Handle> {
        let (subject, length, mut index) = (self.subject, rt.string_length(self.subject), 0);
        if self.room == 0 || length == 0 && call_exec(rt, splitter, subject)?.is_some() {
            return Ok(self.array);
        }
        while self.room > 0 && index < length {
            index = rt.turn(|rt| {
                set_last_index(rt, splitter, index as u64)?;
                if let Some(result) = call_exec(rt, splitter, subject)?
                    && let end = last_index(rt, splitter)?.min(length as u64) as usize
                    && end != self.start
                {
                    self.end_piece(rt, index..end)?;
                    return self.push_groups(rt, result).map(|()| end);
                }
                Ok(advance(rt, subject, index as u64, is_unicode) as usize)
            })?;
        }
        self.end_piece(rt, length..length).map(|()| self.array)
    }

    fn push_groups(&mut self, rt: &mut Runtime, result: Handle) -> Result<()> {
        let count = if self.room > 0 { rt.length_of(result)? } else { 0 };
        (1..count.min(u64::from(self.room) + 1))
            .try_for_each(|group| self.push(rt, |rt| rt.get(result, group)))
    }

    fn end_piece(&mut self, rt: &mut Runtime, separator: Range<usize>) -> Result<()> {
        let (subject, start) = (self.subject, std::mem::replace(&mut self.start, separator.end));
        self.push(rt, |rt| rt.cut(subject, start..separator.start))
    }

    /// Does nothing once the limit is reached.
    fn push(
        &mut self,
        rt: &mut Runtime,
        item: impl FnOnce(&mut Runtime) -> Result<Handle>,
    ) -> Result<()> {
        let Some(room) = self.room.checked_sub(1) else { return Ok(()) };
        self.room = room;
        rt.turn(|rt| item(rt).and_then(|item| rt.push(self.array, item)))
    }
}
