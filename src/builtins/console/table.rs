//! `console.table`

use super::collections::next_entry;
use super::inspect::{Style, inspect};
use super::layout::width;
use super::{log, print};
use crate::heap::{Charge, Class, Cursor};
use crate::runtime::{Call, Handle, Result, Runtime, Stream};
use indexmap::IndexMap;

/// What a cell takes besides its text, an empty one too.
const CELL_BYTES: usize = 32;

#[derive(Default)]
struct Grid {
    /// The cells below each heading. A column may end early.
    columns: IndexMap<String, Vec<String>>,
    /// The rows that are no objects, which come last.
    values: Vec<String>,
    indices: Vec<String>,
    charge: Charge,
}

pub fn table(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (data, mut grid) = (call.arg(0), Grid::default());
    if !data.is_object() {
        return log(rt, Call { args: &[data], ..call });
    }
    let heading = match rt.class_of(data) {
        Some(Class::Map | Class::Set) => grid.add_members(rt, data).map(|()| "(iteration index)"),
        _ => grid.add_properties(rt, data, call.arg(1)).map(|()| "(index)"),
    }?;
    let text = grid.draw(rt, heading)?;
    print(rt, Stream::Output, &text)
}

fn keys_of(rt: &mut Runtime, object: Handle) -> Result<Vec<Handle>> {
    let keys = rt.enumerable_keys(object)?;
    let count = rt.length_of(keys)?;
    rt.count_in_scope(2 * count as usize * size_of::<Handle>())?;
    (0..count).map(|index| rt.turn(|rt| rt.get(keys, index))).collect()
}

impl Grid {
    fn pay(&self, rt: &mut Runtime, cells: usize, bytes: usize) -> Result<()> {
        rt.spend(cells)?;
        rt.recharge(&self.charge, self.charge.bytes() + cells * CELL_BYTES + bytes)
    }

    /// Sets the newest row's cell in a column, or among the plain values.
    fn put(&mut self, rt: &mut Runtime, heading: Option<&str>, value: Handle) -> Result<()> {
        let is_wide = value.is_object() && !rt.is_array(value)? && keys_of(rt, value)?.len() > 2;
        let depth = if is_wide { -1 } else { 0 };
        let style = Style { depth, items: 3, line_width: usize::MAX, ..Style::default() };
        let text = inspect(rt, value, style)?;
        let row = self.indices.len() - 1;
        let filled = heading.map_or(Some(&self.values), |name| self.columns.get(name));
        let gap = row - filled.map_or(0, Vec::len).min(row);
        self.pay(rt, gap + 1, text.len() + heading.map_or(0, str::len))?;
        let column = match heading {
            Some(name) => self.columns.entry(name.to_owned()).or_default(),
            None => &mut self.values,
        };
        column.resize(row, String::new());
        column.push(text);
        Ok(())
    }

    fn add_members(&mut self, rt: &mut Runtime, collection: Handle) -> Result<()> {
        let mut cursor = Cursor::default();
        while let Some((key, value)) = next_entry(rt, collection, &mut cursor) {
            self.indices.push(self.indices.len().to_string());
            if rt.is_instance(collection, Class::Map) {
                self.put(rt, Some("Key"), key)?;
            }
            self.put(rt, None, value)?;
        }
        Ok(())
    }

    fn add_properties(&mut self, rt: &mut Runtime, data: Handle, wanted: Handle) -> Result<()> {
        let wanted = wanted.is_object().then(|| rt.list_from(wanted)).transpose()?;
        for index in keys_of(rt, data)? {
            rt.turn(|rt| {
                let (name, key) = (rt.to_utf8(index)?, rt.to_key(index)?);
                self.pay(rt, 1, name.len())?;
                self.indices.push(name);
                let row = rt.get(data, key)?;
                if !row.is_object() {
                    return self.put(rt, None, row);
                }
                for name in wanted.clone().map_or_else(|| keys_of(rt, row), Ok)? {
                    let name = rt.to_string(name)?;
                    let (heading, key) = (rt.to_utf8(name)?, rt.to_key(name)?);
                    self.pay(rt, 1, heading.len())?;
                    self.columns.entry(heading.clone()).or_default();
                    if rt.own_property(row, key)?.is_some() {
                        let value = rt.get(row, key)?;
                        self.put(rt, Some(&heading), value)?;
                    }
                }
                Ok(())
            })?;
        }
        // As an object lists its keys: indices first.
        self.columns.sort_by_key(|name, _| name.parse().unwrap_or(u32::MAX));
        Ok(())
    }

    fn draw(&self, rt: &mut Runtime, index_heading: &str) -> Result<String> {
        let mut columns = vec![(index_heading, &self.indices)];
        columns.extend(self.columns.iter().map(|(heading, cells)| (heading.as_str(), cells)));
        columns.extend((!self.values.is_empty()).then_some(("Values", &self.values)));
        let widths: Vec<_> = columns
            .iter()
            .map(|(heading, cells)| {
                cells.iter().map(|cell| width(cell)).fold(width(heading), usize::max)
            })
            .collect();
        let line_bytes = widths.iter().sum::<usize>() + 5 * widths.len();
        // Some characters take bytes and no width.
        rt.reserve(
            line_bytes.saturating_mul(2 * (self.indices.len() + 10)).max(3 * self.charge.bytes()),
        )?;

        let rule = |left, middle, right| {
            let runs: Vec<_> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
            format!("{left}{}{right}", runs.join(middle))
        };
        let line = |row: Option<usize>| {
            let cells = columns.iter().zip(&widths).map(|(&(heading, cells), &room)| {
                let text = row.map_or(heading, |row| cells.get(row).map_or("", String::as_str));
                format!("│ {text}{} ", " ".repeat(room - width(text)))
            });
            cells.collect::<String>() + "│\n"
        };
        let mut text = rule("┌", "┬", "┐\n") + &line(None) + &rule("├", "┼", "┤\n");
        for row in 0..self.indices.len() {
            rt.spend(1 + line_bytes / 64)?;
            text += &line(Some(row));
        }
        Ok(text + &rule("└", "┴", "┘"))
    }
}
