//! Loops over one instruction or builtin with large operands, which must not outlast their fuel.
#![no_main]

use upvale::testing::FuelCase;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = FuelCase::from_bytes(bytes);
    if let Err(finding) = case.check() {
        panic!("{finding}\n{case}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    upvale_fuzz::choices::mutate(data, size, max_size, seed)
});
