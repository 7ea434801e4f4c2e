//! The sets of programs, and where each comes from.

use crate::program::{Part, Program};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

/// Paths are relative to the package, where Cargo runs its benchmarks.
const BENCHES: &str = "benches";
const PROGRAMS: &str = "benches/programs";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Set {
    /// All of Octane
    Octane,
    /// Nine of Octane's programs, for a quicker run
    OctaneCore,
    /// A small program for each family of features and builtins
    Features,
    /// Small programs that are dense in calls and closures
    Closures,
    /// A program that does nearly nothing, apart so that it sways no mean
    StartUp,
    /// URLs and decoding, for a peer that has the web's globals
    Web,
    /// A few hundred everyday phrases, each by itself, to find cliffs
    Idioms,
    /// Jobs for unmodified npm libraries
    Libraries,
    /// Jobs that load npm packages by name, as they are installed
    Packages,
    /// The benchmarks of Crafting Interpreters
    Lox,
}

/// A name, its files, and the percentage of Octane's own fixed iteration count to run.
type OctaneRow = (&'static str, &'static [&'static str], u32);

const OCTANE_CORE: &[OctaneRow] = &[
    ("richards", &["richards.js"], 5),
    ("deltablue", &["deltablue.js"], 5),
    ("crypto", &["crypto.js"], 5),
    ("raytrace", &["raytrace.js"], 5),
    ("earley-boyer", &["earley-boyer.js"], 5),
    ("regexp", &["regexp.js"], 10),
    ("splay", &["splay.js"], 50),
    ("navier-stokes", &["navier-stokes.js"], 15),
    ("box2d", &["box2d.js"], 25),
];

const OCTANE_REST: &[OctaneRow] = &[
    ("pdfjs", &["pdfjs.js"], 25),
    ("mandreel", &["mandreel.js"], 6),
    ("gameboy", &["gbemu-part1.js", "gbemu-part2.js"], 25),
    ("code-load", &["code-load.js"], 25),
    ("zlib", &["zlib.js", "zlib-data.js"], 10),
    ("typescript", &["typescript.js", "typescript-input.js", "typescript-compiler.js"], 20),
];

/// The other three time an empty loop against a full one, or run for a fixed time.
const LOX: &[&str] = &[
    "binary_trees",
    "fib",
    "instantiation",
    "invocation",
    "method_call",
    "properties",
    "trees",
    "zoo",
];

impl fmt::Display for Set {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.to_possible_value().expect("no set is hidden").get_name())
    }
}

impl Set {
    pub fn programs(self) -> Result<Vec<Program>> {
        match self {
            Set::Octane => octane(&[OCTANE_CORE, OCTANE_REST].concat()),
            Set::OctaneCore => octane(OCTANE_CORE),
            Set::Features | Set::Closures | Set::StartUp | Set::Web => {
                Ok(self.sources()?.iter().flat_map(|(name, text)| sizes(name, text)).collect())
            }
            Set::Idioms => {
                Ok(self.sources()?.iter().flat_map(|(family, text)| idioms(family, text)).collect())
            }
            Set::Libraries => {
                let packages = installed_packages(BENCHES)?;
                self.sources()?.iter().map(|(name, text)| job(&packages, name, text)).collect()
            }
            Set::Packages => crate::packages::programs(),
            Set::Lox => Ok(lox()),
        }
    }

    /// Whether two outputs give the same answer.
    pub fn agree(self, ours: &str, theirs: &str) -> bool {
        if self == Set::Lox { lox_answer(ours) == lox_answer(theirs) } else { ours == theirs }
    }

    /// The name and text of each file in the set's folder.
    fn sources(self) -> Result<Vec<(String, String)>> {
        let mut sources = Vec::new();
        for entry in fs::read_dir(Path::new(PROGRAMS).join(self.to_string()))? {
            let path = entry?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            sources.push((name, fs::read_to_string(path)?));
        }
        sources.sort();
        Ok(sources)
    }
}

fn support(file: &str) -> Part {
    Part::File(Path::new(PROGRAMS).join("support").join(file))
}

/// The folder of the pinned npm packages, which are installed if the pins are newer.
pub fn installed_packages(project: &str) -> Result<PathBuf> {
    let folder = Path::new(project).join("node_modules");
    let modified = |path: PathBuf| fs::metadata(path).and_then(|file| file.modified()).ok();
    let pinned = modified(Path::new(project).join("package-lock.json"));
    if modified(folder.join(".package-lock.json")) < pinned {
        let status = Command::new("npm").args(["ci", "--silent"]).current_dir(project).status();
        ensure!(status.context("this set needs npm")?.success(), "npm ci failed in {project}");
    }
    Ok(folder)
}

fn octane(rows: &[OctaneRow]) -> Result<Vec<Program>> {
    let folder = installed_packages(BENCHES)?.join("benchmark-octane/lib/octane");
    let program = |&(name, files, percent): &OctaneRow| {
        let files = ["base.js"].iter().chain(files).map(|file| Part::File(folder.join(file)));
        let driver = [support("octane.js"), Part::Text(format!("runOctane({percent});"))];
        Program::new(name, files.chain(driver).collect())
    };
    Ok(rows.iter().map(program).collect())
}

/// A small program as it stands and, if it has a size, at ten times that.
fn sizes(name: &str, text: &str) -> Vec<Program> {
    const SIZE: &str = "const SIZE = ";
    let held_aside = text.contains("// Held aside");
    let program = |name: &str, text, large| Program {
        held_aside,
        large,
        ..Program::new(name, vec![Part::Text(text)])
    };
    let mut programs = vec![program(name, text.to_owned(), false)];
    if text.contains(SIZE) {
        let scaled = text.replacen(SIZE, &format!("{SIZE}10 * "), 1);
        programs.push(program(&format!("{name}-x10"), scaled, true));
    }
    programs
}

/// Each call of `idiom` in a family's file is a program, at its size and at ten times that.
fn idioms(family: &str, text: &str) -> Vec<Program> {
    const START: &str = "\nidiom(";
    let at_both_sizes = |call: &str| {
        let name = call.split('"').nth(1).unwrap_or_default();
        [(1, ""), (10, "-x10")].map(|(scale, suffix)| {
            let scaled = Part::Text(format!("const SCALE = {scale};{START}{call}"));
            let program = Program::new(
                &format!("{family}-{name}{suffix}"),
                vec![support("idiom.js"), scaled],
            );
            Program { large: scale > 1, ..program }
        })
    };
    text.split(START).skip(1).flat_map(at_both_sizes).collect()
}

/// A job's `// library: GLOBAL = FILE` line names the build that it uses. The wrapper makes every
/// engine look the same to it: CommonJS with nothing to require. A job that imports is a module.
fn job(packages: &Path, name: &str, text: &str) -> Result<Program> {
    if text.contains("\nimport ") {
        // Not every engine looks in `node_modules`.
        let from = format!("from \"{}/", std::path::absolute(packages)?.display());
        let parts = vec![support("job.js"), Part::Text(text.replace("from \"", &from))];
        return Ok(Program { extension: "mjs", ..Program::new(name, parts) });
    }
    let line = text.lines().find_map(|line| line.strip_prefix("// library: "));
    let (global, file) = line
        .and_then(|line| line.split_once(" = "))
        .with_context(|| format!("{name} names no library"))?;
    let open = format!("const {global} = (function (module, require, process) {{");
    let parts = vec![
        Part::Text(format!("{open} var exports = module.exports;")),
        Part::File(packages.join(file)),
        Part::Text("return module.exports; })({ exports: {} });".to_owned()),
        support("job.js"),
        Part::Text(text.to_owned()),
    ];
    Ok(Program::new(name, parts))
}

fn lox() -> Vec<Program> {
    let Some(checkout) = std::env::var_os("LOX_DIR") else {
        println!("\nlox was not run: set LOX_DIR to a checkout of munificent/craftinginterpreters");
        return Vec::new();
    };
    let program = |name: &&str| {
        let file = Path::new(&checkout).join(format!("test/benchmark/{name}.lox"));
        Program { extension: "lox", ..Program::new(name, vec![Part::File(file)]) }
    };
    LOX.iter().map(program).collect()
}

/// Each benchmark ends by printing its time, and clox prints six digits of a number.
fn lox_answer(output: &str) -> Vec<String> {
    let rounded = |line: &str| line.parse().map_or(line.to_owned(), |n: f64| format!("{n:.5e}"));
    output.lines().rev().skip(1).map(rounded).collect()
}
