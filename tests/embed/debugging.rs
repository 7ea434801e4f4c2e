//! The stepping engine.

use std::sync::{Arc, Mutex};
use std::time::Duration;
use upvale::debug::{Debugger, LoadedScript, Pause, PauseOnExceptions, Reason, Resume, Storage};
use upvale::{Builder, Context, Limit, Policy, Schedule, Vm};

const COUNTER: &str = "function make(start) {
  let count = start;
  const next = () => {
    count++;
    return count;
  };
  next();
  return next;
}
const next = make(10);
var last = next();
last++;";

const LOX_COUNTER: &str = "fun make(start) {
  var count = start;
  fun next() {
    count = count + 1;
    return count;
  }
  next();
  return next;
}
var next = make(10);
print next();";

type Notes = Arc<Mutex<Vec<String>>>;

/// Sets breakpoints in the first script, and notes what `at_pause` gives.
struct Scripted<F> {
    breakpoints: Vec<(u32, Option<&'static str>)>,
    at_pause: F,
    notes: Notes,
}

impl<F: FnMut(&mut Context, &Pause) -> (String, Resume) + Send + 'static> Debugger for Scripted<F> {
    fn paused(&mut self, vm: &mut Context, pause: &Pause) -> Resume {
        let (note, resume) = (self.at_pause)(vm, pause);
        self.notes.lock().unwrap().push(note);
        resume
    }

    fn loaded(&mut self, vm: &mut Context, script: &LoadedScript) {
        for (line, condition) in self.breakpoints.drain(..) {
            vm.set_breakpoint(script.id, (line, 1), condition).unwrap();
        }
    }
}

fn debugged(
    builder: Builder,
    breakpoints: &[(u32, Option<&'static str>)],
    at_pause: impl FnMut(&mut Context, &Pause) -> (String, Resume) + Send + 'static,
) -> (Vm, Notes) {
    let (mut vm, notes) = (builder.gc_schedule(Schedule::Stress).build(), Notes::default());
    vm.attach_debugger(Scripted {
        breakpoints: breakpoints.into(),
        at_pause,
        notes: notes.clone(),
    });
    (vm, notes)
}

fn line(vm: &mut Context) -> u32 {
    vm.call_frames(1)[0].place.line
}

fn evaluated(vm: &mut Context, frame: usize, text: &str) -> String {
    let value = vm.evaluate_in_frame(frame, text).and_then(|value| vm.wait_for::<f64>(&value));
    value.map_or_else(|error| error.to_string(), |number| number.to_string())
}

/// The lines at which it pauses, from a breakpoint on `first`, going on in each of these ways in turn.
fn lines_visited(source: &str, first: u32, ways: &'static [Resume]) -> String {
    let mut ways = ways.iter().copied();
    let (mut vm, notes) = debugged(Vm::builder(), &[(first, None)], move |vm, _| {
        (line(vm).to_string(), ways.next().unwrap_or(Resume::Continue))
    });
    vm.run("main.js", source).and_then(|()| vm.run_event_loop()).unwrap();
    notes.lock().unwrap().join(" ")
}

#[test]
fn steps_go_into_over_and_out_of_calls() {
    use Resume::{Step, StepOut, StepOver};
    assert_eq!(lines_visited(COUNTER, 10, &[Step; 12]), "10 2 3 7 4 5 8 11 4 5 12");
    assert_eq!(lines_visited(COUNTER, 2, &[StepOver; 9]), "2 3 7 8 11 12");
    assert_eq!(lines_visited(COUNTER, 7, &[Step, StepOut, StepOut]), "7 4 8 11");
    let turns = "for (let i = 0;\ni < 2;\ni++)\nvoid i;";
    assert_eq!(lines_visited(turns, 1, &[Step; 12]), "1 2 4 3 2 4 3 2");
}

#[test]
fn stepping_over_an_await_stays_in_its_call() {
    let source = "async function wait() {\nawait null;\nvoid 3;\n}\nwait();\nvoid 6;";
    assert_eq!(lines_visited(source, 2, &[Resume::StepOver; 2]), "2 3 4");
}

#[test]
fn a_run_can_be_repeated_up_to_any_step_or_line() {
    let (mut vm, notes) = debugged(Vm::builder(), &[], |vm, pause| {
        let place = vm.call_frames(1)[0].place;
        let next = if pause.step == 3 { Resume::RunToLine(place.script, 12) } else { Resume::Stop };
        (format!("{} at {}", pause.step, place.line), next)
    });
    vm.pause_at_step(3);
    assert_eq!(vm.run("main.js", COUNTER).unwrap_err().limit(), Some(Limit::Interrupt));
    assert_eq!(*notes.lock().unwrap(), ["3 at 3", "11 at 12"]);
    assert_eq!(vm.global::<i32>("last").unwrap(), 12);
}

#[test]
fn a_captured_variable_can_be_read_and_changed_under_every_policy() {
    use Storage::{Cell, ClosedUpvalue, Environment, OpenUpvalue};
    let homes = [[Cell; 2], [Cell; 2], [OpenUpvalue, ClosedUpvalue], [Environment; 2]];
    for (policy, [first, second]) in Policy::ALL.into_iter().zip(homes) {
        for is_lox in [false, true] {
            let (builder, printed) = (Vm::builder().closures(policy), Notes::default());
            let sink = printed.clone();
            let builder = builder.console(move |_, line| {
                sink.lock().unwrap().push(line.into());
                Ok(())
            });
            let (mut vm, notes) = debugged(builder, &[(4, None)], |vm, _| {
                let scopes = vm.scopes(0).unwrap();
                let mut all = scopes.iter().flat_map(|scope| &scope.variables);
                let count = all.find(|variable| variable.name == "count").unwrap();
                evaluated(vm, 0, "count = count * 2");
                (format!("{} in {:?}", count.text, count.storage), Resume::Continue)
            });
            match is_lox {
                true => vm.run_lox("main.lox", LOX_COUNTER).unwrap(),
                false => vm.run("main.js", &format!("{COUNTER} console.log(last - 1)")).unwrap(),
            }
            assert_eq!(
                *notes.lock().unwrap(),
                [format!("10 in {first:?}"), format!("21 in {second:?}")]
            );
            assert_eq!(*printed.lock().unwrap(), ["43"]);
        }
    }
}

#[test]
fn a_callers_variables_stay_readable_after_their_last_use() {
    let source = "function inner() { debugger; }
        function outer(unused, kept = { size: 2 }) {
          let result = 1;
          { const hidden = 5; result = inner(); let later; }
          return unused;
        }
        var given = outer.call('self', 7)";
    let (mut vm, notes) = debugged(Vm::builder(), &[], |vm, _| {
        vm.collect().unwrap();
        let scopes = vm.scopes(1).unwrap();
        let show = |it: &upvale::debug::Variable| format!("{}={}", it.name, it.text);
        let shown: Vec<_> = scopes.iter().flat_map(|scope| &scope.variables).map(show).collect();
        let nine = vm.evaluate_in_frame(1, "unused + kept.size").unwrap();
        vm.set_variable(1, 1, "unused", &nine).unwrap();
        assert!(vm.set_variable(1, 0, "hidden", &nine).is_err());
        assert!(evaluated(vm, 1, "later").starts_with("ReferenceError"));
        assert_eq!(evaluated(vm, 1, "this.length"), "4");
        assert!(vm.scopes(3).is_err());
        (shown.join(" "), Resume::Continue)
    });
    vm.run("main.js", source).unwrap();
    let expected = "hidden=5 later=(uninitialised) this=#<String> unused=7 kept=#<Object> result=1";
    assert_eq!(*notes.lock().unwrap(), [expected]);
    assert_eq!(vm.global::<i32>("given").unwrap(), 9);
}

#[test]
fn registers_show_which_upvalues_are_open() {
    let builder = Vm::builder().closures(Policy::Upvalue);
    let (mut vm, notes) = debugged(builder, &[(3, None), (8, None)], |vm, _| {
        let open = vm.registers(0).unwrap().into_iter().filter(|it| it.is_open_upvalue);
        (open.map(|it| it.variable.unwrap() + "=" + &it.text).collect(), Resume::Continue)
    });
    vm.run("main.js", COUNTER).unwrap();
    assert_eq!(*notes.lock().unwrap(), ["", "count=11"]);
}

#[test]
fn a_condition_picks_the_turn() {
    let breakpoints = [(2, Some("i % 4 === 3")), (2, Some("missing.field"))];
    let (mut vm, notes) =
        debugged(Vm::builder(), &breakpoints, |vm, _| (evaluated(vm, 0, "i"), Resume::Continue));
    vm.run("main.js", "for (let i = 0; i < 9; i++)\nvoid i;").unwrap();
    assert_eq!(*notes.lock().unwrap(), ["3", "7"]);
}

#[test]
fn an_exception_pauses_once_where_it_is_thrown() {
    let source =
        "function fail(why) { try {\n[1].forEach(() => { throw why; }); } finally { why = 0; } }
        try { fail(1); } catch {}
        try { null.x; } finally { void 0; }";
    for (caught, expected) in [(true, &["2 true", "4 false"][..]), (false, &["4 false"])] {
        let (mut vm, notes) = debugged(Vm::builder(), &[], |vm, pause| {
            let Reason::Exception { is_caught, .. } = pause.reason else { panic!() };
            assert!(evaluated(vm, 0, "throw new Error('aside')").contains("aside"));
            (format!("{} {is_caught}", line(vm)), Resume::Continue)
        });
        vm.pause_on_exceptions(PauseOnExceptions { caught, uncaught: true });
        let error = vm.run("main.js", source).unwrap_err();
        assert_eq!(error.exception().unwrap().site.as_ref().unwrap().line(), 4);
        assert_eq!(*notes.lock().unwrap(), expected);
    }
}

#[test]
fn a_pause_costs_the_script_no_time_and_no_fuel() {
    let spent = |pause_for: Option<Duration>| {
        let builder = Vm::builder().timeout(Duration::from_millis(900)).fuel(2_000);
        let (mut vm, _) = debugged(builder, &[], move |vm, _| {
            if let Some(time) = pause_for {
                std::thread::sleep(time);
                assert_eq!(evaluated(vm, 0, "for (;;);"), Limit::Fuel.to_string());
                assert_eq!(evaluated(vm, 0, "1 + 1"), "2");
            }
            (String::new(), Resume::Continue)
        });
        vm.run("main.js", "debugger; for (let i = 0; i < 3; i++);").unwrap();
        vm.fuel_spent()
    };
    assert_eq!(spent(Some(Duration::from_secs(1))), spent(None));
}

#[test]
fn a_detached_debugger_hears_nothing() {
    let (mut vm, notes) = debugged(Vm::builder(), &[], |vm, _| {
        vm.detach_debugger();
        (String::new(), Resume::Step)
    });
    vm.run("main.js", "debugger; debugger;").unwrap();
    assert_eq!(notes.lock().unwrap().len(), 1);
}

#[test]
fn old_sources_of_eval_are_dropped() {
    let mut vm = Vm::new();
    vm.attach_debugger(|_: &mut Context, _: &Pause| Resume::Continue);
    vm.run("main.js", "for (let i = 0; i < 40; i++) (0, eval)(' '.repeat(1 << 20));").unwrap();
    let scripts = vm.loaded_scripts();
    assert!(scripts.len() < 30 && scripts[0].name() == "main.js", "{}", scripts.len());
}
