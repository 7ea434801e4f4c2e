//! A stable merge sort that takes advantage of the runs in its input. Unlike the standard library's,
//! its comparison may fail, and one that is no order gives some permutation and never a panic.

use crate::budget::pieces;
use smallvec::SmallVec;
use std::hint::select_unpredictable;
use std::ops::Range;

/// A shorter run is lengthened by insertion.
const MIN_RUN: usize = 32;
/// How many places ahead in a run a merge says what it will compare.
const LOOKAHEAD: usize = 3;

pub trait Order<T> {
    type Error;

    /// Whether two items have to change places.
    fn precedes(&mut self, later: T, earlier: T) -> Result<bool, Self::Error>;

    /// A chance to fail, while many items are moved without comparing them.
    fn rest(&mut self) -> Result<(), Self::Error>;

    /// A chance to prefetch for two items, which will be compared soon and a little after that.
    /// A merge does not branch on its comparisons, so the processor cannot run ahead by itself.
    #[inline(always)]
    fn expect(&self, _soon: T, _later: T) {}
}

/// Does `work` on each piece of `0..len`.
#[inline(always)]
fn in_pieces<T, E>(
    len: usize,
    order: &mut impl Order<T, Error = E>,
    mut work: impl FnMut(Range<usize>),
) -> Result<(), E> {
    pieces(len).try_for_each(|part| {
        if part.start > 0 {
            order.rest()?;
        }
        work(part);
        Ok(())
    })
}

/// It takes up to as much memory again as `items`. After a failure, they may have lost some of
/// their number.
pub fn sort<T: Copy, E>(items: &mut [T], order: &mut impl Order<T, Error = E>) -> Result<(), E> {
    // The start of each run that waits to be merged, and the depth of its end in the tree of merges.
    let mut waiting: SmallVec<[(usize, u32); 16]> = SmallVec::new();
    let mut spare = Vec::new();
    let (mut start, mut end) = (0, make_run(items, order)?);
    loop {
        let next_end = end + make_run(&mut items[end..], order)?;
        let depth =
            if end < next_end { boundary_depth(start, end, next_end, items.len()) } else { 0 };
        while let Some(&(earlier, _)) = waiting.last().filter(|run| run.1 >= depth) {
            merge(&mut items[earlier..end], start - earlier, &mut spare, order)?;
            start = earlier;
            waiting.pop();
        }
        if end == next_end {
            return Ok(());
        }
        waiting.push((start, depth));
        (start, end) = (end, next_end);
    }
}

/// How many halvings of `0..total` leave the centres of two adjacent runs in one part. Merging the
/// deepest first keeps merges balanced (Munro and Wild's powersort).
fn boundary_depth(start: usize, middle: usize, end: usize, total: usize) -> u32 {
    let scale = (1 << 62) / total as u64;
    let centre = |from: usize, to: usize| (from as u64 + to as u64) * scale;
    (centre(start, middle) ^ centre(middle, end)).leading_zeros()
}

/// Puts a first stretch of `items` in order, and gives its length.
fn make_run<T: Copy, E>(items: &mut [T], order: &mut impl Order<T, Error = E>) -> Result<usize, E> {
    if items.len() < 2 {
        return Ok(items.len());
    }
    let descends = order.precedes(items[1], items[0])?;
    let mut length = 2;
    while length < items.len() && order.precedes(items[length], items[length - 1])? == descends {
        length += 1;
    }
    if descends {
        in_pieces(length / 2, order, |part| part.for_each(|at| items.swap(at, length - 1 - at)))?;
    }
    while length < items.len().min(MIN_RUN) {
        let (item, mut low, mut high) = (items[length], 0, length);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if order.precedes(item, items[middle])? {
                (low, middle)
            } else {
                (middle + 1, high)
            };
        }
        items.copy_within(low..length, low + 1);
        items[low] = item;
        length += 1;
    }
    Ok(length)
}

/// Merges the runs before and after `middle`.
fn merge<T: Copy, E>(
    items: &mut [T],
    middle: usize,
    spare: &mut Vec<T>,
    order: &mut impl Order<T, Error = E>,
) -> Result<(), E> {
    if !order.precedes(items[middle], items[middle - 1])? {
        return Ok(());
    }
    spare.clear();
    spare.reserve_exact(middle);
    in_pieces(middle, order, |part| spare.extend_from_slice(&items[part]))?;
    let (mut left, mut right, mut filled) = (0, middle, 0);
    while left < middle && right < items.len() {
        let takes_right = order.precedes(items[right], spare[left])?;
        items[filled] = if takes_right { items[right] } else { spare[left] };
        right += usize::from(takes_right);
        left += usize::from(!takes_right);
        filled += 1;
        let (run, at) = select_unpredictable(takes_right, (&*items, right), (&**spare, left));
        if let Some(&later) = run.get(at + 2 * LOOKAHEAD) {
            order.expect(run[at + LOOKAHEAD], later);
        }
    }
    let (gap, rest) = (&mut items[filled..right], &spare[left..]);
    in_pieces(rest.len(), order, |part| gap[part.clone()].copy_from_slice(&rest[part]))
}

#[cfg(test)]
mod tests {
    use super::{Order, sort};

    impl<T, F: FnMut(T, T) -> Result<bool, ()>> Order<T> for F {
        type Error = ();

        fn precedes(&mut self, later: T, earlier: T) -> Result<bool, ()> {
            self(later, earlier)
        }

        fn rest(&mut self) -> Result<(), ()> {
            Ok(())
        }
    }

    fn scrambled(count: usize) -> Vec<(usize, usize)> {
        (0..count).map(|index| (index * 7919 % 101, index)).collect()
    }

    #[test]
    fn keeps_equal_items_in_order() {
        for count in [0, 1, 2, 31, 32, 33, 65, 1000, 100_000] {
            let (mut items, mut expected) = (scrambled(count), scrambled(count));
            expected.sort_unstable();
            sort(&mut items, &mut |a: (usize, usize), b: (usize, usize)| Ok::<_, ()>(a.0 < b.0))
                .unwrap();
            assert_eq!(items, expected);
        }
    }

    #[test]
    fn a_comparison_that_is_no_order_loses_nothing() {
        let (mut items, mut calls) = (scrambled(1000), 0u32);
        let mut erratic = |_, _| {
            calls += 1;
            Ok::<_, ()>(calls.count_ones() % 2 == 1)
        };
        sort(&mut items, &mut erratic).unwrap();
        items.sort_unstable_by_key(|item| item.1);
        assert_eq!(items, scrambled(1000));
    }

    #[test]
    fn sorted_input_takes_one_pass() {
        let (mut items, mut calls) = ((0..1000).rev().collect::<Vec<_>>(), 0);
        let mut counted = |a, b| {
            calls += 1;
            Ok::<_, ()>(a < b)
        };
        sort(&mut items, &mut counted).unwrap();
        assert_eq!((calls, items[0]), (999, 0));
    }
}
