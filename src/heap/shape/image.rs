//! Shapes in an image.

use super::{KeyTable, ShapeData, hash_identity};
use crate::heap::image::Link;
use crate::heap::*;
use std::cell::{Cell, RefCell};

pub struct FrozenShape {
    prototype: Link,
    parent: Link,
    key: Link,
    /// The keys of a dictionary.
    entries: Option<Box<[(Link, Attrs)]>>,
    slot_count: u32,
    attrs: Attrs,
    class: Class,
    is_closed: bool,
    is_all_default: bool,
    may_enumerate: bool,
    expected_slots: u8,
}

impl<'gc> Freeze<'gc> for Shape<'gc> {
    type Frozen = Box<FrozenShape>;

    fn freeze(self, freezer: &mut Freezer<'gc>) -> Freezing<Self::Frozen> {
        let ShapeData {
            prototype,
            parent,
            key,
            table: _,
            key_list,
            slot_count,
            attrs,
            class,
            is_dictionary,
            is_closed,
            is_all_default,
            may_enumerate,
            expected_slots,
            cached_presence: _,
            cached_absence: _,
            refusals: _,
        } = self.data();
        freezer.leave_out(key_list.get());
        let entries = is_dictionary.then(|| {
            self.entries().into_iter().map(|(key, attrs)| (freezer.need(key), attrs)).collect()
        });
        Ok(Box::new(FrozenShape {
            prototype: freezer.need(*prototype),
            parent: freezer.need(*parent),
            key: freezer.need(*key),
            entries,
            slot_count: slot_count.get(),
            attrs: *attrs,
            class: *class,
            is_closed: *is_closed,
            is_all_default: *is_all_default,
            may_enumerate: may_enumerate.get(),
            expected_slots: expected_slots.get(),
        }))
    }

    fn thaw(frozen: &Self::Frozen, thawer: &Thawer<'gc>) -> Self {
        let (cx, key) = (thawer.cx, |link| PropertyKey(thawer.value(link)));
        let table = frozen.entries.as_ref().map(|entries| {
            KeyTable::new(cx, entries.iter().map(|&(link, attrs)| (key(link), attrs)).collect())
        });
        let data = ShapeData {
            parent: thawer.value(frozen.parent).as_node(),
            key: key(frozen.key),
            is_dictionary: table.is_some(),
            table: RefCell::new(table),
            slot_count: Cell::new(frozen.slot_count),
            attrs: frozen.attrs,
            is_closed: frozen.is_closed,
            is_all_default: frozen.is_all_default,
            may_enumerate: Cell::new(frozen.may_enumerate),
            expected_slots: Cell::new(frozen.expected_slots),
            ..ShapeData::blank(frozen.class, thawer.value(frozen.prototype))
        };
        let shape = Ref::allocate(cx, data);
        if !shape.is_dictionary {
            let hash = |shape: &Self| hash_identity(cx, shape.identity());
            cx.transitions.borrow_mut().insert_unique(hash(&shape), shape, hash);
        }
        shape
    }
}
