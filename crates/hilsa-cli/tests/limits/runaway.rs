//! Short sources that ask for endless work.

use crate::{DXIL, SPIRV, compiles, is_refused, series, shader};

#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn macros_and_includes() {
    let limit = "limit of 8388608 tokens";
    is_refused(&shader(&format!("#define M0 x++;\n{}", series(40, "#define M$ M@ M@\n")), "M40"), DXIL, limit);
    let name = format!("int {}a{};", "TWICE(".repeat(40), ")".repeat(40));
    is_refused(&shader("#define JOIN(a) a##a\n#define TWICE(a) JOIN(a)", &name), DXIL, limit);
    let inclusions = "#include \"a.hlsl\"\n".repeat(200);
    let header = format!("#ifndef INNER\n#define INNER\n{inclusions}#endif\n; //{}\n", "-".repeat(1 << 20));
    is_refused(&header, DXIL, "limit of 128 MiB");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn templates_and_default_arguments() {
    let limit = "limit of 2097152 steps";
    for members in [String::new(), series(300, "static const int m@ = N + @;")] {
        let tree = format!(
            "template <int D, int N> struct T {{ {members} static const int n = T<D - 1, N * 2>::n + T<D - 1, N * 2 + 1>::n; }};
             template <int N> struct T<0, N> {{ static const int n = 1; }};"
        );
        is_refused(&shader(&tree, "x = T<40, 0>::n;"), DXIL, limit);
    }
    let work = "y = y * 3 + N;".repeat(200);
    let calls = format!("template <int N> int f(int y) {{ {work} return f<N * 2>(y) + f<N * 2 + 1>(y); }}");
    is_refused(&shader(&calls, "x = f<1>(x);"), DXIL, limit);
    let defaults = series(60, "int f$(int y = f@() + f@()) { return y; }");
    is_refused(&shader(&format!("int f0() {{ return 1; }} {defaults}"), "x = f60();"), DXIL, limit);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn inlining_and_unrolling() {
    let calls = format!("int f0(int y) {{ return data[y]; }} {}", series(60, "int f$(int y) { return f@(f@(y)); }"));
    is_refused(&shader(&calls, "x = f60(x);"), DXIL, "limit of 2097152 instructions");
    let nest = series(3, "[unroll] for (int i@ = 0; i@ < 1000; i@++)") + "x = data[x];";
    for loops in ["[unroll] for (int i = 0; i < 1000000; i++) x = data[x];", &nest] {
        is_refused(&shader("", loops), DXIL, "limit of 65536 iterations or 4194304 instructions");
        compiles(&shader("", loops), SPIRV);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs --release")]
fn many_large_values() {
    let declarations = "struct S { int a[262144]; }; RWByteAddressBuffer raw;";
    for statement in ["{ S s = (S)@; x = s.a[x]; }", "{ S s = (S)x; x = s.a[x]; }", "raw.Store(@, raw.Load<S>(x));"] {
        is_refused(&shader(declarations, &series(200, statement)), DXIL, "limit of 1048576 elements in all");
    }
}

#[test]
fn types() {
    let pairs = format!("struct S0 {{ int n; }}; {} S27 s;", series(27, "struct S$ { S@ a, b; };"));
    is_refused(&shader(&pairs, ""), DXIL, "more fields within it than the limit of 262144");
    let names = series(40, "typedef Pair<T@, T@> T$;");
    let names = format!("template <class A, class B> struct Pair {{ int n; }}; typedef int T0; {names}");
    is_refused(&shader(&names, ""), DXIL, "more parts than the limit of 4096");
    for (body, limit) in [
        ("int a[65536][65536];", "limit of 268435456"),
        ("int a[262145] = (int[262145])x;", "the 262144 that can be filled"),
        ("int a[1 << 26]; a[x] = 1; int b[1 << 26] = a; b[x] = 2; x = a[data[2]] + b[data[3]];", "limit of 2097152"),
        ("RayQuery<0> queries[1 << 26];", "limit of 65536"),
    ] {
        is_refused(&shader("", body), DXIL, limit);
    }
}
