//! The steps of `for-of`, destructuring and `for-in`.

use crate::bytecode::{Instr, Label, Reg};
use crate::heap::{Class, Table, TableData};
use crate::runtime::driver::Flow;
use crate::runtime::{Handle, Result, Runtime};

impl Runtime {
    pub(super) fn get_iterator(&mut self, iterable: Handle, is_async: bool) -> Result<Handle> {
        if is_async {
            return self.async_iterator_of(iterable);
        }
        let method = self
            .iterator_method(iterable)?
            .ok_or_else(|| self.wrong_operand(iterable, "iterable"))?;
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
        let (inherits_none, shape) = self.enter(|cx| {
            let object = cx.object(object);
            let inherits_none = object.chain().take(64).enumerate().all(|(depth, holder)| {
                let lists_none = !holder.shape().may_enumerate.get() && !holder.may_have_indices();
                depth < 63 && !holder.class().is_exotic() && (depth == 0 || lists_none)
            });
            let is_proof =
                inherits_none && object.class() == Class::Plain && !object.shape().is_dictionary;
            (inherits_none, cx.root(is_proof.then(|| object.shape())))
        });
        let keys = if inherits_none {
            self.enumerable_keys(object)?
        } else {
            self.inherited_keys(object)?
        };
        Ok(self.new_record(&[object, keys, Handle::int(0), shape]))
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
        let [object, keys, position] = self.internals(state);
        let index = position.as_int().unwrap_or(0) as u64;
        if index >= self.length_of(keys)? {
            self.set_register(dst, Handle::UNDEFINED);
            return Ok(Flow::Jump(done));
        }
        let name = self.get(keys, index)?;
        self.set_internal(state, 2, Handle::index(index + 1));
        let key = self.to_key(name)?;
        let is_there = self.search_chain(object, |rt, holder| {
            let is_proxy = rt.is_instance(holder, Class::Proxy);
            Ok(rt.own_property(holder, key)?.map(|own| !is_proxy || own.is_enumerable()))
        })?;
        Ok(if is_there == Some(true) { self.give(dst, name) } else { Flow::Stay })
    }
}
