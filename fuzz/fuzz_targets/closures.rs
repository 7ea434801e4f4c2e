//! Generated programs against the reference model, with the policy and schedule from the input.
#![no_main]

use upvale::testing::Case;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = Case::for_fuzzing(bytes);
    if let Err(mismatch) = case.check() {
        panic!("{mismatch}\n{case}");
    }
});
