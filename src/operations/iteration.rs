//! The steps of `for-of` and `for-in` that take no call. A plain array is walked with no iterator
//! object: it stands as the iterator itself, and its index as `next`.

use super::resolve;
use crate::heap::*;

/// The iterator and its `next`.
pub fn iter_start<'gc>(cx: Ctx<'gc>, iterable: Value<'gc>) -> Option<(Object<'gc>, Value<'gc>)> {
    if let Some(array) = iterable.as_instance(Class::Array).filter(|it| it.iterates_plainly(cx)) {
        return Some((array, Value::int(0)));
    }
    let iterator = builtin_iterator(cx, iterable)?;
    Some((iterator, resolve::data(cx, iterator, Key::NEXT)?.as_object()?.into()))
}

/// What `iterable[Symbol.iterator]()` gives, if that is a builtin with no side effect.
pub fn builtin_iterator<'gc>(cx: Ctx<'gc>, iterable: Value<'gc>) -> Option<Object<'gc>> {
    let native = resolve::data(cx, iterable.as_object()?, Key::ITERATOR)?.as_object()?.native()?;
    let leaf = native.leaf.filter(|_| native.role == Role::MakesIterator)?;
    leaf(cx, iterable, &[])?.as_object()
}

/// The next item, or the hole at the end. If `next` is an index, the caller moves it on.
#[inline]
pub fn iter_step<'gc>(cx: Ctx<'gc>, iterator: Value<'gc>, next: Value<'gc>) -> Option<Value<'gc>> {
    if let Some(index) = next.as_int() {
        let (array, index) = (iterator.as_instance(Class::Array)?, index as u32);
        if index >= array.array_length() {
            return Some(Value::HOLE);
        }
        let missing = || array.reads_densely(cx).then_some(Value::UNDEFINED);
        return array.element(index as usize).or_else(missing);
    }
    if next.is_hole() { Some(next) } else { next.as_object()?.native()?.step?(cx, iterator) }
}

/// Leaves an iterator early, if it has finished or has no `return`.
pub fn iter_close<'gc>(cx: Ctx<'gc>, iterator: Value<'gc>, next: Value<'gc>) -> Option<()> {
    let iterator = match next.as_int() {
        _ if next.is_hole() => return Some(()),
        Some(_) => cx.core(Core::ArrayIteratorPrototype),
        None => iterator.as_object()?,
    };
    resolve::data(cx, iterator, Key::RETURN)?.is_nullish().then_some(())
}

/// The state of a `for-in` loop. It visits the indices below a count, and then a list of keys.
#[derive(Clone, Copy)]
pub struct KeyWalk<'gc>(pub Object<'gc>);

impl<'gc> KeyWalk<'gc> {
    const OBJECT: usize = 0;
    const INDEX_COUNT: usize = 1;
    const LIST: usize = 2;
    const POSITION: usize = 3;
    /// While the object has this shape, it has every key in the list.
    const SHAPE: usize = 4;

    /// Whether the object is ordinary, and its prototypes surely have no key to list.
    pub fn lists_only_own(object: Object<'gc>) -> bool {
        object.chain().take(64).enumerate().all(|(depth, holder)| {
            let lists_none = || !holder.shape().may_enumerate.get() && !holder.may_have_indices();
            depth < 63 && !holder.class().is_exotic() && (depth == 0 || lists_none())
        })
    }

    /// `are_own` says that the list has only own keys of the object.
    pub fn new(
        cx: Ctx<'gc>,
        object: Object<'gc>,
        index_count: usize,
        list: Value<'gc>,
        are_own: bool,
    ) -> Self {
        let is_proof = are_own && object.class() == Class::Plain;
        // A dictionary is then replaced, and not changed in place, when it loses a key.
        object.shape().cached_presence.set(true);
        let shape = is_proof.then(|| object.shape()).into();
        let slots = [object.into(), Value::index(index_count as u64), list, Value::int(0), shape];
        KeyWalk(Object::new(cx, Class::Record, Value::NULL, &slots))
    }

    /// A walk over a plain object whose shape has its list of keys already.
    pub fn over_known_shape(cx: Ctx<'gc>, value: Value<'gc>) -> Option<Self> {
        let object = value.as_instance(Class::Plain)?;
        let list = object.shape().key_list.get().present()?;
        Self::lists_only_own(object).then(|| {
            // As much as making the list, since a collection decides whether it is still there.
            cx.meter.spend(object.own_key_bound());
            Self::new(cx, object, 0, list, true)
        })
    }

    pub fn object(self) -> Value<'gc> {
        self.0.internal(Self::OBJECT)
    }

    #[inline(always)]
    fn number(self, slot: usize) -> usize {
        self.0.internal(slot).as_number().unwrap_or(0.0) as usize
    }

    /// The key whose turn it is, as an index or a string. The object may have lost it.
    #[inline(always)]
    pub fn candidate(self) -> Option<Value<'gc>> {
        let position = self.number(Self::POSITION);
        match position.checked_sub(self.number(Self::INDEX_COUNT)) {
            Some(listed) => self.0.internal(Self::LIST).as_object()?.element(listed),
            None => Some(Value::index(position as u64)),
        }
    }

    /// Moves past the candidate, and gives it as the string that the loop sees.
    #[inline(always)]
    pub fn advance(self, cx: Ctx<'gc>, candidate: Value<'gc>) -> Value<'gc> {
        let next = self.number(Self::POSITION) as u64 + 1;
        self.0.set_internal(cx, Self::POSITION, Value::index(next));
        candidate.as_number().map_or(candidate, |index| Str::from_number(cx, index).into())
    }

    /// The next key, or the hole at the end. It declines at one that the object has lost.
    #[inline]
    pub fn step(self, cx: Ctx<'gc>) -> Option<Value<'gc>> {
        let Some(candidate) = self.candidate() else { return Some(Value::HOLE) };
        let object = self.object().as_object()?;
        let is_there = self.0.internal(Self::SHAPE) == object.shape().into()
            || matches!(object.lookup(cx, super::to_key(cx, candidate)?), Lookup::Found { .. });
        is_there.then(|| self.advance(cx, candidate))
    }
}
