//! The record of a module: its parts, and how one is made.

use super::ModuleKind;
use crate::bytecode::{Interface, SharedVariable, Unit};
use crate::heap::{
    Ctx, Cursor, Env, EnvData, Program, ProgramData, Slot, Table, TableData, Value, VarCell,
};
use crate::runtime::scope::Escape;
use crate::runtime::{Handle, Result, Runtime};
use std::sync::Arc;

/// What a shared variable costs: its slot and its cell.
const VARIABLE_BYTES: usize = 32;

/// A handle to the record of a module.
#[derive(Clone, Copy)]
pub struct Module(pub(super) Handle);

impl Escape for Module {
    fn escape(self, cx: Ctx<'_>, end: &mut impl FnMut()) -> Self {
        Module(self.0.escape(cx, end))
    }
}

/// The slots of a record. Each is `undefined` until it is needed.
#[derive(Clone, Copy)]
pub enum Part {
    Name,
    Status,
    /// The compiled source of an ES module. Any other module is *synthetic*.
    Program,
    /// An environment of the cells of the shared variables.
    Cells,
    /// A closure of the top level, by whose captures the inspector names those variables.
    TopLevel,
    /// A table from export names to cells: all that a synthetic module has, or those that an ES
    /// module has been found to forward.
    Exports,
    /// An array of the module of each request. Those that it does not re-export go once it has run.
    Dependencies,
    /// What is still to run: a suspended top level, or the function of a CommonJS module.
    Body,
    /// `true` if it stands for a CommonJS module.
    IsCommonJs,
    /// A cell that holds the namespace.
    Namespace,
    /// What `require` gives for it.
    Required,
    /// What the evaluation threw.
    Error,
    /// Settles when the evaluation ends.
    Promise,

    // The state of the evaluation.
    /// When the walk reached it.
    Reached,
    /// The earliest such time among the unfinished modules that it leads to.
    Earliest,
    /// The first module of its cycle, once the walk has left that.
    Root,
    /// When it began to wait, for as long as it does. Modules that become ready run in this order.
    WaitsSince,
    /// How many of its imports it is waiting for.
    Blockers,
    /// An array of the modules that are waiting for it.
    Blocked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Unlinked,
    Linked,
    Running,
    /// It, or something that it imports, is at a top-level `await`.
    Waiting,
    Done,
    Failed,
}

impl Runtime {
    /// Adds a compiled module under the name of its source, in place of any other of that name.
    pub fn add_module(&mut self, unit: Arc<Unit>) -> Result<Module> {
        let interface = unit.interface.clone().expect("the unit is a module");
        let code_bytes =
            if unit.is_shared { 0 } else { unit.allocated_bytes() + unit.source.allocated_bytes() };
        self.reserve(code_bytes + interface.variables.len() * VARIABLE_BYTES)?;
        let module = self.new_module(&unit.source.name, Status::Unlinked);
        let (program, cells) = self.enter(|cx| {
            let slots = interface.variables.iter().map(|variable| match variable {
                SharedVariable::Own { has_dead_zone: true } => VarCell::new(cx, Value::HOLE).into(),
                SharedVariable::Own { .. } => VarCell::new(cx, Value::UNDEFINED).into(),
                SharedVariable::Imported(_) => Value::HOLE,
            });
            let slots = slots.map(Slot::new).collect();
            let cells = Env::new(cx, EnvData { parent: None, slots, names: None });
            (cx.root(Program::new(cx, unit)), cx.root(cells))
        });
        self.set_part(module, Part::Program, program);
        self.set_part(module, Part::Cells, cells);
        self.register_module(module, ModuleKind::JavaScript)
    }

    /// Adds a module that has no source, and exports these values.
    pub fn add_synthetic_module(
        &mut self,
        name: &str,
        kind: ModuleKind,
        exports: &[(&str, Handle)],
    ) -> Result<Module> {
        let module = self.new_module(name, Status::Done);
        for &(name, value) in exports {
            self.turn(|rt| rt.note_export(module, rt.string(name), rt.new_cell(value)))?;
        }
        self.register_module(module, kind)
    }

    pub(super) fn new_module(&self, name: &str, status: Status) -> Module {
        let module = Module(self.new_record(&[Handle::UNDEFINED; Part::Blocked as usize + 1]));
        self.set_part(module, Part::Name, self.string(name));
        self.set_status(module, status);
        module
    }

    pub(super) fn part(&self, module: Module, part: Part) -> Handle {
        self.internal(module.0, part as usize)
    }

    pub(super) fn set_part(&self, module: Module, part: Part, value: Handle) {
        self.set_internal(module.0, part as usize, value);
    }

    pub(super) fn status(&self, module: Module) -> Status {
        use Status::*;
        let index = self.part(module, Part::Status).as_int().expect("a status is a number");
        [Unlinked, Linked, Running, Waiting, Done, Failed][index as usize]
    }

    pub(super) fn set_status(&self, module: Module, status: Status) {
        self.set_part(module, Part::Status, Handle::int(status as i32));
    }

    pub(super) fn module_name(&self, module: Module) -> String {
        self.with_units(self.part(module, Part::Name), |units| units.to_string())
    }

    /// Tells modules apart for as long as they are held.
    pub(super) fn identity(&self, module: Module) -> usize {
        self.enter(|cx| cx.object(module.0).address())
    }

    pub(super) fn unit_of(&self, module: Module) -> Option<Arc<Unit>> {
        self.enter(|cx| {
            let program = cx.object(module.0).internal(Part::Program as usize);
            Some(program.as_node::<ProgramData>()?.unit.clone())
        })
    }

    pub(super) fn interface_of(&self, module: Module) -> Option<Arc<Interface>> {
        self.unit_of(module)?.interface.clone()
    }

    /// One of the modules in a part that is an array.
    pub(super) fn listed(&self, module: Module, list: Part, index: usize) -> Option<Module> {
        self.enter(|cx| {
            let list = cx.object(module.0).internal(list as usize).as_object()?;
            Some(Module(cx.root(list.element(index)?)))
        })
    }

    pub(super) fn add_to_list(&mut self, module: Module, list: Part, item: Module) -> Result<()> {
        if self.part(module, list).is_undefined() {
            let empty = self.new_array(&[])?;
            self.set_part(module, list, empty);
        }
        self.push(self.part(module, list), item.0)
    }

    pub(super) fn dependency(&self, module: Module, request: usize) -> Module {
        self.listed(module, Part::Dependencies, request).expect("its requests have been loaded")
    }

    /// The slot that holds the cell of a shared variable.
    pub(super) fn shared_slot<'gc>(cx: Ctx<'gc>, module: Module, slot: usize) -> &'gc Slot<'gc> {
        &cx.object(module.0).internal(Part::Cells as usize).node::<EnvData>().data().slots[slot]
    }

    pub(super) fn noted_export(&self, module: Module, name: Handle) -> Option<Handle> {
        self.table_entry(self.part(module, Part::Exports), name)
    }

    pub(super) fn note_export(&mut self, module: Module, name: Handle, cell: Handle) -> Result<()> {
        if self.part(module, Part::Exports).is_undefined() {
            self.set_part(module, Part::Exports, self.new_table());
        }
        self.set_table_entry(self.part(module, Part::Exports), name, cell)
    }

    pub(super) fn cell_value(&self, cell: Handle) -> Handle {
        self.enter(|cx| cx.root(cx.value(cell).as_variable().map_or(Value::HOLE, |it| it.get())))
    }

    pub(super) fn new_table(&self) -> Handle {
        self.enter(|cx| cx.root(Table::new(cx)))
    }

    /// `table` may be `undefined`, which stands for an empty one.
    pub(super) fn table_entry(&self, table: Handle, key: Handle) -> Option<Handle> {
        self.enter(|cx| {
            Some(cx.root(cx.value(table).as_node::<TableData>()?.get(cx, cx.value(key))?))
        })
    }

    pub(super) fn table_entries(&self, table: Handle) -> Vec<(Handle, Handle)> {
        self.enter(|cx| {
            let (table, mut cursor) = (cx.value(table).as_node::<TableData>(), Cursor::default());
            let entries = std::iter::from_fn(|| table?.next(&mut cursor));
            entries.map(|(key, value)| (cx.root(key), cx.root(value))).collect()
        })
    }

    pub(super) fn set_table_entry(
        &mut self,
        table: Handle,
        key: Handle,
        value: Handle,
    ) -> Result<()> {
        self.reserve(self.enter(|cx| cx.value(table).node::<TableData>().growth_bytes()))?;
        self.enter(|cx| {
            cx.value(table).node::<TableData>().insert(cx, cx.value(key), cx.value(value));
        });
        Ok(())
    }

    pub(super) fn remove_table_entry(&self, table: Handle, key: Handle) -> bool {
        self.enter(|cx| cx.value(table).node::<TableData>().remove(cx, cx.value(key)).is_some())
    }
}
