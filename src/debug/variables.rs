//! The scopes of a frame or a closure, wherever the closure policy has put their variables.

use super::frames::Activation;
use crate::bytecode::{Extent, Language, Reg, SteppedScope};
use crate::heap::{self, Ctx, Env, EnvData, Object, Slot, UpvalueData};
use crate::runtime::{self, Runtime};
use crate::{Context, Error, Result, Value};
use serde::Serialize;

/// The variables that one scope declares, or that a closure has taken from those around it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scope {
    /// What it belongs to.
    pub kind: ScopeKind,
    /// In the order of their declarations, those in registers first.
    pub variables: Vec<Variable>,
}

/// What a scope belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ScopeKind {
    /// A block, a loop or a `catch` clause.
    Block,
    /// The function itself, or the top level of a module.
    Local,
    /// The functions around it. A closure has only the variables that it names, unless an
    /// environment holds them.
    Closure,
}

/// One variable in a scope.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Variable {
    /// As it is declared. `this` is among them.
    pub name: String,
    /// It has none before its declaration has run. Dropping this lets the value be collected.
    #[serde(skip)]
    pub value: Option<Value>,
    /// A short description of the value, which runs no script.
    pub text: String,
    /// Where it lives.
    pub storage: Storage,
    /// False for a constant, and for a variable of which the `auto` policy has made copies.
    pub is_writable: bool,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Storage {
    /// In a register of the frame.
    Register,
    /// In the closure, as a copy.
    Copy,
    /// In a cell.
    Cell,
    /// In a register, to which an upvalue points.
    OpenUpvalue,
    /// In an upvalue, since its scope has ended.
    ClosedUpvalue,
    /// In an environment.
    Environment,
}

/// What a register, a capture or a slot has in place of a variable.
#[derive(Clone, Copy)]
pub(super) enum Holder<'gc> {
    Value(heap::Value<'gc>),
    Cell(&'gc Slot<'gc>),
    Upvalue(&'gc UpvalueData<'gc>),
}

impl<'gc> Holder<'gc> {
    pub fn of(content: heap::Value<'gc>) -> Self {
        let upvalue = content.as_node::<UpvalueData>().map(|it| Holder::Upvalue(it.data()));
        content.as_variable().map(Holder::Cell).or(upvalue).unwrap_or(Holder::Value(content))
    }
}

#[derive(Clone, Copy)]
enum Home<'gc> {
    Register(Activation<'gc>, Reg),
    Capture,
    Environment(&'gc Slot<'gc>),
}

/// A variable, found. It is good until the next collection or call.
pub(super) struct Binding<'gc> {
    pub name: String,
    pub is_writable: bool,
    /// What its home holds.
    pub content: heap::Value<'gc>,
    home: Home<'gc>,
}

impl<'gc> Binding<'gc> {
    /// The hole, before its declaration.
    pub fn get(&self) -> heap::Value<'gc> {
        match Holder::of(self.content) {
            Holder::Value(value) => value,
            Holder::Cell(slot) => slot.get(),
            Holder::Upvalue(upvalue) => upvalue.slot().get(),
        }
    }

    pub fn set(&self, cx: Ctx<'gc>, value: heap::Value<'gc>) -> Result<()> {
        let refuse = |why| Err(Error::host(format_args!("'{}' {why}", self.name)));
        match (Holder::of(self.content), self.home) {
            _ if self.get().is_hole() => return refuse("has not been initialised"),
            _ if !self.is_writable => return refuse("is a constant, or has been copied"),
            (Holder::Upvalue(upvalue), _) => upvalue.slot().set(cx, value),
            (Holder::Cell(slot), _) | (_, Home::Environment(slot)) => slot.set(cx, value),
            (_, Home::Register(frame, register)) => frame.set(register, value),
            (_, Home::Capture) => return refuse("is a copy"),
        }
        Ok(())
    }

    /// Whether a program can spell it, as it cannot the compiler's own or a private name.
    fn is_visible(&self) -> bool {
        !self.name.contains(['<', '#', '.']) && self.name != "super"
    }

    fn storage(&self, cx: Ctx<'gc>) -> Storage {
        match (Holder::of(self.content), self.home) {
            (Holder::Cell(_), _) => Storage::Cell,
            (Holder::Upvalue(upvalue), _) if upvalue.is_open() => Storage::OpenUpvalue,
            (Holder::Upvalue(_), _) => Storage::ClosedUpvalue,
            (_, Home::Register(frame, at)) if frame.has_open_upvalue(cx, at) => {
                Storage::OpenUpvalue
            }
            (_, Home::Register(..)) => Storage::Register,
            (_, Home::Capture) => Storage::Copy,
            (_, Home::Environment(_)) => Storage::Environment,
        }
    }
}

pub(super) type FoundScope<'gc> = (ScopeKind, Vec<Binding<'gc>>);

/// From the inside out. Each has something that a program can spell, but for the local one.
pub(super) fn scopes_of_frame(frame: Activation<'_>) -> Vec<FoundScope<'_>> {
    let (live, mut found) = (frame.live_registers(), Vec::<FoundScope>::new());
    let scopes = frame.code().function().variables.stepping.iter().flat_map(|it| &it.scopes);
    for scope in scopes.rev().filter(|scope| scope.code.contains(&frame.index)) {
        let bindings = own_bindings(frame, scope, &live);
        match (scope.extent, found.last_mut()) {
            (Extent::Function, Some((ScopeKind::Local, inner))) => {
                // The body hides the parameters, which hide the function's own name.
                let is_hidden = |outer: &Binding| inner.iter().any(|it| it.name == outer.name);
                let outer: Vec<_> = bindings.into_iter().filter(|it| !is_hidden(it)).collect();
                inner.splice(..0, outer);
            }
            (Extent::Function, _) => found.push((ScopeKind::Local, bindings)),
            (Extent::Block, _) => found.push((ScopeKind::Block, bindings)),
            (Extent::Passed, _) => found.push((ScopeKind::Closure, bindings)),
        }
    }
    found.extend(scopes_of_closure(frame.callee()));
    found.retain(|(kind, all)| *kind == ScopeKind::Local || all.iter().any(Binding::is_visible));
    found
}

fn own_bindings<'gc>(
    frame: Activation<'gc>,
    scope: &SteppedScope,
    live: &[Reg],
) -> Vec<Binding<'gc>> {
    let read = |register| live.binary_search(&register).is_ok().then(|| frame.get(register));
    let in_registers = scope.variables.iter().map(|variable| Binding {
        name: frame.code().program().unit.name(variable.name),
        is_writable: variable.is_writable,
        content: read(variable.register).unwrap_or(heap::Value::HOLE),
        home: Home::Register(frame, variable.register),
    });
    let environment = scope.environment.and_then(read).and_then(|it| it.as_node::<EnvData>());
    in_registers.chain(environment.into_iter().flat_map(bindings_in)).collect()
}

fn bindings_in(environment: Env<'_>) -> Vec<Binding<'_>> {
    let Some((program, names)) = environment.names else { return Vec::new() };
    let slots = program.names(names).iter().zip(&environment.data().slots);
    let bindings = slots.map(|(&name, slot)| {
        let name = program.unit.name(name);
        let is_writable = name != "this";
        Binding { name, is_writable, content: slot.get(), home: Home::Environment(slot) }
    });
    bindings.collect()
}

fn scopes_of_closure(closure: Object<'_>) -> Vec<FoundScope<'_>> {
    let Some(code) = closure.code() else { return Vec::new() };
    let (function, mut environment, mut captures) = (code.function(), None, Vec::new());
    let writable = function.variables.stepping.as_ref().map(|it| &it.writable_captures);
    for (index, &name) in function.capture_names.iter().enumerate() {
        let content = closure.capture(index).expect("there is a capture for each name");
        environment = environment.or(content.as_node::<EnvData>());
        let is_writable = writable.is_some_and(|it| it[index]);
        let name = code.program().unit.name(name);
        captures.push(Binding { name, is_writable, content, home: Home::Capture });
    }
    let environments = std::iter::successors(environment, |it| it.parent).map(bindings_in);
    [captures].into_iter().chain(environments).map(|all| (ScopeKind::Closure, all)).collect()
}

pub(super) fn describe<'gc>(cx: Ctx<'gc>, language: Language, value: heap::Value<'gc>) -> String {
    let is_scripts =
        value.kind().is_none() || value.as_bigint().is_some() || value.as_symbol().is_some();
    match language {
        _ if value.is_hole() => "(uninitialised)".to_owned(),
        _ if value.as_node::<EnvData>().is_some() => "(environment)".to_owned(),
        _ if !is_scripts || value.as_cell().is_some() => "(internal)".to_owned(),
        Language::Lox if !value.is_string() => runtime::show_lox(cx, value),
        _ => runtime::describe(cx, value),
    }
}

/// Copies scopes out of the heap, for the host.
fn export(
    rt: &mut Runtime,
    find: impl for<'gc> FnOnce(Ctx<'gc>) -> Result<(Language, Vec<FoundScope<'gc>>)>,
) -> Result<Vec<Scope>> {
    let mut handles = Vec::new();
    let mut scopes: Vec<_> = rt.enter(|cx| {
        let (language, found) = find(cx)?;
        let mut variable = |binding: Binding<'_>, text, storage, handle| {
            handles.push(handle);
            Variable {
                name: binding.name,
                value: None,
                text,
                storage,
                is_writable: binding.is_writable,
            }
        };
        let scopes = found.into_iter().map(|(kind, bindings)| {
            let variables = bindings.into_iter().filter(Binding::is_visible).map(|it| {
                let (value, storage) = (it.get(), it.storage(cx));
                variable(it, describe(cx, language, value), storage, cx.root(value))
            });
            Scope { kind, variables: variables.collect() }
        });
        Ok::<_, Error>(scopes.collect())
    })?;
    for (variable, handle) in scopes.iter_mut().flat_map(|it| &mut it.variables).zip(handles) {
        variable.value = (!handle.is_hole()).then(|| Value::new(rt, handle));
    }
    Ok(scopes)
}

impl Context {
    /// The scopes of one of [`call_frames`](Self::call_frames), from the inside out, without the
    /// global one.
    pub fn scopes(&mut self, frame: usize) -> Result<Vec<Scope>> {
        self.enter(|rt| {
            export(rt, |cx| {
                let frame = Activation::nth(cx, frame)?;
                Ok((frame.code().language, scopes_of_frame(frame)))
            })
        })
    }

    /// What a function has captured. Any other value has no scopes.
    pub fn captured_scopes(&mut self, function: &Value) -> Result<Vec<Scope>> {
        self.enter(|rt| {
            let function = function.handle(rt)?;
            export(rt, |cx| {
                let closure = cx.value(function).as_object();
                let mut found = closure.map(scopes_of_closure).unwrap_or_default();
                found.retain(|(_, all)| all.iter().any(Binding::is_visible));
                let code = closure.and_then(Object::code);
                Ok((code.map_or(Language::JavaScript, |code| code.language), found))
            })
        })
    }

    /// Assigns a variable in one of the [`scopes`](Self::scopes) of a frame.
    pub fn set_variable(
        &mut self,
        frame: usize,
        scope: usize,
        name: &str,
        value: &Value,
    ) -> Result<()> {
        self.enter(|rt| {
            let value = value.handle(rt)?;
            rt.enter(|cx| {
                let scopes = scopes_of_frame(Activation::nth(cx, frame)?);
                let mut bindings = scopes.get(scope).into_iter().flat_map(|(_, all)| all);
                match bindings.find(|binding| binding.is_visible() && binding.name == name) {
                    Some(binding) => binding.set(cx, cx.value(value)),
                    None => {
                        Err(Error::host(format_args!("scope {scope} has no variable '{name}'")))
                    }
                }
            })
        })
    }
}
