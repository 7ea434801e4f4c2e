//! Has the linker keep the program's seldom-run code apart from the rest.
//!
//! Linux maps a program in pieces of 64 KiB or more, so every function that runs brings in its
//! neighbours. Left mixed, they cost a small script a fifth more time to start, and 1 MiB.

/// Parts of the names of library functions that a plain run does not need.
const LIBRARIES: &str = "clap strsim anstream anstyle annotate_snippets unicode_width \
    unicode_segmentation rustyline 3nix ctrlc oxc_resolver simd_json serde_json dashmap json_strip \
    fast_glob compact_str backtrace gimli addr2line miniz_oxide rustc_demangle futures 4mpmc \
    3std6thread6Thread 4core3net serde_core2de serde_core..de  fmt..Debug fmt5Debug 11encoding_rs7variant base64 num_bigint jiff \
    icu_ zerovec zerotrie 4sort8unstable 4sort6stable9quicksort 4sort6stable5drift libm";

/// This package's modules, likewise. The less seldom, the later.
const MODULES: &str = "explain failure folders generated progress repl stress heap::write testing \
    inspect::explain inspect::heap::capture inspect::heap::devtools inspect::heap::diagram \
    inspect::heap::dominators inspect::heap::naming inspect::heap::owners inspect::heap::paths \
    inspect::heap::report inspect::heap::retainers embed::stress embed::repl embed::task \
    embed::future embed::class embed::convert::read bytecode::disassemble syntax::lox compile::lox interp::lox \
    runtime::execute::lox runtime::module runtime::dispose builtins::disposable \
    builtins::structured_clone builtins::uri builtins::console::table builtins::date \
    builtins::binary runtime::proxy runtime::async_generator builtins::weak builtins::iterator \
    regexp builtins::regexp builtins::json";

pub fn script() -> String {
    let libraries = LIBRARIES.split_whitespace().map(|part| format!("*(.text.*{part}*)\n"));
    // A path is spelled in two ways: in the name of a function, and in that of a type.
    let modules = MODULES.split_whitespace().map(|path| {
        let counted: String =
            path.split("::").map(|name| format!("{}{name}", name.len())).collect();
        format!("*(.text.*6upvale{counted}* .text.*upvale..{}..*)\n", path.replace("::", ".."))
    });
    let seldom: String = libraries.chain(modules).collect();
    format!(
        "SECTIONS {{ .text.seldom : {{\n{seldom}}} }} INSERT BEFORE .text;
        SECTIONS {{
            .rodata.seldom : {{ *(.rodata.*encoding_rs4data* .rodata.*unicode_width* .rodata.*zmij*) }}
            .gcc_except_table : {{ *(.gcc_except_table*) }}
        }} INSERT AFTER .eh_frame;"
    )
}
