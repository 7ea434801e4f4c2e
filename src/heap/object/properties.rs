//! An object's own properties. These operations check no attributes: the runtime has done so.
//! On an exotic object they see only the private names.

use crate::budget;
use crate::heap::{image, *};

/// An array stays dense across a gap of this many holes.
const BRIDGED_GAP: usize = 1024;

/// What a dictionary may allocate for each of its properties as it doubles.
const BYTES_PER_PROPERTY: usize = 64;

pub struct AccessorData<'gc> {
    /// Each is a function or `undefined`.
    pub get: Value<'gc>,
    pub set: Value<'gc>,
}

pub type Accessor<'gc> = Ref<'gc, AccessorData<'gc>>;

impl<'gc> Contents<'gc> for AccessorData<'gc> {
    fn edges<V: Visitor<'gc>>(&self, visitor: &mut V) {
        visitor.field("get", self.get);
        visitor.field("set", self.set);
    }
}

impl<'gc> Freeze<'gc> for Accessor<'gc> {
    type Frozen = [image::Link; 2];

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        Ok([self.get, self.set].map(|function| freezer.need(function)))
    }

    fn thaw(functions: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        let [get, set] = functions.map(|function| thawer.value(function));
        Ref::allocate(thawer.cx, AccessorData { get, set })
    }
}

#[derive(Clone, Copy)]
pub struct Property<'gc> {
    pub value: Value<'gc>,
    pub attrs: Attrs,
}

impl<'gc> Property<'gc> {
    pub fn data(value: impl Into<Value<'gc>>, attrs: Attrs) -> Self {
        Property { value: value.into(), attrs }
    }

    pub fn with_accessors(cx: Ctx<'gc>, get: Value<'gc>, set: Value<'gc>, attrs: Attrs) -> Self {
        let value = Ref::allocate(cx, AccessorData { get, set }).into();
        Property { value, attrs: attrs.set(Attrs::WRITABLE, false).with(Attrs::ACCESSOR) }
    }

    #[inline(always)]
    pub fn accessor(self) -> Option<Accessor<'gc>> {
        self.attrs.has(Attrs::ACCESSOR).then(|| self.value.node())
    }

    #[inline(always)]
    pub fn data_value(self) -> Option<Value<'gc>> {
        (!self.attrs.has(Attrs::ACCESSOR)).then_some(self.value)
    }
}

impl<'gc> Object<'gc> {
    /// The slot of a property that the shape holds: not a dense element, nor an array's length.
    #[inline]
    pub fn locate(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Location> {
        self.materialize_for(cx, key);
        self.shape().find(cx, key)
    }

    /// Whether the class computes this property, or keeps it outside the shape.
    #[inline]
    pub fn is_virtual(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> bool {
        match self.class() {
            Class::Array | Class::String => key.as_index().is_some() || key == cx.key(Key::LENGTH),
            Class::Arguments | Class::MappedArguments => key.as_index().is_some(),
            Class::TypedArray => key.is_numeric(cx),
            _ => false,
        }
    }

    #[inline]
    pub fn own_property(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Property<'gc>> {
        if self.is_virtual(cx, key) {
            return self.virtual_property(cx, key);
        }
        self.slot_property(cx, key)
    }

    #[inline]
    fn slot_property(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Property<'gc>> {
        let Location { slot, attrs } = self.locate(cx, key)?;
        Some(Property { value: self.slot(slot), attrs })
    }

    /// An element as it is stored, which in mapped `arguments` may be a variable.
    fn stored_element(self, cx: Ctx<'gc>, index: u32) -> Option<Property<'gc>> {
        match self.element_slots().get(index as usize).and_then(|slot| slot.get().present()) {
            Some(value) => Some(Property::data(value, self.element_attrs())),
            None if self.has(Flags::SPARSE) => self.slot_property(cx, PropertyKey::index(index)),
            None => None,
        }
    }

    fn virtual_property(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> Option<Property<'gc>> {
        match (self.class(), key.as_index()) {
            (Class::TypedArray, index) => {
                Some(Property::data(self.typed_element(cx, index? as usize)?, Attrs::DEFAULT))
            }
            (Class::String, None) => {
                Some(Property::data(Value::index(self.wrapped_length() as u64), Attrs::NONE))
            }
            (Class::String, Some(index)) if (index as usize) < self.wrapped_length() => {
                let unit = self.field(Field::WRAPPED).as_string()?.units(cx).get(index as usize)?;
                Some(Property::data(Str::from_unit(cx, unit), Attrs::ENUMERABLE))
            }
            (_, None) => {
                let attrs = Attrs::NONE.set(Attrs::WRITABLE, !self.has(Flags::FIXED_LENGTH));
                Some(Property::data(Value::index(self.array_length().into()), attrs))
            }
            (_, Some(index)) => {
                let Property { value, attrs } = self.stored_element(cx, index)?;
                Some(Property { value: value.as_variable().map_or(value, Slot::get), attrs })
            }
        }
    }

    fn wrapped_length(self) -> usize {
        self.field(Field::WRAPPED).as_string().map_or(0, Str::len)
    }

    /// The bytes that [`put`](Self::put) may allocate for this key, if they can be many.
    #[inline]
    pub fn bytes_to_put(self, key: PropertyKey<'gc>) -> usize {
        match key.as_index() {
            Some(index) if self.keeps_dense(index) => self.growth_bytes(index as usize + 1),
            _ => self.bytes_to_put_sparsely(),
        }
    }

    /// The same for a property that goes in the shape.
    #[inline]
    pub fn bytes_to_put_sparsely(self) -> usize {
        // The slots, the keys and the index double at about the same count.
        if self.slots().len() == self.slot_capacity() {
            self.slots().len() * BYTES_PER_PROPERTY
        } else {
            0
        }
    }

    /// The gap that may be bridged is bounded, or storing at doubling indices would fill memory.
    fn keeps_dense(self, index: u32) -> bool {
        let (index, count) = (index as usize, self.dense_count());
        self.class().has_elements()
            && (index < count
                || (index < MAX_DENSE && index <= count + count.min(1 << 16) + BRIDGED_GAP)
                || (index < self.array_length().min(1 << 24) as usize && !self.has(Flags::SPARSE)))
    }

    /// Adds or replaces a property. It is not an array's length, nor an element of a string or of a
    /// typed array.
    pub fn put(self, cx: Ctx<'gc>, key: PropertyKey<'gc>, mut property: Property<'gc>) {
        self.materialize(cx);
        if let Some(index) = key.as_index() {
            if self.has(Flags::PROTOTYPE) {
                cx.indexed_prototypes.set(true);
            }
            if self.class() == Class::MappedArguments {
                property = self.write_through(cx, index, property);
            }
            if self.class().has_elements() {
                if !self.put_dense(cx, index, property) {
                    self.put_in_shape(cx, key, property);
                }
                return self.densify_if_due(cx);
            }
        }
        self.put_in_shape(cx, key, property);
    }

    fn put_in_shape(self, cx: Ctx<'gc>, key: PropertyKey<'gc>, property: Property<'gc>) {
        let Some(Location { slot, attrs }) = self.shape().find(cx, key) else {
            return self.add(cx, key, property.value, property.attrs);
        };
        self.flag(Flags::TOUCHED);
        if attrs != property.attrs {
            self.own_dictionary(cx).set_attrs(slot, property.attrs);
        }
        self.set_slot(cx, slot, property.value);
    }

    /// Moves an array's sparse elements to its dense ones, once that takes about as little memory.
    #[inline]
    fn densify_if_due(self, cx: Ctx<'gc>) {
        const HOLES_PER_ELEMENT: usize = 8;
        // More would be too long a pass to make with no look at the clock.
        const MOST_MOVED: usize = 1 << 21;
        if !self.has(Flags::SPARSE) || self.class() != Class::Array {
            return;
        }
        let indices = self.shape().index_keys();
        let (count, end) = (indices.count as usize, indices.end as usize);
        let gap = end.saturating_sub(self.dense_count());
        if gap > count.saturating_mul(HOLES_PER_ELEMENT) + BRIDGED_GAP
            || count > MOST_MOVED
            || indices.is_irregular
            || self.has(Flags::NOT_EXTENSIBLE)
        {
            return;
        }
        // Its highest index may since have been deleted, and the array shortened.
        let end = end.min(self.array_length() as usize);
        if self.can_grow_to(cx, end) {
            cx.meter.spend(gap / 8 + self.slots().len());
            self.extend_with_holes(cx, end);
            for (key, _) in self.shape().entries() {
                if let Some((index, at)) = key.as_index().zip(self.shape().find(cx, key)) {
                    self.set_element(cx, index as usize, self.slot(at.slot));
                    self.remove_from_shape(cx, at.slot);
                }
            }
        }
    }

    /// Assigns the parameter that an element stands for. The link lasts while it is writable.
    fn write_through(self, cx: Ctx<'gc>, index: u32, new: Property<'gc>) -> Property<'gc> {
        let Some(old) = self.stored_element(cx, index) else { return new };
        let (Some(variable), Some(value)) = (old.value.as_variable(), new.data_value()) else {
            return new;
        };
        variable.set(cx, value);
        if new.attrs.has(Attrs::WRITABLE) { Property { value: old.value, ..new } } else { new }
    }

    fn put_dense(self, cx: Ctx<'gc>, index: u32, property: Property<'gc>) -> bool {
        let at = index as usize;
        let is_sparse =
            self.has(Flags::SPARSE) && self.locate(cx, PropertyKey::index(index)).is_some();
        let is_dense =
            property.attrs == self.element_attrs() && !is_sparse && self.keeps_dense(index);
        if is_dense && at >= self.dense_count() {
            cx.meter.spend((at - self.dense_count()) / 8);
            self.extend_with_holes(cx, at + 1);
        }
        if at < self.dense_count() {
            self.set_element(cx, at, if is_dense { property.value } else { Value::HOLE });
        } else if index >= self.array_length() {
            self.set_array_length(cx, index + 1);
        }
        is_dense
    }

    /// Adds a property to the shape of an object that is not lazy, and does not have it.
    #[inline]
    pub fn add(self, cx: Ctx<'gc>, key: PropertyKey<'gc>, value: Value<'gc>, attrs: Attrs) {
        self.notify_watchers(cx);
        let mut shape = self.shape();
        if key.as_index().is_some() {
            // The first such key makes a dictionary.
            cx.meter.spend((!shape.is_dictionary).into());
            self.flag(Flags::SPARSE);
            if self.has(Flags::PROTOTYPE) {
                cx.indexed_prototypes.set(true);
            }
        } else if shape.can_share_another() {
            return self.push_slot(cx, value, || shape.with(cx, key, attrs));
        }
        if !shape.is_dictionary || shape.cached_absence.get() {
            shape = self.new_dictionary(cx, shape.prototype);
        }
        self.push_slot(cx, value, || {
            shape.push(cx, key, attrs);
            shape
        });
    }

    /// Adds the last property of `shape`, whose parent is the object's shape.
    #[inline]
    pub fn add_by_shape(self, cx: Ctx<'gc>, shape: Shape<'gc>, value: Value<'gc>) {
        self.notify_watchers(cx);
        self.push_slot(cx, value, || shape);
    }

    /// Does what spreading `source` into this new literal would, if it takes only copying slots.
    pub fn copy_plainly(self, cx: Ctx<'gc>, source: Self, except: &[PropertyKey<'gc>]) -> bool {
        const MOST_COPIED: usize = 1 << 15;
        let is_simple = |object: Self| {
            object.class() == Class::Plain
                && !object.has(Flags::INTRINSIC)
                && object.shape().is_regular()
        };
        let (from, to) = (source.shape(), self.shape());
        let count = from.slot_count() as usize;
        let fits = || cx.meter.affords((count + to.slot_count() as usize) * BYTES_PER_PROPERTY);
        if !is_simple(self)
            || !is_simple(source)
            || count > MOST_COPIED
            || to.is_overdue()
            || !fits()
        {
            return false;
        }
        if to.slot_count() == 0 && except.is_empty() && from.prototype == to.prototype {
            self.take_slots_of(cx, source);
            return true;
        }
        let keys = from.keys();
        let is_wanted = |key: &PropertyKey<'gc>| *key != PropertyKey::NONE && !except.contains(key);
        for (slot, key) in keys.into_iter().enumerate().filter(|(_, key)| is_wanted(key)) {
            match self.locate(cx, key) {
                Some(known) => self.set_slot(cx, known.slot, source.slot(slot as u32)),
                None => self.add(cx, key, source.slot(slot as u32), Attrs::DEFAULT),
            }
        }
        true
    }

    /// The length that `apply` would read, if the object is an array or unchanged `arguments`.
    #[inline]
    pub fn passed_length(self) -> Option<usize> {
        match self.class() {
            Class::Array => Some(self.array_length() as usize),
            Class::Arguments | Class::MappedArguments if !self.shape().is_dictionary => {
                self.slot(0).as_int()?.try_into().ok()
            }
            _ => None,
        }
        .filter(|&length| length <= self.dense_count())
    }

    /// A dense element, through the variable that it may stand for.
    #[inline]
    pub fn passed_element(self, index: usize) -> Option<Value<'gc>> {
        let stored = self.element_slots().get(index)?.get().present()?;
        Some(if self.class() == Class::MappedArguments {
            stored.as_variable().map_or(stored, Slot::get)
        } else {
            stored
        })
    }

    /// Makes room for `more` properties in a dictionary.
    pub(in crate::heap) fn reserve_properties(self, cx: Ctx<'gc>, more: usize) {
        self.own_dictionary(cx).reserve(cx, more);
        self.move_slots(cx, self.slots().len(), self.slots().len() + more);
    }

    /// `delete`: it fails on a property that is not configurable.
    pub fn try_remove(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) -> bool {
        let Some(property) = self.own_property(cx, key) else { return true };
        let is_typed = self.class() == Class::TypedArray && key.is_numeric(cx);
        let is_allowed = property.attrs.has(Attrs::CONFIGURABLE) && !is_typed;
        if is_allowed {
            self.remove(cx, key);
        }
        is_allowed
    }

    pub fn remove(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) {
        self.materialize(cx);
        if let Some(slot) = key.as_index().and_then(|i| self.element_slots().get(i as usize)) {
            slot.set(cx, Value::HOLE);
        }
        if let Some(Location { slot, .. }) = self.shape().find(cx, key) {
            self.remove_from_shape(cx, slot);
        }
    }

    fn remove_from_shape(self, cx: Ctx<'gc>, slot: u32) {
        // An object that loses one property is likely to have many like it. One that loses more is
        // likely to be a table.
        let may_share = self.class() == Class::Plain && !self.has(Flags::HAS_DELETED);
        self.flag(Flags::TOUCHED | Flags::HAS_DELETED);
        if may_share && let Some(shape) = self.shape().without(cx, slot) {
            self.notify_watchers(cx);
            for pair in self.slots()[slot as usize..].windows(2) {
                pair[0].set(cx, pair[1].get());
            }
            return self.truncate_slots(cx, shape);
        }
        let shape = self.own_dictionary(cx);
        shape.remove(cx, slot, self.slots());
        if !self.has(Flags::SPARSE) || shape.index_keys().count > 0 {
            return;
        }
        self.unflag(Flags::SPARSE);
        // Builtins know a plain array by its shape.
        let is_ordinary = !self.has(Flags::INTRINSIC | Flags::NOT_EXTENSIBLE);
        if self.class() == Class::Array && is_ordinary && shape.is_empty_dictionary() {
            self.truncate_slots(cx, Shape::root(cx, Class::Array, shape.prototype));
            self.move_slots(cx, 0, 0);
        }
    }

    /// Sets an array's length. It fails, part of the way, at an element that cannot be deleted.
    pub fn resize(self, cx: Ctx<'gc>, length: u32) -> bool {
        let mut reached = length;
        if self.has(Flags::SEALED_ELEMENTS) {
            let kept = self.element_slots().iter().rposition(|slot| !slot.get().is_hole());
            cx.meter.spend((self.dense_count() - kept.unwrap_or(0)) / 16);
            reached = reached.max(kept.map_or(0, |last| last as u32 + 1));
        }
        if self.has(Flags::SPARSE) && length < self.array_length() {
            // Whichever is fewer: the indices cut off, or the keys that there are.
            let cut = length..self.array_length();
            cx.meter.spend(cut.len().min(self.slots().len()) / 4);
            let doomed: Vec<u32> = if cut.len() < self.slots().len() {
                cut.filter(|&index| self.locate(cx, PropertyKey::index(index)).is_some()).collect()
            } else {
                let keys = self.shape().entries().into_iter();
                keys.filter_map(|(key, _)| key.as_index())
                    .filter(|index| cut.contains(index))
                    .collect()
            };
            let is_fixed = |&&index: &&u32| {
                self.locate(cx, PropertyKey::index(index))
                    .is_some_and(|at| !at.attrs.has(Attrs::CONFIGURABLE))
            };
            reached = doomed.iter().filter(is_fixed).fold(reached, |end, last| end.max(last + 1));
            for &index in doomed.iter().filter(|&&index| index >= reached) {
                self.remove(cx, PropertyKey::index(index));
            }
        }
        self.set_array_length(cx, reached);
        reached == length
    }

    /// `prototype` is an object or null.
    pub fn set_prototype(self, cx: Ctx<'gc>, prototype: Value<'gc>) {
        self.materialize(cx);
        self.notify_watchers(cx);
        self.flag(Flags::TOUCHED);
        let root = Shape::root(cx, self.class(), prototype);
        if self.shape().is_dictionary {
            self.new_dictionary(cx, prototype);
        } else {
            cx.meter.spend(self.slots().len() / 2);
            let entries = self.shape().entries().into_iter();
            self.reshape(cx, entries.fold(root, |shape, (key, attrs)| shape.with(cx, key, attrs)));
        }
    }

    pub fn prevent_extensions(self, cx: Ctx<'gc>) {
        if self.close_shape(cx, Attrs::NONE) {
            return;
        }
        self.materialize(cx);
        // A cached store would add to a shared shape without looking at the flag.
        self.own_dictionary(cx);
        self.flag(Flags::NOT_EXTENSIBLE);
    }

    /// Prevents extensions of a plain object or array with a shared shape, and takes attributes from
    /// the properties in that. Such objects still share a shape, so that caches serve them.
    pub fn close_shape(self, cx: Ctx<'gc>, lost: Attrs) -> bool {
        let is_shared =
            matches!(self.class(), Class::Plain | Class::Array) && !self.shape().is_dictionary;
        if is_shared {
            self.notify_watchers(cx);
            cx.meter.spend(self.slots().len());
            self.reshape(cx, self.shape().closed(cx, lost));
            self.flag(Flags::NOT_EXTENSIBLE | Flags::TOUCHED);
        }
        is_shared
    }

    /// The object's dictionary, which no cache knows.
    pub fn own_dictionary(self, cx: Ctx<'gc>) -> Shape<'gc> {
        self.notify_watchers(cx);
        let shape = self.shape();
        let is_known = shape.cached_presence.get() || shape.cached_absence.get();
        if shape.is_dictionary && !is_known {
            shape
        } else {
            self.new_dictionary(cx, shape.prototype)
        }
    }

    fn new_dictionary(self, cx: Ctx<'gc>, prototype: Value<'gc>) -> Shape<'gc> {
        self.reshape(cx, self.shape().to_dictionary(cx, prototype));
        self.shape()
    }

    /// How many keys [`own_keys`](Self::own_keys) lists at most.
    pub fn own_key_bound(self) -> usize {
        self.virtual_count() + self.slots().len() + 4
    }

    /// How many indices lie outside its shape, holes included.
    pub fn virtual_count(self) -> usize {
        match self.class() {
            Class::String => self.wrapped_length(),
            Class::TypedArray => self.typed_length().unwrap_or(0),
            _ => self.dense_count(),
        }
    }

    /// Indices in order, then strings and then symbols as they were added. No private names.
    pub fn own_keys(self, cx: Ctx<'gc>) -> Vec<(PropertyKey<'gc>, Attrs)> {
        self.each_own_key(cx).collect()
    }

    /// The same, with no list of the elements unless they have to be sorted among others.
    pub fn each_own_key(self, cx: Ctx<'gc>) -> impl Iterator<Item = (PropertyKey<'gc>, Attrs)> {
        self.materialize(cx);
        let attrs =
            if self.class() == Class::String { Attrs::ENUMERABLE } else { self.element_attrs() };
        let is_hole =
            move |index| self.element_slots().get(index).is_some_and(|s: &Slot| s.get().is_hole());
        let mut elements = (0..self.virtual_count())
            .take_while(|&index| budget::pace(index).is_ok())
            .filter(move |&index| !is_hole(index))
            .map(move |index| (PropertyKey::index(index as u32), attrs));
        let mut keys =
            if self.has(Flags::SPARSE) { elements.by_ref().collect() } else { Vec::new() };
        let length = cx.key(Key::LENGTH);
        if self.is_virtual(cx, length) {
            keys.extend(self.own_property(cx, length).map(|property| (length, property.attrs)));
        }
        let first_named = if self.has(Flags::SPARSE) { 0 } else { keys.len() };
        self.shape().list_public_entries(&mut keys);
        let rank = |(key, _): &(PropertyKey, Attrs)| {
            key.as_index().map_or((1 << 32) + u64::from(key.as_symbol().is_some()), u64::from)
        };
        _ = budget::sort_by_key(&mut keys[first_named..], rank);
        elements.chain(keys)
    }
}
