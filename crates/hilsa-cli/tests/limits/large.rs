//! Machine-written code, which is below the limits.

use crate::{DXIL, SPIRV, compile, compiles, is_refused, series, shader};

#[track_caller]
fn works(declarations: &str, body: &str) {
    for target in [DXIL, SPIRV] {
        compiles(&shader(declarations, body), target);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn a_sum_of_100_000_terms() {
    works("", &format!("x = x{};", series(100_000, " + x * @")));
}

#[test]
fn an_if_with_5000_arms() {
    works("", &(series(5000, "if (x == @) x = data[$]; else ") + "x++;"));
}

#[test]
fn a_table_of_65_536_numbers() {
    works(&format!("static const int table[] = {{ {} }};", series(65_536, "@, ")), "x = table[x];");
}

#[test]
fn long_chains_of_cases_calls_and_statics() {
    works("", &format!("switch (x) {{ {} }}", series(3000, "case @: x += data[$];")));
    works(&format!("int f0() {{ return data[2]; }} {}", series(5000, "int f$() { return f@(); }")), "x = f5000();");
    works(&format!("static int s0 = data[2]; {}", series(5000, "static int s$ = s@ + 1;")), "x = s5000;");
}

#[test]
fn spirv_has_limits_of_its_own() {
    is_refused(&shader("", &format!("switch (x) {{ {} x++; }}", series(16_384, "case @: "))), SPIRV, "limit of 16383");
    let wide = format!("struct S {{ {} }}; StructuredBuffer<S> s;", series(16_384, "int f@;"));
    is_refused(&shader(&wide, "x = s[0].f0;"), SPIRV, "limit of 16383");
    let calls = format!("void f0() {{}} {}", series(1100, "void f$() { if (data[@]++) f@(); }"));
    is_refused(&shader(&calls, "f1100();"), SPIRV, "limit of 1023");
}

#[test]
fn hundreds_of_errors_are_all_shown() {
    for (mistake, count, shown) in [("y@ = 1;\n", 2500, 2001), ("x = * @;\n", 300, 300), ("x = / @;\n", 2500, 1001)] {
        let (status, messages) = compile(&shader("", &series(count, mistake)), "--diagnostics-format msvc");
        assert_eq!((status, messages.matches("error: ").count()), (Some(1), shown), "{mistake}");
    }
}

#[test]
fn ten_thousand_overloads() {
    let overloads = series(10_000, "struct S@ { int n; }; int f(S@ s, float y) { return s.n; }");
    works(&format!("{overloads} int unused(int y) {{ {} return y; }}", series(10_000, "y += f((S@)y, y);")), "");
}

#[test]
fn thousands_of_specialisations() {
    let general = "template <int N, class T> struct S; template <int N> int f();";
    let full = series(2000, "template <> struct S<@, int> { static const int n = @; };");
    let partial = series(2000, "template <class T> struct S<@, T[2]> { static const int n = @; };");
    let functions = series(2000, "template <> int f<@>() { return @; }");
    works(
        &[general, &full, &partial, &functions].concat(),
        &series(2000, "x += S<@, int>::n + S<@, int[2]>::n + f<@>();"),
    );
}
