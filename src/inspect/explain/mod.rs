//! Where each variable of a program lives, and why. It is the capture plan, as plain data.

mod gather;
mod text;

pub(crate) use gather::explain;

use crate::bytecode::{Unit, disassemble_function};
use serde::Serialize;
use std::sync::Arc;

/// What a closure policy makes of one program. It displays as text, and serialises as data.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The name that the source was given.
    pub file: String,
    /// `auto`, `boxed`, `upvalue` or `linked`.
    pub policy: &'static str,
    /// The top level, and then each function after the one around it.
    pub functions: Vec<Function>,
    #[serde(skip)]
    unit: Arc<Unit>,
}

impl Explanation {
    /// Adds the listing of each function's instructions.
    pub fn with_bytecode(mut self) -> Self {
        for (id, function) in (0..).zip(&mut self.functions) {
            function.bytecode = Some(disassemble_function(&self.unit, id));
        }
        self
    }
}

/// A stretch of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// Of its start, from 1.
    pub line: u32,
    /// Of its start, in characters from 1.
    pub column: u32,
    /// Its first byte.
    pub start: u32,
    /// The byte after its last.
    pub end: u32,
}

/// A function or a variable, by its name and the place where it is declared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mention {
    /// A function with no name is `<anonymous>` or `<top level>`.
    pub name: String,
    /// The whole of a function, or the name of a variable.
    pub place: Place,
}

/// One function.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Function {
    /// Its name and place.
    #[serde(flatten)]
    pub declared: Mention,
    /// Where its source map says that it was written, as `file:line:column`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// The index of the function around it.
    pub parent: Option<usize>,
    /// Whether it needs no closure, and takes `captures` as extra arguments.
    pub is_lifted: bool,
    /// Where its closure is used as a value, and so may outlive its scope. `None` if it is only
    /// ever called.
    pub escapes: Option<Place>,
    /// The outer variables that it or a function inside it names. Globals are not among them.
    pub free: Vec<Mention>,
    /// Whether its closure holds the environment around it.
    pub captures_environment: bool,
    /// The other variables that its closure holds.
    pub captures: Vec<Mention>,
    /// The variables that it declares.
    pub variables: Vec<Variable>,
    /// Its instructions, after [`Explanation::with_bytecode`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytecode: Option<String>,
}

/// One variable.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Variable {
    /// Its name and place.
    #[serde(flatten)]
    pub declared: Mention,
    /// Where its source map says that it was written, as `file:line:column`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// Where it lives.
    pub storage: Storage,
    /// Why it lives there.
    pub reason: Reason,
    /// The other functions that name it.
    pub captured_by: Vec<Mention>,
    /// Where it is assigned, apart from its declaration.
    pub reassigned: Vec<Place>,
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Storage {
    /// It takes no room.
    Nowhere,
    /// In its function's frame. Other functions that use it get its value.
    Register,
    /// By itself on the heap.
    Cell,
    /// In a register while its scope runs, and then in the upvalue that closures share.
    Upvalue,
    /// On the heap, with the other captured variables of its scope.
    Environment,
}

/// Why a variable lives where it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Nothing uses it.
    Unused,
    /// No closure holds it.
    NotCaptured,
    /// It no longer changes once a closure has captured it.
    Copied,
    /// Only lifted functions use it, and they only read it.
    Passed,
    /// It names a function that is only ever called.
    OnlyCalled,
    /// Another function assigns it.
    WrittenByClosure {
        /// One such assignment.
        place: Place,
    },
    /// It can be initialised or assigned after a closure has captured it.
    WrittenAfterCapture {
        /// The first such closure.
        closure: Mention,
    },
    /// Something other than a closure shares it, such as `arguments`.
    Aliased,
    /// It is imported or exported, so other modules hold its cell.
    Shared,
    /// Direct `eval` can see it.
    Exposed,
    /// The policy stores every captured variable this way.
    Policy,
}
