//! Proxies: each operation asks a trap, and checks its answer against the target.
//! <https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots>

use super::reflect::Exotic;
use super::{Descriptor, Handle, Key, Result, Runtime};
use crate::heap::{Class, Field, Link, Value};
use crate::operations::proxy::{binding_property, is_binding, known_trap};
use foldhash::HashSet;

pub(super) struct Proxy;

struct Trap {
    name: &'static str,
    target: Handle,
    handler: Handle,
    function: Option<Handle>,
}

impl Trap {
    #[inline(always)]
    fn find(rt: &mut Runtime, proxy: Handle, name: &'static str) -> Result<Trap> {
        let key = match name {
            "get" => Key::GET,
            "set" => Key::SET,
            "has" => Key::HAS,
            "deleteProperty" => Key::DELETE_PROPERTY,
            "ownKeys" => Key::OWN_KEYS,
            "apply" => Key::APPLY,
            "defineProperty" => Key::DEFINE_PROPERTY,
            "getOwnPropertyDescriptor" => Key::GET_OWN_PROPERTY_DESCRIPTOR,
            _ => rt.key(name),
        };
        let (target, handler, known) = rt.enter(
            #[inline(always)]
            |cx| {
                let (target, handler) = (
                    cx.object(proxy).field(Field::PROXY_TARGET),
                    cx.object(proxy).field(Field::PROXY_HANDLER),
                );
                (
                    cx.root(target),
                    cx.root(handler),
                    cx.root(known_trap(cx, handler, key).unwrap_or(Value::HOLE)),
                )
            },
        );
        let function = match known {
            _ if known.is_hole() => Self::look_up(rt, handler, key, name)?,
            _ => known.is_object().then_some(known),
        };
        Ok(Trap { name, target, handler, function })
    }

    #[inline(never)]
    fn look_up(rt: &mut Runtime, handler: Handle, key: Key, name: &str) -> Result<Option<Handle>> {
        if handler.is_null() {
            return Err(rt.type_error(format_args!(
                "Cannot perform '{name}' on a proxy that has been revoked"
            )));
        }
        rt.get_method(handler, key)
    }

    /// Calls the trap with the target, the key and `rest`, if the handler has it.
    #[inline(always)]
    fn call(&self, rt: &mut Runtime, key: Option<Key>, rest: &[Handle]) -> Result<Option<Handle>> {
        let Some(function) = self.function else { return Ok(None) };
        let (mut args, first) = ([self.target; 4], 1 + usize::from(key.is_some()));
        if let Some(key) = key {
            args[1] = rt.key_value(key);
        }
        args[first..][..rest.len()].copy_from_slice(rest);
        rt.call_closure_on(function, self.handler, &args[..first + rest.len()]).map(Some)
    }

    #[inline(always)]
    fn ask(&self, rt: &mut Runtime, key: Option<Key>, rest: &[Handle]) -> Result<Option<bool>> {
        Ok(self.call(rt, key, rest)?.map(|answer| rt.is_truthy(answer)))
    }

    /// Throws unless the trap's answer agrees with the target.
    fn check(&self, rt: &mut Runtime, agrees: bool, otherwise: &str) -> Result<()> {
        if agrees {
            Ok(())
        } else {
            Err(rt.type_error(format_args!("'{}' on proxy: trap {otherwise}", self.name)))
        }
    }

    /// Checks a claim that the target has no property `key`.
    fn check_absence(&self, rt: &mut Runtime, own: Option<Descriptor>) -> Result<()> {
        let Some(own) = own else { return Ok(()) };
        let may_vanish = own.is_configurable() && rt.is_extensible(self.target)?;
        self.check(rt, may_vanish, "hid a property that its target cannot lose")
    }

    /// Checks a claim that the target has a property as `claimed`.
    fn check_presence(
        &self,
        rt: &mut Runtime,
        is_extensible: bool,
        own: Option<Descriptor>,
        claimed: Descriptor,
    ) -> Result<()> {
        let is_possible = rt.allows_change(is_extensible, own, claimed)?;
        let is_fixed = own.is_some_and(|own| !own.is_configurable());
        let loses_writing = is_fixed
            && claimed.writable == Some(false)
            && own.is_some_and(|own| own.writable == Some(true));
        let agrees =
            is_possible && !loses_writing && (is_fixed || claimed.configurable != Some(false));
        self.check(rt, agrees, "described a property that its target cannot have")
    }

    /// Checks a value that was read or written against a fixed property of the target.
    fn check_value(
        &self,
        rt: &mut Runtime,
        key: Key,
        value: Handle,
        lacks_accessor: impl Fn(Descriptor) -> bool,
    ) -> Result<()> {
        let is_free = rt.enter(|cx| {
            let target = cx.object(self.target);
            !target.class().is_exotic() && binding_property(cx, target, cx.key(key)).is_none()
        });
        if is_free {
            return Ok(());
        }
        let Some(own) = rt.own_property(self.target, key)?.filter(|own| is_binding(own.attrs()))
        else {
            return Ok(());
        };
        let agrees = match own.value {
            Some(fixed) => rt.same_value(fixed, value)?,
            None => !lacks_accessor(own),
        };
        self.check(rt, agrees, "disagreed with a fixed property of its target")
    }

    fn check_read(&self, rt: &mut Runtime, key: Key, value: Handle) -> Result<()> {
        self.check_value(rt, key, value, |own| {
            own.get.is_some_and(Handle::is_undefined) && !value.is_undefined()
        })
    }

    fn check_written(&self, rt: &mut Runtime, key: Key, value: Handle) -> Result<()> {
        self.check_value(rt, key, value, |own| own.set.is_some_and(Handle::is_undefined))
    }

    fn check_prototype(&self, rt: &mut Runtime, prototype: Handle) -> Result<()> {
        let agrees = rt.is_extensible(self.target)?
            || rt.prototype_of(self.target).map(|real| rt.is_same(real, prototype))?;
        self.check(rt, agrees, "disagreed with the fixed prototype of its target")
    }
}

impl Exotic for Proxy {
    fn prototype_of(&self, rt: &mut Runtime, proxy: Handle) -> Result<Handle> {
        let trap = Trap::find(rt, proxy, "getPrototypeOf")?;
        let Some(prototype) = trap.call(rt, None, &[])? else {
            return rt.prototype_of(trap.target);
        };
        trap.check(
            rt,
            prototype.is_object() || prototype.is_null(),
            "returned neither an object nor null",
        )?;
        trap.check_prototype(rt, prototype).map(|()| prototype)
    }

    fn set_prototype(&self, rt: &mut Runtime, proxy: Handle, prototype: Handle) -> Result<bool> {
        let trap = Trap::find(rt, proxy, "setPrototypeOf")?;
        match trap.ask(rt, None, &[prototype])? {
            None => rt.try_set_prototype(trap.target, prototype),
            Some(false) => Ok(false),
            Some(true) => trap.check_prototype(rt, prototype).map(|()| true),
        }
    }

    fn is_extensible(&self, rt: &mut Runtime, proxy: Handle) -> Result<bool> {
        let trap = Trap::find(rt, proxy, "isExtensible")?;
        let (claimed, real) = (trap.ask(rt, None, &[])?, rt.is_extensible(trap.target)?);
        trap.check(rt, claimed != Some(!real), "disagreed with its target").map(|()| real)
    }

    fn prevent_extensions(&self, rt: &mut Runtime, proxy: Handle) -> Result<bool> {
        let trap = Trap::find(rt, proxy, "preventExtensions")?;
        let Some(is_done) = trap.ask(rt, None, &[])? else {
            return rt.try_prevent_extensions(trap.target);
        };
        let agrees = !is_done || !rt.is_extensible(trap.target)?;
        trap.check(rt, agrees, "left its target extensible").map(|()| is_done)
    }

    fn own_property(
        &self,
        rt: &mut Runtime,
        proxy: Handle,
        key: Key,
    ) -> Result<Option<Descriptor>> {
        let trap = Trap::find(rt, proxy, "getOwnPropertyDescriptor")?;
        let Some(answer) = trap.call(rt, Some(key), &[])? else {
            return rt.own_property(trap.target, key);
        };
        trap.check(
            rt,
            answer.is_object() || answer.is_undefined(),
            "returned neither an object nor undefined",
        )?;
        let own = rt.own_property(trap.target, key)?;
        if answer.is_undefined() {
            return trap.check_absence(rt, own).map(|()| None);
        }
        let is_extensible = rt.is_extensible(trap.target)?;
        let claimed = rt.read_descriptor(answer)?.applied_to(None);
        trap.check_presence(rt, is_extensible, own, claimed).map(|()| Some(claimed))
    }

    fn define(
        &self,
        rt: &mut Runtime,
        proxy: Handle,
        key: Key,
        change: Descriptor,
    ) -> Result<bool> {
        let trap = Trap::find(rt, proxy, "defineProperty")?;
        if trap.function.is_none() {
            return rt.try_define(trap.target, key, change);
        }
        let descriptor = rt.descriptor_object(change)?;
        if trap.ask(rt, Some(key), &[descriptor])? == Some(false) {
            return Ok(false);
        }
        let (own, is_extensible) =
            (rt.own_property(trap.target, key)?, rt.is_extensible(trap.target)?);
        trap.check_presence(rt, is_extensible, own, change).map(|()| true)
    }

    fn has(&self, rt: &mut Runtime, proxy: Handle, key: Key) -> Result<bool> {
        let trap = Trap::find(rt, proxy, "has")?;
        let Some(is_present) = trap.ask(rt, Some(key), &[])? else {
            return rt.has(trap.target, key);
        };
        let hidden = if is_present { None } else { rt.own_property(trap.target, key)? };
        trap.check_absence(rt, hidden).map(|()| is_present)
    }

    fn get(&self, rt: &mut Runtime, proxy: Handle, key: Key, receiver: Handle) -> Result<Handle> {
        let trap = Trap::find(rt, proxy, "get")?;
        let Some(value) = trap.call(rt, Some(key), &[receiver])? else {
            return rt.get_for(trap.target, key, receiver);
        };
        trap.check_read(rt, key, value)?;
        Ok(value)
    }

    fn set(
        &self,
        rt: &mut Runtime,
        proxy: Handle,
        key: Key,
        value: Handle,
        receiver: Handle,
    ) -> Result<bool> {
        let trap = Trap::find(rt, proxy, "set")?;
        match trap.ask(rt, Some(key), &[value, receiver])? {
            None => rt.try_set(trap.target, key, value, receiver),
            Some(false) => Ok(false),
            Some(true) => trap.check_written(rt, key, value).map(|()| true),
        }
    }

    fn delete(&self, rt: &mut Runtime, proxy: Handle, key: Key) -> Result<bool> {
        let trap = Trap::find(rt, proxy, "deleteProperty")?;
        let Some(is_gone) = trap.ask(rt, Some(key), &[])? else {
            return rt.try_delete(trap.target, key);
        };
        let kept = if is_gone { rt.own_property(trap.target, key)? } else { None };
        trap.check_absence(rt, kept).map(|()| is_gone)
    }

    fn own_keys(&self, rt: &mut Runtime, proxy: Handle) -> Result<Vec<Key>> {
        let trap = Trap::find(rt, proxy, "ownKeys")?;
        let Some(list) = trap.call(rt, None, &[])? else { return rt.own_keys(trap.target) };
        trap.check(rt, list.is_object(), "returned no list")?;
        let mut keys = Vec::new();
        for index in 0..rt.length_of(list)? {
            if index.is_power_of_two() {
                // The list as it doubles, and the set that is made of it below.
                rt.count_in_scope(keys.len() * 40)?;
            }
            keys.push(rt.turn(|rt| {
                let name = rt.get(list, index)?;
                trap.check(
                    rt,
                    name.is_string() || name.is_symbol(),
                    "listed neither a string nor a symbol",
                )?;
                rt.to_key(name)
            })?);
        }
        let identity = |rt: &Runtime, key: Key| rt.enter(|cx| cx.key(key).bits());
        let mut unmatched = HashSet::with_capacity_and_hasher(keys.len(), Default::default());
        for &key in &keys {
            rt.spend(1)?;
            unmatched.insert(identity(rt, key));
        }
        trap.check(rt, unmatched.len() == keys.len(), "listed a key twice")?;
        let (is_extensible, mut is_complete) = (rt.is_extensible(trap.target)?, true);
        for key in rt.own_keys(trap.target)? {
            let is_fixed = rt.turn(|rt| {
                Ok(rt.own_property(trap.target, key)?.is_some_and(|own| !own.is_configurable()))
            })?;
            is_complete &= unmatched.remove(&identity(rt, key)) || (is_extensible && !is_fixed);
        }
        trap.check(rt, is_complete, "left out a key that its target cannot lose")?;
        trap.check(
            rt,
            is_extensible || unmatched.is_empty(),
            "listed a key that its target cannot gain",
        )?;
        Ok(keys)
    }
}

impl Runtime {
    /// Checks what a trap that the loop has called returns.
    /// The trap itself cannot catch a failure.
    pub(super) fn check_trap_answer(&mut self, answer: Handle) -> Result<()> {
        let (is_read, target, request) = self.enter(|cx| {
            let frame = cx.stack.top();
            let (target, request) = frame.trap_request().expect("the top frame is a trap");
            cx.stack.abandon_top();
            (frame.link().has(Link::GET_TRAP), cx.root(target), cx.root(request))
        });
        let name = if is_read { "get" } else { "set" };
        let trap = Trap { name, target, handler: Handle::UNDEFINED, function: None };
        if is_read {
            return self.to_key(request).and_then(|key| trap.check_read(self, key, answer));
        }
        let [name, value] =
            [0, 1].map(|at| self.enter(|cx| cx.root(cx.object(request).element(at))));
        let key = self.to_key(name)?;
        if self.is_truthy(answer) {
            return trap.check_written(self, key, value);
        }
        let refusal = format!("returned falsish for property '{}'", self.describe_key(key));
        let is_strict = self.enter(|cx| {
            let (caller, place) = cx.stack.frames().nth(1)?;
            Some(caller.code().is_strict_at(place.index()?))
        });
        trap.check(self, is_strict == Some(false), &refusal)
    }

    pub(super) fn call_proxy(
        &mut self,
        proxy: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Handle> {
        let trap = Trap::find(self, proxy, "apply")?;
        let Some(function) = trap.function else { return self.call(trap.target, this, args) };
        let array = self.new_array(args)?;
        self.call_closure_on(function, trap.handler, &[trap.target, this, array])
    }

    pub(super) fn construct_proxy(
        &mut self,
        proxy: Handle,
        args: &[Handle],
        new_target: Handle,
    ) -> Result<Handle> {
        let trap = Trap::find(self, proxy, "construct")?;
        let Some(function) = trap.function else {
            return self.construct(trap.target, args, new_target);
        };
        let array = self.new_array(args)?;
        let made =
            self.call_closure_on(function, trap.handler, &[trap.target, array, new_target])?;
        trap.check(self, made.is_object(), "returned no object").map(|()| made)
    }

    /// What lies at the end of a chain of proxies, none of which may be revoked.
    pub(super) fn require_unrevoked(&mut self, object: Handle) -> Result<Handle> {
        let target = self.enter(|cx| {
            let mut value = cx.value(object);
            while let Some(proxy) = value.as_instance(Class::Proxy) {
                cx.meter.spend(1);
                value = proxy.field(Field::PROXY_TARGET);
            }
            cx.root(value)
        });
        if target.is_object() {
            Ok(target)
        } else {
            Err(self.type_error("The proxy has been revoked"))
        }
    }
}
