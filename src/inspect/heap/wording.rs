//! How sizes, counts, names, nodes and edges are put into words.

use super::graph::{Graph, Group, Link, Role, Sort};
use crate::text::Units;
use std::fmt::{self, Display, Formatter, Write};

/// A number of bytes that displays as `19 MiB` or `1.5 KiB`.
#[derive(Clone, Copy, Debug)]
pub struct Size(pub usize);

impl Display for Size {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 4] = ["B", "KiB", "MiB", "GiB"];
        let power = (self.0.max(1).ilog2() as usize / 10).min(UNITS.len() - 1);
        let amount = self.0 as f64 / f64::from(1 << (10 * power));
        let decimals = usize::from(power > 0 && amount < 9.95);
        out.pad(&format!("{amount:.decimals$} {}", UNITS[power]))
    }
}

/// With commas between the thousands.
pub struct Count(pub usize);

impl Display for Count {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1000 => self.0.fmt(out),
            count => out.pad(&format!("{},{:03}", Count(count / 1000), count % 1000)),
        }
    }
}

/// A script's text on one line, with nothing in it that a terminal would obey.
pub struct Plain<'a>(pub &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| {
            if letter.is_control()
                || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{FFFE}'..='\u{FFFF}')
            {
                letter.escape_default().fmt(out)
            } else {
                out.write_char(letter)
            }
        })
    }
}

/// The start of a name or a string.
pub fn excerpt(units: Units<'_>) -> impl Display {
    const KEPT: usize = 64;
    fmt::from_fn(move |out| match units.len() {
        ..=KEPT => units.fmt(out),
        _ => write!(out, "{}...", units.slice(0..KEPT)),
    })
}

impl Group {
    /// What follows `count` in a phrase such as "500 arrays".
    pub fn noun(&self, count: usize) -> String {
        let (name, s) = (Plain(&self.name), if count == 1 { "" } else { "s" });
        let named = if self.name.is_empty() { String::new() } else { format!(" `{name}`") };
        match (self.sort, &self.site) {
            (Sort::Closure, Some(site)) => format!("closure{s}{named} made at {site}"),
            (Sort::Frame, Some(site)) => format!("frame{s}{named} of {site}"),
            (Sort::Object, _) if self.name == "Object" => format!("object{s}"),
            (Sort::Object, _) if self.name == "Array" => format!("array{s}"),
            (Sort::Object, _) => format!("{name} object{s}"),
            (Sort::Scope | Sort::Code, _) => name.to_string(),
            _ => format!("{name}{s}"),
        }
    }
}

impl Graph {
    pub fn describe(&self, node: u32) -> String {
        match self.excerpt(node) {
            Some(text) => format!("string \"{}\"", Plain(text)),
            None => self.group(node).noun(1),
        }
    }

    /// A variable's bare name, `.property`, `[index]` or `(internal slot)`.
    pub fn describe_link(&self, link: Link) -> String {
        let (label, index) = (self.label(link), link.index().unwrap_or_default());
        match (label.role, Plain(&label.name)) {
            (Role::Variable(_), name) => name.to_string(),
            (Role::Property, name) => format!(".{name}"),
            (Role::Element, _) => format!("[{index}]"),
            (Role::Internal, name) => format!("({name})"),
        }
    }
}
