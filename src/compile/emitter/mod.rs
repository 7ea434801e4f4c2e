//! Builds a unit, for any language: registers, labels, constants, handlers and spans here, and
//! variables, scopes and closures as the plan lays them out.
//!
//! Registers are taken and given back like a stack. Until a function is finished, the labels in its
//! instructions are numbers from [`Emitter::label`], and not yet places.

mod constants;
mod scopes;
mod tidy;
mod variables;

use crate::budget;
use crate::bytecode::{
    self, Deferred, EvalSite, Function, FunctionKind, Instr, JumpTable, Label, Language,
    MAX_REGISTERS, Name, Reg, Regs, Src, Unit, Variables,
};
use crate::scope::{BindingId, FunctionId, Plan, Settled};
use crate::syntax::js::Bookmark;
use crate::syntax::{Atom, Atoms, Source, Span, SyntaxError};
use constants::Constants;
use scopes::OpenScope;
use std::sync::Arc;

/// What an instruction costs at its peak, here or while it is linked, and what it keeps.
const LINE_BYTES: usize = 96;
const KEPT_LINE_BYTES: usize = size_of::<Instr>() + size_of::<Span>();
/// The most instructions between two `Checkpoint`s. A closure of many captures counts as several.
const MAX_UNCHECKED: usize = 256;

pub struct Emitter<'p> {
    pub plan: &'p Plan,
    pub atoms: &'p mut Atoms,
    /// What errors in the next instructions point to.
    pub span: Span,
    /// See [`Unit::strict_spans`].
    pub strict_spans: Vec<Span>,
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

/// What the bytecode says about a function, apart from its code.
#[derive(Clone, Copy)]
pub struct Signature {
    pub name: Atom,
    pub kind: FunctionKind,
    pub strict: bool,
    pub length: usize,
    pub span: Span,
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

/// What a register is in use for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Its old value never matters to the code that computes its new one.
    Temporary,
    Reserved,
    Variable(BindingId),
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
    /// How much has been emitted since the last `Checkpoint`.
    unchecked: usize,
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
}

impl<'p> Emitter<'p> {
    pub fn new(plan: &'p Plan, atoms: &'p mut Atoms) -> Self {
        Emitter {
            plan,
            atoms,
            span: Span::default(),
            strict_spans: Vec::new(),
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
        if let Some(error) = self.error {
            return Err(error);
        }
        let functions = self.functions.into_iter().map(|it| it.expect("it was emitted")).collect();
        let (mut constants, mut surroundings) = (self.constants.list, self.surroundings);
        constants.shrink_to_fit();
        surroundings.shrink_to_fit();
        let strict_spans = self.strict_spans;
        Ok(Unit {
            source,
            language,
            functions,
            constants,
            eval_sites,
            strict_spans,
            surroundings,
            interface: None,
        })
    }

    /// Refuses the program. Emitting goes on, so that callers need no error path.
    pub fn fail(&mut self, message: impl Into<String>, span: Span) {
        self.error.get_or_insert_with(|| SyntaxError { message: message.into(), span });
    }

    /// Starts a function inside the current one, and gives the registers of its parameters.
    pub fn begin_function(&mut self, id: FunctionId, parameters: usize) -> Vec<Reg> {
        let function = &self.plan[id];
        let extra = if function.is_lifted { function.captures.len() } else { 0 };
        let frame = Frame { id: Some(id), parameters: extra + parameters, ..Frame::default() };
        self.suspended.push(std::mem::replace(&mut self.frame, frame));
        self.span = function.span;
        self.reserve();
        for &binding in &function.captures[..extra] {
            let register = self.reserve();
            self.name_register(binding, register);
        }
        (0..parameters).map(|_| self.reserve()).collect()
    }

    /// Ends the current function, whose last instruction must not fall through.
    pub fn end_function(&mut self, signature: Signature) {
        let outer = self.suspended.pop().expect("a function is open");
        let mut frame = std::mem::replace(&mut self.frame, outer);
        let emitted = frame.lines.len();
        let handlers = tidy::tidy(&mut frame);
        budget::free(emitted * LINE_BYTES - frame.lines.len() * KEPT_LINE_BYTES);
        self.add_function(signature, frame, handlers, None);
    }

    /// Emits a function with no code, and all that it takes to compile it later.
    pub fn defer_function(&mut self, id: FunctionId, signature: Signature, bookmark: Bookmark) {
        let plan = self.plan;
        let surroundings = plan.surroundings(id).into_iter().map(|it| self.listed(it)).collect();
        let deferred =
            Deferred { bookmark, surroundings, environments: plan.environments_around(id) };
        budget::allocate(size_of_val(&*deferred.surroundings));
        let frame = Frame { id: Some(id), registers: 1, ..Frame::default() };
        self.add_function(signature, frame, Vec::new(), Some(Box::new(deferred)));
    }

    fn listed(&mut self, binding: BindingId) -> u32 {
        let name = self.name(self.plan[binding].name);
        *self.locals[binding.index()].listed.get_or_insert_with(|| {
            self.surroundings.push((name, self.plan.settled(binding)));
            self.surroundings.len() as u32 - 1
        })
    }

    fn add_function(
        &mut self,
        signature: Signature,
        mut frame: Frame,
        handlers: Vec<bytecode::Handler>,
        deferred: Option<Box<Deferred>>,
    ) {
        let (plan, id) = (self.plan, frame.id.expect("a function is open"));
        let environment = plan[id].captures_environment.then(|| self.text("<environment>"));
        let captures = if plan[id].is_lifted { &[][..] } else { &plan[id].captures };
        let names = captures.iter().map(|&it| self.name(plan[it].name));
        let capture_names = environment.into_iter().chain(names).collect();
        let declarations = captures.iter().map(|&it| plan[it].span.start);
        let start = environment.map(|_| signature.span.start);
        frame.variables.captures = start.into_iter().chain(declarations).collect();
        frame.variables.locals.shrink_to_fit();
        self.span = signature.span;
        self.functions[id.index()] = Some(Function {
            name: self.name(signature.name),
            kind: signature.kind,
            strict: signature.strict,
            length: signature.length as u16,
            parameters: frame.parameters as u16,
            registers: frame.registers as u16,
            span: signature.span,
            capture_names,
            variables: frame.variables,
            code: frame.lines.iter().map(|line| line.instr).collect(),
            spans: frame.lines.iter().map(|line| line.span).collect(),
            handlers: handlers.into(),
            lists: frame.lists.into(),
            captures: frame.captures.into(),
            jump_tables: frame.jump_tables.into(),
            deferred,
        });
    }

    pub fn emit(&mut self, instr: Instr) {
        self.frame.unchecked += 1;
        if self.frame.unchecked > MAX_UNCHECKED {
            self.frame.unchecked = 0;
            self.emit(Instr::Checkpoint {});
        }
        budget::allocate(LINE_BYTES);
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

    /// A register for an intermediate value.
    pub fn temp(&mut self) -> Reg {
        self.allocate(Role::Temporary)
    }

    /// A register that, like a variable, keeps its value until a new one is complete.
    pub fn reserve(&mut self) -> Reg {
        self.allocate(Role::Reserved)
    }

    fn allocate(&mut self, role: Role) -> Reg {
        let register = self.frame.roles.len();
        if register == MAX_REGISTERS {
            self.fail("too many variables and intermediate values in one function", self.span);
            return 0;
        }
        self.frame.roles.push(role);
        self.frame.registers = self.frame.registers.max(register + 1);
        register as Reg
    }

    /// The next free register.
    pub fn mark(&self) -> Reg {
        self.frame.roles.len() as Reg
    }

    /// Frees the registers that were taken since `mark`.
    pub fn release(&mut self, mark: Reg) {
        self.frame.roles.truncate(mark.into());
    }

    /// `dst`, if it may hold intermediate values on the way to its result.
    pub fn spare(&self, dst: Reg) -> Option<Reg> {
        (self.frame.roles.get(usize::from(dst)) == Some(&Role::Temporary)).then_some(dst)
    }

    pub fn spare_or_temp(&mut self, spare: Option<Reg>) -> Reg {
        spare.unwrap_or_else(|| self.temp())
    }

    /// A register for intermediate values on the way to `dst`.
    pub fn scratch(&mut self, dst: Reg) -> Reg {
        self.spare_or_temp(self.spare(dst))
    }

    /// The register of `value`. A constant is moved to `spare`, or else to a new one.
    pub fn in_register(&mut self, value: Src, spare: Option<Reg>) -> Reg {
        if let Src::Reg(register) = value {
            return register;
        }
        let register = self.spare_or_temp(spare);
        self.copy(register, value);
        register
    }
}
