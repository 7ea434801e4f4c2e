//! Rust types as classes.

use crate::stressed;
use std::sync::Arc;
use upvale::{Class, Context, Error, Function, Instance, Limit, Result, This, Vm};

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
