//! The static tables that describe builtins. A table becomes an object when it is first named, and
//! that object gets its properties when they are first looked at.

use super::*;

/// Lets the layer that calls builtins say what their bodies are. The heap only stores them.
pub trait Convention {
    type Entry: Copy;
}

/// The layer that calls builtins, which implements [`Convention`].
pub enum Caller {}

/// The body of a builtin.
pub type Entry = <Caller as Convention>::Entry;

/// A builtin's fast path, called with `this` and the arguments. It may allocate a little, and it
/// declines with `None`, before any side effect, whenever it would throw or run script.
pub type Leaf = for<'gc> fn(Ctx<'gc>, Value<'gc>, &[Value<'gc>]) -> Option<Value<'gc>>;

/// The fast path of an iterator's `next`, for `for-of`: the next value itself, or the hole at the
/// end. It declines as a [`Leaf`] does.
pub type Step = for<'gc> fn(Ctx<'gc>, Value<'gc>) -> Option<Value<'gc>>;

/// A builtin that the loop or the runtime knows by sight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    None,
    /// `Function.prototype.call`
    Call,
    /// `Function.prototype.apply`
    Apply,
    GeneratorNext,
    Eval,
    /// The getter of a typed array's `length`.
    TypedLength,
    ArrayValues,
    ArrayIteratorNext,
    /// `Map.prototype.set` or `Set.prototype.add`
    AddsEntry,
    /// A `Symbol.iterator` whose leaf has no side effect.
    MakesIterator,
    /// `Array`, which `new` may call through its leaf.
    ArrayConstructor,
    Inline(Inline),
}

/// A builtin whose leaf native code does in line, or at least knows to change nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inline {
    Abs,
    Ceil,
    Clz32,
    Floor,
    Fround,
    Imul,
    Max,
    Min,
    Pow,
    Round,
    Sqrt,
    Trunc,
    CharAt,
    CharCodeAt,
    IsArray,
    Pop,
    Push,
    /// Any other whose leaf changes nothing, and gives a number.
    Calculates,
    /// Any other whose leaf changes nothing that was there before.
    Reads,
}

impl Role {
    /// Whether the loop turns a call of it into a call of something else.
    #[inline(always)]
    pub fn forwards(self) -> bool {
        matches!(self, Role::Call | Role::Apply | Role::GeneratorNext)
    }
}

/// A function written in Rust.
#[derive(Clone, Copy)]
pub struct Native {
    pub entry: Entry,
    pub leaf: Option<Leaf>,
    pub step: Option<Step>,
    pub role: Role,
    pub is_constructor: bool,
    pub length: u8,
    prefix: Prefix,
    pub name: &'static str,
}

#[derive(Clone, Copy)]
enum Prefix {
    None,
    Get,
    Set,
}

/// A function that cannot be called with `new`.
pub const fn function(name: &'static str, length: u8, entry: Entry) -> Native {
    let (leaf, step, role, prefix) = (None, None, Role::None, Prefix::None);
    Native { entry, leaf, step, role, is_constructor: false, length, prefix, name }
}

pub const fn constructor(name: &'static str, length: u8, entry: Entry) -> Native {
    Native { is_constructor: true, ..function(name, length, entry) }
}

impl Native {
    pub const fn leaf(self, leaf: Leaf) -> Self {
        Native { leaf: Some(leaf), ..self }
    }

    pub const fn role(self, role: Role) -> Self {
        Native { role, ..self }
    }

    pub(super) fn function_name<'gc>(&self, cx: Ctx<'gc>) -> Str<'gc> {
        match self.prefix {
            Prefix::None => Str::from_utf8(cx, self.name),
            Prefix::Get => Str::from_utf8(cx, &format!("get {}", self.name)),
            Prefix::Set => Str::from_utf8(cx, &format!("set {}", self.name)),
        }
    }
}

/// One property of a builtin. A name such as `[Symbol.iterator]` means that symbol.
#[derive(Clone, Copy)]
pub struct Row {
    name: &'static str,
    attrs: Attrs,
    content: Content,
}

#[derive(Clone, Copy)]
enum Content {
    Method(Native),
    Accessor(Native, Option<&'static Native>),
    Link(&'static Intrinsic),
    /// An accessor whose getter and setter are this one function.
    Guard(&'static Intrinsic),
    Alias(&'static str),
    Immediate(Handle),
    Text(&'static str),
    /// It stands for several rows, and has no name.
    Rows(&'static [Row]),
}

const fn row(name: &'static str, attrs: Attrs, content: Content) -> Row {
    Row { name, attrs, content }
}

pub const fn method(name: &'static str, length: u8, entry: Entry) -> Row {
    row(name, Attrs::HIDDEN, Content::Method(function(name, length, entry)))
}

pub const fn getter(name: &'static str, entry: Entry) -> Row {
    let get = Native { prefix: Prefix::Get, ..function(name, 0, entry) };
    row(name, Attrs::CONFIGURABLE, Content::Accessor(get, None))
}

/// A method of one of the web's interfaces, which are enumerable.
pub const fn operation(name: &'static str, length: u8, entry: Entry) -> Row {
    method(name, length, entry).attrs(Attrs::DEFAULT)
}

/// A getter of one of them.
pub const fn attribute(name: &'static str, entry: Entry) -> Row {
    getter(name, entry).attrs(Attrs::CONFIGURABLE.with(Attrs::ENUMERABLE))
}

/// The function for [`Row::with_setter`].
pub const fn setter(name: &'static str, entry: Entry) -> Native {
    Native { prefix: Prefix::Set, ..function(name, 1, entry) }
}

/// A property that holds another builtin.
pub const fn link(name: &'static str, target: &'static Intrinsic) -> Row {
    row(name, Attrs::HIDDEN, Content::Link(target))
}

/// An accessor whose getter and setter are both the function `target`.
pub const fn guard(name: &'static str, target: &'static Intrinsic) -> Row {
    row(name, Attrs::CONFIGURABLE, Content::Guard(target))
}

/// A second name for the function in an earlier row.
pub const fn alias(name: &'static str, earlier: &'static str) -> Row {
    row(name, Attrs::HIDDEN, Content::Alias(earlier))
}

/// A fixed property: a number, `undefined`, or a well-known symbol.
pub const fn constant(name: &'static str, value: Handle) -> Row {
    row(name, Attrs::NONE, Content::Immediate(value))
}

pub const fn text(name: &'static str, value: &'static str) -> Row {
    row(name, Attrs::HIDDEN, Content::Text(value))
}

/// The rows of a table that another folder keeps, such as its globals.
pub const fn include(rows: &'static [Row]) -> Row {
    row("", Attrs::NONE, Content::Rows(rows))
}

pub const fn to_string_tag(tag: &'static str) -> Row {
    text("[Symbol.toStringTag]", tag).attrs(Attrs::CONFIGURABLE)
}

impl Row {
    pub const fn attrs(self, attrs: Attrs) -> Self {
        Row { attrs, ..self }
    }

    pub const fn with_setter(mut self, set: &'static Native) -> Self {
        let Content::Accessor(_, slot) = &mut self.content else {
            panic!("only a getter takes one")
        };
        *slot = Some(set);
        self
    }

    pub const fn leaf(mut self, leaf: Leaf) -> Self {
        self.native().leaf = Some(leaf);
        self
    }

    pub const fn step(mut self, step: Step) -> Self {
        self.native().step = Some(step);
        self
    }

    pub const fn inline(self, inline: Inline) -> Self {
        self.role(Role::Inline(inline))
    }

    pub const fn role(mut self, role: Role) -> Self {
        self.native().role = role;
        self
    }

    const fn native(&mut self) -> &mut Native {
        match &mut self.content {
            Content::Method(native) | Content::Accessor(native, _) => native,
            _ => panic!("only a method or getter has a function"),
        }
    }

    /// How many properties these rows make.
    pub(super) fn count(rows: &[Row]) -> usize {
        let count =
            |row: &Row| if let Content::Rows(rows) = row.content { Row::count(rows) } else { 1 };
        rows.iter().map(count).sum()
    }

    /// Adds this property to `object`, which does not have it.
    pub fn install<'gc>(&'static self, cx: Ctx<'gc>, object: Object<'gc>) {
        let builtin = |native| Value::from(Object::builtin(cx, native, &[]));
        let data = |value: Value<'gc>| Property::data(value, self.attrs);
        let property = match &self.content {
            Content::Method(native) => data(builtin(native)),
            Content::Accessor(get, set) => {
                Property::with_accessors(cx, builtin(get), set.map(builtin).into(), self.attrs)
            }
            Content::Link(target) => data(cx.intrinsic(target).into()),
            Content::Guard(target) => {
                let function = cx.intrinsic(target).into();
                Property::with_accessors(cx, function, function, self.attrs)
            }
            Content::Alias(earlier) => {
                data(object.get_without_script(cx, row_key(cx, earlier)).into())
            }
            Content::Immediate(value) => data(cx.value(*value)),
            Content::Text(text) => data(Str::from_utf8(cx, text).into()),
            Content::Rows(rows) => return rows.iter().for_each(|row| row.install(cx, object)),
        };
        object.materialize(cx);
        object.add(cx, row_key(cx, self.name), property.value, property.attrs);
    }
}

fn row_key<'gc>(cx: Ctx<'gc>, name: &str) -> PropertyKey<'gc> {
    let symbol = name.strip_prefix("[Symbol.").and_then(|rest| rest.strip_suffix(']'));
    symbol.and_then(Key::well_known_symbol).map_or_else(|| cx.key(name), |symbol| cx.key(symbol))
}

/// A builtin object. It is known by its address, so it is always a `static`.
pub struct Intrinsic {
    class: Class,
    native: Option<Native>,
    /// Its prototype. A function's is `Function.prototype` unless this names another.
    parent: Option<&'static Intrinsic>,
    /// A constructor's `prototype` property.
    instances: Option<&'static Intrinsic>,
    slot_count: usize,
    is_frozen: bool,
    pub(super) rows: &'static [Row],
}

impl Intrinsic {
    pub const fn object(parent: Option<&'static Intrinsic>, rows: &'static [Row]) -> Self {
        let (native, instances) = (None, None);
        Intrinsic {
            class: Class::Plain,
            native,
            parent,
            instances,
            slot_count: 0,
            is_frozen: false,
            rows,
        }
    }

    /// A constructor, whose `prototype` is `instances`.
    pub const fn function(
        native: Native,
        instances: &'static Intrinsic,
        rows: &'static [Row],
    ) -> Self {
        Intrinsic { instances: Some(instances), ..Self::callable(native, rows) }
    }

    /// A function with no `prototype` property.
    pub const fn callable(native: Native, rows: &'static [Row]) -> Self {
        Intrinsic { class: Class::Native, native: Some(native), ..Self::object(None, rows) }
    }

    /// Per-VM storage for a builtin: a record whose slots start as `undefined`.
    pub const fn record(slot_count: usize) -> Self {
        Intrinsic { class: Class::Record, slot_count, ..Self::object(None, &[]) }
    }

    pub const fn inheriting(self, parent: &'static Intrinsic) -> Self {
        Intrinsic { parent: Some(parent), ..self }
    }

    /// Makes it an empty array, or a wrapper of `false`, `0` or `""`.
    pub const fn wrapping(self, class: Class) -> Self {
        Intrinsic { class, ..self }
    }

    pub const fn frozen(self) -> Self {
        Intrinsic { is_frozen: true, ..self }
    }

    /// Whether it is the function that runs `native`.
    #[inline]
    pub fn is_made_of(&'static self, native: &Native) -> bool {
        self.native.as_ref().is_some_and(|own| std::ptr::eq(own, native))
    }

    /// The object, as yet without properties.
    pub(super) fn instantiate<'gc>(&'static self, cx: Ctx<'gc>) -> Object<'gc> {
        let parent = match (self.parent, self.native) {
            (Some(parent), _) => cx.intrinsic(parent).into(),
            (None, Some(_)) => cx.core(Core::FunctionPrototype).into(),
            (None, None) => Value::NULL,
        };
        // A shape of its own, so that no cache mistakes it for an object that is truly empty.
        let shape = Shape::root(cx, self.class, parent).to_dictionary(cx, parent);
        let with = |slots: &[Value<'gc>]| {
            Object::with_values(cx, self.class, shape, slots.iter().copied(), [].into_iter(), 0)
        };
        let object = match (&self.native, self.class) {
            (Some(native), _) => Object::builtin_with_shape(cx, shape, native, &[]),
            (_, Class::Array) => {
                Object::with_elements(cx, Class::Array, shape, &[], [].into_iter(), 0)
            }
            (_, Class::Boolean) => with(&[Value::FALSE]),
            (_, Class::Number) => with(&[Value::int(0)]),
            (_, Class::String) => with(&[Str::empty(cx).into()]),
            _ => with(&[Value::UNDEFINED; MAX_WORDS][..self.slot_count]),
        };
        object.flag(Flags::INTRINSIC | Flags::LAZY);
        if self.is_frozen {
            object.flag(Flags::NOT_EXTENSIBLE);
        }
        object
    }

    pub(super) fn populate<'gc>(&'static self, cx: Ctx<'gc>, object: Object<'gc>) {
        if let Some(instances) = self.instances {
            object.add(cx, cx.key(Key::PROTOTYPE), cx.intrinsic(instances).into(), Attrs::NONE);
        }
        self.rows.iter().for_each(|row| row.install(cx, object));
        if self.is_frozen {
            for slot in 0..object.shape().slot_count() {
                object.shape().set_attrs(slot, Attrs::NONE);
            }
        }
    }
}
