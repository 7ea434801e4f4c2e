//! A plain backtracking matcher on oxc's tree, which asks regress only about single characters.
//! regress cannot be given whole patterns, since nothing stops it when it takes exponential time.

use oxc_regular_expression::ast::*;
use oxc_regular_expression::visit::{Visit, walk};
use regress::Regex;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use upvale::testing::{RegExpCase, Spans};

/// It also bounds the depth of recursion.
const MAX_STEPS: usize = 1000;

pub fn compile(pattern: &str, flags: &str) -> Option<Regex> {
    let units: Vec<u32> = match flags.contains(['u', 'v']) {
        true => pattern.chars().map(u32::from).collect(),
        false => pattern.encode_utf16().map(u32::from).collect(),
    };
    let flags = regress::Flags { no_opt: true, ..regress::Flags::from(flags) };
    Regex::from_unicode(units.into_iter(), flags).ok()
}

/// The first match, unless it takes too many steps or needs a class that holds strings.
pub fn search(case: &RegExpCase, pattern: &Pattern<'_>) -> Option<Spans> {
    let mut groups = Groups::default();
    groups.visit_pattern(pattern);
    let flags = [('i', Modifier::I), ('m', Modifier::M), ('s', Modifier::S)];
    let modifiers = flags.iter().filter(|it| case.flags.contains(it.0)).map(|it| it.1).collect();
    let unicode: String = case.flags.matches(['u', 'v']).collect();
    let text = match unicode.is_empty() {
        true => case.subject.iter().map(|&unit| unit.into()).collect(),
        false => char::decode_utf16(case.subject.iter().copied())
            .map(|it| it.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from))
            .collect(),
    };
    let matcher = Matcher { text, unicode, groups, steps: 0.into(), classes: RefCell::default() };
    let found = (0..=matcher.text.len()).find_map(|start| {
        let state = State { at: start, spans: vec![None; matcher.groups.0.len()] };
        let mode = Mode { modifiers, is_backward: false };
        let end = matcher.choice(&pattern.body, mode, state, &Some)?;
        Some([vec![Some(start..end.at)], end.spans].concat())
    });
    let offset = |at: usize| at + matcher.text[..at].iter().filter(|&&it| it > 0xFFFF).count();
    let spans = found.into_iter().flatten().map(|it| it.map(|it| offset(it.start)..offset(it.end)));
    (matcher.steps.get() <= MAX_STEPS).then(|| spans.collect())
}

/// Where each capturing group starts in the pattern, and its name.
#[derive(Default)]
struct Groups(Vec<(u32, Option<String>)>);

impl<'a> Visit<'a> for Groups {
    fn visit_capturing_group(&mut self, group: &CapturingGroup<'a>) {
        self.0.push((group.span.start, group.name.map(|name| name.to_string())));
        walk::walk_capturing_group(self, group);
    }
}

#[derive(Clone)]
struct State {
    at: usize,
    spans: Spans,
}

#[derive(Clone, Copy)]
struct Mode {
    modifiers: Modifier,
    is_backward: bool,
}

/// The rest of the match.
type Next<'a> = &'a dyn Fn(State) -> Option<State>;

struct Matcher {
    /// Code points, or code units if `unicode` is empty.
    text: Vec<u32>,
    unicode: String,
    groups: Groups,
    steps: Cell<usize>,
    classes: RefCell<HashMap<(String, bool), Option<Regex>>>,
}

impl Matcher {
    fn give_up<T>(&self) -> Option<T> {
        self.steps.set(MAX_STEPS + 1);
        None
    }

    fn choice(&self, it: &Disjunction<'_>, mode: Mode, state: State, next: Next) -> Option<State> {
        it.body.iter().find_map(|option| self.sequence(&option.body, mode, state.clone(), next))
    }

    fn sequence(&self, terms: &[Term<'_>], mode: Mode, state: State, next: Next) -> Option<State> {
        let parts = if mode.is_backward { terms.split_last() } else { terms.split_first() };
        let Some((first, rest)) = parts else { return next(state) };
        self.term(first, mode, state, &|state| self.sequence(rest, mode, state, next))
    }

    fn term(&self, term: &Term<'_>, mode: Mode, state: State, next: Next) -> Option<State> {
        if self.steps.replace(self.steps.get() + 1) >= MAX_STEPS {
            return None;
        }
        match term {
            Term::BoundaryAssertion(it) => {
                self.is_at(it.kind, mode, state.at).then(|| next(state))?
            }
            Term::LookAroundAssertion(it) => {
                use LookAroundAssertionKind::*;
                let is_backward = matches!(it.kind, Lookbehind | NegativeLookbehind);
                let found =
                    self.choice(&it.body, Mode { is_backward, ..mode }, state.clone(), &Some);
                match it.kind {
                    Lookahead | Lookbehind => next(State { at: state.at, ..found? }),
                    _ => found.is_none().then(|| next(state))?,
                }
            }
            Term::Quantifier(it) => self.repeat(it, 0, mode, state, next),
            Term::CapturingGroup(it) => {
                let index = self.groups.0.iter().position(|group| group.0 == it.span.start)?;
                let from = state.at;
                self.choice(&it.body, mode, state, &|mut state| {
                    state.spans[index] = Some(from.min(state.at)..from.max(state.at));
                    next(state)
                })
            }
            Term::IgnoreGroup(it) => {
                let change = |by: &Modifiers| (mode.modifiers | by.enabling) - by.disabling;
                let modifiers = it.modifiers.as_ref().map_or(mode.modifiers, change);
                self.choice(&it.body, Mode { modifiers, ..mode }, state, next)
            }
            Term::IndexedReference(it) => {
                next(self.again(|index| index + 1 == it.index as usize, mode, state)?)
            }
            Term::NamedReference(it) => {
                let is_named = |index: usize| self.groups.0[index].1.as_deref() == Some(&it.name);
                next(self.again(is_named, mode, state)?)
            }
            Term::Dot(_) => {
                let takes_all = mode.modifiers.contains(Modifier::S);
                next(self.advance(mode, state, |it| takes_all || !ends_line(it))?)
            }
            Term::Character(it) => {
                next(self.advance(mode, state, |found| self.is_same(it.value, found, mode))?)
            }
            Term::CharacterClass(it) if it.strings => self.give_up(),
            Term::UnicodePropertyEscape(it) if it.strings => self.give_up(),
            class => next(self.advance(mode, state, |it| self.holds(class.to_string(), it, mode))?),
        }
    }

    fn repeat(
        &self,
        it: &Quantifier<'_>,
        done: u64,
        mode: Mode,
        state: State,
        next: Next,
    ) -> Option<State> {
        if it.max == Some(done) {
            return next(state);
        }
        let once_more = || {
            let mut fresh = state.clone();
            for (span, group) in fresh.spans.iter_mut().zip(&self.groups.0) {
                span.take_if(|_| (it.span.start..it.span.end).contains(&group.0));
            }
            self.term(&it.body, mode, fresh, &|after| {
                let is_useful = done < it.min || after.at != state.at;
                is_useful.then(|| self.repeat(it, done + 1, mode, after, next))?
            })
        };
        match (done < it.min, it.greedy) {
            (true, _) => once_more(),
            (_, true) => once_more().or_else(|| next(state.clone())),
            _ => next(state.clone()).or_else(once_more),
        }
    }

    /// Passes over a copy of what one of the chosen groups has captured.
    fn again(&self, is_chosen: impl Fn(usize) -> bool, mode: Mode, state: State) -> Option<State> {
        let mut chosen = state.spans.iter().enumerate().filter(|it| is_chosen(it.0));
        let mut wanted = self.text[chosen.find_map(|it| it.1.clone()).unwrap_or(0..0)].to_vec();
        if mode.is_backward {
            wanted.reverse();
        }
        wanted.iter().try_fold(state, |state, &wanted| {
            self.advance(mode, state, |found| self.is_same(wanted, found, mode))
        })
    }

    fn advance(&self, mode: Mode, state: State, accepts: impl Fn(u32) -> bool) -> Option<State> {
        let at = if mode.is_backward { state.at.checked_sub(1)? } else { state.at + 1 };
        accepts(*self.text.get(at.min(state.at))?).then_some(State { at, ..state })
    }

    fn is_at(&self, kind: BoundaryAssertionKind, mode: Mode, at: usize) -> bool {
        let (before, after) = (self.text[..at].last(), self.text.get(at));
        let is_edge = |side: Option<&u32>| {
            side.is_none_or(|&it| mode.modifiers.contains(Modifier::M) && ends_line(it))
        };
        let is_word =
            |side: Option<&u32>| side.is_some_and(|&it| self.holds("\\w".into(), it, mode));
        match kind {
            BoundaryAssertionKind::Start => is_edge(before),
            BoundaryAssertionKind::End => is_edge(after),
            BoundaryAssertionKind::Boundary => is_word(before) != is_word(after),
            BoundaryAssertionKind::NegativeBoundary => is_word(before) == is_word(after),
        }
    }

    fn is_same(&self, wanted: u32, found: u32, mode: Mode) -> bool {
        let escape = || match wanted {
            0x10000.. => format!("\\u{{{wanted:x}}}"),
            _ => format!("\\u{wanted:04x}"),
        };
        wanted == found || mode.modifiers.contains(Modifier::I) && self.holds(escape(), found, mode)
    }

    fn holds(&self, class: String, character: u32, mode: Mode) -> bool {
        // With `v` and `i`, a complement is taken after case folding. regress takes it before.
        if self.unicode == "v" && mode.modifiers.contains(Modifier::I) && class.contains("\\P") {
            return self.give_up::<()>().is_some();
        }
        let mut classes = self.classes.borrow_mut();
        let key = (class, mode.modifiers.contains(Modifier::I));
        let regex = classes.entry(key).or_insert_with_key(|(class, ignores_case)| {
            compile(class, &format!("{}{}", self.unicode, if *ignores_case { "i" } else { "" }))
        });
        let Some(regex) = regex else { return self.give_up::<()>().is_some() };
        let units = match char::from_u32(character) {
            Some(scalar) => scalar.encode_utf16(&mut [0; 2]).to_vec(),
            None => vec![character as u16],
        };
        regex.find_from_utf16(&units, 0).next().is_some()
    }
}

fn ends_line(character: u32) -> bool {
    matches!(character, 0x0A | 0x0D | 0x2028 | 0x2029)
}
