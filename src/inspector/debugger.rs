//! The `Debugger` domain: scripts, pauses, frames and scopes.

use super::agent::{CONTEXT_ID, Handler};
use super::locations::{self, Location, location_in, script_named, script_of};
use super::objects::Held;
use super::protocol::{Refusal, Reply, Request, done};
use super::remote::Detail;
use crate::Value;
use crate::debug::{CallFrame, LoadedScript, PauseOnExceptions, Reason, Resume, ScopeKind};
use serde_json::{Value as Json, json};
use std::hash::BuildHasher;

const MAX_FRAMES: usize = 200;
/// The objects that a pause shows, which are released when it ends.
const PAUSE_GROUP: &str = "backtrace";

pub fn scope_type(kind: ScopeKind) -> &'static str {
    match kind {
        ScopeKind::Block => "block",
        ScopeKind::Local => "local",
        ScopeKind::Closure => "closure",
    }
}

impl Handler<'_> {
    pub(super) fn enable_debugger(&mut self) -> Reply {
        if !std::mem::replace(&mut self.session.hears_debugger, true) {
            self.vm.loaded_scripts().iter().for_each(|script| self.tell_of_script(script));
            self.tell_of_pause();
        }
        Ok(json!({ "debuggerId": "1" }))
    }

    pub(super) fn disable_debugger(&mut self) -> Json {
        if std::mem::take(&mut self.session.hears_debugger) {
            self.vm.set_breakpoints_active(true);
        }
        self.session.exceptions = PauseOnExceptions::default();
        self.session.objects.release_group(PAUSE_GROUP);
        self.remove_all_breakpoints();
        json!({})
    }

    pub(super) fn tell_of_script(&mut self, script: &LoadedScript) {
        if !self.session.hears_debugger {
            return;
        }
        let text = script.source.bytes();
        let (end_line, end_column) = locations::line_and_column(&script.source, text.len() as u32);
        let event = json!({
            "scriptId": script.id.0.to_string(),
            "url": locations::url(script, &self.shared.url_of),
            "startLine": 0,
            "startColumn": 0,
            "endLine": end_line,
            "endColumn": end_column,
            "length": text.len(),
            "hash": format!("{:016x}", foldhash::quality::FixedState::default().hash_one(text)),
            "executionContextId": CONTEXT_ID,
            "isModule": script.is_module,
            "sourceMapURL": script.source.map_url().unwrap_or_default(),
            "scriptLanguage": "JavaScript",
        });
        self.session.tell("Debugger.scriptParsed", event);
        self.resolve_all_in(script);
    }

    pub(super) fn script_source(&mut self, request: &Request) -> Reply {
        let script = script_named(self.vm, &request.required::<String>("scriptId")?)?;
        Ok(json!({ "scriptSource": script.text() }))
    }

    pub(super) fn tell_of_pause(&mut self) {
        let Some(pause) = self.shared.pause.clone().filter(|_| self.session.hears_debugger) else {
            return;
        };
        let frames = self.vm.call_frames(MAX_FRAMES).into_iter().enumerate();
        let frames: Vec<_> = frames.map(|(index, frame)| self.call_frame(index, frame)).collect();
        let mut event = json!({ "callFrames": frames, "reason": "other", "hitBreakpoints": [] });
        match pause.reason {
            Reason::Breakpoints(hit) => {
                event["hitBreakpoints"] = self.session.breakpoints.names_of(&hit).into();
            }
            Reason::Exception { value, is_caught } => {
                event["reason"] = "exception".into();
                event["data"] = self.remote(&value, PAUSE_GROUP, Detail::Plain);
                event["data"]["uncaught"] = (!is_caught).into();
            }
            _ if self.shared.is_starting => event["reason"] = "Break on start".into(),
            Reason::Step => event["reason"] = "step".into(),
            Reason::Statement => {}
        }
        self.session.tell("Debugger.paused", event);
    }

    pub(super) fn tell_of_resumption(&mut self) {
        self.session.objects.release_group(PAUSE_GROUP);
        if self.session.hears_debugger {
            self.session.tell("Debugger.resumed", json!({}));
        }
    }

    fn call_frame(&mut self, index: usize, frame: CallFrame) -> Json {
        let (script, scopes) = (script_of(self.vm, frame.place), self.vm.scopes(index));
        let scopes = scopes.unwrap_or_default();
        let mut variables = scopes.iter().flat_map(|scope| &scope.variables);
        let this = variables.find(|it| it.name == "this").and_then(|it| it.value.clone());
        let own = scopes
            .iter()
            .enumerate()
            .map(|(scope, it)| (scope_type(it.kind), Held::Scope { frame: index, scope }));
        let outer = [("script", Held::Lexicals), ("global", Held::Global(script.language))];
        let skipped = usize::from(script.language == crate::repl::Language::Lox);
        let chain = own.chain(outer.into_iter().skip(skipped)).map(|(kind, held)| {
            let id = self.session.objects.hold(held, PAUSE_GROUP);
            let object = json!({
                "type": "object", "className": "Object", "description": "Object", "objectId": id,
            });
            json!({ "type": kind, "object": object })
        });
        let chain: Vec<_> = chain.collect();
        json!({
            "callFrameId": format!("{}.{index}", self.step()),
            "functionName": frame.function,
            "functionLocation": location_in(&script, frame.start.offset),
            "location": location_in(&script, frame.place.offset),
            "url": locations::url(&script, &self.shared.url_of),
            "scopeChain": chain,
            "this": self.remote(&this.unwrap_or(Value::UNDEFINED), PAUSE_GROUP, Detail::Plain),
            "canBeRestarted": false,
        })
    }

    fn step(&self) -> u64 {
        self.shared.pause.as_ref().map_or(0, |pause| pause.step)
    }

    fn require_pause(&self) -> Reply<()> {
        let refusal = || Refusal::new("Can only perform operation while paused.");
        self.shared.pause.as_ref().map(drop).ok_or_else(refusal)
    }

    /// The index of the frame that a request names, which must be of the present pause.
    pub(super) fn frame(&self, request: &Request) -> Reply<usize> {
        self.require_pause()?;
        let id: String = request.required("callFrameId")?;
        let index = id.strip_prefix(&format!("{}.", self.step())).and_then(|it| it.parse().ok());
        index.ok_or_else(|| Refusal::new("Could not find call frame with given id"))
    }

    pub(super) fn set_variable(&mut self, request: &Request) -> Reply {
        let (frame, scope) = (self.frame(request)?, request.required("scopeNumber")?);
        let name: String = request.required("variableName")?;
        let value = self.argument(&request.required("newValue")?)?;
        match scope < self.vm.scopes(frame)?.len() {
            true => self.vm.set_variable(frame, scope, &name, &value)?,
            false => self.set_outer_variable(frame, &name, &value)?,
        }
        done()
    }

    pub(super) fn pause(&mut self) -> Reply {
        if self.shared.pause.is_none() {
            self.vm.pause();
        }
        done()
    }

    pub(super) fn resume(&mut self, how: Resume) -> Reply {
        self.require_pause()?;
        self.shared.resume = Some(how);
        done()
    }

    pub(super) fn continue_to(&mut self, request: &Request) -> Reply {
        let (_, place) = request.required::<Location>("location")?.find(self.vm)?;
        self.resume(Resume::RunTo(place))
    }

    pub(super) fn skip_pauses(&mut self, request: &Request) -> Reply {
        self.session.skips_pauses = request.required("skip")?;
        done()
    }

    pub(super) fn set_pause_on_exceptions(&mut self, request: &Request) -> Reply {
        let (caught, uncaught) = match request.required::<String>("state")?.as_str() {
            "none" => (false, false),
            "caught" => (true, false),
            "uncaught" => (false, true),
            "all" => (true, true),
            _ => return Err(Refusal::new("state must be none, caught, uncaught or all")),
        };
        self.session.exceptions = PauseOnExceptions { caught, uncaught };
        done()
    }
}
