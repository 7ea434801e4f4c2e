//! Works out what a cache may remember about an access, and watches what that relies on.
//!
//! Rule of this file's `unsafe`: an entry is used only on an object of its shape, and before any
//! object that it watches has changed.
#![allow(unsafe_code)]

use super::{Assignment, Write, plan_assignment};
use crate::heap::*;

/// Where a search of the prototypes ended.
#[derive(Clone, Copy)]
struct Search<'gc> {
    found: Option<(Object<'gc>, Location)>,
    /// How many prototypes it looked at.
    depth: u16,
}

impl<'gc> Search<'gc> {
    /// Looks for `key` along the chain, unless more than shapes have a say in that.
    #[inline(always)]
    fn of(cx: Ctx<'gc>, start: Object<'gc>, key: PropertyKey<'gc>, limit: u16) -> Option<Self> {
        let (mut holder, mut depth) = (start, 0);
        loop {
            if holder.class().is_exotic() || holder.is_virtual(cx, key) {
                return None;
            }
            let found = holder.locate(cx, key).map(|location| (holder, location));
            if depth > 0 {
                holder.watch();
            }
            match holder.prototype() {
                Some(_) if found.is_none() && depth == limit => return None,
                Some(parent) if found.is_none() => (holder, depth) = (parent, depth + 1),
                _ => return Some(Search { found, depth }),
            }
        }
    }

    /// How to use what it found from `start`.
    #[inline(always)]
    fn entry(self, start: Object<'gc>) -> Option<CacheEntry<'gc>> {
        let Some((holder, Location { slot, attrs })) = self.found else {
            static UNDEFINED: u64 = Value::UNDEFINED.bits();
            let address = (&raw const UNDEFINED).cast_mut().cast();
            return entry(start, Access::Missing, 0, Target { address }, self.depth);
        };
        let inherited = Target { address: holder.slot_address(slot) };
        match (holder == start, attrs.has(Attrs::ACCESSOR)) {
            (true, false) => entry(start, Access::Own, slot, CacheEntry::EMPTY.target, 0),
            (true, true) => entry(start, Access::OwnAccessor, slot, CacheEntry::EMPTY.target, 0),
            (false, false) => entry(start, Access::Inherited, 0, inherited, self.depth),
            (false, true) => entry(start, Access::Accessor, 0, inherited, self.depth),
        }
    }
}

#[inline(always)]
fn entry<'gc>(
    object: Object<'gc>,
    access: Access,
    slot: u32,
    target: Target<'gc>,
    depth: u16,
) -> Option<CacheEntry<'gc>> {
    let (shape, slot) = (object.shape(), slot.try_into().ok()?);
    let is_present = matches!(access, Access::Own | Access::OwnAccessor);
    if is_present { &shape.cached_presence } else { &shape.cached_absence }.set(true);
    Some(CacheEntry { shape: Some(shape), target, slot, depth, access })
}

/// How to read `key`, which is no index and no private name. If the entry's depth is past
/// [`CacheEntry::FREE_DEPTH`] this has spent fuel, and is to be called for each read.
#[inline]
pub fn load<'gc>(
    cx: Ctx<'gc>,
    start: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    match cx.caches.find_shared(start.shape(), Purpose::Load.of(key)) {
        Some(known) => Some(known.entry()),
        None => load_anew(cx, start, key),
    }
}

#[inline(never)]
fn load_anew<'gc>(
    cx: Ctx<'gc>,
    start: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    const LONGEST_CHAIN: u16 = 4096;
    let distant = cx.caches.find_shared(start.shape(), Purpose::DistantLoad.of(key));
    let entry = match distant {
        Some(known) => known.entry(),
        None if start.class() == Class::ModuleNamespace => export(cx, start, key)?,
        None => Search::of(cx, start, key, LONGEST_CHAIN)?.entry(start)?,
    };
    let mut purpose = Purpose::Load;
    if entry.depth > CacheEntry::FREE_DEPTH {
        cx.meter.spend(usize::from(entry.depth) / 8);
        purpose = Purpose::DistantLoad;
    }
    if distant.is_none() {
        cx.caches.fill_shared(key, purpose, entry);
    }
    Some(entry)
}

/// The variable that a namespace exports, once it has left its dead zone. Each namespace has a shape
/// of its own, and keeps its variables alive.
fn export<'gc>(
    cx: Ctx<'gc>,
    namespace: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    let exports = namespace.field(Field::EXPORTS).as_node::<TableData>()?;
    let variable = exports.get(cx, key.into())?.as_variable().filter(|it| !it.get().is_hole())?;
    entry(namespace, Access::Inherited, 0, Target { address: variable.address() }, 0)
}

/// How to assign `key`, which is no index and no private name.
#[inline]
pub fn store<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    shared(cx, object, key, Purpose::Store, || {
        object.materialize(cx);
        let search = Search::of(cx, object, key, CacheEntry::FREE_DEPTH)?;
        // The rules need to see only where the key was found, or else the object that lacks it.
        let holder = search.found.map(|(holder, _)| holder).filter(|&holder| holder != object);
        match plan_assignment(cx, std::iter::once(object).chain(holder), key, object.into()) {
            Assignment::Overwrite(_) if object.has(Flags::INTRINSIC) => None,
            Assignment::Overwrite(_) | Assignment::Setter(_) => search.entry(object),
            Assignment::Add => addition(cx, object, key, search.depth),
            _ => None,
        }
    })
}

/// How to define `key` as a new field of a plain object.
#[inline]
pub fn definition<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    shared(cx, object, key, Purpose::Define, || {
        let is_new = object.class() == Class::Plain && object.locate(cx, key).is_none();
        is_new.then(|| addition(cx, object, key, 0))?
    })
}

fn addition<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
    depth: u16,
) -> Option<CacheEntry<'gc>> {
    let shape = object.shape();
    let next = shape.can_share_another().then(|| shape.with(cx, key, Attrs::DEFAULT))?;
    entry(object, Access::Add, shape.slot_count(), Target { next }, depth)
}

/// Where the private name `key` is.
#[inline]
pub fn private<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<CacheEntry<'gc>> {
    shared(cx, object, key, Purpose::Load, || {
        Search { found: Some((object, object.locate(cx, key)?)), depth: 0 }.entry(object)
    })
}

#[inline(always)]
fn shared<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
    purpose: Purpose,
    work_out: impl FnOnce() -> Option<CacheEntry<'gc>>,
) -> Option<CacheEntry<'gc>> {
    let known = cx.caches.find_shared(object.shape(), purpose.of(key)).map(Cache::entry);
    known.or_else(|| work_out().inspect(|&entry| cx.caches.fill_shared(key, purpose, entry)))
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
    // A site may see several kinds of access in turn, so this chooses with no jump.
    let own = object.slot_address(entry.slot.into());
    let address = std::hint::select_unpredictable(entry.access == Access::Own, own, unsafe {
        entry.target.address
    });
    matches!(entry.access, Access::Own | Access::Inherited | Access::Missing)
        .then(|| unsafe { address.read() })
}

/// The accessor that an entry's load or store calls.
pub fn accessor<'gc>(object: Object<'gc>, entry: CacheEntry<'gc>) -> Accessor<'gc> {
    match entry.access {
        Access::OwnAccessor => object.slot(entry.slot.into()).node(),
        _ => unsafe { entry.target.address.read() }.node(),
    }
}

/// Does the store that `entry` describes, which is for the shape of `object`.
#[inline]
pub fn write_by<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    entry: CacheEntry<'gc>,
    value: Value<'gc>,
) -> Write<'gc> {
    match entry.access {
        Access::Own => object.set_slot(cx, entry.slot.into(), value),
        Access::Add => object.add_by_shape(cx, unsafe { entry.target.next }, value),
        _ => return Write::Setter(accessor(object, entry).set),
    }
    Write::Done
}

/// The slot of `prototype`, in a function whose `instanceof` means the usual.
pub fn instance_test<'gc>(cx: Ctx<'gc>, class: Object<'gc>) -> Option<CacheEntry<'gc>> {
    let own =
        load(cx, class, cx.key(Key::PROTOTYPE)).filter(|entry| entry.access == Access::Own)?;
    // No cache notices a change of value, so only the `Symbol.hasInstance` of `Function.prototype`
    // will do: it is read-only.
    let search = Search::of(cx, class, cx.key(Key::HAS_INSTANCE), CacheEntry::FREE_DEPTH)?;
    let (holder, _) = search.found?;
    let is_usual = holder == cx.core(Core::FunctionPrototype)
        && (class.code().is_some() || class.native().is_some());
    class.shape().cached_absence.set(true);
    is_usual.then_some(CacheEntry { depth: search.depth, ..own })
}

/// Where a language keeps its global variables.
#[derive(Clone, Copy)]
pub enum GlobalScope {
    /// The top-level lexical declarations, and then the global object.
    Script,
    Lox,
}

impl GlobalScope {
    pub fn holders(self, cx: Ctx<'_>) -> [Object<'_>; 2] {
        match self {
            GlobalScope::Script => [cx.global_lexicals(), cx.core(Core::Global)],
            GlobalScope::Lox => [cx.core(Core::LoxGlobals); 2],
        }
    }
}

/// The address of a global that is plain data, until one of the scope's holders changes its layout.
pub fn global<'gc>(
    cx: Ctx<'gc>,
    scope: GlobalScope,
    key: PropertyKey<'gc>,
    for_store: bool,
) -> Option<CacheEntry<'gc>> {
    let holders = scope.holders(cx);
    let (holder, Location { slot, attrs }) =
        holders.iter().find_map(|&holder| Some((holder, holder.locate(cx, key)?)))?;
    let is_plain = if for_store { attrs.has(Attrs::WRITABLE) } else { !attrs.has(Attrs::ACCESSOR) };
    holders.into_iter().for_each(Object::watch);
    let target = Target { address: holder.slot_address(slot) };
    (is_plain && !holder.slot(slot).is_hole()).then_some(CacheEntry {
        target,
        access: Access::Inherited,
        ..CacheEntry::EMPTY
    })
}
