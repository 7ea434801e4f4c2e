//! The part of `JSON.stringify` that runs no script: punctuation, and runs of plain data.

use super::MAX_DEPTH;
use super::cycle::Step;
use super::quote::{MAX_GROWTH, PIECE, push_quoted};
use crate::heap::*;
use crate::text::{Text, Units};
use smallvec::SmallVec;

/// Room for a number or a word, and the punctuation around a member.
const SLACK: usize = 40;

/// An array or object that is being written.
pub struct Frame {
    address: usize,
    pub next: u64,
    len: u64,
    has_members: bool,
}

/// Why [`Writer::run`] returned.
pub enum Pause {
    Done,
    /// The next step may write this many units.
    Room(usize),
    /// The next member is not plain data.
    Member,
}

pub struct Writer {
    /// The first is a stand-in for an array whose one element is the whole.
    pub frames: SmallVec<[Frame; 16]>,
    /// A dense array with two values for each frame: its container, and its keys or `undefined`.
    stack: Handle,
    pub gap: Text,
    /// Whether the caller wants to see every member.
    has_replacer: bool,
}

impl Writer {
    pub fn new<'gc>(cx: Ctx<'gc>, whole: Value<'gc>, gap: Text, has_replacer: bool) -> Self {
        let first = [Object::array(cx, [whole].into_iter()).into(), Value::UNDEFINED].into_iter();
        let stack =
            cx.root(Object::with_elements(cx, Class::Array, cx.array_shape(), &[], first, 8));
        let frames =
            SmallVec::from_iter([Frame { address: 0, next: 0, len: 1, has_members: false }]);
        Writer { frames, stack, gap, has_replacer }
    }

    /// How many containers are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.frames.len() - 1
    }

    #[inline]
    pub fn frame(&mut self) -> &mut Frame {
        let depth = self.depth();
        &mut self.frames[depth]
    }

    /// The innermost container, and its keys unless it is an array.
    #[inline]
    pub fn container<'gc>(&self, cx: Ctx<'gc>) -> (Object<'gc>, Option<Object<'gc>>) {
        let read = |offset| cx.object(self.stack).element(2 * self.depth() + offset)?.as_object();
        (read(0).expect("a frame has a container"), read(1))
    }

    /// The most units that a member takes, apart from its key and any string.
    #[inline]
    pub fn overhead(&self) -> usize {
        SLACK + self.gap.len() * self.depth()
    }

    #[inline]
    pub fn is_open(&self, cx: Ctx<'_>, object: Object<'_>) -> bool {
        cx.meter.spend(self.depth() / 64);
        self.frames.iter().any(|frame| frame.address == object.address())
    }

    /// The open containers from `first` inwards, each with the key of the member being written.
    pub fn cycle<'gc>(&self, cx: Ctx<'gc>, first: Object<'gc>) -> Vec<Step<'gc>> {
        let frames = self.frames.iter().enumerate();
        let steps =
            frames.skip_while(|(_, it)| it.address != first.address()).map(|(depth, frame)| {
                let read = |offset| cx.object(self.stack).element(2 * depth + offset)?.as_object();
                let name = read(1).and_then(|keys| keys.element(frame.next as usize - 1));
                (
                    read(0).expect("a frame has a container"),
                    name.unwrap_or(Value::index(frame.next - 1)),
                )
            });
        steps.collect()
    }

    #[inline]
    pub fn open<'gc>(
        &mut self,
        cx: Ctx<'gc>,
        out: &mut Text,
        container: Object<'gc>,
        keys: Option<Object<'gc>>,
        len: u64,
    ) {
        out.push(if keys.is_some() { b'{' } else { b'[' }.into());
        let stack = cx.object(self.stack);
        stack.push_element(cx, container.into());
        stack.push_element(cx, keys.into());
        self.frames.push(Frame { address: container.address(), next: 0, len, has_members: false });
    }

    #[inline]
    fn close(&mut self, cx: Ctx<'_>, out: &mut Text, bracket: u8) {
        if self.frames.pop().is_some_and(|frame| frame.has_members) {
            self.break_line(out);
        }
        out.push(bracket.into());
        cx.object(self.stack).set_array_length(cx, 2 * self.frames.len() as u32);
    }

    #[inline]
    fn break_line(&self, out: &mut Text) {
        if !self.gap.is_empty() {
            out.push(b'\n'.into());
            (0..self.depth()).for_each(|_| out.push_units(self.gap.units()));
        }
    }

    /// What comes before a member.
    #[inline]
    pub fn separate(&mut self, out: &mut Text) {
        if std::mem::replace(&mut self.frame().has_members, true) {
            out.push(b','.into());
        }
        if self.depth() > 0 {
            self.break_line(out);
        }
    }

    #[inline]
    pub fn colon(&self, out: &mut Text) {
        out.push(b':'.into());
        if !self.gap.is_empty() {
            out.push(b' '.into());
        }
    }

    /// Writes members for as long as they are plain data, and `room` units are enough.
    pub fn run(&mut self, cx: Ctx<'_>, out: &mut Text, room: usize) -> Pause {
        let limit = out.len() + room;
        let mut shapes = PlainShapes { to_json: None, known: [0; _] };
        'containers: loop {
            let ((container, keys), overhead) = (self.container(cx), self.overhead());
            // With one key for each slot, the keys that a shape lists are in the order of its slots.
            let shape = container.shape();
            let follows_slots = keys.is_some_and(|keys| {
                shape.key_list.get() == keys.into()
                    && keys.dense_count() == shape.slot_count() as usize
            });
            while self.frame().next < self.frame().len {
                let index = usize::try_from(self.frame().next).unwrap_or(usize::MAX);
                let name = keys.and_then(|keys| keys.element(index));
                let value = match name {
                    _ if self.has_replacer => None,
                    Some(_) if follows_slots => Some(container.slot(index as u32)),
                    Some(name) => PropertyKey::from_value(cx, name)
                        .and_then(|key| container.get_without_script(cx, key)),
                    None if container.class() == Class::Array => container.element(index),
                    None => None,
                };
                let short = |string: Value<'_>| {
                    string.as_string().map_or(Some(0), |string| short_length(string, out))
                };
                let Some((value, lengths)) = value
                    .and_then(|value| Some((value, short(value)? + name.map_or(Some(0), short)?)))
                else {
                    return Pause::Member;
                };
                if out.len() + overhead + lengths * MAX_GROWTH > limit {
                    return Pause::Room(overhead + lengths * MAX_GROWTH);
                }
                let opened =
                    value.as_object().and_then(|object| self.openable(cx, object, &mut shapes));
                if opened.is_none() && !is_scalar(value) && !value.is_string() {
                    return Pause::Member;
                }
                self.frame().next += 1;
                self.separate(out);
                if let Some(name) = name.and_then(Value::as_string) {
                    push_quoted(out, name.units(cx));
                    self.colon(out);
                }
                if let Some((object, keys, len)) = opened {
                    self.open(cx, out, object, keys, len);
                    continue 'containers;
                }
                match value.as_string() {
                    Some(string) => push_quoted(out, string.units(cx)),
                    None => push_scalar(out, value),
                }
            }
            if self.depth() == 0 {
                return Pause::Done;
            }
            if out.len() + overhead > limit {
                return Pause::Room(overhead);
            }
            self.close(cx, out, if keys.is_some() { b'}' } else { b']' });
        }
    }

    /// The arguments of [`open`](Self::open), for an array or for an object whose keys are listed.
    #[inline]
    fn openable<'gc>(
        &self,
        cx: Ctx<'gc>,
        object: Object<'gc>,
        shapes: &mut PlainShapes<'gc>,
    ) -> Option<(Object<'gc>, Option<Object<'gc>>, u64)> {
        let keys = match object.class() {
            Class::Array => None,
            Class::Plain => Some(object.shape().key_list.get().as_object()?),
            _ => return None,
        };
        let is_plain = self.depth() < MAX_DEPTH
            && shapes.lacks_to_json(cx, object)
            && !self.is_open(cx, object);
        is_plain.then(|| (object, keys, keys.unwrap_or(object).array_length().into()))
    }
}

/// The length of a string that can be written at once, and without widening `out`.
#[inline]
fn short_length(string: Str<'_>, out: &Text) -> Option<usize> {
    let fits = string.flat_bytes() == string.len() || matches!(out, Text::Wide(_));
    (fits && string.len() <= PIECE).then_some(string.len())
}

/// The addresses of some shapes whose objects have no `toJSON`. It holds until script runs.
struct PlainShapes<'gc> {
    to_json: Option<PropertyKey<'gc>>,
    known: [usize; 31],
}

impl<'gc> PlainShapes<'gc> {
    #[inline]
    fn lacks_to_json(&mut self, cx: Ctx<'gc>, object: Object<'gc>) -> bool {
        let address = object.shape().address();
        let known = &mut self.known[address % 31];
        if *known != address {
            let key = *self.to_json.get_or_insert_with(|| cx.key("toJSON"));
            if !matches!(object.lookup(cx, key), Lookup::Missing) {
                return false;
            }
            *known = address;
        }
        true
    }
}

#[inline]
fn is_scalar(value: Value<'_>) -> bool {
    value.is_number() || value.is_null() || value.as_bool().is_some()
}

/// Writes a number or a boolean, and `null` for anything else.
#[inline]
pub fn push_scalar(out: &mut Text, value: Value<'_>) {
    let mut push = |text: &str| out.push_units(Units::ascii(text));
    match (value.as_number(), value.as_bool()) {
        (Some(number), _) if number.is_finite() => with_number_text(number, push),
        (_, Some(flag)) => push(if flag { "true" } else { "false" }),
        _ => push("null"),
    }
}
