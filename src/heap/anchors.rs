//! Roots that outlast every scope, until they are released.

use super::image::Link;
use super::{Freezer, Thawer, Value, Visitor};

/// A place in [`Anchors`]. It means the same in a VM that is spawned from an image of this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Anchor(u32);

impl Anchor {
    /// For keeping it in the heap.
    pub fn place(self) -> i32 {
        self.0 as i32
    }

    pub fn from_place(place: i32) -> Self {
        Anchor(place as u32)
    }
}

/// Why a value is held, as the inspector shows it, and by whom.
#[derive(Clone, Copy)]
pub enum HeldBy {
    Vm(&'static str),
    /// A handle of the host's, which is good for no other VM.
    Host(&'static str),
}

#[derive(Default)]
pub struct Anchors<'gc> {
    entries: Vec<(HeldBy, Value<'gc>)>,
    free: Vec<Anchor>,
}

/// The VM's own anchors, in their places.
pub(super) struct FrozenAnchors(Vec<Option<(&'static str, Link)>>);

impl<'gc> Anchors<'gc> {
    const FREE: (HeldBy, Value<'gc>) = (HeldBy::Host(""), Value::UNDEFINED);

    pub fn hold(&mut self, holder: HeldBy, value: Value<'gc>) -> Anchor {
        let anchor = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Self::FREE);
            Anchor(self.entries.len() as u32 - 1)
        });
        self.entries[anchor.0 as usize] = (holder, value);
        anchor
    }

    pub fn get(&self, anchor: Anchor) -> Value<'gc> {
        self.entries[anchor.0 as usize].1
    }

    pub fn set(&mut self, anchor: Anchor, value: Value<'gc>) {
        self.entries[anchor.0 as usize].1 = value;
    }

    pub fn rename(&mut self, anchor: Anchor, holder: HeldBy) {
        self.entries[anchor.0 as usize].0 = holder;
    }

    pub fn release(&mut self, anchor: Anchor) -> Value<'gc> {
        self.free.push(anchor);
        std::mem::replace(&mut self.entries[anchor.0 as usize], Self::FREE).1
    }

    pub(super) fn edges(&self, visitor: &mut impl Visitor<'gc>) {
        for &(HeldBy::Vm(reason) | HeldBy::Host(reason), value) in &self.entries {
            visitor.field(reason, value);
        }
    }

    /// With a share for the list of free places.
    pub(super) fn words(&self) -> usize {
        self.entries.capacity() * 5
    }

    pub(super) fn freeze(&self, freezer: &mut Freezer<'gc>) -> FrozenAnchors {
        let own = self.entries.iter().map(|&(holder, value)| match holder {
            HeldBy::Vm(reason) => Some((reason, freezer.link(value))),
            HeldBy::Host(_) => None,
        });
        let mut own: Vec<_> = own.collect();
        while own.pop_if(|last| last.is_none()).is_some() {}
        FrozenAnchors(own)
    }

    pub(super) fn thaw(&mut self, frozen: &FrozenAnchors, thawer: &Thawer<'gc>) {
        for (place, entry) in (0..).zip(&frozen.0) {
            let held = entry.map(|(reason, link)| (HeldBy::Vm(reason), thawer.value(link)));
            self.entries.push(held.unwrap_or(Self::FREE));
            self.free.extend(held.is_none().then_some(Anchor(place)));
        }
    }
}
