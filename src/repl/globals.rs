//! What an entry may do to the globals, and a script may not.

use super::Language;
use crate::bytecode::{Constant, Instr, Unit};
use crate::embed::{Result, Value};
use crate::heap::{Attrs, Core, Ctx, Flags, Object, Property};
use crate::runtime::{Handle, Runtime};

/// The object that holds a language's `var`s.
pub(super) fn global_object(cx: Ctx<'_>, language: Language) -> Object<'_> {
    cx.core(if language == Language::Lox { Core::LoxGlobals } else { Core::Global })
}

/// The names that an entry declares, each with the `let`, `const` or `class` that it replaces.
#[derive(Default)]
pub(super) struct Declared(Vec<(String, Option<(Value, Attrs)>)>);

impl Declared {
    /// Takes away the declarations that those of `unit` would conflict with.
    pub(super) fn make_way(&mut self, rt: &mut Runtime, unit: &Unit) {
        for &instr in &unit.functions[0].code {
            let Instr::CheckGlobal { name, .. } = instr else { continue };
            let Constant::String(name) = &unit.constants[name as usize] else { continue };
            let name = name.to_string();
            let old = rt.enter(|cx| {
                let (lexicals, key) = (cx.global_lexicals(), cx.key(name.as_str()));
                let Property { value, attrs } = lexicals.own_property(cx, key)?;
                lexicals.remove(cx, key);
                value.present().map(|value| (cx.root(value), attrs))
            });
            self.0.push((name, old.map(|(value, attrs)| (Value::new(rt, value), attrs))));
        }
    }

    /// Undoes each declaration that is still in its dead zone, or was never reached.
    pub(super) fn restore_uninitialised(self, rt: &mut Runtime) -> Result<()> {
        for (name, old) in self.0 {
            let old = old.map(|(value, attrs)| value.handle(rt).map(|it| (it, attrs)));
            let old = old.transpose()?;
            rt.enter(|cx| {
                let (lexicals, key) = (cx.global_lexicals(), cx.key(name.as_str()));
                let is_dead = match lexicals.own_property(cx, key) {
                    Some(own) => own.value.is_hole(),
                    None => cx.core(Core::Global).own_property(cx, key).is_none(),
                };
                match old {
                    _ if !is_dead => {}
                    Some((value, attrs)) => {
                        lexicals.put(cx, key, Property::data(cx.value(value), attrs));
                    }
                    None => lexicals.remove(cx, key),
                }
            });
        }
        Ok(())
    }
}

/// The bits of the value last stored in `_`. A handle would keep that alive after an assignment.
#[derive(Clone, Debug, Default)]
pub(super) struct Underscore(Option<u64>);

impl Underscore {
    /// Leaves a `_` of the script's own alone.
    pub(super) fn set(&mut self, rt: &Runtime, language: Language, value: Handle) {
        rt.enter(|cx| {
            let (global, key, value) = (global_object(cx, language), cx.key("_"), cx.value(value));
            let is_free = match global.own_property(cx, key) {
                Some(own) => own.attrs == Attrs::HIDDEN && Some(own.value.bits()) == self.0,
                None => !global.has(Flags::NOT_EXTENSIBLE),
            };
            self.0 = is_free.then(|| value.bits());
            if is_free {
                global.put(cx, key, Property::data(value, Attrs::HIDDEN));
            }
        });
    }
}
