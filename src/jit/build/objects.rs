//! The header of an object, and what can be worked out from a shape when compiling.

use super::variables::word_at;
use super::{Builder, Built};
use crate::bytecode::{ConstId, Regs};
use crate::heap::*;
use crate::jit::graph::{self, Binary, Condition, Field, Id, Op, Repr, Template, Width};
use crate::jit::types::Types;

/// A longer chain of prototypes is left to the interpreter, which may charge fuel for it.
const LONGEST_CHAIN: usize = 12;

/// Where the objects of one shape find a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source<'gc> {
    Own { slot: u32, attrs: Attrs },
    Inherited { holder: Object<'gc>, slot: u32, attrs: Attrs },
    Missing,
}

impl<'gc> Builder<'_, 'gc> {
    pub(super) fn header_field(
        &mut self,
        object: Id,
        field: Field,
        width: Width,
        offset: i32,
    ) -> Id {
        let at = graph::Location { width, ..word_at(field, self.address(object), offset) };
        match width {
            Width::I64 => self.load(at, Repr::Word, Types::NONE),
            _ => self.load(at, Repr::Int, Types::INT),
        }
    }

    pub(super) fn shape_of(&mut self, object: Id) -> Id {
        self.header_field(object, Field::Shape, Width::I64, offsets::SHAPE)
    }

    pub(super) fn has_shape(&mut self, object: Id, shape: Shape<'gc>) -> Id {
        let (found, wanted) = (self.shape_of(object), self.shape_word(shape));
        self.compare(Condition::Equal, found, wanted)
    }

    pub(super) fn shape_word(&mut self, shape: Shape<'gc>) -> Id {
        let word = self.constant_address(shape);
        self.guesses.insert(word, shape.into());
        word
    }

    /// The shape that an object is known to have here.
    pub(super) fn known_shape(&mut self, object: Id) -> Option<Shape<'gc>> {
        match self.as_virtual(object) {
            Some((Template::Object { shape, .. }, _)) => Some(self.mentioned(shape).node()),
            Some((Template::Array, _)) => Some(self.cx.array_shape()),
            Some(_) => None,
            None => {
                let load =
                    Op::Load(word_at(Field::Shape, self.loaded_from(object), offsets::SHAPE));
                self.guesses.get(self.state.available.get(&load)?)?.as_node()
            }
        }
    }

    /// What stands for an object in the keys of loads.
    fn loaded_from(&mut self, object: Id) -> Id {
        if self.graph.constant(object).is_some() { self.address(object) } else { object }
    }

    /// Notes what a load from the header of `object` would give.
    pub(super) fn know(
        &mut self,
        object: Id,
        field: Field,
        (width, offset): (Width, i32),
        value: Id,
    ) {
        let at = graph::Location { width, ..word_at(field, self.loaded_from(object), offset) };
        self.state.available.insert(Op::Load(at), value);
    }

    pub(super) fn know_shape(&mut self, object: Id, shape: Shape<'gc>) {
        let (word, class) = (self.shape_word(shape), self.int(shape.class() as i32));
        self.know(object, Field::Shape, (Width::I64, offsets::SHAPE), word);
        self.know(object, Field::Fixed, (Width::U8, offsets::CLASS), class);
    }

    /// Notes what is known of an object that has just been allocated.
    pub(super) fn describe_new(&mut self, object: Id, template: Template) {
        match template {
            Template::Object { shape, .. } => self.know_shape(object, self.mentioned(shape).node()),
            Template::Array => self.know_shape(object, self.cx.array_shape()),
            Template::Closure { code } => {
                self.guesses.insert(object, self.mentioned(code));
            }
            Template::Arguments { .. } | Template::Cell => {}
        }
    }

    pub(super) fn has_class(&mut self, object: Id, class: Class) -> Id {
        if let Some(known) = self.known(object).and_then(Value::as_object) {
            return self.bool(known.class() == class);
        }
        let found = self.header_field(object, Field::Fixed, Width::U8, offsets::CLASS);
        self.compare_int(Condition::Equal, found, class as i32)
    }

    /// Whether any value is an object of this class.
    pub(super) fn is_instance(&mut self, value: Id, class: Class) -> Built<Id> {
        self.expect(value, Types::OBJECT)?;
        Ok(self.has_class(value, class))
    }

    pub(super) fn expect_class(&mut self, value: Id, class: Class) -> Built<()> {
        let holds = self.is_instance(value, class)?;
        self.guard(holds, true)
    }

    pub(super) fn lacks_flags(&mut self, object: Id, unwanted: Flags) -> Id {
        let flags = self.header_field(object, Field::Other, Width::U16, offsets::FLAGS);
        let found = self.with_int(Binary::And, flags, unwanted.bits().into());
        self.compare_int(Condition::Equal, found, 0)
    }

    pub(super) fn own_slot(
        &mut self,
        object: Id,
        key: PropertyKey<'gc>,
        slot: u32,
    ) -> graph::Location {
        let slots = self.header_field(object, Field::Slots, Width::I64, offsets::SLOTS);
        word_at(Field::Property(key.bits()), slots, 8 * slot as i32)
    }

    /// A slot of an object that is watched, and so keeps its slots where they are.
    pub(super) fn fixed_slot(
        &mut self,
        holder: Object<'gc>,
        key: PropertyKey<'gc>,
        slot: u32,
    ) -> graph::Location {
        let address = self.word(holder.slot_address(slot).expose_provenance());
        word_at(Field::Property(key.bits()), address, 0)
    }

    /// Where every object of `shape` finds `key`, if shapes alone decide that. It watches the
    /// prototypes that the answer relies on.
    pub(super) fn search(
        &mut self,
        shape: Shape<'gc>,
        key: PropertyKey<'gc>,
    ) -> Option<Source<'gc>> {
        let cx = self.cx;
        if !shape.decides(cx, key) {
            return None;
        }
        if let Some(Location { slot, attrs }) = shape.find(cx, key) {
            shape.cached_presence.set(true);
            return Some(Source::Own { slot, attrs });
        }
        shape.cached_absence.set(true);
        if key.is_private() {
            Some(Source::Missing)
        } else {
            self.search_from(shape.prototype.as_object(), key)
        }
    }

    /// The same for a chain that starts at a known object.
    pub(super) fn search_from(
        &mut self,
        start: Option<Object<'gc>>,
        key: PropertyKey<'gc>,
    ) -> Option<Source<'gc>> {
        for (depth, holder) in start.into_iter().flat_map(Object::chain).enumerate() {
            if holder.class().is_exotic()
                || holder.is_virtual(self.cx, key)
                || depth > LONGEST_CHAIN
            {
                return None;
            }
            holder.materialize(self.cx);
            self.watch(holder);
            if let Some(Location { slot, attrs }) = holder.locate(self.cx, key) {
                return Some(Source::Inherited { holder, slot, attrs });
            }
        }
        Some(Source::Missing)
    }

    pub(super) fn object_literal(&mut self, keys: ConstId, values: Regs) -> Id {
        let (cx, program, values) = (self.cx, self.scope().code.program(), self.get_all(values));
        let shape = crate::operations::literal_shape(cx, program, keys);
        let room = if values.is_empty() { 4 } else { 0 };
        let template = Template::Object { shape: self.mention(shape), room };
        self.new_virtual(template, values)
    }

    /// What `new` makes for a root shape.
    pub(super) fn new_instance(&mut self, shape: Shape<'gc>) -> Id {
        let template =
            Template::Object { shape: self.mention(shape), room: shape.expected_slots.get() };
        self.new_virtual(template, Vec::new())
    }
}
