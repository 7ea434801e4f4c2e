//! Places at which a script always pauses, or pauses if a condition holds.

use super::engine::Engine;
use super::{Place, ScriptId, scripts};
use crate::Context;
use crate::bytecode::Language;
use crate::runtime::Runtime;
use foldhash::HashMap;
use std::sync::Arc;

/// Names a breakpoint in one VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BreakpointId(u64);

#[derive(Clone)]
pub(super) struct Breakpoint {
    pub id: BreakpointId,
    pub condition: Option<Arc<str>>,
    language: Language,
}

#[derive(Default)]
pub(super) struct Breakpoints {
    by_place: HashMap<(ScriptId, u32), Vec<Breakpoint>>,
    last_id: u64,
    are_muted: bool,
}

impl Breakpoint {
    /// A condition that throws does not hold.
    pub fn holds(&self, vm: &mut Context) -> bool {
        let Some(condition) = &self.condition else { return true };
        let Ok(value) = vm.evaluate_in_frame(0, condition) else { return false };
        let is_true = vm.enter(|rt| {
            let value = value.handle(rt)?;
            Ok(match self.language {
                Language::JavaScript => rt.is_truthy(value),
                Language::Lox => value.as_bool().unwrap_or(!value.is_undefined()),
            })
        });
        is_true.unwrap_or(false)
    }
}

pub(super) fn at_top_frame(rt: &mut Runtime) -> Vec<Breakpoint> {
    let breakpoints = &rt.data::<Engine>().breakpoints;
    if breakpoints.by_place.is_empty() || breakpoints.are_muted {
        return Vec::new();
    }
    let place = scripts::place_of_top_frame(rt);
    let by_place = &rt.data::<Engine>().breakpoints.by_place;
    place.and_then(|place| by_place.get(&place).cloned()).unwrap_or_default()
}

impl Context {
    /// Sets a breakpoint at the first statement on or after a line and a column, both from 1, and
    /// gives where that is. `condition` is evaluated in the frame each time, in the script's language.
    pub fn set_breakpoint(
        &mut self,
        script: ScriptId,
        (line, column): (u32, u32),
        condition: Option<&str>,
    ) -> Option<(BreakpointId, Place)> {
        let Engine { scripts, breakpoints, .. } = self.engine();
        let script = scripts.get(script)?;
        let place = script.place(script.stop_from(line, column)?);
        breakpoints.last_id += 1;
        let (id, condition) = (BreakpointId(breakpoints.last_id), condition.map(Arc::from));
        let here = breakpoints.by_place.entry((script.id, place.offset)).or_default();
        here.push(Breakpoint { id, condition, language: script.language });
        Some((id, place))
    }

    /// While they are not active, the script passes every breakpoint.
    pub fn set_breakpoints_active(&mut self, are_active: bool) {
        self.engine().breakpoints.are_muted = !are_active;
    }

    /// Removes a breakpoint, if it is there.
    pub fn remove_breakpoint(&mut self, id: BreakpointId) {
        self.engine().breakpoints.by_place.retain(|_, here| {
            here.retain(|breakpoint| breakpoint.id != id);
            !here.is_empty()
        });
    }
}
