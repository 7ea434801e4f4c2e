//! Calls and `new`.

use super::dispatch::*;
use super::invoke::{Pending, enter_closure, pass};
use crate::bytecode::{FunctionKind, Reg};
use crate::heap::*;
use crate::operations::resolve;

#[repr(C)]
pub struct Call<S, L> {
    pub link: Link,
    pub callee: Reg,
    pub this: S,
    pub args: L,
}

/// The `this` of a plain call.
#[derive(Clone, Copy)]
pub struct NoThis;

impl<'gc> Source<'gc> for NoThis {
    #[inline(always)]
    fn read(self, _: At<'gc>) -> Value<'gc> {
        Value::UNDEFINED
    }
}

impl<'gc, S: Source<'gc>, L: List<'gc>> Op<'gc> for Call<S, L> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let Some(callee) = at.get(self.callee).as_instance(Class::Closure) else {
            return at.warm::<Self>();
        };
        enter_closure::<Self>(at, callee, self.link, self.this.read(at), self.args.values(at))
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let callee = at.get(self.callee).as_object();
        let Some((callee, native)) = callee.and_then(|callee| Some((callee, callee.native()?)))
        else {
            return at.cold::<Self>();
        };
        if native.role.forwards() {
            return at.cold::<Self>();
        }
        if !at.cx.meter.tick() {
            return at.poll();
        }
        let (frame, this) = (at.frame.above(self.link), self.this.read(at));
        pass(frame, this, self.args.values(at));
        let args = unsafe { std::slice::from_raw_parts(frame.word(1), self.args.as_ref().len()) };
        if let Some(result) = native.leaf.and_then(|leaf| leaf(at.cx, this, args)) {
            return at.give::<Self, Dispatch>(self.link.dst(), result);
        }
        frame.link_to(callee, self.link, at.after::<Self>());
        at.exit(Exit::Builtin)
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let call = Pending { at, link: self.link, next: at.after::<Self>() };
        pass(call.frame(), self.this.read(at), self.args.values(at));
        call.call(at.get(self.callee))
    }
}

pub struct CallSpread {
    pub link: Link,
    pub callee: Reg,
    pub this: Reg,
    pub array: Reg,
}

impl<'gc> Op<'gc> for CallSpread {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (callee, this, array) =
            (at.get(self.callee), at.get(self.this), at.get(self.array).as_object()?);
        Pending { at, link: self.link, next: at.after::<Self>() }.complete(|call| {
            unsafe { call.frame().set(0, this) };
            call.prepend(array, array.dense_count())?;
            call.follow(callee)
        })
    }
}

/// The cache holds the slot of `new_target.prototype`, and the shape of the instances last made.
#[repr(C)]
pub struct Construction<'gc> {
    pub link: Link,
    pub cache: Cache<'gc>,
    pub callee: Reg,
    pub new_target: Reg,
}

impl<'gc> Construction<'gc> {
    #[inline(always)]
    fn instance_shape(&self, at: At<'gc>, new_target: Object<'gc>) -> Option<Shape<'gc>> {
        if self.cache.hits(new_target) {
            let shape = unsafe { self.cache.target.get().next };
            if shape.prototype
                == unsafe { new_target.slot_address(self.cache.slot.get().into()).read() }
            {
                return Some(shape);
            }
        }
        self.refill(at.cx, at.frame.code(), new_target)
    }

    #[inline(never)]
    fn refill(&self, cx: Ctx<'gc>, code: Code<'gc>, new_target: Object<'gc>) -> Option<Shape<'gc>> {
        let own = resolve::load(cx, new_target, cx.key(Key::PROTOTYPE))
            .filter(|entry| entry.access == Access::Own)?;
        let next =
            Shape::root(cx, Class::Plain, new_target.slot(own.slot.into()).as_object()?.into());
        unsafe {
            self.cache.fill(
                cx,
                code,
                CacheEntry { access: Access::Add, target: Target { next }, ..own },
            )
        };
        Some(next)
    }

    /// `pass_arguments` writes them above the caller.
    #[inline(always)]
    fn construct(
        &self,
        at: At<'gc>,
        next: Pc,
        pass_arguments: impl FnOnce(&mut Pending<'gc>) -> Option<()>,
    ) -> Option<Go<'gc>> {
        let (callee, new_target) =
            (at.get(self.callee).as_object()?, at.get(self.new_target).as_object()?);
        Pending { at, link: self.link, next }.complete(|call| {
            pass_arguments(call)?;
            let Some(code) = callee.code().filter(|_| callee.has(Flags::CONSTRUCTOR)) else {
                let native = callee.native().filter(|native| native.is_constructor)?;
                if native.role == Role::ArrayConstructor && callee == new_target {
                    return call.follow(callee.into());
                }
                let go = call.leave_for(callee);
                call.frame().mark_as_construction(Value::UNDEFINED, new_target.into());
                return go;
            };
            let this = match code.kind {
                FunctionKind::DerivedClass => Value::HOLE,
                _ => Object::instance(at.cx, self.instance_shape(call.at, new_target)?).into(),
            };
            unsafe { call.frame().set(0, this) };
            let go = call.enter(callee, code)?;
            go.frame.mark_as_construction(this, new_target.into());
            Some(go)
        })
    }
}

#[repr(C)]
pub struct New<'gc, L> {
    pub construction: Construction<'gc>,
    pub args: L,
}

impl<'gc, L: List<'gc>> Op<'gc> for New<'gc, L> {
    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        self.construction.construct(at, at.after::<Self>(), |call| {
            pass(call.frame(), Value::UNDEFINED, self.args.values(at));
            Some(())
        })
    }
}

pub struct NewSpread<'gc> {
    pub construction: Construction<'gc>,
    pub array: Reg,
}

impl<'gc> Op<'gc> for NewSpread<'gc> {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let array = at.get(self.array).as_object()?;
        self.construction.construct(at, at.after::<Self>(), |call| {
            unsafe { call.frame().set(0, Value::UNDEFINED) };
            call.prepend(array, array.dense_count())
        })
    }
}
