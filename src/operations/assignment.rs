//! The rules of assignment: <https://tc39.es/ecma262/#sec-ordinarysetwithowndescriptor>

use crate::heap::*;

/// What assigning to a key comes to, once the prototypes have been searched.
pub enum Assignment<'gc> {
    /// The receiver has this writable property, and takes the value in its place.
    Overwrite(Property<'gc>),
    /// The search began at the receiver, which lacks the key, and nothing inherited is in the way.
    Add,
    /// Nothing is in the way, and the receiver's own rules of definition decide.
    Define,
    /// The property is read-only, or has only a getter.
    Refuse,
    Setter(Value<'gc>),
    /// The search reached a proxy or a namespace, which decides for itself.
    Exotic(Object<'gc>),
    /// The receiver is a typed array, which converts the value even for an index out of bounds.
    TypedElement,
    /// The key is out of the bounds of a typed array that is only a prototype.
    Ignore,
}

/// `chain` is the object where the search starts, and then its prototypes.
#[inline(always)]
pub fn plan_assignment<'gc>(
    cx: Ctx<'gc>,
    chain: impl Iterator<Item = Object<'gc>>,
    key: PropertyKey<'gc>,
    receiver: Value<'gc>,
) -> Assignment<'gc> {
    let mut unopposed = Assignment::Define;
    for holder in chain {
        if holder.class().is_exotic() {
            return Assignment::Exotic(holder);
        }
        let is_receiver = receiver == holder.into();
        let may_have = key.as_index().is_none() || holder.may_have_indices();
        let property = if may_have { holder.own_property(cx, key) } else { None };
        if holder.class() == Class::TypedArray
            && key.is_numeric(cx)
            && (is_receiver || property.is_none())
        {
            return if is_receiver { Assignment::TypedElement } else { Assignment::Ignore };
        }
        let Some(property) = property else {
            if is_receiver {
                unopposed = Assignment::Add;
            }
            continue;
        };
        return match property.accessor() {
            Some(accessor) if accessor.set.is_object() => Assignment::Setter(accessor.set),
            _ if !property.attrs.has(Attrs::WRITABLE) => Assignment::Refuse,
            // An array's `length` is the one writable property that is not simply stored.
            _ if is_receiver && (key.as_index().is_some() || !holder.is_virtual(cx, key)) => {
                Assignment::Overwrite(property)
            }
            _ => unopposed,
        };
    }
    unopposed
}

/// Whether an object that is not exotic may gain this key.
#[inline]
pub fn can_gain(object: Object<'_>, key: PropertyKey<'_>) -> bool {
    let is_past_end = |index| object.has(Flags::FIXED_LENGTH) && index >= object.array_length();
    !object.has(Flags::NOT_EXTENSIBLE) && !key.as_index().is_some_and(is_past_end)
}

/// Gives an object a key that it lacks, unless that is refused or needs a collection first.
#[inline]
pub fn add_property<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> Option<()> {
    let fits = cx.meter.affords(object.bytes_to_put(key)) && !object.shape().is_overdue();
    (fits && can_gain(object, key)).then(|| match key.as_index() {
        Some(_) => object.put(cx, key, Property::data(value, Attrs::DEFAULT)),
        None => {
            object.materialize(cx);
            object.add(cx, key, value, Attrs::DEFAULT);
        }
    })
}

/// `object[key] = value`, if that only stores or adds plain data.
pub fn assign<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> Option<()> {
    match plan_assignment(cx, object.paid_chain(cx), key, object.into()) {
        Assignment::Overwrite(old) => object.put(cx, key, Property { value, ..old }),
        Assignment::Add => add_property(cx, object, key, value)?,
        _ => return None,
    }
    Some(())
}

/// Adds a private name to an object, unless it has it already.
pub fn define_private<'gc>(
    cx: Ctx<'gc>,
    object: Object<'gc>,
    key: PropertyKey<'gc>,
    value: Value<'gc>,
) -> Option<()> {
    object.materialize(cx);
    object.locate(cx, key).is_none().then(|| object.add(cx, key, value, Attrs::WRITABLE))
}
