//! The jobs that load npm packages by name. They run where they lie, beside their `node_modules`.

use crate::program::{Part, Program};
use crate::sets::installed_packages;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::Command;

const PROJECT: &str = "benches/packages";

/// Each is a module that only imports its job.
pub fn programs() -> Result<Vec<Program>> {
    installed_packages(PROJECT)?;
    let mut programs = Vec::new();
    for entry in fs::read_dir(absolute(PROJECT)?.join("jobs"))? {
        let job = entry?.path();
        let name = job.file_stem().unwrap_or_default().to_string_lossy();
        let mut text = format!("import {};", serde_json::to_string(&job)?);
        if fs::read_to_string(&job)?.contains(USES_WEB) {
            text += USES_WEB;
        }
        programs.push(Program { extension: "mjs", ..Program::new(&name, vec![Part::Text(text)]) });
    }
    programs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(programs)
}

/// Marks a job whose bundle needs stand-ins for them.
const USES_WEB: &str = "// Uses the web's globals.";

pub fn bundle_of(program: &Path) -> PathBuf {
    program.with_extension("bundle.mjs")
}

/// Makes one file of a program and its packages, for an engine that cannot find them itself. It
/// picks the files that upvale does.
pub fn bundle(program: &Path) -> Result<()> {
    let project = absolute(PROJECT)?;
    let mut esbuild = Command::new(project.join("node_modules/.bin/esbuild"));
    esbuild.arg(program).arg(format!("--outfile={}", bundle_of(program).display()));
    esbuild.args(["--bundle", "--format=esm", "--platform=browser", "--conditions=worker"]);
    esbuild.args(["--tree-shaking=false", "--ignore-annotations", "--log-level=error"]);
    esbuild.arg("--define:global=globalThis");
    if fs::read_to_string(program)?.contains(USES_WEB) {
        esbuild.arg(format!("--inject:{}", project.join("support/web-globals.cjs").display()));
    }
    ensure!(esbuild.status().context("cannot run esbuild")?.success(), "esbuild failed");
    Ok(())
}
