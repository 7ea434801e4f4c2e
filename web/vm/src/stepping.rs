//! Stepping, by running the program again.
//!
//! A worker cannot wait for the page in the middle of a call. So each step starts a seeded VM, which
//! does the same on every run, and takes it to the pause that the page wants. Stepping back is then
//! the same as stepping on.

use crate::host::send;
use crate::protocol::{Action, Deed, Event, Journey, Language, Move, Settings};
use crate::session::{self, Session, report};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use upvale::debug::{Debugger, Pause, Resume};
use upvale::memory::Picture;
use upvale::{Context, Result, Vm};

/// What the debugger leaves for the session.
#[derive(Default)]
struct Findings {
    picture: Option<Picture>,
    has_paused: bool,
}

struct Traveller {
    settings: Settings,
    from: u64,
    onward: Option<Move>,
    deeds: VecDeque<Deed>,
    findings: Arc<Mutex<Findings>>,
}

/// If the program ends before the pause, the REPL can go on in the session that this gives.
pub fn travel(settings: Settings, Journey { source, from, onward, deeds }: Journey) -> Session {
    let mut session = Session::new(settings, Vm::builder().seed(0));
    let findings = Arc::<Mutex<Findings>>::default();
    let traveller = Traveller { settings, from, onward, deeds, findings: findings.clone() };
    let first_stop = traveller.next_stop();
    session.vm.attach_debugger(traveller);
    session.vm.pause_at_step(first_stop);
    let outcome = session.run(&source).and_then(|()| session.vm.run_event_loop());
    session.vm.detach_debugger();
    let Findings { picture, has_paused } =
        std::mem::take(&mut *findings.lock().expect("a panic aborts"));
    if !has_paused {
        outcome.unwrap_or_else(|error| report(&error, settings));
        let last = session::look(&mut session.vm, picture.as_ref()).ok();
        last.iter().for_each(|last| session::send_picture(&session.vm, last, picture.as_ref()));
        session.picture = last;
        send(&Event::Ended);
    }
    session
}

impl Traveller {
    /// The picture one step before the last stop shows what that step has changed.
    fn next_stop(&self) -> u64 {
        let last = self.from - u64::from(self.onward.is_none() && self.from > 1);
        self.deeds.front().map_or(last, |deed| deed.step.min(last))
    }

    fn act(&self, vm: &mut Context, action: &Action, shown: Option<&Picture>) -> Result<()> {
        let Action::Enter(text) = action else { return session::collect(vm, shown) };
        send(&Event::Entry { text });
        let value = vm.evaluate_in_frame(0, text)?;
        let text = vm.inspect(&value)?;
        let is_nil =
            self.settings.language == Language::Lox && ["null", "undefined"].contains(&&*text);
        send(&Event::Value { text: if is_nil { "nil" } else { &text } });
        Ok(())
    }

    fn go_on(&mut self, vm: &mut Context, step: u64, findings: &mut Findings) -> Result<Resume> {
        if step < self.next_stop() {
            // A `debugger` statement on the way.
            vm.pause_at_step(self.next_stop());
            return Ok(Resume::Continue);
        }
        let mut before = findings.picture.take();
        let mut picture = session::look(vm, before.as_ref())?;
        while let Some(deed) = self.deeds.pop_front_if(|deed| deed.step <= step) {
            if let Err(error) = self.act(vm, &deed.action, Some(&picture)) {
                report(&error, self.settings);
            }
            let after = session::look(vm, Some(&picture))?;
            before = Some(std::mem::replace(&mut picture, after));
        }
        let frame = vm.call_frames(1).pop();
        let resume = match self.onward.take_if(|_| step >= self.from) {
            _ if step < self.from => {
                vm.pause_at_step(self.next_stop().max(step + 1));
                Resume::Continue
            }
            Some(Move::Into) => Resume::Step,
            Some(Move::Over) => Resume::StepOver,
            Some(Move::ToLine(line)) => {
                let (scripts, file) = (vm.loaded_scripts(), self.settings.language.file());
                let main = scripts.iter().find(|script| script.name() == file);
                main.map_or(Resume::Continue, |main| Resume::RunToLine(main.id, line))
            }
            None => {
                session::send_picture(vm, &picture, before.as_ref());
                let script = frame.as_ref().and_then(|it| vm.loaded_script(it.place.script));
                let is_in_editor =
                    script.is_some_and(|it| it.name() == self.settings.language.file());
                let line = frame.filter(|_| is_in_editor).map(|frame| frame.place.line);
                send(&Event::Paused { step, line });
                findings.has_paused = true;
                Resume::Stop
            }
        };
        findings.picture = Some(picture);
        Ok(resume)
    }
}

impl Debugger for Traveller {
    fn paused(&mut self, vm: &mut Context, pause: &Pause) -> Resume {
        let findings = self.findings.clone();
        let resume = self.go_on(vm, pause.step, &mut findings.lock().expect("a panic aborts"));
        resume.unwrap_or(Resume::Stop)
    }
}
