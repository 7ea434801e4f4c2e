//! `Proxy`: <https://tc39.es/ecma262/#sec-proxy-objects>. The runtime calls the traps.

use crate::heap::{Class, Field, Flags, Intrinsic, Native, constructor, function, method};
use crate::runtime::{Call, Handle, Result, Runtime};

pub static PROXY: Intrinsic = Intrinsic::callable(
    constructor("Proxy", 2, |rt, call| rt.require_new(&call).and_then(|()| new_proxy(rt, call))),
    &[method("revocable", 2, revocable)],
);

const CAPTURED_PROXY: usize = 0;

/// Closes over its proxy, until it is first called.
static REVOKE: Native = function("", 0, |rt, call| {
    let proxy = rt.captured(&call);
    if proxy.is_object() {
        rt.set_internal(call.callee, CAPTURED_PROXY, Handle::NULL);
        rt.set_field(proxy, Field::PROXY_TARGET, Handle::NULL);
        rt.set_field(proxy, Field::PROXY_HANDLER, Handle::NULL);
    }
    Ok(Handle::UNDEFINED)
});

fn new_proxy(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (target, handler) = (call.arg(0), call.arg(1));
    if !target.is_object() || !handler.is_object() {
        return Err(rt.type_error("Cannot create proxy with a non-object as target or handler"));
    }
    let proxy = rt.new_instance(Class::Proxy, Handle::NULL, &[target, handler]);
    rt.enter(|cx| {
        for ability in [Flags::CALLABLE, Flags::CONSTRUCTOR] {
            if cx.object(target).has(ability) {
                cx.object(proxy).flag(ability);
            }
        }
    });
    Ok(proxy)
}

fn revocable(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (proxy, pair) = (new_proxy(rt, call)?, rt.new_object());
    rt.create_property(pair, "proxy", proxy)?;
    rt.create_property(pair, "revoke", rt.new_function(&REVOKE, &[proxy])).map(|()| pair)
}
