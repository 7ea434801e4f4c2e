//! `sort` and `toSorted`.

use super::list::{Direction, Family, Holes, List};
use super::{bulk, create, merge};
use crate::budget::pieces;
use crate::heap::*;
use crate::runtime::{Abort, Call, Callee, Result, Runtime};
use crate::text::Units;

/// The function that orders two elements, if one was given.
pub fn comparator(rt: &mut Runtime, call: &Call) -> Result<Option<Callee>> {
    let given = Some(call.arg(0)).filter(|function| !function.is_undefined());
    given.map(|function| Callee::new(rt, function, Handle::UNDEFINED)).transpose()
}

pub fn sort(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let comparator = comparator(rt, &call)?;
    let list = List::this(rt, &call, Family::Array)?;
    let sorted = Sorted::of(rt, list, Holes::Skip, comparator)?;
    bulk::assign(rt, list, 0, &sorted.items)?;
    bulk::clear(rt, list, sorted.items.len() as u64..list.length, Direction::Forward)?;
    Ok(list.object)
}

pub fn to_sorted(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let comparator = comparator(rt, &call)?;
    let list = List::this(rt, &call, Family::Array)?;
    if list.length > u32::MAX.into() {
        return create::with_length(rt, list.length);
    }
    let sorted = Sorted::of(rt, list, Holes::Read, comparator)?;
    let result = create::with_length(rt, list.length)?;
    for chunk in bulk::chunks(0..list.length, Direction::Forward) {
        rt.spend(bulk::fuel_for(bulk::narrow(&chunk).len()))?;
        chunk
            .into_iter()
            .try_for_each(|at| bulk::define(rt, result, at, sorted.items[at as usize]))?;
    }
    Ok(result)
}

/// The elements of a list, in order.
#[derive(Default)]
pub struct Sorted {
    pub items: Vec<Handle>,
    /// Counts the items, and the spare room that merging needs.
    charge: Charge,
}

impl Sorted {
    pub fn of(
        rt: &mut Runtime,
        list: List,
        holes: Holes,
        comparator: Option<Callee>,
    ) -> Result<Sorted> {
        let mut sorted = Sorted::default();
        let undefined_count = sorted.gather(rt, list, holes)?;
        let defined_count = sorted.items.len();
        match comparator {
            _ if defined_count < 2 => {}
            Some(function) => merge::sort(&mut sorted.items, &mut ByFunction(rt, function))?,
            None => sort_as_text(rt, &mut sorted.items)?,
        }
        sorted.make_room(rt, undefined_count, list.length)?;
        for part in pieces(undefined_count) {
            rt.spend(bulk::fuel_for(part.len()))?;
            sorted.items.resize(defined_count + part.end, Handle::UNDEFINED);
        }
        Ok(sorted)
    }

    fn make_room(&mut self, rt: &mut Runtime, more: usize, at_most: u64) -> Result<()> {
        let needed = self.items.len().saturating_add(more);
        if needed > self.items.capacity() {
            let capacity = at_most.min(needed.max(2 * self.items.len()) as u64) as usize;
            rt.recharge(&self.charge, capacity.saturating_mul(2 * size_of::<Handle>()))?;
            self.items.reserve_exact(capacity - self.items.len());
        }
        Ok(())
    }

    /// Reads the elements. Those that are `undefined` go last whatever the order, so it counts them.
    fn gather(&mut self, rt: &mut Runtime, list: List, holes: Holes) -> Result<usize> {
        let mut undefined_count = 0;
        for chunk in bulk::chunks(0..list.length, Direction::Forward) {
            let count = (chunk.end - chunk.start) as usize;
            rt.spend(count)?;
            self.make_room(rt, count, list.length)?;
            for index in chunk {
                match rt.scope(|rt| list.read(rt, index, holes))? {
                    Some(item) if item.is_undefined() => undefined_count += 1,
                    item => self.items.extend(item),
                }
            }
        }
        Ok(undefined_count)
    }
}

struct ByFunction<'a>(&'a mut Runtime, Callee);

impl merge::Order<Handle> for ByFunction<'_> {
    type Error = Abort;

    #[inline(always)]
    fn precedes(&mut self, later: Handle, earlier: Handle) -> Result<bool> {
        self.0.scope(|rt| {
            let order = self.1.call(rt, &[later, earlier])?;
            match order.as_int() {
                Some(order) => Ok(order < 0),
                None => Ok(order.as_number().map_or_else(|| rt.to_number(order), Ok)? < 0.0),
            }
        })
    }

    #[inline(always)]
    fn expect(&self, soon: Handle, later: Handle) {
        self.0.enter(|cx| cx.prefetch(soon, later));
    }

    fn rest(&mut self) -> Result<()> {
        self.0.check_clock()
    }
}

/// An item with its text, and a number that settles most comparisons of that text.
#[derive(Clone, Copy)]
struct Keyed {
    rank: u64,
    /// No string, if the rank tells all.
    text: Handle,
    item: Handle,
}

/// Ranks as the decimal text does, with four bits for each character.
fn rank_of_int(int: i32) -> u64 {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(int).bytes().zip((0..16).rev());
    digits.map(|(digit, place)| u64::from(digit - b'-' + 1) << (4 * place)).sum()
}

/// The first eight units, a byte each. One that does not fit ends the rank.
fn rank_of_text(text: Units<'_>) -> u64 {
    let mut bytes = [0; 8];
    for (byte, unit) in bytes.iter_mut().zip(text.iter()) {
        *byte = unit.min(255) as u8;
        if unit >= 255 {
            break;
        }
    }
    u64::from_be_bytes(bytes)
}

/// The default order. Each item is converted to text once.
fn sort_as_text(rt: &mut Runtime, items: &mut [Handle]) -> Result<()> {
    let charge = Charge::default();
    rt.recharge(&charge, items.len().saturating_mul(2 * size_of::<Keyed>()))?;
    let is_int = |item: &Handle| item.as_int().is_some();
    let are_ints = rt.interruptible(items.len(), |_| {
        pieces(items.len()).all(|part| items[part].iter().all(is_int))
    })?;
    let mut keyed = Vec::with_capacity(items.len());
    for chunk in items.chunks(bulk::CHUNK) {
        rt.spend(chunk.len())?;
        for &item in chunk {
            keyed.push(match item.as_int().filter(|_| are_ints) {
                Some(int) => Keyed { rank: rank_of_int(int), text: item, item },
                None => {
                    let text = rt.to_string(item)?;
                    Keyed { rank: rt.with_units(text, rank_of_text), text, item }
                }
            });
        }
    }
    let mut order = ByText(rt, 0);
    merge::sort(&mut keyed, &mut order)?;
    let owed = order.1;
    rt.spend(owed)?;
    for part in pieces(items.len()) {
        rt.spend(bulk::fuel_for(part.len()))?;
        items[part.clone()]
            .iter_mut()
            .zip(&keyed[part])
            .for_each(|(item, keyed)| *item = keyed.item);
    }
    Ok(())
}

/// With the fuel that is owed.
struct ByText<'a>(&'a mut Runtime, usize);

impl ByText<'_> {
    #[inline(never)]
    fn compare(&mut self, later: Handle, earlier: Handle) -> Result<bool> {
        let len = self.0.string_length(later).min(self.0.string_length(earlier));
        self.1 += len / 64;
        self.0.interruptible(len, |rt| rt.enter(|cx| cx.units(later) < cx.units(earlier)))
    }
}

impl merge::Order<Keyed> for ByText<'_> {
    type Error = Abort;

    #[inline(always)]
    fn precedes(&mut self, later: Keyed, earlier: Keyed) -> Result<bool> {
        self.1 += 1;
        if self.1 >= bulk::CHUNK {
            self.0.spend(std::mem::take(&mut self.1))?;
        }
        if later.rank != earlier.rank || !later.text.is_string() {
            return Ok(later.rank < earlier.rank);
        }
        self.compare(later.text, earlier.text)
    }

    fn rest(&mut self) -> Result<()> {
        self.0.check_clock()
    }
}
