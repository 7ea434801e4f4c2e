//! The entries that start with a dot.

use super::session::Session;
use crate::failure::Failure;
use crate::heap::nothing_named;
use crate::options::Language;
use crate::output::write_json;
use crate::program::Program;
use std::ops::ControlFlow;
use std::path::Path;
use upvale::memory::Growth;
use upvale::repl::TokenKind;

/// Each command's name, argument and purpose.
pub const COMMANDS: [(&str, &str, &str); 8] = [
    (".exit", "", "leave, as Ctrl-D does"),
    (".explain", "[NAME|CODE]", "where variables live: in the last entry, NAME's entry, or CODE"),
    (".gc", "", "collect, and say how much was freed"),
    (".heap", "", "what is alive, and what holds it"),
    (".help", "", "this list"),
    (".load", "FILE", "run a file as one entry"),
    (".snapshot", "FILE", "write a .heapsnapshot for DevTools, and say what grew since the last"),
    (".why", "NAME", "the shortest path from a root to a variable, class or file:line"),
];

const KEYS: &str = "Tab completes, Ctrl-R searches the history, and Ctrl-C stops a script or \
                    drops the entry.\n_ is the last value.";

/// The name and the argument, if `entry` is a command. No code starts with a dot and a letter.
pub fn split(entry: &str) -> Option<(&str, &str)> {
    let entry = entry.trim();
    let is_command = entry.strip_prefix('.')?.starts_with(char::is_alphabetic);
    let (name, argument) = entry.split_once(char::is_whitespace).unwrap_or((entry, ""));
    is_command.then_some((name, argument.trim_start()))
}

impl Session {
    /// Runs a command or code, and shows what came of it.
    pub fn obey(&mut self, entry: &str) -> ControlFlow<()> {
        let outcome = match split(entry) {
            None => self.evaluate(entry),
            Some((".exit", "")) => return ControlFlow::Break(()),
            Some((".explain", argument)) => self.explain(argument).map(Some),
            Some((".gc", "")) => self.collect().map(Some),
            Some((".heap", "")) => self.heap(None).map(Some),
            Some((".help", _)) => Ok(Some(help())),
            Some((".load", file)) if !file.is_empty() => {
                Program::read(unquoted(file)).and_then(|program| self.load(program))
            }
            Some((".snapshot", file)) if !file.is_empty() => {
                self.snapshot(unquoted(file)).map(Some)
            }
            Some((".why", name)) if !name.is_empty() => self.heap(Some(name)).map(Some),
            Some((name, _)) => Err(misuse(name)),
        };
        match outcome {
            Ok(shown) => shown.iter().for_each(|text| self.print(text)),
            Err(failure) => self.report(&failure),
        }
        ControlFlow::Continue(())
    }

    fn collect(&mut self) -> Result<String, Failure> {
        let before = self.vm.stats();
        self.vm.collect()?;
        let after = self.vm.stats();
        Ok(format!(
            "freed {} bytes in {} objects; {} bytes in {} objects are alive",
            before.bytes.saturating_sub(after.bytes),
            before.objects.saturating_sub(after.objects),
            after.bytes,
            after.objects
        ))
    }

    fn heap(&mut self, why: Option<&str>) -> Result<String, Failure> {
        let snapshot = self.vm.heap_snapshot()?;
        Ok(match why {
            Some(name) => {
                snapshot.why(name).map_or_else(|| nothing_named(name), |it| it.to_string())
            }
            None => snapshot.report().to_string(),
        })
    }

    fn snapshot(&mut self, path: &Path) -> Result<String, Failure> {
        let snapshot = self.vm.heap_snapshot()?;
        write_json(path, &snapshot.devtools())?;
        let (name, report) = (path.display().to_string(), snapshot.report());
        let earlier = self.last_snapshot.as_ref();
        let growth =
            earlier.map(|(from, before)| Growth::between((from, before), (&name, &report)));
        let text = format!("wrote {name}\n{}", growth.map(|it| it.to_string()).unwrap_or_default());
        self.last_snapshot = Some((name, report));
        Ok(text)
    }

    fn explain(&mut self, argument: &str) -> Result<String, Failure> {
        let code = Program { name: "<explain>".into(), text: argument.into(), language: None };
        let mut entries = self.entries.iter().rev();
        let program = match &self.repl.tokens(argument)[..] {
            [] => entries.next().ok_or_else(|| misuse(".explain"))?,
            [only] if only.kind == TokenKind::Name => entries
                .find(|entry| self.declares(&entry.text, argument))
                .ok_or_else(|| Failure::Usage(format!("no entry declares {argument}")))?,
            _ => &code,
        };
        let Program { name, text, language } = program;
        let explained = match language {
            Some(Language::Module) => self.vm.explain_module(name, text),
            Some(Language::Commonjs) => self.vm.explain_commonjs(name, text),
            _ => self.repl.explain(&mut self.vm, name, text),
        };
        explained.map(|it| it.to_string()).map_err(|error| self.failure(error))
    }

    fn declares(&self, entry: &str, name: &str) -> bool {
        const DECLARING: [&str; 6] = ["class", "const", "fun", "function", "let", "var"];
        let words = self.repl.tokens(entry).into_iter().map(|token| &entry[token.range]);
        let words: Vec<_> = words.filter(|&word| word != "*").collect();
        words.windows(2).any(|pair| DECLARING.contains(&pair[0]) && pair[1] == name)
    }
}

/// A terminal puts quotes around the path of a file that is dropped on it.
fn unquoted(file: &str) -> &Path {
    let inside = |quote| file.strip_prefix(quote)?.strip_suffix(quote);
    Path::new(inside('"').or(inside('\'')).unwrap_or(file))
}

fn help() -> String {
    let row = |(name, argument, purpose)| format!("{:22}{purpose}\n", format!("{name} {argument}"));
    COMMANDS.map(row).concat() + "\n" + KEYS
}

fn misuse(name: &str) -> Failure {
    Failure::Usage(match COMMANDS.iter().find(|command| command.0 == name) {
        Some((_, argument, _)) => format!("usage: {name} {argument}"),
        None => format!("there is no command {name}; .help lists them"),
    })
}
