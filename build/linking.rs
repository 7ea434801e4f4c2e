//! Links the optimised program for a quick start, where that is known to work.

use crate::{layout, output, setting};
use std::process::Command;
use std::{fs, io};

/// Loading the shared C library is a fifth of a small script's time.
const STATIC: [&str; 2] = ["-static-pie", "-Wl,-z,nodynamic-undefined-weak"];

/// It is linked as `src/bin/upvale/linux` is, and does what a bad link would break.
const TRIAL: &str = r#"
    #[link(name = "gcc_eh", kind = "static", modifiers = "-bundle")]
    #[link(name = "m", kind = "static", modifiers = "-bundle")]
    #[link(name = "c", kind = "static", modifiers = "-bundle")]
    #[link(name = "gcc", kind = "static", modifiers = "-bundle")]
    extern "C" {}
    fn main() {
        assert!(std::thread::spawn(|| panic!()).join().is_err());
    }"#;

/// Whoever chooses a linker or its flags gets an ordinary link: gold and mold take neither of these.
pub fn link_program() -> io::Result<()> {
    let is_usual = ["HOST", "TARGET"]
        .iter()
        .all(|name| setting(name) == "x86_64-unknown-linux-gnu")
        && ["link", "sanitizer"].iter().all(|it| !setting("CARGO_ENCODED_RUSTFLAGS").contains(it))
        && ["RUSTC_LINKER", "MOLD_PATH"].iter().all(|name| setting(name).is_empty());
    if !is_usual || setting("PROFILE") != "release" || setting("CARGO_FEATURE_CLI").is_empty() {
        return Ok(());
    }
    fs::write(output("layout.ld"), layout::script())?;
    println!("cargo::rustc-link-arg-bins=-T{}", output("layout.ld").display());
    if links_statically()? {
        println!("cargo::rustc-cfg=static_libc");
        STATIC.iter().for_each(|flag| println!("cargo::rustc-link-arg-bins={flag}"));
    }
    Ok(())
}

/// Not every system has `libc.a`, or a linker that knows these flags.
fn links_statically() -> io::Result<bool> {
    let (source, program) = (output("trial.rs"), output("trial"));
    fs::write(&source, TRIAL)?;
    let mut compile = Command::new(setting("RUSTC"));
    compile.arg(source).arg("-o").arg(&program).args(STATIC.map(|it| format!("-Clink-arg={it}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|ran| ran.status.success());
    Ok(succeeds(&mut compile) && succeeds(&mut Command::new(program)))
}
