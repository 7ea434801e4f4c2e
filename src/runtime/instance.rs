//! Making values, and reaching an object's class and internal slots.

use super::{Call, Handle, Key, Result, Runtime};
use crate::heap::*;
use crate::text::{Text, Units};
use smallvec::SmallVec;
use std::any::Any;

fn values<'gc>(cx: Ctx<'gc>, handles: &[Handle]) -> SmallVec<[Value<'gc>; 8]> {
    handles.iter().map(|&handle| cx.value(handle)).collect()
}

impl Runtime {
    /// A short string. Use [`text`](Self::text) for one whose length a script chooses.
    pub fn string(&self, text: &str) -> Handle {
        self.enter(|cx| cx.root(Str::from_utf8(cx, text)))
    }

    /// A string whose length a script chooses.
    #[inline]
    pub fn copy_str(&mut self, text: &str) -> Result<Handle> {
        self.spend(text.len() / 64)?;
        self.reserve(2 * text.len()).map(|()| self.string(text))
    }

    /// A string that takes over `text`, if it is within the limits.
    pub fn text(&mut self, text: Text) -> Result<Handle> {
        if text.len() > MAX_STRING_LENGTH {
            return Err(self.string_too_long());
        }
        self.reserve(text.allocated_bytes())?;
        Ok(self.enter(|cx| cx.root(Str::from_text(cx, text))))
    }

    #[inline]
    pub fn string_length(&self, string: Handle) -> usize {
        self.enter(|cx| cx.string(string).len())
    }

    /// Lends out the text of a string that [`to_string`](Self::to_string) gave.
    #[inline]
    pub fn with_units<R>(&self, string: Handle, read: impl FnOnce(Units<'_>) -> R) -> R {
        self.enter(|cx| read(cx.units(string)))
    }

    /// A part of a string that [`to_string`](Self::to_string) gave.
    #[inline]
    pub fn substring(&mut self, string: Handle, range: std::ops::Range<usize>) -> Result<Handle> {
        let copied = self.enter(|cx| cx.string(string).bytes_to_cut(range.len()));
        self.reserve(copied)?;
        self.interruptible(copied, |rt| {
            rt.enter(|cx| cx.root(cx.string(string).substring(cx, range)))
        })
    }

    /// The same, and pays for what it copies.
    #[inline]
    pub fn cut(&mut self, string: Handle, range: std::ops::Range<usize>) -> Result<Handle> {
        self.spend(self.enter(|cx| cx.string(string).bytes_to_cut(range.len())) / 64)?;
        self.substring(string, range)
    }

    /// Counts a builtin's working space, until the present scope has ended and a collection has run.
    #[inline]
    pub fn count_in_scope(&mut self, bytes: usize) -> Result<()> {
        if bytes >= 512 {
            self.reserve(bytes)?;
            self.new_opaque((), bytes);
        }
        Ok(())
    }

    #[inline]
    pub fn intrinsic(&self, builtin: impl ToIntrinsic) -> Handle {
        self.enter(|cx| cx.root(builtin.object(cx)))
    }

    /// Whether the value is this very builtin.
    #[inline]
    pub fn is_intrinsic(&self, value: Handle, builtin: impl ToIntrinsic) -> bool {
        self.enter(|cx| cx.value(value) == builtin.object(cx).into())
    }

    /// `{}`
    pub fn new_object(&self) -> Handle {
        self.enter(|cx| cx.root(Object::plain(cx, cx.core_shape(CoreShape::Plain), &[])))
    }

    /// An object with internal slots. `prototype` is an object or null.
    pub fn new_instance(&self, class: Class, prototype: Handle, slots: &[Handle]) -> Handle {
        self.enter(|cx| {
            let slots = slots.iter().map(|&slot| cx.value(slot));
            cx.root(Object::with_internals(cx, class, cx.value(prototype), slots))
        })
    }

    /// A bundle of at most 32 values, which scripts never see.
    pub fn new_record(&self, slots: &[Handle]) -> Handle {
        self.new_instance(Class::Record, Handle::NULL, slots)
    }

    /// A builtin function whose internal slots hold `captures`. It finds them in `call.callee`.
    pub fn new_function(&self, native: &'static Native, captures: &[Handle]) -> Handle {
        self.enter(|cx| cx.root(Object::builtin(cx, native, &values(cx, captures))))
    }

    pub fn new_array(&mut self, items: &[Handle]) -> Result<Handle> {
        self.reserve(size_of_val(items))?;
        Ok(self.enter(|cx| cx.root(Object::array(cx, items.iter().map(|&item| cx.value(item))))))
    }

    /// Appends to a dense array that no script has seen yet.
    #[inline]
    pub fn push(&mut self, array: Handle, item: Handle) -> Result<()> {
        if !self.enter(|cx| cx.object(array).has_room_to_push()) {
            let count = self.enter(|cx| cx.object(array).dense_count()) + 1;
            if count > MAX_DENSE {
                return Err(self.range_error("Invalid array length"));
            }
            self.reserve(self.enter(|cx| cx.object(array).growth_bytes(count)))?;
        }
        self.enter(|cx| cx.object(array).push_element(cx, cx.value(item)));
        Ok(())
    }

    pub fn iterator_result(&self, value: Handle, done: bool) -> Handle {
        self.enter(|cx| cx.root(cx.iterator_result(cx.value(value), done)))
    }

    /// Rust data for an internal slot. `bytes` is what it owns besides itself.
    pub fn new_opaque<T: Data>(&self, data: T, bytes: usize) -> Handle {
        self.enter(|cx| cx.root(Opaque::new(cx, data, bytes)))
    }

    /// Lends out the data of [`new_opaque`](Self::new_opaque), if it is a `T`.
    pub fn with_opaque<T: Any, R>(
        &self,
        opaque: Handle,
        lend: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        self.enter(|cx| {
            cx.value(opaque).as_node::<OpaqueData>()?.data.borrow_mut().downcast_mut().map(lend)
        })
    }

    #[inline]
    pub fn class_of(&self, value: Handle) -> Option<Class> {
        self.enter(|cx| cx.value(value).as_object().map(Object::class))
    }

    #[inline]
    pub fn is_instance(&self, value: Handle, class: Class) -> bool {
        self.class_of(value) == Some(class)
    }

    /// The receiver of a method that works only on this class.
    #[inline]
    pub fn this_instance(&mut self, call: &Call, class: Class) -> Result<Handle> {
        if self.is_instance(call.this, class) {
            Ok(call.this)
        } else {
            Err(self.not_an_instance(call, class))
        }
    }

    #[cold]
    fn not_an_instance(&mut self, call: &Call, class: Class) -> super::Abort {
        let (name, receiver) = (self.callee_name(call), self.describe_holder(call.this));
        self.type_error(format_args!(
            "Method {class:?}.prototype.{name} called on incompatible receiver {receiver}"
        ))
    }

    #[cold]
    pub fn wrong_receiver(&mut self, call: &Call) -> super::Abort {
        let (name, receiver) = (self.callee_name(call), self.describe(call.this));
        self.type_error(format_args!("Method {name} called on incompatible receiver {receiver}"))
    }

    /// The first argument of a function of `Object` or `Reflect`, which must be an object.
    #[inline]
    pub fn first_object(&mut self, call: &Call, owner: &str) -> Result<Handle> {
        if call.arg(0).is_object() {
            return Ok(call.arg(0));
        }
        Err(self
            .type_error(format_args!("{owner}.{} called on non-object", self.callee_name(call))))
    }

    pub fn callee_name(&self, call: &Call) -> &'static str {
        self.enter(|cx| cx.object(call.callee).native().map_or("", |native| native.name))
    }

    /// For a constructor that cannot be called without `new`.
    pub fn require_new(&mut self, call: &Call) -> Result<()> {
        if call.is_new() {
            return Ok(());
        }
        Err(self.type_error(format_args!("Constructor {} requires 'new'", self.callee_name(call))))
    }

    #[inline]
    pub fn internal(&self, object: Handle, slot: usize) -> Handle {
        self.enter(
            #[inline(always)]
            |cx| cx.root(cx.object(object).internal(slot)),
        )
    }

    /// The first `N` internal slots.
    #[inline]
    pub fn internals<const N: usize>(&self, object: Handle) -> [Handle; N] {
        self.enter(|cx| {
            let mut handles = [Handle::UNDEFINED; N];
            handles
                .iter_mut()
                .zip(&cx.object(object).internals()[..N])
                .for_each(|(handle, slot)| *handle = cx.root(slot.get()));
            handles
        })
    }

    #[inline]
    pub fn set_internal(&self, object: Handle, slot: usize, value: Handle) {
        self.enter(
            #[inline(always)]
            |cx| cx.object(object).set_internal(cx, slot, cx.value(value)),
        );
    }

    /// The prototype of an object made for `new_target`, which may be `undefined`.
    pub fn prototype_for(
        &mut self,
        new_target: Handle,
        default: impl ToIntrinsic,
    ) -> Result<Handle> {
        if new_target.is_object() {
            let prototype = self.get(new_target, Key::PROTOTYPE)?;
            if prototype.is_object() {
                return Ok(prototype);
            }
            self.require_unrevoked(new_target)?;
        }
        Ok(self.intrinsic(default))
    }

    /// The constructor that `object` wants its derived objects made by.
    pub fn species_constructor(
        &mut self,
        object: Handle,
        default: impl ToIntrinsic,
    ) -> Result<Handle> {
        let constructor = self.get(object, Key::CONSTRUCTOR)?;
        if !constructor.is_undefined() {
            self.require_object(constructor)?;
            let species = self.get(constructor, Key::SPECIES)?;
            if !species.is_nullish() {
                return self.require_constructor(species);
            }
        }
        Ok(self.intrinsic(default))
    }

    #[inline]
    pub fn require_object(&mut self, value: Handle) -> Result<Handle> {
        if value.is_object() { Ok(value) } else { Err(self.expected(value, "an object")) }
    }
}
