//! What each VM is given: host functions, a host class, a loader, and scripts that use them.

use crate::world;
use arbitrary::Arbitrary;
use std::num::ParseIntError;
use std::panic::resume_unwind;
use std::sync::Arc;
use upvale::{AsyncContext, ErrorClass, HostModule, shared};
use upvale::{Class, Context, Error, Function, Instance, LoadError, Loader, ModuleKind};
use upvale::{Policy, Rest, Result, Schedule, This, Value, Vm};

pub const FUEL: u64 = 2000;
pub const MAX_MEMORY: usize = 1 << 20;

/// Each gives 42, unless a limit stops it.
pub const ANSWERS: &[&str] = &[
    "6 * 7",
    "step(), 42",
    "((held) => (step(), step(), held.n))({ n: 42 })",
    "[42, 50, 60].sort((a, b) => (step(), a - b))[0]",
    "+'a2'.replace(/a/, () => (step(), 4))",
    "[...(function* (n) { const get = () => n; yield step(); n++; yield get() })(41)][1]",
    "each(n => (step(), n), 40, 2)",
    "try { each(() => { step(); throw 42 }, 1) } catch (thrown) { thrown }",
    "new (class extends Token { n = (step(), 42) })().n",
    "(token => (token.keep({ n: 42 }), gc(), step(), token.kept.n))(new Token())",
    "try { Token.prototype.keep.call({}) } catch (error) { error instanceof TypeError ? 42 : 0 }",
    "kept = new Token(), 42",
    "(token => (token.list(() => token), gc(), step(), [...token][0] + 42))(new Token())",
    "try { parse('') } catch (error) { step(), error.tag }",
    "kept = null, 42",
    "setTimeout(step, 5), queueMicrotask(step), later(1).then(step), 42",
    "(globalThis.cleaner ??= new FinalizationRegistry(() => step())).register({}), 42",
    "(n => { for (let i = 0; i < 300; i++) n = [n[0]]; return n[0] })([42])",
];

/// These may fail, or give values that are hard to convert.
pub const TROUBLES: &[&str] = &[
    "for (;;) try { step() } finally { continue }",
    "for (kept = [];;) kept.push(new ArrayBuffer(20000))",
    "for (;;) new Token().grow(50000)",
    "(function deeper() { each(deeper, 1) })()",
    "panic()",
    "try { each(panic, 1) } finally { step() }",
    "throw new Token()",
    "throw new Error('outer', { cause: new Proxy({}, { get: step }) })",
    "Promise.reject(new Error('unhandled'))",
    "new Promise(() => {})",
    "new Promise(resolve => setTimeout(resolve, 9, { tag: 1 }))",
    "later(7).then(n => (step(), [n]))",
    "import('step')",
    "import('provided')",
    "import('host').then(host => host.step())",
    "callBack(async () => (step(), await later(1)))",
    "(...values) => Array.fromAsync(values[0])",
    "setInterval(step, 1)",
    "({ get Text() { step(); return 'a' } })",
    "(list => (list.push({ get Small() { list.length = 0; step(); return 1 } }, 'Unit'), { List: list }))([])",
    "(map => ({ ByName: map.set('a', { get Flag() { map.clear(); gc(); return true } }).set('b', 1) }))(new Map())",
    "(loop => (loop.List.push(loop), loop))({ List: [] })",
    "new Proxy(function () {}, new Proxy({}, { get() { step() } }))",
    "(bytes => (bytes.buffer.resize(1), bytes))(new Uint8Array(new ArrayBuffer(8, { maxByteLength: 8 }), 4))",
    "({ List: Array(4294967295) })",
    "(...values) => (step(), values)",
    "(class { constructor(value) { step(); this.value = value } })",
    "'\\ud800' + 'a'.repeat(99)",
    "export default await later(1); step()",
    "let declared = step(); (",
    "let declared = step()",
];

/// What the host function `panic` unwinds with.
pub struct Planted;

/// The data of the host class. Its `Arc` counts the tokens that are yet to be dropped.
#[derive(Clone)]
pub struct Token {
    tag: u32,
    pub listed: Option<Value>,
    _count: Arc<()>,
}

impl Token {
    pub fn new(tag: u32, count: Arc<()>) -> Self {
        Token { tag, listed: None, _count: count }
    }
}

#[derive(Arbitrary, Clone, Copy, Debug, Default)]
pub struct Settings {
    policy: u8,
    schedule: Option<u8>,
    watches_heap: bool,
}

struct Modules;

impl Loader for Modules {
    fn resolve(&mut self, specifier: &str, _: &str) -> Result<String, LoadError> {
        Ok(specifier.to_owned())
    }

    fn load(&mut self, _: &str, _: ModuleKind) -> Result<String, LoadError> {
        Ok("import 'other'; step(); export let value = await 1".to_owned())
    }
}

pub fn new_vm(settings: Settings, tokens: &Arc<()>) -> Vm {
    let builder = Vm::builder()
        .closures(Policy::ALL[usize::from(settings.policy) % Policy::ALL.len()])
        .gc_schedule(settings.schedule.map_or(Schedule::Paced, |it| Schedule::Random(it.into())));
    let builder = builder.fuel(FUEL).max_memory(MAX_MEMORY).seed(0).shell_globals().loader(Modules);
    let mut vm = if settings.watches_heap { builder.watch_heap() } else { builder }.build();
    furnish(&mut vm, tokens).expect("a new VM has room");
    vm
}

fn furnish(vm: &mut Context, tokens: &Arc<()>) -> Result<()> {
    vm.set_global("kept", ())?;
    vm.define("step", world::step_inside)?;
    vm.define("panic", || -> () { resume_unwind(Box::new(Planted)) })?;
    vm.define("each", |vm: &mut Context, visit: Function, Rest(items): Rest<Value>| {
        items.iter().map(|item| vm.call::<i32>(&visit, (item,))).sum::<Result<i32>>()
    })?;
    vm.define_async("later", |number: i32| async move { number })?;
    vm.define_async("callBack", |vm: AsyncContext, callback: Function| async move {
        vm.call::<Value>(&callback, ()).await
    })?;
    vm.define_error(ErrorClass::<ParseIntError>::new("ParseError").field("tag", |_| 42))?;
    vm.define("parse", |text: String| text.parse::<i32>())?;
    vm.define_module(HostModule::new("host").function("step", world::step_inside))?;
    let tokens = Arc::downgrade(tokens);
    type Me = This<Instance<Token>>;
    let class = Class::<Token>::new("Token")
        .constructor(shared(move || {
            tokens.upgrade().map(|count| Token::new(0, count)).ok_or(Error::host("too late"))
        }))
        .cloneable()
        .trace(|token, tracer| tracer.handles(&token.listed))
        .iterator(|token: &Token| [token.tag])
        .method("list", |token: &mut Token, value: Value| token.listed = Some(value))
        .getter("tag", |token: &Token| token.tag)
        .method("keep", |vm: &mut Context, This(it): Me, value: Value| it.set_field(vm, "a", value))
        .getter("kept", |vm: &mut Context, This(it): Me| it.field::<Value>(vm, "a"))
        .method("grow", |vm: &mut Context, This(it): Me, bytes: usize| it.charge(vm, bytes));
    vm.define_class(class)
}
