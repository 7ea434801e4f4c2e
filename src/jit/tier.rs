//! One VM's native tier: its profiles, and the life of each compilation.

use super::abi::Hooks;
use super::backend::{self, MachineCode, Reply};
use super::dependencies::Dependencies;
use super::exit::Exit;
use super::graph::Cause;
use super::lower::Job;
use super::profile::Profile;
use super::report::{JitEvent, place};
use super::{build, plan};
use crate::bytecode::Label;
use crate::heap::{Charge, Code, Ctx, Object};
use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

/// The most that profiles and code may take: this much, and this share of the memory limit.
const MAX_BYTES: usize = 256 << 20;
const SHARE_OF_LIMIT: usize = 8;

/// A function that has been compiled this often is left to the interpreter.
const MAX_GENERATIONS: u32 = 24;
const PAGE_BYTES: usize = 4096;

/// When scripts are compiled to machine code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Jit {
    /// Once they are hot, on a background thread.
    #[default]
    On,
    /// Never.
    Off,
    /// Almost at once, on the script's own thread, and the same on every run. It is for testing.
    Eager,
}

pub type Listener = Arc<dyn Fn(&JitEvent) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Options {
    pub mode: Jit,
    pub listener: Option<Listener>,
}

/// One compilation. Its address is in its machine code, so it outlives every frame that runs it.
#[derive(Default)]
pub struct Compiled {
    /// Set once it must not run on. Running code looks after each call out.
    pub(super) is_stale: Cell<bool>,
    /// The bits of its `Code`, and the instruction that it is entered at.
    pub(super) code: u64,
    pub(super) entry: Label,
    pub(super) built_at: u32,
    pub(super) parts: OnceCell<Parts>,
    pub(super) reply: Arc<Reply>,
    /// How often it has left for a reason that compiling again could remove.
    pub(super) failures: Cell<u32>,
    pub(super) charge: Charge,
}

pub(super) struct Parts {
    pub exits: Box<[Exit]>,
    pub causes: Box<[Cause]>,
    pub doubles: Box<[u64]>,
    pub words: usize,
    pub mentioned: Box<[u64]>,
    pub watched: Box<[usize]>,
    pub place: String,
    pub callees: Vec<(String, Option<&'static str>)>,
}

impl Compiled {
    pub(super) fn parts(&self) -> &Parts {
        self.parts.get().expect("only a finished graph is listed")
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale.get()
    }

    pub fn exit(&self, number: usize) -> &Exit {
        &self.parts().exits[number]
    }

    /// The room that it needs on the VM's stack.
    pub fn words(&self) -> usize {
        self.parts().words
    }

    pub fn address(&self) -> *const u8 {
        self.reply
            .get()
            .and_then(|it| it.as_ref().ok())
            .map_or(std::ptr::null(), |it| it.pages.as_ptr())
    }
}

pub struct Tier {
    pub(super) options: Options,
    hooks: &'static Hooks,
    /// Whether one poll may serve several calls. Under a schedule for testing each has its own.
    pub shares_polls: Cell<bool>,
    /// Indexed by [`NativeCode::profile`](crate::heap::NativeCode), which counts from 1.
    pub(super) profiles: RefCell<Vec<Option<Rc<Profile>>>>,
    pub(super) vacancies: RefCell<Vec<u32>>,
    /// Every compilation that is under way, installed, or perhaps still running.
    pub(super) compilations: RefCell<Vec<Rc<Compiled>>>,
    pub(super) pending: RefCell<Vec<Rc<Compiled>>>,
    /// The functions that are waiting for their turn on the thread.
    pub(super) wishes: RefCell<Vec<Weak<Profile>>>,
    pub(super) dependencies: Dependencies,
    /// Goes up with each compilation.
    pub(super) clock: Cell<u32>,
    pub(super) bytes: Cell<usize>,
}

impl Tier {
    /// The VM's tier, which is made on first use.
    pub fn start<'gc>(cx: Ctx<'gc>, options: &Options, hooks: &'static Hooks) -> &'gc Tier {
        let make = || {
            let tier = Tier {
                options: options.clone(),
                hooks,
                shares_polls: Cell::new(true),
                profiles: RefCell::default(),
                vacancies: RefCell::default(),
                compilations: RefCell::default(),
                pending: RefCell::default(),
                wishes: RefCell::default(),
                dependencies: Dependencies::default(),
                clock: Cell::new(0),
                bytes: Cell::new(0),
            };
            tier.hook_into(cx);
            Box::new(tier) as _
        };
        cx.native.dependents.get_or_init(make);
        Tier::of(cx)
    }

    /// The tier of a VM that has started one.
    #[inline]
    pub fn of(cx: Ctx<'_>) -> &Tier {
        let tier = cx.state().native.dependents.get().map(|it| &**it as &dyn Any);
        tier.and_then(<dyn Any>::downcast_ref).expect("only a tier hooks records")
    }

    pub(super) fn is_eager(&self) -> bool {
        self.options.mode == Jit::Eager
    }

    pub(super) fn can_round(&self) -> bool {
        backend::can_round()
    }

    pub(super) fn tell(&self, event: impl FnOnce() -> JitEvent) {
        self.options.listener.iter().zip([event]).for_each(|(listener, event)| listener(&event()));
    }

    #[inline]
    pub(super) fn profile_of(&self, code: Code<'_>) -> Option<Rc<Profile>> {
        self.with_profile(code, Rc::clone)
    }

    #[inline]
    pub(super) fn with_profile<T>(
        &self,
        code: Code<'_>,
        read: impl FnOnce(&Rc<Profile>) -> T,
    ) -> Option<T> {
        self.profiles
            .borrow()
            .get(code.native.profile.get().checked_sub(1)? as usize)?
            .as_ref()
            .map(read)
    }

    pub(super) fn allowance(cx: Ctx<'_>) -> usize {
        MAX_BYTES.min(cx.meter.limit.get() / SHARE_OF_LIMIT)
    }

    pub(super) fn affords(&self, cx: Ctx<'_>, bytes: usize) -> bool {
        self.bytes.get() + bytes <= Self::allowance(cx)
    }

    /// The code for a frame of `code` that stands at `index`.
    pub fn compiled_at(&self, code: Code<'_>, index: Label) -> Option<Rc<Compiled>> {
        self.profile_of(code)?.compiled.borrow().get(&index)?.clone()
    }

    /// Starts to compile. Any code that the entry has goes on running until that is done.
    #[cold]
    pub(super) fn compile<'gc>(
        &self,
        cx: Ctx<'gc>,
        code: Code<'gc>,
        profile: &Rc<Profile>,
        entry: Label,
    ) {
        if profile.is_waiting.get() {
            return;
        }
        // Building costs no fuel, so many could otherwise pass between two looks at the clock.
        cx.meter.request_poll();
        profile.generation.set(profile.generation.get() + 1);
        self.clock.set(self.clock.get() + 1);
        let compiled = Rc::new(Compiled {
            code: profile.code,
            entry,
            built_at: self.clock.get(),
            ..Compiled::default()
        });
        let stale_flag = compiled.is_stale.as_ptr().expose_provenance();
        let built = match () {
            _ if profile.generation.get() > MAX_GENERATIONS => {
                Err("it has been compiled too often")
            }
            _ if !self.affords(cx, PAGE_BYTES) => Err("there is no memory for more code"),
            _ => build::build(cx, self, (code, profile), entry, stale_flag),
        };
        let outcome = match built {
            Ok(outcome) => outcome,
            Err(reason) => return self.abandon(cx, profile, entry, reason),
        };
        let (plan, exits) = plan::plan(&outcome.graph);
        profile.size.set(outcome.graph.nodes.len());
        profile.makes_calls.set(!outcome.callees.is_empty());
        let is_told = self.options.listener.is_some();
        let mut callees: Vec<_> = outcome
            .callees
            .iter()
            .filter(|_| is_told)
            .map(|&(code, why)| (place(cx, code, None), why))
            .collect();
        callees.sort();
        callees.dedup();
        let parts = compiled.parts.get_or_init(|| Parts {
            exits: exits.into(),
            causes: outcome.graph.causes.clone().into(),
            doubles: plan.doubles.clone().into(),
            words: outcome.graph.words,
            mentioned: outcome.mentioned.into(),
            watched: outcome.watched.iter().copied().map(Object::address).collect(),
            place: if is_told {
                place(cx, code, Some(entry).filter(|&it| it > 0))
            } else {
                String::new()
            },
            callees,
        });
        self.dependencies.add(&parts.mentioned, &outcome.watched);
        outcome
            .steps
            .iter()
            .for_each(|(profile, index)| profile.trap_after(profile.code(cx), *index));
        let tables = parts.exits.iter().map(Exit::bytes).sum::<usize>()
            + size_of_val(&*parts.causes)
            + 8 * (parts.mentioned.len() + parts.doubles.len());
        self.charge(cx, &compiled.charge, size_of::<Compiled>() + tables);

        let (graph, hooks, doubles) =
            (outcome.graph, self.hooks, parts.doubles.as_ptr().expose_provenance());
        let job = Job {
            graph,
            plan,
            hooks,
            compiled: Rc::as_ptr(&compiled).expose_provenance(),
            stale_flag,
            doubles,
        };
        profile.is_waiting.set(true);
        self.compilations.borrow_mut().push(compiled.clone());
        self.pending.borrow_mut().push(compiled.clone());
        self.route(cx, profile);
        if self.is_eager() {
            compiled.reply.get_or_init(|| backend::compile(&job));
            self.install_finished(cx);
        } else {
            backend::submit(job, &compiled.reply);
        }
    }

    pub(super) fn charge(&self, cx: Ctx<'_>, charge: &Charge, more: usize) {
        charge.set(&cx.meter, charge.bytes() + more);
        self.bytes.set(self.bytes.get() + more);
    }

    pub(super) fn abandon(
        &self,
        cx: Ctx<'_>,
        profile: &Profile,
        entry: Label,
        reason: &'static str,
    ) {
        self.tell(|| JitEvent::Abandoned {
            place: place(cx, profile.code(cx), Some(entry).filter(|&it| it > 0)),
            reason,
        });
        if let Some(Some(old)) = profile.compiled.borrow_mut().insert(entry, None) {
            old.is_stale.set(true);
        }
        self.route(cx, profile);
    }

    /// Puts to use what the thread has finished.
    pub(super) fn install_finished(&self, cx: Ctx<'_>) {
        let finished: Vec<_> =
            self.pending.borrow_mut().extract_if(.., |it| it.reply.get().is_some()).collect();
        for compiled in finished {
            let Some(profile) = self.profile_of_bits(cx, compiled.code) else { continue };
            profile.is_waiting.set(false);
            match compiled.reply.get() {
                Some(Ok(code)) => self.install(cx, &profile, &compiled, code),
                Some(Err(reason)) => {
                    compiled.is_stale.set(true);
                    self.abandon(cx, &profile, compiled.entry, reason);
                }
                None => {}
            }
        }
    }

    fn install(&self, cx: Ctx<'_>, profile: &Profile, compiled: &Rc<Compiled>, code: &MachineCode) {
        self.charge(cx, &compiled.charge, code.pages.len().next_multiple_of(PAGE_BYTES));
        self.tell(|| {
            let Parts { place, callees, .. } = compiled.parts();
            let (start, time) = (code.pages.as_ptr().addr(), code.time);
            JitEvent::Compiled {
                place: place.clone(),
                addresses: start..start + code.pages.len(),
                time,
                callees: callees.clone(),
            }
        });
        if let Some(Some(old)) =
            profile.compiled.borrow_mut().insert(compiled.entry, Some(compiled.clone()))
        {
            old.is_stale.set(true);
        }
        self.route(cx, profile);
    }

    /// Stops the use of code that is no longer right. Its function may get hot again.
    pub(super) fn drop_code(&self, cx: Ctx<'_>, compiled: &Rc<Compiled>, reason: &'static str) {
        if compiled.is_stale.replace(true) {
            return;
        }
        self.tell(|| JitEvent::Dropped { place: compiled.parts().place.clone(), reason });
        let was_pending =
            self.pending.borrow_mut().extract_if(.., |it| Rc::ptr_eq(it, compiled)).count() > 0;
        let Some(profile) = self.profile_of_bits(cx, compiled.code) else { return };
        if was_pending {
            profile.is_waiting.set(false);
        } else {
            profile.compiled.borrow_mut().remove(&compiled.entry);
        }
        profile.heat.set(0);
        self.route(cx, &profile);
    }
}
