//! The handlers that only Lox uses: its truth, its operators, which convert nothing, its calls,
//! which count their arguments, and its properties, which must exist.

use super::branches::Question;
use super::dispatch::*;
use super::invoke::{Pending, pass};
use super::properties::{SetNamed, write_data};
use crate::bytecode::{BinaryOp, Reg};
use crate::heap::*;
use crate::operations::resolve::{self, read_data};
use crate::operations::{BINARY_OPS, int_op, number_op};

/// Everything but `nil` and `false` is true.
pub struct IsTrue(pub Reg);

impl<'gc> Question<'gc> for IsTrue {
    #[inline(always)]
    fn quick(&self, at: At<'gc>) -> Option<bool> {
        let value = at.get(self.0);
        Some(value != Value::UNDEFINED && value != Value::FALSE)
    }
}

/// An order, which only numbers have.
pub struct OfNumbers<Q>(pub Q);

impl<'gc, Q: Question<'gc>> Question<'gc> for OfNumbers<Q> {
    #[inline(always)]
    fn quick(&self, at: At<'gc>) -> Option<bool> {
        self.0.quick(at)
    }
}

/// One of the four operators on two numbers, or `+` on two strings.
#[repr(C)]
pub struct Arithmetic<const OP: usize, S> {
    pub dst: Reg,
    pub a: Reg,
    pub b: S,
}

impl<'gc, const OP: usize, S: Source<'gc>> Op<'gc> for Arithmetic<OP, S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (op, a, b) = (BINARY_OPS[OP], at.get(self.a), self.b.read(at));
        if let Some(result) = Value::both_int(a, b).and_then(|(a, b)| int_op(op, a, b)) {
            return at.give::<Self, T>(self.dst, result);
        }
        match a.as_number().zip(b.as_number()) {
            Some((a, b)) => at.give::<Self, T>(self.dst, Value::double(number_op(op, a, b))),
            None => at.cold::<Self>(),
        }
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (a, b) = (at.get(self.a).as_string()?, self.b.read(at).as_string()?);
        at.go_with::<Self>(
            self.dst,
            (BINARY_OPS[OP] == BinaryOp::Add).then(|| a.concat(at.cx, b))??,
        )
    }
}

/// An assignment to a field, which only an instance has.
#[repr(transparent)]
pub struct SetField<'gc, S>(pub SetNamed<'gc, false, S>);

impl<'gc, S: Source<'gc>> Op<'gc> for SetField<'gc, S> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let (SetField(op), value) = (self, self.0.value.read(at));
        if let Some(object) = at.get(op.object).as_object().filter(|&it| op.cache.hits(it))
            && let Some(shape) = write_data(object, op.cache.entry(), value)
        {
            return at.stored::<Self, T>(value, shape);
        }
        at.warm::<Self>()
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        match at.get(self.0.object).as_instance(Class::Plain) {
            Some(_) => self.0.warm(at),
            None => at.exit(Exit::Slow),
        }
    }
}

/// What every kind of call has.
#[repr(C)]
pub struct Site<L> {
    pub link: Link,
    pub args: L,
}

impl<'gc, L: List<'gc>> Site<L> {
    /// Enters a closure, for an instruction that is an `O`.
    #[inline(always)]
    fn enter<O: Op<'gc>>(&self, at: At<'gc>, closure: Object<'gc>, this: Value<'gc>) -> Next {
        let (code, frame) = (unsafe { closure.code_unchecked() }, at.frame.above(self.link));
        if usize::from(code.parameters()) != self.args.as_ref().len()
            || !at.cx.stack.fits(frame, code.registers().into())
        {
            return at.cold::<O>();
        }
        if at.is_deep() {
            return at.restart();
        }
        if !at.cx.meter.tick() {
            return at.poll();
        }
        frame.link_to(closure, self.link, at.after::<O>());
        pass(frame, this, self.args.values(at));
        at.resume(Go { pc: code.entry[0].get(), frame })
    }

    /// Calls a closure, a bound method or a class.
    #[inline(always)]
    fn call<O>(&self, at: At<'gc>, callee: Value<'gc>, this: Value<'gc>) -> Option<Go<'gc>> {
        let (callee, count) = (callee.as_object()?, self.args.as_ref().len());
        Pending { at, link: self.link, next: at.after::<O>() }.complete(|call| {
            let (closure, this) = match LoxClass::of(callee.into()) {
                Some(class) => (class.initialiser(), class.instantiate(at.cx).into()),
                None => {
                    callee.as_bound_method().map_or((Some(callee), this), |it| (Some(it.0), it.1))
                }
            };
            let Some(closure) = closure else {
                return (count == 0).then(|| at.go_with::<O>(self.link.dst(), this))?;
            };
            let code = closure.code().filter(|code| usize::from(code.parameters()) == count)?;
            pass(call.frame(), this, self.args.values(at));
            call.enter(closure, code)
        })
    }
}

#[repr(C)]
pub struct CheckedCall<S, L> {
    pub site: Site<L>,
    pub callee: Reg,
    pub this: S,
}

impl<'gc, S: Source<'gc>, L: List<'gc>> Op<'gc> for CheckedCall<S, L> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        match at.get(self.callee).as_instance(Class::Closure) {
            Some(closure) => self.site.enter::<Self>(at, closure, self.this.read(at)),
            None => at.cold::<Self>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        self.site.call::<Self>(at, at.get(self.callee), self.this.read(at))
    }
}

/// A property of an instance or a class, with a cache that remembers only one kind of access.
#[repr(C)]
pub struct Member<'gc> {
    pub cache: Cache<'gc>,
    pub key: PropertyKey<'gc>,
}

impl<'gc> Member<'gc> {
    #[inline(always)]
    fn cached(&self, object: Object<'gc>, access: Access) -> Option<Value<'gc>> {
        self.cache
            .hits(object)
            .then(|| read_data(object, CacheEntry { access, ..self.cache.entry() }))?
    }

    /// The shared cache also has what JavaScript has read from its functions, hence the `class`.
    #[inline(always)]
    fn shared(
        &self,
        at: At<'gc>,
        object: Object<'gc>,
        kind: (Class, Access),
    ) -> Option<Value<'gc>> {
        self.cache.shape.get()?;
        let entry = at.cx.caches.find_shared(object.shape(), self.key.bits())?.entry();
        ((object.class(), entry.access) == kind).then(|| read_data(object, entry))?
    }

    /// The value, and whether it is a method of the object's class.
    #[inline(never)]
    fn find(&self, at: At<'gc>, object: Object<'gc>, kept: Access) -> Option<(Value<'gc>, bool)> {
        let entry =
            resolve::load(at.cx, object, self.key).filter(|it| it.access != Access::Missing)?;
        if entry.access == kept {
            unsafe { self.cache.fill(at.cx, at.frame.code(), entry) };
        }
        Some((read_data(object, entry)?, entry.access == Access::Inherited))
    }
}

/// Reads from an instance, or else a method from a class.
#[repr(C)]
pub struct GetMember<'gc> {
    pub dst: Reg,
    pub object: Reg,
    pub class: Class,
    pub member: Member<'gc>,
}

impl<'gc> Op<'gc> for GetMember<'gc> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        match at.get(self.object).as_object().and_then(|it| self.member.cached(it, Access::Own)) {
            Some(value) => at.give::<Self, T>(self.dst, value),
            None => at.warm::<Self>(),
        }
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let object = at.get(self.object).as_object();
        match object.and_then(|it| self.member.shared(at, it, (self.class, Access::Own))) {
            Some(value) => at.give::<Self, Dispatch>(self.dst, value),
            None => at.cold::<Self>(),
        }
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let object = at.get(self.object).as_instance(self.class)?;
        let (value, is_method) = self.member.find(at, object, Access::Own)?;
        let bound = is_method.then(|| Object::bound_method(at.cx, value, object.into()).into());
        at.go_with::<Self>(self.dst, bound.unwrap_or(value))
    }
}

#[repr(C)]
pub struct Invoke<'gc, L> {
    pub site: Site<L>,
    pub object: Reg,
    pub member: Member<'gc>,
}

impl<'gc, L: List<'gc>> Invoke<'gc, L> {
    #[inline(always)]
    fn enter(&self, at: At<'gc>, method: Value<'gc>) -> Next {
        // A class holds only closures.
        let closure = unsafe { method.object_unchecked() };
        self.site.enter::<Self>(at, closure, at.get(self.object))
    }
}

impl<'gc, L: List<'gc>> Op<'gc> for Invoke<'gc, L> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let object = at.get(self.object).as_object();
        match object.and_then(|it| self.member.cached(it, Access::Inherited)) {
            Some(method) => self.enter(at, method),
            None => at.warm::<Self>(),
        }
    }

    #[inline(always)]
    fn warm(&self, at: At<'gc>) -> Next {
        let object = at.get(self.object).as_object();
        match object.and_then(|it| self.member.shared(at, it, (Class::Plain, Access::Inherited))) {
            Some(method) => self.enter(at, method),
            None => at.cold::<Self>(),
        }
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let object = at.get(self.object).as_instance(Class::Plain)?;
        let (callee, _) = self.member.find(at, object, Access::Inherited)?;
        // A function in a field cannot name its own `this`, and so ignores this one.
        self.site.call::<Self>(at, callee, object.into())
    }
}
