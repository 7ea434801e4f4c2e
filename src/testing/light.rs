//! Running a light program: in a nearly empty VM, with the host watching its items.

use super::check::FUEL;
use super::tree::LIGHT_CALLS_PER_JOB;
use super::{Case, Mismatch, Program};
use crate::{Context, Function, Result, Vm};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const HELPERS: &str = include_str!("light.js");

/// What a run printed, and the items that were alive after each job.
#[derive(Default)]
pub struct Record {
    pub output: Vec<String>,
    pub alive: Vec<BTreeSet<usize>>,
}

#[derive(Default)]
struct Watched {
    record: Record,
    alive: BTreeSet<usize>,
}

#[derive(Clone, Default)]
struct Watch(Arc<Mutex<Watched>>);

impl Watch {
    fn lock(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An item owns one, which tells when it is freed. A `WeakRef` would keep it until its job ends.
struct Mark(usize, Watch);

impl Drop for Mark {
    fn drop(&mut self) {
        self.1.lock().alive.remove(&self.0);
    }
}

/// A VM that holds nothing of the programs that it has run.
pub struct Runner {
    vm: Vm,
    watch: Watch,
    load: Function,
    /// How many objects were left after the last run.
    objects: usize,
}

thread_local! {
    /// Making a VM and linking the helpers would take as long as checking a program.
    static SPARE: Cell<Option<Runner>> = const { Cell::new(None) };
}

impl Runner {
    /// Lends out this thread's runner. One that has seen a fault is not used again.
    pub fn with(work: impl FnOnce(&mut Self) -> Result<(), Mismatch>) -> Result<(), Mismatch> {
        let mut runner = SPARE.take().map_or_else(Runner::new, Ok)?;
        work(&mut runner).map(|()| SPARE.set(Some(runner)))
    }

    fn new() -> Result<Self> {
        let mut vm = Vm::builder().fuel(FUEL).seed(0).build();
        let [watch, for_log, for_marks] = std::array::repeat(Watch::default());
        let log = vm.function("log", move |number: i32| {
            let line = if number < 0 { format!("threw {}", -number) } else { number.to_string() };
            for_log.lock().record.output.push(line);
        })?;
        let mark = vm.function("mark", move |vm: &mut Context, id: usize| {
            for_marks.lock().alive.insert(id);
            vm.instance(Mark(id, for_marks.clone()))
        })?;
        let helpers: Function = vm.eval_named("light.js", HELPERS)?;
        let load = vm.call(&helpers, (log, mark, LIGHT_CALLS_PER_JOB))?;
        Ok(Runner { vm, watch, load, objects: 0 })
    }

    /// Runs the jobs with a full collection after each, and another once the program is dropped.
    pub fn run(&mut self, case: &Case, source: &str) -> Result<Record> {
        let settings = &mut self.vm.runtime_mut().settings;
        (settings.policy, settings.deferral) = (case.policy, case.deferral);
        let program: Function = self.vm.eval_named("generated.js", source)?;
        let run_job: Function = self.vm.call(&self.load, (program,))?;
        let mut schedule = case.schedule;
        for job in 0..case.program.jobs.len() {
            self.vm.runtime_mut().heap.schedule = schedule;
            self.vm.call::<()>(&run_job, (job,))?;
            // Only a marking that the job overlapped can miss a barrier, so only that is audited.
            while self.vm.runtime_mut().enter(|cx| cx.is_marking()) {
                self.vm.collect_step(usize::MAX)?;
            }
            schedule = std::mem::take(&mut self.vm.runtime_mut().heap.schedule);
            self.collect()?;
        }
        drop(run_job);
        self.collect()?;
        Ok(std::mem::take(&mut self.watch.lock().record))
    }

    fn collect(&mut self) -> Result<()> {
        self.vm.collect()?;
        let watched = &mut *self.watch.lock();
        watched.record.alive.push(watched.alive.clone());
        Ok(())
    }

    /// The objects that were left before the last run and after it.
    pub fn count_objects(&mut self) -> (usize, usize) {
        let after = self.vm.stats().objects;
        (std::mem::replace(&mut self.objects, after), after)
    }
}

/// A script that does as [`Runner::run`] does, for the command line.
pub fn standalone(program: &Program) -> String {
    let last = program.jobs.len();
    format!(
        r#"const program = {program}const helpers = {HELPERS}const marks = [];
const mark = () => (marks.push(new WeakRef({{}})), marks.at(-1).deref());
let runJob = helpers(n => console.log(n < 0 ? `threw ${{-n}}` : n), mark, {LIGHT_CALLS_PER_JOB})(program);
for (let job = 0; job <= {last}; job++) {{
  setTimeout(() => job < {last} ? runJob(job) : runJob = null);
  setTimeout(() => {{
    gc();
    console.log("alive", ...marks.flatMap((weak, index) => weak.deref() ? [index + 1] : []));
  }});
}}
"#
    )
}
