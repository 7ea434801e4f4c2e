//! Finding what is worth compiling, at no cost to code that is not.
//!
//! The interpreter counts nothing. A function that polls keep finding on top is *warm*: its records
//! are hooked, to take a few samples each, and its calls are counted. The functions that it often
//! calls turn warm with it. Further polls and calls make it *hot*, and it then waits its turn.

use super::build::{LONGEST_INLINED, MAX_INLINING_DEPTH, leaves_frame};
use super::graph::{Cause, Reason};
use super::observe::Sample;
use super::profile::{Profile, Quirks};
use super::report::{JitEvent, place};
use super::tier::{Compiled, Tier};
use super::types::Types;
use crate::bytecode::{FunctionKind, Instr, Label};
use crate::heap::{Code, Ctx, Frame, Pc, native};
use crate::interp::{self, Hook, RawHandler};
use std::cell::Cell;
use std::rc::{Rc, Weak};

/// A function is warm once polls have found about this much fuel spent in it. A call from native
/// code, or from code that is nearly hot, stands for a part of that.
const FUEL_TO_WARM: u32 = 8000;
const CALLED: u8 = 8;
const WARM: u8 = 64;
/// Heat is in units of fuel. This is what a call and a side exit each stand for.
const HEAT_OF_CALL: u32 = 4;
const HEAT_OF_EXIT: u32 = 400;
/// The heat that earns a compilation, for each instruction, and the instructions that any is worth.
const HEAT_PER_INSTRUCTION: u32 = 500;
const OVERHEAD: u32 = 40;
/// Only one call in this many is heard of.
const CALLS_PER_COUNT: u8 = 32;
/// A loop is entered in the middle once this many polls have found one call still running.
const POLLS_IN_LOOP: u32 = 3;
/// With two on the thread it never idles, and the rest are chosen as late as can be.
const MAX_PENDING: usize = 2;
/// The side exits after which code is compiled again.
const FAILURES: u32 = 6;
/// Under [`Jit::Eager`](super::Jit), this many calls, turns or side exits are enough.
const EAGERLY: u32 = 2;
const SHORT: u32 = 16;
/// Longer functions and larger frames are left alone.
const MAX_INSTRUCTIONS: usize = 8000;
const MAX_REGISTERS: u16 = 1024;

fn bump(count: &Cell<u32>) -> u32 {
    count.set(count.get().saturating_add(1));
    count.get()
}

impl Tier {
    pub(super) fn hook_into(&self, cx: Ctx<'_>) {
        cx.native.hook.set(interp::hook::<Tier>().address());
        if self.is_eager() {
            cx.native.first_entry.set(interp::hooked_entry::<Tier>());
        }
    }

    /// Notes that a poll has found the interpreter at this instruction, `fuel` after the last.
    pub fn note_poll<'gc>(&self, cx: Ctx<'gc>, code: Code<'gc>, index: Label, fuel: u32) {
        let Some(profile) = self.profile_of(code) else {
            return self.warm(
                cx,
                code,
                (fuel * u32::from(WARM) / FUEL_TO_WARM).min(WARM.into()) as u8,
            );
        };
        let is_stuck = bump(&profile.polls_in_call) >= POLLS_IN_LOOP || profile.calls.get() == 0;
        let entry = profile.loop_around(index).filter(|_| is_stuck).unwrap_or(0);
        self.heat(cx, &profile, fuel, entry);
    }

    /// Notes that native code has had to have the interpreter run `callee`, and has it stop again
    /// after the instruction that the caller stands at.
    pub fn note_interpreted_call<'gc>(
        &self,
        cx: Ctx<'gc>,
        (caller, index): (Code<'gc>, Label),
        callee: Code<'gc>,
    ) {
        self.profile_of(caller).expect("native code has a profile").trap_after(caller, index);
        self.warm(cx, callee, CALLED);
    }

    /// Notes that the leaf of the builtin that the top frame is calling has declined.
    #[cold]
    pub fn note_declined(&self, cx: Ctx<'_>) {
        let frame = cx.stack.top();
        let (Some(profile), index) = (self.profile_of(frame.code()), frame.index()) else {
            return;
        };
        if !profile.site(index).quirks.has(Quirks::DECLINES) {
            profile.site_mut(index).quirks.add_if(Quirks::DECLINES, true);
            profile.note_change(index, self.clock.get());
        }
    }

    /// The handler that runs the instruction at `index` as if it had no hook.
    pub fn plain_handler(&self, code: Code<'_>, index: Label) -> RawHandler {
        self.profile_of(code).expect("a hooked record has a profile").plain_handler(index)
    }

    fn warm<'gc>(&self, cx: Ctx<'gc>, code: Code<'gc>, more: u8) {
        code.native.warmth.set(code.native.warmth.get().saturating_add(more));
        if code.native.warmth.get() < WARM || code.native.profile.get() != 0 || !code.is_linked() {
            return;
        }
        let length = code.function().code.len();
        let is_fit = length <= MAX_INSTRUCTIONS
            && code.registers() <= MAX_REGISTERS
            && !code.function().code.iter().any(|instr| matches!(instr, Instr::Step { .. }));
        if !is_fit || !self.affords(cx, length * Profile::BYTES_PER_INSTRUCTION) {
            return code.native.warmth.set(0);
        }
        let Some(profile) = Profile::new(cx, code, interp::hook::<Tier>()).map(Rc::new) else {
            return;
        };
        if !self.is_eager() {
            super::backend::start_thread();
        }
        self.bytes.set(self.bytes.get() + profile.charge.bytes());
        self.dependencies.add(&[profile.code], &[]);
        let mut profiles = self.profiles.borrow_mut();
        let index = self.vacancies.borrow_mut().pop().unwrap_or_else(|| {
            profiles.push(None);
            profiles.len() as u32 - 1
        });
        profiles[index as usize] = Some(profile.clone());
        code.native.profile.set(index + 1);
        code.native.start.set(code.pc_of(0));
        profile.sample_again(code, 0);
        self.route(cx, &profile);
    }

    /// Has a short callee of a function that is nearly hot take samples too, and its callees in turn.
    fn prepare_to_inline<'gc>(&self, cx: Ctx<'gc>, caller: &Profile, callee: Code<'gc>) {
        let Some(depth) = caller.inlining_depth.get().checked_sub(1) else { return };
        if callee.function().code.len() <= LONGEST_INLINED {
            self.warm(cx, callee, WARM / 2);
            if let Some(profile) = self.profile_of(callee)
                && profile.inlining_depth.get() < depth
            {
                profile.inlining_depth.set(depth);
                profile.sample_again(callee, 4);
            }
        }
    }

    /// Sends a function's calls and turns to its native code, to be counted, or straight on.
    pub(super) fn route(&self, cx: Ctx<'_>, profile: &Profile) {
        let (code, compiled) = (profile.code(cx), profile.compiled.borrow());
        let entry = compiled.get(&0);
        let native = entry.and_then(Option::as_ref).map(|it| it.address());
        code.native.entry.set(native.unwrap_or(native::decline as *const u8));
        code.native.is_compiled.set(native.is_some());
        let is_counted = entry.is_none() && !profile.is_waiting.get() && !is_coroutine(code);
        // The interpreter runs a short function in less time than it takes to get out of the loop.
        let is_worth_leaving = profile.length() > SHORT || profile.has_loops() || self.is_eager();
        let is_hooked =
            is_counted || (native.is_some() && (is_worth_leaving || profile.makes_calls.get()));
        for (place, plain) in code.entry.iter().zip(profile.entry) {
            place.set(if is_hooked { interp::hooked_entry::<Tier>() } else { plain });
        }
        profile.hook_headers(code, |header| {
            compiled.get(&header).map_or(self.is_eager(), Option::is_some)
        });
    }

    /// The heat that a function needs. Each compilation that came to nothing raises it.
    fn threshold(profile: &Profile) -> u32 {
        (HEAT_PER_INSTRUCTION * (profile.length() + OVERHEAD)) << (profile.generation.get() / 3)
    }

    /// Adds heat, and asks for code at `entry` if that makes the function hot and it has none.
    fn heat(&self, cx: Ctx<'_>, profile: &Rc<Profile>, more: u32, entry: Label) {
        profile.heat.set(profile.heat.get().saturating_add(more));
        let is_open = !profile.compiled.borrow().contains_key(&entry);
        if !is_open || (entry == 0 && !profile.site(0).is_reached) {
            return;
        }
        if profile.heat.get() >= Self::threshold(profile) / 4 && profile.inlining_depth.get() == 0 {
            profile.inlining_depth.set(MAX_INLINING_DEPTH as u8);
            profile.sample_again(profile.code(cx), 4);
        }
        // Samples that are spread over time show more than as many in a row.
        if profile.heat.get() >= profile.next_samples.get() {
            profile.next_samples.set(profile.heat.get().saturating_mul(3));
            profile.sample_again(profile.code(cx), 3);
        }
        if profile.heat.get() >= Self::threshold(profile)
            || (self.is_eager() && profile.heat.get() >= EAGERLY)
        {
            self.wish(cx, profile, entry);
        }
    }

    fn wish(&self, cx: Ctx<'_>, profile: &Rc<Profile>, entry: Label) {
        if profile.is_waiting.get() || profile.wish.get() == Some(entry) {
            return;
        }
        let code = profile.code(cx);
        let suspends = |index: Label| {
            let instr = code.function().code[index as usize];
            profile.site(index).is_frequent()
                && leaves_frame(instr)
                && !matches!(instr, Instr::Throw { .. })
        };
        match profile.loop_end(entry) {
            None if is_coroutine(code) => {}
            Some(last) if (entry..=last).any(suspends) => {
                self.abandon(cx, profile, entry, "its loop keeps suspending")
            }
            _ if self.is_eager() => self.compile(cx, code, profile, entry),
            _ => {
                if profile.wish.replace(Some(entry)).is_none() {
                    self.wishes.borrow_mut().push(Rc::downgrade(profile));
                }
            }
        }
    }

    /// Installs what the thread has finished, and gives it the function that will gain the most.
    pub fn schedule(&self, cx: Ctx<'_>) {
        self.install_finished(cx);
        if self.pending.borrow().len() >= MAX_PENDING || self.wishes.borrow().is_empty() {
            return;
        }
        let mut wishes: Vec<_> = self.wishes.take().iter().filter_map(Weak::upgrade).collect();
        wishes.sort_by_key(|it| it.heat.get() / (it.length() + OVERHEAD));
        if let Some(best) = wishes.pop()
            && let Some(entry) = best.wish.take()
        {
            best.heat.set(0);
            self.compile(cx, best.code(cx), &best, entry);
        }
        // The others cool, so that one which is now inlined in its callers is not compiled as well.
        for profile in wishes {
            profile.heat.set(profile.heat.get() / 2);
            if profile.heat.get() < Self::threshold(&profile) / 2 {
                profile.wish.set(None);
            } else {
                self.wishes.borrow_mut().push(Rc::downgrade(&profile));
            }
        }
    }

    /// Adds what the frame is about to work on to the profile. Gives the callee, if there is one.
    fn sample<'gc>(&self, profile: &Profile, sample: Sample<'gc>) -> Option<Code<'gc>> {
        let mut site = profile.site_mut(sample.index);
        let (before, callee) = (site.clone(), sample.add_to(&mut site));
        let has_new_types = profile.is_header(sample.index)
            && sample.add_registers(&mut profile.header_types(sample.index));
        if has_new_types || *site != before {
            profile.note_change(sample.index, self.clock.get());
            if site.operands.iter().any(|&types| Types::NUMBER.is_within(types)) {
                profile.mixes_numbers.set(true);
            }
            site.names().for_each(|bits| self.dependencies.add(&[bits], &[]));
        }
        callee
    }

    /// What a hooked record does before its instruction. Gives its handler, or `None` for native code.
    #[inline(never)]
    fn observe(&self, sample: Sample<'_>) -> Option<RawHandler> {
        let (cx, code, index) = (sample.cx, sample.frame.code(), sample.index);
        let profile = self.profile_of(code).expect("a hooked record has a profile");
        if profile.wants_sample(index) {
            let callee = self.sample(&profile, sample);
            profile.judge(index, self.clock.get());
            profile.count_sample(code, index);
            callee.into_iter().for_each(|callee| self.prepare_to_inline(cx, &profile, callee));
        }
        if profile.is_header(index) && self.is_eager() {
            self.heat(cx, &profile, 1, index);
        }
        let is_native = profile.is_header(index) && self.compiled_at(code, index).is_some();
        (!is_native).then(|| profile.plain_handler(index))
    }

    /// Learns from a side exit, and says whether it was only for a poll.
    pub fn note_exit(&self, cx: Ctx<'_>, compiled: &Compiled, cause: usize) -> bool {
        let Cause { reason, code, index } = compiled.parts().causes[cause];
        if matches!(reason, Reason::Planned | Reason::Poll) || compiled.is_stale() {
            return reason == Reason::Poll;
        }
        let [Some(profile), Some(owner)] =
            [code, compiled.code].map(|it| self.profile_of_bits(cx, it))
        else {
            return false;
        };
        let (code, failures) = (profile.code(cx), bump(&compiled.failures));
        if reason == Reason::Guard {
            profile.suspect(code, index, compiled.built_at, self.clock.get());
        }
        if failures <= FAILURES {
            // What has changed here has often changed for the instructions around it, too.
            profile.sample_again(code, 2);
            owner.sample_again(owner.code(cx), 2);
            let reason =
                if reason == Reason::Guard { "a guess was wrong" } else { "it had never run" };
            let instruction = code.function().code[index as usize].name();
            self.tell(|| JitEvent::Exited {
                place: place(cx, code, Some(index)),
                instruction,
                reason,
            });
        }
        owner.heat.set(owner.heat.get().saturating_add(HEAT_OF_EXIT));
        owner.polls_in_call.set(0);
        let is_hot = failures >= FAILURES && owner.heat.get() >= Self::threshold(&owner);
        if is_hot || (self.is_eager() && failures >= EAGERLY) {
            self.wish(cx, &owner, compiled.entry);
        }
        false
    }
}

fn is_coroutine(code: Code<'_>) -> bool {
    matches!(
        code.kind,
        FunctionKind::Generator | FunctionKind::Async | FunctionKind::AsyncGenerator
    )
}

impl Hook for Tier {
    fn on_call<'gc>(cx: Ctx<'gc>, code: Code<'gc>) {
        let tier = Tier::of(cx);
        let Some(profile) = tier.profile_of(code) else {
            code.entry
                .iter()
                .chain([&code.native.start])
                .for_each(|entry| entry.set(code.pc_of(0)));
            return tier.warm(cx, code, WARM);
        };
        let calls = if tier.is_eager() { 1 } else { CALLS_PER_COUNT };
        code.native.unheard_calls.set(calls - 1);
        profile.polls_in_call.set(0);
        bump(&profile.calls);
        tier.heat(
            cx,
            &profile,
            if tier.is_eager() { 1 } else { u32::from(calls) * HEAT_OF_CALL },
            0,
        );
    }

    #[inline(always)]
    fn before<'gc>(cx: Ctx<'gc>, frame: Frame<'gc>, pc: Pc) -> Option<RawHandler> {
        let (tier, code) = (Tier::of(cx), frame.code());
        let index = code.index_of(pc);
        // Most hooks are there only for native code that may be waiting, and none is.
        let idle = tier.with_profile(code, |profile| profile.idle_handler(index)).flatten();
        idle.or_else(|| tier.observe(Sample { cx, frame, index }))
    }
}
