//! What is known of the name at a cursor, as Markdown.

mod bindings;
mod expansion;

use std::ops::Range;

use hilsa_base::ShaderModel;
use hilsa_sema::builtins::Builtin;
use hilsa_sema::observer::Detail;

use crate::check::Placement;
use crate::model::{Describer, Name, View};
use crate::{Document, Kind};

/// The most characters of one declaration or expansion that are shown.
const LONGEST_CODE: usize = 2000;
/// They are defined, though nowhere.
const COMPUTED_MACROS: [&str; 4] = ["__LINE__", "__FILE__", "__COUNTER__", "__has_include"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub range: Range<usize>,
    pub markdown: String,
}

fn code_block(code: &str) -> String {
    let shown = &code[..code.floor_char_boundary(LONGEST_CODE)];
    format!("```hlsl\n{shown}{}\n```", if shown.len() < code.len() { " …" } else { "" })
}

pub(super) fn help_of(row: &Builtin) -> String {
    let mut help = row.help().to_owned();
    help.extend(row.element_types().map(|types| format!(" `T` is {types}.")));
    help.extend((row.model > ShaderModel(0)).then(|| format!(" From shader model {}.", row.model)));
    help
}

impl Document<'_> {
    pub fn hover(&mut self, offset: usize) -> Option<Hover> {
        let check = self.check();
        let view = View::new(&check, &self.path);
        let name = view.meanings_at(offset).into_iter().next()?;
        let (describer, word) = (Describer::new(&check), view.spelling(&name));
        let written = describer.written(name.declaration, name.kind);

        // What the checker knows of a template's own names is true of one instance only.
        let is_generic = view.tokens.is_in_template(name.token)
            && written.as_ref().is_some_and(|written| written.tokens.is_in_template(written.name));
        let resolved = describer.declaration(&name, word).filter(|_| !is_generic).map(|declaration| {
            declaration + &describer.value(&name).map_or_else(String::new, |value| format!(" = {value}"))
        });
        let mut parts = match resolved.or_else(|| Some(written.as_ref()?.head())) {
            Some(declaration) => vec![code_block(&declaration)],
            None if name.kind == Kind::Macro && !COMPUTED_MACROS.contains(&word) => {
                vec![format!("`{word}` is not defined here.")]
            }
            None => return None,
        };
        if let Detail::Builtin(row) = name.detail {
            parts.push(help_of(row));
        }
        parts.extend(written.map(|written| written.comment()).filter(|comment| !comment.is_empty()));
        parts.extend(expansion::of(&view, &name).map(|text| format!("It expands to:\n{}", code_block(&text))));
        parts.extend(placements(&view, &name));
        parts.extend(self.bindings(&view, &name));
        Some(Hover { range: name.range, markdown: parts.join("\n\n") })
    }
}

fn placements(view: &View, name: &Name) -> Vec<String> {
    if !matches!(name.kind, Kind::Field | Kind::Global) || name.declaration.is_none() {
        return Vec::new();
    }
    let describe = |&Placement { ref holder, base, offset, size, padding }: &Placement| {
        let within = if base == 0 { String::new() } else { format!(" ({offset} in its struct)") };
        format!("In `{holder}`: offset {}{within}, size {size}, padding {padding}.", base.saturating_add(offset))
    };
    view.check.layouts().placements(name.declaration).iter().map(describe).collect()
}
