//! Turns a verified function into records, each with the handler that fits its operands.

use super::dispatch::*;
use super::native_depth::{DepthCheck, check_points};
use super::pairs::{javascript_pair, lox_pair};
use crate::bytecode::{self, Capture, Function, Instr, Label, Language, Liveness, Reg, Regs, Src};
use crate::heap::*;
use std::cell::Cell;
use std::mem::{MaybeUninit, offset_of};
use std::sync::{Arc, OnceLock};

/// Verifies a function, unless another VM that shares it has. It gives up if the budget runs out.
fn verified(code: Code<'_>) -> Option<Arc<Liveness>> {
    // Verifying a long one costs fuel, which must not depend on what other VMs have called.
    let is_shared = code.program().is_shared && long_to_link(code).is_none();
    let shared = is_shared.then_some(&code.function().shared_liveness);
    if let Some(known) = shared.and_then(OnceLock::get) {
        return Some(known.clone());
    }
    let verified = bytecode::verify(&code.program().data().unit, code.id());
    crate::budget::proceed().ok()?;
    let liveness = Arc::new(verified.expect("the compiler makes valid code"));
    shared.inspect(|shared| _ = shared.set(liveness.clone()));
    Some(liveness)
}

/// If the budget runs out, the function stays unlinked.
pub fn link<'gc>(cx: Ctx<'gc>, code: Code<'gc>) {
    let Some(liveness) = verified(code) else { return };
    let Some(mut linker) = emit_records(cx, code) else { return };
    linker.pair_neighbours(code.language);
    code.linked.get_or_init(|| Box::new(linker.finish(liveness)));
    let skipped =
        cx.fast_paths.get() && matches!(code.function().code[0], Instr::CoerceThis { this: 0 });
    code.entry[0].set(code.pc_of(0));
    code.entry[1].set(code.pc_of(skipped.into()));
    #[cfg(feature = "jit")]
    if !cx.native.first_entry.get().is_null() {
        code.entry.iter().for_each(|entry| entry.set(cx.native.first_entry.get()));
    }
}

/// The handler that runs each instruction of a linked function alone, and is not specialised.
#[cfg(feature = "jit")]
pub fn plain_handlers<'gc>(cx: Ctx<'gc>, code: Code<'gc>) -> Option<Vec<super::RawHandler>> {
    let Linker { records, starts, .. } = emit_records(cx, code)?;
    let handler = |&start: &u32| unsafe {
        records.as_ptr().add(start as usize).cast::<super::RawHandler>().read()
    };
    Some(starts.iter().map(handler).collect())
}

fn emit_records<'gc>(cx: Ctx<'gc>, code: Code<'gc>) -> Option<Linker<'gc>> {
    let function = code.function();
    let mut linker = Linker {
        cx,
        program: code.program(),
        function,
        opens_upvalues: function
            .captures
            .iter()
            .flatten()
            .any(|source| matches!(source, Capture::Upvalue(_))),
        records: Vec::with_capacity(function.code.len() * 5),
        starts: Vec::with_capacity(function.code.len()),
        depth_checks: check_points(function),
        jumps: Vec::new(),
        held: Vec::new(),
    };
    let choose_handler = match code.language {
        _ if !cx.fast_paths.get() => |linker: &mut Linker<'gc>, _| linker.emit(General),
        Language::JavaScript => Linker::instruction,
        Language::Lox => Linker::lox_instruction,
    };
    let mut checks = 0;
    for (index, &instr) in (0..).zip(&function.code) {
        crate::budget::step().ok()?;
        if linker.depth_checks.get(checks) == Some(&index) {
            checks += 1;
            linker.emit(DepthCheck);
        }
        linker.starts.push(linker.records.len() as u32);
        choose_handler(&mut linker, instr);
    }
    Some(linker)
}

/// Compiles `$body` for each form of a source operand.
macro_rules! with_source {
    ($linker:ident, $source:ident, $body:expr) => {
        match $source {
            Src::Reg($source) => $body,
            Src::Int($source) => $body,
            other => {
                let $source = $linker.constant(other);
                $body
            }
        }
    };
}

/// Compiles `$body` for each length of list that has a handler of its own.
macro_rules! with_list {
    ($linker:ident, $list:ident, $body:expr) => {
        with_list!($linker, $list, $body, [], [a], [a, b], [a, b, c], [a, b, c, d])
    };
    ($linker:ident, $list:ident, $body:expr, $([$($item:ident),*]),*) => {
        match $linker.function.list($list) {
            $(&[$($item),*] => {
                let $list = [$($item),*];
                let _: &[Reg] = &$list;
                $body
            })*
            $list => $body,
        }
    };
}

/// Compiles `$body` with the constant `$name` set to each of `$values`, and runs it for `$index`.
macro_rules! with_constant {
    ($name:ident = $index:expr, [$($value:literal)*], $body:expr) => {
        match $index as usize {
            $($value => {
                const $name: usize = $value;
                $body
            })*
            _ => unreachable!("every operator is listed"),
        }
    };
}

// After the macros, which they use.
mod branches;
mod first_call;
mod instructions;
mod lox;

pub use first_call::{long_to_link, unlinked_entry};

struct Linker<'gc> {
    cx: Ctx<'gc>,
    program: Program<'gc>,
    function: &'gc Function,
    opens_upvalues: bool,
    records: Vec<Cell<MaybeUninit<u64>>>,
    starts: Vec<u32>,
    /// The instructions that have a `DepthCheck` just before their record, in order.
    depth_checks: Vec<Label>,
    /// The byte at which an offset goes, the word that it counts from, and its target.
    jumps: Vec<(usize, u32, Label)>,
    held: Vec<Value<'gc>>,
}

impl<'gc> Linker<'gc> {
    fn finish(mut self, liveness: Arc<Liveness>) -> Linked<'gc> {
        for &(at, from, target) in &self.jumps {
            let offset = (i64::from(self.entrance(target)) - i64::from(from)) * 8;
            let offset = i32::try_from(offset).expect("a function's size is bounded");
            unsafe { self.records.as_mut_ptr().byte_add(at).cast::<i32>().write(offset) };
        }
        let mut indices = vec![0; self.records.len() / 2 + 1];
        for (index, &start) in self.starts.iter().enumerate() {
            indices[start as usize / 2] = index as u32;
        }
        for &index in &self.depth_checks {
            indices[self.entrance(index) as usize / 2] = index;
        }
        self.held.iter().for_each(|&value| self.cx.barrier(value));
        let words =
            self.records.len() + self.held.capacity() + (self.starts.len() + indices.len()) / 2;
        let charge = Charge::new(
            &self.cx.meter,
            size_of::<(Linked, Liveness)>() + words * 8 + liveness.allocated_bytes(),
        );
        let (records, starts) = (self.records.into(), self.starts.into());
        Linked { records, starts, indices: indices.into(), liveness, held: self.held, charge }
    }

    /// The word at which a jump enters this instruction.
    fn entrance(&self, index: Label) -> u32 {
        let is_checked = self.depth_checks.binary_search(&index).is_ok();
        let check = if is_checked { words::<DepthCheck>() } else { 0 };
        self.starts[index as usize] - check as u32
    }

    fn pair_neighbours(&mut self, language: Language) {
        let pair = if language == Language::Lox { lox_pair } else { javascript_pair };
        let words = self.records.as_mut_ptr();
        let mut checks = self.depth_checks.iter().peekable();
        for index in
            (1..self.starts.len() as u32).filter(|index| checks.next_if_eq(&index).is_none())
        {
            let [first, second] = [index - 1, index]
                .map(|it| words.wrapping_add(self.starts[it as usize] as usize).cast());
            unsafe { pair(*first, *second).inspect(|&both| *first = both) };
        }
    }

    fn extend(&mut self, words: usize) -> usize {
        let start = self.records.len();
        self.records.resize(start + words, Cell::new(MaybeUninit::uninit()));
        start
    }

    fn emit<O: Op<'gc>>(&mut self, op: O) {
        let start = self.extend(words::<O>());
        let record = Record { handler: handler::<O, Dispatch>, op };
        unsafe { self.records.as_mut_ptr().add(start).cast::<Record<O>>().write(record) };
    }

    /// Emits a record whose operands start with the offset of `target`.
    fn emit_jump<O: Op<'gc>>(&mut self, op: O, target: Label) {
        let start = self.records.len();
        self.jumps.push((start * 8 + offset_of!(Record<O>, op), start as u32, target));
        self.emit(op);
    }

    fn index(&self) -> usize {
        self.starts.len() - 1
    }

    fn hold<T: Into<Value<'gc>> + Copy>(&mut self, value: T) -> T {
        self.held.push(value.into());
        value
    }

    fn constant(&self, source: Src) -> Value<'gc> {
        match source {
            Src::Const(id) => self.program.constant(self.cx, id),
            other => Value::fixed(other).expect("registers and integers have their own forms"),
        }
    }

    fn call_link(&self, dst: Reg, args: Regs) -> Link {
        Link::new(self.function.registers, dst, args.len.into())
    }
}
