//! Evaluating text in a frame, as a direct `eval` there would.
//!
//! The text sees an environment of cells. A variable that has a cell is shared through it. Any other
//! is copied into a new one, and is copied back if the text has assigned it.

use super::frames::Activation;
use super::variables::{Binding, scopes_of_frame};
use crate::bytecode::{EvalSite, Language};
use crate::compile::{self, Settings};
use crate::embed::lift;
use crate::heap::{self, Ctx, Env, EnvData, Slot, VarCell};
use crate::runtime::{self, Allowance, Handle, Runtime};
use crate::scope::{BindingKind, Layout, ScopeKind};
use crate::syntax::Source;
use crate::{Context, Result, Value};
use foldhash::HashSet;
use std::sync::Arc;

const NAME: &str = "<debugger>";

/// The variables of a frame, lent to the text.
struct Loan {
    layout: Arc<Layout>,
    environment: Handle,
    /// For each variable, its cell and the value that it had.
    cells: Vec<(Handle, Handle)>,
    is_strict: bool,
}

/// Those that a name can reach, with the private names. The objects of `with` are left out.
fn bindings(frame: Activation<'_>) -> Vec<Binding<'_>> {
    let mut seen = HashSet::default();
    let all = scopes_of_frame(frame).into_iter().flat_map(|(_, bindings)| bindings);
    let is_usable = |it: &Binding| !it.name.contains(['<', '.']) && it.name != "super";
    all.filter(|it| is_usable(it) && seen.insert(it.name.clone())).collect()
}

fn lend(cx: Ctx<'_>, frame: usize) -> Result<Loan> {
    let frame = Activation::nth(cx, frame)?;
    let (mut variables, mut slots, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    for binding in bindings(frame) {
        let cell = binding.content.as_cell().unwrap_or_else(|| VarCell::new(cx, binding.get()));
        let kind = if binding.is_writable { BindingKind::Let } else { BindingKind::Const };
        variables.push((binding.name.as_str().into(), kind));
        slots.push(Slot::new(heap::Value::from(cell)));
        cells.push((cx.root(cell), cx.root(binding.get())));
    }
    let environment = Env::new(cx, EnvData { parent: None, slots: slots.into(), names: None });
    Ok(Loan {
        layout: Arc::new(Layout { variables, kind: ScopeKind::Shared }),
        environment: cx.root(environment),
        cells,
        is_strict: frame.code().function().strict,
    })
}

fn copy_back(cx: Ctx<'_>, frame: usize, loan: &Loan) -> Result<()> {
    for (binding, &(cell, before)) in bindings(Activation::nth(cx, frame)?).iter().zip(&loan.cells)
    {
        let after = cx.value(cell).as_variable().expect("it is a cell").get();
        if binding.content.as_cell().is_none() && after.bits() != cx.value(before).bits() {
            binding.set(cx, after)?;
        }
    }
    Ok(())
}

fn run(
    rt: &mut Runtime,
    language: Language,
    text: &str,
    loan: Option<&Loan>,
) -> runtime::Result<Handle> {
    let is_global = loan.is_none();
    let loan = loan.filter(|loan| !loan.cells.is_empty());
    let site = EvalSite {
        environments: loan.map(|it| it.layout.clone()).into_iter().collect(),
        strict: loan.is_some_and(|it| it.is_strict),
        ..EvalSite::default()
    };
    let unit = rt.compile(Source::new(NAME, text), |source, settings| {
        let settings = Settings { is_debugged: false, ..settings };
        match language {
            Language::JavaScript if is_global => compile::js::script(source, settings),
            Language::JavaScript => compile::js::eval(source, settings, Some(&site)),
            Language::Lox => compile::lox::eval(source, settings, &site),
        }
    })?;
    let function = rt.load(unit, loan.map(|it| it.environment).as_slice());
    rt.call(function, rt.global_object(), &[])
}

impl Context {
    /// Evaluates `text` among the variables of one of [`call_frames`](Self::call_frames), in that
    /// frame's language. It has the fuel and time of one call from the host, apart from the script's.
    pub fn evaluate_in_frame(&mut self, frame: usize, text: &str) -> Result<Value> {
        let language = self.language_of_frame(frame)?;
        self.aside(|vm| {
            vm.enter(|rt| {
                let loan = rt.enter(|cx| lend(cx, frame))?;
                let result = lift(rt, |rt| run(rt, language, text, Some(&loan)));
                rt.enter(|cx| copy_back(cx, frame, &loan))?;
                result.map(|handle| Value::new(rt, handle))
            })
        })
    }

    /// As [`evaluate_in_frame`](Self::evaluate_in_frame), for a script among the globals alone.
    pub fn evaluate_globally(&mut self, language: Language, text: &str) -> Result<Value> {
        self.aside(|vm| vm.attempt(|rt| run(rt, language, text, None).map(|it| Value::new(rt, it))))
    }

    /// Runs a debugger's own work with one call's allowance.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce(&mut Context) -> Result<T>) -> Result<T> {
        self.enter(|rt| rt.aside(Allowance::OneCall, |rt| work(Context::of(rt))))
    }
}
