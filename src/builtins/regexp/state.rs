//! What one VM keeps for all its regular expressions.

use super::REGEXP_PROTOTYPE;
use crate::heap::*;
use crate::regexp::Matcher;
use std::cell::RefMut;

const ENGINE: usize = 0;
const INSTANCE_SHAPE: usize = 1;
const RESULT_SHAPE: usize = 2;
const RECENT: usize = 3;
const LAST_SUBJECT: usize = 4;
const INPUT: usize = 5;

pub static STATE: Intrinsic = Intrinsic::record(INPUT + 1);

/// At this rate a scan costs what other builtins pay: a unit of fuel for 64 units of text.
pub const STEPS_PER_FUEL: usize = 16;

/// How many regexps [`Shared::recent`] remembers.
const RECENT_COUNT: usize = 128;

#[derive(Default)]
pub struct Engine {
    /// No script runs during a search, so one matcher serves them all.
    pub matcher: Matcher,
    /// The captures of the latest match, from which `RegExp.$1` and its kin are cut on demand.
    pub last_match: Vec<u32>,
    pub charge: Charge,
    /// That of the search under way.
    pub excludes_end: bool,
}

impl Data for Engine {
    fn recipe(&self) -> Freezing<Recipe> {
        let last_match = self.last_match.clone();
        recipe(move |_| Engine { last_match: last_match.clone(), ..Engine::default() })
    }
}

#[derive(Clone, Copy)]
pub struct Shared<'gc> {
    cx: Ctx<'gc>,
    record: Object<'gc>,
}

impl<'gc> Shared<'gc> {
    #[inline]
    pub fn of(cx: Ctx<'gc>) -> Self {
        Shared { cx, record: cx.core(Core::RegExpState) }
    }

    #[inline]
    fn get_or_make(self, slot: usize, make: impl FnOnce() -> Value<'gc>) -> Value<'gc> {
        if self.record.internal(slot).is_undefined() {
            std::hint::cold_path();
            self.record.set_internal(self.cx, slot, make());
        }
        self.record.internal(slot)
    }

    #[inline]
    pub fn engine(self) -> RefMut<'gc, Engine> {
        let make = || Opaque::new(self.cx, Engine::default(), 0).into();
        let opaque: Opaque = self.get_or_make(ENGINE, make).node();
        RefMut::map(opaque.data().data.borrow_mut(), |data| {
            data.downcast_mut().expect("made above")
        })
    }

    /// The shape of a regexp with `RegExp.prototype`, a writable `lastIndex` and nothing else.
    #[inline]
    pub fn instance_shape(self) -> Shape<'gc> {
        let prototype = || self.cx.intrinsic(&REGEXP_PROTOTYPE).into();
        self.get_or_make(INSTANCE_SHAPE, || instance_shape(self.cx, prototype()).into()).node()
    }

    /// The shape of what `exec` returns.
    #[inline]
    pub fn result_shape(self) -> Shape<'gc> {
        let (cx, keys) = (self.cx, ["index", "input", "groups"]);
        let add = |shape: Shape<'gc>, &key: &&str| shape.with(cx, cx.key(key), Attrs::DEFAULT);
        self.get_or_make(RESULT_SHAPE, || keys.iter().fold(cx.array_shape(), add).into()).node()
    }

    /// A regexp made lately from this source and these flags. The table keeps nothing alive.
    pub fn recent(self, source: Str<'gc>, flags: Str<'gc>) -> Option<Object<'gc>> {
        let (table, index) = self.recent_entry(source, flags)?;
        let regexp = table.element(index)?.as_node::<WeakSlotData>()?.target().as_object()?;
        let holds =
            |slot, text: Str<'gc>| regexp.internal(slot).strict_equals(self.cx, text.into());
        (holds(super::instance::SOURCE, source) && holds(super::instance::FLAGS, flags))
            .then_some(regexp)
    }

    pub fn remember(self, source: Str<'gc>, flags: Str<'gc>, regexp: Object<'gc>) {
        if let Some((table, index)) = self.recent_entry(source, flags) {
            let slot = WeakSlot::new(self.cx, regexp.into(), Value::UNDEFINED);
            table.set_element(self.cx, index, slot.into());
        }
    }

    fn recent_entry(self, source: Str<'gc>, flags: Str<'gc>) -> Option<(Object<'gc>, usize)> {
        let cx = self.cx;
        let make = || Object::array(cx, std::iter::repeat_n(Value::UNDEFINED, RECENT_COUNT)).into();
        let hash = cx.hash_bits(source.hash(cx) ^ flags.hash(cx).rotate_left(32));
        Some((self.get_or_make(RECENT, make).as_object()?, hash as usize % RECENT_COUNT))
    }

    /// The text of the latest match, if there has been one.
    pub fn last_subject(self) -> Option<Str<'gc>> {
        self.record.internal(LAST_SUBJECT).as_string()
    }

    #[inline]
    pub fn set_last_subject(self, subject: Str<'gc>) {
        for slot in [LAST_SUBJECT, INPUT] {
            if self.record.internal(slot) != subject.into() {
                self.record.set_internal(self.cx, slot, subject);
            }
        }
    }

    /// `RegExp.input`, which a script may set without changing the latest match.
    pub fn input(self) -> Str<'gc> {
        self.record.internal(INPUT).as_string().unwrap_or_else(|| Str::empty(self.cx))
    }

    #[inline]
    pub fn set_input(self, input: Str<'gc>) {
        self.record.set_internal(self.cx, INPUT, input);
    }
}

pub fn instance_shape<'gc>(cx: Ctx<'gc>, prototype: Value<'gc>) -> Shape<'gc> {
    Shape::root(cx, Class::RegExp, prototype).with(cx, cx.key(Key::LAST_INDEX), Attrs::WRITABLE)
}
