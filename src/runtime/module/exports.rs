//! Following a name through re-exports, to the cell that it means.
//!
//! <https://tc39.es/ecma262/#sec-resolveexport>

use super::{Module, Part};
use crate::bytecode::{ExportName, Exported};
use crate::runtime::{Handle, Result, Runtime};
use foldhash::{HashMap, HashSet};

/// A name that is asked of a module.
type Question = (Module, ExportName);

#[derive(Clone, Copy)]
pub enum Resolution {
    Missing,
    Found(Handle),
    Ambiguous,
}

impl Resolution {
    /// As a module's table of exports keeps it.
    fn encode(self) -> Handle {
        match self {
            Resolution::Found(cell) => cell,
            Resolution::Missing => Handle::UNDEFINED,
            Resolution::Ambiguous => Handle::NULL,
        }
    }

    fn decode(kept: Handle) -> Self {
        match kept {
            _ if kept.is_undefined() => Resolution::Missing,
            _ if kept.is_nullish() => Resolution::Ambiguous,
            cell => Resolution::Found(cell),
        }
    }
}

impl Runtime {
    pub(super) fn resolve_export(
        &mut self,
        module: Module,
        name: &ExportName,
    ) -> Result<Resolution> {
        if let Some(known) = self.own_answer(module, name) {
            return Ok(known);
        }
        let (mut pending, mut seen) = (vec![(module, name.clone())], HashMap::default());
        let (mut answer, mut is_chain) = (Resolution::Missing, true);
        while let Some((asked, name)) = pending.pop() {
            self.spend(1)?;
            let part = match self.own_answer(asked, &name) {
                Some(known) => known,
                None if seen.insert((self.identity(asked), name.clone()), asked).is_some() => {
                    continue;
                }
                None => self.pass_on((asked, name), &mut pending),
            };
            answer = self.merge(answer, part);
            is_chain &= pending.len() <= 1;
        }
        // The answer is kept, so that a long chain of re-exports is not walked from each link. Past
        // a fork, a question sees only a part of the answer. Star exports can make a chain as long
        // for every name, and so its links are not kept.
        seen.retain(|(_, name), asked| {
            is_chain && self.interface_of(*asked).is_some_and(|it| it.exports.contains_key(name))
        });
        let links = seen.into_iter().map(|((_, name), asked)| (asked, name));
        for (asked, name) in links.chain([(module, name.clone())]) {
            self.scope(|rt| rt.note_export(asked, rt.string(&name), answer.encode()))?;
        }
        Ok(answer)
    }

    fn merge(&self, one: Resolution, other: Resolution) -> Resolution {
        match (one, other) {
            (Resolution::Missing, only) | (only, Resolution::Missing) => only,
            (Resolution::Found(a), Resolution::Found(b))
                if self.enter(|cx| cx.value(a) == cx.value(b)) =>
            {
                one
            }
            _ => Resolution::Ambiguous,
        }
    }

    /// The answer, if the module need ask no other for it.
    fn own_answer(&self, module: Module, name: &ExportName) -> Option<Resolution> {
        let interface = self.interface_of(module);
        if let Some(&Exported::Slot(slot)) = interface.as_ref().and_then(|it| it.exports.get(name))
        {
            let cell = self.enter(|cx| cx.root(Self::shared_slot(cx, module, slot).get()));
            return Some(Resolution::Found(cell));
        }
        let noted = self.noted_export(module, self.string(name)).map(Resolution::decode);
        noted.or(interface.is_none().then_some(Resolution::Missing))
    }

    /// Adds the questions that a module passes on. It answers only for a namespace that it forwards.
    fn pass_on(&self, (module, name): Question, pending: &mut Vec<Question>) -> Resolution {
        let interface = self.interface_of(module).expect("a synthetic module answers for itself");
        if let Some(Exported::Forwarded(source)) = interface.exports.get(&name) {
            let from = self.dependency(module, source.request);
            let Some(name) = &source.name else {
                return Resolution::Found(self.namespace_cell(from));
            };
            pending.push((from, name.clone()));
        } else if &*name != "default" {
            let stars = interface.stars.iter().map(|&request| self.dependency(module, request));
            pending.extend(stars.map(|from| (from, name.clone())));
        }
        Resolution::Missing
    }

    /// Every name that the module may export, in the order of its namespace, each with the nearest
    /// module that is sure to give the same answer for it.
    pub(super) fn export_names(&mut self, root: Module) -> Result<Vec<(ExportName, Module)>> {
        let (mut pending, mut seen) = (vec![root], HashSet::from_iter([self.identity(root)]));
        let mut names: HashMap<ExportName, Module> = HashMap::default();
        while let Some(module) = pending.pop() {
            let (own, stars) = self.own_export_names(module);
            self.spend(1 + own.len() + stars.len())?;
            self.reserve((names.len() + own.len()) * 2 * size_of::<Question>())?;
            let is_root = self.is_same(module.0, root.0);
            for name in own.into_iter().filter(|name| is_root || &**name != "default") {
                names.entry(name).and_modify(|asked| *asked = root).or_insert(module);
            }
            pending.extend(stars.into_iter().filter(|&from| seen.insert(self.identity(from))));
        }
        let mut names: Vec<_> = names.into_iter().collect();
        names.sort_unstable_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
        Ok(names)
    }

    /// The names that a module lists itself, and the modules of its `export *`.
    fn own_export_names(&self, module: Module) -> (Vec<ExportName>, Vec<Module>) {
        let Some(interface) = self.interface_of(module) else {
            let noted = self.table_entries(self.part(module, Part::Exports)).into_iter();
            let text = |(name, _)| self.with_units(name, |units| units.to_string().into());
            return (noted.map(text).collect(), Vec::new());
        };
        let stars = interface.stars.iter().map(|&request| self.dependency(module, request));
        (interface.exports.keys().cloned().collect(), stars.collect())
    }
}
