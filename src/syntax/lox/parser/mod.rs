//! Tokens to a tree, with Lox's static errors.
//!
//! An error does not unwind. The parser goes on as if it had found what it wanted, and keeps quiet
//! until the declaration in hand has ended and it has skipped to a likely start of the next.

mod declaration;
mod expression;
mod locals;
mod statement;

use super::ast::{Function, Name, Role};
use super::scanner::{Kind, Scanner, Token};
use crate::budget;
use crate::native_stack;
use crate::syntax::Arena;
use crate::syntax::{Atom, Atoms, Source, Span, SyntaxError};
use locals::Locals;

/// How many statements, functions and expressions can lie within one another.
const MAX_DEPTH: u32 = 2_500;
/// The most arguments of a call, and parameters of a function.
const MAX_ARGUMENTS: usize = 255;
const MAX_ERRORS: usize = 100;

/// What a text is parsed as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Program,
    /// What is typed at a prompt. Its last semicolon may be left out, and if that is an
    /// expression's, the program returns the value.
    Entry,
    /// An entry that a debugger evaluates in a frame, which may be a method's.
    InFrame,
}

/// The program as a function. An error's message has a line for each mistake.
pub fn parse<'a>(
    source: &Source,
    arena: &'a Arena,
    atoms: &mut Atoms,
    goal: Goal,
) -> Result<Function<'a>, SyntaxError> {
    let start = Token { kind: Kind::End, span: Span::default(), line: 1 };
    let mut parser = Parser {
        source,
        arena,
        atoms,
        goal,
        scanner: Scanner::new(source.bytes()),
        last: start,
        next: start,
        errors: Vec::new(),
        is_lost: false,
        has_given_up: false,
        depth: 0,
        locals: Locals::default(),
        role: Role::Script,
        has_superclass: (goal == Goal::InFrame).then_some(false),
    };
    parser.advance();
    let body = parser.declarations_until(Kind::End);
    if let Some(&(span, _)) = parser.errors.first() {
        let lines: Vec<_> = parser.errors.into_iter().map(|(_, line)| line).collect();
        return Err(SyntaxError { message: lines.join("\n"), span });
    }
    let name = Name { atom: Atom::EMPTY, span: start.span };
    let span = start.span.to(parser.next.span);
    Ok(Function { name, role: Role::Script, parameters: &[], body, span })
}

struct Parser<'s, 'a> {
    source: &'s Source,
    arena: &'a Arena,
    atoms: &'s mut Atoms,
    goal: Goal,
    scanner: Scanner<'s>,
    last: Token,
    next: Token,
    errors: Vec<(Span, String)>,
    /// Whether further errors are likely to be echoes of the last.
    is_lost: bool,
    has_given_up: bool,
    depth: u32,
    locals: Locals,
    /// Of the innermost function.
    role: Role,
    /// Of the innermost class, if there is one.
    has_superclass: Option<bool>,
}

impl<'s> Parser<'s, '_> {
    fn advance(&mut self) -> Token {
        self.last = std::mem::replace(&mut self.next, self.scanner.token());
        while let Kind::Invalid(why) = self.next.kind
            && budget::step().is_ok()
        {
            self.complain(self.next, why);
            self.next = self.scanner.token();
        }
        if budget::allocate(crate::syntax::TOKEN_BYTES).is_err() {
            self.complain(self.next, "The compiler was stopped.");
            self.give_up();
        }
        self.last
    }

    fn sees(&self, spelling: &'static str) -> bool {
        self.next.kind == Kind::Fixed(spelling)
    }

    fn eat(&mut self, spelling: &'static str) -> bool {
        self.sees(spelling).then(|| self.advance()).is_some()
    }

    fn is_at_end_of_entry(&self) -> bool {
        self.goal != Goal::Program && self.next.kind == Kind::End
    }

    /// `place` completes the message, such as "after value".
    fn expect(&mut self, spelling: &'static str, place: &str) {
        let is_optional = spelling == ";" && self.is_at_end_of_entry();
        if !self.eat(spelling) && !is_optional {
            self.complain(self.next, &format!("Expect '{spelling}' {place}."));
        }
    }

    fn identifier(&mut self, what: &str) -> Name {
        if self.next.kind != Kind::Identifier {
            self.complain(self.next, &format!("Expect {what}."));
            return Name { atom: Atom::EMPTY, span: self.next.span };
        }
        let span = self.advance().span;
        Name { atom: self.atom(span), span }
    }

    fn text(&self, span: Span) -> std::borrow::Cow<'s, str> {
        String::from_utf8_lossy(&self.source.bytes()[span.start as usize..span.end as usize])
    }

    fn atom(&mut self, span: Span) -> Atom {
        let text = self.text(span);
        self.atoms.intern_str(&text)
    }

    /// Items between commas, up to a closing parenthesis.
    fn list<T>(&mut self, what: &str, item: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while if items.is_empty() { !self.sees(")") } else { self.eat(",") } {
            if items.len() == MAX_ARGUMENTS {
                self.complain(self.next, &format!("Can't have more than {MAX_ARGUMENTS} {what}."));
            }
            items.push(item(self));
        }
        self.expect(")", &format!("after {what}"));
        items
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        // A level may pass through the rule of every precedence, and so counts three times.
        if self.depth == MAX_DEPTH || native_stack::levels_left() <= 2 * self.depth {
            self.is_lost = false;
            self.complain(self.next, &format!("Can't nest more than {} levels deep.", self.depth));
            self.give_up();
        }
        self.depth += 1;
        let parsed = native_stack::ensure(|| parse(self));
        self.depth -= 1;
        parsed
    }

    #[cold]
    fn complain(&mut self, token: Token, message: &str) {
        if std::mem::replace(&mut self.is_lost, true) || self.has_given_up {
            return;
        }
        let place = match token.kind {
            Kind::Invalid(_) => String::new(),
            Kind::End => " at end".to_owned(),
            _ => format!(" at '{}'", self.text(token.span)),
        };
        self.errors.push((token.span, format!("[line {}] Error{place}: {message}", token.line)));
        if self.errors.len() == MAX_ERRORS {
            self.give_up();
        }
    }

    fn give_up(&mut self) {
        self.has_given_up = true;
        self.scanner.skip_to_end();
        self.next.kind = Kind::End;
    }

    /// Skips past a semicolon, or up to a keyword that starts a statement.
    fn recover(&mut self) {
        const STARTS: [&str; 8] = ["class", "fun", "var", "for", "if", "while", "print", "return"];
        self.is_lost = false;
        while self.next.kind != Kind::End
            && self.last.kind != Kind::Fixed(";")
            && !STARTS.into_iter().any(|keyword| self.sees(keyword))
        {
            self.advance();
        }
    }
}
