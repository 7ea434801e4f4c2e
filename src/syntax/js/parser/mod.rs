//! The parser's state, and the steps that every rule shares.

mod access;
mod class;
mod commonjs;
mod cover;
mod declaration;
mod deferral;
mod expression;
mod function;
mod identifier;
mod literal;
mod loops;
mod module;
mod object;
mod pattern;
mod primary;
mod program;
mod statement;
mod typescript;

use super::ast::{Expr, ExprKind, Grouping, NodeId};
use super::declared::Declared;
use super::lexer::{Lexeme, Lexer, Token};
use super::private_names::UnresolvedUses;
use super::{Goal, MAX_CHAIN, MAX_DEPTH, Options, Parsed, Summariser, fail};
use crate::budget;
use crate::native_stack;
use crate::syntax::Arena;
use crate::syntax::{Atom, Atoms, Dialect, Source, Span, TOKEN_BYTES};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;

const USUAL_FUNCTION_BYTES: usize = 2048;
const NO_JSX: &str = "JSX is not supported; compile it to function calls first";

/// Collects nodes on their way into the arena.
type List<T> = SmallVec<[T; 4]>;

/// What the innermost function, class initializer or program allows, and what has been seen in it.
#[derive(Clone, Copy, Default)]
struct Context {
    is_strict: bool,
    allows_return: bool,
    allows_yield: bool,
    allows_await: bool,
    /// `await` is then neither an operator nor a name.
    is_static_block: bool,
    allows_new_target: bool,
    allows_super_property: bool,
    allows_super_call: bool,
    forbids_arguments: bool,
    allows_break: bool,
    allows_continue: bool,
    /// Labels before this index belong to outer functions.
    first_label: usize,
    /// The latest `yield` or `await` operator. Parameters may not contain one.
    last_suspension: Option<Span>,
    /// The latest use of `await` as a name. The parameters of an async arrow may not contain one.
    last_await_name: Option<Span>,
}

pub struct Parser<'a, 's> {
    arena: &'a Arena,
    lexer: Lexer<'s>,
    options: Options<'s>,
    current: Lexeme,
    lookahead: Option<Lexeme>,
    previous_end: u32,
    node_count: u32,
    depth: u32,
    /// The most links on a path through what the innermost `nested` call has parsed so far.
    chain: u32,
    context: Context,
    cover: cover::Cover<'a>,
    /// The enclosing labels, by the `first_label` of their function and by name.
    labels: IndexMap<(usize, Atom), statement::Label, RandomState>,
    declared: Declared,
    private_uses: UnresolvedUses,
    exports: module::Exports,
    is_typescript: bool,
    typescript: typescript::State,
    pub summariser: Option<&'s mut (dyn Summariser + 'static)>,
    /// The start of the function that is all of the program, and so is not deferred.
    root: Option<u32>,
    /// The end of the latest `eval`, `super`, `new.target`, `import.meta` or private name.
    undeferrable_until: u32,
    /// How much of the text so far lies in deferred functions.
    deferred_bytes: u32,
    /// Whether a top-level `import` or `export` was reached, be it allowed or not.
    pub saw_module_declaration: bool,
    /// Whether the whole program is to be one expression.
    pub wants_expression: bool,
}

impl<'a, 's> Parser<'a, 's> {
    pub fn new(
        arena: &'a Arena,
        source: &'s Source,
        atoms: &'s mut Atoms,
        options: Options<'s>,
    ) -> Self {
        let is_module = options.goal == Goal::Module;
        let is_typescript = source.dialect != Dialect::Plain;
        // What starts later is one deferred function.
        let length = if options.start == 0 { source.bytes().len() } else { USUAL_FUNCTION_BYTES };
        let mut lexer = Lexer::new(source, atoms, length, !is_module && !is_typescript);
        Parser {
            arena,
            current: lexer.scan(options.start),
            lexer,
            options,
            lookahead: None,
            previous_end: 0,
            node_count: 0,
            depth: 0,
            chain: 0,
            context: Context {
                is_strict: options.is_strict || is_module,
                allows_await: is_module || options.goal == Goal::Entry,
                allows_new_target: options.allows_new_target,
                allows_super_property: options.allows_super_property,
                allows_super_call: options.allows_super_call,
                forbids_arguments: options.in_field_initializer,
                ..Context::default()
            },
            cover: Default::default(),
            labels: IndexMap::default(),
            declared: Declared::default(),
            private_uses: UnresolvedUses::default(),
            exports: Default::default(),
            is_typescript,
            typescript: typescript::State::new(source.dialect),
            summariser: None,
            root: None,
            undeferrable_until: 0,
            deferred_bytes: 0,
            saw_module_declaration: false,
            wants_expression: false,
        }
    }

    pub fn is_at_brace(&self) -> bool {
        self.at(Token::LeftBrace)
    }

    fn is_module(&self) -> bool {
        self.options.goal == Goal::Module
    }

    /// Consumes the current token and gives its span.
    fn advance(&mut self) -> Span {
        let span = self.current.span;
        self.previous_end = span.end;
        match self.lookahead.take() {
            Some(next) => self.current = next,
            None => self.lexer.scan_into(span.end, &mut self.current),
        }
        if budget::allocate(TOKEN_BYTES).is_err() {
            self.current.token = Token::Invalid;
        }
        span
    }

    /// Goes on after text that was scanned by a rule of its own.
    fn resume_at(&mut self, offset: u32) {
        debug_assert!(self.lookahead.is_none());
        self.current.span.end = offset;
        self.advance();
    }

    /// The token after the current one, which must be a word.
    fn peek(&mut self) -> Lexeme {
        *self.lookahead.get_or_insert_with(|| self.lexer.scan(self.current.span.end))
    }

    fn peek_second(&mut self) -> Lexeme {
        let next = self.peek();
        self.lexer.scan(next.span.end)
    }

    #[inline(always)]
    fn at(&self, token: Token) -> bool {
        self.current.token == token
    }

    #[inline(always)]
    fn at_word(&self, word: Atom) -> bool {
        self.at(Token::Word(word))
    }

    #[inline(always)]
    fn eat(&mut self, token: Token) -> bool {
        let found = self.at(token);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn eat_word(&mut self, word: Atom) -> bool {
        self.eat(Token::Word(word))
    }

    /// Consumes `token`. The error says that it expected `what`.
    #[inline(always)]
    fn expect(&mut self, token: Token, what: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.expected(what) }
    }

    /// Whether a semicolon is here, or would be inserted here.
    fn at_statement_end(&self) -> bool {
        matches!(self.current.token, Token::Semicolon | Token::RightBrace | Token::End)
            || self.current.follows_newline
    }

    fn semicolon(&mut self) -> Parsed<()> {
        if !self.at_statement_end() {
            return self.expected("`;` or a new line");
        }
        self.eat(Token::Semicolon);
        Ok(())
    }

    /// Steps over the comma after an item of a list, unless `close` ends the list there.
    #[inline(always)]
    fn separator(&mut self, close: Token) -> Parsed<()> {
        if self.at(close) {
            return Ok(());
        }
        let what = match close {
            Token::RightParen => "`,` or `)`",
            Token::RightBracket => "`,` or `]`",
            _ => "`,` or `}`",
        };
        self.expect(Token::Comma, what)
    }

    /// Parses items and the commas after them, up to and including `close`.
    #[inline(always)]
    fn list<T: Copy>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        let mut items = List::new();
        while !self.eat(close) {
            items.push(item(self)?);
            self.separator(close)?;
        }
        Ok(self.slice(&items))
    }

    #[cold]
    fn expected<T>(&mut self, what: &str) -> Parsed<T> {
        if self.typescript.is_speculating {
            return fail(self.current.span, String::new());
        }
        if self.at(Token::Invalid)
            && let Some(error) = self.lexer.error.take()
        {
            return Err(error);
        }
        let found = match self.current.token {
            Token::End => "the end of the input".into(),
            Token::String(_) => "a string".into(),
            Token::Number | Token::BigInt => "a number".into(),
            Token::Backtick => "a template".into(),
            _ => format!("`{}`", self.lexer.source.text(self.current.span)),
        };
        fail(self.current.span, format!("expected {what} but found {found}"))
    }

    /// Fails with a message that opens with `name`.
    #[cold]
    fn fail_on<T>(&self, name: Atom, span: Span, complaint: &str) -> Parsed<T> {
        fail(span, format!("`{}` {complaint}", self.lexer.atoms.get(name)))
    }

    /// Runs a rule one level down. Every recursive cycle of rules passes through here.
    #[inline(always)]
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        // A level of syntax passes through many rules, and so counts twice.
        if self.depth == MAX_DEPTH || native_stack::levels_left() <= self.depth {
            return self.past_limit("the code is nested too deeply", self.depth);
        }
        self.depth += 1;
        let siblings = std::mem::take(&mut self.chain);
        let result = native_stack::ensure(|| rule(self));
        self.chain = self.chain.max(siblings);
        self.depth -= 1;
        result
    }

    /// Counts a level that a loop adds to the tree.
    #[inline(always)]
    fn add_link(&mut self) -> Parsed<()> {
        self.chain += 1;
        // The rest is for the nesting at the far end of the chain.
        let limit = MAX_CHAIN.min(native_stack::levels_left() / 3 * 2);
        if self.chain > limit {
            return self.past_limit("this chain is too long", limit);
        }
        Ok(())
    }

    #[cold]
    fn past_limit<T>(&self, problem: &str, limit: u32) -> Parsed<T> {
        fail(self.current.span, format!("{problem} (the limit is {limit} levels)"))
    }

    fn new_id(&mut self) -> NodeId {
        self.node_count += 1;
        NodeId(self.node_count - 1)
    }

    #[inline(always)]
    fn alloc<T: Copy>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    #[inline(always)]
    fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    #[inline(always)]
    fn start(&self) -> u32 {
        self.current.span.start
    }

    /// From `start` to the end of the last token consumed.
    #[inline(always)]
    fn span_from(&self, start: u32) -> Span {
        Span { start, end: self.previous_end }
    }

    #[inline(always)]
    fn expr_from(&self, start: u32, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { kind, span: self.span_from(start), grouping: Grouping::Bare }
    }
}
