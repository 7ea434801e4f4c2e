//! An editor that runs untrusted plugins, each in a VM of its own, and survives the bad ones.
//!
//! Everything that a plugin can reach is defined here in Rust, once, and frozen in an image.

use futures_util::{TryStreamExt, stream};
use std::collections::BTreeMap;
use std::time::Duration;
use upvale::{AsyncContext, Buffer, Class, Context, ErrorClass, Function, HostModule, Image};
use upvale::{Error, Instance, Result, Symbol, This, Value, Vm};

/// Each exports an async generator, which is given the document and yields notes for the user.
const PLUGINS: [(&str, &str); 6] = [
    (
        "shout.ts",
        "export default async function* (document: Iterable<string> & { [key: string]: any }) {
            using open = document;
            open.onChange((text: string) => console.log(`${open} is now ${text.length} long`));
            open.text = [...open].map(line => line.toUpperCase()).join('\\n');
            yield `${await open.countWords()} words`;
        }",
    ),
    (
        "checksum.js",
        "import { read, scramble } from 'host:files';
        export default async function* () { const key = read('key.bin'); scramble(key); yield key.toHex() }",
    ),
    (
        "spell.js",
        "import { ask, filter, suggestions } from 'host:editor';
        export default async function* () {
            for await (const word of suggestions()) yield `try ${word}`;
            yield `kept ${await filter(['a', 'bc'], async word => word.length > 1)}`;
            yield `the user said ${await ask('Go on?')}`;
        }",
    ),
    ("snoop.js", "import { read } from 'host:files'; export default async function* () { read('secret') }"),
    ("spin.js", "export default async function* () { try { for (;;); } catch { /* never runs */ } }"),
    ("hoard.js", "export default async function* () { for (let all; ; ) all = [all, new ArrayBuffer(1e5)] }"),
];

/// The files that one plugin may read.
struct Files(BTreeMap<&'static str, Vec<u8>>);

#[derive(Debug, thiserror::Error)]
#[error("there is no file named {0}")]
struct NoFile(String);

struct Document {
    text: String,
    listeners: Vec<Function>,
}

fn set_text(
    vm: &mut Context,
    This(document): This<Instance<Document>>,
    text: String,
) -> Result<()> {
    let listeners = document.with(vm, |document| {
        document.text.clone_from(&text);
        document.listeners.clone()
    })?;
    listeners.iter().try_for_each(|listener| vm.call(listener, (&text,)))
}

fn document_class() -> Class<Document> {
    Class::<Document>::new("Document")
        .to_string_tag("Document")
        .getter("text", |document: &Document| document.text.clone())
        .setter("text", set_text)
        .iterator(|document: &Document| document.text.lines().map(String::from).collect::<Vec<_>>())
        .async_method("countWords", |document: &Document| {
            std::future::ready(document.text.split_whitespace().count())
        })
        .method("onChange", |document: &mut Document, listener: Function| {
            document.listeners.push(listener)
        })
        .method(Symbol::Dispose, |document: &mut Document| document.listeners.clear())
        .trace(|document, tracer| tracer.handles(&document.listeners))
}

fn files_module() -> HostModule {
    HostModule::new("host:files")
        .error(ErrorClass::<NoFile>::new("NotFoundError").field("path", |error| error.0.clone()))
        .function("read", |vm: &mut Context, path: String| {
            let bytes = vm.state::<Files>()?.0.remove(path.as_str());
            vm.buffer(bytes.ok_or_else(|| Error::typed(NoFile(path)))?)
        })
        .function("scramble", |vm: &mut Context, data: Buffer| data.write(vm, <[u8]>::reverse))
}

async fn filter(vm: AsyncContext, words: Vec<String>, keeps: Function) -> Result<Vec<String>> {
    let mut kept = Vec::new();
    for word in words {
        if vm.call(&keeps, (word.clone(),)).await? {
            kept.push(word);
        }
    }
    Ok(kept)
}

/// The answer comes from another thread, as a dialog's would.
fn ask(vm: &mut Context, _question: String) -> Result<Value> {
    let (promise, resolver) = vm.promise()?;
    std::thread::spawn(|| resolver.resolve("yes"));
    Ok(promise)
}

fn editor_module() -> HostModule {
    HostModule::new("host:editor")
        .class(document_class())
        .function("ask", ask)
        .async_function("filter", filter)
        .function("suggestions", |vm: &mut Context| {
            vm.async_iterator(stream::iter(["hallo", "hullo"]))
        })
}

fn sandbox() -> Result<Image> {
    let mut vm = Vm::builder().max_memory(4 << 20).timeout(Duration::from_millis(100)).build();
    vm.define_module(files_module())?;
    vm.define_module(editor_module())?;
    vm.image()
}

/// Gives the plugin's notes, and the text as it left it.
async fn run(
    sandbox: &Image,
    name: &str,
    source: &str,
    text: &str,
) -> Result<(Vec<String>, String)> {
    let mut vm = sandbox.builder().state(Files([("key.bin", vec![1, 2, 3])].into())).build();
    let exports: Value = vm.eval_module(name, source)?;
    let document = vm.instance(Document { text: text.to_owned(), listeners: Vec::new() })?;
    let notes: Value = vm.call_method(&exports, "default", (&document,))?;
    let notes = vm.stream(&notes)?.try_collect().await?;
    Ok((notes, document.with(&mut vm, |document| document.text.clone())?))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let (sandbox, mut text) = (sandbox()?, "hello,\nplugins".to_owned());
    for (name, source) in PLUGINS {
        match run(&sandbox, name, source, &text).await {
            Ok((notes, changed)) => {
                println!("{name}: {}", notes.join("; "));
                text = changed;
            }
            Err(error) => match error.downcast_ref() {
                Some(NoFile(path)) => println!("{name} may not read {path}"),
                None => println!("skipped {name}: {error}"),
            },
        }
    }
    println!("{text}");
    Ok(())
}
