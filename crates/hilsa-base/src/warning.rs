//! The names of warnings, as `-W…` and `#pragma dxc diagnostic` spell them, with their groups and defaults.
//!
//! What is on by default is what DXC has on, under DXC's name, since builds make warnings errors.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningLevel {
    Ignored,
    Warning,
    Error,
}

/// The text in which a warning is not given, since whoever wrote a macro could not see how it would be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exemption {
    MacroBodies,
    /// Their bodies and their arguments.
    Macros,
}

/// A warning, or a group of them. Some names are both.
#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    group: Option<&'static str>,
    default: WarningLevel,
    exemption: Option<Exemption>,
}

const fn on(name: &'static str) -> Row {
    Row { name, group: None, default: WarningLevel::Warning, exemption: None }
}

const fn off(name: &'static str) -> Row {
    Row { default: WarningLevel::Ignored, ..on(name) }
}

const fn error(name: &'static str) -> Row {
    Row { default: WarningLevel::Error, ..on(name) }
}

impl Row {
    const fn within(self, group: &'static str) -> Row {
        Row { group: Some(group), ..self }
    }

    const fn except_in(self, exemption: Exemption) -> Row {
        Row { exemption: Some(exemption), ..self }
    }
}

const ROWS: &[Row] = &[
    on("#pragma-messages"),
    on("#warnings"),
    on("ambig-lit-shift"),
    on("array-bounds"),
    on("attribute-statement"),
    on("attribute-type"),
    on("backslash-newline-escape"),
    on("bitfield-constant-conversion").within("constant-conversion"),
    on("bitwise-op-parentheses").within("parentheses").except_in(Exemption::Macros),
    on("builtin-macro-redefined"),
    on("c++14-extensions"),
    on("c++1z-extensions"),
    on("comma-in-init"),
    on("comment").within("most"),
    on("const-expr-overflow"),
    on("constant-conversion").within("conversion"),
    on("conversion"),
    on("dangling-else").within("parentheses"),
    on("deprecated-declarations").within("deprecated"),
    on("duplicate-decl-specifier"),
    on("dx9-deprecation"),
    on("effects-syntax"),
    on("empty-body"),
    on("extern-initializer"),
    on("extra-tokens"),
    on("for-redefinition"),
    on("gnu-static-float-init").within("static-float-init"),
    on("header-guard"),
    on("hlsl-extensions"),
    on("ignored-attributes").within("attributes"),
    on("ignored-initializer"),
    on("ignored-pragmas").within("pragmas"),
    on("inline-asm"),
    on("integer-overflow"),
    on("literal-conversion").within("conversion"),
    on("literal-range"),
    on("logical-op-parentheses").within("parentheses").except_in(Exemption::Macros),
    on("macro-name-spacing"),
    on("macro-redefined"),
    on("misplaced-attributes"),
    on("missing-declarations"),
    on("mixed-packoffset"),
    on("overloaded-patch-function"),
    on("packoffset-override"),
    on("parameter-usage"),
    on("parentheses").within("all"),
    on("parentheses-equality").within("parentheses").except_in(Exemption::Macros),
    on("payload-access-call").within("payload-access-qualifier"),
    on("payload-access-perf").within("payload-access-qualifier"),
    on("payload-access-qualifier"),
    on("payload-access-shader").within("payload-access-qualifier"),
    on("payload-access-trace").within("payload-access-qualifier"),
    on("pragma-once-outside-header"),
    error("return-type").within("most"),
    on("semantic-identifier-collision"),
    on("shift-op-parentheses").within("parentheses"),
    on("specifier-override"),
    on("switch").within("all"),
    on("switch-bool").within("all"),
    on("undefined-inline"),
    on("undefined-internal"),
    on("unicode-whitespace"),
    on("unevaluated-expression").within("unused-value"),
    on("uninitialized").within("most"),
    on("unknown-attributes").within("attributes"),
    on("unknown-pragmas").within("pragmas"),
    on("unknown-warning-option"),
    on("unroll"),
    on("unsequenced").within("sequence-point"),
    on("unused-comparison").within("unused-value").except_in(Exemption::MacroBodies),
    on("unused-value").within("unused").except_in(Exemption::MacroBodies),
    on("vk-emulated-features"),
    on("vk-ignored-features"),
    error("wave-size-range").within("attribute-statement"),
    // What DXC lacks.
    off("divergent-barrier").within("extra"),
    off("divergent-derivative").within("extra"),
    off("divergent-index").within("extra"),
    off("maybe-uninitialized").within("extra"),
    // Only groups.
    off("all"),
    off("attributes"),
    off("deprecated"),
    off("extra"),
    off("most").within("all"),
    off("pragmas"),
    off("sequence-point"),
    off("static-float-init"),
    off("unused").within("most"),
];

/// Names that DXC knows, for warnings that hilsa never gives. Most are about C++.
const UNUSED_NAMES: &str = include_str!("unused_warnings.txt");

fn find(name: &str) -> Option<&'static Row> {
    ROWS.iter().find(|row| row.name == name)
}

/// Whether a flag or a pragma may name it.
pub fn is_known(name: &str) -> bool {
    name == "everything" || find(name).is_some() || UNUSED_NAMES.split_ascii_whitespace().any(|known| known == name)
}

/// The level of a warning that no flag or pragma names.
pub fn default_level(warning: &str) -> WarningLevel {
    find(warning).map_or(WarningLevel::Warning, |row| row.default)
}

pub fn exemption(warning: &str) -> Option<Exemption> {
    find(warning)?.exemption
}

/// Whether `name`, in a flag or a pragma, is that of `warning` or of a group that holds it.
pub fn covers(name: &str, warning: &str) -> bool {
    let mut names = std::iter::successors(Some(warning), |&member| find(member)?.group);
    name == "everything" || names.any(|enclosing| enclosing == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_nest() {
        assert!(covers("conversion", "bitfield-constant-conversion") && covers("all", "unused-comparison"));
        assert!(!covers("constant-conversion", "conversion") && !covers("all", "divergent-index"));
    }

    #[test]
    fn each_name_is_documented() {
        let page = include_str!("../../../docs/warnings.md");
        for Row { name, .. } in ROWS {
            assert!(page.contains(&format!("`{name}`")) || page.contains(&format!("`-W{name}`")), "{name}");
        }
    }

    #[test]
    fn each_name_has_one_row() {
        assert!(ROWS.iter().all(|row| ROWS.iter().filter(|other| other.name == row.name).count() == 1));
        assert!(ROWS.iter().filter_map(|row| row.group).all(|group| find(group).is_some()));
        assert!(UNUSED_NAMES.split_ascii_whitespace().all(|name| find(name).is_none()));
    }
}
