//! A buffer as a table, with a row for each element and a column for each field.

use std::fmt::{self, Formatter};

use crate::value::Value;

/// A buffer of a gigabyte would take minutes to print, and many gigabytes.
const MOST_ROWS: usize = 1 << 20;

/// The fields of nested structs, each with its path.
fn cells(path: String, value: Value, row: &mut Vec<(String, Value)>) {
    if !value.is_struct() {
        return row.push((path, value));
    }
    for (name, field) in value.parts() {
        cells(if path.is_empty() { name } else { format!("{path}.{name}") }, field, row);
    }
}

/// `label` names the element at an index.
pub fn write(f: &mut Formatter, elements: &Value, label: impl Fn(usize) -> String) -> fmt::Result {
    let row = |index: usize| {
        let mut row = Vec::new();
        elements.part(index).into_iter().for_each(|(_, element)| cells(String::new(), element, &mut row));
        row
    };
    let line =
        |index| [label(index)].into_iter().chain(row(index).into_iter().map(|(_, cell)| cell.to_string())).collect();
    let names: Vec<_> = [String::new()].into_iter().chain(row(0).into_iter().map(|(path, _)| path)).collect();
    // The lines are made twice, so that their cells are never all in memory.
    let heading = Some(&names).filter(|names| names.iter().any(|name| !name.is_empty()));
    let lines = || heading.cloned().into_iter().chain((0..elements.count().min(MOST_ROWS)).map(line));
    let mut widths = vec![0; names.len()];
    for line in lines() {
        widths.iter_mut().zip(line).for_each(|(width, cell)| *width = cell.chars().count().max(*width));
    }
    for line in lines() {
        for (cell, width) in line.iter().zip(&widths) {
            write!(f, "  {}{cell}", " ".repeat(width - cell.chars().count()))?;
        }
        writeln!(f)?;
    }
    match elements.count().saturating_sub(MOST_ROWS) {
        0 => Ok(()),
        others => writeln!(f, "  … and {others} more"),
    }
}
