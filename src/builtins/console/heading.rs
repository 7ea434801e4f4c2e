//! What comes before an object's entries: its class, its tag, and the value that it stands for.

use super::collections::Walk;
use super::inspect::Inspector;
use super::layout::Outline;
use super::primitive::primitive;
use crate::builtins::date::iso;
use crate::bytecode::FunctionKind;
use crate::heap::{Attrs, Class, Ctx, Field, Object, Value};
use crate::runtime::{Handle, Key, Result};

/// The prototypes that are searched for a constructor.
const SEARCHED_PROTOTYPES: usize = 64;

pub(super) struct Names {
    /// `None` for an object with no prototype.
    constructor: Option<String>,
    /// `Symbol.toStringTag`, where it adds something.
    tag: Option<String>,
    /// What it is, whatever its prototype.
    kind: String,
}

impl Names {
    pub fn of(inspector: &mut Inspector, object: Handle, class: Class) -> Result<Self> {
        let mut tag = inspector.read_text(object, Key::TO_STRING_TAG)?;
        Ok(inspector.rt.enter(|cx| {
            let object = cx.object(object);
            let kind = match class {
                Class::TypedArray => format!("{:?}Array", object.element_type()),
                Class::ModuleNamespace => "Module".to_owned(),
                Class::Plain | Class::Host | Class::MappedArguments | Class::Arguments => {
                    "Object".to_owned()
                }
                _ if object.is_callable() => function_kind(object).to_owned(),
                _ => object.class_name(),
            };
            let unnamed = || format!("{kind} <[Object: null prototype] {{}}>");
            let constructor =
                object.prototype().map(|_| constructor_name(cx, object).unwrap_or_else(unnamed));
            let own_tag = object.own_property(cx, cx.key(Key::TO_STRING_TAG));
            tag.take_if(|tag| {
                tag.is_empty()
                    || tag == constructor.as_ref().unwrap_or(&kind)
                    || own_tag.is_some_and(|own| own.attrs.has(Attrs::ENUMERABLE))
            });
            Names { constructor, tag, kind }
        }))
    }

    /// Such as `Map(2)` or `Child [Tag]`.
    fn label(&self, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        match &self.constructor {
            Some(constructor) => format!("{constructor}{size}{}", self.tag_suffix()),
            None => format!("[{}{size}: null prototype]{}", self.kind, self.tag_suffix()),
        }
    }

    fn tag_suffix(&self) -> String {
        self.tag.as_ref().map(|tag| format!(" [{tag}]")).unwrap_or_default()
    }

    /// The label and a space, unless it would say only the kind.
    fn prefix(&self, size: Option<usize>) -> String {
        let is_usual = self.constructor.as_ref() == Some(&self.kind) && self.tag.is_none();
        if is_usual { String::new() } else { self.label(size) + " " }
    }

    /// What stands for an object that lies too deep.
    pub fn folded(&self) -> String {
        if self.constructor.is_some() {
            format!("[{}]", self.label(None))
        } else {
            self.label(None)
        }
    }

    fn subclass(&self) -> Option<&str> {
        self.constructor.as_deref().filter(|&name| name != self.kind)
    }
}

/// The name of the nearest constructor that the object is an instance of.
fn constructor_name<'gc>(cx: Ctx<'gc>, object: Object<'gc>) -> Option<String> {
    let chain = || object.chain().take(SEARCHED_PROTOTYPES);
    chain().find_map(|link| {
        let class = link.own_property(cx, cx.key(Key::CONSTRUCTOR))?.data_value()?.as_object()?;
        let prototype = class.get_without_script(cx, cx.key(Key::PROTOTYPE))?.as_object()?;
        name_of(cx, class).filter(|_| chain().skip(1).any(|link| link == prototype))
    })
}

fn name_of<'gc>(cx: Ctx<'gc>, function: Object<'gc>) -> Option<String> {
    let name = function.get_without_script(cx, cx.key(Key::NAME)).and_then(Value::as_string)?;
    (!name.is_empty()).then(|| name.excerpt(cx))
}

fn function_kind(function: Object<'_>) -> &'static str {
    match function.code().map(|code| code.kind) {
        Some(FunctionKind::Generator) => "GeneratorFunction",
        Some(FunctionKind::Async) => "AsyncFunction",
        Some(FunctionKind::AsyncGenerator) => "AsyncGeneratorFunction",
        _ => "Function",
    }
}

fn function_base<'gc>(cx: Ctx<'gc>, function: Object<'gc>, names: &Names) -> String {
    let (name, tag) = (name_of(cx, function), names.tag_suffix());
    if function.class() == Class::ClassConstructor {
        let parent = match function.prototype() {
            Some(parent) => name_of(cx, parent).map(|name| format!(" extends {name}")),
            None => Some(" extends [null prototype]".to_owned()),
        };
        let name = name.as_deref().unwrap_or("(anonymous)");
        return format!("[class {name}{tag}{}]", parent.unwrap_or_default());
    }
    let orphan = if names.constructor.is_none() { " (null prototype)" } else { "" };
    let name = name.map_or(" (anonymous)".to_owned(), |name| format!(": {name}"));
    let subclass = names.subclass().map(|name| format!(" {name}")).unwrap_or_default();
    format!("[{}{orphan}{name}]{subclass}{tag}", names.kind)
}

impl Inspector<'_> {
    /// The outline without its entries. An error adds and removes `keys`.
    pub fn heading(
        &mut self,
        object: Handle,
        class: Class,
        names: &Names,
        keys: &mut Vec<Key>,
    ) -> Result<Outline> {
        let size = self.size(object, class);
        let braces =
            |prefix: String| Outline { open: prefix + "{", close: "}", ..Outline::default() };
        let brackets = |prefix| Outline { open: prefix + "[", close: "]", ..Outline::default() };
        let base = match class {
            Class::Array => return Ok(brackets(names.prefix(size))),
            Class::TypedArray => return Ok(brackets(names.label(size) + " ")),
            Class::Arguments | Class::MappedArguments => return Ok(braces("[Arguments] ".into())),
            Class::Plain | Class::Host => return Ok(braces(names.prefix(None))),
            Class::MapIterator | Class::SetIterator => {
                let collection = if class == Class::MapIterator { "Map" } else { "Set" };
                let is_pairs = self.walk(object) == Walk::Entries;
                let kind = if is_pairs { "Entries" } else { "Iterator" };
                return Ok(braces(format!("[{collection} {kind}] ")));
            }
            Class::RegExp => {
                let [source, flags] = self.rt.internals(object);
                let (source, flags) = (self.rt.to_utf8(source)?, self.rt.to_utf8(flags)?);
                format!("{}/{source}/{flags}", names.prefix(None))
            }
            Class::Date => {
                let time = self.rt.field(object, Field::TIME).as_number().unwrap_or(f64::NAN);
                names.prefix(None) + &if time.is_nan() { "Invalid Date".into() } else { iso(time) }
            }
            Class::Error => self.error_base(object, names, keys)?,
            Class::Boolean | Class::Number | Class::String | Class::Symbol | Class::BigInt => {
                let inner = self.rt.field(object, Field::WRAPPED);
                let subclass =
                    names.constructor.as_ref().map_or(Some("null prototype"), |_| names.subclass());
                let subclass = subclass.map(|name| format!(" ({name})")).unwrap_or_default();
                let inner = primitive(self.rt, inner, usize::MAX, 0)?;
                format!("[{}{subclass}: {inner}]{}", names.kind, names.tag_suffix())
            }
            Class::Payload if let Some(text) = self.payload_text(object) => {
                format!("{} <{text}>", names.kind)
            }
            _ if self.rt.is_callable(object) => {
                self.rt.enter(|cx| function_base(cx, cx.object(object), names))
            }
            _ => return Ok(braces(names.label(size) + " ")),
        };
        Ok(Outline { base, ..braces(String::new()) })
    }

    fn error_base(&mut self, error: Handle, names: &Names, keys: &mut Vec<Key>) -> Result<String> {
        let name = self.read_text(error, Key::NAME)?.unwrap_or_else(|| names.kind.clone());
        let message = self.read_text(error, Key::MESSAGE)?.unwrap_or_default();
        let stack_key = self.rt.key("stack");
        let mut stack = self
            .read_text(error, stack_key)?
            .filter(|stack| !stack.is_empty())
            .unwrap_or_else(|| {
                if message.is_empty() { name.clone() } else { format!("{name}: {message}") }
            });

        let rt = &mut *self.rt;
        let told = [(Key::NAME, &name), (Key::MESSAGE, &message), (stack_key, &stack)];
        for (key, _) in told.into_iter().filter(|(_, text)| stack.contains(*text)) {
            rt.enter(|cx| keys.retain(|&listed| cx.key(listed) != cx.key(key)));
        }
        for key in ["cause", "errors"].map(|name| rt.key(name)) {
            if rt.own_property(error, key)?.is_some_and(|own| !own.is_enumerable()) {
                keys.push(key);
            }
        }

        // A subclass that has not set its own name is still shown by it.
        let label = names.label(None);
        let rest = stack.strip_prefix(&name).filter(|_| name.ends_with("Error"));
        if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with([':', '\n'])) {
            let known_as = if label.contains(&name) { label } else { format!("{label} [{name}]") };
            stack = known_as + rest;
        }
        if !stack.contains("\n    at") {
            stack = format!("[{stack}]");
        }
        self.moved_right(&stack)
    }
}
