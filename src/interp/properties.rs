//! Properties by name. Each record has a cache of the shapes that it has seen.

use super::dispatch::*;
use super::invoke::{accessor_link, call_accessor, enter_closure};
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::resolve::{self, read_data, write_by};
use crate::operations::{Read, Write, define_private, read_by, read_keyed, write_keyed};

#[inline(always)]
fn inherited_accessor<'gc>(entry: CacheEntry<'gc>) -> Option<Accessor<'gc>> {
    (entry.access == Access::Accessor)
        .then(|| unsafe { entry.target.address.read().node_unchecked() })
}

/// Ends a read from `base`, for an instruction whose successor is `next`.
#[inline(always)]
pub fn finish_read<'gc>(
    at: At<'gc>,
    next: Pc,
    dst: Reg,
    (base, key): (Value<'gc>, PropertyKey<'gc>),
    read: Read<'gc>,
) -> Option<Go<'gc>> {
    match read {
        Read::Value(value) => {
            at.set(dst, value);
            Some(Go { pc: next, frame: at.frame })
        }
        Read::Getter(getter) => call_accessor(at, next, Some(dst), getter, base, &[]),
        Read::Proxy(proxy) => super::proxy::get(at, next, dst, proxy, key),
    }
}

/// Does the store that `entry` describes, if it needs no call. It gives the shape that was taken.
#[inline(always)]
pub fn write_data<'gc>(
    object: Object<'gc>,
    entry: CacheEntry<'gc>,
    value: Value<'gc>,
) -> Option<Value<'gc>> {
    let slot = entry.slot.into();
    if entry.access == Access::Own {
        unsafe { object.slot_address(slot).write(value) };
        return Some(Value::int(0));
    }
    (entry.access == Access::Add && object.can_add_quietly(slot)).then(|| unsafe {
        object.slot_address(slot).write(value);
        object.replace_shape(entry.target.next);
        entry.target.next.into()
    })
}

/// Ends a write of `value`, for an instruction whose successor is `next`.
#[inline(always)]
pub fn finish_write<'gc>(
    at: At<'gc>,
    next: Pc,
    (object, key): (Object<'gc>, PropertyKey<'gc>),
    value: Value<'gc>,
    write: Write<'gc>,
) -> Option<Go<'gc>> {
    match write {
        Write::Done => Some(Go { pc: next, frame: at.frame }),
        Write::Setter(setter) => call_accessor(at, next, None, setter, object.into(), &[value]),
        Write::Proxy => super::proxy::set(at, next, object, key, value),
    }
}

/// `EXPECTS` is the access that the linker takes to be the likeliest.
#[repr(C)]
pub struct GetNamed<'gc, const EXPECTS: u8> {
    pub dst: Reg,
    pub object: Reg,
    pub cache: SiteCache<'gc>,
    pub key: PropertyKey<'gc>,
}

pub const FIELD: u8 = 0;
pub const METHOD: u8 = 1;
pub const LENGTH: u8 = 2;

impl<'gc, const EXPECTS: u8> Op<'gc> for GetNamed<'gc, EXPECTS> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (base, cache) = (at.get(self.object), &self.cache);
        if let Some(object) = base.as_object() {
            if EXPECTS == LENGTH
                && object.class() == Class::Array
                && object.array_length() as i32 >= 0
            {
                return at.give::<Self, T>(self.dst, Value::int(object.array_length() as i32));
            }
            let expected = if EXPECTS == METHOD { Access::Inherited } else { Access::Own };
            if cache.hits(object)
                && cache.access.get() == expected
                && let Some(value) =
                    read_data(object, CacheEntry { access: expected, ..cache.entry() })
            {
                return at.give::<Self, T>(self.dst, value);
            }
        } else if EXPECTS == LENGTH
            && let Some(string) = base.as_string()
        {
            return at.give::<Self, T>(self.dst, Value::int(string.len() as i32));
        }
        at.warm::<Self>()
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let base = at.get(self.object);
        let string_prototype =
            || at.cx.core_if_made(Core::StringPrototype).filter(|_| base.is_string());
        let Some(start) = base.as_object().or_else(string_prototype) else {
            return at.cold::<Self>();
        };
        let Some(known) = self.cache.find(at.cx, start.shape(), self.key.bits()) else {
            return at.cold::<Self>();
        };
        match read_data(start, known.entry()) {
            Some(value) => at.give::<Self, Dispatch>(self.dst, value),
            None => at.warm::<ByAccessor<Self>>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        get_named(at, at.after::<Self>(), self.dst, &self.cache, self.key, at.get(self.object))
    }
}

/// The same record, for the handler that calls its accessor. That needs many more registers than
/// reading or writing data does.
#[repr(transparent)]
struct ByAccessor<O>(O);

impl<'gc, const EXPECTS: u8> Op<'gc> for ByAccessor<GetNamed<'gc, EXPECTS>> {
    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        self.0.call_getter(at)
    }
}

impl<'gc, const EXPECTS: u8> GetNamed<'gc, EXPECTS> {
    #[inline(always)]
    fn call_getter(&self, at: At<'gc>) -> Next {
        let base = at.get(self.object);
        let known =
            base.as_object().and_then(|it| self.cache.find(at.cx, it.shape(), self.key.bits()));
        let getter = known.and_then(|known| inherited_accessor(known.entry())?.get.as_object());
        if EXPECTS == LENGTH
            && let Some(array) = base.as_instance(Class::TypedArray)
            && getter.and_then(Object::native).is_some_and(|it| it.role == Role::TypedLength)
        {
            // It costs what calling the getter does.
            if !at.cx.meter.tick() {
                return at.poll();
            }
            let length = array.typed_length().unwrap_or(0);
            return at.give::<Self, Dispatch>(self.dst, Value::int(length as i32));
        }
        match getter.filter(|getter| getter.class() == Class::Closure) {
            Some(getter) => {
                let link = accessor_link(at, Some(self.dst));
                enter_closure::<Self>(at, getter, link, base, [].into_iter())
            }
            None => at.cold::<Self>(),
        }
    }
}

#[inline(never)]
fn get_named<'gc>(
    at: At<'gc>,
    next: Pc,
    dst: Reg,
    cache: &SiteCache<'gc>,
    key: PropertyKey<'gc>,
    base: Value<'gc>,
) -> Option<Go<'gc>> {
    let (cx, start) = (at.cx, base.lookup_start(at.cx)?);
    let read = match start.class() {
        Class::Proxy => Read::Proxy(start),
        _ => match cached(at, cache, start, key.bits(), || resolve::load(cx, start, key)) {
            Some(entry) => read_by(start, entry),
            None => read_keyed(cx, base, key)?,
        },
    };
    finish_read(at, next, dst, (base, key), read)
}

/// The record's entry for this object, after working it out if the record has none.
#[inline(always)]
fn cached<'gc>(
    at: At<'gc>,
    cache: &SiteCache<'gc>,
    object: Object<'gc>,
    key: u64,
    work_out: impl FnOnce() -> Option<CacheEntry<'gc>>,
) -> Option<CacheEntry<'gc>> {
    if let Some(known) = cache.find(at.cx, object.shape(), key) {
        return Some(known.entry());
    }
    work_out().inspect(|&entry| unsafe { cache.learn(at.cx, at.frame.code(), entry) })
}

/// An assignment, or else the definition of a field.
#[repr(C)]
pub struct SetNamed<'gc, const DEFINES: bool, S> {
    pub object: Reg,
    pub value: S,
    pub cache: SiteCache<'gc>,
    pub key: PropertyKey<'gc>,
}

impl<'gc, const DEFINES: bool, S: Source<'gc>> Op<'gc> for SetNamed<'gc, DEFINES, S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let value = self.value.read(at);
        if let Some(object) = at.get(self.object).as_object()
            && self.cache.hits(object)
            && let Some(shape) = write_data(object, self.cache.entry(), value)
        {
            return at.stored::<Self, T>(value, shape);
        }
        at.warm::<Self>()
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let value = self.value.read(at);
        let key = if DEFINES { Purpose::Define } else { Purpose::Store }.of(self.key);
        let Some(object) = at.get(self.object).as_object() else { return at.exit(Exit::Slow) };
        let Some(known) = self.cache.find(at.cx, object.shape(), key) else {
            return at.cold::<Self>();
        };
        match write_data(object, known.entry(), value) {
            Some(shape) => at.stored::<Self, Dispatch>(value, shape),
            None if !DEFINES && known.access.get() == Access::Accessor => {
                at.warm::<ByAccessor<SetNamed<'gc, false, S>>>()
            }
            None => at.cold::<Self>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        set_named(
            at,
            at.after::<Self>(),
            DEFINES,
            &self.cache,
            self.key,
            at.get(self.object).as_object()?,
            self.value.read(at),
        )
    }
}

impl<'gc, S: Source<'gc>> Op<'gc> for ByAccessor<SetNamed<'gc, false, S>> {
    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let ByAccessor(op) = self;
        if let Some(object) = at.get(op.object).as_object()
            && let Some(known) = op.cache.find(at.cx, object.shape(), Purpose::Store.of(op.key))
            && let Some(accessor) = inherited_accessor(known.entry())
            && let Some(setter) = accessor.set.as_instance(Class::Closure)
        {
            let (link, args) = (accessor_link(at, None), std::iter::once(op.value.read(at)));
            return enter_closure::<SetNamed<false, S>>(at, setter, link, object.into(), args);
        }
        at.cold::<SetNamed<false, S>>()
    }
}

#[inline(never)]
fn set_named<'gc>(
    at: At<'gc>,
    next: Pc,
    defines: bool,
    cache: &SiteCache<'gc>,
    key: PropertyKey<'gc>,
    object: Object<'gc>,
    value: Value<'gc>,
) -> Option<Go<'gc>> {
    let cx = at.cx;
    let entry = match defines {
        true => Some(cached(at, cache, object, Purpose::Define.of(key), || {
            resolve::definition(cx, object, key)
        })?),
        false => {
            cached(at, cache, object, Purpose::Store.of(key), || resolve::store(cx, object, key))
        }
    };
    let write = match entry {
        Some(entry) => write_by(cx, object, entry, value),
        None => write_keyed(cx, object, key, value)?,
    };
    finish_write(at, next, (object, key), value, write)
}

/// Reads a private name into `value`, or writes it from there.
pub struct Private<const WRITES: bool> {
    pub value: Reg,
    pub object: Reg,
    pub key: Reg,
}

impl<'gc, const WRITES: bool> Op<'gc> for Private<WRITES> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let Some(object) = at.get(self.object).as_object() else { return at.exit(Exit::Slow) };
        let Some(known) = at.cx.caches.find_shared(object.shape(), at.get(self.key).bits()) else {
            return at.cold::<Self>();
        };
        let address = object.slot_address(known.slot.get().into());
        if WRITES {
            unsafe { address.write(at.get(self.value)) };
            return at.stored::<Self, T>(at.get(self.value), Value::int(0));
        }
        at.give::<Self, T>(self.value, unsafe { address.read() })
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (object, key) =
            (at.get(self.object).as_object()?, at.get(self.key).as_symbol()?.into());
        let slot = resolve::private(at.cx, object, key)?.slot.into();
        if WRITES {
            object.set_slot(at.cx, slot, at.get(self.value));
            return at.go_on::<Self>();
        }
        at.go_with::<Self>(self.value, object.slot(slot))
    }
}

pub struct DefinePrivate {
    pub object: Reg,
    pub key: Reg,
    pub value: Reg,
}

impl<'gc> Op<'gc> for DefinePrivate {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (object, key) =
            (at.get(self.object).as_object()?, at.get(self.key).as_symbol()?.into());
        define_private(at.cx, object, key, at.get(self.value))?;
        at.go_on::<Self>()
    }
}

pub struct GetPrototype {
    pub dst: Reg,
    pub object: Reg,
}

impl<'gc> Op<'gc> for GetPrototype {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        match at.get(self.object).as_object().filter(|object| !object.class().is_exotic()) {
            Some(object) => at.give::<Self, T>(self.dst, object.shape().prototype),
            None => at.exit(Exit::Slow),
        }
    }
}

pub struct GetSuper {
    pub dst: Reg,
    pub base: Reg,
    pub key: Reg,
    pub this: Reg,
}

impl<'gc> Op<'gc> for GetSuper {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (base, key) =
            (at.get(self.base).as_object()?, PropertyKey::from_value(at.cx, at.get(self.key))?);
        let entry = key.as_index().is_none().then(|| resolve::load(at.cx, base, key))??;
        finish_read(
            at,
            at.after::<Self>(),
            self.dst,
            (at.get(self.this), key),
            read_by(base, entry),
        )
    }
}
