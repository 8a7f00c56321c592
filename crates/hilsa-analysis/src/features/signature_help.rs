//! The overloads of the call around a cursor, and the parameter that is being typed.

use std::ops::Range;

use hilsa_sema::observer::{Detail, Role};
use hilsa_syntax::ast::NumericType;

use super::hover::help_of;
use crate::model::{Describer, Name, View, squeezed};
use crate::tokens::Tokens;
use crate::{Document, Kind};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub signatures: Vec<Signature>,
    pub active_signature: usize,
    pub active_parameter: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub label: String,
    /// Bytes of `label`.
    pub parameters: Vec<Range<usize>>,
    /// As Markdown.
    pub help: String,
}

impl Signature {
    fn new(callee: &str, parameters: impl IntoIterator<Item = String>, help: String) -> Signature {
        let (mut label, mut ranges) = (format!("{callee}("), Vec::new());
        for parameter in parameters {
            label += if ranges.is_empty() { "" } else { ", " };
            ranges.push(label.len()..label.len() + parameter.len());
            label += &parameter;
        }
        Signature { label: label + ")", parameters: ranges, help }
    }
}

impl Document<'_> {
    pub fn signature_help(&mut self, offset: usize) -> Option<SignatureHelp> {
        let check = self.check();
        let view = View::new(&check, &self.path);
        let (callee, opener) = call_around(&view.tokens, offset)?;
        let separators = view.tokens.separators(opener);
        let position = separators.partition_point(|&separator| view.tokens.range(separator).end <= offset) - 1;

        let end = view.tokens.closer(opener).map_or(offset, |closer| view.tokens.range(closer).start);
        let probe = self.check_with_placeholder(&view.tokens, view.tokens.range(opener).end..end);
        let probed = View::new(&probe, &self.path);
        let mut overloads = probed.meanings_at(view.tokens.range(callee).start);
        overloads
            .retain(|name| name.role != Role::Declaration && (name.kind.is_function() || name.kind == Kind::Macro));
        let overloads: Vec<_> =
            overloads.iter().filter_map(|name| Some((name, signature_of(&probed, name)?))).collect();

        // The two checks have different addresses, but the same text before the call.
        let chosen = view.meanings(callee).iter().find(|name| name.role == Role::Use);
        let place =
            |view: &View, name: &Name| view.check.written(name.declaration).map(|it| (it.file.path.clone(), it.range));
        let is_chosen = |name: &Name| match chosen.map(|chosen| (chosen, chosen.detail, name.detail)) {
            Some((_, Detail::Builtin(chosen), Detail::Builtin(row))) => std::ptr::eq(chosen, row),
            Some((chosen, ..)) => !name.declaration.is_none() && place(&view, chosen) == place(&probed, name),
            None => false,
        };
        let has_room = |signature: &Signature| signature.parameters.len() >= separators.len();
        let active = overloads.iter().position(|(name, _)| is_chosen(name));
        let active_signature = active.or(overloads.iter().position(|(_, it)| has_room(it))).unwrap_or(0);
        let signatures: Vec<_> = overloads.into_iter().map(|(_, signature)| signature).collect();
        let active = signatures.get(active_signature)?;
        let last = if active.label.ends_with("...)") { active.parameters.len() - 1 } else { usize::MAX };
        Some(SignatureHelp { active_parameter: position.min(last), signatures, active_signature })
    }
}

/// The name and the `(` of the innermost call that is no constructor.
fn call_around(tokens: &Tokens, offset: usize) -> Option<(usize, usize)> {
    let previous = tokens.count_before(offset).checked_sub(1)?;
    let mut calls = tokens.open_brackets(previous).filter_map(|opener| Some((tokens.name_before(opener)?, opener)));
    calls.find(|&(callee, _)| NumericType::from_name(tokens.spelling(callee)).is_none())
}

fn signature_of(view: &View, name: &Name) -> Option<Signature> {
    let describer = Describer::new(view.check);
    if let Detail::Builtin(row) = name.detail {
        let prototype = describer.prototype(row, name.ty);
        return Some(Signature::new(&prototype.callee(), prototype.parameters(), help_of(row)));
    }
    let written = describer.written(name.declaration, name.kind)?;
    if let Detail::Function(id) = name.detail {
        let function = &view.check.observed.program().functions[id];
        return Some(Signature::new(&describer.callee(function), describer.parameters(function), written.comment()));
    }
    // A macro or a template has only its text.
    let (tokens, opener) = (&written.tokens, written.tokens.parenthesis_after(written.name)?);
    let mut bounds = tokens.separators(opener);
    bounds.push(tokens.closer(opener)?);
    let text =
        |&[before, after]: &[usize; 2]| squeezed(&tokens.text[tokens.range(before).end..tokens.range(after).start]);
    let first = if name.kind == Kind::Macro { written.name } else { tokens.declaration_start(written.name, name.kind) };
    let parameters = bounds.array_windows().map(text).filter(|parameter| !parameter.is_empty());
    Some(Signature::new(&squeezed(&tokens.text[tokens.between(first, written.name)]), parameters, written.comment()))
}
