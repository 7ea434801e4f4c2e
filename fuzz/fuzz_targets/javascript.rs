//! Any JavaScript source, under limits: it may fail in any way, but must leave the VM sound.
#![no_main]

use upvale::{Policy, Schedule, Vm};

const MAX_MEMORY: usize = 16 << 20;
const FUEL: u64 = 20_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the settings, so that any script can seed the corpus as it is.
    let mut vm = Vm::builder()
        .closures(Policy::ALL[bytes.len() % Policy::ALL.len()])
        .gc_schedule(Schedule::Random(bytes.len() as u64))
        .max_memory(MAX_MEMORY)
        .fuel(FUEL)
        .seed(0)
        .shell_globals()
        .console(|_, _| Ok(()))
        .build();
    let source = String::from_utf8_lossy(bytes);
    _ = vm.run("fuzz.js", &source).and_then(|()| vm.run_event_loop());
    vm.collect().expect("the VM is still usable");
});
