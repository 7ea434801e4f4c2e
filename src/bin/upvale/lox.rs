//! Errors in the forms, and with the exit codes, that Lox programs are tested against.

use upvale::Exception;

pub fn exit_code(thrown: &Exception) -> u8 {
    if thrown.name == "SyntaxError" { 65 } else { 70 }
}

/// The message, and a line for each call that was under way.
pub fn describe(thrown: &Exception) -> String {
    let calls = thrown.frames.iter().map(|frame| match frame.function() {
        "" => format!("\n[line {}] in script", frame.line()),
        name => format!("\n[line {}] in {name}()", frame.line()),
    });
    thrown.message.clone() + &calls.collect::<String>()
}
