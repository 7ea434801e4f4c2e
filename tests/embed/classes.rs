//! Rust types as classes.

use crate::stressed;
use std::sync::Arc;
use upvale::{
    AsyncContext, Builder, Class, Context, Error, Function, Instance, Limit, Result, Schedule,
    Symbol, This, Value, Vm,
};

struct Account {
    balance: i64,
}

fn account_class() -> Class<Account> {
    let open = |balance: i64| match balance {
        0.. => Ok(Account { balance }),
        _ => Err(Error::host("overdrawn")),
    };
    Class::new("Account")
        .constructor(open)
        .method("deposit", |account: &mut Account, sum: i64| account.balance += sum)
        .getter("balance", |account: &Account| account.balance)
        .setter("balance", |account: &mut Account, sum: i64| account.balance = sum)
        .function("empty", |vm: &mut Context| vm.instance(Account { balance: 0 }))
}

#[test]
fn a_class_has_its_members_and_can_be_extended() -> Result<()> {
    let mut vm = stressed();
    vm.define_class(account_class())?;
    let source = "class Savings extends Account { grow() { this.balance *= 2 } }
        const savings = new Savings(1); savings.deposit(2); savings.grow(); savings";
    let savings: Instance<Account> = vm.eval(source)?;
    assert_eq!(savings.with(&mut vm, |account| account.balance)?, 6);
    assert!(vm.eval::<bool>("Account.empty() instanceof Account")?);
    Ok(())
}

#[test]
fn misuse_throws() -> Result<()> {
    let mut vm = Vm::new();
    vm.define_class(account_class())?;
    let other = vm.instance(7_u8)?;
    vm.set_global("other", other)?;
    for source in
        ["Account(1)", "Account.prototype.balance", "Account.prototype.deposit.call(other, 1)"]
    {
        assert_eq!(vm.eval::<()>(source).unwrap_err().exception().unwrap().name, "TypeError");
    }
    assert_eq!(vm.eval::<()>("new Account(-1)").unwrap_err().to_string(), "Error: overdrawn");
    assert!(vm.global::<Instance<Account>>("other").is_err());
    Ok(())
}

#[test]
fn a_cycle_through_a_field_is_collected() -> Result<()> {
    let (mut vm, token) = (Vm::new(), Arc::new(()));
    let held = Arc::downgrade(&token);
    let listen = |vm: &mut Context, This(it): This<Instance<Arc<()>>>, handler: Function| {
        it.set_field(vm, "handler", handler)
    };
    vm.define_class(Class::<Arc<()>>::new("Emitter").method("on", listen))?;
    let emitter = vm.instance(token)?;
    let tie: Function = vm.eval("emitter => emitter.on(() => emitter)")?;
    vm.call::<()>(&tie, (&emitter,))?;
    vm.collect()?;
    assert!(emitter.field::<Function>(&mut vm, "handler").is_ok());
    drop(emitter);
    vm.collect()?;
    assert_eq!(held.strong_count(), 0);
    Ok(())
}

#[test]
fn an_instance_charges_its_own_bytes() -> Result<()> {
    let mut vm = Vm::builder().max_memory(8 << 20).build();
    vm.define("image", |vm: &mut Context| {
        let image = vm.instance(())?;
        image.charge(vm, 1 << 20).map(|()| image)
    })?;
    vm.eval::<()>("for (let i = 0; i < 100; i++) image()")?;
    let hoarded = vm.eval::<()>("var all = []; for (;;) all.push(image())");
    assert_eq!(hoarded.unwrap_err().limit(), Some(Limit::Memory));
    assert_eq!(vm.eval::<u8>("all.length")?, 7);
    Ok(())
}

#[tokio::test]
async fn a_class_has_symbols_iteration_and_asynchronous_methods() -> Result<()> {
    struct Rows(Vec<u8>);
    let mut vm = stressed();
    vm.define_class(
        Class::<Rows>::new("Rows")
            .constructor(Rows)
            .to_string_tag("Rows")
            .iterator(|rows: &Rows| rows.0.clone())
            .async_iterator(|rows: &Rows| futures_util::stream::iter(rows.0.clone()))
            .method(Symbol::Dispose, |rows: &mut Rows| rows.0.clear())
            .method(Symbol::ToPrimitive, |rows: &Rows| rows.0.len())
            .getter(Symbol::For("first"), |rows: &Rows| rows.0[0])
            .async_method("sum", |rows: &Rows| std::future::ready(rows.0.iter().sum::<u8>()))
            .async_function("load", |vm: AsyncContext| async move {
                vm.with(|vm| vm.instance(Rows(vec![3, 4]))).await
            }),
    )?;
    let source = "(async () => { const rows = await Rows.load();
        const seen = [...rows, ...await Array.fromAsync(rows), await rows.sum(), rows[Symbol.for('first')], +rows];
        { using held = rows }
        return [...seen, +rows, toString.call(rows), rows[Symbol.dispose].name].join() })()";
    let promise: Value = vm.eval(source)?;
    assert_eq!(
        vm.resolve::<String>(&promise).await?,
        "3,4,3,4,7,3,2,0,[object Rows],[Symbol.dispose]"
    );
    Ok(())
}

struct Emitter(Vec<Function>);

fn with_emitters(builder: Builder) -> Result<Vm> {
    let mut vm = builder.build();
    vm.define_class(
        Class::<Emitter>::new("Emitter")
            .constructor(|| Emitter(Vec::new()))
            .method("on", |emitter: &mut Emitter, listener: Function| emitter.0.push(listener))
            .method("listeners", |emitter: &Emitter| emitter.0.clone())
            .trace(|emitter, tracer| tracer.handles(&emitter.0)),
    )?;
    Ok(vm)
}

#[test]
fn cycles_through_listed_handles_are_collected() -> Result<()> {
    let source = "var kept = new Emitter; for (let i = 0; i < 1500; i++) {
            const it = i % 100 ? new Emitter : kept, ballast = new ArrayBuffer(it == kept ? i : 1e4);
            it.on(() => it && ballast.byteLength) }
        kept.listeners().reduce((sum, listener) => sum + listener(), 0)";
    for schedule in [Schedule::Paced, Schedule::Stress, Schedule::Random(1)] {
        let mut vm = with_emitters(Vm::builder().max_memory(1 << 20).gc_schedule(schedule))?;
        assert_eq!(vm.eval::<u32>(source)?, 10_500);
    }
    Ok(())
}

#[test]
fn a_listed_handle_is_a_root_while_the_host_has_it() -> Result<()> {
    let mut vm = with_emitters(Vm::builder())?;
    let emitter: Instance<Emitter> = vm.eval(
        "var weak; { const it = new Emitter; weak = new WeakRef(it); it.on(() => it && 7); it }",
    )?;
    let is_alive = |vm: &mut Vm| {
        vm.run_jobs().and_then(|()| vm.collect()).unwrap();
        vm.eval::<bool>("!!weak.deref()").unwrap()
    };
    assert!(is_alive(&mut vm));
    let listener = emitter.with(&mut vm, |emitter| emitter.0[0].clone())?;
    drop(emitter);
    assert!(is_alive(&mut vm));
    assert_eq!(vm.call::<u8>(&listener, ())?, 7);
    drop(listener);
    assert!(!is_alive(&mut vm));
    Ok(())
}
