//! A terminal that does not mark a paste sends it line by line. Parsing the whole entry after each
//! line would take quadratic time, so while more input waits a guess stands in for the parser.

use upvale::repl::{Repl, TokenKind};

/// What the lines so far seem to have left open.
#[derive(Default)]
pub struct Openings {
    brackets: isize,
    /// What opens the comment or string that goes on in the next line, if one does.
    quote: &'static str,
}

impl Openings {
    pub fn add_line(&mut self, repl: &Repl, line: &str) {
        // The last letter belongs to a comment or string only if that is still open.
        let text = format!("{}{line}\nx", self.quote);
        for token in repl.tokens(&text) {
            let spelling = &text[token.range];
            self.brackets += isize::from(matches!(spelling, "(" | "[" | "{"));
            self.brackets -= isize::from(matches!(spelling, ")" | "]" | "}"));
            self.quote = match token.kind {
                TokenKind::Comment => "/* ",
                TokenKind::String if spelling.starts_with('"') => "\"",
                TokenKind::String => "`",
                _ => "",
            };
        }
    }

    /// The last line of a paste never counts, so a wrong guess cannot leave an entry waiting.
    pub fn is_mid_paste(&self) -> bool {
        (self.brackets > 0 || !self.quote.is_empty()) && is_input_waiting()
    }
}

#[cfg(unix)]
fn is_input_waiting() -> bool {
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use std::os::fd::AsFd;
    let stdin = std::io::stdin();
    poll(&mut [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO) == Ok(1)
}

#[cfg(not(unix))]
fn is_input_waiting() -> bool {
    false
}
