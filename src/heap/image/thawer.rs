//! Filling a new heap from an image.

use super::{HeapImage, Link};
use crate::heap::{Code, Ctx, Kinded, Ref, Str, Value};

pub struct Thawer<'gc> {
    pub cx: Ctx<'gc>,
    /// By number. One that has yet to be made is the hole.
    made: Vec<Value<'gc>>,
    /// Links a function, as its first call would.
    pub link_code: fn(Ctx<'gc>, Code<'gc>),
}

impl<'gc> Thawer<'gc> {
    #[inline(always)]
    pub fn value(&self, link: Link) -> Value<'gc> {
        Value::immediate(link.0).unwrap_or_else(|| {
            let value = self.made[link.0 as u32 as usize];
            debug_assert!(!value.is_hole(), "a value is made after those that it needs");
            value
        })
    }

    #[inline(always)]
    pub fn node<T: Kinded<'gc>>(&self, link: Link) -> Ref<'gc, T> {
        self.value(link).node()
    }
}

impl HeapImage {
    /// `cx` is that of a new heap with this image's hasher. It is not marking, so no store needs a
    /// barrier.
    pub fn thaw<'gc>(&self, cx: Ctx<'gc>, link_code: fn(Ctx<'gc>, Code<'gc>)) {
        assert!(!cx.is_marking());
        cx.interned.borrow_mut().reserve(self.interned, Str::interned_hash);
        cx.transitions.borrow_mut().reserve(self.transitions, |shape| shape.transition_hash(cx));
        cx.interned_charge.set(&cx.meter, cx.interned.borrow().allocation_size());
        cx.transitions_charge.set(&cx.meter, cx.transitions.borrow().allocation_size());

        let mut thawer = Thawer { cx, made: vec![Value::HOLE; self.parts.len()], link_code };
        for (number, part) in &self.parts {
            thawer.made[*number as usize] = part.thaw(&thawer);
        }
        let mut contents = self.contents.iter();
        for (number, part) in &self.parts {
            part.slots(thawer.made[*number as usize], |slots| {
                for (slot, &link) in slots.iter().zip(&mut contents) {
                    slot.0.set(thawer.value(link));
                }
            });
        }
        assert!(contents.next().is_none(), "each copy has as many slots as its original");
        self.roots.thaw(&thawer);
        for (number, part) in self.unfinished.iter().map(|&at| &self.parts[at as usize]) {
            part.finish(thawer.made[*number as usize], &thawer);
        }
        cx.recharge_lists();
    }
}
