//! Values to text: <https://tc39.es/ecma262/#sec-json.stringify>
//!
//! The [`Writer`] takes plain data, and hands back each member that needs more.

use super::cycle::describe_cycle;
use super::quote::push_quoted_string;
use super::writer::{Pause, Writer, push_scalar};
use super::{MAX_DEPTH, RAW_TEXT, wrap};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, TextBuilder};
use crate::text::{Text, Units};

const MAX_GAP: usize = 10;

struct Serializer {
    writer: Writer,
    out: TextBuilder,
    replacer: Option<Handle>,
    /// The only keys to write, as a dense array of strings.
    chosen_keys: Option<Handle>,
}

pub fn stringify(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let replacer = Some(call.arg(1)).filter(|&replacer| rt.is_callable(replacer));
    let is_list = replacer.is_none() && rt.is_array(call.arg(1))?;
    let chosen_keys = if is_list { Some(distinct_keys(rt, call.arg(1))?) } else { None };
    let (gap, has_replacer) = (gap(rt, call.arg(2))?, is_list || replacer.is_some());
    let is_wide = !gap.units().fits_latin1();
    let writer = rt.enter(|cx| Writer::new(cx, cx.value(call.arg(0)), gap, has_replacer));
    let mut state = Serializer { writer, out: TextBuilder::new(), replacer, chosen_keys };
    let mut wanted = 0;
    loop {
        let start = state.out.len();
        let room = wanted + start.clamp(512, 1 << 14);
        let text = state.out.room(rt, room, is_wide)?;
        let pause = rt.enter(|cx| state.writer.run(cx, text, room));
        rt.spend((state.out.len() - start) / 8)?;
        match pause {
            Pause::Done if state.out.len() == 0 => return Ok(Handle::UNDEFINED),
            Pause::Done => return Ok(state.out.finish(rt)),
            Pause::Room(units) => wanted = units,
            Pause::Member => rt.turn(|rt| state.member(rt))?,
        }
    }
}

/// The primitive that a wrapper of a number or string converts to. Any other value is itself.
fn unwrap(rt: &mut Runtime, value: Handle) -> Result<Handle> {
    match rt.class_of(value) {
        Some(Class::Number) => rt.to_number(value).map(Handle::number),
        Some(Class::String) => rt.to_string(value),
        _ => Ok(value),
    }
}

fn distinct_keys(rt: &mut Runtime, list: Handle) -> Result<Handle> {
    let (names, seen) = (rt.new_array(&[])?, rt.new_object());
    for index in 0..rt.length_of(list)? {
        rt.turn(|rt| {
            let item = rt.get(list, index)?;
            if item.is_string()
                || item.is_number()
                || matches!(rt.class_of(item), Some(Class::String | Class::Number))
            {
                let name = rt.to_string(item)?;
                let key = rt.to_key(name)?;
                if rt.own_property(seen, key)?.is_none() {
                    rt.create_property(seen, key, Handle::TRUE)?;
                    rt.push(names, name)?;
                }
            }
            Ok(())
        })?;
    }
    Ok(names)
}

/// One level of indentation.
fn gap(rt: &mut Runtime, space: Handle) -> Result<Text> {
    let space = unwrap(rt, space)?;
    if space.is_string() {
        rt.flatten(space)?;
        return Ok(rt.with_units(space, |units| units.slice(0..units.len().min(MAX_GAP)).into()));
    }
    let count = space.as_number().map_or(0, |count| count as usize);
    Ok(Units::Latin1(&[b' '; MAX_GAP][..count.min(MAX_GAP)]).into())
}

impl Serializer {
    /// Writes the next member, or opens it.
    fn member(&mut self, rt: &mut Runtime) -> Result<()> {
        let index = self.writer.frame().next;
        self.writer.frame().next += 1;
        let (mut holder, name) = rt.enter(|cx| {
            let (container, keys) = self.writer.container(cx);
            (cx.root(container), keys.map(|keys| cx.root(keys.element(index as usize))))
        });
        let mut key = rt.to_key(name.unwrap_or(Handle::index(index)))?;
        let value = rt.get(holder, key)?;
        let is_whole = self.writer.depth() == 0;
        if is_whole {
            (holder, key) = (wrap(rt, value)?, Key::EMPTY);
        }
        let value = self.replace(rt, holder, key, value)?;
        let is_unwritable = value.is_undefined() || value.is_symbol() || rt.is_callable(value);
        if is_unwritable && (name.is_some() || is_whole) {
            return Ok(());
        }
        self.out.room(rt, self.writer.overhead(), false).map(|text| self.writer.separate(text))?;
        if let Some(name) = name {
            push_quoted_string(rt, &mut self.out, name)?;
            self.out.room(rt, 2, false).map(|text| self.writer.colon(text))?;
        }
        self.write(rt, if is_unwritable { Handle::NULL } else { value })
    }

    /// What stands for a value, after `toJSON`, the replacer and unwrapping.
    fn replace(
        &self,
        rt: &mut Runtime,
        holder: Handle,
        key: Key,
        mut value: Handle,
    ) -> Result<Handle> {
        if value.is_object() || value.is_bigint() {
            let method = rt.get(value, "toJSON")?;
            if rt.is_callable(method) {
                value = rt.call(method, value, &[rt.key_value(key)])?;
            }
        }
        if let Some(replacer) = self.replacer {
            value = rt.call_closure_on(replacer, holder, &[rt.key_value(key), value])?;
        }
        match rt.class_of(value) {
            Some(Class::Boolean | Class::BigInt) => Ok(rt.field(value, Field::WRAPPED)),
            _ => unwrap(rt, value),
        }
    }

    fn write(&mut self, rt: &mut Runtime, value: Handle) -> Result<()> {
        if value.is_string() {
            push_quoted_string(rt, &mut self.out, value)
        } else if value.is_bigint() {
            Err(rt.type_error("Do not know how to serialize a BigInt"))
        } else if rt.is_instance(value, Class::RawJson) {
            rt.get(value, RAW_TEXT).and_then(|text| self.out.push_string(rt, text))
        } else if value.is_object() {
            self.open(rt, value)
        } else {
            let text = self.out.room(rt, self.writer.overhead(), false)?;
            rt.enter(|cx| push_scalar(text, cx.value(value)));
            Ok(())
        }
    }

    fn open(&mut self, rt: &mut Runtime, container: Handle) -> Result<()> {
        let is_array = rt.is_array(container)?;
        if rt.enter(|cx| self.writer.is_open(cx, cx.object(container))) {
            let path =
                rt.enter(|cx| describe_cycle(cx, &self.writer.cycle(cx, cx.object(container))));
            return Err(rt.type_error(path));
        }
        if self.writer.depth() >= MAX_DEPTH {
            return Err(rt.stack_overflow());
        }
        let keys = match self.chosen_keys {
            _ if is_array => None,
            None => Some(rt.enumerable_keys(container)?),
            chosen => chosen,
        };
        let len = rt.length_of(keys.unwrap_or(container))?;
        let text = self.out.room(rt, 1, false)?;
        rt.enter(|cx| {
            self.writer.open(cx, text, cx.object(container), keys.map(|keys| cx.object(keys)), len)
        });
        Ok(())
    }
}
