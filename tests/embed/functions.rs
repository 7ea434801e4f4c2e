//! Rust closures that scripts call.

use crate::{recorded, stressed};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use upvale::{Context, Error, Function, Limit, Rest, Result, This, Value, Vm};

#[test]
fn parameters_are_converted() -> Result<()> {
    let mut vm = stressed();
    vm.define("pad", |text: String, width: Option<usize>| {
        format!("{text:>0$}", width.unwrap_or(3))
    })?;
    vm.define("join", |This(glue): This<String>, Rest(parts): Rest<String>| parts.join(&glue))?;
    assert_eq!(vm.eval::<String>("join.call('|', pad('a'), pad('b', 2), pad.name)")?, "  a| b|pad");
    let wrong = vm.eval::<()>("pad('a', 'wide')").unwrap_err().to_string();
    assert!(wrong.starts_with("TypeError: argument 2: invalid type"), "{wrong}");
    Ok(())
}

#[test]
fn every_kind_of_error_is_thrown() -> Result<()> {
    let mut vm = stressed();
    vm.define("parse", |text: String| text.parse::<u8>())?;
    vm.define("check", |is_fine: bool| if is_fine { Ok(1) } else { Err("refused") })?;
    vm.define("fail", || -> Result<()> { Err(Error::host("down")) })?;
    let source = "[() => parse('x'), () => check(false), () => check(true), fail]
        .map(call => { try { return String(call()) } catch (error) { return error.message } })";
    assert_eq!(
        vm.eval::<Vec<String>>(source)?,
        ["invalid digit found in string", "refused", "1", "down"]
    );
    Ok(())
}

#[test]
fn an_exception_passes_through_the_host_unchanged() -> Result<()> {
    let mut vm = stressed();
    vm.define("via", |vm: &mut Context, inner: Function| vm.call::<Value>(&inner, ()))?;
    assert!(
        vm.eval::<bool>("const it = {}; try { via(() => { throw it }) } catch (e) { e === it }")?
    );
    Ok(())
}

#[test]
fn recursion_through_the_host_is_deep_and_bounded() -> Result<()> {
    let mut vm = Vm::new();
    let calls = Cell::new(0);
    vm.define("via", move |vm: &mut Context, inner: Function, depth: u32| {
        calls.set(calls.get() + 1);
        vm.call::<()>(&inner, (depth,)).map(|()| calls.get())
    })?;
    assert_eq!(vm.eval::<u32>("const down = n => n && via(down, n - 1); down(1000)")?, 1000);
    assert_eq!(vm.eval::<()>("down(1e9)").unwrap_err().exception().unwrap().name, "RangeError");
    Ok(())
}

#[test]
fn a_host_function_cannot_swallow_a_stop() -> Result<()> {
    let mut vm = Vm::builder().fuel(10_000).build();
    vm.define("shield", |vm: &mut Context, inner: Function| _ = vm.call::<()>(&inner, ()))?;
    let stopped = vm.eval::<()>("shield(() => { for (;;); }); globalThis.after = true");
    assert_eq!(stopped.unwrap_err().limit(), Some(Limit::Fuel));
    assert_eq!(vm.global::<Option<bool>>("after")?, None);
    Ok(())
}

#[test]
fn a_panic_reaches_the_host_and_the_vm_goes_on() -> Result<()> {
    let mut vm = stressed();
    vm.define("crash", || -> u8 { panic!("on purpose") })?;
    vm.define("via", |vm: &mut Context, inner: Function| vm.call::<()>(&inner, ()))?;
    let source =
        "var ran = false; try { via(() => [1].map(() => crash())) } finally { ran = true }";
    let panic = catch_unwind(AssertUnwindSafe(|| vm.eval::<()>(source))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"on purpose"));
    assert!(!vm.eval::<bool>("ran")?);
    Ok(())
}

#[test]
fn any_other_panic_poisons_the_vm() {
    let mut vm = Vm::builder().console(|_, _| panic!("on purpose")).build();
    assert!(catch_unwind(AssertUnwindSafe(|| vm.eval::<()>("console.log(1)"))).is_err());
    assert!(matches!(vm.eval::<()>("1"), Err(Error::Poisoned)));
}

#[test]
fn the_host_controls_the_console_the_clock_and_chance() -> Result<()> {
    let run = || {
        let (mut vm, lines) = recorded(Vm::builder().seed(7).clock(|| Duration::from_secs(86_400)));
        vm.eval::<()>("console.log(new Date()); console.log(Math.random())")?;
        Ok::<_, Error>(lines.lock().unwrap().clone())
    };
    assert_eq!(run()?, run()?);
    assert_eq!(run()?[0], "1970-01-02T00:00:00.000Z");
    Ok(())
}
