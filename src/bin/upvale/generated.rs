//! `upvale stress --generate` and `--replay`: programs that a generator or a fuzzer made.

use crate::failure::Failure;
use crate::options::Language;
use crate::output;
use crate::progress::ProgressBar;
use crate::stress::write_file;
use clap::ValueEnum;
use std::fmt::{Debug, Display};
use std::panic::catch_unwind;
use std::path::Path;
use upvale::Stream;
use upvale::testing::{
    self, Case, JsonCase, Mismatch, RegExpCase, SourceCase, SyntaxCase, Verdict, WarmCase,
    bytes_from_seed, shrink,
};

/// The fuzz targets.
#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    Closures,
    Warm,
    Javascript,
    Lox,
    Parser,
    Regexp,
    Json,
    Builtins,
    Embedding,
}

pub fn generate(count: u64, first_seed: u64, language: Option<Language>) -> Result<(), Failure> {
    let (language, extension) = match language {
        Some(Language::Lox) => (testing::Language::Lox, "lox"),
        _ => (testing::Language::JavaScript, "js"),
    };
    let fault = |bytes: &[u8]| match catch_unwind(|| Case::from_bytes(bytes, language).check()) {
        Ok(checked) => checked.err().map(|mismatch| mismatch.to_string()),
        Err(_) => Some("the VM panicked".to_owned()),
    };
    let bar = ProgressBar::default();
    let mut seeds = (0..count)
        .inspect(|&done| bar.show(done, count))
        .map(|index| first_seed.wrapping_add(index));
    let failed = seeds.find_map(|seed| Some((seed, fault(&bytes_from_seed(seed))?)));
    drop(bar);
    let Some((seed, first_fault)) = failed else {
        return print(&format!("{count} generated programs agree with the reference model."));
    };
    let bytes = shrink(&bytes_from_seed(seed), |bytes| fault(bytes).is_some());
    let (case, file) = (Case::from_bytes(&bytes, language), format!("failure-{seed}.{extension}"));
    write_file(Path::new(&file), &case.to_string())?;
    let (fault, flags) = (fault(&bytes).unwrap_or(first_fault), case.flags());
    Err(Failure::Found(format!(
        "the program of seed {seed} departs from the model: {fault}\n\
         It was shrunk, and runs with: upvale {flags} {file}"
    )))
}

pub fn replay(artifact: &Path, target: Option<Target>) -> Result<(), Failure> {
    use testing::Language::{JavaScript, Lox};
    let bytes =
        std::fs::read(artifact).map_err(|error| Failure::Unreadable(artifact.into(), error))?;
    let by_folder = || Target::from_str(artifact.parent()?.file_name()?.to_str()?, false).ok();
    let source = |case: &SourceCase| {
        let ended = |error| format!("It ended with {error:?}, which is no fault.");
        let error = case.check()?.map(|error| error.to_string());
        Ok(error.map_or("It ran to its end.".to_owned(), ended))
    };
    match target.or_else(by_folder).unwrap_or(Target::Closures) {
        Target::Closures => show(Case::from_bytes(&bytes, JavaScript), |case| {
            case.check().map(|()| "It agrees with the reference model.".to_owned())
        }),
        Target::Warm => show(WarmCase::from_bytes(&bytes), |case| {
            case.check().map(|()| "Every configuration agrees.".to_owned())
        }),
        Target::Javascript => show(SourceCase::from_bytes(&bytes, JavaScript), source),
        Target::Lox => show(SourceCase::from_bytes(&bytes, Lox), source),
        Target::Builtins => show(SourceCase::of_builtin_calls(&bytes), source),
        Target::Regexp => show(RegExpCase::from_bytes(&bytes), |case| case.check().map(describe)),
        Target::Json => show(JsonCase::from_bytes(&bytes), |case| case.check().map(describe)),
        Target::Parser => show(SyntaxCase::from_bytes(&bytes), |case| {
            let verdict = |as_module| case.error(as_module).unwrap_or("valid".to_owned());
            Ok(format!("As a script: {}\n// As a module: {}", verdict(false), verdict(true)))
        }),
        Target::Embedding => Err(Failure::Usage(format!(
            "its inputs are calls from Rust. To list them, run: cargo fuzz fmt embedding {}",
            artifact.display()
        ))),
    }
}

fn show<C: Display>(
    case: C,
    check: impl Fn(&C) -> Result<String, Mismatch>,
) -> Result<(), Failure> {
    // The source goes out first, since the run may end the process.
    print(&case.to_string())?;
    let outcome = check(&case).map_err(|mismatch| Failure::Found(mismatch.to_string()))?;
    print(&format!("// {outcome}"))
}

fn describe(verdict: Verdict<impl Debug>) -> String {
    format!("The VM agrees with itself: {verdict:?}")
}

fn print(text: &str) -> Result<(), Failure> {
    let printed = output::print(Stream::Output, text.trim_end());
    printed.and_then(|()| output::flush()).map_err(Failure::Output)
}
