//! The program's allocator with glibc: pages of small blocks for the main thread, and `malloc` for
//! the rest. A VM makes and sweeps millions of small objects whose sizes are known at both ends, so
//! this inlines to a few instructions; and unlike mimalloc it costs nothing to start.
//!
//! ```text
//! region: | stack of empty pages | page | page | ...      page: | Page | block | block | ...
//! ```
//!
//! Rules of this file's `unsafe`: only the thread that called [`Allocator::claim`] touches the
//! pages' headers and its `Pool`. Another thread gives a block back through `STRAYS`. A page is
//! empty, or in its class's list if it has a free block, or else in no list.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

const PAGE: usize = 4096;
const STEP: usize = 8;
const LARGEST_BLOCK: usize = 256;
/// Address space only. Past it, or without it, everything comes from `malloc`.
const REGION: usize = 1 << if usize::BITS == 64 { 36 } else { 28 };
const STACK_BYTES: usize = REGION / PAGE * size_of::<u32>();
/// Pages are touched this many at a time, which is far cheaper than a fault for each.
const BATCH: usize = 16 * PAGE;
/// Huge pages pay only in a large heap, and would multiply a small one.
const HUGE_FROM: usize = STACK_BYTES + (16 << 20);
/// The empty pages that are never given back to the system.
const KEPT_PAGES: usize = 512;

#[repr(C)]
struct Page {
    free: *mut Block,
    next: *mut Page,
    previous: *mut Page,
    free_count: u16,
    capacity: u16,
    class: u16,
}

struct Block(*mut Block);

struct Pool {
    /// The region, whose length is zero on every other thread.
    base: *mut u8,
    length: usize,
    /// For each class, the blocks taken from one page, and the pages that have more.
    ready: [*mut Block; LARGEST_BLOCK / STEP],
    partial: [*mut Page; LARGEST_BLOCK / STEP],
    /// Where the pages that were never used begin.
    fresh: usize,
    /// The height of the stack of empty pages, and how many at its bottom were given back.
    empty: usize,
    released: usize,
}

thread_local! {
    static POOL: UnsafeCell<Pool> = const { UnsafeCell::new(unsafe { std::mem::zeroed() }) };
}

static REGION_START: AtomicUsize = AtomicUsize::new(0);
static STRAYS: AtomicPtr<Block> = AtomicPtr::new(null_mut());

/// No method of the pool allocates, so no two of these references overlap.
#[inline(always)]
fn pool() -> &'static mut Pool {
    unsafe { &mut *POOL.with(UnsafeCell::get) }
}

pub struct Allocator;

impl Allocator {
    /// Gives the pages to this thread. It is called once, by a thread that outlives the others.
    pub fn claim() {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        let base = unsafe { libc::mmap(null_mut(), REGION, access, kind, -1, 0) };
        if base != libc::MAP_FAILED {
            REGION_START.store(base.addr(), Ordering::Relaxed);
            (pool().base, pool().length, pool().fresh) = (base.cast(), REGION, STACK_BYTES);
        }
    }

    /// Gives every empty page back to the system.
    pub fn trim() {
        if pool().length != 0 {
            pool().release(pool().released..pool().empty);
        }
        unsafe { libc::malloc_trim(0) };
    }
}

impl Pool {
    fn advise(&self, offset: usize, length: usize, advice: i32) {
        // Each of these is only a hint, which an old kernel or a larger page size may refuse.
        unsafe { libc::madvise(self.base.add(offset).cast(), length, advice) };
    }

    fn empty_pages(&mut self) -> &mut [u32] {
        unsafe { std::slice::from_raw_parts_mut(self.base.cast(), REGION / PAGE) }
    }

    /// The first of a new run of ready blocks.
    #[inline(never)]
    unsafe fn refill(&mut self, class: usize) -> Option<*mut Block> {
        if self.length != 0 && !STRAYS.load(Ordering::Relaxed).is_null() {
            let mut stray = STRAYS.swap(null_mut(), Ordering::Acquire);
            while !stray.is_null() {
                unsafe { self.give_back(ptr::replace(&mut stray, (*stray).0)) };
            }
        }
        if let Some(page) = unsafe { self.partial[class].as_mut() } {
            self.unlist(page);
            page.free_count = 0;
            return Some(std::mem::replace(&mut page.free, null_mut()));
        }
        let (page, size) = (self.empty_page()?, (class + 1) * STEP);
        let capacity = (PAGE - size_of::<Page>()) / size;
        let [free, next, previous] = [null_mut::<u8>(); 3];
        let (free, next, previous) = (free.cast(), next.cast(), previous.cast());
        unsafe {
            page.write(Page {
                free,
                next,
                previous,
                free_count: 0,
                capacity: capacity as u16,
                class: class as u16,
            });
            let block = |index: usize| page.add(1).byte_add(index * size).cast::<Block>();
            (1..capacity).for_each(|index| block(index - 1).write(Block(block(index))));
            block(capacity - 1).write(Block(null_mut()));
            Some(block(0))
        }
    }

    fn empty_page(&mut self) -> Option<*mut Page> {
        let offset = if let Some(top) = self.empty.checked_sub(1) {
            (self.empty, self.released) = (top, self.released.min(top));
            self.empty_pages()[top] as usize * PAGE
        } else if self.fresh < self.length {
            if self.fresh == HUGE_FROM {
                self.advise(HUGE_FROM, REGION - HUGE_FROM, libc::MADV_HUGEPAGE);
            } else if self.fresh < HUGE_FROM && self.fresh.is_multiple_of(BATCH) {
                self.advise(self.fresh, BATCH, libc::MADV_POPULATE_WRITE);
            }
            self.fresh += PAGE;
            self.fresh - PAGE
        } else {
            return None;
        };
        Some(unsafe { self.base.add(offset) }.cast())
    }

    #[inline(always)]
    unsafe fn give_back(&mut self, block: *mut Block) {
        let page = unsafe { &mut *self.base.with_addr(block.addr() & !(PAGE - 1)).cast::<Page>() };
        unsafe { block.write(Block(page.free)) };
        (page.free, page.free_count) = (block, page.free_count + 1);
        if page.free_count == 1 || page.free_count == page.capacity {
            self.relist(page);
        }
    }

    /// Moves a page that has gained its first free block, or its last.
    #[cold]
    #[inline(never)]
    fn relist(&mut self, page: &mut Page) {
        if page.free_count == 1 {
            let first = std::mem::replace(&mut self.partial[usize::from(page.class)], page);
            (page.previous, page.next) = (null_mut(), first);
            unsafe { first.as_mut() }.into_iter().for_each(|first| first.previous = page);
        } else {
            self.unlist(page);
            let (top, number) =
                (self.empty, (ptr::from_mut(page).addr() - self.base.addr()) / PAGE);
            self.empty_pages()[top] = number as u32;
            self.empty += 1;
        }
    }

    fn unlist(&mut self, page: &mut Page) {
        unsafe { page.next.as_mut() }.into_iter().for_each(|next| next.previous = page.previous);
        match unsafe { page.previous.as_mut() } {
            Some(previous) => previous.next = page.next,
            None => self.partial[usize::from(page.class)] = page.next,
        }
    }

    /// Gives empty pages back once they far outnumber those in use, since `malloc` cannot use them.
    #[inline]
    fn make_room_for_malloc(&mut self) {
        let (idle, in_use) = (
            self.empty - self.released,
            self.fresh.saturating_sub(STACK_BYTES) / PAGE - self.empty,
        );
        if idle > 2 * (in_use + KEPT_PAGES) {
            self.release(self.released..self.empty - KEPT_PAGES);
        }
    }

    #[cold]
    fn release(&mut self, entries: std::ops::Range<usize>) {
        self.released = entries.end;
        let pages = unsafe {
            std::slice::from_raw_parts_mut(
                self.base.cast::<u32>().add(entries.start),
                entries.len(),
            )
        };
        pages.sort_unstable();
        let unit = super::page_size();
        for run in pages.chunk_by(|page, next| page + 1 == *next) {
            // The system's pages may be larger than these.
            let (start, end) = (run[0] as usize * PAGE, (run[0] as usize + run.len()) * PAGE);
            let start = start.next_multiple_of(unit);
            self.advise(start, (end / unit * unit).saturating_sub(start), libc::MADV_DONTNEED);
        }
    }
}

#[inline(always)]
fn class_of(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST_BLOCK && layout.align() <= STEP)
        .then(|| (layout.size() - 1) / STEP % (LARGEST_BLOCK / STEP))
}

#[inline(never)]
unsafe fn alloc_elsewhere(layout: Layout) -> *mut u8 {
    pool().make_room_for_malloc();
    unsafe { System.alloc(layout) }
}

fn is_in_region(address: *mut u8) -> bool {
    let start = REGION_START.load(Ordering::Relaxed);
    start != 0 && address.addr().wrapping_sub(start) < REGION
}

#[inline(never)]
unsafe fn dealloc_elsewhere(address: *mut u8, layout: Layout) {
    if !is_in_region(address) {
        return unsafe { System.dealloc(address, layout) };
    }
    STRAYS.update(Ordering::Release, Ordering::Relaxed, |first| {
        unsafe { address.cast::<Block>().write(Block(first)) };
        address.cast()
    });
}

unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(class) = class_of(layout) else { return unsafe { alloc_elsewhere(layout) } };
        let ready = Some(pool().ready[class]).filter(|block| !block.is_null());
        let Some(block) = ready.or_else(|| unsafe { pool().refill(class) }) else {
            return unsafe { alloc_elsewhere(layout) };
        };
        pool().ready[class] = unsafe { (*block).0 };
        block.cast()
    }

    #[inline(always)]
    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        if address.addr().wrapping_sub(pool().base.addr()) < pool().length {
            unsafe { pool().give_back(address.cast()) }
        } else {
            unsafe { dealloc_elsewhere(address, layout) }
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        pool().make_room_for_malloc();
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, address: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !is_in_region(address) {
            pool().make_room_for_malloc();
            return unsafe { System.realloc(address, layout, size) };
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(address, size.min(layout.size()));
                self.dealloc(address, layout);
            }
            moved
        }
    }
}
