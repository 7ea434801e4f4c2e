//! One VM, and each request done in it.

use crate::host::send;
use crate::protocol::{Event, Failure, Language, Request, Settings, Site};
use crate::stepping;
use std::time::Duration;
use upvale::explain::Function;
use upvale::memory::Picture;
use upvale::repl::{self, Repl};
use upvale::{Builder, Context, Error, Result, Stream, Vm};

/// How often a running program says where it is. The page cannot ask a busy worker.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(40);
/// Garbage that no picture has shown is collected unasked once it may be this much.
const MAX_UNSEEN_GARBAGE: usize = 256 << 10;

pub struct Session {
    pub settings: Settings,
    pub vm: Vm,
    repl: Repl,
    /// The last picture, whose figures may since have become garbage.
    pub picture: Option<Picture>,
}

pub fn serve(slot: &mut Option<Session>, request: Request) {
    match (request, slot.take()) {
        (Request::Start(settings), _) => *slot = Some(Session::new(settings, Vm::builder())),
        (Request::Step(journey), Some(Session { settings, .. })) => {
            *slot = Some(stepping::travel(settings, journey));
        }
        (request, Some(mut session)) => {
            if let Err(error) = session.serve(request) {
                report(&error, session.settings);
            }
            *slot = Some(session);
        }
        (_, None) => {}
    }
}

pub fn report(error: &Error, settings: Settings) {
    send(&Event::Failure(Failure::new(error, settings)));
}

/// Takes a picture, in which what `earlier` showed and is now unreachable is garbage.
pub fn look(vm: &mut Context, earlier: Option<&Picture>) -> Result<Picture> {
    let picture = vm.heap_picture(earlier)?;
    let shows_garbage = picture.figures.iter().any(|figure| figure.is_garbage);
    if shows_garbage || vm.stats().bytes < 2 * picture.bytes + MAX_UNSEEN_GARBAGE {
        return Ok(picture);
    }
    vm.collect()?;
    vm.heap_picture(None)
}

pub fn send_picture(vm: &Context, picture: &Picture, before: Option<&Picture>) {
    let stats = vm.stats();
    send(&Event::Heap { picture, before, bytes: stats.bytes, objects: stats.objects });
}

/// Says what the picture showed as garbage, and not what the VM freed of its own.
pub fn collect(vm: &mut Context, shown: Option<&Picture>) -> Result<()> {
    vm.collect()?;
    let garbage = shown.iter().flat_map(|picture| &picture.figures).filter(|it| it.is_garbage);
    let (bytes, objects) = garbage.fold((0, 0), |sum, it| (sum.0 + it.bytes, sum.1 + it.count));
    send(&Event::Collected { bytes, objects });
    Ok(())
}

impl Session {
    pub fn new(settings: Settings, builder: Builder) -> Self {
        // Nothing waits on a worker's pauses, and whole cycles are faster.
        let builder = builder.pause_target(None).shell_globals().console(|stream, text| {
            send(&Event::Line { text, is_error: stream == Stream::Error });
            Ok(())
        });
        let builder = builder.typescript(settings.language == Language::TypeScript);
        let mut vm = builder.closures(settings.policy).max_memory(settings.max_memory).build();
        vm.on_progress(PROGRESS_INTERVAL, |frame| {
            send(&Event::Progress { site: Site::new(frame) })
        });
        let repl = match settings.language {
            Language::JavaScript => Repl::new(repl::Language::JavaScript),
            Language::TypeScript => Repl::typescript(),
            Language::Lox => Repl::new(repl::Language::Lox),
        };
        Session { settings, vm, repl, picture: None }
    }

    /// Whether the source compiles only as an entry of the REPL does, which may use `await`.
    fn awaits(&mut self, source: &str) -> bool {
        let (vm, file) = (&mut self.vm, self.settings.language.file());
        source.contains("await")
            && vm.compile(file, source).is_err()
            && self.repl.explain(vm, file, source).is_ok()
    }

    pub fn run(&mut self, source: &str) -> Result<()> {
        let file = self.settings.language.file();
        if self.settings.language == Language::Lox {
            return self.vm.run_lox(file, source);
        }
        if !self.awaits(source) {
            return self.vm.start_program(file, source).map(drop);
        }
        // As a module, its variables would be out of the REPL's reach.
        self.evaluate(Some(file), source)?;
        // An empty entry takes the program's value out of `_`, where it would stay alive.
        self.evaluate(Some(""), "").map(drop)
    }

    fn evaluate(&mut self, name: Option<&str>, source: &str) -> Result<Option<String>> {
        self.repl.eval_with(&mut self.vm, name, source, |error| {
            report(&error, self.settings);
            Ok(())
        })
    }

    fn explain(&mut self, source: &str, entry: Option<&str>) -> Result<()> {
        let file = self.settings.language.file();
        let is_entry = entry.is_some() || self.awaits(source);
        let explanation = match self.settings.language {
            _ if is_entry => self.repl.explain(&mut self.vm, file, source),
            Language::Lox => self.vm.explain_lox(file, source),
            _ => self.vm.explain(file, source),
        };
        let explanation = &explanation?.with_bytecode();
        let reasons = explanation.functions.iter().map(reasons).collect();
        send(&Event::Explanation { explanation, reasons, entry });
        Ok(())
    }

    pub fn serve(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Start(_) | Request::Step(_) => {}
            Request::Run(source) => self.run(&source)?,
            Request::Enter(source) => {
                send(&Event::Entry { text: &source });
                // Running it reports a syntax error.
                _ = self.explain(&source, Some(&source));
                if let Some(text) = &self.evaluate(None, &source)? {
                    send(&Event::Value { text });
                }
            }
            Request::Turn => {
                let wait = self.vm.run_once()?.map(|time| time.as_secs_f64() * 1e3);
                send(&Event::Idle { wait });
            }
            Request::Draw => {
                let picture = look(&mut self.vm, self.picture.as_ref())?;
                send_picture(&self.vm, self.picture.insert(picture), None);
            }
            Request::Collect => collect(&mut self.vm, self.picture.as_ref())?,
            Request::Explain(source) => self.explain(&source, None)?,
        }
        Ok(())
    }
}

fn reasons(function: &Function) -> Vec<String> {
    function.variables.iter().map(|variable| variable.reason.to_string()).collect()
}
