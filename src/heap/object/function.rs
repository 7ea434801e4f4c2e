//! Closures and builtin functions.
//!
//! Rule of this file's `unsafe`: the raw word of a closure is its `Code`, and that of a builtin is
//! a `&'static Native`.
#![allow(unsafe_code)]

use super::buffer::fill;
use crate::bytecode::FunctionKind;
use crate::heap::*;

/// A closure holds this many captures itself. The rest are in an environment in its last slot.
pub const INLINE_CAPTURES: usize = MAX_WORDS - 2;

impl<'gc> Object<'gc> {
    #[inline(always)]
    pub fn closure(
        cx: Ctx<'gc>,
        code: Code<'gc>,
        mut captures: impl ExactSizeIterator<Item = Value<'gc>>,
    ) -> Self {
        let count = captures.len();
        assert!(count == usize::from(code.capture_count) && code.class.is_closure());
        let kind = (code.class, code.flags | Flags::LAZY);
        let slots = count.min(INLINE_CAPTURES + 1);
        unsafe {
            let closure = Self::allocate(cx, code.closure_shape, kind, slots, 0);
            closure.word(0).cast::<Code>().write(code);
            fill(closure.word(1).cast(), captures.by_ref().take(INLINE_CAPTURES));
            if count > INLINE_CAPTURES {
                let slots = captures.map(Slot::new).collect();
                let rest = Env::new(cx, EnvData { parent: None, slots, names: None });
                closure.word(1 + INLINE_CAPTURES).cast::<Value>().write(rest.into());
            }
            closure
        }
    }

    #[inline(always)]
    pub fn code(self) -> Option<Code<'gc>> {
        self.class().is_closure().then(|| unsafe { self.code_unchecked() })
    }

    /// # Safety
    /// The object is a closure.
    #[inline(always)]
    pub unsafe fn code_unchecked(self) -> Code<'gc> {
        debug_assert!(self.class().is_closure());
        unsafe { self.word(0).cast::<Code>().read() }
    }

    /// # Safety
    /// The object is a closure with such a capture.
    #[inline(always)]
    pub unsafe fn capture_unchecked(self, index: usize) -> Value<'gc> {
        debug_assert!(self.code().is_some_and(|code| index < code.capture_count.into()));
        let inline = |index: usize| unsafe { self.word(1 + index).cast::<Value>().read() };
        if index < INLINE_CAPTURES {
            return inline(index);
        }
        let rest = unsafe { inline(INLINE_CAPTURES).node_unchecked::<EnvData>() };
        unsafe { rest.slots.get_unchecked(index - INLINE_CAPTURES) }.get()
    }

    pub fn capture(self, index: usize) -> Option<Value<'gc>> {
        (index < self.code()?.capture_count.into())
            .then(|| unsafe { self.capture_unchecked(index) })
    }

    /// A builtin function that closes over `values`, its internal slots.
    pub fn builtin(cx: Ctx<'gc>, native: &'static Native, values: &[Value<'gc>]) -> Self {
        let shape = Shape::root(cx, Class::Native, cx.core(Core::FunctionPrototype).into());
        Self::builtin_with_shape(cx, shape, native, values)
    }

    pub(in crate::heap) fn builtin_with_shape(
        cx: Ctx<'gc>,
        shape: Shape<'gc>,
        native: &'static Native,
        values: &[Value<'gc>],
    ) -> Self {
        assert!(shape.slot_count() == 0);
        let constructs = if native.is_constructor { Flags::CONSTRUCTOR } else { Flags::NONE };
        let kind = (Class::Native, Flags::CALLABLE | Flags::LAZY | constructs);
        unsafe {
            let function = Self::allocate(cx, shape, kind, values.len(), 0);
            function.word(0).cast::<&Native>().write(native);
            fill(function.word(1).cast(), values.iter().copied());
            function
        }
    }

    #[inline(always)]
    pub fn native(self) -> Option<&'static Native> {
        (self.class() == Class::Native).then(|| unsafe { self.word(0).cast::<&Native>().read() })
    }

    /// Makes the properties that a lazy object starts with.
    #[inline(always)]
    pub fn materialize(self, cx: Ctx<'gc>) {
        if self.has(Flags::LAZY) {
            self.make_first_properties(cx);
        }
    }

    /// Makes them only if `key` may be among them. Most functions never need theirs.
    #[inline(always)]
    pub(super) fn materialize_for(self, cx: Ctx<'gc>, key: PropertyKey<'gc>) {
        if self.has(Flags::LAZY)
            && (self.has(Flags::INTRINSIC)
                || [Key::LENGTH, Key::NAME, Key::PROTOTYPE].iter().any(|&own| cx.key(own) == key))
        {
            self.make_first_properties(cx);
        }
    }

    #[cold]
    fn make_first_properties(self, cx: Ctx<'gc>) {
        self.unflag(Flags::LAZY);
        let table = self.has(Flags::INTRINSIC).then(|| cx.table_of(self));
        if let Some(table) = table {
            self.reserve_properties(cx, Row::count(table.rows) + 3);
        }
        let describe = |length: u16, name: Value<'gc>| {
            self.add(cx, cx.key(Key::LENGTH), Value::int(length.into()), Attrs::CONFIGURABLE);
            self.add(cx, cx.key(Key::NAME), name, Attrs::CONFIGURABLE);
        };
        if let Some(native) = self.native() {
            describe(native.length.into(), native.function_name(cx).into());
        }
        if let Some(code) = self.code() {
            describe(code.function().length, code.program().constant(cx, code.function().name));
            if let Some(prototype) = self.first_prototype(cx, code.kind) {
                self.add(cx, cx.key(Key::PROTOTYPE), prototype.into(), Attrs::WRITABLE);
            }
        }
        if let Some(table) = table {
            table.populate(cx, self);
        }
    }

    fn first_prototype(self, cx: Ctx<'gc>, kind: FunctionKind) -> Option<Self> {
        let parent = match kind {
            FunctionKind::Plain => Core::ObjectPrototype,
            FunctionKind::Generator => Core::GeneratorPrototype,
            FunctionKind::AsyncGenerator => Core::AsyncGeneratorPrototype,
            _ => return None,
        };
        let prototype = Object::new(cx, Class::Plain, cx.core(parent).into(), &[]);
        if kind == FunctionKind::Plain {
            prototype.add(cx, cx.key(Key::CONSTRUCTOR), self.into(), Attrs::HIDDEN);
        }
        Some(prototype)
    }
}
