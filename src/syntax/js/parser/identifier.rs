//! Identifiers, and the words that each context reserves.

use super::Parser;
use crate::syntax::js::Parsed;
use crate::syntax::js::ast::Identifier;
use crate::syntax::js::lexer::Token;
use crate::syntax::{Atom, Span};

impl<'a> Parser<'a, '_> {
    pub(super) fn new_identifier(&mut self, name: Atom, span: Span) -> Identifier {
        Identifier { id: self.new_id(), name, span }
    }

    /// Consumes any word, reserved or not.
    #[inline]
    pub(super) fn word(&mut self, what: &str) -> Parsed<(Atom, Span)> {
        match self.current.token.word() {
            Some(name) => Ok((name, self.advance())),
            None => self.expected(what),
        }
    }

    pub(super) fn binding_identifier(&mut self) -> Parsed<Identifier> {
        let (name, span) = self.word("a name")?;
        self.binding(name, span)
    }

    pub(super) fn label(&mut self) -> Parsed<(Atom, Span)> {
        let (name, span) = self.word("a label")?;
        self.check_not_reserved(name, span)?;
        Ok((name, span))
    }

    /// Takes a word as a name being declared.
    pub(super) fn binding(&mut self, name: Atom, span: Span) -> Parsed<Identifier> {
        self.check_not_reserved(name, span)?;
        let identifier = self.new_identifier(name, span);
        self.check_writable(identifier)?;
        Ok(identifier)
    }

    /// Takes a word as the use of a variable.
    #[inline]
    pub(super) fn reference(&mut self, name: Atom, span: Span) -> Parsed<Identifier> {
        self.check_not_reserved(name, span)?;
        if name == Atom::ARGUMENTS && self.context.forbids_arguments {
            return self.fail_on(name, span, "cannot be used in a class field or a static block");
        }
        if self.is_typescript {
            self.count_use(name);
        }
        if name == Atom::EVAL {
            self.forbid_deferral();
        }
        Ok(self.new_identifier(name, span))
    }

    /// Consumes a private name, which some enclosing class must turn out to declare.
    pub(super) fn private_reference(&mut self) -> Option<&'a Identifier> {
        let Token::PrivateName(name) = self.current.token else { return None };
        let span = self.advance();
        let identifier = self.new_identifier(name, span);
        self.private_uses.add(identifier);
        self.forbid_deferral();
        Some(self.alloc(identifier))
    }

    #[inline]
    pub(super) fn check_not_reserved(&mut self, name: Atom, span: Span) -> Parsed<()> {
        if name > Atom::AWAIT {
            return Ok(());
        }
        let complaint = match name {
            Atom::AWAIT if self.is_module() => "cannot be a name in a module",
            Atom::AWAIT if self.context.allows_await => "cannot be a name in an async function",
            Atom::AWAIT if self.context.is_static_block => "cannot be used in a static block",
            Atom::AWAIT => {
                self.context.last_await_name = Some(span);
                return Ok(());
            }
            Atom::YIELD if self.context.allows_yield => "cannot be a name in a generator",
            _ if name <= Atom::WITH => "is a reserved word",
            _ => return self.check_not_strictly_reserved(name, span),
        };
        self.fail_on(name, span, complaint)
    }

    pub(super) fn check_not_strictly_reserved(&self, name: Atom, span: Span) -> Parsed<()> {
        if self.context.is_strict && name <= Atom::YIELD && !self.typescript.is_ambient {
            return self.fail_on(name, span, "is a reserved word in strict mode");
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_writable(&self, Identifier { name, span, .. }: Identifier) -> Parsed<()> {
        if self.context.is_strict
            && matches!(name, Atom::EVAL | Atom::ARGUMENTS)
            && !self.typescript.is_ambient
        {
            return self.fail_on(name, span, "cannot be declared or assigned in strict mode");
        }
        Ok(())
    }
}
