//! `Function`: <https://tc39.es/ecma262/#sec-function-objects>

use super::object::OBJECT_PROTOTYPE;
use crate::bytecode::FunctionKind;
use crate::heap::*;
use crate::runtime::{Call, Result, Runtime, TextBuilder};
use crate::text::Text;

pub static FUNCTION: Intrinsic = Intrinsic::function(
    constructor("Function", 1, |rt, call| {
        from_text(rt, call, FunctionKind::Plain, Core::FunctionPrototype)
    }),
    &FUNCTION_PROTOTYPE,
    &[],
);

pub static FUNCTION_PROTOTYPE: Intrinsic = Intrinsic::callable(
    function("", 0, |_, _| Ok(Handle::UNDEFINED)),
    &[
        guard("arguments", &THROW_TYPE_ERROR),
        guard("caller", &THROW_TYPE_ERROR),
        link("constructor", &FUNCTION),
        method("apply", 2, apply).role(Role::Apply),
        method("bind", 1, bind),
        method("call", 1, |rt, call| rt.call(call.this, call.arg(0), call.rest(1)))
            .role(Role::Call),
        method("toString", 0, to_string),
        method("[Symbol.hasInstance]", 1, |rt, call| {
            rt.has_instance(call.this, call.arg(0)).map(Handle::bool)
        })
        .attrs(Attrs::NONE),
    ],
)
.inheriting(&OBJECT_PROTOTYPE);

pub static THROW_TYPE_ERROR: Intrinsic = Intrinsic::callable(function("", 0, refuse), &[]).frozen();

/// Old code reads `caller` and `arguments` of plain sloppy functions, which may show nothing.
fn refuse(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let is_legacy = rt.enter(|cx| {
        let code = cx.value(call.this).as_object().and_then(Object::code);
        code.is_some_and(|code| code.kind == FunctionKind::Plain && !code.function().strict)
    });
    if is_legacy {
        return Ok(Handle::UNDEFINED);
    }
    Err(rt.type_error("'caller', 'callee' and 'arguments' cannot be used here"))
}

/// The constructor of every kind of function: the last argument is the body.
pub fn from_text(
    rt: &mut Runtime,
    call: Call,
    kind: FunctionKind,
    default: Core,
) -> Result<Handle> {
    let (body, names) = call
        .args
        .split_last()
        .map_or((Key::EMPTY.handle(), &[][..]), |(&body, names)| (body, names));
    let mut parameters = TextBuilder::new();
    for (index, &name) in names.iter().enumerate() {
        rt.turn(|rt| {
            let name = rt.to_string(name)?;
            parameters.push_str(rt, if index > 0 { "," } else { "" })?;
            parameters.push_string(rt, name)
        })?;
    }
    let (parameters, body) = (parameters.finish(rt), rt.to_string(body)?);
    let function = rt.dynamic_function(kind, parameters, body)?;
    let prototype = rt.prototype_for(call.new_target, default)?;
    rt.try_set_prototype(function, prototype).map(|_| function)
}

fn apply(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let function = rt.require_callable(call.this)?;
    let args = if call.arg(1).is_nullish() { Vec::new() } else { rt.list_from(call.arg(1))? };
    rt.call(function, call.arg(0), &args)
}

fn bind(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let target = rt.require_callable(call.this)?;
    let prototype = rt.prototype_of(target)?;
    let leading = if call.args.len() > 1 { rt.new_array(call.rest(1))? } else { Handle::UNDEFINED };
    let own_length = rt.own_property(target, Key::LENGTH)?;
    let length = match own_length.map(|own| own.value.filter(|_| !rt.is_exotic(target))) {
        Some(Some(length)) => length,
        Some(None) => rt.get(target, Key::LENGTH)?,
        None => Handle::int(0),
    };
    let length =
        if length.is_number() { rt.to_integer(length)? - call.rest(1).len() as f64 } else { 0.0 };
    let name = Some(rt.get(target, Key::NAME)?).filter(|name| name.is_string());
    let name = rt.concat(rt.string("bound "), name.unwrap_or(Key::EMPTY.handle()))?;

    let bound = rt.new_instance(Class::Bound, prototype, &[target, call.arg(0), leading]);
    let constructs = if rt.is_constructor(target) { Flags::CONSTRUCTOR } else { Flags::NONE };
    rt.enter(|cx| {
        let bound = cx.object(bound);
        bound.flag(Flags::CALLABLE | constructs);
        bound.add(cx, cx.key(Key::LENGTH), Value::number(length.max(0.0)), Attrs::CONFIGURABLE);
        bound.add(cx, cx.key(Key::NAME), cx.value(name), Attrs::CONFIGURABLE);
    });
    Ok(bound)
}

fn to_string(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let function = rt.require_callable(call.this)?;
    let text = rt.enter(|cx| {
        let function = cx.object(function);
        function
            .code()
            .map(|code| code.program().unit.source.text(code.function().span))
            .unwrap_or_else(|| {
                let name = function.native().map_or("", |native| native.name);
                let is_spellable = name
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "_[.]".contains(letter));
                Text::from(
                    format!(
                        "function {}() {{ [native code] }}",
                        if is_spellable { name } else { "" }
                    )
                    .as_str(),
                )
            })
    });
    rt.spend(text.len() / 64)?;
    rt.text(text)
}
