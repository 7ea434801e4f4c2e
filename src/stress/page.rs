//! An outcome as one HTML page, with its plots drawn in SVG and no script.

use super::{Outcome, PolicyRun};
use crate::inspect::heap::Count;
use std::fmt::{self, Display, Formatter};

/// By policy. The dashes keep lines apart where they coincide.
const STROKES: [(&str, &str); 4] =
    [("#0072b2", "none"), ("#e69f00", "10 8"), ("#009e73", "2 6"), ("#d55e00", "16 4 3 4")];
const STYLE: &str =
    "body { font: 15px system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
td, th { text-align: right; padding: .2em .9em; border-bottom: 1px solid #ddd }
table { border-collapse: collapse }
pre { white-space: pre-wrap; background: #f5f5f5; padding: 1em }
svg { width: 100%; font-size: 12px }";
/// The plotted area, inside the picture's 840 by 280.
const LEFT: f64 = 80.0;
const TOP: f64 = 30.0;
const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 200.0;
/// The most steps on an axis.
const MAX_TICKS: f64 = 5.0;

struct Plot {
    title: &'static str,
    points: fn(&PolicyRun) -> Vec<(u64, f64)>,
    tick: fn(f64) -> String,
    /// The ratio of one unit of the ticks to the next, such as KiB to MiB.
    base: f64,
    is_line: bool,
}

const PLOTS: [Plot; 2] = [
    Plot {
        title: "Live heap",
        points: |run| run.live.iter().map(|&(fuel, bytes)| (fuel, bytes as f64)).collect(),
        tick: |bytes| {
            let power = (bytes.max(1.0).log2() as usize / 10).min(3);
            let amount = bytes / f64::from(1 << (10 * power));
            format!("{amount} {}", ["B", "KiB", "MiB", "GiB"][power])
        },
        base: 1024.0,
        is_line: true,
    },
    Plot {
        title: "Pauses",
        points: |run| run.pauses.iter().map(|&(fuel, time)| (fuel, time.as_secs_f64())).collect(),
        tick: |seconds| format!("{} ms", (seconds * 1e9).round() / 1e6),
        base: 1000.0,
        is_line: false,
    },
];

impl Outcome {
    /// A page that needs no other file, with plots of the live heap and of the pauses.
    pub fn html(&self) -> impl Display {
        fmt::from_fn(|out| {
            let title = escape(&format!("upvale stress {}", self.arguments));
            writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
            writeln!(out, "<title>{title}</title>\n<style>{STYLE}</style>\n<h1>{title}</h1>")?;
            writeln!(out, "<pre>{}</pre>\n<table>", escape(&self.findings().to_string()))?;
            for (index, row) in self.table().enumerate() {
                let cell = if index == 0 { "<th>" } else { "<td>" };
                writeln!(out, "<tr>{cell}{}", row.join(cell))?;
            }
            writeln!(out, "</table>")?;
            PLOTS.iter().try_for_each(|plot| plot.draw(out, &self.policies))?;
            writeln!(out, "</html>")
        })
    }
}

impl Plot {
    fn draw(&self, out: &mut Formatter<'_>, runs: &[PolicyRun]) -> fmt::Result {
        let (title, series) = (self.title, runs.iter().map(self.points).collect::<Vec<_>>());
        writeln!(out, "<h2>{title}</h2>")?;
        let Some(most) = series.iter().flatten().map(|point| point.1).reduce(f64::max) else {
            return writeln!(out, "<p>The run was too short to have any.</p>");
        };
        let times = runs.iter().flat_map(|run| &run.live).map(|point| point.0);
        let end =
            times.chain(series.iter().flatten().map(|point| point.0)).fold(1, u64::max) as f64;
        let (rows, columns) = (ticks(most.max(1e-6), self.base), ticks(end.max(MAX_TICKS), 1000.0));
        let (most, end) = (rows[rows.len() - 1], columns[columns.len() - 1]);

        writeln!(out, r#"<svg viewBox="0 0 840 280" role="img" aria-label="{title}">"#)?;
        for amount in rows {
            let y = TOP + (1.0 - amount / most) * HEIGHT;
            writeln!(out, r##"<path d="M{LEFT} {y:.1}h{WIDTH}" stroke="#ddd"/>"##)?;
            text(out, (LEFT - 8.0, y + 4.0), "end", (self.tick)(amount))?;
        }
        for fuel in columns {
            let x = LEFT + fuel / end * WIDTH;
            writeln!(out, r##"<path d="M{x:.1} {TOP}v{HEIGHT}" stroke="#ddd"/>"##)?;
            text(out, (x, TOP + HEIGHT + 18.0), "middle", Count(fuel.round() as usize))?;
        }
        text(out, (LEFT + WIDTH / 2.0, TOP + HEIGHT + 40.0), "middle", "time, in units of fuel")?;
        for (index, (points, (colour, dashes))) in series.iter().zip(STROKES).enumerate() {
            let key = LEFT + 130.0 * index as f64;
            text(out, (key + 46.0, 16.0), "start", runs[index].policy.name())?;
            write!(out, r#"<path fill="none" stroke="{colour}" stroke-linecap="round" "#)?;
            match self.is_line {
                true => {
                    write!(out, r#"stroke-width="2" stroke-dasharray="{dashes}" d="M{key} 12h40"#)?
                }
                false => write!(out, r#"stroke-width="7" opacity=".7" d="M{} 12h0"#, key + 34.0)?,
            }
            for (at, &(fuel, amount)) in points.iter().enumerate() {
                let (x, y) =
                    (LEFT + fuel as f64 / end * WIDTH, TOP + (1.0 - amount / most) * HEIGHT);
                write!(out, "{}{x:.1} {y:.1}h0", if self.is_line && at > 0 { 'L' } else { 'M' })?;
            }
            writeln!(out, "\"/>")?;
        }
        writeln!(out, "</svg>")
    }
}

/// Round amounts from zero to `most` or just past it. They are round in a unit that is a power of `base`.
fn ticks(most: f64, base: f64) -> Vec<f64> {
    let unit = base.powf(most.log(base).floor());
    let steps = [0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0].map(|it| it * unit);
    let step = steps.into_iter().find(|step| step * MAX_TICKS >= most).unwrap_or(base * unit / 4.0);
    (0..=(most / step).ceil() as u32).map(|index| f64::from(index) * step).collect()
}

fn text(
    out: &mut Formatter<'_>,
    (x, y): (f64, f64),
    anchor: &str,
    words: impl Display,
) -> fmt::Result {
    writeln!(out, r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{words}</text>"#)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
