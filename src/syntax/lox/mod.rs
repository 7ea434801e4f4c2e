//! Lox: <https://craftinginterpreters.com/the-lox-language.html>

pub mod ast;
mod highlight;
mod parser;
mod scanner;

pub use highlight::highlight;
pub use parser::{Goal, parse};
