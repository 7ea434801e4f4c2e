//! Finds the phases of a run: the outermost loops of the program's own file, and its event loop.

use crate::bytecode::{CommonJsUse, Instr, Label, Language, Unit};
use crate::heap::{Code, Ctx, FramePosition};
use crate::syntax::{Source, Span};
use foldhash::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// The stack is looked at after at least this much fuel...
const MIN_STEP: u64 = 64;
/// ...and at about this many points each time that the fuel spent doubles.
const RESOLUTION: u64 = 512;
/// The most phases that are remembered, and the most pieces of code in each.
const MAX_PHASES: usize = 2048;
const MAX_PIECES: usize = 256;

/// A function, or a loop in one.
#[derive(Clone)]
struct Piece {
    source: Arc<Source>,
    span: Span,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.span == other.span
    }
}

/// Its instructions, and its text.
type Loop = (Range<Label>, Piece);

/// A stretch of the run that one loop took.
pub struct Phase {
    pub fuel: Range<u64>,
    pub allocated_bytes: usize,
    /// The loop, and the functions that were seen running in it.
    pieces: Vec<Piece>,
}

#[derive(Default)]
pub struct Survey {
    /// In order.
    pub phases: Vec<Phase>,
    /// The last source that the host started.
    entry: Option<Arc<Source>>,
    /// From when its code was first seen running to when its top level last was.
    top_level: Option<Range<u64>>,
    pub is_module: bool,
    pub is_lox: bool,
    allocated: usize,
    /// By the address of a source and the span of a function, its outermost loops.
    loops: HashMap<(usize, Span), Vec<Loop>>,
}

fn piece(code: Code<'_>, span: Span) -> Piece {
    Piece { source: code.program().unit.source.clone(), span }
}

/// Whether the top level of a bundle is loading one of the packages in it, by its source map.
fn is_loading_bundled_package(code: Code<'_>, position: FramePosition) -> bool {
    let source = &code.program().data().unit.source;
    let is_in_package = |file: &str| file.split(['/', '\\']).any(|part| part == "node_modules");
    let span = position.index().map(|index| code.function().spans[index as usize]);
    code.is_top_level()
        && !is_in_package(&source.name)
        && span
            .and_then(|span| source.mapped_location(span.start))
            .is_some_and(|original| is_in_package(original.file))
}

impl Survey {
    /// Looks at the stack, and gives the fuel at which to look next.
    pub fn look(&mut self, cx: Ctx<'_>, spent: u64) -> u64 {
        let frames: Vec<_> = cx.stack.frames().map(|(frame, at)| (frame.code(), at)).collect();
        let total = cx.meter.total_allocated();
        let allocated = total.wrapping_sub(std::mem::replace(&mut self.allocated, total));
        if let Some(&(oldest, position)) = frames.last() {
            let source = &oldest.program().data().unit.source;
            if self.entry.as_ref().is_some_and(|entry| Arc::ptr_eq(entry, source))
                && !is_loading_bundled_package(oldest, position)
            {
                let top_level = self.top_level.get_or_insert(spent..spent);
                top_level.end = if oldest.is_top_level() { spent } else { top_level.end };
                if let Some(outermost) = self.outermost_loop(&frames) {
                    self.extend_phase(outermost, spent, allocated, &frames);
                }
            }
        }
        spent + MIN_STEP.max(spent / RESOLUTION).max(frames.len() as u64)
    }

    /// The host starts a script or a module.
    pub fn start(&mut self, unit: &Unit) {
        (self.entry, self.top_level) = (Some(unit.source.clone()), None);
        self.is_lox |= unit.language == Language::Lox;
        self.is_module |= unit.interface.is_some() || unit.commonjs == CommonJsUse::Wrapped;
    }

    /// A builtin that is calling back, such as `forEach`, counts as a loop. Loading a file is none.
    fn outermost_loop(&mut self, frames: &[(Code<'_>, FramePosition)]) -> Option<Piece> {
        if frames[..frames.len() - 1].iter().any(|&(code, _)| code.is_top_level()) {
            return None;
        }
        frames.iter().enumerate().rev().find_map(|(depth, &(code, position))| {
            let (function, index) = (code.function(), position.index()?);
            let key = (Arc::as_ptr(&code.program().unit.source).addr(), function.span);
            let loops = self.loops.entry(key).or_insert_with(|| {
                let text = |range: &Range<Label>| {
                    let spans = function.spans[range.start as usize..range.end as usize].iter();
                    let own = spans.filter(|&&span| span != function.span).copied();
                    own.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) })
                };
                let loops = function.outer_loops().into_iter();
                loops
                    .filter_map(|range| Some((range.clone(), piece(code, text(&range)?))))
                    .collect()
            });
            let found = loops.iter().find(|(range, _)| range.contains(&index));
            let is_calling_back = depth > 0
                && matches!(position, FramePosition::Before(_))
                && matches!(function.code[index as usize], Instr::CallMethod { .. });
            let callback = || is_calling_back.then(|| piece(code, function.spans[index as usize]));
            found.map(|(_, piece)| piece.clone()).or_else(callback)
        })
    }

    fn extend_phase(
        &mut self,
        outer: Piece,
        spent: u64,
        allocated_bytes: usize,
        frames: &[(Code<'_>, FramePosition)],
    ) {
        // The jobs that run while a loop awaits may have loops of their own.
        let recent = self.phases.len().saturating_sub(3);
        match self.phases[recent..].iter().position(|phase| phase.pieces[0] == outer) {
            Some(found) => self.phases.truncate(recent + found + 1),
            None if self.phases.len() == MAX_PHASES => return,
            None => {
                let pieces = vec![outer.clone()];
                self.phases.push(Phase { fuel: spent..spent, allocated_bytes: 0, pieces });
            }
        }
        let Some(phase) = self.phases.last_mut() else { return };
        phase.fuel.end = spent;
        phase.allocated_bytes = phase.allocated_bytes.saturating_add(allocated_bytes);
        let holds_loop = |it: &Piece| {
            Arc::ptr_eq(&it.source, &outer.source)
                && it.span.start <= outer.span.start
                && outer.span.end <= it.span.end
        };
        let running = frames.iter().take(8).map(|&(code, _)| piece(code, code.function().span));
        for running in running.take_while(|it| !holds_loop(it)) {
            if phase.pieces.len() < MAX_PIECES && !phase.pieces.contains(&running) {
                phase.pieces.push(running);
            }
        }
    }

    /// The fuel during which the program's own top level ran, after all that it imports.
    pub fn top_level(&self) -> Range<u64> {
        self.top_level.clone().unwrap_or(0..0)
    }

    /// Whether code that ran in a phase after `fuel` has the identifier `name` in its text.
    pub fn is_named_after(&self, fuel: u64, name: &str) -> bool {
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
        let later = self.phases.iter().filter(|phase| phase.fuel.start > fuel);
        later.flat_map(|phase| &phase.pieces).any(|Piece { source, span }| {
            let text = &source.bytes()[span.start as usize..span.end as usize];
            text.split(|byte| !is_letter(byte)).any(|word| word == name.as_bytes())
        })
    }
}
