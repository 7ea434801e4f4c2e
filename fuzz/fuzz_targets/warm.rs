//! Programs that change what their warm sites have seen, compared between configurations of the VM.
#![no_main]

use upvale::testing::WarmCase;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = WarmCase::from_bytes(bytes);
    if let Err(mismatch) = case.check() {
        panic!("{mismatch}\n{case}");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    upvale_fuzz::choices::mutate(data, size, max_size, seed)
});
