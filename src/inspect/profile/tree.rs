//! The tree of calls that both profiles are made of.

use crate::bytecode::Constant;
use crate::heap::{Code, Ctx, Site};
use crate::inspect::heap::{Place, original_function_name};
use crate::syntax::Source;
use foldhash::HashMap;
use indexmap::IndexSet;
use serde::Serialize;
use std::sync::Arc;

/// Of a deeper stack, the newest frames are kept.
const MAX_DEPTH: usize = 200;
pub const ROOT: usize = 0;

/// A function or a site in a profile, with the fields that the DevTools protocol gives it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CallFrame {
    /// Empty for an anonymous function or a top level.
    pub function_name: String,
    /// A number for each file, or 0 for the VM's own work.
    pub script_id: String,
    /// The file's name.
    pub url: String,
    /// From 0, or -1 for the VM's own work.
    pub line_number: i64,
    /// The same.
    pub column_number: i64,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub frame: CallFrame,
    pub children: Vec<usize>,
}

/// Each node comes after its parent.
pub struct CallTree {
    pub nodes: Vec<Node>,
    /// By parent, the address of the source or of a name, and the offset.
    known: HashMap<(usize, usize, u32), usize>,
    /// Held, so that no other source takes one's address.
    sources: HashMap<usize, Arc<Source>>,
    files: IndexSet<String>,
}

impl CallTree {
    pub fn new() -> Self {
        let (known, sources, files) = Default::default();
        let root = Node { frame: CallFrame::own("(root)"), children: Vec::new() };
        CallTree { nodes: vec![root], known, sources, files }
    }

    /// The node of the stack without its `skipped` newest frames, with each call under its function.
    pub fn stack(&mut self, cx: Ctx<'_>, skipped: usize) -> usize {
        let frames = cx.stack.frames().skip(skipped).take(MAX_DEPTH);
        let codes: Vec<_> = frames.map(|(frame, _)| frame.code()).collect();
        codes.into_iter().rev().fold(ROOT, |parent, code| self.function(parent, code))
    }

    pub fn function(&mut self, parent: usize, code: Code<'_>) -> usize {
        let source = &code.program().data().unit.source;
        // A top level starts at the same offset as a function on its first line.
        let offset = code.function().span.start;
        self.child(
            parent,
            code,
            source,
            offset,
            if code.is_top_level() { u32::MAX } else { offset },
        )
    }

    pub fn site(&mut self, parent: usize, code: Code<'_>, site: &Site) -> usize {
        self.child(parent, code, &site.source, site.offset, site.offset)
    }

    fn child(
        &mut self,
        parent: usize,
        code: Code<'_>,
        source: &Arc<Source>,
        offset: u32,
        key: u32,
    ) -> usize {
        let address = Arc::as_ptr(source).addr();
        self.find_or_add((parent, address, key), |tree| {
            tree.sources.entry(address).or_insert_with(|| source.clone());
            let Place { file, line, column, .. } = Place::of(source, offset);
            let function_name = match &code.program().unit.constants[code.function().name as usize]
            {
                Constant::String(name) => {
                    original_function_name(source, code.function().span.start, name.to_string())
                }
                _ => String::new(),
            };
            CallFrame {
                function_name,
                script_id: (tree.files.insert_full(file.clone()).0 + 1).to_string(),
                url: file,
                line_number: i64::from(line) - 1,
                column_number: i64::from(column) - 1,
            }
        })
    }

    /// The node for some work of the VM's own.
    pub fn own(&mut self, name: &'static str) -> usize {
        self.find_or_add((ROOT, name.as_ptr().addr(), 0), |_| CallFrame::own(name))
    }

    fn find_or_add(
        &mut self,
        key: (usize, usize, u32),
        make: impl FnOnce(&mut Self) -> CallFrame,
    ) -> usize {
        self.known.get(&key).copied().unwrap_or_else(|| {
            let (node, frame) = (self.nodes.len(), make(self));
            self.nodes.push(Node { frame, children: Vec::new() });
            self.nodes[key.0].children.push(node);
            self.known.insert(key, node);
            node
        })
    }
}

impl CallFrame {
    fn own(name: &str) -> Self {
        let (script_id, url) = ("0".to_owned(), String::new());
        CallFrame {
            function_name: name.to_owned(),
            script_id,
            url,
            line_number: -1,
            column_number: -1,
        }
    }
}

/// Adds up amounts by frame, and puts the largest first.
pub fn totals<T: Copy + Ord + Default + std::ops::AddAssign>(
    nodes: &[Node],
    amounts: impl Iterator<Item = (usize, T)>,
) -> Vec<(&CallFrame, T)> {
    let mut sums = indexmap::IndexMap::<&CallFrame, T>::new();
    amounts.for_each(|(node, amount)| *sums.entry(&nodes[node].frame).or_default() += amount);
    sums.sort_by_key(|_, &sum| std::cmp::Reverse(sum));
    sums.into_iter().collect()
}
