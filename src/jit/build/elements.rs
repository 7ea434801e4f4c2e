//! Properties by computed key: the elements of arrays, typed arrays and strings.

use super::limits::Writes;
use super::variables::word_at;
use super::{Builder, Built};
use crate::bytecode::Reg;
use crate::heap::{Class, ElementType, Flags, offsets};
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::profile::{Container, Quirks};
use crate::jit::types::Types;

impl Builder<'_, '_> {
    /// Builds `work` for each kind of container that `base` has been.
    pub(super) fn by_container(
        &mut self,
        base: Id,
        containers: &[Container],
        work: impl Fn(&mut Self, Container) -> Built<Id>,
    ) -> Built<Id> {
        let base = self.tagged(base);
        let objects: Vec<_> =
            containers.iter().copied().filter(|&it| it != Container::String).collect();
        let on_object = |this: &mut Self| {
            this.expect(base, Types::OBJECT)?;
            let test = |this: &mut Self, container| match container {
                Container::Typed(element) => {
                    let found =
                        this.header_field(base, Field::Fixed, Width::U8, offsets::ELEMENT_TYPE);
                    this.compare_int(Condition::Equal, found, element as i32)
                }
                Container::Arguments => this.has_class(base, Class::Arguments),
                _ => this.has_class(base, Class::Array),
            };
            this.dispatch(&objects, test, &work)
        };
        if objects.len() == containers.len() {
            return on_object(self);
        }
        if objects.is_empty() {
            self.expect(base, Types::STRING)?;
        }
        let is_string = self.is(base, Types::STRING);
        self.either(is_string, |this| work(this, Container::String), on_object)
    }

    /// The containers that were indexed here, if `key` is an index and they are few and plain.
    fn indexed_containers(&self, key: Id) -> Option<Vec<Container>> {
        let containers: Vec<_> = self.site.containers().collect();
        let is_plain = |container: &Container| match *container {
            Container::Typed(element) => width_of(element).is_some(),
            other => other != Container::Other,
        };
        let is_index = self.expected(key, 1).is_within(Types::NUMBER) && !self.site.is_doubtful();
        (is_index && (1..=3).contains(&containers.len()) && containers.iter().all(is_plain))
            .then_some(containers)
    }

    pub(super) fn get_keyed(&mut self, dst: Reg, base: Id, key: Id) -> Built<Id> {
        let first = match self.as_virtual(base) {
            Some((Template::Array, _)) => Some(0),
            Some((Template::Arguments { .. }, _)) => Some(1),
            _ => None,
        };
        let position =
            self.known_int(self.unboxed(key)).and_then(|it| usize::try_from(it).ok()).zip(first);
        if let Some(item) =
            position.and_then(|(index, first)| self.virtual_field(base, first + index))
        {
            return self.refuse(item, Types::HOLE).map(|()| item);
        }
        if let Some(containers) = self.indexed_containers(key) {
            let (base, index) = (self.tagged(base), self.as_int(key, self.expected(key, 1))?);
            return self.by_container(base, &containers, |this, container| match container {
                Container::String => this.character(base, index),
                Container::Typed(element) => this.get_typed(base, index, element),
                _ => this.get_element(base, index),
            });
        }
        if self.expected(key, 1).is_within(Types::STRING | Types::SYMBOL)
            && let Some(key) = self.expect_key(key)?.filter(|key| key.as_index().is_none())
        {
            return self.get_named(dst, base, key);
        }
        if self.site.quirks.has(Quirks::RUNS_SCRIPT) {
            return self.step_for(Some(dst));
        }
        self.attempt(helpers::get_keyed as _, &[base, key], Types::VALUE, Writes::Nothing)
    }

    pub(super) fn extent(&mut self, array: Id, offset: i32) -> Id {
        self.header_field(array, Field::Extent, Width::I32, offset)
    }

    pub(super) fn element_at(&mut self, array: Id, index: Id) -> Location {
        let data = self.header_field(array, Field::Extent, Width::I64, offsets::ELEMENTS);
        Location { index: Some(index), ..word_at(Field::Element, data, 0) }
    }

    pub(super) fn is_dense_index(&mut self, array: Id, index: Id) -> Id {
        let count = self.extent(array, offsets::COUNT);
        self.compare(Condition::Below, index, count)
    }

    /// A dense element that is no hole.
    pub(super) fn present_element(&mut self, array: Id, index: Id) -> Built<Id> {
        let is_dense = self.is_dense_index(array, index);
        self.guard(is_dense, true)?;
        let at = self.element_at(array, index);
        let item = self.load(at, Repr::Tagged, Types::VALUE | Types::HOLE);
        self.refuse(item, Types::HOLE).map(|()| item)
    }

    /// Leaves unless a missing element is `undefined`, and assigning one only adds it.
    pub(super) fn expect_vector(&mut self, array: Id) -> Built<()> {
        let is_plain = self.lacks_flags(array, Flags::HINDERS_ELEMENTS);
        self.guard(is_plain, true)?;
        self.expect_no_inherited_indices()
    }

    fn get_element(&mut self, array: Id, index: Id) -> Built<Id> {
        if !self.site.quirks.has(Quirks::ABSENT) {
            return self.present_element(array, index);
        }
        self.expect_vector(array)?;
        self.expect_natural(index)?;
        let (is_dense, undefined) = (self.is_dense_index(array, index), self.undefined());
        let read = |this: &mut Self| {
            let at = this.element_at(array, index);
            let item = this.load(at, Repr::Tagged, Types::VALUE | Types::HOLE);
            let (is_hole, item) = (this.is(item, Types::HOLE), this.tagged(item));
            Ok(this.pure(Op::Select(is_hole, undefined, item), Repr::Tagged, Types::VALUE))
        };
        self.either(is_dense, read, |_| Ok(undefined))
    }

    pub(super) fn set_keyed(&mut self, base: Id, key: Id, value: Id) -> Built<()> {
        let is_writable = |it: &Container| matches!(it, Container::Array | Container::Typed(_));
        if let Some(containers) =
            self.indexed_containers(key).filter(|all| all.iter().all(is_writable))
        {
            let (base, index) = (self.tagged(base), self.as_int(key, self.expected(key, 1))?);
            let value = self.materialize(value);
            let stored = self.by_container(base, &containers, |this, container| match container {
                Container::Typed(element) => this.set_typed(base, index, value, element),
                _ => this.set_element(base, index, value),
            });
            return stored.map(drop);
        }
        if self.expected(key, 1).is_within(Types::STRING | Types::SYMBOL)
            && let Some(key) = self.expect_key(key)?.filter(|key| key.as_index().is_none())
        {
            return self.set_named(base, key, value, false);
        }
        if self.site.quirks.has(Quirks::RUNS_SCRIPT) {
            return self.step();
        }
        self.attempt(helpers::set_keyed as _, &[base, key, value], Types::ANY, Writes::Anything)
            .map(drop)
    }

    fn set_element(&mut self, array: Id, index: Id, value: Id) -> Built<Id> {
        self.expect_vector(array)?;
        let is_dense = self.is_dense_index(array, index);
        if !self.site.quirks.has(Quirks::BEYOND) {
            self.guard(is_dense, true)?;
        }
        let overwrite = |this: &mut Self| {
            let at = this.element_at(array, index);
            this.store_value(at, value);
            Ok(index)
        };
        self.either(is_dense, overwrite, |this| {
            let count = this.extent(array, offsets::COUNT);
            let (is_next, has_room) =
                (this.compare(Condition::Equal, index, count), this.has_room(array));
            let fits = this.binary(Binary::And, is_next, has_room);
            this.either(
                fits,
                |this| Ok(this.push(array, value)),
                |this| {
                    this.cold();
                    this.attempt(
                        helpers::set_keyed as _,
                        &[array, index, value],
                        Types::ANY,
                        Writes::Anything,
                    )?;
                    Ok(index)
                },
            )
        })
    }

    pub(super) fn has_room(&mut self, array: Id) -> Id {
        let (count, capacity) =
            (self.extent(array, offsets::COUNT), self.extent(array, offsets::ELEMENT_CAPACITY));
        self.compare(Condition::Below, count, capacity)
    }

    /// Adds a dense element, for which there is room. Gives their new count.
    pub(super) fn push(&mut self, array: Id, value: Id) -> Id {
        let (count, length) =
            (self.extent(array, offsets::COUNT), self.extent(array, offsets::LENGTH));
        let (at, more) = (self.element_at(array, count), self.with_int(Binary::Add, count, 1));
        self.store_value(at, value);
        let is_longer = self.compare(Condition::Below, length, more);
        let length = self.pure(Op::Select(is_longer, more, length), Repr::Int, Types::INT);
        self.set_extent(array, more, length);
        more
    }

    pub(super) fn set_extent(&mut self, array: Id, count: Id, length: Id) {
        let header = self.address(array);
        for (offset, value) in [(offsets::COUNT, count), (offsets::LENGTH, length)] {
            self.store(
                Location { width: Width::I32, ..word_at(Field::Extent, header, offset) },
                value,
            );
        }
    }

    /// The address of a typed array's first element, and how many there are to be had.
    fn typed_view(&mut self, array: Id) -> Built<(Id, Id)> {
        let [offset, length, end] = [offsets::VIEW_OFFSET, offsets::VIEW_LENGTH, offsets::VIEW_END]
            .map(|offset| self.header_field(array, Field::Fixed, Width::I32, offset));
        let at = word_at(Field::Fixed, self.address(array), offsets::VIEW_BYTES);
        let bytes = self.load(at, Repr::Tagged, Types::INTERNAL);
        // One that follows its buffer's size has a negative length, and is left to the runtime.
        self.expect_natural(length)?;
        let size = self.header_field(bytes, Field::Other, Width::I32, offsets::BYTES_SIZE);
        let is_cut_off = self.compare(Condition::Below, size, end);
        self.guard(is_cut_off, false)?;
        let data = self.header_field(bytes, Field::Other, Width::I64, offsets::BYTES_DATA);
        let offset = self.pure(Op::Unary(Unary::Extend, offset), Repr::Word, Types::NONE);
        Ok((self.binary(Binary::Add, data, offset), length))
    }

    pub(super) fn typed_length(&mut self, array: Id) -> Built<Id> {
        self.typed_view(array).map(|(_, length)| length)
    }

    /// Builds `work` on the element at `index`. Past the end there is nothing, and `undefined`.
    fn with_typed(
        &mut self,
        array: Id,
        index: Id,
        width: Width,
        work: impl FnOnce(&mut Self, Location) -> Built<Id>,
    ) -> Built<Id> {
        let (base, length) = self.typed_view(array)?;
        let is_inside = self.compare(Condition::Below, index, length);
        if !self.site.quirks.has(Quirks::BEYOND) {
            self.guard(is_inside, true)?;
        }
        let at = Location { field: Field::Bytes, width, base, offset: 0, index: Some(index) };
        self.either(is_inside, |this| work(this, at), |this| Ok(this.undefined()))
    }

    fn get_typed(&mut self, array: Id, index: Id, element: ElementType) -> Built<Id> {
        let width = width_of(element).expect("only these are built");
        self.with_typed(array, index, width, |this, at| {
            if matches!(width, Width::F32 | Width::F64) {
                let raw = this.load(at, Repr::Float, Types::DOUBLE);
                return Ok(this.pure(Op::Unary(Unary::Canonical, raw), Repr::Float, Types::DOUBLE));
            }
            let bits = this.load(at, Repr::Int, Types::INT);
            if element == ElementType::Uint32 { this.unsigned(bits) } else { Ok(bits) }
        })
    }

    fn set_typed(&mut self, array: Id, index: Id, value: Id, element: ElementType) -> Built<Id> {
        let (width, seen) =
            (width_of(element).expect("only these are built"), self.expected(value, 2));
        let raw = match element {
            _ if !seen.is_within(Types::NUMBER) => return self.step_for(None),
            ElementType::Float32 | ElementType::Float64 => self.as_float(value, seen)?,
            ElementType::Uint8Clamped if seen != Types::INT => return self.step_for(None),
            ElementType::Uint8Clamped => {
                let int = self.as_int(value, seen)?;
                let natural = self.with_int(Binary::Max, int, 0);
                self.with_int(Binary::Min, natural, 255)
            }
            _ => self.as_bits(value, seen)?,
        };
        self.with_typed(array, index, width, |this, at| {
            this.store(at, raw);
            Ok(this.undefined())
        })
    }

    pub(super) fn string_length(&mut self, string: Id) -> Id {
        match self.known(string).and_then(|it| it.as_string()) {
            Some(known) => self.int(known.len() as i32),
            None => self.header_field(string, Field::Fixed, Width::I32, offsets::STRING_LENGTH),
        }
    }

    pub(super) fn string_bits(&mut self, string: Id) -> Id {
        self.header_field(string, Field::Other, Width::I32, offsets::STRING_BITS)
    }

    /// Builds `work` on the code unit at `index` of a flat string, and `otherwise` if there is none.
    pub(super) fn with_unit(
        &mut self,
        (string, index): (Id, Id),
        work: impl FnOnce(&mut Self, Id) -> Built<Id>,
        otherwise: impl FnOnce(&mut Self) -> Built<Id>,
    ) -> Built<Id> {
        let (length, null) = (self.string_length(string), self.word(0));
        let base = self.header_field(string, Field::Other, Width::I64, offsets::STRING_DATA);
        let (is_inside, is_rope) = (
            self.compare(Condition::Below, index, length),
            self.compare(Condition::Equal, base, null),
        );
        if !self.site.quirks.has(Quirks::BEYOND) && !self.site.is_doubtful() {
            self.guard(is_inside, true)?;
            self.guard(is_rope, false)?;
        }
        let is_flat = self.not(is_rope);
        let can_read = self.binary(Binary::And, is_inside, is_flat);
        let read = |this: &mut Self| {
            let bits = this.string_bits(string);
            let wide = this.with_int(Binary::And, bits, offsets::STRING_WIDE);
            let is_narrow = this.compare_int(Condition::Equal, wide, 0);
            let at = |width| Location {
                field: Field::Fixed,
                width,
                base,
                offset: 0,
                index: Some(index),
            };
            let load =
                |width| move |this: &mut Self| Ok(this.load(at(width), Repr::Int, Types::INT));
            let unit = this.either(is_narrow, load(Width::U8), load(Width::U16))?;
            work(this, unit)
        };
        self.either(can_read, read, |this| {
            this.cold();
            let result = otherwise(this);
            this.forget(|field| field == Field::Other);
            result
        })
    }

    fn character(&mut self, string: Id, index: Id) -> Built<Id> {
        let by_helper = |this: &mut Self| {
            this.attempt(helpers::get_keyed as _, &[string, index], Types::VALUE, Writes::Nothing)
        };
        self.with_unit((string, index), Self::string_of_unit, by_helper)
    }

    pub(super) fn string_of_unit(&mut self, unit: Id) -> Built<Id> {
        let make = |this: &mut Self| {
            this.cold();
            let unit = this.tagged(unit);
            Ok(this.helper(helpers::string_of_unit as _, &[unit], Types::STRING))
        };
        let is_listed = self.compare_int(Condition::Below, unit, 256);
        let look_up = |this: &mut Self| {
            let base = this.pure(Op::Context, Repr::Word, Types::NONE);
            let at =
                Location { index: Some(unit), ..word_at(Field::Other, base, offsets::CHARACTERS) };
            let known = this.load(at, Repr::Tagged, Types::STRING | Types::HOLE);
            let is_made = this.is(known, Types::STRING);
            this.either(is_made, |_| Ok(known), make)
        };
        self.either(is_listed, look_up, make)
    }
}

fn width_of(element: ElementType) -> Option<Width> {
    use ElementType::*;
    Some(match element {
        Int8 => Width::I8,
        Uint8 | Uint8Clamped => Width::U8,
        Int16 => Width::I16,
        Uint16 => Width::U16,
        Int32 | Uint32 => Width::I32,
        Float32 => Width::F32,
        Float64 => Width::F64,
        Float16 | BigInt64 | BigUint64 => return None,
    })
}
