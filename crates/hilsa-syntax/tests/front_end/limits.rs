//! Long input is read without recursion, deep or runaway input meets a named limit, and no prefix is a crash.

use crate::{Project, errors_in};

/// Unoptimised frames are many times the size of optimised ones.
const STACK_BYTES: usize = 16 << 20;

#[track_caller]
fn meets_limit(source: String) {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || errors_in(&source));
    let errors = thread.expect("a thread starts").join().expect("the parser does not panic");
    assert!(errors.iter().any(|error| error.contains("limit")), "{errors:?}");
}

#[test]
fn long_chains_are_flat() {
    let sum = format!("int a = 1{};", " + b * 2".repeat(20_000));
    let arms = format!("void f() {{ {} ; }}", "if (a) b(); else ".repeat(5_000));
    let labels = format!("void f() {{ switch (a) {} ; }}", "case 1: ".repeat(5_000));
    assert_eq!(errors_in(&(sum + &arms + &labels)), [""; 0]);
}

#[test]
fn nesting_is_bounded() {
    for (start, repeated) in [
        ("int a = ", "("),
        ("int a = ", "{"),
        ("int a = ", "!"),
        ("int a = ", "(int)"),
        ("int a = ", "b = "),
        ("int a = ", "b ? c : "),
        ("int a = ", "b + f("),
        ("int a = b", ".c"),
        ("int a", "[1]"),
        ("", "Buffer<"),
        ("", "struct A {"),
        ("", "struct A : "),
        ("", "enum E : "),
        ("", "namespace n {"),
        ("", "template<"),
        ("", "template<> "),
        ("void f() ", "{"),
        ("void f() {", "if (a) "),
        ("#if ", "("),
    ] {
        meets_limit(start.to_owned() + &repeated.repeat(2_000));
    }
    meets_limit(format!("#define F(x) x\n{}{}", "F(".repeat(300), ")".repeat(300)));
}

#[test]
fn expansion_is_bounded() {
    meets_limit(format!("#define F(x) x x x x x x x x\n{}a{}", "F(".repeat(20), ")".repeat(20)));
}

#[test]
fn errors_are_bounded() {
    meets_limit("int @;".repeat(2_000));
}

#[test]
fn inclusion_is_bounded() {
    let mut project = Project::with_files(&[("a.h", "#include \"a.h\"\n#include \"a.h\"")]);
    project.parse("#include \"a.h\"");
    assert!(matches!(&project.errors()[..], [error] if error.contains("limit")));
}

#[test]
fn every_prefix_and_suffix_is_read_without_a_crash() {
    let source = include_str!("../../../../tests/cases/syntax/ambiguities.hlsl");
    assert_eq!(errors_in(source), [""; 0]);
    for (cut, _) in source.char_indices() {
        errors_in(&source[..cut]);
        errors_in(&source[cut..]);
    }
}
