//! Compiling CommonJS, and telling it from a script or an ES module by what it says.

use super::compile_with_plan;
use crate::bytecode::{CommonJsUse, EvalSite, Unit};
use crate::compile::{Compiled, Settings};
use crate::syntax::js::Goal;
use crate::syntax::{Atom, Atoms, Source, SyntaxError};
use std::sync::Arc;

/// The ways to read a source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Module,
    CommonJs,
    /// CommonJS, unless only an ES module may say what it does.
    CommonJsOrModule,
    /// An ES module, unless it uses the variables of CommonJS and can be that.
    ModuleOrCommonJs,
    /// A module if it has an `import` or `export` declaration, and otherwise a script.
    ScriptOrModule,
    /// The same, but CommonJS in place of a script that takes its variables for granted.
    Any,
}

impl Reading {
    pub fn compile(self, source: Arc<Source>, settings: Settings) -> Result<Unit, SyntaxError> {
        self.compile_with_plan(source, settings).map(|compiled| compiled.unit)
    }

    pub fn compile_with_plan(
        self,
        source: Arc<Source>,
        settings: Settings,
    ) -> Result<Compiled, SyntaxError> {
        let read_as =
            |goal| compile_with_plan(source.clone(), goal, settings, &EvalSite::default());
        // If it is neither, the error is that of the reading that got further.
        let else_as = |goal, first: SyntaxError| {
            read_as(goal).map_err(|next| std::cmp::max_by_key(next, first, |it| it.span.start))
        };
        let says = |text: &str| memchr::memmem::find(source.bytes(), text.as_bytes()).is_some();
        let (goal, least_use) = match self {
            Reading::Module => return read_as(Goal::Module),
            Reading::CommonJs => return read_as(Goal::CommonJs),
            Reading::ScriptOrModule => return read_as(Goal::ScriptOrModule),
            Reading::CommonJsOrModule => {
                return read_as(Goal::CommonJs).or_else(|error| else_as(Goal::Module, error));
            }
            Reading::ModuleOrCommonJs => (Goal::Module, CommonJsUse::Tested),
            Reading::Any => (Goal::ScriptOrModule, CommonJsUse::Assumed),
        };
        match read_as(goal) {
            Ok(first) if first.unit.commonjs >= least_use => read_as(Goal::CommonJs).or(Ok(first)),
            // It may be sloppy, or have a `return` at its top level.
            Err(error) if says("require(") || says("exports") => else_as(Goal::CommonJs, error),
            first => first,
        }
    }
}

/// Where a program uses the variables of CommonJS without declaring them.
#[derive(Default)]
pub struct FreeUses([FreeUse; Atom::COMMONJS.len()]);

#[derive(Clone, Copy, Default)]
struct FreeUse {
    is_read: bool,
    /// The program declares it as a global, or assigns it.
    is_own: bool,
    /// The first read outside every function.
    first_at_top: Option<u32>,
}

impl FreeUses {
    #[inline]
    fn of(&mut self, name: Atom) -> Option<&mut FreeUse> {
        self.0.get_mut(name.index().wrapping_sub(Atom::COMMONJS[0].index()))
    }

    #[inline]
    pub fn note_read(&mut self, name: Atom, at_top: impl FnOnce() -> Option<u32>) {
        if let Some(usage) = self.of(name) {
            (usage.is_read, usage.first_at_top) = (true, usage.first_at_top.or_else(at_top));
        }
    }

    #[inline]
    pub fn note_own(&mut self, name: Atom) {
        self.of(name).into_iter().for_each(|usage| usage.is_own = true);
    }

    pub fn verdict(&self, source: &Source, atoms: &Atoms) -> CommonJsUse {
        let mut free = self.0.iter().filter(|it| it.is_read && !it.is_own).peekable();
        if free.peek().is_none() {
            return CommonJsUse::None;
        }
        let first_use = free.filter_map(|it| it.first_at_top).min().unwrap_or(u32::MAX);
        match first_test(source.bytes(), atoms) {
            Some(test) if test < first_use as usize => CommonJsUse::Tested,
            _ => CommonJsUse::Assumed,
        }
    }
}

/// Where `typeof` is first applied to one of the variables. It goes by the text, since the trees of
/// deferred functions are gone.
fn first_test(text: &[u8], atoms: &Atoms) -> Option<usize> {
    let names = Atom::COMMONJS.map(|name| atoms.get(name).to_string());
    memchr::memmem::find_iter(text, b"typeof").find(|at| {
        let operand = text[at + "typeof".len()..].trim_ascii_start();
        let operand = operand.strip_prefix(b"(").unwrap_or(operand).trim_ascii_start();
        names.iter().filter_map(|name| operand.strip_prefix(name.as_bytes())).any(|rest| {
            !rest
                .first()
                .is_some_and(|&next| next.is_ascii_alphanumeric() || b"_$.([".contains(&next))
        })
    })
}
