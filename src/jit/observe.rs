//! Taking a sample: what the instruction that a frame stands at is about to work on.
//!
//! Rule of this file's `unsafe`: it reads only the registers that the instruction is about to read,
//! or that are live before it.
#![allow(unsafe_code)]

use super::profile::{Container, Quirks, Site};
use super::types::Types;
use crate::bytecode::{BinaryOp, Instr, Label, Reg, Relation, Src, UnaryOp};
use crate::heap::*;
use crate::operations::{int_op, number_op};

/// A frame before one of its instructions.
#[derive(Clone, Copy)]
pub struct Sample<'gc> {
    pub cx: Ctx<'gc>,
    pub frame: Frame<'gc>,
    pub index: Label,
}

impl<'gc> Sample<'gc> {
    fn get(self, register: Reg) -> Value<'gc> {
        unsafe { self.frame.get(register) }
    }

    fn source(self, source: Src) -> Value<'gc> {
        match source {
            Src::Reg(register) => self.get(register),
            Src::Const(id) => self.frame.code().program().constant(self.cx, id),
            other => Value::fixed(other).into(),
        }
    }

    /// Adds the type of each live register, and says whether any is new.
    pub fn add_registers(self, types: &mut Vec<Types>) -> bool {
        let (code, mut is_new) = (self.frame.code(), false);
        types.resize(code.registers().into(), Types::NONE);
        code.live_registers(FramePosition::Before(self.index), |register| {
            let (known, found) = (&mut types[usize::from(register)], Types::of(self.get(register)));
            is_new |= !known.meets(found);
            *known |= found;
        });
        is_new
    }

    /// Adds to `site`, and gives the closure that the instruction is about to call, if any.
    pub fn add_to(self, site: &mut Site) -> Option<Code<'gc>> {
        let (cx, code) = (self.cx, self.frame.code());
        let key = |name| code.program().key(cx, name);
        site.is_reached = true;
        match code.function().code[self.index as usize] {
            Instr::Unary { op, a, .. } => {
                let [a] = operands(site, [self.get(a)]);
                let leaves_range = match op {
                    UnaryOp::Increment => a == Value::int(i32::MAX),
                    UnaryOp::Decrement => a == Value::int(i32::MIN),
                    _ => op == UnaryOp::Negate && a.as_int().is_some_and(|int| int & i32::MAX == 0),
                };
                site.quirks.add_if(Quirks::INEXACT, leaves_range);
            }
            Instr::Binary { op, a, b, .. } => {
                add_arithmetic(site, op, [self.get(a), self.source(b)])
            }
            Instr::Compare { relation, a, b, .. } | Instr::Branch { relation, a, b, .. } => {
                let [_, b] = operands(site, [self.get(a), self.source(b)]);
                if relation == Relation::InstanceOf {
                    add_callee(site, b);
                }
            }
            Instr::JumpIf { a, .. } | Instr::Switch { a, .. } | Instr::CoerceThis { this: a } => {
                operands(site, [self.get(a)]);
            }

            Instr::Call { callee, args, .. } | Instr::New { callee, args, .. } => {
                return self.add_call(
                    site,
                    self.get(callee),
                    Value::UNDEFINED,
                    code.function().list(args),
                );
            }
            Instr::CallMethod { callee, this, args, .. } => {
                return self.add_call(
                    site,
                    self.get(callee),
                    self.get(this),
                    code.function().list(args),
                );
            }
            Instr::CallSpread { callee, .. } | Instr::NewSpread { callee, .. } => {
                return add_callee(site, self.get(callee));
            }
            Instr::Invoke { object, name, .. } => {
                let object = self.get(object);
                self.add_access(site, object, key(name), false);
                return object.as_object()?.get_without_script(cx, key(name))?.as_object()?.code();
            }

            Instr::GetNamed { object, name, .. } | Instr::GetMethod { class: object, name, .. } => {
                return self.add_keyed(site, [self.get(object), key(name).to_value(cx)], None);
            }
            Instr::SetNamed { object, name, value }
            | Instr::DefineNamed { object, name, value } => {
                return self.add_keyed(
                    site,
                    [self.get(object), key(name).to_value(cx)],
                    Some(self.source(value)),
                );
            }
            Instr::GetKeyed { object, key, .. } => {
                return self.add_keyed(site, [self.get(object), self.source(key)], None);
            }
            Instr::SetKeyed { object, key, value } => {
                return self.add_keyed(
                    site,
                    [self.get(object), self.get(key)],
                    Some(self.source(value)),
                );
            }
            Instr::GetPrivate { object, key, .. }
            | Instr::SetPrivate { object, key, .. }
            | Instr::DefinePrivate { object, key, .. } => {
                site.add_key(self.get(key));
                site.add_seen(self.get(object).as_object()?.shape().into(), None);
            }
            Instr::GetPrototype { object, .. } => {
                site.add_seen(self.get(object).as_object()?.shape().into(), None);
            }

            Instr::IterStart { iterable, .. } => {
                let is_plain =
                    self.get(iterable).as_object().is_some_and(|it| it.shape() == cx.array_shape());
                site.add_container(if is_plain { Container::Array } else { Container::Other });
            }
            Instr::IterStep { iterator, next, .. } | Instr::IterClose { iterator, next, .. } => {
                let next = operands(site, [self.get(iterator), self.get(next)])[1].as_object()?;
                site.quirks
                    .add_if(Quirks::RUNS_SCRIPT, next.native().is_none_or(|it| it.step.is_none()));
                return next.code();
            }
            _ => {}
        }
        None
    }

    fn add_call(
        self,
        site: &mut Site,
        callee: Value<'gc>,
        this: Value<'gc>,
        args: &[Reg],
    ) -> Option<Code<'gc>> {
        let [first, second] =
            [0, 1].map(|it| args.get(it).map(|&register| self.get(register)).into());
        operands(site, [this, first, second]);
        let Some(native) = callee.as_object().and_then(Object::native) else {
            return add_callee(site, callee);
        };
        add_callee(site, callee);
        match native.role {
            Role::Call | Role::Apply => return this.as_object()?.code(),
            Role::Inline(Inline::Push | Inline::Pop) => {
                let is_dense = this.as_object().is_some_and(|it| {
                    it.is_dense_array(self.cx) && it.plainly_takes_new_elements(self.cx)
                });
                site.add_container(if is_dense { Container::Array } else { Container::Other });
            }
            Role::Inline(Inline::CharAt | Inline::CharCodeAt) => {
                site.quirks.add_if(Quirks::BEYOND, is_beyond(this.as_string()?, first));
            }
            Role::Inline(
                Inline::Abs | Inline::Floor | Inline::Ceil | Inline::Round | Inline::Trunc,
            ) => {
                let result = native.leaf?(self.cx, this, &[first])?;
                site.quirks.add_if(Quirks::INEXACT, result.as_int().is_none());
            }
            _ => {}
        }
        None
    }

    fn add_keyed(
        self,
        site: &mut Site,
        [base, key]: [Value<'gc>; 2],
        stored: Option<Value<'gc>>,
    ) -> Option<Code<'gc>> {
        let (cx, writes) = (self.cx, stored.is_some());
        // Interning a string that a script has built could take long.
        let is_ready = key.is_symbol() || key.as_string().is_some_and(Str::is_interned);
        let name = is_ready.then(|| PropertyKey::from_value(cx, key)).flatten();
        let key =
            name.and_then(PropertyKey::as_index).map_or(key, |index| Value::index(index.into()));
        operands(site, [base, key, stored.into()]);
        if let Some(name) = name.filter(|name| name.as_index().is_none()) {
            site.add_key(key);
            site.add_container(container_of(base));
            return self.add_access(site, base, name, writes);
        }
        site.quirks.add_if(Quirks::MANY_KEYS, true);
        let is_exotic = base.as_object().is_some_and(|it| it.class().is_exotic());
        site.quirks.add_if(Quirks::RUNS_SCRIPT, is_exotic || key.is_object());
        let index = key
            .as_number()
            .and_then(|it| Value::number(it).as_int())
            .and_then(|it| usize::try_from(it).ok());
        let (container, object) = (container_of(base), base.as_object());
        let is_plain = match (container, index, object) {
            (Container::String, Some(_), _) => {
                site.quirks.add_if(Quirks::BEYOND, is_beyond(base.as_string()?, key));
                true
            }
            (Container::Typed(_), Some(index), Some(array)) => {
                site.quirks
                    .add_if(Quirks::BEYOND, array.typed_length().is_none_or(|it| index >= it));
                !array.tracks_length()
            }
            (Container::Array | Container::Arguments, Some(index), Some(array)) => {
                let is_absent = array.element(index).is_none();
                site.quirks.add_if(Quirks::ABSENT, is_absent);
                site.quirks.add_if(Quirks::BEYOND, index >= array.dense_count());
                (!is_absent && !writes)
                    || (container == Container::Array && array.plainly_takes_new_elements(cx))
            }
            _ => false,
        };
        site.add_container(if is_plain { container } else { Container::Other });
        None
    }

    /// Gives the accessor that it is about to call, if any.
    fn add_access(
        self,
        site: &mut Site,
        base: Value<'gc>,
        key: PropertyKey<'gc>,
        writes: bool,
    ) -> Option<Code<'gc>> {
        const LONGEST_CHAIN: usize = 16;
        let start = base.lookup_start(self.cx)?;
        if writes {
            start.materialize(self.cx);
            site.quirks.add_if(Quirks::INTRINSIC, start.has(Flags::INTRINSIC));
        }
        let found =
            start.chain().take(LONGEST_CHAIN).find_map(|holder| match holder.class().is_exotic() {
                true => Some(None),
                false => holder.own_property(self.cx, key).map(Some),
            });
        if base.is_object() {
            site.add_seen(start.shape().into(), None);
        }
        site.quirks.add_if(Quirks::RUNS_SCRIPT, found?.is_none_or(|it| it.accessor().is_some()));
        let accessor = found??.accessor()?;
        if writes { accessor.set } else { accessor.get }.as_object()?.code()
    }
}

fn operands<'gc, const N: usize>(site: &mut Site, values: [Value<'gc>; N]) -> [Value<'gc>; N] {
    site.operands.iter_mut().zip(values).for_each(|(seen, value)| *seen |= Types::of(value));
    values
}

fn add_arithmetic(site: &mut Site, op: BinaryOp, values: [Value<'_>; 2]) {
    let [a, b] = operands(site, values);
    if let Some((a, b)) = Value::both_int(a, b) {
        site.quirks.add_if(Quirks::WHOLE, true);
        site.quirks.add_if(Quirks::INEXACT, int_op(op, a, b).and_then(Value::as_int).is_none());
    } else if let (BinaryOp::UShr, Some(a), Some(b)) = (op, a.as_number(), b.as_number()) {
        site.quirks.add_if(Quirks::INEXACT, number_op(op, a, b) > i32::MAX.into());
    }
}

fn add_callee<'gc>(site: &mut Site, callee: Value<'gc>) -> Option<Code<'gc>> {
    let function = callee.as_object()?;
    site.quirks.add_if(Quirks::RUNS_SCRIPT, function.class() != Class::Closure);
    site.add_seen(function.code().map_or(callee, Value::from), Some(function));
    LoxClass::of(callee).and_then(LoxClass::initialiser).unwrap_or(function).code()
}

fn is_beyond(string: Str<'_>, index: Value<'_>) -> bool {
    string.flat().is_none()
        || !index.as_number().is_some_and(|it| (0.0..string.len() as f64).contains(&it))
}

fn container_of(value: Value<'_>) -> Container {
    match value.as_object().map(|object| (object.class(), object)) {
        Some((Class::Array, _)) => Container::Array,
        Some((Class::Arguments, _)) => Container::Arguments,
        Some((Class::TypedArray, array)) => Container::Typed(array.element_type()),
        _ if value.is_string() => Container::String,
        _ => Container::Other,
    }
}
