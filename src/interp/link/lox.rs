//! The instructions that get other handlers in Lox.

use super::Linker;
use super::branches::Answer;
use crate::bytecode::{Instr, Name, Reg, Test, UnaryOp};
use crate::heap::{Cache, Class};
use crate::interp::calls::NoThis;
use crate::interp::lox::*;

impl<'gc> Linker<'gc> {
    pub(super) fn lox_instruction(&mut self, instr: Instr) {
        match instr {
            Instr::Unary { op: UnaryOp::Not, dst, a } => {
                self.ask(IsTrue(a), false, Answer::Keep(dst))
            }
            Instr::JumpIf { test: Test::Truthy, expect, a, target } => {
                self.jump_if(IsTrue(a), expect, target);
            }
            Instr::Call { dst, callee, args } => {
                let (link, this) = (self.call_link(dst, args), NoThis);
                with_list!(
                    self,
                    args,
                    self.emit(CheckedCall { site: Site { link, args }, callee, this })
                );
            }
            Instr::CallMethod { dst, callee, this, args } => {
                let (link, args) = (self.call_link(dst, args), self.function.list(args));
                self.emit(CheckedCall { site: Site { link, args }, callee, this });
            }
            Instr::Invoke { dst, object, name, args } => {
                let (link, member) = (self.call_link(dst, args), self.member(name));
                with_list!(
                    self,
                    args,
                    self.emit(Invoke { site: Site { link, args }, object, member })
                );
            }
            Instr::GetNamed { dst, object, name } => {
                self.emit(GetMember {
                    dst,
                    object,
                    class: Class::Plain,
                    member: self.member(name),
                });
            }
            Instr::GetMethod { dst, class: object, name } => {
                self.emit(GetMember {
                    dst,
                    object,
                    class: Class::LoxClass,
                    member: self.member(name),
                });
            }
            shared => self.instruction(shared),
        }
    }

    fn member(&self, name: Name) -> Member<'gc> {
        Member { cache: Cache::default(), key: self.program.key(self.cx, name) }
    }
}
