//! Running one engine on one file.

use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use wait4::Wait4;

/// Node runs a file as a CommonJS module, where Octane's programs cannot make their globals. This
/// runs it as a plain script, as the other engines do.
const NODE_LOADER: &str = "{
    const [fs, vm] = [require('fs'), require('vm')];
    for (const name of ['require', 'module', 'exports']) delete globalThis[name];
    vm.runInThisContext(fs.readFileSync(process.argv[1], 'utf8'));
}";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Clock {
    /// Elapsed time
    Wall,
    /// Processor time outside the kernel
    User,
    /// Processor time inside it too
    Cpu,
}

#[derive(Clone)]
pub struct Engine {
    pub name: String,
    program: String,
    flags: Vec<String>,
}

/// The cost of a whole process, start-up included.
#[derive(Clone, Copy)]
pub struct Measure {
    pub seconds: f64,
    /// Peak resident memory. Linux starts a child's count at its parent's, a few MiB here.
    pub mebibytes: f64,
}

impl Measure {
    pub const WORST: Measure = Measure { seconds: f64::INFINITY, mebibytes: f64::INFINITY };

    pub fn best_with(self, other: Measure) -> Measure {
        let seconds = self.seconds.min(other.seconds);
        Measure { seconds, mebibytes: self.mebibytes.min(other.mebibytes) }
    }
}

impl Engine {
    pub fn upvale(flags: &[String]) -> Self {
        let program = std::env::var("UPVALE").unwrap_or(env!("CARGO_BIN_EXE_upvale").to_owned());
        Engine { name: "upvale".to_owned(), program, flags: flags.to_vec() }
    }

    pub fn clox() -> Option<Self> {
        let program = std::env::var("CLOX").ok()?;
        Some(Engine { name: "clox".to_owned(), program, flags: Vec::new() })
    }

    /// Reads `NAME=COMMAND`.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, command) = text.split_once('=').context("expected NAME=COMMAND")?;
        let words = shlex::split(command).context("the command has unbalanced quotes")?;
        let (program, flags) = words.split_first().context("the command is empty")?;
        Ok(Engine { name: name.to_owned(), program: program.clone(), flags: flags.to_vec() })
    }

    fn is_node(&self) -> bool {
        Path::new(&self.program).file_stem().is_some_and(|stem| stem == "node")
    }

    pub fn loads_packages(&self) -> bool {
        self.name == "upvale" || self.is_node()
    }

    /// Gives the cost of running `file`, and what it printed.
    pub fn run(&self, file: &Path, clock: Clock) -> Result<(Measure, String)> {
        let [stdout, stderr] = ["stdout", "stderr"].map(|stream| file.with_extension(stream));
        let mut command = Command::new(&self.program);
        let bundle = crate::packages::bundle_of(file);
        let file = if bundle.exists() && !self.loads_packages() { &bundle } else { file };
        let needs_loader =
            self.is_node() && file.extension().is_some_and(|extension| extension == "js");
        let loader: &[&str] = if needs_loader { &["-e", NODE_LOADER] } else { &[] };
        command.args(&self.flags).args(loader).arg(file).stdin(Stdio::null());
        command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

        let start = Instant::now();
        let ended =
            command.spawn().with_context(|| format!("cannot run {}", self.program))?.wait4()?;
        let time = match clock {
            Clock::Wall => start.elapsed(),
            Clock::User => ended.rusage.utime,
            Clock::Cpu => ended.rusage.utime + ended.rusage.stime,
        };
        let seconds = time.as_secs_f64();

        let errors = fs::read_to_string(stderr)?;
        let reason = errors.lines().find(|line| !line.is_empty()).unwrap_or_default();
        ensure!(ended.status.success(), "{} ended with {}: {reason:.200}", self.name, ended.status);
        let mebibytes = ended.rusage.maxrss as f64 / f64::from(1 << 20);
        Ok((Measure { seconds, mebibytes }, fs::read_to_string(stdout)?))
    }
}
