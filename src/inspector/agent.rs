//! The VM's side: it keeps a session for each client, and hands each request to its method.

use super::breakpoints::Breakpoints;
use super::evaluation::Awaited;
use super::locations::{self, UrlOf};
use super::objects::Objects;
use super::protocol::{self, Message, Refusal, Reply, Request, done};
use crate::debug::{Debugger, LoadedScript, Pause, PauseOnExceptions, Resume};
use crate::{Context, Error, Stream};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

/// There is one realm.
pub const CONTEXT_ID: u32 = 1;
/// How long a wait goes without a look for an interrupt.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

pub enum Mail {
    Opened(u64, Box<dyn FnMut(String) + Send>),
    Message(u64, Message),
    Closed(u64),
    Wait(Wait),
}

pub enum Wait {
    ForClient,
    ForFarewell(Option<Error>, Box<dyn FnOnce() + Send>),
}

/// What the clients share.
pub struct Shared {
    pub url_of: UrlOf,
    pub pause: Option<Pause>,
    /// How a client has asked to go on from the pause.
    pub resume: Option<Resume>,
    pub is_waiting_for_client: bool,
    /// Whether the next pause is the one that follows that wait.
    pub is_starting: bool,
}

pub struct Session {
    send: Box<dyn FnMut(String) + Send>,
    pub hears_runtime: bool,
    pub hears_debugger: bool,
    pub skips_pauses: bool,
    pub exceptions: PauseOnExceptions,
    pub objects: Objects,
    pub breakpoints: Breakpoints,
    pub awaited: Vec<Awaited>,
    pub profilers: super::profilers::Profilers,
}

/// All that a method can use.
pub struct Handler<'a> {
    pub vm: &'a mut Context,
    pub shared: &'a mut Shared,
    pub session: &'a mut Session,
}

pub struct Agent {
    inbox: Receiver<Mail>,
    shared: Shared,
    sessions: BTreeMap<u64, Session>,
    has_finished: bool,
}

impl Session {
    pub fn answer(&mut self, id: Option<i64>, reply: Reply) {
        (self.send)(protocol::answer(id, reply));
    }

    pub fn tell(&mut self, method: &str, params: Json) {
        (self.send)(json!({ "method": method, "params": params }).to_string());
    }

    fn wants_pauses(&self) -> bool {
        self.hears_debugger && !self.skips_pauses
    }
}

pub fn timestamp() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0.0, |time| time.as_secs_f64() * 1e3)
}

impl Agent {
    pub fn new(inbox: Receiver<Mail>, url_of: UrlOf) -> Self {
        let (pause, resume, is_waiting_for_client, is_starting) = Default::default();
        let shared = Shared { url_of, pause, resume, is_waiting_for_client, is_starting };
        Agent { inbox, shared, sessions: BTreeMap::new(), has_finished: false }
    }

    fn each(&mut self, vm: &mut Context, mut work: impl FnMut(&mut Handler<'_>)) {
        for session in self.sessions.values_mut() {
            work(&mut Handler { vm, shared: &mut self.shared, session });
        }
    }

    fn must_wait(&self) -> bool {
        let Shared { pause, resume, is_waiting_for_client, .. } = &self.shared;
        match pause {
            Some(_) => resume.is_none() && self.sessions.values().any(Session::wants_pauses),
            None => *is_waiting_for_client || self.has_finished && !self.sessions.is_empty(),
        }
    }

    /// Takes the mail that has come, and waits for more for as long as the script must.
    fn serve(&mut self, vm: &mut Context) {
        // What follows an order to resume is for the next pause, or for the running script.
        while self.shared.resume.is_none() && vm.runtime_mut().limits.stop.is_none() {
            let mail = match self.inbox.try_recv() {
                Ok(mail) => Ok(mail),
                Err(_) if self.must_wait() => self.inbox.recv_timeout(LONGEST_WAIT),
                Err(_) => break,
            };
            match mail {
                Ok(mail) => self.take(vm, mail),
                Err(RecvTimeoutError::Timeout) => _ = vm.runtime_mut().check_clock(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.each(vm, |handler| handler.answer_settled());
        self.has_finished = false;
    }

    fn take(&mut self, vm: &mut Context, mail: Mail) {
        match mail {
            Mail::Opened(id, send) => {
                let (hears_runtime, hears_debugger, skips_pauses) = Default::default();
                let (exceptions, objects, breakpoints, awaited, profilers) = Default::default();
                let session = Session {
                    send,
                    hears_runtime,
                    hears_debugger,
                    skips_pauses,
                    exceptions,
                    objects,
                    breakpoints,
                    awaited,
                    profilers,
                };
                self.sessions.insert(id, session);
            }
            Mail::Message(id, message) => self.take_message(vm, id, message),
            Mail::Closed(id) => {
                if let Some(session) = &mut self.sessions.remove(&id) {
                    let mut handler = Handler { vm, shared: &mut self.shared, session };
                    handler.disable_debugger();
                    handler.stop_profilers();
                }
            }
            Mail::Wait(Wait::ForClient) => self.shared.is_waiting_for_client = true,
            Mail::Wait(Wait::ForFarewell(error, on_waiting)) => {
                self.has_finished = true;
                if !self.sessions.is_empty() {
                    on_waiting();
                }
                self.each(vm, |handler| handler.tell_of_end(error.as_ref()));
            }
        }
        let wanted = |kind: fn(&PauseOnExceptions) -> bool| {
            self.sessions.values().any(|session| kind(&session.exceptions))
        };
        let (caught, uncaught) = (wanted(|it| it.caught), wanted(|it| it.uncaught));
        vm.pause_on_exceptions(PauseOnExceptions { caught, uncaught });
    }

    fn take_message(&mut self, vm: &mut Context, from: u64, Message { id, request, .. }: Message) {
        let Some(session) = self.sessions.get_mut(&from) else { return };
        let mut handler = Handler { vm, shared: &mut self.shared, session };
        let reply = request.and_then(|request| handler.handle(id, &request)).transpose();
        for (stream, line) in vm.take_printed() {
            self.printed(vm, stream, &line);
        }
        if let Some((session, reply)) = self.sessions.get_mut(&from).zip(reply) {
            session.answer(id, reply);
        }
        self.each(vm, |handler| handler.answer_settled());
    }
}

impl Debugger for Agent {
    fn paused(&mut self, vm: &mut Context, pause: &Pause) -> Resume {
        if !self.sessions.values().any(Session::wants_pauses) {
            self.shared.is_starting = false;
            return Resume::Continue;
        }
        self.shared.pause = Some(pause.clone());
        self.each(vm, |handler| handler.tell_of_pause());
        self.serve(vm);
        (self.shared.pause, self.shared.is_starting) = (None, false);
        self.each(vm, |handler| handler.tell_of_resumption());
        self.shared.resume.take().unwrap_or(Resume::Continue)
    }

    fn loaded(&mut self, vm: &mut Context, script: &LoadedScript) {
        self.each(vm, |handler| handler.tell_of_script(script));
    }

    fn printed(&mut self, vm: &mut Context, stream: Stream, line: &str) {
        let listeners = self.sessions.values_mut().filter(|session| session.hears_runtime);
        for session in listeners {
            let event = json!({
                "type": if stream == Stream::Error { "error" } else { "log" },
                "args": [{ "type": "string", "value": line }],
                "executionContextId": CONTEXT_ID,
                "timestamp": timestamp(),
                "stackTrace": locations::stack_trace(vm, &self.shared.url_of),
            });
            session.tell("Runtime.consoleAPICalled", event);
        }
    }

    fn poll(&mut self, vm: &mut Context) {
        self.serve(vm);
    }
}

impl Handler<'_> {
    /// It gives nothing if the answer is to come later.
    fn handle(&mut self, id: Option<i64>, request: &Request) -> Reply<Option<Json>> {
        let reply = match request.method.as_str() {
            "Runtime.evaluate" => return self.evaluate(id, request, None),
            "Runtime.callFunctionOn" => return self.call_function_on(id, request),
            "Runtime.awaitPromise" => return self.await_promise(id, request),
            "Debugger.evaluateOnCallFrame" => {
                let frame = self.frame(request)?;
                return self.evaluate(id, request, Some(frame));
            }
            "Runtime.enable" => self.enable_runtime(),
            "Runtime.disable" => self.disable_runtime(),
            "Runtime.runIfWaitingForDebugger" => self.start(),
            "Runtime.compileScript" => self.check_syntax(request),
            "Runtime.getProperties" => self.get_properties(request),
            "Runtime.globalLexicalScopeNames" => self.global_lexical_names(),
            "Runtime.releaseObject" => self.release_object(request),
            "Runtime.releaseObjectGroup" => self.release_group(request),
            "Runtime.getHeapUsage" => self.heap_usage(),
            "Runtime.getIsolateId" => Ok(json!({ "id": "1" })),

            "Debugger.enable" => self.enable_debugger(),
            "Debugger.disable" => Ok(self.disable_debugger()),
            "Debugger.getScriptSource" => self.script_source(request),
            "Debugger.getPossibleBreakpoints" => self.possible_breakpoints(request),
            "Debugger.setBreakpoint" => self.set_breakpoint(request),
            "Debugger.setBreakpointByUrl" => self.set_breakpoint_by_url(request),
            "Debugger.removeBreakpoint" => self.remove_breakpoint(request),
            "Debugger.setBreakpointsActive" => self.set_breakpoints_active(request),
            "Debugger.setSkipAllPauses" => self.skip_pauses(request),
            "Debugger.setPauseOnExceptions" => self.set_pause_on_exceptions(request),
            "Debugger.setVariableValue" => self.set_variable(request),
            "Debugger.pause" => self.pause(),
            "Debugger.resume" if request.flag("terminateOnResume")? => self.resume(Resume::Stop),
            "Debugger.resume" => self.resume(Resume::Continue),
            "Debugger.stepInto" => self.resume(Resume::Step),
            "Debugger.stepOver" => self.resume(Resume::StepOver),
            "Debugger.stepOut" => self.resume(Resume::StepOut),
            "Debugger.continueToLocation" => self.continue_to(request),

            "Profiler.setSamplingInterval" => self.set_sampling_interval(request),
            "Profiler.start" => self.start_cpu_profile(),
            "Profiler.stop" => self.stop_cpu_profile(),
            "Profiler.disable" => {
                _ = self.stop_cpu_profile();
                done()
            }
            "HeapProfiler.startSampling" => self.start_heap_profile(request),
            "HeapProfiler.stopSampling" => self.stop_heap_profile(),
            "HeapProfiler.disable" => {
                _ = self.stop_heap_profile();
                done()
            }
            "HeapProfiler.collectGarbage" => self.collect_garbage(),
            "HeapProfiler.takeHeapSnapshot" => self.take_heap_snapshot(request),

            // Clients send these as they connect, and some give up on an error.
            "Profiler.enable"
            | "HeapProfiler.enable"
            | "Runtime.discardConsoleEntries"
            | "Runtime.setAsyncCallStackDepth"
            | "Debugger.setAsyncCallStackDepth"
            | "Debugger.setBlackboxPatterns" => done(),
            other => Err(Refusal::unknown_method(other)),
        };
        reply.map(Some)
    }

    fn enable_runtime(&mut self) -> Reply {
        if !std::mem::replace(&mut self.session.hears_runtime, true) {
            let context = json!({
                "id": CONTEXT_ID,
                "uniqueId": "1",
                "origin": "",
                "name": "upvale",
                "auxData": { "isDefault": true },
            });
            self.session.tell("Runtime.executionContextCreated", json!({ "context": context }));
        }
        done()
    }

    fn disable_runtime(&mut self) -> Reply {
        self.session.hears_runtime = false;
        done()
    }

    fn start(&mut self) -> Reply {
        if std::mem::take(&mut self.shared.is_waiting_for_client) {
            self.shared.is_starting = true;
            self.vm.pause();
        }
        done()
    }

    fn tell_of_end(&mut self, error: Option<&Error>) {
        if !self.session.hears_runtime {
            return;
        }
        if let Some(error) = error {
            let details = self.exception_details(error, "console");
            let event = json!({ "timestamp": timestamp(), "exceptionDetails": details });
            self.session.tell("Runtime.exceptionThrown", event);
        }
        let context = json!({ "executionContextId": CONTEXT_ID, "executionContextUniqueId": "1" });
        self.session.tell("Runtime.executionContextDestroyed", context);
    }
}
