//! One VM, and each request done in it.

use crate::host::send;
use crate::protocol::{Event, Failure, Language, Request, Settings};
use upvale::explain::Function;
use upvale::memory::Picture;
use upvale::repl::{self, Repl};
use upvale::{Error, Result, Stream, Vm};

pub struct Session {
    settings: Settings,
    vm: Vm,
    repl: Repl,
    /// The last picture, whose figures may since have become garbage.
    picture: Option<Picture>,
}

pub fn serve(session: &mut Option<Session>, request: Request) {
    if let Request::Start(settings) = request {
        *session = Some(Session::new(settings));
    } else if let Some(session) = session
        && let Err(error) = session.serve(request)
    {
        report(&error, session.settings);
    }
}

fn report(error: &Error, settings: Settings) {
    send(&Event::Failure(Failure::new(error, settings)));
}

impl Session {
    fn new(settings: Settings) -> Self {
        // Nothing waits on a worker's pauses, and whole cycles are faster.
        let builder = Vm::builder().pause_target(None).shell_globals().console(|stream, text| {
            send(&Event::Line { text, is_error: stream == Stream::Error });
            Ok(())
        });
        let vm = builder.closures(settings.policy).max_memory(settings.max_memory).build();
        let repl = Repl::new(match settings.language {
            Language::JavaScript => repl::Language::JavaScript,
            Language::Lox => repl::Language::Lox,
        });
        Session { settings, vm, repl, picture: None }
    }

    fn serve(&mut self, request: Request) -> Result<()> {
        let (vm, settings) = (&mut self.vm, self.settings);
        match (request, settings.language) {
            (Request::Start(_), _) => {}
            (Request::Run(source), Language::JavaScript) => {
                _ = vm.start_program("main.js", &source)?
            }
            (Request::Run(source), Language::Lox) => vm.run_lox("main.lox", &source)?,
            (Request::Enter(source), _) => {
                let go_on = |error| {
                    report(&error, settings);
                    Ok(())
                };
                if let Some(text) = &self.repl.eval_with(vm, None, &source, go_on)? {
                    send(&Event::Value { text });
                }
            }
            (Request::Turn, _) => {
                send(&Event::Idle { wait: vm.run_once()?.map(|time| time.as_secs_f64() * 1e3) });
            }
            (Request::Draw, _) => {
                let picture = &*self.picture.insert(vm.heap_picture(self.picture.as_ref())?);
                let stats = vm.stats();
                send(&Event::Heap { picture, bytes: stats.bytes, objects: stats.objects });
            }
            (Request::Collect, _) => {
                let before = vm.stats();
                vm.collect()?;
                let after = vm.stats();
                let bytes = before.bytes.saturating_sub(after.bytes);
                send(&Event::Collected { bytes, objects: before.objects - after.objects });
            }
            (Request::Explain(source), language) => {
                let explanation = &match language {
                    Language::JavaScript => vm.explain("main.js", &source),
                    Language::Lox => vm.explain_lox("main.lox", &source),
                }?
                .with_bytecode();
                let reasons = explanation.functions.iter().map(reasons).collect();
                send(&Event::Explanation { explanation, reasons });
            }
        }
        Ok(())
    }
}

fn reasons(function: &Function) -> Vec<String> {
    function.variables.iter().map(|variable| variable.reason.to_string()).collect()
}
