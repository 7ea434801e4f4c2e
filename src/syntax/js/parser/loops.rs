//! `while`, `do` and the forms of `for`.

use super::Parser;
use super::declaration::check_initialized;
use super::expression::In;
use super::statement::StatementPosition;
use crate::syntax::Atom;
use crate::syntax::js::ast::{
    Declarator, Expr, ExprKind, For, ForEach, ForEachKind, Pattern, Stmt, StmtKind, VariableKind,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

/// The first part of what follows `for (`.
enum Head<'a> {
    /// What comes before a `;`.
    Init(Option<StmtKind<'a>>),
    /// What comes before `in` or `of`.
    Each(Option<VariableKind>, Declarator<'a>),
}

impl<'a> Parser<'a, '_> {
    pub(super) fn while_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.loop_keyword();
        Ok(StmtKind::While { test: self.condition()?, body: self.loop_body()? })
    }

    pub(super) fn do_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.loop_keyword();
        let body = self.loop_body()?;
        self.expect(Token::Word(Atom::WHILE), "`while`")?;
        let test = self.condition()?;
        self.eat(Token::Semicolon);
        Ok(StmtKind::DoWhile { body, test })
    }

    /// Consumes the keyword, and lets `continue` name the labels directly before it.
    fn loop_keyword(&mut self) {
        let mut start = self.advance().start;
        for label in self.labels.values_mut().rev() {
            if label.body_start != start {
                break;
            }
            label.is_loop = true;
            start = label.start;
        }
    }

    fn loop_body(&mut self) -> Parsed<&'a Stmt<'a>> {
        let outer = (self.context.allows_break, self.context.allows_continue);
        (self.context.allows_break, self.context.allows_continue) = (true, true);
        let body = self.substatement(StatementPosition::Body)?;
        (self.context.allows_break, self.context.allows_continue) = outer;
        Ok(body)
    }

    pub(super) fn for_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.loop_keyword();
        let is_await = self.at_word(Atom::AWAIT);
        if is_await && !self.context.allows_await {
            let message =
                "`for await` can be used only in an async function or at the top of a module";
            return fail(self.current.span, message);
        }
        if is_await {
            self.suspension();
        }
        self.expect(Token::LeftParen, "`(`")?;
        let start = self.start();
        let head = if self.at(Token::Semicolon) {
            Head::Init(None)
        } else if let Some(kind) = self.head_variable_kind() {
            self.declaration_head(kind)?
        } else {
            self.definite(|parser| parser.expression_head(is_await))?
        };
        if is_await && !self.at_word(Atom::OF) {
            return self.expected("`of`");
        }
        match head {
            Head::Init(init) => self.counted_loop(
                init.map(|kind| self.alloc(Stmt { kind, span: self.span_from(start) })),
            ),
            Head::Each(declaration, declarator) => {
                self.each_loop(declaration, declarator, is_await)
            }
        }
    }

    fn head_variable_kind(&mut self) -> Option<VariableKind> {
        let kind = self.variable_kind(StatementPosition::List)?;
        // `for (using of list)` assigns to a variable named `using`.
        let is_variable = kind == VariableKind::Using
            && self.peek().token == Token::Word(Atom::OF)
            && self.peek_second().token != Token::Equals;
        (!is_variable).then_some(kind)
    }

    fn at_in_or_of(&self) -> bool {
        matches!(self.current.token, Token::Word(Atom::IN | Atom::OF))
    }

    fn declaration_head(&mut self, kind: VariableKind) -> Parsed<Head<'a>> {
        let start = self.start();
        let variables = self.variables(kind, In::Ends)?;
        if !self.at_in_or_of() {
            check_initialized(variables)?;
            return Ok(Head::Init(Some(StmtKind::Variables(variables))));
        }
        let is_in = self.at_word(Atom::IN);
        let allows_value = is_in && kind == VariableKind::Var && !self.context.is_strict;
        let message = match *variables.declarators {
            _ if is_in && matches!(kind, VariableKind::Using | VariableKind::AwaitUsing) => {
                "`using` works with `of`, but not with `in`"
            }
            [only @ Declarator { value: None, .. }] => return Ok(Head::Each(Some(kind), only)),
            [only @ Declarator { target: Pattern::Identifier(_), .. }] if allows_value => {
                return Ok(Head::Each(Some(kind), only));
            }
            [_] => "the variable before `in` or `of` cannot have an initial value",
            _ => "only one declaration can come before `in` or `of`",
        };
        fail(self.span_from(start), message)
    }

    fn expression_head(&mut self, is_await: bool) -> Parsed<Head<'a>> {
        let first = self.current;
        let expr = self.assignment_or_pattern(In::Ends)?;
        if !self.at_in_or_of() {
            let expr = self.sequence(first.span.start, self.alloc(expr), In::Ends)?;
            return Ok(Head::Init(Some(StmtKind::Expr(expr))));
        }
        let is_ambiguous = match first.token {
            Token::Word(Atom::LET) => true,
            Token::Word(Atom::ASYNC) => !is_await && matches!(expr.kind, ExprKind::Identifier(_)),
            _ => false,
        };
        if is_ambiguous && self.at_word(Atom::OF) {
            return fail(expr.span, "this target needs parentheses before `of`");
        }
        Ok(Head::Each(None, Declarator { target: self.assignment_target(&expr)?, value: None }))
    }

    fn counted_loop(&mut self, init: Option<&'a Stmt<'a>>) -> Parsed<StmtKind<'a>> {
        let id = self.new_id();
        self.expect(Token::Semicolon, "`;`")?;
        let test = self.clause_before(Token::Semicolon, "`;`")?;
        let update = self.clause_before(Token::RightParen, "`)`")?;
        let body = self.loop_body()?;
        Ok(StmtKind::For(self.alloc(For { id, init, test, update, body })))
    }

    fn clause_before(&mut self, close: Token, what: &str) -> Parsed<Option<&'a Expr<'a>>> {
        let clause = (!self.at(close)).then(|| self.expression(In::Allowed)).transpose()?;
        self.expect(close, what)?;
        Ok(clause)
    }

    fn each_loop(
        &mut self,
        declaration: Option<VariableKind>,
        Declarator { target, value: initializer }: Declarator<'a>,
        is_await: bool,
    ) -> Parsed<StmtKind<'a>> {
        let id = self.new_id();
        let (kind, subject) = if self.eat_word(Atom::IN) {
            (ForEachKind::In, self.expression(In::Allowed)?)
        } else {
            self.advance();
            let kind = if is_await { ForEachKind::AwaitOf } else { ForEachKind::Of };
            (kind, self.assignment(In::Allowed)?)
        };
        self.expect(Token::RightParen, "`)`")?;
        let body = self.loop_body()?;
        let each = ForEach { id, kind, declaration, target, initializer, subject, body };
        Ok(StmtKind::ForEach(self.alloc(each)))
    }
}
