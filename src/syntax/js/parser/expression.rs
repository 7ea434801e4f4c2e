//! Operators, from the comma down to the unary ones.

use super::cover::may_be_pattern;
use super::{List, Parser};
use crate::syntax::Atom;
use crate::syntax::js::ast::{
    BinaryOperator, Expr, ExprKind, Grouping, LogicalOperator, UnaryOperator,
};
use crate::syntax::js::lexer::Token;
use crate::syntax::js::{Parsed, fail};

/// Whether `in` is an operator here. At the start of a `for` head it is not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum In {
    Allowed,
    /// It is allowed, and the `:` of a conditional must follow, which TypeScript's arrows must know.
    Consequent,
    Ends,
}

#[derive(Clone, Copy)]
enum Infix {
    Binary(BinaryOperator),
    Logical(LogicalOperator),
}

impl Infix {
    const IN: Infix = Infix::Binary(BinaryOperator::In);

    fn precedence(self) -> u8 {
        use BinaryOperator::*;
        match self {
            Infix::Logical(LogicalOperator::Coalesce) => 1,
            Infix::Logical(LogicalOperator::Or) => 2,
            Infix::Logical(LogicalOperator::And) => 3,
            Infix::Binary(BitOr) => 4,
            Infix::Binary(BitXor) => 5,
            Infix::Binary(BitAnd) => 6,
            Infix::Binary(Equal | NotEqual | StrictEqual | StrictNotEqual) => 7,
            Infix::Binary(Less | LessEqual | Greater | GreaterEqual | In | Instanceof) => 8,
            Infix::Binary(ShiftLeft | ShiftRight | ShiftRightUnsigned) => 9,
            Infix::Binary(Add | Subtract) => 10,
            Infix::Binary(Multiply | Divide | Remainder) => 11,
            Infix::Binary(Power) => 12,
        }
    }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn expression(&mut self, mode: In) -> Parsed<&'a Expr<'a>> {
        let start = self.start();
        let first = self.assignment(mode)?;
        self.sequence(start, first, mode)
    }

    /// Parses the commas and expressions, if any, that follow `first`.
    pub(super) fn sequence(
        &mut self,
        start: u32,
        first: &'a Expr<'a>,
        mode: In,
    ) -> Parsed<&'a Expr<'a>> {
        if !self.at(Token::Comma) {
            return Ok(first);
        }
        let mut items = List::from_slice(&[*first]);
        while self.eat(Token::Comma) {
            items.push(self.definite(|parser| parser.assignment_or_pattern(mode))?);
        }
        Ok(self.alloc(self.expr_from(start, ExprKind::Sequence(self.slice(&items)))))
    }

    pub(super) fn assignment(&mut self, mode: In) -> Parsed<&'a Expr<'a>> {
        let expr = self.definite(|parser| parser.assignment_or_pattern(mode))?;
        Ok(self.alloc(expr))
    }

    /// Parses `= value`, if it is there.
    pub(super) fn initializer(&mut self, mode: In) -> Parsed<Option<&'a Expr<'a>>> {
        self.eat(Token::Equals).then(|| self.assignment(mode)).transpose()
    }

    /// An assignment expression, or a literal that is valid only if it later becomes a pattern.
    pub(super) fn assignment_or_pattern(&mut self, mode: In) -> Parsed<Expr<'a>> {
        self.nested(|parser| {
            let earlier = parser.cover.pattern_only.take();
            let expr = parser.assignment_level(mode)?;
            if parser.cover.pattern_only.is_some() && !may_be_pattern(&expr) {
                parser.reject_pattern_only()?;
            }
            parser.cover.pattern_only = earlier.or(parser.cover.pattern_only);
            Ok(expr)
        })
    }

    #[inline(always)]
    fn assignment_level(&mut self, mode: In) -> Parsed<Expr<'a>> {
        if self.context.allows_yield && self.at_word(Atom::YIELD) {
            return self.yield_expression(mode);
        }
        let start = self.start();
        if self.is_typescript {
            self.typescript.operand = Some((start, mode));
        }
        let left = self.binary(0, mode)?;
        let token = self.current.token;
        let kind = match token {
            Token::Arrow if self.typescript.is_speculating && self.skip_known_arrow_body()? => {
                ExprKind::Null
            }
            Token::Question if self.is_typescript && self.at_optional_mark() => return Ok(left),
            Token::Arrow => ExprKind::Function(self.arrow_function(start, mode)?),
            Token::Question => {
                self.advance();
                let consequent = self.assignment(In::Consequent)?;
                self.expect(Token::Colon, "`:`")?;
                let alternate = self.assignment(mode)?;
                ExprKind::Conditional { test: self.alloc(left), consequent, alternate }
            }
            Token::Equals => {
                let target = self.assignment_target(&left)?;
                self.advance();
                ExprKind::Assign { target: self.alloc(target), value: self.assignment(mode)? }
            }
            Token::CompoundAssign(operator) => {
                self.check_simple_target_or_call(&left)?;
                self.advance();
                let value = self.assignment(mode)?;
                ExprKind::CompoundAssign { operator, target: self.alloc(left), value }
            }
            Token::LogicalAssign(operator) => {
                self.check_simple_target(&left)?;
                self.advance();
                let value = self.assignment(mode)?;
                ExprKind::LogicalAssign { operator, target: self.alloc(left), value }
            }
            _ => return Ok(left),
        };
        Ok(self.expr_from(start, kind))
    }

    fn yield_expression(&mut self, mode: In) -> Parsed<Expr<'a>> {
        let start = self.suspension();
        let kind = match self.current.token {
            _ if self.at_statement_end() => ExprKind::Yield(None),
            Token::RightParen
            | Token::RightBracket
            | Token::Comma
            | Token::Colon
            | Token::Word(Atom::IN) => ExprKind::Yield(None),
            Token::STAR => {
                self.advance();
                ExprKind::YieldAll(self.assignment(mode)?)
            }
            _ => ExprKind::Yield(Some(self.assignment(mode)?)),
        };
        Ok(self.expr_from(start, kind))
    }

    /// Consumes a `yield` or `await` operator, and gives its start.
    pub(super) fn suspension(&mut self) -> u32 {
        let span = self.advance();
        self.context.last_suspension = Some(span);
        span.start
    }

    #[inline(always)]
    fn infix(&self, mode: In) -> Option<Infix> {
        match self.current.token {
            Token::Binary(operator) => Some(Infix::Binary(operator)),
            Token::Logical(operator) => Some(Infix::Logical(operator)),
            Token::Word(Atom::INSTANCEOF) => Some(Infix::Binary(BinaryOperator::Instanceof)),
            Token::Word(Atom::IN) if mode != In::Ends => Some(Infix::IN),
            _ => None,
        }
    }

    /// Parses operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8, mode: In) -> Parsed<Expr<'a>> {
        let start = self.start();
        let mut left = match self.current.token {
            Token::PrivateName(_) => self.private_in(floor, mode)?,
            // Most operands start with a name, which is no operator.
            Token::Word(name) if name > Atom::AWAIT => self.postfix()?,
            _ => self.unary()?,
        };
        loop {
            let Some(infix) = self.infix(mode).filter(|infix| infix.precedence() > floor) else {
                if self.is_typescript && Infix::IN.precedence() > floor && self.type_operator()? {
                    left.grouping = Grouping::Parenthesized;
                    continue;
                }
                return Ok(left);
            };
            let is_power = matches!(infix, Infix::Binary(BinaryOperator::Power));
            if is_power
                && !left.is_parenthesized()
                && matches!(left.kind, ExprKind::Unary { .. } | ExprKind::Await(_))
            {
                return fail(left.span, "a unary operator before `**` needs parentheses");
            }
            self.advance();
            // `**` alone groups to the right.
            let right = self.right_operand(infix.precedence() - u8::from(is_power), mode)?;
            self.add_link()?;
            let kind = match infix {
                Infix::Binary(operator) => {
                    ExprKind::Binary { operator, left: self.alloc(left), right }
                }
                Infix::Logical(operator) => {
                    if operator == LogicalOperator::Coalesce {
                        check_coalesce_operand(&left)?;
                        check_coalesce_operand(right)?;
                    }
                    ExprKind::Logical { operator, left: self.alloc(left), right }
                }
            };
            left = self.expr_from(start, kind);
        }
    }

    fn right_operand(&mut self, floor: u8, mode: In) -> Parsed<&'a Expr<'a>> {
        self.nested(|parser| parser.binary(floor, mode).map(|operand| parser.alloc(operand)))
    }

    fn private_in(&mut self, floor: u8, mode: In) -> Parsed<Expr<'a>> {
        let span = self.current.span;
        if let Some(name) = self.private_reference()
            && Infix::IN.precedence() > floor
            && mode != In::Ends
            && self.eat_word(Atom::IN)
        {
            let object = self.right_operand(Infix::IN.precedence(), mode)?;
            return Ok(self.expr_from(span.start, ExprKind::PrivateIn { name, object }));
        }
        fail(span, "a private name must follow `.` or be the whole left side of `in`")
    }

    fn unary(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let operator = match self.current.token {
            Token::Bang => UnaryOperator::Not,
            Token::Tilde => UnaryOperator::BitNot,
            Token::Binary(BinaryOperator::Subtract) => UnaryOperator::Minus,
            Token::Binary(BinaryOperator::Add) => UnaryOperator::Plus,
            Token::Word(Atom::TYPEOF) => UnaryOperator::Typeof,
            Token::Word(Atom::VOID) => UnaryOperator::Void,
            Token::Word(Atom::DELETE) => UnaryOperator::Delete,
            Token::Word(Atom::AWAIT) if self.context.allows_await => {
                self.suspension();
                let operand = self.unary_operand()?;
                return Ok(self.expr_from(start, ExprKind::Await(operand)));
            }
            Token::Update(operator) => {
                self.advance();
                let target = self.unary_operand()?;
                self.check_simple_target_or_call(target)?;
                return Ok(
                    self.expr_from(start, ExprKind::Update { operator, is_prefix: true, target })
                );
            }
            Token::Binary(BinaryOperator::Less) => return self.angle_bracketed(),
            _ => return self.postfix(),
        };
        self.advance();
        let operand = self.unary_operand()?;
        if operator == UnaryOperator::Delete {
            self.check_deletable(operand)?;
        }
        Ok(self.expr_from(start, ExprKind::Unary { operator, operand }))
    }

    pub(super) fn unary_operand(&mut self) -> Parsed<&'a Expr<'a>> {
        self.nested(|parser| parser.unary().map(|operand| parser.alloc(operand)))
    }

    #[inline(always)]
    fn postfix(&mut self) -> Parsed<Expr<'a>> {
        let start = self.start();
        let operand = self.left_hand_side()?;
        match self.current.token {
            Token::Update(operator) if !self.current.follows_newline => {
                self.check_simple_target_or_call(&operand)?;
                self.advance();
                let target = self.alloc(operand);
                Ok(self.expr_from(start, ExprKind::Update { operator, is_prefix: false, target }))
            }
            _ => Ok(operand),
        }
    }

    fn check_deletable(&self, operand: &Expr<'a>) -> Parsed<()> {
        match operand.kind {
            ExprKind::Identifier(_) if self.context.is_strict => {
                fail(operand.span, "a variable cannot be deleted in strict mode")
            }
            ExprKind::PrivateMember { .. }
            | ExprKind::OptionalChain(Expr { kind: ExprKind::PrivateMember { .. }, .. }) => {
                fail(operand.span, "a private member cannot be deleted")
            }
            _ => Ok(()),
        }
    }
}

fn check_coalesce_operand(operand: &Expr<'_>) -> Parsed<()> {
    match operand.kind {
        ExprKind::Logical { operator: LogicalOperator::And | LogicalOperator::Or, .. }
            if !operand.is_parenthesized() =>
        {
            fail(operand.span, "`&&` and `||` need parentheses next to `??`")
        }
        _ => Ok(()),
    }
}
