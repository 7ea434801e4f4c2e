//! `upvale stress --generate` and `--replay`: programs that a generator or a fuzzer made.

use crate::failure::Failure;
use crate::options::Language;
use crate::output;
use crate::progress::ProgressBar;
use crate::stress::write_file;
use clap::ValueEnum;
use std::panic::catch_unwind;
use std::path::Path;
use upvale::Stream;
use upvale::testing::{self, Case, SourceCase, bytes_from_seed, shrink};

/// The fuzz targets whose inputs are programs.
#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    Closures,
    Javascript,
    Lox,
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
    let bytes =
        std::fs::read(artifact).map_err(|error| Failure::Unreadable(artifact.into(), error))?;
    let by_folder = || Target::from_str(artifact.parent()?.file_name()?.to_str()?, false).ok();
    // The source goes out first, since the run may end the process.
    let language = match target.or_else(by_folder).unwrap_or(Target::Closures) {
        Target::Javascript => testing::Language::JavaScript,
        Target::Lox => testing::Language::Lox,
        Target::Closures => {
            let case = Case::from_bytes(&bytes, testing::Language::JavaScript);
            print(&case.to_string())?;
            case.check().map_err(|mismatch| Failure::Found(mismatch.to_string()))?;
            return print("// It agrees with the reference model.");
        }
    };
    let case = SourceCase::from_bytes(&bytes, language);
    print(&case.to_string())?;
    match case.run() {
        Ok(()) => print("// It ran to its end."),
        Err(error) => {
            print(&format!("// It ended with {:?}, which is no fault.", error.to_string()))
        }
    }
}

fn print(text: &str) -> Result<(), Failure> {
    let printed = output::print(Stream::Output, text.trim_end());
    printed.and_then(|()| output::flush()).map_err(Failure::Output)
}
