//! `upvale explain`.

use crate::failure::Failure;
use crate::options::{Language, VmOptions};
use crate::output;
use crate::program::Program;
use clap::Args;
use std::path::PathBuf;
use upvale::Stream;
use upvale::files::FileLoader;

#[derive(Args)]
pub struct ExplainOptions {
    /// The program, or - for standard input
    file: PathBuf,
    /// The program's language [default: by its extension and contents]
    #[arg(long)]
    lang: Option<Language>,
    /// List each function's instructions too
    #[arg(long)]
    bytecode: bool,
    /// Write JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub vm: VmOptions,
}

pub fn explain(options: &ExplainOptions) -> Result<(), Failure> {
    let Program { name, text, language } = Program::read_or_stdin(&options.file)?;
    let language = options.lang.or(language);
    let builder = options.vm.builder().typescript(language == Some(Language::Ts));
    let mut vm = builder.loader(FileLoader::new(".").program(&name)).build();
    let explained = match language {
        Some(Language::Lox) => vm.explain_lox(&name, &text),
        Some(Language::Module) => vm.explain_module(&name, &text),
        Some(Language::Commonjs) => vm.explain_commonjs(&name, &text),
        _ => vm.explain(&name, &text),
    };
    let mut explanation = explained.map_err(|error| Failure::of(error, language))?;
    if options.bytecode {
        explanation = explanation.with_bytecode();
    }
    let text = match options.json {
        true => serde_json::to_string_pretty(&explanation).expect("it has no keys but names"),
        false => explanation.to_string(),
    };
    output::print(Stream::Output, text.trim_end()).map_err(Failure::Output)
}
