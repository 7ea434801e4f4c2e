//! Classes and their members.

use super::expression::In;
use super::function::Header;
use super::{Context, List, Parser};
use crate::syntax::js::ast::{
    Block, Class, ClassMember, ClassMemberKind, Function, FunctionKind, PropertyKey,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::private_names::ClassNames;
use crate::syntax::js::{Parsed, fail};
use crate::syntax::{Atom, Span};

/// A class body as far as it has been parsed.
#[derive(Default)]
struct Body<'a> {
    is_derived: bool,
    constructor: Option<&'a Function<'a>>,
    members: Vec<ClassMember<'a>>,
    private_names: ClassNames,
}

impl<'a> Parser<'a, '_> {
    /// Parses a class, with or without a name. All of it is strict.
    pub(super) fn class(&mut self) -> Parsed<&'a Class<'a>> {
        let was_strict = std::mem::replace(&mut self.context.is_strict, true);
        let class = self.nested(Self::strict_class)?;
        self.context.is_strict = was_strict;
        Ok(class)
    }

    fn strict_class(&mut self) -> Parsed<&'a Class<'a>> {
        let start = self.advance().start;
        let id = self.new_id();
        let has_name = !self.at(Token::LeftBrace) && !self.at_word(Atom::EXTENDS);
        let name = has_name.then(|| self.binding_identifier()).transpose()?;
        let is_derived = self.eat_word(Atom::EXTENDS);
        let heritage = is_derived.then(|| self.definite(Self::left_hand_side)).transpose()?;

        let body_start = self.start();
        self.expect(Token::LeftBrace, "`{` to open the class's body")?;
        let mut body = Body { is_derived, ..Body::default() };
        while !self.eat(Token::RightBrace) {
            if !self.eat(Token::Semicolon) {
                self.class_member(&mut body)?;
            }
        }
        self.private_uses.resolve(&body.private_names, body_start);

        let span = self.span_from(start);
        Ok(self.alloc(Class {
            id,
            name,
            heritage: heritage.map(|heritage| self.alloc(heritage)),
            constructor: body
                .constructor
                .map(|&function| self.alloc(Function { span, ..function })),
            members: self.slice(&body.members),
            span,
        }))
    }

    fn class_member(&mut self, body: &mut Body<'a>) -> Parsed<()> {
        let start = self.start();
        let is_static = self.at_word(Atom::STATIC) && {
            let next = self.peek().token;
            (next.starts_property_key() || matches!(next, Token::STAR | Token::LeftBrace))
                && self.eat_word(Atom::STATIC)
        };
        let kind = if is_static && self.eat(Token::LeftBrace) {
            ClassMemberKind::StaticBlock(self.static_block()?)
        } else {
            let header = self.method_modifiers();
            let span = self.current.span;
            let key = self.class_key()?;
            let method_kind = self.at_method(header).then_some(header.kind);
            match key {
                PropertyKey::Name(Atom::CONSTRUCTOR) if method_kind.is_none() => {
                    return fail(span, "a field cannot be named `constructor`");
                }
                PropertyKey::Name(Atom::CONSTRUCTOR) if !is_static => {
                    return self.constructor(header, span, body);
                }
                PropertyKey::Name(Atom::PROTOTYPE) if is_static => {
                    return fail(span, "a static member cannot be named `prototype`");
                }
                PropertyKey::Private(name)
                    if !body.private_names.declare(name.name, method_kind, is_static) =>
                {
                    return self.fail_on(name.name, span, "is already declared in this class");
                }
                _ if method_kind.is_some() => {
                    ClassMemberKind::Method { key, function: self.function_rest(header)? }
                }
                _ => self.field(key)?,
            }
        };
        let id = self.new_id();
        body.members.push(ClassMember { id, kind, is_static, span: self.span_from(start) });
        Ok(())
    }

    fn class_key(&mut self) -> Parsed<PropertyKey<'a>> {
        let Token::PrivateName(name) = self.current.token else { return self.property_key() };
        let span = self.advance();
        if name == Atom::PRIVATE_CONSTRUCTOR {
            return fail(span, "a private member cannot be named `#constructor`");
        }
        let identifier = self.new_identifier(name, span);
        Ok(PropertyKey::Private(self.alloc(identifier)))
    }

    fn constructor(&mut self, header: Header, key: Span, body: &mut Body<'a>) -> Parsed<()> {
        if header.kind != FunctionKind::Method || header.is_async || header.is_generator {
            return fail(key, "a constructor cannot be an accessor, a generator or async");
        }
        if body.constructor.is_some() {
            return fail(key, "a class can have only one constructor");
        }
        let kind = if body.is_derived {
            FunctionKind::DerivedConstructor
        } else {
            FunctionKind::BaseConstructor
        };
        body.constructor = Some(self.function_rest(Header { kind, ..header })?);
        Ok(())
    }

    fn field(&mut self, key: PropertyKey<'a>) -> Parsed<ClassMemberKind<'a>> {
        let value =
            self.within(self.initializer_context(), |parser| parser.initializer(In::Allowed))?;
        self.semicolon()?;
        Ok(ClassMemberKind::Field { key, value })
    }

    fn static_block(&mut self) -> Parsed<Block<'a>> {
        let id = self.new_id();
        let context = Context { is_static_block: true, ..self.initializer_context() };
        let body =
            self.within(context, |parser| parser.statements_until(Token::RightBrace, List::new()))?;
        self.advance();
        Ok(Block { id, body })
    }

    fn initializer_context(&self) -> Context {
        Context {
            is_strict: true,
            allows_new_target: true,
            allows_super_property: true,
            forbids_arguments: true,
            first_label: self.labels.len(),
            ..Context::default()
        }
    }
}
