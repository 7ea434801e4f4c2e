//! Sampling a running script: the profilers, and reports of its progress.

use super::{Context, Frame};
use crate::heap::CreditScope;
use crate::inspect::profile::{CpuProfile, HeapProfile, sampler};
use std::sync::Arc;
use std::time::Duration;

const CPU_INTERVAL: Duration = Duration::from_micros(250);
const HEAP_INTERVAL: usize = 4 << 10;

impl Context {
    /// Shows `hook` where a running script stands, at most once in each `interval`, on the script's
    /// thread. It is for a host that may have to end that thread, as a page ends a worker.
    pub fn on_progress(
        &mut self,
        interval: Duration,
        hook: impl Fn(&Frame) + Send + Sync + 'static,
    ) {
        let _credits = CreditScope::open();
        let hook = Arc::new(move |site| hook(&Frame::new(site)));
        sampler::report_progress(
            self.runtime_mut(),
            sampler::Progress { interval, due: Duration::ZERO, hook },
        );
    }

    /// Starts a new profile of where time goes, with a sample for each `interval`. The default is
    /// 250 µs. A profile lives outside the VM, and does not count against its memory limit.
    pub fn start_cpu_profile(&mut self, interval: impl Into<Option<Duration>>) {
        let _credits = CreditScope::open();
        sampler::start_cpu(self.runtime_mut(), interval.into().unwrap_or(CPU_INTERVAL));
    }

    /// Ends the profile of time, if one was started.
    pub fn stop_cpu_profile(&mut self) -> Option<CpuProfile> {
        let _credits = CreditScope::open();
        sampler::stop_cpu(self.runtime_mut())
    }

    /// Starts a new profile of where memory is allocated, with a sample for about each `interval`
    /// bytes. The default is 4 KiB. Reports then say where a retainer's objects were made.
    pub fn start_heap_profile(&mut self, interval: impl Into<Option<usize>>) {
        let _credits = CreditScope::open();
        sampler::start_heap(self.runtime_mut(), interval.into().unwrap_or(HEAP_INTERVAL));
    }

    /// Ends the profile of allocation, if one was started.
    pub fn stop_heap_profile(&mut self) -> Option<HeapProfile> {
        let _credits = CreditScope::open();
        sampler::stop_heap(self.runtime_mut())
    }
}
