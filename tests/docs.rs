//! Runs the examples of the manual, one test for each page. CONTRIBUTING.md lists the kinds of block.

mod support;
#[cfg(unix)]
#[path = "support/terminal.rs"]
mod terminal;

use libtest_mimic::{Arguments, Failed, Trial};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The words after a number that changes with the VM's layout.
const UNITS: [&str; 6] = ["B", "bytes", "KiB", "MiB", "objects", "runs"];

fn main() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    let pages = docs.chain(["README.md", "CONTRIBUTING.md"].map(String::from));
    let trials = pages
        .filter(|page| page.ends_with(".md"))
        .map(|page| Trial::test(page.clone(), move || check_page(&Path::new(ROOT).join(page))));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

fn check_page(page: &Path) -> Result<(), Failed> {
    let scratch = tempfile::tempdir()?;
    for entry in WalkDir::new(Path::new(ROOT).join("examples")) {
        let original = entry?.into_path();
        let copy = scratch.path().join(original.strip_prefix(ROOT)?);
        if original.is_dir() { fs::create_dir(copy)? } else { _ = fs::copy(original, copy)? }
    }
    let text = fs::read_to_string(page)?.replace('\r', "");
    for block in text.split("\n```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap_or((block, ""));
        match heading.split_once(' ').unwrap_or((heading, "")) {
            (language @ ("js" | "lox"), "") => compile(language, body)?,
            ("js" | "ts" | "lox", name) => fs::write(scratch.path().join(name), body)?,
            ("console", _) => run_session(scratch.path().to_owned(), body)?,
            ("diff", _) => check_diff(body)?,
            _ => {}
        }
    }
    Ok(())
}

fn compile(language: &str, source: &str) -> Result<(), Failed> {
    let mut vm = upvale::Vm::new();
    match language {
        "lox" => vm.explain_lox("block", source)?,
        _ => vm.explain("block", source)?,
    };
    Ok(())
}

/// Each line that starts with `prompt`, without that, and the lines up to the next.
fn exchanges<'a>(text: &'a str, prompt: &str) -> Vec<(&'a str, Vec<&'a str>)> {
    let lines: Vec<_> = text.lines().collect();
    let groups = lines.chunk_by(|_, next| !next.starts_with(prompt));
    groups.filter_map(|group| Some((group[0].strip_prefix(prompt)?, group[1..].to_vec()))).collect()
}

fn run_session(mut folder: PathBuf, block: &str) -> Result<(), Failed> {
    let commands = exchanges(block, "$ ");
    if !commands.iter().all(|(line, _)| matches!(line.split(' ').next(), Some("upvale" | "cd"))) {
        return Ok(());
    }
    for (line, shown) in commands {
        let words = shlex::split(line).ok_or("a quote is not closed")?;
        if words[0] == "cd" {
            folder.push(&words[1]);
        } else if shown.first().is_some_and(|first| first.starts_with("> ")) {
            #[cfg(unix)]
            converse(&folder, &words[1..], &shown.join("\n"))?;
        } else {
            let mut command = support::upvale();
            command.current_dir(&folder).args(&words[1..]);
            let finished = support::run(&mut command, b"", Duration::from_secs(600))?;
            let finished = finished.filter(|it| it.code.is_some()).ok_or("it did not finish")?;
            // A page may leave out a program's own output, which `heap` moves to standard error.
            compare(line, &shown, &finished.stdout)
                .or_else(|_| compare(line, &shown, &(finished.stdout + &finished.stderr)))?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn converse(folder: &Path, flags: &[String], transcript: &str) -> Result<(), Failed> {
    let mut terminal = terminal::Terminal::with(|command| {
        command.current_dir(folder).args(flags).env("NO_COLOR", "1").env("UPVALE_HISTORY", "")
    });
    for (first, rest) in exchanges(transcript, "> ") {
        let more: Vec<_> = rest.iter().map_while(|line| line.strip_prefix("... ")).collect();
        let printed: String = [first].iter().chain(&more).map(|it| terminal.enter(it)).collect();
        compare(first, &rest[more.len()..], &printed)?;
    }
    Ok(())
}

fn compare(input: &str, shown: &[&str], printed: &str) -> Result<(), Failed> {
    let shown: Vec<_> = shown.iter().map(|line| steady_words(line)).collect();
    let actual: Vec<_> = printed.lines().map(steady_words).collect();
    if fits(&shown, &actual) { Ok(()) } else { Err(format!("{input} printed\n{printed}").into()) }
}

/// The words of a line, less its amounts of memory.
fn steady_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for word in line.split_whitespace() {
        if UNITS.contains(&word.trim_end_matches([',', ':', '.', ')'])) {
            words.pop();
        } else {
            words.push(word);
        }
    }
    words
}

fn fits(shown: &[Vec<&str>], actual: &[Vec<&str>]) -> bool {
    match shown.split_first() {
        None => actual.is_empty(),
        Some((first, rest)) if *first == ["..."] => {
            (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..]))
        }
        Some((first, rest)) => actual.first() == Some(first) && fits(rest, &actual[1..]),
    }
}

fn check_diff(block: &str) -> Result<(), Failed> {
    for (file, lines) in exchanges(block, "--- ") {
        for old in lines.iter().filter_map(|line| line.strip_prefix([' ', '-'])) {
            if !fs::read_to_string(Path::new(ROOT).join(file))?.contains(old) {
                return Err(format!("{file} no longer has the line\n{old}").into());
            }
        }
    }
    Ok(())
}
