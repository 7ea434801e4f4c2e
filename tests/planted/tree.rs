//! A copy of the project with every fault in it, each behind a switch that is read at run time.

use crate::faults::{FAULTS, Fault};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::ops::Range;
use std::path::Path;
use walkdir::WalkDir;

/// The variable that holds the index of the fault that is on.
pub const SWITCH: &str = "UPVALE_PLANTED_FAULT";
const SKIPPED: [&str; 5] = ["target", "node_modules", "corpus", "artifacts", ".git"];

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Where the expression of `fault` is in `source`. It must be there once.
pub fn find(fault: &Fault, source: &str) -> Result<Range<usize>> {
    let dense = |text: &str| text.split_ascii_whitespace().collect::<String>();
    let offsets: Vec<_> =
        (0..source.len()).filter(|&at| !source.as_bytes()[at].is_ascii_whitespace()).collect();
    let parts: Vec<_> = fault.place.split(['«', '»']).map(dense).collect();
    let found: Vec<_> = dense(source).match_indices(&parts.concat()).map(|(at, _)| at).collect();
    ensure!(
        found.len() == 1,
        "{}: src/{} has `{}` {} times",
        fault.name,
        fault.file,
        fault.place,
        found.len()
    );
    let start = found[0] + parts[0].len();
    Ok(offsets[start]..offsets[start + parts[1].len() - 1] + 1)
}

fn planted(path: &Path, mut source: String) -> Result<String> {
    let own = FAULTS.iter().enumerate().filter(|(_, it)| path == Path::new("src").join(it.file));
    for (index, fault) in own {
        let range = find(fault, &source)?;
        let (faulty, right) = (fault.faulty, &source[range.clone()]);
        let choice = format!("(if crate::is_planted({index}) {{ {faulty} }} else {{ {right} }})");
        source.replace_range(range, &choice);
    }
    if path == Path::new("src/lib.rs") {
        source.insert_str(0, "#![allow(unused_parens)]\n");
        source += &format!(
            "fn is_planted(index: usize) -> bool {{
                static ON: std::sync::LazyLock<Option<usize>> =
                    std::sync::LazyLock::new(|| std::env::var({SWITCH:?}).ok()?.parse().ok());
                *ON == Some(index)
            }}"
        );
    }
    Ok(source)
}

/// Writes only the files that differ, so that Cargo builds no more than it must.
pub fn write(copy: &Path) -> Result<()> {
    let walk = |root: &Path| {
        let entries = WalkDir::new(root).min_depth(1).into_iter();
        entries.filter_entry(|entry| !SKIPPED.iter().any(|name| entry.file_name() == *name))
    };
    fs::create_dir_all(copy)?;
    for entry in walk(copy).filter_map(Result::ok).filter(|it| it.file_type().is_file()) {
        if !project().join(entry.path().strip_prefix(copy)?).exists() {
            fs::remove_file(entry.path())?;
        }
    }
    for entry in walk(project()) {
        let entry = entry?;
        let path = entry.path().strip_prefix(project())?;
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy.join(path))?;
        } else if entry.file_type().is_file() {
            let mut bytes = fs::read(entry.path())?;
            if path.starts_with("src") && path.extension().is_some_and(|it| it == "rs") {
                bytes = planted(path, String::from_utf8(bytes)?)?.into_bytes();
            }
            if fs::read(copy.join(path)).ok().as_ref() != Some(&bytes) {
                fs::write(copy.join(path), bytes).with_context(|| path.display().to_string())?;
            }
        }
    }
    Ok(())
}
