//! The verdict on growth, in words.

use super::{NodeForecast, Outcome, PolicyRun};
use crate::Policy;
use crate::inspect::heap::{Growth, Size};
use std::fmt::{self, Display, Formatter};

const SHOWN_CAUSES: usize = 3;

impl Outcome {
    /// The first part of the text: whether the live heap keeps growing, here and in Node.
    pub fn growth_verdict(&self) -> impl Display {
        fmt::from_fn(|out| {
            let growing: Vec<_> = self.policies.iter().filter(|it| it.growth.is_some()).collect();
            let in_node = self.node.as_ref().filter(|node| node.growth.is_some());
            let culprit =
                |run: &PolicyRun| Some(run.growth.as_ref()?.changes.first()?.holder.clone());
            for alike in growing.chunk_by(|a, b| culprit(a) == culprit(b)) {
                let names: Vec<_> = alike.iter().map(|run| run.policy.name()).collect();
                write!(out, "The live heap keeps growing under {},", names.join(", "))?;
                write_growth(out, alike[0].growth.as_ref(), &alike[0].window)?;
            }
            let gain = |run: &PolicyRun| run.growth.as_ref().map_or(0, Growth::data_bytes);
            match (&growing[..], in_node) {
                ([], None) => return self.write_bounded(out),
                ([], Some(NodeForecast { growth, window, .. })) => {
                    write!(
                        out,
                        "The live heap is bounded here, but in Node and Chrome it keeps growing,"
                    )?;
                    write_growth(out, growth.as_ref(), window)?;
                }
                ([only], _) if only.policy == Policy::Linked && self.policies.len() > 1 => {
                    writeln!(
                        out,
                        "The program leaks only under linked, where closures share their scope's \
                     environment.\nIt will likely leak in Node and Chrome, which do the same."
                    )?
                }
                ([.., most], Some(node)) if node.growth_bytes as isize > 2 * gain(most) => {
                    write!(out, "In Node and Chrome it grows faster,")?;
                    write_growth(out, node.growth.as_ref(), &node.window)?;
                }
                _ => {}
            }
            let Some(node) = in_node.filter(|node| !node.causes.is_empty()) else { return Ok(()) };
            writeln!(out, "Node keeps what the program can no longer name:")?;
            node.causes.iter().take(SHOWN_CAUSES).try_for_each(|cause| writeln!(out, "  {cause}"))
        })
    }

    fn write_bounded(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let policies = match &self.policies[..] {
            [only] => only.policy.name(),
            _ => "every policy",
        };
        writeln!(out, "The live heap stays bounded under {policies}.")
    }
}

fn write_growth(out: &mut Formatter<'_>, growth: Option<&Growth>, window: &str) -> fmt::Result {
    growth.into_iter().try_for_each(|growth| {
        let size = Size(growth.data_bytes().unsigned_abs());
        write!(out, " by {size} {window}:\n{}", growth.account())
    })
}
