//! Runs the test suite of Crafting Interpreters, from the checkout that `LOX_DIR` names, and tries
//! the stated limits. Each test of the suite runs under every closure policy, plainly, with
//! `--gc-stress`, with `--jit=eager` and with `--fast-paths=off`.

mod support;

use libtest_mimic::{Arguments, Failed, Trial};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use support::Finished;
use walkdir::WalkDir;

const POLICIES: [&str; 4] = ["auto", "boxed", "upvalue", "linked"];
const MODES: &[&[&str]] = &[
    &[],
    &["--gc-stress"],
    &["--fast-paths=off"],
    #[cfg(feature = "jit")]
    &["--jit=eager"],
    #[cfg(feature = "jit")]
    &["--jit=eager", "--gc-stress"],
];
/// Benchmarks, tests of half-built interpreters, and the sizes of clox's own bytecode.
const LEFT_OUT: [&str; 4] = ["benchmark", "scanning", "expressions", "limit"];
const KEPT: &str = "limit/stack_overflow.lox";

#[derive(Debug, Default, PartialEq)]
struct Outcome {
    stdout: Vec<String>,
    /// Every compile error, or a runtime error's message and line.
    stderr: Vec<String>,
    code: Option<i64>,
}

impl Outcome {
    /// Where the book's two interpreters recover differently, this takes clox's side.
    fn expected(source: &str) -> Self {
        let mut outcome = Outcome { code: Some(0), ..Outcome::default() };
        for (line, text) in (1..).zip(source.lines()) {
            let after = |marker| text.split_once(marker).map(|(_, rest)| rest);
            if let Some(output) = after("// expect:") {
                outcome.stdout.push(output.strip_prefix(' ').unwrap_or(output).to_owned());
            } else if let Some(message) = after("// expect runtime error: ") {
                outcome.stderr = vec![message.to_owned(), format!("[line {line}]")];
                outcome.code = Some(70);
            } else if let Some(error) = after("// Error")
                .map(|rest| format!("[line {line}] Error{rest}"))
                .or(after("// [line").or(after("// [c line")).map(|rest| format!("[line{rest}")))
            {
                outcome.stderr.push(error);
                outcome.code = Some(65);
            }
        }
        outcome
    }

    fn found(Finished { code, stdout, stderr }: Finished) -> Self {
        let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<_>>();
        let mut stderr = lines(&stderr);
        if code == Some(70) && stderr.len() > 1 {
            stderr.truncate(2);
            let place = stderr[1].find(" in ").unwrap_or(0);
            stderr[1].truncate(place);
        }
        Outcome { stdout: lines(&stdout), stderr, code }
    }
}

fn run(source: &str, flags: &[&str]) -> Result<Outcome, Failed> {
    let mut command = support::upvale();
    command.args(["--lang", "lox"]).args(flags).arg("-");
    let finished = support::run(&mut command, source.as_bytes(), Duration::from_secs(300))?;
    Ok(Outcome::found(finished.ok_or("timed out")?))
}

fn check(source: &str, stress: &[&str]) -> Result<(), Failed> {
    let expected = Outcome::expected(source);
    for policy in POLICIES {
        let found = run(source, &[&["--closures", policy], stress].concat())?;
        if found != expected {
            return Err(format!("under {policy}, expected {expected:#?}, found {found:#?}").into());
        }
    }
    Ok(())
}

fn suite(root: &Path) -> Result<Vec<Trial>, Box<dyn std::error::Error>> {
    let mut trials = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name() {
        let path = entry?.into_path();
        let name = path.strip_prefix(root)?;
        let is_kept = name == Path::new(KEPT) || !LEFT_OUT.iter().any(|it| name.starts_with(it));
        if is_kept && path.extension().is_some_and(|end| end == "lox") {
            let source = std::fs::read_to_string(&path)?;
            trials.push(Trial::test(format!("suite/{}", name.display()), move || {
                MODES.iter().try_for_each(|mode| check(&source, mode))
            }));
        }
    }
    Ok(trials)
}

/// Each kind of nesting, around a program that prints 1.
fn nestings(depth: usize) -> [(&'static str, String); 6] {
    let wrap = |open: &str, inner, close: &str| open.repeat(depth) + inner + &close.repeat(depth);
    [
        ("parentheses", format!("print {};", wrap("(", "1", ")"))),
        ("negations", format!("var a = 1; print {};", wrap("- -", "a", ""))),
        ("arguments", format!("fun f(a) {{ return a; }} print {};", wrap("f(", "1", ")"))),
        ("blocks", wrap("{", "print 1;", "}")),
        ("ifs", wrap("if (true) ", "print 1;", "")),
        ("functions", format!("{{ var a = 1; {} }}", wrap("fun f() {", "print a;", "} f();"))),
    ]
}

/// Programs at the stated sizes, which print 1.
fn long_programs() -> [(&'static str, String); 6] {
    const LENGTH: usize = 20_000;
    let locals: String = (0..LENGTH).map(|index| format!("var v{index} = {index};")).collect();
    let chain = "class C { m() { return this; } } var c = C(); c.x = 1; print c";
    [
        ("sum", format!("print 1{};", " + 0".repeat(LENGTH))),
        ("or", format!("print {}1;", "nil or ".repeat(LENGTH))),
        ("calls", format!("{chain}{}.x;", ".m()".repeat(LENGTH))),
        ("else-if", format!("var a; {} print 1;", "if (a) print 0; else ".repeat(LENGTH))),
        ("locals", format!("{{ {locals} print v1; }}")),
        ("recursion", "fun f(n) { if (n > 0) f(n - 1); return 1; } print f(50000);".to_owned()),
    ]
}

fn limits() -> Vec<Trial> {
    let within = nestings(1_000).into_iter().chain(long_programs()).map(|(name, source)| {
        Trial::test(format!("limits/{name}"), move || check(&(source + "// expect: 1"), &[]))
    });
    let beyond = nestings(100_000).map(|(name, source)| {
        Trial::test(format!("limits/too many {name}"), move || match run(&source, &[])? {
            Outcome { code: Some(65), stderr, .. } if stderr.concat().ends_with("deep.") => Ok(()),
            other => Err(format!("{other:#?}").into()),
        })
    });
    within.chain(beyond).collect()
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut trials = limits();
    match std::env::var_os("LOX_DIR").map(PathBuf::from) {
        Some(checkout) => trials.extend(suite(&checkout.join("test"))?),
        None => eprintln!(
            "The Lox suite was not run: set LOX_DIR to a checkout of \
             https://github.com/munificent/craftinginterpreters"
        ),
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
