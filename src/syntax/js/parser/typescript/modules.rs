//! Imports and exports of types, aliases, and the forms that stand for CommonJS.

use super::super::List;
use super::super::expression::In;
use super::super::statement::StatementPosition;
use super::Parser;
use crate::syntax::Atom;
use crate::syntax::js::Parsed;
use crate::syntax::js::ast::{
    Declarator, Export, Expr, ExprKind, Identifier, Import, ImportBinding, LocalExport,
    ModuleRequest, Pattern, Stmt, StmtKind, VariableKind, Variables,
};
use crate::syntax::js::declared::Declaration;
use crate::syntax::js::lexer::Token;

impl<'a> Parser<'a, '_> {
    /// At `import`: parses a declaration that JavaScript does not have, if this is one.
    pub fn typescript_import(&mut self, place: StatementPosition) -> Parsed<Option<StmtKind<'a>>> {
        let (next, second) = (self.peek(), self.peek_second());
        if next.token.may_be_identifier() && second.token == Token::Equals {
            return self.import_equals(place).map(Some);
        }
        let is_of_types = self.spelling(next) == b"type"
            && match second.token {
                // `import type from "m"` imports a value.
                Token::Word(Atom::FROM) => {
                    !matches!(self.lexer.scan(second.span.end).token, Token::String(_))
                }
                token => token != Token::Comma,
            };
        if !is_of_types {
            return Ok(None);
        }
        self.top_level_keyword(Atom::IMPORT, place)?;
        self.advance();
        if self.current.token.may_be_identifier() && self.peek().token == Token::Equals {
            let name = self.type_name()?;
            self.typescript.type_names.insert(name);
            self.advance();
            if self.eat_keyword("require") {
                self.required_module()?;
            } else {
                self.type_reference()?;
            }
            self.semicolon()?;
        } else {
            let mut bindings = List::new();
            self.import_clause(&mut bindings)?;
            self.typescript.type_names.extend(bindings.iter().map(|it| it.local.name));
            self.expect(Token::Word(Atom::FROM), "`from`")?;
            self.module_request()?;
        }
        Ok(Some(StmtKind::Empty))
    }

    /// In TypeScript an import may share its name with a variable, which shows that it is a type.
    pub fn declare_import(&mut self, name: Identifier) -> Parsed<()> {
        if !self.is_typescript || self.typescript.is_ambient {
            return self.declare(name, Declaration::Lexical);
        }
        if !self.typescript.imported.insert(name.name) {
            return self.fail_on(name.name, name.span, "is already imported");
        }
        Ok(())
    }

    /// Consumes the older word for the `with` of an import.
    pub fn eat_assert(&mut self) -> bool {
        self.is_typescript && !self.current.follows_newline && self.eat_keyword("assert")
    }

    /// Consumes a `type` that marks one name in the braces of an import or export.
    pub fn eat_type_modifier(&mut self) -> bool {
        if !self.is_typescript || !self.at_keyword("type") {
            return false;
        }
        let is_name = |token: Token| token.word().is_some() || matches!(token, Token::String(_));
        let (next, second) = (self.peek(), self.peek_second());
        // `type as x` and `type as as` rename something that is called `type`.
        let is_modifier = match (next.token, second.token) {
            (Token::Word(Atom::AS), Token::Word(Atom::AS)) => {
                is_name(self.lexer.scan(second.span.end).token)
            }
            (Token::Word(Atom::AS), after) => !is_name(after),
            (token, _) => is_name(token),
        };
        is_modifier && self.eat_keyword("type")
    }

    /// `import a = b.c`, or `import a = require("m")`.
    fn import_equals(&mut self, place: StatementPosition) -> Parsed<StmtKind<'a>> {
        let keyword = self.advance();
        let local = self.binding_identifier()?;
        self.advance();
        let (first, span) = self.word("a name")?;
        let root = self.reference(first, span)?;
        let mut value = self.synthetic(ExprKind::Identifier(root), span);
        if self.at(Token::LeftParen) {
            self.check_top_level(Atom::IMPORT, keyword, place)?;
            let request = self.required_module()?;
            self.semicolon()?;
            if self.is_module() {
                self.declare_import(local)?;
                let bindings =
                    self.slice(&[ImportBinding { imported: Some(Atom::DEFAULT), local }]);
                return Ok(StmtKind::Import(self.alloc(Import { request, bindings })));
            }
            let arguments = std::slice::from_ref(
                self.synthetic(ExprKind::String(request.specifier), request.span),
            );
            value = self.synthetic(
                ExprKind::Call { callee: value, arguments, is_optional: false },
                span.to(request.span),
            );
        } else {
            while self.eat(Token::Dot) {
                self.add_link()?;
                let (name, last) = self.word("a name")?;
                value = self.synthetic(
                    ExprKind::Member { object: value, name, is_optional: false },
                    span.to(last),
                );
            }
            self.semicolon()?;
            if self.typescript.type_names.contains(&first) && !self.declared.contains(first) {
                self.typescript.type_names.insert(local.name);
                return Ok(StmtKind::Empty);
            }
        }
        self.declare(local, Declaration::Var)?;
        self.typescript.aliases.insert(keyword.start, (local.name, first));
        let declarator = Declarator { target: Pattern::Identifier(local), value: Some(value) };
        Ok(StmtKind::Variables(Variables {
            kind: VariableKind::Var,
            declarators: self.slice(&[declarator]),
        }))
    }

    /// `("m")`
    fn required_module(&mut self) -> Parsed<ModuleRequest<'a>> {
        self.expect(Token::LeftParen, "`(`")?;
        let span = self.current.span;
        let specifier = self.string("the module's name in quotes")?;
        self.expect(Token::RightParen, "`)`")?;
        Ok(ModuleRequest { specifier, attributes: &[], span })
    }

    /// After `export`: parses a declaration that JavaScript does not have, if this is one.
    pub fn typescript_export(&mut self) -> Parsed<Option<StmtKind<'a>>> {
        let (keyword, next) = (self.current.span, self.current.token.word().map(|_| self.peek()));
        match (self.spelling(self.current), next.map(|next| next.token)) {
            _ if self.eat(Token::Equals) => {
                let value = self.assignment(In::Allowed)?;
                self.semicolon()?;
                if !self.is_module() {
                    let [module, exports] =
                        ["module", "exports"].map(|name| self.lexer.atoms.intern_str(name));
                    let module = self.synthetic_variable(module, keyword);
                    let property = self.synthetic_member(module, exports);
                    return Ok(Some(StmtKind::Expr(self.synthetic_store(property, value))));
                }
                self.add_export(Atom::DEFAULT, keyword)?;
                let local = self.new_identifier(Atom::DEFAULT, keyword);
                return Ok(Some(StmtKind::Export(
                    self.alloc(Export::DefaultValue { local, value }),
                )));
            }
            (b"as", _) => {
                self.advance();
                if !self.eat_keyword("namespace") {
                    return self.expected("`namespace`");
                }
                self.type_name()?;
                self.semicolon()?;
            }
            (b"type", Some(Token::STAR | Token::LeftBrace)) => {
                self.advance();
                let was_ambient = std::mem::replace(&mut self.typescript.is_ambient, true);
                _ = if self.at(Token::STAR) { self.export_star()? } else { self.export_list()? };
                self.typescript.is_ambient = was_ambient;
            }
            (b"default", Some(Token::Word(Atom::INTERFACE))) => {
                self.advance();
                self.statement(StatementPosition::List)?;
            }
            _ => return Ok(None),
        }
        Ok(Some(StmtKind::Empty))
    }

    /// Consumes an `abstract` that stands before `class`.
    pub fn eat_abstract(&mut self) {
        if self.is_typescript && self.at_keyword("abstract") {
            let next = self.peek();
            if next.token == Token::Word(Atom::CLASS) && !next.follows_newline {
                self.advance();
            }
        }
    }

    /// Whether this starts a declaration that `export` may stand before, in TypeScript alone.
    pub fn at_typescript_exportable(&mut self) -> bool {
        self.typescript_declaration().is_some() || self.at_word(Atom::IMPORT) && self.name_follows()
    }

    /// An alias that is never used as a value may well name a type, which does not exist.
    pub fn drop_unused_aliases(&mut self, body: &mut [Stmt<'a>]) {
        let state = &mut self.typescript;
        for statement in body.iter_mut().rev() {
            if let StmtKind::Variables(_) = statement.kind
                && let Some(&(name, root)) = state.aliases.get(&statement.span.start)
                && state.uses.get(name.index()).is_none_or(|&uses| uses == 0)
            {
                statement.kind = StmtKind::Empty;
                state.uses[root.index()] -= 1;
            }
        }
    }

    /// Drops from a whole program what has turned out to be about types alone.
    pub fn drop_types(&mut self, body: &'a [Stmt<'a>]) -> &'a [Stmt<'a>] {
        if self.typescript.is_ambient {
            return &[];
        }
        let mut body = body.to_vec();
        self.drop_unused_aliases(&mut body);
        for statement in &mut body {
            let StmtKind::Import(&Import { request, bindings: all @ [_, ..] }) = statement.kind
            else {
                continue;
            };
            let mut bindings = all.to_vec();
            bindings.retain(|it| !self.declared.contains(it.local.name));
            for binding in &bindings {
                self.declared.declare(binding.local.name, Declaration::Lexical);
            }
            statement.kind = match self.slice(&bindings) {
                [] => StmtKind::Empty,
                bindings => StmtKind::Import(self.alloc(Import { request, bindings })),
            };
        }
        for statement in &mut body {
            let locals = match statement.kind {
                StmtKind::Export(Export::Locals(locals)) => locals.to_vec(),
                // The linker lets a forwarded name be a type, but not one that is read.
                StmtKind::Export(&Export::DefaultValue {
                    value: &Expr { kind: ExprKind::Identifier(local), .. },
                    ..
                }) if self.is_type(local) || self.typescript.imported.contains(&local.name) => {
                    vec![LocalExport { local, exported: Atom::DEFAULT }]
                }
                _ => continue,
            };
            let values: Vec<_> = locals.into_iter().filter(|it| !self.is_type(it.local)).collect();
            statement.kind = StmtKind::Export(self.alloc(Export::Locals(self.slice(&values))));
        }
        self.slice(&body)
    }

    pub fn is_type(&self, Identifier { name, .. }: Identifier) -> bool {
        self.typescript.type_names.contains(&name) && !self.declared.contains(name)
    }
}
