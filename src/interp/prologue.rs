//! What a function reads from its own frame: itself, `new.target`, `this` and its arguments.

use super::dispatch::*;
use crate::bytecode::Reg;
use crate::heap::*;
use crate::operations::{ArgumentsModel, map_argument, rest_of_arguments};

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
    pub model: ArgumentsModel<'gc>,
}

impl<'gc> Op<'gc> for Arguments<'gc> {
    fn cold(&self, at: At<'gc>) -> Option<Go<'gc>> {
        let arguments =
            self.model.instantiate(at.cx, at.frame.callee(), unsafe { at.frame.arguments() });
        at.go_with::<Self>(self.dst, arguments)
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
        map_argument(at.cx, arguments, self.index, holder, self.slot);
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
            None => Object::array(
                at.cx,
                unsafe { at.frame.arguments() }.iter().copied().skip(self.from.into()),
            ),
            Some(arguments) => rest_of_arguments(at.cx, at.get(arguments).as_object()?, self.from),
        };
        at.go_with::<Self>(self.dst, rest)
    }
}
