//! Variables that are properties: the globals, and those of `with` and sloppy `eval`.

use crate::bytecode::GlobalKind;
use crate::heap::{Attrs, Core, Property};
use crate::runtime::{Abort, Descriptor, Handle, Key, Result, Runtime};

impl Runtime {
    pub fn global_object(&self) -> Handle {
        self.intrinsic(Core::Global)
    }

    /// The value of a top-level `let`, `const` or `class`, and whether it can be assigned.
    fn lexical(&self, name: Key) -> Option<(Handle, bool)> {
        self.enter(|cx| {
            let Property { value, attrs } = cx.global_lexicals().own_property(cx, cx.key(name))?;
            Some((cx.root(value), attrs.has(Attrs::WRITABLE)))
        })
    }

    fn put_lexical(&mut self, name: Key, value: Handle, is_writable: bool) {
        let attrs = Attrs::NONE.set(Attrs::WRITABLE, is_writable);
        self.enter(|cx| {
            cx.global_lexicals().put(cx, cx.key(name), Property::data(cx.value(value), attrs))
        });
    }

    pub(in crate::runtime) fn uninitialised(&mut self, name: Key) -> Abort {
        match self.describe_key(name).as_str() {
            "this" => self.reference_error(crate::compile::js::THIS_BEFORE_SUPER),
            name => {
                self.reference_error(format_args!("Cannot access '{name}' before initialization"))
            }
        }
    }

    fn undeclared(&mut self, name: Key) -> Abort {
        self.reference_error(format_args!("{} is not defined", self.describe_key(name)))
    }

    /// An undeclared name throws, or gives `undefined` if `quiet`.
    pub fn get_global(&mut self, name: Key, quiet: bool) -> Result<Handle> {
        let global = self.global_object();
        match self.lexical(name) {
            Some((value, _)) if value.is_hole() => Err(self.uninitialised(name)),
            Some((value, _)) => Ok(value),
            None if self.has(global, name)? => self.get(global, name),
            None if quiet => Ok(Handle::UNDEFINED),
            None => Err(self.undeclared(name)),
        }
    }

    /// Assigns a top-level `let`, `const` or `class`, and says whether there is one.
    fn set_lexical(&mut self, name: Key, value: Handle) -> Result<bool> {
        match self.lexical(name) {
            None => return Ok(false),
            Some((old, _)) if old.is_hole() => return Err(self.uninitialised(name)),
            Some((_, false)) => return Err(self.type_error("Assignment to constant variable.")),
            Some((_, true)) => self.put_lexical(name, value, true),
        }
        Ok(true)
    }

    pub(super) fn set_global(&mut self, name: Key, value: Handle) -> Result<()> {
        if self.set_lexical(name, value)? {
            Ok(())
        } else {
            self.set_binding(self.global_object(), name, value)
        }
    }

    pub(super) fn delete_global(&mut self, name: Key) -> Result<bool> {
        Ok(self.lexical(name).is_none() && self.try_delete(self.global_object(), name)?)
    }

    /// Whether the global object can take a variable of this name, or else a function.
    fn can_declare(&mut self, name: Key, is_function: bool) -> Result<bool> {
        let global = self.global_object();
        match self.own_property(global, name)? {
            Some(own) => Ok(!is_function
                || own.is_configurable()
                || (own.writable == Some(true) && own.is_enumerable())),
            None => self.is_extensible(global),
        }
    }

    pub(super) fn check_global(&mut self, kind: GlobalKind, name: Key) -> Result<()> {
        let is_lexical = matches!(kind, GlobalKind::Let | GlobalKind::Const);
        let is_fixed = self
            .own_property(self.global_object(), name)?
            .is_some_and(|own| !own.is_configurable());
        if kind == GlobalKind::BlockFunction {
            Ok(())
        } else if self.lexical(name).is_some() || (is_lexical && is_fixed) {
            Err(self.syntax_error(format_args!(
                "Identifier '{}' has already been declared",
                self.describe_key(name)
            )))
        } else if is_lexical || self.can_declare(name, kind == GlobalKind::Function)? {
            Ok(())
        } else {
            Err(self.type_error(format_args!(
                "Cannot declare the global '{}'",
                self.describe_key(name)
            )))
        }
    }

    pub(super) fn declare_global(
        &mut self,
        kind: GlobalKind,
        deletable: bool,
        name: Key,
        value: Handle,
    ) -> Result<()> {
        let (global, attrs) =
            (self.global_object(), Attrs::DEFAULT.set(Attrs::CONFIGURABLE, deletable));
        match (kind, self.own_property(global, name)?) {
            (GlobalKind::Let | GlobalKind::Const, _) => {
                self.put_lexical(name, Handle::HOLE, kind == GlobalKind::Let)
            }
            (GlobalKind::Function, Some(own)) if !own.is_configurable() => {
                self.set(global, name, value)?
            }
            (GlobalKind::Function, _) => {
                self.define(global, name, Descriptor::data(value, attrs))?
            }
            (_, None) if self.lexical(name).is_none() => {
                self.try_define(global, name, Descriptor::data(Handle::UNDEFINED, attrs))?;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn init_global(&mut self, kind: GlobalKind, name: Key, value: Handle) -> Result<()> {
        if kind != GlobalKind::BlockFunction {
            self.put_lexical(name, value, kind == GlobalKind::Let);
        } else if self.lexical(name).is_none() {
            self.try_set(self.global_object(), name, value, self.global_object())?;
        }
        Ok(())
    }

    pub(super) fn has_binding(
        &mut self,
        object: Handle,
        name: Key,
        heeds_unscopables: bool,
    ) -> Result<bool> {
        if !self.has(object, name)? {
            return Ok(false);
        }
        let hidden =
            if heeds_unscopables { self.get(object, Key::UNSCOPABLES)? } else { Handle::UNDEFINED };
        Ok(!hidden.is_object() || !self.get(hidden, name).map(|flag| self.is_truthy(flag))?)
    }

    pub(super) fn get_binding(&mut self, object: Handle, name: Key) -> Result<Handle> {
        match self.has(object, name)? {
            true => self.get(object, name),
            false if self.is_strict() => Err(self.undeclared(name)),
            false => Ok(Handle::UNDEFINED),
        }
    }

    pub(super) fn set_binding(&mut self, object: Handle, name: Key, value: Handle) -> Result<()> {
        if !self.has(object, name)? && self.is_strict() {
            return Err(self.undeclared(name));
        }
        self.assign_property(object, name, value, object)
    }
}
