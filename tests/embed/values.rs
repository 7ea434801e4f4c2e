//! Data and handles crossing between Rust and script.

use crate::stressed;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use upvale::{Bytes, Error, Function, Limit, Result, Value, Vm};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(f64),
    Line(i32, i32),
    Box { width: u8 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Drawing {
    title: String,
    shapes: Vec<Shape>,
    layers: BTreeMap<u32, char>,
    note: Option<bool>,
    id: u64,
}

fn drawing() -> Drawing {
    let shapes = vec![Shape::Dot, Shape::Circle(0.5), Shape::Line(-1, 2), Shape::Box { width: 3 }];
    Drawing { title: "é😀".into(), shapes, layers: [(7, 'x')].into(), note: None, id: 1 << 40 }
}

#[test]
fn data_crosses_in_the_shapes_of_json() -> Result<()> {
    let mut vm = stressed();
    vm.set_global("drawing", drawing())?;
    assert_eq!(vm.global::<Drawing>("drawing")?, drawing());
    assert_eq!(vm.global::<serde_json::Value>("drawing")?, json!(drawing()));
    Ok(())
}

#[test]
fn wide_integers_stay_exact() -> Result<()> {
    let mut vm = Vm::new();
    let echo: Function = vm.eval("x => [typeof x, x]")?;
    assert_eq!(vm.call::<(String, u64)>(&echo, (u64::MAX,))?, ("bigint".into(), u64::MAX));
    assert_eq!(vm.call::<(String, i128)>(&echo, (i128::MIN,))?, ("bigint".into(), i128::MIN));
    assert_eq!(vm.call::<(String, i64)>(&echo, (1_i64 << 52,))?, ("number".into(), 1 << 52));
    assert!(vm.eval::<i32>("1.5").is_err() && vm.eval::<u8>("256").is_err());
    assert!(vm.eval::<f64>("-0")?.is_sign_negative());
    Ok(())
}

#[test]
fn collections_and_bytes_are_read() -> Result<()> {
    let mut vm = stressed();
    assert_eq!(vm.eval::<BTreeSet<u8>>("new Set([2, 1])")?, [1, 2].into());
    assert_eq!(
        vm.eval::<BTreeMap<(u8, u8), bool>>("new Map([[[1, 2], true]])")?,
        [((1, 2), true)].into()
    );
    assert_eq!(vm.eval::<Vec<f32>>("new Float32Array([0.5])")?, [0.5]);
    vm.set_global("bytes", Bytes(vec![1, 2]))?;
    assert!(vm.eval::<bool>("bytes instanceof Uint8Array")?);
    assert_eq!(vm.eval::<Bytes>("bytes.buffer")?.0, [1, 2]);
    Ok(())
}

#[test]
fn a_key_named_proto_is_an_own_property() -> Result<()> {
    let mut vm = Vm::new();
    vm.set_global("given", json!({ "__proto__": { "admin": true } }))?;
    assert_eq!(vm.eval::<Option<bool>>("given.admin")?, None);
    Ok(())
}

#[test]
fn a_conversion_error_has_its_path() {
    let source = "({ title: '', shapes: ['Dot', { Box: { width: -1 } }] })";
    let Err(Error::Conversion { path, .. }) = Vm::new().eval::<Drawing>(source) else { panic!() };
    assert_eq!(path, "shapes[1].Box.width");
}

#[test]
fn a_handle_in_a_struct_keeps_its_identity() -> Result<()> {
    #[derive(Serialize, Deserialize)]
    struct Plugin {
        state: Value,
        hooks: Vec<Function>,
    }
    let mut vm = stressed();
    let plugin: Plugin = vm.eval("var state = {}; ({ state, hooks: [p => p.state === state] })")?;
    assert!(vm.call::<bool>(&plugin.hooks[0], (&plugin,))?);
    assert!(serde_json::to_string(&plugin).is_err());
    assert!(serde_json::from_str::<Value>("1").is_err());
    assert!(matches!(Vm::new().call::<()>(&plugin.hooks[0], ()), Err(Error::WrongVm)));
    assert!(matches!(Vm::new().set_global("plugin", &plugin), Err(Error::WrongVm)));
    Ok(())
}

#[test]
fn a_handle_lets_go_when_its_last_clone_is_dropped() -> Result<()> {
    let mut vm = Vm::new();
    let first: Value =
        vm.eval("var weak; (() => { const it = {}; weak = new WeakRef(it); return it })()")?;
    let second = first.clone();
    let mut is_alive = || {
        vm.run_jobs()?;
        vm.collect()?;
        vm.eval::<bool>("weak.deref() !== undefined")
    };
    drop(first);
    assert!(is_alive()?);
    std::thread::spawn(|| drop(second)).join().unwrap();
    assert!(!is_alive()?);
    Ok(())
}

#[test]
fn a_hostile_value_cannot_exhaust_the_host() {
    let mut vm = Vm::builder().max_memory(4 << 20).build();
    let mut read = |source| vm.eval::<serde_json::Value>(source).unwrap_err();
    assert_eq!(read("new Array(2 ** 32 - 1)").limit(), Some(Limit::Memory));
    let doubling = "var dag = []; for (let i = 0; i < 60; i++) dag = [dag, dag]; dag";
    assert_eq!(read(doubling).limit(), Some(Limit::Memory));
    assert!(read("var ring = []; ring[0] = ring; ring").to_string().contains("circular"));
    assert_eq!(read("({ get x() { throw new RangeError('no') } })").to_string(), "RangeError: no");
}

#[test]
fn globals_include_lexical_declarations() -> Result<()> {
    let mut vm = Vm::new();
    let get: Function = vm.eval("let level = 1; const fixed = 2; () => level")?;
    assert_eq!(vm.call::<u8>(&get, ())?, 1);
    vm.set_global("level", 5)?;
    assert_eq!(vm.call::<u8>(&get, ())?, 5);
    assert!(vm.set_global("fixed", 3).is_err());
    assert_eq!(vm.global::<Option<u8>>("missing")?, None);
    Ok(())
}

#[test]
fn an_exception_says_what_and_where() {
    let source = "function inner() {\n  throw new RangeError('bad', { cause: 7 });\n}\ninner();";
    let error = Vm::new().run("plugin.js", source).unwrap_err();
    let thrown = error.exception().unwrap();
    assert_eq!((thrown.name.as_str(), thrown.message.as_str()), ("RangeError", "bad"));
    assert_eq!(thrown.cause.as_ref().unwrap().message, "7");
    let frames: Vec<_> =
        thrown.frames.iter().map(|at| (at.function(), at.file(), at.line())).collect();
    assert_eq!(frames, [("inner", "plugin.js", 2), ("", "plugin.js", 4)]);

    let error = Vm::new().run("typo.js", "\nlet é = ;").unwrap_err();
    assert_eq!(error.exception().unwrap().site.as_ref().unwrap().to_string(), "typo.js:2:9");
}
