//! A URL's path, with its dot segments and the drive letters of `file:`.

use super::*;

/// `C:` or `C|`
pub fn is_drive(segment: &str) -> bool {
    matches!(segment.as_bytes(), [letter, b':' | b'|'] if letter.is_ascii_alphabetic())
}

pub fn starts_with_drive(path: &str) -> bool {
    path.get(..2).is_some_and(is_drive)
        && matches!(path.as_bytes().get(2), None | Some(b'/' | b'\\'))
}

/// How many dots a segment is made of, however they are spelt, or 0 if it is not `.` or `..`.
fn dots(segment: &str) -> usize {
    let after_dot = |text: &str| match text.as_bytes() {
        [b'.', ..] => Some(1),
        [b'%', b'2', b'e' | b'E', ..] => Some(3),
        _ => None,
    };
    match after_dot(segment).map(|length| &segment[length..]) {
        Some("") => 1,
        Some(rest) if after_dot(rest) == Some(rest.len()) => 2,
        _ => 0,
    }
}

impl Url {
    /// The first segment with its slash, if this is a file on a drive.
    pub(super) fn drive(&self) -> Option<&str> {
        let is_on_drive = self.is_file() && self.path.get(1..).is_some_and(starts_with_drive);
        is_on_drive.then(|| &self.path[..3])
    }

    /// Drops the last segment, but never a drive.
    pub(super) fn shorten_path(&mut self) {
        if self.path.len() != 3 || self.drive().is_none() {
            self.path.truncate(self.path.rfind('/').unwrap_or(0));
        }
    }

    /// Adds one segment or more.
    pub(super) fn extend_path(&mut self, text: &str) {
        self.path.reserve(text.len() + 1);
        let is_special = self.is_special;
        let mut segments = text.split(|c| c == '/' || (c == '\\' && is_special)).peekable();
        while let Some(segment) = segments.next() {
            match dots(segment) {
                0 if self.path.is_empty() && self.is_file() && is_drive(segment) => {
                    self.path.extend(["/", &segment[..1], ":"]);
                }
                0 => {
                    self.path.push('/');
                    encode_into(&mut self.path, segment, PATH);
                }
                count => {
                    if count == 2 {
                        self.shorten_path();
                    }
                    self.path.extend(segments.peek().is_none().then_some('/'));
                }
            }
        }
    }

    /// Replaces the path by one whose first slash may be left out.
    pub(super) fn put_path(&mut self, text: &str) {
        self.path.clear();
        if self.is_special || !text.is_empty() || self.host.is_none() {
            self.extend_path(self.after_slash(text).unwrap_or(text));
        }
    }

    /// `is_followed` is whether a query or fragment comes after it.
    pub(super) fn put_opaque_path(&mut self, text: &str, is_followed: bool) {
        // A bare space would be lost if what follows were later removed.
        let (text, end) = match text.strip_suffix(' ').filter(|_| is_followed) {
            Some(text) => (text, "%20"),
            None => (text, ""),
        };
        (self.path, self.is_opaque) = (encoded(text, CONTROLS) + end, true);
    }
}
