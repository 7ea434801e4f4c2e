//! What a prompt needs, apart from a terminal: running entries, completing and highlighting.
//!
//! ```
//! use upvale::repl::{Language, Repl};
//!
//! let (mut vm, mut repl) = (upvale::Vm::new(), Repl::new(Language::JavaScript));
//! assert!(repl.is_incomplete("const point = {"));
//! repl.eval(&mut vm, "const point = { x: await 3 }")?;
//! assert_eq!(repl.eval(&mut vm, "[point, 'a']")?.unwrap(), "[ { x: 3 }, 'a' ]");
//! assert_eq!(repl.complete(&mut vm, "1 + poi")?.names, ["point"]);
//! # Ok::<(), upvale::Error>(())
//! ```

mod complete;
mod globals;

pub use crate::bytecode::Language;
pub use crate::syntax::{Token, TokenKind};
pub use complete::Completions;

use crate::builtins::{Style, inspect};
use crate::bytecode::FunctionKind;
use crate::compile;
use crate::embed::{Context, Error, FrontEnd, Result, Value, lift};
use crate::inspect::explain::Explanation;
use crate::runtime::PromiseState;
use crate::syntax::{Arena, Atoms, Source, js, lox};
use globals::{Declared, Underscore};
use std::sync::Arc;

/// Spans are 32 bits, and no parser takes a longer text.
const MAX_BYTES: usize = 1 << 30;

/// Runs entries one after another in a VM, which the host lends for each.
///
/// A JavaScript entry is a script that may use `await`, and may declare again what an earlier one
/// declared. A Lox entry may leave out its last semicolon. `_` is the last value, until a script
/// assigns to it.
#[derive(Clone, Debug)]
pub struct Repl {
    language: Language,
    is_typescript: bool,
    entries: u64,
    underscore: Underscore,
}

impl Repl {
    /// For one VM, which may have run other code.
    pub fn new(language: Language) -> Self {
        Repl { language, is_typescript: false, entries: 0, underscore: Underscore::default() }
    }

    /// For TypeScript, whose [`language`](Self::language) is JavaScript.
    pub fn typescript() -> Self {
        Repl { is_typescript: true, ..Repl::new(Language::JavaScript) }
    }

    fn source(&self, name: &str, text: &str) -> Source {
        Source::new(name, text).typescript_if(self.is_typescript)
    }

    /// The language of its entries.
    pub fn language(&self) -> Language {
        self.language
    }

    /// Runs an entry, and gives its value as Node or Lox prints it. In Lox, only an entry that ends
    /// in an expression with no semicolon has a value.
    ///
    /// It is one call from the host, as far as limits go. Jobs and timers run only while the entry
    /// awaits: leave the rest to [`Context::run_once`]. If the entry fails, each `let`, `const` and
    /// `class` that it had not initialised is as it was before.
    pub fn eval(&mut self, vm: &mut Context, source: &str) -> Result<Option<String>> {
        self.eval_with(vm, None, source, Err)
    }

    /// As [`eval`](Self::eval), with a file name in place of `<repl-1>` and so on. While the entry
    /// awaits, `on_stray_error` gets the errors of other jobs and timers, and may let it wait on.
    pub fn eval_with(
        &mut self,
        vm: &mut Context,
        name: Option<&str>,
        source: &str,
        on_stray_error: impl FnMut(Error) -> Result<()>,
    ) -> Result<Option<String>> {
        self.entries += u64::from(name.is_none());
        let source = self.source(name.unwrap_or(&format!("<repl-{}>", self.entries)), source);
        let mut declared = Declared::default();
        let shown = vm.batch(|vm| {
            let value = match self.language {
                Language::JavaScript => Some(run(vm, source, &mut declared, on_stray_error)?),
                Language::Lox => run_lox(vm, source)?,
            };
            value.map(|value| self.show(vm, &value)).transpose()
        });
        let restored = vm.enter(|rt| declared.restore_uninitialised(rt));
        shown.and_then(|shown| restored.map(|()| shown))
    }

    fn show(&mut self, vm: &mut Context, value: &Value) -> Result<String> {
        vm.enter(|rt| {
            let value = value.handle(rt)?;
            self.underscore.set(rt, self.language, value);
            lift(rt, |rt| match self.language {
                Language::JavaScript => inspect(rt, value, Style::default()),
                Language::Lox => rt.lox_text(value),
            })
        })
    }

    /// Whether `source` is the beginning of an entry, which more lines could finish.
    pub fn is_incomplete(&self, source: &str) -> bool {
        // Only an error that is about the end of the text covers this line break.
        let source = self.source("", &format!("{source}\n"));
        let (arena, atoms) = (Arena::default(), &mut Atoms::new());
        let options = js::Options { goal: js::Goal::Entry, ..js::Options::default() };
        let error = match self.language {
            _ if source.bytes().len() > MAX_BYTES => None,
            Language::JavaScript => js::parse(&arena, &source, atoms, &options).err(),
            Language::Lox => lox::parse(&source, &arena, atoms, lox::Goal::Entry).err(),
        };
        error.is_some_and(|error| error.span.end as usize == source.bytes().len())
    }

    /// The tokens of `source` in order, whether or not it parses.
    pub fn tokens(&self, source: &str) -> Vec<Token> {
        match self.language {
            _ if source.len() > MAX_BYTES => Vec::new(),
            Language::JavaScript => js::highlight(source),
            Language::Lox => lox::highlight(source),
        }
    }

    /// As [`Context::explain`], for an entry.
    pub fn explain(&self, vm: &mut Context, name: &str, source: &str) -> Result<Explanation> {
        let front_end: FrontEnd = match self.language {
            Language::JavaScript => compile::js::entry_with_plan,
            Language::Lox => |source, settings| {
                compile::lox::compile_as(lox::Goal::Entry, source, settings).map(|it| it.0)
            },
        };
        vm.explain_with(front_end, self.source(name, source))
    }
}

fn run(
    vm: &mut Context,
    source: Source,
    declared: &mut Declared,
    on_stray_error: impl FnMut(Error) -> Result<()>,
) -> Result<Value> {
    let (value, awaits) = vm.attempt(|rt| {
        let unit =
            rt.compile(source.typescript_if(rt.settings.is_typescript), |source, settings| {
                compile::js::entry_with_plan(source, settings).map(|compiled| compiled.unit)
            })?;
        declared.make_way(rt, &unit);
        let awaits = unit.functions[0].kind == FunctionKind::Async;
        let value = rt.run_unit(unit, &[])?;
        if awaits {
            rt.take_charge_of(value)?;
        }
        Ok((Value::new(rt, value), awaits))
    })?;
    if !awaits {
        return Ok(value);
    }
    wait(vm, &value, on_stray_error)?;
    let boxed = vm.enter(|rt| {
        let (state, result) = rt.promise_state(value.handle(rt)?);
        lift(rt, |rt| match state {
            PromiseState::Rejected => {
                rt.throw_site = None;
                Err(rt.rethrow(result))
            }
            _ => Ok(Value::new(rt, result)),
        })
    })?;
    vm.get(boxed, "0")
}

/// Runs jobs and timers until the promise has settled.
fn wait(
    vm: &mut Context,
    promise: &Value,
    mut on_stray_error: impl FnMut(Error) -> Result<()>,
) -> Result<()> {
    let is_pending = |vm: &mut Context| {
        vm.enter(|rt| Ok(rt.promise_state(promise.handle(rt)?).0 == PromiseState::Pending))
    };
    while is_pending(vm)? {
        match vm.run_once() {
            Err(error) if error.exception().is_some() => on_stray_error(error)?,
            Ok(time) if is_pending(vm)? => vm.sleep(time.ok_or(Error::Unsettled)?)?,
            other => _ = other?,
        }
    }
    Ok(())
}

fn run_lox(vm: &mut Context, source: Source) -> Result<Option<Value>> {
    vm.attempt(|rt| {
        let (unit, has_value) = rt.run_front_end(source, |source, settings| {
            compile::lox::compile_as(lox::Goal::Entry, source, settings).map(|it| (it.0.unit, it.1))
        })?;
        let value = rt.run_unit(Arc::new(unit), &[])?;
        Ok(has_value.then(|| Value::new(rt, value)))
    })
}
