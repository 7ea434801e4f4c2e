//! The sources that a debugger knows, and places in them.

use super::engine::Engine;
use super::frames;
use crate::Context;
use crate::bytecode::{Instr, Language, StepKind, Unit};
use crate::runtime::Runtime;
use crate::syntax::Source;
use foldhash::HashMap;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A source that no code uses any more stays, for a debugger to show, until later ones add up to
/// this much. That bounds what a loop of `eval` can pile up outside the memory limit.
const KEPT_BYTES: usize = 8 << 20;
const SCRIPT_BYTES: usize = 512;

/// Names a script in one VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ScriptId(pub u64);

/// A script, a module or the code of an `eval`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedScript {
    /// It is never used for another.
    pub id: ScriptId,
    /// What it is written in.
    pub language: Language,
    /// Whether it is an ES module.
    pub is_module: bool,
    pub(crate) source: Arc<Source>,
    /// The offsets at which it can pause, in order.
    pub(crate) stops: Arc<[u32]>,
}

/// A place in the source as it was compiled, before any source map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Which source.
    pub script: ScriptId,
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    /// In bytes of UTF-8.
    pub offset: u32,
}

impl LoadedScript {
    /// The name that it was run under.
    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// Its text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.source.bytes()).into_owned()
    }

    /// The places at which it can pause. Code compiled with no debugger attached has none.
    pub fn stops(&self) -> impl Iterator<Item = Place> {
        self.stops.iter().map(|&offset| self.place(offset))
    }

    pub(crate) fn place(&self, offset: u32) -> Place {
        let at = self.source.position(offset);
        Place { script: self.id, line: at.line, column: at.column, offset }
    }

    /// The first stop at or after a line and a column.
    pub(super) fn stop_from(&self, line: u32, column: u32) -> Option<u32> {
        let is_before = |&offset: &u32| {
            let at = self.source.position(offset);
            (at.line, at.column) < (line, column)
        };
        self.stops.get(self.stops.partition_point(is_before)).copied()
    }
}

#[derive(Default)]
pub(super) struct Scripts {
    by_id: BTreeMap<ScriptId, LoadedScript>,
    by_address: HashMap<usize, ScriptId>,
    last_id: u64,
    bytes_since_pruning: usize,
    /// Scripts up to this one are dropped at the next pruning, if nothing uses them.
    last_old: u64,
}

impl Scripts {
    pub fn get(&self, id: ScriptId) -> Option<&LoadedScript> {
        self.by_id.get(&id)
    }

    fn id_of(&self, source: &Arc<Source>) -> Option<ScriptId> {
        self.by_address.get(&Arc::as_ptr(source).addr()).copied()
    }

    /// The script of `unit`, which is added if it is new.
    pub fn of(&mut self, unit: &Unit) -> &LoadedScript {
        let id = self.id_of(&unit.source).unwrap_or_else(|| self.add(unit));
        &self.by_id[&id]
    }

    fn add(&mut self, unit: &Unit) -> ScriptId {
        if self.bytes_since_pruning > KEPT_BYTES {
            self.prune();
        }
        let steps = unit.functions.iter().flat_map(|it| it.code.iter().zip(&it.spans));
        let pauses = |instr: &Instr| {
            matches!(instr, Instr::Step { kind: StepKind::Statement | StepKind::Debugger })
        };
        let mut stops: Vec<_> = steps.filter(|it| pauses(it.0)).map(|it| it.1.start).collect();
        stops.sort_unstable();
        stops.dedup();
        self.last_id += 1;
        self.bytes_since_pruning += SCRIPT_BYTES + unit.source.bytes().len() + 4 * stops.len();
        let (id, source) = (ScriptId(self.last_id), unit.source.clone());
        let (language, is_module) = (unit.language, unit.interface.is_some());
        self.by_address.insert(Arc::as_ptr(&source).addr(), id);
        self.by_id
            .insert(id, LoadedScript { id, language, is_module, source, stops: stops.into() });
        id
    }

    fn prune(&mut self) {
        self.by_id.retain(|id, it| id.0 > self.last_old || Arc::strong_count(&it.source) > 1);
        self.by_address.retain(|_, id| self.by_id.contains_key(id));
        (self.last_old, self.bytes_since_pruning) = (self.last_id, 0);
    }
}

/// Adds the script of the top frame, unless it is known.
pub(super) fn load_running(rt: &mut Runtime) -> Option<LoadedScript> {
    let unit = rt.enter(|cx| Some(frames::top_position(cx)?.0.program().unit.clone()))?;
    let scripts = &mut rt.data::<Engine>().scripts;
    scripts.id_of(&unit.source).is_none().then(|| scripts.of(&unit).clone())
}

pub(super) fn place_of_top_frame(rt: &mut Runtime) -> Option<(ScriptId, u32)> {
    let (source, offset) = rt.enter(|cx| {
        let (code, index) = frames::top_position(cx)?;
        Some((code.program().unit.source.clone(), code.function().spans[index as usize].start))
    })?;
    Some((rt.data::<Engine>().scripts.id_of(&source)?, offset))
}

impl Context {
    /// The scripts that have run since the debugger was attached, the oldest first.
    pub fn loaded_scripts(&mut self) -> Vec<LoadedScript> {
        self.engine().scripts.by_id.values().cloned().collect()
    }

    /// The script that a frame of an error is in, and its offset there.
    #[cfg(feature = "inspector")]
    pub(crate) fn script_at(&mut self, frame: &crate::Frame) -> Option<(LoadedScript, u32)> {
        let id = self.engine().scripts.id_of(&frame.0.source)?;
        Some((self.loaded_script(id)?, frame.0.span.start))
    }

    #[cfg(feature = "inspector")]
    pub(crate) fn language_of_newest_script(&mut self) -> Language {
        let newest = self.engine().scripts.by_id.values().next_back();
        newest.map_or(Language::JavaScript, |script| script.language)
    }

    /// One of [`loaded_scripts`](Self::loaded_scripts).
    pub fn loaded_script(&mut self, id: ScriptId) -> Option<LoadedScript> {
        self.engine().scripts.get(id).cloned()
    }
}
