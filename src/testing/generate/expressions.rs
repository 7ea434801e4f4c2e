//! Expressions of a given type.

use super::Generator;
use crate::testing::tree::{
    Binding, Expression, Field, Function, Resumption, Statement, Type, VariableId,
};

const MAX_DEPTH: usize = 2;

impl Generator<'_, '_> {
    /// The whole operand of a statement.
    pub(super) fn operand(&mut self, kind: Type) -> Expression {
        self.expression(kind, MAX_DEPTH)
    }

    /// What a function returns at its end. An integer often depends on a captured variable.
    pub(super) fn result(&mut self, kind: Type) -> Expression {
        let choice = self.below(4);
        let watched = if choice == 1 { Type::Item } else { Type::Int };
        let mut captured = self.scopes.visible(watched);
        captured.retain(|&id| self.scopes.is_outer(id));
        captured.truncate(2);
        if kind != Type::Int || choice == 0 || captured.is_empty() {
            return self.operand(kind);
        }
        let mut value = Expression::Read(self.use_one_of(captured));
        if watched == Type::Item {
            value = Expression::Get(value.into(), Field::Id);
        }
        Expression::Sum(value.into(), self.expression(kind, 1).into())
    }

    /// A variable, or a value with no parts.
    pub(super) fn leaf(&mut self, kind: Type) -> Expression {
        match self.below(6) {
            0 => Expression::Blank(kind),
            1 if kind == Type::Int => Expression::Int(self.below(10) as u32),
            _ => Expression::Read(self.use_one_of(self.scopes.visible(kind))),
        }
    }

    /// A variable to assign. There is a global of each type that is asked for.
    pub(super) fn target(&mut self, kind: Type) -> VariableId {
        let mut choices = self.scopes.visible(kind);
        let must_escape = kind != Type::Int && self.one_in(2);
        choices.retain(|&id| {
            self.scopes.is_assignable(id)
                && (!must_escape || self.scopes.binding(id) == Binding::Global)
        });
        self.use_one_of(choices)
    }

    /// A function over an integer that changes once the function is made, and is then read by it.
    pub(super) fn watcher(&mut self, watched: VariableId) -> Function {
        self.function_with(Type::Action, |this| {
            // Its parameter may hide the variable.
            if this.scopes.visible(Type::Int).contains(&watched) {
                this.scopes.note_use(watched);
                this.block.push(Statement::Print(Expression::Read(watched)));
            }
        })
    }

    /// Changes an integer variable.
    pub(super) fn update(&mut self) -> Expression {
        if self.one_in(3) {
            let target = self.target(Type::Int);
            let sum = Expression::Sum(Expression::Read(target).into(), self.leaf(Type::Int).into());
            return Expression::Assign(target, sum.into());
        }
        let mut choices = self.scopes.visible(Type::Int);
        choices.retain(|&id| self.scopes.binding(id) != Binding::Const);
        if choices.iter().any(|&id| self.scopes.is_captured(id)) && !self.one_in(4) {
            choices.retain(|&id| self.scopes.is_captured(id));
        }
        Expression::Increment(self.use_one_of(choices))
    }

    /// Favours the variables that would be captured, and shuns recursion, which uses up the calls
    /// of a job.
    fn use_one_of(&mut self, mut choices: Vec<VariableId>) -> VariableId {
        let recursive = choices.iter().filter(|id| self.defining.contains(id)).count();
        if (1..choices.len()).contains(&recursive) && !self.one_in(4) {
            choices.retain(|id| !self.defining.contains(id));
        }
        if choices.iter().any(|&id| self.scopes.is_outer(id)) && self.one_in(2) {
            choices.retain(|&id| self.scopes.is_outer(id));
        }
        let id = self.pick(&choices);
        self.scopes.note_use(id);
        id
    }

    fn expression(&mut self, kind: Type, depth: usize) -> Expression {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(kind) };
        let part = |this: &mut Self, kind| Box::new(this.expression(kind, depth));
        match (kind, self.below(12)) {
            (Type::Int, 2..=4) => Expression::Sum(part(self, Type::Int), part(self, Type::Int)),
            (Type::Int, 5 | 6) => Expression::Call(part(self, Type::Action), part(self, Type::Int)),
            (Type::Int, 7 | 8) => Expression::Get(part(self, Type::Item), Field::Id),
            (Type::Int, 9) => self.update(),
            (Type::Int, 10 | 11) if self.is_javascript() => {
                let how = if self.one_in(5) { Resumption::Return } else { Resumption::Next };
                Expression::Resume(part(self, Type::Generator), how)
            }
            (Type::Item, 3) if self.is_javascript() && self.can_nest() => {
                Expression::Construct(self.callee(Type::Class).into())
            }
            (Type::Item, 4..=9) => Expression::NewItem(part(self, Type::Action)),
            (Type::Item, 10 | 11) => Expression::Get(part(self, Type::Item), Field::Link),
            (Type::Action, 4 | 5) => Expression::Get(part(self, Type::Item), Field::Run),
            (Type::Action, 6..=9) if self.can_nest() => self.closure(Type::Action),
            (Type::Action, 10 | 11) if self.can_nest() => {
                Expression::Call(self.callee(Type::Maker).into(), part(self, Type::Item))
            }
            (Type::Generator, 6..) if self.can_nest() => {
                Expression::Call(self.callee(Type::Producer).into(), part(self, Type::Item))
            }
            _ => self.leaf(kind),
        }
    }

    pub(super) fn callee(&mut self, kind: Type) -> Expression {
        let choices = self.scopes.visible(kind);
        if choices.is_empty() || self.one_in(4) {
            return self.closure(kind);
        }
        Expression::Read(self.use_one_of(choices))
    }

    /// Lox has no function expressions, so there it is declared before the current statement.
    pub(super) fn closure(&mut self, kind: Type) -> Expression {
        self.statements_left = self.statements_left.saturating_sub(1);
        if self.is_javascript() {
            return Expression::Closure(self.function(kind).into());
        }
        let name = self.define(kind);
        self.scopes.note_use(name);
        Expression::Read(name)
    }
}
