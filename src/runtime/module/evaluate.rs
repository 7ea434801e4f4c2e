//! Running a linked graph, dependencies first. Tarjan's walk finds the cycles, whose modules finish
//! or fail together.
//!
//! <https://tc39.es/ecma262/#sec-moduleevaluation>

use super::{ModuleId, Part, Status};
use crate::bytecode::{FunctionKind, Resume};
use crate::heap::{Native, function};
use crate::runtime::{Abort, Call, Handle, PromiseState, Result, Runtime};

#[derive(Default)]
pub struct Progress {
    /// When the walk reached it.
    reached: u64,
    /// The earliest such time among the unfinished modules that it leads to.
    earliest: u64,
    /// The first module of its cycle, once the walk has left that.
    root: Option<ModuleId>,
    /// When it began to wait, for as long as it does. Modules that become ready run in this order.
    waits_since: Option<u64>,
    /// How many of its imports it is waiting for.
    blockers: usize,
    /// The modules that are waiting for it.
    blocked: Vec<ModuleId>,
}

static FULFILLED: Native = function("", 0, |rt, call| {
    rt.release_blocked(module_of(rt, &call)).map(|()| Handle::UNDEFINED)
});
static REJECTED: Native = function("", 1, |rt, call| {
    rt.fail_with_blocked(module_of(rt, &call), call.arg(0)).map(|()| Handle::UNDEFINED)
});

fn module_of(rt: &Runtime, call: &Call) -> ModuleId {
    ModuleId::of(rt.captured(call))
}

impl Runtime {
    pub(super) fn evaluate_module(&mut self, id: ModuleId) -> Result<Handle> {
        let id = self.cycle_root(id);
        let known = self.module_part(id, Part::Promise);
        if known.is_object() {
            return Ok(known);
        }
        let mut unfinished = Vec::new();
        let walked = self.walk_graph(id, &mut unfinished);
        let outcome = self.catch(walked);
        let error = outcome.map_or(Some(Handle::HOLE), |result| result.err());
        for id in unfinished {
            self.mark_failed(id, error.unwrap_or(Handle::HOLE));
        }
        let promise = self.new_promise();
        match outcome? {
            Err(error) => self.reject_promise(promise, error)?,
            Ok(()) if self.modules[id].status == Status::Waiting => {
                self.set_module_part(id, Part::Promise, promise)
            }
            Ok(()) => self.resolve_promise(promise, Handle::UNDEFINED)?,
        }
        Ok(promise)
    }

    fn cycle_root(&self, id: ModuleId) -> ModuleId {
        self.modules[id].progress.root.unwrap_or(id)
    }

    fn module_time(&mut self) -> u64 {
        self.modules.clock += 1;
        self.modules.clock
    }

    fn walk_graph(&mut self, root: ModuleId, unfinished: &mut Vec<ModuleId>) -> Result<()> {
        // A host function can start a walk inside another, whose modules it then leaves alone.
        let start = self.module_time();
        let mut path = Vec::new();
        self.reach_module(root, &mut path, unfinished)?;
        while let Some(&(id, index)) = path.last() {
            self.turn(|rt| {
                let Some(&needed) = rt.modules[id].dependencies.get(index) else {
                    path.pop();
                    return rt.leave_module(id, unfinished);
                };
                // After a new module has been walked, this request comes up again.
                if !rt.reach_module(needed, &mut path, unfinished)? {
                    rt.depend_on(id, needed, start)?;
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
        id: ModuleId,
        path: &mut Vec<(ModuleId, usize)>,
        unfinished: &mut Vec<ModuleId>,
    ) -> Result<bool> {
        self.require_unfailed(id)?;
        let is_new = self.modules[id].status == Status::Linked;
        if is_new {
            let now = self.module_time();
            let module = &mut self.modules[id];
            (module.status, module.progress.reached, module.progress.earliest) =
                (Status::Running, now, now);
            path.push((id, 0));
            unfinished.push(id);
        }
        Ok(is_new)
    }

    fn require_unfailed(&mut self, id: ModuleId) -> Result<()> {
        if self.modules[id].status == Status::Failed {
            Err(self.rethrow_failure(id))
        } else {
            Ok(())
        }
    }

    fn rethrow_failure(&mut self, id: ModuleId) -> Abort {
        let (error, name) = (self.module_part(id, Part::Error), self.modules[id].name.clone());
        self.throw_site = None;
        match error.is_hole() {
            true => self.plain_error(format_args!("A limit stopped the module {name}")),
            false => self.rethrow(error),
        }
    }

    fn depend_on(&mut self, id: ModuleId, mut needed: ModuleId, start: u64) -> Result<()> {
        let (status, earliest) =
            (self.modules[needed].status, self.modules[needed].progress.earliest);
        if status != Status::Running {
            needed = self.cycle_root(needed);
            self.require_unfailed(needed)?;
        } else if earliest > start {
            let progress = &mut self.modules[id].progress;
            progress.earliest = progress.earliest.min(earliest);
        }
        if self.modules[needed].progress.waits_since.is_some() {
            self.modules[id].progress.blockers += 1;
            self.modules[needed].progress.blocked.push(id);
        }
        Ok(())
    }

    /// Runs a module whose imports have been walked, unless it must wait for one.
    fn leave_module(&mut self, id: ModuleId, unfinished: &mut Vec<ModuleId>) -> Result<()> {
        let is_blocked = self.modules[id].progress.blockers > 0;
        if is_blocked || self.has_top_level_await(id) {
            self.modules[id].progress.waits_since = Some(self.module_time());
        }
        if !is_blocked {
            self.run_body(id)?;
        }
        let Progress { reached, earliest, .. } = self.modules[id].progress;
        if earliest == reached {
            let first = unfinished.iter().rposition(|&it| it == id).expect("it was reached");
            for member in unfinished.drain(first..) {
                let module = &mut self.modules[member];
                module.progress.root = Some(id);
                if module.status == Status::Running {
                    let waits = module.progress.waits_since.is_some();
                    module.status = if waits { Status::Waiting } else { Status::Done };
                }
            }
        }
        Ok(())
    }

    fn has_top_level_await(&self, id: ModuleId) -> bool {
        self.modules[id]
            .unit
            .as_ref()
            .is_some_and(|unit| unit.functions[0].kind == FunctionKind::Async)
    }

    fn run_body(&mut self, id: ModuleId) -> Result<()> {
        let body = self.module_part(id, Part::Body);
        self.set_module_part(id, Part::Body, Handle::NULL);
        if !self.has_top_level_await(id) {
            return self.resume_generator(body, Resume::Next, Handle::UNDEFINED).map(drop);
        }
        let promise = self.resume(body, Resume::Next, Handle::UNDEFINED)?;
        let [fulfilled, rejected] =
            [&FULFILLED, &REJECTED].map(|it| self.new_function(it, &[id.handle()]));
        self.then(promise, fulfilled, rejected, Handle::UNDEFINED)
    }

    /// Ends a module that was waiting, and runs those that had only it left to wait for.
    fn release_blocked(&mut self, id: ModuleId) -> Result<()> {
        if self.modules[id].status == Status::Failed {
            return Ok(());
        }
        self.finish_module(id)?;
        for ready in self.gather_ready(id)? {
            self.turn(|rt| {
                if rt.modules[ready].status == Status::Failed {
                    return Ok(());
                }
                let result = rt.run_body(ready);
                match rt.catch(result).inspect_err(|_| rt.mark_failed(ready, Handle::HOLE))? {
                    Err(error) => rt.fail_with_blocked(ready, error),
                    Ok(()) if rt.has_top_level_await(ready) => Ok(()),
                    Ok(()) => rt.finish_module(ready),
                }
            })?;
        }
        Ok(())
    }

    /// The modules that can run now, or as soon as others among them have run without waiting.
    fn gather_ready(&mut self, finished: ModuleId) -> Result<Vec<ModuleId>> {
        let (mut ready, mut pending) = (Vec::new(), vec![finished]);
        while let Some(id) = pending.pop() {
            for index in 0..self.modules[id].progress.blocked.len() {
                self.spend(1)?;
                let blocked = self.modules[id].progress.blocked[index];
                if self.modules[self.cycle_root(blocked)].status == Status::Failed {
                    continue;
                }
                let progress = &mut self.modules[blocked].progress;
                progress.blockers -= 1;
                if progress.blockers == 0 && progress.waits_since.is_some() {
                    ready.push(blocked);
                    pending.extend((!self.has_top_level_await(blocked)).then_some(blocked));
                }
            }
        }
        ready.sort_unstable_by_key(|&id| self.modules[id].progress.waits_since);
        Ok(ready)
    }

    fn finish_module(&mut self, id: ModuleId) -> Result<()> {
        let module = &mut self.modules[id];
        (module.status, module.progress.waits_since) = (Status::Done, None);
        self.pending_promise(id).map_or(Ok(()), |it| self.resolve_promise(it, Handle::UNDEFINED))
    }

    fn pending_promise(&self, id: ModuleId) -> Option<Handle> {
        Some(self.module_part(id, Part::Promise))
            .filter(|&it| it.is_object() && self.promise_state(it).0 == PromiseState::Pending)
    }

    fn mark_failed(&mut self, id: ModuleId, error: Handle) {
        let module = &mut self.modules[id];
        (module.status, module.progress.waits_since) = (Status::Failed, None);
        self.set_module_part(id, Part::Error, error);
        self.set_module_part(id, Part::Body, Handle::NULL);
    }

    /// Fails a module that was waiting, and every module that waits for it.
    fn fail_with_blocked(&mut self, id: ModuleId, error: Handle) -> Result<()> {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if matches!(self.modules[id].status, Status::Done | Status::Failed) {
                continue;
            }
            pending.extend(self.modules[id].progress.blocked.iter().rev());
            self.turn(|rt| {
                rt.mark_failed(id, error);
                rt.pending_promise(id).map_or(Ok(()), |promise| rt.reject_promise(promise, error))
            })?;
        }
        Ok(())
    }
}
