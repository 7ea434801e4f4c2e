//! Stands in for the compiler until it is on this branch.
use crate::bytecode::{FunctionKind, Unit};
use crate::syntax::{Source, SyntaxError};
use crate::text::Units;
use std::sync::Arc;
#[derive(Clone, Copy, Default)]
pub enum Policy {
    #[default]
    Auto,
    Boxed,
    Upvalue,
    Linked,
}
pub struct EvalSite;
pub fn eval(_: Arc<Source>, _: Policy, _: Option<&EvalSite>) -> Result<Unit, SyntaxError> {
    unreachable!()
}
pub fn dynamic_function(
    _: FunctionKind,
    _: Units,
    _: Units,
    _: Policy,
) -> Result<Unit, SyntaxError> {
    unreachable!()
}
pub fn script(_: Arc<Source>, _: Policy) -> Result<Unit, SyntaxError> {
    unreachable!()
}
