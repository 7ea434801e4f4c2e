//! Modules: <https://tc39.es/ecma262/#sec-modules>
//!
//! The graph is plain Rust data, in which a module is a number. No walk over it recurses. A module
//! lives as long as its VM, and keeps its heap values in one anchored record.

mod dynamic;
mod evaluate;
mod exports;
mod link;
mod load;
mod namespace;

pub use load::{LoadError, Loader, ModuleKind};
pub(super) use namespace::Namespace;

use super::{Abort, Handle, Result, Runtime, TraceFrame};
use crate::bytecode::{Interface, SharedVariable, Unit};
use crate::heap::{Anchor, Charge, Ctx, Env, EnvData, Slot, Value, VarCell};
use crate::syntax::Span;
use foldhash::HashMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// What a shared variable costs: its slot and its cell.
const VARIABLE_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(u32);

impl ModuleId {
    fn handle(self) -> Handle {
        Handle::int(self.0 as i32)
    }

    fn of(handle: Handle) -> Self {
        ModuleId(handle.as_int().expect("a module is a number") as u32)
    }
}

/// The slots of a module's record.
#[derive(Clone, Copy)]
enum Part {
    /// An environment of the cells of the shared variables.
    Cells,
    /// The closure of function 0, whose program counts the bytes of the unit.
    TopLevel,
    /// The suspended top level, from linking until it runs.
    Body,
    /// A cell that holds the namespace.
    Namespace,
    Meta,
    /// What the evaluation threw. It is the hole if a limit ended it.
    Error,
    /// Settles when the evaluation ends.
    Promise,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unlinked,
    Linked,
    Running,
    /// It, or something that it imports, is at a top-level `await`.
    Waiting,
    Done,
    Failed,
}

pub struct Module {
    name: Arc<str>,
    /// `None` for JSON.
    unit: Option<Arc<Unit>>,
    interface: Arc<Interface>,
    /// The module of each request that has been loaded.
    dependencies: Vec<ModuleId>,
    status: Status,
    progress: evaluate::Progress,
    record: Anchor,
    /// Counts what the graph holds for this module.
    charge: Charge,
}

#[derive(Default)]
pub struct Modules {
    pub loader: Option<Box<dyn Loader>>,
    list: Vec<Module>,
    by_name: HashMap<(Arc<str>, ModuleKind), ModuleId>,
    resolutions: exports::Resolutions,
    /// Numbers the events of all evaluations.
    clock: u64,
}

impl Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.list[id.0 as usize]
    }
}

impl IndexMut<ModuleId> for Modules {
    fn index_mut(&mut self, id: ModuleId) -> &mut Module {
        &mut self.list[id.0 as usize]
    }
}

/// What the graph counts for a module until its program does.
fn code_bytes(unit: &Unit) -> usize {
    unit.allocated_bytes() + unit.source.allocated_bytes()
}

impl Runtime {
    /// Loads and links what the module imports, and evaluates it. Gives a promise of the end.
    pub fn run_module(&mut self, id: ModuleId) -> Result<Handle> {
        self.link_module(id)?;
        self.evaluate_module(id)
    }

    /// Adds a compiled module under the name of its source, in place of any other of that name.
    pub fn add_module(&mut self, unit: Arc<Unit>) -> Result<ModuleId> {
        let interface = unit.interface.clone().expect("the unit is a module");
        self.register_module(unit.source.name.as_str().into(), interface, Some(unit))
    }

    fn register_module(
        &mut self,
        name: Arc<str>,
        interface: Arc<Interface>,
        unit: Option<Arc<Unit>>,
    ) -> Result<ModuleId> {
        let charge = Charge::default();
        let code = unit.as_deref().map_or(0, code_bytes);
        self.recharge(&charge, code + name.len() + 2 * size_of::<Module>())?;
        self.reserve(interface.variables.len() * VARIABLE_BYTES)?;
        let cells = self.enter(|cx| {
            let slots = interface.variables.iter().map(|variable| match variable {
                SharedVariable::Own { has_dead_zone: true } => VarCell::new(cx, Value::HOLE).into(),
                SharedVariable::Own { .. } => VarCell::new(cx, Value::UNDEFINED).into(),
                SharedVariable::Imported(_) => Value::HOLE,
            });
            let slots = slots.map(Slot::new).collect();
            cx.root(Env::new(cx, EnvData { parent: None, slots, names: None }))
        });
        let mut parts = [Handle::UNDEFINED; Part::Promise as usize + 1];
        parts[Part::Cells as usize] = cells;
        let record = self.anchor("module", self.new_record(&parts));

        let id = ModuleId(self.modules.list.len() as u32);
        let kind = if unit.is_some() { ModuleKind::JavaScript } else { ModuleKind::Json };
        self.modules.by_name.insert((name.clone(), kind), id);
        self.modules.list.push(Module {
            name,
            status: if unit.is_some() { Status::Unlinked } else { Status::Done },
            unit,
            dependencies: Vec::with_capacity(interface.requests.len()),
            interface,
            progress: evaluate::Progress::default(),
            record,
            charge,
        });
        Ok(id)
    }

    fn module_part(&self, id: ModuleId, part: Part) -> Handle {
        self.internal(self.anchored(self.modules[id].record), part as usize)
    }

    fn set_module_part(&self, id: ModuleId, part: Part, value: Handle) {
        self.set_internal(self.anchored(self.modules[id].record), part as usize, value);
    }

    /// The slot that holds the cell of a shared variable.
    fn shared_slot<'gc>(&self, cx: Ctx<'gc>, id: ModuleId, slot: usize) -> &'gc Slot<'gc> {
        let record = cx.anchors.borrow().get(self.modules[id].record);
        let record = record.as_object().expect("a record is an object");
        &record.internal(Part::Cells as usize).node::<EnvData>().data().slots[slot]
    }

    /// Says that the error in flight is about this place in a module's source.
    fn blame(&mut self, abort: Abort, id: ModuleId, span: Span) -> Abort {
        let source = self.modules[id].unit.as_ref().map(|unit| unit.source.clone());
        self.throw_site = source.map(|source| TraceFrame { function: String::new(), source, span });
        self.keep_throw_site(abort)
    }
}
