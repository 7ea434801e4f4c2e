//! What the interpreter has seen in one warm function, and which of its records are hooked.
//!
//! Rule of this file's `unsafe`: heap values are held as bits, which keep nothing alive. Each is
//! listed with the [`Tier`](super::Tier), which has it forgotten before the sweep that frees it.
#![allow(unsafe_code)]

use super::types::Types;
use crate::bytecode::{self, Label};
use crate::heap::{Charge, Code, Ctx, ElementType, Object, Pc, Value};
use crate::interp::{self, RawHandler};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;

/// How often each instruction is looked at when its function turns warm.
const SAMPLES: u8 = 12;
/// A site that has met more shapes or callees than this is megamorphic.
const MAX_SEEN: u8 = 4;

/// What a site has met besides its usual case.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Quirks(u16);

impl Quirks {
    /// A result was no int32, though it might have been.
    pub const INEXACT: Quirks = Quirks(1);
    /// Both operands were int32s.
    pub const WHOLE: Quirks = Quirks(1 << 1);
    pub const MANY: Quirks = Quirks(1 << 2);
    /// It met an accessor, a proxy, or a callee that is no plain closure.
    pub const RUNS_SCRIPT: Quirks = Quirks(1 << 3);
    /// It stored to a builtin.
    pub const INTRINSIC: Quirks = Quirks(1 << 4);
    /// It read an element that an array lacks.
    pub const ABSENT: Quirks = Quirks(1 << 5);
    /// It went past the end, or read from a rope.
    pub const BEYOND: Quirks = Quirks(1 << 6);
    pub const MANY_KEYS: Quirks = Quirks(1 << 7);
    /// A builtin's leaf has declined.
    pub const DECLINES: Quirks = Quirks(1 << 8);

    pub fn has(self, quirk: Quirks) -> bool {
        self.0 & quirk.0 != 0
    }

    pub fn add_if(&mut self, quirk: Quirks, is_met: bool) {
        self.0 |= if is_met { quirk.0 } else { 0 };
    }
}

/// Something that is indexed, or asked for its length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Array,
    Arguments,
    String,
    Typed(ElementType),
    Other,
}

/// What the compiler speculates from at one instruction.
#[derive(Clone, Default, PartialEq)]
pub struct Site {
    pub is_reached: bool,
    /// For a call: `this` and the first two arguments.
    pub operands: [Types; 3],
    pub quirks: Quirks,
    containers: SmallVec<[Container; 8]>,
    /// Shapes, or callees. A closure is listed by its code, with itself unless there were others.
    seen: SmallVec<[(u64, u64); 1]>,
    /// How many have ever been listed. Some may have died.
    seen_count: u8,
    key: u64,
    /// How often native code has failed here with nothing new to learn.
    strikes: u8,
    samples: u8,
}

impl Site {
    /// Whether to leave out every guess that can be left out.
    pub fn is_doubtful(&self) -> bool {
        self.strikes > 0
    }

    /// Whether to leave the instruction to the interpreter.
    pub fn is_hopeless(&self) -> bool {
        self.strikes > 1
    }

    pub fn is_frequent(&self) -> bool {
        self.samples >= SAMPLES
    }

    pub fn containers(&self) -> impl Iterator<Item = Container> {
        self.containers.iter().copied()
    }

    pub fn seen<'gc>(
        &self,
        _: Ctx<'gc>,
    ) -> impl Iterator<Item = (Value<'gc>, Option<Object<'gc>>)> + use<'gc> {
        let revive = |(kind, sample)| unsafe {
            (Value::from_bits(kind), Value::from_bits(sample).as_object())
        };
        self.seen.clone().into_iter().map(revive)
    }

    /// The one string or symbol that has been the key here.
    pub fn key<'gc>(&self, _: Ctx<'gc>) -> Option<Value<'gc>> {
        (self.key != 0 && !self.quirks.has(Quirks::MANY_KEYS))
            .then(|| unsafe { Value::from_bits(self.key) })
    }

    pub fn add_container(&mut self, container: Container) {
        if !self.containers.contains(&container) {
            self.containers.push(container);
        }
    }

    pub fn add_seen(&mut self, kind: Value<'_>, sample: Option<Object<'_>>) {
        let sample = sample.map_or(0, |it| Value::from(it).bits());
        if let Some(known) = self.seen.iter_mut().find(|known| known.0 == kind.bits()) {
            known.1 = if known.1 == sample { sample } else { 0 };
        } else if self.seen_count < MAX_SEEN {
            self.seen.push((kind.bits(), sample));
            self.seen_count += 1;
        } else {
            self.seen.clear();
            self.quirks.add_if(Quirks::MANY, true);
        }
    }

    pub fn add_key(&mut self, key: Value<'_>) {
        self.quirks.add_if(Quirks::MANY_KEYS, self.key != 0 && self.key != key.bits());
        self.key = if self.quirks.has(Quirks::MANY_KEYS) { 0 } else { key.bits() };
    }

    /// The bits of the heap values that it names.
    pub fn names(&self) -> impl Iterator<Item = u64> {
        self.seen
            .iter()
            .flat_map(|&(kind, sample)| [kind, sample])
            .chain([self.key])
            .filter(|&bits| bits != 0)
    }

    fn forget(&mut self, is_dead: &impl Fn(u64) -> bool) {
        self.seen.retain(|(kind, _)| !is_dead(*kind));
        self.seen.iter_mut().filter(|(_, sample)| is_dead(*sample)).for_each(|known| known.1 = 0);
        if is_dead(self.key) {
            self.key = 0;
            self.quirks.add_if(Quirks::MANY_KEYS, true);
        }
    }
}

struct Record {
    site: RefCell<Site>,
    /// The tier's clock when the site last changed.
    changed_at: Cell<u32>,
    /// When the code was built that has failed here since the last sample, and how often it has.
    suspicion: Cell<(u32, u8)>,
    /// The handler that runs this instruction alone, and the one that the linker chose.
    plain: RawHandler,
    linked: RawHandler,
    samples_left: Cell<u8>,
    /// Whether native code may be waiting for the interpreter to get here.
    is_trap: Cell<bool>,
    is_header: bool,
    /// Whether it is the header of a loop whose turns are counted, or that has native code.
    is_entry: Cell<bool>,
}

struct Loop {
    last: Label,
    /// What each register has held at the header.
    types: RefCell<Vec<Types>>,
}

pub struct Profile {
    /// The bits of its `Code`.
    pub code: u64,
    records: Box<[Record]>,
    loops: BTreeMap<Label, Loop>,
    hook: RawHandler,
    /// Where calls went before they were counted.
    pub entry: [Pc; 2],
    /// The calls that have been counted, and about how much fuel has lately been spent in it.
    pub calls: Cell<u32>,
    pub heat: Cell<u32>,
    /// The polls that have found it on top since a call was last counted.
    pub polls_in_call: Cell<u32>,
    /// The heat at which it next takes some samples.
    pub next_samples: Cell<u32>,
    /// The entry that it is waiting its turn to have compiled.
    pub wish: Cell<Option<Label>>,
    /// How often it has been compiled.
    pub generation: Cell<u32>,
    /// How many levels of its callees may come to be inlined, and so need profiles.
    pub inlining_depth: Cell<u8>,
    /// Whether some operand has been both an int32 and a double.
    pub mixes_numbers: Cell<bool>,
    /// The nodes of its last graph, with all that it inlines.
    pub size: Cell<usize>,
    /// Whether its code calls or inlines other functions.
    pub makes_calls: Cell<bool>,
    /// Whether a compilation is under way.
    pub is_waiting: Cell<bool>,
    /// The code for each entry, or `None` where there will never be any.
    pub compiled: RefCell<HashMap<Label, Option<std::rc::Rc<super::Compiled>>>>,
    pub charge: Charge,
}

impl Profile {
    pub const BYTES_PER_INSTRUCTION: usize = size_of::<Record>();

    pub fn new<'gc>(cx: Ctx<'gc>, code: Code<'gc>, hook: RawHandler) -> Option<Self> {
        let loops = find_loops(code.function());
        let record = |(index, plain)| Record {
            site: RefCell::default(),
            changed_at: Cell::new(0),
            suspicion: Cell::new((0, 0)),
            plain,
            linked: interp::handler_at(code, index),
            samples_left: Cell::new(SAMPLES),
            is_trap: Cell::new(false),
            is_header: loops.contains_key(&index),
            is_entry: Cell::new(false),
        };
        let records: Box<[Record]> =
            (0..).zip(interp::plain_handlers(cx, code)?).map(record).collect();
        let loop_bytes = loops.len() * (64 + usize::from(code.registers()) * size_of::<Types>());
        Some(Profile {
            code: Value::from(code).bits(),
            charge: Charge::new(&cx.meter, size_of::<Self>() + size_of_val(&*records) + loop_bytes),
            records,
            loops,
            hook,
            entry: [0, 1].map(|it| code.entry[it].get()),
            calls: Cell::new(0),
            heat: Cell::new(0),
            polls_in_call: Cell::new(0),
            next_samples: Cell::new(1024),
            wish: Cell::new(None),
            generation: Cell::new(0),
            inlining_depth: Cell::new(0),
            mixes_numbers: Cell::new(false),
            size: Cell::new(0),
            makes_calls: Cell::new(false),
            is_waiting: Cell::new(false),
            compiled: RefCell::default(),
        })
    }

    /// The function that it is the profile of, which is alive while the tier lists it.
    pub fn code<'gc>(&self, _: Ctx<'gc>) -> Code<'gc> {
        unsafe { Value::from_bits(self.code) }.node()
    }

    pub fn site(&self, index: Label) -> Ref<'_, Site> {
        self.records[index as usize].site.borrow()
    }

    pub fn site_mut(&self, index: Label) -> RefMut<'_, Site> {
        self.records[index as usize].site.borrow_mut()
    }

    pub fn plain_handler(&self, index: Label) -> RawHandler {
        self.records[index as usize].plain
    }

    /// The plain handler, if the hook on this record has neither a sample to take nor a loop to enter.
    #[inline]
    pub fn idle_handler(&self, index: Label) -> Option<RawHandler> {
        let record = &self.records[index as usize];
        (record.samples_left.get() == 0 && !record.is_header).then_some(record.plain)
    }

    pub fn is_header(&self, index: Label) -> bool {
        self.records[index as usize].is_header
    }

    /// The last instruction of the loop that starts at `header`.
    pub fn loop_end(&self, header: Label) -> Option<Label> {
        self.is_header(header).then(|| self.loops[&header].last)
    }

    pub fn types_at_header(&self, header: Label, register: usize) -> Types {
        let seen = self.loops[&header].types.borrow().get(register).copied();
        seen.filter(|_| !self.site(header).is_doubtful()).unwrap_or_default()
    }

    pub fn header_types(&self, header: Label) -> RefMut<'_, Vec<Types>> {
        self.loops[&header].types.borrow_mut()
    }

    pub fn note_change(&self, index: Label, now: u32) {
        self.records[index as usize].changed_at.set(now);
    }

    /// Notes that a guard of this instruction has failed. Its next sample may show why.
    pub fn suspect(&self, code: Code<'_>, index: Label, built_at: u32, now: u32) {
        const PATIENCE: u8 = 3;
        let record = &self.records[index as usize];
        let count = record.suspicion.get().1 + 1;
        record.suspicion.set((built_at, count));
        record.samples_left.set(record.samples_left.get().max(1));
        self.patch_around(code, index);
        if count == PATIENCE {
            self.judge(index, now);
        }
    }

    /// Blames a suspected site, unless it has changed since the code that failed was built.
    pub fn judge(&self, index: Label, now: u32) {
        let record = &self.records[index as usize];
        if record.changed_at.get() < record.suspicion.take().0 {
            let mut site = self.site_mut(index);
            site.strikes = site.strikes.saturating_add(1);
            self.note_change(index, now);
        }
    }

    /// The header of the innermost loop that has this instruction.
    pub fn loop_around(&self, index: Label) -> Option<Label> {
        self.loops.range(..=index).rev().find(|(_, it)| index <= it.last).map(|(&header, _)| header)
    }

    pub fn has_loops(&self) -> bool {
        !self.loops.is_empty()
    }

    pub fn length(&self) -> u32 {
        self.records.len() as u32
    }

    pub fn wants_sample(&self, index: Label) -> bool {
        self.records[index as usize].samples_left.get() > 0
    }

    pub fn count_sample(&self, code: Code<'_>, index: Label) {
        let record = &self.records[index as usize];
        record.samples_left.set(record.samples_left.get() - 1);
        if record.samples_left.get() == 0 {
            self.patch_around(code, index);
        }
        let mut site = record.site.borrow_mut();
        site.samples = site.samples.saturating_add(1);
    }

    /// Has every instruction looked at this many more times, at least.
    pub fn sample_again(&self, code: Code<'_>, samples: u8) {
        self.records.iter().for_each(|it| it.samples_left.set(it.samples_left.get().max(samples)));
        (0..self.records.len() as Label).for_each(|index| self.patch(code, index));
    }

    /// Has the interpreter stop after this instruction, in a frame that native code waits for.
    pub fn trap_after(&self, code: Code<'_>, index: Label) {
        bytecode::successors(code.function(), index, |next| {
            if !self.records[next as usize].is_trap.replace(true) {
                self.patch_around(code, next);
            }
        });
    }

    pub fn hook_headers(&self, code: Code<'_>, is_hooked: impl Fn(Label) -> bool) {
        for &header in self.loops.keys() {
            self.records[header as usize].is_entry.set(is_hooked(header));
            self.patch_around(code, header);
        }
    }

    fn is_hooked(&self, index: Label) -> bool {
        self.records
            .get(index as usize)
            .is_some_and(|it| it.samples_left.get() > 0 || it.is_trap.get() || it.is_entry.get())
    }

    fn patch_around(&self, code: Code<'_>, index: Label) {
        (index.saturating_sub(1)..=index).for_each(|index| self.patch(code, index));
    }

    /// The linker's handler may run the next instruction too, and so would pass by its hook.
    fn patch(&self, code: Code<'_>, index: Label) {
        let record = &self.records[index as usize];
        let unhooked = if self.is_hooked(index + 1) { record.plain } else { record.linked };
        unsafe {
            interp::set_handler(
                code,
                index,
                if self.is_hooked(index) { self.hook } else { unhooked },
            )
        };
    }

    pub fn forget(&self, is_dead: &impl Fn(u64) -> bool) {
        self.records.iter().for_each(|record| record.site.borrow_mut().forget(is_dead));
    }
}

/// The loops by their headers. One that overlaps another is extended, so that they nest.
fn find_loops(function: &bytecode::Function) -> BTreeMap<Label, Loop> {
    let mut ends = BTreeMap::new();
    for index in 0..function.code.len() as Label {
        bytecode::successors(function, index, |target| {
            if target <= index {
                ends.insert(target, index);
            }
        });
    }
    let mut loops = BTreeMap::<Label, Loop>::new();
    for (header, mut last) in ends.into_iter().rev() {
        let mut from = header;
        while let Some((_, inner)) = loops.range(from..).next().filter(|(start, _)| **start <= last)
        {
            (last, from) = (last.max(inner.last), inner.last + 1);
        }
        loops.insert(header, Loop { last, types: RefCell::default() });
    }
    loops
}
