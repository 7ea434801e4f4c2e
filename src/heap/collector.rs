//! The arena, and the one place that drives its collection.
//!
//! gc-arena's own `collect_debt` and `finish_cycle` pass from marking to sweeping without a
//! finalisation, which would leave every weak pointer here dangling. So marking is always finished
//! by [`Heap::end_marking`], and those calls are made only while sweeping.

use super::*;
use gc_arena::arena::{CollectionPhase, MarkedArena};
use gc_arena::metrics::Pacing;
use gc_arena::{Arena, Finalization, Gc, Rootable};
use std::time::Duration;

/// The least that may be allocated between two cycles. It is small enough to stay in a cache.
const MIN_GROWTH: usize = 512 << 10;
/// The same in a VM that has shown, by this many cycles, that it makes much garbage. Each cycle
/// traces the builtins and the code again, which then costs more than the cache saves.
const BUSY_MIN_GROWTH: usize = 2 << 20;
const BUSY_CYCLES: u64 = 8;
/// How much may be allocated between cycles for each object that one has to trace, and for each
/// entry of a long list. Code and buffers cost little to trace, and so earn little.
const GROWTH_PER_OBJECT: usize = 96;
const GROWTH_PER_ENTRY: usize = 8;
/// A small heap is cheap to trace from the cache, so until the VM is busy, up to this much of its growth
/// is halved.
const SMALL_HEAP_BYTES: usize = 4 << 20;
/// A large one misses the cache at every object, so its growth past this is doubled.
const LARGE_HEAP_BYTES: usize = 24 << 20;
/// Marking this many entries of a list is as much work as tracing an object.
const ENTRIES_PER_WORK: usize = 4;
/// The work between two chances to give up a full collection.
const FULL_STEP: usize = 20_000;
/// What marking or sweeping one object is taken to cost, in nanoseconds, when it misses the cache.
const OBJECT_COST: u128 = 60;
/// A heap of up to this many objects stays in the cache, where each costs a third of that.
const CACHED_OBJECTS: usize = 32_768;
/// An incremental cycle does a unit of work for this many bytes allocated.
const BYTES_PER_WORK: usize = 6;
/// Under stress, a stack of more words than this is not traced at every point...
const DEEP_STACK: usize = 8192;
/// ...but about this many of its words for each.
const STRESS_WORDS: usize = 256;

/// When to collect, besides when the heap has grown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Schedule {
    /// Only when the heap has grown.
    #[default]
    Paced,
    /// Completely, at every point where a collection may happen. Under a script stack of more than
    /// 64 KiB the points are thinned out, so that deep recursion does not take quadratic time.
    Stress,
    /// In small steps, at points drawn from this seed.
    Random(u64),
}

type Root = Rootable![State<'_>];

pub struct Heap {
    arena: Arena<Root>,
    pub schedule: Schedule,
    /// A cycle that would pause for longer is done in steps. With none, all are done whole.
    pub pause_target: Option<Duration>,
    pub collections: u64,
    /// Those of them that the growth of the heap called for.
    paced_cycles: u64,
    /// The points that stress is still to pass over.
    stress_pause: usize,
    /// The entries of the lists that this cycle has traced, or else the last one.
    listed: usize,
    /// The bytes at which a cycle in steps has fallen too far behind, and is finished at once.
    overdue: usize,
    /// The meter's total when the cycle began.
    allocated_before: usize,
    pub footprint: Option<Footprint>,
}

impl Heap {
    /// An empty heap, into which `image` can be thawed if one is given.
    pub fn new(library: &'static Library, unlinked_entry: Pc, image: Option<&HeapImage>) -> Self {
        value::require_short_addresses();
        let hasher = image.map_or_else(Default::default, |image| image.hasher.clone());
        let arena =
            Arena::<Root>::new(|mutation| State::new(mutation, library, unlinked_entry, hasher));
        // Debt then counts objects traced or swept, and nothing else.
        let work = Pacing {
            trace_factor: 1.0,
            keep_factor: 1.0,
            free_factor: 1.0,
            ..Pacing::STOP_THE_WORLD
        };
        arena.metrics().set_pacing(work);
        let heap = Heap {
            arena,
            schedule: Schedule::Paced,
            pause_target: None,
            collections: 0,
            paced_cycles: 0,
            stress_pause: 0,
            listed: 0,
            overdue: usize::MAX,
            allocated_before: 0,
            footprint: None,
        };
        heap.enter(names::root_names);
        heap.plan_next_cycle(0);
        heap
    }

    /// Runs `work` inside `mutate`.
    #[inline(always)]
    pub fn enter<R>(&self, work: impl for<'gc> FnOnce(Ctx<'gc>) -> R) -> R {
        self.arena.mutate(
            #[inline(always)]
            |_, state| work(Ctx(state)),
        )
    }

    pub fn is_in_cycle(&self) -> bool {
        self.arena.collection_phase() != CollectionPhase::Sleeping
    }

    pub fn object_count(&self) -> usize {
        self.arena.metrics().total_gc_count()
    }

    /// What a whole cycle has to do, in objects.
    pub fn cycle_work(&self) -> usize {
        self.object_count() + self.listed / ENTRIES_PER_WORK
    }

    pub fn set_limit(&mut self, bytes: usize) {
        self.enter(|cx| cx.meter.limit.set(bytes.min(isize::MAX as usize / 2)));
        self.plan_next_cycle(0);
    }

    /// Whether [`work`](Self::work) has anything to do.
    #[inline]
    pub fn is_due(&self) -> bool {
        self.schedule != Schedule::Paced || self.enter(|cx| cx.meter.is_past_threshold())
    }

    /// Does what the schedule and the growth of the heap call for.
    pub fn work(&mut self, goes_on: Option<&dyn Fn() -> bool>) {
        if let Schedule::Random(state) = &mut self.schedule {
            let drawn = split_mix(state);
            match drawn % 64 {
                0 => self.step(1 + (drawn >> 8) as usize % 1024),
                1..16 => self.step(1 + (drawn >> 8) as usize % 128),
                _ => {}
            }
        }
        let (bytes, is_grown, is_full) = self
            .enter(|cx| (cx.meter.bytes(), cx.meter.is_past_threshold(), cx.meter.is_past_limit()));
        if self.is_stress_due() || is_full {
            self.collect(goes_on);
        } else if is_grown {
            let before = self.collections;
            // Half the target, since a step often runs over.
            let work = self
                .pause_target
                .map(|pause| (pause.as_nanos() / OBJECT_COST / 2).max(64) as usize);
            let cycle = self.cycle_work();
            let cycle = if cycle <= CACHED_OBJECTS { cycle / 3 } else { cycle };
            match work.filter(|&work| cycle > work && bytes < self.overdue) {
                Some(work) => self.step(work),
                None => self.finish_cycle(goes_on),
            }
            self.paced_cycles += self.collections - before;
        }
    }

    fn is_stress_due(&mut self) -> bool {
        if self.schedule != Schedule::Stress {
            return false;
        }
        let words = self.enter(|cx| cx.stack.words_below_top());
        let is_due = words <= DEEP_STACK || self.stress_pause == 0;
        self.stress_pause = if is_due { words / STRESS_WORDS } else { self.stress_pause - 1 };
        is_due
    }

    /// Frees everything that is unreachable now, unless it is told on the way not to go on.
    pub fn collect(&mut self, goes_on: Option<&dyn Fn() -> bool>) {
        if self.arena.collection_phase() != CollectionPhase::Sleeping {
            self.finish_cycle(goes_on);
        }
        self.finish_cycle(goes_on);
    }

    fn finish_cycle(&mut self, goes_on: Option<&dyn Fn() -> bool>) {
        // Steps are slower, so only a long cycle that may have to be given up takes them.
        if let Some(goes_on) = goes_on
            && self.cycle_work() > FULL_STEP
        {
            let before = self.collections;
            while self.collections == before && goes_on() {
                self.step(FULL_STEP);
            }
            return;
        }
        if self.arena.collection_phase() != CollectionPhase::Sweeping {
            self.begin_marking_step();
            self.end_marking();
        }
        self.arena.finish_cycle();
        merge_freed_blocks();
        self.end_cycle();
    }

    /// Marks or sweeps about `work` objects, starting a cycle if none is under way.
    pub fn step(&mut self, work: usize) {
        let metrics = self.arena.metrics();
        // The debt reads as zero when it is negative, so it is raised before it is measured.
        metrics.adjust_debt(1e12);
        metrics.adjust_debt(work as f64 - metrics.allocation_debt());
        if self.arena.collection_phase() == CollectionPhase::Sweeping {
            self.arena.cycle_debt();
            merge_freed_blocks();
        } else {
            self.begin_marking_step();
            if self.mark_debt() {
                self.end_marking();
            }
        }
        if self.arena.collection_phase() == CollectionPhase::Sleeping {
            return self.end_cycle();
        }
        self.enter(|cx| {
            let next = cx.meter.bytes() + work * BYTES_PER_WORK;
            cx.meter.set_threshold(next.min(cx.meter.limit.get()));
        });
    }

    fn begin_marking_step(&mut self) {
        if self.arena.collection_phase() == CollectionPhase::Sleeping {
            self.listed = 0;
            self.allocated_before = self.enter(|cx| cx.meter.total_allocated());
            self.overdue = self.enter(|cx| cx.meter.bytes()).saturating_mul(2);
        }
        self.arena.mutate_root(|_, state| state.marking.set(true));
    }

    /// Marks until the debt is paid, and says whether nothing is left to mark.
    fn mark_debt(&mut self) -> bool {
        loop {
            let is_marked = self.arena.mark_debt().is_some();
            self.note_lists();
            if !is_marked || !self.enter(|cx| cx.mark_slice()) {
                return is_marked;
            }
            self.arena.metrics().adjust_debt(-((backlog::SLICE / ENTRIES_PER_WORK) as f64));
            if self.arena.metrics().allocation_debt() <= 0.0 {
                return false;
            }
        }
    }

    fn mark_all(&mut self) -> MarkedArena<'_, Root> {
        loop {
            self.arena.finish_marking();
            self.note_lists();
            if !self.enter(|cx| cx.mark_slice()) {
                return self.arena.finish_marking().expect("marking has just been finished");
            }
        }
    }

    fn note_lists(&mut self) {
        self.listed += edges::LISTED.take();
        self.enter(|cx| cx.take_noted_lists());
    }

    /// Marks to a fixpoint, clears the weak pointers, and starts the sweep, with no script between.
    fn end_marking(&mut self) {
        let is_audited = cfg!(debug_assertions) && matches!(self.schedule, Schedule::Random(_));
        let mut is_first = true;
        loop {
            let has_news = self.mark_all().finalize(|finalization, state| {
                let (cx, is_dead) = (Ctx(state), |value| is_dead(finalization, value));
                state.weak.propagate(cx, is_first, is_dead);
                // A register takes no barrier, so it may have changed since its upvalue was traced.
                let open = state.open_upvalues.borrow();
                let changed = open.iter().filter(|&&upvalue| is_first && !is_dead(upvalue.into()));
                changed.for_each(|upvalue| cx.mark(upvalue.slot().get()));
                state.weak.has_news()
            });
            is_first = false;
            if !has_news && self.arena.collection_phase() == CollectionPhase::Marked {
                break;
            }
        }
        #[cfg(feature = "jit")]
        self.mark_all().finalize(|finalization, state| {
            let dependents = state.native.dependents.get();
            dependents.inspect(|it| it.spare(Ctx(state), &|value| is_dead(finalization, value)));
        });
        self.mark_all().finalize(|finalization, state| {
            state.marking.set(false);
            prune(Ctx(state), |value| is_dead(finalization, value));
            if is_audited {
                audit::audit(Ctx(state), |value| is_dead(finalization, value));
            }
        });
        self.mark_all().start_sweeping();
    }

    fn end_cycle(&mut self) {
        let newer = self.enter(|cx| cx.meter.total_allocated()).wrapping_sub(self.allocated_before);
        self.collections += 1;
        self.overdue = usize::MAX;
        self.enter(|cx| {
            cx.trim_stack();
            if cx.handles.is_oversized() {
                cx.handles.resize(&cx.meter);
            }
            let queued = cx.jobs.borrow().len();
            cx.jobs.borrow_mut().shrink_to(4 * queued + 64);
            cx.recharge_lists();
        });
        self.arena
            .mutate(|_, state| self.footprint.iter_mut().for_each(|it| it.measure(&state.meter)));
        self.plan_next_cycle(newer);
    }

    /// `newer` of the bytes were allocated during the last cycle, which could not judge them.
    fn plan_next_cycle(&self, newer: usize) {
        self.enter(|cx| {
            let live = cx.meter.bytes().saturating_sub(newer);
            let earned = self.object_count() * GROWTH_PER_OBJECT + self.listed * GROWTH_PER_ENTRY;
            let earned = earned.clamp(live / 4, live);
            // A cycle in steps lets the heap grow meanwhile, which is allowance enough.
            let dear = if self.pause_target.is_some() {
                0
            } else {
                earned.saturating_sub(LARGE_HEAP_BYTES)
            };
            let (cheap, least) = match self.paced_cycles < BUSY_CYCLES {
                true => ((earned / 2).min(SMALL_HEAP_BYTES), MIN_GROWTH),
                false => (0, BUSY_MIN_GROWTH),
            };
            let next = (live + earned - cheap + dear).max(cx.meter.bytes() + least);
            cx.meter.set_threshold(next.min(cx.meter.limit.get()));
        });
    }
}

/// glibc merges small freed blocks only when it is next asked for a large one. Until then it hands
/// them out one by one, which scatters the heap and makes every later sweep miss the cache. So this
/// asks, while the blocks are still in the cache. It costs any other allocator next to nothing.
fn merge_freed_blocks() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2048)));
}

fn is_dead<'gc>(finalization: &Finalization<'gc>, value: Value<'gc>) -> bool {
    value.erased().is_some_and(|pointer| Gc::is_dead(finalization, pointer))
}

fn prune<'gc>(cx: Ctx<'gc>, is_dead: impl Fn(Value<'gc>) -> bool + Copy) {
    cx.weak.prune(cx, is_dead);
    #[cfg(feature = "jit")]
    cx.native.dependents.get().inspect(|it| it.prune(cx, &is_dead));
    cx.caches.prune(is_dead);
    cx.tracker.prune(is_dead);
    cx.open_upvalues.borrow_mut().retain(|&upvalue| !is_dead(upvalue.into()));
    cx.registered_symbols.borrow_mut().retain(|&mut symbol| !is_dead(symbol.into()));

    let mut interned = cx.interned.borrow_mut();
    interned.retain(|&mut string| !is_dead(string.into()));
    let room = 4 * interned.len();
    interned.shrink_to(room, Str::interned_hash);
    cx.interned_charge.set(&cx.meter, interned.allocation_size());

    let mut transitions = cx.transitions.borrow_mut();
    transitions.retain(|&mut shape| !is_dead(shape.into()));
    let room = 4 * transitions.len();
    transitions.shrink_to(room, |shape| shape.transition_hash(cx));
    cx.transitions_charge.set(&cx.meter, transitions.allocation_size());
}

/// The next number of the SplitMix64 sequence.
pub fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ mixed >> 31
}
