//! Variables, functions and classes.

use super::Parser;
use crate::syntax::Span;
use crate::syntax::lox::ast::*;
use crate::syntax::lox::scanner::Kind;

impl<'a> Parser<'_, 'a> {
    pub(super) fn declarations_until(&mut self, end: Kind) -> &'a [Stmt<'a>] {
        let mut statements = Vec::new();
        while self.next.kind != end && self.next.kind != Kind::End {
            statements.push(self.declaration());
            if self.is_lost {
                self.recover();
            }
        }
        self.arena.alloc_slice_copy(&statements)
    }

    fn declaration(&mut self) -> Stmt<'a> {
        let start = self.next.span;
        if self.eat("var") {
            self.variable()
        } else if self.eat("fun") {
            let name = self.declared("function name");
            Stmt::Function(self.arena.alloc(self.function(start, name, Role::Function)))
        } else if self.eat("class") {
            self.class()
        } else {
            self.statement()
        }
    }

    fn declared(&mut self, what: &str) -> Name {
        let name = self.identifier(what);
        if !self.locals.declare(name.atom) {
            self.complain(self.last, "Already a variable with this name in this scope.");
        }
        name
    }

    pub(super) fn variable(&mut self) -> Stmt<'a> {
        let name = self.declared("variable name");
        self.locals.unfinished = (!self.locals.is_at_top_level()).then_some(name.atom);
        let nil = Expr { kind: ExprKind::Nil, span: name.span };
        let value = if self.eat("=") { self.expression() } else { nil };
        self.locals.unfinished = None;
        self.expect(";", "after variable declaration");
        Stmt::Var(name, self.arena.alloc(value))
    }

    fn function(&mut self, start: Span, name: Name, role: Role) -> Function<'a> {
        let outer = std::mem::replace(&mut self.role, role);
        self.locals.enter();
        self.expect("(", "after function name");
        let parameters = self.list("parameters", |parser| parser.declared("parameter name"));
        self.expect("{", "before function body");
        let body = self.nested(Self::rest_of_block);
        self.locals.leave();
        self.role = outer;
        let parameters = self.arena.alloc_slice_copy(&parameters);
        Function { name, role, parameters, body, span: start.to(self.last.span) }
    }

    fn class(&mut self) -> Stmt<'a> {
        let name = self.declared("class name");
        let superclass = self.eat("<").then(|| self.identifier("superclass name"));
        if superclass.is_some_and(|superclass| superclass.atom == name.atom) {
            self.complain(self.last, "A class can't inherit from itself.");
        }
        let outer = self.has_superclass.replace(superclass.is_some());
        self.expect("{", "before class body");
        let mut methods = Vec::new();
        while !self.sees("}") && self.next.kind != Kind::End {
            let name = self.identifier("method name");
            let role =
                if self.text(name.span) == "init" { Role::Initialiser } else { Role::Method };
            methods.push(self.function(name.span, name, role));
        }
        self.expect("}", "after class body");
        self.has_superclass = outer;
        let methods = self.arena.alloc_slice_copy(&methods);
        Stmt::Class(self.arena.alloc(Class { name, superclass, methods }))
    }
}
