//! Running a client's code, and answering with its result.

use super::agent::Handler;
use super::locations;
use super::protocol::{Refusal, Reply, Request, done};
use super::remote::{self, Detail};
use crate::bytecode::Language;
use crate::embed::lift;
use crate::heap::{Class, Core};
use crate::runtime::PromiseState;
use crate::{Error, Result, Value};
use serde_json::{Value as Json, json};

/// Clients look for these words.
const SIDE_EFFECT: &str = "Possible side-effect in debug-evaluate";

/// How a client wants a result.
struct Wanted {
    group: String,
    detail: Detail,
    is_by_value: bool,
    awaits: bool,
}

/// A request that is answered when its promise settles.
pub struct Awaited {
    id: Option<i64>,
    promise: Value,
    wanted: Wanted,
}

impl Wanted {
    fn read(request: &Request, default_group: &str) -> Reply<Self> {
        Ok(Wanted {
            group: request.optional("objectGroup")?.unwrap_or_else(|| default_group.to_owned()),
            detail: Detail::new(request.flag("generatePreview")?),
            is_by_value: request.flag("returnByValue")?,
            awaits: request.flag("awaitPromise")?,
        })
    }
}

fn is_name(text: &str) -> bool {
    let is_part = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
    !text.is_empty() && text.chars().all(is_part)
}

impl Handler<'_> {
    pub(super) fn evaluate(
        &mut self,
        id: Option<i64>,
        request: &Request,
        frame: Option<usize>,
    ) -> Reply<Option<Json>> {
        let (text, wanted) =
            (request.required::<String>("expression")?, Wanted::read(request, "")?);
        let result = match request.flag("throwOnSideEffect")? {
            true => self.read_path(frame, &text),
            false => self.run(frame, &text),
        };
        self.conclude(id, result, wanted)
    }

    /// Outside a frame, the language is that of the newest script.
    fn run(&mut self, frame: Option<usize>, text: &str) -> Result<Value> {
        match frame {
            Some(frame) => self.vm.evaluate_in_frame(frame, text),
            None => {
                let language = self.vm.language_of_newest_script();
                self.vm.evaluate_globally(language, text)
            }
        }
    }

    /// Clients evaluate what is being typed or pointed at, if that has no effects. Only a name with
    /// data properties after it is known to have none.
    fn read_path(&mut self, frame: Option<usize>, text: &str) -> Result<Value> {
        let names: Vec<_> = text.trim().split('.').collect();
        let is_global_accessor = self.vm.runtime_mut().enter(|cx| {
            let global = cx.core(Core::Global);
            let found = global.chain().find_map(|it| it.own_property(cx, cx.key(names[0])));
            found.is_some_and(|it| it.data_value().is_none())
                || global.chain().any(|it| it.class() == Class::Proxy)
        });
        if !names.iter().all(|name| is_name(name)) || is_global_accessor {
            return Err(self.side_effect());
        }
        let start = self.run(frame, names[0])?;
        let found = self.vm.enter(|rt| {
            let start = start.handle(rt)?;
            let found = rt.enter(|cx| {
                let mut value = cx.value(start);
                for &name in &names[1..] {
                    value = value.as_object()?.get_without_script(cx, cx.key(name))?;
                }
                Some(cx.root(value))
            });
            Ok(found.map(|handle| Value::new(rt, handle)))
        })?;
        found.ok_or_else(|| self.side_effect())
    }

    fn side_effect(&mut self) -> Error {
        let thrown = self.vm.evaluate_globally(
            Language::JavaScript,
            &format!("throw new EvalError({SIDE_EFFECT:?})"),
        );
        thrown.err().unwrap_or_else(|| Error::host(SIDE_EFFECT))
    }

    pub(super) fn call_function_on(
        &mut self,
        id: Option<i64>,
        request: &Request,
    ) -> Reply<Option<Json>> {
        let (this, group) = match request.optional::<String>("objectId")? {
            Some(object) => self.held(&object)?,
            None => (Value::UNDEFINED, String::new()),
        };
        let arguments = request.optional::<Vec<Json>>("arguments")?.unwrap_or_default();
        let arguments = arguments.iter().map(|it| self.argument(it)).collect::<Reply<Vec<_>>>()?;
        let text = format!("({}\n)", request.required::<String>("functionDeclaration")?);
        let function = match request.flag("throwOnSideEffect")? {
            true => Err(self.side_effect()),
            false => self.vm.evaluate_globally(Language::JavaScript, &text),
        };
        let result = function.and_then(|function| {
            self.vm.aside(|vm| {
                vm.enter(|rt| {
                    let (function, this) = (function.handle(rt)?, this.handle(rt)?);
                    let arguments =
                        arguments.iter().map(|it| it.handle(rt)).collect::<Result<Vec<_>>>()?;
                    let result = lift(rt, |rt| rt.call(function, this, &arguments))?;
                    Ok(Value::new(rt, result))
                })
            })
        });
        self.conclude(id, result, Wanted::read(request, &group)?)
    }

    pub(super) fn await_promise(
        &mut self,
        id: Option<i64>,
        request: &Request,
    ) -> Reply<Option<Json>> {
        let (promise, group) = self.held(&request.required::<String>("promiseObjectId")?)?;
        self.conclude(id, Ok(promise), Wanted { awaits: true, ..Wanted::read(request, &group)? })
    }

    /// A console asks this to learn whether an entry is complete.
    pub(super) fn check_syntax(&mut self, request: &Request) -> Reply {
        if request.flag("persistScript")? {
            return Err(Refusal::new("Scripts cannot be persisted"));
        }
        let text: String = request.required("expression")?;
        if !crate::repl::Repl::new(self.vm.language_of_newest_script()).is_incomplete(&text) {
            return done();
        }
        let description = "SyntaxError: Unexpected end of input";
        let exception = json!({ "type": "object", "subtype": "error", "className": "SyntaxError", "description": description });
        Ok(json!({ "exceptionDetails": details("Uncaught", Some(exception)) }))
    }

    fn conclude(
        &mut self,
        id: Option<i64>,
        result: Result<Value>,
        wanted: Wanted,
    ) -> Reply<Option<Json>> {
        // Jobs run only between scripts.
        if self.vm.call_frames(1).is_empty() {
            _ = self.vm.aside(|vm| vm.attempt(|rt| rt.run_jobs()));
        }
        match result {
            Ok(promise) if wanted.awaits => {
                self.session.awaited.push(Awaited { id, promise, wanted });
                Ok(None)
            }
            Ok(value) => self.result(&value, &wanted).map(Some),
            Err(error) if error.exception().is_none() => Err(error.into()),
            Err(error) => {
                let details = self.exception_details(&error, &wanted.group);
                Ok(Some(json!({ "result": details["exception"], "exceptionDetails": details })))
            }
        }
    }

    pub(super) fn answer_settled(&mut self) {
        for awaited in std::mem::take(&mut self.session.awaited) {
            let outcome = self.vm.enter(|rt| {
                let promise = awaited.promise.handle(rt)?;
                let (state, value) = match rt.is_instance(promise, Class::Promise) {
                    true => {
                        rt.mark_handled(promise);
                        rt.promise_state(promise)
                    }
                    false => (PromiseState::Fulfilled, promise),
                };
                Ok((state != PromiseState::Pending).then(|| (state, Value::new(rt, value))))
            });
            let reply = match outcome {
                Ok(None) => {
                    self.session.awaited.push(awaited);
                    continue;
                }
                Ok(Some((PromiseState::Fulfilled, value))) => self.result(&value, &awaited.wanted),
                Ok(Some((_, reason))) => {
                    let reason = self.remote(&reason, &awaited.wanted.group, Detail::Plain);
                    let details = details("Uncaught (in promise)", Some(reason.clone()));
                    Ok(json!({ "result": reason, "exceptionDetails": details }))
                }
                Err(error) => Err(error.into()),
            };
            self.session.answer(awaited.id, reply);
        }
    }

    fn result(&mut self, value: &Value, wanted: &Wanted) -> Reply {
        if !wanted.is_by_value {
            return Ok(json!({ "result": self.remote(value, &wanted.group, wanted.detail) }));
        }
        let result = self.vm.aside(|vm| {
            let handle = value.handle(vm.runtime_mut())?;
            match handle.is_object() {
                true => Ok(json!({ "type": "object", "value": vm.convert::<Json>(value)? })),
                false => vm.attempt(|rt| remote::describe(rt, handle)),
            }
        })?;
        Ok(json!({ "result": result }))
    }

    pub(super) fn exception_details(&mut self, error: &Error, group: &str) -> Json {
        let Some(thrown) = error.exception() else { return details(&error.to_string(), None) };
        let mut details =
            details("Uncaught", Some(self.remote(&thrown.value, group, Detail::Plain)));
        if let Some((script, offset)) =
            thrown.site.as_ref().and_then(|site| self.vm.script_at(site))
        {
            let (line, column) = locations::line_and_column(&script.source, offset);
            (details["lineNumber"], details["columnNumber"]) = (line.into(), column.into());
            details["scriptId"] = script.id.0.to_string().into();
            details["url"] = locations::url(&script, &self.shared.url_of).into();
        }
        details
    }
}

fn details(text: &str, exception: Option<Json>) -> Json {
    let mut details = json!({ "exceptionId": 1, "text": text, "lineNumber": 0, "columnNumber": 0 });
    exception.into_iter().for_each(|exception| details["exception"] = exception);
    details
}
