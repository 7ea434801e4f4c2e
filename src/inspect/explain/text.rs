//! An explanation as text, with each variable marked in its source line.

use super::{Explanation, Function, Mention, Place, Reason, Storage, Variable};
use std::fmt::{self, Display, Formatter};

/// The most bytes of a line that are shown on each side of a variable.
const WINDOW: usize = 80;

impl Display for Explanation {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "{} under the {} policy", self.file, self.policy)?;
        writeln!(out, "Globals are not listed: no closure needs to capture one.")?;
        for function in &self.functions {
            if function.parent.is_none()
                && function.variables.is_empty()
                && function.bytecode.is_none()
            {
                continue;
            }
            let origin = function.origin.as_ref().map(|origin| format!(", written at {origin}"));
            writeln!(out, "\n{}{}", function.declared, origin.unwrap_or_default())?;
            if function.parent.is_some() {
                closure(out, function)?;
            }
            for variable in &function.variables {
                describe(out, variable, self.unit.source.bytes())?;
            }
            for line in function.bytecode.iter().flat_map(|listing| listing.lines()) {
                writeln!(out, "  {line}")?;
            }
        }
        Ok(())
    }
}

fn closure(out: &mut Formatter<'_>, function: &Function) -> fmt::Result {
    writeln!(out, "  free variables: {}", list(&function.free, "none"))?;
    let environment = function.captures_environment.then_some("the environment around it");
    let names = function.captures.iter().map(|capture| capture.name.as_str());
    let held = list(environment.into_iter().chain(names), "nothing");
    if function.is_lifted {
        return writeln!(out, "  no closure: it never escapes, so each call passes it {held}");
    }
    write!(out, "  its closure holds {held}, and ")?;
    match function.escapes {
        Some(place) => writeln!(out, "may escape at {place}"),
        None => writeln!(out, "never escapes"),
    }
}

fn describe(out: &mut Formatter<'_>, variable: &Variable, source: &[u8]) -> fmt::Result {
    let Mention { name, place } = &variable.declared;
    let (before, after) = line_around(source, place.start as usize);
    // A variable that the program does not spell, such as `this`, has only a start.
    let marks = "^".repeat(if after.starts_with(name) { name.chars().count() } else { 1 });
    let margin = format!("{:5} | {}", "", " ".repeat(before.chars().count()));
    writeln!(out, "{:5} | {before}{after}", place.line)?;
    writeln!(out, "{margin}{marks} {name} lives {}: {}", variable.storage, variable.reason)?;
    let margin = margin + &" ".repeat(marks.len());
    if let Some(origin) = &variable.origin {
        writeln!(out, "{margin} written at {origin}")?;
    }
    if !variable.captured_by.is_empty() {
        writeln!(out, "{margin} captured by {}", list(&variable.captured_by, ""))?;
    }
    if !variable.reassigned.is_empty() {
        writeln!(out, "{margin} reassigned at {}", list(&variable.reassigned, ""))?;
    }
    Ok(())
}

/// The two parts of the line that `offset` divides, less its indentation.
fn line_around(source: &[u8], offset: usize) -> (String, String) {
    let is_in_line = |byte: &&u8| !matches!(byte, b'\n' | b'\r');
    let before = source[..offset].iter().rev().take(WINDOW).take_while(is_in_line).count();
    let after = source[offset..].iter().take(WINDOW).take_while(is_in_line).count();
    // The window may cut a character in two.
    let text = |bytes: &[u8]| {
        bytes.utf8_chunks().map(|chunk| chunk.valid().replace('\t', " ")).collect::<String>()
    };
    let (before, after) =
        (text(&source[offset - before..offset]), text(&source[offset..][..after]));
    (before.trim_start().to_owned(), after.trim_end().to_owned())
}

fn list(items: impl IntoIterator<Item: Display>, if_empty: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { if_empty.to_owned() } else { items.join(", ") }
}

impl Display for Place {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.line, self.column)
    }
}

impl Display for Mention {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{} ({})", self.name, self.place)
    }
}

impl Display for Storage {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Storage::Nowhere => "nowhere",
            Storage::Register => "in a register",
            Storage::Cell => "in a cell",
            Storage::Upvalue => "in a register, then in an upvalue",
            Storage::Environment => "in its scope's environment",
        })
    }
}

impl Display for Reason {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Reason::Unused => "nothing uses it",
            Reason::NotCaptured => "no closure holds it",
            Reason::Copied => "it never changes once captured, so closures copy it",
            Reason::Passed => "the functions that read it never escape, so calls pass it",
            Reason::OnlyCalled => "it names a function that is only called",
            Reason::WrittenByClosure { place } => {
                return write!(out, "another function assigns it at {place}");
            }
            Reason::WrittenAfterCapture { closure } => {
                return write!(out, "it can change after {closure} has captured it");
            }
            Reason::Aliased => "something other than a closure shares it",
            Reason::Shared => "it is imported or exported",
            Reason::Exposed => "a direct eval can see it",
            Reason::Policy => "this policy puts captured variables there",
        })
    }
}
