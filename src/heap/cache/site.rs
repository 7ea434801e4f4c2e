//! The polymorphic cache of one instruction that names a property.

use super::*;
use std::ops::Deref;

pub(super) type Overflow<'gc> = [Cache<'gc>; 3];

/// One entry lies in the record, and up to three others in an overflow. A site that sees more shapes
/// than that is *megamorphic*, and has the shared cache in place of its overflow.
///
/// Now and then a hit outside the record is reported as a miss, and so learnt again. That way the
/// commonest shape is usually the one in the record.
#[derive(Default)]
#[repr(C)]
pub struct SiteCache<'gc> {
    first: Cache<'gc>,
    overflow: Cell<Option<&'gc Overflow<'gc>>>,
}

impl<'gc> Deref for SiteCache<'gc> {
    type Target = Cache<'gc>;

    #[inline(always)]
    fn deref(&self) -> &Cache<'gc> {
        &self.first
    }
}

impl<'gc> SiteCache<'gc> {
    /// `key` is from [`Purpose::of`].
    #[inline(always)]
    pub fn find(&self, cx: Ctx<'gc>, shape: Shape<'gc>, key: u64) -> Option<&Cache<'gc>> {
        if self.first.holds(shape) {
            return Some(&self.first);
        }
        self.first.patience.set(self.first.patience.get().checked_sub(1)?);
        match self.overflow.get() {
            Some(older) => older.iter().find(|cache| cache.holds(shape)),
            None if self.first.is_megamorphic.get() => cx.state().caches.find_shared(shape, key),
            None => None,
        }
    }

    /// Takes in the entry for a shape that [`find`](Self::find) has missed.
    ///
    /// # Safety
    /// The cache lies in the records of `code`.
    pub unsafe fn learn(&self, cx: Ctx<'gc>, code: Code<'gc>, entry: CacheEntry<'gc>) {
        self.first.patience.set(u8::MAX);
        if entry.depth > CacheEntry::FREE_DEPTH || !entry.is_worth_keeping() {
            return;
        }
        if self.first.shape.get().is_some() && !self.first.is_megamorphic.get() {
            let overflow = self.overflow.get().unwrap_or_else(|| {
                let overflow = Rc::<Overflow>::default();
                let address = Rc::as_ptr(&overflow);
                cx.caches.overflows.borrow_mut().push((code, overflow));
                unsafe { &*address }
            });
            let with = |shape| overflow.iter().find(|cache| cache.shape.get() == shape);
            let vacant = with(entry.shape).or_else(|| with(None));
            vacant.inspect(|vacant| unsafe { vacant.fill(cx, code, self.first.entry()) });
            self.overflow.set(vacant.map(|_| overflow));
            self.first.is_megamorphic.set(vacant.is_none());
        }
        unsafe { self.first.fill(cx, code, entry) };
    }
}
