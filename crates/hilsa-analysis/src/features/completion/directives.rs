//! Completing what the preprocessor reads: directives, macros and the paths of includes.

use std::ops::Range;

use hilsa_syntax::{MacroRole, Sight};
use rustc_hash::FxHashMap;

use super::{Completion, Completions};
use crate::check::Check;
use crate::model::squeezed;
use crate::tokens::Tokens;
use crate::{Document, Kind};

/// The most bytes of a macro's definition that are shown beside its name.
const LONGEST_DETAIL: usize = 80;

/// The directive on whose line an offset is, after its `#`.
pub fn around(tokens: &Tokens, offset: usize) -> Option<Range<usize>> {
    let previous = tokens.count_before(offset).checked_sub(1)?;
    let gap = tokens.text.get(tokens.range(previous).end..offset).unwrap_or_default();
    tokens.directive_around(previous).filter(|_| !gap.contains('\n') || gap.contains('\\'))
}

pub fn names() -> Vec<Completion> {
    let names = "define elif else endif error if ifdef ifndef include line pragma undef warning".split(' ');
    names.map(|name| Completion::new(name, Kind::Keyword)).collect()
}

/// Those that are defined at an offset of a file.
pub fn macros(check: &Check, path: &str, offset: usize) -> Vec<Completion> {
    let (sources, mut latest) = (check.observed.sources(), FxHashMap::default());
    let here = check.reading_order(path, offset);
    for sighting in check.sightings() {
        if let Sight::Macro { role: role @ (MacroRole::Defined | MacroRole::Undefined), definition } = sighting.sight
            && let Some(name) = sources.spelling(sighting.span)
        {
            // The compiler's own definitions are read first, though their addresses are later.
            let order = if name.file.path.starts_with('<') { Vec::new() } else { sources.reading_order(sighting.span) };
            let (known, change) =
                (latest.entry(name.text()).or_insert(None), Some((order, role == MacroRole::Defined, definition)));
            if change.as_ref().is_some_and(|(order, ..)| here.as_ref().is_none_or(|here| order < here))
                && change > *known
            {
                *known = change;
            }
        }
    }
    let defined = latest.into_iter().filter_map(|(name, change)| {
        let (.., definition) = change.filter(|&(_, is_defined, _)| is_defined)?;
        let rest = sources.text(definition)?.get(name.len()..)?;
        Some(Completion {
            detail: squeezed(&rest[..rest.floor_char_boundary(LONGEST_DETAIL)]),
            ..Completion::new(name, Kind::Macro)
        })
    });
    let mut items: Vec<_> = defined.collect();
    items.sort_by(|first, second| first.label.cmp(&second.label));
    items
}

impl Document<'_> {
    /// `None` unless the cursor is in the file name of an `#include`.
    pub(super) fn include_paths(&mut self, tokens: &Tokens, offset: usize) -> Option<Completions> {
        let directive = around(tokens, offset).filter(|it| tokens.directive_name(it) == "include" && it.len() > 2)?;
        let typed = tokens.text.get(tokens.range(directive.start + 2).start..offset)?.strip_prefix(['"', '<'])?;
        let (folder, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |separator| separator + 1));
        let rest = &tokens.text[offset..];
        let range = offset - name.len()..offset + rest.find(['"', '>', '/', '\r', '\n']).unwrap_or(rest.len());
        let mut names = Vec::new();
        for root in self.include_roots().into_iter().filter(|_| !typed.contains(['"', '>'])) {
            names.extend(self.project.list(&joined(&root, folder)));
        }
        names.sort();
        names.dedup();
        let item = |name: String| Completion::new(&name, if name.ends_with('/') { Kind::Folder } else { Kind::File });
        Some(Completions { range, items: names.into_iter().map(item).collect() })
    }

    /// The folders in which this file's includes are looked for, its own first.
    pub(crate) fn include_roots(&self) -> Vec<String> {
        let own = self.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let given = self.unit.options.config().include_directories.iter().map(String::as_str);
        [own].into_iter().chain(given).filter(|folder| !folder.contains('<')).map(|it| joined(it, "")).collect()
    }
}

/// With no `.` or `..`, and no final slash.
fn joined(root: &str, folder: &str) -> String {
    let mut parts: Vec<_> = Vec::from_iter(root.starts_with('/').then_some(""));
    for part in root.split(['/', '\\']).chain(folder.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, "" | "..")) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
