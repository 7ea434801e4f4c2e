//! Tree to program. Each node is emitted once, so the program's size is linear in the pattern's.

use super::Flags;
use super::char_set::CharSet;
use super::error::{PatternError, Result};
use super::guard::Guard;
use super::landmark::Landmark;
use super::prefilter::Prefilter;
use super::program::{
    Address, Branch, Class, ClassId, GuardId, Instruction, Program, Register, Run,
};
use super::summary::Summaries;
use super::tree::{Node, NodeId, Repeat, Tree, UNBOUNDED};
use super::unicode::{Folding, SURROGATES};
use crate::budget;
use crate::native_stack;
use foldhash::fast::FixedState;
use std::collections::HashMap;

const MAX_INSTRUCTIONS: usize = 1 << 21;
/// The id of the guard that admits everything.
const UNGUARDED: GuardId = 0;
/// Holds the place of an instruction whose targets are not yet known.
const PLACEHOLDER: Instruction = Instruction::Jump(0);

pub fn compile(tree: &Tree, flags: Flags) -> Result<Program> {
    let is_unicode = flags.either_unicode();
    let mut compiler = Compiler {
        tree,
        summaries: Summaries::new(tree)?,
        is_unicode,
        code: Vec::with_capacity(tree.nodes.len() + 2),
        classes: tree.sets.iter().map(|set| Class::new(set, is_unicode)).collect(),
        char_classes: HashMap::default(),
        guards: vec![Guard::ALL],
        literals: Vec::with_capacity(tree.lists.len().min(16)),
        register_count: tree.group_count * 2,
        follows: Vec::with_capacity(tree.lists.len().min(12)),
    };
    compiler.emit(Instruction::Seek);
    let context =
        Context { follow: Guard::ALL, is_backward: false, is_certain: !tree.has_references };
    compiler.node(tree.root(), context)?;
    compiler.emit(Instruction::Accept);
    Ok(compiler.finish())
}

struct Compiler<'a> {
    tree: &'a Tree,
    summaries: Summaries,
    is_unicode: bool,
    code: Vec<Instruction>,
    /// Starts with the tree's sets, under the same indices.
    classes: Vec<Class>,
    char_classes: HashMap<u32, ClassId, FixedState>,
    guards: Vec<Guard>,
    literals: Vec<u16>,
    register_count: u32,
    /// Guards for the children still to come of each open list, the next on top.
    follows: Vec<Guard>,
}

/// Where a node stands in the pattern.
#[derive(Clone, Copy)]
struct Context {
    /// What may come after it, if the rest is to match.
    follow: Guard,
    /// Inside a lookbehind, where guards do not apply.
    is_backward: bool,
    /// Whether every match passes through it once, and nothing reads groups on the way.
    is_certain: bool,
}

impl Compiler<'_> {
    fn finish(self) -> Program {
        let Compiler { tree, summaries, is_unicode, code, classes, guards, literals, .. } = self;
        let opening = code[1..].iter().find(|next| !matches!(next, Instruction::Mark(_)));
        let prefix = match opening {
            Some(&Instruction::Literal { start, end }) => &literals[start as usize..end as usize],
            _ => &[],
        };
        let leading_run = match opening {
            Some(Instruction::GreedyRun(run) | Instruction::LazyRun(run)) => {
                (run.max == UNBOUNDED && !tree.has_references).then_some(run.class)
            }
            _ => None,
        };
        let whole = summaries.of(tree.root());
        let at_start = whole.guard(Guard::ALL);
        let later = summaries.guard_past_start(tree, tree.root(), Guard::ALL);
        Program {
            prefilter: Prefilter::new(at_start, later, prefix),
            landmark: (later != Guard::NONE).then(|| Landmark::of(tree, &summaries)).flatten(),
            group_count: tree.group_count as usize,
            register_count: self.register_count as usize,
            code,
            classes,
            guards,
            literals,
            is_unicode,
            leading_run,
            furthest_from_end: if whole.reaches_end { whole.longest } else { UNBOUNDED },
        }
    }

    fn node(&mut self, id: NodeId, context: Context) -> Result<()> {
        budget::step()?;
        if self.code.len() > MAX_INSTRUCTIONS {
            return Err(PatternError::TooLarge);
        }
        let tree = self.tree;
        match tree.node(id) {
            Node::Char(character) if self.is_literal(character, context) => self.literal(&[id]),
            Node::Char(character) => {
                let class = self.char_class(character);
                self.class(class, context);
            }
            Node::Set(set) => self.set(set, context),
            Node::Assert(assertion) => _ = self.emit(Instruction::Assert(assertion)),
            Node::Reference(group, folding) => self.references(&[group], folding, context),
            Node::NamedReference(index, folding) => {
                let name = &tree.names[tree.named_references[index as usize]];
                self.references(&name.groups, folding, context);
            }
            Node::Sequence(list) => {
                native_stack::ensure(|| self.sequence(tree.children(list), context))?;
            }
            Node::Alternation(list) => {
                native_stack::ensure(|| self.alternation(tree.children(list), context))?;
            }
            Node::Capture { group, body } => {
                native_stack::ensure(|| self.capture(group, body, context))?;
            }
            Node::Look { is_behind, is_negative, body } => {
                native_stack::ensure(|| self.look(is_behind, is_negative, body))?;
            }
            Node::Repeat(repeat) => native_stack::ensure(|| self.repeat(repeat, context))?,
        }
        Ok(())
    }

    /// Under `u`, a lone surrogate must not match half of a pair, so it needs a class.
    fn is_literal(&self, character: u32, context: Context) -> bool {
        let is_surrogate = (SURROGATES.0..=SURROGATES.1).contains(&character);
        !(context.is_backward || self.is_unicode && is_surrogate)
    }

    fn literal(&mut self, chars: &[NodeId]) {
        let start = self.literals.len();
        for &id in budget::paced(chars) {
            let Node::Char(character) = self.tree.node(id) else { continue };
            match char::from_u32(character) {
                Some(scalar) => self.literals.extend_from_slice(scalar.encode_utf16(&mut [0; 2])),
                None => self.literals.push(character as u16),
            }
        }
        if let [only] = self.literals[start..] {
            self.literals.truncate(start);
            self.emit(Instruction::Unit(only));
        } else {
            self.emit(Instruction::Literal {
                start: start as u32,
                end: self.literals.len() as u32,
            });
        }
    }

    fn set(&mut self, set: ClassId, context: Context) {
        match self.tree.sets[set as usize].as_pair() {
            Some((a, b)) if !context.is_backward && b < SURROGATES.0 => {
                self.emit(Instruction::EitherUnit(a as u16, b as u16));
            }
            _ => self.class(set, context),
        }
    }

    fn class(&mut self, class: ClassId, context: Context) {
        let instruction =
            if context.is_backward { Instruction::ClassBackward } else { Instruction::Class };
        self.emit(instruction(class));
    }

    fn char_class(&mut self, character: u32) -> ClassId {
        *self.char_classes.entry(character).or_insert_with(|| {
            self.classes.push(Class::new(&CharSet::single(character), self.is_unicode));
            self.classes.len() as ClassId - 1
        })
    }

    /// At most one of the groups is set, and the others match the empty string.
    fn references(&mut self, groups: &[u32], folding: Option<Folding>, context: Context) {
        for &group in groups {
            self.emit(Instruction::Reference { group, folding, is_backward: context.is_backward });
        }
    }

    fn sequence(&mut self, mut terms: &[NodeId], context: Context) -> Result<()> {
        if context.is_backward {
            return terms.iter().rev().try_for_each(|&term| self.node(term, context));
        }
        let mut follow = context.follow;
        for &term in terms.iter().rev() {
            budget::step()?;
            self.follows.push(follow);
            follow = self.summaries.of(term).guard(follow);
        }
        while let [term, ..] = *terms {
            let is_literal = |&&term: &&NodeId| matches!(self.tree.node(term), Node::Char(next) if self.is_literal(next, context));
            let literal = terms.iter().take_while(is_literal).count();
            let taken = literal.max(1);
            let follow = self.follows[self.follows.len() - taken];
            self.follows.truncate(self.follows.len() - taken);
            match literal {
                0 => self.node(term, Context { follow, ..context })?,
                _ => self.literal(&terms[..literal]),
            }
            terms = &terms[taken..];
        }
        Ok(())
    }

    fn alternation(&mut self, alternatives: &[NodeId], context: Context) -> Result<()> {
        let context = Context { is_certain: false, ..context };
        let mut rest = Guard::NONE;
        for &alternative in alternatives[1..].iter().rev() {
            budget::step()?;
            rest = rest | self.summaries.of(alternative).guard(context.follow);
            self.follows.push(rest);
        }
        let mut exits = smallvec::SmallVec::<[Address; 8]>::new();
        for &alternative in &alternatives[..alternatives.len() - 1] {
            let rest = self.follows.pop().expect("pushed above");
            let fork = self.emit(PLACEHOLDER);
            self.node(alternative, context)?;
            exits.push(self.emit(PLACEHOLDER));
            let guard = self.summaries.of(alternative).guard(context.follow);
            let first = self.branch(fork + 1, guard, context);
            let second = self.branch(self.here(), rest, context);
            self.patch(fork, Instruction::Fork { first, second });
        }
        self.node(alternatives[alternatives.len() - 1], context)?;
        for exit in exits {
            self.patch(exit, Instruction::Jump(self.here()));
        }
        Ok(())
    }

    fn capture(&mut self, group: u32, body: NodeId, context: Context) -> Result<()> {
        let write = if context.is_certain { Instruction::Mark } else { Instruction::Save };
        self.emit(write(group * 2 + u32::from(context.is_backward)));
        self.node(body, context)?;
        self.emit(write(group * 2 + u32::from(!context.is_backward)));
        Ok(())
    }

    fn look(&mut self, is_behind: bool, is_negative: bool, body: NodeId) -> Result<()> {
        let inside = Context { follow: Guard::ALL, is_backward: is_behind, is_certain: false };
        let guard = self.guard(self.summaries.of(body).guard(Guard::ALL), inside);
        let saved = self.registers(2);
        let start = self.emit(Instruction::Look { saved, guard });
        self.node(body, inside)?;
        if is_negative {
            self.emit(Instruction::NegativeLookEnd { saved });
            self.patch(start, Instruction::NegativeLook { saved, guard, exit: self.here() });
        } else {
            self.emit(Instruction::LookEnd { saved });
        }
        Ok(())
    }

    fn repeat(&mut self, repeat: Repeat, context: Context) -> Result<()> {
        let class = match (self.tree.node(repeat.body), repeat.min, repeat.max) {
            (_, _, 0) => return Ok(()),
            (_, 1, 1) => return self.node(repeat.body, context),
            (Node::Char(character), ..) if !context.is_backward => self.char_class(character),
            (Node::Set(set), ..) if !context.is_backward => set,
            _ => return self.general_loop(repeat, context),
        };
        let members = self.classes[class as usize].guard;
        let in_latin1 = members.shares_latin1_with(&context.follow);
        let in_wide = in_latin1 || members.admits_wide() && context.follow.admits_wide();
        let (Repeat { min, max, .. }, follow) = (repeat, self.guard(context.follow, context));
        let run = Run { class, min, max, follow, gives_back: [in_latin1, in_wide] };
        self.emit(if repeat.is_greedy {
            Instruction::GreedyRun(run)
        } else {
            Instruction::LazyRun(run)
        });
        Ok(())
    }

    /// ```text
    /// x?  fork; x         x*  fork; x; fork         x+  x; fork
    /// x{m,n}  zero; head: count; fork; x; increment, and go to head
    /// ```
    fn general_loop(&mut self, repeat: Repeat, context: Context) -> Result<()> {
        let Repeat { min, max, .. } = repeat;
        let summary = *self.summaries.of(repeat.body);
        let is_plain = matches!((min, max), (0, 1 | UNBOUNDED))
            || (min, max) == (1, UNBOUNDED) && !summary.may_be_empty;
        let counter = (!is_plain).then(|| self.registers(1));
        let head = counter.map(|counter| {
            self.emit(Instruction::ZeroCounter(counter));
            (counter, self.emit(PLACEHOLDER))
        });
        let entry = (min == 0 || !is_plain).then(|| self.emit(PLACEHOLDER));

        let body = self.here();
        let again = summary.guard(context.follow);
        let follow = if max == 1 { context.follow } else { again | context.follow };
        self.iteration(repeat, counter, Context { follow, is_certain: false, ..context })?;
        let back = (max > 1).then(|| self.emit(PLACEHOLDER));

        let exit = self.here();
        let (enter, leave) =
            (self.branch(body, again, context), self.branch(exit, context.follow, context));
        let (first, second) = if repeat.is_greedy { (enter, leave) } else { (leave, enter) };
        for fork in entry.into_iter().chain(back) {
            self.patch(fork, Instruction::Fork { first, second });
        }
        if let (Some((counter, head)), Some(back)) = (head, back) {
            self.patch(head, Instruction::Count { counter, min, max, body, exit });
            self.patch(back, Instruction::Increment { counter, head });
        }
        Ok(())
    }

    /// One turn of a loop starts with its groups unset, and an optional turn may not be empty.
    fn iteration(
        &mut self,
        repeat: Repeat,
        counter: Option<Register>,
        context: Context,
    ) -> Result<()> {
        let summary = *self.summaries.of(repeat.body);
        let start = (summary.may_be_empty && repeat.min < repeat.max).then(|| self.registers(1));
        if let Some(start) = start {
            self.emit(Instruction::Save(start));
        }
        let (first, end) = repeat.groups;
        let could_show_stale = summary.has_optional_group || self.tree.has_references;
        if first < end && repeat.max > 1 && could_show_stale {
            self.emit(Instruction::Clear { start: first * 2, end: end * 2 });
        }
        self.node(repeat.body, context)?;
        if let Some(start) = start {
            let counted = counter.map(|counter| (counter, repeat.min));
            self.emit(Instruction::Progress { start, counted });
        }
        Ok(())
    }

    fn branch(&mut self, target: Address, guard: Guard, context: Context) -> Branch {
        Branch { target, guard: self.guard(guard, context) }
    }

    fn guard(&mut self, guard: Guard, context: Context) -> GuardId {
        if context.is_backward || guard == Guard::ALL {
            return UNGUARDED;
        }
        self.guards.push(guard);
        self.guards.len() as GuardId - 1
    }

    fn registers(&mut self, count: u32) -> Register {
        self.register_count += count;
        self.register_count - count
    }

    fn here(&self) -> Address {
        self.code.len() as Address
    }

    fn emit(&mut self, instruction: Instruction) -> Address {
        self.code.push(instruction);
        self.here() - 1
    }

    fn patch(&mut self, address: Address, instruction: Instruction) {
        self.code[address as usize] = instruction;
    }
}
