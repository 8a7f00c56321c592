//! Hover on each kind of name.

use expect_test::{Expect, expect};

use crate::fixture::{Fixture, lines};

/// Hovers on the last mention of each word.
fn check(project: &str, words: &str, expected: Expect) {
    let mut fixture = Fixture::new(project);
    let hover = |word: &str| {
        fixture.cursor = fixture.text().rfind(word).unwrap();
        let markdown = fixture.ask(|document, cursor| document.hover(cursor)).map(|hover| hover.markdown);
        markdown
            .unwrap_or_default()
            .replace("```hlsl\n", "`")
            .replace("\n```", "`")
            .replace("\n\n", " ¶ ")
            .replace('\n', "/")
    };
    expected.assert_eq(&lines(words.split(' ').map(hover)));
}

#[test]
fn types_and_comments() {
    let project = "//- /a.hlsl -T lib_6_6
        #include \"h.h\"
        void f(Lamp lamps[2]) { int count; n::shade(lamps[0].tint.zy, count); }
        //- /h.h
        // Not this one.

        /// Lights a *point*,
        /// if a < b.
        struct Light { float3 tint; // In lux.
        };
        typedef Light Lamp;
        namespace n {
        /* Shades. */
        [noinline]
        float shade(float2 uv : UV, inout int steps) { return 1; } }
        Light unused;";
    check(
        project,
        "Lamp lamps count shade tint zy",
        expect![[r#"
            `typedef Light Lamp`
            `Light lamps[2]`
            `int count`
            `float n::shade(float2 uv : UV, inout int steps)` ¶ Shades.
            `float3 Light::tint` ¶ In lux. ¶ In `$Globals.unused`: offset 0, size 12, padding 0.
            `float2 zy`
        "#]],
    );
    check(
        &project.replace("Light unused", "$Light unused"),
        "Light",
        expect![[r#"
        `struct Light` ¶ Lights a \*point\*,  /if a \< b.
    "#]],
    );
}

#[test]
fn values_of_constants() {
    let project = "static const uint SIZE = 1 << 4; static const float3 UP = float3(0, 0.1, 1); enum E { A = 3, B };
        static const int TABLE[] = { 1, -2 }; static float varying = 1;
        void f() { const bool big = SIZE > 8; UP, B, TABLE, big, varying, RAY_FLAG_CULL_OPAQUE; }";
    check(
        project,
        "SIZE UP B, TABLE big varying RAY_",
        expect![[r#"
        `static const uint SIZE = 16`
        `static const float3 UP = float3(0.0, 0.1, 1.0)`
        `E B = 4`
        `static const int TABLE[2] = { 1, -2 }`
        `bool big = true`
        `static float varying`
        `uint RAY_FLAG_CULL_OPAQUE = 64`
    "#]],
    );
}

#[test]
fn macros_with_their_expansions() {
    let project = "//- /a.hlsl -T lib_6_6 -D GAIN=3
        #include \"h.h\"
        #ifdef ABSENT
        #endif
        float f(float x1) { return SQUARE(JOIN(x, 1) + TWO) * GAIN; }
        //- /h.h
        int before;
        #define TWO 2
        #define JOIN(a, b) a##b
        // Squares.
        #define SQUARE(x) \\
        ((x) * (x))
        int after;";
    check(
        project,
        "SQUARE JOIN TWO GAIN ABSENT",
        expect![[r#"
        `#define SQUARE(x) ((x) * (x))` ¶ Squares. ¶ It expands to:/`((x1 + 2) * (x1 + 2))`
        `#define JOIN(a, b) a##b` ¶ It expands to:/`x1`
        `#define TWO 2`
        `#define GAIN 3`
        `ABSENT` is not defined here.
    "#]],
    );
}

#[test]
fn help_for_built_ins() {
    check(
        "Texture2D t; void f() { WaveMatch(saturate(t.Load(0))); }",
        "WaveMatch saturate Load",
        expect![[r#"
            `uint4 WaveMatch(T<> x)` ¶ A mask of the active lanes that have the same value as this one. `T` is any integer or floating-point type. From shader model 6.5.
            `T<> saturate(T<> x)` ¶ The nearest number to `x` from 0 to 1, and 0 for a NaN. `T` is any floating-point type.
            `float4 Load(int3 location, [int2 offset], [out uint status])` ¶ Reads one texel with no filtering; the location's last component is the mip level.
        "#]],
    );
}

#[test]
fn bindings_on_each_target() {
    let shader = "Texture2D idle; Texture2D implicit; RWBuffer<int> placed : register(u3, space1);
        [[vk::binding(7, 2)]] cbuffer Frame { int time; };
        float4 main() : SV_Target { return implicit[uint2(time, 0)]; }";
    check(
        &format!("//- /a.hlsl -T ps_6_0\n{shader}"),
        "idle implicit placed Frame",
        expect![[r#"
        `Texture2D<float4> idle` ¶ Direct3D: none, since it is not used  /Vulkan: set 0, binding 0
        `Texture2D<float4> implicit` ¶ Direct3D: `register(t0, space0)`  /Vulkan: set 0, binding 1
        `RWBuffer<int> placed` ¶ Direct3D: `register(u3, space1)`  /Vulkan: set 1, binding 3
        `[[vk::binding(7, 2)]] cbuffer Frame` ¶ Direct3D: `register(b0, space0)`  /Vulkan: set 2, binding 7
    "#]],
    );
    let both = format!("//- /a.hlsl -T ps_6_0\n//- /a.hlsl -T ps_6_0 -spirv -fvk-u-shift 100 1\n{shader} broken");
    check(
        &both,
        "implicit placed",
        expect![[r#"
        `Texture2D<float4> implicit` ¶ Direct3D: not known while there are errors  /Vulkan: set 0, binding 1
        `RWBuffer<int> placed` ¶ Direct3D: `register(u3, space1)`  /Vulkan: set 1, binding 103
    "#]],
    );
}

#[test]
fn each_target_has_its_own_declaration() {
    let project = "//- /a.hlsl -T ps_6_0 -spirv
        struct P { int x; };
        #ifdef __spirv__
        [[vk::push_constant]] P push;
        #else
        ConstantBuffer<P> push : register(b9);
        #endif
        int f() { return push.x; }";
    check(
        project,
        "push",
        expect![[r#"
        `P push` ¶ Direct3D: `register(b9, space0)`  /Vulkan: the push constants
    "#]],
    );
}

#[test]
fn offsets_sizes_and_padding() {
    let project = "struct Light { float2 a; float3 direction; };
        cbuffer Frame { float time; float4x4 view; Light sun; float3 last : packoffset(c0); };
        StructuredBuffer<Light> lights; float loose;
        void f() { syntax error }";
    check(
        project,
        "a; direction time view last loose",
        expect![[r#"
            `float2 Light::a` ¶ In `Frame.sun`: offset 80 (0 in its struct), size 8, padding 8. ¶ In `lights`: offset 0, size 8, padding 0.
            `float3 Light::direction` ¶ In `Frame.sun`: offset 96 (16 in its struct), size 12, padding 0. ¶ In `lights`: offset 8, size 12, padding 0.
            `float time` ¶ In `Frame`: offset 12, size 4, padding 0.
            `float4x4 view` ¶ In `Frame`: offset 16, size 64, padding 0.
            `float3 last` ¶ In `Frame`: offset 0, size 12, padding 0.
            `float loose` ¶ In `$Globals`: offset 0, size 4, padding 12.
        "#]],
    );
}

#[test]
fn templates_show_their_text_within_and_their_instance_outside() {
    let project = "template<typename T, int N> T first(T items[N]) { T one = items[0]; return one; }
        void f() { int two[2]; first<int, 2>(two); }";
    check(
        project,
        "items one N] first",
        expect![[r#"
        `T items[N]`
        `T one`
        `int N`
        `int first<int, 2>(int items[2])`
    "#]],
    );
}

#[test]
fn a_skipped_branch_gets_a_guess() {
    check(
        "float gain;\nvoid f(int steps) {\n#if 0\ngain * steps;\n#endif\n}",
        "gain steps",
        expect![[r#"
        `float gain` ¶ In `$Globals`: offset 0, size 4, padding 12.
        `int steps`
    "#]],
    );
}
