//! Compares a compile's diagnostics with those that the file expects.

use hilsa::{Diagnostic, Severity};

use crate::Checked;
use crate::case::{Case, Expected, Target};

/// Every expected diagnostic must be found, and every error expected. Other warnings count only in a file that
/// expects some warning.
pub fn compare(case: &Case, target: Target, found: &[Diagnostic]) -> Checked {
    let expected = || case.expected.iter().filter(|expected| expected.target.is_none_or(|only| only == target));
    let counts_warnings = case.expected.iter().any(|expected| expected.severity == Severity::Warning);
    let missing = expected().filter(|expected| !found.iter().any(|diagnostic| matches(expected, diagnostic)));
    let unexpected = found
        .iter()
        .filter(|diagnostic| diagnostic.severity == Severity::Error || counts_warnings)
        .filter(|diagnostic| !expected().any(|expected| matches(expected, diagnostic)));
    let faults: Vec<_> = missing
        .map(|expected| format!("line {}: no {:?} with `{}`", expected.line, expected.severity, expected.fragment))
        .chain(unexpected.map(|diagnostic| format!("unexpected {diagnostic}")))
        .collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// A diagnostic in an included file is expected on the `#include` line; one with no place, on any line.
fn matches(expected: &Expected, diagnostic: &Diagnostic) -> bool {
    let place = diagnostic.included_from.first().or(diagnostic.location.as_ref());
    let mut messages = diagnostic.notes.iter().map(|note| &note.message).chain([&diagnostic.message]);
    diagnostic.severity == expected.severity
        && place.is_none_or(|place| place.line == expected.line)
        && messages.any(|message| message.contains(&expected.fragment))
}
