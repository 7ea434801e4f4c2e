//! Programs and their functions in an image. The compiled units are shared, and count against no VM
//! that is spawned.

use super::{CodeData, ProgramData};
use crate::bytecode::{ConstId, FunctionId, Unit};
use crate::heap::image::Link;
use crate::heap::*;
use std::sync::Arc;

pub struct FrozenProgram {
    unit: Arc<Unit>,
    outer: Link,
    /// The constants that have an identity: the objects of tagged templates.
    objects: Vec<(usize, Link)>,
    /// The deferred functions that have been compiled. Other code is made again when it is wanted.
    compiled: Vec<(usize, Link)>,
    regexps: Vec<((ConstId, ConstId), Link)>,
}

/// The slots whose content `is_kept`, by position.
fn some_of<'gc>(
    slots: &[Slot<'gc>],
    freezer: &mut Freezer<'gc>,
    is_kept: impl Fn(Value<'gc>) -> bool,
) -> Vec<(usize, Link)> {
    let contents = slots.iter().map(Slot::get).enumerate();
    contents.clone().for_each(|(_, value)| freezer.leave_out(value));
    contents.filter(|it| is_kept(it.1)).map(|(at, value)| (at, freezer.link(value))).collect()
}

impl<'gc> Freeze<'gc> for Program<'gc> {
    type Frozen = Box<FrozenProgram>;
    const HAS_FINISH: bool = true;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        let ProgramData { unit, constants, codes, regexps, outer, .. } = self.data();
        let has_moved =
            |code: Value<'gc>| code.as_node().is_some_and(|code: Code| code.program() != self);
        Ok(Box::new(FrozenProgram {
            unit: unit.clone(),
            outer: freezer.need(*outer),
            objects: some_of(constants, freezer, Value::is_object),
            compiled: some_of(codes, freezer, has_moved),
            regexps: regexps.borrow().iter().map(|(&key, &it)| (key, freezer.link(it))).collect(),
        }))
    }

    fn thaw(frozen: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        Program::counted(thawer.cx, frozen.unit.clone(), thawer.value(frozen.outer).as_node(), true)
    }

    fn slots(self, mut visit: impl FnMut(&[Slot<'gc>])) {
        visit(std::slice::from_ref(&self.owner));
    }

    fn finish(self, frozen: &Self::Frozen, thawer: &Thawer<'gc>) {
        let cx = thawer.cx;
        for (slots, kept) in [(&self.constants, &frozen.objects), (&self.codes, &frozen.compiled)] {
            kept.iter().for_each(|&(at, link)| slots[at].set(cx, thawer.value(link)));
        }
        for &(literal, model) in &frozen.regexps {
            self.keep_model(cx, literal, thawer.value(model).as_object().expect("a regexp"));
        }
    }
}

pub struct FrozenCode {
    program: Link,
    closure_shape: Link,
    id: FunctionId,
    /// Whether its program lists it. That of a deferred function's body does not.
    is_listed: bool,
}

impl<'gc> Freeze<'gc> for Code<'gc> {
    type Frozen = FrozenCode;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<FrozenCode> {
        let CodeData { closure_shape, linked, .. } = self.data();
        linked.get().iter().flat_map(|it| &it.held).for_each(|&value| freezer.leave_out(value));
        Ok(FrozenCode {
            program: freezer.need(self.program()),
            closure_shape: freezer.need(*closure_shape),
            id: self.id(),
            is_listed: self.program().codes[self.id() as usize].get() == self.into(),
        })
    }

    #[inline]
    fn thaw(frozen: &FrozenCode, thawer: &Thawer<'gc>) -> Self {
        let program: Program = thawer.node(frozen.program);
        let code = Code::with_shape(thawer.cx, program, frozen.id, |_, _| {
            thawer.node(frozen.closure_shape)
        });
        if frozen.is_listed {
            program.codes[frozen.id as usize].set(thawer.cx, code);
        }
        code
    }
}
