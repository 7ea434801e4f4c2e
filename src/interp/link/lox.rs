//! The instructions that get other handlers in Lox.

use super::Linker;
use super::branches::Answer;
use crate::bytecode::{Instr, Name, Reg, Relation, Src, Test, UnaryOp};
use crate::heap::{Cache, Class, SiteCache};
use crate::interp::branches::Order;
use crate::interp::calls::NoThis;
use crate::interp::lox::*;
use crate::interp::properties::SetNamed;
use crate::operations::resolve::GlobalScope;

impl<'gc> Linker<'gc> {
    pub(super) fn lox_instruction(&mut self, instr: Instr) {
        match instr {
            Instr::Unary { op: UnaryOp::Not, dst, a } => {
                self.ask(IsTrue(a), false, Answer::Keep(dst))
            }
            Instr::JumpIf { test: Test::Truthy, expect, a, target } => {
                self.jump_if(IsTrue(a), expect, target);
            }
            Instr::Binary { op, dst, a, b } => with_constant!(OP = op, [0 1 2 3], {
                with_source!(self, b, self.emit(Arithmetic::<OP, _> { dst, a, b }))
            }),
            Instr::Compare { relation, expect, dst, a, b } => {
                self.lox_relation(relation, expect, a, b, Answer::Keep(dst))
            }
            Instr::Branch { relation, expect, a, b, target } => {
                self.lox_relation(relation, expect, a, b, Answer::Jump(target))
            }
            Instr::GetGlobal { dst, name, .. } => self.get_global(GlobalScope::Lox, dst, name),
            Instr::SetGlobal { name, value } => self.set_global(GlobalScope::Lox, name, value),
            Instr::SetNamed { object, name, value } => {
                let (cache, key) = (SiteCache::default(), self.program.key(self.cx, name));
                with_source!(self, value, {
                    self.emit(SetField(SetNamed { object, value, cache, key }))
                });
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

    fn lox_relation(&mut self, relation: Relation, expect: bool, a: Reg, b: Src, answer: Answer) {
        if relation == Relation::StrictEqual {
            return self.relation(relation, expect, a, b, answer);
        }
        with_constant!(WHICH = relation, [0 1 2 3], {
            with_source!(self, b, self.ask(OfNumbers(Order::<WHICH, _>(a, b)), expect, answer))
        })
    }

    fn member(&self, name: Name) -> Member<'gc> {
        Member { cache: Cache::default(), key: self.program.key(self.cx, name) }
    }
}
