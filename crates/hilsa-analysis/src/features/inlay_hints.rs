//! Labels within the text: the names of parameters before arguments, and offsets after the fields of buffers.

use std::ops::Range;

use hilsa_sema::observer::{Detail, Role};
use hilsa_sema::tree::Storage;

use crate::model::{Describer, Name, View};
use crate::{Document, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    pub offset: usize,
    pub label: String,
    pub kind: HintKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HintKind {
    Parameter,
    Offset,
}

impl Document<'_> {
    /// In order. A name in a macro or a template gets hints only if it has one meaning.
    pub fn inlay_hints(&mut self, range: Range<usize>) -> Vec<InlayHint> {
        let check = self.check();
        let (view, mut hints) = (View::new(&check, &self.path), Vec::new());
        for meanings in view.names.chunk_by(|first, second| first.token == second.token) {
            match meanings {
                [name, ..] if name.range.start > range.end => break,
                [name] if name.role == Role::Use && name.kind.is_function() => hints.extend(parameters(&view, name)),
                [name] if name.role == Role::Declaration && name.range.end >= range.start => {
                    hints.extend(offset(&view, name))
                }
                _ => {}
            }
        }
        hints.retain(|hint| (range.start..=range.end).contains(&hint.offset));
        hints.sort_by_key(|hint| hint.offset);
        hints
    }
}

/// A hint is left out if it says nothing: the parameter has one letter, or the argument has its name.
fn parameters(view: &View, callee: &Name) -> Vec<InlayHint> {
    let (tokens, observed) = (&view.tokens, &view.check.observed);
    let names: Vec<&str> = match callee.detail {
        Detail::Function(id) => {
            let parameters = observed.program().functions[id].parameters();
            parameters.iter().map(|parameter| parameter.name.map_or("", |name| &observed.names()[name])).collect()
        }
        Detail::Builtin(row) => Describer::new(view.check).prototype(row, callee.ty).parameter_names().collect(),
        _ => return Vec::new(),
    };
    let Some(opener) = tokens.parenthesis_after(callee.token) else { return Vec::new() };
    let (mut bounds, mut hints) = (tokens.separators(opener), Vec::new());
    bounds.extend(tokens.closer(opener));
    for (name, &[before, after]) in names.into_iter().zip(bounds.array_windows()) {
        let argument: Vec<_> = tokens.after(before).take_while(|&(token, _)| token < after).collect();
        let (Some(&(first, _)), Some(&(_, last))) = (argument.first(), argument.last()) else { break };
        if name.len() > 1 && !last.to_ascii_lowercase().ends_with(&name.to_ascii_lowercase()) {
            hints.push(InlayHint {
                offset: tokens.range(first).start,
                label: format!("{name}:"),
                kind: HintKind::Parameter,
            });
        }
        // A macro may stand for several arguments.
        let is_macro = |name: &Name| name.kind == Kind::Macro;
        let body =
            view.meanings(first).iter().find(|it| is_macro(it)).and_then(|it| observed.sources().text(it.declaration));
        if body.is_some_and(|body| body.contains(',') && !body.contains('(')) || last == "__VA_ARGS__" {
            break;
        }
    }
    hints
}

fn offset(view: &View, field: &Name) -> Option<InlayHint> {
    let is_data = match field.detail {
        Detail::Global(id) => {
            matches!(view.check.observed.program().globals[id].storage, Storage::Uniform | Storage::BufferMember(_))
        }
        other => matches!(other, Detail::Field(..)),
    };
    let [first, others @ ..] = is_data.then(|| view.check.layouts())?.placements(field.declaration) else {
        return None;
    };
    let mut label = format!("offset {}", first.offset);
    for other in others.iter().filter(|other| other.offset != first.offset) {
        label += &format!(" or {}", other.offset);
    }
    if first.padding > 0 && others.is_empty() {
        label += &format!(", then {} unused", first.padding);
    }
    let end = view.tokens.declaration_end(field.token, field.kind);
    Some(InlayHint { offset: view.tokens.range(end).end, label, kind: HintKind::Offset })
}
