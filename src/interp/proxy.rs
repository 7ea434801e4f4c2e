//! Reading and writing through a proxy without leaving the loop.
//!
//! A trap runs as any other call, with the target and what was asked in its frame's header. On
//! return its answer is let through if nothing about the target could contradict it. Otherwise the
//! driver checks it.

use super::dispatch::*;
use super::invoke::{Pending, pass};
use crate::bytecode::{FunctionKind, Reg};
use crate::heap::*;
use crate::operations::assign;
use crate::operations::proxy::{assigned_target, binding_property, known_trap};

/// `dst = proxy[key]`, for an instruction whose successor is `next`.
#[inline(never)]
pub fn get<'gc>(
    at: At<'gc>,
    next: Pc,
    dst: Reg,
    proxy: Object<'gc>,
    key: PropertyKey<'gc>,
) -> Option<Go<'gc>> {
    let (cx, target) = (at.cx, proxy.field(Field::PROXY_TARGET));
    let Some(trap) = known_trap(cx, proxy.field(Field::PROXY_HANDLER), Key::GET)?.as_object()
    else {
        at.set(dst, target.as_object()?.get_without_script(cx, key)?);
        return Some(Go { pc: next, frame: at.frame });
    };
    let link = Link::new(at.frame.code().registers(), dst, 3).with(Link::GET_TRAP);
    let name = key.to_value(cx);
    call_trap(Pending { at, link, next }, proxy, trap, &[target, name, proxy.into()], name)
}

/// `proxy[key] = value`
#[inline(never)]
pub fn set<'gc>(
    at: At<'gc>,
    next: Pc,
    proxy: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> Option<Go<'gc>> {
    let (cx, code) = (at.cx, at.frame.code());
    let Some(trap) = known_trap(cx, proxy.field(Field::PROXY_HANDLER), Key::SET)?.as_object()
    else {
        assign(cx, assigned_target(cx, proxy)?, key, value)?;
        return Some(Go { pc: next, frame: at.frame });
    };
    let link = Link::new(code.registers(), code.registers(), 4).with(Link::SET_TRAP);
    let name = key.to_value(cx);
    let request = Object::array(cx, [name, value].into_iter()).into();
    let args = [proxy.field(Field::PROXY_TARGET), name, value, proxy.into()];
    call_trap(Pending { at, link, next }, proxy, trap, &args, request)
}

#[inline(always)]
fn call_trap<'gc>(
    call: Pending<'gc>,
    proxy: Object<'gc>,
    trap: Object<'gc>,
    args: &[Value<'gc>],
    request: Value<'gc>,
) -> Option<Go<'gc>> {
    use FunctionKind::{Async, AsyncGenerator, Generator};
    let code =
        trap.code().filter(|code| !matches!(code.kind, Generator | Async | AsyncGenerator))?;
    (trap.class() == Class::Closure && !args[0].as_object()?.class().is_exotic()).then_some(())?;
    call.complete(|call| {
        pass(call.frame(), proxy.field(Field::PROXY_HANDLER), args.iter().copied());
        let go = call.enter(trap, code)?;
        go.frame.set_subject(args[0]);
        go.frame.set_new_target(request);
        Some(go)
    })
}

/// Whether the trap that runs in this frame may give `answer` with no further check.
#[inline(never)]
pub fn is_acceptable<'gc>(cx: Ctx<'gc>, frame: Frame<'gc>, answer: Value<'gc>) -> bool {
    let is_free = |target: Object<'gc>| {
        let request = frame.new_target();
        let name = request.as_object().map_or(Some(request), |request| request.element(0))?;
        Some(binding_property(cx, target, PropertyKey::from_value(cx, name)?).is_none())
    };
    (frame.link().has(Link::GET_TRAP) || answer.is_truthy())
        && frame.subject().as_object().and_then(is_free) == Some(true)
}
