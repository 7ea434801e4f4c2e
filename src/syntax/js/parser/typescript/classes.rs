//! What TypeScript adds to classes and parameters: modifiers, signatures and parameter properties.

use super::super::List;
use super::super::expression::In;
use super::super::function::Header;
use super::Parser;
use crate::syntax::Atom;
use crate::syntax::js::ast::{
    ClassMember, ClassMemberKind, Element, Expr, ExprKind, Function, FunctionKind, Identifier,
    Pattern, PropertyKey, Stmt, StmtKind,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

/// What stands before a member of a class.
#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    pub is_static: bool,
    /// `abstract` or `declare`: the member exists for the type checker alone.
    pub is_erased: bool,
}

impl<'a> Parser<'a, '_> {
    /// Skips the type arguments of the base class, and any `implements`.
    pub fn heritage_types(&mut self, is_derived: bool) -> Parsed<()> {
        if is_derived && self.at_type_arguments() {
            self.type_arguments()?;
        }
        if self.eat_word(Atom::IMPLEMENTS) { self.type_references() } else { Ok(()) }
    }

    pub(super) fn type_references(&mut self) -> Parsed<()> {
        self.type_reference()?;
        while self.eat(Token::Comma) {
            self.type_reference()?;
        }
        Ok(())
    }

    pub fn member_modifiers(&mut self) -> Parsed<Modifiers> {
        let mut modifiers = Modifiers { is_static: false, is_erased: self.typescript.is_ambient };
        loop {
            let word = self.spelling(self.current);
            let is_static = word == b"static" && !modifiers.is_static;
            let is_erased = matches!(word, b"abstract" | b"declare");
            if !(is_static || is_erased || word == b"accessor" || is_access_modifier(word)) {
                return Ok(modifiers);
            }
            let next = self.peek();
            let starts_member = next.token.starts_property_key()
                || next.token == Token::STAR
                || is_static && next.token == Token::LeftBrace;
            if !starts_member || next.follows_newline && !is_static {
                return Ok(modifiers);
            }
            if word == b"accessor" && !modifiers.is_erased {
                return fail(
                    self.current.span,
                    "`accessor` belongs to decorators, which are not supported",
                );
            }
            self.advance();
            modifiers.is_static |= is_static;
            modifiers.is_erased |= is_erased;
        }
    }

    /// Skips what follows the key of a member that has no part in the class as it runs.
    pub fn erased_member(&mut self, is_method: bool) -> Parsed<()> {
        if is_method {
            self.skip_signature()?;
        } else {
            self.field_type()?;
            self.initializer(In::Allowed)?;
        }
        self.semicolon()
    }

    pub fn field_type(&mut self) -> Parsed<()> {
        if !self.current.follows_newline {
            self.eat(Token::Bang);
        }
        self.annotation()
    }

    /// Skips `private`, `readonly` and the like, and says if there was any.
    pub(super) fn parameter_modifiers(&mut self) -> bool {
        let start = self.start();
        while is_access_modifier(self.spelling(self.current)) {
            let next = self.peek().token;
            if next.word().is_none() && !matches!(next, Token::LeftBrace | Token::LeftBracket) {
                break;
            }
            self.advance();
        }
        self.start() > start
    }

    /// Skips a first parameter named `this`.
    pub fn this_parameter(&mut self) -> Parsed<()> {
        if self.eat_word(Atom::THIS) {
            self.annotation()?;
            self.separator(Token::RightParen)?;
        }
        Ok(())
    }

    pub fn typed_parameter(&mut self, kind: FunctionKind) -> Parsed<Element<'a>> {
        let start = self.start();
        let is_property = self.parameter_modifiers();
        let target = self.binding_pattern()?;
        match (target, kind) {
            _ if !is_property => {}
            (
                Pattern::Identifier(name),
                FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor,
            ) => {
                self.typescript.properties.push(name);
            }
            _ => {
                let message = "only a plain parameter of a constructor can be a property";
                return fail(self.span_from(start), message);
            }
        }
        self.eat(Token::Question);
        self.annotation()?;
        Ok(Element { target, default: self.initializer(In::Allowed)? })
    }

    /// Parses a constructor, unless it is an overload. Each parameter property becomes a field that
    /// comes before all others, and an assignment.
    pub fn typed_constructor(
        &mut self,
        header: Header,
        members: &mut Vec<ClassMember<'a>>,
    ) -> Parsed<Option<&'a Function<'a>>> {
        let outer = std::mem::take(&mut self.typescript.properties);
        let constructor = self.function_or_overload(header)?;
        let properties = std::mem::replace(&mut self.typescript.properties, outer);
        let (Some(function), Some(first)) = (constructor, properties.first()) else {
            return Ok(constructor);
        };
        let place = match function.kind {
            FunctionKind::DerivedConstructor => {
                function.body.iter().position(is_super_call).map(|at| at + 1)
            }
            _ => Some(0),
        };
        let Some(place) = place else {
            let message =
                "with parameter properties, `super()` must be a statement of the constructor's own";
            return fail(first.span, message);
        };
        let mut body = List::from_slice(&function.body[..place]);
        body.extend(properties.iter().map(|&name| self.property_assignment(name)));
        body.extend_from_slice(&function.body[place..]);
        let fields = properties.iter().map(|&Identifier { name, span, .. }| {
            let kind = ClassMemberKind::Field { key: PropertyKey::Name(name), value: None };
            ClassMember { id: self.new_id(), kind, is_static: false, span }
        });
        members.splice(0..0, fields);
        Ok(Some(self.alloc(Function { body: self.slice(&body), ..*function })))
    }

    /// `this.name = name;`
    fn property_assignment(&mut self, Identifier { name, span, .. }: Identifier) -> Stmt<'a> {
        let this = ExprKind::This(self.new_id());
        let property = self.synthetic_member(self.synthetic(this, span), name);
        let value = self.synthetic_variable(name, span);
        self.synthetic_statement(self.synthetic_store(property, value))
    }
}

fn is_access_modifier(word: &[u8]) -> bool {
    matches!(word, b"public" | b"private" | b"protected" | b"readonly" | b"override")
}

fn is_super_call(statement: &Stmt<'_>) -> bool {
    let StmtKind::Expr(expr) = statement.kind else { return false };
    matches!(expr.kind, ExprKind::Call { callee: Expr { kind: ExprKind::Super, .. }, .. })
}
