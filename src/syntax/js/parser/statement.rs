//! Statements, other than loops and declarations.

use super::expression::In;
use super::{List, Parser};
use crate::syntax::Atom;
use crate::syntax::js::ast::{Block, Case, Catch, Expr, Pattern, Stmt, StmtKind, Switch, Try};
use crate::syntax::js::declared::Declaration;
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

const LONG_LIST: usize = 1024;

/// Where a statement stands, which decides the declarations that it may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatementPosition {
    List,
    /// In the list after a `case` or `default`.
    Case,
    /// After labels that stand in a list.
    Labeled,
    /// A branch of an `if`.
    Branch,
    /// The body of any other statement.
    Body,
}

impl StatementPosition {
    pub fn allows_declarations(self) -> bool {
        matches!(self, StatementPosition::List | StatementPosition::Case)
    }
}

pub struct Label {
    pub start: u32,
    pub body_start: u32,
    pub is_loop: bool,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn statement(&mut self, place: StatementPosition) -> Parsed<Stmt<'a>> {
        self.nested(|parser| {
            let start = parser.start();
            let kind = parser.statement_kind(place)?;
            Ok(Stmt { kind, span: parser.span_from(start) })
        })
    }

    pub(super) fn substatement(&mut self, place: StatementPosition) -> Parsed<&'a Stmt<'a>> {
        self.statement(place).map(|statement| self.alloc(statement))
    }

    /// Adds statements to `body`, up to but not including `close`.
    pub(super) fn statements_until(
        &mut self,
        close: Token,
        mut body: List<Stmt<'a>>,
    ) -> Parsed<&'a [Stmt<'a>]> {
        while !self.at(close) {
            // A statement may be one token, which does not pay for a long list's doubling.
            let is_doubling = body.len() == body.capacity() && body.len() >= LONG_LIST;
            let has_room = !is_doubling || crate::budget::allocate(size_of_val(&body[..])).is_ok();
            if self.at(Token::End) || !has_room {
                return self.expected("`}`");
            }
            body.push(self.statement(StatementPosition::List)?);
        }
        Ok(self.slice(&body))
    }

    fn statement_kind(&mut self, place: StatementPosition) -> Parsed<StmtKind<'a>> {
        if self.is_typescript
            && let Some(declaration) = self.typescript_declaration()
        {
            return self.typescript_statement(declaration, place);
        }
        if let Some(kind) = self.variable_kind(place) {
            return self.variable_statement(kind, place);
        }
        if self.at_function() {
            return self.function_statement(place);
        }
        let token = self.current.token;
        match token {
            Token::LeftBrace => self.block().map(StmtKind::Block),
            Token::Semicolon => self.semicolon().map(|()| StmtKind::Empty),
            Token::Word(Atom::CLASS) => self.class_declaration(place).map(StmtKind::Class),
            Token::Word(Atom::IF) => self.if_statement(),
            Token::Word(Atom::FOR) => self.block_scope(Self::for_statement),
            Token::Word(Atom::WHILE) => self.while_statement(),
            Token::Word(Atom::DO) => self.do_statement(),
            Token::Word(Atom::SWITCH) => self.switch_statement(),
            Token::Word(Atom::TRY) => self.try_statement(),
            Token::Word(Atom::WITH) => self.with_statement(),
            Token::Word(Atom::RETURN) => self.return_statement(),
            Token::Word(Atom::THROW) => self.throw_statement(),
            Token::Word(Atom::BREAK) => self.jump_target(false).map(StmtKind::Break),
            Token::Word(Atom::CONTINUE) => self.jump_target(true).map(StmtKind::Continue),
            Token::Word(Atom::DEBUGGER) => {
                self.advance();
                self.semicolon().map(|()| StmtKind::Debugger)
            }
            Token::Word(Atom::EXPORT) => self.export_declaration(place),
            Token::Word(Atom::IMPORT)
                if !matches!(self.peek().token, Token::LeftParen | Token::Dot) =>
            {
                self.import_declaration(place)
            }
            _ if token.may_be_identifier() && self.peek().token == Token::Colon => {
                self.labeled_statement(place)
            }
            _ => self.final_expression().map(StmtKind::Expr),
        }
    }

    /// An expression that ends its statement.
    fn final_expression(&mut self) -> Parsed<&'a Expr<'a>> {
        let expr = self.expression(In::Allowed)?;
        self.semicolon()?;
        Ok(expr)
    }

    /// An expression in the parentheses that follow a keyword.
    pub(super) fn condition(&mut self) -> Parsed<&'a Expr<'a>> {
        self.expect(Token::LeftParen, "`(`")?;
        let expr = self.expression(In::Allowed)?;
        self.expect(Token::RightParen, "`)`")?;
        Ok(expr)
    }

    pub(super) fn block_scope<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = self.declared.enter_block();
        let result = rule(self)?;
        self.declared.leave(outer);
        Ok(result)
    }

    fn block(&mut self) -> Parsed<Block<'a>> {
        self.block_scope(Self::block_in_current_scope)
    }

    fn block_in_current_scope(&mut self) -> Parsed<Block<'a>> {
        let id = self.new_id();
        self.expect(Token::LeftBrace, "`{`")?;
        let body = self.statements_until(Token::RightBrace, List::new())?;
        self.advance();
        Ok(Block { id, body })
    }

    /// Takes a run of `else if` in a loop, so that it does not count as nesting.
    fn if_statement(&mut self) -> Parsed<StmtKind<'a>> {
        let mut outer_arms = List::new();
        let mut statement = loop {
            let start = self.advance().start;
            let test = self.condition()?;
            let consequent = self.substatement(StatementPosition::Branch)?;
            let has_else = self.eat_word(Atom::ELSE);
            if !has_else || !self.at_word(Atom::IF) {
                let alternate =
                    has_else.then(|| self.substatement(StatementPosition::Branch)).transpose()?;
                let kind = StmtKind::If { test, consequent, alternate };
                break Stmt { kind, span: self.span_from(start) };
            }
            outer_arms.push((start, test, consequent));
        };
        for &(start, test, consequent) in outer_arms.iter().rev() {
            self.add_link()?;
            let kind = StmtKind::If { test, consequent, alternate: Some(self.alloc(statement)) };
            statement = Stmt { kind, span: self.span_from(start) };
        }
        Ok(statement.kind)
    }

    fn switch_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        let id = self.new_id();
        let subject = self.condition()?;
        self.expect(Token::LeftBrace, "`{`")?;
        let allowed_break = std::mem::replace(&mut self.context.allows_break, true);
        let cases = self.block_scope(Self::cases)?;
        self.context.allows_break = allowed_break;
        Ok(StmtKind::Switch(self.alloc(Switch { id, subject, cases })))
    }

    fn cases(&mut self) -> Parsed<&'a [Case<'a>]> {
        let (mut cases, mut has_default) = (List::new(), false);
        while !self.eat(Token::RightBrace) {
            let keyword = self.current.span;
            let test = if self.eat_word(Atom::CASE) {
                Some(self.expression(In::Allowed)?)
            } else {
                self.expect(Token::Word(Atom::DEFAULT), "`case`, `default` or `}`")?;
                if std::mem::replace(&mut has_default, true) {
                    return fail(keyword, "a `switch` can have only one `default`");
                }
                None
            };
            self.expect(Token::Colon, "`:`")?;
            let mut body = List::new();
            while !matches!(
                self.current.token,
                Token::Word(Atom::CASE | Atom::DEFAULT) | Token::RightBrace | Token::End
            ) {
                body.push(self.statement(StatementPosition::Case)?);
            }
            cases.push(Case { test, body: self.slice(&body) });
        }
        Ok(self.slice(&cases))
    }

    fn try_statement(&mut self) -> Parsed<StmtKind<'a>> {
        self.advance();
        let block = self.block()?;
        let catch =
            self.eat_word(Atom::CATCH).then(|| self.block_scope(Self::catch_clause)).transpose()?;
        let finally = self.eat_word(Atom::FINALLY).then(|| self.block()).transpose()?;
        if catch.is_none() && finally.is_none() {
            return self.expected("`catch` or `finally`");
        }
        Ok(StmtKind::Try(self.alloc(Try { block, catch, finally })))
    }

    fn catch_clause(&mut self) -> Parsed<Catch<'a>> {
        let id = self.new_id();
        let parameter = self.eat(Token::LeftParen).then(|| self.binding_pattern()).transpose()?;
        if let Some(pattern) = &parameter {
            let declaration = match pattern {
                Pattern::Identifier(_) => Declaration::Parameter,
                _ => Declaration::Lexical,
            };
            self.each_binding(pattern, |parser, name| parser.declare(name, declaration))?;
            self.annotation()?;
            self.expect(Token::RightParen, "`)`")?;
        }
        Ok(Catch { id, parameter, block: self.block_in_current_scope()? })
    }

    fn with_statement(&mut self) -> Parsed<StmtKind<'a>> {
        let keyword = self.advance();
        if self.context.is_strict {
            return fail(keyword, "`with` cannot be used in strict mode");
        }
        let (id, object) = (self.new_id(), self.condition()?);
        Ok(StmtKind::With { id, object, body: self.substatement(StatementPosition::Body)? })
    }

    fn return_statement(&mut self) -> Parsed<StmtKind<'a>> {
        let keyword = self.advance();
        if !self.context.allows_return {
            return fail(keyword, "`return` can be used only in a function");
        }
        if self.at_statement_end() {
            return self.semicolon().map(|()| StmtKind::Return(None));
        }
        Ok(StmtKind::Return(Some(self.final_expression()?)))
    }

    fn throw_statement(&mut self) -> Parsed<StmtKind<'a>> {
        let keyword = self.advance();
        if self.current.follows_newline {
            return fail(keyword, "the value must start on the same line as `throw`");
        }
        self.final_expression().map(StmtKind::Throw)
    }

    fn find_label(&self, name: Atom) -> Option<&Label> {
        self.labels.get(&(self.context.first_label, name))
    }

    fn labeled_statement(&mut self, place: StatementPosition) -> Parsed<StmtKind<'a>> {
        let (name, span) = self.label()?;
        if self.find_label(name).is_some() {
            return self.fail_on(name, span, "already labels an enclosing statement");
        }
        self.advance();
        let label = Label { start: span.start, body_start: self.start(), is_loop: false };
        self.labels.insert((self.context.first_label, name), label);
        let is_in_list = place.allows_declarations() || place == StatementPosition::Labeled;
        let body = self.substatement(if is_in_list {
            StatementPosition::Labeled
        } else {
            StatementPosition::Body
        })?;
        self.labels.pop();
        Ok(match body.kind {
            StmtKind::Function(_) => body.kind,
            _ => StmtKind::Labeled { label: name, body },
        })
    }

    /// Parses a whole `break` or `continue`, and gives its label.
    fn jump_target(&mut self, is_continue: bool) -> Parsed<Option<Atom>> {
        let keyword = self.advance();
        let label = (!self.at_statement_end()).then(|| self.label()).transpose()?;
        match label {
            Some((name, span)) => match self.find_label(name) {
                Some(label) if label.is_loop || !is_continue => {}
                Some(_) => return self.fail_on(name, span, "does not label a loop"),
                None => return self.fail_on(name, span, "does not label an enclosing statement"),
            },
            None if is_continue && !self.context.allows_continue => {
                return fail(keyword, "`continue` can be used only in a loop");
            }
            None if !self.context.allows_break => {
                return fail(keyword, "`break` needs a label outside a loop or a `switch`");
            }
            None => {}
        }
        self.semicolon()?;
        Ok(label.map(|(name, _)| name))
    }
}
