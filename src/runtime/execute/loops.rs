//! The steps of `for-of`, destructuring and `for-in`.

use crate::bytecode::{Instr, Reg};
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
        let Some(index) = method.as_int() else {
            return self.call(method, object, &[]).and_then(|result| self.finish_step(result));
        };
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
        let (list, current) = (self.new_array(&[])?, self.variable(object));
        let seen = self.enter(|cx| cx.root(Table::new(cx)));
        let list_one_object = |rt: &mut Self| {
            let holder = rt.read(current);
            for key in rt.own_keys(holder)?.into_iter().filter(|key| !key.is_symbol()) {
                rt.turn(|rt| {
                    let Some(own) = rt.own_property(holder, key)? else { return Ok(()) };
                    let is_new = rt.enter(|cx| {
                        let (seen, key) = (cx.value(seen).node::<TableData>(), cx.key(key).into());
                        seen.get(cx, key).is_none().then(|| seen.insert(cx, key, key)).is_some()
                    });
                    if is_new && own.is_enumerable() {
                        rt.push(list, rt.key_value(key))
                    } else {
                        Ok(())
                    }
                })?;
            }
            let parent = rt.prototype_of(holder)?;
            rt.assign(current, parent);
            Ok(parent.is_object())
        };
        while self.turn(list_one_object)? {}
        Ok(list)
    }

    /// Passes over a key that has been deleted, or gives one that only a proxy can vouch for.
    pub(super) fn step_keys(&mut self, dst: Reg, state: Handle) -> Result<Flow> {
        let [object, keys, position] = self.internals(state);
        let index = position.as_int().unwrap_or(0) as u64;
        let name = self.get(keys, index)?;
        self.set_internal(state, 2, Handle::index(index + 1));
        self.spend(1)?;
        let key = self.to_key(name)?;
        let is_there = self.is_instance(object, Class::Proxy) || self.has(object, key)?;
        Ok(if is_there { self.give(dst, name) } else { Flow::Stay })
    }
}
