//! What a function reads from its own frame: itself, `new.target`, `this` and its arguments.

use super::dispatch::*;
use crate::bytecode::Reg;
use crate::heap::*;

pub struct GetCallee(pub Reg);

impl<'gc> Op<'gc> for GetCallee {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        at.give::<Self, T>(self.0, at.frame.callee())
    }
}

pub struct GetNewTarget(pub Reg);

impl<'gc> Op<'gc> for GetNewTarget {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        at.give::<Self, T>(
            self.0,
            at.frame.link().has(Link::CONSTRUCT).then(|| at.frame.new_target()),
        )
    }
}

pub struct CoerceThis(pub Reg);

impl<'gc> Op<'gc> for CoerceThis {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        if at.get(self.0).is_object() { at.next::<Self, T>() } else { at.cold::<Self>() }
    }

    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        at.go_with::<Self>(self.0, at.get(self.0).is_nullish().then(|| at.cx.core(Core::Global))?)
    }
}

pub struct Arguments<'gc> {
    pub dst: Reg,
    pub class: Class,
    pub shape: Shape<'gc>,
    /// The accessor that guards `callee` in strict code, or else the hole.
    pub guard: Value<'gc>,
    pub values: Value<'gc>,
}

impl<'gc> Op<'gc> for Arguments<'gc> {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let passed = at.frame.arguments();
        let callee = self.guard.present().unwrap_or(at.frame.callee().into());
        let properties = [Value::int(passed.len() as i32), callee, self.values];
        at.go_with::<Self>(
            self.dst,
            Object::with_elements(
                at.cx,
                self.class,
                self.shape,
                &properties,
                passed.iter().copied(),
                0,
            ),
        )
    }
}

pub struct MapArgument {
    pub arguments: Reg,
    pub index: u16,
    pub holder: Reg,
    pub slot: u16,
}

impl<'gc> Op<'gc> for MapArgument {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let (arguments, holder) =
            (at.get(self.arguments).as_instance(Class::MappedArguments)?, at.get(self.holder));
        if usize::from(self.index) < arguments.dense_count() {
            let alias = holder
                .as_node()
                .map(|env| Ref::allocate(at.cx, AliasData { env, slot: self.slot }).into());
            arguments.set_element(at.cx, self.index.into(), alias.unwrap_or(holder));
        }
        at.go_on::<Self>()
    }
}

/// The arguments from `from` on: those of the frame, or those in an `arguments` object.
pub struct Rest {
    pub dst: Reg,
    pub arguments: Option<Reg>,
    pub from: u16,
}

impl<'gc> Op<'gc> for Rest {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let rest = match self.arguments {
            None => {
                Object::array(at.cx, at.frame.arguments().iter().copied().skip(self.from.into()))
            }
            Some(arguments) => {
                let arguments = at.get(arguments).as_object()?;
                Object::array(at.cx, arguments.dense(self.from.into()..arguments.dense_count()))
            }
        };
        at.go_with::<Self>(self.dst, rest)
    }
}
