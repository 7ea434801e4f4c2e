//! Free lists of small blocks in front of the standard allocator, which is slow for the millions of
//! small objects that a VM makes and sweeps. A block keeps its size for as long as the instance lasts.
//!
//! Rules of this file's `unsafe`: a list holds only blocks of its own size that are not in use, each
//! with the address of the next at its start. A block comes back with the layout that it left with.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::cell::Cell;
use std::ptr::null_mut;

const STEP: usize = 8;
const CLASSES: usize = 32;
const PAGE: usize = 16 << 10;

thread_local! {
    static FREE: [Cell<*mut u8>; CLASSES] = const { [const { Cell::new(null_mut()) }; CLASSES] };
    /// The size of the memory when it last grew, in its own pages of 64 KiB.
    static GROWN: Cell<usize> = const { Cell::new(0) };
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[inline(always)]
fn class_of(layout: Layout) -> Option<usize> {
    let class = (layout.size() - 1) / STEP;
    (class < CLASSES && layout.align() <= STEP).then_some(class)
}

#[inline(always)]
unsafe fn push(class: usize, block: *mut u8) {
    unsafe { block.cast::<*mut u8>().write(FREE.with(|lists| lists[class].replace(block))) }
}

/// Growing the memory is slow, and the standard allocator grows it only by what it lacks. So
/// whenever it has, this has it take a quarter more, which it keeps.
#[inline(never)]
unsafe fn alloc_large(layout: Layout) -> *mut u8 {
    let pages = memory_size::<0>();
    if pages != GROWN.get()
        && let Ok(spare) = Layout::array::<[u8; 64 << 10]>(pages / 4 + 1)
    {
        let block = std::hint::black_box(unsafe { System.alloc(spare) });
        if !block.is_null() {
            unsafe { System.dealloc(block, spare) };
        }
        GROWN.set(memory_size::<0>());
    }
    unsafe { System.alloc(layout) }
}

/// Gives the first block of a new page, and lists the rest.
#[cold]
#[inline(never)]
fn take_page(class: usize) -> *mut u8 {
    let size = (class + 1) * STEP;
    let page = unsafe { alloc_large(Layout::new::<[u64; PAGE / STEP]>()) };
    if !page.is_null() {
        (1..PAGE / size).rev().for_each(|index| unsafe { push(class, page.add(index * size)) });
    }
    page
}

unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(class) = class_of(layout) else { return unsafe { alloc_large(layout) } };
        let block = FREE.with(|lists| lists[class].get());
        if block.is_null() {
            return take_page(class);
        }
        FREE.with(|lists| lists[class].set(unsafe { block.cast::<*mut u8>().read() }));
        block
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match class_of(layout) {
            Some(class) => unsafe { push(class, block) },
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            if class_of(layout).or(class_of(wanted)).is_none() {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
