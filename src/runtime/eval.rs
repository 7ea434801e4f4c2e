//! `eval` and `new Function`, which compile a text only once if it comes again soon.

use super::script::COMPILE_BYTES;
use super::{Handle, Result, Runtime};
use crate::bytecode::{EvalSite, FunctionKind, Unit};
use crate::compile;
use crate::syntax::Source;
use crate::text::Text;
use std::sync::Arc;

/// A longer text is not remembered.
const MAX_REMEMBERED_UNITS: usize = 16 << 10;
/// What the description of a variable that the code can see is taken to cost.
const VARIABLE_BYTES: usize = 64;

/// All that the code depends on beside its text.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    Eval(Option<&'a EvalSite>),
    Function(FunctionKind),
}

struct Compiled {
    texts: Vec<Text>,
    site: Option<EvalSite>,
    kind: Option<FunctionKind>,
    is_debugged: bool,
    unit: Arc<Unit>,
    fuel: usize,
}

impl Compiled {
    fn serves(&self, purpose: Purpose<'_>) -> bool {
        match (purpose, &self.site) {
            (Purpose::Function(kind), _) => self.kind == Some(kind),
            (Purpose::Eval(Some(site)), Some(own)) => site.is_same(own),
            (Purpose::Eval(site), own) => site.is_none() && own.is_none() && self.kind.is_none(),
        }
    }
}

impl Runtime {
    /// `eval(code)`. A direct call gives its scope, and the environment that holds the variables.
    pub fn eval(&mut self, code: Handle, scope: Option<(&EvalSite, Handle)>) -> Result<Handle> {
        if !code.is_string() {
            return Ok(code);
        }
        self.flatten(code)?;
        let (site, env) = scope.unzip();
        let unit = self.compile_once(Purpose::Eval(site), &[code], |rt| {
            rt.reserve(rt.string_length(code).saturating_mul(COMPILE_BYTES))?;
            let source = rt.with_units(code, |units| Source::from_units("<eval>", units));
            rt.compile(source, |source, settings| compile::js::eval(source, settings, site))
        })?;
        self.run_dynamic(unit, env.as_slice())
    }

    /// `new Function(parameters, body)` and its relatives, from two flat strings.
    pub fn dynamic_function(
        &mut self,
        kind: FunctionKind,
        parameters: Handle,
        body: Handle,
    ) -> Result<Handle> {
        let unit = self.compile_once(Purpose::Function(kind), &[parameters, body], |rt| {
            rt.prepare_to_compile(rt.string_length(parameters) + rt.string_length(body))?;
            let compiled = rt.run_compiler(|rt| {
                rt.enter(|cx| {
                    let (parameters, body) = (cx.units(parameters), cx.units(body));
                    compile::js::dynamic_function(kind, parameters, body, rt.settings)
                })
            })?;
            compiled.map(Arc::new).map_err(|error| rt.syntax_error(error.message))
        })?;
        self.run_dynamic(unit, &[])
    }

    fn compile_once(
        &mut self,
        purpose: Purpose<'_>,
        texts: &[Handle],
        compile: impl FnOnce(&mut Self) -> Result<Arc<Unit>>,
    ) -> Result<Arc<Unit>> {
        let length: usize = texts.iter().map(|&text| self.string_length(text)).sum();
        if length > MAX_REMEMBERED_UNITS {
            return compile(self);
        }
        let (site, kind) = match purpose {
            Purpose::Eval(site) => (site, None),
            Purpose::Function(kind) => (None, Some(kind)),
        };
        let place = site.map_or(0, |site| std::ptr::from_ref(site).addr() as u64);
        let hash = self.enter(|cx| {
            texts.iter().fold(place, |sum, &text| sum.rotate_left(21) ^ cx.string(text).hash(cx))
        });
        let is_debugged = self.settings.is_debugged;
        if let Some(known) = self.recall::<Compiled>(hash)
            && known.serves(purpose)
            && known.is_debugged == is_debugged
            && self
                .enter(|cx| texts.iter().zip(&known.texts).all(|(&a, b)| cx.units(a) == b.units()))
        {
            self.spend(known.fuel)?;
            self.reserve(length * COMPILE_BYTES)?;
            return Ok(known.unit.clone());
        }
        if !self.has_recurred(hash) {
            return compile(self);
        }
        let before = self.fuel_spent();
        let unit = compile(self)?;
        let fuel = (self.fuel_spent() - before) as usize;
        let texts = texts.iter().map(|&text| self.with_units(text, |units| units.into())).collect();
        let layouts = site
            .iter()
            .flat_map(|site| &site.environments)
            .map(|it| it.variables.len() * VARIABLE_BYTES);
        let bytes = unit.allocated_bytes() + 3 * length + layouts.sum::<usize>();
        let compiled =
            Compiled { texts, site: site.cloned(), kind, is_debugged, unit: unit.clone(), fuel };
        self.remember(hash, Arc::new(compiled), bytes);
        Ok(unit)
    }
}
