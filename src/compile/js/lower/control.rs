//! Leaving code early, and what must run on the way: `finally` blocks and closing iterators.
//!
//! A `finally` is emitted once. Each way into it first puts a number in a register, by which its
//! end picks the way out. Closing an iterator is short, and is emitted at each exit.

use super::Lowering;
use super::patterns::Mode;
use crate::budget;
use crate::bytecode::{ErrorKind, FunctionKind, Instr, Label, Reg, Src, StepKind, Test};
use crate::compile::emitter::Catcher;
use crate::syntax::js::ast::{Block, Catch, Try};
use crate::syntax::{Atom, Span};

/// How a `finally` was entered. Higher numbers count its `exits`.
const NORMAL: i32 = 0;
const THROWN: i32 = 1;
const FIRST_EXIT: i32 = 2;

pub enum Control {
    /// Where `break` goes. Without a label, it is the end of a loop or a `switch`.
    Break(Option<Atom>, Landing),
    Continue(Landing),
    /// With the catcher that is in force outside it.
    Iterator(OpenIterator, Option<Catcher>),
    Finally(Finally),
}

#[derive(Clone, Copy)]
pub struct Landing {
    target: Label,
    scope_depth: usize,
}

#[derive(Clone, Copy)]
pub struct OpenIterator {
    pub iterator: Reg,
    pub next: Reg,
    pub is_async: bool,
    pub span: Span,
}

pub struct Finally {
    entry: Label,
    reason: Reg,
    /// What is thrown or returned.
    value: Reg,
    exits: Vec<Exit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// To the `Break` or `Continue` at this index of the controls.
    Jump(usize),
    Return,
}

impl<'a> Lowering<'a, '_, '_> {
    fn with_control(&mut self, control: Control, body: impl FnOnce(&mut Self)) -> Control {
        self.state.controls.push(control);
        body(self);
        self.state.controls.pop().expect("pushed above")
    }

    fn landing(&self, target: Label) -> Landing {
        Landing { target, scope_depth: self.out.scope_depth() }
    }

    /// Emits `body`, after which a `break` in it lands. It is given that label too.
    pub(super) fn breakable(&mut self, label: Option<Atom>, body: impl FnOnce(&mut Self, Label)) {
        let end = self.out.label();
        self.with_control(Control::Break(label, self.landing(end)), |this| body(this, end));
        self.out.bind(end);
    }

    /// Emits `body`, after which a `continue` in it lands.
    pub(super) fn continuable(&mut self, body: impl FnOnce(&mut Self)) {
        let end = self.out.label();
        self.with_control(Control::Continue(self.landing(end)), body);
        self.out.bind(end);
    }

    fn break_index(&self, label: Option<Atom>) -> usize {
        let matches = |it: &Control| matches!(it, Control::Break(name, _) if *name == label);
        self.state.controls.iter().rposition(matches).expect("the parser checks labels")
    }

    pub(super) fn break_to(&mut self, label: Option<Atom>) {
        self.exit(Exit::Jump(self.break_index(label)), Src::Undefined);
    }

    pub(super) fn continue_to(&mut self, label: Option<Atom>) {
        let controls = &self.state.controls;
        let mut loops =
            (0..controls.len()).filter(|&at| matches!(controls[at], Control::Continue(_)));
        let index = match label.map(|_| self.break_index(label)) {
            Some(labelled) => loops.find(|&at| at > labelled),
            None => loops.next_back(),
        };
        self.exit(Exit::Jump(index.expect("the parser checks labels")), Src::Undefined);
    }

    pub(super) fn return_value(&mut self, value: Src) {
        self.exit(Exit::Return, value);
    }

    fn exit(&mut self, exit: Exit, value: Src) {
        budget::count_steps(self.state.controls.len());
        let catcher = self.out.catcher();
        self.with_temps(|this| this.unwind(exit, value));
        self.out.set_catcher(catcher);
    }

    /// Goes outwards as far as the target, or the first `finally` on the way.
    fn unwind(&mut self, exit: Exit, value: Src) {
        for index in (0..self.state.controls.len()).rev() {
            match &mut self.state.controls[index] {
                &mut (Control::Break(_, landing) | Control::Continue(landing)) => {
                    if exit == Exit::Jump(index) {
                        self.out.close_scopes(landing.scope_depth);
                        return self.out.jump(landing.target);
                    }
                }
                &mut Control::Iterator(open, catcher) => {
                    self.out.set_catcher(catcher);
                    self.close_iterator(open);
                }
                Control::Finally(finally) => {
                    let number =
                        finally.exits.iter().position(|&it| it == exit).unwrap_or_else(|| {
                            finally.exits.push(exit);
                            finally.exits.len() - 1
                        });
                    self.out.copy(finally.value, value);
                    self.out.copy(finally.reason, Src::Int(FIRST_EXIT + number as i32));
                    return self.out.jump(finally.entry);
                }
            }
        }
        self.out.set_catcher(None);
        match self.state.kind {
            FunctionKind::DerivedClass => self.return_from_derived(value),
            _ => self.out.emit(Instr::Return { value }),
        }
    }

    fn return_from_derived(&mut self, value: Src) {
        if value != Src::Undefined {
            let (result, primitive) = (self.out.in_register(value, None), self.out.label());
            self.jump_if(Test::Object, false, result, primitive);
            self.out.emit(Instr::Return { value });
            self.out.bind(primitive);
            let nothing = self.out.label();
            self.jump_if_same(true, result, Src::Undefined, nothing);
            let message = "a derived constructor may only return an object or undefined";
            self.out.throw_error(ErrorKind::Type, message);
            self.out.bind(nothing);
        }
        let this = self.load_hidden(Atom::THIS, None);
        self.require_constructed(this);
        self.out.emit(Instr::Return { value: Src::Reg(this) });
    }

    /// Emits `body`, then gives the label that the caller must bind for what it throws.
    pub(super) fn guarded(&mut self, exception: Reg, body: impl FnOnce(&mut Self)) -> Label {
        let target = self.out.label();
        let outer = self.out.set_catcher(Some(Catcher { target, exception }));
        body(self);
        self.out.set_catcher(outer);
        target
    }

    /// Emits `body`, which must end in a jump, so that a throw or an exit closes the iterator.
    pub(super) fn with_iterator(&mut self, open: OpenIterator, body: impl FnOnce(&mut Self)) {
        let (exception, control) = (self.out.temp(), Control::Iterator(open, self.out.catcher()));
        let thrown = self.guarded(exception, |this| _ = this.with_control(control, body));
        self.out.bind(thrown);
        let OpenIterator { iterator, next, is_async, span } = open;
        if is_async {
            let (ignored, closed) = (self.out.temp(), self.out.label());
            let failed =
                self.guarded(ignored, |this| this.call_return(iterator, true, ignored, closed));
            self.out.bind(failed);
            self.out.bind(closed);
        } else {
            self.out.emit_at(span, Instr::IterClose { iterator, next, quiet: true });
        }
        self.out.emit(Instr::Rethrow { value: exception });
    }

    pub(super) fn close_iterator(&mut self, open: OpenIterator) {
        let OpenIterator { iterator, next, is_async, span } = open;
        self.out.span = span;
        if is_async {
            return self.with_temps(|this| this.close_by_protocol(iterator, true));
        }
        self.out.emit(Instr::IterClose { iterator, next, quiet: false });
    }

    pub(super) fn try_statement(&mut self, statement: &'a Try<'a>) {
        let body = |this: &mut Self| match statement.catch {
            Some(catch) => this.try_catch(statement.block, catch),
            None => this.block(statement.block),
        };
        match statement.finally {
            Some(finally) => self.try_finally(body, |this| this.finally_block(finally)),
            None => body(self),
        }
    }

    fn try_catch(&mut self, block: Block<'a>, catch: Catch<'a>) {
        let checkpoint = self.out.checkpoint();
        let (exception, end) = (self.out.temp(), self.out.label());
        let thrown = self.guarded(exception, |this| this.block(block));
        self.out.jump(end);
        self.out.bind(thrown);
        self.out.mark_step(StepKind::Catch, self.out.span);
        self.out.close_since(checkpoint);
        self.reset_completion();
        let arrival = catch.parameter.and_then(|parameter| self.arrival(parameter, exception));
        self.out.enter_scope_with(self.facts.scope(catch.id), arrival.as_slice());
        catch.parameter.inspect(|&parameter| self.bind(parameter, Mode::LET, exception));
        self.block(catch.block);
        self.out.leave_scope();
        self.out.bind(end);
    }

    /// The value of a `finally` counts only if it jumps out.
    fn finally_block(&mut self, block: Block<'a>) {
        let Some(completion) = self.state.completion else { return self.block(block) };
        let saved = self.out.temp();
        self.out.copy(saved, Src::Reg(completion));
        self.reset_completion();
        self.block(block);
        self.out.copy(completion, Src::Reg(saved));
    }

    /// Emits `body`, and `cleanup` to run however that ends.
    pub(super) fn try_finally(
        &mut self,
        body: impl FnOnce(&mut Self),
        cleanup: impl FnOnce(&mut Self),
    ) {
        let (reason, value, entry) = (self.out.temp(), self.out.temp(), self.out.label());
        let checkpoint = self.out.checkpoint();
        let mut exits = Vec::new();
        let thrown = self.guarded(value, |this| {
            let control = Control::Finally(Finally { entry, reason, value, exits: Vec::new() });
            if let Control::Finally(finally) = this.with_control(control, body) {
                exits = finally.exits;
            }
        });
        self.out.copy(value, Src::Undefined);
        self.out.copy(reason, Src::Int(NORMAL));
        self.out.jump(entry);
        self.out.bind(thrown);
        self.out.copy(reason, Src::Int(THROWN));
        self.out.bind(entry);
        self.out.close_since(checkpoint);
        cleanup(self);

        let end = self.out.label();
        self.jump_if_same(true, reason, Src::Int(NORMAL), end);
        for (number, exit) in (FIRST_EXIT..).zip(exits) {
            let other = self.out.label();
            self.jump_if_same(false, reason, Src::Int(number), other);
            self.exit(exit, Src::Reg(value));
            self.out.bind(other);
        }
        self.out.emit(Instr::Rethrow { value });
        self.out.bind(end);
    }
}
