//! Runs a script as a host that tunes nothing would: with Cargo's default release profile, the
//! system allocator and the VM's defaults. Give it to the benchmark as `UPVALE`.

#[cfg(feature = "tuned")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("expected a script")?;
    let mut vm = upvale::Vm::new();
    #[cfg(feature = "tuned")]
    vm.set_pause_target(None);
    vm.run(&path, &std::fs::read_to_string(&path)?)?;
    Ok(vm.run_event_loop()?)
}
