//! Where oxc departs from the standard, by design or not. Each kind is skipped.

use std::ops::Range;

/// TypeScript's, which oxc passes over in front of some members and declarations.
const MODIFIERS: [&str; 4] = ["default", "export", "accessor", "declare"];

/// Whether the VM's `error` is of a kind that oxc does not report.
pub fn oxc_misses(error: &str, source: &str) -> bool {
    let says = |words| error.contains(words);
    let follows = |first: &str, seconds: &[&str]| {
        source.split_once(first).is_some_and(|(_, rest)| seconds.iter().any(|it| rest.contains(it)))
    };
    // It is not asked to check patterns.
    says("invalid regular expression")
        // `await using` outside an async function.
        || says("`await` can") && source.contains("using")
        // Proposals: decorators, the phases of an import, and the older form of its attributes.
        || says("`@`")
        || says("expected") && follows("import", &["source", "defer", "assert"])
        // `continue` to a label that stands on another label, with no loop below.
        || says("does not label a loop") && source.matches(':').count() > 1
        // `export {} from`, at the end of the text.
        || says("expected the module's name in quotes but found the end")
        // A field that is optional, as in TypeScript, or marked `async`.
        || says("but found `?`") && source.contains("class")
        || says("to open the parameters") && follows("class", &["async"])
        // A modifier that means nothing where it stands.
        || says("expected") && follows("class", &MODIFIERS)
}

/// Whether oxc's `error`, at `span`, is of a kind that it reports of valid source.
pub fn oxc_invents(error: &str, source: &str, span: Range<usize>) -> bool {
    let says = |words| error.contains(words);
    let (before, marked) = (&source[..span.start], source.get(span).unwrap_or_default());
    // A call as the target of an assignment, which Annex B lets fail when it runs.
    says("Cannot assign to this expression") && marked.ends_with(')')
        // `async(...a, b)`, a call that it takes for an arrow function.
        || says("A rest parameter") && before.contains("async")
        // A variable named `yield` or `await`, which it takes for the operator if a word follows.
        || says("'yield' expression is only allowed")
        || says("`await` is only allowed")
        // A statement that starts with a variable named `let`.
        || says("Identifier expected") && before.trim_end().ends_with("let")
        || (says("Unexpected token") || says("Expected a semicolon")) && has_let_as_name(source)
}

fn has_let_as_name(source: &str) -> bool {
    let starts_binding = |next: char| next.is_alphabetic() || "[{_$".contains(next);
    source.split("let").skip(1).any(|after| !after.trim_start().starts_with(starts_binding))
}
