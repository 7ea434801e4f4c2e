//! Finds the declarations of a statement list, and the `var`s that rise out of its blocks.
//!
//! <https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics>

use crate::native_stack;
use crate::scope::BindingKind;
use crate::syntax::Atom;
use crate::syntax::js::ast::{
    Function, Identifier, Pattern, Stmt, StmtKind, Try, VariableKind, Variables,
};
use foldhash::{HashMap, HashSet};

pub fn binding_kind(kind: VariableKind) -> BindingKind {
    match kind {
        VariableKind::Var => BindingKind::Var,
        VariableKind::Let => BindingKind::Let,
        VariableKind::Const | VariableKind::Using | VariableKind::AwaitUsing => BindingKind::Const,
    }
}

pub fn name_of(declaration: &Function<'_>) -> Identifier {
    declaration.name.expect("a declaration has a name")
}

/// The `let`, `const` and `class` names that these statements declare directly.
pub fn lexicals<'a>(
    body: impl IntoIterator<Item = &'a Stmt<'a>>,
) -> Vec<(Identifier, BindingKind)> {
    let mut found = Vec::new();
    for statement in body {
        match statement.kind {
            StmtKind::Variables(Variables { kind, declarators }) if kind != VariableKind::Var => {
                for declarator in declarators {
                    declarator.target.for_each_name(&mut |it| found.push((it, binding_kind(kind))));
                }
            }
            StmtKind::Class(class) => found.extend(class.name.map(|it| (it, BindingKind::Let))),
            _ => {}
        }
    }
    found
}

/// `AwaitUsing` if these statements declare any resource that way, or else `Using` if they have
/// any.
pub fn disposal_of<'a>(body: impl IntoIterator<Item = &'a Stmt<'a>>) -> Option<VariableKind> {
    let kinds = body.into_iter().filter_map(|statement| match statement.kind {
        StmtKind::Variables(Variables { kind, .. }) if kind.is_resource() => Some(kind),
        _ => None,
    });
    kinds.max_by_key(|&kind| kind == VariableKind::AwaitUsing)
}

fn all_functions<'a>(body: impl IntoIterator<Item = &'a Stmt<'a>>) -> Vec<&'a Function<'a>> {
    let function = |it: &Stmt<'a>| if let StmtKind::Function(f) = it.kind { Some(f) } else { None };
    body.into_iter().filter_map(function).collect()
}

/// The functions that these statements declare directly: of several with one name, the last.
pub fn functions<'a>(body: impl IntoIterator<Item = &'a Stmt<'a>>) -> Vec<&'a Function<'a>> {
    let mut functions = all_functions(body);
    let mut seen = HashSet::default();
    functions.reverse();
    functions.retain(|function| seen.insert(name_of(function).name));
    functions.reverse();
    functions
}

/// What rises to the top of a function or script.
#[derive(Default)]
pub struct Risen<'a> {
    pub variables: Vec<Identifier>,
    /// The functions in blocks that a `var` of the same name would not conflict with.
    pub block_functions: Vec<&'a Function<'a>>,
    is_strict: bool,
    /// How many of the open scopes declare each name lexically.
    taken: HashMap<Atom, u32>,
}

impl<'a> Risen<'a> {
    pub fn find(body: &'a [Stmt<'a>], is_strict: bool) -> Self {
        let mut risen = Risen { is_strict, ..Risen::default() };
        let names = risen.lexical_names(body);
        risen.within(&names, |risen| body.iter().for_each(|it| risen.statement(it)));
        risen
    }

    /// Only sloppy code has a use for the names.
    fn lexical_names(&self, body: impl IntoIterator<Item = &'a Stmt<'a>>) -> Vec<Atom> {
        if self.is_strict {
            return Vec::new();
        }
        lexicals(body).iter().map(|(identifier, _)| identifier.name).collect()
    }

    fn within(&mut self, names: &[Atom], visit: impl FnOnce(&mut Self)) {
        names.iter().for_each(|&name| *self.taken.entry(name).or_default() += 1);
        visit(self);
        names.iter().for_each(|&name| *self.taken.entry(name).or_default() -= 1);
    }

    fn within_pattern(&mut self, pattern: Option<Pattern<'a>>, visit: impl FnOnce(&mut Self)) {
        let mut names = Vec::new();
        pattern.inspect(|pattern| pattern.for_each_name(&mut |it| names.push(it.name)));
        self.within(&names, visit);
    }

    fn block(&mut self, body: impl IntoIterator<Item = &'a Stmt<'a>> + Clone) {
        let mut names = self.lexical_names(body.clone());
        for function in if self.is_strict { Vec::new() } else { all_functions(body.clone()) } {
            let name = name_of(function).name;
            let is_free = self.taken.get(&name).is_none_or(|&count| count == 0);
            if is_free && !function.is_async && !function.is_generator {
                self.block_functions.push(function);
            }
            names.push(name);
        }
        self.within(&names, |risen| body.into_iter().for_each(|it| risen.statement(it)));
    }

    fn variable(&mut self, target: Pattern<'a>) {
        target.for_each_name(&mut |identifier| self.variables.push(identifier));
    }

    fn statement(&mut self, statement: &'a Stmt<'a>) {
        native_stack::ensure(|| match statement.kind {
            StmtKind::Variables(Variables { kind: VariableKind::Var, declarators }) => {
                declarators.iter().for_each(|declarator| self.variable(declarator.target));
            }
            StmtKind::Block(block) => self.block(block.body),
            StmtKind::If { consequent, alternate, .. } => {
                [consequent].into_iter().chain(alternate).for_each(|it| self.statement(it));
            }
            StmtKind::While { body, .. }
            | StmtKind::DoWhile { body, .. }
            | StmtKind::With { body, .. }
            | StmtKind::Labeled { body, .. } => self.statement(body),
            StmtKind::For(it) => self.block(it.init.into_iter().chain([it.body])),
            StmtKind::ForEach(each) if each.declaration == Some(VariableKind::Var) => {
                self.variable(each.target);
                self.statement(each.body);
            }
            StmtKind::ForEach(each) => {
                let declared = each.declaration.map(|_| each.target);
                self.within_pattern(declared, |risen| risen.statement(each.body));
            }
            StmtKind::Switch(switch) => self.block(switch.cases.iter().flat_map(|case| case.body)),
            StmtKind::Try(&Try { block, catch, finally }) => {
                self.block(block.body);
                if let Some(catch) = catch {
                    // A `var` may share its name with a plain catch parameter.
                    let pattern =
                        catch.parameter.filter(|it| !matches!(it, Pattern::Identifier(_)));
                    self.within_pattern(pattern, |risen| risen.block(catch.block.body));
                }
                finally.inspect(|finally| self.block(finally.body));
            }
            _ => {}
        });
    }
}
