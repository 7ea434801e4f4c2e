//! Finding and decoding a program's text.

use crate::failure::Failure;
use crate::input;
use crate::options::{Language, RunOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use upvale::files::decode;

pub struct Program {
    /// The file name that errors give.
    pub name: String,
    pub text: Arc<str>,
    /// With `None`, its package or its contents decide.
    pub language: Option<Language>,
}

impl Program {
    /// The program that the command line names, and its arguments.
    pub fn choose(options: &RunOptions) -> Result<(Self, Vec<String>), Failure> {
        let mut words = options.words.iter();
        let named = |default| options.source_name.as_deref().unwrap_or(Path::new(default));
        let mut program = match options.eval.as_ref().or(options.print.as_ref()) {
            Some(code) => Self::new(named("<eval>"), code.clone()),
            None => match words.next().filter(|&file| file != "-") {
                Some(file) => Self::read(Path::new(file))?,
                None => Self::decoded(named("<stdin>"), input::read_bytes(u64::MAX))?,
            },
        };
        program.language = options.lang.or(program.language);
        Ok((program, words.map(|word| word.to_string_lossy().into_owned()).collect()))
    }

    /// The file, or standard input for `-`.
    pub fn read_or_stdin(path: &Path) -> Result<Self, Failure> {
        if path == "-" {
            Self::decoded(Path::new("<stdin>"), input::read_bytes(u64::MAX))
        } else {
            Self::read(path)
        }
    }

    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::decoded(path, std::fs::read(path))
    }

    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>, Failure> {
        paths.iter().map(|path| Self::read(path)).collect()
    }

    fn decoded(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<Self, Failure> {
        match bytes.and_then(|bytes| decode(&bytes)) {
            Ok(text) => Ok(Self::new(path, text)),
            Err(error) => Err(Failure::Unreadable(path.to_owned(), error)),
        }
    }

    fn new(path: &Path, text: String) -> Self {
        let language = match path {
            _ if has_extension(path, "lox") => Some(Language::Lox),
            _ if has_extension(path, "mjs") || has_extension(path, "mts") => Some(Language::Module),
            _ if has_extension(path, "cjs") => Some(Language::Commonjs),
            _ => None,
        };
        Program { name: path.display().to_string(), text: text.into(), language }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
