//! The roots of a heap, in an image.

use super::{Freezer, Link, Thawer};
use crate::heap::{FrozenAnchors, FrozenRealm, FrozenWeakState, State};

pub(super) struct Roots {
    realm: FrozenRealm,
    jobs: Vec<Link>,
    anchors: FrozenAnchors,
    weak: FrozenWeakState,
    indexed_prototypes: bool,
}

impl Roots {
    pub fn freeze(freezer: &mut Freezer<'_>) -> Self {
        // Every field is named, so that a new one has to be thought about here.
        let State {
            realm,
            jobs,
            anchors,
            weak,
            indexed_prototypes,
            // Empty between two calls from the host.
            stack: _,
            result: _,
            exception: _,
            open_upvalues: _,
            // Each heap's own.
            meter: _,
            fast_paths: _,
            native_floor: _,
            marking: _,
            mutation: _,
            handles: _,
            random: _,
            #[cfg(feature = "jit")]
                native: _,
            #[cfg(feature = "intl")]
                collates_as_root: _,
            time_zone: _,
            unlinked_entry: _,
            backlog: _,
            tracker: _,
            lists_charge: _,
            // Filled as values are thawed, or when they are next wanted.
            hasher: _,
            interned: _,
            interned_charge: _,
            transitions: _,
            transitions_charge: _,
            registered_symbols: _,
            caches: _,
            single_characters: _,
        } = freezer.cx.state();
        Roots {
            realm: realm.freeze(freezer),
            jobs: jobs.borrow().iter().map(|&value| freezer.link(value)).collect(),
            anchors: anchors.borrow().freeze(freezer),
            weak: weak.freeze(freezer),
            indexed_prototypes: indexed_prototypes.get(),
        }
    }

    pub fn thaw(&self, thawer: &Thawer<'_>) {
        let cx = thawer.cx;
        cx.realm.thaw(&self.realm, thawer);
        cx.jobs.borrow_mut().extend(self.jobs.iter().map(|&link| thawer.value(link)));
        cx.anchors.borrow_mut().thaw(&self.anchors, thawer);
        cx.weak.thaw(&self.weak, thawer);
        cx.indexed_prototypes.set(self.indexed_prototypes);
    }
}
