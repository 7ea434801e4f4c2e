//! Running a program to its end.

use crate::failure::Failure;
use crate::options::{Language, RunOptions};
use crate::program::Program;
use crate::{input, output};
use std::mem::ManuallyDrop;
use upvale::{Builder, Context, Stats, Stream, Value};

pub fn run(options: &RunOptions) -> Result<(), Failure> {
    with_vm(options, |job, vm| job.run(vm))
}

/// Reads the program, and makes the VM for it.
pub fn with_vm(
    options: &RunOptions,
    work: impl FnOnce(&Job<'_>, &mut Context) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let job = Job::read(options)?;
    let builder = job.builder().console(output::print);
    #[cfg(all(target_os = "linux", not(sanitized)))]
    let builder = builder.footprint(crate::resident::resident);
    // The process is about to end, which frees the heap faster.
    work(&job, &mut ManuallyDrop::new(builder.build()))
}

/// A program with all that the command line gives it.
pub struct Job<'a> {
    options: &'a RunOptions,
    includes: Vec<Program>,
    pub program: Program,
    args: Vec<String>,
}

impl<'a> Job<'a> {
    pub fn read(options: &'a RunOptions) -> Result<Self, Failure> {
        let includes = Program::read_all(&options.include)?;
        let (program, args) = Program::choose(options)?;
        if options.print.is_some() && program.language == Some(Language::Lox) {
            return Err(Failure::Usage(
                "a Lox program has no value for -p: use -e and print".into(),
            ));
        }
        Ok(Job { options, includes, program, args })
    }

    pub fn builder(&self) -> Builder {
        self.options.builder(&self.program.name, &self.args)
    }

    pub fn run(&self, vm: &mut Context) -> Result<(), Failure> {
        let limit = self.options.vm.max_memory;
        self.options.profiles.start(vm)?;
        let result = vm.batch(|vm| self.execute(vm, move |vm| input::read_text(vm, limit)));
        self.options.profiles.finish(vm)?;
        if self.options.stats {
            print_stats(vm)?;
        }
        result.map_err(|error| Failure::of(error, self.program.language))
    }

    pub fn execute(
        &self,
        vm: &mut Context,
        read_stdin: impl Fn(&mut Context) -> upvale::Result<String> + Send + 'static,
    ) -> upvale::Result<()> {
        let Job { options, includes, program, args } = self;
        if program.language == Some(Language::Lox) {
            return includes
                .iter()
                .chain([program])
                .try_for_each(|it| vm.run_lox(&it.name, &it.text));
        }
        vm.set_global("scriptArgs", args)?;
        vm.define("readStdin", read_stdin)?;
        for script in includes {
            vm.run(&script.name, &script.text)?;
        }
        let (value, pending) = start(vm, program)?;
        if options.print.is_some() {
            print(vm, value)?;
        } else {
            drop(value);
        }
        run_event_loop(vm)?;
        pending.map_or(Ok(()), |end| vm.wait_for(&end))
    }
}

/// Gives the program's value, and the promise of its end if it is at a top-level `await`.
fn start(vm: &mut Context, program: &Program) -> upvale::Result<(Value, Option<Value>)> {
    let Program { name, text, language } = program;
    let started = match language {
        Some(Language::Module) => vm.start_module(name, text)?,
        None | Some(Language::Ts) => vm.start_shared(name, text.clone())?,
        Some(Language::Commonjs) => vm.start_commonjs(name, text)?,
        Some(_) => return Ok((vm.eval_named(name, text)?, None)),
    };
    Ok((started.value, started.pending))
}

fn print(vm: &mut Context, value: Value) -> upvale::Result<()> {
    let console: Value = vm.global("console")?;
    vm.call_method(console, "log", (value,))
}

fn run_event_loop(vm: &mut Context) -> upvale::Result<()> {
    while let Some(wait) = vm.run_ready()? {
        // A failure shows again at the last flush.
        _ = output::flush();
        vm.sleep(wait)?;
    }
    Ok(())
}

pub fn print_stats(vm: &Context) -> Result<(), Failure> {
    let stats = vm.stats();
    let Stats { bytes, peak_bytes, objects, collections, .. } = stats;
    let pause = stats.longest_pause.as_secs_f64() * 1e3;
    let lines = format!(
        "bytes: {bytes}\npeak bytes: {peak_bytes}\nobjects: {objects}\n\
         collections: {collections}\nlongest pause: {pause:.3} ms"
    );
    output::print(Stream::Error, &lines).map_err(Failure::Output)
}
