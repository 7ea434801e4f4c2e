//! Regexp objects, which the loop makes for literals.

use crate::heap::*;

impl<'gc> Object<'gc> {
    /// `shape` has one property, `lastIndex`, which starts at 0.
    #[inline]
    pub fn regexp(
        cx: Ctx<'gc>,
        shape: Shape<'gc>,
        internals: impl ExactSizeIterator<Item = Value<'gc>>,
    ) -> Self {
        Object::with_values(cx, Class::RegExp, shape, internals, [Value::int(0)].into_iter(), 0)
    }

    /// A fresh copy of a regexp that has gained no properties. It shares the compiled pattern.
    #[inline]
    pub fn copy_regexp(self, cx: Ctx<'gc>) -> Self {
        Object::regexp(cx, self.shape(), self.internals().iter().map(Slot::get))
    }
}
