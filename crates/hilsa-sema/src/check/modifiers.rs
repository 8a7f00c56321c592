//! Which modifiers suit which declarations, and each other.

use hilsa_base::{Error, Warning, error};
use hilsa_syntax::ast;

use super::report::Reporter;
use crate::types::Modifiers;

bitflags::bitflags! {
    /// The kinds of declaration and statement that modifiers and attributes apply to.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Subject: u16 {
        const GLOBAL = 1;
        const LOCAL = 1 << 1;
        const PARAMETER = 1 << 2;
        const FIELD = 1 << 3;
        const FUNCTION = 1 << 4;
        const TYPEDEF = 1 << 5;
        const STRUCT = 1 << 6;
        const CBUFFER = 1 << 7;
        const TBUFFER = 1 << 8;
        const METHOD = 1 << 9;
        const STATIC_MEMBER = 1 << 10;
        const IF = 1 << 11;
        const SWITCH = 1 << 12;
        const LOOP = 1 << 13;
        const OTHER_STATEMENT = 1 << 14;

        const VARIABLE = Self::GLOBAL.bits() | Self::LOCAL.bits();
        const BUFFER = Self::CBUFFER.bits() | Self::TBUFFER.bits();
        /// What can carry a stage's input or output.
        const SIGNATURE = Self::PARAMETER.bits() | Self::FIELD.bits() | Self::FUNCTION.bits();
    }
}

impl Subject {
    pub fn name(self) -> String {
        let name =
            self.iter_names().next().map_or_else(String::new, |(name, _)| name.to_ascii_lowercase().replace('_', " "));
        if Subject::VARIABLE.contains(self) { name + " variable" } else { name }
    }
}

const DIRECTION: Modifiers = Modifiers::IN.union(Modifiers::OUT);

/// Modifiers that only some declarations may have.
const PLACES: [(Modifiers, Subject); 8] = [
    (Modifiers::EXTERN.union(Modifiers::SHARED), Subject::GLOBAL),
    (
        Modifiers::STATIC,
        Subject::VARIABLE.union(Subject::FUNCTION).union(Subject::METHOD).union(Subject::STATIC_MEMBER),
    ),
    (Modifiers::VOLATILE, Subject::LOCAL.union(Subject::TYPEDEF)),
    (Modifiers::UNIFORM.union(Modifiers::GROUPSHARED), Subject::GLOBAL.union(Subject::PARAMETER)),
    (DIRECTION.union(Modifiers::INPUT_PRIMITIVE).union(Modifiers::MESH), Subject::PARAMETER),
    (Modifiers::INTERPOLATION, Subject::SIGNATURE.union(Subject::STATIC_MEMBER)),
    (Modifiers::EXPORT, Subject::FUNCTION),
    (Modifiers::INLINE, Subject::FUNCTION.union(Subject::METHOD)),
];

/// No modifier of the first set goes with one of the second.
const CLASHES: [(Modifiers, Modifiers); 5] = [
    (Modifiers::STATIC, Modifiers::SHARED.union(Modifiers::UNIFORM).union(Modifiers::EXPORT).union(Modifiers::EXTERN)),
    (Modifiers::EXTERN.union(DIRECTION), Modifiers::GROUPSHARED),
    (Modifiers::NOINTERPOLATION, Modifiers::INTERPOLATION.difference(Modifiers::NOINTERPOLATION)),
    (Modifiers::UNIFORM, Modifiers::INTERPOLATION.union(Modifiers::INPUT_PRIMITIVE).union(Modifiers::OUT)),
    (Modifiers::INPUT_PRIMITIVE, Modifiers::INTERPOLATION),
];

/// Each overrides those after it.
const SAMPLING_POSITIONS: [Modifiers; 3] = [Modifiers::SAMPLE, Modifiers::CENTROID, Modifiers::CENTER];

/// Whether they are among the commonest, which [`check_modifiers`] would find nothing wrong with.
#[inline]
pub fn are_plain(modifiers: Modifiers, subject: Subject) -> bool {
    let plain = match subject {
        Subject::PARAMETER => Modifiers::CONST | DIRECTION,
        Subject::LOCAL | Subject::GLOBAL => Modifiers::CONST | Modifiers::STATIC,
        Subject::FUNCTION => Modifiers::STATIC | Modifiers::INLINE,
        _ => Modifiers::empty(),
    };
    plain.contains(modifiers)
}

/// In a struct, a function is a method and a global is a static member.
pub fn check_modifiers(report: Reporter, written: &ast::Type, subject: Subject, is_in_struct: bool) {
    let (modifiers, span) = (written.modifiers, written.span);
    let subject = match subject {
        Subject::FUNCTION if is_in_struct => Subject::METHOD,
        Subject::GLOBAL if is_in_struct => Subject::STATIC_MEMBER,
        other => other,
    };
    let mut misplaced: Modifiers = PLACES.iter().filter(|row| !row.1.contains(subject)).map(|row| row.0).collect();
    misplaced.set(Modifiers::CONST, subject == Subject::FIELD);
    if modifiers.intersects(misplaced) {
        report.error(span, error::misplaced_modifier(subject.name(), (modifiers & misplaced).keyword()));
    }
    let pairs = CLASHES.iter().filter(|(first, second)| modifiers.intersects(*first) && modifiers.intersects(*second));
    let exclusive = [Modifiers::INPUT_PRIMITIVE, Modifiers::MESH].into_iter();
    let repeated = exclusive.filter(|&set| (modifiers & set).bits().count_ones() > 1);
    if let Some(clash) = pairs.map(|&(first, second)| first | second).chain(repeated).next() {
        report.error(span, clashing_modifiers(modifiers & clash));
    }
    let mut positions = SAMPLING_POSITIONS.into_iter().filter(|&position| modifiers.contains(position));
    if let (Some(winner), Some(loser)) = (positions.next(), positions.next()) {
        report.warn(
            Warning::SpecifierOverride,
            span,
            format!("'{}' overrides '{}'", winner.keyword(), loser.keyword()),
        );
    }
    if (Subject::TYPEDEF | Subject::FIELD).contains(subject) && modifiers.intersects(Modifiers::COHERENCE) {
        let keyword = (modifiers & Modifiers::COHERENCE).keyword();
        let message = format!("'{keyword}' belongs on a variable, not on a {}", subject.name());
        report.warn(Warning::IgnoredAttributes, span, message);
    }
}

pub fn clashing_modifiers(modifiers: Modifiers) -> Error {
    error::conflicting_modifiers(modifiers.iter().map(Modifiers::keyword).collect::<Vec<_>>().join("' and '"))
}
