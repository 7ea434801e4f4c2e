//! Asynchronous host functions.

use crate::{recorded, stressed};
use futures_util::{StreamExt, TryStreamExt, stream};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use upvale::{AsyncContext, Context, Error, Exception, Function, Limit, Result, Value, Vm};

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

#[tokio::test]
async fn a_stray_rejection_fails_no_other_promise() -> Result<()> {
    let (mut vm, lines) = recorded(Vm::builder());
    for turn in 0..20 {
        let promise: Value =
            vm.eval(&format!("Promise.reject({turn}); Promise.resolve('fine')"))?;
        assert_eq!(vm.resolve::<String>(&promise).await?, "fine");
    }
    assert_eq!(lines.lock().unwrap().last().unwrap(), "Uncaught (in promise) 3");
    assert_eq!(vm.run_jobs().unwrap_err().to_string(), "Unhandled promise rejection: 4");
    assert_eq!(vm.take_unhandled_rejections()?.len(), 15);
    vm.run_jobs()
}

#[test]
fn the_host_can_handle_rejections_apart() -> Result<()> {
    let (sender, receiver) = mpsc::channel();
    let report = move |reason: Exception| sender.send(reason.message).unwrap();
    let mut vm = Vm::builder().on_unhandled_rejection(report).build();
    vm.eval::<()>(
        "Promise.reject(new Error('a')); setTimeout(async () => { throw new Error('b') })",
    )?;
    vm.run_event_loop()?;
    assert_eq!(receiver.try_iter().collect::<Vec<_>>(), ["a", "b"]);
    Ok(())
}

#[tokio::test]
async fn a_blocking_wait_names_the_future_that_it_cannot_poll() -> Result<()> {
    let mut vm = Vm::new();
    vm.define_async("echo", echo_after)?;
    let waited = vm.eval_module::<()>("main", "globalThis.got = await echo(1)");
    for error in [waited.unwrap_err(), vm.run_event_loop().unwrap_err()] {
        assert!(matches!(error, Error::NeedsAsync(name) if name == "echo"));
    }
    vm.run_async().await?;
    assert_eq!(vm.global::<u8>("got")?, 1);
    Ok(())
}

#[tokio::test]
async fn a_promise_is_settled_from_another_thread() -> Result<()> {
    let mut vm = stressed();
    vm.define("later", |vm: &mut Context, how: u8| {
        let (promise, resolver) = vm.promise()?;
        std::thread::spawn(move || match how {
            0 => resolver.resolve("done"),
            1 => resolver.reject(Error::host("failed")),
            _ => drop(resolver),
        });
        Ok::<_, Error>(promise)
    })?;
    let source = "Promise.all([0, 1, 2].map(how => later(how).catch(error => error.message)))";
    let expected = ["done", "failed", "the host gave up on this promise"];
    let [first, second]: [Value; 2] = [vm.eval(source)?, vm.eval(source)?];
    assert_eq!(vm.wait_for::<[String; 3]>(&first)?, expected);
    assert_eq!(vm.resolve::<[String; 3]>(&second).await?, expected);
    Ok(())
}

#[test]
fn a_limit_ends_the_wait_for_the_host() -> Result<()> {
    let mut vm = Vm::builder().timeout(Duration::from_millis(50)).build();
    let (promise, resolver) = vm.promise()?;
    assert_eq!(vm.run_event_loop().unwrap_err().limit(), Some(Limit::Timeout));
    assert!(resolver.is_cancelled());
    resolver.resolve(1);
    assert!(matches!(vm.wait_for::<u8>(&promise), Err(Error::Unsettled)));
    Ok(())
}

#[tokio::test]
async fn a_future_awaits_the_scripts_callbacks() -> Result<()> {
    let mut vm = stressed();
    vm.define_async("retry", |vm: AsyncContext, attempt: Function| async move {
        let first = vm.call::<String>(&attempt, (1,)).await.unwrap_err();
        tokio::task::yield_now().await;
        let second: String = vm.call(&attempt, (2,)).await?;
        let third = vm.call::<String>(&attempt, (3,)).await;
        vm.with(move |vm| vm.set_global("seen", format!("{first}, {second}"))).await?;
        third
    })?;
    let source = "const mine = new Error('third');
        retry(n => n == 1 ? null.x : n == 2 ? new Promise(done => setTimeout(done, 1, 'ok')) : Promise.reject(mine))
            .catch(error => [error === mine, seen.split(':')[0], seen.slice(-2)].join())";
    let promise: Value = vm.eval(source)?;
    assert_eq!(vm.resolve::<String>(&promise).await?, "true,TypeError,ok");
    Ok(())
}

#[tokio::test]
async fn a_stream_is_served_in_order_and_dropped_when_left() -> Result<()> {
    let (mut vm, witness) = (stressed(), Arc::new(()));
    let held = witness.clone();
    let delays = stream::iter([9, 1, 13, 2, 3]).then(move |delay| (&held, echo_after(delay)).1);
    let iterator = vm.async_iterator(delays)?;
    vm.set_global("delays", iterator)?;
    let source = "(async () => {
        const seen = (await Promise.all([delays.next(), delays.next()])).map(step => step.value);
        await delays.next().catch(error => seen.push(error.message));
        for await (const delay of delays) { seen.push(delay); break }
        return [...seen, (await delays.next()).done].join() })()";
    let promise: Value = vm.eval(source)?;
    assert_eq!(vm.resolve::<String>(&promise).await?, "9,1,unlucky,2,true");
    assert_eq!(Arc::strong_count(&witness), 1);
    Ok(())
}

#[tokio::test]
async fn an_async_iterable_is_a_stream() -> Result<()> {
    let mut vm = stressed();
    vm.eval::<()>("var closed = 0; async function* count() { try { for (let i = 0; ; i++) yield i } finally { closed++ } }")?;
    vm.define_async("sum", |vm: AsyncContext, terms: Value| async move {
        vm.stream::<u32>(&terms).await?.take(4).try_fold(0, async |sum, it| Ok(sum + it)).await
    })?;
    let (promise, counter): (Value, Value) = vm.eval("[sum(count()), count()]")?;
    assert_eq!(vm.resolve::<u32>(&promise).await?, 6);
    assert_eq!(vm.stream::<u8>(&counter)?.take(2).try_collect::<Vec<_>>().await?, [0, 1]);
    vm.run_async().await?;
    assert_eq!(vm.global::<u8>("closed")?, 2);

    let mixed: Value = vm.eval("[1, 'two', 3]")?;
    let items: Vec<_> = vm.stream::<u8>(&mixed)?.map(|item| item.ok()).collect().await;
    assert_eq!(items, [Some(1), None]);
    Ok(())
}
