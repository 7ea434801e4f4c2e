//! Counting the memory that the allocator cannot use again.
//!
//! Objects never move. So a script that keeps a few of each of many sizes can leave the allocator
//! with far more pages than the VM has bytes, and only the host can tell.

use super::{Charge, Meter};

/// The waste that is never counted, besides half the limit.
const FREE_WASTE: usize = 2 << 20;

pub struct Footprint {
    /// Gives the bytes that the process holds. Past its argument, it first frees what it can.
    probe: fn(usize) -> usize,
    excess: Charge,
    /// The meter's total at the last probe. Only freeing makes waste.
    freed: usize,
}

impl Footprint {
    pub fn new(probe: fn(usize) -> usize) -> Self {
        Footprint { probe, excess: Charge::default(), freed: 0 }
    }

    /// Follows each cycle.
    pub(super) fn measure(&mut self, meter: &Meter) {
        let (limit, freed) = (meter.limit.get(), meter.total_freed());
        if freed.wrapping_sub(self.freed) < limit / 16 && self.excess.bytes() == 0 {
            return;
        }
        let tolerated = meter.bytes() - self.excess.bytes() + limit / 2 + FREE_WASTE;
        self.excess.set(meter, (self.probe)(tolerated).saturating_sub(tolerated));
        self.freed = freed;
    }
}
