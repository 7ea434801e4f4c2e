//! Class definitions and private names.

use crate::bytecode::Reg;
use crate::heap::{Attrs, Class, Core, Location, PropertyKey};
use crate::operations::define_private;
use crate::runtime::{Descriptor, Handle, Key, Result, Runtime};

impl Runtime {
    /// Gives the class its parent and its `prototype`, which it returns.
    pub(super) fn make_class(&mut self, class: Handle, parent: Handle) -> Result<Handle> {
        let mut inherited =
            if parent.is_hole() { self.intrinsic(Core::ObjectPrototype) } else { Handle::NULL };
        if !parent.is_hole() && !parent.is_null() {
            if !self.is_constructor(parent) {
                let parent = self.describe_holder(parent);
                return Err(self.type_error(format_args!(
                    "Class extends value {parent} is not a constructor or null"
                )));
            }
            inherited = self.get(parent, Key::PROTOTYPE)?;
            if !inherited.is_object() && !inherited.is_null() {
                return Err(self.expected(inherited, "a prototype that a class can extend"));
            }
            self.try_set_prototype(class, parent)?;
        }
        let prototype = self.new_instance(Class::Plain, inherited, &[]);
        self.define(class, Key::PROTOTYPE, Descriptor::data(prototype, Attrs::NONE))?;
        self.define(prototype, Key::CONSTRUCTOR, Descriptor::data(class, Attrs::HIDDEN))?;
        Ok(prototype)
    }

    fn locate_private(&self, object: Reg, key: Reg) -> Option<Location> {
        self.enter(|cx| {
            let frame = cx.stack.top();
            frame
                .get(object)
                .as_object()?
                .locate(cx, frame.get(key).as_symbol().map(PropertyKey::from)?)
        })
    }

    /// Reads a private field, after writing it if there is a `value`.
    pub(super) fn private_field(
        &mut self,
        object: Reg,
        key: Reg,
        value: Option<Handle>,
    ) -> Result<Handle> {
        let (found, object) = (self.locate_private(object, key), self.register(object));
        let Some(Location { slot, .. }) = found else {
            let name = self.describe(self.register(key));
            let (verb, way) = if value.is_some() { ("write", "to") } else { ("read", "from") };
            return Err(self.type_error(format_args!(
                "Cannot {verb} private member {name} {way} an object whose class did not declare it"
            )));
        };
        Ok(self.enter(|cx| {
            value.inspect(|&value| cx.object(object).set_slot(cx, slot, cx.value(value)));
            cx.root(cx.object(object).slot(slot))
        }))
    }

    pub(super) fn define_private(
        &mut self,
        object: Handle,
        name: Handle,
        value: Handle,
    ) -> Result<()> {
        let is_new = self.enter(|cx| {
            let key = cx.value(name).as_symbol()?.into();
            define_private(cx, cx.object(object), key, cx.value(value))
        });
        is_new.ok_or_else(|| {
            let name = self.describe(name);
            self.type_error(format_args!("Cannot initialize {name} twice on the same object"))
        })
    }

    pub(super) fn has_private(&mut self, object: Reg, key: Reg) -> Result<Handle> {
        self.require_object(self.register(object))?;
        Ok(Handle::bool(self.locate_private(object, key).is_some()))
    }
}
