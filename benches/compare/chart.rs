//! The speed-ups as an SVG picture: a bar for the first peer, and a dot for the second.

use crate::table::Table;
use std::fmt::{Result, Write};

const ROW: usize = 15;
const TOP: usize = 44;
/// The axis is logarithmic, from half as fast to sixteen times.
const TICKS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

fn place(speed_up: f64) -> f64 {
    230.0 + 100.0 * speed_up.clamp(TICKS[0], TICKS[5]).log2()
}

pub fn draw(out: &mut String, tables: &[Table]) -> Result {
    let height = TOP + ROW * tables.iter().map(|table| table.rows.len() + 2).sum::<usize>();
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 {height}" font-family="sans-serif" font-size="11">
<rect width="680" height="{height}" fill="white"/>"#
    )?;
    for (tick, x) in TICKS.map(|tick| (tick, place(tick))) {
        writeln!(out, r##"<path d="M{x} 26V{height}" stroke="#ddd"/>"##)?;
        writeln!(out, r#"<text x="{x}" y="20" text-anchor="middle">{tick}×</text>"#)?;
    }
    let mut lines = (TOP..).step_by(ROW);
    for table in tables {
        let y = lines.next().unwrap_or_default();
        let marks = table.peers.iter().zip(["bars", "dots"]);
        let peers: Vec<_> = marks.map(|(peer, mark)| format!("{mark}: against {peer}")).collect();
        let title = escape(&format!("{} ({})", table.set, peers.join("; ")));
        writeln!(out, r#"<text x="6" y="{y}" font-weight="bold">{title}</text>"#)?;
        for ((name, measures), y) in table.rows.iter().zip(lines.by_ref()) {
            let speed_ups = measures[1..].iter().map(|theirs| theirs.seconds / measures[0].seconds);
            row(out, name, &speed_ups.collect::<Vec<_>>(), y)?;
        }
        lines.next();
    }
    writeln!(out, "</svg>")
}

fn row(out: &mut String, name: &str, speed_ups: &[f64], y: usize) -> Result {
    writeln!(out, r#"<text x="122" y="{y}" text-anchor="end">{}</text>"#, escape(name))?;
    if let Some(&first) = speed_ups.first() {
        let colour = if first < 1.0 { "#c44" } else { "#59c" };
        let (even, x, middle) = (place(1.0), place(first), y - 4);
        writeln!(
            out,
            r#"<path d="M{even} {middle}H{x:.1}" stroke="{colour}" stroke-width="10"/>"#
        )?;
        writeln!(out, r#"<text x="672" y="{y}" text-anchor="end">{first:.2}</text>"#)?;
    }
    let Some(&second) = speed_ups.get(1) else { return Ok(()) };
    writeln!(out, r#"<circle cx="{:.1}" cy="{}" r="2.5"/>"#, place(second), y - 4)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
