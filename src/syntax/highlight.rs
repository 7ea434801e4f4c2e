//! Tokens as an editor wants them: the same kinds for both languages, and some for any text.

use std::ops::Range;

/// A word, literal, punctuator or comment. Only white space lies between one and the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Its bytes in the text.
    pub range: Range<usize>,
}

/// What a [`Token`] is. A string or a comment that is not closed still counts as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// Such as `if` and `this`.
    Keyword,
    /// `true`, `false`, `null`, `undefined` or `nil`.
    Constant,
    /// The name of a variable or a property.
    Name,
    /// A number or a BigInt.
    Number,
    /// A string, or a piece of a template.
    String,
    /// A regular expression.
    RegExp,
    /// A comment, or several in a row.
    Comment,
    /// An operator, a bracket or a separator.
    Punctuation,
    /// Text that is no token.
    Invalid,
}

/// Adds the comments that a scanner skipped in `gap`, if there are any.
pub(super) fn push_comments(tokens: &mut Vec<Token>, text: &str, gap: Range<usize>) {
    let skipped = &text[gap.clone()];
    let start = gap.end - skipped.trim_start().len();
    let range = start..start + skipped.trim().len();
    if !range.is_empty() {
        tokens.push(Token { kind: TokenKind::Comment, range });
    }
}
