//! The table of warnings: their names in `-W…` and `#pragma dxc diagnostic`, their groups and their defaults.
//!
//! Builds make warnings errors, so what is on by default is what DXC has on, under DXC's name. To add a warning, add a
//! row, and pass its variant to [`Diagnostics::warning`](crate::Diagnostics::warning).

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarningLevel {
    Ignored,
    Warning,
    Error,
}

/// Where a warning is suppressed, as in Clang: a macro's author cannot know in what context it will be expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exemption {
    MacroBodies,
    /// The bodies of macros, and their arguments too.
    Macros,
}

#[derive(Clone, Copy)]
struct Row {
    name: &'static str,
    group: Option<Warning>,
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
    const fn within(self, group: Warning) -> Row {
        Row { group: Some(group), ..self }
    }

    const fn except_in(self, exemption: Exemption) -> Row {
        Row { exemption: Some(exemption), ..self }
    }
}

macro_rules! warnings {
    ($($variant:ident = $row:expr, $description:literal;)*) => {
        /// A warning, or a group of them. Some are both.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Warning {
            $($variant),*
        }

        impl Warning {
            pub const ALL: &[Warning] = &[$(Warning::$variant),*];

            /// For `docs/warnings.md`, whose table is generated from this one.
            pub fn description(self) -> &'static str {
                [$($description),*][self as usize]
            }

            fn row(self) -> Row {
                use {Exemption::*, Warning::*};
                const ROWS: &[Row] = &[$($row),*];
                ROWS[self as usize]
            }
        }
    };
}

warnings! {
    PragmaMessages = on("#pragma-messages"), "`#pragma message`.";
    PoundWarning = on("#warnings"), "`#warning`.";
    AmbigLitShift = on("ambig-lit-shift"), "`1 << n`: a literal with no suffix is shifted by a value that has a type.";
    ArrayBounds = on("array-bounds"), "A constant index outside an array, where that is no error.";
    AttributeStatement = on("attribute-statement"), "An attribute on the wrong kind of statement.";
    AttributeType = on("attribute-type"), "An attribute with the wrong kind of argument.";
    BackslashNewlineEscape = on("backslash-newline-escape"), "Blanks lie between a backslash and the end of its line, which is continued all the same.";
    BitfieldConstantConversion = on("bitfield-constant-conversion").within(ConstantConversion), "A constant that its bit-field cannot hold.";
    BitwiseOpParentheses = on("bitwise-op-parentheses").within(Parentheses).except_in(Macros), "`a & b | c`, outside macros.";
    BuiltinMacroRedefined = on("builtin-macro-redefined"), "`__LINE__`, `__FILE__` or `__COUNTER__` is defined or undefined.";
    Cpp14Extensions = on("c++14-extensions"), "A variable template.";
    Cpp1zExtensions = on("c++1z-extensions"), "`_Static_assert` with no message.";
    CommaInInit = on("comma-in-init"), "`float2 v = (1, 2);`";
    Comment = on("comment").within(Most), "`/*` inside a block comment.";
    ConstExprOverflow = on("const-expr-overflow"), "A constant float that is out of the range of the integer that it is assigned to.";
    ConstantConversion = on("constant-conversion").within(Conversion), "An integer constant that loses bits.";
    Conversion = on("conversion"), "Components or precision are lost; `globallycoherent` is dropped or added; a type of minimum precision is stored as a wider one.";
    DanglingElse = on("dangling-else").within(Parentheses), "An `else` that could be read as belonging to either of two `if`s.";
    DeprecatedDeclarations = on("deprecated-declarations").within(Deprecated), "An array's `.Length`, in HLSL 2016.";
    DuplicateDeclSpecifier = on("duplicate-decl-specifier"), "A modifier that is repeated.";
    Dx9Deprecation = on("dx9-deprecation"), "A vertex shader returns `POSITION`.";
    EffectsSyntax = on("effects-syntax"), "A technique, state block or annotation, which is ignored.";
    EmptyBody = on("empty-body"), "`if (c);`, and loops and switches like it.";
    ExternInitializer = on("extern-initializer"), "An `extern` variable has an initialiser.";
    ExtraTokens = on("extra-tokens"), "Text after the end of a directive.";
    ForRedefinition = on("for-redefinition"), "Before HLSL 2021, the variable of a `for` hides another in the same block.";
    GnuStaticFloatInit = on("gnu-static-float-init").within(StaticFloatInit), "A static float member is initialised in its struct.";
    HeaderGuard = on("header-guard"), "A file's `#ifndef` tests one name, and the next line defines a similar one.";
    Hlsl202xExtensions = on("hlsl-202x-extensions"), "The features of HLSL 202x that earlier versions accept.";
    HlslExtensions = on("hlsl-extensions"), "`using` before HLSL 2021.";
    HlslGroupshared202x = on("hlsl-groupshared-202x").within(Hlsl202xExtensions), "A `groupshared` parameter before HLSL 202x.";
    IgnoredAttributes = on("ignored-attributes").within(Attributes), "An attribute that has no effect.";
    IgnoredInitializer = on("ignored-initializer"), "A global that is not `static` has an initialiser.";
    IgnoredPragmas = on("ignored-pragmas").within(Pragmas), "Text after `#pragma pack_matrix(…)`.";
    InlineAsm = on("inline-asm"), "DXC's name for what its back end finds: an unwritten `SV_Target`, an overridden or Direct3D 9 semantic, or a derivative of a wave's result.";
    IntegerOverflow = on("integer-overflow"), "`+`, `-` or `*` of signed constants wraps around, outside any call, list or `?:`.";
    LinkedDebugInfo = on("linked-debug-info"), "`-Zi` is given to the linker, which keeps no lines or sources. It is never an error.";
    LiteralConversion = on("literal-conversion").within(Conversion), "`int n = 1.5;`";
    LiteralRange = on("literal-range"), "A number that becomes infinity or zero.";
    LogicalOpParentheses = on("logical-op-parentheses").within(Parentheses).except_in(Macros), "`a && b || c`, outside macros.";
    MacroNameSpacing = on("macro-name-spacing"), "`#define A=1`.";
    MacroRedefined = on("macro-redefined"), "A macro is given another body.";
    MisplacedAttributes = on("misplaced-attributes"), "A library's function has a stage's attributes, but no `[shader]`.";
    MissingDeclarations = on("missing-declarations"), "A declaration that declares nothing.";
    MixedPackoffset = on("mixed-packoffset"), "Only some members of a cbuffer have a `packoffset`.";
    OverloadedPatchFunction = on("overloaded-patch-function"), "Several functions that write tessellation factors have the name in `[patchconstantfunc]`.";
    PackoffsetOverride = on("packoffset-override"), "A member of a cbuffer has two `packoffset`s.";
    ParameterUsage = on("parameter-usage"), "A scalar `out` parameter that is read, or handed back, unwritten. `[maybe_unused]` excuses one that is never written. Templates are exempt.";
    Parentheses = on("parentheses").within(All), "`if (a = b)`, `a & b == c` or `a + flag ? b : c`.";
    ParenthesesEquality = on("parentheses-equality").within(Parentheses).except_in(Macros), "`if ((a == b))`, outside macros.";
    PayloadAccessCall = on("payload-access-call").within(PayloadAccessQualifier), "A payload is passed to a function that has no body.";
    PayloadAccessPerf = on("payload-access-perf").within(PayloadAccessQualifier), "A field with `read(caller)` is not read after `TraceRay`.";
    PayloadAccessQualifier = on("payload-access-qualifier"), "The qualifiers are ignored, since the shader model or the flags do not turn them on.";
    PayloadAccessShader = on("payload-access-shader").within(PayloadAccessQualifier), "A hit or miss shader reads or writes a field that it may not, or loses one's value.";
    PayloadAccessTrace = on("payload-access-trace").within(PayloadAccessQualifier), "What is written before `TraceRay`, or read after it, does not suit the qualifiers.";
    PragmaOnceOutsideHeader = on("pragma-once-outside-header"), "`#pragma once` in the main file.";
    ReturnType = error("return-type").within(Most), "Control reaches the end of a function that has a result.";
    SemanticIdentifierCollision = on("semantic-identifier-collision"), "A semantic that is spelled as a modifier is.";
    ShiftOpParentheses = on("shift-op-parentheses").within(Parentheses), "`a << b + c`.";
    SpecifierOverride = on("specifier-override"), "A modifier that another overrides.";
    Switch = on("switch").within(All), "An enumerator or a constant selector with no case, or a case with no enumerator.";
    SwitchBool = on("switch-bool").within(All), "A `switch` on a `bool`.";
    UndefinedInline = on("undefined-inline"), "An `inline` function that is called and never defined.";
    UndefinedInternal = on("undefined-internal"), "A `static` function that is called and never defined.";
    UnicodeWhitespace = on("unicode-whitespace"), "A no-break or other Unicode space, which is read as an ordinary one.";
    UnevaluatedExpression = on("unevaluated-expression").within(UnusedValue), "`sizeof(i++)`.";
    Uninitialized = on("uninitialized").within(Most), "A local that no path has written.";
    UnknownAttributes = on("unknown-attributes").within(Attributes), "An attribute that has no meaning.";
    UnknownPragmas = on("unknown-pragmas").within(Pragmas), "A `#pragma dxc diagnostic` that is malformed, names no warning, or pops with no push.";
    UnknownWarningOption = on("unknown-warning-option"), "A `-W…` that names no warning. It is never an error.";
    Unroll = on("unroll"), "In HLSL 2016, an `[unroll]` that fails.";
    Unsequenced = on("unsequenced").within(SequencePoint), "`a[i] = i++`.";
    UnusedComparison = on("unused-comparison").within(UnusedValue).except_in(MacroBodies), "A statement that only compares, outside the body of a macro.";
    UnusedValue = on("unused-value").within(Unused).except_in(MacroBodies), "A statement that only computes a value, outside the body of a macro.";
    VkEmulatedFeatures = on("vk-emulated-features"), "What Vulkan does another way.";
    VkIgnoredFeatures = on("vk-ignored-features"), "What Vulkan lacks.";
    WaveSizeRange = error("wave-size-range").within(AttributeStatement), "`[WaveSize(n, n)]`.";
    // Warnings that DXC does not have.
    DivergentBarrier = off("divergent-barrier").within(Extra), "Only some threads of a group may reach a barrier that waits for the group.";
    DivergentDerivative = off("divergent-derivative").within(Extra), "Only some lanes of a quad may reach `ddx`, `Sample` or another derivative. `discard` and flat inputs do not part a quad.";
    DivergentIndex = off("divergent-index").within(Extra), "An index into an array or a heap of resources may differ within a wave, and has no `NonUniformResourceIndex`.";
    MaybeUninitialized = off("maybe-uninitialized").within(Extra), "A variable, field or component is used where some path has not written it, through calls too.";
    // Groups that are not warnings themselves, and so have no description.
    All = off("all"), "";
    Attributes = off("attributes"), "";
    Deprecated = off("deprecated"), "";
    Extra = off("extra"), "";
    Most = off("most").within(All), "";
    Pragmas = off("pragmas"), "";
    SequencePoint = off("sequence-point"), "";
    StaticFloatInit = off("static-float-init"), "";
    Unused = off("unused").within(Most), "";
}

/// Names that DXC knows, for warnings that hilsa never gives. Most are about C++.
const UNUSED_NAMES: &str = include_str!("unused_warnings.txt");

/// Whether a flag or a pragma may use this name.
pub fn is_known(name: &str) -> bool {
    let ours = Warning::ALL.iter().map(|warning| warning.name());
    ours.chain(["everything"]).chain(UNUSED_NAMES.split_ascii_whitespace()).any(|known| known == name)
}

impl Warning {
    /// As in `-Wno-NAME`.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The level where no flag or pragma names the warning.
    pub fn default_level(self) -> WarningLevel {
        self.row().default
    }

    pub fn group(self) -> Option<Warning> {
        self.row().group
    }

    pub fn exemption(self) -> Option<Exemption> {
        self.row().exemption
    }

    /// Whether `name`, in a flag or a pragma, is that of this warning or of a group that holds it.
    pub fn is_covered_by(self, name: &str) -> bool {
        let mut enclosing = std::iter::successors(Some(self), |member| member.group());
        name == "everything" || enclosing.any(|group| group.name() == name)
    }
}
