//! Member expressions and literals.

use crate::bytecode::{ConstId, Constant, Member};
use crate::heap::{Attrs, Object, SymbolKind, Value};
use crate::operations::{literal_shape, object_literal};
use crate::runtime::{Descriptor, Handle, Key, Result, Runtime};

impl Runtime {
    pub(super) fn object_literal(&self, keys: ConstId, values: &[Handle]) -> Handle {
        self.enter(|cx| {
            let shape = literal_shape(cx, cx.stack.top().code().program(), keys);
            cx.root(object_literal(cx, shape, values.iter().map(|&value| cx.value(value))))
        })
    }

    pub(super) fn require_coercible(&mut self, value: Handle) -> Result<()> {
        if !value.is_nullish() {
            return Ok(());
        }
        let message = self.cannot_destructure(value, None).unwrap_or_default();
        Err(self.type_error(message))
    }

    /// The key of `base[key]`. A missing base is noticed before the key is converted.
    pub(super) fn key_for(&mut self, base: Handle, key: Handle, verb: &str) -> Result<Key> {
        if !base.is_nullish() {
            return self.to_key(key);
        }
        let key = if key.is_object() { None } else { Some(self.to_key(key)?) };
        Err(self.no_base(base, verb, key))
    }

    pub(super) fn assign_property(
        &mut self,
        base: Handle,
        key: Key,
        value: Handle,
        receiver: Handle,
    ) -> Result<()> {
        if self.try_set(base, key, value, receiver)? || !self.is_strict() {
            Ok(())
        } else {
            Err(self.cannot_set(base, key))
        }
    }

    pub(super) fn execute_delete(&mut self, base: Handle, key: Handle) -> Result<Handle> {
        let (object, key) = (self.to_object(base)?, self.to_key(key)?);
        if self.is_strict() {
            self.delete(object, key).map(|()| Handle::TRUE)
        } else {
            self.try_delete(object, key).map(Handle::bool)
        }
    }

    pub(super) fn define_member(
        &mut self,
        member: Member,
        enumerable: bool,
        object: Handle,
        key: Handle,
        value: Handle,
    ) -> Result<()> {
        let (key, attrs) = (self.to_key(key)?, Attrs::DEFAULT.set(Attrs::ENUMERABLE, enumerable));
        let change = match member {
            Member::Value => Descriptor::data(value, attrs),
            Member::Getter => Descriptor { get: Some(value), ..Descriptor::generic(attrs) },
            Member::Setter => Descriptor { set: Some(value), ..Descriptor::generic(attrs) },
        };
        self.define(object, key, change)
    }

    pub(super) fn name_function(
        &mut self,
        member: Member,
        function: Handle,
        key: Handle,
    ) -> Result<()> {
        let symbol = self.enter(|cx| {
            cx.value(key).as_symbol().map(|symbol| (cx.root(symbol.description), symbol.kind))
        });
        let (open, name, close) = match symbol {
            None => ("", self.to_string(key)?, ""),
            Some((description, _)) if description.is_undefined() => ("", Key::EMPTY.handle(), ""),
            Some((description, SymbolKind::Private)) => ("", description, ""),
            Some((description, _)) => ("[", description, "]"),
        };
        let prefix = match member {
            Member::Value => "",
            Member::Getter => "get ",
            Member::Setter => "set ",
        };
        let name = self.concat(self.string(&[prefix, open].concat()), name)?;
        let name = self.concat(name, self.string(close))?;
        self.define(function, Key::NAME, Descriptor::data(name, Attrs::CONFIGURABLE))
    }

    pub(super) fn init_prototype(&mut self, object: Handle, prototype: Handle) -> Result<()> {
        if prototype.is_object() || prototype.is_null() {
            self.try_set_prototype(object, prototype)?;
        }
        Ok(())
    }

    pub(super) fn template(&mut self, id: ConstId) -> Result<Handle> {
        let (cooked, raw) = self.enter(|cx| {
            let program = cx.stack.top().code().program();
            let (made, Constant::Template(strings)) =
                (&program.constants[id as usize], &program.unit.constants[id as usize])
            else {
                unreachable!("the verifier has seen the constant");
            };
            let text =
                |name: Option<ConstId>| Value::from(name.map(|name| program.constant(cx, name)));
            let raw = made
                .get()
                .is_hole()
                .then(|| cx.root(Object::array(cx, strings.iter().map(|pair| text(Some(pair.1))))));
            (
                cx.root(made.get_or_make(cx, || {
                    Object::array(cx, strings.iter().map(|pair| text(pair.0))).into()
                })),
                raw,
            )
        });
        if let Some(raw) = raw {
            self.seal(raw, true)?;
            self.define(cooked, "raw", Descriptor::data(raw, Attrs::NONE))?;
            self.seal(cooked, true)?;
        }
        Ok(cooked)
    }

    /// The first run of a regexp literal compiles it, and later ones copy its object.
    pub(super) fn regexp(&mut self, pattern: ConstId, flags: ConstId) -> Result<Handle> {
        let copy = self.enter(|cx| {
            Some(cx.root(cx.stack.top().code().program().regexp(cx, (pattern, flags))?))
        });
        if let Some(copy) = copy {
            return Ok(copy);
        }
        let [source, letters] = [pattern, flags]
            .map(|id| self.enter(|cx| cx.root(cx.stack.top().code().program().constant(cx, id))));
        let regexp = (self.builtins.new_regexp)(self, source, letters)?;
        self.enter(|cx| {
            cx.stack.top().code().program().keep_regexp(cx, (pattern, flags), cx.object(regexp))
        });
        Ok(regexp)
    }
}
