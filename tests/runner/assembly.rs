//! Holds hilsa's listing of DXIL to what Microsoft's disassembler prints for the same container.

fn before<'t>(text: &'t str, ends: &[&str]) -> &'t str {
    ends.iter().fold(text, |text, end| text.split(end).next().unwrap_or(text))
}

/// Microsoft's loses the lengths of some arrays of matrices.
fn without_lost_length(row: &str) -> String {
    let around = row.split_once('[').zip(row.split_once(']')).filter(|_| row.contains("_major "));
    around.map_or_else(|| row.to_owned(), |((start, _), (_, end))| format!("{start}{end}"))
}

/// The rows of the tables that both listings have, without their spacing.
fn rows(tables: &str) -> impl Iterator<Item = String> {
    let from = |title: &str| tables.find(title).map_or("", |start| &tables[start..]);
    // Microsoft's lists a domain shader's patch constants as if they were outputs, and misnames a mesh's primitives.
    let signatures = before(
        from("; Input signature:"),
        &["; shader ", "; Patch Constant", "; Primitive signature", "; Pipeline ", "; Buffer D"],
    );
    // Of a PDB, which has no signature parts, Microsoft's has another table under that title.
    let signatures = if signatures.contains("SysValue") { signatures } else { "" };
    let resources = before(from("; Buffer Definitions:"), &["; ViewId state:", "; Subobjects:"]);
    let lines = [signatures, resources].into_iter().flat_map(str::lines);
    let rows = lines.map(|line| without_lost_length(line).replace([' ', ';'], ""));
    rows.filter(|row| !["", "noparameters"].contains(&row.as_str()))
}

/// Globals, functions and metadata, without comments or the numbers of attributes. The two write debug information
/// differently, so where there is some, no metadata is compared.
fn statements(module: &str) -> impl Iterator<Item = String> {
    let (starts, tails): (&[_], &[_]) = if module.contains("!llvm.dbg.cu") {
        (&["@", "  ", "declare ", "define "], &[" ; ", " #", ", !", "(metadata "])
    } else {
        (&["@", "  ", "declare ", "define ", "!"], &[" ; ", " #"])
    };
    let lines = module.lines().filter(|line| starts.iter().any(|start| line.starts_with(start)));
    lines.map(|line| before(line, tails).trim().to_owned()).filter(|line| !line.is_empty())
}

pub fn compare(ours: &str, theirs: &str) -> Result<(), String> {
    let [ours, theirs]: [Vec<_>; 2] = [ours, theirs].map(|listing| {
        let (tables, module) = listing.split_at(listing.find("target datalayout").unwrap_or(0));
        rows(tables).chain(statements(module)).collect()
    });
    match (0..ours.len().max(theirs.len()))
        .map(|index| (ours.get(index), theirs.get(index)))
        .find(|pair| pair.0 != pair.1)
    {
        Some((ours, theirs)) => Err(format!("the listing has {ours:?} where the disassembler has {theirs:?}")),
        None => Ok(()),
    }
}
