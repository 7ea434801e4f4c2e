//! Classes and their members.

use super::expression::In;
use super::function::Header;
use super::typescript::Modifiers;
use super::{Context, List, Parser};
use crate::syntax::js::ast::{
    BinaryOperator, Block, Class, ClassMember, ClassMemberKind, Function, FunctionKind, PropertyKey,
};
use crate::syntax::js::lexer::{Lexeme, Token};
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

    /// Whether this, which follows `class`, is meant as its name.
    pub(super) fn is_class_name(&self, lexeme: Lexeme) -> bool {
        match lexeme.token {
            Token::LeftBrace | Token::Word(Atom::EXTENDS) => false,
            Token::Word(Atom::IMPLEMENTS) | Token::Binary(BinaryOperator::Less) => {
                !self.is_typescript
            }
            _ => true,
        }
    }

    fn strict_class(&mut self) -> Parsed<&'a Class<'a>> {
        let start = self.advance().start;
        let id = self.new_id();
        let name =
            self.is_class_name(self.current).then(|| self.binding_identifier()).transpose()?;
        self.type_parameters()?;
        let is_derived = self.eat_word(Atom::EXTENDS);
        let heritage = is_derived.then(|| self.definite(Self::left_hand_side)).transpose()?;
        if self.is_typescript {
            self.heritage_types(is_derived)?;
        }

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
        let modifiers = match self.is_typescript {
            true => self.member_modifiers()?,
            false => Modifiers { is_static: self.eat_static(), is_erased: false },
        };
        let is_static = modifiers.is_static;
        let kind = if is_static && self.eat(Token::LeftBrace) {
            ClassMemberKind::StaticBlock(self.static_block()?)
        } else if self.is_typescript && self.at_index_signature() {
            self.index_signature()?;
            return self.semicolon();
        } else {
            let Some(kind) = self.keyed_member(modifiers, body)? else { return Ok(()) };
            kind
        };
        let id = self.new_id();
        body.members.push(ClassMember { id, kind, is_static, span: self.span_from(start) });
        Ok(())
    }

    fn eat_static(&mut self) -> bool {
        self.at_word(Atom::STATIC) && {
            let next = self.peek().token;
            (next.starts_property_key() || matches!(next, Token::STAR | Token::LeftBrace))
                && self.eat_word(Atom::STATIC)
        }
    }

    /// A method or a field. The constructor gives `None`, as does what has only a type.
    fn keyed_member(
        &mut self,
        Modifiers { is_static, is_erased }: Modifiers,
        body: &mut Body<'a>,
    ) -> Parsed<Option<ClassMemberKind<'a>>> {
        let header = self.method_modifiers();
        let span = self.current.span;
        let key = self.class_key()?;
        if self.is_typescript {
            self.eat(Token::Question);
        }
        let method_kind = self.at_method(header).then_some(header.kind);
        let kind = match key {
            _ if is_erased => return self.erased_member(method_kind.is_some()).map(|()| None),
            PropertyKey::Name(Atom::CONSTRUCTOR) if method_kind.is_none() => {
                return fail(span, "a field cannot be named `constructor`");
            }
            PropertyKey::Name(Atom::CONSTRUCTOR) if !is_static => {
                return self.constructor(header, span, body).map(|()| None);
            }
            PropertyKey::Name(Atom::PROTOTYPE) if is_static => {
                return fail(span, "a static member cannot be named `prototype`");
            }
            _ if method_kind.is_none() => self.field(key)?,
            _ => match self.function_or_overload(header)? {
                Some(function) => ClassMemberKind::Method { key, function },
                None => return Ok(None),
            },
        };
        if let PropertyKey::Private(name) = key
            && !body.private_names.declare(name.name, method_kind, is_static)
        {
            return self.fail_on(name.name, span, "is already declared in this class");
        }
        Ok(Some(kind))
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
        body.constructor = match self.is_typescript {
            true => self.typed_constructor(Header { kind, ..header }, &mut body.members)?,
            false => Some(self.function_rest(Header { kind, ..header })?),
        };
        Ok(())
    }

    fn field(&mut self, key: PropertyKey<'a>) -> Parsed<ClassMemberKind<'a>> {
        if self.is_typescript {
            self.field_type()?;
        }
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
