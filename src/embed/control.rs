//! Changing the limits, and stopping a script from outside.

use super::{Context, Result};
use crate::heap::{CreditScope, in_image};
use futures_util::task::AtomicWaker;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Stops a VM's script from any thread.
///
/// ```
/// let mut vm = upvale::Vm::new();
/// let handle = vm.interrupt_handle();
/// std::thread::spawn(move || handle.interrupt());
/// let stopped = vm.eval::<()>("for (;;);").unwrap_err();
/// assert_eq!(stopped.limit(), Some(upvale::Limit::Interrupt));
/// ```
#[derive(Clone, Debug, Default)]
pub struct InterruptHandle {
    asked: Arc<AtomicBool>,
    pub(super) waker: Arc<AtomicWaker>,
}

in_image!(InterruptHandle: reset);

impl InterruptHandle {
    /// Stops the script that is running, or else the next one.
    pub fn interrupt(&self) {
        self.asked.store(true, Ordering::Relaxed);
        self.waker.wake();
    }

    /// Takes back a request that has stopped nothing yet.
    pub fn withdraw(&self) {
        self.asked.store(false, Ordering::Relaxed);
    }
}

impl Context {
    /// A handle for other threads.
    pub fn interrupt_handle(&mut self) -> InterruptHandle {
        let rt = self.runtime_mut();
        let handle = rt.data::<InterruptHandle>().clone();
        rt.limits.interrupt = Some(handle.asked.clone());
        handle
    }

    /// Changes [`Builder::fuel`](super::Builder::fuel) for later calls.
    pub fn set_fuel(&mut self, fuel: impl Into<Option<u64>>) {
        self.runtime_mut().limits.fuel = fuel.into();
    }

    /// Changes [`Builder::timeout`](super::Builder::timeout) for later calls.
    pub fn set_timeout(&mut self, timeout: impl Into<Option<Duration>>) {
        self.runtime_mut().limits.timeout = timeout.into();
    }

    /// Changes [`Builder::max_memory`](super::Builder::max_memory).
    pub fn set_max_memory(&mut self, bytes: usize) {
        let _credits = CreditScope::open();
        self.runtime_mut().set_max_memory(bytes);
    }

    /// Changes [`Builder::pause_target`](super::Builder::pause_target).
    pub fn set_pause_target(&mut self, target: impl Into<Option<Duration>>) {
        self.runtime_mut().heap.pause_target = target.into();
    }

    /// The fuel that the present call has spent, or else the last one.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.eval::<()>("for (let i = 0; i < 1000; i++);")?;
    /// assert!((990..1100).contains(&vm.fuel_spent()));
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn fuel_spent(&self) -> u64 {
        self.runtime().fuel_spent()
    }

    /// Spends fuel for a host function's own work, and checks every limit.
    pub fn spend(&mut self, fuel: usize) -> Result<()> {
        self.attempt(|rt| rt.spend(fuel).and_then(|()| rt.check_clock()))
    }

    /// Frees everything that is unreachable now.
    pub fn collect(&mut self) -> Result<()> {
        self.enter(|rt| {
            rt.collect();
            Ok(())
        })
    }

    /// Marks or sweeps about this many objects, as in a host's idle time. Says if a cycle ended.
    pub fn collect_step(&mut self, objects: usize) -> Result<bool> {
        self.enter(|rt| {
            let before = rt.heap.collections;
            rt.timed(|rt| rt.heap.step(objects.clamp(1, u32::MAX as usize)));
            Ok(rt.heap.collections > before)
        })
    }
}
