//! Crossing between Rust and script, in both engines, on the system allocator.

use serde::{Deserialize, Serialize};
use std::time::Instant;
use upvale::{Function, Vm};

const ROUNDS: usize = 9;
const CALLS: i32 = 200_000;
const ADD: &str = "(a, b) => a + b";
const CALL_HOST: &str =
    "n => { let sum = 0; for (let i = 0; i < n; i++) sum = add(sum, 1); return sum }";
const ECHO: &str = "order => order";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Order {
    id: u32,
    customer: String,
    items: Vec<Item>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Item {
    sku: String,
    count: u32,
    price: f64,
}

/// Prints the best of several rounds, taken in turn. Each closure does `count` operations.
fn row(name: &str, count: i32, mut ours: impl FnMut(i32), mut theirs: impl FnMut(i32)) {
    let time = |work: &mut dyn FnMut(i32)| {
        let start = Instant::now();
        work(count);
        start.elapsed().as_secs_f64() * 1e9 / f64::from(count)
    };
    let rounds = (0..ROUNDS).map(|_| (time(&mut ours), time(&mut theirs)));
    let (ours, theirs) = rounds.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap();
    print_row(&format!("{name}, ns"), ours, theirs);
}

fn print_row(name: &str, ours: f64, theirs: f64) {
    println!("| {name} | {ours:.0} | {theirs:.0} | {:.2} |", ours / theirs);
}

fn started_upvale() -> Vm {
    let mut vm = Vm::new();
    assert_eq!(vm.eval::<i32>("1 + 1").unwrap(), 2);
    vm
}

fn started_quickjs() -> rquickjs::Context {
    let context = rquickjs::Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
    context.with(|js| assert_eq!(js.eval::<i32, _>("1 + 1").unwrap(), 2));
    context
}

pub fn compare() {
    println!("| work | upvale | rquickjs | ratio |\n| --- | --- | --- | --- |");
    row(
        "make a VM, evaluate `1 + 1`, drop it",
        500,
        |count| (0..count).for_each(|_| drop(started_upvale())),
        |count| (0..count).for_each(|_| drop(started_quickjs())),
    );
    let (mut vm, context) = (started_upvale(), started_quickjs());
    let their_bytes = context.runtime().memory_usage().malloc_size;
    print_row("that VM, bytes", vm.stats().bytes as f64, their_bytes as f64);

    context.with(|js| {
        let add = |a: i32, b: i32| a + b;
        vm.define("add", add).unwrap();
        js.globals().set("add", rquickjs::Function::new(js.clone(), add)).unwrap();
        let [add, call_host, echo] = [ADD, CALL_HOST, ECHO].map(|source| {
            (
                vm.eval::<Function>(source).unwrap(),
                js.eval::<rquickjs::Function, _>(source).unwrap(),
            )
        });
        row(
            "call script from Rust",
            CALLS,
            |count| {
                assert_eq!((0..count).fold(0, |sum, _| vm.call(&add.0, (sum, 1)).unwrap()), count)
            },
            |count| assert_eq!((0..count).fold(0, |sum, _| add.1.call((sum, 1)).unwrap()), count),
        );
        row(
            "call Rust from script",
            CALLS,
            |count| assert_eq!(vm.call::<i32>(&call_host.0, (count,)).unwrap(), count),
            |count| assert_eq!(call_host.1.call::<_, i32>((count,)).unwrap(), count),
        );

        let item = |count| Item { sku: format!("sku-{count}"), count, price: 1.5 };
        let order = Order { id: 7, customer: "a shop".into(), items: (0..10).map(item).collect() };
        let theirs = || {
            let value = rquickjs_serde::to_value(js.clone(), &order).unwrap();
            rquickjs_serde::from_value::<Order>(echo.1.call((value,)).unwrap()).unwrap()
        };
        row(
            "serde round trip of an order with 10 items",
            5_000,
            |count| {
                (0..count)
                    .for_each(|_| assert_eq!(vm.call::<Order>(&echo.0, (&order,)).unwrap(), order))
            },
            |count| (0..count).for_each(|_| assert_eq!(theirs(), order)),
        );
    });
}
