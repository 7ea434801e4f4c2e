//! Any JavaScript source, under limits. The policy and the schedule must not change what it does.
#![no_main]

use upvale::testing::{Language, SourceCase};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    upvale_fuzz::source::mutate_source(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = SourceCase::from_bytes(bytes, Language::JavaScript);
    if let Err(mismatch) = case.check() {
        panic!("{mismatch}\n{case}");
    }
});
