//! Lox to bytecode. `nil` is `undefined`; the unit's language gives the rest its meaning.

mod analyse;
mod calls;
mod expression;
mod statement;

use super::emitter::{Emitter, is_shown};
use super::{Compiled, Settings};
use crate::bytecode::{EvalSite, Language, Unit};

use crate::scope::Builder;
use crate::syntax::Arena;
use crate::syntax::{Atoms, Source, SyntaxError, lox};
use analyse::Resolution;
use std::sync::Arc;

pub fn compile(source: Arc<Source>, settings: Settings) -> Result<Unit, SyntaxError> {
    compile_with_plan(source, settings).map(|compiled| compiled.unit)
}

pub fn compile_with_plan(source: Arc<Source>, settings: Settings) -> Result<Compiled, SyntaxError> {
    compile_as(lox::Goal::Program, source, settings).map(|(compiled, _)| compiled)
}

/// Compiles what a debugger evaluates among the variables of `site`. Function 0 takes their
/// environment as its only capture.
pub fn eval(source: Arc<Source>, settings: Settings, site: &EvalSite) -> Result<Unit, SyntaxError> {
    compile_at(lox::Goal::InFrame, source, settings, site).map(|(compiled, _)| compiled.unit)
}

/// Also says whether function 0 returns a value, as it does for an entry that ends in a bare
/// expression.
pub fn compile_as(
    goal: lox::Goal,
    source: Arc<Source>,
    settings: Settings,
) -> Result<(Compiled, bool), SyntaxError> {
    compile_at(goal, source, settings, &EvalSite::default())
}

fn compile_at(
    goal: lox::Goal,
    source: Arc<Source>,
    settings: Settings,
    site: &EvalSite,
) -> Result<(Compiled, bool), SyntaxError> {
    let (arena, mut atoms, mut builder) = (Arena::default(), Atoms::new(), Builder::default());
    site.environments.iter().for_each(|layout| builder.enter_layout(layout, &mut atoms));
    let script = lox::parse(&source, &arena, &mut atoms, goal)?;
    let in_lox_form = |SyntaxError { message, span }| {
        let line = source.position(span.start).line;
        SyntaxError { message: format!("[line {line}] Error: {message}."), span }
    };
    let (mut builder, resolution) = analyse::analyse(&script, builder);
    if settings.is_debugged {
        builder.keep_all(|binding| is_shown(binding, &atoms));
    }
    let plan = builder.finish(settings.policy).map_err(in_lox_form)?;
    let mut out = Emitter::new(&plan, &mut atoms);
    out.is_debugged = settings.is_debugged;
    let scopes = site.environments.len() as u32..;
    let mut compiler = Compiler { out, resolution, scopes, functions: 0.., receiver: None };
    compiler.function(&script);
    let unit = compiler.out.finish(source.clone(), Language::Lox, Vec::new());
    let has_value = matches!(script.body.last(), Some(lox::ast::Stmt::Return(_)));
    Ok((Compiled { unit: unit.map_err(in_lox_form)?, plan, atoms }, has_value))
}

struct Compiler<'p> {
    out: Emitter<'p>,
    resolution: Resolution,
    /// The numbers yet to come: the analysis met scopes and functions in the same order.
    scopes: std::ops::RangeFrom<u32>,
    functions: std::ops::RangeFrom<u32>,
    /// `this`, inside an initialiser, which returns it.
    receiver: Option<lox::ast::Name>,
}
