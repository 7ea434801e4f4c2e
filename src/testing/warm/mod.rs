//! Programs that warm their sites in hot loops, and then change what those sites have seen: types,
//! shapes, prototypes, kinds of element, callees and globals.
//!
//! No model says what such a program does. Two configurations of the VM must agree on it.

mod grammar;
mod write;

use super::Mismatch;
use crate::stress::Setting;
use crate::{Builder, Limit, Policy, Schedule};
use arbitrary::{Arbitrary, Unstructured};
use std::fmt;
use std::sync::mpsc;

/// Enough for nearly every phase. It stops the few whose strings or arrays keep growing.
const AMPLE_FUEL: u64 = 30_000;
/// What `prelude.js` prints on a fault that every configuration would share.
const BROKEN_PROMISE: &str = "a dead argument was kept";
const MAX_MEMORY: usize = 64 << 20;

/// A way to run scripts that must not change what they print or keep alive.
#[derive(Clone, Copy, Debug)]
pub struct Configuration {
    /// The flags that select it on the command line.
    pub flags: &'static str,
    /// Selects it for a VM.
    pub apply: fn(Builder) -> Builder,
}

impl Configuration {
    /// What users get.
    pub const DEFAULT: Self = Configuration { flags: "the defaults", apply: |builder| builder };
    /// A step of the collector at every unit of fuel.
    pub const COLLECTING: Self = Configuration {
        flags: "--gc-schedule 1",
        apply: |builder| builder.gc_schedule(Schedule::Random(1)),
    };
    /// No cache, no leaf and no specialised handler.
    pub const GENERAL: Self =
        Configuration { flags: "--fast-paths off", apply: |builder| builder.fast_paths(false) };

    /// The interpreter alone.
    #[cfg(feature = "jit")]
    pub const INTERPRETED: Self =
        Configuration { flags: "--jit off", apply: |builder| builder.jit(crate::Jit::Off) };
    /// Native code almost at once.
    #[cfg(feature = "jit")]
    pub const EAGER: Self =
        Configuration { flags: "--jit eager", apply: |builder| builder.jit(crate::Jit::Eager) };

    /// The pairs that [`WarmCase::check`] compares. The first of each is the oracle.
    pub const PAIRS: &[[Self; 2]] = &[
        [Self::GENERAL, Self::DEFAULT],
        [Self::COLLECTING, Self::DEFAULT],
        #[cfg(feature = "jit")]
        [Self::INTERPRETED, Self::EAGER],
    ];

    /// A fast path is cheaper than the calls that it stands for, as those of an array's iterator.
    fn has_usual_prices(self) -> bool {
        (self.apply)(Builder::default()).build().runtime_mut().has_fast_paths()
    }
}

/// A warm program, with its settings. `Display` gives a file that repeats the run.
///
/// ```
/// use upvale::testing::{Configuration, WarmCase, bytes_from_seed};
///
/// let case = WarmCase::from_bytes(&bytes_from_seed(7));
/// let whole = Configuration { flags: "no pauses", apply: |builder| builder.pause_target(None) };
/// case.compare([Configuration::DEFAULT, whole]).unwrap();
/// ```
#[derive(Debug)]
pub struct WarmCase {
    source: String,
    phases: usize,
    setting: Setting,
    /// For each phase. Some cases have too little, and must stop at the same place.
    fuel: u64,
}

impl WarmCase {
    /// Takes the settings from the first bytes, and a program from the rest. Any bytes will do.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut input = Unstructured::new(bytes);
        let [policy, schedule, fuel] = <[u8; 3]>::arbitrary(&mut input).unwrap_or_default();
        let policy = Policy::ALL.get(usize::from(policy % 8)).copied().unwrap_or(Policy::Auto);
        // A random schedule polls at every unit of fuel, which hides the paths between polls.
        let schedule =
            if schedule < 224 { Schedule::Paced } else { Schedule::Random(schedule.into()) };
        let fuel = if fuel < 224 { AMPLE_FUEL } else { 50 + u64::from(fuel - 224) * 13 };
        let (functions, phases) = write::program(&mut input);
        let source = [include_str!("prelude.js"), &functions].concat();
        WarmCase { source, phases, setting: Setting { policy, schedule }, fuel }
    }

    /// Compares each of [`Configuration::PAIRS`].
    pub fn check(&self) -> Result<(), Mismatch> {
        Configuration::PAIRS.iter().try_for_each(|&pair| self.compare(pair))
    }

    /// Checks that each phase prints the same, spends the same fuel and leaves the same marked
    /// objects alive in both configurations. If one has no fast paths, fuel is not compared.
    pub fn compare(&self, [oracle, subject]: [Configuration; 2]) -> Result<(), Mismatch> {
        let counts_fuel = oracle.has_usual_prices() && subject.has_usual_prices();
        let [expected, found] = [oracle, subject].map(|it| self.observe(it, counts_fuel));
        let (Some(expected), Some(found)) = (expected?, found?) else {
            return Ok(());
        };
        if expected == found {
            return Ok(());
        }
        let same = expected.iter().zip(&found).take_while(|(a, b)| a == b).count();
        let side = |by: Configuration, lines: &[String]| {
            format!("{:?} with {}", lines.get(same).map_or("", String::as_str), by.flags)
        };
        let (expected, found) = (side(oracle, &expected), side(subject, &found));
        Err(Mismatch::Disagreed { line: same + 1, expected, found })
    }

    /// What the program prints, with lines for the fuel and for what is alive after each phase. There
    /// is no answer if it reached a limit at a place where configurations may rightly differ.
    pub fn observe(
        &self,
        configuration: Configuration,
        counts_fuel: bool,
    ) -> Result<Option<Vec<String>>, Mismatch> {
        let (sender, printed) = mpsc::channel();
        let builder = Builder::default().closures(self.setting.policy).seed(0).shell_globals();
        let builder = builder.gc_schedule(self.setting.schedule).max_memory(MAX_MEMORY);
        let mut vm = (configuration.apply)(builder)
            .console(move |_, line| sender.send(line.to_owned()).map_err(std::io::Error::other))
            .build();
        vm.run("warm.js", &self.source)?;
        vm.run_event_loop()?;
        let mut lines = Vec::new();
        for phase in 0..self.phases {
            vm.set_fuel(if counts_fuel { self.fuel } else { AMPLE_FUEL });
            let call = format!("phase{phase}()");
            let ending =
                vm.batch(|vm| vm.run("phase.js", &call).and_then(|()| vm.run_event_loop()));
            let limit = ending.as_ref().err().and_then(crate::Error::limit);
            if limit.is_some_and(|limit| limit != Limit::Fuel || !counts_fuel) {
                return Ok(None);
            }
            lines.extend(printed.try_iter());
            lines.extend(ending.err().map(|error| format!("{call} failed: {error}")));
            lines.extend(counts_fuel.then(|| format!("{call} spent {} fuel", vm.fuel_spent())));
            vm.set_fuel(None);
            vm.run_event_loop()?;
            vm.collect()?;
            vm.run("census.js", "census(); renewSpare()")?;
            vm.run_event_loop()?;
            lines.extend(printed.try_iter());
        }
        match lines.iter().find(|line| *line == BROKEN_PROMISE) {
            Some(line) => Err(Mismatch::Failed(line.clone())),
            None => Ok(Some(lines)),
        }
    }
}

impl fmt::Display for WarmCase {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The flags come last, so that each line of the program keeps its number.
        out.write_str(&self.source)?;
        for phase in 0..self.phases {
            writeln!(
                out,
                "setTimeout(phase{phase}); setTimeout(() => {{ gc(); census(); renewSpare(); }});"
            )?;
        }
        writeln!(out, "// Each phase had {} fuel.", self.fuel)?;
        writeln!(out, "// flags: {} --seed 0", self.setting)
    }
}
