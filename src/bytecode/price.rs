//! What each instruction may cost, so that fuel bounds time.
//!
//! The *effort* of an instruction is about the nanoseconds that it takes on its slowest path, with
//! a miss of the processor's cache. It follows from the code alone, so the fuel that a program spends
//! depends neither on inline caches nor on the tier that runs it. Work that grows with the operands'
//! values is charged by the operation that does it.

use super::{BinaryOp, Capture, Constant, Instr, Regs, Relation};

/// The effort that one unit of fuel pays for.
pub const EFFORT_PER_FUEL: usize = 512;
/// The most that a running frame has not yet paid for. An exception pays it in each frame.
pub const MAX_OWED_FUEL: usize = 4;

/// Touches only the frame.
const TRIVIAL: usize = 2;
/// Follows a pointer or two, and never leaves the loop.
const SIMPLE: usize = 12;
/// May allocate, search a table or run in its general form.
const ORDINARY: usize = 48;
/// Takes several such steps.
const COMPOUND: usize = 192;

/// The parts of a function that the effort of its instructions depends on.
pub struct Prices<'a> {
    pub registers: usize,
    pub captures: &'a [Box<[Capture]>],
    pub constants: &'a [Constant],
}

impl Prices<'_> {
    /// The effort of entering a function, whose missing arguments have to be filled in.
    pub fn of_entry(parameters: usize) -> usize {
        parameters
    }

    pub fn of(&self, instr: Instr) -> usize {
        use Instr::*;
        let each = |list: Regs, effort| usize::from(list.len) * effort;
        match instr {
            Checkpoint { .. } | Step { .. } => 0,
            Move { .. } | Jump { .. } | JumpIf { .. } | Switch { .. } | Return { .. } => TRIVIAL,
            CheckInit { .. } | GetCapture { .. } | GetCallee { .. } | GetNewTarget { .. } => {
                TRIVIAL
            }
            GetCell { .. } | GetCaptureCell { .. } | GetUpvalue { .. } | Lifted { .. } => SIMPLE,
            SetCell { .. } | SetCaptureCell { .. } | SetUpvalue { .. } => SIMPLE,
            Compare { relation: Relation::StrictEqual, .. }
            | Branch { relation: Relation::StrictEqual, .. } => SIMPLE,
            GetEnv { depth, .. } | SetEnv { depth, .. } => SIMPLE + usize::from(depth) * TRIVIAL,

            Binary { op: BinaryOp::Rem, .. } => 2 * ORDINARY,
            Binary { op: BinaryOp::Pow, .. } => COMPOUND,

            // The unit that a call spends pays for the callee.
            Call { args, .. } | CallMethod { args, .. } => SIMPLE + each(args, TRIVIAL),
            New { args, .. } | Invoke { args, .. } => ORDINARY + each(args, TRIVIAL),
            NewArray { values, .. } | NewObject { values, .. } => {
                2 * ORDINARY + each(values, 2 * TRIVIAL)
            }
            Join { parts, .. } => each(parts, 2 * ORDINARY),
            CopyProperties { except, .. } => COMPOUND + each(except, ORDINARY),
            NewEnv { names, .. } => match &self.constants[names as usize] {
                Constant::Names(names) => ORDINARY + names.len() * 2 * TRIVIAL,
                _ => ORDINARY,
            },
            Closure { captures, .. } => {
                let captures = self.captures[captures as usize].iter();
                // Its first use as an object makes its properties, and its prototype.
                COMPOUND + captures.map(|&capture| self.of_capture(capture)).sum::<usize>()
            }
            // The frame is copied out, and later back.
            Start {} | Yield { .. } | YieldRaw { .. } | Await { .. } | Pause {} => {
                COMPOUND + self.registers * TRIVIAL
            }

            Delete { .. } | DeleteGlobal { .. } | CheckGlobal { .. } | DeclareGlobal { .. } => {
                COMPOUND
            }
            JumpIfUnbound { .. } | GetBinding { .. } | SetBinding { .. } => COMPOUND,
            CallSpread { .. } | NewSpread { .. } | Eval { .. } | AppendAll { .. } => COMPOUND,
            Define { .. } | NameFunction { .. } | InitPrototype { .. } => COMPOUND,
            NewRegExp { .. } | GetSuper { .. } | SetSuper { .. } | NewPrivateName { .. } => {
                COMPOUND
            }
            GetIterator { .. } | KeysStart { .. } | WellKnownSymbol { .. } => COMPOUND,
            NewResources { .. } | AddResource { .. } | Dispose { .. } | Print { .. } => COMPOUND,
            MakeClass { .. } | NewClass { .. } | NoteFailure { .. } | Import { .. } => 4 * COMPOUND,
            _ => ORDINARY,
        }
    }

    fn of_capture(&self, capture: Capture) -> usize {
        match capture {
            // It is allocated, put in its place among the frame's open upvalues, and closed.
            Capture::Upvalue(_) => ORDINARY + self.registers / 8,
            Capture::Register(_) | Capture::Outer(_) => SIMPLE,
        }
    }
}
