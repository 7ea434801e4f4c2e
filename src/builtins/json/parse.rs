//! Text to values, without recursion.
//!
//! The work is done in batches inside `mutate`. An array or object joins its parent as soon as it
//! opens, so all that a batch hands to the next is a position and the containers that are open.

use super::MAX_DEPTH;
use super::revive::Sources;
use super::scan::{Quoted, Scanner};
use crate::heap::*;
use crate::runtime::{Abort, Result, Runtime};
use crate::text::{Unit, with_units};
use smallvec::SmallVec;

/// The units that a batch reads, unless one token is longer.
pub const BATCH: usize = 1 << 14;

/// Why a batch ended early.
enum Pause {
    /// The next item needs this many bytes, which do not fit without collecting.
    Reserve(usize),
    Unexpected,
    TooDeep,
    TooLong,
}

type Step<T> = std::result::Result<T, Pause>;

/// An object of shape `from` gained `key`, and so shape `to`.
#[derive(Clone, Copy)]
struct Transition<'gc> {
    from: Shape<'gc>,
    key: PropertyKey<'gc>,
    to: Shape<'gc>,
}

/// Where a value goes in its container.
#[derive(Clone, Copy)]
enum Destination<'gc> {
    Element,
    Known(Transition<'gc>),
    /// With the entry of the cache that may remember it.
    Property(PropertyKey<'gc>, Option<usize>),
}

struct Batch<'a, 'gc, U> {
    cx: Ctx<'gc>,
    scanner: Scanner<'gc, U>,
    /// The innermost comes last. The first is an array that takes the whole.
    open: SmallVec<[Object<'gc>; 16]>,
    /// The bytes that were reserved for the first item.
    granted: usize,
    /// Keys that were met before are recognised by comparing, with no hashing or interning.
    transitions: [Option<Transition<'gc>>; 64],
    /// How large the last array and object were at each depth: a guess for the next.
    sizes: [[u8; 2]; 8],
    sources: Option<&'a mut Sources>,
}

/// The value that a flat string spells.
pub fn parse(rt: &mut Runtime, text: Handle, mut sources: Option<&mut Sources>) -> Result<Handle> {
    let whole = rt.new_array(&[])?;
    let saved = rt.variable(Handle::UNDEFINED);
    let (mut at, mut granted) = (0, 0);
    loop {
        if let Some(sources) = &mut sources {
            sources.make_room(rt, BATCH.min(rt.string_length(text) - at))?;
        }
        let start = at;
        let mut run_batch = |rt: &Runtime| {
            rt.enter(|cx| {
                let open = match cx.read(saved).as_object() {
                    Some(list) => {
                        list.dense(0..list.dense_count()).filter_map(Value::as_object).collect()
                    }
                    None => SmallVec::from_slice(&[cx.object(whole)]),
                };
                with_units!(cx.units(text), |text| {
                    let (scanner, sources) = (Scanner { text, at }, sources.as_deref_mut());
                    let mut batch = Batch {
                        cx,
                        scanner,
                        open,
                        granted,
                        transitions: [None; _],
                        sizes: [[4; 2]; _],
                        sources,
                    };
                    let outcome = batch.run();
                    if !matches!(outcome, Ok(true)) {
                        cx.assign(
                            saved,
                            Object::array(cx, batch.open.iter().map(|&open| open.into())).into(),
                        );
                    }
                    at = batch.scanner.at;
                    outcome
                })
            })
        };
        // One token can be much longer than a batch.
        let is_long = rt.string_length(text) - start > 16 * BATCH;
        let outcome = if is_long { rt.until_stopped(run_batch)? } else { run_batch(rt) };
        rt.spend((at - start) / 8)?;
        granted = 0;
        match outcome {
            Ok(true) => return Ok(rt.enter(|cx| cx.root(cx.object(whole).element(0)))),
            Ok(false) => {}
            Err(Pause::Reserve(bytes)) => granted = rt.reserve(bytes).map(|()| bytes)?,
            Err(Pause::Unexpected) => return Err(unexpected(rt, text, at)),
            Err(Pause::TooDeep) => return Err(rt.range_error("JSON is nested too deeply")),
            Err(Pause::TooLong) => return Err(rt.range_error("Invalid array length")),
        }
    }
}

#[cold]
fn unexpected(rt: &mut Runtime, text: Handle, at: usize) -> Abort {
    let message = rt.with_units(text, |units| {
        let Some((code_point, _)) = units.code_point_at(at) else {
            return "Unexpected end of JSON input".to_owned();
        };
        let token = char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER);
        format!("Unexpected token {token:?} in JSON at position {at}")
    });
    rt.syntax_error(message)
}

impl<'gc, U: Unit> Batch<'_, 'gc, U> {
    /// Reads items, and says whether the text has ended.
    fn run(&mut self) -> Step<bool> {
        let end = self.scanner.at + BATCH;
        while self.scanner.at < end {
            let start = self.scanner.at;
            let needs_item = self.item().inspect_err(|pause| {
                if let Pause::Reserve(_) = pause {
                    self.scanner.at = start;
                }
            })?;
            if !needs_item && self.close()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn container(&self) -> Object<'gc> {
        self.open[self.open.len() - 1]
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Step<()> {
        self.scanner.skip_space();
        if self.scanner.eat(byte) { Ok(()) } else { Err(Pause::Unexpected) }
    }

    #[inline(always)]
    fn afford(&self, bytes: usize) -> Step<()> {
        if bytes <= self.granted || self.cx.meter.affords(bytes) {
            Ok(())
        } else {
            Err(Pause::Reserve(bytes))
        }
    }

    /// Adds one item to the innermost container, and says whether it opened one that is not empty.
    #[inline(always)]
    fn item(&mut self) -> Step<bool> {
        let (cx, container) = (self.cx, self.container());
        let place = if container.class() == Class::Array {
            Destination::Element
        } else {
            self.key(container)?
        };
        self.scanner.skip_space();
        let start = self.scanner.at;
        let value = self.value()?;
        let key = match place {
            Destination::Element => {
                let count = container.dense_count();
                if count == MAX_DENSE {
                    return Err(Pause::TooLong);
                }
                self.afford(container.growth_bytes(count + 1))?;
                container.push_element(cx, value);
                PropertyKey::index(count as u32)
            }
            Destination::Known(Transition { key, to, .. }) => {
                container.add_by_shape(cx, to, value);
                key
            }
            Destination::Property(key, entry) => {
                self.put(container, key, value, entry).map(|()| key)?
            }
        };
        if let Some(sources) = &mut self.sources {
            sources.record(
                cx,
                (self.open.len() > 1).then_some((container, key)),
                value,
                start..self.scanner.at,
            );
        }
        let Some(opened) = value.as_object() else { return Ok(false) };
        if self.open.len() > MAX_DEPTH {
            return Err(Pause::TooDeep);
        }
        self.scanner.skip_space();
        let is_empty = self.scanner.eat(if opened.class() == Class::Array { b']' } else { b'}' });
        if !is_empty {
            self.open.push(opened);
        }
        Ok(!is_empty)
    }

    fn put(
        &mut self,
        object: Object<'gc>,
        key: PropertyKey<'gc>,
        value: Value<'gc>,
        entry: Option<usize>,
    ) -> Step<()> {
        self.afford(object.bytes_to_put(key))?;
        let from = object.shape();
        object.put(self.cx, key, Property::data(value, Attrs::DEFAULT));
        let to = object.shape();
        if let Some(entry) = entry.filter(|_| to != from && !to.is_dictionary) {
            self.transitions[entry] = Some(Transition { from, key, to });
        }
        Ok(())
    }

    /// Reads a key and its colon.
    #[inline(always)]
    fn key(&mut self, object: Object<'gc>) -> Step<Destination<'gc>> {
        self.expect(b'"')?;
        let (shape, start) = (object.shape(), self.scanner.at);
        let mixed = (shape.address() as u64 ^ u64::from(self.scanner.peek()))
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let entry = (mixed >> 58) as usize;
        let place = if let Some(known) = self.transitions[entry]
            && known.from == shape
            && let Some(name) = known.key.as_string().and_then(Str::flat)
            && self
                .scanner
                .text
                .get(start + name.len())
                .is_some_and(|unit| unit.code() == u16::from(b'"'))
            && self.scanner.units(start..start + name.len()) == name
        {
            self.scanner.at += name.len() + 1;
            Destination::Known(known)
        } else {
            match self.quoted()? {
                Quoted { range, has_escapes: false } => Destination::Property(
                    PropertyKey::from_units(self.cx, self.scanner.units(range)),
                    Some(entry),
                ),
                Quoted { range, .. } => {
                    let name = Str::from_text(self.cx, self.scanner.unescape(range));
                    Destination::Property(PropertyKey::from_string(self.cx, name), None)
                }
            }
        };
        self.expect(b':').map(|()| place)
    }

    #[inline]
    fn quoted(&mut self) -> Step<Quoted> {
        let quoted = self.scanner.string().ok_or(Pause::Unexpected)?;
        let width = if quoted.has_escapes { 2 } else { size_of::<U>() };
        self.afford(quoted.range.len() * width).map(|()| quoted)
    }

    /// A primitive, or a container that is as yet empty.
    #[inline(always)]
    fn value(&mut self) -> Step<Value<'gc>> {
        let (cx, first) = (self.cx, self.scanner.peek());
        let [elements, properties] = self.sizes[self.open.len() % 8].map(usize::from);
        self.scanner.at += usize::from(matches!(first, b'"' | b'[' | b'{'));
        let nothing = std::iter::empty;
        let value = match first {
            b'"' => Some(Value::from(match self.quoted()? {
                Quoted { range, has_escapes: true } => {
                    Str::from_text(cx, self.scanner.unescape(range))
                }
                Quoted { range, .. } => match self.scanner.text[range] {
                    [] => Str::empty(cx),
                    [unit] => Str::from_unit(cx, unit.code()),
                    ref units => Str::new(cx, U::units(units)),
                },
            })),
            b'[' => Some(
                Object::with_elements(cx, Class::Array, cx.array_shape(), &[], nothing(), elements)
                    .into(),
            ),
            b'{' => {
                let shape = cx.core_shape(CoreShape::Plain);
                Some(
                    Object::with_values(cx, Class::Plain, shape, nothing(), nothing(), properties)
                        .into(),
                )
            }
            b't' => self.scanner.word("true").map(|()| Value::TRUE),
            b'f' => self.scanner.word("false").map(|()| Value::FALSE),
            b'n' => self.scanner.word("null").map(|()| Value::NULL),
            _ => self.scanner.number().map(Value::number),
        };
        value.ok_or(Pause::Unexpected)
    }

    /// Reads closing brackets up to a comma, or up to the end of the text, and says if it was that.
    #[inline(always)]
    fn close(&mut self) -> Step<bool> {
        loop {
            self.scanner.skip_space();
            if self.open.len() == 1 {
                return if self.scanner.at == self.scanner.text.len() {
                    Ok(true)
                } else {
                    Err(Pause::Unexpected)
                };
            }
            if self.scanner.eat(b',') {
                return Ok(false);
            }
            let closed = self.container();
            self.open.pop();
            let [elements, properties] = &mut self.sizes[self.open.len() % 8];
            if closed.class() == Class::Array {
                *elements = closed.dense_count().min(16) as u8;
                self.expect(b']')?;
            } else {
                *properties = closed.shape().slot_count().min(MAX_WORDS as u32) as u8;
                self.expect(b'}')?;
            }
        }
    }
}
