//! Choosing the handlers of comparisons and jumps.

use super::Linker;
use crate::bytecode::{JumpTable, Label, Reg, Relation, Src};
use crate::heap::Cache;
use crate::interp::branches::*;
use crate::interp::dispatch::General;

/// What becomes of a question's answer.
#[derive(Clone, Copy)]
pub enum Answer {
    Jump(Label),
    Keep(Reg),
}

impl<'gc> Linker<'gc> {
    pub(super) fn relation(
        &mut self,
        relation: Relation,
        expect: bool,
        a: Reg,
        b: Src,
        answer: Answer,
    ) {
        match relation {
            Relation::StrictEqual
                if matches!(b, Src::Undefined | Src::Null | Src::Bool(_) | Src::Hole) =>
            {
                self.ask(Is(a, self.constant(b).bits() as u8), expect, answer);
            }
            Relation::StrictEqual => {
                with_source!(self, b, self.ask(Equal::<false, _>(a, b), expect, answer))
            }
            Relation::LooseEqual => {
                with_source!(self, b, self.ask(Equal::<true, _>(a, b), expect, answer))
            }
            Relation::InstanceOf | Relation::In => match (relation, b) {
                (Relation::In, Src::Reg(b)) => self.ask(In(a, b), expect, answer),
                (_, Src::Reg(b)) => self.ask(InstanceOf(a, b, Cache::default()), expect, answer),
                _ => self.emit(General),
            },
            order => {
                with_constant!(WHICH = order, [0 1 2 3], {
                    with_source!(self, b, self.ask(Order::<WHICH, _>(a, b), expect, answer))
                })
            }
        }
    }

    pub(super) fn ask<Q: Question<'gc>>(&mut self, question: Q, expect: bool, answer: Answer) {
        match answer {
            Answer::Keep(dst) => self.emit(Compare { dst, expect, question }),
            Answer::Jump(target) => self.jump_if(question, expect, target),
        }
    }

    pub(super) fn jump_if<Q: Question<'gc>>(&mut self, question: Q, expect: bool, target: Label) {
        if expect {
            self.branch::<Q, true>(question, target)
        } else {
            self.branch::<Q, false>(question, target)
        }
    }

    pub(super) fn branch<Q: Question<'gc>, const EXPECT: bool>(
        &mut self,
        question: Q,
        target: Label,
    ) {
        if target as usize <= self.index() {
            self.emit_jump(Branch::<Q, EXPECT, true> { offset: 0, question }, target);
        } else {
            self.emit_jump(Branch::<Q, EXPECT, false> { offset: 0, question }, target);
        }
    }

    pub(super) fn switch(&mut self, a: Reg, table: &JumpTable) {
        let (from, count) = (self.records.len() as u32, table.targets.len());
        let switch = Switch { otherwise: 0, first: table.first, count: count as u32, a };
        self.emit_jump(switch, self.index() as u32 + 1);
        let first = self.extend(count.div_ceil(2)) * 8;
        let cases = table.targets.iter().enumerate();
        self.jumps.extend(cases.map(|(case, &target)| (first + case * 4, from, target)));
    }
}
