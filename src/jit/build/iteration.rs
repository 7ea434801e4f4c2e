//! `for-of`, destructuring and `for-in`.

use super::limits::Writes;
use super::objects::Source;
use super::{Builder, Built, Ended};
use crate::bytecode::{Label, Reg};
use crate::heap::{Core, Flags, Key, offsets};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::profile::{Container, Quirks};
use crate::jit::types::Types;

impl Builder<'_, '_> {
    pub(super) fn start_iteration(&mut self, iterator: Reg, next: Reg, iterable: Reg) -> Built<()> {
        let (array, shape) = (self.get(iterable), self.cx.array_shape());
        let prototypes =
            [Core::ArrayPrototype, Core::ArrayIteratorPrototype].map(|it| self.cx.core(it));
        let is_plain = self.site.containers().eq([Container::Array]) && !self.site.is_doubtful();
        if !is_plain || prototypes.iter().any(|it| it.has(Flags::TOUCHED)) {
            return self.step();
        }
        if self.known_shape(array) != Some(shape) {
            self.expect(array, Types::OBJECT)?;
            let is_array = self.has_shape(array, shape);
            self.guard(is_array, true)?;
            self.know_shape(self.resolve(array), shape);
        }
        for prototype in prototypes {
            let prototype = self.constant(prototype);
            let is_pristine = self.lacks_flags(prototype, Flags::TOUCHED);
            self.guard(is_pristine, true)?;
        }
        self.set(iterator, array);
        let first = self.int(0);
        self.give(next, Ok(first))
    }

    /// Ends a step that has found no item.
    fn finish_iteration(&mut self, dst: Reg, next: Option<Reg>, done: Label) -> Built<Id> {
        let (undefined, hole) = (self.undefined(), self.hole());
        self.set(dst, undefined);
        next.into_iter().for_each(|next| self.set(next, hole));
        self.go_to(done)
    }

    /// Goes to `done` if `is_done`, and otherwise on.
    fn finish_if(&mut self, is_done: Id, dst: Reg, next: Option<Reg>, done: Label) -> Built<()> {
        let [finished, unfinished] = self.split(is_done);
        self.leave_by(finished, |this| this.finish_iteration(dst, next, done));
        unfinished.map(|state| self.state = state).ok_or(Ended)
    }

    pub(super) fn step_iteration(
        &mut self,
        dst: Reg,
        iterator: Reg,
        next: Reg,
        done: Label,
    ) -> Built<()> {
        let (source, position) = (self.get(iterator), self.get(next));
        let seen = self.expected(position, 1);
        if seen.meets(Types::HOLE) {
            let has_finished = self.is(position, Types::HOLE);
            self.finish_if(has_finished, dst, Some(next), done)?;
        }
        if seen - Types::HOLE == Types::OBJECT && !self.site.quirks.has(Quirks::RUNS_SCRIPT) {
            let types = Types::VALUE | Types::HOLE;
            let item = self.attempt(
                helpers::step_builtin as _,
                &[source, position],
                types,
                Writes::Nothing,
            )?;
            let is_done = self.is(item, Types::HOLE);
            self.finish_if(is_done, dst, Some(next), done)?;
            return self.give(dst, Ok(item));
        }
        if seen - Types::HOLE != Types::INT || self.site.is_doubtful() {
            return self.step();
        }
        // With an index for its `next`, the iterator is an array.
        let index = self.as_int(position, Types::INT)?;
        let known =
            self.known_int(index).zip(self.as_virtual(source).map(|(_, items)| items.len()));
        let item = match known {
            Some((index, length)) if index as usize >= length => {
                return self.finish_iteration(dst, Some(next), done).map(drop);
            }
            Some((index, _)) => self.virtual_field(source, index as usize).ok_or(Ended)?,
            None => {
                let length = self.extent(source, offsets::LENGTH);
                let has_more = self.compare(Condition::Below, index, length);
                let is_done = self.not(has_more);
                self.finish_if(is_done, dst, Some(next), done)?;
                self.present_element(source, index)?
            }
        };
        self.refuse(item, Types::HOLE)?;
        let following = self.with_int(Binary::Add, index, 1);
        self.set(next, following);
        self.give(dst, Ok(item))
    }

    pub(super) fn close_iteration(&mut self, next: Reg) -> Built<()> {
        let position = self.get(next);
        let seen = self.expected(position, 1);
        let prototype = self.cx.core(Core::ArrayIteratorPrototype);
        let has_no_return = |this: &mut Self| {
            this.search_from(Some(prototype), this.cx.key(Key::RETURN)) == Some(Source::Missing)
        };
        if seen == Types::HOLE || (seen.is_within(Types::INT | Types::HOLE) && has_no_return(self))
        {
            return self.expect(position, seen);
        }
        self.step()
    }

    pub(super) fn step_keys(&mut self, dst: Reg, keys: Reg, done: Label) -> Built<()> {
        if self.site.is_doubtful() {
            return self.step();
        }
        let keys = self.get(keys);
        let key = self.attempt(
            helpers::step_keys as _,
            &[keys],
            Types::VALUE | Types::HOLE,
            Writes::Nothing,
        )?;
        let is_done = self.is(key, Types::HOLE);
        self.finish_if(is_done, dst, None, done)?;
        self.give(dst, Ok(key))
    }
}
