//! Beginning and ending functions, and standing in for deferred ones.

use super::{Emitter, Frame, LINE_BYTES, checkpoints, tidy};
use crate::budget;
use crate::bytecode::{self, Deferred, Extent, Function, FunctionKind, Instr, Reg};
use crate::scope::{BindingId, FunctionId};
use crate::syntax::js::Bookmark;
use crate::syntax::{Atom, Span};

/// What an instruction costs once its function is finished.
const KEPT_LINE_BYTES: usize = size_of::<Instr>() + size_of::<Span>();

/// What the bytecode says about a function, apart from its code.
#[derive(Clone, Copy)]
pub struct Signature {
    pub name: Atom,
    pub kind: FunctionKind,
    pub strict: bool,
    pub length: usize,
    pub span: Span,
}

impl Emitter<'_> {
    /// Starts a function inside the current one, and gives the registers of its parameters.
    pub fn begin_function(&mut self, id: FunctionId, parameters: usize) -> Vec<Reg> {
        let function = &self.plan[id];
        let extra = if function.is_lifted { function.captures.len() } else { 0 };
        let frame = Frame { id: Some(id), parameters: extra + parameters, ..Frame::default() };
        self.suspended.push(std::mem::replace(&mut self.frame, frame));
        self.span = function.span;
        self.reserve();
        let passed: Vec<_> =
            function.captures[..extra].iter().map(|&it| (it, self.reserve())).collect();
        passed.iter().for_each(|&(binding, register)| self.name_register(binding, register));
        self.show_scope(Extent::Passed, &passed, None);
        (0..parameters).map(|_| self.reserve()).collect()
    }

    /// Ends the current function, whose last instruction must not fall through.
    pub fn end_function(&mut self, signature: Signature) {
        let outer = self.suspended.pop().expect("a function is open");
        let mut frame = std::mem::replace(&mut self.frame, outer);
        let emitted = frame.lines.len();
        let Ok(()) = tidy::tidy(&mut frame) else { return };
        let Ok(added) = checkpoints::insert(&mut frame, &self.constants.list) else { return };
        let (emitted, handlers) = (emitted + added, tidy::handlers(&frame.lines));
        budget::free(emitted * LINE_BYTES - frame.lines.len() * KEPT_LINE_BYTES);
        self.add_function(signature, frame, handlers, None);
    }

    /// Emits a function with no code, and all that it takes to compile it later.
    pub fn defer_function(&mut self, id: FunctionId, signature: Signature, bookmark: Bookmark) {
        let plan = self.plan;
        let surroundings = plan.surroundings(id).into_iter().map(|it| self.listed(it)).collect();
        let deferred = Deferred {
            bookmark,
            surroundings,
            environments: plan.environments_around(id),
            shared_body: Default::default(),
        };
        budget::count_bytes(size_of_val(&*deferred.surroundings));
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
        if let Some(stepping) = &mut frame.variables.stepping {
            let writable = captures.iter().map(|&it| self.is_writable(it));
            stepping.writable_captures =
                environment.map(|_| false).into_iter().chain(writable).collect();
        }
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
            shared_liveness: Default::default(),
        });
    }
}
