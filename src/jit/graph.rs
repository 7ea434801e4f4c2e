//! The compiler's graph: blocks of machine-level operations in SSA form.
//!
//! It is plain data. Heap values are only bits in it, so another thread can lower it.

use super::types::Types;
use smallvec::SmallVec;
use std::ops::Index;

/// A node, and the value that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    /// What a dead register holds.
    pub const NONE: Id = Id(u32::MAX);
}

pub type BlockId = usize;
/// An index into [`Graph::snapshots`].
pub type SnapshotId = u32;
/// An index into [`Graph::lists`].
pub type ListId = u32;
/// A word of the VM's stack, counted from register 0 of the compiled function's frame.
pub type Slot = i32;

/// How a value is held in the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repr {
    /// As a `Value`.
    Tagged,
    Int,
    Float,
    Bool,
    /// An address, or any other 64 bits that are no `Value`.
    Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    /// To `Tagged`. A `Float` whose types include `INT` becomes an int32 if it is one.
    Box,
    /// From `Tagged`, for a value that is known to have the node's representation.
    Unbox,
    /// The address in a pointer value.
    Address,
    /// Whether a `Tagged` has one of these types.
    Is(Types),
    Not,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// To the nearest `f32`.
    Round32,
    LeadingZeros,
    IntToFloat,
    UintToFloat,
    /// A NaN from a script's bytes, without the payload that could pass for a pointer.
    Canonical,
    /// An `Int` or `Bool`, with zeros above it.
    Extend,
    /// A `Float` as a `Word`, or back.
    Bits,
}

/// On two values of one representation. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    /// Unsigned, by a divisor that is known not to be zero.
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    UShr,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    Less,
    LessEqual,
    /// Less, without sign.
    Below,
}

/// An operation that takes a side exit if it has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Checked {
    /// `Add`, `Sub` or `Mul` on two `Int`s, which fails if it overflows.
    Exact(Binary, Id, Id),
    /// A `Float` as an `Int`. It fails on a fraction, and on -0.
    Whole(Id),
    /// The low 32 bits of a `Float`, as the bitwise operators see them. It fails past 2^63.
    Wrap(Id),
    /// A `Tagged` int32 or double as a `Float`.
    Number(Id),
}

/// What a load or store touches. A store can change only the loads of its own field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// It never changes.
    Fixed,
    Shape,
    /// Where an object's properties are, and the room for them.
    Slots,
    /// The property or global with the key that has these bits.
    Property(u64),
    /// A cell, an upvalue or a slot of an environment.
    Variable,
    /// Where an array's elements are, and their counts.
    Extent,
    Element,
    /// An element of a typed array.
    Bytes,
    /// Anything else, which only the runtime changes.
    Other,
}

/// What lies in memory. The narrow integers are loaded as an `Int`, and `F32` as a `Float`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    I8,
    U8,
    I16,
    U16,
    I32,
    I64,
    F32,
    F64,
}

/// The memory at `base + offset`, and then at the `Int` `index` of an array of `width`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub field: Field,
    pub width: Width,
    pub base: Id,
    pub offset: i32,
    pub index: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// It is in no block.
    Constant(u64),
    Phi,
    /// An object that has not been allocated. It is in no block, and only snapshots name it.
    Virtual,
    /// The address of the VM's state.
    Context,
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    Compare(Condition, Id, Id),
    Select(Id, Id, Id),
    Checked(Checked),
    /// Takes a side exit unless the `Bool` is as expected.
    Guard(Id, bool),
    Load(Location),
    Store(Location, Id),
    /// The write barrier, for a `Tagged` that has been stored.
    Barrier(Id),
    LoadSlot(Slot),
    StoreSlot(Slot, Id),
    /// The address of a slot.
    SlotAddress(Slot),
    /// Polls unless this much fuel can be spent without asking again.
    Poll(u32),
    /// The same, by a side exit.
    Afford(u32),
    /// Spends fuel. An earlier `Poll` has allowed for it, or a later one will find the debt.
    Spend(u32),
    /// Calls the function at this address with the VM's state and these words. It cannot collect.
    Helper(usize, ListId),
    /// The address of an array of these values, which lasts until the next one.
    Array(ListId),
    /// Calls the machine code at `entry`, or the interpreter if that declines, on the frame at
    /// `frame`. The result may also be left in `dst`.
    Call {
        entry: Id,
        frame: Slot,
        dst: Slot,
    },
    /// Has the interpreter run one instruction with this handler. It gives the next record.
    Step {
        handler: usize,
        written: [Option<Slot>; 2],
    },
}

impl Op {
    /// Whether it must stay even if its value is not used.
    pub fn has_effect(self) -> bool {
        use Op::*;
        matches!(
            self,
            Checked(_)
                | Guard(..)
                | Store(..)
                | Barrier(_)
                | StoreSlot(..)
                | Poll(_)
                | Afford(_)
                | Spend(_)
                | Helper(..)
                | Call { .. }
                | Step { .. }
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub op: Op,
    pub repr: Repr,
    pub types: Types,
    /// The frames that it writes, or would write at a side exit.
    pub snapshot: Option<SnapshotId>,
    /// An index into [`Graph::causes`], if it has a side exit.
    pub cause: u16,
}

/// The kind of an object whose allocation is put off, which says what its fields are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    /// Its properties. It has `room` for that many in all.
    Object { shape: u64, room: u8 },
    /// Its elements.
    Array,
    /// The callee, and then the arguments.
    Arguments { is_sloppy: bool },
    /// Its value.
    Cell,
    /// Its captures.
    Closure { code: u64 },
}

/// Why native code hands its frames to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A guess was wrong.
    Guard,
    /// The instruction had never run.
    Unreached,
    /// Nothing is wrong: the instruction is always left to the interpreter, or the code is stale.
    Planned,
    /// A poll is due.
    Poll,
}

/// Why a side exit is taken, and at which instruction of the `Code` with these bits. The interpreter
/// may go on from an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    pub reason: Reason,
    pub code: u64,
    pub index: u32,
}

/// All that the interpreter would have on its stack at one point.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The live registers of each frame, and the headers of the inlined ones.
    pub slots: Vec<(Slot, Id)>,
    /// The slots that hold a callee, which has no tag there.
    pub callees: SmallVec<[Slot; 4]>,
    /// The virtual objects that these reach, each after those in its fields.
    pub objects: Vec<(Id, Template, Vec<Id>)>,
    /// The newest frame, and the record that it stands at.
    pub top: Slot,
    pub pc: usize,
    /// Fuel that has been spent, but not yet taken from the meter.
    pub unpaid: u32,
}

#[derive(Clone, Debug, Default)]
pub enum End {
    #[default]
    Open,
    /// With a value for each phi of the target.
    Jump(BlockId, Vec<Id>),
    Branch(Id, BlockId, BlockId),
    /// On an `Int`, with the target for all that lie past the list.
    Switch(Id, Vec<BlockId>, BlockId),
    Return(Id),
    /// With its cause.
    Exit(SnapshotId, u16),
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub phis: Vec<Id>,
    pub nodes: Vec<Id>,
    pub end: End,
    pub is_cold: bool,
}

impl Block {
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match &self.end {
            End::Jump(target, _) => [*target].into_iter().collect(),
            End::Branch(_, then, otherwise) => [*then, *otherwise].into(),
            End::Switch(_, cases, otherwise) => cases.iter().chain([otherwise]).copied().collect(),
            End::Open | End::Return(_) | End::Exit(..) => SmallVec::new(),
        }
    }
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The first is the entry. A block comes after all its predecessors but a loop's back edges.
    pub blocks: Vec<Block>,
    pub lists: Vec<Vec<Id>>,
    pub snapshots: Vec<Snapshot>,
    pub causes: Vec<Cause>,
    /// The room that its frames take on the VM's stack.
    pub words: usize,
}

impl Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Graph {
    /// Shows `visit` the operands of `op`, without those of its snapshot.
    pub fn operands(&self, op: Op, visit: impl FnMut(Id)) {
        let none = Id::NONE;
        let listed = |list: ListId| self.lists[list as usize].iter().copied();
        let operands = match op {
            Op::Helper(_, list) | Op::Array(list) => return listed(list).for_each(visit),
            Op::Unary(_, a) | Op::Guard(a, _) | Op::Barrier(a) | Op::StoreSlot(_, a) => {
                [a, none, none]
            }
            Op::Checked(Checked::Whole(a) | Checked::Wrap(a) | Checked::Number(a))
            | Op::Call { entry: a, .. } => [a, none, none],
            Op::Binary(_, a, b) | Op::Compare(_, a, b) | Op::Checked(Checked::Exact(_, a, b)) => {
                [a, b, none]
            }
            Op::Select(a, b, c) => [a, b, c],
            Op::Load(at) => [at.base, at.index.unwrap_or(none), none],
            Op::Store(at, value) => [at.base, at.index.unwrap_or(none), value],
            Op::Constant(_) | Op::Phi | Op::Virtual | Op::Context => return,
            Op::LoadSlot(_) | Op::SlotAddress(_) | Op::Poll(_) | Op::Spend(_) => return,
            Op::Afford(_) | Op::Step { .. } => return,
        };
        operands.into_iter().filter(|&id| id != none).for_each(visit);
    }

    pub fn constant(&self, id: Id) -> Option<u64> {
        match self[id].op {
            Op::Constant(bits) => Some(bits),
            _ => None,
        }
    }
}
