//! Two VMs, their tasks and the host's handles, with the steps that are left.

use crate::calls::{self, Call};
use crate::host::{self, Planted, Settings};
use arbitrary::Arbitrary;
use futures_util::FutureExt;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use upvale::{Context, Error, Resolver, Result, Script, Task, Value, Vm};

const MAX_STEPS: usize = 40;

#[derive(Arbitrary, Debug)]
pub enum Step {
    /// On the VM that called `step()`, or else on the first.
    Here(Call),
    First(Action),
    Second(Action),
}

/// What the owner of a VM can do. It is skipped while that VM is running.
#[derive(Arbitrary, Debug)]
pub enum Action {
    Call(Call),
    Start(Call),
    Resume(u8),
    StopTask,
    RunAsync,
    VisitAnotherThread,
    Replace(Settings),
    /// Goes on in a VM that is spawned from its image, if it can have one.
    Respawn,
}

#[derive(Default)]
enum Place {
    #[default]
    Empty,
    Idle(usize, Vm),
    Paused(usize, Task<()>),
    Running,
}

#[derive(Clone)]
pub struct Held {
    pub value: Value,
    /// The serial number of its VM.
    pub vm: usize,
    /// Its property `tag`, if it has a known one.
    pub tag: Option<u32>,
}

impl Default for Held {
    fn default() -> Self {
        Held { value: Value::NULL, vm: 0, tag: None }
    }
}

#[derive(Default)]
pub struct World {
    /// The next is the last.
    steps: Vec<Step>,
    places: [Place; 2],
    vms_made: usize,
    /// The serial number of the VM that is running.
    pub current: usize,
    pub held: Vec<Held>,
    pub script: Option<Script>,
    pub resolvers: VecDeque<Resolver>,
    /// Whether a call has waited for the host.
    pub has_blocked: bool,
    pub tokens: Arc<()>,
}

thread_local! {
    static WORLD: RefCell<World> = RefCell::default();
}

pub fn with<R>(work: impl FnOnce(&mut World) -> R) -> R {
    WORLD.with_borrow_mut(work)
}

pub fn run(mut steps: Vec<Step>) {
    steps.truncate(MAX_STEPS);
    steps.reverse();
    WORLD.set(World { steps, held: vec![Held::default()], ..World::default() });
    while let Some(step) = with(|world| world.steps.pop()) {
        _ = step.take(None);
    }
    // A task that is stopped still runs host code, which needs the world.
    (0..2).for_each(|place| act(place, Action::StopTask));
    let mut vms = with(|world| mem::take(&mut world.places)).map(|place| match place {
        Place::Idle(serial, vm) => Some(recovered(serial, vm)),
        _ => None,
    });
    let tokens = WORLD.take().tokens;
    for vm in vms.iter_mut().flatten() {
        vm.take_stop_snapshot();
        vm.collect().unwrap();
    }
    let outlived = Arc::strong_count(&tokens) - 1;
    assert_eq!(outlived, 0, "host objects outlived their handles and a collection");
}

/// Whatever has happened, the VM works once its limits are lifted, and no handle has gone stale.
fn recovered(serial: usize, mut vm: Vm) -> Vm {
    vm.set_fuel(None);
    vm.set_max_memory(usize::MAX);
    vm.interrupt_handle().withdraw();
    vm.cancel_pending().unwrap();
    assert_eq!(vm.eval::<i32>("kept = null, 42").unwrap(), 42);
    with(|world| world.current = serial);
    with(|world| world.held.clone()).iter().for_each(|held| calls::read_tag(&mut vm, held));
    vm
}

/// The host function `step`. It swallows errors, as a careless host would.
pub fn step_inside(vm: &mut Context) -> Result<()> {
    if let Some(step) = with(|world| world.steps.pop()) {
        _ = step.take(Some(vm));
    }
    Ok(())
}

impl Step {
    fn take(self, vm: Option<&mut Context>) -> Result<()> {
        match (self, vm) {
            (Step::Here(call), Some(vm)) => return make(call, vm),
            (Step::Here(call), None) => act(0, Action::Call(call)),
            (Step::First(action), _) => act(0, action),
            (Step::Second(action), _) => act(1, action),
        }
        Ok(())
    }
}

fn make(call: Call, vm: &mut Context) -> Result<()> {
    call.make(vm).inspect_err(|error| assert!(!matches!(error, Error::Poisoned)))
}

/// Gives nothing if a host function panicked.
fn guarded<R>(work: impl FnOnce() -> R) -> Option<R> {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    outcome.map_err(|panic| assert!(panic.is::<Planted>(), "an unplanned panic")).ok()
}

fn new_vm(settings: Settings) -> Place {
    with(|world| {
        world.vms_made += 1;
        Place::Idle(world.vms_made, host::new_vm(settings, &world.tokens))
    })
}

fn act(index: usize, action: Action) {
    let place = match with(|world| mem::replace(&mut world.places[index], Place::Running)) {
        Place::Running => return,
        Place::Empty if matches!(action, Action::StopTask | Action::Replace(_)) => Place::Empty,
        Place::Empty => new_vm(Settings::default()),
        place => place,
    };
    let outer = with(|world| match place {
        Place::Idle(serial, _) | Place::Paused(serial, _) => {
            mem::replace(&mut world.current, serial)
        }
        _ => world.current,
    });
    // A panic that leaves a task takes its VM with it.
    let place = guarded(|| advance(place, action)).unwrap_or_default();
    with(|world| (world.places[index], world.current) = (place, outer));
}

fn advance(mut place: Place, action: Action) -> Place {
    match (action, &mut place) {
        (Action::Replace(settings), _) => return new_vm(settings),
        (Action::Call(call), Place::Idle(_, vm)) => _ = guarded(|| make(call, vm)),
        (Action::Respawn, Place::Idle(_, vm)) => {
            if let Ok(image) = vm.image() {
                let serial = with(|world| {
                    world.vms_made += 1;
                    world.vms_made
                });
                return Place::Idle(serial, image.spawn());
            }
        }
        (Action::RunAsync, Place::Idle(_, vm)) => _ = guarded(|| vm.run_async().now_or_never()),
        (Action::VisitAnotherThread, Place::Idle(_, vm)) => std::thread::scope(|scope| {
            let visit = || calls::expect(vm.eval::<i32>("gc(), [42].map(n => n)[0]"), 42);
            // The scope alone does not wait for thread-locals to be dropped, which looks like a leak.
            scope.spawn(visit).join().unwrap();
        }),
        (Action::Start(call), Place::Idle(..)) => {
            let Place::Idle(serial, vm) = place else { unreachable!() };
            return Place::Paused(serial, vm.start(|vm| make(call, vm)));
        }
        (Action::StopTask, _) => return without_task(place),
        (action, Place::Paused(_, task)) => {
            let fuel = if let Action::Resume(fuel) = action { fuel.into() } else { 1 };
            if task.resume(fuel).is_ready() {
                return without_task(place);
            }
        }
        _ => {}
    }
    place
}

fn without_task(place: Place) -> Place {
    match place {
        Place::Paused(serial, task) => Place::Idle(serial, task.into_vm()),
        place => place,
    }
}
