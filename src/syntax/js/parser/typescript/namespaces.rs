//! Namespaces, and what enums share with them. Both are *containers*, and become
//!
//! ```js
//! let N, {} = (function (<object>) { body; return <object> })(N ||= {});
//! ```
//!
//! The function lists its members, which the compiler then reads and writes as properties of the
//! object. So an exported variable is declared by nothing but that list.

use super::super::statement::StatementPosition;
use super::super::{Context, List};
use super::Parser;
use crate::syntax::js::ast::{
    Container, Declarator, Element, Expr, ExprKind, Function, FunctionKind, Identifier,
    LogicalOperator, ObjectPattern, Pattern, Stmt, StmtKind, VariableKind, Variables,
};
use crate::syntax::js::declared::Declaration;
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};
use crate::syntax::{Atom, Span};

/// Declarations with equal keys merge.
#[derive(PartialEq, Eq, Hash)]
pub struct ContainerKey {
    /// The namespace that exports it, or else the number of its scope.
    parent: Result<u32, u32>,
    name: Atom,
    is_enum: bool,
}

#[derive(Default)]
pub struct Contents<'a> {
    pub members: List<Atom>,
    pub body: List<Stmt<'a>>,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn namespace_declaration(&mut self) -> Parsed<StmtKind<'a>> {
        let start = self.start();
        let is_global = self.at_keyword("global");
        let keyword = self.advance();
        if !is_global && !matches!(self.current.token, Token::String(_)) {
            let is_in_namespace = !self.context.allows_return && self.declared.holds_vars();
            if !is_in_namespace && !self.is_top_of_file() {
                return fail(keyword, "a namespace must be at the top of a file or of another");
            }
            return self.container(start, false, Self::namespace_rest);
        }
        if !self.typescript.is_ambient {
            return fail(keyword, "a module with a name in quotes needs `declare`");
        }
        if !is_global {
            self.advance();
        }
        match self.at(Token::LeftBrace) {
            true => _ = self.within(self.context, |parser| parser.namespace_rest(start))?,
            false => self.semicolon()?,
        }
        Ok(StmtKind::Empty)
    }

    /// Parses what follows the name. A namespace that holds only types has no contents.
    fn namespace_rest(&mut self, number: u32) -> Parsed<Option<Contents<'a>>> {
        let mut contents = Contents::default();
        if self.eat(Token::Dot) {
            let start = self.start();
            self.typescript.exporter = Some((start, number));
            let kind =
                self.nested(|parser| parser.container(start, false, Self::namespace_rest))?;
            self.export_member(Stmt { kind, span: self.span_from(start) }, &mut contents);
        } else {
            self.expect(Token::LeftBrace, "`{`")?;
            while !self.eat(Token::RightBrace) {
                self.namespace_statement(number, &mut contents)?;
            }
        }
        self.typescript
            .namespace_members
            .extend(contents.members.iter().map(|&name| (number, name)));
        self.drop_unused_aliases(&mut contents.body);
        contents.body.retain(|statement| !matches!(statement.kind, StmtKind::Empty));
        Ok(Some(contents).filter(|it| !it.body.is_empty() || !it.members.is_empty()))
    }

    fn namespace_statement(&mut self, number: u32, contents: &mut Contents<'a>) -> Parsed<()> {
        if self.at(Token::End) {
            return self.expected("`}`");
        }
        if self.typescript.is_ambient || !self.eat_word(Atom::EXPORT) {
            contents.body.push(self.statement(StatementPosition::List)?);
            return Ok(());
        }
        if !self.at_exportable() {
            return self.expected("a declaration after `export` in a namespace");
        }
        self.typescript.exporter = Some((self.start(), number));
        let statement = self.statement(StatementPosition::List)?;
        self.export_member(statement, contents);
        Ok(())
    }

    fn export_member(&mut self, statement: Stmt<'a>, contents: &mut Contents<'a>) {
        let own_name = match statement.kind {
            StmtKind::Function(function) => function.name,
            StmtKind::Class(class) => class.name,
            StmtKind::Variables(Variables { declarators, .. }) => {
                for &Declarator { target, value } in declarators {
                    target.for_each_name(&mut |name| contents.members.push(name.name));
                    let assignment = value.map(|value| self.synthetic_assignment(target, value));
                    contents.body.extend(assignment.map(|it| self.synthetic_statement(it)));
                }
                None
            }
            _ => None,
        };
        if let Some(Identifier { name, span, .. }) = own_name {
            let (member, value) =
                (self.container_member(name, span), self.synthetic_variable(name, span));
            contents.members.push(name);
            contents
                .body
                .extend([statement, self.synthetic_statement(self.synthetic_store(member, value))]);
        }
    }

    /// Parses an enum or a namespace from its name on. `rest` is given the container's number.
    pub(super) fn container(
        &mut self,
        start: u32,
        is_enum: bool,
        rest: impl FnOnce(&mut Self, u32) -> Parsed<Option<Contents<'a>>>,
    ) -> Parsed<StmtKind<'a>> {
        let name = self.binding_identifier()?;
        let exporter = self.typescript.exporter.filter(|&(at, _)| at == start);
        let parent = exporter.map(|(_, number)| number).ok_or(self.declared.scope_number());
        let key = ContainerKey { parent, name: name.name, is_enum };
        let number = *self.typescript.containers.entry(key).or_insert(start);
        let (is_strict, first_label) = (self.context.is_strict, self.labels.len());
        let context = Context { is_strict, first_label, ..Context::default() };
        self.typescript.open_containers += 1;
        let contents = self.within(context, |parser| rest(parser, number))?;
        self.typescript.open_containers -= 1;
        let Some(contents) = contents else {
            self.typescript.type_names.insert(name.name);
            return Ok(StmtKind::Empty);
        };

        let span = self.span_from(start);
        let value = Some(self.container_call(name, number, contents, span));
        let nothing = self.alloc(ObjectPattern { properties: &[], rest: None, span });
        let filling = Declarator { target: Pattern::Object(nothing), value };
        let declaring = Declarator { target: Pattern::Identifier(name), value: None };
        // At the top of a script it is a global, which later scripts may add to.
        let (kind, declaration) = match self.declared.is_top_level() {
            true => (VariableKind::Var, Declaration::Var),
            false => (VariableKind::Let, Declaration::Lexical),
        };
        let declarators = if self.declared.is_declared_here(name.name) {
            self.slice(&[filling])
        } else {
            self.declare(name, declaration)?;
            self.slice(&[declaring, filling])
        };
        Ok(StmtKind::Variables(Variables { kind, declarators }))
    }

    fn container_call(
        &mut self,
        name: Identifier,
        number: u32,
        Contents { members, mut body }: Contents<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        let end = Span { start: span.end - 1, end: span.end };
        body.push(Stmt { kind: StmtKind::Return(Some(self.container_object(end))), span: end });
        let parameter = self.container_name();
        let target = Pattern::Identifier(self.new_identifier(parameter, name.span));
        let function = Function {
            id: self.new_id(),
            name: None,
            kind: FunctionKind::Normal,
            is_async: false,
            is_generator: false,
            is_strict: self.context.is_strict,
            has_simple_parameters: true,
            parameters: self.slice(&[Element { target, default: None }]),
            rest: None,
            body: self.slice(&body),
            span,
            deferred: None,
            container: Some(self.alloc(Container { number, members: self.slice(&members) })),
        };
        let object = ExprKind::LogicalAssign {
            operator: LogicalOperator::Or,
            target: self.synthetic_variable(name.name, name.span),
            value: self.synthetic(ExprKind::Object(&[]), name.span),
        };
        let callee = self.synthetic(ExprKind::Function(self.alloc(function)), span);
        let arguments = std::slice::from_ref(self.synthetic(object, name.span));
        self.synthetic(ExprKind::Call { callee, arguments, is_optional: false }, span)
    }

    /// No program can spell it.
    fn container_name(&mut self) -> Atom {
        self.lexer.atoms.intern_str("<namespace>")
    }

    /// The object of the innermost container.
    pub(super) fn container_object(&mut self, span: Span) -> &'a Expr<'a> {
        let name = self.container_name();
        self.synthetic_variable(name, span)
    }

    pub(super) fn container_member(&mut self, name: Atom, span: Span) -> &'a Expr<'a> {
        let object = self.container_object(span);
        self.synthetic_member(object, name)
    }
}
