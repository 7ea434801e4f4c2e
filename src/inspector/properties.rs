//! `Runtime.getProperties`: an object's properties and internal slots.

use super::agent::Handler;
use super::debugger::scope_type;
use super::protocol::{Reply, Request};
use super::remote::Detail;
use crate::Value;
use crate::builtins::next_entry;
use crate::embed::lift;
use crate::heap::{Class, Cursor, Field};
use crate::runtime::{Handle, PromiseState, Result, Runtime};
use serde_json::{Value as Json, json};

const MAX_ENTRIES: usize = 10_000;
const SEARCHED_PROTOTYPES: usize = 64;

/// A descriptor, whose values have yet to be described.
struct Found {
    descriptor: Json,
    values: Vec<(&'static str, Value)>,
}

#[derive(Clone, Copy)]
struct Filter {
    own: bool,
    accessors: bool,
    non_indexed: bool,
}

impl Handler<'_> {
    pub(super) fn get_properties(&mut self, request: &Request) -> Reply {
        let (object, group) = self.held(&request.required::<String>("objectId")?)?;
        let detail = Detail::new(request.flag("generatePreview")?);
        let filter = Filter {
            own: request.flag("ownProperties")?,
            accessors: request.flag("accessorPropertiesOnly")?,
            non_indexed: request.flag("nonIndexedPropertiesOnly")?,
        };
        let (found, mut slots) = self.vm.aside(|vm| {
            vm.enter(|rt| {
                let object = object.handle(rt)?;
                lift(rt, |rt| Ok((properties(rt, object, filter)?, internal_slots(rt, object)?)))
            })
        })?;
        let result = found.into_iter().map(|Found { mut descriptor, values }| {
            for (field, value) in values {
                descriptor[field] = self.remote(&value, &group, detail);
            }
            descriptor
        });
        let mut reply = json!({ "result": result.collect::<Vec<_>>() });
        if !filter.accessors {
            slots.extend(self.captured(&object)?.map(|scopes| ("[[Scopes]]", scopes)));
            let slots = slots.iter().map(|(name, value)| {
                json!({ "name": name, "value": self.remote(value, &group, Detail::Plain) })
            });
            reply["internalProperties"] = slots.collect();
        }
        Ok(reply)
    }

    /// What a closure has captured, as an object with a property for each scope.
    fn captured(&mut self, function: &Value) -> Reply<Option<Value>> {
        let mut scopes = Vec::new();
        for (index, scope) in self.vm.captured_scopes(function)?.iter().enumerate() {
            scopes.push((format!("{} {index}", scope_type(scope.kind)), self.scope_object(scope)?));
        }
        Ok((!scopes.is_empty()).then(|| self.bare_object(scopes)).transpose()?)
    }
}

fn properties(rt: &mut Runtime, object: Handle, filter: Filter) -> Result<Vec<Found>> {
    let (mut found, mut holder) = (Vec::new(), object);
    let mut seen = foldhash::HashSet::default();
    for depth in 0..if filter.own { 1 } else { SEARCHED_PROTOTYPES } {
        if !holder.is_object() || rt.is_instance(holder, Class::Proxy) {
            break;
        }
        for key in rt.own_keys(holder)? {
            let name = rt.describe_key(key);
            if filter.non_indexed && key.as_index().is_some() || !seen.insert(name.clone()) {
                continue;
            }
            // An export of a module that has not run yet throws.
            let property = rt.own_property(holder, key);
            let Ok(Some(property)) = rt.catch(property)? else { continue };
            if filter.accessors && !property.is_accessor() {
                continue;
            }
            let mut descriptor = json!({
                "name": name,
                "configurable": property.is_configurable(),
                "enumerable": property.is_enumerable(),
                "isOwn": depth == 0,
            });
            property.writable.inspect(|&writable| descriptor["writable"] = writable.into());
            let symbol = key.is_symbol().then(|| key.handle());
            let parts = [
                ("value", property.value),
                ("get", property.get),
                ("set", property.set),
                ("symbol", symbol),
            ];
            let values =
                parts.into_iter().filter_map(|(field, it)| Some((field, Value::new(rt, it?))));
            found.push(Found { descriptor, values: values.collect() });
        }
        holder = rt.prototype_of(holder)?;
    }
    Ok(found)
}

fn internal_slots(rt: &mut Runtime, object: Handle) -> Result<Vec<(&'static str, Value)>> {
    let Some(class) = rt.class_of(object) else { return Ok(Vec::new()) };
    let field = |field: Field| rt.enter(|cx| cx.root(cx.object(object).field(field)));
    let mut slots = match class {
        Class::Proxy => {
            vec![
                ("[[Target]]", field(Field::PROXY_TARGET)),
                ("[[Handler]]", field(Field::PROXY_HANDLER)),
            ]
        }
        Class::Bound => {
            vec![
                ("[[TargetFunction]]", field(Field::BOUND_TARGET)),
                ("[[BoundThis]]", field(Field::BOUND_THIS)),
            ]
        }
        Class::Boolean | Class::Number | Class::String | Class::Symbol | Class::BigInt => {
            vec![("[[PrimitiveValue]]", field(Field::WRAPPED))]
        }
        Class::Map | Class::Set => vec![("[[Entries]]", entries(rt, object, class)?)],
        Class::Promise => {
            let (state, result) = match rt.promise_state(object) {
                (PromiseState::Pending, _) => ("pending", Handle::UNDEFINED),
                (PromiseState::Fulfilled, value) => ("fulfilled", value),
                (PromiseState::Rejected, reason) => ("rejected", reason),
            };
            vec![("[[PromiseState]]", rt.string(state)), ("[[PromiseResult]]", result)]
        }
        _ => Vec::new(),
    };
    // Lox's instances have their class there, which is no prototype to its programs.
    let prototype = rt.enter(|cx| {
        let prototype = cx.object(object).prototype().filter(|it| it.class() != Class::LoxClass);
        prototype.map(|prototype| cx.root(prototype))
    });
    slots.extend(prototype.filter(|_| class != Class::Proxy).map(|it| ("[[Prototype]]", it)));
    Ok(slots.into_iter().map(|(name, handle)| (name, Value::new(rt, handle))).collect())
}

/// An array of a set's values, or of a map's keys and values in pairs.
fn entries(rt: &mut Runtime, collection: Handle, class: Class) -> Result<Handle> {
    let (list, mut cursor) = (rt.new_array(&[])?, Cursor::default());
    for _ in 0..MAX_ENTRIES {
        let Some((key, value)) = next_entry(rt, collection, &mut cursor) else { break };
        let entry = if class == Class::Set { key } else { rt.new_array(&[key, value])? };
        rt.push(list, entry)?;
    }
    Ok(list)
}
