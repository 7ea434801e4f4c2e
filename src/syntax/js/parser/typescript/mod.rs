//! TypeScript: <https://www.typescriptlang.org/docs/handbook/>
//!
//! Types are checked for syntax and skipped, so the tree is JavaScript's and every position stays
//! as written. Enums, namespaces and parameter properties become the nodes of their equivalents.
//!
//! Unlike JavaScript, it cannot be parsed without backing up. What was learnt on the way is
//! remembered by offset, so that no text is read more than a few times, however it nests.

mod arrows;
mod classes;
mod declarations;
mod enums;
mod expressions;
mod modules;
mod namespaces;
mod signatures;
mod synthesis;
mod types;

pub use classes::Modifiers;

use super::Parser;
use super::expression::In;
use crate::budget;
use crate::syntax::js::ast::Identifier;
use crate::syntax::js::lexer::{Lexeme, Token};
use crate::syntax::js::{Parsed, fail};
use crate::syntax::{Atom, Dialect, SyntaxError};
use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct State {
    /// Inside `declare`, or in a `.d.ts` file, where nothing runs and nothing is declared.
    pub is_ambient: bool,
    /// Whether what is being parsed will be thrown away.
    pub is_speculating: bool,
    /// Where the list of type arguments that opens at an offset ends, if it is one.
    type_argument_ends: HashMap<u32, Option<u32>>,
    /// The same for the body of an arrow function, by the offset of its `=>`.
    arrow_body_ends: HashMap<u32, Option<u32>>,
    /// The start of the latest assignment expression, where alone an arrow function can start.
    pub operand: Option<(u32, In)>,
    /// The offsets of the `<` and the `(` of what may be a generic arrow function.
    generic_head: Option<(u32, u32)>,
    /// The offset of the latest `<` that opened a type assertion, which may have been meant as JSX.
    last_assertion: Option<u32>,
    /// The parameter properties of the constructor that is being parsed.
    properties: Vec<Identifier>,
    /// Names that were declared with no value behind them, whose exports are dropped.
    pub type_names: HashSet<Atom>,
    /// The names of imports, which are declared last.
    imported: HashSet<Atom>,
    /// By atom: how often it has been used as a variable.
    uses: Vec<u32>,
    /// By the offset of each `import a = b.c`: its name, and the first of its path.
    aliases: HashMap<u32, (Atom, Atom)>,
    /// The number of each enum and namespace, which the declarations that merge into it share.
    containers: HashMap<namespaces::ContainerKey, u32>,
    /// The offset of the statement that follows `export` in a namespace, and that namespace.
    exporter: Option<(u32, u32)>,
    /// What each namespace exports, in all its declarations.
    pub namespace_members: Vec<(u32, Atom)>,
    /// How many enums and namespaces are open.
    pub open_containers: u32,
}

impl State {
    pub fn new(dialect: Dialect) -> Self {
        State { is_ambient: dialect == Dialect::Declarations, ..State::default() }
    }
}

/// A place in the text to go back to.
#[derive(Clone, Copy)]
struct Checkpoint {
    current: Lexeme,
    previous_end: u32,
}

impl<'s> Parser<'_, 's> {
    /// The text of a word. TypeScript's keywords have no atoms, which every source would pay for.
    fn spelling(&self, lexeme: Lexeme) -> &'s [u8] {
        let Token::Word(_) = lexeme.token else { return b"" };
        &self.lexer.source.bytes()[lexeme.span.start as usize..lexeme.span.end as usize]
    }

    pub fn at_keyword(&self, word: &str) -> bool {
        self.spelling(self.current) == word.as_bytes()
    }

    fn eat_keyword(&mut self, word: &str) -> bool {
        self.at_keyword(word) && self.eat(self.current.token)
    }

    /// Whether a name follows the current token on its line.
    fn name_follows(&mut self) -> bool {
        let next = self.peek();
        next.token.may_be_identifier() && !next.follows_newline
    }

    /// Whether the current token begins with `byte`, as `>>=` does with `>`.
    fn at_byte(&self, byte: u8) -> bool {
        !self.at(Token::Invalid) && self.byte_at(self.start()) == byte
    }

    fn byte_at(&self, offset: u32) -> u8 {
        self.lexer.source.bytes().get(offset as usize).copied().unwrap_or(0)
    }

    /// Goes on at `offset`, as if the token before had ended there.
    fn jump_to(&mut self, offset: u32) {
        self.lookahead = None;
        self.resume_at(offset);
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { current: self.current, previous_end: self.previous_end }
    }

    fn go_back(&mut self, to: Checkpoint) {
        (self.current, self.previous_end, self.lookahead) = (to.current, to.previous_end, None);
    }

    /// Tries a rule that only skips tokens. It consumes nothing unless that gives `true`.
    fn attempt(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<bool>) -> bool {
        let start = self.checkpoint();
        let was_speculating = std::mem::replace(&mut self.typescript.is_speculating, true);
        let fits = budget::briefly(|| rule(self)).unwrap_or(false);
        self.typescript.is_speculating = was_speculating;
        if !fits {
            self.go_back(start);
        }
        fits
    }

    /// The same, but it consumes nothing in any case.
    fn looks_like(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<bool>) -> bool {
        let start = self.checkpoint();
        let fits = self.attempt(rule);
        self.go_back(start);
        fits
    }

    pub fn count_use(&mut self, name: Atom) {
        let uses = &mut self.typescript.uses;
        uses.resize(uses.len().max(name.index() + 1), 0);
        uses[name.index()] += 1;
    }

    /// An element of JSX reads as a type assertion at first, and goes wrong somewhere after it.
    #[cold]
    pub fn blame_jsx(&self, error: Box<SyntaxError>) -> Box<SyntaxError> {
        let Some(start) = self.typescript.last_assertion else { return error };
        let rest = &self.lexer.source.bytes()[start as usize + 1..];
        let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$.-".contains(byte);
        let (name, after) = rest.split_at(rest.iter().take_while(is_in_name).count());
        let is_closed = memchr::memmem::find(after, &[b"</", name, b">"].concat()).is_some()
            || after.split(|&byte| byte == b'<').next().is_some_and(closes_itself);
        let span = crate::syntax::Span { start, end: start + 1 };
        if is_closed { fail::<()>(span, super::NO_JSX).unwrap_err() } else { error }
    }
}

fn closes_itself(attributes: &[u8]) -> bool {
    memchr::memmem::find(attributes, b"/>").is_some()
}
