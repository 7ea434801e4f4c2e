//! Variables, operators and conditions.
//!
//! A `spare` is a temporary that the code may use for its result, and on the way there. A `dst` may
//! be a variable's register, and so is written last.

use super::Compiler;
use crate::bytecode::{BinaryOp, Instr, Label, Reg, Relation, Src, Test, UnaryOp};
use crate::syntax::Span;
use crate::syntax::lox::ast::*;
use crate::{budget, native_stack};

enum Meaning {
    Arithmetic(BinaryOp),
    /// The relation, and the answer to it that makes the operator true.
    Comparison(Relation, bool),
}

fn meaning(operator: Operator) -> Meaning {
    match operator {
        Operator::Add => Meaning::Arithmetic(BinaryOp::Add),
        Operator::Subtract => Meaning::Arithmetic(BinaryOp::Sub),
        Operator::Multiply => Meaning::Arithmetic(BinaryOp::Mul),
        Operator::Divide => Meaning::Arithmetic(BinaryOp::Div),
        Operator::Less => Meaning::Comparison(Relation::Less, true),
        Operator::LessEqual => Meaning::Comparison(Relation::LessEqual, true),
        Operator::Greater => Meaning::Comparison(Relation::Greater, true),
        Operator::GreaterEqual => Meaning::Comparison(Relation::GreaterEqual, true),
        Operator::Equal => Meaning::Comparison(Relation::StrictEqual, true),
        Operator::NotEqual => Meaning::Comparison(Relation::StrictEqual, false),
    }
}

impl Compiler<'_> {
    /// Evaluates an expression, with no move if it is a constant or is in a register already.
    pub(super) fn value(&mut self, expression: &Expr, spare: Option<Reg>) -> Src {
        native_stack::ensure(|| match expression.kind {
            ExprKind::Nil => Src::Undefined,
            ExprKind::Bool(flag) => Src::Bool(flag),
            ExprKind::Number(number) => self.out.number(number),
            ExprKind::String(text) => Src::Const(self.out.name(text)),
            ExprKind::Variable(name) => Src::Reg(self.read(name, spare)),
            ExprKind::Assign(name, value) => self.assign(name, value),
            ExprKind::Set(object, field, value) => {
                let object = self.operand(object, value.span, spare);
                let (value, name) = (self.value(value, None), self.out.name(field.atom));
                self.out.emit_at(field.span, Instr::SetNamed { object, name, value });
                value
            }
            _ => {
                let dst = self.out.spare_or_temp(spare);
                self.compute(expression, dst);
                Src::Reg(dst)
            }
        })
    }

    pub(super) fn register(&mut self, expression: &Expr, spare: Option<Reg>) -> Reg {
        let value = self.value(expression, spare);
        self.out.in_register(value, spare)
    }

    /// A register whose value outlasts the code in `later`.
    pub(super) fn operand(&mut self, expression: &Expr, later: Span, spare: Option<Reg>) -> Reg {
        let register = self.register(expression, spare);
        self.out.protect(register, later, spare)
    }

    /// Evaluates what `name` is about to be given, in its own register if it has one.
    pub(super) fn value_for(&mut self, name: Name, expression: &Expr) -> Src {
        let home = self.resolution.get(&name).and_then(|&binding| self.out.destination(binding));
        let Some(dst) = home else { return self.value(expression, None) };
        self.compute(expression, dst);
        Src::Reg(dst)
    }

    fn compute(&mut self, expression: &Expr, dst: Reg) {
        let Ok(()) = budget::proceed() else { return };
        let (mark, spare) = (self.out.mark(), self.out.spare(dst));
        native_stack::ensure(|| match expression.kind {
            ExprKind::Variable(name) => self.read_into(name, dst),
            ExprKind::Not(operand) | ExprKind::Negate(operand) => {
                let is_not = matches!(expression.kind, ExprKind::Not(_));
                let op = if is_not { UnaryOp::Not } else { UnaryOp::Negate };
                let a = self.register(operand, spare);
                self.out.emit_at(expression.span, Instr::Unary { op, dst, a });
            }
            ExprKind::Operations(first, rest) => {
                let (a, b, last) = self.last_operands(first, rest, spare);
                self.operate(last, dst, a, b);
            }
            ExprKind::Logical { is_or, operands } => self.logical(is_or, operands, dst),
            ExprKind::Steps(base, steps) => self.steps(base, steps, dst),
            ExprKind::Super(access) => self.super_method(access, dst),
            _ => {
                let value = self.value(expression, spare);
                self.out.copy(dst, value);
            }
        });
        self.out.release(mark);
    }

    pub(super) fn read(&mut self, name: Name, spare: Option<Reg>) -> Reg {
        if let Some(&binding) = self.resolution.get(&name) {
            return self.out.load(binding, spare);
        }
        let dst = self.out.spare_or_temp(spare);
        self.read_into(name, dst);
        dst
    }

    fn read_into(&mut self, name: Name, dst: Reg) {
        if let Some(&binding) = self.resolution.get(&name) {
            return self.out.load_into(binding, dst);
        }
        let (span, name) = (name.span, self.out.name(name.atom));
        self.out.emit_at(span, Instr::GetGlobal { dst, name, quiet: false });
    }

    fn assign(&mut self, name: Name, expression: &Expr) -> Src {
        let value = self.value_for(name, expression);
        match self.resolution.get(&name) {
            Some(&binding) => self.out.store(binding, value),
            None => {
                let (span, name) = (name.span, self.out.name(name.atom));
                self.out.emit_at(span, Instr::SetGlobal { name, value });
            }
        }
        value
    }

    /// Does all the operations but the last, and evaluates the operands of that one.
    fn last_operands<'a>(
        &mut self,
        first: &Expr,
        rest: &'a [Operation<'a>],
        spare: Option<Reg>,
    ) -> (Reg, Src, &'a Operation<'a>) {
        let (last, before) = rest.split_last().expect("there is an operator");
        let spare = if before.is_empty() { spare } else { Some(self.out.spare_or_temp(spare)) };
        let mut a = self.operand(first, rest[0].right.span, spare);
        for operation in before {
            let (dst, mark) = (self.out.spare_or_temp(spare), self.out.mark());
            let b = self.value(&operation.right, None);
            self.operate(operation, dst, a, b);
            self.out.release(mark);
            a = dst;
        }
        (a, self.value(&last.right, None), last)
    }

    fn operate(&mut self, operation: &Operation, dst: Reg, a: Reg, b: Src) {
        let instr = match meaning(operation.operator) {
            Meaning::Arithmetic(op) => Instr::Binary { op, dst, a, b },
            Meaning::Comparison(relation, expect) => Instr::Compare { relation, expect, dst, a, b },
        };
        self.out.emit_at(operation.span, instr);
    }

    fn logical(&mut self, is_or: bool, operands: &[Expr], dst: Reg) {
        let (a, end) = (self.out.scratch(dst), self.out.label());
        self.compute(&operands[0], a);
        for operand in &operands[1..] {
            self.out.emit(Instr::JumpIf { test: Test::Truthy, expect: is_or, a, target: end });
            self.compute(operand, a);
        }
        self.out.bind(end);
        self.out.copy(dst, Src::Reg(a));
    }

    /// Jumps if the truth of `condition` is `expect`.
    pub(super) fn jump_if(&mut self, condition: &Expr, expect: bool, target: Label) {
        let mark = self.out.mark();
        self.out.span = condition.span;
        native_stack::ensure(|| match condition.kind {
            ExprKind::Bool(flag) if flag == expect => self.out.jump(target),
            ExprKind::Bool(_) => {}
            ExprKind::Not(operand) => self.jump_if(operand, !expect, target),
            ExprKind::Logical { is_or, operands: [before @ .., last] } => {
                let past = self.out.label();
                for operand in before {
                    self.jump_if(operand, is_or, if is_or == expect { target } else { past });
                }
                self.jump_if(last, expect, target);
                self.out.bind(past);
            }
            ExprKind::Operations(first, rest @ [.., last])
                if let Meaning::Comparison(relation, holds) = meaning(last.operator) =>
            {
                let ((a, b, _), expect) = (self.last_operands(first, rest, None), holds == expect);
                self.out.emit_at(last.span, Instr::Branch { relation, expect, a, b, target });
            }
            _ => {
                let a = self.register(condition, None);
                self.out.emit(Instr::JumpIf { test: Test::Truthy, expect, a, target });
            }
        });
        self.out.release(mark);
    }
}
