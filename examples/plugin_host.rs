//! An editor that loads untrusted plugins, each in a VM of its own, and survives the bad ones.

use serde::Deserialize;
use std::time::Duration;
use upvale::{Class, Function, Result, Vm};

const PLUGINS: [&str; 4] = [
    "({ name: 'shout', onSave: file => { file.text = file.text.toUpperCase() } })",
    "({ name: 'spin', onSave() { try { for (;;); } catch { /* never runs */ } } })",
    "({ name: 'hoard', onSave() { for (let all; ; ) all = [all, new ArrayBuffer(1e5)] } })",
    "({ name: 'sign', onSave: file => file.append('\\n-- ' + author()) })",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    name: String,
    on_save: Function,
}

struct File(String);

fn load(source: &str) -> Result<(Vm, Manifest)> {
    let mut vm = Vm::builder().max_memory(4 << 20).timeout(Duration::from_millis(100)).build();
    vm.define("author", || "the editor")?;
    vm.define_class(
        Class::<File>::new("File")
            .getter("text", |file: &File| file.0.clone())
            .setter("text", |file: &mut File, text: String| file.0 = text)
            .method("append", |file: &mut File, more: String| file.0 += &more),
    )?;
    let manifest = vm.eval_named("plugin.js", source)?;
    Ok((vm, manifest))
}

fn main() -> Result<()> {
    let mut text = "hello".to_owned();
    for source in PLUGINS {
        let (mut vm, plugin) = load(source)?;
        let file = vm.instance(File(text.clone()))?;
        match vm.call::<()>(&plugin.on_save, (&file,)) {
            Ok(()) => text = file.with(&mut vm, |file| file.0.clone())?,
            Err(error) => println!("skipped {}: {error}", plugin.name),
        }
    }
    println!("{text}");
    Ok(())
}
