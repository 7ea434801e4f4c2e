//! A compiled program: its functions and their constants.

use super::{Dst, Instr, Interface, Label, Liveness, Name, Reg, Regs, Variables};
use crate::scope::{Layout, Settled};
use crate::syntax::js::Bookmark;
use crate::syntax::{Source, Span};
use crate::text::Text;
use num_bigint::BigInt;
use std::sync::{Arc, OnceLock};

/// Everything compiled from one source text.
#[derive(Debug)]
pub struct Unit {
    pub source: Arc<Source>,
    pub language: Language,
    /// Function 0 is the top level, which is called with the global object as `this`, or else the
    /// deferred function that the unit was compiled for.
    pub functions: Vec<Function>,
    pub constants: Vec<Constant>,
    /// Indexed by the `site` of an `Eval` instruction.
    pub eval_sites: Vec<EvalSite>,
    /// The classes in sloppy functions. Their heritage and computed keys are strict all the same.
    pub strict_spans: Vec<Span>,
    /// The variables that deferred functions can see.
    pub surroundings: Vec<(Name, Settled)>,
    /// Set for a module.
    pub interface: Option<Arc<Interface>>,
    /// Whether the host compiled it for many VMs to run.
    pub is_shared: bool,
    pub commonjs: CommonJsUse,
    /// By the offset in the source that each is about.
    pub notes: Vec<(u32, Note)>,
}

/// What a program has to do with the variables of CommonJS, such as `require`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CommonJsUse {
    None,
    /// It asks with `typeof` whether they exist, and so runs without them too.
    Tested,
    /// It uses them as globals, without asking first.
    Assumed,
    /// It was compiled as CommonJS: function 0 returns function 1, whose body it is.
    Wrapped,
}

/// Something that stack traces and messages say of the function or pattern that starts at an offset.
#[derive(Clone, Debug)]
pub enum Note {
    /// The function is a member of the class with this name.
    ClassMethod(Arc<str>),
    ObjectMethod,
    /// The function is assigned to this property.
    AssignedTo(Span),
    /// The pattern takes the value of this expression.
    Destructures(Span),
    /// The target is the first of the object pattern that starts at this offset.
    FirstOf(u32),
}

impl Unit {
    pub fn note_at(&self, offset: u32) -> Option<&Note> {
        self.notes.binary_search_by_key(&offset, |&(at, _)| at).ok().map(|at| &self.notes[at].1)
    }
}

/// What the code of a direct `eval` can see and do.
#[derive(Clone, Debug, Default)]
pub struct EvalSite {
    /// The environments around the call, outermost first.
    pub environments: Vec<Arc<Layout>>,
    pub strict: bool,
    /// Whether the call is part of a field's value or of a static block.
    pub in_field_initializer: bool,
}

impl EvalSite {
    /// Whether one is a copy of the other, so that code compiles the same for both.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.strict, self.in_field_initializer) == (other.strict, other.in_field_initializer)
            && self
                .environments
                .iter()
                .map(Arc::as_ptr)
                .eq(other.environments.iter().map(Arc::as_ptr))
    }
}

/// A language that the VM runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// ECMAScript
    JavaScript,
    /// The language of *Crafting Interpreters*
    Lox,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(f64),
    String(Text),
    BigInt(BigInt),
    /// The keys of an object literal, or the variables of an environment.
    Names(Vec<Name>),
    /// The cooked and raw strings of one tagged template.
    Template(Vec<(Option<Name>, Name)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Declared with `function`: it can be called and constructed.
    Plain,
    /// An arrow, method, accessor or top level: it can only be called.
    Method,
    /// A class constructor. The VM makes `this`, and refuses a call without `new`.
    BaseClass,
    /// A constructor below `extends`. `this` arrives as the hole, and it must return an object.
    DerivedClass,
    Generator,
    Async,
    AsyncGenerator,
}

#[derive(Debug)]
pub struct Function {
    /// The first value of the `name` property.
    pub name: Name,
    pub kind: FunctionKind,
    pub strict: bool,
    /// The first value of the `length` property.
    pub length: u16,
    /// A call writes `this` and this many registers after it, with `undefined` for missing ones.
    /// Every other register starts as garbage.
    pub parameters: u16,
    pub registers: u16,
    /// The text that `toString` gives.
    pub span: Span,
    /// The variable behind each capture, for inspection.
    pub capture_names: Box<[Name]>,
    pub variables: Variables,
    pub code: Box<[Instr]>,
    /// What an error at each instruction points to: the callee of a call, the whole of a member
    /// expression, the operand that is iterated.
    pub spans: Box<[Span]>,
    /// The first that covers an instruction catches what it throws.
    pub handlers: Box<[Handler]>,
    pub lists: Box<[Reg]>,
    pub captures: Box<[Box<[Capture]>]>,
    pub jump_tables: Box<[JumpTable]>,
    /// Set where it has no code, and is to be compiled as a unit of its own.
    pub deferred: Option<Box<Deferred>>,
    /// Set once one of the VMs that share it has verified it.
    pub shared_liveness: OnceLock<Arc<Liveness>>,
}

#[derive(Debug)]
pub struct Deferred {
    pub bookmark: Bookmark,
    /// Indices into [`Unit::surroundings`].
    pub surroundings: Box<[u32]>,
    /// How many environments its closure can reach.
    pub environments: u32,
    /// Its unit and the steps that compiling took, once one of the VMs that share it has called it.
    pub shared_body: OnceLock<(Arc<Unit>, u64)>,
}

impl Unit {
    /// The text of a name.
    pub fn name(&self, name: Name) -> String {
        match &self.constants[name as usize] {
            Constant::String(text) => text.to_string(),
            other => unreachable!("the emitter makes {other:?} no name"),
        }
    }
}

impl Function {
    pub fn list(&self, regs: Regs) -> &[Reg] {
        &self.lists[regs.start as usize..][..regs.len as usize]
    }

    pub fn handler_at(&self, index: u32) -> Option<&Handler> {
        self.handlers.iter().find(|handler| (handler.start..handler.end).contains(&index))
    }
}

/// `catch (exception) goto target`, for instructions `start..end`.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    pub start: Label,
    pub end: Label,
    pub target: Label,
    pub exception: Dst,
}

/// Where a new closure gets one of its captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capture {
    /// What the register holds: a value to copy, a cell or an environment.
    Register(Reg),
    /// The open upvalue of the register, shared with the other closures over it.
    Upvalue(Reg),
    /// A capture of the running closure.
    Outer(u16),
}

#[derive(Clone, Debug)]
pub struct JumpTable {
    pub first: i32,
    pub targets: Vec<Label>,
}
