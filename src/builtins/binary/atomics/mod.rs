//! `Atomics`: <https://tc39.es/ecma262/#sec-atomics-object>
//!
//! A VM has one thread, so any read followed by a write is atomic.

mod wait;

use super::typed::View;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub static ATOMICS: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        method("add", 3, |rt, call| modify(rt, call, u64::wrapping_add)),
        method("and", 3, |rt, call| modify(rt, call, |old, operand| old & operand)),
        method("compareExchange", 4, compare_exchange),
        method("exchange", 3, |rt, call| modify(rt, call, |_, operand| operand)),
        method("isLockFree", 1, |rt, call| {
            Ok(Handle::bool([1.0, 2.0, 4.0, 8.0].contains(&rt.to_integer(call.arg(0))?)))
        }),
        method("load", 2, |rt, call| Place::of(rt, call, is_integer)?.update(rt, |old| old)),
        method("notify", 3, wait::notify),
        method("or", 3, |rt, call| modify(rt, call, |old, operand| old | operand)),
        method("pause", 0, pause),
        method("store", 3, store),
        method("sub", 3, |rt, call| modify(rt, call, u64::wrapping_sub)),
        method("wait", 4, wait::wait),
        method("waitAsync", 4, wait::wait_async),
        method("xor", 3, |rt, call| modify(rt, call, |old, operand| old ^ operand)),
        to_string_tag("Atomics"),
    ],
);

/// One element of a typed array.
#[derive(Clone, Copy)]
struct Place {
    view: View,
    index: usize,
}

fn is_integer(rt: &mut Runtime, view: View) -> Result<()> {
    use ElementType::{Float16, Float32, Float64, Uint8Clamped};
    if matches!(view.element, Float16 | Float32 | Float64 | Uint8Clamped) {
        return Err(rt.expected(view.object, "a typed array of integers that wrap"));
    }
    Ok(())
}

impl Place {
    /// From the first two arguments. `check` throws if the array is of the wrong kind.
    fn of(
        rt: &mut Runtime,
        call: Call,
        check: fn(&mut Runtime, View) -> Result<()>,
    ) -> Result<Self> {
        let view = View::of(rt, call.arg(0))?;
        check(rt, view)?;
        let index = rt.to_index(call.arg(1), "atomic access index")?;
        Place { view, index: index.try_into().unwrap_or(usize::MAX) }.within(rt, view)
    }

    fn within(self, rt: &mut Runtime, view: View) -> Result<Self> {
        if self.index < view.length {
            Ok(self)
        } else {
            Err(rt.range_error("Invalid atomic access index"))
        }
    }

    /// The value as a whole number or a BigInt, and the bits that an element would have for it.
    fn operand(self, rt: &mut Runtime, value: Handle) -> Result<(Handle, u64)> {
        let element = self.view.element;
        let whole = match element.is_bigint() {
            true => rt.to_bigint(value)?,
            false => Handle::number(rt.to_integer(value)? + 0.0),
        };
        Ok((whole, rt.encode_element(element, whole)? & (u64::MAX >> (64 - 8 * element.size()))))
    }

    /// Its bits, unless a script has shrunk or detached the buffer meanwhile.
    fn read(self, rt: &mut Runtime) -> Result<u64> {
        let view = View::of(rt, self.view.object)?;
        self.within(rt, view)?;
        let bytes = view.region(rt, self.index..self.index + 1);
        Ok(bytes.read(rt, |bytes| view.element.read(bytes, 0)))
    }

    /// Replaces its bits, and gives the value that it had.
    fn update(self, rt: &mut Runtime, change: impl FnOnce(u64) -> u64) -> Result<Handle> {
        let old = self.read(rt)?;
        Ok(rt.enter(|cx| {
            cx.object(self.view.object).set_typed_element(self.index, change(old));
            cx.root(self.view.element.decode(cx, old))
        }))
    }
}

fn modify(rt: &mut Runtime, call: Call, combine: fn(u64, u64) -> u64) -> Result<Handle> {
    let place = Place::of(rt, call, is_integer)?;
    let (_, operand) = place.operand(rt, call.arg(2))?;
    place.update(rt, |old| combine(old, operand))
}

fn compare_exchange(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let place = Place::of(rt, call, is_integer)?;
    let ((_, expected), (_, new)) =
        (place.operand(rt, call.arg(2))?, place.operand(rt, call.arg(3))?);
    place.update(rt, |old| if old == expected { new } else { old })
}

fn store(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let place = Place::of(rt, call, is_integer)?;
    let (value, bits) = place.operand(rt, call.arg(2))?;
    place.update(rt, |_| bits).map(|_| value)
}

/// A hint for a loop that waits for another thread, of which there is none.
fn pause(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let turn = call.arg(0);
    if turn.is_undefined() || turn.as_number().is_some_and(|number| number.fract() == 0.0) {
        return Ok(Handle::UNDEFINED);
    }
    Err(rt.expected(turn, "a whole number"))
}
