//! Namespace objects: <https://tc39.es/ecma262/#sec-module-namespace-exotic-objects>

use super::exports::Resolution;
use super::{Module, Part, Status};
use crate::heap::{Attrs, Class, TableData};
use crate::runtime::reflect::Exotic;
use crate::runtime::{Descriptor, Handle, Key, Result, Runtime};

const MODULE: usize = 0;
/// A table from each name to its cell, made on first use.
const EXPORTS: usize = 1;

pub struct Namespace;

impl Runtime {
    pub fn namespace(&self, module: Module) -> Handle {
        self.cell_value(self.namespace_cell(module))
    }

    pub(super) fn namespace_cell(&self, module: Module) -> Handle {
        if self.part(module, Part::Namespace).is_undefined() {
            let slots = [module.0, Handle::UNDEFINED];
            let namespace = self.new_instance(Class::ModuleNamespace, Handle::NULL, &slots);
            // Caches tell one namespace from another by its shape.
            self.enter(|cx| _ = cx.object(namespace).own_dictionary(cx));
            self.set_part(module, Part::Namespace, self.new_cell(namespace));
        }
        self.part(module, Part::Namespace)
    }

    /// Another namespace of the module, in which `__esModule` is true.
    pub(super) fn marked_namespace(&mut self, module: Module) -> Result<Handle> {
        let marked = self.new_module("", Status::Done);
        let table = self.export_table(self.namespace(module))?;
        let mark = (self.string("__esModule"), self.new_cell(Handle::bool(true)));
        for (name, cell) in self.table_entries(table).into_iter().chain([mark]) {
            self.turn(|rt| rt.note_export(marked, name, cell))?;
        }
        Ok(self.namespace(marked))
    }

    fn export_table(&mut self, namespace: Handle) -> Result<Handle> {
        if self.internal(namespace, EXPORTS).is_undefined() {
            let table = self.scope(|rt| rt.list_exports(Module(rt.internal(namespace, MODULE))))?;
            self.set_internal(namespace, EXPORTS, table);
        }
        Ok(self.internal(namespace, EXPORTS))
    }

    fn list_exports(&mut self, module: Module) -> Result<Handle> {
        let table = self.new_table();
        for (name, asked) in self.export_names(module)? {
            self.turn(|rt| match rt.resolve_export(asked, &name)? {
                Resolution::Found(cell) => {
                    rt.set_table_entry(table, rt.key_value(rt.key(&*name)), cell)
                }
                _ => Ok(()),
            })?;
        }
        Ok(table)
    }

    /// The value of a property, which is the hole for a variable in its dead zone.
    fn namespace_value(&mut self, namespace: Handle, key: Key) -> Result<Option<Handle>> {
        if key.is_symbol() {
            let is_tag = self.is_same(key.handle(), Key::TO_STRING_TAG.handle());
            return Ok(is_tag.then(|| self.string("Module")));
        }
        let table = self.export_table(namespace)?;
        Ok(self.enter(|cx| {
            let cell = cx.value(table).node::<TableData>().get(cx, cx.key(key).to_value(cx))?;
            Some(cx.root(cell.as_variable()?.get()))
        }))
    }
}

impl Exotic for Namespace {
    fn prototype_of(&self, _: &mut Runtime, _: Handle) -> Result<Handle> {
        Ok(Handle::NULL)
    }

    fn set_prototype(&self, _: &mut Runtime, _: Handle, prototype: Handle) -> Result<bool> {
        Ok(!prototype.is_object())
    }

    fn is_extensible(&self, _: &mut Runtime, _: Handle) -> Result<bool> {
        Ok(false)
    }

    fn prevent_extensions(&self, _: &mut Runtime, _: Handle) -> Result<bool> {
        Ok(true)
    }

    fn own_property(
        &self,
        rt: &mut Runtime,
        object: Handle,
        key: Key,
    ) -> Result<Option<Descriptor>> {
        let attrs = if key.is_symbol() {
            Attrs::NONE
        } else {
            Attrs::DEFAULT.set(Attrs::CONFIGURABLE, false)
        };
        match rt.namespace_value(object, key)? {
            Some(value) if value.is_hole() => Err(rt.uninitialised(key)),
            value => Ok(value.map(|value| Descriptor::data(value, attrs))),
        }
    }

    fn define(
        &self,
        rt: &mut Runtime,
        object: Handle,
        key: Key,
        change: Descriptor,
    ) -> Result<bool> {
        let Some(own) = self.own_property(rt, object, key)? else { return Ok(false) };
        // An export says that it is writable, and yet it changes as little as a frozen property.
        let frozen = Descriptor { writable: Some(false), ..own };
        Ok(change.writable.is_none_or(|writable| Some(writable) == own.writable)
            && !change.is_accessor()
            && rt.allows_change(false, Some(frozen), Descriptor { writable: None, ..change })?)
    }

    fn has(&self, rt: &mut Runtime, object: Handle, key: Key) -> Result<bool> {
        Ok(rt.namespace_value(object, key)?.is_some())
    }

    fn get(&self, rt: &mut Runtime, object: Handle, key: Key, _: Handle) -> Result<Handle> {
        Ok(self
            .own_property(rt, object, key)?
            .and_then(|own| own.value)
            .unwrap_or(Handle::UNDEFINED))
    }

    fn set(&self, _: &mut Runtime, _: Handle, _: Key, _: Handle, _: Handle) -> Result<bool> {
        Ok(false)
    }

    fn delete(&self, rt: &mut Runtime, object: Handle, key: Key) -> Result<bool> {
        self.has(rt, object, key).map(|has| !has)
    }

    fn own_keys(&self, rt: &mut Runtime, object: Handle) -> Result<Vec<Key>> {
        let table = rt.export_table(object)?;
        let names: Vec<_> = rt.table_entries(table).into_iter().map(|(name, _)| name).collect();
        rt.spend(names.len())?;
        names.into_iter().chain([Key::TO_STRING_TAG.handle()]).map(|name| rt.to_key(name)).collect()
    }
}
