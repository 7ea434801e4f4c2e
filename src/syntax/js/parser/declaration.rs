//! Declarations of variables, functions and classes.

use super::expression::In;
use super::function::Header;
use super::statement::StatementPosition;
use super::{List, Parser};
use crate::syntax::Atom;
use crate::syntax::js::ast::{
    Block, Class, Declarator, Identifier, Pattern, Stmt, StmtKind, VariableKind, Variables,
};
use crate::syntax::js::declared::Declaration;
use crate::syntax::js::lexer::{Lexeme, Token};
use crate::syntax::js::{Parsed, fail};

pub const NEEDS_BLOCK: &str = "this declaration must be inside a block; put `{ }` around it";

fn continues_with_name(next: Lexeme) -> bool {
    next.token.may_be_identifier() && !next.follows_newline
}

impl<'a> Parser<'a, '_> {
    pub(super) fn declare(&mut self, name: Identifier, declaration: Declaration) -> Parsed<()> {
        if self.typescript.is_ambient {
            self.typescript.type_names.insert(name.name);
            return Ok(());
        }
        if self.declared.declare(name.name, declaration) {
            return Ok(());
        }
        self.fail_on(name.name, name.span, "is already declared in this scope")
    }

    /// The kind of the variable declaration that starts here, if one does.
    pub(super) fn variable_kind(&mut self, place: StatementPosition) -> Option<VariableKind> {
        match self.current.token {
            Token::Word(Atom::VAR) => Some(VariableKind::Var),
            Token::Word(Atom::CONST) => Some(VariableKind::Const),
            Token::Word(Atom::LET) => {
                let next = self.peek();
                let starts_binding =
                    next.token == Token::LeftBrace || next.token.may_be_identifier();
                // Where no declaration can stand, a `let` that ends its line is a variable.
                let may_declare = place.allows_declarations() || !next.follows_newline;
                (next.token == Token::LeftBracket || (starts_binding && may_declare))
                    .then_some(VariableKind::Let)
            }
            Token::Word(Atom::USING) => {
                continues_with_name(self.peek()).then_some(VariableKind::Using)
            }
            Token::Word(Atom::AWAIT) if self.context.allows_await => {
                let next = self.peek();
                let is_using = next.token == Token::Word(Atom::USING) && !next.follows_newline;
                (is_using && continues_with_name(self.peek_second()))
                    .then_some(VariableKind::AwaitUsing)
            }
            _ => None,
        }
    }

    pub(super) fn variable_statement(
        &mut self,
        kind: VariableKind,
        place: StatementPosition,
    ) -> Parsed<StmtKind<'a>> {
        if kind != VariableKind::Var && !place.allows_declarations() {
            return fail(self.current.span, NEEDS_BLOCK);
        }
        if matches!(kind, VariableKind::Using | VariableKind::AwaitUsing)
            && (place == StatementPosition::Case
                || (self.declared.is_top_level() && !self.is_module()))
        {
            let message =
                "`using` cannot stand directly in a script or a `case`; put it in a block";
            return fail(self.current.span, message);
        }
        let variables = self.variables(kind, In::Allowed)?;
        self.semicolon()?;
        if !self.typescript.is_ambient {
            check_initialized(variables)?;
        }
        Ok(StmtKind::Variables(variables))
    }

    /// Parses the keywords and the declarators, which need no values as yet.
    pub(super) fn variables(&mut self, kind: VariableKind, mode: In) -> Parsed<Variables<'a>> {
        if kind == VariableKind::AwaitUsing {
            self.suspension();
        }
        self.advance();
        let mut declarators = List::new();
        loop {
            let target = match kind {
                VariableKind::Using | VariableKind::AwaitUsing => {
                    Pattern::Identifier(self.binding_identifier()?)
                }
                _ => self.binding_pattern()?,
            };
            self.each_binding(&target, |parser, name| match kind {
                VariableKind::Var => parser.declare(name, Declaration::Var),
                _ if name.name == Atom::LET => {
                    fail(name.span, "only `var` can declare the name `let`")
                }
                _ => parser.declare(name, Declaration::Lexical),
            })?;
            if self.is_typescript {
                self.variable_type()?;
            }
            declarators.push(Declarator { target, value: self.initializer(mode)? });
            if !self.eat(Token::Comma) {
                return Ok(Variables { kind, declarators: self.slice(&declarators) });
            }
        }
    }

    pub(super) fn function_statement(&mut self, place: StatementPosition) -> Parsed<StmtKind<'a>> {
        let header = self.function_keywords()?;
        let is_legacy = self.is_sloppy_plain(header);
        match place {
            StatementPosition::List | StatementPosition::Case => {}
            StatementPosition::Labeled if is_legacy => {}
            StatementPosition::Branch if is_legacy => {
                let kind = self.block_scope(|parser| parser.function_declaration(header))?;
                let body = self.slice(&[Stmt { kind, span: self.span_from(header.start) }]);
                return Ok(StmtKind::Block(Block { id: self.new_id(), body }));
            }
            _ => return fail(self.span_from(header.start), NEEDS_BLOCK),
        }
        self.function_declaration(header)
    }

    /// Whether the leniencies for old code apply to this function.
    fn is_sloppy_plain(&self, header: Header) -> bool {
        !self.context.is_strict && !header.is_async && !header.is_generator
    }

    /// Parses from the name on. An overload is an empty statement.
    pub(super) fn function_declaration(&mut self, header: Header) -> Parsed<StmtKind<'a>> {
        let name = self.binding_identifier()?;
        let is_module_top = self.is_module() && self.declared.is_top_level();
        let declaration = if self.declared.holds_vars() && !is_module_top {
            Declaration::Var
        } else if self.is_sloppy_plain(header) {
            Declaration::SloppyFunction
        } else {
            Declaration::Lexical
        };
        let function = self.function_or_overload(Header { name: Some(name), ..header })?;
        if function.is_some() || self.typescript.is_ambient {
            self.declare(name, declaration)?;
        }
        Ok(function.map_or(StmtKind::Empty, StmtKind::Function))
    }

    pub(super) fn class_declaration(&mut self, place: StatementPosition) -> Parsed<&'a Class<'a>> {
        let keyword = self.current.span;
        if !place.allows_declarations() {
            return fail(keyword, NEEDS_BLOCK);
        }
        let class = self.class()?;
        let Some(name) = class.name else {
            return fail(keyword, "a class declaration needs a name");
        };
        self.declare(name, Declaration::Lexical)?;
        Ok(class)
    }
}

/// Checks a declaration that is not the head of a `for`-`in` or `for`-`of` loop.
pub fn check_initialized(variables: Variables<'_>) -> Parsed<()> {
    for Declarator { target, .. } in variables.declarators.iter().filter(|one| one.value.is_none())
    {
        if !matches!(target, Pattern::Identifier(_)) {
            return fail(target.span(), "a pattern needs `=` and a value to destructure");
        }
        if !matches!(variables.kind, VariableKind::Var | VariableKind::Let) {
            return fail(target.span(), "a constant needs `=` and a value");
        }
    }
    Ok(())
}
