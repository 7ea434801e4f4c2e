//! Array, object and BigInt literals.
//!
//! <https://tc39.es/ecma262/#sec-object-initializer>

use super::Lowering;
use super::functions::{Naming, member_of};
use super::references::Key;
use crate::budget;
use crate::bytecode::{Constant, Instr, Member, Reg, Src};
use crate::integer::Integer;
use crate::syntax::js::ast::{Expr, ExprKind, Function, Property, PropertyKey};
use crate::syntax::{Atom, Span};
use crate::text::Units;

/// How many items of a literal wait in registers, to be stored by the instruction that makes it.
const MAX_ARRAY_PREFIX: usize = 32;
const MAX_OBJECT_PREFIX: usize = 48;
const MAX_BIG_INT_BITS: f64 = (1 << 20) as f64;

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn big_int(&mut self, digits: &str, radix: u32) -> Src {
        let later_digits = digits.trim_start_matches('0').len().saturating_sub(1);
        if later_digits as f64 * libm::log2(radix.into()) >= MAX_BIG_INT_BITS {
            self.out.fail("the BigInt is too large", self.out.span);
            return Src::Undefined;
        }
        budget::count_steps(digits.len());
        let value = Integer::parse(Units::ascii(digits), radix).expect("the parser checks digits");
        Src::Const(self.out.constant(Constant::BigInt((&value).into())))
    }

    pub(super) fn array(&mut self, items: &'a [Expr<'a>], dst: Reg) {
        let plain = items.iter().take_while(|item| !matches!(item.kind, ExprKind::Spread(_)));
        let (prefix, rest) = items.split_at(plain.take(MAX_ARRAY_PREFIX).count());
        let array = if rest.is_empty() { dst } else { self.out.scratch(dst) };
        self.with_temps(|this| {
            let values = this.registers(prefix);
            let values = this.out.list(&values);
            this.out.emit(Instr::NewArray { dst: array, values });
        });
        self.append(array, rest);
        self.out.copy(dst, Src::Reg(array));
    }

    pub(super) fn append(&mut self, array: Reg, items: &'a [Expr<'a>]) {
        for item in items {
            self.with_temps(|this| match item.kind {
                ExprKind::Spread(operand) => {
                    let iterable = this.register(operand, None);
                    this.out.emit_at(operand.span, Instr::AppendAll { array, iterable });
                }
                _ => {
                    let value = this.value(item, None);
                    this.out.emit(Instr::Append { array, value });
                }
            });
        }
    }

    pub(super) fn object(&mut self, properties: &'a [Property<'a>], span: Span, dst: Reg) {
        self.note_object_methods(properties);
        let scope = properties.iter().find_map(|property| match property {
            Property::Method { function, .. } => self.plan[self.facts.function(function)].outer,
            _ => None,
        });
        // Methods that use `super` need the object first.
        let home = scope.map(|it| self.plan[it].bindings[0]).filter(|&it| self.plan[it].is_used);
        let keys = if home.is_some() { Vec::new() } else { self.plain_keys(properties) };
        let (prefix, rest) = properties.split_at(keys.len());
        let object = if rest.is_empty() { dst } else { self.out.scratch(dst) };

        scope.inspect(|&scope| self.out.enter_scope(scope));
        self.with_temps(|this| {
            let value = |(property, &key)| this.plain_value(property, key, span.end);
            let values: Vec<_> = prefix.iter().zip(&keys).map(value).collect();
            let (keys, values) = (this.out.names(keys), this.out.list(&values));
            this.out.emit_at(span, Instr::NewObject { dst: object, keys, values });
        });
        home.inspect(|&home| self.out.initialise(home, Src::Reg(object)));
        rest.iter().for_each(|property| self.with_temps(|this| this.property(object, property)));
        scope.inspect(|_| self.out.leave_scope());
        self.out.copy(dst, Src::Reg(object));
    }

    /// The keys of the leading properties that `NewObject` can make.
    fn plain_keys(&self, properties: &[Property<'a>]) -> Vec<Atom> {
        let mut keys = Vec::new();
        for property in properties.iter().take(MAX_OBJECT_PREFIX) {
            let name = match *property {
                Property::Value { key: PropertyKey::Name(name), .. } => name,
                Property::Method { key: PropertyKey::Name(name), function }
                    if member_of(function) == Member::Value =>
                {
                    name
                }
                _ => break,
            };
            if keys.contains(&name) || self.out.atoms.get(name).array_index().is_some() {
                break;
            }
            keys.push(name);
        }
        keys
    }

    fn plain_value(&mut self, property: &Property<'a>, key: Atom, until: u32) -> Reg {
        match *property {
            Property::Value { value: expr, .. } => {
                let value = self.named_value(expr, Naming::Static(key), None);
                let value = self.out.in_register(value, None);
                self.out.protect(value, Span { start: expr.span.end, end: until }, None)
            }
            Property::Method { function, .. } => {
                let dst = self.out.temp();
                self.function(function, Naming::Static(key), dst);
                dst
            }
            Property::Prototype(_) | Property::Spread(_) => unreachable!("it has no key"),
        }
    }

    fn property(&mut self, object: Reg, property: &Property<'a>) {
        match *property {
            Property::Value { key: written, value } => {
                let key = self.property_key(written);
                let value = self.named_value(value, Naming::of_key(written, key), None);
                self.define_field(object, key, value);
            }
            Property::Method { key, function } => self.define_method(object, key, function, true),
            Property::Prototype(value) => {
                let prototype = self.value(value, None);
                self.out.emit(Instr::InitPrototype { object, prototype });
            }
            Property::Spread(value) => {
                let (source, except) = (self.register(value, None), self.out.list(&[]));
                self.out.emit_at(value.span, Instr::CopyProperties { object, source, except });
            }
        }
    }

    pub(super) fn define_field(&mut self, object: Reg, key: Key, value: Src) {
        let instr = match key {
            Key::Name(name) => Instr::DefineNamed { object, name: self.out.name(name), value },
            Key::Value(_) => {
                let (key, value) = (self.key_register(key), self.out.in_register(value, None));
                Instr::Define { member: Member::Value, enumerable: true, object, key, value }
            }
        };
        self.out.emit(instr);
    }

    pub(super) fn define_method(
        &mut self,
        object: Reg,
        written: PropertyKey<'a>,
        function: &'a Function<'a>,
        enumerable: bool,
    ) {
        let (key, value, member) =
            (self.property_key(written), self.out.temp(), member_of(function));
        self.function(function, Naming::of_key(written, key), value);
        if enumerable && member == Member::Value {
            return self.define_field(object, key, Src::Reg(value));
        }
        let key = self.key_register(key);
        self.out.emit(Instr::Define { member, enumerable, object, key, value });
    }
}
