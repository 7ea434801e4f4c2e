//! The result of scope analysis.

use crate::budget;
use crate::syntax::{Atom, Span};
use foldhash::HashMap;
use std::ops::{Index, IndexMut};

/// How captured variables are stored. A program gives the same output under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Policy {
    /// The cheapest that is safe: an extra argument, a copy in the closure, or a cell.
    #[default]
    Auto,
    /// Each in a cell of its own.
    Boxed,
    /// In its register while its scope runs, and then in the upvalue that closures share.
    Upvalue,
    /// In the environment of its scope, which points to the environment around it.
    Linked,
}

impl Policy {
    /// Every policy, the default first.
    pub const ALL: [Policy; 4] = [Policy::Auto, Policy::Boxed, Policy::Upvalue, Policy::Linked];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Policy::Auto => "auto",
            Policy::Boxed => "boxed",
            Policy::Upvalue => "upvalue",
            Policy::Linked => "linked",
        }
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident => $table:ident: $item:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Plan {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Plan {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.index()]
            }
        }
    )*};
}

ids! {
    BindingId => bindings: Binding;
    /// A scope has a higher number than those around it.
    ScopeId => scopes: Scope;
    /// Also the index of the function in the compiled unit. Function 0 is the top level.
    FunctionId => functions: Function;
}

#[derive(Debug, Default)]
pub struct Plan {
    pub bindings: Vec<Binding>,
    pub scopes: Vec<Scope>,
    pub functions: Vec<Function>,
    pub(super) names: HashMap<(ScopeId, Atom), BindingId>,
    /// Whether variables are kept for as long as V8 would keep them.
    pub mimics_v8: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// Is `undefined` until it is assigned.
    Var,
    /// Is initialised before anything can use it.
    Parameter,
    /// Has a dead zone until it is initialised.
    Let,
    /// Has a dead zone, and is never assigned.
    Const,
    /// As `Const`, but assigning it is a `TypeError` even in its dead zone.
    Import,
    /// A function that is declared in a block.
    BlockFunction,
    /// The plain name of a caught exception.
    Caught,
    /// What a function expression calls itself. It is never assigned.
    OwnName,
    /// The object of a `with`, whose properties hide the variables further out.
    With,
    /// Like `With`, the object that holds the variables which `eval` adds to a function.
    EvalVariables,
}

impl BindingKind {
    pub fn has_dead_zone(self) -> bool {
        matches!(self, BindingKind::Let | BindingKind::Const | BindingKind::Import)
    }

    pub fn is_constant(self) -> bool {
        matches!(self, BindingKind::Const | BindingKind::Import | BindingKind::OwnName)
    }
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In a register. Other functions that use it get its value.
    Register,
    Cell,
    Upvalue,
    /// In this slot of the environment of its scope.
    Environment(u16),
    /// Nowhere: it names this function, which needs no closure.
    Lifted(FunctionId),
}

/// Why a variable lives where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    NotCaptured,
    /// It no longer changes once a closure has captured it.
    Copied,
    /// Only lifted functions use it, and they only read it.
    Passed,
    /// It names a function that is only ever called.
    OnlyCalled,
    /// Another function assigns it, here.
    WrittenByClosure(Span),
    /// It can be initialised or assigned after this closure is made.
    WrittenAfterCapture(FunctionId),
    /// Something other than a closure shares it, such as `arguments`.
    Aliased,
    /// It is imported or exported.
    Shared,
    /// Direct `eval` can see it.
    Exposed,
    /// The policy stores every captured variable this way.
    Policy,
}

#[derive(Debug)]
pub struct Binding {
    pub name: Atom,
    pub kind: BindingKind,
    pub span: Span,
    pub scope: ScopeId,
    pub storage: Storage,
    pub reason: Reason,
    /// Whether its value can matter. If not, it needs no storage.
    pub is_used: bool,
    /// Whether a use may come before the first write, so that it must start as `undefined` or,
    /// if it has a dead zone, as the hole.
    pub is_used_early: bool,
    /// Where it is initialised or assigned, in source order.
    pub writes: Vec<Span>,
    /// One of the writes that other functions make.
    pub foreign_write: Option<Span>,
    /// The other functions that name it.
    pub captured_by: Vec<FunctionId>,
    /// A use other than a call, through which its value can get away.
    pub escape: Option<Span>,
}

impl Binding {
    pub fn is_written_within(&self, span: Span) -> bool {
        let first = self.writes.partition_point(|write| write.start < span.start);
        self.writes.get(first).is_some_and(|write| write.start < span.end)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Block,
    /// Control can enter in the middle, past a declaration.
    Switch,
    /// The head of a loop, whose variables are fresh in each turn.
    Turn,
    /// Around a module. Each variable is a cell that the linker gives it, and so is each slot if
    /// the scope has an environment.
    Shared,
}

#[derive(Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// `None` for a scope around direct `eval`, which belongs to other code.
    pub function: Option<FunctionId>,
    pub bindings: Vec<BindingId>,
    /// The [`name_bit`] of each, which spares most lookups a search of this scope.
    pub(super) name_bits: u64,
    /// The variables in its environment, by slot. It has none if this is empty.
    pub slots: Vec<BindingId>,
    /// How many scopes have an environment, among this one and those around it.
    pub environment_depth: u32,
    /// Its `With` or `EvalVariables`, or else the nearest one around it.
    pub object: Option<BindingId>,
    /// Whether direct `eval` can see it.
    pub is_exposed: bool,
    /// Whether an earlier plan has placed its variables: it lies around a deferred function.
    pub is_settled: bool,
    /// Its function declarations, in the order in which to make them.
    pub hoisted: Vec<Hoisted>,
}

pub(super) fn name_bit(name: Atom) -> u64 {
    1 << (name.index() % 64)
}

/// A function declaration, whose closure is made before `statement` of its scope.
#[derive(Clone, Copy, Debug)]
pub struct Hoisted {
    pub statement: u32,
    pub binding: BindingId,
    pub function: FunctionId,
}

#[derive(Debug)]
pub struct Function {
    pub span: Span,
    pub parent: Option<FunctionId>,
    /// The scope in which it is written.
    pub outer: Option<ScopeId>,
    /// Whether its frame can be suspended.
    pub is_coroutine: bool,
    /// The variable that holds this function and nothing else.
    pub binding: Option<BindingId>,
    /// Whether it reads `binding` as the running closure, without capturing it.
    pub knows_itself: bool,
    /// Whether it has no closure, and takes `captures` as leading arguments.
    pub is_lifted: bool,
    /// The outer variables that it or a function inside it names, in ascending order.
    pub free: Vec<BindingId>,
    /// Whether its first capture is the environment around it.
    pub captures_environment: bool,
    /// Its other captures, in ascending order. They include those of the lifted functions that
    /// it calls.
    pub captures: Vec<BindingId>,
}

impl Plan {
    /// The variable with this name that `scope` itself declares.
    pub fn declared_in(&self, scope: ScopeId, name: Atom) -> Option<BindingId> {
        (self[scope].name_bits & name_bit(name) != 0)
            .then(|| self.names.get(&(scope, name)).copied())?
    }

    /// `scope` and the scopes around it, from the inside out.
    pub fn chain(&self, scope: Option<ScopeId>) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(scope, |&scope| self[scope].parent)
            .inspect(|_| budget::count_steps(1))
    }

    pub fn lookup(&self, scope: Option<ScopeId>, name: Atom) -> Option<BindingId> {
        self.chain(scope).find_map(|scope| self.declared_in(scope, name))
    }

    /// Whether other modules can hold the variable.
    pub fn is_shared(&self, binding: BindingId) -> bool {
        self[self[binding].scope].kind == ScopeKind::Shared
    }

    pub fn owner(&self, binding: BindingId) -> Option<FunctionId> {
        self[self[binding].scope].function
    }

    /// The objects to search, in order, before a name in `scope` means `binding` or a global.
    pub fn objects_hiding(
        &self,
        scope: Option<ScopeId>,
        binding: Option<BindingId>,
    ) -> impl Iterator<Item = BindingId> {
        let nearest = |scope: Option<ScopeId>| self[scope?].object;
        let home = binding.map(|binding| self[binding].scope);
        std::iter::successors(nearest(scope), move |&inner| nearest(self[self[inner].scope].parent))
            .take_while(move |&object| Some(self[object].scope) > home)
    }

    pub(super) fn binding_ids(&self) -> impl Iterator<Item = BindingId> + use<> {
        (0..self.bindings.len() as u32).map(BindingId)
    }

    pub(super) fn scope_ids(&self) -> impl DoubleEndedIterator<Item = ScopeId> + use<> {
        (0..self.scopes.len() as u32).map(ScopeId)
    }

    pub(super) fn function_ids(&self) -> impl Iterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }
}
