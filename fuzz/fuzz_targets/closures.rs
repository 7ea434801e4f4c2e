//! Generated programs against the reference model, with the policy and schedule from the input.
#![no_main]

use upvale::testing::{Case, Language};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = Case::from_bytes(bytes, Language::JavaScript);
    if let Err(mismatch) = case.check() {
        panic!("{mismatch}\n{case}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    upvale_fuzz::choices::mutate(data, size, max_size, seed)
});
