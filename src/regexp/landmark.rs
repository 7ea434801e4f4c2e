//! Text that every match contains, some way in. A search can skip what lies too far before it.

use super::summary::Summaries;
use super::tree::{Node, Tree};
use crate::text::{Unit, Units};
use smallvec::{SmallVec, smallvec};

const MAX_LENGTH: usize = 16;
/// Later parts of a pattern are not looked at.
const MAX_TERMS: usize = 64;

#[derive(Clone, Default)]
pub struct Landmark {
    text: SmallVec<[u8; MAX_LENGTH]>,
    /// The most units between the start of a match and the text, or `UNBOUNDED`.
    pub furthest: u32,
}

impl Landmark {
    /// The longest run of plain characters, unless that opens the pattern.
    pub fn of(tree: &Tree, summaries: &Summaries) -> Option<Self> {
        let (mut best, mut run, mut passed) = (Landmark::default(), Landmark::default(), 0u32);
        let mut pending: SmallVec<[_; MAX_TERMS]> = smallvec![tree.root()];
        for _ in 0..MAX_TERMS {
            let Some(term) = pending.pop() else { break };
            match tree.node(term) {
                Node::Capture { body, .. } => pending.push(body),
                // What follows a list that is cut here is never reached.
                Node::Sequence(list) => {
                    pending.extend(tree.children(list).iter().take(MAX_TERMS).rev().copied())
                }
                node => {
                    passed = passed.saturating_add(summaries.of(term).longest);
                    match node {
                        Node::Char(byte @ ..256) if run.text.len() < MAX_LENGTH => {
                            run.text.push(byte as u8)
                        }
                        _ => run = Landmark { text: SmallVec::new(), furthest: passed },
                    }
                    if run.text.len() > best.text.len() {
                        best.clone_from(&run);
                    }
                }
            }
        }
        (best.furthest > 0).then_some(best)
    }

    /// Where the text next starts, at or after `from`.
    #[inline(never)]
    pub fn find<U: Unit>(&self, subject: &[U], from: usize) -> Option<usize> {
        Some(from + U::units(subject.get(from..)?).find(Units::Latin1(&self.text))?)
    }
}
