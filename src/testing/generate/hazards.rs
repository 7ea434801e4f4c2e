//! Situations in which a VM is likely to go wrong, and that chance alone would rarely put together.

use super::Generator;
use crate::testing::tree::{
    Binding, Expression, Resumption, Statement, Style, Try, Type, VariableId,
};

impl Generator<'_, '_> {
    pub(super) fn hazard(&mut self) -> Statement {
        if self.one_in(2) { self.escape_and_throw() } else { self.suspend_after_block() }
    }

    /// A function lets a closure over its variables escape, and is then left by an exception.
    fn escape_and_throw(&mut self) -> Statement {
        let ((), body) = self.scoped(|this| {
            let call = this.call_of(Type::Action, |this| {
                let kept = this.new_item();
                let closure = this.function_with(Type::Action, |this| {
                    this.scopes.note_use(kept);
                    let link =
                        Expression::Assign(this.target(Type::Item), Expression::Read(kept).into());
                    this.block.push(Statement::Evaluate(link));
                });
                let escape = Expression::Assign(
                    this.target(Type::Action),
                    Expression::Closure(closure.into()).into(),
                );
                let thrown = this.leaf(Type::Item);
                this.block.extend([Statement::Evaluate(escape), Statement::Throw(thrown)]);
            });
            this.block.push(Statement::Print(call));
        });
        let catch = self.scoped(|this| this.declare(Type::Item, Binding::Let));
        Statement::Try(Try { body, catch: Some(catch), finally: None })
    }

    /// A generator stays suspended after leaving a block, whose items are still in its registers.
    fn suspend_after_block(&mut self) -> Statement {
        let call = self.call_of(Type::Producer, |this| {
            let (_, block) = this.scoped(|this| [(); 3].map(|()| this.new_item()));
            this.block
                .extend([Statement::Block(block), Statement::Yield(Expression::Blank(Type::Int))]);
        });
        let stored = Expression::Assign(self.target(Type::Generator), call.into());
        Statement::Print(Expression::Resume(stored.into(), Resumption::Next))
    }

    fn new_item(&mut self) -> VariableId {
        let item = self.scopes.declare(Type::Item, Binding::Let, None);
        self.block.push(Statement::Declare(item, Expression::Blank(Type::Item)));
        item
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
