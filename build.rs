//! Chooses the loop's dispatch, and lists the emoji that patterns can name.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    choose_dispatch();
    if !setting("CARGO_CFG_SANITIZE").is_empty() {
        println!("cargo::rustc-cfg=sanitized");
    }
    write_emoji()
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn output(name: &str) -> PathBuf {
    PathBuf::from_iter([env::var_os("OUT_DIR").unwrap_or_default(), name.into()])
}

/// As one text, since the crate's own table is thousands of pointers to relocate at every start.
fn write_emoji() -> io::Result<()> {
    let toned = emojis::iter().filter_map(emojis::Emoji::skin_tones).flatten();
    let all: Vec<_> = emojis::iter().chain(toned).map(emojis::Emoji::as_str).collect();
    fs::write(output("emoji.txt"), all.join("\n"))
}

/// Turns on tail-called dispatch where the compiler nearly always makes those calls jumps. It is
/// safe where it does not (`src/interp/native_depth.rs`), but slower than the plain loop. For
/// WebAssembly it makes jumps only in a function with one way out, even with `+tail-call`.
fn choose_dispatch() {
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    let overriding_level = flags.rsplit_once("opt-level=").and_then(|(_, rest)| rest.get(..1));
    let is_optimised = matches!(overriding_level.unwrap_or(&setting("OPT_LEVEL")), "2" | "3");
    let is_known = matches!(setting("CARGO_CFG_TARGET_ARCH").as_str(), "x86_64" | "aarch64")
        && setting("CARGO_CFG_TARGET_FAMILY") == "unix";
    let is_instrumented = ["SANITIZE", "FUZZING"]
        .iter()
        .any(|name| env::var_os(format!("CARGO_CFG_{name}")).is_some())
        || ["instrument", "profile-generate", "sanitizer"].iter().any(|flag| flags.contains(flag));
    if is_optimised && is_known && !is_instrumented {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
