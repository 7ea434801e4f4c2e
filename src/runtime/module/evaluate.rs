//! Running a linked graph, dependencies first. Tarjan's walk finds the cycles, whose modules finish
//! or fail together.
//!
//! <https://tc39.es/ecma262/#sec-moduleevaluation>

use super::{Module, Part, Status};
use crate::bytecode::{FunctionKind, Resume};
use crate::heap::{Native, function};
use crate::runtime::{Call, Handle, PromiseState, Result, Runtime};

static FULFILLED: Native = function("", 0, |rt, call| {
    rt.release_blocked(module_of(rt, &call)).map(|()| Handle::UNDEFINED)
});
static REJECTED: Native = function("", 1, |rt, call| {
    rt.fail_with_blocked(module_of(rt, &call), call.arg(0)).map(|()| Handle::UNDEFINED)
});

fn module_of(rt: &Runtime, call: &Call) -> Module {
    Module(rt.captured(call))
}

impl Runtime {
    /// A stop leaves the modules as they stand, for `forget_unfinished_modules`.
    pub(super) fn evaluate_module(&mut self, module: Module) -> Result<Handle> {
        let module = self.cycle_root(module);
        let known = self.part(module, Part::Promise);
        if known.is_object() {
            return Ok(known);
        }
        let mut unfinished = Vec::new();
        let walked = self.walk_graph(module, &mut unfinished);
        let (outcome, promise) = (self.catch(walked)?, self.new_promise());
        match outcome {
            Err(error) => {
                unfinished.into_iter().for_each(|module| self.mark_failed(module, error));
                self.reject_promise(promise, error)?;
            }
            Ok(()) if self.status(module) == Status::Waiting => {
                self.set_part(module, Part::Promise, promise)
            }
            Ok(()) => self.resolve_promise(promise, Handle::UNDEFINED)?,
        }
        Ok(promise)
    }

    pub(super) fn cycle_root(&self, module: Module) -> Module {
        Some(self.part(module, Part::Root)).filter(|root| root.is_object()).map_or(module, Module)
    }

    fn module_time(&mut self) -> Handle {
        self.modules.clock += 1;
        Handle::index(self.modules.clock)
    }

    /// A part that is a time or a count, or zero if it is not set.
    fn figure(&self, module: Module, part: Part) -> u64 {
        self.part(module, part).as_number().unwrap_or(0.0) as u64
    }

    fn is_waiting(&self, module: Module) -> bool {
        !self.part(module, Part::WaitsSince).is_undefined()
    }

    fn walk_graph(&mut self, root: Module, unfinished: &mut Vec<Module>) -> Result<()> {
        // `require` or a host function can start a walk inside another, whose modules it then
        // leaves alone.
        let start = self.modules.clock;
        let mut path = Vec::new();
        self.reach_module(root, &mut path, unfinished)?;
        while let Some(&(module, index)) = path.last() {
            let needed = self.listed(module, Part::Dependencies, index);
            self.turn(|rt| {
                let Some(needed) = needed else {
                    path.pop();
                    return rt.leave_module(module, unfinished);
                };
                // After a new module has been walked, this request comes up again.
                if !rt.reach_module(needed, &mut path, unfinished)? {
                    rt.depend_on(module, needed, start)?;
                    path.last_mut().into_iter().for_each(|(_, index)| *index += 1);
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Adds a module to the walk if it is new to it, and says so.
    fn reach_module(
        &mut self,
        module: Module,
        path: &mut Vec<(Module, usize)>,
        unfinished: &mut Vec<Module>,
    ) -> Result<bool> {
        self.require_unfailed(module)?;
        let is_new = self.status(module) == Status::Linked;
        if is_new {
            let now = self.module_time();
            self.set_status(module, Status::Running);
            self.set_part(module, Part::Reached, now);
            self.set_part(module, Part::Earliest, now);
            path.push((module, 0));
            unfinished.push(module);
        }
        Ok(is_new)
    }

    fn require_unfailed(&mut self, module: Module) -> Result<()> {
        if self.status(module) != Status::Failed {
            return Ok(());
        }
        self.throw_site = None;
        Err(self.rethrow(self.part(module, Part::Error)))
    }

    fn depend_on(&mut self, module: Module, mut needed: Module, start: u64) -> Result<()> {
        let earliest = self.figure(needed, Part::Earliest);
        if self.status(needed) != Status::Running {
            needed = self.cycle_root(needed);
            self.require_unfailed(needed)?;
        } else if earliest > start && earliest < self.figure(module, Part::Earliest) {
            self.set_part(module, Part::Earliest, Handle::index(earliest));
        }
        if !self.is_waiting(needed) {
            return Ok(());
        }
        let blockers = self.figure(module, Part::Blockers) + 1;
        self.set_part(module, Part::Blockers, Handle::index(blockers));
        self.add_to_list(needed, Part::Blocked, module)
    }

    /// Runs a module whose imports have been walked, unless it must wait for one.
    fn leave_module(&mut self, module: Module, unfinished: &mut Vec<Module>) -> Result<()> {
        let is_blocked = self.figure(module, Part::Blockers) > 0;
        if is_blocked || self.has_top_level_await(module) {
            let now = self.module_time();
            self.set_part(module, Part::WaitsSince, now);
        }
        if !is_blocked {
            self.run_body(module)?;
        }
        if self.figure(module, Part::Earliest) != self.figure(module, Part::Reached) {
            return Ok(());
        }
        let first = unfinished.iter().rposition(|it| self.is_same(it.0, module.0));
        for member in unfinished.drain(first.expect("it was reached")..) {
            self.set_part(member, Part::Root, module.0);
            match self.status(member) {
                Status::Running if self.is_waiting(member) => {
                    self.set_status(member, Status::Waiting);
                }
                Status::Running => self.finish_module(member)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn has_top_level_await(&self, module: Module) -> bool {
        self.unit_of(module).is_some_and(|unit| unit.functions[0].kind == FunctionKind::Async)
    }

    fn run_body(&mut self, module: Module) -> Result<()> {
        let body = self.part(module, Part::Body);
        self.set_part(module, Part::Body, Handle::UNDEFINED);
        if self.is_commonjs_facade(module) {
            return self.evaluate_commonjs_facade(module, body);
        }
        self.check_commonjs_names(module)?;
        if !self.has_top_level_await(module) {
            return self.resume_generator(body, Resume::Next, Handle::UNDEFINED).map(drop);
        }
        let promise = self.resume(body, Resume::Next, Handle::UNDEFINED)?;
        let [fulfilled, rejected] =
            [&FULFILLED, &REJECTED].map(|it| self.new_function(it, &[module.0]));
        self.then(promise, fulfilled, rejected, Handle::UNDEFINED)
    }

    /// Ends a module that was waiting, and runs those that had only it left to wait for.
    fn release_blocked(&mut self, module: Module) -> Result<()> {
        if self.status(module) == Status::Failed {
            return Ok(());
        }
        let gathered = self.gather_ready(module)?;
        self.finish_module(module)?;
        for ready in gathered {
            self.turn(|rt| {
                if rt.status(ready) == Status::Failed {
                    return Ok(());
                }
                let result = rt.run_body(ready);
                match rt.catch(result)? {
                    Err(error) => rt.fail_with_blocked(ready, error),
                    Ok(()) if rt.has_top_level_await(ready) => Ok(()),
                    Ok(()) => rt.finish_module(ready),
                }
            })?;
        }
        Ok(())
    }

    fn blocked_by(&self, module: Module) -> Vec<Module> {
        (0..).map_while(|index| self.listed(module, Part::Blocked, index)).collect()
    }

    /// The modules that can run now, or as soon as others among them have run without waiting.
    fn gather_ready(&mut self, finished: Module) -> Result<Vec<Module>> {
        let (mut ready, mut pending) = (Vec::new(), vec![finished]);
        while let Some(module) = pending.pop() {
            for blocked in self.blocked_by(module) {
                self.spend(1)?;
                if self.status(self.cycle_root(blocked)) == Status::Failed {
                    continue;
                }
                let blockers = self.figure(blocked, Part::Blockers) - 1;
                self.set_part(blocked, Part::Blockers, Handle::index(blockers));
                if blockers == 0 && self.is_waiting(blocked) {
                    ready.push(blocked);
                    pending.extend((!self.has_top_level_await(blocked)).then_some(blocked));
                }
            }
        }
        ready.sort_unstable_by_key(|&module| self.figure(module, Part::WaitsSince));
        Ok(ready)
    }

    fn finish_module(&mut self, module: Module) -> Result<()> {
        self.set_status(module, Status::Done);
        self.set_part(module, Part::WaitsSince, Handle::UNDEFINED);
        self.release_imports(module);
        let promise = self.pending_promise(module);
        promise.map_or(Ok(()), |it| self.resolve_promise(it, Handle::UNDEFINED))
    }

    fn pending_promise(&self, module: Module) -> Option<Handle> {
        Some(self.part(module, Part::Promise))
            .filter(|&it| it.is_object() && self.promise_state(it).0 == PromiseState::Pending)
    }

    fn mark_failed(&mut self, module: Module, error: Handle) {
        self.set_status(module, Status::Failed);
        self.set_part(module, Part::Error, error);
        for part in [Part::WaitsSince, Part::Body] {
            self.set_part(module, part, Handle::UNDEFINED);
        }
    }

    /// Fails a module that was waiting, and every module that waits for it.
    fn fail_with_blocked(&mut self, module: Module, error: Handle) -> Result<()> {
        let mut pending = vec![module];
        while let Some(module) = pending.pop() {
            if matches!(self.status(module), Status::Done | Status::Failed) {
                continue;
            }
            pending.extend(self.blocked_by(module).into_iter().rev());
            self.turn(|rt| {
                rt.mark_failed(module, error);
                rt.set_part(module, Part::Blocked, Handle::UNDEFINED);
                rt.pending_promise(module).map_or(Ok(()), |it| rt.reject_promise(it, error))
            })?;
        }
        Ok(())
    }
}
