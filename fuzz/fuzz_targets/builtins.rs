//! Calls of every builtin, with arguments that collect, resize, detach and call back in.
#![no_main]

use upvale::testing::SourceCase;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = SourceCase::of_builtin_calls(bytes);
    if let Err(mismatch) = case.check() {
        panic!("{mismatch}\n{case}");
    }
});
