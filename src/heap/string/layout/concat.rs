//! Joining strings: by copying, in a buffer's spare room, or as a rope.
//!
//! The rules of this file's `unsafe` are its parent's.

use super::*;

impl<'gc> Str<'gc> {
    /// `self + right`, unless that is past the limit on length, or a long copy is due.
    #[inline]
    pub fn concat(self, cx: Ctx<'gc>, right: Self) -> Option<Self> {
        self.concat_copying(cx, right, LONG)
    }

    /// The same, where at most `most` units may be copied.
    #[inline]
    pub fn concat_copying(self, cx: Ctx<'gc>, right: Self, most: usize) -> Option<Self> {
        let (len, wide) = (self.len() + right.len(), self.wide() | right.wide());
        if self.is_empty() || right.is_empty() {
            return Some(if self.is_empty() { right } else { self });
        }
        let holds_slice =
            || cx.tracker.v8_slices(len) && [self, right].iter().any(|it| it.form() == SLICE);
        if len << wide <= MAX_COPIED_BYTES && !holds_slice() {
            let joined = Self::unfilled(cx, len, wide);
            unsafe {
                write_whole(joined.0.data.get(), wide, 0, self.units(cx));
                write_whole(joined.0.data.get(), wide, self.len(), right.units(cx));
            }
            return Some(joined);
        }
        if len > MAX_STRING_LENGTH {
            return None;
        }
        if right.len() <= MAX_JOINED_IN_PLACE
            && wide == self.wide()
            && let Some(owner) = self.owner_with_room(cx, End::Back, len, most).ok()?
        {
            return Some(owner.extend(cx, End::Back, right));
        }
        if self.len() <= MAX_JOINED_IN_PLACE
            && wide == right.wide()
            && let Some(owner) = right.owner_with_room(cx, End::Front, len, most).ok()?
        {
            return Some(owner.extend(cx, End::Front, self));
        }
        let depth = (self.depth().max(right.depth()) + 1).min(1 << 23);
        let header = header(len, ROPE | wide | depth << FLAG_BITS, ptr::null_mut());
        Some(Self::indirect(cx, header, Some(self), Second { right }))
    }

    #[inline(always)]
    pub(super) fn depth(self) -> u32 {
        if self.form() == ROPE { self.stored_hash() } else { 0 }
    }

    /// The growable string that holds just these units, if there is or should be one, with room at
    /// `end` for `len` in all. It fails where that would copy more than `most`.
    #[inline(always)]
    pub(super) fn owner_with_room(
        self,
        cx: Ctx<'gc>,
        end: End,
        len: usize,
        most: usize,
    ) -> budget::Result<Option<Self>> {
        let may_copy = || if self.len() <= most { Ok(()) } else { Err(budget::Exhausted) };
        // Copying is paid for by the joins so far, at a constant price each.
        let depth = self.depth() as usize;
        if depth >= 16 && self.len() <= depth * 128 && cx.meter.affords(self.flat_bytes()) {
            may_copy()?;
            self.flatten(cx, Some(end))?;
        }
        let owner = self.owner().filter(|owner| {
            owner.0.bits.get() & (GROWABLE | ROOM_BEFORE) == GROWABLE | end as u32
                && owner.0.data.get() == self.0.data.get()
                && owner.len() == self.len()
        });
        match owner {
            Some(owner) if owner.parts().is_some_and(|parts| len > parts.capacity()) => {
                if !cx.meter.affords((len + len / 2) << self.wide()) {
                    return Ok(None);
                }
                may_copy()?;
                owner.regrow(cx, end, len + len / 2).map(Some)
            }
            other => Ok(other),
        }
    }

    /// A copy of a growable string, which takes over its growing.
    #[cold]
    pub(super) fn regrow(self, cx: Ctx<'gc>, end: End, capacity: usize) -> budget::Result<Self> {
        let (len, wide) = (self.len(), self.wide());
        let buffer = new_buffer(capacity, wide);
        let flags = GROWABLE | end as u32 | wide;
        let copy = Self::owned(cx, len, flags, (end.place(buffer, len, wide), buffer.1));
        unsafe { write(copy.0.data.get(), wide, 0, self.units(cx)) }?;
        self.0.bits.set(self.0.bits.get() & !GROWABLE);
        Ok(copy)
    }

    /// Writes into the spare room of a growable string, and gives a slice of all that it holds.
    #[inline(always)]
    fn extend(self, cx: Ctx<'gc>, end: End, more: Self) -> Self {
        let (units, wide, len) = (more.units(cx), self.wide(), self.len() + more.len());
        debug_assert!(self.parts().is_some_and(|parts| len <= parts.capacity()));
        let (data, at) = match end {
            End::Back => (self.0.data.get(), self.len()),
            End::Front => (self.0.data.get().wrapping_sub(units.len() << wide), 0),
        };
        unsafe { write_whole(data, wide, at, units) };
        self.0.data.set(data);
        self.0.len.set(len as u32);
        Self::slice_of(cx, self, data, len)
    }
}
