//! What the inspector has noted about single allocations. A note keeps nothing alive, and goes
//! when its allocation dies.

use super::*;
use crate::syntax::Source;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

/// V8 copies a substring that is shorter than this, and makes a longer one point into its parent.
const V8_MIN_SLICE: usize = 13;
/// The most values in one record.
const MAX_KEPT: usize = 32;

/// An offset in a source text.
#[derive(Clone)]
pub struct Site {
    pub source: Arc<Source>,
    pub offset: u32,
}

impl Site {
    /// The site of an instruction, or with none that of its function.
    pub fn of(code: Code<'_>, instruction: Option<u32>) -> Site {
        let function = code.function();
        let span = instruction.map_or(function.span, |index| function.spans[index as usize]);
        Site { source: code.program().unit.source.clone(), offset: span.start }
    }
}

/// Why an allocation is tracked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Note {
    /// The allocation profiler has picked it.
    Sampled,
    /// A substring that holds its much longer parent, as it would in V8.
    Slice,
    /// The rest are records of what V8 would keep. Here, the functions and receivers of a trace.
    Frames,
    /// The promise of a pair of resolving functions.
    Promise,
    /// The function, receiver and arguments of a generator.
    Generator,
}

pub struct Tracker<'gc> {
    /// Whether values are kept for as long as V8 would keep them.
    pub mimics_v8: Cell<bool>,
    /// Whether the next environment is to last as long as the VM, as that of a CommonJS program does
    /// for the inspector.
    pub keeps_next_environment: Cell<bool>,
    /// The object or string whose allocation made a poll due, or the hole.
    pub trigger: Cell<Value<'gc>>,
    /// What a leaf has made. The loop does not say where it stands, so the next poll finds the site.
    pub unplaced: RefCell<Vec<Value<'gc>>>,
    pub notes: RefCell<Vec<(Value<'gc>, Note, Site)>>,
    /// The number that each allocation has had in a snapshot.
    pub ids: RefCell<Vec<(Value<'gc>, u64)>>,
    pub last_id: Cell<u64>,
}

impl<'gc> Tracker<'gc> {
    pub(super) fn new() -> Self {
        Tracker {
            mimics_v8: Cell::new(false),
            keeps_next_environment: Cell::new(false),
            trigger: Cell::new(Value::HOLE),
            unplaced: RefCell::default(),
            notes: RefCell::default(),
            ids: RefCell::default(),
            last_id: Cell::new(0),
        }
    }

    pub(super) fn prune(&self, is_dead: impl Fn(Value<'gc>) -> bool) {
        self.trigger.set(Value::HOLE);
        self.unplaced.borrow_mut().retain(|&value| !is_dead(value));
        self.notes.borrow_mut().retain(|&(value, ..)| !is_dead(value));
        self.ids.borrow_mut().retain(|&(value, _)| !is_dead(value));
    }

    /// Whether V8 would let a substring of this length share its parent's text.
    #[inline(always)]
    pub fn v8_slices(&self, len: usize) -> bool {
        self.mimics_v8.get() && len >= V8_MIN_SLICE
    }
}

impl<'gc> Ctx<'gc> {
    /// Charges for an object or a string that has just been allocated.
    #[inline(always)]
    pub(super) fn charge_for(self, value: Value<'gc>, bytes: usize) {
        self.meter.charge(bytes);
        if self.meter.is_past_threshold() && self.tracker.trigger.get().is_hole() {
            self.tracker.trigger.set(value);
        }
    }

    #[cold]
    pub(super) fn keep_environment(self, environment: Env<'gc>) {
        self.tracker.keeps_next_environment.set(false);
        self.anchors.borrow_mut().hold(HeldBy::Vm("module"), environment.into());
    }

    /// A record of values that only V8 would keep. Whatever would keep them holds it.
    pub fn v8_keeper(self, note: Note, site: Option<Site>, values: &[Value<'gc>]) -> Value<'gc> {
        let values = &values[..values.len().min(MAX_KEPT)];
        let record = Object::new(self, Class::Record, Value::NULL, values).into();
        self.tracker.notes.borrow_mut().extend(site.map(|site| (record, note, site)));
        record
    }

    /// If V8 is mimicked, a string with a text of its own in place of one that may be a slice.
    pub fn unsliced(self, value: Value<'gc>) -> Value<'gc> {
        let string = value.as_string().filter(|it| self.tracker.v8_slices(it.len()));
        let units = string.and_then(|it| it.flat()).filter(|it| self.meter.affords(2 * it.len()));
        units.map_or(value, |units| Str::new(self, units).into())
    }

    /// Where the newest frame stands. The loop must not be running.
    pub fn site(self) -> Option<Site> {
        let (frame, position) = self.stack.frames().next()?;
        Some(Site::of(frame.code(), position.index()))
    }

    /// If V8 is mimicked, makes a trace keep the function and the receiver of the newest frames.
    pub fn keep_frames_in(self, trace: Object<'gc>, limit: usize) {
        if !self.tracker.mimics_v8.get() {
            return;
        }
        let mut values = Vec::new();
        for (frame, _) in self.stack.frames().take(limit) {
            values.push(frame.callee().into());
            values.extend(frame.live_register(0));
        }
        let keeper = self.v8_keeper(Note::Frames, self.site(), &values);
        let name = Some(Str::from_utf8(self, "stack frames"));
        let key = Symbol::new(self, name, SymbolKind::Private).into();
        trace.put(self, key, Property::data(keeper, Attrs::HIDDEN));
    }

    /// V8 lets go of an error's frames once its `stack` has been read.
    pub fn release_frames_in(self, trace: Value<'gc>) {
        if let Some(trace) = trace.as_object().filter(|_| self.tracker.mimics_v8.get()) {
            let keys = trace.shape().entries().into_iter().map(|(key, _)| key);
            for key in keys.filter(|&key| key != PropertyKey::NONE && key.is_private()) {
                trace.remove(self, key);
            }
        }
    }
}
