//! Tables over the heap's addresses. Neighbours in the heap are neighbours here, so a walk misses
//! the cache far less than with a hash table of values.

use crate::heap::Value;
use foldhash::HashMap;

/// No two allocations start within the same 16 bytes.
const GRANULE_BITS: u32 = 4;
const PAGE_WORDS: usize = 256;

/// A word for each key, zero at first, in pages that are made on demand.
#[derive(Default)]
struct Words {
    pages: Vec<Box<[u32]>>,
    numbers: HashMap<u64, usize>,
}

impl Words {
    #[inline]
    fn get(&self, key: u64) -> u32 {
        let page = self.numbers.get(&(key / PAGE_WORDS as u64));
        page.map_or(0, |&page| self.pages[page][key as usize % PAGE_WORDS])
    }

    #[inline]
    fn get_mut(&mut self, key: u64) -> &mut u32 {
        let page = *self.numbers.entry(key / PAGE_WORDS as u64).or_insert_with(|| {
            self.pages.push(Box::new([0; PAGE_WORDS]));
            self.pages.len() - 1
        });
        &mut self.pages[page][key as usize % PAGE_WORDS]
    }
}

fn granule(pointer: Value<'_>) -> u64 {
    (pointer.bits() & ((1 << 48) - 1)) >> GRANULE_BITS
}

/// The node of each allocation that has one. Node 0 is the root, which is no allocation.
#[derive(Default)]
pub struct NodeNumbers(Words);

impl NodeNumbers {
    #[inline]
    pub fn get(&self, pointer: Value<'_>) -> Option<u32> {
        Some(self.0.get(granule(pointer))).filter(|&node| node != 0)
    }

    #[inline]
    pub fn set(&mut self, pointer: Value<'_>, node: u32) {
        *self.0.get_mut(granule(pointer)) = node;
    }
}

/// A set of allocations, at a bit for each 16 bytes of heap.
#[derive(Default)]
pub struct Seen(Words);

impl Seen {
    /// Whether it is new.
    #[inline]
    pub fn insert(&mut self, pointer: Value<'_>) -> bool {
        let granule = granule(pointer);
        let (word, bit) = (self.0.get_mut(granule / 32), 1 << (granule % 32));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
