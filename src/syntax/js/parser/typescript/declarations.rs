//! The statements that only TypeScript has.

use super::super::statement::StatementPosition;
use super::Parser;
use crate::syntax::Atom;
use crate::syntax::js::ast::StmtKind;
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

#[derive(Clone, Copy)]
pub enum Declaration {
    Alias,
    Interface,
    Ambient,
    AbstractClass,
    Enum,
    Namespace,
}

impl<'a> Parser<'a, '_> {
    /// The kind of the declaration that starts here, if one does. Most of their words are also names.
    pub fn typescript_declaration(&mut self) -> Option<Declaration> {
        let declaration = match self.spelling(self.current) {
            b"enum" => return Some(Declaration::Enum),
            b"const" => {
                return (self.peek().token == Token::Word(Atom::ENUM)).then_some(Declaration::Enum);
            }
            b"global" => {
                let is_block = self.typescript.is_ambient && self.peek().token == Token::LeftBrace;
                return is_block.then_some(Declaration::Namespace);
            }
            b"type" => Declaration::Alias,
            b"interface" => Declaration::Interface,
            b"declare" => Declaration::Ambient,
            b"abstract" => Declaration::AbstractClass,
            b"namespace" | b"module" => Declaration::Namespace,
            _ => return None,
        };
        let next = self.peek();
        let fits = match (declaration, next.token) {
            (Declaration::AbstractClass, token) => token == Token::Word(Atom::CLASS),
            (Declaration::Ambient, _) => matches!(
                self.spelling(next),
                b"var"
                    | b"let"
                    | b"const"
                    | b"function"
                    | b"async"
                    | b"class"
                    | b"abstract"
                    | b"enum"
                    | b"type"
                    | b"interface"
                    | b"namespace"
                    | b"module"
                    | b"global"
            ),
            (Declaration::Namespace, Token::String(_)) => true,
            // `type as T` asserts the type of a variable.
            (_, Token::Word(Atom::AS)) => self.peek_second().token.word().is_none(),
            (_, token) => token.may_be_identifier(),
        };
        (fits && !next.follows_newline).then_some(declaration)
    }

    pub fn typescript_statement(
        &mut self,
        declaration: Declaration,
        place: StatementPosition,
    ) -> Parsed<StmtKind<'a>> {
        if !place.allows_declarations() {
            return fail(self.current.span, super::super::declaration::NEEDS_BLOCK);
        }
        match declaration {
            Declaration::Alias => {
                self.declared_type()?;
                self.expect(Token::Equals, "`=`")?;
                self.skip_type()?;
                self.semicolon()?;
            }
            Declaration::Interface => {
                self.declared_type()?;
                if self.eat_word(Atom::EXTENDS) {
                    self.type_references()?;
                }
                self.object_type()?;
            }
            Declaration::Ambient => {
                self.advance();
                // Its members would be inlined, so they have to exist.
                if self.at_word(Atom::CONST) && self.peek().token == Token::Word(Atom::ENUM) {
                    return self.enum_declaration();
                }
                let was_ambient = std::mem::replace(&mut self.typescript.is_ambient, true);
                self.statement(place)?;
                self.typescript.is_ambient = was_ambient;
            }
            Declaration::AbstractClass => {
                self.advance();
                return self.class_declaration(place).map(StmtKind::Class);
            }
            Declaration::Enum => return self.enum_declaration(),
            Declaration::Namespace => return self.namespace_declaration(),
        }
        Ok(StmtKind::Empty)
    }

    /// Consumes the keyword, the name and any parameters of a type.
    fn declared_type(&mut self) -> Parsed<()> {
        self.advance();
        let name = self.type_name()?;
        self.typescript.type_names.insert(name);
        self.type_parameters()
    }

    /// Skips the `!` and the type after the target of a declarator.
    pub fn variable_type(&mut self) -> Parsed<()> {
        if self.at(Token::Bang) && self.peek().token == Token::Colon {
            self.advance();
        }
        self.annotation()
    }
}
