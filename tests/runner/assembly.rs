//! Holds hilsa's listing of DXIL to what Microsoft's disassembler prints for the same container.

use crate::Checked;

/// Globals, declarations and instructions, without what the two number or comment differently.
fn statements(listing: &str) -> Vec<&str> {
    let kept =
        listing.lines().filter(|line| ["@", "  ", "declare ", "define "].iter().any(|start| line.starts_with(start)));
    let mut statements: Vec<_> = kept
        .map(|line| {
            [", !", " ;", " #"].iter().fold(line, |line, tail| line.split(tail).next().unwrap_or(line)).trim_end()
        })
        .collect();
    statements.sort_unstable();
    statements
}

pub fn compare(ours: &str, theirs: &str) -> Checked {
    let (ours, theirs) = (statements(ours), statements(theirs));
    match (0..ours.len().max(theirs.len()))
        .map(|index| (ours.get(index), theirs.get(index)))
        .find(|pair| pair.0 != pair.1)
    {
        Some((ours, theirs)) => Err(format!("the listing has {ours:?} where the disassembler has {theirs:?}").into()),
        None => Ok(()),
    }
}
