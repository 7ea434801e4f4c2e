//! JSON texts, against serde_json and through round trips.
#![no_main]

use serde::de::IgnoredAny;
use serde_json::{Value, from_str};
use upvale::testing::{JsonCase, Verdict};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = JsonCase::from_bytes(bytes);
    let is_json = from_str::<IgnoredAny>(&case.text).is_ok();
    match case.check().unwrap_or_else(|mismatch| panic!("{mismatch}\n{case}")) {
        Verdict::Unknown => {}
        Verdict::Invalid => assert!(!is_json, "only serde_json accepts it\n{case}"),
        Verdict::Valid(printed) => {
            assert!(is_json, "only serde_json refuses it\n{case}");
            // serde_json has no value for a lone surrogate, an infinity or deep nesting.
            if let Ok(expected) = from_str(&case.text) {
                let is_same = from_str(&printed).is_ok_and(|found| same(&expected, &found));
                assert!(is_same, "it prints as {printed}, not as {expected}\n{case}");
            }
        }
    }
});

/// As `==`, with every number a double.
fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same(a, b))
        }
        _ => left == right,
    }
}
