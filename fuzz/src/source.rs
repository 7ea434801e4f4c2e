//! A mutator for JavaScript source. Changes to bytes nearly always make a syntax error, so most of
//! its changes are to whole tokens and whole pairs of brackets.

use fastrand::Rng;
use std::ops::Range;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "a", "b", "f", "1", "'s'", "`${a}`", "/a/", "[]", "{}", "#a", "this", "super", "null", "arguments",
    "eval", "async", "await", "yield", "let", "using", "static", "of", "get", "set", "constructor",
    "var", "const", "function", "class", "new", "in", "return", "throw", "break", "continue", "delete",
    "typeof", "import", "export", "default", "new.target", "gc()", "(() => a)",
    "as", "satisfies", "type", "declare", "abstract", "private", "enum", "namespace", "keyof", "infer",
];

#[rustfmt::skip]
const MARKS: &[&str] = &[
    ",", ";", "\n", ":", ".", "?.", "...", "=", "=>", "+=", "??=", "++", "+", "-", "*", "**", "/", "<",
    "===", "&&", "??", "!", "()", "[0]", "``", "?", ": T", "<T>", ">", "|", " as T",
];

/// The `@` of each is what it wraps.
#[rustfmt::skip]
const WRAPPERS: &[&str] = &[
    "(@)", "[@]", "{@}", "({@})", "f(@)", "`${@}`", "(a ? @ : b)", "(() => @)()", "(() => {@})()",
    "((a = @) => a)()", "(@) => a", "async (@) => a", "(function (a, b) {@})(1)", "(function (@) {})()",
    "(function () { 'use strict'; @ })()", "[...(function* () {@})()]", "(async () => {@})()",
    "(async function* () {@})().next()", "class A {@}", "class A { static {@} }",
    "new (class { a = @ })", "new (class extends Object { constructor() { super(); @ } })",
    "for (@) ;", "for (@ of [[]]) ;", "for (let a of [1, 2]) {@}", "for (let a = 0; a < 2; a++) {@}",
    "if (1) @", "b: @", "with ({ a: 1 }) {@}", "switch (1) { case 1: @ }", "eval(`@`)",
    "try {@} catch (a) {}", "try { throw 1 } catch (a) {@}", "try {@} finally { gc() }",
    "try { return } finally {@}", "let [@] = []", "({ a: @ } = {})", "f<@>()", "<T,>(a: @) => a",
    "(a ? (b): T => @ : c)", "type T = @", "interface I {@}", "enum E { A = @ }",
    "namespace N { export let a; @ }", "declare namespace N {@}",
];

/// The body of a `fuzz_mutator!`.
pub fn mutate_source(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    if size > 0 && random.u8(..4) > 0 {
        let changed = change(&data[..size], &mut random);
        if changed.len() <= max_size {
            data[..changed.len()].copy_from_slice(&changed);
            return changed.len();
        }
    }
    libfuzzer_sys::fuzzer_mutate(data, size, max_size)
}

fn change(text: &[u8], random: &mut Rng) -> Vec<u8> {
    let token = token_at(text, random.usize(..text.len()));
    let (phrase, other) = (phrase_from(text, token.start, random), random.usize(..text.len()));
    let copied = text[phrase_from(text, token_at(text, other).start, random)].to_vec();
    let is_word = is_in_word(text[token.start]);
    let choice = random.u8(..9);
    let mut pick = |options: &[&'static str]| options[random.usize(..options.len())];
    let (replaced, new) = match choice {
        0 | 1 => (token, pick(if is_word { WORDS } else { MARKS }).into()),
        2 => (token.start..token.start, format!(" {} ", pick(WORDS)).into()),
        3 => (token.end..token.end, pick(MARKS).into()),
        4 => (phrase, Vec::new()),
        5 => (phrase, copied),
        6 => (token.start..token.start, copied),
        _ => {
            let wrapped = if choice == 7 { phrase } else { 0..text.len() };
            let (before, after) = pick(WRAPPERS).split_once('@').unwrap_or_default();
            (wrapped.clone(), [before.as_bytes(), &text[wrapped], after.as_bytes()].concat())
        }
    };
    [&text[..replaced.start], &new, &text[replaced.end..]].concat()
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$#\\".contains(&byte)
}

fn token_at(text: &[u8], at: usize) -> Range<usize> {
    if !is_in_word(text[at]) {
        return at..at + 1;
    }
    let before = text[..at].iter().rev().take_while(|&&byte| is_in_word(byte)).count();
    at - before..at + text[at..].iter().take_while(|&&byte| is_in_word(byte)).count()
}

/// A few tokens, or the rest of a statement, with every bracket that they open.
fn phrase_from(text: &[u8], start: usize, random: &mut Rng) -> Range<usize> {
    let (mut end, mut depth) = (start, 0);
    let mut tokens = if random.bool() { random.i32(1..5) } else { i32::MAX };
    while end < text.len() && (depth > 0 || tokens > 0) {
        match text[end] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth == 0 => break,
            b')' | b']' | b'}' => depth -= 1,
            b';' if depth == 0 => tokens = 0,
            _ => {}
        }
        (end, tokens) = (token_at(text, end).end, tokens - 1);
    }
    start..end
}
