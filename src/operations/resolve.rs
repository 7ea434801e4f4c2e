//! Works out what a cache may remember about an access, and watches what that relies on.
//!
//! Rule of this file's `unsafe`: an entry is used only on an object of its shape, and before any
//! object that it watches has changed.
#![allow(unsafe_code)]

use super::{Assignment, plan_assignment};
use crate::heap::*;

fn entry<'gc>(
    object: Object<'gc>,
    access: Access,
    slot: u32,
    target: Target<'gc>,
) -> Option<CacheEntry<'gc>> {
    let (shape, slot) = (object.shape(), slot.try_into().ok()?);
    let is_present = matches!(access, Access::Own | Access::OwnAccessor);
    if is_present { &shape.cached_presence } else { &shape.cached_absence }.set(true);
    Some(CacheEntry { shape: Some(shape), target, slot, access })
}

/// The object on the chain that has `key` in its shape, if only shapes have a say in that.
fn search<'gc>(
    cx: Ctx<'gc>,
    start: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<Option<(Object<'gc>, Location)>> {
    const LONGEST_CHAIN: usize = 64;
    for (depth, holder) in start.chain().enumerate() {
        if holder.class().is_exotic() || holder.is_virtual(cx, key) || depth > LONGEST_CHAIN {
            return None;
        }
        let location = holder.locate(cx, key);
        if depth > 0 {
            holder.watch();
        }
        if let Some(location) = location {
            return Some(Some((holder, location)));
        }
    }
    Some(None)
}

fn found<'gc>(
    start: Object<'gc>,
    holder: Object<'gc>,
    Location { slot, attrs }: Location,
) -> Option<CacheEntry<'gc>> {
    let inherited = Target { address: holder.slot_address(slot) };
    match (holder == start, attrs.has(Attrs::ACCESSOR)) {
        (true, false) => entry(start, Access::Own, slot, CacheEntry::EMPTY.target),
        (true, true) => entry(start, Access::OwnAccessor, slot, CacheEntry::EMPTY.target),
        (false, false) => entry(start, Access::Inherited, 0, inherited),
        (false, true) => entry(start, Access::Accessor, 0, inherited),
    }
}

/// How to read `key`, which is no index and no private name.
#[inline]
pub fn load<'gc>(
    cx: Ctx<'gc>,
    start: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    shared(cx, start, key.bits(), || match search(cx, start, key)? {
        Some((holder, location)) => found(start, holder, location),
        None => entry(start, Access::Missing, 0, CacheEntry::EMPTY.target),
    })
}

/// How to assign `key`, which is no index and no private name.
#[inline]
pub fn store<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    shared(cx, object, key.bits() ^ STORE_SALT, || {
        object.materialize(cx);
        let place = search(cx, object, key)?;
        match (plan_assignment(cx, object.chain(), key, object.into()), place) {
            (Assignment::Overwrite(_), _) if object.has(Flags::INTRINSIC) => None,
            (Assignment::Overwrite(_) | Assignment::Setter(_), Some((holder, location))) => {
                found(object, holder, location)
            }
            (Assignment::Add, _) => addition(cx, object, key),
            _ => None,
        }
    })
}

/// How to add `key` to an object that lacks it.
pub fn addition<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    let shape = object.shape();
    let next = shape.can_share_another().then(|| shape.with(cx, key, Attrs::DEFAULT))?;
    entry(object, Access::Add, shape.slot_count(), Target { next })
}

/// Where the private name `key` is.
#[inline]
pub fn private<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    shared(cx, object, key.bits(), || found(object, object, object.locate(cx, key)?))
}

#[inline(always)]
fn shared<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: u64,
    work_out: impl FnOnce() -> Option<CacheEntry<'gc>>,
) -> Option<CacheEntry<'gc>> {
    let known = cx.caches.find_shared(object.shape(), key);
    known.or_else(|| work_out().inspect(|&entry| cx.caches.fill_shared(key, entry)))
}

/// The value that a [`load`] reads without calling anything.
#[inline]
pub fn data<'gc>(cx: Ctx<'gc>, object: Object<'gc>, key: Key) -> Option<Value<'gc>> {
    read_data(object, load(cx, object, cx.key(key))?)
}

/// The same for any public key, unless the object is likely to be a table of many keys.
#[inline]
pub fn cached_data<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<Value<'gc>> {
    let is_table =
        object.class().is_exotic() || object.shape().is_dictionary && !object.has(Flags::INTRINSIC);
    (cx.fast_paths.get() && key.as_index().is_none() && !is_table)
        .then(|| read_data(object, load(cx, object, key)?))?
}

/// What an entry's load gives, if it calls nothing.
#[inline(always)]
pub fn read_data<'gc>(object: Object<'gc>, entry: CacheEntry<'gc>) -> Option<Value<'gc>> {
    match entry.access {
        Access::Own => Some(unsafe { object.slot_address(entry.slot.into()).read() }),
        Access::Inherited => Some(unsafe { entry.target.address.read() }),
        Access::Missing => Some(Value::UNDEFINED),
        _ => None,
    }
}

/// The slot of `prototype`, in a function whose `instanceof` means the usual.
pub fn instance_test<'gc>(cx: Ctx<'gc>, class: Object<'gc>) -> Option<CacheEntry<'gc>> {
    let own =
        load(cx, class, cx.key(Key::PROTOTYPE)).filter(|entry| entry.access == Access::Own)?;
    // No cache notices a change of value, so only the `Symbol.hasInstance` of `Function.prototype`
    // will do: it is read-only.
    let (holder, _) = search(cx, class, cx.key(Key::HAS_INSTANCE))??;
    let is_usual = holder == cx.core(Core::FunctionPrototype)
        && (class.code().is_some() || class.native().is_some());
    class.shape().cached_absence.set(true);
    is_usual.then_some(CacheEntry { access: Access::Missing, ..own })
}

/// Where a language keeps its global variables.
#[derive(Clone, Copy)]
pub enum GlobalScope {
    /// The top-level lexical declarations, and then the global object.
    Script,
    Lox,
}

/// The address of a global that is plain data.
pub fn global<'gc>(
    cx: Ctx<'gc>,
    scope: GlobalScope,
    key: PropertyKey<'gc>,
    for_store: bool,
) -> Option<CacheEntry<'gc>> {
    let holders = match scope {
        GlobalScope::Script => [cx.global_lexicals(), cx.core(Core::Global)],
        GlobalScope::Lox => [cx.core(Core::LoxGlobals); 2],
    };
    let (holder, Location { slot, attrs }) =
        holders.iter().find_map(|&holder| Some((holder, holder.locate(cx, key)?)))?;
    let is_plain = if for_store { attrs.has(Attrs::WRITABLE) } else { !attrs.has(Attrs::ACCESSOR) };
    holders.into_iter().for_each(Object::watch);
    let target = Target { address: holder.slot_address(slot) };
    (is_plain && !holder.slot(slot).is_hole()).then_some(CacheEntry {
        shape: None,
        target,
        slot: 0,
        access: Access::Inherited,
    })
}
