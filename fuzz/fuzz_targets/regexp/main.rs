//! Patterns and subjects: the VM against itself, two other parsers and a reference matcher.
#![no_main]

mod reference;

use oxc_allocator::Allocator;
use oxc_regular_expression::{LiteralParser, Options};
use upvale::testing::{RegExpCase, Verdict};

/// The other parsers recurse without a limit.
const MAX_COMPARED_PATTERN: usize = 200;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = RegExpCase::from_bytes(bytes);
    let verdict = case.check().unwrap_or_else(|mismatch| panic!("{mismatch}\n{case}"));
    if case.pattern.len() > MAX_COMPARED_PATTERN {
        return;
    }
    let arena = Allocator::new();
    let parser = LiteralParser::new(&arena, &case.pattern, Some(&case.flags), Options::default());
    // Each of the two has faults of its own, so it takes both to outvote the VM.
    let regress_accepts = || reference::compile(&case.pattern, &case.flags).is_some();
    match (verdict, parser.parse()) {
        (Verdict::Invalid, Ok(_)) => assert!(!regress_accepts(), "only the VM refuses it\n{case}"),
        (Verdict::Valid(_), Err(error)) => {
            assert!(regress_accepts(), "only the VM accepts it: {error}\n{case}");
        }
        (Verdict::Valid(found), Ok(pattern)) => {
            if let Some(expected) = reference::search(&case, &pattern) {
                assert_eq!(found, expected, "the VM, left, departs from the reference\n{case}");
            }
        }
        _ => {}
    }
});
