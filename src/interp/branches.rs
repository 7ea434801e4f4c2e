//! Comparisons and jumps. A record that jumps starts with its offset, which the linker fills in.

use super::dispatch::*;
use crate::bytecode::{Reg, Relation, TypeName};
use crate::heap::{Cache, Value};
use crate::operations::{equals, inherits, quick_equals, relate, resolve};

/// A question about the machine's state, which both a branch and a comparison can ask.
pub trait Question<'gc>: 'gc {
    /// The answer, if it needs no call.
    fn quick(&self, at: At<'gc>) -> Option<bool>;

    /// The answer, if it needs no script.
    #[inline(always)]
    fn careful(&self, _: At<'gc>) -> Option<bool> {
        None
    }
}

#[repr(C)]
pub struct Branch<Q, const EXPECT: bool, const BACK: bool> {
    pub offset: i32,
    pub question: Q,
}

impl<'gc, Q: Question<'gc>, const EXPECT: bool, const BACK: bool> Op<'gc>
    for Branch<Q, EXPECT, BACK>
{
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let Some(answer) = self.question.quick(at) else { return at.cold::<Self>() };
        if answer == EXPECT {
            // Keeps the two ways apart, so that the processor predicts each by itself.
            std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
            return at.jump::<BACK>(self.offset);
        }
        at.next::<Self, T>()
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        if self.question.careful(at)? != EXPECT {
            return at.go_on::<Self>();
        }
        Some(if BACK && let Err(poll) = at.tick() { poll } else { at.go_by(self.offset) })
    }
}

#[repr(C)]
pub struct Compare<Q> {
    pub dst: Reg,
    pub expect: bool,
    pub question: Q,
}

impl<'gc, Q: Question<'gc>> Op<'gc> for Compare<Q> {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        match self.question.quick(at) {
            Some(answer) => at.give::<Self, T>(self.dst, Value::bool(answer == self.expect)),
            None => at.cold::<Self>(),
        }
    }

    #[inline(always)]
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.dst, Value::bool(self.question.careful(at)? == self.expect))
    }
}

pub const ORDERS: [Relation; 4] =
    [Relation::Less, Relation::LessEqual, Relation::Greater, Relation::GreaterEqual];

pub struct Order<const WHICH: usize, S>(pub Reg, pub S);

impl<const WHICH: usize, S> Order<WHICH, S> {
    #[inline(always)]
    fn holds<N: PartialOrd>(a: N, b: N) -> bool {
        match ORDERS[WHICH] {
            Relation::Less => a < b,
            Relation::LessEqual => a <= b,
            Relation::Greater => a > b,
            _ => a >= b,
        }
    }
}

impl<'gc, const WHICH: usize, S: Source<'gc>> Question<'gc> for Order<WHICH, S> {
    #[inline(always)]
    fn quick(&self, at: At<'gc>) -> Option<bool> {
        let (a, b) = (at.get(self.0), self.1.read(at));
        match Value::both_int(a, b) {
            Some((a, b)) => Some(Self::holds(a, b)),
            None => Some(Self::holds(a.as_number()?, b.as_number()?)),
        }
    }

    #[inline(always)]
    fn careful(&self, at: At<'gc>) -> Option<bool> {
        relate(at.cx, ORDERS[WHICH], at.get(self.0), self.1.read(at))
    }
}

pub struct Equal<const LOOSE: bool, S>(pub Reg, pub S);

impl<'gc, const LOOSE: bool, S: Source<'gc>> Question<'gc> for Equal<LOOSE, S> {
    #[inline(always)]
    fn quick(&self, at: At<'gc>) -> Option<bool> {
        quick_equals::<LOOSE>(at.get(self.0), self.1.read(at))
    }

    #[inline(always)]
    fn careful(&self, at: At<'gc>) -> Option<bool> {
        equals::<LOOSE>(at.cx, at.get(self.0), self.1.read(at))
    }
}

/// Strict equality with `undefined`, `null`, a boolean or the hole, by the low bits that name it.
pub struct Is(pub Reg, pub u8);

impl<'gc> Question<'gc> for Is {
    #[inline(always)]
    fn quick(&self, at: At<'gc>) -> Option<bool> {
        Some(at.get(self.0).bits() ^ u64::from(self.1) == Value::UNDEFINED.bits())
    }
}

macro_rules! tests {
    ($($name:ident: $test:expr;)*) => {$(
        pub struct $name(pub Reg);

        impl<'gc> Question<'gc> for $name {
            #[inline(always)]
            fn quick(&self, at: At<'gc>) -> Option<bool> {
                Some($test(at.get(self.0)))
            }
        }
    )*};
}

tests! {
    Truthy: Value::is_truthy;
    Nullish: Value::is_nullish;
    IsObject: Value::is_object;
}

pub struct HasType(pub Reg, pub TypeName);

impl<'gc> Question<'gc> for HasType {
    #[inline(always)]
    fn quick(&self, at: At<'gc>) -> Option<bool> {
        Some(at.get(self.0).type_name() == self.1)
    }
}

pub struct Always;

impl<'gc> Question<'gc> for Always {
    #[inline(always)]
    fn quick(&self, _: At<'gc>) -> Option<bool> {
        Some(true)
    }
}

/// The cache holds the slot of `prototype`, in a function with the usual `Symbol.hasInstance`.
pub struct InstanceOf<'gc, S>(pub Reg, pub S, pub Cache<'gc>);

impl<'gc, S: Source<'gc>> Question<'gc> for InstanceOf<'gc, S> {
    #[inline(always)]
    fn quick(&self, at: At<'gc>) -> Option<bool> {
        let class = self.1.read(at).as_object().filter(|&class| self.2.hits(class))?;
        let wanted = unsafe { class.slot_address(self.2.slot.get().into()).read() };
        inherits(at.get(self.0), wanted)
    }

    #[inline(always)]
    fn careful(&self, at: At<'gc>) -> Option<bool> {
        let entry = resolve::instance_test(at.cx, self.1.read(at).as_object()?)?;
        unsafe { self.2.fill(at.cx, at.frame.code(), entry) };
        self.quick(at)
    }
}

pub struct In<S>(pub Reg, pub S);

impl<'gc, S: Source<'gc>> Question<'gc> for In<S> {
    #[inline(always)]
    fn quick(&self, _: At<'gc>) -> Option<bool> {
        None
    }

    #[inline(always)]
    fn careful(&self, at: At<'gc>) -> Option<bool> {
        relate(at.cx, Relation::In, at.get(self.0), self.1.read(at))
    }
}

/// `count` offsets follow the record.
#[repr(C)]
pub struct Switch {
    pub otherwise: i32,
    pub first: i32,
    pub count: u32,
    pub a: Reg,
}

impl Switch {
    #[inline(always)]
    fn offset(&self, at: At<'_>, value: Value<'_>) -> i32 {
        match value.as_int().map(|int| int.wrapping_sub(self.first) as u32) {
            Some(case) if case < self.count => unsafe {
                at.after::<Self>().cast::<i32>().add(case as usize).read()
            },
            _ => self.otherwise,
        }
    }
}

impl<'gc> Op<'gc> for Switch {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        let value = at.get(self.a);
        if value.as_double().is_some() {
            return at.cold::<Self>();
        }
        at.jump::<false>(self.offset(at, value))
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        Some(at.go_by(self.offset(at, Value::number(at.get(self.a).as_number()? + 0.0))))
    }
}

pub struct Checkpoint(pub u16);

impl<'gc> Op<'gc> for Checkpoint {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        if at.cx.meter.spend(self.0.into()) {
            std::hint::cold_path();
            return At { pc: at.after::<Self>(), ..at }.exit(Exit::Settle);
        }
        at.next::<Self, T>()
    }
}
