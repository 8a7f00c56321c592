//! Turns the stages' diagnostics into the caller's: applies the warning flags, drops repeats, and finds the places.

use std::cell::LazyCell;

use hilsa_base::warning::{Exemption, WarningLevel};
use hilsa_base::{self as base, Diagnostics, Names, SourceMap, Span, Warning};
use hilsa_syntax::WarningPragmas;
use rustc_hash::FxHashSet;

use crate::options::WarningFlags;
use crate::{Diagnostic, ErrorCode, Location, Note, Severity};

/// The most errors, and the most warnings, that one compile reports.
const MOST_DIAGNOSTICS: usize = 2000;
/// The most steps of a macro's expansion that are shown: the outermost and the innermost, half each.
const MOST_MACRO_STEPS: usize = 6;

pub(crate) struct Reporter<'a> {
    pub sources: &'a SourceMap,
    pub names: &'a Names,
    pub flags: &'a WarningFlags,
    pub pragmas: &'a WarningPragmas,
}

impl Reporter<'_> {
    pub fn report(&self, diagnostics: &Diagnostics) -> Vec<Diagnostic> {
        // Inlining, unrolling and templates find one fault many times.
        let mut seen = FxHashSet::default();
        let distinct =
            diagnostics.as_slice().iter().filter(|found| seen.insert((found.severity, found.span, &found.message)));
        let mut shown: Vec<_> = distinct.filter_map(|found| Some((self.severity(found)?, found))).collect();
        let calls = LazyCell::new(|| self.sources.macro_calls());
        shown.retain(|(_, found)| match found.warning().and_then(Warning::exemption) {
            None => true,
            Some(_) if self.sources.is_from_macro(found.span) => false,
            Some(Exemption::MacroBodies) => true,
            Some(Exemption::Macros) => !calls.contain(found.span),
        });
        // They are in the order of the stages that found them, and a reader wants the order of the source.
        shown.sort_by_cached_key(|(_, found)| (found.span.is_none(), self.sources.reading_order(found.span)));
        let mut counts = [0; 2];
        let mut reported: Vec<_> = self.unknown_names().collect();
        for (severity, diagnostic) in shown {
            counts[severity as usize] += 1;
            let asked = self.flags.error_limit.filter(|_| severity == Severity::Error);
            let most = asked.map_or(MOST_DIAGNOSTICS, |limit| limit.get().min(MOST_DIAGNOSTICS));
            match counts[severity as usize] {
                count if count <= most => reported.push(self.locate(severity, diagnostic)),
                count if count == most + 1 => {
                    reported.push(unplaced(severity, format!("more than {most} {severity}s; the rest are not shown")));
                }
                _ => {}
            }
        }
        reported
    }

    /// As in DXC these are never errors, so that one list of flags serves several versions of a compiler.
    fn unknown_names(&self) -> impl Iterator<Item = Diagnostic> {
        const NAME: Warning = Warning::UnknownWarningOption;
        self.flags.unknown_names().filter(|_| self.flags.level(NAME, None) != WarningLevel::Ignored).map(|unknown| {
            Diagnostic {
                name: Some(NAME.name()),
                ..unplaced(Severity::Warning, format!("no warning is named '{unknown}'"))
            }
        })
    }

    /// `None` for a warning that is switched off.
    fn severity(&self, diagnostic: &base::Diagnostic) -> Option<Severity> {
        let Some(warning) = diagnostic.warning() else { return Some(Severity::Error) };
        match self.flags.level(warning, self.pragmas.level(self.sources, warning, diagnostic.span)) {
            WarningLevel::Ignored => None,
            WarningLevel::Warning => Some(Severity::Warning),
            WarningLevel::Error => Some(Severity::Error),
        }
    }

    fn locate(&self, severity: Severity, diagnostic: &base::Diagnostic) -> Diagnostic {
        let mut steps = self.sources.macro_chain(diagnostic.span);
        if steps.len() > MOST_MACRO_STEPS {
            steps.drain(MOST_MACRO_STEPS / 2..steps.len() - MOST_MACRO_STEPS / 2);
        }
        let macros = steps.iter().map(|step| (step.span, format!("in the macro '{}'", self.names.get(step.name))));
        let notes = macros.chain(diagnostic.notes.iter().map(|note| (note.span, note.message.clone())));
        let includes = self.sources.include_chain(diagnostic.span);
        let (code, name) = match diagnostic.severity {
            _ if self.flags.hides_names => (None, None),
            base::Severity::Error(code) => (Some(ErrorCode(code)), None),
            base::Severity::Warning(warning) => (None, Some(warning.name())),
        };
        Diagnostic {
            severity,
            code,
            name,
            message: diagnostic.message.clone(),
            location: self.place(diagnostic.span),
            included_from: includes.into_iter().filter_map(|directive| self.place(directive)).collect(),
            notes: notes.map(|(span, message)| Note { message, location: self.place(span) }).collect(),
        }
    }

    fn place(&self, span: Span) -> Option<Location> {
        Some(Location::new(self.sources.locate(span)?, self.sources.extent(span)?))
    }
}

fn unplaced(severity: Severity, message: String) -> Diagnostic {
    Diagnostic {
        severity,
        code: None,
        name: None,
        message,
        location: None,
        included_from: Vec::new(),
        notes: Vec::new(),
    }
}
