//! What a VM holds, and what its collector has done.

use super::{Context, Result};
use crate::heap::{CreditScope, Edge, Value, Visitor};
use foldhash::{HashMap, HashSet};
use std::time::Duration;

/// The counts of a VM at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The bytes that count against the limit, garbage included.
    pub bytes: usize,
    /// The most that `bytes` has been.
    pub peak_bytes: usize,
    /// The allocations in the heap, garbage included.
    pub objects: usize,
    /// The cycles that the collector has finished.
    pub collections: u64,
    /// The times that the collector has kept a script waiting.
    pub pauses: u64,
    /// How many of those took under 1 ms, under 2 ms, under 4 ms and so on. Each counts once, and the
    /// last entry takes all the rest.
    pub pause_histogram: [u64; 8],
    /// The longest of them.
    pub longest_pause: Duration,
    /// All of them together.
    pub total_pause: Duration,
}

/// The live allocations of one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KindCount {
    /// Such as `Array`, `Closure`, `Cell` or `String`.
    pub kind: String,
    /// How many there are.
    pub objects: usize,
    /// Their own bytes, with their buffers.
    pub bytes: usize,
}

#[derive(Default)]
struct Walk<'gc> {
    seen: HashSet<Value<'gc>>,
    waiting: Vec<Value<'gc>>,
}

impl<'gc> Visitor<'gc> for Walk<'gc> {
    fn edge(&mut self, _: Edge, target: Value<'gc>) {
        if target.erased().is_some() && self.seen.insert(target) {
            self.waiting.push(target);
        }
    }
}

impl Context {
    /// The counts as they stand. It takes constant time.
    pub fn stats(&self) -> Stats {
        let (rt, _credits) = (self.runtime(), CreditScope::open());
        let pauses = &rt.limits.pauses;
        Stats {
            bytes: rt.enter(|cx| cx.meter.bytes()),
            peak_bytes: rt.enter(|cx| cx.meter.peak_bytes()),
            objects: rt.heap.object_count(),
            collections: rt.heap.collections,
            pauses: pauses.histogram.iter().sum(),
            pause_histogram: pauses.histogram,
            longest_pause: pauses.longest,
            total_pause: pauses.total,
        }
    }

    /// Collects, and counts what is alive by kind, the most bytes first.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.eval::<()>("var all = []; for (let i = 0; i < 5000; i++) all[i] = () => i")?;
    /// let kinds = vm.count_by_kind()?;
    /// assert_eq!((kinds[0].kind.as_str(), kinds[0].objects), ("Closure", 5000));
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn count_by_kind(&mut self) -> Result<Vec<KindCount>> {
        self.collect()?;
        let mut totals = HashMap::<_, (usize, usize)>::default();
        self.runtime().enter(|cx| {
            let mut walk = Walk::default();
            cx.edges(&mut walk);
            while let Some(value) = walk.waiting.pop() {
                let class = value.as_object().map(|object| object.class());
                let total = totals.entry((class, value.kind(), value.is_string())).or_default();
                *total = (total.0 + 1, total.1 + value.inspect(&mut walk));
            }
        });
        let counts = totals.into_iter().map(|(kind, (objects, bytes))| {
            let kind = match kind {
                (Some(class), ..) => format!("{class:?}"),
                (_, Some(kind), _) => format!("{kind:?}"),
                (.., is_string) => if is_string { "String" } else { "Cell" }.to_owned(),
            };
            KindCount { kind, objects, bytes }
        });
        let mut counts: Vec<_> = counts.collect();
        counts.sort_by(|a, b| (b.bytes, &a.kind).cmp(&(a.bytes, &b.kind)));
        Ok(counts)
    }
}
