//! `for-of`, destructuring and `for-in`. A plain array is walked with no iterator object.

use super::dispatch::*;
use super::invoke::Pending;
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::resolve;

pub struct IterStart {
    pub iterator: Reg,
    pub next: Reg,
    pub iterable: Reg,
}

impl<'gc> Op<'gc> for IterStart {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let iterable = at.get(self.iterable).as_object()?;
        let (iterator, next) = if iterable.class() == Class::Array
            && iterable.iterates_plainly(at.cx)
        {
            (iterable, Value::int(0))
        } else {
            let native = resolve::data(at.cx, iterable, Key::ITERATOR)?.as_object()?.native()?;
            let leaf = native.leaf.filter(|_| native.role == Role::MakesIterator)?;
            let iterator = leaf(at.cx, iterable.into(), &[])?.as_object()?;
            (iterator, resolve::data(at.cx, iterator, Key::NEXT)?.as_object()?.into())
        };
        at.frame.set(self.iterator, iterator);
        at.go_with::<Self>(self.next, next)
    }
}

#[repr(C)]
pub struct IterStep {
    pub done: i32,
    pub dst: Reg,
    pub iterator: Reg,
    pub next: Reg,
}

impl IterStep {
    /// Ends the step whose record lies before `after`, with its item or with none.
    #[inline(always)]
    pub fn finish<'gc>(
        cx: Ctx<'gc>,
        frame: Frame<'gc>,
        after: Pc,
        item: Option<Value<'gc>>,
    ) -> Go<'gc> {
        let at = At { pc: after.wrapping_sub(words::<Self>()), frame, cx };
        let step = at.op::<Self>();
        frame.set(step.dst, item);
        if item.is_some() {
            return Go { pc: after, frame };
        }
        frame.set(step.next, Value::HOLE);
        at.go_by(step.done)
    }

    /// Ends that step with what `next` returned.
    pub fn unpack<'gc>(cx: Ctx<'gc>, frame: Frame<'gc>, after: Pc, result: Value<'gc>) -> Go<'gc> {
        let read = |object| match resolve::data(cx, object, Key::DONE)?.is_truthy() {
            true => Some(None),
            false => resolve::data(cx, object, Key::VALUE).map(Some),
        };
        if let Some(item) = result.as_object().and_then(read) {
            return Self::finish(cx, frame, after, item);
        }
        cx.result.set(result);
        At { pc: after.wrapping_sub(words::<Self>()), frame, cx }.stop(Exit::Unpack)
    }
}

impl<'gc> Op<'gc> for IterStep {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        if let Some(index) = at.get(self.next).as_int()
            && let Some(item) = at
                .get(self.iterator)
                .as_object()
                .and_then(|array| array.element(index as u32 as usize))
        {
            at.frame.set(self.next, Value::int(index + 1));
            return at.give::<Self, T>(self.dst, item);
        }
        at.cold::<Self>()
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (iterator, next) = (at.get(self.iterator), at.get(self.next));
        let finish = |item| Some(Self::finish(at.cx, at.frame, at.after::<Self>(), item));
        if let Some(index) = next.as_int() {
            return (index as u32 >= iterator.as_instance(Class::Array)?.array_length())
                .then(|| finish(None))?;
        }
        if next.is_hole() {
            return finish(None);
        }
        let native = next.as_object()?.native();
        if let Some(item) = native.and_then(|native| native.step?(at.cx, iterator)) {
            return finish(item.present());
        }
        let link = Link::new(at.frame.code().registers(), self.dst, 0).with(Link::STEP);
        let call = Pending { at, link, next: at.after::<Self>() };
        if native.is_some_and(|native| native.role == Role::GeneratorNext) {
            let coroutine = iterator.as_instance(Class::Generator)?.field(Field::FRAME);
            return call.complete(|call| call.resume(coroutine, Value::UNDEFINED));
        }
        call.frame().set(0, iterator);
        call.call(next)
    }
}

pub struct IterClose {
    pub iterator: Reg,
    pub next: Reg,
}

impl<'gc> Op<'gc> for IterClose {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let next = at.get(self.next);
        if !next.is_hole() {
            let iterator = match next.as_int() {
                Some(_) => at.cx.core(Core::ArrayIteratorPrototype),
                None => at.get(self.iterator).as_object()?,
            };
            resolve::data(at.cx, iterator, Key::RETURN).filter(|method| method.is_nullish())?;
        }
        at.go_on::<Self>()
    }
}

/// The state is a record: the object, its keys, the position, and the shape that has all those
/// keys.
#[repr(C)]
pub struct KeysStep {
    pub done: i32,
    pub dst: Reg,
    pub keys: Reg,
}

impl<'gc> Op<'gc> for KeysStep {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let [object, keys, position, shape] = at.get(self.keys).as_object()?.internals() else {
            return None;
        };
        let index = position.get().as_int()?;
        let Some(key) = keys.get().as_object()?.element(index as usize) else {
            at.frame.set(self.dst, Value::UNDEFINED);
            return Some(at.go_by(self.done));
        };
        let object = object.get().as_object()?;
        let is_there = || {
            matches!(
                PropertyKey::from_value(at.cx, key).map(|key| object.lookup(at.cx, key)),
                Some(Lookup::Found { .. })
            )
        };
        (shape.get() == object.shape().into() || is_there())
            .then(|| position.set(at.cx, Value::int(index + 1)))?;
        at.go_with::<Self>(self.dst, key)
    }
}
