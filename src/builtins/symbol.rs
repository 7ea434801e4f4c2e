//! `Symbol`: <https://tc39.es/ecma262/#sec-symbol-objects>

use super::object::OBJECT_PROTOTYPE;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime};

pub static SYMBOL: Intrinsic =
    Intrinsic::function(constructor("Symbol", 0, symbol), &SYMBOL_PROTOTYPE, &STATICS);

static STATICS: [Row; 2 + WELL_KNOWN_SYMBOLS.len()] = {
    let mut rows = [method("for", 1, registered); 2 + WELL_KNOWN_SYMBOLS.len()];
    rows[1] = method("keyFor", 1, key_for);
    let mut index = 0;
    while index < WELL_KNOWN_SYMBOLS.len() {
        let (description, key) = WELL_KNOWN_SYMBOLS[index];
        rows[2 + index] = constant(description.split_at("Symbol.".len()).1, key.handle());
        index += 1;
    }
    rows
};

pub static SYMBOL_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[
        link("constructor", &SYMBOL),
        method("toString", 0, |rt, call| {
            value_of(rt, call).and_then(|symbol| symbol_text(rt, symbol))
        }),
        method("valueOf", 0, value_of),
        getter("description", |rt, call| value_of(rt, call).map(|symbol| description(rt, symbol))),
        method("[Symbol.toPrimitive]", 1, value_of).attrs(Attrs::CONFIGURABLE),
        to_string_tag("Symbol"),
    ],
);

fn symbol(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.is_new() {
        return Err(rt.type_error("Symbol is not a constructor"));
    }
    let description =
        if call.arg(0).is_undefined() { call.arg(0) } else { rt.to_string(call.arg(0))? };
    Ok(rt.enter(|cx| {
        cx.root(Symbol::new(cx, cx.value(description).as_string(), SymbolKind::Unique))
    }))
}

fn registered(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let name = rt.to_string(call.arg(0))?;
    rt.passing(name, |rt| rt.enter(|cx| cx.root(Symbol::registered(cx, cx.string(name)))))
}

fn key_for(rt: &mut Runtime, call: Call) -> Result<Handle> {
    match rt.enter(|cx| cx.value(call.arg(0)).as_symbol().map(|symbol| symbol.kind)) {
        Some(SymbolKind::Registered) => Ok(description(rt, call.arg(0))),
        Some(_) => Ok(Handle::UNDEFINED),
        None => Err(rt.expected(call.arg(0), "a symbol")),
    }
}

fn value_of(rt: &mut Runtime, call: Call) -> Result<Handle> {
    if call.this.is_symbol() {
        return Ok(call.this);
    }
    let wrapper = rt.this_instance(&call, Class::Symbol)?;
    Ok(rt.field(wrapper, Field::WRAPPED))
}

fn description(rt: &Runtime, symbol: Handle) -> Handle {
    rt.enter(|cx| cx.root(cx.value(symbol).as_symbol().and_then(|symbol| symbol.description)))
}

/// `Symbol(description)`
pub fn symbol_text(rt: &mut Runtime, symbol: Handle) -> Result<Handle> {
    let description = Some(description(rt, symbol)).filter(|text| text.is_string());
    let opened = rt.concat(rt.string("Symbol("), description.unwrap_or(Key::EMPTY.handle()))?;
    rt.concat(opened, rt.string(")"))
}
