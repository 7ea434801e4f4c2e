//! The calls that can be made on a borrowed VM, and what each must give.

use crate::data::Data;
use crate::host::{ANSWERS, FUEL, MAX_MEMORY, TROUBLES, Token};
use crate::world::{self, Held, with};
use arbitrary::Arbitrary;
use futures_util::stream;
use std::fmt::Debug;
use upvale::{Buffer, Bytes, Context, Error, Function, Instance, Result, Value};

/// Each `u8` of a call that takes handles picks one of those held, of either VM.
#[derive(Arbitrary, Debug)]
pub enum Call {
    Answer(u8),
    /// Runs a script that the last such call compiled, perhaps in the other VM.
    Execute(u8),
    Trouble(u8),
    NewObject(u32),
    NewToken(u32),
    NewFunction(u32),
    RoundTrip(Data),
    ReadTag(u8),
    Convert(u8),
    Invoke {
        function: u8,
        argument: u8,
        constructs: bool,
    },
    Store {
        object: u8,
        value: u8,
    },
    Charge(u8, u32),
    Inspect(u8),
    WaitFor(u8),
    Release {
        handle: u8,
        on_another_thread: bool,
    },
    RunJobs,
    RunEventLoop,
    CancelPending,
    Lox,
    Collect,
    CollectStep(u8),
    Snapshot,
    SetFuel(u8),
    SetMaxMemory(u8),
    LiftLimits,
    Interrupt,
    Batch,
    /// Keeps a handle in a token's data, which its class lists.
    List {
        token: u8,
        value: u8,
    },
    NewBuffer(u8),
    Lend {
        buffer: u8,
        takes: bool,
    },
    NewPromise,
    /// Settles the oldest promise of either VM with a handle, or drops its resolver.
    Settle(Option<u8>),
    NewIterator {
        is_async: bool,
    },
    ProvideModule(u8),
    State(u32),
    TakeRejections,
}

pub fn pick<T: Copy>(options: &[T], choice: u8) -> T {
    options[usize::from(choice) % options.len()]
}

/// Only a limit excuses another result.
pub fn expect<T: Debug + PartialEq>(result: Result<T>, expected: T) {
    match result {
        Ok(found) => assert_eq!(found, expected),
        Err(error) => assert!(error.limit().is_some(), "{error}, instead of {expected:?}"),
    }
}

fn hold(result: Result<Value>, tag: Option<u32>) -> Result<()> {
    let (value, tag) = match result {
        Err(Error::Exception(thrown)) => (thrown.value, None),
        result => (result?, tag),
    };
    with(|world| world.held.push(Held { value, vm: world.current, tag }));
    Ok(())
}

fn held(choice: u8) -> Held {
    with(|world| world.held[usize::from(choice) % world.held.len()].clone())
}

/// No other thread would end a wait for a resolver, so from now on none is kept.
fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    with(|world| (world.has_blocked, world.resolvers) = (true, Default::default()));
    wait()
}

impl Call {
    /// The error that it gives is no fault.
    pub fn make(self, vm: &mut Context) -> Result<()> {
        match self {
            Call::Answer(choice) => expect(vm.eval(pick(ANSWERS, choice)), 42),
            Call::Execute(choice) => {
                let next = vm.compile("shared.js", pick(ANSWERS, choice))?;
                let last = with(|world| world.script.replace(next.clone()));
                expect(vm.execute(&last.unwrap_or(next)), 42);
            }
            Call::Trouble(choice) => {
                let started = vm.start_program("trouble.js", pick(TROUBLES, choice));
                hold(started.map(|it| it.pending.unwrap_or(it.value)), None)?;
            }
            Call::NewObject(tag) => hold(vm.eval(&format!("({{ tag: {tag} }})")), Some(tag))?,
            Call::NewToken(tag) => {
                let token = vm.instance(Token::new(tag, with(|world| world.tokens.clone())));
                hold(token.map(|it| it.as_ref().clone()), Some(tag))?;
            }
            Call::NewFunction(tag) => {
                let function = vm.function("inner", world::step_inside)?;
                vm.set(&function, "tag", tag)?;
                hold(Ok(function.into()), Some(tag))?;
            }
            Call::RoundTrip(data) => {
                expect(vm.value(&data).and_then(|value| vm.convert(&value)), data);
            }
            Call::ReadTag(choice) => read_tag(vm, &held(choice)),
            Call::Convert(choice) => {
                let value = held(choice).value;
                _ = vm.convert::<Data>(&value);
                _ = vm.convert::<Bytes>(&value);
                vm.convert::<serde_json::Value>(&value)?;
            }
            Call::Invoke { function, argument, constructs } => {
                let function: Function = vm.convert(held(function).value)?;
                let arguments = (held(argument).value,);
                let result = match constructs {
                    true => vm.construct(&function, arguments),
                    false => vm.call(&function, arguments),
                };
                hold(result, None)?;
            }
            Call::Store { object, value } => {
                vm.set(held(object).value, "link", [held(value).value])?;
                vm.call_method::<()>(held(object).value, "keep", (held(value).value,))?;
            }
            Call::Charge(choice, bytes) => {
                vm.convert::<Instance<Token>>(held(choice).value)?.charge(vm, bytes as usize)?;
            }
            Call::Inspect(choice) => _ = vm.inspect(held(choice).value)?,
            Call::WaitFor(choice) => hold(blocking(|| vm.wait_for(&held(choice).value)), None)?,
            Call::Release { handle, on_another_thread } => {
                let blank = Held::default();
                let released = with(|world| {
                    let index = usize::from(handle) % world.held.len();
                    std::mem::replace(&mut world.held[index], blank)
                });
                if on_another_thread && released.tag.is_some() {
                    std::thread::spawn(|| drop(released)).join().unwrap();
                }
            }
            Call::RunJobs => vm.run_jobs()?,
            Call::RunEventLoop => blocking(|| vm.run_event_loop())?,
            Call::CancelPending => vm.cancel_pending()?,
            Call::Lox => expect(
                vm.run_lox("count.lox", "class A {} for (var i = 0; i < 9; i = i + 1) A();"),
                (),
            ),
            Call::Collect => expect(vm.collect(), ()),
            Call::CollectStep(objects) => _ = vm.collect_step(objects.into())?,
            Call::Snapshot => {
                let snapshot = vm.take_stop_snapshot().map_or_else(|| vm.heap_snapshot(), Ok)?;
                _ = (snapshot.report().to_string(), snapshot.why("Token"));
            }
            Call::SetFuel(fuel) => vm.set_fuel(u64::from(fuel)),
            Call::SetMaxMemory(kibibytes) => vm.set_max_memory(usize::from(kibibytes) << 10),
            Call::LiftLimits => {
                vm.set_fuel(FUEL);
                vm.set_max_memory(MAX_MEMORY);
            }
            Call::Interrupt => vm.interrupt_handle().interrupt(),
            Call::List { token, value } => {
                let (token, value) =
                    (vm.convert::<Instance<Token>>(held(token).value)?, held(value).value);
                // A cycle through two VMs is one that neither can collect.
                vm.convert::<()>(&value)?;
                token.with(vm, |token| token.listed = Some(value))?;
            }
            Call::NewBuffer(size) => {
                hold(vm.buffer(vec![1; size.into()]).map(|it| it.as_ref().clone()), None)?
            }
            Call::Lend { buffer, takes } => {
                let buffer: Buffer = vm.convert(held(buffer).value)?;
                buffer.write(vm, |bytes| bytes.fill(7))?;
                let bytes =
                    if takes { buffer.take(vm)? } else { buffer.read(vm, <[u8]>::to_vec)? };
                assert!(bytes.iter().all(|&byte| byte == 7));
            }
            Call::NewPromise => {
                let (promise, resolver) = vm.promise()?;
                with(|world| world.resolvers.extend((!world.has_blocked).then_some(resolver)));
                hold(Ok(promise), None)?;
            }
            Call::Settle(value) => {
                if let Some((resolver, value)) =
                    with(|world| world.resolvers.pop_front()).zip(value)
                {
                    resolver.resolve(held(value).value);
                }
            }
            Call::NewIterator { is_async: false } => hold(vm.iterator(0..3), None)?,
            Call::NewIterator { is_async: true } => {
                hold(vm.async_iterator(stream::iter(0..3)), None)?
            }
            Call::ProvideModule(choice) => {
                let module = vm.compile_module("provided", pick(TROUBLES, choice))?;
                vm.provide_module(&module)?;
            }
            Call::State(number) => {
                vm.set_state(number);
                expect(vm.state().copied(), number);
            }
            Call::TakeRejections => _ = vm.take_unhandled_rejections()?,
            Call::Batch => vm.batch(|vm| world::step_inside(vm).and(world::step_inside(vm)))?,
        }
        Ok(())
    }
}

/// A handle gives its value to its own VM, and is refused by any other.
pub fn read_tag(vm: &mut Context, held: &Held) {
    let Some(tag) = held.tag else { return };
    let found = vm.get::<u32>(&held.value, "tag");
    if held.vm == with(|world| world.current) {
        expect(found, tag);
    } else {
        assert!(matches!(found, Err(Error::WrongVm | Error::Stopped { .. })), "{found:?}");
    }
}
