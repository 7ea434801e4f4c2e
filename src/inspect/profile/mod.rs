//! Where a program spends its time, and where it allocates.
//!
//! Both profilers look at the VM's stack when it polls its limits, so they see every tier alike, and
//! a VM that is not profiled pays nothing. They change neither the fuel spent nor what is alive.
//!
//! ```
//! let mut vm = upvale::Vm::new();
//! vm.start_heap_profile(None);
//! vm.run("rows.js", "function row() { return new Array(500).fill(0) }\nfor (let i = 0; i < 200; i++) row()")?;
//! let profile = vm.stop_heap_profile().unwrap();
//! assert_eq!(profile.sites()[0].0.function_name, "row");
//! # Ok::<(), upvale::Error>(())
//! ```

mod allocation;
mod cpu;
pub(crate) mod sampler;
mod sites;
mod tree;

pub use allocation::HeapProfile;
pub use cpu::CpuProfile;
#[cfg(feature = "inspector")]
pub(crate) use cpu::EXACT_MICROS;
pub use tree::CallFrame;
