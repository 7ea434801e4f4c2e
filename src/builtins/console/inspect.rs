//! Any value as text, in the manner of <https://nodejs.org/api/util.html#utilinspectobject-options>

use super::heading::Names;
use super::layout::{LINE_WIDTH, Outline, indented};
use super::primitive::{escaped, primitive, quoted};
use crate::heap::{Attrs, Charge, Class, Field, PropertyKey, Str, Symbol, Value};
use crate::runtime::{Handle, Key, Result, Runtime};
use crate::text::Text;
use foldhash::{HashMap, HashSet};

/// Deeper objects are folded whatever the style, which bounds the native stack.
const MAX_DEPTH: isize = 1_000;
/// An object shares a line only with fewer levels of objects inside it than this.
const LEVELS_ON_A_LINE: isize = 3;
/// A list of more entries than this may be set in columns.
const UNGROUPED_ENTRIES: usize = 6;
/// Each byte of output is held this many times while its pieces are joined.
const COPIES: usize = 4;
/// What an entry takes besides its text.
const ENTRY_BYTES: usize = 16;

#[derive(Clone, Copy)]
pub struct Style {
    /// The levels of objects to open below the first.
    pub depth: isize,
    pub line_width: usize,
    /// The most items of an array or collection to show.
    pub items: usize,
    /// Whether a custom inspector, or the getter of a tag or stack, may be called.
    pub runs_script: bool,
}

impl Default for Style {
    fn default() -> Self {
        Style { depth: 2, line_width: LINE_WIDTH, items: 100, runs_script: true }
    }
}

pub fn inspect(rt: &mut Runtime, value: Handle, style: Style) -> Result<String> {
    let mut inspector = Inspector { rt, style, progress: Progress::default() };
    inspector.value(value, 0)
}

pub(super) struct Inspector<'a> {
    pub rt: &'a mut Runtime,
    pub style: Style,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    indent: usize,
    /// The level of the object that was opened last.
    last_level: isize,
    /// The addresses of the objects that are open.
    open: HashSet<usize>,
    /// The number that each object on a cycle goes by.
    cycles: HashMap<usize, usize>,
    bytes: usize,
    charge: Charge,
}

impl Inspector<'_> {
    /// A value inside the object at `level`.
    pub fn child(&mut self, value: Handle, level: isize) -> Result<String> {
        self.progress.indent += 2;
        let text = self.value(value, level + 1);
        self.progress.indent -= 2;
        text
    }

    fn value(&mut self, value: Handle, level: isize) -> Result<String> {
        let (before, height) = (self.progress.bytes, self.rt.enter(|cx| cx.handles.height()));
        let text = self.unpaid(value, level)?;
        self.rt.enter(|cx| cx.handles.truncate(height));
        self.progress.bytes = before;
        self.pay(text.len() + self.progress.indent)?;
        Ok(text)
    }

    fn pay(&mut self, bytes: usize) -> Result<()> {
        self.progress.bytes += bytes + ENTRY_BYTES;
        self.rt.spend(1 + bytes / 64)?;
        self.rt.recharge(&self.progress.charge, COPIES * self.progress.bytes)
    }

    fn room(&self) -> usize {
        self.style.line_width.saturating_sub(self.progress.indent)
    }

    fn unpaid(&mut self, mut value: Handle, level: isize) -> Result<String> {
        while self.rt.is_instance(value, Class::Proxy) {
            self.rt.spend(1)?;
            if !self.rt.field(value, Field::PROXY_HANDLER).is_object() {
                return Ok("<Revoked Proxy>".to_owned());
            }
            value = self.rt.field(value, Field::PROXY_TARGET);
        }
        if !value.is_object() {
            let room = self.room().saturating_sub(4);
            return primitive(self.rt, value, room, self.progress.indent + 2);
        }
        let address = self.rt.enter(|cx| cx.object(value).address());
        if self.progress.open.contains(&address) {
            let next = self.progress.cycles.len() + 1;
            return Ok(format!(
                "[Circular *{}]",
                self.progress.cycles.entry(address).or_insert(next)
            ));
        }
        let (style, progress) = (self.style, &mut self.progress);
        self.rt.nested(|rt| {
            let mut inner = Inspector { rt, style, progress: std::mem::take(progress) };
            let text = match inner.custom(value, level)? {
                Some(text) => Ok(text),
                None => inner.object(value, address, level),
            };
            *progress = inner.progress;
            text
        })
    }

    /// What the object's own `Symbol.for("nodejs.util.inspect.custom")` method makes of it.
    fn custom(&mut self, object: Handle, level: isize) -> Result<Option<String>> {
        let method = self.rt.enter(|cx| {
            let (object, name) = (cx.object(object), "nodejs.util.inspect.custom");
            let key = PropertyKey::from(Symbol::registered(cx, Str::from_utf8(cx, name)));
            let class =
                object.get_without_script(cx, cx.key(Key::CONSTRUCTOR)).and_then(Value::as_object);
            let prototype =
                class.and_then(|class| class.get_without_script(cx, cx.key(Key::PROTOTYPE)));
            cx.root(object.get_without_script(cx, key).filter(|_| prototype != Some(object.into())))
        });
        if !self.style.runs_script || !self.rt.is_callable(method) {
            return Ok(None);
        }
        let depth = Handle::number(self.style.depth as f64 - level as f64);
        let shown = self.rt.call(method, object, &[depth, self.rt.new_object()])?;
        if self.rt.is_same(shown, object) {
            return Ok(None);
        }
        if shown.is_object() {
            return self.value(shown, level).map(Some);
        }
        let shown = self.rt.to_string(shown)?;
        let text = self.rt.to_utf8(shown)?;
        self.moved_right(&text).map(Some)
    }

    /// With its later lines at the present indentation.
    pub fn moved_right(&mut self, text: &str) -> Result<String> {
        let indent = self.progress.indent;
        self.pay(text.len() + indent.saturating_mul(text.matches('\n').count()))?;
        Ok(indented(text, indent))
    }

    fn object(&mut self, object: Handle, address: usize, level: isize) -> Result<String> {
        let class = self.rt.class_of(object).unwrap_or(Class::Plain);
        let mut keys = self.shown_keys(object, class)?;
        let names = Names::of(self, object, class)?;
        let mut outline = self.heading(object, class, &names, &mut keys)?;
        if keys.is_empty() && !self.has_contents(object, class) {
            let Outline { base, open, close, .. } = outline;
            return Ok(if base.is_empty() { open + close } else { base });
        }
        if level > self.style.depth.min(MAX_DEPTH) {
            return Ok(if class == Class::RegExp { outline.base } else { names.folded() });
        }

        self.progress.open.insert(address);
        self.progress.last_level = level;
        outline.entries = self.contents(object, class, level)?;
        for key in keys {
            let entry = self.property(object, key, level)?;
            outline.entries.push(entry);
        }
        self.progress.open.remove(&address);

        if let Some(number) = self.progress.cycles.get(&address) {
            let first = if outline.base.is_empty() { &mut outline.open } else { &mut outline.base };
            first.insert_str(0, &format!("<ref *{number}> "));
        }
        let count = outline.entries.len();
        let is_grouped = outline.close == "]" && count > UNGROUPED_ENTRIES && {
            let aligns_right = self.starts_with_numbers(object, count);
            let is_cut = usize::from(count > self.style.items);
            outline.group(count - is_cut, self.room(), aligns_right)
        };
        let is_shallow = self.progress.last_level - level < LEVELS_ON_A_LINE;
        let line = (is_shallow && !is_grouped).then(|| outline.on_one_line(self.room())).flatten();
        Ok(line.unwrap_or_else(|| outline.on_lines(self.progress.indent)))
    }

    /// The enumerable keys, less the indices that are shown as items.
    fn shown_keys(&mut self, object: Handle, class: Class) -> Result<Vec<Key>> {
        if !matches!(class, Class::Array | Class::TypedArray | Class::String) {
            let mut keys = self.rt.own_keys(object)?;
            self.rt.interruptible(16 * keys.len(), |rt| {
                rt.enter(|cx| {
                    let own = |key| cx.object(object).own_property(cx, cx.key(key));
                    let is_hidden =
                        |key| own(key).is_some_and(|own| !own.attrs.has(Attrs::ENUMERABLE));
                    keys.retain(|&key| {
                        crate::budget::step().is_ok()
                            && !(is_hidden(key) || class.is_exotic() && key.is_symbol())
                    });
                })
            })?;
            return Ok(keys);
        }
        let count = self.rt.enter(|cx| cx.object(object).shape().slot_count()) as usize;
        self.pay(count * ENTRY_BYTES)?;
        Ok(self.rt.enter(|cx| {
            let mut keys = Vec::new();
            cx.object(object).shape().list_public_entries(&mut keys);
            keys.retain(|&(key, attrs)| attrs.has(Attrs::ENUMERABLE) && key.as_index().is_none());
            keys.sort_by_key(|(key, _)| key.as_symbol().is_some());
            keys.into_iter().map(|(key, _)| cx.root_key(key)).collect()
        }))
    }

    fn property(&mut self, object: Handle, key: Key, level: isize) -> Result<String> {
        let (value, is_enumerable) = self.own_value(object, key, level)?;
        let name = self.rt.key_value(key);
        let name = if key.is_symbol() {
            let name = primitive(self.rt, name, 0, 0)?;
            self.pay(2 * name.len())?;
            format!("[{}]", escaped(Text::from(name.as_str()).units(), '\''))
        } else {
            self.pay(self.rt.string_length(name))?;
            let plain = self.rt.to_utf8(name)?;
            let is_word = plain.starts_with(|first: char| !first.is_ascii_digit())
                && plain.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            match plain.as_str() {
                "__proto__" => "['__proto__']".to_owned(),
                _ if !is_enumerable => format!("[{plain}]"),
                _ if is_word => plain,
                _ => self.rt.with_units(name, quoted),
            }
        };
        self.pay(name.len())?;
        Ok(format!("{name}: {value}"))
    }

    /// The text of an own property, and whether it is enumerable. No getter is called.
    pub fn own_value(&mut self, object: Handle, key: Key, level: isize) -> Result<(String, bool)> {
        let own = self.rt.own_property(object, key);
        let Ok(own) = self.rt.catch(own)? else { return Ok(("<uninitialized>".to_owned(), true)) };
        let Some(own) = own else { return Ok(("undefined".to_owned(), true)) };
        let exists = |function: Option<Handle>| function.is_some_and(Handle::is_object);
        let text = match (own.value, exists(own.get), exists(own.set)) {
            (Some(value), ..) => self.child(value, level)?,
            (None, true, true) => "[Getter/Setter]".to_owned(),
            (None, true, false) => "[Getter]".to_owned(),
            (None, false, true) => "[Setter]".to_owned(),
            (None, false, false) => "undefined".to_owned(),
        };
        Ok((text, own.is_enumerable()))
    }

    /// A property, unless reading it would run script that may not run, or a proxy's trap.
    pub fn read(&mut self, object: Handle, key: Key) -> Result<Handle> {
        let (inert, has_proxy) = self.rt.enter(|cx| {
            let object = cx.object(object);
            let inert = object.get_without_script(cx, cx.key(key)).map(|value| cx.root(value));
            (
                inert,
                inert.is_none() && object.paid_chain(cx).any(|link| link.class() == Class::Proxy),
            )
        });
        match inert {
            None if self.style.runs_script && !has_proxy => self.rt.get(object, key),
            _ => Ok(inert.unwrap_or(Handle::UNDEFINED)),
        }
    }

    /// [`read`](Self::read), if it gives a string.
    pub fn read_text(&mut self, object: Handle, key: Key) -> Result<Option<String>> {
        let value = self.read(object, key)?;
        let text = value.is_string().then(|| self.rt.to_utf8(value)).transpose()?;
        self.pay(text.as_ref().map_or(0, String::len))?;
        Ok(text)
    }
}
