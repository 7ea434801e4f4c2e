//! Values as `RemoteObject`s. Describing one calls no getter and no trap.

use super::agent::Handler;
use super::objects::Held;
use crate::Value;
use crate::builtins::{Style, inspect};
use crate::heap::{self, Class, Ctx, Field, LoxClass, Object, Table, Unpacked};
use crate::runtime::{self, Handle, Key, Result, Runtime};
use serde_json::{Value as Json, json};

const PREVIEWED_PROPERTIES: usize = 5;
const PREVIEWED_ELEMENTS: usize = 100;
const PREVIEWED_BYTES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Plain,
    WithPreview,
}

impl Detail {
    pub fn new(has_preview: bool) -> Self {
        if has_preview { Detail::WithPreview } else { Detail::Plain }
    }
}

impl Handler<'_> {
    /// An object or a symbol is held in `group`.
    pub(super) fn remote(&mut self, value: &Value, group: &str, detail: Detail) -> Json {
        let described = self.vm.aside(|vm| {
            vm.enter(|rt| {
                let handle = value.handle(rt)?;
                crate::embed::lift(rt, |rt| {
                    let mut remote = describe(rt, handle)?;
                    if detail == Detail::WithPreview
                        && remote["type"] == "object"
                        && handle.is_object()
                    {
                        remote["preview"] = preview(rt, handle, &remote)?;
                    }
                    Ok((remote, handle.is_object() || handle.is_symbol()))
                })
            })
        });
        let (mut remote, has_identity) = described.unwrap_or_else(|error| {
            (json!({ "type": "object", "description": format!("<{error}>") }), true)
        });
        if has_identity {
            remote["objectId"] =
                self.session.objects.hold(Held::Value(value.clone()), group).into();
        }
        remote
    }
}

pub fn describe(rt: &mut Runtime, value: Handle) -> Result<Json> {
    if value.is_string() {
        rt.flatten(value)?;
        return Ok(json!({ "type": "string", "value": rt.with_units(value, |it| it.to_string()) }));
    }
    let mut remote = rt.enter(|cx| describe_plainly(cx, cx.value(value)));
    if matches!(rt.class_of(value), Some(Class::Error | Class::Date | Class::RegExp))
        || remote["type"] == "bigint"
    {
        remote["description"] = inspect(rt, value, Style { depth: 0, ..Style::default() })?.into();
    }
    if remote["type"] == "bigint" {
        remote["unserializableValue"] = remote["description"].clone();
    }
    Ok(remote)
}

fn describe_plainly<'gc>(cx: Ctx<'gc>, value: heap::Value<'gc>) -> Json {
    let text = || runtime::describe(cx, value);
    match value.unpack() {
        Unpacked::Undefined => json!({ "type": "undefined" }),
        Unpacked::Null => json!({ "type": "object", "subtype": "null", "value": null }),
        Unpacked::Bool(flag) => json!({ "type": "boolean", "value": flag }),
        Unpacked::Number(number) if number == 0.0 && number.is_sign_negative() => {
            json!({ "type": "number", "unserializableValue": "-0", "description": "-0" })
        }
        Unpacked::Number(number) if !number.is_finite() => {
            json!({ "type": "number", "unserializableValue": text(), "description": text() })
        }
        Unpacked::Number(_) => {
            let number: Json =
                text().parse().expect("a finite number is written as JSON writes it");
            json!({ "type": "number", "value": number, "description": text() })
        }
        Unpacked::String(_) => json!({ "type": "string", "value": text() }),
        Unpacked::Symbol(_) => json!({ "type": "symbol", "description": text() }),
        Unpacked::BigInt(_) => json!({ "type": "bigint" }),
        Unpacked::Object(object) => describe_object(cx, object),
    }
}

fn describe_object<'gc>(cx: Ctx<'gc>, object: Object<'gc>) -> Json {
    let is_lox = matches!(object.class(), Class::LoxClass | Class::LoxMethod)
        || LoxClass::of(object.shape().prototype).is_some();
    if is_lox {
        let text = runtime::show_lox(cx, object.into());
        return json!({ "type": "object", "className": text, "description": text });
    }
    if object.is_callable() && object.class() != Class::Proxy {
        let source = object.code().map(|it| it.program().unit.source.text(it.function().span));
        let native = || format!("{}() {{ [native code] }}", runtime::describe(cx, object.into()));
        let description = source.map_or_else(native, |text| text.to_string());
        return json!({ "type": "function", "className": "Function", "description": description });
    }
    let name = match object.class() {
        Class::Proxy => "Proxy".to_owned(),
        _ => runtime::describe(cx, object.into()).trim_matches(['#', '<', '>']).to_owned(),
    };
    let description = size(object).map_or(name.clone(), |size| format!("{name}({size})"));
    let mut remote = json!({ "type": "object", "className": name, "description": description });
    if let Some(subtype) = subtype(object.class()) {
        remote["subtype"] = subtype.into();
    }
    remote
}

fn size(object: Object<'_>) -> Option<usize> {
    match object.class() {
        Class::Array => Some(object.array_length() as usize),
        Class::TypedArray => Some(object.typed_length().unwrap_or(0)),
        Class::Map | Class::Set => {
            Some(object.field(Field::ENTRIES).as_node().map_or(0, Table::len))
        }
        _ => None,
    }
}

fn subtype(class: Class) -> Option<&'static str> {
    Some(match class {
        Class::Array => "array",
        Class::TypedArray => "typedarray",
        Class::RegExp => "regexp",
        Class::Date => "date",
        Class::Error => "error",
        Class::Map => "map",
        Class::Set => "set",
        Class::WeakMap => "weakmap",
        Class::WeakSet => "weakset",
        Class::Generator => "generator",
        Class::Promise => "promise",
        Class::Proxy => "proxy",
        _ => return None,
    })
}

/// An `ObjectPreview`: the first few properties, each in a few words.
fn preview(rt: &mut Runtime, object: Handle, remote: &Json) -> Result<Json> {
    let is_list = matches!(rt.class_of(object), Some(Class::Array | Class::TypedArray));
    let (keys, limit): (Vec<Key>, _) = match rt.enter(|cx| size(cx.object(object))) {
        _ if rt.is_instance(object, Class::Proxy) => (Vec::new(), 0),
        Some(length) if is_list => {
            let indices = 0..length.min(PREVIEWED_ELEMENTS + 1) as u32;
            let key = |index| rt.enter(|cx| cx.root_key(heap::PropertyKey::index(index)));
            (indices.map(key).collect(), PREVIEWED_ELEMENTS)
        }
        _ => (rt.own_keys(object)?, PREVIEWED_PROPERTIES),
    };
    let mut properties = Vec::new();
    for &key in keys.iter().take(limit) {
        let Some(property) = rt.own_property(object, key)? else { continue };
        let mut entry =
            property.value.map_or(json!({ "type": "accessor" }), |it| in_few_words(rt, it));
        entry["name"] = rt.describe_key(key).into();
        properties.push(entry);
    }
    let mut preview = json!({ "overflow": keys.len() > limit, "properties": properties });
    for name in ["type", "subtype", "description"] {
        remote.get(name).inspect(|&it| preview[name] = it.clone());
    }
    Ok(preview)
}

fn in_few_words(rt: &Runtime, value: Handle) -> Json {
    rt.enter(|cx| {
        let value = cx.value(value);
        let remote = describe_plainly(cx, value);
        let text = match (value.as_string(), remote["description"].as_str()) {
            (Some(string), _) => string.excerpt(cx),
            _ if remote["type"] == "function" => String::new(),
            (_, Some(description)) => description.to_owned(),
            _ => runtime::describe(cx, value),
        };
        let mut entry =
            json!({ "type": remote["type"], "value": text[..text.floor_char_boundary(PREVIEWED_BYTES)] });
        remote.get("subtype").inspect(|&subtype| entry["subtype"] = subtype.clone());
        entry
    })
}
