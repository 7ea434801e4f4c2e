//! `RegExp`

use crate::runtime::{Handle, Result, Runtime};

pub fn from_literal(rt: &mut Runtime, _pattern: Handle, _flags: Handle) -> Result<Handle> {
    Err(rt.syntax_error("Regular expressions are not available"))
}
