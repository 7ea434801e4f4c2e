//! Turns the heap's slot numbers, shapes and code into the program's own names.

use super::Cause;
use super::graph::{Graph, Group, Hold, Interned, Label, Link, Role, Sort, Variable};
use super::place::{Places, original_function_name};
use super::wording::excerpt;
use crate::bytecode::{ConstId, Constant, Instr, SharedVariable, Unit};
use crate::heap::*;
use foldhash::HashMap;
use std::sync::Arc;

/// The labels of the edges to a module's cells that do not give their names.
pub const MODULE_VARIABLE: &str = "module variable";
pub const IMPORT: &str = "import";
/// The label of the edge from a frame to the function that a whole source is.
pub const TOP_LEVEL: &str = "top level";
/// From a weak table to one of its values.
pub const WEAK_ENTRY: &str = "weak entry";

/// Where an edge starts.
#[derive(Clone, Copy)]
pub enum Source<'gc> {
    Root,
    /// With the instruction that it stands at.
    Frame(Code<'gc>, Option<u32>),
    Value(Value<'gc>),
}

impl Source<'_> {
    /// Whether the edge is a capture or a slot of an environment.
    #[inline]
    pub fn is_scope_slot(self, edge: Edge) -> bool {
        match (self, edge) {
            (Source::Value(value), Edge::Internal(_)) => code_of(value).is_some(),
            (Source::Value(value), Edge::Variable(_)) => value.kind() == Some(Kind::Environment),
            _ => false,
        }
    }
}

/// All that decides the label of an edge.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum LabelKey<'gc> {
    /// By the address and length of its name.
    Field(usize, usize),
    Property(Value<'gc>, u32),
    Capture(Value<'gc>, u32),
    Environment(Value<'gc>, ConstId, u32),
    Register(Value<'gc>, Option<u32>, u32, bool),
}

/// All that decides the group of a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum GroupKey<'gc> {
    Plain(Sort, usize, usize),
    Code(Sort, Value<'gc>),
    Instance(Class, Value<'gc>),
}

pub struct Namer<'gc> {
    pub places: Places,
    mimics_v8: bool,
    /// The objects whose properties are global variables.
    scopes: [Option<Object<'gc>>; 3],
    units: Vec<Arc<Unit>>,
    /// The labels of global variables, whose places are known once every unit has been met.
    globals: Vec<u32>,
    /// The code of the closure whose further captures an environment holds.
    overflows: HashMap<Value<'gc>, Code<'gc>>,
    /// By program, where the variables of each kind of environment are declared.
    declarations: HashMap<Value<'gc>, HashMap<ConstId, &'gc [u32]>>,
    known_labels: HashMap<LabelKey<'gc>, u32>,
    known_groups: HashMap<GroupKey<'gc>, u32>,
    labels: Vec<Label>,
    groups: Interned<Group>,
    variables: Interned<Variable>,
}

impl<'gc> Namer<'gc> {
    pub fn new(cx: Ctx<'gc>, units: &[Arc<Unit>]) -> Self {
        Namer {
            places: Places::default(),
            mimics_v8: cx.tracker.mimics_v8.get(),
            scopes: cx.realm.scopes(),
            units: units.to_vec(),
            globals: Vec::new(),
            overflows: HashMap::default(),
            declarations: HashMap::default(),
            known_labels: HashMap::default(),
            known_groups: HashMap::default(),
            labels: Vec::new(),
            groups: Interned::default(),
            variables: Interned::default(),
        }
    }

    pub fn finish(mut self, graph: &mut Graph) {
        let units = std::mem::take(&mut self.units);
        let places: HashMap<_, _> = units.iter().flat_map(|it| declared_globals(it)).collect();
        for label in std::mem::take(&mut self.globals) {
            let name = std::mem::take(&mut self.labels[label as usize].name);
            let declared = places.get(&name).copied();
            self.labels[label as usize] = self.variable(name, declared, Hold::Lasting);
        }
        (graph.labels, graph.groups, graph.variables) = (self.labels, self.groups, self.variables);
    }

    pub fn frame_label(&mut self) -> u32 {
        self.add(internal("stack"))
    }

    #[inline]
    pub fn label(&mut self, source: Source<'gc>, edge: Edge, target: Value<'gc>) -> u32 {
        let value = match (source, edge) {
            (Source::Frame(code, _), Edge::Field("running function")) if code.is_top_level() => {
                return self.field(TOP_LEVEL);
            }
            (_, Edge::Field(name)) => return self.field(name),
            (_, Edge::Element(index)) => return Link::ELEMENT | index,
            (Source::Frame(code, at), Edge::Variable(register)) => {
                return self.register(code, at, register, false);
            }
            (Source::Value(value), _) => value,
            _ => return self.field("value"),
        };
        match (value.as_object(), edge) {
            (Some(object), Edge::Property(slot)) => self.property(object, slot, target),
            (Some(object), Edge::Internal(index)) => match object.code() {
                Some(code) if index as usize == INLINE_CAPTURES => {
                    self.overflows.insert(target, code);
                    self.field("more captures")
                }
                Some(code) => self.capture(code, index),
                None => self.field(object.slot_name(index as usize).unwrap_or("value")),
            },
            (_, Edge::Variable(slot)) => self.scope_slot(value, slot),
            _ => self.field("value"),
        }
    }

    fn add(&mut self, label: Label) -> u32 {
        self.labels.push(label);
        self.labels.len() as u32 - 1
    }

    #[inline]
    fn cached(&mut self, key: LabelKey<'gc>, make: impl FnOnce(&mut Self) -> Label) -> u32 {
        self.known_labels.get(&key).copied().unwrap_or_else(|| {
            let label = make(self);
            self.known_labels.insert(key, self.labels.len() as u32);
            self.add(label)
        })
    }

    #[inline]
    fn field(&mut self, name: &'static str) -> u32 {
        self.cached(LabelKey::Field(name.as_ptr().addr(), name.len()), |_| internal(name))
    }

    #[inline]
    fn property(&mut self, object: Object<'gc>, slot: u32, target: Value<'gc>) -> u32 {
        let shape = object.shape();
        let make = || {
            let name = key_name(shape.key_at(slot));
            Label::new(name, Role::Property, Hold::Lasting)
        };
        if self.scopes.contains(&Some(object)) && !target.as_object().is_some_and(is_builtin) {
            self.globals.push(self.labels.len() as u32);
            self.add(make())
        } else if shape.is_dictionary {
            let index = shape.key_at(slot).as_index().filter(|&index| index < Link::ELEMENT);
            index.map_or_else(|| self.add(make()), |index| Link::ELEMENT | index)
        } else {
            self.cached(LabelKey::Property(shape.into(), slot), |_| make())
        }
    }

    fn variable(&mut self, name: String, declared: Option<(&Unit, u32)>, hold: Hold) -> Label {
        // The compiler's own variables, and the environment of a closure, are named `<like this>`.
        if name.starts_with('<') && declared.is_some() {
            return Label { hold, ..internal(name.trim_matches(['<', '>'])) };
        }
        let original = declared.and_then(|(unit, offset)| unit.source.original_name(offset));
        let name = original.filter(|_| name != "this").map_or(name, str::to_owned);
        let declared = declared.map(|(unit, offset)| self.places.of(&unit.source, offset));
        let (variable, _) = self.variables.insert_full(Variable { name: name.clone(), declared });
        Label::new(name, Role::Variable(variable as u32), hold)
    }

    #[inline]
    fn capture(&mut self, code: Code<'gc>, index: u32) -> u32 {
        self.cached(LabelKey::Capture(code.into(), index), |namer| {
            let (unit, function) = (&code.program().data().unit, code.function());
            let name = constant_name(unit, function.capture_names[index as usize]);
            if is_import(code, index) {
                // It goes by the name that its own module gives it.
                return Label { hold: Hold::Faint, ..internal(IMPORT) };
            }
            let declared = function.variables.captures.get(index as usize);
            let declared = declared.map(|&offset| (&**unit, offset));
            namer.variable(name, declared, Hold::Lasting)
        })
    }

    /// A slot of an environment, or a register of a suspended coroutine.
    fn scope_slot(&mut self, scope: Value<'gc>, slot: u32) -> u32 {
        if let Some((code, at)) = scope.as_node::<CoroutineData>().and_then(|it| it.suspended_at())
        {
            return self.register(code, Some(at), slot, true);
        }
        let Some((program, names)) = scope.as_node::<EnvData>().and_then(|env| env.names) else {
            return match self.overflows.get(&scope) {
                Some(&code) => self.capture(code, INLINE_CAPTURES as u32 + slot),
                None => self.field(MODULE_VARIABLE),
            };
        };
        self.cached(LabelKey::Environment(program.into(), names, slot), |namer| {
            let unit = &program.data().unit;
            let declarations = namer.declarations.entry(program.into()).or_insert_with(|| {
                let all = unit.functions.iter().flat_map(|it| &it.variables.environments);
                all.map(|(names, offsets)| (*names, &**offsets)).collect()
            });
            let offset = declarations.get(&names).map(|it| it[slot as usize]);
            let mut pinned = unit.functions.iter().flat_map(|it| &it.variables.named_by_arguments);
            let is_pinned = namer.mimics_v8 && pinned.any(|&it| Some(it) == offset);
            let declared = offset.map(|offset| (&**unit, offset));
            let name = constant_name(unit, program.names(names)[slot as usize]);
            let cause = is_pinned.then_some(Cause::Arguments);
            Label { cause, ..namer.variable(name, declared, Hold::Lasting) }
        })
    }

    fn register(
        &mut self,
        code: Code<'gc>,
        at: Option<u32>,
        register: u32,
        is_suspended: bool,
    ) -> u32 {
        self.cached(LabelKey::Register(code.into(), at, register, is_suspended), |namer| {
            let (unit, function) = (&*code.program().data().unit, code.function());
            let label = match at.and_then(|at| function.variables.local(register as u16, at)) {
                Some(span) => {
                    let name = excerpt(unit.source.text(span).units()).to_string();
                    let declared = (unit, span.start);
                    namer.variable(name, Some(declared), Hold::Local)
                }
                None if register == 0 => {
                    let declared = (unit, function.span.start);
                    namer.variable("this".to_owned(), Some(declared), Hold::Local)
                }
                None => Label { hold: Hold::Faint, ..internal("temporary") },
            };
            let is_dead = |at| !function.needs_after(at, register as u16);
            let is_needless = namer.mimics_v8 && is_suspended && at.is_some_and(is_dead);
            let cause = is_needless.then_some(Cause::SuspendedLocal);
            Label { cause, register: Some(register as u16), ..label }
        })
    }

    #[inline]
    pub fn group(&mut self, value: Value<'gc>) -> u32 {
        if let Some(object) = value.as_object() {
            return self.object_group(object);
        }
        let (sort, name) = match value.kind() {
            None if value.is_string() => (Sort::String, "string"),
            None => (Sort::Cell, "cell"),
            Some(Kind::Symbol) => (Sort::Symbol, "symbol"),
            Some(Kind::BigInt) => (Sort::BigInt, "bigint"),
            Some(Kind::Upvalue) => (Sort::Cell, "upvalue"),
            Some(Kind::Environment) => (Sort::Environment, "environment"),
            Some(Kind::Shape) if value.node::<ShapeData>().is_dictionary => {
                (Sort::Storage, "property table")
            }
            Some(Kind::Shape) => (Sort::Shape, "shape"),
            Some(Kind::Code) => (Sort::Code, "code"),
            Some(Kind::Program) => {
                let program = value.node::<ProgramData>();
                self.units.push(program.unit.clone());
                if program.outer.is_some() {
                    (Sort::Code, "code")
                } else {
                    (Sort::Program, "program")
                }
            }
            Some(Kind::Coroutine) => match value.node::<CoroutineData>().code() {
                Some(code) => return self.code_group(Sort::Frame, code),
                None => (Sort::Storage, "finished frame"),
            },
            Some(Kind::Table | Kind::WeakTable) => (Sort::Storage, "entry table"),
            Some(Kind::Bytes) => (Sort::Storage, "buffer"),
            Some(Kind::Accessor) => (Sort::Storage, "accessor"),
            Some(_) => (Sort::Storage, "internal record"),
        };
        self.plain_group(sort, name)
    }

    #[inline]
    fn object_group(&mut self, object: Object<'gc>) -> u32 {
        let (class, prototype) = (object.class(), object.shape().prototype);
        match object.code() {
            Some(code) if is_module(code) => self.plain_group(Sort::Scope, "module"),
            Some(code) => self.code_group(Sort::Closure, code),
            None if self.scopes.contains(&Some(object)) => self.plain_group(Sort::Scope, "globals"),
            None if is_builtin(object) => self.plain_group(Sort::Builtin, "builtin"),
            None if class == Class::Record => self.plain_group(Sort::Storage, "internal record"),
            None => self.cached_group(GroupKey::Instance(class, prototype), |places| {
                let (name, site) = prototype.as_object().and_then(class_of).unzip();
                let name = name.unwrap_or_else(|| match class {
                    Class::Plain => "Object".to_owned(),
                    Class::Native | Class::Bound => "Function".to_owned(),
                    _ => object.class_name(),
                });
                let site = site.flatten().map(|it| places.of(&it.source, it.offset));
                Group { sort: Sort::Object, name, site }
            }),
        }
    }

    #[inline]
    pub fn plain_group(&mut self, sort: Sort, name: &'static str) -> u32 {
        let key = GroupKey::Plain(sort, name.as_ptr().addr(), name.len());
        self.cached_group(key, |_| Group { sort, name: name.to_owned(), site: None })
    }

    #[inline]
    pub fn code_group(&mut self, sort: Sort, code: Code<'gc>) -> u32 {
        self.cached_group(GroupKey::Code(sort, code.into()), |places| {
            let site = Some(places.of(&code.program().unit.source, code.function().span.start));
            let name =
                if code.is_top_level() { "(top level)".to_owned() } else { function_name(code) };
            Group { sort, name, site }
        })
    }

    #[inline]
    fn cached_group(&mut self, key: GroupKey<'gc>, make: impl FnOnce(&mut Places) -> Group) -> u32 {
        let add = || self.groups.insert_full(make(&mut self.places)).0 as u32;
        *self.known_groups.entry(key).or_insert_with(add)
    }
}

/// The name of each global variable that a script declares, and where.
pub fn declared_globals(unit: &Unit) -> impl Iterator<Item = (String, (&Unit, u32))> {
    let top = &unit.functions[0];
    // From the end, so that collecting them leaves each name's first mention.
    top.code.iter().zip(&top.spans).rev().filter_map(move |(instr, span)| match *instr {
        Instr::DeclareGlobal { name, .. } | Instr::InitGlobal { name, .. } => {
            Some((constant_name(unit, name), (unit, span.start)))
        }
        _ => None,
    })
}

fn internal(name: &str) -> Label {
    let hold = match name {
        WEAK_ENTRY | "held by a builtin" | "WeakRef in this job" | MODULE_VARIABLE => Hold::Faint,
        "running function" | TOP_LEVEL | "new.target" | "instance" => Hold::Local,
        _ => Hold::Lasting,
    };
    Label::new(name.to_owned(), Role::Internal, hold)
}

/// Whether it is the top level of a module, whose captures are the variables that outlive it.
fn is_module(code: Code<'_>) -> bool {
    code.id() == 0 && code.program().unit.interface.is_some()
}

fn is_import(code: Code<'_>, capture: u32) -> bool {
    let interface = code.program().data().unit.interface.as_ref().filter(|_| code.id() == 0);
    let variable =
        interface.and_then(|it| it.variables.get(*it.captures.as_ref()?.get(capture as usize)?));
    matches!(variable, Some(SharedVariable::Imported(_)))
}

fn code_of(value: Value<'_>) -> Option<Code<'_>> {
    value.as_object()?.code()
}

fn is_builtin(object: Object<'_>) -> bool {
    object.has(Flags::INTRINSIC) || (object.native().is_some() && object.internals().is_empty())
}

fn constant_name(unit: &Unit, name: ConstId) -> String {
    match &unit.constants[name as usize] {
        Constant::String(text) => excerpt(text.units()).to_string(),
        _ => String::new(),
    }
}

fn function_name(code: Code<'_>) -> String {
    let (unit, function) = (&code.program().data().unit, code.function());
    original_function_name(&unit.source, function.span.start, constant_name(unit, function.name))
}

/// A rope has none, since flattening it would allocate.
fn string_name(string: Str<'_>) -> Option<String> {
    Some(excerpt(string.flat()?).to_string())
}

fn key_name(key: PropertyKey<'_>) -> String {
    let text = |string: Option<Str>| string.and_then(string_name).unwrap_or_default();
    match (key.as_index(), key.as_symbol()) {
        (Some(index), _) => index.to_string(),
        (_, Some(symbol)) if key.is_private() => text(symbol.description),
        (_, Some(symbol)) => format!("Symbol({})", text(symbol.description)),
        _ => text(key.as_string()),
    }
}

/// The name and the site of the class that a script made this the prototype of.
fn class_of(prototype: Object<'_>) -> Option<(String, Option<Site>)> {
    /// A class puts its constructor first. A prototype made by hand may have it further on.
    const SEARCHED: u32 = 64;
    if let Some(class) = LoxClass::of(prototype.into()) {
        return Some((string_name(class.name().as_string()?)?, None));
    }
    let shape = prototype.shape();
    let mut slots = 0..shape.slot_count().min(SEARCHED);
    let slot = slots.find(|&slot| key_name(shape.key_at(slot)) == "constructor")?;
    let code = code_of(prototype.slot(slot))?;
    Some((function_name(code), Some(Site::of(code, None)))).filter(|(name, _)| !name.is_empty())
}
