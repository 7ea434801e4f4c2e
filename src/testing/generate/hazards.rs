//! Situations in which a VM is likely to go wrong, and that chance alone would rarely put together.

use super::Generator;
use crate::testing::tree::{
    Binding, Expression, Field, Resumption, Statement, Style, Try, Type, VariableId,
};

impl Generator<'_, '_> {
    pub(super) fn hazard(&mut self) -> Statement {
        if self.one_in(2) { self.escape_and_throw() } else { self.suspend_after_block() }
    }

    /// A block or a function lets a closure over its variables escape, and is left by an exception.
    fn escape_and_throw(&mut self) -> Statement {
        let ((), body) = self.scoped(|this| {
            if this.one_in(2) {
                return this.escape_then_throw();
            }
            let call = this.call_of(Type::Action, Self::escape_then_throw);
            this.block.push(Statement::Print(call));
        });
        let catch = self.scoped(|this| {
            let caught = this.declare(Type::Item, Binding::Let);
            this.new_items();
            caught
        });
        Statement::Try(Try { body, catch: Some(catch), finally: None })
    }

    fn escape_then_throw(&mut self) {
        let [_, _, kept] = self.new_items();
        let closure = self.function_with(Type::Action, |this| {
            this.scopes.note_use(kept);
            let link = Expression::Assign(this.target(Type::Item), Expression::Read(kept).into());
            let shown = this.leaf(Type::Int);
            this.block.extend([Statement::Evaluate(link), Statement::Print(shown)]);
        });
        let (holder, update) = (self.target(Type::Action), self.update());
        let escape = Expression::Assign(holder, Expression::Closure(closure.into()).into());
        let call = Expression::Call(Expression::Read(holder).into(), self.leaf(Type::Int).into());
        let thrown = self.leaf(Type::Item);
        self.block.extend([escape, update, call].map(Statement::Evaluate));
        self.block.push(Statement::Throw(thrown));
    }

    /// A generator stays suspended after leaving a block, whose items are still in its registers.
    /// It uses one other item when it is resumed.
    fn suspend_after_block(&mut self) -> Statement {
        let call = self.call_of(Type::Producer, |this| {
            let kept = this.scopes.declare(Type::Item, Binding::Let, None);
            let (_, block) = this.scoped(Self::new_items);
            this.scopes.note_use(kept);
            this.block.extend([
                Statement::Declare(kept, Expression::Blank(Type::Item)),
                Statement::Block(block),
                Statement::Yield(Expression::Blank(Type::Int)),
                Statement::Print(Expression::Get(Expression::Read(kept).into(), Field::Id)),
            ]);
        });
        let stored = Expression::Assign(self.target(Type::Generator), call.into());
        Statement::Print(Expression::Resume(stored.into(), Resumption::Next))
    }

    /// Each is read after the last is made, so that each needs a register of its own.
    fn new_items(&mut self) -> [VariableId; 3] {
        let items = [(); 3].map(|()| {
            let item = self.scopes.declare(Type::Item, Binding::Let, None);
            self.block.push(Statement::Declare(item, Expression::Blank(Type::Item)));
            item
        });
        let read = |item| Box::new(Expression::Read(item));
        let link = |item| Statement::Evaluate(Expression::Set(read(item), Field::Link, read(item)));
        self.block.extend(items.map(link));
        items
    }

    /// Defines a function that starts with what `opening` adds, and gives a call of it.
    fn call_of(&mut self, kind: Type, opening: impl FnOnce(&mut Self)) -> Expression {
        let function = self.function_with(kind, opening);
        let name = self.scopes.declare(kind, Binding::Const, None);
        self.block.push(Statement::Define(name, function, Style::Expression));
        self.scopes.note_use(name);
        Expression::Call(Expression::Read(name).into(), self.leaf(kind.parameter()).into())
    }
}
