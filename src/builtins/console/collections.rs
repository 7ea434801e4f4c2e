//! The entries that come from an object's internal state, before its properties.

use super::inspect::Inspector;
use super::layout::Outline;
use super::primitive::counted;
use crate::builtins::collection::{KEYS, PAIRS};
use crate::heap::{Bytes, Class, Cursor, Field, Table, TableData, Value};
use crate::runtime::{Handle, PromiseState, Result, Runtime};

/// The bytes of a buffer that are shown.
const SHOWN_BYTES: usize = 100;

/// What a collection's iterator yields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Walk {
    Keys,
    Values,
    Entries,
}

/// The next key and value of a `Map`, a `Set` or one of their iterators.
pub fn next_entry(
    rt: &Runtime,
    collection: Handle,
    cursor: &mut Cursor,
) -> Option<(Handle, Handle)> {
    rt.enter(|cx| {
        let collection = cx.object(collection);
        let (key, value) = collection.field(Field::ENTRIES).as_node::<TableData>()?.next(cursor)?;
        let is_set = matches!(collection.class(), Class::Set | Class::SetIterator);
        Some((cx.root(key), cx.root(if is_set { key } else { value })))
    })
}

pub fn more(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {}", counted(count, "more item")))
}

impl Inspector<'_> {
    /// The number in `Map(2)`.
    pub fn size(&self, object: Handle, class: Class) -> Option<usize> {
        self.rt.enter(|cx| {
            let object = cx.object(object);
            match class {
                Class::Array => Some(object.array_length() as usize),
                Class::TypedArray => Some(object.typed_length().unwrap_or(0)),
                Class::Map | Class::Set => {
                    Some(object.field(Field::ENTRIES).as_node().map_or(0, Table::len))
                }
                _ => None,
            }
        })
    }

    pub fn has_contents(&self, object: Handle, class: Class) -> bool {
        use Class::*;
        self.size(object, class).is_some_and(|size| size > 0)
            || matches!(class, MapIterator | SetIterator | Promise | DataView)
            || class.is_buffer()
            || matches!(class, WeakMap | WeakSet)
            || self.has_payload_entries(object)
    }

    pub fn contents(&mut self, object: Handle, class: Class, level: isize) -> Result<Vec<String>> {
        Ok(match class {
            Class::Array | Class::TypedArray => self.items(object, class, level)?,
            Class::Map | Class::Set | Class::MapIterator | Class::SetIterator => {
                self.members(object, class, level)?
            }
            Class::WeakMap | Class::WeakSet => vec!["<items unknown>".to_owned()],
            Class::Promise => vec![match self.rt.promise_state(object) {
                (PromiseState::Pending, _) => "<pending>".to_owned(),
                (PromiseState::Fulfilled, value) => self.child(value, level)?,
                (PromiseState::Rejected, why) => format!("<rejected> {}", self.child(why, level)?),
            }],
            _ if class.is_buffer() => {
                self.rt.enter(|cx| buffer(cx.object(object).field(Field::BYTES)))
            }
            Class::DataView => {
                let [buffer, bytes, offset, length] = self.rt.internals(object);
                let [offset, length] = [offset, length].map(|field| field.as_int().unwrap_or(-1));
                let size = self.rt.enter(|cx| Bytes::len(cx.value(bytes).node())) as i32;
                vec![
                    format!("byteLength: {}", if length < 0 { size - offset } else { length }),
                    format!("byteOffset: {offset}"),
                    format!("buffer: {}", self.child(buffer, level)?),
                ]
            }
            _ => self.payload_entries(object, level)?,
        })
    }

    /// Whether the first `count` items are numbers, which line up on the right.
    pub fn starts_with_numbers(&self, list: Handle, count: usize) -> bool {
        self.rt.enter(|cx| {
            (0..count as u64).all(|index| {
                let item = cx.object(list).get_without_script(cx, cx.key(index));
                item.is_some_and(|item| item.is_number() || item.is_bigint())
            })
        })
    }

    fn items(&mut self, list: Handle, class: Class, level: isize) -> Result<Vec<String>> {
        let length = self.size(list, class).unwrap_or(0);
        let (mut entries, mut index) = (Vec::new(), 0);
        while index < length && entries.len() < self.style.items {
            let key = self.rt.key(index as u64);
            if self.rt.own_property(list, key)?.is_some() {
                entries.push(self.own_value(list, key, level)?.0);
                index += 1;
            } else {
                let next = self.next_present(list, index)?.unwrap_or(length).min(length);
                entries.push(format!("<{}>", counted(next - index, "empty item")));
                index = next;
            }
        }
        entries.extend(more(length - index));
        Ok(entries)
    }

    /// The first index after `gap` that holds something, however far away.
    fn next_present(&mut self, list: Handle, gap: usize) -> Result<Option<usize>> {
        let (next, work) = self.rt.enter(|cx| {
            let list = cx.object(list);
            let dense = (gap..list.dense_count())
                .find(|&index| list.element(index).and_then(Value::present).is_some());
            let named = list.shape().entries();
            let sparse = named.iter().filter_map(|(key, _)| key.as_index()).map(|at| at as usize);
            let scanned = dense.unwrap_or(list.dense_count()).saturating_sub(gap);
            (dense.or(sparse.filter(|&index| index > gap).min()), scanned / 8 + named.len())
        });
        self.rt.spend(work).map(|()| next)
    }

    pub fn walk(&self, iterator: Handle) -> Walk {
        match self.rt.field(iterator, Field::ITERATION_KIND).as_int() {
            Some(KEYS) => Walk::Keys,
            Some(PAIRS) => Walk::Entries,
            _ => Walk::Values,
        }
    }

    fn members(&mut self, object: Handle, class: Class, level: isize) -> Result<Vec<String>> {
        let size = self.size(object, class);
        let (mut cursor, walk) = match class {
            Class::Map => (Cursor::default(), Walk::Entries),
            Class::Set => (Cursor::default(), Walk::Keys),
            _ => {
                let number = |slot| self.rt.internal(object, slot).as_number().unwrap_or(0.0);
                (Cursor { hint: number(1) as u32, serial: number(2) as u64 }, self.walk(object))
            }
        };
        let mut entries = Vec::new();
        while entries.len() < self.style.items
            && let Some((key, value)) = next_entry(self.rt, object, &mut cursor)
        {
            let first = self.child(if walk == Walk::Values { value } else { key }, level)?;
            entries.push(match (walk, class) {
                (Walk::Keys | Walk::Values, _) => first,
                (_, Class::Map) => format!("{first} => {}", self.child(value, level)?),
                _ => {
                    let entries = vec![first, self.child(value, level)?];
                    let pair =
                        Outline { open: "[".into(), entries, close: "]", base: String::new() };
                    pair.on_one_line(self.style.line_width).unwrap_or_else(|| pair.on_lines(2))
                }
            });
        }
        let mut left = size.map_or(0, |size| size.saturating_sub(entries.len()));
        while size.is_none()
            && self.rt.turn(|rt| Ok(next_entry(rt, object, &mut cursor).is_some()))?
        {
            left += 1;
        }
        entries.extend(more(left));
        Ok(entries)
    }
}

fn buffer(bytes: Bytes<'_>) -> Vec<String> {
    let content = bytes.read();
    let mut shown: Vec<_> =
        content.iter().take(SHOWN_BYTES).map(|byte| format!("{byte:02x}")).collect();
    if content.len() > SHOWN_BYTES {
        shown.push(format!("... {}", counted(content.len() - SHOWN_BYTES, "more byte")));
    }
    let first = match bytes.is_detached.get() {
        true => "(detached)".to_owned(),
        false => format!("[Uint8Contents]: <{}>", shown.join(" ")),
    };
    vec![first, format!("byteLength: {}", content.len())]
}
