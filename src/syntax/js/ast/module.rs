//! Imports and exports.

use super::{Expr, Identifier, Stmt};
use crate::syntax::{Atom, Span};

/// `"specifier" with { key: "value" }`
#[derive(Clone, Copy, Debug)]
pub struct ModuleRequest<'a> {
    pub specifier: Atom,
    /// Keys and values. No key appears twice.
    pub attributes: &'a [(Atom, Atom)],
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Import<'a> {
    pub request: ModuleRequest<'a>,
    pub bindings: &'a [ImportBinding],
}

#[derive(Clone, Copy, Debug)]
pub struct ImportBinding {
    /// `None` for `* as local`. A default import asks for `default`.
    pub imported: Option<Atom>,
    pub local: Identifier,
}

#[derive(Clone, Copy, Debug)]
pub enum Export<'a> {
    /// `export` before a `Variables`, `Function` or `Class` statement.
    Declaration(Stmt<'a>),
    /// `export default` before a `Function` or `Class` statement. One written without a name gets
    /// the name `default`, which no program can spell as a variable.
    DefaultDeclaration(Stmt<'a>),
    /// `export default value`. The name of `local` is `default`.
    DefaultValue { local: Identifier, value: &'a Expr<'a> },
    /// `export { local as exported }`
    Locals(&'a [LocalExport]),
    /// `export { imported as exported } from request`, or `export * as exported from request`.
    From { request: ModuleRequest<'a>, names: &'a [ForwardedExport] },
    /// `export * from request`
    All(ModuleRequest<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct LocalExport {
    pub local: Identifier,
    pub exported: Atom,
}

#[derive(Clone, Copy, Debug)]
pub struct ForwardedExport {
    /// `None` for `* as exported`.
    pub imported: Option<Atom>,
    pub exported: Atom,
    pub span: Span,
}
