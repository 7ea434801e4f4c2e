//! Why a pattern or its flags were refused.

/// Prints as a phrase, to follow "Invalid regular expression: ".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PatternError {
    #[error("invalid flags")]
    Flags,
    #[error("nothing to repeat")]
    NothingToRepeat,
    #[error("incomplete quantifier")]
    IncompleteQuantifier,
    #[error("numbers out of order in {{}} quantifier")]
    QuantifierOrder,
    #[error("unescaped bracket")]
    LoneBracket,
    #[error("unmatched ')'")]
    UnmatchedParenthesis,
    #[error("unterminated group")]
    UnterminatedGroup,
    #[error("invalid group")]
    Group,
    #[error("invalid group name")]
    GroupName,
    #[error("duplicate group name")]
    DuplicateName,
    #[error("reference to a group that does not exist")]
    UnknownGroup,
    #[error("\\ at end of pattern")]
    TrailingBackslash,
    #[error("invalid escape")]
    Escape,
    #[error("invalid property name")]
    Property,
    #[error("unterminated character class")]
    UnterminatedClass,
    #[error("invalid range in character class")]
    ClassRange,
    #[error("invalid character in character class")]
    ClassCharacter,
    #[error("invalid set operation in character class")]
    SetOperation,
    #[error("a negated class may not contain strings")]
    NegatedStrings,
    #[error("the pattern is nested too deeply")]
    TooDeep,
    #[error("the pattern is too large")]
    TooLarge,
}

/// No one sees which error it was.
impl From<crate::budget::Exhausted> for PatternError {
    fn from(_: crate::budget::Exhausted) -> Self {
        PatternError::TooLarge
    }
}

pub type Result<T> = std::result::Result<T, PatternError>;
