//! Asynchronous host functions.

use crate::stressed;
use std::time::Duration;
use upvale::{Error, Limit, Result, Value, Vm};

async fn echo_after(millis: u64) -> Result<u64> {
    tokio::time::sleep(Duration::from_millis(millis)).await;
    if millis == 13 { Err(Error::host("unlucky")) } else { Ok(millis) }
}

async fn outcome(mut vm: Vm, source: &str) -> Result<Vec<String>> {
    vm.define_async("echo", echo_after)?;
    vm.define_async("now", || async {})?;
    let promise: Value = vm.eval(source)?;
    vm.resolve(&promise).await
}

#[tokio::test]
async fn calls_and_timers_run_side_by_side() {
    let source = "Promise.all([echo(20), echo(13).catch(error => error.message),
        new Promise(done => setTimeout(() => done(echo(1)), 5))]).then(all => all.map(String))";
    let spawned = tokio::spawn(outcome(stressed(), source));
    assert_eq!(spawned.await.unwrap().unwrap(), ["20", "unlucky", "1"]);
}

#[tokio::test]
async fn a_rejection_and_a_promise_that_hangs_are_errors() {
    assert_eq!(outcome(Vm::new(), "echo(13)").await.unwrap_err().to_string(), "Error: unlucky");
    assert!(matches!(outcome(Vm::new(), "new Promise(() => {})").await, Err(Error::Unsettled)));
}

#[tokio::test]
async fn limits_cover_the_whole_wait() {
    let limit = async |vm, source| outcome(vm, source).await.unwrap_err().limit().unwrap();
    let endless = "(async () => { for (;;) await now() })()";
    assert_eq!(limit(Vm::builder().fuel(5_000).build(), endless).await, Limit::Fuel);
    let hurried = Vm::builder().timeout(Duration::from_millis(200)).build();
    assert_eq!(limit(hurried, "echo(1e9)").await, Limit::Timeout);
    let small = Vm::builder().max_memory(1 << 20).build();
    assert_eq!(limit(small, "for (;;) echo(1e9)").await, Limit::Memory);

    let mut vm = Vm::new();
    let handle = vm.interrupt_handle();
    tokio::spawn(async move { handle.interrupt() });
    assert_eq!(limit(vm, "echo(1e9)").await, Limit::Interrupt);
}
