//! The builtin objects that this VM has made so far.

use super::*;
use hashbrown::HashTable;
use std::cell::{Cell, RefCell};

/// The builtins that the layers above `builtins` need by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Core {
    Global,
    LoxGlobals,
    ObjectPrototype,
    FunctionPrototype,
    Array,
    ArrayPrototype,
    ArrayValues,
    ArrayIteratorPrototype,
    BooleanPrototype,
    NumberPrototype,
    StringPrototype,
    SymbolPrototype,
    BigIntPrototype,
    ErrorPrototype,
    TypeErrorPrototype,
    RangeErrorPrototype,
    ReferenceErrorPrototype,
    SyntaxErrorPrototype,
    SuppressedErrorPrototype,
    /// The function that guards `arguments.callee` in strict code.
    ThrowTypeError,
    GeneratorPrototype,
    GeneratorFunctionPrototype,
    AsyncGeneratorPrototype,
    AsyncGeneratorFunctionPrototype,
    AsyncFunctionPrototype,
    AsyncFromSyncIteratorPrototype,
    /// The record that all regular expressions share.
    RegExpState,
    Promise,
    PromisePrototype,
}

const CORE_COUNT: usize = Core::PromisePrototype as usize + 1;

/// How the `builtins` layer makes itself known to the heap.
pub struct Library {
    pub core: fn(Core) -> &'static Intrinsic,
}

/// A builtin object: a [`Core`] name, or a table.
pub trait ToIntrinsic: Copy {
    fn object<'gc>(self, cx: Ctx<'gc>) -> Object<'gc>;
}

impl ToIntrinsic for Core {
    #[inline]
    fn object<'gc>(self, cx: Ctx<'gc>) -> Object<'gc> {
        cx.core(self)
    }
}

impl ToIntrinsic for &'static Intrinsic {
    #[inline]
    fn object<'gc>(self, cx: Ctx<'gc>) -> Object<'gc> {
        cx.intrinsic(self)
    }
}

/// The shapes that the VM makes objects of without a cache at hand.
#[derive(Clone, Copy)]
pub enum CoreShape {
    Array,
    Plain,
    /// `{ value, done }`
    IteratorResult,
    /// `length`, `callee` and `Symbol.iterator`, in the three forms that `arguments` takes.
    SloppyArguments,
    StrictArguments,
    MappedArguments,
}

pub struct Realm<'gc> {
    library: &'static Library,
    core: [Cell<Option<Object<'gc>>>; CORE_COUNT],
    shapes: [Cell<Option<Shape<'gc>>>; CoreShape::MappedArguments as usize + 1],
    /// The top-level `let`, `const` and `class` of scripts. One in its dead zone holds the hole.
    lexicals: Cell<Option<Object<'gc>>>,
    made: RefCell<HashTable<(&'static Intrinsic, Object<'gc>)>>,
}

impl<'gc> Realm<'gc> {
    pub(super) fn new(library: &'static Library) -> Self {
        Realm {
            library,
            core: Default::default(),
            shapes: Default::default(),
            lexicals: Cell::new(None),
            made: RefCell::default(),
        }
    }

    /// The objects whose properties are global variables.
    pub fn scopes(&self) -> [Option<Object<'gc>>; 3] {
        let core = |name: Core| self.core[name as usize].get();
        [core(Core::Global), core(Core::LoxGlobals), self.lexicals.get()]
    }

    pub(super) fn edges(&self, visitor: &mut impl Visitor<'gc>) {
        visitor.field("global", self.core[Core::Global as usize].get());
        visitor.field("global", self.core[Core::LoxGlobals as usize].get());
        visitor.field("script", self.lexicals.get());
        self.shapes.iter().for_each(|shape| visitor.field("builtin", shape.get()));
        self.made.borrow().iter().for_each(|&(_, object)| visitor.field("builtin", object));
    }
}

pub(super) struct FrozenRealm {
    core: Vec<image::Link>,
    shapes: Vec<image::Link>,
    lexicals: image::Link,
    made: Vec<(&'static Intrinsic, image::Link)>,
}

impl<'gc> Realm<'gc> {
    pub(super) fn freeze(&self, freezer: &mut Freezer<'gc>) -> FrozenRealm {
        let Realm { library: _, core, shapes, lexicals, made } = self;
        FrozenRealm {
            core: core.iter().map(|object| freezer.link(object.get())).collect(),
            shapes: shapes.iter().map(|shape| freezer.link(shape.get())).collect(),
            lexicals: freezer.link(lexicals.get()),
            made: made.borrow().iter().map(|&(table, it)| (table, freezer.link(it))).collect(),
        }
    }

    pub(super) fn thaw(&self, frozen: &FrozenRealm, thawer: &Thawer<'gc>) {
        let object = |link| thawer.value(link).as_object();
        self.core.iter().zip(&frozen.core).for_each(|(cell, &link)| cell.set(object(link)));
        for (cell, &link) in self.shapes.iter().zip(&frozen.shapes) {
            cell.set(thawer.value(link).as_node());
        }
        self.lexicals.set(object(frozen.lexicals));
        self.made.replace(HashTable::with_capacity(frozen.made.len()));
        for &(table, link) in &frozen.made {
            thawer.cx.list_intrinsic(table, object(link).expect("an intrinsic is an object"));
        }
    }
}

#[inline(always)]
fn get_or_make<T: Copy>(cell: &Cell<Option<T>>, make: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn fill<T: Copy>(cell: &Cell<Option<T>>, make: impl FnOnce() -> T) -> T {
        let made = make();
        cell.set(Some(made));
        made
    }
    cell.get().unwrap_or_else(|| fill(cell, make))
}

impl<'gc> Ctx<'gc> {
    #[inline(always)]
    fn hash_table(self, table: &Intrinsic) -> u64 {
        self.hash_bits(std::ptr::from_ref(table).addr() as u64)
    }

    pub fn intrinsic(self, table: &'static Intrinsic) -> Object<'gc> {
        let is_same = |(known, _): &(&Intrinsic, _)| std::ptr::eq(*known, table);
        if let Some(&(_, object)) = self.realm.made.borrow().find(self.hash_table(table), is_same) {
            return object;
        }
        let object = table.instantiate(self);
        self.list_intrinsic(table, object);
        object
    }

    fn list_intrinsic(self, table: &'static Intrinsic, object: Object<'gc>) {
        let mut made = self.realm.made.borrow_mut();
        made.insert_unique(self.hash_table(table), (table, object), |it| self.hash_table(it.0));
    }

    /// The one value in an [`Intrinsic::record`], which `make` gives when it is first needed.
    pub fn per_vm(
        self,
        record: &'static Intrinsic,
        make: impl FnOnce() -> Value<'gc>,
    ) -> Value<'gc> {
        let slot = &self.intrinsic(record).internals()[0];
        if slot.get().is_undefined() {
            slot.set(self, make());
        }
        slot.get()
    }

    pub(super) fn table_of(self, object: Object<'gc>) -> &'static Intrinsic {
        let made = self.realm.made.borrow();
        made.iter().find(|(_, known)| *known == object).expect("an intrinsic is listed").0
    }

    #[inline(always)]
    pub fn core(self, name: Core) -> Object<'gc> {
        get_or_make(&self.realm.core[name as usize], move || {
            self.intrinsic((self.realm.library.core)(name))
        })
    }

    #[inline(always)]
    pub fn core_if_made(self, name: Core) -> Option<Object<'gc>> {
        self.realm.core[name as usize].get()
    }

    /// Whether the builtin still has its first prototype and all its first properties, unchanged.
    /// It may have gained others.
    #[inline]
    pub fn is_pristine(self, builtin: impl ToIntrinsic) -> bool {
        !builtin.object(self).has(Flags::TOUCHED)
    }

    #[inline]
    pub fn global_lexicals(self) -> Object<'gc> {
        get_or_make(&self.realm.lexicals, || Object::new(self, Class::Record, Value::NULL, &[]))
    }

    #[inline(always)]
    pub fn array_shape(self) -> Shape<'gc> {
        self.core_shape(CoreShape::Array)
    }

    #[inline(always)]
    pub fn core_shape(self, which: CoreShape) -> Shape<'gc> {
        get_or_make(&self.realm.shapes[which as usize], move || self.make_shape(which))
    }

    fn make_shape(self, which: CoreShape) -> Shape<'gc> {
        let root = |class| Shape::root(self, class, self.core(Core::ObjectPrototype).into());
        let arguments = |class, callee| {
            root(class)
                .with(self, self.key(Key::LENGTH), Attrs::HIDDEN)
                .with(self, self.key("callee"), callee)
                .with(self, self.key(Key::ITERATOR), Attrs::HIDDEN)
        };
        match which {
            CoreShape::Array => {
                Shape::root(self, Class::Array, self.core(Core::ArrayPrototype).into())
            }
            CoreShape::Plain => root(Class::Plain),
            CoreShape::IteratorResult => root(Class::Plain)
                .with(self, self.key(Key::VALUE), Attrs::DEFAULT)
                .with(self, self.key(Key::DONE), Attrs::DEFAULT),
            CoreShape::SloppyArguments => arguments(Class::Arguments, Attrs::HIDDEN),
            CoreShape::StrictArguments => arguments(Class::Arguments, Attrs::ACCESSOR),
            CoreShape::MappedArguments => arguments(Class::MappedArguments, Attrs::HIDDEN),
        }
    }

    #[inline]
    pub fn iterator_result(self, value: Value<'gc>, done: bool) -> Object<'gc> {
        Object::plain(self, self.core_shape(CoreShape::IteratorResult), &[value, Value::bool(done)])
    }
}
