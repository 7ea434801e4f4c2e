//! Any Lox source, under limits. The policy and the schedule must not change what it does.
#![no_main]

use upvale::testing::{Language, SourceCase};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = SourceCase::from_bytes(bytes, Language::Lox);
    if let Err(mismatch) = case.check() {
        panic!("{mismatch}\n{case}");
    }
});
