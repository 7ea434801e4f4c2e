//! Deciding, at each statement and each throw, whether to pause.

use super::breakpoints::{self, Breakpoints};
use super::scripts::{self, Scripts};
use super::{Debugger, Pause, PauseOnExceptions, Reason, Resume, ScriptId, frames};
use crate::bytecode::{FunctionKind, StepKind};
use crate::heap::{CoroutineData, Ctx, Status};
use crate::runtime::{Abort, Allowance, DebugEvent, Handle, Moment, Result, Runtime, Stop};
use crate::{Context, Stream, Value};

const STEPS_PER_POLL: u64 = 256;
/// A debugger hears of no more lines than this from one piece of its own code.
const MAX_UNHEARD_LINES: usize = 10_000;

#[derive(Default)]
pub(super) struct Engine {
    /// It is taken out while it is called.
    debugger: Option<Box<dyn Debugger>>,
    /// Counts attachments and detachments, which a debugger may itself make.
    generation: u64,
    steps: u64,
    pub mode: Mode,
    pub exceptions: PauseOnExceptions,
    pub breakpoints: Breakpoints,
    pub scripts: Scripts,
    /// The lines that the debugger has yet to hear of.
    pub printed: Vec<(Stream, String)>,
}

crate::heap::in_image!(Engine: reset);

/// Where to pause next, besides breakpoints.
#[derive(Clone, Default)]
pub(super) enum Mode {
    #[default]
    Running,
    AtStep(u64),
    /// In a frame that lies no higher in the stack than this.
    Within(usize),
    /// In the async call with this coroutine, wherever it is resumed. If it ends, as `Within`.
    Following(Value, usize),
    /// At this offset in a script.
    At(ScriptId, u32),
}

impl Engine {
    pub fn attach(rt: &mut Runtime, debugger: Box<dyn Debugger>) {
        Self::replace(rt, Some(debugger));
    }

    pub fn detach(rt: &mut Runtime) {
        Self::replace(rt, None);
    }

    fn replace(rt: &mut Runtime, debugger: Option<Box<dyn Debugger>>) {
        rt.settings.is_debugged = debugger.is_some();
        rt.debugging.hook = if debugger.is_some() { Some(hook) } else { None };
        let engine = rt.data::<Engine>();
        *engine = Engine { debugger, generation: engine.generation + 1, ..Engine::default() };
    }
}

fn hook(rt: &mut Runtime, event: DebugEvent<'_>) -> Result<()> {
    let engine = rt.data::<Engine>();
    if let DebugEvent::Printed(stream, line) = event
        && engine.printed.len() < MAX_UNHEARD_LINES
    {
        engine.printed.push((stream, line.to_owned()));
    }
    if engine.debugger.is_none() {
        return Ok(());
    }
    match event {
        DebugEvent::Step(StepKind::Catch) => Ok(()),
        DebugEvent::Step(StepKind::Load) => {
            let Some(script) = scripts::load_running(rt) else { return Ok(()) };
            call_debugger(rt, |debugger, vm| debugger.loaded(vm, &script))
        }
        DebugEvent::Step(kind) => reach_statement(rt, kind),
        DebugEvent::Threw(exception) => see_throw(rt, exception),
        DebugEvent::Printed(..) => call_debugger(rt, |_, _| {}),
        DebugEvent::Idle => call_debugger(rt, |debugger, vm| debugger.poll(vm)),
    }
}

/// Fails if the script has been stopped meanwhile.
fn call_debugger(
    rt: &mut Runtime,
    call: impl FnOnce(&mut dyn Debugger, &mut Context),
) -> Result<()> {
    let engine = rt.data::<Engine>();
    let (Some(mut debugger), generation) = (engine.debugger.take(), engine.generation) else {
        return Ok(());
    };
    rt.aside(Allowance::Unlimited, |rt| {
        let vm = Context::of(rt);
        call(&mut *debugger, vm);
        for (stream, line) in vm.take_printed() {
            debugger.printed(vm, stream, &line);
        }
    });
    let engine = rt.data::<Engine>();
    if engine.generation == generation {
        engine.debugger = Some(debugger);
    }
    if rt.limits.stop.is_some() { Err(Abort) } else { Ok(()) }
}

fn reach_statement(rt: &mut Runtime, kind: StepKind) -> Result<()> {
    let engine = rt.data::<Engine>();
    engine.steps += 1;
    if engine.steps % STEPS_PER_POLL == 1 {
        call_debugger(rt, |debugger, vm| debugger.poll(vm))?;
    }
    let mut hit = breakpoints::at_top_frame(rt);
    if hit.iter().any(|it| it.condition.is_some()) {
        call_debugger(rt, |_, vm| hit.retain(|breakpoint| breakpoint.holds(vm)))?;
    }
    let reason = match kind {
        _ if !hit.is_empty() => Reason::Breakpoints(hit.iter().map(|it| it.id).collect()),
        StepKind::Debugger => Reason::Statement,
        _ if has_arrived(rt) => Reason::Step,
        _ => return Ok(()),
    };
    pause(rt, reason)
}

fn has_arrived(rt: &mut Runtime) -> bool {
    let engine = rt.data::<Engine>();
    let steps = engine.steps;
    match engine.mode.clone() {
        Mode::Running => false,
        Mode::AtStep(step) => steps >= step,
        Mode::Within(height) => rt.enter(stack_height) <= height,
        Mode::Following(coroutine, height) => coroutine.handle(rt).is_ok_and(|coroutine| {
            rt.enter(|cx| {
                let followed = cx.value(coroutine);
                let status = followed.as_node::<CoroutineData>().map(|it| it.status());
                frames::top_coroutine(cx) == Some(followed)
                    || status == Some(Status::Finished) && stack_height(cx) <= height
            })
        }),
        Mode::At(script, offset) => scripts::place_of_top_frame(rt) == Some((script, offset)),
    }
}

fn stack_height(cx: Ctx<'_>) -> usize {
    cx.stack.words_below_top()
}

fn see_throw(rt: &mut Runtime, exception: Handle) -> Result<()> {
    let wanted = rt.data::<Engine>().exceptions;
    if wanted == PauseOnExceptions::default() {
        return Ok(());
    }
    let is_caught = rt.enter(frames::will_catch);
    if if is_caught { wanted.caught } else { wanted.uncaught } {
        let value = Value::new(rt, exception);
        return pause(rt, Reason::Exception { value, is_caught });
    }
    Ok(())
}

fn pause(rt: &mut Runtime, reason: Reason) -> Result<()> {
    let engine = rt.data::<Engine>();
    engine.mode = Mode::Running;
    let (pause, mut resume) = (Pause { reason, step: engine.steps }, Resume::Continue);
    call_debugger(rt, |debugger, vm| resume = debugger.paused(vm, &pause))?;
    rt.tell_sampler(Moment::Waited);
    let height = rt.enter(stack_height);
    let mode = match resume {
        // The debugger may have asked for a later pause.
        Resume::Continue => return Ok(()),
        Resume::Stop => return Err(rt.stop(Stop::Interrupt)),
        Resume::Step => Mode::AtStep(0),
        Resume::StepOut => Mode::Within(height - 1),
        Resume::StepOver => match rt.enter(async_call_on_top) {
            Some(coroutine) => Mode::Following(Value::new(rt, coroutine), height),
            None => Mode::Within(height),
        },
        Resume::RunToLine(script, line) => run_to(rt, script, line, 1),
        Resume::RunTo(place) => run_to(rt, place.script, place.line, place.column),
    };
    rt.data::<Engine>().mode = mode;
    Ok(())
}

fn run_to(rt: &mut Runtime, script: ScriptId, line: u32, column: u32) -> Mode {
    let stop = rt.data::<Engine>().scripts.get(script).and_then(|it| it.stop_from(line, column));
    stop.map_or(Mode::Running, |offset| Mode::At(script, offset))
}

fn async_call_on_top(cx: Ctx<'_>) -> Option<Handle> {
    let (code, _) = frames::top_position(cx)?;
    frames::top_coroutine(cx).filter(|_| code.kind == FunctionKind::Async).map(|it| cx.root(it))
}
