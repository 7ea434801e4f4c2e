//! Loading a graph, and giving each import the cell that it names.
//!
//! <https://tc39.es/ecma262/#sec-moduledeclarationlinking>

use super::exports::Resolution;
use super::{ModuleId, Part, Status, code_bytes};
use crate::bytecode::{Exported, Imported, SharedVariable};
use crate::runtime::{Handle, Result, Runtime};
use foldhash::HashSet;

impl Runtime {
    /// A failure leaves every module of the graph unlinked that was, so that it can be tried again.
    pub(super) fn link_module(&mut self, root: ModuleId) -> Result<()> {
        let unlinked = self.load_graph(root)?;
        for &id in &unlinked {
            self.turn(|rt| rt.bind_imports(id))?;
        }
        for &id in &unlinked {
            self.turn(|rt| rt.instantiate(id))?;
        }
        unlinked.iter().for_each(|&id| self.modules[id].status = Status::Linked);
        Ok(())
    }

    /// Loads all that `root` needs. Gives the unlinked modules, each after those that it imports.
    fn load_graph(&mut self, root: ModuleId) -> Result<Vec<ModuleId>> {
        let (mut order, mut path, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
        let mut met = Some(root);
        loop {
            let is_new =
                |&id: &ModuleId| self.modules[id].status == Status::Unlinked && seen.insert(id);
            let requests = |id: ModuleId| (id, 0..self.modules[id].interface.requests.len());
            path.extend(met.take().filter(is_new).map(requests));
            let Some((id, requests)) = path.last_mut() else { return Ok(order) };
            match requests.next() {
                Some(index) => {
                    self.turn(|rt| rt.load_request(*id, index).map(|it| met = Some(it)))?
                }
                None => order.extend(path.pop().map(|(id, _)| id)),
            }
        }
    }

    fn bind_imports(&mut self, id: ModuleId) -> Result<()> {
        let interface = self.modules[id].interface.clone();
        for export in interface.exports.values().filter(|_| !interface.may_forward_types) {
            if let Exported::Forwarded(source) = export {
                self.turn(|rt| rt.imported_cell(id, source).map(drop))?;
            }
        }
        for (slot, variable) in interface.variables.iter().enumerate() {
            let SharedVariable::Imported(source) = variable else { continue };
            self.turn(|rt| {
                let cell = rt.imported_cell(id, source)?;
                rt.enter(|cx| rt.shared_slot(cx, id, slot).set(cx, cx.value(cell)));
                Ok(())
            })?;
        }
        Ok(())
    }

    fn imported_cell(&mut self, id: ModuleId, source: &Imported) -> Result<Handle> {
        let from = self.modules[id].dependencies[source.request];
        let Some(name) = &source.name else { return Ok(self.namespace_cell(from)) };
        let fault = match self.resolve_export(from, name)? {
            Resolution::Found(origin) => return Ok(self.cell_of(origin)),
            Resolution::Missing => "has no export",
            Resolution::Ambiguous => "has conflicting star exports",
        };
        let specifier = &self.modules[id].interface.requests[source.request].specifier;
        let abort = self.syntax_error(format!("The module \"{specifier}\" {fault} named '{name}'"));
        Err(self.blame(abort, id, source.span))
    }

    /// Runs the top level as far as its first statement, which makes the exported functions.
    fn instantiate(&mut self, id: ModuleId) -> Result<()> {
        let module = &self.modules[id];
        let Some(unit) =
            module.unit.clone().filter(|_| self.module_part(id, Part::Body).is_undefined())
        else {
            return Ok(());
        };
        let captures: Vec<_> = match &module.interface.captures {
            Some(slots) => self.enter(|cx| {
                slots.iter().map(|&slot| cx.root(self.shared_slot(cx, id, slot).get())).collect()
            }),
            None => vec![self.module_part(id, Part::Cells)],
        };
        // From here on, the program counts the bytes of the code.
        let bytes = module.charge.bytes().saturating_sub(code_bytes(&unit));
        self.enter(|cx| module.charge.set(&cx.meter, bytes));
        let top_level = self.load(unit, &captures);
        self.set_owner(top_level, id.handle());
        self.set_module_part(id, Part::TopLevel, top_level);
        let body = self.call(top_level, Handle::UNDEFINED, &[])?;
        self.set_module_part(id, Part::Body, body);
        Ok(())
    }

    /// Tells the program of a closure what its imports are relative to: a module, or a name.
    pub(super) fn set_owner(&self, closure: Handle, owner: Handle) {
        self.enter(|cx| {
            let code = cx.object(closure).code().expect("a top level is a closure");
            code.program().owner.set(cx, cx.value(owner));
        });
    }
}
