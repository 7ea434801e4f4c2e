//! Any JavaScript source, under limits: it may fail in any way, but must leave the VM sound.
#![no_main]

use upvale::testing::{Language, SourceCase};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = SourceCase::from_bytes(bytes, Language::JavaScript).run();
});
