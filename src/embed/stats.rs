//! Statistics.

use super::Context;
use crate::heap::CreditScope;
use std::time::Duration;

/// What a VM holds, and what its collector has done.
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
    /// The longest that the collector has kept a script waiting.
    pub longest_pause: Duration,
}

impl Context {
    /// The counts as they stand.
    pub fn stats(&self) -> Stats {
        let (rt, _credits) = (self.runtime(), CreditScope::open());
        Stats {
            bytes: rt.enter(|cx| cx.meter.bytes()),
            peak_bytes: rt.enter(|cx| cx.meter.peak_bytes()),
            objects: rt.heap.object_count(),
            collections: rt.heap.collections,
            longest_pause: rt.limits.longest_pause,
        }
    }
}
