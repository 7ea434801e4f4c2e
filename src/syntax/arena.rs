//! Where trees live: a bump allocator that can be rewound, which bumpalo's cannot. It runs no
//! destructor.
//!
//! Rules of this file's `unsafe`: a chunk in use never moves, and is not freed. Nothing that
//! was allocated after a mark is used once the arena has been rewound to it.
#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

type Word = MaybeUninit<u64>;

const FIRST_WORDS: usize = 128;
const MOST_WORDS: usize = 32 << 10;

#[derive(Default)]
pub struct Arena {
    /// Each is empty, and lends its spare room. Those past `used` wait to be used again.
    chunks: RefCell<Vec<Vec<Word>>>,
    top: Cell<Mark>,
}

/// The room that was left at some time.
#[derive(Clone, Copy)]
pub struct Mark {
    next: NonNull<Word>,
    words: usize,
    used: usize,
}

impl Default for Mark {
    fn default() -> Self {
        Mark { next: NonNull::dangling(), words: 0, used: 0 }
    }
}

impl Arena {
    #[inline(always)]
    pub fn alloc<T>(&self, node: T) -> &T {
        let place = self.room::<T>(1);
        unsafe {
            place.write(node);
            place.as_ref()
        }
    }

    #[inline(always)]
    pub fn alloc_slice_copy<T: Copy>(&self, nodes: &[T]) -> &[T] {
        let place = self.room::<T>(nodes.len()).as_ptr();
        unsafe {
            place.copy_from_nonoverlapping(nodes.as_ptr(), nodes.len());
            std::slice::from_raw_parts(place, nodes.len())
        }
    }

    pub fn alloc_str(&self, text: &str) -> &str {
        unsafe { str::from_utf8_unchecked(self.alloc_slice_copy(text.as_bytes())) }
    }

    #[inline(always)]
    fn room<T>(&self, count: usize) -> NonNull<T> {
        const { assert!(align_of::<T>() <= align_of::<Word>() && !std::mem::needs_drop::<T>()) };
        let words = (count * size_of::<T>()).div_ceil(size_of::<Word>());
        if words > self.top.get().words {
            self.open_chunk(words);
        }
        let top = self.top.get();
        self.top.set(Mark {
            next: unsafe { top.next.add(words) },
            words: top.words - words,
            ..top
        });
        top.next.cast()
    }

    #[cold]
    fn open_chunk(&self, words: usize) {
        let (mut chunks, used) = (self.chunks.borrow_mut(), self.top.get().used);
        if chunks.get(used).is_none_or(|spare| spare.capacity() < words) {
            chunks.truncate(used);
            let usual = (FIRST_WORDS << used.min(16)).min(MOST_WORDS);
            chunks.push(Vec::with_capacity(words.max(usual)));
        }
        let next = NonNull::new(chunks[used].as_mut_ptr()).expect("a vector has an address");
        self.top.set(Mark { next, words: chunks[used].capacity(), used: used + 1 });
    }

    pub(super) fn mark(&self) -> Mark {
        self.top.get()
    }

    /// # Safety
    /// `mark` is this arena's, it has not been rewound past, and no later allocation is used again.
    pub(super) unsafe fn rewind(&self, mark: Mark) {
        self.top.set(mark);
    }
}
