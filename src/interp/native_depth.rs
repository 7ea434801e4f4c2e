//! Bounds the native stack that handlers use, whether or not their last calls are jumps.
//!
//! Stable Rust promises no tail call, and a host's flags can turn any of them into a real call. So
//! every call, return, backward jump and `cold` path compares the stack pointer with a floor, and
//! below it returns to the loop, which drops all the handlers' frames. In code with none of those,
//! the linker puts a [`DepthCheck`] on every path of [`LONGEST_RUN`] instructions.

use super::dispatch::*;
use crate::bytecode::{self, Function};
use crate::heap::Ctx;

/// How far below the loop's own frame the floor lies.
const ALLOWANCE: usize = 32 << 10;
/// With the allowance, this leaves each instruction 7 KiB of what `native_stack` keeps free.
const LONGEST_RUN: u8 = 64;

/// Taking the address of a local would itself prevent a tail call.
#[inline(always)]
fn stack_pointer() -> usize {
    #[cfg(tail_calls)]
    unsafe {
        let pointer;
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags));
        pointer
    }
    #[cfg(not(tail_calls))]
    usize::MAX
}

#[inline(always)]
pub fn set_floor(cx: Ctx<'_>) {
    if cfg!(tail_calls) {
        cx.native_floor.set(stack_pointer() - ALLOWANCE);
    }
}

impl At<'_> {
    /// Whether handlers have used up their native stack, and this one is to [`restart`](Self::restart).
    #[inline(always)]
    pub fn is_deep(self) -> bool {
        cfg!(tail_calls) && stack_pointer() < self.cx.native_floor.get()
    }
}

/// A record that stands between two instructions, and belongs to the second.
pub struct DepthCheck;

impl<'gc> Op<'gc> for DepthCheck {
    #[inline(always)]
    fn run<T: Then<'gc>>(&self, at: At<'gc>) -> Next {
        if at.is_deep() { at.restart() } else { at.next::<Self, T>() }
    }
}

/// The instructions that need a [`DepthCheck`] before them, in order.
pub fn check_points(function: &Function) -> Vec<u32> {
    let mut points = Vec::new();
    if !cfg!(tail_calls) || function.code.len() <= LONGEST_RUN.into() {
        return points;
    }
    // The most instructions that can run, with no check, before each.
    let mut runs = vec![0; function.code.len()];
    for index in 0..function.code.len() as u32 {
        let mut run = runs[index as usize];
        if run == LONGEST_RUN {
            points.push(index);
            run = 0;
        }
        bytecode::successors(function, index, |next| {
            if next > index {
                runs[next as usize] = u8::max(runs[next as usize], run + 1);
            }
        });
    }
    points
}
