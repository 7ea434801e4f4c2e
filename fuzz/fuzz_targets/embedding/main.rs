//! Sequences of embedding calls on two VMs. A script's call of `step()` makes the next call from
//! inside it, so calls nest, and a task can pause anywhere among them.
#![no_main]

mod calls;
mod data;
mod host;
mod world;

libfuzzer_sys::fuzz_target!(|steps: Vec<world::Step>| world::run(steps));
