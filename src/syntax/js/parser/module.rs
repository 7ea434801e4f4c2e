//! `import` and `export` declarations.

use super::expression::In;
use super::function::Header;
use super::statement::StatementPosition;
use super::{List, Parser};
use crate::syntax::js::ast::{
    Class, Export, ForwardedExport, Identifier, Import, ImportBinding, LocalExport, ModuleRequest,
    Stmt, StmtKind, VariableKind,
};
use crate::syntax::js::lexer::{Lexeme, Token};
use crate::syntax::js::{Goal, Parsed, fail};
use crate::syntax::{Atom, Span};
use foldhash::HashSet;

#[derive(Default)]
pub struct Exports {
    names: HashSet<Atom>,
    /// The variables in `export { }` lists, which may be declared later.
    locals: Vec<Identifier>,
}

impl<'a> Parser<'a, '_> {
    /// Consumes `import` or `export`, where a declaration with it may stand.
    pub(super) fn top_level_keyword(
        &mut self,
        keyword: Atom,
        place: StatementPosition,
    ) -> Parsed<Span> {
        let span = self.advance();
        self.check_top_level(keyword, span, place)?;
        // TypeScript allows it in a script too, if it turns out to be about types.
        if !self.is_typescript {
            self.check_in_module(keyword, span)?;
        }
        Ok(span)
    }

    pub(super) fn check_top_level(
        &mut self,
        keyword: Atom,
        span: Span,
        place: StatementPosition,
    ) -> Parsed<()> {
        if place == StatementPosition::List && self.is_top_of_file() {
            self.saw_module_declaration = true;
        } else if !self.typescript.is_ambient {
            return self.fail_on(keyword, span, "must be at the top level of a module");
        }
        Ok(())
    }

    /// In CommonJS, that is the body of the wrapper.
    pub(super) fn is_top_of_file(&self) -> bool {
        self.declared.scope_number() == 1 + u32::from(self.options.goal == Goal::CommonJs)
    }

    fn check_in_module(&self, keyword: Atom, span: Span) -> Parsed<()> {
        if self.is_module() || self.typescript.is_ambient {
            return Ok(());
        }
        if self.options.goal == Goal::Entry && keyword == Atom::IMPORT {
            return fail(
                span,
                "`import` declarations need a module; here, use `await import(...)`",
            );
        }
        self.fail_on(keyword, span, "declarations can be used only in a module")
    }

    pub(super) fn import_declaration(&mut self, place: StatementPosition) -> Parsed<StmtKind<'a>> {
        if self.is_typescript
            && let Some(kind) = self.typescript_import(place)?
        {
            return Ok(kind);
        }
        let keyword = self.top_level_keyword(Atom::IMPORT, place)?;
        let mut bindings = List::new();
        let has_clause = !matches!(self.current.token, Token::String(_));
        if has_clause {
            self.import_clause(&mut bindings)?;
            self.expect(Token::Word(Atom::FROM), "`from`")?;
        }
        for binding in &bindings {
            self.declare_import(binding.local)?;
        }
        let request = self.module_request()?;
        if self.is_typescript && has_clause && bindings.is_empty() {
            return Ok(StmtKind::Empty);
        }
        self.check_in_module(Atom::IMPORT, keyword)?;
        Ok(StmtKind::Import(self.alloc(Import { request, bindings: self.slice(&bindings) })))
    }

    pub(super) fn import_clause(&mut self, bindings: &mut List<ImportBinding>) -> Parsed<()> {
        if self.current.token.word().is_some() {
            bindings.push(ImportBinding {
                imported: Some(Atom::DEFAULT),
                local: self.binding_identifier()?,
            });
            if !self.eat(Token::Comma) {
                return Ok(());
            }
        }
        if self.eat(Token::STAR) {
            self.expect(Token::Word(Atom::AS), "`as`")?;
            bindings.push(ImportBinding { imported: None, local: self.binding_identifier()? });
        } else {
            self.expect(Token::LeftBrace, "`{` or `*`")?;
            bindings.extend(
                self.list(Token::RightBrace, Self::import_specifier)?.iter().flatten().copied(),
            );
        }
        Ok(())
    }

    /// `None` for a type.
    fn import_specifier(&mut self) -> Parsed<Option<ImportBinding>> {
        let is_type = self.eat_type_modifier();
        let is_word = self.current.token.word().is_some();
        let (imported, span) = self.external_name()?;
        let local = if self.eat_word(Atom::AS) {
            self.binding_identifier()?
        } else if is_word {
            self.binding(imported, span)?
        } else {
            return self.expected("`as`");
        };
        if is_type {
            self.typescript.type_names.insert(local.name);
        }
        Ok((!is_type).then_some(ImportBinding { imported: Some(imported), local }))
    }

    /// The name by which modules know an export: any word, or a string.
    fn external_name(&mut self) -> Parsed<(Atom, Span)> {
        let (name, span) = self.word_or_string()?;
        if char::decode_utf16(self.lexer.atoms.get(name).iter()).any(|letter| letter.is_err()) {
            return fail(span, "the name of an export cannot contain a lone surrogate");
        }
        Ok((name, span))
    }

    pub(super) fn word_or_string(&mut self) -> Parsed<(Atom, Span)> {
        match self.current {
            Lexeme { token: Token::String(_), span, .. } => Ok((self.string("a string")?, span)),
            _ => self.word("a name or a string"),
        }
    }

    /// Parses the specifier, any attributes, and the end of the declaration.
    pub(super) fn module_request(&mut self) -> Parsed<ModuleRequest<'a>> {
        let span = self.current.span;
        let specifier = self.string("the module's name in quotes")?;
        let attributes = if self.eat_word(Atom::WITH) || self.eat_assert() {
            self.import_attributes()?
        } else {
            &[]
        };
        self.semicolon()?;
        Ok(ModuleRequest { specifier, attributes, span })
    }

    fn import_attributes(&mut self) -> Parsed<&'a [(Atom, Atom)]> {
        self.expect(Token::LeftBrace, "`{`")?;
        let mut keys = HashSet::default();
        self.list(Token::RightBrace, |parser| {
            let (key, span) = parser.word_or_string()?;
            if !keys.insert(key) {
                return parser.fail_on(key, span, "is already an attribute of this import");
            }
            parser.expect(Token::Colon, "`:`")?;
            Ok((key, parser.string("a string")?))
        })
    }

    pub(super) fn export_declaration(&mut self, place: StatementPosition) -> Parsed<StmtKind<'a>> {
        let keyword = self.top_level_keyword(Atom::EXPORT, place)?;
        if self.is_typescript
            && let Some(kind) = self.typescript_export()?
        {
            return Ok(kind);
        }
        let export = match self.current.token {
            Token::STAR => self.export_star()?,
            Token::LeftBrace => self.export_list()?,
            Token::Word(Atom::DEFAULT) => self.export_default()?,
            _ => self.exported_declaration()?,
        };
        match export {
            Export::Declaration(Stmt { kind: StmtKind::Empty, .. })
            | Export::DefaultDeclaration(Stmt { kind: StmtKind::Empty, .. })
            | Export::Locals([])
            | Export::From { names: [], .. }
                if self.is_typescript =>
            {
                return Ok(StmtKind::Empty);
            }
            _ => self.check_in_module(Atom::EXPORT, keyword)?,
        }
        Ok(StmtKind::Export(self.alloc(export)))
    }

    pub(super) fn add_export(&mut self, name: Atom, span: Span) -> Parsed<()> {
        if self.typescript.is_ambient || self.exports.names.insert(name) {
            Ok(())
        } else {
            self.fail_on(name, span, "is already exported")
        }
    }

    pub(super) fn export_star(&mut self) -> Parsed<Export<'a>> {
        self.advance();
        let alias = self.eat_word(Atom::AS).then(|| self.external_name()).transpose()?;
        self.expect(Token::Word(Atom::FROM), "`from`")?;
        let request = self.module_request()?;
        let Some((exported, span)) = alias else { return Ok(Export::All(request)) };
        self.add_export(exported, span)?;
        let names = self.slice(&[ForwardedExport { imported: None, exported, span }]);
        Ok(Export::From { request, names })
    }

    pub(super) fn export_list(&mut self) -> Parsed<Export<'a>> {
        self.advance();
        let mut first_string = None;
        let entries = self.list(Token::RightBrace, |parser| {
            let is_type = parser.eat_type_modifier();
            if let Token::String(_) = parser.current.token {
                first_string.get_or_insert(parser.current.span);
            }
            let own = parser.external_name()?;
            let (exported, span) =
                if parser.eat_word(Atom::AS) { parser.external_name()? } else { own };
            if is_type {
                return Ok(None);
            }
            parser.add_export(exported, span)?;
            Ok(Some((own, exported)))
        })?;
        let entries = entries.iter().flatten();
        if self.eat_word(Atom::FROM) {
            let names = entries.map(|&((name, span), exported)| ForwardedExport {
                imported: Some(name),
                exported,
                span,
            });
            let names = self.slice(&names.collect::<Vec<_>>());
            return Ok(Export::From { request: self.module_request()?, names });
        }
        if let Some(span) = first_string {
            return fail(span, "a string can name only an export of another module, with `from`");
        }
        let mut locals = List::new();
        for &((name, span), exported) in entries {
            let local = self.reference(name, span)?;
            self.exports.locals.extend(Some(local).filter(|_| !self.typescript.is_ambient));
            locals.push(LocalExport { local, exported });
        }
        self.semicolon()?;
        Ok(Export::Locals(self.slice(&locals)))
    }

    fn export_default(&mut self) -> Parsed<Export<'a>> {
        let keyword = self.advance();
        self.eat_abstract();
        let local = self.new_identifier(Atom::DEFAULT, keyword);
        let start = self.start();
        let kind = if self.at_function() {
            let header = self.function_keywords()?;
            if self.at_parameters() {
                let function = self.function_or_overload(Header { name: Some(local), ..header })?;
                function.map_or(StmtKind::Empty, StmtKind::Function)
            } else {
                self.function_declaration(header)?
            }
        } else if self.at_word(Atom::CLASS) {
            let next = self.peek();
            StmtKind::Class(if self.is_class_name(next) {
                self.class_declaration(StatementPosition::List)?
            } else {
                let class = self.class()?;
                self.alloc(Class { name: Some(local), ..*class })
            })
        } else {
            self.add_export(Atom::DEFAULT, keyword)?;
            let value = self.assignment(In::Allowed)?;
            self.semicolon()?;
            return Ok(Export::DefaultValue { local, value });
        };
        if !matches!(kind, StmtKind::Empty) {
            self.add_export(Atom::DEFAULT, keyword)?;
        }
        Ok(Export::DefaultDeclaration(Stmt { kind, span: self.span_from(start) }))
    }

    pub(super) fn at_exportable(&mut self) -> bool {
        use VariableKind::{Const, Let, Var};
        matches!(self.variable_kind(StatementPosition::List), Some(Var | Let | Const))
            || self.at_function()
            || self.at_word(Atom::CLASS)
            || self.is_typescript && self.at_typescript_exportable()
    }

    fn exported_declaration(&mut self) -> Parsed<Export<'a>> {
        if !self.at_exportable() {
            return self.expected("a declaration, `default`, `{` or `*` after `export`");
        }
        let statement = self.statement(StatementPosition::List)?;
        let add = |parser: &mut Self, name: Identifier| parser.add_export(name.name, name.span);
        let own_name = match statement.kind {
            StmtKind::Function(function) => function.name,
            StmtKind::Class(class) => class.name,
            StmtKind::Variables(variables) => {
                for declarator in variables.declarators {
                    self.each_binding(&declarator.target, add)?;
                }
                None
            }
            StmtKind::Import(_) if !self.typescript.is_ambient => {
                return fail(statement.span, "import the name first, and then export it");
            }
            _ => None,
        };
        own_name.map_or(Ok(()), |name| add(self, name))?;
        Ok(Export::Declaration(statement))
    }

    pub(super) fn check_exported_locals(&self) -> Parsed<()> {
        match self
            .exports
            .locals
            .iter()
            .find(|&&local| !self.declared.contains(local.name) && !self.is_type(local))
        {
            Some(local) => self.fail_on(local.name, local.span, "is exported but never declared"),
            None => Ok(()),
        }
    }
}
