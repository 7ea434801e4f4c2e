//! `import()`: <https://tc39.es/ecma262/#sec-evaluate-import-call>

use super::ModuleKind;
use crate::bytecode::Unit;
use crate::heap::{Class, Native, Str, function};
use crate::runtime::{Call, Handle, Result, Runtime};
use std::sync::Arc;

/// No loader has a use for a longer specifier or attribute.
const MAX_SPECIFIER_UNITS: usize = 1 << 20;

/// The job of an import. It holds the promise, the specifier, the referrer, whether it is JSON, and
/// the trace of the call.
static IMPORT: Native = function("", 0, run_import);
static GIVE_NAMESPACE: Native = function("", 0, |rt, call| Ok(rt.captured(&call)));

fn run_import(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let [promise, specifier, referrer, is_json, trace] = rt.internals(call.callee);
    let kind = if rt.is_truthy(is_json) { ModuleKind::Json } else { ModuleKind::JavaScript };
    let started = rt.short_text(specifier).and_then(|specifier| {
        let referrer = rt.short_text(referrer)?;
        let module = rt.find_module(&specifier, &referrer, kind)?;
        Ok((module, rt.run_module(module)?))
    });
    match rt.catch(started)? {
        Ok((module, evaluated)) => {
            let give = rt.new_function(&GIVE_NAMESPACE, &[rt.namespace(module)]);
            rt.then(evaluated, give, Handle::UNDEFINED, promise)?;
        }
        Err(error) => {
            // A job has no frames, so an error that is about no module's source has no place yet.
            if rt.is_instance(error, Class::Error) && rt.error_frames(error).is_empty() {
                rt.set_trace(error, trace);
            }
            rt.reject_promise(promise, error)?;
        }
    }
    Ok(Handle::UNDEFINED)
}

impl Runtime {
    /// The work is left to a job, so that it never starts inside the evaluation of another module.
    pub(in crate::runtime) fn import_call(
        &mut self,
        specifier: Handle,
        options: Handle,
    ) -> Result<Handle> {
        let (promise, referrer) = (self.new_promise(), self.referrer());
        let job = self.to_string(specifier).and_then(|specifier| {
            let is_json = Handle::bool(self.requested_kind(options)? == ModuleKind::Json);
            Ok(self.new_function(
                &IMPORT,
                &[promise, specifier, referrer, is_json, self.capture_trace()],
            ))
        });
        match self.catch(job)? {
            Ok(job) => self.enqueue_callback(job)?,
            Err(error) => self.reject_promise(promise, error)?,
        }
        Ok(promise)
    }

    fn requested_kind(&mut self, options: Handle) -> Result<ModuleKind> {
        let mut kind = Ok(ModuleKind::JavaScript);
        let attributes = match options.is_undefined() {
            true => options,
            false => self.require_object(options).and_then(|options| self.get(options, "with"))?,
        };
        if !attributes.is_undefined() {
            self.require_object(attributes)?;
            for key in self.own_keys(attributes)?.into_iter().filter(|key| !key.is_symbol()) {
                self.turn(|rt| {
                    if !rt.is_enumerable(attributes, key)? {
                        return Ok(());
                    }
                    let value = rt.get(attributes, key)?;
                    let asked = match value.is_string() {
                        true => {
                            ModuleKind::of_attribute(&rt.describe_key(key), &rt.short_text(value)?)
                        }
                        false => Err(format!(
                            "The import attribute '{}' is not a string",
                            rt.describe_key(key)
                        )),
                    };
                    // Every getter runs before the first fault is thrown.
                    kind = kind.clone().and(asked);
                    Ok(())
                })?;
            }
        }
        kind.map_err(|message| self.type_error(message))
    }

    pub(super) fn short_text(&mut self, string: Handle) -> Result<String> {
        if self.string_length(string) > MAX_SPECIFIER_UNITS {
            return Err(self.range_error("The specifier or attribute of an import is too long"));
        }
        self.pass_over(string, |units| units.to_string())
    }

    /// The name of the script or module that the running code belongs to.
    fn referrer(&self) -> Handle {
        self.enter(|cx| {
            let program = cx.stack.frames().next().map(|(frame, _)| frame.code().program());
            let inherited = program.and_then(|program| program.owner.get().as_string());
            let name = program.map_or("", |program| &program.data().unit.source.name);
            cx.root(inherited.unwrap_or_else(|| Str::from_utf8(cx, name)))
        })
    }

    /// Runs the code of `eval` or `new Function`, whose imports are relative to its caller.
    pub(in crate::runtime) fn run_dynamic(
        &mut self,
        unit: Arc<Unit>,
        captures: &[Handle],
    ) -> Result<Handle> {
        let top_level = self.load(unit, captures);
        let referrer = self.referrer();
        self.enter(|cx| {
            let code = cx.object(top_level).code().expect("a top level is a closure");
            code.program().owner.set(cx, cx.value(referrer));
        });
        self.call(top_level, self.global_object(), &[])
    }
}
