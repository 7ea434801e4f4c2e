//! A thousand scripts share one thread. Each gets the same slice of fuel in turn, so the endless
//! ones hold up nobody.

use std::collections::VecDeque;
use std::task::Poll;
use upvale::{Result, Vm};

const WORK: &str = "
    while (id % 100 === 0);
    Array.from({ length: id % 200 + 1 }, (_, i) => i * 7919 % 101).sort((a, b) => b - a)[0]";

fn main() -> Result<()> {
    let script = Vm::new().compile("work.js", WORK)?;
    let mut queue = VecDeque::new();
    for id in 0..1_000 {
        let mut vm = Vm::builder().max_memory(1 << 20).fuel(100_000).build();
        vm.set_global("id", id)?;
        let script = script.clone();
        queue.push_back(vm.start(move |vm| vm.execute::<u32>(&script)));
    }

    let (mut slices, mut finished, mut stopped) = (0, 0, 0);
    while let Some(mut task) = queue.pop_front() {
        slices += 1;
        match task.resume(500) {
            Poll::Pending => queue.push_back(task),
            Poll::Ready(Ok(_)) => finished += 1,
            Poll::Ready(Err(error)) if error.limit().is_some() => stopped += 1,
            Poll::Ready(Err(error)) => return Err(error),
        }
    }
    println!("{finished} finished and {stopped} ran out of fuel, in {slices} slices");
    Ok(())
}
