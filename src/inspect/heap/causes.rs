//! Why V8 would keep what this VM frees, read from the heap of a run that mimics V8.

use super::graph::{Graph, Hold, Link, NONE, Sort};
use super::search::Tree;
use super::wording::Plain;
use super::{Place, Size};
use crate::heap::Note;
use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A reason for which Node and Chrome keep a value that the program can no longer name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// Closures share the environment of their scope.
    SharedEnvironment,
    /// A suspended generator or async function holds variables that it will not read again.
    SuspendedLocal,
    /// A generator holds its function, receiver and arguments once it has finished.
    FinishedGenerator,
    /// The closures of a sloppy function that uses `arguments` hold all its parameters.
    Arguments,
    /// An error holds the function and the receiver of each frame until its `stack` is read.
    ErrorStack,
    /// A substring holds the whole string that it was cut from.
    SlicedString,
    /// Resolving functions hold their promise and its result, as `Promise.race` leaves them to.
    SettledPromise,
}

/// Bytes that Node would keep for one cause at one place.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Retention {
    /// Why.
    pub cause: Cause,
    /// The variable that is kept, if it is one.
    pub variable: Option<String>,
    /// Where the variable is declared, or where the error, substring or promise is made.
    pub place: Option<Place>,
    /// How much.
    pub bytes: usize,
}

impl Retention {
    pub(crate) fn is_like(&self, other: &Retention) -> bool {
        (self.cause, &self.variable, &self.place) == (other.cause, &other.variable, &other.place)
    }
}

/// Charges each node that only such edges reach to the last of them on its path.
pub fn retentions(graph: &Graph) -> Vec<Retention> {
    let notes = graph.notes.iter().filter_map(|&(node, note, site)| {
        let cause = match note {
            Note::Sampled => return None,
            Note::Slice => Cause::SlicedString,
            Note::Frames => Cause::ErrorStack,
            Note::Promise => Cause::SettledPromise,
            Note::Generator => Cause::FinishedGenerator,
        };
        Some((node, (cause, site)))
    });
    let notes: HashMap<_, _> = notes.collect();
    let key = |node: u32, link: Link| match (graph.label(link).cause, notes.get(&node)) {
        (Some(cause), _) => {
            let variable = graph.variable(link).map(|_| &graph.label(link).name);
            Some((cause, variable, graph.declared(link).or(graph.group(node).site.as_ref())))
        }
        (_, Some(&(cause, site))) => Some((cause, None, Some(&graph.sites[site as usize]))),
        _ => None,
    };
    // A generator that is still suspended is better explained by its variables than by its record.
    let tree = Tree::search_by(graph, Hold::Lasting, |node, link| match key(node, link) {
        Some((Cause::FinishedGenerator, ..)) => Hold::Faint,
        Some(_) => Hold::Local,
        None => Hold::Lasting,
    });
    let (mut sums, mut charged) = (IndexMap::<_, usize>::new(), vec![NONE; graph.len()]);
    for &node in &tree.order[1..] {
        let parent = tree.parent(node);
        charged[node as usize] = match key(parent, tree.link(graph, node)) {
            Some(key) => {
                let entry = sums.entry(key);
                let index = entry.index() as u32;
                entry.or_default();
                index
            }
            None => charged[parent as usize],
        };
        if let Some((_, sum)) = sums.get_index_mut(charged[node as usize] as usize)
            && !matches!(graph.sort(node), Sort::Shape | Sort::Code)
        {
            *sum += graph.sizes[node as usize];
        }
    }
    let retention =
        |((cause, variable, place), bytes): ((_, Option<&String>, Option<&Place>), _)| Retention {
            cause,
            variable: variable.cloned(),
            place: place.cloned(),
            bytes,
        };
    sums.into_iter().map(retention).collect()
}

/// One sentence.
impl Display for Retention {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let at = self.place.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
        let name =
            self.variable.as_ref().map_or("a value".to_owned(), |it| format!("`{}`", Plain(it)));
        write!(out, "+{}: ", Size(self.bytes))?;
        match self.cause {
            Cause::SharedEnvironment => {
                write!(out, "closures that never name {name}{at} share an environment with it")
            }
            Cause::SuspendedLocal => write!(
                out,
                "a suspended generator or async function keeps {name}{at}, which it will not read again"
            ),
            Cause::FinishedGenerator => {
                write!(
                    out,
                    "the generator{at} keeps its `this` and its arguments after it has finished"
                )
            }
            Cause::Arguments => write!(
                out,
                "a sloppy function uses `arguments`, so its closures keep the parameter {name}{at}"
            ),
            Cause::ErrorStack => write!(
                out,
                "an error made{at} keeps the receiver (`this`) and the function of each frame in its stack"
            ),
            Cause::SlicedString => {
                write!(out, "a string that is sliced{at} keeps the whole of its parent")
            }
            Cause::SettledPromise => write!(
                out,
                "the promise made{at} keeps its result while its resolving functions are held, as \
                 `Promise.race` leaves them on a promise that stays pending"
            ),
        }
    }
}
