//! The calls that are under way, and their registers.

use super::Place;
use super::variables::{Holder, describe};
use crate::bytecode::{Instr, Language, Reg, StepKind};
use crate::heap::{self, Code, Ctx, FramePosition, FrameView};
use crate::{Context, Error, Result};
use serde::Serialize;

/// One call of a script's function. Builtins have none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CallFrame {
    /// Empty for an anonymous function or the top level.
    pub function: String,
    /// The statement that it is about to run, or the call that it waits for.
    pub place: Place,
    /// Where its function starts.
    pub start: Place,
}

/// A register that its frame may read again, or that holds a variable in scope.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Register {
    /// As in the disassembly, where 0 is `this`.
    pub number: u16,
    /// The variable that it holds. It has none if it holds an intermediate value.
    pub variable: Option<String>,
    /// A short description of what is in it.
    pub text: String,
    /// Whether closures reach it through an upvalue that is still open.
    pub is_open_upvalue: bool,
}

/// A frame that stands at an instruction.
#[derive(Clone, Copy)]
pub(super) struct Activation<'gc> {
    frame: FrameView<'gc>,
    position: FramePosition,
    pub index: u32,
}

impl<'gc> Activation<'gc> {
    /// The newest first.
    fn all(cx: Ctx<'gc>) -> impl Iterator<Item = Self> {
        cx.stack.frames().filter_map(|(frame, position)| {
            Some(Activation { frame, position, index: position.index()? })
        })
    }

    pub fn nth(cx: Ctx<'gc>, depth: usize) -> Result<Self> {
        Self::all(cx)
            .nth(depth)
            .ok_or_else(|| Error::host(format_args!("there is no frame {depth}")))
    }

    pub fn code(self) -> Code<'gc> {
        self.frame.code()
    }

    pub fn callee(self) -> heap::Object<'gc> {
        self.frame.callee()
    }

    /// In rising order. Any other may hold dangling bits.
    pub fn live_registers(self) -> Vec<Reg> {
        let mut live = Vec::new();
        self.code().live_registers(self.position, |register| live.push(register));
        live
    }

    /// `register` must be live.
    pub fn get(self, register: Reg) -> heap::Value<'gc> {
        self.frame.get(register)
    }

    pub fn set(self, register: Reg, value: heap::Value<'gc>) {
        self.frame.set(register, value);
    }

    pub fn has_open_upvalue(self, cx: Ctx<'gc>, register: Reg) -> bool {
        self.frame.has_open_upvalue(cx, register)
    }

    fn has_catch(self) -> bool {
        let (code, mut index) = (self.code(), self.index);
        // A `finally` throws again, to the handler around it.
        while let Some(handler) = code.handler_at(index) {
            index = handler.target;
            let mut clause = code.function().code[index as usize..].iter();
            let first = clause.find(|instr| !matches!(instr, Instr::Checkpoint { .. }));
            if first == Some(&Instr::Step { kind: StepKind::Catch }) {
                return true;
            }
        }
        false
    }

    fn register(self, cx: Ctx<'gc>, number: Reg) -> Register {
        let (code, content) = (self.code(), self.get(number));
        let scopes = code.function().variables.stepping.iter().flat_map(|it| &it.scopes);
        let mut variables =
            scopes.filter(|it| it.code.contains(&self.index)).flat_map(|it| &it.variables);
        let variable = variables.rfind(|it| it.register == number);
        let text = match Holder::of(content) {
            Holder::Cell(slot) => format!("cell of {}", describe(cx, code.language, slot.get())),
            _ => describe(cx, code.language, content),
        };
        Register {
            number,
            variable: variable.map(|it| code.program().unit.name(it.name)),
            text,
            is_open_upvalue: self.has_open_upvalue(cx, number),
        }
    }
}

pub(super) fn top_position(cx: Ctx<'_>) -> Option<(Code<'_>, u32)> {
    Activation::all(cx).next().map(|top| (top.code(), top.index))
}

pub(super) fn top_coroutine(cx: Ctx<'_>) -> Option<heap::Value<'_>> {
    Activation::all(cx).next()?.frame.coroutine().map(heap::Value::from)
}

pub(super) fn will_catch(cx: Ctx<'_>) -> bool {
    Activation::all(cx).any(Activation::has_catch)
}

impl Context {
    /// The newest `limit` calls, the newest first. Other methods take an index into this list.
    pub fn call_frames(&mut self, limit: usize) -> Vec<CallFrame> {
        let found: Vec<_> = self.runtime_mut().enter(|cx| {
            let frames = Activation::all(cx).take(limit);
            frames.map(|it| (it.code().program().unit.clone(), it.code().id(), it.index)).collect()
        });
        let scripts = &mut self.engine().scripts;
        let frames = found.into_iter().map(|(unit, id, index)| {
            let (script, function) = (scripts.of(&unit), &unit.functions[id as usize]);
            CallFrame {
                function: unit.name(function.name),
                place: script.place(function.spans[index as usize].start),
                start: script.place(function.span.start),
            }
        });
        frames.collect()
    }

    /// The live registers of one of [`call_frames`](Self::call_frames).
    pub fn registers(&mut self, frame: usize) -> Result<Vec<Register>> {
        self.enter(|rt| {
            rt.enter(|cx| {
                let frame = Activation::nth(cx, frame)?;
                Ok(frame.live_registers().into_iter().map(|it| frame.register(cx, it)).collect())
            })
        })
    }

    pub(crate) fn language_of_frame(&mut self, frame: usize) -> Result<Language> {
        self.runtime_mut().enter(|cx| Activation::nth(cx, frame).map(|it| it.code().language))
    }
}
