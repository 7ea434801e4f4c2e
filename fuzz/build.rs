//! Turns off two parts of libFuzzer in the targets whose inputs are choices for a generator. The
//! coverage of edges, which guides the fuzzer, is untouched.
//!
//! - The tracing of comparisons takes half of their time, to look for the operands in an input where
//!   they never are. cargo-fuzz can turn it off only for a whole build.
//! - The entropic schedule takes a third of the rest, as each run passes thousands of edges.

use std::env;

const TARGETS: [&str; 3] = ["builtins", "closures", "embedding"];
const HOOKS: &str =
    "cmp1 cmp2 cmp4 cmp8 const_cmp1 const_cmp2 const_cmp4 const_cmp8 switch pc_indir";

fn main() {
    println!("cargo::rerun-if-changed=start.c");
    let is_linux = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux");
    if !is_linux || env::var_os("CARGO_CFG_FUZZING").is_none() {
        return;
    }
    let objects = cc::Build::new().file("start.c").compile_intermediates();
    let redirections = HOOKS.split(' ').map(|hook| {
        let symbol = format!("__sanitizer_cov_trace_{hook}");
        format!("-Wl,--wrap={symbol},--defsym=__wrap_{symbol}=no_hook")
    });
    let objects = objects.iter().map(|path| path.display().to_string());
    for argument in objects.chain(redirections).chain(["-Wl,--wrap=main".to_owned()]) {
        TARGETS.iter().for_each(|target| println!("cargo::rustc-link-arg-bin={target}={argument}"));
    }
}
