//! Declarations, effects and control flow.

use super::Generator;
use crate::testing::tree::{
    Binding, Expression, Field, Loop, Pattern, Statement, Style, Try, Type, VariableId, Wait,
};

impl Generator<'_, '_> {
    /// Adds statements to the current block, fewer the deeper it lies.
    pub(super) fn statements(&mut self) {
        let odds = match self.scopes.depth() {
            1 => 14,
            2 => 3,
            _ => 2,
        };
        while self.statements_left > 0 && self.below(odds) != 0 {
            self.statements_left -= 1;
            self.statement();
        }
    }

    pub(super) fn declare(&mut self, kind: Type, binding: Binding) -> VariableId {
        let hides = binding != Binding::Var && self.one_in(4);
        let hidden = if hides { self.scopes.hideable(kind) } else { None };
        self.scopes.declare(kind, binding, hidden)
    }

    /// Adds a named function to the current block.
    pub(super) fn define(&mut self, kind: Type) -> VariableId {
        let styles = [Style::Declaration, Style::Expression, Style::Hoisted];
        let styles = &styles[..styles.len() - usize::from(kind == Type::Class)];
        let style = if self.is_javascript() { self.pick(styles) } else { Style::Declaration };
        let is_constant = style == Style::Expression && !self.one_in(3);
        let name = self.declare(kind, if is_constant { Binding::Const } else { Binding::Let });
        self.defining.push(name);
        let function = self.function(kind);
        self.defining.pop();
        self.block.push(Statement::Define(name, function, style));
        name
    }

    fn statement(&mut self) {
        let nests = self.can_nest();
        let statement = match self.below(30) {
            1..=4 => self.declaration(),
            5..=7 => Statement::Evaluate(self.update()),
            8..=10 => Statement::Evaluate(self.store()),
            11..=15 if nests => self.definition_and_use(),
            16 | 17 if nests => self.counted_loop(),
            18 if nests => self.branch(),
            19 if nests => Statement::Block(self.body(false)),
            20 | 21 if nests && self.is_javascript() => self.attempt(),
            22 if nests && self.is_javascript() => self.hazard(),
            24 if nests => self.change_after_capture(),
            25 if nests && self.is_javascript() => self.class_and_instance(),
            26 | 27 if nests && self.is_javascript() => self.spawn(),
            23 | 28 | 29 if self.context.function.is_async() => {
                Statement::Await(self.pick(&[Wait::Microtask, Wait::NextJob]))
            }
            0 | 16.. if self.context.function.can_yield() => {
                Statement::Yield(self.operand(Type::Int))
            }
            28 if self.is_javascript() => self.destructuring(),
            _ => Statement::Print(self.operand(Type::Int)),
        };
        self.block.push(statement);
    }

    fn data_type(&mut self) -> Type {
        let kinds =
            [Type::Item, Type::Int, Type::Action, Type::Item, Type::Action, Type::Generator];
        self.pick(&kinds[..kinds.len() - usize::from(!self.is_javascript())])
    }

    fn declaration(&mut self) -> Statement {
        let kind = self.data_type();
        let value = self.operand(kind);
        let bindings = [Binding::Let, Binding::Const, Binding::Let, Binding::Var];
        let binding = if self.is_javascript() { self.pick(&bindings) } else { Binding::Let };
        let variable = self.declare(kind, binding);
        if self.is_javascript() && self.one_in(4) {
            let pattern = self.pick(&[Pattern::Element, Pattern::Property, Pattern::Default]);
            return Statement::Unpack(variable, value, pattern);
        }
        Statement::Declare(variable, value)
    }

    fn destructuring(&mut self) -> Statement {
        let item = self.operand(Type::Item);
        let parts = [Type::Item, Type::Action].map(|kind| self.declare(kind, Binding::Let));
        Statement::Destructure(parts, item)
    }

    /// A closure is made, a variable that it reads is changed, and the closure is called.
    fn change_after_capture(&mut self) -> Statement {
        let start = self.leaf(Type::Int);
        let watched = self.declare(Type::Int, Binding::Let);
        let watcher = self.watcher(watched);
        let name = self.scopes.declare(Type::Action, Binding::Let, None);
        self.scopes.note_use(watched);
        self.block.extend([
            Statement::Declare(watched, start),
            Statement::Define(name, watcher, Style::Declaration),
            Statement::Evaluate(Expression::Increment(watched)),
        ]);
        Statement::Print(Expression::Call(
            Expression::Read(name).into(),
            self.leaf(Type::Int).into(),
        ))
    }

    fn class_and_instance(&mut self) -> Statement {
        let class = self.define(Type::Class);
        self.scopes.note_use(class);
        let instance = Expression::Construct(Expression::Read(class).into());
        Statement::Evaluate(self.store_value(Type::Item, Some(Field::Link), instance))
    }

    /// Starts a task or a stream.
    fn spawn(&mut self) -> Statement {
        let kind = self.pick(&[Type::Task, Type::Stream]);
        let callee = match self.below(3) {
            0 => self.callee(kind),
            1 => {
                let name = self.define(kind);
                self.scopes.note_use(name);
                Expression::Read(name)
            }
            _ => Expression::Closure(self.function_with(kind, Self::statements_then_wait).into()),
        };
        Statement::Spawn(kind, callee, self.leaf(Type::Item))
    }

    fn statements_then_wait(&mut self) {
        self.statements();
        let wait = self.pick(&[Wait::NextJob, Wait::Microtask]);
        self.block.push(Statement::Await(wait));
    }

    /// Lets a value escape through a variable or an item, or drops the one that was there.
    fn store(&mut self) -> Expression {
        let kind = self.data_type();
        let value = if self.one_in(5) { Expression::Blank(kind) } else { self.operand(kind) };
        let field = match kind {
            Type::Item => Some(Field::Link),
            Type::Action => Some(Field::Run),
            _ => None,
        };
        self.store_value(kind, field, value)
    }

    fn store_value(&mut self, kind: Type, field: Option<Field>, value: Expression) -> Expression {
        match field {
            Some(field) if self.one_in(3) => {
                Expression::Set(self.leaf(Type::Item).into(), field, value.into())
            }
            _ => Expression::Assign(self.target(kind), value.into()),
        }
    }

    /// A function, perhaps with a new item to capture, and then something that shows what it captured.
    fn definition_and_use(&mut self) -> Statement {
        let kinds = [Type::Action, Type::Maker, Type::Action, Type::Producer];
        let kind = self.pick(&kinds[..kinds.len() - usize::from(!self.is_javascript())]);
        if self.one_in(2) {
            let item = self.declare(Type::Item, Binding::Let);
            self.block.push(Statement::Declare(item, Expression::Blank(Type::Item)));
        }
        let name = self.define(kind);
        if !self.one_in(5) {
            let update = self.update();
            self.block.push(Statement::Evaluate(update));
        }
        self.scopes.note_use(name);
        let mut value = Expression::Read(name);
        if kind != Type::Action {
            value = Expression::Call(value.into(), self.leaf(Type::Item).into());
        }
        if kind == Type::Producer {
            Statement::Evaluate(self.store_value(Type::Generator, None, value))
        } else if self.one_in(3) {
            Statement::Evaluate(self.store_value(Type::Action, Some(Field::Run), value))
        } else {
            Statement::Print(Expression::Call(value.into(), self.leaf(Type::Int).into()))
        }
    }

    fn body(&mut self, exits: bool) -> Vec<Statement> {
        let fill = |this: &mut Self| {
            this.statements();
            if exits {
                let exit = this.exit();
                this.block.push(exit);
            }
        };
        self.scoped(fill).1
    }

    /// A throw that leaves its function often ends the job, so those are rare.
    fn exit(&mut self) -> Statement {
        let throws = if self.context.will_catch { !self.one_in(3) } else { self.one_in(8) };
        if throws && self.is_javascript() {
            return Statement::Throw(self.operand(Type::Item));
        }
        let can_break = self.context.in_loop && self.is_javascript();
        match self.below(4) {
            1 if can_break => Statement::Break,
            2 | 3 if can_break => Statement::Continue,
            _ => Statement::Return(self.operand(self.context.function.result())),
        }
    }

    fn branch(&mut self) -> Statement {
        let (left, right, exits) = (self.leaf(Type::Int), self.leaf(Type::Int), self.one_in(2));
        Statement::IfLess(left, right, self.body(exits))
    }

    fn counted_loop(&mut self) -> Statement {
        let binding =
            if self.is_javascript() && self.one_in(4) { Binding::Var } else { Binding::Let };
        let end = self.pick(&[2, 3]);
        let was_in_loop = std::mem::replace(&mut self.context.in_loop, true);
        let (counter, body) = self.scoped(|this| {
            let counter = this.declare(Type::Int, binding);
            this.scopes.forbid_assignment(counter);
            this.statement();
            this.statements();
            counter
        });
        self.context.in_loop = was_in_loop;
        Statement::Loop(Loop { counter, end, body })
    }

    fn attempt(&mut self) -> Statement {
        let (has_catch, has_finally) = self.pick(&[(true, false), (true, true), (false, true)]);
        let exits = if has_catch { !self.one_in(3) } else { self.one_in(6) };
        let outer = self.context;
        self.context.will_catch |= has_catch;
        let body = self.body(exits);
        self.context = outer;
        let catch = has_catch.then(|| {
            self.scoped(|this| {
                let caught = this.declare(Type::Item, Binding::Let);
                this.statements();
                caught
            })
        });
        let finally = has_finally.then(|| {
            let exits = self.one_in(8);
            self.body(exits)
        });
        Statement::Try(Try { body, catch, finally })
    }
}
