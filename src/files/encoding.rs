//! From the bytes of a file to its text.

use encoding_rs::UTF_8;
use std::io;

/// Reads a source file as UTF-8, or as what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    let cause = if text.chars().take(4).filter(|&letter| letter == '\0').count() >= 2 {
        "it is binary, UTF-32, or UTF-16 with no byte-order mark".to_owned()
    } else if is_malformed {
        // The file may hold U+FFFD of its own, so the first one need not mark the place.
        let mut valid = String::with_capacity(text.len() + 4);
        _ = UTF_8.new_decoder().decode_to_string_without_replacement(bytes, &mut valid, true);
        let line = valid.replace("\r\n", "\n").matches(['\n', '\r']).count() + 1;
        format!("line {line} is not valid {}", encoding.name())
    } else {
        return Ok(text.into_owned());
    };
    Err(io::Error::new(io::ErrorKind::InvalidData, cause + "; save the file as UTF-8"))
}
