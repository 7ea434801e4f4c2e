//! Which caches rely on the layout of which objects.
//!
//! A cache stays on an object's list when it is filled with something else. It is then cleared once
//! for no reason, which is cheaper than taking it off.

use super::*;
use foldhash::HashMap;

/// The caches that rely on one object.
#[derive(Default)]
struct Dependants<'gc> {
    sites: Vec<(Code<'gc>, *const Cache<'gc>)>,
    /// One bit for each line of the shared cache.
    lines: [u64; shared::LINES / 64],
}

impl Dependants<'_> {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.sites.capacity() * size_of::<(Code, *const Cache)>()
    }
}

#[derive(Default)]
pub(super) struct Watchers<'gc> {
    by_object: RefCell<HashMap<Value<'gc>, Box<Dependants<'gc>>>>,
    listed_bytes: Cell<usize>,
}

impl<'gc> Watchers<'gc> {
    #[inline]
    fn edit(&self, object: Object<'gc>, change: impl FnOnce(&mut Dependants<'gc>)) {
        object.watch();
        let (mut by_object, mut before) = (self.by_object.borrow_mut(), 0);
        let known = by_object.entry(object.into()).and_modify(|known| before = known.bytes());
        let dependants = known.or_default();
        change(dependants);
        self.listed_bytes.set(self.listed_bytes.get() + dependants.bytes() - before);
    }

    pub(super) fn add_line(&self, object: Object<'gc>, line: usize) {
        self.edit(object, |dependants| dependants.lines[line / 64] |= 1 << (line % 64));
    }

    pub(super) fn bytes(&self) -> usize {
        self.listed_bytes.get() + self.by_object.borrow().capacity() * 20
    }

    /// Every watching cache has been filled, so its code is among those that `has_code_died` speaks of.
    pub(super) fn prune(&self, is_dead: impl Fn(Value<'gc>) -> bool, has_code_died: bool) {
        let mut by_object = self.by_object.borrow_mut();
        by_object.retain(|&object, dependants| {
            if has_code_died {
                dependants.sites.retain(|&(code, _)| !is_dead(code.into()));
                dependants.sites.shrink_to(4 * dependants.sites.len());
            }
            !is_dead(object)
        });
        let room = 4 * by_object.len();
        by_object.shrink_to(room);
        self.listed_bytes.set(by_object.values().map(|dependants| dependants.bytes()).sum());
    }
}

impl<'gc> Cache<'gc> {
    /// Has this cache cleared when `object` next changes its layout.
    ///
    /// # Safety
    /// The cache lies in the records of `code`, and has been filled.
    pub unsafe fn watch(&self, cx: Ctx<'gc>, code: Code<'gc>, object: Object<'gc>) {
        cx.caches.watchers.edit(object, |Dependants { sites, .. }| {
            if sites.last().is_some_and(|&(_, last)| ptr::eq(last, self)) {
                return;
            }
            if sites.len() == sites.capacity() {
                sites.sort_unstable_by_key(|&(_, cache)| cache);
                sites.dedup_by_key(|&mut (_, cache)| cache);
                sites.reserve(sites.len());
            }
            sites.push((code, self));
        });
    }
}

impl<'gc> Object<'gc> {
    /// Asks for [`Ctx::invalidate_watchers`] when this object next changes its layout.
    #[inline(always)]
    pub fn watch(self) {
        self.flag(Flags::WATCHED);
    }

    #[inline(always)]
    pub(in crate::heap) fn notify_watchers(self, cx: Ctx<'gc>) {
        if self.has(Flags::WATCHED) {
            self.unflag(Flags::WATCHED);
            cx.invalidate_watchers(self);
        }
    }
}

impl<'gc> Ctx<'gc> {
    #[cold]
    fn invalidate_watchers(self, object: Object<'gc>) {
        #[cfg(feature = "jit")]
        self.native.dependents.get().inspect(|it| it.note_change(self, object));
        let Caches { watchers, shared, .. } = &self.caches;
        let Some(dependants) = watchers.by_object.borrow_mut().remove(&object.into()) else {
            return;
        };
        watchers.listed_bytes.set(watchers.listed_bytes.get() - dependants.bytes());
        for &(_, cache) in &dependants.sites {
            unsafe { &*cache }.set(CacheEntry::EMPTY);
        }
        for (word, mut bits) in dependants.lines.into_iter().enumerate() {
            while bits != 0 {
                shared.clear_line(word * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}
