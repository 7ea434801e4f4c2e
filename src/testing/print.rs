//! Programs as JavaScript or Lox.

use super::tree::*;
use std::fmt;

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printer = Printer { program: self, is_lox: self.language == Language::Lox, depth: 0 };
        printer.program().iter().try_for_each(|part| writeln!(out, "{part}"))
    }
}

#[derive(Clone, Copy)]
struct Printer<'a> {
    program: &'a Program,
    is_lox: bool,
    /// How many blocks lie around the current line.
    depth: usize,
}

impl<'a> Printer<'a> {
    fn choose<T>(self, javascript: T, lox: T) -> T {
        if self.is_lox { lox } else { javascript }
    }

    fn name(self, id: VariableId) -> &'a str {
        &self.program.variables[id].name
    }

    fn keyword(self, id: VariableId) -> &'static str {
        match self.program.variables[id].binding {
            Binding::Let => self.choose("let", "var"),
            Binding::Const => "const",
            Binding::Global | Binding::Var => "var",
        }
    }

    fn program(self) -> Vec<String> {
        let Program { globals, jobs, variables, is_module, .. } = self.program;
        let prelude = self.choose(include_str!("prelude.js"), include_str!("prelude.lox"));
        let mut parts = vec![prelude.to_owned()];
        parts.extend(globals.iter().map(|&id| {
            let declaration = Statement::Declare(id, Expression::Blank(variables[id].kind));
            format!("{}{}", if *is_module { "export " } else { "" }, self.statement(&declaration))
        }));
        let mut names: Vec<_> = (1..=jobs.len()).map(|number| format!("job{number}")).collect();
        parts.extend(names.iter().zip(jobs).map(|(name, job)| self.declaration(name, job)));

        let roots: String = globals.iter().map(|&id| format!("{} = ", self.name(id))).collect();
        let (function, nothing) =
            self.choose(("function", "gate = openGate = null"), ("fun", "nil"));
        parts.push(format!("{function} dropRoots(n) {{ {roots}{nothing}; return 0; }}"));
        names.push("dropRoots".to_owned());
        if self.is_lox {
            parts.push(format!("var modulus = {MODULUS};"));
            parts.extend(
                names.iter().map(|job| format!("calls = {CALLS_PER_JOB}; print {job}(1);")),
            );
        } else {
            let jobs = names.join(", ");
            parts.extend(is_module.then(|| "await null;".to_owned()));
            parts.push(format!("setTimeout(() => runJobs({CALLS_PER_JOB}, {jobs}));"));
        }
        parts
    }

    fn declaration(self, name: &str, function: &Function) -> String {
        let keyword = match function.kind {
            Type::Class => return self.class(name, function),
            Type::Producer => "function*",
            Type::Task => "async function",
            Type::Stream => "async function*",
            _ => self.choose("function", "fun"),
        };
        format!("{keyword} {name}({}) {}", self.parameters(function), self.function_body(function))
    }

    fn closure(self, function: &Function) -> String {
        if function.kind.can_yield() || function.kind == Type::Class {
            return self.declaration("", function);
        }
        let prefix = if function.kind.is_async() { "async " } else { "" };
        format!("{prefix}({}) => {}", self.parameters(function), self.function_body(function))
    }

    fn parameters(self, function: &Function) -> String {
        let first = self.name(function.parameter);
        match &function.optional {
            Some((id, value)) => {
                format!("{first}, {} = {}", self.name(*id), self.expression(value))
            }
            None => first.to_owned(),
        }
    }

    fn class(self, name: &str, class: &Function) -> String {
        let mut text = format!("class {name} extends Item {{ #isLive = !spent();");
        for statement in &class.body {
            if let Statement::Evaluate(Expression::Set(_, field, value)) = statement {
                let (field, value) = (field.name(), self.expression(value));
                text += &format!(" {field} = !this.#isLive ? this.{field} : {value};");
            }
        }
        text + " }"
    }

    fn function_body(self, function: &Function) -> String {
        let guard = format!("if (spent()) return {};", self.expression(&function.blank_result()));
        self.block_after(Some(guard), &function.body)
    }

    fn block(self, body: &[Statement]) -> String {
        self.block_after(None, body)
    }

    fn block_after(self, first: Option<String>, body: &[Statement]) -> String {
        let (hoisted, in_place): (Vec<_>, Vec<_>) =
            body.iter().partition(|it| matches!(it, Statement::Define(.., Style::Hoisted)));
        let inner = Printer { depth: self.depth + 1, ..self };
        let statements = in_place.into_iter().chain(hoisted).map(|it| inner.statement(it));
        let margin = "  ".repeat(self.depth);
        let mut text = "{\n".to_owned();
        for line in first.into_iter().chain(statements) {
            text.extend([&margin, "  ", &line, "\n"]);
        }
        text + &margin + "}"
    }

    fn statement(self, statement: &Statement) -> String {
        let declare = |id, value| format!("{} {} = {value};", self.keyword(id), self.name(id));
        match statement {
            Statement::Declare(id, value) => declare(*id, self.expression(value)),
            Statement::Unpack(id, value, pattern) => {
                let (keyword, name) = (self.keyword(*id), self.name(*id));
                let value = self.expression(value);
                match pattern {
                    Pattern::Element => format!("{keyword} [{name}] = [{value}];"),
                    Pattern::Property => format!("{keyword} {{ it: {name} }} = {{ it: {value} }};"),
                    Pattern::Default => format!("{keyword} [{name} = {value}] = [];"),
                }
            }
            Statement::Destructure(parts, item) => {
                let [link, run] = parts.map(|id| self.name(id));
                format!("let {{ link: {link}, run: {run} }} = {};", self.expression(item))
            }
            Statement::Define(id, function, Style::Expression) => {
                declare(*id, self.closure(function))
            }
            Statement::Define(id, function, _) => self.declaration(self.name(*id), function),
            Statement::Evaluate(value) => format!("{};", self.expression(value)),
            Statement::Print(value) if self.is_lox => format!("print {};", self.expression(value)),
            Statement::Print(value) => format!("console.log({});", self.expression(value)),
            Statement::Block(body) => self.block(body),
            Statement::IfLess(left, right, body) => {
                format!(
                    "if ({} < {}) {}",
                    self.operand(left),
                    self.operand(right),
                    self.block(body)
                )
            }
            Statement::Loop(Loop { counter, end, body }) => {
                let (start, name) = (declare(*counter, "0".to_owned()), self.name(*counter));
                let step = self.expression(&Expression::Increment(*counter));
                format!("for ({start} {name} < {end}; {step}) {}", self.block(body))
            }
            Statement::Try(Try { body, catch, finally }) => {
                let mut text = format!("try {}", self.block(body));
                if let Some((caught, body)) = catch {
                    text += &format!(" catch ({}) {}", self.name(*caught), self.block(body));
                }
                if let Some(body) = finally {
                    text += &format!(" finally {}", self.block(body));
                }
                text
            }
            Statement::Yield(value) => format!("yield {};", self.expression(value)),
            Statement::Await(Wait::Microtask) => "await null;".to_owned(),
            Statement::Await(Wait::NextJob) => "await gate;".to_owned(),
            Statement::Spawn(kind, callee, item) => {
                let consumer = if *kind == Type::Task { "settle" } else { "drain" };
                format!("{consumer}({}({}));", self.operand(callee), self.expression(item))
            }
            Statement::Return(value) => format!("return {};", self.expression(value)),
            Statement::Throw(value) => format!("throw {};", self.expression(value)),
            Statement::Break => "break;".to_owned(),
            Statement::Continue => "continue;".to_owned(),
        }
    }

    /// An expression beside an operator, in parentheses if it needs them.
    fn operand(self, expression: &Expression) -> String {
        use Expression::{Assign, Closure, Increment, Set, Sum};
        let text = self.expression(expression);
        match expression {
            Assign(..) | Closure(_) | Increment(_) | Set(..) => format!("({text})"),
            Sum(..) if !self.is_lox => format!("({text})"),
            _ => text,
        }
    }

    fn member(self, item: &Expression, field: Field) -> String {
        format!("{}.{}", self.operand(item), field.name())
    }

    fn expression(self, expression: &Expression) -> String {
        match expression {
            Expression::Int(value) => value.to_string(),
            Expression::Blank(Type::Int) => "0".to_owned(),
            Expression::Blank(Type::Item) => "newItem(zero)".to_owned(),
            Expression::Blank(Type::Generator) => "idle()".to_owned(),
            Expression::Blank(_) => "zero".to_owned(),
            Expression::Read(id) => self.name(*id).to_owned(),
            Expression::Assign(id, value) => {
                format!("{} = {}", self.name(*id), self.expression(value))
            }
            Expression::Increment(id) if self.is_lox => format!("{0} = {0} + 1", self.name(*id)),
            Expression::Increment(id) => format!("++{}", self.name(*id)),
            Expression::Sum(left, right) => {
                let sum = format!("({} + {})", self.operand(left), self.operand(right));
                if self.is_lox { format!("wrap{sum}") } else { format!("{sum} % {MODULUS}") }
            }
            Expression::NewItem(action) => format!("newItem({})", self.expression(action)),
            Expression::Construct(class) => format!("new {}()", self.operand(class)),
            Expression::Get(item, field) => self.member(item, *field),
            Expression::Set(item, field, value) => {
                format!("{} = {}", self.member(item, *field), self.expression(value))
            }
            Expression::Closure(function) => self.closure(function),
            // Implementations of Lox differ on whether `a.b(c)` reads `b` before it evaluates `c`.
            Expression::Call(callee, argument)
                if self.is_lox && matches!(**callee, Expression::Get(..)) =>
            {
                format!("({})({})", self.expression(callee), self.expression(argument))
            }
            Expression::Call(callee, argument) => {
                format!("{}({})", self.operand(callee), self.expression(argument))
            }
            Expression::Resume(generator, how) => {
                let how = match how {
                    Resumption::Next => "next",
                    Resumption::Return => "return",
                };
                format!("resume({}, {how:?})", self.expression(generator))
            }
        }
    }
}
