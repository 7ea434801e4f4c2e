//! The objects that a client holds by id. Each is alive until it or its group is released.

use super::agent::Handler;
use super::protocol::{Refusal, Reply, Request, done};
use crate::bytecode::Language;
use crate::debug::Scope;
use crate::heap::{Attrs, Core, Ctx, Object, Property};
use crate::runtime::Handle;
use crate::{Error, Result, Value};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

#[derive(Clone)]
pub enum Held {
    Value(Value),
    /// Read afresh each time, while the pause lasts.
    Scope {
        frame: usize,
        scope: usize,
    },
    /// The `let`, `const` and `class` declarations of scripts.
    Lexicals,
    Global(Language),
}

#[derive(Default)]
pub struct Objects {
    by_id: BTreeMap<u64, (Held, String)>,
    count: u64,
}

impl Objects {
    pub fn hold(&mut self, held: Held, group: &str) -> String {
        self.count += 1;
        self.by_id.insert(self.count, (held, group.to_owned()));
        self.count.to_string()
    }

    pub fn release_group(&mut self, group: &str) {
        self.by_id.retain(|_, (_, own)| own != group);
    }
}

pub fn global_object(cx: Ctx<'_>, language: Language) -> Object<'_> {
    cx.core(if language == Language::Lox { Core::LoxGlobals } else { Core::Global })
}

impl Handler<'_> {
    /// The value with this id, and its group. A scope becomes an object with a copy of its variables.
    pub(super) fn held(&mut self, id: &str) -> Reply<(Value, String)> {
        let found = id.parse().ok().and_then(|id| self.session.objects.by_id.get(&id).cloned());
        let (held, group) =
            found.ok_or_else(|| Refusal::new("Could not find object with given id"))?;
        let value = match held {
            Held::Value(value) => value,
            Held::Scope { frame, scope } => {
                let scopes = self.vm.scopes(frame)?;
                self.scope_object(
                    scopes.get(scope).ok_or_else(|| Refusal::new("The scope has ended"))?,
                )?
            }
            Held::Lexicals => self.lexicals().and_then(|all| self.bare_object(all))?,
            Held::Global(language) => self.vm.enter(|rt| {
                let global = rt.enter(|cx| cx.root(global_object(cx, language)));
                Ok(Value::new(rt, global))
            })?,
        };
        Ok((value, group))
    }

    /// A variable whose declaration has not run is left out.
    pub(super) fn scope_object(&mut self, scope: &Scope) -> Result<Value> {
        let variables = scope.variables.iter().filter(|variable| variable.name != "this");
        self.bare_object(variables.filter_map(|it| Some((it.name.clone(), it.value.clone()?))))
    }

    /// An object with these properties and no prototype.
    pub(super) fn bare_object(
        &mut self,
        properties: impl IntoIterator<Item = (String, Value)>,
    ) -> Result<Value> {
        self.vm.enter(|rt| {
            let object = rt.new_instance(crate::heap::Class::Plain, Handle::NULL, &[]);
            for (name, value) in properties {
                let value = value.handle(rt)?;
                rt.enter(|cx| {
                    let property = Property::data(cx.value(value), Attrs::DEFAULT);
                    cx.object(object).put(cx, cx.key(name.as_str()), property);
                });
            }
            Ok(Value::new(rt, object))
        })
    }

    fn lexicals(&mut self) -> Result<Vec<(String, Value)>> {
        self.vm.attempt(|rt| {
            let (lexicals, mut found) = (rt.enter(|cx| cx.root(cx.global_lexicals())), Vec::new());
            for key in rt.own_keys(lexicals)? {
                let value =
                    rt.enter(|cx| {
                        Some(cx.root(
                            cx.global_lexicals().own_property(cx, cx.key(key))?.value.present()?,
                        ))
                    });
                found.extend(value.map(|value| (rt.describe_key(key), Value::new(rt, value))));
            }
            Ok(found)
        })
    }

    pub(super) fn global_lexical_names(&mut self) -> Reply {
        Ok(json!({ "names": self.lexicals()?.into_iter().map(|it| it.0).collect::<Vec<_>>() }))
    }

    /// Assigns a variable of the script's scope or the global one.
    pub(super) fn set_outer_variable(
        &mut self,
        frame: usize,
        name: &str,
        value: &Value,
    ) -> Result<()> {
        let language = self.vm.language_of_frame(frame)?;
        self.vm.enter(|rt| {
            let value = value.handle(rt)?;
            let done = rt.enter(|cx| {
                let (key, global) = (cx.key(name), global_object(cx, language));
                let lexicals = (language == Language::JavaScript).then(|| cx.global_lexicals());
                let mut homes = lexicals.into_iter().chain([global]);
                let (home, old) = homes.find_map(|it| Some((it, it.own_property(cx, key)?)))?;
                old.data_value()?.present().filter(|_| old.attrs.has(Attrs::WRITABLE))?;
                home.put(cx, key, Property::data(cx.value(value), old.attrs));
                Some(())
            });
            done.ok_or_else(|| Error::host(format_args!("'{name}' cannot be assigned")))
        })
    }

    /// A `CallArgument`.
    pub(super) fn argument(&mut self, argument: &Json) -> Reply<Value> {
        if let Some(id) = argument["objectId"].as_str() {
            return self.held(id).map(|(value, _)| value);
        }
        Ok(match (argument["unserializableValue"].as_str(), argument.get("value")) {
            (Some(literal), _) => self.unserializable(literal)?,
            (None, Some(Json::Null)) => Value::NULL,
            (None, Some(json)) => self.vm.value(json)?,
            (None, None) => Value::UNDEFINED,
        })
    }

    fn unserializable(&mut self, literal: &str) -> Reply<Value> {
        let digits = literal.strip_suffix('n').map(|it| it.strip_prefix('-').unwrap_or(it));
        let number = match literal {
            "NaN" => f64::NAN,
            "Infinity" => f64::INFINITY,
            "-Infinity" => f64::NEG_INFINITY,
            "-0" => -0.0,
            _ if digits.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_digit())) => {
                return Ok(self.vm.evaluate_globally(Language::JavaScript, literal)?);
            }
            _ => return Err(Refusal::new("Invalid unserializable value")),
        };
        Ok(self.vm.enter(|rt| Ok(Value::new(rt, Handle::number(number))))?)
    }

    pub(super) fn release_object(&mut self, request: &Request) -> Reply {
        if let Ok(id) = request.required::<String>("objectId")?.parse() {
            self.session.objects.by_id.remove(&id);
        }
        done()
    }

    pub(super) fn release_group(&mut self, request: &Request) -> Reply {
        self.session.objects.release_group(&request.required::<String>("objectGroup")?);
        done()
    }
}
