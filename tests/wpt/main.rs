//! Runs the web-platform-tests that need no browser, from the checkout that `WPT_DIR` names:
//! `cargo test --test wpt -- url/`. Node's `test/fixtures/wpt` will do as a checkout.
//!
//! A file passes if the tests in it that fail are just those in `known-failures.txt`.

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Trial};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::read_to_string;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Duration;
use upvale::Vm;
use walkdir::WalkDir;

const SUITES: &[&str] =
    &["url", "encoding", "dom/abort", "dom/events", "webidl/ecmascript-binding/es-exceptions"];

/// Besides every `.any.js` file, these are written for a window and need none. Each has its query.
const WINDOW_FILES: &[(&str, &str)] = &[
    ("url/IdnaTestV2.window.js", ""),
    ("url/IdnaTestV2-removed.window.js", ""),
    ("encoding/single-byte-decoder.window.js", "?TextDecoder"),
];

/// Parts of the paths that need what only a browser has.
const LEFT_OUT: &[&str] = &[
    "encoding/streams/",
    "shadowrealm",
    // These load pages with `XMLHttpRequest`.
    "encoding/replacement-encodings",
    "encoding/unsupported-encodings",
];

/// For each suite, how many tests passed and how many ran.
static TALLY: Mutex<BTreeMap<&str, (usize, usize)>> = Mutex::new(BTreeMap::new());

/// The file that a page at `from` means by `reference`.
fn resolve(checkout: &Path, from: &str, reference: &str) -> PathBuf {
    match reference {
        "/common/sab.js" => Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wpt/buffers.js"),
        "/resources/WebIDLParser.js" => checkout.join("resources/webidl2/lib/webidl2.js"),
        _ if reference.starts_with('/') => checkout.join(&reference[1..]),
        _ => checkout.join(from).with_file_name(reference),
    }
}

/// Each test's name, with its message if it failed.
fn run(checkout: &Path, file: &str, query: &str) -> Result<Vec<(String, Option<String>)>> {
    let mut vm = Vm::builder().timeout(Duration::from_secs(300)).build();
    let (root, page) = (checkout.to_owned(), file.to_owned());
    vm.define("readResource", move |reference: String| {
        read_to_string(resolve(&root, &page, &reference)).ok()
    })?;
    vm.set_global("query", query)?;
    vm.eval::<()>(include_str!("host.js"))?;
    let source = read_to_string(checkout.join(file))?;
    let helpers = source.lines().filter_map(|line| line.strip_prefix("// META: script="));
    for reference in ["/resources/testharness.js"].into_iter().chain(helpers) {
        let helper = read_to_string(resolve(checkout, file, reference));
        vm.eval::<()>(&helper.with_context(|| format!("reading {reference}"))?)?;
    }
    vm.eval::<()>("const finished = collectResults()")?;
    vm.eval::<()>(&source)?;
    let finished = vm.eval("done(); finished")?;
    Ok(vm.wait_for(&finished)?)
}

fn check(checkout: &Path, suite: &'static str, file: &str, query: &str) -> Result<()> {
    let results = run(checkout, file, query)?;
    let failed: Vec<_> =
        results.iter().filter_map(|(name, why)| Some((name, why.as_ref()?))).collect();
    let mut tally = TALLY.lock().expect("no panic under the lock");
    let (passed, ran) = tally.entry(suite).or_default();
    (*passed, *ran) = (*passed + results.len() - failed.len(), *ran + results.len());

    let lines = include_str!("known-failures.txt").lines();
    let known: BTreeSet<_> =
        lines.filter_map(|line| line.strip_prefix(file)?.strip_prefix(' ')).collect();
    let covers = |line: &str, name: &str| {
        line.strip_suffix(" ...").map_or(line == name, |start| name.starts_with(start))
    };
    let new = failed.iter().filter(|(name, _)| !known.iter().any(|line| covers(line, name)));
    let mended = known.iter().filter(|line| !failed.iter().any(|(name, _)| covers(line, name)));
    let new = new.map(|(name, why)| format!("\n{file} {name}\n    {why}"));
    let surprises: String = new.chain(mended.map(|name| format!("\nnow passes: {name}"))).collect();
    ensure!(surprises.is_empty(), surprises);
    Ok(())
}

fn main() -> Result<ExitCode> {
    let (arguments, mut trials) = (Arguments::from_args(), Vec::new());
    let checkout = std::env::var_os("WPT_DIR").map(PathBuf::from);
    if checkout.is_none() && !arguments.list {
        println!("the web-platform-tests were not run: set WPT_DIR to a checkout of them");
    }
    for (checkout, &suite) in
        checkout.iter().flat_map(|it| SUITES.iter().map(move |suite| (it, suite)))
    {
        for entry in WalkDir::new(checkout.join(suite)).sort_by_file_name() {
            let file = entry?.path().strip_prefix(checkout)?.to_string_lossy().replace('\\', "/");
            let query =
                WINDOW_FILES.iter().find(|(listed, _)| *listed == file).map(|(_, query)| *query);
            let query = query.or(file.ends_with(".any.js").then_some(""));
            if let Some(query) = query.filter(|_| !LEFT_OUT.iter().any(|part| file.contains(part)))
            {
                let checkout = checkout.clone();
                trials.push(Trial::test(file.clone(), move || {
                    Ok(check(&checkout, suite, &file, query)?)
                }));
            }
        }
    }
    let conclusion = libtest_mimic::run(&arguments, trials);
    for (suite, (passed, ran)) in TALLY.lock().expect("no panic under the lock").iter() {
        println!("{suite}: {passed} of {ran} pass, {:.1}%", 100.0 * *passed as f64 / *ran as f64);
    }
    Ok(conclusion.exit_code())
}
