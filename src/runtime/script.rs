//! Compiling and running source text.

use super::{Abort, Event, Handle, Result, Runtime, TraceFrame};
use crate::bytecode::Unit;
use crate::compile::{self, Settings};
use crate::heap::{Object, Program};
use crate::syntax::{Source, SyntaxError};
use std::sync::Arc;

/// What each byte of source needs, as text and as names. The rest is reported to the budget.
pub(super) const COMPILE_BYTES: usize = 6;
const STEPS_PER_FUEL: u64 = 8;
/// Setting the compiler up, and linking what it gives.
const FUEL_TO_START: usize = 32;
/// Spans are 32 bits.
const MAX_SOURCE_BYTES: usize = 1 << 30;

impl Runtime {
    /// Runs a front end within the limits, and throws what it finds wrong.
    pub fn compile(
        &mut self,
        source: Source,
        front_end: impl Fn(Arc<Source>, Settings) -> std::result::Result<Unit, SyntaxError>,
    ) -> Result<Arc<Unit>> {
        self.run_front_end(source, front_end).map(Arc::new)
    }

    /// As [`compile`](Self::compile), for a front end that gives more than a unit.
    pub fn run_front_end<T>(
        &mut self,
        mut source: Source,
        front_end: impl Fn(Arc<Source>, Settings) -> std::result::Result<T, SyntaxError>,
    ) -> Result<T> {
        self.prepare_to_compile(source.bytes().len())?;
        if let Some(loader) = self.modules.loader.clone() {
            source.reader = Some(Arc::new(move |name, url| loader.lock().source_map(name, url)));
        }
        let source = Arc::new(source);
        self.run_compiler(|rt| front_end(source.clone(), rt.settings))?
            .map_err(|error| self.throw_syntax_error(source, error))
    }

    pub fn compile_script(&mut self, source: Source) -> Result<Arc<Unit>> {
        self.compile(source, compile::js::script)
    }

    pub(super) fn prepare_to_compile(&mut self, source_bytes: usize) -> Result<()> {
        if source_bytes > MAX_SOURCE_BYTES {
            return Err(self.range_error("The source text is too long"));
        }
        self.spend(FUEL_TO_START + source_bytes / 8)?;
        self.reserve(source_bytes.saturating_mul(COMPILE_BYTES))
    }

    pub(super) fn run_compiler<T>(&mut self, work: impl Fn(&Self) -> T) -> Result<T> {
        let (result, steps) = self.run_unpaid(work)?;
        self.pay_for_compiling(steps).map(|()| result)
    }

    /// Runs the compiler for as many steps as the fuel that is left could pay for.
    pub(super) fn run_unpaid<T>(&mut self, work: impl Fn(&Self) -> T) -> Result<(T, u64)> {
        let fuel = self.enter(|cx| cx.meter.fuel()).max(0) as u64;
        self.bounded((fuel + 1).saturating_mul(STEPS_PER_FUEL), work)
    }

    pub(super) fn pay_for_compiling(&mut self, steps: u64) -> Result<()> {
        self.spend((steps / STEPS_PER_FUEL) as usize)
    }

    pub fn throw_syntax_error(&mut self, source: Arc<Source>, error: SyntaxError) -> Abort {
        let abort = self.syntax_error(error.message);
        self.throw_site = Some(TraceFrame::at(source, error.span));
        abort
    }

    /// The closure of a unit's top level.
    pub fn load(&self, unit: Arc<Unit>, captures: &[Handle]) -> Handle {
        self.enter(|cx| {
            let code = Program::new(cx, unit).code(cx, 0);
            cx.root(Object::closure(cx, code, captures.iter().map(|&capture| cx.value(capture))))
        })
    }

    /// Runs a script, and gives its completion value.
    pub fn run_unit(&mut self, unit: Arc<Unit>, captures: &[Handle]) -> Result<Handle> {
        self.notify(Event::Running(&unit));
        self.call(self.load(unit, captures), self.global_object(), &[])
    }
}
