//! Loading a graph, and giving each import the cell that it names.
//!
//! <https://tc39.es/ecma262/#sec-moduledeclarationlinking>

use super::exports::Resolution;
use super::{Module, Part, Status};
use crate::bytecode::{Imported, Interface, SharedVariable};
use crate::heap::{Object, ProgramData};
use crate::runtime::{Abort, Handle, Result, Runtime};
use foldhash::HashSet;

/// The requests whose default export is imported.
fn default_requests(interface: &Interface) -> HashSet<usize> {
    let defaults = interface.imports().filter(|source| source.name.as_deref() == Some("default"));
    defaults.map(|source| source.request).collect()
}

impl Runtime {
    /// A failure leaves every module of the graph unlinked that was, so that it can be tried again.
    pub(super) fn link_module(&mut self, root: Module) -> Result<()> {
        let unlinked = self.load_graph(root)?;
        for step in [Self::expect_commonjs_names, Self::bind_imports, Self::instantiate] {
            unlinked.iter().try_for_each(|&module| self.turn(|rt| step(rt, module)))?;
        }
        unlinked.iter().for_each(|&module| self.set_status(module, Status::Linked));
        Ok(())
    }

    /// Loads all that `root` needs. Gives the unlinked modules, each after those that it imports.
    fn load_graph(&mut self, root: Module) -> Result<Vec<Module>> {
        let (mut order, mut path, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        let mut met = Some(root);
        loop {
            if let Some(module) = met.take()
                && self.status(module) == Status::Unlinked
                && seen.insert(self.identity(module))
            {
                // What an earlier try found may have been forgotten since.
                self.set_part(module, Part::Dependencies, Handle::UNDEFINED);
                self.set_part(module, Part::Exports, Handle::UNDEFINED);
                let interface = self.interface_of(module).expect("a synthetic module is linked");
                path.push((
                    module,
                    0..interface.requests.len(),
                    default_requests(&interface),
                    interface,
                ));
            }
            let Some((module, requests, defaults, interface)) = path.last_mut() else {
                return Ok(order);
            };
            let Some(index) = requests.next() else {
                order.extend(path.pop().map(|(module, ..)| module));
                continue;
            };
            met = Some(self.turn(|rt| {
                let found = rt.load_request(
                    *module,
                    &interface.requests[index],
                    defaults.contains(&index),
                )?;
                rt.add_to_list(*module, Part::Dependencies, found).map(|()| found)
            })?);
        }
    }

    fn bind_imports(&mut self, module: Module) -> Result<()> {
        let Some(interface) = self.interface_of(module) else { return Ok(()) };
        for source in interface.forwarded().filter(|_| !interface.may_forward_types) {
            self.turn(|rt| rt.imported_cell(module, source).map(drop))?;
        }
        for (slot, variable) in interface.variables.iter().enumerate() {
            let SharedVariable::Imported(source) = variable else { continue };
            self.turn(|rt| {
                let cell = rt.imported_cell(module, source)?;
                rt.enter(|cx| Self::shared_slot(cx, module, slot).set(cx, cx.value(cell)));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn imported_cell(&mut self, module: Module, source: &Imported) -> Result<Handle> {
        let from = self.dependency(module, source.request);
        let Some(name) = &source.name else { return Ok(self.namespace_cell(from)) };
        match self.resolve_export(from, name)? {
            Resolution::Found(cell) => Ok(cell),
            Resolution::Missing => Err(self.bad_import(module, source, "has no export")),
            Resolution::Ambiguous => {
                Err(self.bad_import(module, source, "has conflicting star exports"))
            }
        }
    }

    pub(super) fn bad_import(&mut self, module: Module, source: &Imported, fault: &str) -> Abort {
        let interface = self.interface_of(module).expect("only an ES module imports");
        let specifier = &interface.requests[source.request].specifier;
        let name = source.name.as_deref().unwrap_or_default();
        let abort = self.syntax_error(format!("The module \"{specifier}\" {fault} named '{name}'"));
        self.blame(abort, module, source.span)
    }

    /// Runs the top level as far as its first statement, which makes the exported functions.
    fn instantiate(&mut self, module: Module) -> Result<()> {
        let Some(interface) = self.interface_of(module) else { return Ok(()) };
        let body = self.call(self.top_level(module, &interface), Handle::UNDEFINED, &[])?;
        self.set_part(module, Part::Body, body);
        Ok(())
    }

    /// A closure of function 0 over the shared variables as they are now.
    fn top_level(&self, module: Module, interface: &Interface) -> Handle {
        let (program, cells) = (self.part(module, Part::Program), self.part(module, Part::Cells));
        let closure = self.enter(|cx| {
            let captures: Vec<_> = match &interface.captures {
                Some(slots) => {
                    slots.iter().map(|&slot| Self::shared_slot(cx, module, slot).get()).collect()
                }
                None => vec![cx.value(cells)],
            };
            let code = cx.value(program).node::<ProgramData>().code(cx, 0);
            cx.root(Object::closure(cx, code, captures.into_iter()))
        });
        self.set_part(module, Part::TopLevel, closure);
        closure
    }

    /// Lets go of what only linking and evaluation needed. The functions that use an import have
    /// its cell, and the rest of the imported module may then be freed when it is forgotten.
    pub(super) fn release_imports(&self, module: Module) {
        self.set_part(module, Part::Blocked, Handle::UNDEFINED);
        let Some(interface) = self.interface_of(module) else { return };
        let forwarded = interface.forwarded().map(|source| source.request);
        let needed: HashSet<_> = forwarded.chain(interface.stars.iter().copied()).collect();
        self.enter(|cx| {
            let list = cx.object(module.0).internal(Part::Dependencies as usize).as_object();
            let nothing = cx.value(Handle::UNDEFINED);
            for request in (0..interface.requests.len()).filter(|it| !needed.contains(it)) {
                list.inspect(|list| list.set_element(cx, request, nothing));
            }
            // Direct `eval` reads the environment itself.
            for (slot, variable) in interface.variables.iter().enumerate() {
                if matches!(variable, SharedVariable::Imported(_)) && interface.captures.is_some() {
                    Self::shared_slot(cx, module, slot).set(cx, nothing);
                }
            }
        });
        self.top_level(module, &interface);
    }
}
