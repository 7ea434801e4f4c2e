//! Builds a unit, for any language. This file has the state, and adds instructions and labels.
//!
//! Until a function is finished, the labels in its instructions are numbers from
//! [`Emitter::label`], and not yet places. Once the budget is exhausted, a front end skips what it has
//! yet to lower, and no function is finished.

mod checkpoints;
mod constants;
mod functions;
mod registers;
mod scopes;
mod stepping;
mod tidy;
mod v8;
mod variables;

pub use functions::Signature;
pub use stepping::is_shown;

use crate::budget;
use crate::bytecode::{
    self, CommonJsUse, EvalSite, Function, Instr, JumpTable, Label, Language, Name, Note, Reg,
    Regs, Src, Unit, Variables,
};
use crate::scope::{BindingId, FunctionId, Plan, Settled};
use crate::syntax::{Atoms, Source, Span, SyntaxError};
use constants::Constants;
use registers::Role;
use scopes::OpenScope;
use std::sync::Arc;

/// What an instruction costs at its peak, here or while it is linked.
const LINE_BYTES: usize = 96;

pub struct Emitter<'p> {
    pub plan: &'p Plan,
    pub atoms: &'p mut Atoms,
    /// What errors in the next instructions point to.
    pub span: Span,
    /// See [`Unit::strict_spans`].
    pub strict_spans: Vec<Span>,
    /// Whether to emit code that can be stepped.
    pub is_debugged: bool,
    pub notes: Vec<(u32, Note)>,
    constants: Constants,
    functions: Vec<Option<Function>>,
    surroundings: Vec<(Name, Settled)>,
    frame: Frame,
    /// The frames of the functions around the current one.
    suspended: Vec<Frame>,
    /// By binding, for the function that owns it.
    locals: Vec<Local>,
    error: Option<SyntaxError>,
}

/// Where a throw goes, and the register that receives what was thrown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Catcher {
    pub target: Label,
    pub exception: Reg,
}

#[derive(Clone, Copy, Default)]
struct Local {
    /// Holds the value, or its cell or environment.
    register: Reg,
    /// Whether all code from here on runs after the declaration.
    is_initialised: bool,
    /// Its place in [`Unit::surroundings`].
    listed: Option<u32>,
}

#[derive(Clone, Copy)]
struct Line {
    instr: Instr,
    span: Span,
    catcher: Option<Catcher>,
}

/// A function under construction.
#[derive(Default)]
struct Frame {
    id: Option<FunctionId>,
    lines: Vec<Line>,
    /// The line at which each label is bound.
    labels: Vec<u32>,
    catcher: Option<Catcher>,
    /// The registers in use.
    roles: Vec<Role>,
    registers: usize,
    parameters: usize,
    scopes: Vec<OpenScope>,
    /// Holds the captured environment, if there is one.
    outer_environment: Option<Reg>,
    /// How many scopes with upvalues have been entered.
    upvalue_scopes: usize,
    lists: Vec<Reg>,
    captures: Vec<Box<[bytecode::Capture]>>,
    jump_tables: Vec<JumpTable>,
    variables: Variables,
    /// When V8 is mimicked, the variables of a coroutine with the registers that they keep to its end.
    lasting: Vec<(BindingId, Reg)>,
}

impl<'p> Emitter<'p> {
    pub fn new(plan: &'p Plan, atoms: &'p mut Atoms) -> Self {
        Emitter {
            plan,
            atoms,
            span: Span::default(),
            strict_spans: Vec::new(),
            is_debugged: false,
            notes: Vec::new(),
            constants: Constants::default(),
            functions: plan.functions.iter().map(|_| None).collect(),
            surroundings: Vec::new(),
            frame: Frame::default(),
            suspended: Vec::new(),
            locals: vec![Local::default(); plan.bindings.len()],
            error: None,
        }
    }

    /// Gives the unit, once every function of the plan has been emitted.
    pub fn finish(
        self,
        source: Arc<Source>,
        language: Language,
        eval_sites: Vec<EvalSite>,
    ) -> Result<Unit, SyntaxError> {
        budget::proceed()?;
        if let Some(error) = self.error {
            return Err(error);
        }
        let functions = self.functions.into_iter().map(|it| it.expect("it was emitted")).collect();
        let (mut constants, mut surroundings) = (self.constants.list, self.surroundings);
        constants.shrink_to_fit();
        surroundings.shrink_to_fit();
        let (strict_spans, mut notes) = (self.strict_spans, self.notes);
        notes.sort_unstable_by_key(|&(offset, _)| offset);
        notes.shrink_to_fit();
        Ok(Unit {
            source,
            language,
            functions,
            constants,
            eval_sites,
            strict_spans,
            surroundings,
            interface: None,
            commonjs: CommonJsUse::None,
            notes,
            is_shared: false,
        })
    }

    /// Refuses the program. Emitting goes on, so that callers need no error path.
    pub fn fail(&mut self, message: impl Into<String>, span: Span) {
        self.error.get_or_insert_with(|| SyntaxError { message: message.into(), span });
    }

    pub fn emit(&mut self, instr: Instr) {
        if self.plan.mimics_v8 { self.emit_like_v8(instr) } else { self.push(instr) }
    }

    fn push(&mut self, instr: Instr) {
        budget::count_bytes(LINE_BYTES);
        self.frame.lines.push(Line { instr, span: self.span, catcher: self.frame.catcher });
    }

    pub fn emit_at(&mut self, span: Span, instr: Instr) {
        self.span = span;
        self.emit(instr);
    }

    pub fn copy(&mut self, dst: Reg, value: Src) {
        if value != Src::Reg(dst) {
            self.emit(Instr::Move { dst, value });
        }
    }

    pub fn label(&mut self) -> Label {
        self.frame.labels.push(u32::MAX);
        self.frame.labels.len() as Label - 1
    }

    /// Makes `label` mean the next instruction.
    pub fn bind(&mut self, label: Label) {
        self.frame.labels[label as usize] = self.frame.lines.len() as u32;
    }

    /// A new label for the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Instr::Jump { target });
    }

    pub fn switch(&mut self, a: Reg, first: i32, targets: Vec<Label>) {
        self.emit(Instr::Switch { a, table: self.frame.jump_tables.len() as u32 });
        self.frame.jump_tables.push(JumpTable { first, targets });
    }

    pub fn catcher(&self) -> Option<Catcher> {
        self.frame.catcher
    }

    /// Sends what the next instructions throw to `catcher`, and gives the previous one.
    pub fn set_catcher(&mut self, catcher: Option<Catcher>) -> Option<Catcher> {
        std::mem::replace(&mut self.frame.catcher, catcher)
    }

    /// A list of at most [`bytecode::MAX_LIST`] registers.
    pub fn list(&mut self, registers: &[Reg]) -> Regs {
        let len = u8::try_from(registers.len()).expect("a short list");
        let start = self.frame.lists.len() as u32;
        self.frame.lists.extend_from_slice(registers);
        Regs { start, len }
    }
}
