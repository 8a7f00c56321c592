//! Nesting. The depths that just fit the caller's stack are the closest call, so many are tried.

use crate::{DXIL, SPIRV, compiles, is_refused, series, shader};

/// Compiles `source` at depths up to `deepest`, and sees twice that refused.
#[track_caller]
fn holds_to(deepest: usize, limit: &str, source: impl Fn(usize) -> String) {
    let depths = std::iter::successors(Some(deepest), |depth| Some(depth * 2 / 3).filter(|&depth| depth >= 16));
    for (depth, target) in depths.flat_map(|depth| [(depth, DXIL), (depth, SPIRV)]) {
        compiles(&source(depth), &format!("{target} -Fc a.txt --reflect a.json"));
    }
    is_refused(&source(2 * deepest + 20), DXIL, limit);
}

#[test]
fn expressions() {
    for (deepest, before, after) in [
        (250, "(", ")"),
        (250, "data[", "]"),
        (250, "f(", ")"),
        (250, "max(x, ", ")"),
        (250, "int2(x, ", ").y"),
        (500, "~", ""),
        (500, "(int)", ""),
        (500, "x += ", ""),
        (500, "x ? data[2] : ", ""),
        (500, "", ".x"),
    ] {
        holds_to(deepest, "limit of 512", |depth| {
            let nest = format!("x = {}x{};", before.repeat(depth), after.repeat(depth));
            shader("int f(int y) { return data[y]; }", &nest)
        });
    }
    holds_to(500, "limit of 1024", |depth| shader("", &format!("x = x{};", " < x".repeat(depth))));
}

#[test]
fn statements_and_declarations() {
    for (deepest, before, after) in [(500, "{", "}"), (500, "if (data[x]) ", ""), (160, "switch (x++) { case 0: ", "}")]
    {
        holds_to(deepest, "limit of 512", |depth| {
            shader("", &format!("{}x++;{}", before.repeat(depth), after.repeat(depth)))
        });
    }
    holds_to(500, "limit of 512", |depth| shader("", &format!("int y = {}x{};", "{".repeat(depth), "}".repeat(depth))));
    holds_to(500, "limit of 512", |depth| shader(&("namespace n {".repeat(depth) + &"}".repeat(depth)), ""));
}

#[test]
fn types() {
    holds_to(126, "limit of 128", |depth| {
        let structs = series(depth, "struct S$ { S@ s; };");
        let uses = format!("RWStructuredBuffer<S{depth}> a; RWByteAddressBuffer b; S{depth} c; static S{depth} d[2];");
        let body = format!("d[x] = c; a[x] = b.Load<S{depth}>(x); b.Store(0, d[1]); a[0] = (S{depth})x;");
        shader(&format!("struct S0 {{ int n; }}; {structs} {uses}"), &body)
    });
    holds_to(4000, "limit of 4096", |depth| {
        let names = series(depth, "typedef Box<T@> T$;");
        let declarations = format!("template <class T> struct Box {{ int n; }}; typedef int T0; {names}");
        shader(&format!("{declarations} StructuredBuffer<T{depth}> boxes;"), "x = boxes[x].n;")
    });
}

#[test]
fn pointers_to_pointers() {
    let pointers = format!("typedef int T0; {}", series(5000, "typedef vk::BufferPointer<T@> T$;"));
    is_refused(&shader(&pointers, "T5000 pointer = data;"), SPIRV, "limit of 4096");
}

#[test]
fn choices_among_inputs_to_evaluate() {
    let source = |choices| {
        let body = series(choices, "x = n == @ ? x.yx : x;") + "return EvaluateAttributeCentroid(x);";
        format!("float2 main(float2 x : X, uint n : N) : SV_Target {{ {body} }}")
    };
    compiles(&source(40), "-T ps_6_0 -Fo a.dxil");
    is_refused(&source(5000), "-T ps_6_0 -Fo a.dxil", "limit of 128");
}

#[test]
fn templates() {
    let count = "template <int N> struct Count { static const int n = Count<N - 1>::n + 1; };
                 template <> struct Count<0> { static const int n = 0; };";
    holds_to(250, "limit of 256", |depth| shader(count, &format!("x = Count<{depth}>::n;")));
    // Each level is within the limits, and all together are not.
    let braced = format!("{}Wide<N + 1>::n{}", "{".repeat(500), "}".repeat(500));
    let wide = format!("template <int N> struct Wide {{ static const int n = {braced}; }};");
    is_refused(&shader(&wide, "x = Wide<0>::n;"), DXIL, "deeper than the limit");
    let comparisons = format!("x = {}x{};", "(".repeat(100), (" < x".repeat(500) + ")").repeat(100));
    is_refused(&shader("", &comparisons), DXIL, "KiB of stack");
}

#[test]
fn the_preprocessor() {
    holds_to(250, "limit of 256", |depth| {
        shader("#define F(y) y", &format!("x = {}1{};", "F(".repeat(depth), ")".repeat(depth)))
    });
    holds_to(500, "limit of 512", |depth| {
        shader(&format!("#if {}1{}\n#endif", "(".repeat(depth), ")".repeat(depth)), "")
    });
    holds_to(198, "limit of 200", |depth| {
        let again = format!("#if __COUNTER__ < {depth}\n#include \"a.hlsl\"\n#endif");
        format!("{again}\n#ifndef DONE\n#define DONE\n{}#endif\n", shader("", ""))
    });
}
