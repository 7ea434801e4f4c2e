//! What a run showed the world, and where two runs part.

use super::{Difference, Setting};
use crate::{Limit, Stream};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Output past this is compared by its hash.
const MAX_KEPT_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Transcript {
    lines: Vec<(Stream, String)>,
    bytes: usize,
    rest: DefaultHasher,
    /// How many lines were printed before the script first learnt of a lifetime.
    innocent_lines: Option<usize>,
    /// The error that it ended with.
    pub ending: Option<String>,
    pub limit: Option<Limit>,
}

impl Transcript {
    pub fn print(&mut self, stream: Stream, line: &str) {
        self.bytes += size_of::<(Stream, String)>() + line.len();
        if self.bytes <= MAX_KEPT_BYTES {
            self.lines.push((stream, line.to_owned()));
        } else {
            line.hash(&mut self.rest);
        }
    }

    pub fn see_lifetime(&mut self) {
        self.innocent_lines.get_or_insert(self.lines.len());
    }

    /// The first difference.
    pub fn compare(&self, other: &Self, setting: Setting) -> Option<Difference> {
        let at = self.lines.iter().zip(&other.lines).take_while(|(a, b)| a == b).count();
        let end = |it: &Self| (it.lines.len(), it.rest.finish(), it.ending.clone());
        if at == other.lines.len() && end(self) == end(other) {
            return None;
        }
        let is_explained = [self, other].iter().any(|it| {
            it.innocent_lines.is_some_and(|lines| lines <= at)
                || (it.limit.is_some() && it.lines.len() == at)
        });
        let (expected, found) = (self.describe(at), other.describe(at));
        Some(Difference { setting, line: at + 1, expected, found, is_explained })
    }

    fn describe(&self, at: usize) -> String {
        const SHOWN: usize = 200;
        match (self.lines.get(at), &self.ending) {
            (Some((_, line)), _) => {
                format!("prints {:?}", &line[..line.floor_char_boundary(SHOWN)])
            }
            _ if self.bytes > MAX_KEPT_BYTES => {
                format!("prints more, hashed as {:x}", self.rest.finish())
            }
            (_, Some(error)) => format!("ends with {error:?}"),
            _ => "ends".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Policy, Schedule};

    /// `?` is where the script looks at a lifetime, and `!` is a limit.
    fn verdict(a: &str, b: &str) -> Option<(usize, bool)> {
        let transcript = |events: &str| {
            let mut transcript = Transcript::default();
            events.split(' ').for_each(|event| match event {
                "?" => transcript.see_lifetime(),
                "!" => {
                    (transcript.limit, transcript.ending) =
                        (Some(Limit::Memory), Some("full".into()))
                }
                line => transcript.print(Stream::Output, line),
            });
            transcript
        };
        let setting = Setting { policy: Policy::Auto, schedule: Schedule::Paced };
        transcript(a).compare(&transcript(b), setting).map(|it| (it.line, it.is_explained))
    }

    #[test]
    fn only_what_follows_a_look_at_lifetimes_is_explained_by_it() {
        assert_eq!(verdict("a ? b", "a ? b"), None);
        assert_eq!(verdict("a ? b", "a ? c"), Some((2, true)));
        assert_eq!(verdict("a ? b", "c ? b"), Some((1, false)));
        assert_eq!(verdict("a b", "a"), Some((2, false)));
    }

    #[test]
    fn a_limit_explains_only_missing_output() {
        assert_eq!(verdict("a b", "a !"), Some((2, true)));
        assert_eq!(verdict("a b", "c !"), Some((1, false)));
    }
}
