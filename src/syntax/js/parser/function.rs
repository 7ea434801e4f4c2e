//! Functions, methods and arrows.

use super::expression::In;
use super::{Context, Parser};
use crate::syntax::Atom;
use crate::syntax::js::ast::{
    Element, Function, FunctionKind, Identifier, Pattern, Stmt, StmtKind,
};
use crate::syntax::js::declared::Declaration;
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

/// What comes before a function's parameters.
#[derive(Clone, Copy)]
pub struct Header {
    pub start: u32,
    pub name: Option<Identifier>,
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_expression: bool,
    /// Where they start, except in an arrow.
    pub parameters: u32,
}

impl Header {
    pub fn new(start: u32, kind: FunctionKind) -> Self {
        let (is_async, is_generator, is_expression) = (false, false, false);
        Header { start, name: None, kind, is_async, is_generator, is_expression, parameters: start }
    }
}

#[derive(Clone, Copy)]
pub struct Parameters<'a> {
    pub elements: &'a [Element<'a>],
    pub rest: Option<Pattern<'a>>,
}

impl Parameters<'_> {
    fn are_simple(&self) -> bool {
        let is_plain = |element: &Element<'_>| {
            matches!(element, Element { target: Pattern::Identifier(_), default: None })
        };
        self.rest.is_none() && self.elements.iter().all(is_plain)
    }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn at_function(&mut self) -> bool {
        self.at_word(Atom::FUNCTION)
            || (self.at_word(Atom::ASYNC)
                && self.peek().token == Token::Word(Atom::FUNCTION)
                && !self.peek().follows_newline)
    }

    /// Consumes `function`, with any `async` before it and `*` after it.
    pub(super) fn function_keywords(&mut self) -> Parsed<Header> {
        let mut header = Header::new(self.start(), FunctionKind::Normal);
        header.is_async = self.eat_word(Atom::ASYNC);
        self.expect(Token::Word(Atom::FUNCTION), "`function`")?;
        header.is_generator = self.eat(Token::STAR);
        Ok(header)
    }

    pub(super) fn function_expression(&mut self) -> Parsed<&'a Function<'a>> {
        let mut header = Header { is_expression: true, ..self.function_keywords()? };
        if !self.at_parameters() {
            // The name belongs to the function, whose kind decides on `yield` and `await`.
            header.name = Some(self.within(self.context_for(header), Self::binding_identifier)?);
        }
        self.function_rest(header)
    }

    /// The function in the text from `function_source`, which put a `)` at `parameters_end`.
    pub(super) fn dynamic_function(&mut self, parameters_end: u32) -> Parsed<&'a Function<'a>> {
        let header = self.function_keywords()?;
        self.root = Some(header.start);
        self.expect(Token::Word(Atom::ANONYMOUS), "`anonymous`")?;
        self.within(self.context_for(header), |parser| {
            let start = parser.start();
            let parameters = parser.parameters(header.kind)?;
            if parser.previous_end != parameters_end + 1 {
                return fail(parser.span_from(start), "the parameters are not valid on their own");
            }
            parser.function_body(header, parameters, In::Allowed)
        })
    }

    /// Parses the parameters and the body.
    pub(super) fn function_rest(&mut self, header: Header) -> Parsed<&'a Function<'a>> {
        let header = Header { parameters: self.start(), ..header };
        self.within(self.context_for(header), |parser| {
            let parameters = parser.parameters(header.kind)?;
            parser.function_body(header, parameters, In::Allowed)
        })
    }

    /// The same where TypeScript allows a signature with no body, which gives `None`.
    pub(super) fn function_or_overload(
        &mut self,
        header: Header,
    ) -> Parsed<Option<&'a Function<'a>>> {
        if !self.is_typescript {
            return self.function_rest(header).map(Some);
        }
        if self.typescript.is_ambient {
            self.skip_signature()?;
            return self.semicolon().map(|()| None);
        }
        let header = Header { parameters: self.start(), ..header };
        self.within(self.context_for(header), |parser| {
            let parameters = parser.parameters(header.kind)?;
            if !parser.at(Token::LeftBrace) && parser.at_statement_end() {
                return parser.semicolon().map(|()| None);
            }
            parser.function_body(header, parameters, In::Allowed).map(Some)
        })
    }

    #[inline(always)]
    pub(super) fn at_parameters(&self) -> bool {
        self.at(Token::LeftParen) || self.at_type_parameters()
    }

    /// Parses from `=>` on. The parameters must be all of the expression that began at `start`.
    pub(super) fn arrow_function(&mut self, start: u32, mode: In) -> Parsed<&'a Function<'a>> {
        let head = self.cover.arrow_head.take().filter(|(header, _)| header.start == start);
        let Some((header, parameters)) = head else {
            let message =
                "only parameters can come before `=>`; put the arrow function in parentheses";
            return fail(self.span_from(start), message);
        };
        if self.current.follows_newline {
            return fail(self.current.span, "`=>` must be on the same line as its parameters");
        }
        self.advance();
        self.within(self.context_for(header), |parser| {
            parser.function_body(header, parameters, mode)
        })
    }

    /// Runs `rule` in `context`, with a scope that holds its own `var`s.
    pub(super) fn within<T>(
        &mut self,
        context: Context,
        rule: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let outer_scope = self.declared.enter_function();
        let result = rule(self)?;
        self.declared.leave(outer_scope);
        self.context = outer;
        Ok(result)
    }

    pub(super) fn context_for(&self, header: Header) -> Context {
        let outer = &self.context;
        let own = Context {
            is_strict: outer.is_strict,
            allows_return: true,
            allows_yield: header.is_generator,
            allows_await: header.is_async,
            allows_new_target: true,
            allows_super_property: header.kind != FunctionKind::Normal,
            allows_super_call: header.kind == FunctionKind::DerivedConstructor,
            first_label: self.labels.len(),
            ..Context::default()
        };
        if header.kind != FunctionKind::Arrow {
            return own;
        }
        Context {
            allows_new_target: outer.allows_new_target,
            allows_super_property: outer.allows_super_property,
            allows_super_call: outer.allows_super_call,
            forbids_arguments: outer.forbids_arguments,
            ..own
        }
    }

    fn parameters(&mut self, kind: FunctionKind) -> Parsed<Parameters<'a>> {
        let start = self.start();
        self.type_parameters()?;
        self.expect(Token::LeftParen, "`(` to open the parameters")?;
        if self.is_typescript {
            self.this_parameter()?;
        }
        let mut has_comma = false;
        let (elements, rest) = self.list_with_rest(Token::RightParen, |parser| {
            let element = match parser.is_typescript {
                true => parser.typed_parameter(kind)?,
                false => parser.binding_element()?,
            };
            has_comma |= parser.at(Token::Comma);
            Ok(element)
        })?;
        self.check_no_suspension_since(start)?;
        self.return_annotation()?;
        match kind {
            FunctionKind::Getter if !elements.is_empty() || rest.is_some() => {
                fail(self.span_from(start), "a getter takes no parameters")
            }
            FunctionKind::Setter
                if elements.len() != 1 || rest.is_some() || has_comma && !self.is_typescript =>
            {
                fail(
                    self.span_from(start),
                    "a setter takes exactly one parameter, with no `...` or comma",
                )
            }
            _ => Ok(Parameters { elements, rest }),
        }
    }

    pub(super) fn check_no_suspension_since(&self, start: u32) -> Parsed<()> {
        match self.context.last_suspension {
            Some(span) if span.start >= start => fail(span, "parameters cannot `yield` or `await`"),
            _ => Ok(()),
        }
    }

    fn function_body(
        &mut self,
        header: Header,
        parameters: Parameters<'a>,
        mode: In,
    ) -> Parsed<&'a Function<'a>> {
        let Header { start, name, kind, is_async, is_generator, .. } = header;
        let id = self.new_id();
        let has_simple_parameters = parameters.are_simple();
        let was_strict = self.context.is_strict;
        let mut duplicate = None;
        self.each_parameter(parameters, |parser, parameter| {
            if !parser.declared.declare(parameter.name, Declaration::Parameter) {
                duplicate.get_or_insert(parameter);
            }
            Ok(())
        })?;

        let body_start = self.body_start();
        let is_concise = kind == FunctionKind::Arrow && !self.at(Token::LeftBrace);
        let body = if is_concise {
            let value = self.assignment(mode)?;
            self.slice(&[Stmt { kind: StmtKind::Return(Some(value)), span: value.span }])
        } else {
            self.expect(Token::LeftBrace, "`{` to open the function's body")?;
            let body = self.body(Token::RightBrace, has_simple_parameters)?;
            self.advance();
            body
        };

        let is_strict = self.context.is_strict;
        if is_strict && !was_strict {
            name.map_or(Ok(()), |name| self.check_strict_binding(name))?;
            self.each_parameter(parameters, Self::check_strict_binding)?;
        }
        if let Some(parameter) = duplicate
            && (is_strict || !has_simple_parameters || kind != FunctionKind::Normal)
        {
            return self.fail_on(parameter.name, parameter.span, "is already a parameter");
        }
        let function = Function {
            id,
            name,
            kind,
            is_async,
            is_generator,
            is_strict,
            has_simple_parameters,
            parameters: parameters.elements,
            rest: parameters.rest,
            body,
            span: self.span_from(start),
            deferred: None,
            container: None,
        };
        Ok(if is_concise {
            self.alloc(function)
        } else {
            self.keep_or_defer(function, header, body_start)
        })
    }

    /// Checks again a name that came before the `"use strict"` that governs it.
    fn check_strict_binding(&mut self, name: Identifier) -> Parsed<()> {
        self.check_not_strictly_reserved(name.name, name.span)?;
        self.check_writable(name)
    }

    fn each_parameter(
        &mut self,
        parameters: Parameters<'a>,
        mut check: impl FnMut(&mut Self, Identifier) -> Parsed<()>,
    ) -> Parsed<()> {
        let targets = parameters.elements.iter().map(|element| &element.target);
        targets.chain(&parameters.rest).try_for_each(|target| self.each_binding(target, &mut check))
    }
}
