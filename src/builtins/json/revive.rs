//! Passing parsed values through a reviver: <https://tc39.es/ecma262/#sec-internalizejsonproperty>

use super::{parse, wrap};
use crate::heap::*;
use crate::runtime::{Descriptor, Result, Runtime};
use foldhash::HashMap;
use std::ops::Range;

/// The address of a container and the bits of a key, or zeros for the whole.
type MemberId = (usize, u64);

/// What the parser put in each place, and the text that it came from.
pub struct Sources {
    /// An array of every key and value, which keeps their addresses from being used again.
    kept: Handle,
    /// Where in `kept` the value is, and its range in the text.
    places: HashMap<MemberId, (u32, Range<u32>)>,
    charge: Charge,
}

impl Sources {
    /// Makes room for the items that start in so many more units.
    pub fn make_room(&mut self, rt: &mut Runtime, units: usize) -> Result<()> {
        let more = units + 1;
        if self.places.capacity() - self.places.len() < more {
            let count = 2 * (self.places.len() + more);
            rt.recharge(&self.charge, count * size_of::<(MemberId, [u32; 4])>())?;
            let mut larger = HashMap::with_capacity_and_hasher(count * 3 / 4, Default::default());
            let moved = crate::budget::paced(self.places.drain());
            rt.interruptible(4 * count, |_| larger.extend(moved))?;
            self.places = larger;
        }
        let count = rt.enter(|cx| cx.object(self.kept).dense_count()) + 2 * more;
        if count > MAX_DENSE {
            return Err(rt.range_error("Invalid array length"));
        }
        rt.reserve(rt.enter(|cx| cx.object(self.kept).growth_bytes(count)))
    }

    pub fn record<'gc>(
        &mut self,
        cx: Ctx<'gc>,
        place: Option<(Object<'gc>, PropertyKey<'gc>)>,
        value: Value<'gc>,
        text: Range<usize>,
    ) {
        let kept = cx.object(self.kept);
        let entry = (kept.dense_count() as u32, text.start as u32..text.end as u32);
        self.places
            .insert(place.map_or((0, 0), |(holder, key)| (holder.address(), key.bits())), entry);
        kept.push_element(cx, value);
        if let Some(name) = place.and_then(|(_, key)| key.as_string()) {
            kept.push_element(cx, name.into());
        }
    }

    /// The text of `value`, if that is still what the parser put there.
    fn find(
        &self,
        rt: &mut Runtime,
        place: MemberId,
        value: Handle,
    ) -> Result<Option<Range<usize>>> {
        let Some((index, text)) = self.places.get(&place) else { return Ok(None) };
        let parsed = rt.enter(|cx| cx.root(cx.object(self.kept).element(*index as usize)));
        Ok(rt.same_value(parsed, value)?.then_some(text.start as usize..text.end as usize))
    }
}

struct Reviver {
    function: Handle,
    text: Handle,
    sources: Sources,
}

pub fn parse_with(rt: &mut Runtime, text: Handle, function: Handle) -> Result<Handle> {
    let mut sources =
        Sources { kept: rt.new_array(&[])?, places: HashMap::default(), charge: Charge::default() };
    let whole = parse::parse(rt, text, Some(&mut sources))?;
    let holder = wrap(rt, whole)?;
    Reviver { function, text, sources }.revive(rt, holder, Key::EMPTY, Some((0, 0)))
}

impl Reviver {
    /// There is no `place` below a container that the reviver has put in.
    fn revive(
        &self,
        rt: &mut Runtime,
        holder: Handle,
        key: Key,
        place: Option<MemberId>,
    ) -> Result<Handle> {
        let value = rt.get(holder, key)?;
        let source = place.map_or(Ok(None), |place| self.sources.find(rt, place, value))?;
        let context = rt.new_object();
        if value.is_object() {
            rt.nested(|rt| self.revive_members(rt, value, source.is_some()))?;
        } else if let Some(range) = source {
            let source = rt.substring(self.text, range)?;
            rt.create_property(context, "source", source)?;
        }
        rt.call_closure_on(self.function, holder, &[rt.key_value(key), value, context])
    }

    fn revive_members(&self, rt: &mut Runtime, holder: Handle, was_parsed: bool) -> Result<()> {
        let names = if rt.is_array(holder)? { None } else { Some(rt.enumerable_keys(holder)?) };
        for index in 0..rt.length_of(names.unwrap_or(holder))? {
            rt.turn(|rt| {
                let key = match names {
                    Some(names) => rt.get(names, index).and_then(|name| rt.to_key(name))?,
                    None => rt.key(index),
                };
                let place = rt.enter(|cx| (cx.object(holder).address(), cx.key(key).bits()));
                match self.revive(rt, holder, key, was_parsed.then_some(place))? {
                    dropped if dropped.is_undefined() => rt.try_delete(holder, key),
                    revived
                        if rt
                            .enter(|cx| {
                                let (array, index) = (
                                    cx.value(holder).as_instance(Class::Array)?,
                                    key.as_index()? as usize,
                                );
                                array
                                    .element(index)
                                    .filter(|_| array.element_attrs() == Attrs::DEFAULT)
                                    .map(|_| array.set_element(cx, index, cx.value(revived)))
                            })
                            .is_some() =>
                    {
                        Ok(true)
                    }
                    revived => {
                        rt.try_define(holder, key, Descriptor::data(revived, Attrs::DEFAULT))
                    }
                }
            })?;
        }
        Ok(())
    }
}
