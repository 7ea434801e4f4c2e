//! `flat` and `flatMap`.

use super::list::{Direction, Family, Holes, List};
use super::visit::Callback;
use super::{bulk, create};
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

/// The result so far.
struct Flattened(List);

impl Flattened {
    /// Appends the item, or its elements if it is an array and `depth` is not used up.
    fn add(&mut self, rt: &mut Runtime, item: Handle, depth: u64) -> Result<()> {
        if depth > 0 && item.is_object() && rt.is_array(item)? {
            let list = List::of(rt, item)?;
            return rt.nested(|rt| self.add_elements(rt, list, depth - 1));
        }
        self.0.length += 1;
        bulk::define(rt, self.0.object, self.0.length - 1, item)
    }

    fn add_elements(&mut self, rt: &mut Runtime, list: List, depth: u64) -> Result<()> {
        for chunk in bulk::chunks(0..list.length, Direction::Forward) {
            rt.spend((chunk.end - chunk.start) as usize)?;
            for index in chunk {
                rt.scope(|rt| list.find(rt, index)?.map_or(Ok(()), |it| self.add(rt, it, depth)))?;
            }
        }
        Ok(())
    }
}

pub fn flat(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let list = List::this(rt, &call, Family::Array)?;
    let depth = if call.arg(0).is_undefined() { 1 } else { rt.to_length(call.arg(0))? };
    let mut result = Flattened(create::derived(rt, list, 0)?);
    result.add_elements(rt, list, depth).map(|()| result.0.object)
}

pub fn flat_map(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let callback = Callback::of(rt, &call, Family::Array)?;
    let mut result = Flattened(create::derived(rt, callback.list, 0)?);
    callback.each(rt, Holes::Skip, |rt, visit| result.add(rt, visit.answer, 1))?;
    Ok(result.0.object)
}
