//! The flags of the native tier.

use crate::options::one_of;
use clap::Args;
use std::fs::OpenOptions;
use std::io::Write;
use upvale::{Builder, Jit, JitEvent};

const MODES: [(&str, Jit); 3] = [("on", Jit::On), ("off", Jit::Off), ("eager", Jit::Eager)];

#[derive(Args, Clone, Copy, Debug, Default)]
pub struct JitOptions {
    /// When to compile to machine code: once hot, never, or almost at once, for testing
    #[arg(long, value_name = "WHEN", default_value = "on", value_parser = one_of(MODES))]
    jit: Jit,
    /// Print what is compiled, inlined, dropped and abandoned, and why, on standard error
    #[arg(long)]
    jit_log: bool,
    /// List the machine code in /tmp/perf-PID.map, where perf looks for its names
    #[arg(long)]
    perf_map: bool,
}

impl JitOptions {
    pub fn apply(self, builder: Builder) -> Builder {
        let builder = builder.jit(self.jit);
        if self.jit_log || self.perf_map {
            builder.on_jit_event(move |event| self.report(event))
        } else {
            builder
        }
    }

    /// The word that `--jit` was given, unless it is the default.
    pub fn unusual_mode(self) -> Option<&'static str> {
        MODES.iter().find(|(_, mode)| *mode == self.jit && *mode != Jit::default()).map(|it| it.0)
    }

    pub fn is_eager(self) -> bool {
        self.jit == Jit::Eager
    }

    fn report(self, event: &JitEvent) {
        let mut errors = std::io::stderr();
        if self.jit_log {
            let _ = writeln!(errors, "{event}");
        }
        if let (true, JitEvent::Compiled { place, addresses, .. }) = (self.perf_map, event) {
            let path = format!("/tmp/perf-{}.map", std::process::id());
            let line = format!("{:x} {:x} {place}\n", addresses.start, addresses.len());
            let map = OpenOptions::new().create(true).append(true).open(&path);
            if let Err(error) = map.and_then(|mut map| map.write_all(line.as_bytes())) {
                let _ = writeln!(errors, "upvale: cannot write {path}: {error}");
            }
        }
    }
}
