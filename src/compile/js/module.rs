//! Takes the `import` and `export` declarations out of a module, which leaves a plain body.
//!
//! <https://tc39.es/ecma262/#sec-parsemodule>

use crate::bytecode::{ExportName, Exported, Imported, Interface, Request, SharedVariable};
use crate::scope::{FunctionId, Plan};
use crate::syntax::Arena;
use crate::syntax::js::ast::{
    Declarator, Export, Identifier, ModuleRequest, Pattern, Program, Stmt, StmtKind, VariableKind,
    Variables,
};
use crate::syntax::{Atom, Atoms, Span};
use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct Declarations {
    pub imports: Vec<(Identifier, Imported)>,
    /// Each variable, and a name that it is exported by.
    pub exports: Vec<(Atom, Atom)>,
    /// In TypeScript, the imports that are never read, and so may be types.
    type_imports: HashSet<Atom>,
    /// Whether the variables that are not exported get cells too, which outlive the body.
    pub shares_all: bool,
    interface: Interface,
}

fn export_name(atoms: &Atoms, name: Atom) -> ExportName {
    atoms.get(name).to_string().into()
}

fn for_each_declared(declaration: Stmt<'_>, mut visit: impl FnMut(Atom)) {
    let mut visit = |name: Identifier| visit(name.name);
    match declaration.kind {
        StmtKind::Function(function) => function.name.into_iter().for_each(visit),
        StmtKind::Class(class) => class.name.into_iter().for_each(visit),
        StmtKind::Variables(Variables { declarators, .. }) => {
            declarators.iter().for_each(|it| it.target.for_each_name(&mut visit));
        }
        _ => {}
    }
}

impl Declarations {
    pub fn take_from<'a>(program: &mut Program<'a>, arena: &'a Arena, atoms: &Atoms) -> Self {
        let mut found = Declarations::default();
        let plain = program.body.iter().filter_map(|&statement| match statement.kind {
            StmtKind::Import(import) => {
                let request = found.request(import.request, atoms);
                found.imports.extend(import.bindings.iter().map(|binding| {
                    let name = binding.imported.map(|name| export_name(atoms, name));
                    (binding.local, Imported { request, name, span: binding.local.span })
                }));
                None
            }
            StmtKind::Export(&export) => found.export(export, statement.span, arena, atoms),
            _ => Some(statement),
        });
        program.body = arena.alloc_slice_copy(&plain.collect::<Vec<_>>());
        found
    }

    fn request(&mut self, request: ModuleRequest<'_>, atoms: &Atoms) -> usize {
        let text = |atom| atoms.get(atom).to_string();
        let attributes = request.attributes.iter().map(|&(key, value)| (text(key), text(value)));
        self.interface.requests.push(Request {
            specifier: text(request.specifier),
            attributes: attributes.collect(),
            span: request.span,
        });
        self.interface.requests.len() - 1
    }

    /// Notes an export, and gives the statement that stands for it in the body.
    fn export<'a>(
        &mut self,
        export: Export<'a>,
        span: Span,
        arena: &'a Arena,
        atoms: &Atoms,
    ) -> Option<Stmt<'a>> {
        match export {
            Export::Declaration(declaration) => {
                for_each_declared(declaration, |name| self.exports.push((name, name)));
                return Some(declaration);
            }
            Export::DefaultDeclaration(declaration) => {
                for_each_declared(declaration, |name| self.exports.push((name, Atom::DEFAULT)));
                return Some(declaration);
            }
            Export::DefaultValue { local, value } => {
                self.exports.push((local.name, Atom::DEFAULT));
                let declarator =
                    Declarator { target: Pattern::Identifier(local), value: Some(value) };
                let declarators = arena.alloc_slice_copy(&[declarator]);
                let kind =
                    StmtKind::Variables(Variables { kind: VariableKind::Const, declarators });
                return Some(Stmt { kind, span });
            }
            Export::Locals(locals) => {
                self.exports.extend(locals.iter().map(|it| (it.local.name, it.exported)));
            }
            Export::From { request, names } => {
                let request = self.request(request, atoms);
                self.interface.exports.extend(names.iter().map(|it| {
                    let name = it.imported.map(|name| export_name(atoms, name));
                    let source = Imported { request, name, span: it.span };
                    (export_name(atoms, it.exported), Exported::Forwarded(source))
                }));
            }
            Export::All(request) => {
                let request = self.request(request, atoms);
                self.interface.stars.push(request);
            }
        }
        None
    }

    /// Call it once the uses are known, and before `eval` makes every variable count as used.
    pub fn find_type_imports(&mut self, plan: &Plan) {
        let shared = plan.bindings.iter().take(self.imports.len());
        self.type_imports = shared.filter(|it| !it.is_used).map(|it| it.name).collect();
        self.interface.may_forward_types = true;
    }

    /// The shared variables are the first of the plan, so that their numbers are their slots.
    pub fn into_interface(self, plan: &Plan, atoms: &Atoms) -> Interface {
        let Declarations { imports, exports, type_imports, mut interface, .. } = self;
        let importing: Vec<_> = imports.iter().map(|(_, source)| source.request).collect();
        let top_level = &plan[FunctionId(0)];
        let shared = top_level.outer.expect("a module has a shared scope");
        let imports: HashMap<_, _> =
            imports.into_iter().map(|(local, source)| (local.name, source)).collect();
        interface.variables.extend(plan[shared].bindings.iter().map(|&binding| {
            let own = SharedVariable::Own { has_dead_zone: plan[binding].kind.has_dead_zone() };
            let name = plan[binding].name;
            let source = imports.get(&name).filter(|_| !type_imports.contains(&name));
            source.cloned().map_or(own, SharedVariable::Imported)
        }));
        for (local, exported) in exports {
            let slot = plan.declared_in(shared, local).expect("the parser checks it").index();
            let source =
                imports.get(&local).cloned().map_or(Exported::Slot(slot), Exported::Forwarded);
            interface.exports.insert(export_name(atoms, exported), source);
        }
        if !type_imports.is_empty() {
            drop_idle_requests(&mut interface, &importing);
        }
        interface.captures = (!top_level.captures_environment)
            .then(|| top_level.captures.iter().map(|binding| binding.index()).collect());
        interface
    }
}

/// Drops each of the requests that are `importing` names, if all those have turned out to be types.
fn drop_idle_requests(interface: &mut Interface, importing: &[usize]) {
    let Interface { requests, variables, exports, stars, .. } = interface;
    let imported = variables.iter_mut().filter_map(|variable| match variable {
        SharedVariable::Imported(source) => Some(&mut source.request),
        SharedVariable::Own { .. } => None,
    });
    let forwarded = exports.values_mut().filter_map(|export| match export {
        Exported::Forwarded(source) => Some(&mut source.request),
        Exported::Slot(_) => None,
    });
    let uses: Vec<_> = imported.chain(forwarded).chain(stars).collect();
    let mut is_kept = vec![true; requests.len()];
    importing.iter().for_each(|&request| is_kept[request] = false);
    uses.iter().for_each(|request| is_kept[**request] = true);
    let kept: Vec<_> = (0..requests.len()).filter(|&request| is_kept[request]).collect();
    uses.into_iter().for_each(|request| *request = kept.partition_point(|it| it < request));
    let mut is_kept = is_kept.into_iter();
    requests.retain(|_| is_kept.next() == Some(true));
}
