//! White space and comments.

use super::Lexer;
use crate::syntax::js::Parsed;

pub fn is_line_terminator(code_point: u32) -> bool {
    matches!(code_point, 0x0A | 0x0D | 0x2028 | 0x2029)
}

fn is_wide_space(code_point: u32) -> bool {
    matches!(code_point, 0xA0 | 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF)
}

fn find_line_end(bytes: &[u8]) -> Option<usize> {
    memchr::memchr3_iter(b'\n', b'\r', 0xE2, bytes)
        .find(|&at| matches!(bytes[at..], [b'\n' | b'\r', ..] | [_, 0x80, 0xA8 | 0xA9, ..]))
}

impl Lexer<'_> {
    /// Moves to the next token, and tells whether a line ended on the way.
    #[inline(always)]
    pub(super) fn skip_trivia(&mut self) -> Parsed<bool> {
        let is_first = self.offset == 0;
        let mut saw_newline = false;
        loop {
            // One space is as common as none, so a branch on it would often be mispredicted.
            self.offset += usize::from(self.byte(0) == b' ');
            match self.bytes[self.offset..] {
                [b' ' | b'\t' | 0x0B | 0x0C, ..] => self.offset += 1,
                [b'\n' | b'\r', ..] => {
                    saw_newline = true;
                    self.offset += 1;
                    self.skip_indentation();
                }
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', ..] => saw_newline |= self.skip_block_comment()?,
                [b'#', b'!', ..] if self.offset == 0 => self.skip_line(),
                [b'<', b'!', b'-', b'-', ..] if self.allows_html_comments => self.skip_line(),
                [b'-', b'-', b'>', ..]
                    if self.allows_html_comments && (saw_newline || is_first) =>
                {
                    self.skip_line();
                }
                [0x80..=0xFF, ..] => match self.peek_code_point() {
                    Some((space, length)) if is_wide_space(space) || is_line_terminator(space) => {
                        saw_newline |= is_line_terminator(space);
                        self.offset += length;
                    }
                    _ => return Ok(saw_newline),
                },
                _ => return Ok(saw_newline),
            }
        }
    }

    /// Skips runs of spaces, eight at a time.
    #[inline(always)]
    fn skip_indentation(&mut self) {
        while let Some(&window) = self.bytes[self.offset..].first_chunk::<8>() {
            let others = u64::from_le_bytes(window) ^ u64::from_ne_bytes([b' '; 8]);
            self.offset += others.trailing_zeros() as usize / 8;
            if others != 0 {
                break;
            }
        }
    }

    fn skip_line(&mut self) {
        let rest = &self.bytes[self.offset..];
        self.offset += find_line_end(rest).unwrap_or(rest.len());
    }

    /// Tells whether the comment spans lines.
    fn skip_block_comment(&mut self) -> Parsed<bool> {
        self.offset += 2;
        let rest = &self.bytes[self.offset..];
        let Some(slash) = memchr::memchr_iter(b'/', rest).find(|&at| rest[..at].ends_with(b"*"))
        else {
            let start = std::mem::replace(&mut self.offset, self.bytes.len()) - 2;
            return self.fail(start, "this comment has no closing `*/`");
        };
        self.offset += slash + 1;
        Ok(find_line_end(&rest[..slash]).is_some())
    }
}
