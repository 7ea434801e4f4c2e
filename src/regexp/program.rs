//! The instructions of the backtracking matcher.
//!
//! The machine has a position in the subject, a stack of choices, and registers: two for each
//! group's start and end, then those of loops and lookarounds. An instruction that *fails* resumes
//! the latest choice, undoing the writes to registers since.

use super::char_set::{CharSet, MAX_CODE_POINT, Span};
use super::guard::{FewBytes, Guard};
use super::landmark::Landmark;
use super::prefilter::{Prefilter, SHORT_SCAN};
use super::tree::Assertion;
use super::unicode::{Folding, SURROGATES};
use crate::budget;
use crate::text::{Unit, Units};

pub type Address = u32;
pub type Register = u32;
pub type ClassId = u32;
pub type GuardId = u32;

pub struct Program {
    /// Starts with `Seek`.
    pub code: Vec<Instruction>,
    pub classes: Vec<Class>,
    pub guards: Vec<Guard>,
    pub literals: Vec<u16>,
    pub group_count: usize,
    pub register_count: usize,
    pub is_unicode: bool,
    pub prefilter: Prefilter,
    pub landmark: Option<Landmark>,
    /// The class of an unbounded run that opens the pattern. If a match fails from one place in
    /// such a run, it fails from every later one.
    pub leading_run: Option<ClassId>,
    /// No match starts further than this from the end of the subject, as with `/\.js$/`.
    pub furthest_from_end: u32,
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Instruction {
    /// Moves to the next place where a match could start.
    Seek,
    Accept,

    Unit(u16),
    EitherUnit(u16, u16),
    /// Consumes `literals[start..end]`.
    Literal {
        start: u32,
        end: u32,
    },
    Class(ClassId),
    /// Consumes the character before the position.
    ClassBackward(ClassId),
    /// Consumes as many members as it can, and gives them back one by one.
    GreedyRun(Run),
    /// Consumes as few members as it can, and takes more one by one.
    LazyRun(Run),
    Reference {
        group: u32,
        folding: Option<Folding>,
        is_backward: bool,
    },
    Assert(Assertion),

    Jump(Address),
    /// Goes to `first`, and on failure to `second`. It skips either if its guard refuses.
    Fork {
        first: Branch,
        second: Branch,
    },

    /// Writes the position.
    Save(Register),
    /// The same, where every path to a match writes the register, so that no undoing is needed.
    Mark(Register),
    /// Unsets the registers `start..end`.
    Clear {
        start: Register,
        end: Register,
    },

    ZeroCounter(Register),
    /// Goes to `body` if the counter is below `min`, to `exit` if it is `max`, or else on.
    Count {
        counter: Register,
        min: u32,
        max: u32,
        body: Address,
        exit: Address,
    },
    /// Adds one to the counter and goes to `head`.
    Increment {
        counter: Register,
        head: Address,
    },
    /// Fails if the position is still the one in `start`, unless a counter is below its minimum.
    Progress {
        start: Register,
        counted: Option<(Register, u32)>,
    },

    /// Notes the stack's height and the position, in `saved` and the register after it.
    Look {
        saved: Register,
        guard: GuardId,
    },
    /// Drops the choices made since `Look`, and goes back to its position.
    LookEnd {
        saved: Register,
    },
    /// Notes the stack's height, and goes to `exit` when the body fails.
    NegativeLook {
        saved: Register,
        guard: GuardId,
        exit: Address,
    },
    /// Undoes everything since `NegativeLook`, and fails.
    NegativeLookEnd {
        saved: Register,
    },
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub target: Address,
    pub guard: GuardId,
}

/// A repeat of one character.
#[derive(Clone, Copy)]
pub struct Run {
    pub class: ClassId,
    pub min: u32,
    pub max: u32,
    /// What may come after the run.
    pub follow: GuardId,
    /// Whether giving back can help, in Latin-1 and in wide text: some member may also follow.
    pub gives_back: [bool; 2],
}

/// A set in the form that is quick to test.
pub struct Class {
    /// Exact for Latin-1.
    pub guard: Guard,
    /// The spans that reach above 255.
    wide: Box<[Span]>,
    /// Whether a surrogate pair must be read as one character.
    reads_pairs: bool,
    /// The Latin-1 units that are not members, if they are few.
    stops: Option<FewBytes>,
}

impl Class {
    pub fn new(set: &CharSet, is_unicode: bool) -> Self {
        let (guard, spans) = (Guard::of_set(set), set.spans());
        let wide = spans[spans.partition_point(|span| span.1 < 256)..].into();
        let reads_pairs =
            is_unicode && (set.overlaps(SURROGATES) || set.overlaps((0x10000, MAX_CODE_POINT)));
        Class { guard, wide, reads_pairs, stops: guard.few_bytes(false) }
    }

    #[inline(always)]
    pub fn reads_pairs<U: Unit>(&self) -> bool {
        size_of::<U>() == 2 && self.reads_pairs
    }

    #[inline(always)]
    pub fn contains(&self, character: u32) -> bool {
        match u8::try_from(character) {
            Ok(byte) => self.guard.admits_unit(byte),
            Err(_) => self.contains_wide(character),
        }
    }

    fn contains_wide(&self, character: u32) -> bool {
        let index = self.wide.partition_point(|span| span.1 < character);
        self.wide.get(index).is_some_and(|span| span.0 <= character)
    }

    /// How many units at the start of `text` are members.
    #[inline(always)]
    pub fn count_units<U: Unit>(&self, text: &[U]) -> usize {
        budget::scan(
            text.len(),
            #[inline(always)]
            |part| {
                let text = &text[part];
                match (U::units(text), self.stops) {
                    (Units::Latin1(bytes), Some(stops)) if text.len() >= SHORT_SCAN => {
                        stops.find(bytes)
                    }
                    _ => text
                        .iter()
                        .position(|&unit| !self.contains(unit.into()))
                        .unwrap_or(text.len()),
                }
            },
        )
    }
}

impl Program {
    pub fn allocated_bytes(&self) -> usize {
        fn buffer<T>(items: &Vec<T>) -> usize {
            items.capacity() * size_of::<T>()
        }
        let spans: usize = self.classes.iter().map(|class| size_of_val(&*class.wide)).sum();
        let tables = buffer(&self.classes) + buffer(&self.guards) + buffer(&self.literals);
        buffer(&self.code) + tables + spans + self.prefilter.allocated_bytes()
    }
}
