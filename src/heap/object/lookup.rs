//! Searching a prototype chain without running script.

use crate::heap::*;

pub enum Lookup<'gc> {
    Found {
        holder: Object<'gc>,
        property: Property<'gc>,
    },
    Missing,
    /// The search reached an object that only the runtime can ask.
    Exotic(Object<'gc>),
}

impl<'gc> Object<'gc> {
    /// The object and its prototypes.
    #[inline]
    pub fn chain(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |object| object.prototype())
    }

    /// The same, for a walk that may go all the way: it pays as it goes.
    #[inline]
    pub fn paid_chain(self, cx: Ctx<'gc>) -> impl Iterator<Item = Self> {
        self.chain().enumerate().map(move |(depth, holder)| {
            if depth % 16 == 15 {
                cx.meter.spend(1);
            }
            holder
        })
    }

    #[inline]
    pub fn lookup(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Lookup<'gc> {
        for holder in self.paid_chain(cx) {
            if holder.class().is_exotic() {
                return Lookup::Exotic(holder);
            }
            let is_absent = key.as_index().is_some() && !holder.may_have_indices();
            if !is_absent && let Some(property) = holder.own_property(cx, key) {
                return Lookup::Found { holder, property };
            }
            if holder.class() == Class::TypedArray && key.is_numeric(cx) {
                break;
            }
        }
        Lookup::Missing
    }

    /// `self[key]`, unless that would run script.
    #[inline]
    pub fn get_without_script(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Value<'gc>> {
        match self.lookup(cx, key) {
            Lookup::Found { property, .. } => property.data_value(),
            Lookup::Missing => Some(Value::UNDEFINED),
            Lookup::Exotic(_) => None,
        }
    }

    pub fn may_have_indices(self) -> bool {
        self.has(Flags::SPARSE)
            || self.dense_count() > 0
            || self.class().is_exotic()
            || self.class() == Class::TypedArray
            || (self.class() == Class::String && self.field(Field::WRAPPED).is_truthy())
    }

    #[inline(never)]
    pub fn inherits_no_indices(self, cx: Ctx<'gc>) -> bool {
        !self.paid_chain(cx).skip(1).any(Object::may_have_indices)
    }

    pub(in crate::heap) fn become_prototype(self, cx: Ctx<'gc>) {
        self.flag(Flags::PROTOTYPE);
        if self.may_have_indices() {
            cx.indexed_prototypes.set(true);
        }
    }

    /// Whether `for-of` and spreading would only read this array's elements in order.
    #[inline]
    pub fn iterates_plainly(self, cx: Ctx<'gc>) -> bool {
        let is_builtin = |object: Self, key: Key, role: Role| {
            let native =
                object.get_without_script(cx, cx.key(key)).and_then(|v| v.as_object()?.native());
            native.is_some_and(|native| native.role == role)
        };
        let iterator = cx.core(Core::ArrayIteratorPrototype);
        self.class() == Class::Array
            && cx.fast_paths.get()
            && ((self.shape() == cx.array_shape() && cx.is_pristine(Core::ArrayPrototype))
                || is_builtin(self, Key::ITERATOR, Role::ArrayValues))
            && (!iterator.has(Flags::TOUCHED)
                || is_builtin(iterator, Key::NEXT, Role::ArrayIteratorNext))
    }
}

impl<'gc> Value<'gc> {
    /// Where the search for a property of this value starts. `undefined` and `null` have none.
    #[inline]
    pub fn lookup_start(self, cx: Ctx<'gc>) -> Option<Object<'gc>> {
        self.as_object().or_else(|| Some(cx.core(self.wrapper()?.1)))
    }

    /// The class and prototype of a primitive's wrapper object.
    #[inline]
    pub fn wrapper(self) -> Option<(Class, Core)> {
        match self.unpack() {
            Unpacked::String(_) => Some((Class::String, Core::StringPrototype)),
            Unpacked::Number(_) => Some((Class::Number, Core::NumberPrototype)),
            Unpacked::Bool(_) => Some((Class::Boolean, Core::BooleanPrototype)),
            Unpacked::Symbol(_) => Some((Class::Symbol, Core::SymbolPrototype)),
            Unpacked::BigInt(_) => Some((Class::BigInt, Core::BigIntPrototype)),
            Unpacked::Undefined | Unpacked::Null | Unpacked::Object(_) => None,
        }
    }

    /// The object, if it is of this class.
    #[inline(always)]
    pub fn as_instance(self, class: Class) -> Option<Object<'gc>> {
        self.as_object().filter(|object| object.class() == class)
    }
}
