//! Programs that change what their warm sites have seen, compared between configurations of the VM.
#![no_main]

use upvale::testing::WarmCase;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = WarmCase::from_bytes(bytes);
    if let Err(mismatch) = case.check() {
        panic!("{mismatch}\n{case}");
    }
});
