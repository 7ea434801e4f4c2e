//! `--cpu-prof` and `--heap-prof`.

use crate::failure::Failure;
use crate::output::write_json;
use clap::Args;
use std::path::PathBuf;
use upvale::Context;

#[derive(Args, Debug, Default)]
pub struct ProfileOptions {
    /// Write where the time went to a .cpuprofile file
    #[arg(long, value_name = "FILE")]
    pub cpu_prof: Option<PathBuf>,
    /// Write where memory was allocated to a .heapprofile file
    #[arg(long, value_name = "FILE")]
    pub heap_prof: Option<PathBuf>,
}

impl ProfileOptions {
    /// Makes the files first, so that a wrong path is not found only after a long run.
    pub fn start(&self, vm: &mut Context) -> Result<(), Failure> {
        for path in self.cpu_prof.iter().chain(&self.heap_prof) {
            let opened = std::fs::File::options().create(true).append(true).open(path);
            opened.map_err(|error| Failure::Unwritable(path.clone(), error))?;
        }
        if self.heap_prof.is_some() {
            vm.start_heap_profile(None);
        }
        if self.cpu_prof.is_some() {
            vm.start_cpu_profile(None);
        }
        Ok(())
    }

    pub fn finish(&self, vm: &mut Context) -> Result<(), Failure> {
        if let Some(path) = &self.cpu_prof {
            vm.stop_cpu_profile().iter().try_for_each(|profile| write_json(path, profile))?;
        }
        if let Some(path) = &self.heap_prof {
            vm.stop_heap_profile().iter().try_for_each(|profile| write_json(path, profile))?;
        }
        Ok(())
    }
}
