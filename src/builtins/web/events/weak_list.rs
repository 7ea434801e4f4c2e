//! A list that keeps none of its items alive.
//!
//! How many items it still has depends on when collections ran, and fuel must not. So nothing here
//! spends any. The memory limit bounds the list, and a long pass looks at the clock.

use crate::heap::*;
use crate::runtime::{Result, Runtime};

#[derive(Clone)]
struct WeakList {
    /// The length at which the dead items are next dropped.
    prune_at: usize,
}

impl Payload for WeakList {
    const NAME: &'static str = "WeakList";
    const FIELDS: &'static [&'static str] = &["items"];
}

/// An array of weak slots.
const ITEMS: Field = Field::of::<WeakList>("items");

const SHORTEST_PRUNED: usize = 16;

/// Adds to the list in a field of `owner`, which is `undefined` while it is empty.
pub fn add(rt: &mut Runtime, owner: Handle, field: Field, item: Handle) -> Result<()> {
    if rt.field(owner, field).is_undefined() {
        let (list, items) = (WeakList { prune_at: SHORTEST_PRUNED }, rt.new_array(&[])?);
        rt.set_field(owner, field, rt.new_payload(Handle::NULL, list, &[items]));
    }
    let list = rt.field(owner, field);
    let length = |rt: &Runtime| rt.enter(|cx| cx.object(rt.field(list, ITEMS)).dense_count());
    if rt.payload::<WeakList>(list).is_some_and(|list| length(rt) >= list.prune_at) {
        let living = rt.new_array(&[])?;
        each_slot(rt, list, |rt, slot, _| rt.push(living, slot))?;
        rt.set_field(list, ITEMS, living);
        let prune_at = SHORTEST_PRUNED.max(2 * length(rt));
        rt.update_payload(list, |list| *list = WeakList { prune_at });
    }
    let slot = rt.enter(|cx| cx.root(WeakSlot::new(cx, cx.value(item), Value::UNDEFINED)));
    rt.push(rt.field(list, ITEMS), slot)
}

/// Shows `visit` the items of a list, or of `undefined`, that have not been collected.
pub fn each(
    rt: &mut Runtime,
    list: Handle,
    mut visit: impl FnMut(&mut Runtime, Handle) -> Result<()>,
) -> Result<()> {
    if list.is_undefined() { Ok(()) } else { each_slot(rt, list, |rt, _, item| visit(rt, item)) }
}

fn each_slot(
    rt: &mut Runtime,
    list: Handle,
    mut visit: impl FnMut(&mut Runtime, Handle, Handle) -> Result<()>,
) -> Result<()> {
    let slots = rt.field(list, ITEMS);
    for index in 0..rt.enter(|cx| cx.object(slots).dense_count()) {
        if index % 1024 == 1023 {
            rt.check_clock()?;
        }
        rt.scope(|rt| {
            let slot = rt.enter(|cx| cx.root(cx.object(slots).element(index)));
            let item = rt.enter(|cx| cx.root(cx.value(slot).node::<WeakSlotData>().target()));
            if item.is_object() { visit(rt, slot, item) } else { Ok(()) }
        })?;
    }
    Ok(())
}
