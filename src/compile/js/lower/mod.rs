//! The second walk: emits the code of each node.
//!
//! An expression is lowered for its value wherever that is cheapest (`value`), into a given
//! register (`compute`), for its effects alone (`effect`), or as a jump (`branch`). The register
//! of a variable serves as an operand unless a later operand may assign it.

mod assignments;
mod calls;
mod classes;
mod conditions;
mod control;
mod coroutines;
mod expressions;
mod folding;
mod functions;
mod joins;
mod literals;
mod loops;
mod modules;
mod names;
mod notes;
mod patterns;
mod private;
mod references;
mod resources;
mod statements;
mod top_level;

use super::analysis::Facts;
use crate::bytecode::{EvalSite, FunctionKind, Instr, Label, Reg, Relation, Src, Test, UnaryOp};
use crate::compile::emitter::Emitter;
use crate::scope::{Layout, Plan, ScopeId};
use crate::syntax::js::Options;
use crate::syntax::js::ast::{Function, Program};
use control::Control;
use foldhash::HashMap;
use std::sync::Arc;

/// Emits every function of `program`, and gives the sites of its direct `eval`s.
pub fn lower<'a>(
    program: &Program<'a>,
    options: &Options<'_>,
    facts: &'a Facts<'a>,
    out: &mut Emitter<'_>,
) -> Vec<EvalSite> {
    let mut state = State::new(FunctionKind::Method, program.is_strict);
    state.in_field_initializer = options.in_field_initializer;
    let mut lowering = Lowering::new(facts, out, state);
    match program.is_module {
        true => lowering.module(program),
        false => lowering.program(program, options.goal),
    }
    lowering.eval_sites
}

/// Emits a deferred function, and those inside it.
pub fn lower_deferred<'a>(function: &'a Function<'a>, facts: &'a Facts<'a>, out: &mut Emitter<'_>) {
    let state = State::new(FunctionKind::Method, function.is_strict);
    Lowering::new(facts, out, state).emit_function(function, functions::Naming::NONE);
}

struct Lowering<'a, 'e, 'p> {
    out: &'e mut Emitter<'p>,
    plan: &'p Plan,
    facts: &'a Facts<'a>,
    state: State,
    eval_sites: Vec<EvalSite>,
    layouts: HashMap<ScopeId, Arc<Layout>>,
}

/// What belongs to the function being emitted.
struct State {
    kind: FunctionKind,
    is_strict: bool,
    in_field_initializer: bool,
    /// What a jump or a return may have to pass, outermost first.
    controls: Vec<Control>,
    /// Where the innermost optional chain goes when it meets `null` or `undefined`.
    short_circuit: Option<Label>,
    /// Holds the value of the statements so far, where that can be the result of a script.
    completion: Option<Reg>,
    /// Holds the list that `using` adds to.
    resources: Option<Reg>,
}

impl State {
    fn new(kind: FunctionKind, is_strict: bool) -> Self {
        State {
            kind,
            is_strict,
            in_field_initializer: false,
            controls: Vec::new(),
            short_circuit: None,
            completion: None,
            resources: None,
        }
    }
}

impl<'a, 'e, 'p> Lowering<'a, 'e, 'p> {
    fn new(facts: &'a Facts<'a>, out: &'e mut Emitter<'p>, state: State) -> Self {
        let (eval_sites, layouts) = Default::default();
        Lowering { plan: out.plan, out, facts, state, eval_sites, layouts }
    }

    /// Runs `work`, and then frees the registers that it took. Every statement and operator passes
    /// through here, so this is where lowering gives up.
    fn with_temps(&mut self, work: impl FnOnce(&mut Self)) {
        let Ok(()) = crate::budget::proceed() else { return };
        let mark = self.out.mark();
        crate::native_stack::ensure(|| work(self));
        self.out.release(mark);
    }

    fn unary(&mut self, op: UnaryOp, dst: Reg, a: Reg) {
        self.out.emit(Instr::Unary { op, dst, a });
    }

    fn jump_if(&mut self, test: Test, expect: bool, a: Reg, target: Label) {
        self.out.emit(Instr::JumpIf { test, expect, a, target });
    }

    /// Jumps if `(a === b) == expect`.
    fn jump_if_same(&mut self, expect: bool, a: Reg, b: Src, target: Label) {
        self.out.emit(Instr::Branch { relation: Relation::StrictEqual, expect, a, b, target });
    }

    fn get_named(&mut self, dst: Reg, object: Reg, name: &str) {
        let name = self.out.text(name);
        self.out.emit(Instr::GetNamed { dst, object, name });
    }

    fn call_method(&mut self, dst: Reg, callee: Reg, this: Reg, arguments: &[Reg]) {
        let args = self.out.list(arguments);
        self.out.emit(Instr::CallMethod { dst, callee, this, args });
    }

    fn new_empty_object(&mut self, dst: Reg) {
        let (keys, values) = (self.out.names([]), self.out.list(&[]));
        self.out.emit(Instr::NewObject { dst, keys, values });
    }
}
