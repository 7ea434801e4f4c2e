//! Values that are kept alive outside every scope, as a timer or a host's handle keeps one.

use super::{Handle, Runtime};
use crate::heap::{Anchor, HeldBy};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// The anchors of the handles that the host has dropped, on any thread.
#[derive(Default)]
pub struct Dropped {
    anchors: Mutex<Vec<Anchor>>,
    has_any: AtomicBool,
}

impl Dropped {
    pub fn push(&self, anchor: Anchor) {
        let mut anchors = self.anchors.lock().unwrap_or_else(PoisonError::into_inner);
        anchors.push(anchor);
        self.has_any.store(true, Ordering::Relaxed);
    }
}

impl Runtime {
    /// Keeps a value alive outside every scope. The inspector shows `reason`.
    pub fn anchor(&self, reason: &'static str, value: Handle) -> Anchor {
        self.enter(|cx| cx.anchors.borrow_mut().hold(HeldBy::Vm(reason), cx.value(value)))
    }

    /// The same for one of the host's handles, which an image leaves out.
    pub fn anchor_for_host(&self, reason: &'static str, value: Handle) -> Anchor {
        self.enter(|cx| cx.anchors.borrow_mut().hold(HeldBy::Host(reason), cx.value(value)))
    }

    pub fn anchored(&self, anchor: Anchor) -> Handle {
        self.enter(|cx| cx.root(cx.anchors.borrow().get(anchor)))
    }

    /// Ends an anchor, and gives its value.
    pub fn release(&self, anchor: Anchor) -> Handle {
        self.enter(|cx| cx.root(cx.anchors.borrow_mut().release(anchor)))
    }

    /// Lets go of what the host's dropped handles held.
    #[inline]
    pub fn release_dropped(&self) {
        if let Some(dropped) = &self.host.dropped
            && dropped.has_any.load(Ordering::Relaxed)
        {
            let mut anchors = dropped.anchors.lock().unwrap_or_else(PoisonError::into_inner);
            dropped.has_any.store(false, Ordering::Relaxed);
            self.enter(|cx| {
                anchors.drain(..).for_each(|at| _ = cx.anchors.borrow_mut().release(at))
            });
        }
    }
}
