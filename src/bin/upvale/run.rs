//! Running a program to its end.

use crate::failure::Failure;
use crate::options::{Language, RunOptions};
use crate::program::Program;
use crate::{input, output};
use std::mem::ManuallyDrop;
use upvale::{Context, Stats, Stream, Value};

pub fn run(options: &RunOptions) -> Result<(), Failure> {
    let includes = options.include.iter().map(|path| Program::read(path));
    let includes = includes.collect::<Result<Vec<_>, _>>()?;
    let (program, args) = Program::choose(options)?;
    // The process is about to end, which frees the heap faster.
    let mut vm = ManuallyDrop::new(options.vm.builder().console(output::print).build());
    let result = vm.batch(|vm| {
        if program.language == Some(Language::Lox) {
            return includes
                .iter()
                .chain([&program])
                .try_for_each(|it| vm.run_lox(&it.name, &it.text));
        }
        vm.set_global("scriptArgs", args)?;
        let limit = options.vm.max_memory;
        vm.define("readStdin", move |vm: &mut Context| input::read_text(vm, limit))?;
        for script in &includes {
            vm.run(&script.name, &script.text)?;
        }
        let value: Value = vm.eval_named(&program.name, &program.text)?;
        if options.print.is_some() {
            print(vm, value)?;
        } else {
            drop(value);
        }
        run_event_loop(vm)
    });
    if options.stats {
        output::print(Stream::Error, &describe(vm.stats())).map_err(Failure::Output)?;
    }
    result.map_err(|error| Failure::of(error, program.language))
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

fn describe(stats: Stats) -> String {
    let Stats { bytes, peak_bytes, objects, collections, .. } = stats;
    let pause = stats.longest_pause.as_secs_f64() * 1e3;
    format!(
        "bytes: {bytes}\npeak bytes: {peak_bytes}\nobjects: {objects}\n\
         collections: {collections}\nlongest pause: {pause:.3} ms"
    )
}
