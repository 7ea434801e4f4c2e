//! Cells, captures, upvalues, environments and globals, and what a frame holds of its own call.

use super::{Builder, Built};
use crate::bytecode::{Capture, Instr, Name, Reg};
use crate::heap::{Core, INLINE_CAPTURES, Link, Value, offsets};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::types::Types;

// Where a frame's header keeps its words.
pub(super) const NEW_TARGET: Slot = -5;
pub(super) const SUBJECT: Slot = -4;
pub(super) const LINK: Slot = -2;
pub(super) const CALLEE: Slot = -1;

impl Builder<'_, '_> {
    pub(super) fn variable_instruction(&mut self, instr: Instr) -> Built<()> {
        let (dst, value) = match instr {
            Instr::NewCell { dst, value } => {
                let value = self.source(value);
                (dst, self.new_virtual(Template::Cell, vec![value]))
            }
            Instr::GetCell { dst, .. }
            | Instr::GetCaptureCell { dst, .. }
            | Instr::GetUpvalue { dst, .. }
            | Instr::GetEnv { dst, .. } => {
                let value = match self.holder(instr) {
                    Ok(at) => self.load_variable(at),
                    Err(cell) => self.virtual_field(cell, 0).unwrap_or(cell),
                };
                self.refuse(value, Types::HOLE)?;
                (dst, value)
            }
            Instr::SetCell { value, .. }
            | Instr::SetCaptureCell { value, .. }
            | Instr::SetUpvalue { value, .. }
            | Instr::SetEnv { value, .. } => {
                let value = self.source(value);
                if !self.holder(instr).is_err_and(|cell| self.set_virtual(cell, None, 0, value))
                    && let Ok(at) = self.holder(instr)
                {
                    self.store_value(at, value);
                }
                return Ok(());
            }
            Instr::GetCapture { dst, index } => (dst, self.capture(index)),
            Instr::CloseUpvalues { from } => {
                self.close_upvalues(from);
                return Ok(());
            }
            Instr::GetGlobal { dst, name, .. } => {
                let Some(at) = self.global(name, false) else { return self.step() };
                (dst, self.load_variable(at))
            }
            Instr::SetGlobal { name, value } => {
                let Some(at) = self.global(name, true) else { return self.step() };
                let value = self.source(value);
                self.store_value(at, value);
                return Ok(());
            }
            Instr::Closure { dst, function, captures } => {
                let code = self.mention(self.scope().code.program().code(self.cx, function));
                let sources = self.scope().function().captures[captures as usize].iter();
                let captures = sources.map(|&source| self.captured(source)).collect();
                (dst, self.new_virtual(Template::Closure { code }, captures))
            }
            Instr::Lifted { dst, function } => {
                let code = self.scope().code;
                let Some(closure) = code.lifted(code.program().code(self.cx, function)) else {
                    return self.step();
                };
                (dst, self.constant(closure))
            }
            Instr::GetCallee { dst } => (dst, self.callee()),
            Instr::GetNewTarget { dst } => (dst, self.new_target()),
            Instr::CoerceThis { this } => (this, self.coerce_this(this)?),
            _ => return self.step(),
        };
        self.give(dst, Ok(value))
    }

    fn header_word(&mut self, word: Slot, repr: Repr, types: Types) -> Id {
        match self.scope().base {
            0 => self.pure(Op::LoadSlot(word), repr, types),
            base => self.resolve(self.state.slots[(base + word) as usize]),
        }
    }

    fn callee(&mut self) -> Id {
        let callee = self.header_word(CALLEE, Repr::Word, Types::NONE);
        if self.is_inlined() {
            return callee;
        }
        let tag = self.word((offsets::OBJECT_TAG) as usize);
        self.pure(Op::Binary(Binary::Or, callee, tag), Repr::Tagged, Types::OBJECT)
    }

    fn new_target(&mut self) -> Id {
        let (target, undefined) =
            (self.header_word(NEW_TARGET, Repr::Tagged, Types::OBJECT), self.undefined());
        if self.is_inlined() {
            return if target == Id::NONE { undefined } else { target };
        }
        let flag = self.word(Link::flag_bits(Link::CONSTRUCT) as usize);
        let (link, none) = (self.header_word(LINK, Repr::Word, Types::NONE), self.word(0));
        let constructs = self.binary(Binary::And, link, flag);
        let is_call = self.compare(Condition::Equal, constructs, none);
        self.pure(
            Op::Select(is_call, undefined, target),
            Repr::Tagged,
            Types::OBJECT | Types::UNDEFINED,
        )
    }

    fn coerce_this(&mut self, register: Reg) -> Built<Id> {
        let this = self.get(register);
        let seen = self.expected(this, 0);
        if !seen.is_within(Types::OBJECT | Types::NULLISH) {
            return self.step_for(Some(register));
        }
        if seen == Types::OBJECT {
            return self.expect(this, seen).map(|()| this);
        }
        let is_object = self.is(this, Types::OBJECT);
        self.either(
            is_object,
            |_| Ok(this),
            |builder| {
                builder.expect(this, Types::NULLISH)?;
                Ok(builder.constant(builder.cx.core(Core::Global)))
            },
        )
    }

    pub(super) fn arguments(&mut self, is_sloppy: bool) -> Id {
        let mut fields = vec![self.callee()];
        fields.extend(&self.scope().arguments);
        self.new_virtual(Template::Arguments { is_sloppy }, fields)
    }

    fn capture(&mut self, index: u16) -> Id {
        let (callee, index) =
            (self.header_word(CALLEE, Repr::Word, Types::NONE), usize::from(index));
        if let Some(value) = self.virtual_field(callee, index) {
            return value;
        }
        if let Some(value) = self.known(callee).and_then(|it| it.as_object()?.capture(index)) {
            return self.constant(value);
        }
        let closure = if self.is_inlined() { self.address(callee) } else { callee };
        let offset = offsets::CAPTURES + 8 * index.min(INLINE_CAPTURES) as i32;
        let value = self.load(word_at(Field::Fixed, closure, offset), Repr::Tagged, Types::ANY);
        let Some(index) = index.checked_sub(INLINE_CAPTURES) else { return value };
        let at = self.environment_slot(value, 0, index);
        self.load(Location { field: Field::Fixed, ..at }, Repr::Tagged, Types::ANY)
    }

    fn captured(&mut self, source: Capture) -> Id {
        match source {
            Capture::Register(register) => self.get(register),
            Capture::Outer(index) => self.capture(index),
            Capture::Upvalue(register) => {
                let args = [self.effect(Op::SlotAddress(0)), self.word(register.into())];
                self.helper(helpers::open_upvalue as _, &args, Types::INTERNAL)
            }
        }
    }

    pub(super) fn close_upvalues(&mut self, from: Reg) {
        let args = [self.effect(Op::SlotAddress(self.scope().base)), self.word(from.into())];
        self.helper(helpers::close_upvalues as _, &args, Types::NONE);
        self.forget(|field| matches!(field, Field::Other | Field::Variable));
        self.state.resume = None;
    }

    /// Where the variable that `instr` names is, or else the virtual cell that has it.
    fn holder(&mut self, instr: Instr) -> Result<Location, Id> {
        let cell = match instr {
            Instr::GetCell { cell, .. } | Instr::SetCell { cell, .. } => self.get(cell),
            Instr::GetCaptureCell { index, .. } | Instr::SetCaptureCell { index, .. } => {
                self.capture(index)
            }
            Instr::GetUpvalue { index, .. } | Instr::SetUpvalue { index, .. } => {
                let upvalue = self.capture(index);
                let at = word_at(Field::Other, self.address(upvalue), offsets::UPVALUE_LOCATION);
                return Ok(word_at(Field::Variable, self.load(at, Repr::Word, Types::NONE), 0));
            }
            Instr::GetEnv { env, depth, slot, .. } | Instr::SetEnv { env, depth, slot, .. } => {
                let env = self.get(env);
                return Ok(self.environment_slot(env, depth, slot.into()));
            }
            other => unreachable!("{other:?} names no variable"),
        };
        match self.as_virtual(cell) {
            Some(_) => Err(cell),
            None => Ok(word_at(Field::Variable, self.address(cell), 0)),
        }
    }

    fn environment_slot(&mut self, env: Id, depth: u16, slot: usize) -> Location {
        let mut env = self.address(env);
        for _ in 0..depth {
            env =
                self.load(word_at(Field::Fixed, env, offsets::ENV_PARENT), Repr::Word, Types::NONE);
        }
        let slots =
            self.load(word_at(Field::Fixed, env, offsets::ENV_SLOTS), Repr::Word, Types::NONE);
        word_at(Field::Variable, slots, 8 * slot as i32)
    }

    fn global(&mut self, name: Name, for_store: bool) -> Option<Location> {
        let key = self.key_of(name);
        let (address, holders) =
            helpers::global_address(self.cx, self.scope().code.language, key, for_store)?;
        holders.into_iter().for_each(|holder| self.watch(holder));
        Some(word_at(Field::Property(key.bits()), self.word(address), 0))
    }

    /// Loads a value. If its address is fixed, what lies there now is a guess at it.
    pub(super) fn load_variable(&mut self, at: Location) -> Id {
        let types = if at.field == Field::Variable { Types::ANY } else { Types::VALUE };
        let value = self.load(at, Repr::Tagged, types);
        if let Some(address) = self.graph.constant(at.base) {
            let present: Value = helpers::peek(self.cx, address as usize + at.offset as usize);
            self.guesses.insert(value, present);
        }
        value
    }
}

pub(super) fn word_at(field: Field, base: Id, offset: i32) -> Location {
    Location { field, width: Width::I64, base, offset, index: None }
}
