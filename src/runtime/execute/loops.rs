//! The steps of `for-of`, destructuring and `for-in`.

use crate::bytecode::{Instr, Label, Reg};
use crate::heap::{Class, Flags, Table, TableData};
use crate::operations::KeyWalk;
use crate::runtime::driver::Flow;
use crate::runtime::{Handle, Result, Runtime};

impl Runtime {
    pub(super) fn get_iterator(&mut self, iterable: Handle, is_async: bool) -> Result<Handle> {
        if is_async {
            return self.async_iterator_of(iterable);
        }
        let method = self.iterator_method(iterable)?.ok_or_else(|| self.not_iterable(iterable))?;
        let iterator = self.call(method, iterable, &[])?;
        self.require_object(iterator)
    }

    pub(super) fn start_iteration(
        &mut self,
        iterator: Reg,
        next: Reg,
        iterable: Handle,
    ) -> Result<Flow> {
        let object = self.get_iterator(iterable, false)?;
        let method = self.as_iterator(object)?.next;
        self.set_register(iterator, object);
        // A number there would mean an array's index. It fails as any other non-function does.
        Ok(self.give(next, if method.is_number() { Handle::UNDEFINED } else { method }))
    }

    pub(super) fn execute_step(&mut self, iterator: Reg, next: Reg) -> Result<Flow> {
        let (object, method) = (self.register(iterator), self.register(next));
        if method.is_hole() {
            return Ok(self.end_step(None));
        }
        let Some(index) = method.as_int() else {
            return self.call(method, object, &[]).and_then(|result| self.finish_step(result));
        };
        if u64::from(index as u32) >= self.length_of(object)? {
            return Ok(self.end_step(None));
        }
        let item = self.get(object, u64::from(index as u32))?;
        self.set_register(next, Handle::int(index.wrapping_add(1)));
        Ok(self.end_step(Some(item)))
    }

    /// Ends the `IterStep` in hand, whose `next` has returned `result`.
    pub(in crate::runtime) fn finish_step(&mut self, result: Handle) -> Result<Flow> {
        let item = match self.instruction() {
            Instr::IterStep { skips: true, .. } => {
                (!self.is_done(result)?).then_some(Handle::UNDEFINED)
            }
            _ => self.unpack_result(result)?,
        };
        Ok(self.end_step(item))
    }

    fn end_step(&self, item: Option<Handle>) -> Flow {
        let Instr::IterStep { dst, next, done, .. } = self.instruction() else {
            unreachable!("only a step is unpacked")
        };
        self.set_register(dst, item.unwrap_or(Handle::UNDEFINED));
        if item.is_some() {
            return Flow::Next;
        }
        self.set_register(next, Handle::HOLE);
        Flow::Jump(done)
    }

    pub(super) fn execute_close(&mut self, iterator: Reg, next: Reg, quiet: bool) -> Result<Flow> {
        if self.register(next).is_hole() {
            return Ok(Flow::Next);
        }
        let object = match self.register(next).as_int() {
            Some(index) => self.array_iterator(self.register(iterator), u64::from(index as u32)),
            None => self.register(iterator),
        };
        if quiet { self.close_iterator_quietly(object) } else { self.close_iterator(object) }
            .map(|()| Flow::Next)
    }

    /// The record that `KeysStep` reads.
    pub(super) fn start_keys(&mut self, value: Handle) -> Result<Handle> {
        let object = if value.is_nullish() { self.new_record(&[]) } else { self.to_object(value)? };
        let (are_own, index_count) = self.enter(|cx| {
            let object = cx.object(object);
            let are_own = KeyWalk::lists_only_own(object);
            // Indices are counted off with no list, which would also visit a hole that is filled
            // meanwhile. The language allows that, and only a long array is worth the surprise.
            let count = object.virtual_count();
            let is_counted = are_own
                && !object.has(Flags::SPARSE)
                && (count > 256
                    || (0..object.dense_count()).all(|it| object.element(it).is_some()));
            (are_own, if is_counted { count } else { 0 })
        });
        let keys = match (are_own, index_count) {
            (false, _) => self.inherited_keys(object)?,
            (true, 0) => self.enumerable_keys(object)?,
            (true, _) => self.enumerable_names(object)?,
        };
        Ok(self.enter(|cx| {
            cx.root(KeyWalk::new(cx, cx.object(object), index_count, cx.value(keys), are_own).0)
        }))
    }

    /// The enumerable keys of an array or its like, less its indices.
    fn enumerable_names(&mut self, object: Handle) -> Result<Handle> {
        let list = self.new_array(&[])?;
        for key in self.keys_in_shape(object)?.into_iter().filter(|key| !key.is_symbol()) {
            self.turn(|rt| match rt.is_enumerable(object, key)? {
                true => rt.push(list, key.handle()),
                false => Ok(()),
            })?;
        }
        Ok(list)
    }

    /// The enumerable keys along the whole chain, less those that a nearer property hides.
    fn inherited_keys(&mut self, object: Handle) -> Result<Handle> {
        let list = self.new_array(&[])?;
        let seen = self.enter(|cx| cx.root(Table::new(cx)));
        self.search_chain(object, |rt, holder| {
            for key in rt.own_keys(holder)?.into_iter().filter(|key| !key.is_symbol()) {
                rt.turn(|rt| {
                    // A proxy is asked about each key when its turn comes.
                    let is_listed = rt.is_instance(holder, Class::Proxy) || {
                        let Some(own) = rt.own_property(holder, key)? else { return Ok(()) };
                        own.is_enumerable()
                    };
                    let is_new = rt.enter(|cx| {
                        let (seen, key) = (cx.value(seen).node::<TableData>(), cx.key(key).into());
                        seen.get(cx, key).is_none().then(|| seen.insert(cx, key, key)).is_some()
                    });
                    if is_new && is_listed { rt.push(list, rt.key_value(key)) } else { Ok(()) }
                })?;
            }
            Ok(None::<()>)
        })?;
        Ok(list)
    }

    /// Gives the next key, or passes over one that has been deleted.
    pub(super) fn step_keys(&mut self, dst: Reg, state: Handle, done: Label) -> Result<Flow> {
        let next = self.enter(|cx| {
            let walk = KeyWalk(cx.object(state));
            Some((cx.root(walk.advance(cx, walk.candidate()?)), cx.root(walk.object())))
        });
        let Some((name, object)) = next else {
            self.set_register(dst, Handle::UNDEFINED);
            return Ok(Flow::Jump(done));
        };
        let key = self.to_key(name)?;
        let is_there = self.search_chain(object, |rt, holder| {
            let is_proxy = rt.is_instance(holder, Class::Proxy);
            Ok(rt.own_property(holder, key)?.map(|own| !is_proxy || own.is_enumerable()))
        })?;
        Ok(if is_there == Some(true) { self.give(dst, name) } else { Flow::Stay })
    }
}
