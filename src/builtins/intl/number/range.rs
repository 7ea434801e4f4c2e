//! Writing two numbers as a range, with what they have in common only once.

use super::super::parts::{END, LITERAL, Part, Parts, SHARED, START};
use super::formatter::Formatter;
use super::value::Amount;

/// The parts of one number: those before its digits, the digits, and those after.
type Split<'a, 'b> = [&'a [Part<'b>]; 3];

pub fn format(formatter: &Formatter, start: Amount, end: Amount) -> Parts {
    let [start, end] = [start, end].map(|amount| {
        let mut parts = Parts::new();
        formatter.write(amount, &mut parts);
        parts
    });
    let mut out = Parts::new();
    out.label = Some(SHARED);
    if start.text == end.text {
        out.push("approximatelySign", formatter.supplement.get("about").unwrap_or("~"));
        out.extend(start.iter());
        return out;
    }
    let (start, end): (Vec<_>, Vec<_>) = (start.iter().collect(), end.iter().collect());
    let (first, second) = match (split(&start), split(&end)) {
        (first, second) if can_share(first, second) => (first, second),
        _ => ([&[][..], &start, &[]], [&[][..], &end, &[]]),
    };
    let separator = formatter.supplement.get("range").unwrap_or("–");
    let is_bare = first[1].iter().all(|part| is_figure(part) && part.kind != "compact");
    let padding = if is_bare || separator.starts_with(char::is_whitespace) { "" } else { " " };
    let labelled = |label| move |&part| Part { label: Some(label), ..part };
    out.extend(second[0].iter().copied());
    out.extend(first[1].iter().map(labelled(START)));
    out.push(LITERAL, &format!("{padding}{separator}{padding}"));
    out.extend(second[1].iter().map(labelled(END)));
    out.extend(second[2].iter().copied());
    out
}

fn is_figure(part: &Part<'_>) -> bool {
    !matches!(part.kind, LITERAL | "currency" | "unit" | "percentSign" | "minusSign" | "plusSign")
}

fn split<'a, 'b>(parts: &'a [Part<'b>]) -> Split<'a, 'b> {
    let start = parts.iter().position(is_figure).unwrap_or(0);
    let end = parts.iter().rposition(is_figure).map_or(parts.len(), |last| last + 1);
    [&parts[..start], &parts[start..end], &parts[end..]]
}

/// A unit is shared whatever its plural. A lone symbol is repeated, as it is easily missed.
fn can_share(first: Split<'_, '_>, second: Split<'_, '_>) -> bool {
    let is_name = |part: &Part<'_>| matches!(part.kind, "unit" | "currency");
    let is_same = |a: &[Part<'_>], b: &[Part<'_>]| {
        let matches =
            |(a, b): (&Part<'_>, &Part<'_>)| a.kind == b.kind && (a.text == b.text || is_name(a));
        a.len() == b.len() && a.iter().zip(b).all(matches)
    };
    let around = || first[0].iter().chain(first[2]);
    let length: usize = around().map(|part| part.text.chars().count()).sum();
    is_same(first[0], second[0])
        && is_same(first[2], second[2])
        && (length > 1 || around().any(|part| part.kind == "unit"))
}
