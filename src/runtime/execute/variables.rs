//! Variables outside the registers, closures, and what a function reads from its own frame.

use crate::bytecode::{Capture, CaptureIndex, CaptureList, ConstId, FunctionId, Name, Reg, Src};
use crate::heap::*;
use crate::operations::{self, ArgumentsModel};
use crate::runtime::driver::Flow;
use crate::runtime::{Result, Runtime};

/// Where a variable lives.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Cell(Reg),
    /// A cell or an upvalue among the running closure's captures.
    Captured(CaptureIndex),
    Environment {
        env: Reg,
        depth: u16,
        slot: u16,
    },
}

impl Holder {
    fn slot(self, cx: Ctx<'_>) -> &Slot<'_> {
        let frame = cx.stack.top();
        let found = match self {
            Holder::Cell(cell) => frame.get(cell).as_cell().map(VarCell::slot),
            Holder::Captured(index) => {
                let held = capture(cx, index);
                let upvalue = || Some(held.as_node::<UpvalueData>()?.data().slot());
                held.as_cell().map(VarCell::slot).or_else(upvalue)
            }
            Holder::Environment { env, depth, slot } => {
                frame.get(env).node::<EnvData>().slot(depth, slot)
            }
        };
        found.expect("the compiler names a variable that exists")
    }
}

fn capture(cx: Ctx<'_>, index: CaptureIndex) -> Value<'_> {
    cx.stack.top().callee().capture(index.into()).expect("the verifier has seen the capture")
}

impl Runtime {
    /// The value of the variable `name`, unless that is in its dead zone.
    pub(super) fn initialised(&mut self, value: Handle, name: Name) -> Result<Handle> {
        if value.is_hole() { Err(self.uninitialised(self.name(name))) } else { Ok(value) }
    }

    pub(super) fn load_variable(&mut self, holder: Holder, name: Name) -> Result<Handle> {
        self.initialised(self.enter(|cx| cx.root(holder.slot(cx).get())), name)
    }

    pub(super) fn store_variable(&self, holder: Holder, value: Src) -> Flow {
        let value = self.source(value);
        self.enter(|cx| holder.slot(cx).set(cx, cx.value(value)));
        Flow::Next
    }

    pub(super) fn capture(&self, index: CaptureIndex) -> Handle {
        self.enter(|cx| cx.root(capture(cx, index)))
    }

    pub(in crate::runtime) fn new_cell(&self, value: Handle) -> Handle {
        self.enter(|cx| cx.root(VarCell::new(cx, cx.value(value))))
    }

    pub(super) fn close_upvalues(&self, from: Reg) -> Flow {
        self.enter(|cx| cx.stack.top().close_upvalues(cx, from));
        Flow::Next
    }

    pub(super) fn new_environment(&self, parent: Handle, names: ConstId) -> Handle {
        self.enter(|cx| {
            let program = cx.stack.top().code().program();
            cx.root(operations::new_environment(cx, program, names, cx.value(parent)))
        })
    }

    pub(super) fn copy_environment(&self, env: Handle) -> Handle {
        self.enter(|cx| cx.root(cx.value(env).node::<EnvData>().duplicate(cx)))
    }

    pub(super) fn new_closure(&self, function: FunctionId, list: Option<CaptureList>) -> Handle {
        self.enter(|cx| {
            let (frame, code) = (cx.stack.top(), cx.stack.top().code());
            let sources = list.map_or(&[][..], |list| &code.function().captures[list as usize]);
            let captures = sources.iter().map(|&source| match source {
                Capture::Register(register) => frame.get(register),
                Capture::Outer(index) => capture(cx, index),
                Capture::Upvalue(register) => frame.open_upvalue(cx, register).into(),
            });
            cx.root(Object::closure(cx, code.program().code(cx, function), captures))
        })
    }

    pub(in crate::runtime) fn running_closure(&self) -> Handle {
        self.enter(|cx| cx.root(cx.stack.top().callee()))
    }

    pub(super) fn running_new_target(&self) -> Handle {
        self.enter(|cx| cx.root(cx.stack.top().new_target()))
    }

    pub(super) fn coerce_this(&mut self, this: Handle) -> Result<Handle> {
        if this.is_nullish() { Ok(self.global_object()) } else { self.to_object(this) }
    }

    pub(super) fn new_arguments(&self, sloppy: bool) -> Handle {
        self.enter(|cx| {
            let frame = cx.stack.top();
            let model = ArgumentsModel::new(cx, frame.code().function(), sloppy);
            cx.root(model.instantiate(cx, frame.callee(), frame.arguments()))
        })
    }

    pub(super) fn rest_arguments(&self) -> Handle {
        self.enter(|cx| {
            let frame = cx.stack.top();
            let rest = frame.arguments().iter().copied().skip(frame.code().parameters().into());
            cx.root(Object::array(cx, rest))
        })
    }

    pub(super) fn rest_of_arguments(&self, arguments: Handle, from: u16) -> Handle {
        self.enter(|cx| cx.root(operations::rest_of_arguments(cx, cx.object(arguments), from)))
    }

    pub(super) fn map_argument(
        &self,
        arguments: Handle,
        index: u16,
        holder: Handle,
        slot: u16,
    ) -> Flow {
        self.enter(|cx| {
            operations::map_argument(cx, cx.object(arguments), index, cx.value(holder), slot);
        });
        Flow::Next
    }
}
