//! Which tests to run.

use crate::case::Case;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use walkdir::WalkDir;

const FOLDERS: &[&str] = &[
    "language",
    "built-ins",
    "annexB",
    #[cfg(feature = "intl")]
    "intl402",
];

/// How the features that upvale leaves out begin, and the reason to report.
const OUT_OF_SCOPE: &[(&str, &str)] = &[
    #[cfg(not(feature = "intl"))]
    ("Temporal", "Temporal, without the feature intl"),
    #[cfg(not(feature = "intl"))]
    ("Intl", "Intl, without the feature intl"),
    ("agents", "more than one agent"),
    ("cross-realm", "more than one realm"),
    ("tail-call-optimization", "proper tail calls"),
    ("IsHTMLDDA", "document.all"),
];

/// Real libraries use `RegExp.$1` and its relatives. Browsers have these parts of `Intl`.
const PROPOSALS_IN_SCOPE: &[&str] =
    &["legacy-regexp", "Intl.Era-monthcode", "Intl.Locale-info", "Intl.NumberFormat-v3"];

pub struct Selection {
    pub cases: Vec<Case>,
    /// How many tests each reason left out.
    pub left_out: BTreeMap<&'static str, usize>,
}

impl Selection {
    pub fn new(checkout: &Path, filters: &[String]) -> Result<Self> {
        let features = checkout.join("features.txt");
        let features = std::fs::read_to_string(&features)
            .with_context(|| format!("{} is not a test262 checkout", checkout.display()))?;
        let proposals = proposals(&features);
        let mut selection = Selection { cases: Vec::new(), left_out: BTreeMap::new() };
        for name in names(&checkout.join("test"), filters)? {
            let case = Case::read(checkout, name)?;
            match reason_to_leave_out(&case, &proposals) {
                Some(reason) => *selection.left_out.entry(reason).or_default() += 1,
                None => selection.cases.push(case),
            }
        }
        Ok(selection)
    }

    /// Keeps `size` cases, spread evenly, and the same ones each time.
    pub fn sample(&mut self, size: usize) {
        let total = self.cases.len();
        let mut index = 0;
        self.cases.retain(|_| {
            index += 1;
            index * size / total > (index - 1) * size / total
        });
    }
}

fn proposals(features: &str) -> Vec<&str> {
    features
        .lines()
        .skip_while(|line| !line.starts_with("## Proposed language features"))
        .take_while(|line| !line.starts_with("## Standard language features"))
        .filter_map(|line| line.split('#').next()?.split_whitespace().next())
        .filter(|feature| !PROPOSALS_IN_SCOPE.contains(feature))
        .collect()
}

fn reason_to_leave_out(case: &Case, proposals: &[&str]) -> Option<&'static str> {
    let needs = |start| case.features.iter().any(|feature| feature.starts_with(start));
    let is_proposal = case.features.iter().any(|feature| proposals.contains(&feature.as_str()));
    let listed = OUT_OF_SCOPE.iter().find(|(start, _)| needs(*start));
    listed.map(|(_, reason)| *reason).or(is_proposal.then_some("proposals"))
}

/// A filter is a file or folder below `root`, or failing that any part of a path.
fn names(root: &Path, filters: &[String]) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    let (paths, parts): (Vec<_>, Vec<_>) =
        filters.iter().map(String::as_str).partition(|filter| root.join(filter).exists());
    for path in paths {
        names.extend(tests_below(root, path)?);
    }
    if filters.is_empty() || !parts.is_empty() {
        let wanted =
            |name: &String| parts.is_empty() || parts.iter().any(|part| name.contains(part));
        for folder in FOLDERS {
            names.extend(tests_below(root, folder)?.into_iter().filter(wanted));
        }
    }
    Ok(names)
}

fn tests_below(root: &Path, folder: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(root.join(folder)) {
        let name = entry?.path().strip_prefix(root)?.to_string_lossy().replace('\\', "/");
        if name.ends_with(".js") && !name.contains("_FIXTURE") {
            names.push(name);
        }
    }
    Ok(names)
}
