//! JavaScript to bytecode, in two walks: `analysis` makes the plan, and `lower` emits the code.

mod analysis;
mod commonjs;
mod deferred;
mod hidden;
mod lower;
mod module;
#[cfg(test)]
mod tests;

pub use commonjs::Reading;
pub use deferred::deferred;

use crate::bytecode::{CommonJsUse, EvalSite, FunctionKind, Language, Unit};
use crate::compile::emitter::{Emitter, is_shown};
use crate::compile::{Compiled, Settings};
use crate::scope::{Builder, FunctionId};
use crate::syntax::js::ast::{Stmt, StmtKind};
use crate::syntax::js::{self, Goal, Options};
use crate::syntax::{Arena, Atom, Atoms, Dialect, Source, SyntaxError};
use crate::text::Units;

use analysis::Summaries;
use hidden::Hidden;
use std::sync::Arc;

pub const THIS_BEFORE_SUPER: &str = "Must call super constructor in derived class before \
                                     accessing 'this' or returning from derived constructor";

/// Compiles a script. Function 0 returns its completion value.
pub fn script(source: Arc<Source>, settings: Settings) -> Result<Unit, SyntaxError> {
    compile(source, Goal::Script, settings, &EvalSite::default())
}

/// Compiles what is typed at a prompt. If it awaits, function 0 is async, and its promise gives an
/// array of the completion value, which may itself be a promise.
pub fn entry_with_plan(source: Arc<Source>, settings: Settings) -> Result<Compiled, SyntaxError> {
    compile_with_plan(source, Goal::Entry, settings, &EvalSite::default())
}

#[cfg(any(test, feature = "testing"))]
pub fn module(source: Arc<Source>, settings: Settings) -> Result<Unit, SyntaxError> {
    compile(source, Goal::Module, settings, &EvalSite::default())
}

/// Whether the source is valid, and has an `import` or `export` declaration.
pub fn is_module(source: &Source) -> bool {
    let options = Options { goal: Goal::ScriptOrModule, ..Options::default() };
    js::parse(&Arena::default(), source, &mut Atoms::new(), &options).is_ok_and(|it| it.is_module)
}

/// Compiles the code of an `eval`, which is direct if it has a site. Function 0 then takes the
/// environment of the call as its only capture.
pub fn eval(
    source: Arc<Source>,
    settings: Settings,
    site: Option<&EvalSite>,
) -> Result<Unit, SyntaxError> {
    compile(source, Goal::Eval, settings, site.unwrap_or(&EvalSite::default()))
}

/// Compiles the arguments of `new Function` or its kin. Function 0 returns the new function.
pub fn dynamic_function(
    kind: FunctionKind,
    parameters: Units<'_>,
    body: Units<'_>,
    settings: Settings,
) -> Result<Unit, SyntaxError> {
    let prefix = match kind {
        FunctionKind::Generator => "function*",
        FunctionKind::Async => "async function",
        FunctionKind::AsyncGenerator => "async function*",
        _ => "function",
    };
    let (source, goal) = js::function_source("<function>", prefix, parameters, body);
    compile(Arc::new(source), goal, settings, &EvalSite::default())
}

fn compile(
    source: Arc<Source>,
    goal: Goal,
    settings: Settings,
    site: &EvalSite,
) -> Result<Unit, SyntaxError> {
    compile_with_plan(source, goal, settings, site).map(|compiled| compiled.unit)
}

fn compile_with_plan(
    source: Arc<Source>,
    goal: Goal,
    settings: Settings,
    site: &EvalSite,
) -> Result<Compiled, SyntaxError> {
    let (arena, mut atoms, mut builder) =
        (Arena::default(), Atoms::new(), Builder::new(settings.mimics_v8));
    let hidden = Hidden::new(&mut atoms);
    for layout in &site.environments {
        builder.enter_layout(layout, &mut atoms);
    }

    let plan = builder.plan();
    let names = plan.bindings.iter().map(|binding| binding.name);
    let private_names: Vec<_> =
        names.filter(|&name| atoms.get(name).get(0) == Some(b'#'.into())).collect();
    let caller = builder.lookup(Atom::THIS).map(|this| plan[this].scope);
    let caller_has = |name| caller.is_some_and(|scope| plan.declared_in(scope, name).is_some());
    let options = Options {
        goal,
        start: 0,
        deferral: if settings.is_debugged { js::Deferral::None } else { settings.deferral },
        is_strict: site.strict,
        allows_new_target: caller_has(hidden.new_target),
        allows_super_property: caller_has(Atom::SUPER),
        allows_super_call: caller_has(hidden.constructor),
        in_field_initializer: site.in_field_initializer,
        private_names: &private_names,
    };
    let mut program = {
        let mut summaries = Summaries::new(hidden);
        let summariser = (!settings.is_whole).then_some(&mut summaries as _);
        js::parse_deferring(&arena, &source, &mut atoms, &options, summariser)?
    };
    let declares = |it: &Stmt<'_>| matches!(it.kind, StmtKind::Import(_) | StmtKind::Export(_));
    let has_declarations = program.is_module && program.body.iter().any(declares);
    let mut module =
        program.is_module.then(|| module::Declarations::take_from(&mut program, &arena, &atoms));
    module.iter_mut().for_each(|it| it.shares_all = settings.keeps_top_level);

    if goal == Goal::CommonJs && settings.keeps_top_level {
        builder.expose_function(FunctionId(1));
    }
    let facts =
        analysis::analyse(&program, goal, module.as_ref(), &mut builder, &mut atoms, hidden)?;
    if let Some(module) = module.as_mut().filter(|_| source.dialect != Dialect::Plain) {
        module.find_type_imports(builder.plan());
    }
    if settings.is_debugged {
        builder.keep_all(|binding| is_shown(binding, &atoms));
    }
    let plan = builder.finish(settings.policy)?;
    let mut emitter = Emitter::new(&plan, &mut atoms);
    emitter.is_debugged = settings.is_debugged;
    let eval_sites = lower::lower(&program, &options, &facts, &mut emitter);
    let mut unit = emitter.finish(source, Language::JavaScript, eval_sites)?;
    unit.commonjs = match goal {
        Goal::CommonJs => CommonJsUse::Wrapped,
        Goal::Module | Goal::ScriptOrModule if !has_declarations => {
            facts.commonjs.verdict(&unit.source, &atoms)
        }
        _ => CommonJsUse::None,
    };
    unit.interface = module.map(|it| Arc::new(it.into_interface(&plan, &atoms)));
    Ok(Compiled { unit, plan, atoms })
}
