//! Turns on tail-called dispatch where the compiler is known to make those calls jumps.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name| env::var(name).unwrap_or_default();
    let is_optimised = matches!(setting("OPT_LEVEL").as_str(), "2" | "3");
    let is_known = matches!(setting("CARGO_CFG_TARGET_ARCH").as_str(), "x86_64" | "aarch64")
        && setting("CARGO_CFG_TARGET_FAMILY") == "unix";
    let is_instrumented = ["DEBUG_ASSERTIONS", "SANITIZE", "FUZZING"]
        .iter()
        .any(|name| env::var_os(format!("CARGO_CFG_{name}")).is_some())
        || ["instrument", "profile-generate", "sanitizer"]
            .iter()
            .any(|flag| setting("CARGO_ENCODED_RUSTFLAGS").contains(flag));
    if is_optimised && is_known && !is_instrumented {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
