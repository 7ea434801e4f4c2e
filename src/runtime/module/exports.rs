//! Following a name through re-exports, to the variable that it means.
//!
//! <https://tc39.es/ecma262/#sec-resolveexport>

use super::ModuleId;
use crate::bytecode::{ExportName, Exported};
use crate::heap::Charge;
use crate::runtime::{Handle, Result, Runtime};
use foldhash::{HashMap, HashSet};

/// A name that is asked of a module.
type Question = (ModuleId, ExportName);

/// What one question takes in a table that has just grown.
const QUESTION_BYTES: usize = 2 * size_of::<(Question, Resolution)>();

/// The slot of a module's own variable, or with `None` the module's namespace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Origin(ModuleId, Option<usize>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resolution {
    Missing,
    Found(Origin),
    Ambiguous,
}

impl Resolution {
    fn merge(self, other: Resolution) -> Resolution {
        match (self, other) {
            (Resolution::Missing, only) | (only, Resolution::Missing) => only,
            _ if self == other => self,
            _ => Resolution::Ambiguous,
        }
    }
}

/// The answers so far, which keep a long chain of re-exports from being walked at each link.
#[derive(Default)]
pub struct Resolutions {
    known: HashMap<Question, Resolution>,
    charge: Charge,
}

impl Runtime {
    pub(super) fn resolve_export(&mut self, id: ModuleId, name: &ExportName) -> Result<Resolution> {
        if let Some(&Exported::Slot(slot)) = self.modules[id].interface.exports.get(name) {
            return Ok(Resolution::Found(Origin(id, Some(slot))));
        }
        let (mut pending, mut seen) = (vec![(id, name.clone())], HashSet::default());
        let (mut answer, mut is_chain) = (Resolution::Missing, true);
        while let Some(question) = pending.pop() {
            self.spend(1)?;
            if let Some(&known) = self.modules.resolutions.known.get(&question) {
                answer = answer.merge(known);
            } else if seen.insert(question.clone()) {
                answer = answer.merge(self.follow_export(question, &mut pending));
                is_chain &= pending.len() <= 1;
            }
        }
        // Past a fork, a question sees only a part of the answer. Star exports can make a chain as
        // long for every name, and so its links are not kept.
        let is_named =
            |(id, name): &Question| self.modules[*id].interface.exports.contains_key(name);
        seen.retain(|question| is_chain && is_named(question));
        self.reserve((seen.len() + 1) * QUESTION_BYTES)?;
        let Resolutions { known, charge } = &mut self.modules.resolutions;
        known.extend(seen.into_iter().chain([(id, name.clone())]).map(|it| (it, answer)));
        self.heap.enter(|cx| charge.set(&cx.meter, known.len() * QUESTION_BYTES));
        Ok(answer)
    }

    /// One step: what the module itself answers, and the questions that it passes on.
    fn follow_export(&self, (id, name): Question, pending: &mut Vec<Question>) -> Resolution {
        let module = &self.modules[id];
        match module.interface.exports.get(&name) {
            Some(&Exported::Slot(slot)) => return Resolution::Found(Origin(id, Some(slot))),
            Some(Exported::Forwarded(source)) => {
                let from = module.dependencies[source.request];
                let Some(name) = &source.name else { return Resolution::Found(Origin(from, None)) };
                pending.push((from, name.clone()));
            }
            None if &*name == "default" => {}
            None => pending.extend(self.stars(id).map(|from| (from, name.clone()))),
        }
        Resolution::Missing
    }

    fn stars(&self, id: ModuleId) -> impl Iterator<Item = ModuleId> {
        let module = &self.modules[id];
        module.interface.stars.iter().map(|&request| module.dependencies[request])
    }

    pub(super) fn cell_of(&self, Origin(id, slot): Origin) -> Handle {
        match slot {
            Some(slot) => self.enter(|cx| cx.root(self.shared_slot(cx, id, slot).get())),
            None => self.namespace_cell(id),
        }
    }

    /// Every name that the module may export, in the order of its namespace, each with the nearest
    /// module that is sure to give the same answer for it.
    pub(super) fn export_names(&mut self, root: ModuleId) -> Result<Vec<(ExportName, ModuleId)>> {
        let (mut pending, mut seen) = (vec![root], HashSet::from_iter([root]));
        let mut names: HashMap<ExportName, ModuleId> = HashMap::default();
        while let Some(id) = pending.pop() {
            let interface = self.modules[id].interface.clone();
            self.spend(1 + interface.exports.len() + interface.stars.len())?;
            self.reserve((names.len() + interface.exports.len()) * QUESTION_BYTES)?;
            for name in interface.exports.keys().filter(|&name| id == root || &**name != "default")
            {
                names.entry(name.clone()).and_modify(|asked| *asked = root).or_insert(id);
            }
            pending.extend(self.stars(id).filter(|&from| seen.insert(from)));
        }
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort_unstable_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
        Ok(names)
    }
}
