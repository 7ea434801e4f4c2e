//! Bytes to programs. Each choice puts its simplest option first, which is what zero, or the end
//! of the input, selects.

mod expressions;
mod hazards;
mod scopes;
mod statements;

use super::tree::{
    Binding, Expression, Field, Function, Language, Program, Statement, Type, VariableId,
};
use arbitrary::Unstructured;
use scopes::Scopes;

const MAX_JOBS: usize = 4;
/// How deep blocks and functions nest.
const MAX_NESTING: usize = 5;
/// Long inputs give no longer programs than this.
const MAX_STATEMENTS: usize = 150;

impl Program {
    /// Makes a program from as much of `input` as it needs. Any input will do.
    pub fn generate(input: &mut Unstructured<'_>, language: Language) -> Program {
        let mut generator = Generator {
            input,
            language,
            scopes: Scopes::default(),
            context: Context { function: Type::Action, in_loop: false, will_catch: false },
            block: Vec::new(),
            defining: Vec::new(),
            statements_left: MAX_STATEMENTS,
        };
        let is_module = generator.is_javascript() && generator.one_in(5);
        let mut kinds = vec![Type::Int, Type::Item, Type::Action, Type::Action];
        kinds.extend(generator.is_javascript().then_some(Type::Generator));
        let declare = |kind| generator.scopes.declare(kind, Binding::Global, None);
        let globals = kinds.into_iter().map(declare).collect();
        let mut jobs = Vec::new();
        while jobs.is_empty() || jobs.len() < MAX_JOBS && generator.has_more() {
            jobs.push(generator.function(Type::Action));
        }
        Program { language, is_module, variables: generator.scopes.into_variables(), globals, jobs }
    }
}

/// Which jumps the statement being made may use.
#[derive(Clone, Copy)]
struct Context {
    function: Type,
    in_loop: bool,
    /// Whether a `catch` of the same function lies around it.
    will_catch: bool,
}

struct Generator<'a, 'bytes> {
    input: &'a mut Unstructured<'bytes>,
    language: Language,
    scopes: Scopes,
    context: Context,
    /// The innermost block so far.
    block: Vec<Statement>,
    /// The named functions around the code being made.
    defining: Vec<VariableId>,
    statements_left: usize,
}

impl Generator<'_, '_> {
    fn is_javascript(&self) -> bool {
        self.language == Language::JavaScript
    }

    fn has_more(&self) -> bool {
        self.statements_left > 0 && !self.input.is_empty()
    }

    fn below(&mut self, limit: usize) -> usize {
        self.input.choose_index(limit).unwrap_or(0)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn can_nest(&self) -> bool {
        self.scopes.depth() < MAX_NESTING && self.statements_left > 0
    }

    /// Collects the statements that `fill` adds, in a scope of their own.
    fn scoped<T>(&mut self, fill: impl FnOnce(&mut Self) -> T) -> (T, Vec<Statement>) {
        let outer = std::mem::take(&mut self.block);
        self.scopes.open();
        let result = fill(self);
        self.scopes.close();
        (result, std::mem::replace(&mut self.block, outer))
    }

    fn function(&mut self, kind: Type) -> Function {
        if kind == Type::Class { self.class() } else { self.function_with(kind, |_| {}) }
    }

    fn class(&mut self) -> Function {
        self.scopes.open_function();
        let (parameter, ..) =
            self.scoped(|this| this.scopes.declare(Type::Item, Binding::Let, None));
        let (fields, _) = self.scoped(|this| {
            [(Field::Link, Type::Item), (Field::Run, Type::Action)].map(|(field, kind)| {
                let (instance, value) = (Expression::Read(parameter), this.operand(kind));
                Statement::Evaluate(Expression::Set(instance.into(), field, value.into()))
            })
        });
        let body = fields.into_iter().chain([Statement::Return(Expression::Int(0))]).collect();
        let free = self.scopes.close_function();
        Function { kind: Type::Class, parameter, optional: None, body, free }
    }

    /// A parameter whose default is a variable, or a closure over the first parameter and beyond.
    fn optional_parameter(&mut self) -> (VariableId, Expression) {
        let (kind, default) = match self.can_nest() && self.one_in(2) {
            true => (Type::Action, self.closure(Type::Action)),
            false => (Type::Item, self.leaf(Type::Item)),
        };
        (self.scopes.declare(kind, Binding::Let, None), default)
    }

    /// A function whose body starts with what `opening` adds.
    fn function_with(&mut self, kind: Type, opening: impl FnOnce(&mut Self)) -> Function {
        let inner = Context { function: kind, in_loop: false, will_catch: false };
        let outer = std::mem::replace(&mut self.context, inner);
        self.scopes.open_function();
        let ((parameter, optional), body) = self.scoped(|this| {
            let parameter = this.declare(kind.parameter(), Binding::Let);
            let has_optional = this.is_javascript() && this.one_in(8);
            let optional = has_optional.then(|| this.optional_parameter());
            opening(this);
            this.statements();
            let result = this.result(kind.result());
            this.block.push(Statement::Return(result));
            (parameter, optional)
        });
        self.context = outer;
        Function { kind, parameter, optional, body, free: self.scopes.close_function() }
    }
}
