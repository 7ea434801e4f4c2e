//! A mutator for inputs that are lists of choices for a generator.

use upvale::testing::bytes_from_seed;

/// A small change to the choices seldom leads to another kind of program, so one input in three is
/// drawn afresh.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    if !seed.is_multiple_of(3) {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let fresh = bytes_from_seed(seed.into());
    let size = fresh.len().min(max_size);
    data[..size].copy_from_slice(&fresh[..size]);
    size
}
