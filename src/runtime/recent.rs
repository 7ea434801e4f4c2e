//! What has lately been compiled from text that a script gave: patterns, and the code of `eval`.
//!
//! It holds nothing of the heap, and is too small to count against the memory limit. Any full
//! collection that is asked for, or that the limit forces, empties it. A caller pays the same fuel
//! whether or not its text is found here, so that fuel does not depend on collections.

use super::Runtime;
use foldhash::HashMap;
use std::any::Any;
use std::sync::Arc;

const MOST_BYTES: usize = 1 << 20;
/// It takes at most one part in so many of the memory limit.
const SHARE_OF_LIMIT: usize = 64;
/// What an entry costs beside its value.
const ENTRY_BYTES: usize = 64;
const MISSES_NOTED: usize = 1024;

type Entry = (Arc<dyn Any + Send + Sync>, usize);

/// Two generations, by the hash of the text. When the young one is full, the old one is dropped.
#[derive(Default)]
pub struct Recent {
    young: HashMap<u64, Entry>,
    old: HashMap<u64, Entry>,
    young_bytes: usize,
    /// Hashes that have been asked for and were not found.
    missed: Vec<u32>,
}

impl Runtime {
    /// What was remembered under `hash`. The caller checks that it is for the same text.
    pub fn recall<T: Any + Send + Sync>(&mut self, hash: u64) -> Option<Arc<T>> {
        if let Some((value, _)) = self.recent.young.get(&hash) {
            return value.clone().downcast().ok();
        }
        let (value, bytes) = self.recent.old.remove(&hash)?;
        self.remember(hash, value.clone(), bytes);
        value.downcast().ok()
    }

    /// Whether `hash` has come before. Most texts come once, and are not worth remembering.
    pub fn has_recurred(&mut self, hash: u64) -> bool {
        let missed = &mut self.recent.missed;
        missed.resize(MISSES_NOTED, 0);
        std::mem::replace(&mut missed[(hash >> 32) as usize % MISSES_NOTED], hash as u32)
            == hash as u32
    }

    pub fn remember(&mut self, hash: u64, value: Arc<dyn Any + Send + Sync>, bytes: usize) {
        let limit = self.enter(|cx| cx.meter.limit.get());
        let (room, recent) = (MOST_BYTES.min(limit / SHARE_OF_LIMIT) / 2, &mut self.recent);
        if bytes > room / 2 {
            return;
        }
        if recent.young_bytes + bytes > room {
            std::mem::swap(&mut recent.young, &mut recent.old);
            recent.young.clear();
            recent.young_bytes = 0;
        }
        recent.young_bytes += bytes + ENTRY_BYTES;
        recent.young.insert(hash, (value, bytes));
    }
}
