//! A CommonJS source, which is the body of a function that is written nowhere.

use super::function::Header;
use super::{List, Parser};
use crate::syntax::js::Parsed;
use crate::syntax::js::ast::{Element, ExprKind, Function, FunctionKind, Pattern, Stmt, StmtKind};
use crate::syntax::js::declared::Declaration;
use crate::syntax::js::lexer::Token;
use crate::syntax::{Atom, Span};

impl<'a> Parser<'a, '_> {
    /// Gives a program of one statement, which is the function.
    pub(super) fn commonjs_wrapper(&mut self) -> Parsed<&'a [Stmt<'a>]> {
        let header = Header::new(0, FunctionKind::Normal);
        let function = self.within(self.context_for(header), |parser| {
            let parameters = Atom::COMMONJS.map(|name| {
                parser.declared.declare(name, Declaration::Parameter);
                let target = Pattern::Identifier(parser.new_identifier(name, Span::default()));
                Element { target, default: None }
            });
            let id = parser.new_id();
            let mut body = List::from_slice(parser.body(Token::End, true)?);
            if parser.is_typescript {
                parser.drop_unused_aliases(&mut body);
            }
            // As a script does, it gives the value of its last statement.
            if let Some(last) = body.last_mut()
                && let StmtKind::Expr(value) = last.kind
            {
                last.kind = StmtKind::Return(Some(value));
            }
            Ok(parser.alloc(Function {
                id,
                name: None,
                kind: FunctionKind::Normal,
                is_async: false,
                is_generator: false,
                is_strict: parser.context.is_strict,
                has_simple_parameters: true,
                parameters: parser.slice(&parameters),
                rest: None,
                body: parser.slice(&body),
                span: Span { start: 0, end: parser.current.span.end },
                deferred: None,
                container: None,
            }))
        })?;
        let expr = self.alloc(self.expr_from(0, ExprKind::Function(function)));
        Ok(self.slice(&[Stmt { kind: StmtKind::Expr(expr), span: expr.span }]))
    }
}
