//! Making an image: numbering what the roots reach, and putting it in order.

use super::{Freeze, Freezing, HeapImage, Link, Part, Roots};
use crate::heap::{Ctx, Edge, TAG_SHIFT, Tag, Value, Visitor};
use foldhash::{HashMap, HashSet};
use std::ops::Range;

pub struct Freezer<'gc> {
    pub cx: Ctx<'gc>,
    numbers: HashMap<Value<'gc>, u32>,
    /// By number. The later ones have yet to be frozen.
    values: Vec<Value<'gc>>,
    needs: Vec<u32>,
    contents: Vec<Link>,
    /// What the present value has been said to do without.
    left_out: HashSet<Value<'gc>>,
}

/// A part, with its shares of [`Freezer::needs`] and [`Freezer::contents`].
struct Frozen {
    part: Part,
    needs: Range<usize>,
    contents: Range<usize>,
}

impl<'gc> Freezer<'gc> {
    /// Puts a value in the image. The link can be followed in [`Freeze::finish`].
    pub fn link(&mut self, value: impl Into<Value<'gc>>) -> Link {
        let value = value.into();
        if !value.is_pointer() {
            return Link(value.bits());
        }
        let number = *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        });
        Link((Tag::Object as u64) << TAG_SHIFT | u64::from(number))
    }

    /// As [`link`](Self::link), for a value that [`Freeze::thaw`] reads. Needs must form no cycle.
    pub fn need(&mut self, value: impl Into<Value<'gc>>) -> Link {
        let value = value.into();
        let link = self.link(value);
        self.needs.extend(value.is_pointer().then_some(link.0 as u32));
        link
    }

    /// Says that an edge is a cache, which the copy makes again when it wants it.
    pub fn leave_out(&mut self, value: impl Into<Value<'gc>>) {
        if cfg!(debug_assertions) {
            self.left_out.insert(value.into());
        }
    }

    pub(super) fn part<T: Freeze<'gc>>(&mut self, value: T) -> Freezing<T::Frozen> {
        let frozen = value.freeze(self)?;
        value.slots(|slots| {
            for slot in slots {
                let link = self.link(slot.get());
                self.contents.push(link);
            }
        });
        if cfg!(debug_assertions) {
            value.into().inspect(&mut Audit(self));
            self.left_out = HashSet::default();
        }
        Ok(frozen)
    }
}

/// Checks that no edge is lost.
struct Audit<'a, 'gc>(&'a Freezer<'gc>);

impl<'gc> Visitor<'gc> for Audit<'_, 'gc> {
    fn edge(&mut self, edge: Edge, target: Value<'gc>) {
        let is_known = self.0.numbers.contains_key(&target) || self.0.left_out.contains(&target);
        assert!(is_known || !target.is_pointer(), "an image would lose the edge {edge:?}");
    }
}

impl HeapImage {
    /// Freezes a heap in which no call is under way.
    pub fn of(cx: Ctx<'_>) -> Freezing<HeapImage> {
        let (numbers, values, needs, contents, left_out) = Default::default();
        let mut freezer = Freezer { cx, numbers, values, needs, contents, left_out };
        let mut frozen = Vec::new();
        // With no scope open, only the permanent handles are left. They are all different.
        for index in 0..cx.handles.height() {
            freezer.link(cx.handles.permanent(index));
            frozen.push(Frozen { part: Part::Permanent(index), needs: 0..0, contents: 0..0 });
        }
        assert_eq!(freezer.values.len(), frozen.len());
        let roots = Roots::freeze(&mut freezer);
        while let Some(&value) = freezer.values.get(frozen.len()) {
            let (needs, contents) = (freezer.needs.len(), freezer.contents.len());
            let part = Part::of(value, &mut freezer)?;
            let (needs, contents) = (needs..freezer.needs.len(), contents..freezer.contents.len());
            frozen.push(Frozen { part, needs, contents });
        }

        let mut image = HeapImage {
            parts: Vec::with_capacity(frozen.len()),
            contents: Vec::with_capacity(freezer.contents.len()),
            unfinished: Vec::new(),
            roots,
            interned: cx.interned.borrow().len(),
            transitions: cx.transitions.borrow().len(),
            hasher: cx.hasher.clone(),
        };
        in_order(frozen, &freezer.needs, |number, Frozen { part, contents, .. }| {
            if part.has_finish(Value::HOLE) {
                image.unfinished.push(image.parts.len() as u32);
            }
            image.contents.extend_from_slice(&freezer.contents[contents]);
            image.parts.push((number, part));
        });
        Ok(image)
    }
}

/// Gives `take` each part after those that it needs. A chain of needs may be millions long.
fn in_order(frozen: Vec<Frozen>, needs: &[u32], mut take: impl FnMut(u32, Frozen)) {
    let mut waiting: Vec<_> = frozen.into_iter().map(Some).collect();
    let mut path: Vec<(u32, Frozen)> = Vec::new();
    for first in 0..waiting.len() as u32 {
        let mut start = |number: u32| waiting[number as usize].take().map(|part| (number, part));
        path.extend(start(first));
        while let Some((number, mut part)) = path.pop() {
            match part.needs.next() {
                Some(at) => {
                    path.extend([Some((number, part)), start(needs[at])].into_iter().flatten())
                }
                None => take(number, part),
            }
        }
    }
}
