//! Properties by name. A record caches one shape; the others are looked for in the shared cache.

use super::dispatch::*;
use super::invoke::{accessor_link, call_accessor, enter_closure};
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::resolve::{self, read_data};
use crate::operations::{assign, define_private};

fn accessor<'gc>(object: Object<'gc>, entry: CacheEntry<'gc>) -> Accessor<'gc> {
    match entry.access {
        Access::OwnAccessor => object.slot(entry.slot.into()).node(),
        _ => unsafe { entry.target.address.read() }.node(),
    }
}

#[inline(always)]
fn inherited_accessor<'gc>(entry: CacheEntry<'gc>) -> Option<Accessor<'gc>> {
    (entry.access == Access::Accessor)
        .then(|| unsafe { entry.target.address.read().node_unchecked() })
}

/// Does the load that `entry` describes, for an instruction whose successor is `next`.
#[inline]
pub fn load<'gc>(
    at: At<'gc>,
    next: Pc,
    dst: Reg,
    base: Value<'gc>,
    start: Object<'gc>,
    entry: CacheEntry<'gc>,
) -> Option<Go<'gc>> {
    let Some(value) = read_data(start, entry) else {
        return call_accessor(at, next, Some(dst), accessor(start, entry).get, base, &[]);
    };
    at.frame.set(dst, value);
    Some(Go { pc: next, frame: at.frame })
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

#[inline]
pub fn store<'gc>(
    at: At<'gc>,
    next: Pc,
    object: Object<'gc>,
    entry: CacheEntry<'gc>,
    value: Value<'gc>,
) -> Option<Go<'gc>> {
    match entry.access {
        Access::Own => object.set_slot(at.cx, entry.slot.into(), value),
        Access::Add => object.add_by_shape(at.cx, unsafe { entry.target.next }, value),
        _ => {
            return call_accessor(
                at,
                next,
                None,
                accessor(object, entry).set,
                object.into(),
                &[value],
            );
        }
    }
    Some(Go { pc: next, frame: at.frame })
}

/// `EXPECTS` is the access that the linker takes to be the likeliest.
#[repr(C)]
pub struct GetNamed<'gc, const EXPECTS: u8> {
    pub dst: Reg,
    pub object: Reg,
    pub cache: Cache<'gc>,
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
        if EXPECTS == LENGTH
            && let Some(array) =
                base.as_instance(Class::TypedArray).filter(|&array| self.cache.hits(array))
            && let Some(accessor) = inherited_accessor(self.cache.entry())
            && accessor
                .get
                .as_object()
                .and_then(Object::native)
                .is_some_and(|native| native.role == Role::TypedLength)
        {
            return at.give::<Self, Dispatch>(
                self.dst,
                Value::int(array.typed_length().unwrap_or(0) as i32),
            );
        }
        let string_prototype =
            || at.cx.core_if_made(Core::StringPrototype).filter(|_| base.is_string());
        let Some(start) = base.as_object().or_else(string_prototype) else {
            return at.cold::<Self>();
        };
        let entry = match self.cache.shape.get() {
            Some(shape) if shape == start.shape() => Some(self.cache.entry()),
            Some(_) => at.cx.caches.find_shared(start.shape(), self.key.bits()),
            None => None,
        };
        let Some(entry) = entry else { return at.cold::<Self>() };
        if let Some(value) = read_data(start, entry) {
            return at.give::<Self, Dispatch>(self.dst, value);
        }
        match inherited_accessor(entry).and_then(|it| it.get.as_instance(Class::Closure)) {
            Some(getter) => {
                let link = accessor_link(at, Some(self.dst));
                enter_closure::<Self>(at, getter, link, base, [].into_iter())
            }
            None => at.cold::<Self>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let base = at.get(self.object);
        let start = base.lookup_start(at.cx)?;
        if start.class() == Class::Proxy {
            return super::proxy::get(at, at.after::<Self>(), self.dst, start, self.key);
        }
        let entry = cached(at, &self.cache, start, || resolve::load(at.cx, start, self.key));
        match entry {
            Some(entry) => load(at, at.after::<Self>(), self.dst, base, start, entry),
            None => at.go_with::<Self>(self.dst, start.get_without_script(at.cx, self.key)?),
        }
    }
}

/// The record's entry for this object, after filling it if it was for another shape.
#[inline(always)]
fn cached<'gc>(
    at: At<'gc>,
    cache: &Cache<'gc>,
    object: Object<'gc>,
    work_out: impl FnOnce() -> Option<CacheEntry<'gc>>,
) -> Option<CacheEntry<'gc>> {
    if cache.hits(object) {
        return Some(cache.entry());
    }
    work_out().inspect(|&entry| unsafe { cache.fill(at.cx, at.frame.code(), entry) })
}

/// An assignment, or else the definition of a field.
#[repr(C)]
pub struct SetNamed<'gc, const DEFINES: bool, S> {
    pub object: Reg,
    pub value: S,
    pub cache: Cache<'gc>,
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
        if !DEFINES
            && self.cache.shape.get().is_some()
            && let Some(object) = at.get(self.object).as_object()
            && let Some(entry) =
                at.cx.caches.find_shared(object.shape(), self.key.bits() ^ STORE_SALT)
            && let Some(shape) = write_data(object, entry, value)
        {
            return at.stored::<Self, Dispatch>(value, shape);
        }
        if !DEFINES
            && let Some(object) = at.get(self.object).as_object().filter(|&it| self.cache.hits(it))
            && let Some(accessor) = inherited_accessor(self.cache.entry())
            && let Some(setter) = accessor.set.as_instance(Class::Closure)
        {
            let link = accessor_link(at, None);
            return enter_closure::<Self>(at, setter, link, object.into(), std::iter::once(value));
        }
        at.cold::<Self>()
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

#[inline(never)]
fn set_named<'gc>(
    at: At<'gc>,
    next: Pc,
    defines: bool,
    cache: &Cache<'gc>,
    key: PropertyKey<'gc>,
    object: Object<'gc>,
    value: Value<'gc>,
) -> Option<Go<'gc>> {
    let (cx, done) = (at.cx, Go { pc: next, frame: at.frame });
    if defines {
        let is_new = || object.class() == Class::Plain && object.locate(cx, key).is_none();
        let entry =
            cached(at, cache, object, || is_new().then(|| resolve::addition(cx, object, key))?)?;
        return store(at, next, object, entry, value);
    }
    if object.class() == Class::Proxy {
        return super::proxy::set(at, next, object, key, value);
    }
    if key == cx.key(Key::LENGTH) && object.class() == Class::Array {
        let length = value.as_int().and_then(|length| u32::try_from(length).ok())?;
        return (!object.has(Flags::SPARSE | Flags::FIXED_LENGTH))
            .then(|| object.set_array_length(cx, length))
            .map(|()| done);
    }
    match cached(at, cache, object, || resolve::store(cx, object, key)) {
        Some(entry) => store(at, next, object, entry, value),
        None => assign(cx, object, key, value).map(|()| done),
    }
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
        let Some(entry) = at.cx.caches.find_shared(object.shape(), at.get(self.key).bits()) else {
            return at.cold::<Self>();
        };
        let address = object.slot_address(entry.slot.into());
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
        load(at, at.after::<Self>(), self.dst, at.get(self.this), base, entry)
    }
}
