//! `structuredClone`: <https://html.spec.whatwg.org/multipage/structured-data.html>

use super::binary::{
    clone_buffer, clone_view, empty_like, is_attached_buffer, move_content, share_buffer,
};
use super::collection::{self, MAP_PROTOTYPE, SET_PROTOTYPE, all_entries, new_collection};
use super::{date, error, named_error, regexp};
use crate::heap::{Class, Field, Intrinsic, Key};
use crate::runtime::{Abort, Call, Handle, Result, Runtime};

/// The kinds of error that keep their prototype. Any other becomes an `Error`.
static ERROR_KINDS: [(&str, &Intrinsic); 6] = [
    ("EvalError", &error::EVAL_ERROR_PROTOTYPE),
    ("RangeError", &error::RANGE_ERROR_PROTOTYPE),
    ("ReferenceError", &error::REFERENCE_ERROR_PROTOTYPE),
    ("SyntaxError", &error::SYNTAX_ERROR_PROTOTYPE),
    ("TypeError", &error::TYPE_ERROR_PROTOTYPE),
    ("URIError", &error::URI_ERROR_PROTOTYPE),
];

pub fn structured_clone(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let Some(&value) = call.args.first() else {
        return Err(rt.type_error("structuredClone needs a value"));
    };
    let options = Some(call.arg(1)).filter(|options| !options.is_nullish());
    let list = options.map(|it| rt.require_object(it).and_then(|it| rt.get(it, "transfer")));
    let transfers = transfer_list(rt, list.transpose()?.filter(|list| !list.is_undefined()))?;
    clone_with_transfer(rt, value, transfers)
}

/// Copies `value`, and only then empties each of the `transfers` into its heir. So a getter that
/// runs meanwhile can still use them, a failed copy leaves them alone, and no byte is copied.
pub fn clone_with_transfer(rt: &mut Runtime, value: Handle, transfers: Handle) -> Result<Handle> {
    let cloner = Cloner { copies: new_collection(rt, Class::Map, Handle::NULL) };
    all_entries(rt, transfers, &mut |rt, given, heir| {
        collection::insert(rt, cloner.copies, given, heir).map(|()| true)
    })?;
    let copy = cloner.copy(rt, value)?;
    all_entries(rt, transfers, &mut |rt, given, _| require_transferable(rt, given).map(|()| true))?;
    all_entries(rt, transfers, &mut |rt, given, heir| {
        match rt.class_of(given) {
            #[cfg(feature = "web")]
            Some(Class::Payload) => super::web::transfer_port(rt, given, heir),
            _ => move_content(rt, given, heir),
        }
        Ok(true)
    })?;
    Ok(copy)
}

fn cannot(rt: &mut Runtime, value: Handle, verb: &str) -> Abort {
    named_error(rt, "DataCloneError", &format!("{} could not be {verb}", rt.describe(value)))
}

fn require_transferable(rt: &mut Runtime, value: Handle) -> Result<()> {
    #[cfg(feature = "web")]
    if super::web::is_transferable_port(rt, value) {
        return Ok(());
    }
    if is_attached_buffer(rt, value) { Ok(()) } else { Err(cannot(rt, value, "transferred")) }
}

/// A map from each buffer or port that `list` gives up to its heir, which is still empty.
pub fn transfer_list(rt: &mut Runtime, list: Option<Handle>) -> Result<Handle> {
    let transfers = new_collection(rt, Class::Map, Handle::NULL);
    let Some(list) = list else { return Ok(transfers) };
    rt.iterate(list, |rt, given| {
        require_transferable(rt, given)?;
        if collection::find(rt, transfers, given)?.is_some() {
            return Err(cannot(rt, given, "transferred twice"));
        }
        let heir = match rt.class_of(given) {
            #[cfg(feature = "web")]
            Some(Class::Payload) => super::web::new_port(rt),
            _ => empty_like(rt, given),
        };
        collection::insert(rt, transfers, given, heir)
    })?;
    Ok(transfers)
}

#[derive(Clone, Copy)]
struct Cloner {
    /// A map from each object met so far to its copy, which keeps cycles and sharing.
    copies: Handle,
}

impl Cloner {
    fn copy(self, rt: &mut Runtime, value: Handle) -> Result<Handle> {
        let Some(class) = rt.class_of(value) else {
            if value.is_symbol() {
                return Err(cannot(rt, value, "cloned"));
            }
            return Ok(rt.enter(|cx| cx.root(cx.unsliced(cx.value(value)))));
        };
        if let Some(copy) = collection::find(rt, self.copies, value)? {
            return Ok(copy);
        }
        rt.nested(|rt| {
            let copy = self.shell(rt, value, class)?.ok_or_else(|| cannot(rt, value, "cloned"))?;
            collection::insert(rt, self.copies, value, copy)?;
            match class {
                Class::Map | Class::Set => self.copy_entries(rt, value, copy, class)?,
                Class::Plain | Class::Array => self.copy_properties(rt, value, copy)?,
                Class::Error => self.copy_error_details(rt, value, copy)?,
                _ => {}
            }
            Ok(copy)
        })
    }

    /// The copy, less the parts that may lead back to it. `None` if the class cannot be cloned.
    fn shell(self, rt: &mut Runtime, value: Handle, class: Class) -> Result<Option<Handle>> {
        Ok(Some(match class {
            Class::Plain => rt.new_object(),
            Class::Array => {
                let (array, length) = (rt.new_array(&[])?, rt.length_of(value)?);
                rt.set(array, Key::LENGTH, Handle::index(length)).map(|()| array)?
            }
            Class::Boolean | Class::Number | Class::String | Class::BigInt => {
                rt.to_object(rt.field(value, Field::WRAPPED))?
            }
            Class::Date => rt.new_instance(
                class,
                rt.intrinsic(&date::DATE_PROTOTYPE),
                &[rt.field(value, Field::TIME)],
            ),
            Class::RegExp => {
                regexp::create(rt, rt.field(value, Field::SOURCE), rt.field(value, Field::FLAGS))?
            }
            Class::Map => new_collection(rt, class, rt.intrinsic(&MAP_PROTOTYPE)),
            Class::Set => new_collection(rt, class, rt.intrinsic(&SET_PROTOTYPE)),
            #[cfg(feature = "web")]
            Class::Error if let Some(copy) = super::web::clone_exception(rt, value)? => copy,
            Class::Error => {
                let prototype = error_prototype(rt, value)?;
                rt.new_error_object(rt.intrinsic(prototype), rt.field(value, Field::TRACE))
            }
            Class::ArrayBuffer if is_attached_buffer(rt, value) => clone_buffer(rt, value)?,
            Class::SharedArrayBuffer => share_buffer(rt, value),
            Class::TypedArray | Class::DataView => {
                return clone_view(rt, value, &mut |rt, buffer| self.copy(rt, buffer));
            }
            _ => return Ok(None),
        }))
    }

    fn copy_properties(self, rt: &mut Runtime, source: Handle, target: Handle) -> Result<()> {
        let keys = rt.enumerable_keys(source)?;
        for index in 0..rt.length_of(keys)? {
            rt.turn(|rt| {
                let key = rt.get(keys, index).and_then(|key| rt.to_key(key))?;
                if rt.own_property(source, key)?.is_none() {
                    return Ok(());
                }
                let copy = rt.get(source, key).and_then(|value| self.copy(rt, value))?;
                rt.create_property(target, key, copy)
            })?;
        }
        Ok(())
    }

    fn copy_entries(
        self,
        rt: &mut Runtime,
        source: Handle,
        target: Handle,
        class: Class,
    ) -> Result<()> {
        // A getter that runs meanwhile may change the source.
        let snapshot = new_collection(rt, class, Handle::NULL);
        all_entries(rt, source, &mut |rt, key, value| {
            collection::insert(rt, snapshot, key, value).map(|()| true)
        })?;
        all_entries(rt, snapshot, &mut |rt, key, value| {
            let (key, value) = (self.copy(rt, key)?, self.copy(rt, value)?);
            collection::insert(rt, target, key, value).map(|()| true)
        })
        .map(drop)
    }

    fn copy_error_details(self, rt: &mut Runtime, source: Handle, target: Handle) -> Result<()> {
        for name in ["message", "stack", "cause"] {
            if let Some(value) = rt.own_property(source, name)?.and_then(|own| own.value) {
                let copy =
                    if name == "message" { rt.to_rope(value)? } else { self.copy(rt, value)? };
                error::define_hidden(rt, target, name, copy)?;
            }
        }
        Ok(())
    }
}

fn error_prototype(rt: &mut Runtime, error: Handle) -> Result<&'static Intrinsic> {
    let name = rt.get(error, Key::NAME)?;
    for (kind, prototype) in ERROR_KINDS {
        if rt.strict_equals(name, rt.string(kind))? {
            return Ok(prototype);
        }
    }
    Ok(&error::ERROR_PROTOTYPE)
}
