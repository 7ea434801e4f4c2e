//! Lox: <https://craftinginterpreters.com/the-lox-language.html>

pub mod ast;
mod parser;
mod scanner;

pub use parser::parse;
