//! An outcome as one HTML page, with its plots drawn in SVG and no script.

use super::{Outcome, PolicyRun};
use crate::inspect::heap::Size;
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
const TICKS: u8 = 4;

struct Plot {
    title: &'static str,
    points: fn(&PolicyRun) -> Vec<(u64, f64)>,
    tick: fn(f64) -> String,
    is_line: bool,
}

const PLOTS: [Plot; 2] = [
    Plot {
        title: "Live heap",
        points: |run| run.live.iter().map(|&(fuel, bytes)| (fuel, bytes as f64)).collect(),
        tick: |bytes| Size(bytes as usize).to_string(),
        is_line: true,
    },
    Plot {
        title: "Pauses",
        points: |run| run.pauses.iter().map(|&(fuel, time)| (fuel, time.as_secs_f64())).collect(),
        tick: |seconds| format!("{:.2} ms", seconds * 1e3),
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
        let most = most.max(f64::MIN_POSITIVE);

        writeln!(out, r#"<svg viewBox="0 0 840 280" role="img" aria-label="{title}">"#)?;
        for share in (0..=TICKS).map(|tick| f64::from(tick) / f64::from(TICKS)) {
            let (x, y) = (LEFT + share * WIDTH, TOP + (1.0 - share) * HEIGHT);
            writeln!(out, r##"<path d="M{LEFT} {y}h{WIDTH}M{x} {TOP}v{HEIGHT}" stroke="#ddd"/>"##)?;
            text(out, (LEFT - 8.0, y + 4.0), "end", (self.tick)(share * most))?;
            text(out, (x, TOP + HEIGHT + 18.0), "middle", (share * end).round())?;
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

fn text(
    out: &mut Formatter<'_>,
    (x, y): (f64, f64),
    anchor: &str,
    words: impl Display,
) -> fmt::Result {
    writeln!(out, r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
