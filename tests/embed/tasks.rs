//! Pausing and resuming.

use crate::stressed;
use std::cell::Cell;
use std::sync::mpsc;
use std::task::Poll;
use upvale::{Context, Error, Function, Limit, Result, Task, Vm};

const SORT: &str = "Array.from({ length: 200 }, (_, i) => i * 7 % 200)
    .sort((a, b) => via(() => [a - b][0])).every((n, i) => n === i)";

fn sorting(mut vm: Vm) -> Task<bool> {
    vm.define("via", |vm: &mut Context, inner: Function| vm.call::<f64>(&inner, ())).unwrap();
    vm.start(|vm| vm.eval(SORT))
}

/// The result, and the slices that it took.
fn finish<T>(task: &mut Task<T>, slice: u64) -> (Result<T>, u64) {
    let attempt = |count| match task.resume(slice) {
        Poll::Ready(result) => Some((result, count)),
        Poll::Pending => None,
    };
    (1..).find_map(attempt).unwrap()
}

#[test]
fn a_task_pauses_inside_builtins_and_host_functions() {
    for vm in [Vm::new(), stressed()] {
        let mut task = sorting(vm);
        let (is_sorted, slices) = finish(&mut task, 50);
        assert!(is_sorted.unwrap());
        let expected = task.into_vm().fuel_spent() / 50;
        assert!((expected / 2..=expected + 2).contains(&slices), "{slices} for {expected}");
    }
}

#[test]
fn interleaved_tasks_keep_their_counts_apart() {
    let churn = || {
        let source = "let kept; for (let i = 0; i < 60000; i++) kept = [i, i, {}]";
        Vm::builder().pause_target(None).build().start(|vm| vm.eval::<()>(source))
    };
    let live_bytes = |mut task: Task<()>| {
        finish(&mut task, 1_000).0.unwrap();
        let mut vm = task.into_vm();
        vm.collect().unwrap();
        vm.stats().bytes
    };
    let mut tasks = [churn(), churn()];
    for turn in 0..100 {
        assert!(tasks[turn % 2].resume(1_000).is_pending());
    }
    assert_eq!(tasks.map(live_bytes), [live_bytes(churn()); 2]);
}

#[test]
fn a_stopped_task_runs_no_handler_and_gives_back_its_vm() -> Result<()> {
    let source = "var ran = false; try { [1].map(() => { for (;;); }) } finally { ran = true }";
    let mut task = Vm::new().start(|vm| vm.eval::<()>(source));
    assert!(task.resume(1_000).is_pending());
    assert!(!task.into_vm().eval::<bool>("ran")?);
    assert_eq!(sorting(Vm::new()).into_vm().eval::<u8>("1")?, 1);
    Ok(())
}

#[test]
fn the_fuel_limit_covers_all_slices() {
    let mut task = Vm::builder().fuel(1_000).build().start(|vm| vm.eval::<()>("for (;;);"));
    let (result, slices) = finish(&mut task, 100);
    assert_eq!((result.unwrap_err().limit(), slices), (Some(Limit::Fuel), 10));
}

#[test]
fn a_task_pauses_deep_in_spare_stacks() {
    let source = "const down = n => n ? [n - 1].map(down)[0] + 1 : 0; down(1500)";
    let mut task = Vm::new().start(|vm| vm.eval::<u32>(source));
    while task.resume(100).map(|depth| assert_eq!(depth.unwrap(), 1500)).is_pending() {
        assert_eq!(Vm::new().eval::<u32>("[1].map(n => n + 1)[0]").unwrap(), 2);
    }
}

#[test]
fn a_task_may_capture_much() {
    let table = [7_u8; 4096];
    let mut task = Vm::new().start(move |_| Ok(table));
    assert_eq!(finish(&mut task, 1).0.unwrap(), table);
}

/// Linux allows 65,000 mappings, and before 6.13 each stack takes two.
#[test]
fn tasks_past_what_the_system_allows_are_an_error() {
    let tasks = (0..33_000).map(|_| {
        let mut task = Vm::new().start(|vm| vm.spend(100));
        let outcome = task.resume(1);
        assert!(matches!(outcome, Poll::Pending | Poll::Ready(Err(Error::NoStack(_)))));
        task
    });
    assert!(tasks.collect::<Vec<_>>()[0].resume(1_000).is_ready());
}

#[test]
fn a_vm_works_in_the_destructor_of_a_thread_local() {
    struct Last(mpsc::Sender<u32>);
    impl Drop for Last {
        fn drop(&mut self) {
            self.0.send(use_every_thread_local().unwrap()).unwrap();
        }
    }
    fn use_every_thread_local() -> Result<u32> {
        let mut vm = Vm::new();
        let count: Function = vm.eval(
            "var long = Array(5000).fill({}), key = {}, weak = new WeakMap([[key, {}]]), next = {};
            weak.set(next, {}).set(key, next); next = null; new Date().toString(); it => it.name.length + long.length",
        )?;
        vm.collect()?;
        finish(&mut vm.start(move |vm| vm.call(&count, (&count,))), 10).0
    }
    thread_local!(static LAST: Cell<Option<Last>> = const { Cell::new(None) });
    let (sender, receiver) = mpsc::channel();
    // Destructors run newest first, so the VM's own thread-locals are gone before this one.
    std::thread::spawn(|| (LAST.set(Some(Last(sender))), use_every_thread_local().unwrap()));
    assert_eq!(receiver.recv(), Ok(5000));
}
