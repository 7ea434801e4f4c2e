//! Properties by name: a check of the shape, and then a slot, a prototype's slot or an accessor.

use super::calls::Call;
use super::limits::Writes;
use super::objects::Source;
use super::variables::word_at;
use super::{Builder, Built};
use crate::bytecode::{Reg, Regs};
use crate::heap::{
    Accessor, Attrs, Class, Core, Flags, Key, Object, PropertyKey, Role, Shape, Value, offsets,
};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::profile::{Container, Quirks};
use crate::jit::types::Types;

impl<'gc> Builder<'_, 'gc> {
    /// The shapes to expect of `base`, each with where it has `key`, if they are few and plain.
    fn cases(&mut self, base: Id, key: PropertyKey<'gc>) -> Option<Vec<(Shape<'gc>, Source<'gc>)>> {
        let shapes = match self.known_shape(base) {
            Some(shape) => vec![shape],
            None if self.site.quirks.has(Quirks::MANY) || self.site.is_doubtful() => return None,
            None => self.site.seen(self.cx).filter_map(|(shape, _)| shape.as_node()).collect(),
        };
        let cases = shapes.into_iter().map(|shape| Some((shape, self.search(shape, key)?)));
        cases.collect::<Option<Vec<_>>>().filter(|cases| !cases.is_empty())
    }

    /// Builds `work` for each of the shapes. Those that need the same work share it.
    fn by_shape<C: Copy + PartialEq>(
        &mut self,
        base: Id,
        cases: &[(Shape<'gc>, C)],
        work: impl Fn(&mut Self, C) -> Built<Id>,
    ) -> Built<Id> {
        if matches!(self.as_virtual(base), Some((Template::Object { .. } | Template::Array, _))) {
            return work(self, cases[0].1);
        }
        let base = self.materialize(base);
        self.expect(base, Types::OBJECT)?;
        let mut distinct = Vec::new();
        for &(_, case) in cases {
            if !distinct.contains(&case) {
                distinct.push(case);
            }
        }
        let shapes = |case: C| cases.iter().filter(move |it| it.1 == case).map(|it| it.0);
        let test = |this: &mut Self, case| {
            let none = this.bool(false);
            shapes(case).fold(none, |any, shape| {
                let has = this.has_shape(base, shape);
                this.binary(Binary::Or, any, has)
            })
        };
        let work = |this: &mut Self, case| {
            if let [only] = shapes(case).collect::<Vec<_>>()[..] {
                this.know_shape(base, only);
            }
            work(this, case)
        };
        self.dispatch(&distinct, test, work)
    }

    pub(super) fn get_named(&mut self, dst: Reg, base: Id, key: PropertyKey<'gc>) -> Built<Id> {
        if let Some(index) = key.as_index() {
            let index = self.constant(Value::index(index.into()));
            return self.get_keyed(dst, base, index);
        }
        let (seen, is_lox) = (self.expected(base, 0), self.scope().is_lox());
        if key == self.cx.key(Key::LENGTH)
            && !is_lox
            && let Some(length) = self.length(base)?
        {
            return Ok(length);
        }
        if let Some(prototype) = primitive_prototype(seen).filter(|_| !is_lox)
            && let Some(source) = self.search_from(Some(self.cx.core(prototype)), key)
        {
            self.expect(base, seen)?;
            return self.read(dst, base, key, source, base);
        }
        if let Some(source) = self.search_constant(base, key).filter(|_| !is_lox) {
            return self.read(dst, base, key, source, base);
        }
        // Lox binds a method that is read, and refuses to read what is missing.
        let class = match self.scope().function().code[self.scope().index as usize] {
            crate::bytecode::Instr::GetMethod { .. } => Class::LoxClass,
            _ => Class::Plain,
        };
        let is_field = |&(shape, source): &(Shape, _)| {
            shape.class() == class && matches!(source, Source::Own { .. })
        };
        match self
            .cases(base, key)
            .filter(|cases| seen == Types::OBJECT && (!is_lox || cases.iter().all(is_field)))
        {
            Some(cases) => {
                self.by_shape(base, &cases, |this, source| this.read(dst, base, key, source, base))
            }
            None if is_lox || self.site.quirks.has(Quirks::RUNS_SCRIPT) => self.step_for(Some(dst)),
            None => {
                let key = self.constant(key.to_value(self.cx));
                self.attempt(helpers::get_named as _, &[base, key], Types::VALUE, Writes::Nothing)
            }
        }
    }

    /// Where a function or builtin that is known by identity has `key`. Those seldom change.
    fn search_constant(&mut self, base: Id, key: PropertyKey<'gc>) -> Option<Source<'gc>> {
        let object = self.known(base)?.as_object()?;
        let is_settled = object.is_callable() || object.has(Flags::INTRINSIC | Flags::PROTOTYPE);
        (is_settled && self.tier.trusts(object)).then(|| self.search_from(Some(object), key))?
    }

    /// The property of `base` that is in `source`. A getter is called on `this`.
    fn read(
        &mut self,
        dst: Reg,
        base: Id,
        key: PropertyKey<'gc>,
        source: Source<'gc>,
        this: Id,
    ) -> Built<Id> {
        match source {
            Source::Missing => Ok(self.undefined()),
            Source::Own { attrs, .. } if attrs.has(Attrs::ACCESSOR) => self.step_for(Some(dst)),
            Source::Own { slot, .. } => {
                Ok(self.virtual_field(base, slot as usize).unwrap_or_else(|| {
                    let at = self.own_slot(base, key, slot);
                    let value = self.load_variable(at);
                    let guess = self
                        .known(base)
                        .or(self.guesses.get(&base).copied())
                        .and_then(Value::as_object);
                    if let Some(property) = guess.and_then(|it| it.own_property(self.cx, key)) {
                        self.guesses.insert(value, property.value);
                    }
                    value
                }))
            }
            Source::Inherited { holder, slot, attrs } if attrs.has(Attrs::ACCESSOR) => {
                let getter = self.accessor(holder, key, slot)?.get;
                let is_typed_length = getter
                    .as_object()
                    .and_then(Object::native)
                    .is_some_and(|it| it.role == Role::TypedLength);
                if is_typed_length
                    && self.known_shape(this).is_some_and(|it| it.class() == Class::TypedArray)
                {
                    // It costs what calling the getter does.
                    self.allow(1);
                    return self.typed_length(this).inspect(|_| self.state.unpaid += 1);
                }
                self.call_accessor(getter, Call::new(Some(dst), this, Vec::new()))
            }
            Source::Inherited { holder, slot, .. } => {
                let at = self.fixed_slot(holder, key, slot);
                Ok(self.load_variable(at))
            }
        }
    }

    /// The accessor in a slot of a watched object. It can be replaced with no change of layout.
    fn accessor(
        &mut self,
        holder: Object<'gc>,
        key: PropertyKey<'gc>,
        slot: u32,
    ) -> Built<Accessor<'gc>> {
        let at = self.fixed_slot(holder, key, slot);
        let (found, present) =
            (self.load(at, Repr::Tagged, Types::INTERNAL), self.constant(holder.slot(slot)));
        self.guard_equal(found, present).map(|()| holder.slot(slot).node())
    }

    /// The `length` of an array, a string or virtual `arguments`, if `base` is expected to be one.
    fn length(&mut self, base: Id) -> Built<Option<Id>> {
        match self.as_virtual(base) {
            Some((Template::Array, fields)) => return Ok(Some(self.int(fields.len() as i32))),
            Some((Template::Arguments { .. }, fields)) => {
                return Ok(Some(self.int(fields.len() as i32 - 1)));
            }
            Some(_) => return Ok(None),
            None => {}
        }
        let containers: Vec<_> = self.site.containers().collect();
        if containers.is_empty()
            || !containers.iter().all(|it| matches!(it, Container::Array | Container::String))
        {
            return Ok(None);
        }
        let length = self.by_container(base, &containers, |this, container| match container {
            Container::String => Ok(this.string_length(base)),
            _ => {
                let length = this.header_field(base, Field::Extent, Width::I32, offsets::LENGTH);
                this.expect_natural(length).map(|()| length)
            }
        });
        length.map(Some)
    }

    pub(super) fn set_named(
        &mut self,
        base: Id,
        key: PropertyKey<'gc>,
        value: Id,
        defines: bool,
    ) -> Built<()> {
        let is_plain = key.as_index().is_none() && !self.site.quirks.has(Quirks::INTRINSIC);
        let cases = is_plain.then(|| self.cases(base, key)).flatten();
        let plan = |&(shape, source): &(Shape<'gc>, Source<'gc>)| {
            Some((shape, self.plan_store(shape, key, source, defines, Attrs::DEFAULT)?))
        };
        match cases.and_then(|cases| cases.iter().map(plan).collect::<Option<Vec<_>>>()) {
            Some(stores) => self
                .by_shape(base, &stores, |this, store| this.write(base, key, value, store))
                .map(drop),
            None if defines
                || key.as_index().is_some()
                || self.scope().is_lox()
                || self.site.quirks.has(Quirks::RUNS_SCRIPT) =>
            {
                self.step()
            }
            None => {
                let key = self.constant(key.to_value(self.cx));
                self.attempt(
                    helpers::set_named as _,
                    &[base, key, value],
                    Types::ANY,
                    Writes::Anything,
                )
                .map(drop)
            }
        }
    }

    fn plan_store(
        &self,
        shape: Shape<'gc>,
        key: PropertyKey<'gc>,
        source: Source<'gc>,
        defines: bool,
        new_attrs: Attrs,
    ) -> Option<Store<'gc>> {
        // Only a builtin's shape, which is a dictionary, tells nothing of its having to be flagged.
        let was_seen = self.site.seen(self.cx).any(|(seen, _)| seen == shape.into());
        if (shape.is_dictionary && !was_seen)
            || (self.scope().is_lox() && shape.class() != Class::Plain)
        {
            return None;
        }
        match source {
            Source::Own { slot, attrs } => {
                (attrs.has(Attrs::WRITABLE) && !defines).then_some(Store::Overwrite(slot))
            }
            Source::Inherited { holder, slot, attrs } if attrs.has(Attrs::ACCESSOR) && !defines => {
                Some(Store::Setter(holder, slot))
            }
            Source::Inherited { attrs, .. } if !attrs.has(Attrs::WRITABLE) && !defines => None,
            _ => {
                let is_eager = shape.class() == Class::Plain || shape.slot_count() > 0;
                (is_eager && shape.can_share_another())
                    .then(|| Store::Add(shape.with(self.cx, key, new_attrs)))
            }
        }
    }

    fn write(
        &mut self,
        base: Id,
        key: PropertyKey<'gc>,
        value: Id,
        store: Store<'gc>,
    ) -> Built<Id> {
        match store {
            Store::Setter(holder, slot) => {
                let setter = self.accessor(holder, key, slot)?.set;
                self.call_accessor(setter, Call::new(None, base, vec![value]))?;
            }
            Store::Overwrite(slot) => {
                if !self.set_virtual(base, None, slot as usize, value) {
                    let at = self.own_slot(base, key, slot);
                    self.store_value(at, value);
                }
            }
            Store::Add(next) => {
                let (shape, slot) = (self.mention(next), next.slot_count() - 1);
                let stays_virtual = match self.as_virtual(base) {
                    Some((Template::Object { room, .. }, _)) => self.set_virtual(
                        base,
                        Some(Template::Object { shape, room }),
                        slot as usize,
                        value,
                    ),
                    _ => false,
                };
                if !stays_virtual {
                    let object = self.tagged(base);
                    self.add_property(object, key, next, value)?;
                }
            }
        }
        Ok(self.undefined())
    }

    fn add_property(
        &mut self,
        object: Id,
        key: PropertyKey<'gc>,
        next: Shape<'gc>,
        value: Id,
    ) -> Built<()> {
        let (value, slot) = (self.tagged(value), next.slot_count() - 1);
        let is_quiet = self.lacks_flags(object, Flags::WATCHED);
        self.guard(is_quiet, true)?;
        let capacity = self.header_field(object, Field::Slots, Width::U8, offsets::CAPACITY);
        let is_full = self.compare_int(Condition::LessEqual, capacity, slot as i32);
        let (shape, tagged_shape) = (self.shape_word(next), self.constant(next));
        let grow = |this: &mut Self| {
            this.cold();
            this.helper(helpers::add_property as _, &[object, tagged_shape, value], Types::NONE);
            this.state.resume = None;
            this.forget(|field| matches!(field, Field::Slots | Field::Shape | Field::Other));
            Ok(value)
        };
        self.either(is_full, grow, |this| {
            let (at, header) = (this.own_slot(object, key, slot), this.address(object));
            this.store_value(at, value);
            this.store(word_at(Field::Shape, header, offsets::SHAPE), shape);
            this.effect(Op::Barrier(tagged_shape));
            Ok(value)
        })?;
        self.know_shape(object, next);
        Ok(())
    }

    /// The one key that the instruction has used, which `key` is checked to be.
    pub(super) fn expect_key(&mut self, key: Id) -> Built<Option<PropertyKey<'gc>>> {
        let seen = self.known(key).or(self.site.key(self.cx).filter(|_| !self.site.is_doubtful()));
        let Some((value, found)) =
            seen.and_then(|it| Some((it, PropertyKey::from_value(self.cx, it)?)))
        else {
            return Ok(None);
        };
        let (key, value) = (self.tagged(key), self.constant(value));
        self.mention(found.to_value(self.cx));
        self.guard_equal(key, value).map(|()| Some(found))
    }

    pub(super) fn get_private(&mut self, dst: Reg, object: Reg, key: Reg) -> Built<Id> {
        let (base, key) = (self.get(object), self.get(key));
        let Some(key) = self.expect_key(key)? else { return self.step_for(Some(dst)) };
        match self.cases(base, key).filter(|cases| cases.iter().all(|it| it.1 != Source::Missing)) {
            Some(cases) => {
                self.by_shape(base, &cases, |this, source| this.read(dst, base, key, source, base))
            }
            None => self.step_for(Some(dst)),
        }
    }

    pub(super) fn set_private(
        &mut self,
        object: Reg,
        key: Reg,
        value: Reg,
        defines: bool,
    ) -> Built<()> {
        let (base, key, value) = (self.get(object), self.get(key), self.get(value));
        let Some(key) = self.expect_key(key)? else { return self.step() };
        let cases = self
            .cases(base, key)
            .filter(|cases| cases.iter().all(|it| (it.1 == Source::Missing) == defines));
        let plan = |&(shape, source): &(Shape<'gc>, Source<'gc>)| {
            Some((shape, self.plan_store(shape, key, source, defines, Attrs::WRITABLE)?))
        };
        match cases.and_then(|cases| cases.iter().map(plan).collect::<Option<Vec<_>>>()) {
            Some(stores) => self
                .by_shape(base, &stores, |this, store| this.write(base, key, value, store))
                .map(drop),
            None => self.step(),
        }
    }

    pub(super) fn get_prototype(&mut self, dst: Reg, object: Reg) -> Built<Id> {
        let base = self.get(object);
        if let Some(known) = self
            .known(base)
            .and_then(Value::as_object)
            .filter(|it| !it.class().is_exotic() && self.tier.trusts(*it))
        {
            known.materialize(self.cx);
            self.watch(known);
            return Ok(self.constant(known.shape().prototype));
        }
        let shapes = self.site.seen(self.cx).filter_map(|(shape, _)| shape.as_node());
        let cases: Vec<(Shape, Value)> =
            shapes.map(|shape: Shape| (shape, shape.prototype)).collect();
        let is_plain =
            !self.site.quirks.has(Quirks::MANY) && cases.iter().all(|it| !it.0.class().is_exotic());
        if cases.is_empty() || !is_plain || self.as_virtual(base).is_some() {
            return self.step_for(Some(dst));
        }
        self.by_shape(base, &cases, |this, prototype| Ok(this.constant(prototype)))
    }

    pub(super) fn get_super(&mut self, dst: Reg, base: Reg, key: Reg, this: Reg) -> Built<Id> {
        let (base, key, this) = (self.get(base), self.get(key), self.get(this));
        let key = self.known(key).and_then(|it| PropertyKey::from_value(self.cx, it));
        let found = key
            .filter(|key| key.as_index().is_none())
            .and_then(|key| Some((key, self.search_constant(base, key)?)));
        match found {
            Some((key, source)) => self.read(dst, base, key, source, this),
            None => self.step_for(Some(dst)),
        }
    }

    /// Lox's `object.name(...)`.
    pub(super) fn invoke(
        &mut self,
        dst: Reg,
        object: Reg,
        key: PropertyKey<'gc>,
        args: Regs,
    ) -> Built<Id> {
        let (base, args) = (self.get(object), self.get_all(args));
        let method = |&(shape, source): &(Shape<'gc>, Source<'gc>)| match source {
            // A class never changes once it is in use.
            Source::Inherited { holder, slot, .. } if shape.class() == Class::Plain => {
                Some((shape, holder.slot(slot)))
            }
            _ => None,
        };
        match self
            .cases(base, key)
            .and_then(|cases| cases.iter().map(method).collect::<Option<Vec<_>>>())
        {
            Some(methods) => self.by_shape(base, &methods, |this, method| {
                this.call_accessor(method, Call::new(Some(dst), base, args.clone()))
            }),
            None => {
                let key = self.constant(key.to_value(self.cx));
                let callee = self.attempt(
                    helpers::lox_member as _,
                    &[base, key],
                    Types::VALUE,
                    Writes::Nothing,
                )?;
                self.call_any(callee, Call::new(Some(dst), base, args))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Store<'gc> {
    Overwrite(u32),
    Add(Shape<'gc>),
    Setter(Object<'gc>, u32),
}

fn primitive_prototype(types: Types) -> Option<Core> {
    let kinds = [(Types::STRING, Core::StringPrototype), (Types::NUMBER, Core::NumberPrototype)];
    kinds.into_iter().find(|&(kind, _)| types.is_within(kind)).map(|it| it.1)
}
