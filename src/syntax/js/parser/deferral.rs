//! Choosing the functions to defer, dropping their bodies, and parsing them again.
//!
//! Rule of this file's `unsafe`: outside a function's own tree, only `cover` can point into it.
#![allow(unsafe_code)]

use super::Parser;
use super::expression::In;
use super::function::Header;
use crate::budget;
use crate::syntax::arena;
use crate::syntax::js::ast::{ExprKind, Function, FunctionKind};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Bookmark, Deferral, Deferred, Parsed, fail};
use std::ops::Range;

const LARGE_SOURCE: usize = 8 << 10;
/// A shorter function is cheaper to compile than to put off. A longer one could turn out to need
/// too many registers, which has to be an early error.
const LENGTHS: Range<u32> = 100..60_000;

/// The parser's state at the start of a function's body.
pub struct BodyStart {
    arena: arena::Mark,
    node_count: u32,
    deferred_bytes: u32,
    budget: budget::Mark,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn body_start(&self) -> BodyStart {
        let (node_count, deferred_bytes) = (self.node_count, self.deferred_bytes);
        BodyStart { arena: self.arena.mark(), node_count, deferred_bytes, budget: budget::mark() }
    }

    /// Notes a use of something hidden in the scopes or module around, which no summary can name.
    pub(super) fn forbid_deferral(&mut self) {
        self.undeferrable_until = self.previous_end;
    }

    fn should_defer(&self, function: &Function<'_>, body: &BodyStart) -> bool {
        let (start, length) = (function.span.start, function.span.end - function.span.start);
        let is_constructor = matches!(
            function.kind,
            FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor
        );
        // A summary cannot name the members of a namespace.
        let is_in_container = self.typescript.open_containers > 0;
        if is_constructor
            || is_in_container
            || self.undeferrable_until > start
            || self.root == Some(start)
        {
            return false;
        }
        let bytes = self.lexer.source.bytes();
        match self.options.deferral {
            Deferral::None => false,
            Deferral::All => length < LENGTHS.end,
            // A wrapper of deferred functions is cheap to compile, and dear to parse twice.
            Deferral::Large => {
                bytes.len() >= LARGE_SOURCE
                    && LENGTHS.contains(&length)
                    && self.deferred_bytes - body.deferred_bytes <= length / 2
                    && !matches!(
                        bytes[self.start() as usize..],
                        [b'(', ..] | [b')', b'(' | b'.', ..]
                    )
            }
        }
    }

    /// Puts a function that has just ended in the tree, without its body if it is deferred.
    pub(super) fn keep_or_defer(
        &mut self,
        mut function: Function<'a>,
        header: Header,
        body: BodyStart,
    ) -> &'a Function<'a> {
        if !self.should_defer(&function, &body) {
            return self.alloc(function);
        }
        self.deferred_bytes = body.deferred_bytes + (function.span.end - function.span.start);
        let bookmark = Bookmark {
            start: header.start,
            parameters: header.parameters,
            own_name: header.name.filter(|_| header.is_expression).map(|name| name.span.start),
            kind: function.kind,
            is_async: function.is_async,
            is_generator: function.is_generator,
            is_strict: function.is_strict,
            in_module: self.is_module(),
        };
        let outer_uses = self.summariser.as_mut().map(|summariser| {
            let nodes = body.node_count..self.node_count;
            let uses =
                summariser.outer_uses(&function, header.is_expression, nodes, self.lexer.atoms);
            (function.body, self.cover.arrow_head, self.node_count) = (&[], None, body.node_count);
            unsafe { self.arena.rewind(body.arena) };
            budget::free_since(body.budget);
            budget::count_bytes(size_of_val(uses));
            self.arena.alloc_slice_copy(uses)
        });
        function.deferred = Some(self.alloc(Deferred { bookmark, outer_uses }));
        self.alloc(function)
    }

    /// Parses a function that an earlier parse has found valid. Gives the number of nodes too.
    pub fn deferred_function(&mut self, bookmark: Bookmark) -> Parsed<(&'a Function<'a>, u32)> {
        let Bookmark { start, kind, is_async, is_generator, .. } = bookmark;
        self.root = Some(start);
        self.declared.enter_function();
        if kind == FunctionKind::Arrow {
            return match self.assignment(In::Allowed)?.kind {
                ExprKind::Function(arrow) => Ok((arrow, self.node_count)),
                _ => fail(self.span_from(start), "expected an arrow function"),
            };
        }
        let name = bookmark.own_name.map(|at| self.lexer.scan(at)).and_then(|lexeme| {
            let (Token::Word(name) | Token::EscapedWord(name)) = lexeme.token else { return None };
            Some(self.new_identifier(name, lexeme.span))
        });

        let header = Header { name, is_async, is_generator, ..Header::new(start, kind) };
        Ok((self.function_rest(header)?, self.node_count))
    }
}
