//! Calls: finding the callee, and then inlining it or laying out its frame.

use super::scope::{Scope, pinned_registers};
use super::state::State;
use super::variables::*;
use super::{Builder, Built, Ended};
use crate::bytecode::{FunctionKind, Instr, Reg, Regs};
use crate::heap::{Class, Code, FRAME_HEADER, FramePosition, Link, Object, Role, Value, offsets};
use crate::jit::graph::*;
use crate::jit::profile::Quirks;
use crate::jit::types::Types;
use std::mem::take;

// All in instructions.
pub(super) const INLINING_BUDGET: usize = 800;
/// The last part of that goes only to functions that are always inlined.
const KEPT_FOR_TINY: usize = 400;
pub const LONGEST_INLINED: usize = 90;
/// One as short as this is smaller than a call.
const ALWAYS_INLINED: usize = 14;
pub const MAX_INLINING_DEPTH: usize = 6;
/// In nodes of the code that the callee has by itself. A call adds little to so much.
const LARGEST_INLINED: usize = 600;
/// A call of an unknown function passes this many `undefined`s past its arguments.
const PADDING: usize = 2;
/// The interpreter charges fuel for spreading this many arguments.
const LONG_SPREAD: usize = 16;

/// A call, apart from its callee.
#[derive(Clone)]
pub(super) struct Call {
    /// A setter has none.
    pub dst: Option<Reg>,
    pub this: Id,
    pub args: Vec<Id>,
    pub new_target: Option<Id>,
    /// Whether it has come through `call` or `apply`.
    pub is_forwarded: bool,
}

impl Call {
    pub fn new(dst: Option<Reg>, this: Id, args: Vec<Id>) -> Self {
        Call { dst, this, args, new_target: None, is_forwarded: false }
    }
}

/// A function that a call is expected to reach.
#[derive(Clone, Copy)]
pub(super) enum Target<'gc> {
    Exactly(Object<'gc>),
    /// Any closure of this code.
    Like(Code<'gc>),
}

impl<'gc> Builder<'_, 'gc> {
    pub(super) fn call_instruction(
        &mut self,
        dst: Reg,
        callee: Reg,
        this: Id,
        args: Regs,
    ) -> Built<Id> {
        let (callee, args) = (self.get(callee), self.get_all(args));
        self.call(dst, callee, this, args)
    }

    pub(super) fn call(&mut self, dst: Reg, callee: Id, this: Id, args: Vec<Id>) -> Built<Id> {
        self.call_expected(callee, Call::new(Some(dst), this, args))
    }

    /// The items of a short virtual array or `arguments`.
    fn items(&self, list: Id) -> Option<Vec<Id>> {
        let items = match self.as_virtual(list)? {
            (Template::Array, fields) => fields,
            (Template::Arguments { .. }, fields) => &fields[1..],
            _ => return None,
        };
        let is_present =
            |&item: &Id| self.graph.constant(item).is_none() || self.types(item) != Types::HOLE;
        (items.len() < LONG_SPREAD && items.iter().all(is_present))
            .then(|| items.iter().map(|&it| self.resolve(it)).collect())
    }

    pub(super) fn spread(&mut self, array: Reg) -> Option<Vec<Id>> {
        let array = self.get(array);
        self.items(array)
    }

    /// The functions to expect, and whether there may be others.
    pub(super) fn targets(&mut self, callee: Id, is_forwarded: bool) -> (Vec<Target<'gc>>, bool) {
        if let Some((Template::Closure { code }, _)) = self.as_virtual(callee) {
            return (vec![Target::Like(self.mentioned(code).node())], false);
        }
        if let Some(known) = self.known(callee).and_then(Value::as_object) {
            return (vec![Target::Exactly(known)], false);
        }
        let as_target = |(kind, sample): (Value<'gc>, Option<Object<'gc>>)| {
            sample.map(Target::Exactly).or_else(|| kind.as_node().map(Target::Like))
        };
        let seen: Vec<_> = self.site.seen(self.cx).filter_map(as_target).collect();
        let is_open = self.site.quirks.has(Quirks::MANY) || is_forwarded || seen.is_empty();
        // What this very place holds now says more than what all the copies of the site have seen.
        if let Some(&guess) = self.guesses.get(&callee).filter(|_| !self.site.is_doubtful()) {
            let is_like = |target: &&Target<'gc>| matches!(target, Target::Like(code) if guess.as_object().and_then(Object::code) == Some(*code));
            let exact = || guess.as_object().filter(|it| it.is_callable()).map(Target::Exactly);
            let guess = guess
                .as_node()
                .map(Target::Like)
                .or(seen.iter().find(is_like).copied())
                .or_else(exact);
            if let Some(target) = guess {
                return (vec![target], false);
            }
        }
        if is_open || self.site.is_doubtful() { (Vec::new(), true) } else { (seen, false) }
    }

    pub(super) fn is_target(&mut self, callee: Id, target: Target<'gc>) -> Id {
        match target {
            _ if let Some((template, _)) = self.as_virtual(callee) => {
                self.bool(matches!((template, target), (Template::Closure { .. }, Target::Like(_))))
            }
            Target::Exactly(function) => {
                let (callee, function) = (self.tagged(callee), self.constant(function));
                self.compare(Condition::Equal, callee, function)
            }
            Target::Like(code) => {
                // Every object has this word, and in no other than a closure can it be an address of code.
                let (found, wanted) = (
                    self.header_field(callee, Field::Fixed, Width::I64, offsets::CODE),
                    self.constant_address(code),
                );
                let (is_closure, has_code) = (
                    self.has_class(callee, code.closure_class()),
                    self.compare(Condition::Equal, found, wanted),
                );
                self.binary(Binary::And, is_closure, has_code)
            }
        }
    }

    /// Builds `work` for each of the targets, with the callee as it is then known.
    pub(super) fn by_target(
        &mut self,
        callee: Id,
        targets: &[Target<'gc>],
        work: impl Fn(&mut Self, Id, Target<'gc>) -> Built<Id>,
    ) -> Built<Id> {
        if targets.iter().any(|it| matches!(it, Target::Like(_))) {
            self.expect(callee, Types::OBJECT)?;
        }
        let site = self.site.clone();
        let work = |this: &mut Self, target| {
            this.site = site.clone();
            let callee = match target {
                Target::Exactly(function) => this.constant(function),
                Target::Like(_) => callee,
            };
            work(this, callee, target)
        };
        self.dispatch(targets, |this, target| this.is_target(callee, target), work)
    }

    fn call_expected(&mut self, callee: Id, call: Call) -> Built<Id> {
        let (targets, is_open) = self.targets(callee, call.is_forwarded);
        if is_open {
            return self.call_any(callee, call);
        }
        self.by_target(callee, &targets, |this, callee, target| match target {
            Target::Like(code) => this.call_closure(callee, code, call.clone()),
            Target::Exactly(function) => this.call_known(function, call.clone()),
        })
    }

    /// Calls a getter, a setter or a method that is known for certain.
    pub(super) fn call_accessor(&mut self, function: Value<'gc>, call: Call) -> Built<Id> {
        match function.as_object() {
            Some(function) => self.call_known(function, call),
            None => self.step_for(call.dst),
        }
    }

    fn call_known(&mut self, function: Object<'gc>, call: Call) -> Built<Id> {
        if let Some(code) = function.code() {
            let callee = self.constant(function);
            return self.call_closure(callee, code, call);
        }
        if self.scope().is_lox() {
            return self.call_lox_class(function, call);
        }
        let Some(native) = function.native().filter(|_| {
            !call.is_forwarded || !function.native().is_some_and(|it| it.role.forwards())
        }) else {
            return self.step_for(call.dst);
        };
        let (undefined, callee) = (self.undefined(), call.this);
        let (this, rest) =
            call.args.split_first().map_or((undefined, &[][..]), |(this, rest)| (*this, rest));
        let args = match (native.role, rest) {
            (Role::Call, _) => Some(rest.to_vec()),
            (Role::Apply, []) => Some(Vec::new()),
            (Role::Apply, [list, ..]) => self.items(*list),
            _ => return self.call_builtin(native, call),
        };
        match args {
            Some(args) => {
                self.call_expected(callee, Call { this, args, is_forwarded: true, ..call })
            }
            None => self.step_for(call.dst),
        }
    }

    /// Calls whatever `callee` is: a closure directly, and all else through the interpreter.
    pub(super) fn call_any(&mut self, callee: Id, call: Call) -> Built<Id> {
        let (callee, dst) = (self.tagged(callee), call.dst);
        let is_closure = self.is_instance(callee, Class::Closure)?;
        if !self.site.quirks.has(Quirks::RUNS_SCRIPT)
            && !self.site.is_doubtful()
            && !call.is_forwarded
        {
            self.guard(is_closure, true)?;
        }
        let enter = |this: &mut Self| {
            let code = this.header_field(callee, Field::Fixed, Width::I64, offsets::CODE);
            let at =
                Location { width: Width::U16, ..word_at(Field::Other, code, offsets::PARAMETERS) };
            let (parameters, passed) = (this.load(at, Repr::Int, Types::INT), call.args.len());
            if this.scope().is_lox() {
                let is_right = this.compare_int(Condition::Equal, parameters, passed as i32);
                this.guard(is_right, true)?;
            }
            let has_enough =
                this.compare_int(Condition::LessEqual, parameters, (passed + PADDING) as i32);
            let (entry, none) = (
                this.native_entry(code),
                this.word(crate::heap::native::decline as *const () as usize),
            );
            let entry = this.pure(Op::Select(has_enough, entry, none), Repr::Word, Types::NONE);
            this.tick();
            Ok(this.call_natively(callee, entry, passed + PADDING, call))
        };
        self.either(is_closure, enter, |this| this.step_for(dst))
    }

    fn native_entry(&mut self, code: Id) -> Id {
        self.emit(
            Op::Load(word_at(Field::Other, code, offsets::NATIVE_ENTRY)),
            Repr::Word,
            Types::NONE,
        )
    }

    pub(super) fn call_closure(
        &mut self,
        callee: Id,
        code: Code<'gc>,
        mut call: Call,
    ) -> Built<Id> {
        let is_refused = match call.new_target {
            None => code.closure_class() != Class::Closure,
            Some(_) => !code.is_constructor(),
        };
        let parameters = usize::from(code.parameters());
        let is_miscounted = self.scope().is_lox() && parameters != call.args.len();
        if is_refused
            || is_miscounted
            || parameters > crate::bytecode::MAX_LIST
            || !code.is_linked()
        {
            return self.step_for(call.dst);
        }
        // The instance is made after the poll, which would not find it in any frame.
        self.allow(1);
        if let Some(new_target) = call.new_target {
            call.this = self.instance_for(code.kind, new_target)?;
        }
        self.state.unpaid += 1;
        let refusal = self.refusal_to_inline(code, self.as_virtual(callee).is_some());
        self.callees.push((code, refusal));
        if let Some(profile) = self.tier.profile_of(code).filter(|_| refusal.is_none()) {
            return self.inline(Scope::new(code, profile, 0, 0), callee, call);
        }
        let code = self.constant_address(code);
        let entry = self.native_entry(code);
        Ok(self.call_natively(callee, entry, parameters, call))
    }

    fn refusal_to_inline(&self, code: Code<'gc>, is_virtual: bool) -> Option<&'static str> {
        use FunctionKind::*;
        let function = code.function();
        let length = function.code.len();
        let is_tiny = length <= ALWAYS_INLINED;
        let size = self.tier.profile_of(code).map_or(0, |it| it.size.get());
        let reserved = if is_tiny { 0 } else { KEPT_FOR_TINY };
        let recursions = self.scopes.iter().filter(|scope| scope.code == code).count();
        // A wrapper that passes on its arguments may serve many functions, and so seem to recur.
        let forwards =
            |instr: &Instr| matches!(instr, Instr::Arguments { .. } | Instr::Rest { .. });
        let allowed_recursions = match is_tiny && function.code.iter().any(forwards) {
            true => 2,
            false => usize::from(length <= 2 * ALWAYS_INLINED && self.scopes.len() == 1),
        };
        let needs_frame =
            |instr: &Instr| matches!(instr, Instr::MapArgument { .. } | Instr::Eval { .. });
        Some(match () {
            _ if matches!(code.kind, Generator | Async | AsyncGenerator) => "it is a coroutine",
            _ if length > LONGEST_INLINED => "it is too long",
            _ if !self.tier.profile_of(code).is_some_and(|it| it.site(0).is_reached) => {
                "it has no profile"
            }
            _ if !is_tiny && !is_virtual && !self.site.is_frequent() && !self.tier.is_eager() => {
                "it is seldom called here"
            }
            _ if !is_virtual && size > LARGEST_INLINED => "it has inlined much itself",
            _ if length + reserved > self.inlining_budget => "the caller has grown too large",
            _ if self.scopes.len() > MAX_INLINING_DEPTH + 2 * usize::from(is_tiny) => {
                "it lies too deep"
            }
            _ if !is_virtual && recursions > allowed_recursions => "it is recursive",
            _ if pinned_registers(function).next().is_some() => "it opens upvalues",
            _ if function.code.iter().any(needs_frame) => "it needs a frame of its own",
            _ => return None,
        })
    }

    /// Adds the callee's frame to the slots, with `words` for its arguments. Gives its base.
    fn push_frame(&mut self, callee: Id, words: usize, call: &Call) -> Slot {
        let (caller, index) = (self.scope().code, self.scope().index);
        self.keep_live(FramePosition::Across(index));
        let link =
            Link::new(caller.registers(), call.dst.unwrap_or(caller.registers()), call.args.len());
        let constructs = call.new_target;
        let link = if constructs.is_some() { link.with(Link::CONSTRUCT) } else { link };
        let header = [
            constructs.unwrap_or(Id::NONE),
            constructs.map_or(Id::NONE, |_| call.this),
            self.word(caller.pc_of(index + 1).expose_provenance()),
            self.word(link.bits() as usize),
            callee,
        ];
        let padding = std::iter::repeat(self.undefined());
        self.state.slots.extend(header);
        let base = self.state.slots.len() as Slot;
        self.state.slots.push(call.this);
        self.state.slots.extend(call.args.iter().copied().chain(padding).take(words));
        base
    }

    fn call_natively(&mut self, callee: Id, entry: Id, parameters: usize, call: Call) -> Id {
        let callee = self.address(callee);
        let frame = self.push_frame(callee, parameters.max(call.args.len()), &call);
        let snapshot = self.real_snapshot();
        let instance = self.resolve(call.this);
        self.state.slots.truncate(frame as usize - FRAME_HEADER);
        let dst = self.scope().slot(call.dst.unwrap_or(self.scope().code.registers()));
        let result =
            self.call_out(Op::Call { entry, frame, dst }, snapshot, Repr::Tagged, Types::VALUE);
        if call.new_target.is_some() { self.constructed(result, instance) } else { result }
    }

    /// What `new` gives when the constructor returns `result`.
    fn constructed(&mut self, result: Id, instance: Id) -> Id {
        if instance == Id::NONE {
            return result;
        }
        let is_object = self.is(result, Types::OBJECT);
        if let Some(known) = self.truth(is_object) {
            return if known { result } else { instance };
        }
        let (result, instance) = (self.tagged(result), self.tagged(instance));
        self.pure(Op::Select(is_object, result, instance), Repr::Tagged, Types::OBJECT)
    }

    fn inline(&mut self, mut scope: Scope<'gc>, callee: Id, call: Call) -> Built<Id> {
        let (code, next_number) = (scope.code, self.call_numbers.len() + 1);
        self.mention(code);
        self.inlining_budget -= code.function().code.len();
        let position = self.scope().position();
        scope.call = *self.call_numbers.entry((position, code.address())).or_insert(next_number);
        scope.base = self.push_frame(callee, code.parameters().into(), &call);
        scope.arguments = call.args;
        let words = scope.base as usize + usize::from(code.registers());
        self.state.slots.resize(words, Id::NONE);
        self.graph.words = self.graph.words.max(words);
        let (site, may_be_stale) = (take(&mut self.site), self.may_be_stale);
        self.scopes.push(scope);
        self.walk_function(0);
        let returns = self.scopes.pop().map(|scope| scope.returns).unwrap_or_default();
        (self.site, self.may_be_stale) = (site, may_be_stale);
        self.merge_results(returns)
    }

    pub(super) fn return_inlined(&mut self, value: Id) -> Built<()> {
        let base = self.scope().base;
        let instance = self.resolve(self.state.slots[(base + SUBJECT) as usize]);
        let result = Some(self.constructed(value, instance));
        self.state.slots.truncate(base as usize - FRAME_HEADER);
        let state = State { result, ..take(&mut self.state) };
        self.scope_mut().returns.push(state);
        Err(Ended)
    }
}
