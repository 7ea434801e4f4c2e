//! What the constructors of `Intl` have in common.

use super::options::Record;
use crate::heap::{Attrs, Field, Intrinsic, Native, Payload, Str, Symbol, SymbolKind};
use crate::runtime::{Call, Descriptor, Handle, Result, Runtime};
use std::sync::Arc;

/// A class that is made from a list of locales and a bag of options.
pub trait Service: Payload + Sized {
    /// For reading the options and finding the data.
    const FUEL: usize;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self>;

    /// Adds what `resolvedOptions` gives.
    fn describe<'a>(&self, record: Record<'a>) -> Record<'a>;

    fn make(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        rt.spend(Self::FUEL)?;
        Self::new(rt, locales, options)
    }
}

/// Declares `CONSTRUCTOR` and `PROTOTYPE` for a [`Service`].
macro_rules! service {
    ($name:literal, $length:literal, $construct:expr, [$($row:expr),* $(,)?]) => {
        pub static CONSTRUCTOR: $crate::heap::Intrinsic = $crate::heap::Intrinsic::function(
            $crate::heap::constructor($name, $length, |rt, call| $construct(rt, call, &PROTOTYPE)),
            &PROTOTYPE,
            &[$crate::heap::method(
                "supportedLocalesOf",
                1,
                $crate::builtins::intl::negotiation::supported_locales_of,
            )],
        );

        static PROTOTYPE: $crate::heap::Intrinsic = $crate::heap::Intrinsic::object(
            Some(&$crate::builtins::object::OBJECT_PROTOTYPE),
            &[
                $crate::heap::link("constructor", &CONSTRUCTOR),
                $($row,)*
                $crate::heap::to_string_tag(concat!("Intl.", $name)),
            ],
        );
    };
}

pub fn construct<T: Service>(
    rt: &mut Runtime,
    call: Call,
    prototype: &'static Intrinsic,
) -> Result<Handle> {
    rt.require_new(&call)?;
    call_or_construct::<T>(rt, call, prototype)
}

pub fn call_or_construct<T: Service>(
    rt: &mut Runtime,
    call: Call,
    prototype: &'static Intrinsic,
) -> Result<Handle> {
    let prototype = rt.prototype_for(call.new_target, prototype)?;
    let service = T::make(rt, call.arg(0), call.arg(1))?;
    Ok(rt.new_payload(prototype, service, &[]))
}

pub fn resolved_options<T: Service>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let service = rt.this_payload::<T>(&call)?;
    service.describe(Record::new(rt)).finish()
}

/// The function that a getter such as `format` gives: `native`, closed over the receiver.
pub fn bound<T: Service>(
    rt: &mut Runtime,
    call: Call,
    field: Field,
    native: &'static Native,
) -> Result<Handle> {
    rt.this_payload::<T>(&call)?;
    if rt.field(call.this, field).is_undefined() {
        rt.set_field(call.this, field, rt.new_function(native, &[call.this]));
    }
    Ok(rt.field(call.this, field))
}

/// The receiver that a [`bound`] function is closed over.
pub fn bound_to<T: Service>(rt: &Runtime, call: &Call) -> Arc<T> {
    rt.payload(rt.captured(call)).expect("the getter checked its receiver")
}

/// As [`call_or_construct`], for the two classes that old code inherits from by calling the
/// constructor on an object of its own. That object then holds the real one under a symbol.
pub fn construct_or_adopt<T: Service>(
    rt: &mut Runtime,
    call: Call,
    prototype: &'static Intrinsic,
) -> Result<Handle> {
    let made = call_or_construct::<T>(rt, call, prototype)?;
    if call.is_new() || !inherits(rt, call.this, prototype)? {
        return Ok(made);
    }
    let key = adoption_key(rt)?;
    rt.define(call.this, key, Descriptor::data(made, Attrs::NONE)).map(|()| call.this)
}

/// The same call, on the object that its receiver adopted if it did.
pub fn unwrapped<'a, T: Service>(
    rt: &mut Runtime,
    call: Call<'a>,
    prototype: &'static Intrinsic,
) -> Result<Call<'a>> {
    if rt.payload::<T>(call.this).is_some() || !inherits(rt, call.this, prototype)? {
        return Ok(call);
    }
    let key = adoption_key(rt)?;
    Ok(Call { this: rt.get(call.this, key)?, ..call })
}

fn inherits(rt: &mut Runtime, mut object: Handle, prototype: &'static Intrinsic) -> Result<bool> {
    while object.is_object() {
        rt.spend(1)?;
        object = rt.prototype_of(object)?;
        if rt.is_intrinsic(object, prototype) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn adoption_key(rt: &mut Runtime) -> Result<crate::runtime::Key> {
    static HOLDER: Intrinsic = Intrinsic::record(1);
    let symbol = rt.enter(|cx| {
        let description = || Str::from_utf8(cx, "IntlLegacyConstructedSymbol");
        cx.root(
            cx.per_vm(&HOLDER, || Symbol::new(cx, Some(description()), SymbolKind::Unique).into()),
        )
    });
    rt.to_key(symbol)
}
