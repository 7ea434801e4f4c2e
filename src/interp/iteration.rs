//! `for-of`, destructuring and `for-in`.

use super::dispatch::*;
use super::invoke::Pending;
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::{KeyWalk, builtin_iterator, iter_close, iter_start, iter_step, resolve};

pub struct IterStart {
    pub iterator: Reg,
    pub next: Reg,
    pub iterable: Reg,
}

impl<'gc> Op<'gc> for IterStart {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (iterator, next) = iter_start(at.cx, at.get(self.iterable))?;
        at.set(self.iterator, iterator);
        at.go_with::<Self>(self.next, next)
    }
}

pub struct GetIterator {
    pub dst: Reg,
    pub iterable: Reg,
}

impl<'gc> Op<'gc> for GetIterator {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, builtin_iterator(at.cx, at.get(self.iterable))?)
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
        let step = unsafe { at.op::<Self>() };
        unsafe { frame.set(step.dst, item) };
        if item.is_some() {
            return Go { pc: after, frame };
        }
        unsafe { frame.set(step.next, Value::HOLE) };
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
            at.set(self.next, Value::int(index + 1));
            return at.give::<Self, T>(self.dst, item);
        }
        at.cold::<Self>()
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (iterator, next) = (at.get(self.iterator), at.get(self.next));
        if let Some(item) = iter_step(at.cx, iterator, next) {
            next.as_int().inspect(|index| at.set(self.next, Value::int(index.wrapping_add(1))));
            return Some(Self::finish(at.cx, at.frame, at.after::<Self>(), item.present()));
        }
        let native = next.as_object()?.native();
        let link = Link::new(at.frame.code().registers(), self.dst, 0).with(Link::STEP);
        let call = Pending { at, link, next: at.after::<Self>() };
        if native.is_some_and(|native| native.role == Role::GeneratorNext) {
            let coroutine = iterator.as_instance(Class::Generator)?.field(Field::FRAME);
            return call.complete(|call| call.resume(coroutine, Value::UNDEFINED));
        }
        unsafe { call.frame().set(0, iterator) };
        call.call(next)
    }
}

pub struct IterClose {
    pub iterator: Reg,
    pub next: Reg,
}

impl<'gc> Op<'gc> for IterClose {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        iter_close(at.cx, at.get(self.iterator), at.get(self.next))?;
        at.go_on::<Self>()
    }
}

pub struct KeysStart {
    pub dst: Reg,
    pub object: Reg,
}

impl<'gc> Op<'gc> for KeysStart {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, KeyWalk::over_known_shape(at.cx, at.get(self.object))?.0)
    }
}

#[repr(C)]
pub struct KeysStep {
    pub done: i32,
    pub dst: Reg,
    pub keys: Reg,
}

impl<'gc> Op<'gc> for KeysStep {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let key = KeyWalk(at.get(self.keys).as_object()?).step(at.cx)?.present();
        at.set(self.dst, key);
        if key.is_some() { at.go_on::<Self>() } else { Some(at.go_by(self.done)) }
    }
}
