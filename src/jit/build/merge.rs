//! Splitting the path in hand, and joining paths that meet going forward.

use super::state::{Allocation, State};
use super::{Builder, Built, Ended};
use crate::jit::graph::*;
use crate::jit::types::Types;
use std::mem::{replace, swap, take};

/// A place whose value may differ between two paths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variable {
    Slot(usize),
    Result,
    Field(Id, usize),
}

impl State {
    pub(super) fn variable(&mut self, variable: Variable) -> &mut Id {
        match variable {
            Variable::Slot(slot) => &mut self.slots[slot],
            Variable::Result => self.result.get_or_insert(Id::NONE),
            Variable::Field(object, index) => match self.allocations.get_mut(&object) {
                Some(Allocation::Virtual { fields, .. }) => &mut fields[index],
                _ => unreachable!("only a virtual object's fields are variables"),
            },
        }
    }
}

/// How a value that has one of these types is best held.
pub(super) fn repr_for(types: Types) -> Repr {
    let choices =
        [(Types::INT, Repr::Int), (Types::NUMBER, Repr::Float), (Types::BOOL, Repr::Bool)];
    choices.into_iter().find(|&(all, _)| types.is_within(all)).map_or(Repr::Tagged, |it| it.1)
}

impl Builder<'_, '_> {
    pub(super) fn new_block(&mut self, is_cold: bool) -> BlockId {
        self.graph.blocks.push(Block { is_cold, ..Block::default() });
        self.graph.blocks.len() - 1
    }

    pub(super) fn end<T>(&mut self, end: End) -> Built<T> {
        self.graph.blocks[self.state.block].end = end;
        Err(Ended)
    }

    /// Hands the instruction in hand to the interpreter.
    pub(super) fn exit<T>(&mut self, reason: Reason) -> Built<T> {
        let (snapshot, cause) = self.side_exit(reason);
        self.graph.blocks[self.state.block].is_cold = self.state.block != 0;
        self.end(End::Exit(snapshot, cause))
    }

    /// Marks the path in hand as one that is rarely taken.
    pub(super) fn cold(&mut self) {
        self.graph.blocks[self.state.block].is_cold = self.state.block != 0;
    }

    /// A copy of the path in hand, in a new block.
    pub(super) fn fork(&mut self) -> State {
        self.size +=
            (self.state.available.len() + self.state.types.len() + self.state.slots.len()) / 64;
        let block = self.new_block(self.graph.blocks[self.state.block].is_cold);
        State { block, ..self.state.clone() }
    }

    /// The paths on which `condition` holds and does not, as far as each is possible.
    pub(super) fn split(&mut self, condition: Id) -> [Option<State>; 2] {
        if let Some(known) = self.truth(condition) {
            let state = Some(take(&mut self.state));
            return if known { [state, None] } else { [None, state] };
        }
        let (then, from) = (self.fork(), self.state.block);
        let block = self.new_block(self.graph.blocks[from].is_cold);
        let otherwise = State { block, ..take(&mut self.state) };
        self.graph.blocks[from].end = End::Branch(condition, then.block, otherwise.block);
        [(then, true), (otherwise, false)].map(|(state, holds)| {
            self.state = state;
            self.assume(condition, holds);
            Some(take(&mut self.state))
        })
    }

    /// Builds `work` on a path, and keeps the path with its value if it goes on.
    pub(super) fn follow(
        &mut self,
        path: Option<State>,
        ends: &mut Vec<State>,
        work: impl FnOnce(&mut Self) -> Built<Id>,
    ) {
        let Some(path) = path else { return };
        self.state = path;
        if let Ok(result) = work(self) {
            ends.push(State { result: Some(result), ..take(&mut self.state) });
        }
    }

    /// The value of `then` if `condition` holds, and otherwise that of `otherwise`.
    pub(super) fn either(
        &mut self,
        condition: Id,
        then: impl FnOnce(&mut Self) -> Built<Id>,
        otherwise: impl FnOnce(&mut Self) -> Built<Id>,
    ) -> Built<Id> {
        let ([holds, fails], mut ends) = (self.split(condition), Vec::new());
        self.follow(holds, &mut ends, then);
        self.follow(fails, &mut ends, otherwise);
        self.merge_results(ends)
    }

    /// The value of `work` for the first case whose `test` holds. With none, there is a side exit.
    pub(super) fn dispatch<C: Copy>(
        &mut self,
        cases: &[C],
        test: impl Fn(&mut Self, C) -> Id,
        work: impl Fn(&mut Self, C) -> Built<Id>,
    ) -> Built<Id> {
        let (mut rest, mut ends) = (Some(take(&mut self.state)), Vec::new());
        for (index, &case) in cases.iter().enumerate() {
            let Some(path) = rest.take() else { break };
            self.state = path;
            let condition = test(self, case);
            let taken = if index + 1 == cases.len() {
                self.guard(condition, true).ok().map(|()| take(&mut self.state))
            } else {
                let [taken, passed] = self.split(condition);
                rest = passed;
                taken
            };
            self.follow(taken, &mut ends, |this| work(this, case));
        }
        self.follow(rest, &mut ends, |this| this.exit(Reason::Guard));
        self.merge_results(ends)
    }

    pub(super) fn merge_results(&mut self, ends: Vec<State>) -> Built<Id> {
        self.merge(ends)?;
        Ok(self.state.result.take().map_or(Id::NONE, |result| self.resolve(result)))
    }

    /// Builds `work` at the end of another path.
    fn on<T>(&mut self, path: &mut State, work: impl FnOnce(&mut Self) -> T) -> T {
        swap(&mut self.state, path);
        let result = work(self);
        swap(&mut self.state, path);
        result
    }

    /// Goes on from where all these paths meet.
    pub(super) fn merge(&mut self, mut paths: Vec<State>) -> Built<()> {
        if paths.len() < 2 {
            return paths.pop().map(|only| self.state = only).ok_or(Ended);
        }
        let (variables, objects) = self.reconcile(&mut paths);
        let unpaid = paths.iter().map(|path| path.unpaid).min().unwrap_or(0);
        paths.iter_mut().for_each(|path| self.on(path, |this| this.pay_down_to(unpaid)));
        let (mut phis, mut arguments) = (Vec::new(), vec![Vec::new(); paths.len()]);
        let mut values = Vec::with_capacity(variables.len());
        for variable in variables {
            let inputs = self.inputs(&mut paths, variable);
            if inputs.iter().all(|&input| input == inputs[0]) {
                values.push((variable, inputs[0]));
                continue;
            }
            let phi = self.phi(&mut paths, &inputs, &mut arguments);
            phis.push(phi);
            values.push((variable, phi));
        }
        let block = self.new_block(paths.iter().all(|path| self.graph.blocks[path.block].is_cold));
        self.graph.blocks[block].phis = phis;
        for (path, arguments) in paths.iter().zip(arguments) {
            self.graph.blocks[path.block].end = End::Jump(block, arguments);
        }
        let mut merged = State { block, ..paths.swap_remove(0) };
        paths.iter().for_each(|path| merged.keep_common(path));
        merged.allocations.retain(|id, allocation| match allocation {
            Allocation::Virtual { .. } => objects.contains(id),
            Allocation::Made(_) => {
                paths.iter().all(|it| it.allocations.get(id) == Some(allocation))
            }
        });
        values.into_iter().for_each(|(variable, value)| *merged.variable(variable) = value);
        self.state = merged;
        Ok(())
    }

    fn inputs(&mut self, paths: &mut [State], variable: Variable) -> Vec<Id> {
        let read = |path: &mut State| {
            let id = *path.variable(variable);
            self.on(path, |this| this.resolve(id))
        };
        paths.iter_mut().map(read).collect()
    }

    /// Allocates the virtual objects that the paths do not agree on. Gives the variables that are
    /// live on them all, and the objects that stay virtual.
    fn reconcile(&mut self, paths: &mut [State]) -> (Vec<Variable>, Vec<Id>) {
        let slots = (0..paths[0].slots.len()).map(Variable::Slot);
        let mut roots: Vec<_> = slots.chain([Variable::Result]).collect();
        roots.retain(|&root| {
            let is_live = paths.iter_mut().all(|path| *path.variable(root) != Id::NONE);
            paths.iter_mut().filter(|_| !is_live).for_each(|path| *path.variable(root) = Id::NONE);
            is_live
        });
        if !roots.contains(&Variable::Result) {
            paths.iter_mut().for_each(|path| path.result = None);
        }
        if paths.iter().all(|path| path.allocations.is_empty()) {
            return (roots, Vec::new());
        }
        'again: loop {
            let (mut variables, mut objects, mut next) = (roots.clone(), Vec::new(), 0);
            while let Some(&variable) = variables.get(next) {
                next += 1;
                let inputs = self.inputs(paths, variable);
                let form = |(path, id): (&State, &Id)| match path.allocations.get(id) {
                    Some(Allocation::Virtual { template, fields }) => {
                        Some((*id, *template, fields.len()))
                    }
                    _ => None,
                };
                let forms: Vec<_> = paths.iter().zip(&inputs).map(form).collect();
                if forms.iter().any(|form| *form != forms[0]) {
                    for (path, input) in paths.iter_mut().zip(inputs) {
                        self.on(path, |this| this.materialize(input));
                    }
                    continue 'again;
                }
                if let Some((id, _, count)) = forms[0].filter(|form| !objects.contains(&form.0)) {
                    objects.push(id);
                    variables.extend((0..count).map(|index| Variable::Field(id, index)));
                }
            }
            return (variables, objects);
        }
    }

    fn phi(&mut self, paths: &mut [State], inputs: &[Id], arguments: &mut [Vec<Id>]) -> Id {
        let mut types = Types::NONE;
        for (path, &input) in paths.iter_mut().zip(inputs) {
            types |= self.on(path, |this| this.types(input));
        }
        let reprs = || inputs.iter().map(|&input| self.repr(input));
        let repr = match repr_for(types) {
            _ if reprs().all(|repr| repr == Repr::Word) => Repr::Word,
            _ if reprs().any(|repr| repr == Repr::Tagged) => Repr::Tagged,
            repr => repr,
        };
        for ((path, &input), arguments) in paths.iter_mut().zip(inputs).zip(arguments) {
            let converted = self.on(path, |this| this.convert(input, repr, types));
            arguments.push(converted.expect("a conversion that widens cannot fail"));
        }
        let types = if repr == Repr::Bool { Types::BOOL } else { types };
        self.node(Op::Phi, repr, types)
    }

    /// Starts a new block that only the path in hand leads to so far.
    pub(super) fn continue_in(&mut self, block: BlockId, arguments: Vec<Id>) {
        let from = replace(&mut self.state.block, block);
        self.graph.blocks[from].end = End::Jump(block, arguments);
    }
}

impl State {
    fn keep_common(&mut self, other: &State) {
        self.available.retain(|op, id| other.available.get(op) == Some(id));
        self.types.retain(|id, types| other.types.get(id).map(|&more| *types |= more).is_some());
        self.credit = self
            .credit
            .zip(other.credit)
            .and_then(|(ours, theirs)| (ours.0 == theirs.0).then_some(ours.max(theirs)));
        self.resume = self.resume.filter(|_| self.resume == other.resume);
        self.debt = self.debt.max(other.debt);
    }
}
