//! The methods that call a function for each element.

use super::list::{Direction, Family, Holes, List};
use super::{bulk, create};
use crate::heap::*;
use crate::runtime::{Call, Callee, Result, Runtime};

/// A list, and the function that is shown its elements.
#[derive(Clone, Copy)]
pub struct Callback {
    pub list: List,
    function: Callee,
}

/// One element, and what the function made of it.
#[derive(Clone, Copy)]
pub struct Visit {
    pub index: u64,
    pub item: Handle,
    pub answer: Handle,
}

/// A typed array has no holes: one that has shrunk reads as `undefined`.
fn usual_holes(list: List) -> Holes {
    if list.family == Family::Typed { Holes::Read } else { Holes::Skip }
}

impl Callback {
    pub fn of(rt: &mut Runtime, call: &Call, family: Family) -> Result<Callback> {
        let list = List::this(rt, call, family)?;
        Ok(Callback { list, function: Callee::new(rt, call.arg(0), call.arg(1))? })
    }

    /// Calls the function on one element. The call pays for the turn, so only a hole pays here.
    #[inline(always)]
    fn visit(self, rt: &mut Runtime, index: u64, holes: Holes) -> Result<Option<Visit>> {
        let Some(item) = self.list.read(rt, index, holes)? else {
            return rt.spend(1).map(|()| None);
        };
        let args = [item, Handle::index(index), self.list.object];
        Ok(Some(Visit { index, item, answer: self.function.call(rt, &args)? }))
    }

    #[inline(always)]
    pub fn each(
        self,
        rt: &mut Runtime,
        holes: Holes,
        mut then: impl FnMut(&mut Runtime, Visit) -> Result<()>,
    ) -> Result<()> {
        for index in 0..self.list.length {
            rt.scope(|rt| self.visit(rt, index, holes)?.map_or(Ok(()), |visit| then(rt, visit)))?;
        }
        Ok(())
    }

    /// Appends the elements that the function accepts to `target`, which is empty.
    pub fn select(self, rt: &mut Runtime, target: Handle) -> Result<()> {
        let mut count = 0;
        self.each(rt, usual_holes(self.list), |rt, visit| {
            if rt.is_truthy(visit.answer) {
                bulk::define(rt, target, count, visit.item)?;
                count += 1;
            }
            Ok(())
        })
    }

    /// The first element, with its index, whose answer has the `wanted` truth.
    fn first(
        self,
        rt: &mut Runtime,
        direction: Direction,
        holes: Holes,
        wanted: bool,
    ) -> Result<Option<(u64, Handle)>> {
        for steps in 0..self.list.length {
            let index = direction.index(&(0..self.list.length), steps);
            let found = rt.scope(|rt| {
                let visit = self.visit(rt, index, holes)?;
                Ok(visit.filter(|visit| rt.is_truthy(visit.answer) == wanted).map(|it| it.item))
            })?;
            if let Some(item) = found {
                return Ok(Some((index, item)));
            }
        }
        Ok(None)
    }
}

pub fn for_each(rt: &mut Runtime, call: Call, family: Family) -> Result<Handle> {
    let callback = Callback::of(rt, &call, family)?;
    callback.each(rt, usual_holes(callback.list), |_, _| Ok(())).map(|()| Handle::UNDEFINED)
}

pub fn map(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let callback = Callback::of(rt, &call, Family::Array)?;
    let result = create::derived(rt, callback.list, callback.list.length)?.object;
    callback.each(rt, Holes::Skip, |rt, it| bulk::define(rt, result, it.index, it.answer))?;
    Ok(result)
}

pub fn filter(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let callback = Callback::of(rt, &call, Family::Array)?;
    let result = create::derived(rt, callback.list, 0)?.object;
    callback.select(rt, result).map(|()| result)
}

pub fn some(rt: &mut Runtime, call: Call, family: Family) -> Result<Handle> {
    let callback = Callback::of(rt, &call, family)?;
    let accepted = callback.first(rt, Direction::Forward, usual_holes(callback.list), true)?;
    Ok(Handle::bool(accepted.is_some()))
}

pub fn every(rt: &mut Runtime, call: Call, family: Family) -> Result<Handle> {
    let callback = Callback::of(rt, &call, family)?;
    let refused = callback.first(rt, Direction::Forward, usual_holes(callback.list), false)?;
    Ok(Handle::bool(refused.is_none()))
}

pub fn find(rt: &mut Runtime, call: Call, family: Family, direction: Direction) -> Result<Handle> {
    let found = Callback::of(rt, &call, family)?.first(rt, direction, Holes::Read, true)?;
    Ok(found.map_or(Handle::UNDEFINED, |(_, item)| item))
}

pub fn find_index(
    rt: &mut Runtime,
    call: Call,
    family: Family,
    direction: Direction,
) -> Result<Handle> {
    let found = Callback::of(rt, &call, family)?.first(rt, direction, Holes::Read, true)?;
    Ok(found.map_or(Handle::int(-1), |(index, _)| Handle::index(index)))
}

pub fn reduce(
    rt: &mut Runtime,
    call: Call,
    family: Family,
    direction: Direction,
) -> Result<Handle> {
    let list = List::this(rt, &call, family)?;
    let (function, holes) = (Callee::new(rt, call.arg(0), Handle::UNDEFINED)?, usual_holes(list));
    let total = rt.variable(call.args.get(1).copied().unwrap_or(Handle::HOLE));
    for steps in 0..list.length {
        let index = direction.index(&(0..list.length), steps);
        rt.scope(|rt| {
            let Some(mut item) = list.read(rt, index, holes)? else { return rt.spend(1) };
            let args = [rt.read(total), item, Handle::index(index), list.object];
            if !args[0].is_hole() {
                item = function.call(rt, &args)?;
            }
            rt.assign(total, item);
            Ok(())
        })?;
    }
    let total = Some(rt.read(total)).filter(|total| !total.is_hole());
    total.ok_or_else(|| rt.type_error("Reduce of empty array with no initial value"))
}
