//! The full expansion of one call of a macro. The call is preprocessed again, with just the definitions that it used.

use hilsa::{NoIncludes, Options};
use hilsa_syntax::{MacroRole, Sight};

use crate::Kind;
use crate::model::{Name, View, squeezed};

/// `None` if it would only repeat the definition.
pub fn of(view: &View, name: &Name) -> Option<String> {
    let sources = view.check.observed.sources();
    let own = sources.text(name.declaration).filter(|_| name.kind == Kind::Macro)?;
    let (mut calls, mut call) = (Vec::new(), None);
    for sighting in view.check.sightings() {
        if let Sight::Macro { role: MacroRole::Called(end), definition } = sighting.sight
            && let Some(extent) = sources.extent(hilsa_base::Span::new(sighting.span.start, end))
            && extent.file.path == view.path
        {
            if definition == name.declaration && extent.range.start == name.range.start {
                call = Some((sighting.span, extent.clone()));
            }
            calls.push((extent.range.start, definition));
        }
    }
    let (span, call) = call?;
    let mut used: Vec<_> = calls.into_iter().filter(|(start, _)| call.range.contains(start)).map(|it| it.1).collect();
    used.sort();
    used.dedup();
    let mut text: String =
        used.into_iter().filter_map(|it| Some(format!("#define {}\n\n", sources.text(it)?))).collect();
    text += &format!("#line {}\n{}", sources.locate(span)?.line, call.text());

    let legacy = view.check.options.config().legacy_macro_expansion.then_some("-flegacy-macro-expansion");
    let options = Options::parse(["-P"].into_iter().chain(legacy)).ok()?;
    let output = hilsa::compile(&view.path, &text.as_str().into(), &options, &mut NoIncludes).ok()?;
    let printed = String::from_utf8(output.object).ok()?;
    let expansion = squeezed(&printed.lines().filter(|line| !line.starts_with("#line")).collect::<Vec<_>>().join("\n"));
    let body = squeezed(own.get(name.range.len()..)?);
    (expansion != body).then_some(expansion)
}
