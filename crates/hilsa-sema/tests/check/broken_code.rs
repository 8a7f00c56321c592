//! Code with errors, as an editor sees it: it stays in the tree, and its names are still reported.

use hilsa_sema::observer::Role;
use hilsa_sema::tree::{Expr, ExprKind, LocalId, StmtKind};
use hilsa_syntax::Bump;

use crate::analyze;

/// The locals that are named anywhere in an expression.
fn locals(expr: &Expr) -> Vec<u32> {
    let mut found = if let ExprKind::Local(id) = expr.kind { vec![id.as_u32()] } else { Vec::new() };
    expr.for_each_operand(|operand| found.extend(locals(operand)));
    found
}

#[test]
fn each_kind_of_statement_stays_with_the_operands_that_were_understood() {
    let arena = Bump::new();
    let analysis = analyze(
        &arena,
        "int f(int a, int b) {
            unknown(a + 1, b);
            float c = b * unknown;
            if (a.nothing) c = 1;
            while (unknown) c = 2;
            switch (unknown) { case 1: c = 3; }
            return c + unknown;
        }",
    );
    assert_eq!(analysis.errors.len(), 6, "{:?}", analysis.errors);
    let kinds: Vec<_> = analysis.function("f").body.expect("it is defined").iter().map(|it| it.kind).collect();
    let [
        StmtKind::Expr(call),
        StmtKind::Declare(declared, Some(initializer)),
        StmtKind::If([arm], []),
        StmtKind::Loop(repeated),
        StmtKind::Switch(switch),
        StmtKind::Return(Some(returned)),
    ] = kinds[..]
    else {
        panic!("{kinds:#?}");
    };
    let failed = [call, initializer, arm.condition, repeated.condition.unwrap(), switch.selector, returned];
    assert!(failed.iter().all(|expr| matches!(expr.kind, ExprKind::Error(_))));
    assert_eq!(failed.map(locals), [vec![0, 1], vec![1], vec![0], vec![], vec![], vec![2]]);
    assert_eq!(declared, LocalId::from_u32(2));
    assert_eq!([arm.body.len(), repeated.body.len(), switch.cases[0].body.len()], [1; 3]);
}

#[test]
fn the_operands_of_what_failed_are_still_reported() {
    for statement in [
        "unknown.method(a);",
        "unknown::function(a);",
        "unknown[a];",
        "unknown + a;",
        "S(1, a);",
        "Unknown b = a;",
        "Unknown b[sizeof(a)];",
        "case a: ;",
        "if (a +) {}",
        "g(a, ",
        "float b = a * ;",
        "for (int i = a; i < ; ) {}",
        "whlie (true) { a; }",
    ] {
        let arena = Bump::new();
        let analysis =
            analyze(&arena, &format!("struct S {{ int x; }}; void g(int, int); void f(int a) {{\n{statement}\n}}"));
        assert_eq!(analysis.at(2, "a"), ["Use Parameter int @1"], "in {statement}");
    }
}

#[test]
fn a_syntax_error_brings_no_errors_from_the_checker() {
    let arena = Bump::new();
    let analysis = analyze(
        &arena,
        "struct S { int x; int operator+(int a, ) { return a; } }; int h(int a, ); int h(int a) { return h(a); }
        int S::missing(int b, ) { return b + x; }
        int f(S s) { float c = s.; return c + f(s, ; }",
    );
    assert!(analysis.parsed.diagnostics.check().is_err());
    assert_eq!(analysis.errors, [""; 0]);
    assert_eq!(analysis.at(2, "x"), ["Use Field int @1"]);
    assert_eq!(analysis.at(3, "c"), ["Declaration Local float @3", "Use Local float @3"]);
}

#[test]
fn an_unfinished_call_reports_its_candidates() {
    let arena = Bump::new();
    let analysis = analyze(
        &arena,
        "int g(int a, int b);
        float g(float a, float b); Buffer<int> t;
        void f() { g(1, );
            lerp(1, );
            t.Load(1, ); }",
    );
    assert_eq!(analysis.at(3, "g"), ["Candidate Function float @2", "Candidate Function int @1"]);
    assert_eq!(analysis.at(4, "lerp"), ["Candidate Intrinsic void"]);
    assert_eq!(analysis.at(5, "Load"), ["Candidate BuiltinMethod Buffer<int>"]);
}

fn completions(source: &str) -> Vec<String> {
    let arena = Bump::new();
    let analysis = analyze(&arena, source);
    let describe = |it: &hilsa_sema::observer::Occurrence| match it.role {
        Role::Completion(name) => Some(analysis.parsed.names[name].to_owned()),
        Role::UnknownMember => {
            Some(format!("{}.", analysis.program.types.display(it.referent.ty, &analysis.parsed.names)))
        }
        _ => None,
    };
    let mut names: Vec<_> = analysis.occurrences.iter().filter_map(describe).collect();
    names.sort();
    names
}

#[test]
fn completion_lists_what_is_visible_in_that_place() {
    assert_eq!(completions("int g; void f(int a) { { int hidden; } int b; $; int later; }"), ["a", "b", "f", "g"]);
    assert_eq!(completions("struct B { int x; }; struct S : B { void m(); }; void f(S s) { s.$ }"), ["m", "x"]);
    assert_eq!(completions("namespace n { int x; struct T {}; } void f() { n::$ }"), ["T", "x"]);
    assert_eq!(completions("void f(float3 v) { v.$ }"), ["float3."]);
    assert_eq!(completions("Buffer<int> t; void f() { t.$ }"), ["Buffer<int>."]);
}
