//! The VM's verdict on a text against oxc's, as a script and as a module, and as TypeScript.
#![no_main]

mod known;

use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use std::io::Write;
use std::ops::Range;
use std::process::{Command, Stdio};
use upvale::testing::SyntaxCase;

/// oxc recurses without a limit, and parses again at each bracket that may start an arrow.
const MAX_COMPARED_BYTES: usize = 600;
const MAX_COMPARED_BRACKETS: usize = 60;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    upvale_fuzz::source::mutate_source(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let case = SyntaxCase::from_bytes(bytes);
    let source = case.source.as_str();
    let is_compared = source.len() <= MAX_COMPARED_BYTES
        && source.matches(['(', '[', '{']).count() <= MAX_COMPARED_BRACKETS;
    for (goal, kind) in [("script", SourceType::script()), ("module", SourceType::mjs())] {
        let ours = case.error(kind.is_module());
        if !is_compared {
            continue;
        }
        let complaint = match (&ours, oxc_error(source, kind)) {
            (Some(error), None) if !known::oxc_misses(error, source) => {
                format!("only the VM refuses it: {error}")
            }
            (None, Some((error, span))) if !known::oxc_invents(&error, source, span.clone()) => {
                format!("only oxc refuses it, at {span:?}: {error}")
            }
            _ => continue,
        };
        let is_settled = node_accepts(source, kind) == Some(ours.is_none());
        assert!(is_settled, "as a {goal}, {complaint}\n{source}");
    }
    check_typescript(&case, is_compared);
});

/// Only TypeScript's own parser could settle a difference with oxc, and both leave many faults to
/// the checker. So the one verdict that is held is on JavaScript that reads the same in TypeScript.
fn check_typescript(case: &SyntaxCase, is_compared: bool) {
    let source = case.source.as_str();
    case.typescript_error(false);
    if let Some(error) = case.typescript_error(true)
        && is_compared
        && case.error(true).is_none()
        && oxc_error(source, SourceType::ts().with_module(true)).is_none()
    {
        assert!(source.contains('<'), "as TypeScript, only the VM refuses it: {error}\n{source}");
    }
}

/// oxc has many rare faults, so Node settles a difference of no known kind, if it is installed.
fn node_accepts(source: &str, kind: SourceType) -> Option<bool> {
    let arguments = match kind.is_module() {
        true => ["--input-type=module", "--check"],
        // `--check` would take a script as the body of a function.
        false => ["--eval", "new vm.Script(fs.readFileSync(0, 'utf8'))"],
    };
    let mut command = Command::new("node");
    let mut node =
        command.args(arguments).stdin(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let written = node.stdin.take().and_then(|mut input| input.write_all(source.as_bytes()).ok());
    let status = node.wait().ok()?;
    written.map(|()| status.success())
}

/// The first error and its place. Patterns are not checked, as they have a target of their own.
fn oxc_error(source: &str, kind: SourceType) -> Option<(String, Range<usize>)> {
    let arena = Allocator::new();
    let parsed = Parser::new(&arena, source, kind).parse();
    let mut errors = parsed.diagnostics;
    if errors.is_empty() {
        let checker = SemanticBuilder::new().with_check_syntax_error(true);
        errors = checker.build(&parsed.program).diagnostics;
    }
    let error = errors.first()?;
    let span = error.labels.first().map(|label| (label.offset() as usize, label.len() as usize));
    Some((error.to_string(), span.map_or(0..0, |(start, length)| start..start + length)))
}
