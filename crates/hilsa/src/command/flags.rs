//! The table of flags, from which parsing and the help both come.

use std::num::NonZeroUsize;

use hilsa_base::config::{
    Denormals, Environment, FlowHint, HlslVersion, IrDetail, MatrixOrder, RegisterClass, Validator, VulkanLayout,
};

use super::draft::{DefaultDepfile, Draft, Origin};
use super::values::{self, choice, descriptor, number, shift};
use super::{Command, DiagnosticsFormat};
use crate::back_end::BackEnd;
use crate::options::{Product, Step, Switch};

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Its values, if it has any, are the next arguments.
    Separate,
    /// `-Tps_6_0` or `-T ps_6_0`.
    Either,
    Joined,
}

type Apply = fn(&mut Draft, &[&str]) -> Result<(), String>;

pub struct Flag {
    /// With hyphens, where DXC also takes underscores.
    pub name: &'static str,
    /// Whether the help writes it with two hyphens. One does as well, for any flag.
    is_long: bool,
    pub form: Form,
    /// A word for each value.
    pub values: &'static str,
    pub help: &'static str,
    pub apply: Apply,
}

impl Flag {
    pub fn value_count(&self) -> usize {
        self.values.split_whitespace().count()
    }

    pub fn usage(&self) -> String {
        let dashes = if self.is_long { "--" } else { "-" };
        let gap = if self.form == Form::Joined || self.values.is_empty() { "" } else { " " };
        format!("{dashes}{}{gap}{}", self.name, self.values)
    }
}

/// Each row is `"name" Form("VALUES") "help" => statement`, where the statement sees the draft and the values. A name
/// has its hyphens only if there are two.
macro_rules! flags {
    ($draft:ident, $values:ident; $($name:literal $($form:ident($words:literal))? $help:literal => $action:expr,)*) => {
        &[$(Flag {
            name: $name.split_at(if $name.as_bytes()[0] == b'-' { 2 } else { 0 }).1,
            is_long: $name.as_bytes()[0] == b'-',
            form: [$(Form::$form,)? Form::Separate][0],
            values: concat!($($words)?),
            help: $help,
            apply: |$draft, $values| {
                let _ = (&$draft, $values);
                $action;
                Ok(())
            },
        }),*]
    };
}

pub const SECTIONS: &[(&str, &[Flag])] = &[
    ("Input and output", FILES),
    ("Language", LANGUAGE),
    ("Optimisation", OPTIMIZATION),
    ("Diagnostics", DIAGNOSTICS),
    ("Libraries", LIBRARIES),
    ("Direct3D", DIRECT3D),
    ("Parts of a Direct3D container", PARTS),
    ("Vulkan", VULKAN),
    ("Accepted, since they cannot change the result", INERT),
];

const FILES: &[Flag] = flags! { d, v;
    "T" Either("PROFILE") "vs, ps, cs, gs, hs, ds, ms, as or lib, at 6_0 to 6_9; or rootsig_1_0 or 1_1" => profile(d, v[0])?,
    "E" Either("NAME") "The entry point; main by default" => d.config.entry = v[0].to_owned(),
    "D" Either("NAME[=BODY]") "Define a macro" => d.config.defines.push(values::define(v[0])),
    "I" Either("DIRECTORY") "Look here for included files" => d.config.include_directories.push(v[0].to_owned()),
    "Fo" Either("FILE") "Write the result here; - is standard output" => d.outputs.object = Some(v[0].to_owned()),
    "Fc" Either("FILE") "Write a listing here; it is printed if no output is named" => d.outputs.listing = Some(v[0].to_owned()),
    "dumpbin" "The input is a container, a PDB or SPIR-V: list it, or edit its parts" => d.origin = Origin::Object,
    "recompile" "The input is a PDB, or has debug information: compile what that records" => d.origin = Origin::Debug,
    "--reflect" Separate("FILE") "Write the interface here, as JSON" => d.outputs.reflection = Some(v[0].to_owned()),
    "Fh" Either("FILE") "Write the result here, as an array in C" => d.outputs.header = Some(v[0].to_owned()),
    "Vn" Either("NAME") "Name that array; g_ and the entry point by default" => d.outputs.header_variable = v[0].to_owned(),
    "M" "Print a depfile" => d.default_depfile = Some(DefaultDepfile::StandardOutput),
    "MD" "Write a depfile beside the output, ending in .d" => d.default_depfile = Some(DefaultDepfile::Beside),
    "MF" Either("FILE") "Write a depfile here" => d.outputs.depfile = Some(v[0].to_owned()),
    "H" "List the included files on standard error" => d.outputs.lists_includes = true,
    "Vi" "As -H" => d.outputs.lists_includes = true,
    "P" "Only preprocess" => d.product = Some(Product::Preprocessed),
    "Po" Separate("FILE") "As -P -Fi" => (d.product, d.preprocessed) = (Some(Product::Preprocessed), Some(v[0].to_owned())),
    "Fi" Either("FILE") "With -P, write the text here; without, as -Fo" =>
        d.outputs.object = Some(d.preprocessed.insert(v[0].to_owned()).clone()),
    "encoding" Separate("NAME") "Of the text that is written: only utf8" => choice(v[0], &[("utf8", ())])?,
    "--emit" Separate("ir[=STEP]") "Print the IR: at the end, or after lower, prepare or legalize" =>
        d.product = Some(Product::Ir(choice(v[0], STEPS)?)),
    "--ir-detail" Separate("LEVEL") "Keep only code in that IR (the default), variables too, or the source unfolded" =>
        d.config.ir_detail = choice(v[0], IR_DETAILS)?,
    "Zi" "Add debug information: lines, the sources, and for DXIL variables" => d.config.debug_info = true,
    "--time-passes" "Show how long each step takes" => d.outputs.shows_times = true,
    "ftime-report" "As --time-passes" => d.outputs.shows_times = true,
    "ftime-trace" "Print those times as a trace, in Chrome's format" => d.outputs.time_trace = Some("-".to_owned()),
    "ftime-trace=" Joined("FILE") "Write that trace here" => d.outputs.time_trace = Some(v[0].to_owned()),
    "--batch" Separate("FILE") "Compile one job for each line of a file" => d.batch = Some(v[0].to_owned()),
    "--watch" "With --batch, keep running, and compile the jobs that each edit affects" => d.batch_flags.watches = true,
    "--list-unused-defines" "With --batch, list the defines whose values changed no object" =>
        d.batch_flags.lists_unused_defines = true,
    "--quiet" "With --batch, leave out the summary" => d.batch_flags.is_quiet = true,
    "j" Either("COUNT") "The most threads to use: by default one for each core in a batch" =>
        d.batch_flags.threads = NonZeroUsize::new(number(v[0])? as usize),
    "--help" "Print this list" => d.reply = Some(Command::Print(super::help())),
    "--help-hidden" "As --help" => d.reply = Some(Command::Print(super::help())),
    "?" "As --help" => d.reply = Some(Command::Print(super::help())),
    "--version" "Print the version" => d.reply = Some(Command::Print(format!("hilsa {}\n", env!("CARGO_PKG_VERSION")))),
};

const LANGUAGE: &[Flag] = flags! { d, v;
    "HV" Either("YEAR") "HLSL 2016, 2017, 2018, 2021 (the default) or 202x" => d.version = Some(choice(v[0], VERSIONS)?),
    "enable-16bit-types" "Make half and int16_t 16 bits wide" => d.config.native_16bit_types = true,
    "Zpr" "Make matrices row-major by default" => d.config.matrix_order = MatrixOrder::RowMajor,
    "Zpc" "Make matrices column-major by default" => d.config.matrix_order = MatrixOrder::ColumnMajor,
    "Ges" "Refuse old syntax" => d.config.strict = true,
    "Gec" "Accept old syntax, in HLSL 2016" => d.config.backward_compatible = true,
    "flegacy-macro-expansion" "Expand the operands of ## first, as FXC does" => d.config.legacy_macro_expansion = true,
    "ignore-line-directives" "Give places in the file itself, whatever #line says" =>
        d.config.ignores_line_directives = true,
    "enable-payload-qualifiers" "Check payload access qualifiers; the default from 6.7" =>
        d.payload_qualifiers.get_or_insert(true),
    "disable-payload-qualifiers" "Ignore payload access qualifiers" => d.payload_qualifiers = Some(false),
};

const OPTIMIZATION: &[Flag] = flags! { d, v;
    "O" Joined("LEVEL") "1, 2 and 3 (the default) are the same; 0 and d do only what valid output needs" =>
        d.config.optimize = choice(v[0], &[("0", false), ("d", false), ("1", true), ("2", true), ("3", true)])?,
    "Gis" "Keep all arithmetic to IEEE rules, as if precise" => d.config.ieee_strict = true,
    "Gfa" "Flatten branches by default" => d.config.branch_hint = FlowHint::Flatten,
    "Gfp" "Keep branches by default" => d.config.branch_hint = FlowHint::Branch,
    "res-may-alias" "Assume that resources may share memory" => d.config.resources_may_alias = true,
};

const DIAGNOSTICS: &[Flag] = flags! { d, v;
    "Fe" Either("FILE") "Write the diagnostics here" => d.outputs.diagnostics = Some(v[0].to_owned()),
    "--diagnostics-format" Separate("FORMAT") "clang (the default), msvc or json" => d.outputs.format = choice(v[0], FORMATS)?,
    "fdiagnostics-format=" Joined("FORMAT") "As --diagnostics-format" => d.outputs.format = choice(v[0], FORMATS)?,
    "--explain" Separate("CODE") "Say what an error's code, such as H0401, means" =>
        d.reply = Some(Command::Explain(v[0].to_owned())),
    "fdiagnostics-show-option" "End a warning with its name and an error with its code (the default)" => d.warnings.hides_names = false,
    "fno-diagnostics-show-option" "Leave those out" => d.warnings.hides_names = true,
    "ferror-limit=" Joined("COUNT") "Show at most so many errors; 0 is as many as can be" =>
        d.warnings.error_limit = NonZeroUsize::new(number(v[0])? as usize),
    "no-warnings" "Report no warnings" => d.warnings.silent = true,
    "w" "As -no-warnings" => d.warnings.silent = true,
    "WX" "Make warnings errors" => d.warnings.are_errors = true,
    "W" Joined("[no-][error=]NAME") "Switch a warning, or its being an error, on or off" =>
        d.warnings.switches.push(Switch::parse(v[0])),
    "Qunused-arguments" "Skip unknown flags" => {},
};

const LIBRARIES: &[Flag] = flags! { d, v;
    "link" "The input is DXIL libraries, as a;b;…: link them to a shader or a library" => d.origin = Origin::Libraries,
    "exports" Separate("LIST") "Export only these: name;new=old;…" => d.config.exports.extend(values::exports(v[0])),
    "export-shaders-only" "Export entry points, and no other functions" => d.config.exports_only_shaders = true,
    "default-linkage" Separate("KIND") "Whether unmarked functions are internal or external" =>
        d.config.export_by_default = choice(v[0], &[("internal", false), ("external", true)])?,
    "auto-binding-space" Separate("SPACE") "Give resources with no register one in this space" =>
        d.config.auto_binding_space = Some(number(v[0])?),
};

const DIRECT3D: &[Flag] = flags! { d, v;
    "rootsig-define" Separate("MACRO") "Take the root signature from a macro" =>
        d.config.dxil.root_signature_macro = Some(v[0].to_owned()),
    "force-rootsig-ver" Either("VERSION") "rootsig_1_0, or rootsig_1_1 (the default)" =>
        d.config.dxil.root_signature_version = values::root_signature_version(v[0])?,
    "Qembed-debug" "Put the debug information in the container" => d.config.dxil.embed_debug = true,
    "Fd" Either("FILE") "Write it here instead, as a PDB; in a folder/, the hash names it" => d.outputs.pdb = Some(v[0].to_owned()),
    "Zs" "As -Zi, but only for the PDB" => d.pdb_only = true,
    "Fre" Either("FILE") "Write the reflection data here" => d.outputs.reflection_data = Some(v[0].to_owned()),
    "Frs" Either("FILE") "Write the root signature here" => d.outputs.root_signature = Some(v[0].to_owned()),
    "Fsh" Either("FILE") "Write the shader's hash here" => d.outputs.hash = Some(v[0].to_owned()),
    "Zss" "With -Zi, hash the source too" => d.config.dxil.hash_includes_source = true,
    "Zsb" "Hash only the code (the default)" => d.config.dxil.hash_includes_source = false,
    "validator-version" Separate("VERSION") "Write what validator 1.4 to 1.9 expects; 0.0 is the default: 1.8, or 1.9 from 6_9" =>
        d.validator = choice(v[0], VALIDATORS)?,
    "all-resources-bound" "Promise that every descriptor is valid" => d.config.dxil.all_resources_bound = true,
    "denorm" Either("MODE") "any, preserve or ftz, for 32-bit floats" => d.config.dxil.denormals = choice(v[0], DENORMALS)?,
    "pack-optimized" "Pack signatures tightly" => d.config.dxil.pack_optimized = true,
    "pack-prefix-stable" "Pack signatures in order (the default)" => d.config.dxil.pack_optimized = false,
    "flegacy-resource-reservation" "Keep the registers of unused resources reserved" =>
        d.config.dxil.legacy_resource_reservation = true,
    "import-binding-table" Either("TABLE") "Give resources with no register those that this file lists" =>
        d.attachments.binding_table = Some(v[0].to_owned()),
    "binding-table-define" Separate("MACRO") "Take that table from a macro" =>
        d.config.dxil.binding_table_macro = Some(v[0].to_owned()),
};

const PARTS: &[Flag] = flags! { d, v;
    "Qstrip-debug" "Leave the debug information out of the container" => d.strips_debug = true,
    "Qstrip-reflect" "Leave the reflection data out of it" => d.config.dxil.strip_reflection = true,
    "Qstrip-rootsignature" "Leave the root signature out of it" => d.config.dxil.strip_root_signature = true,
    "Qstrip-priv" "Leave the private data out of it" => d.strips_private_data = true,
    "setrootsignature" Either("CONTAINER") "Give it the root signature that this file has" =>
        d.attachments.root_signature = Some(v[0].to_owned()),
    "verifyrootsignature" Either("FILE") "Check the shader against the root signature that this file has" =>
        d.attachments.verified = Some(v[0].to_owned()),
    "extractrootsignature" "Write only the root signature to the file of -Fo" => d.extracts_root_signature = true,
    "setprivate" Either("DATA") "Make this file its private data" => d.attachments.private_data = Some(v[0].to_owned()),
    "Qpdb-in-private" "With -Zi or -Zs, make the PDB its private data" => d.config.dxil.pdb_is_private_data = true,
    "getprivate" Either("FILE") "Write its private data here" => d.outputs.private_data = Some(v[0].to_owned()),
};

const VULKAN: &[Flag] = flags! { d, v;
    "spirv" "Compile to SPIR-V" => d.back_end = BackEnd::Spirv,
    "fspv-target-env=" Joined("NAME") "vulkan1.0 (the default) to vulkan1.3, vulkan1.1spirv1.4 or universal1.5" =>
        d.config.spirv.environment = choice(v[0], ENVIRONMENTS)?,
    "fspv-extension=" Joined("NAME") "Allow only the extensions named; KHR is all of Khronos's" =>
        d.config.spirv.extensions.push(v[0].to_owned()),
    "fspv-entrypoint-name=" Joined("NAME") "Rename the entry point" => d.config.spirv.entry_name = Some(v[0].to_owned()),
    "fspv-debug=" Joined("KIND") "Add only file, source, line or tool of -Zi's; or for debuggers, vulkan or rich[-with-source]" =>
        values::spirv_debug(v[0], d.config.spirv.debug.get_or_insert_default())?,
    "fspv-reflect" "Decorate with semantics and HLSL types" => d.config.spirv.reflect = true,
    "fspv-preserve-bindings" "Keep unused resources" => d.config.spirv.preserve_bindings = true,
    "fspv-preserve-interface" "Keep unused stage inputs and outputs" => d.config.spirv.preserve_interface = true,
    "fspv-flatten-resource-arrays" "Give each element of an array of resources a binding" =>
        d.config.spirv.flatten_resource_arrays = true,
    "fspv-enable-maximal-reconvergence" "Ask the driver for maximal reconvergence" =>
        d.config.spirv.maximal_reconvergence = true,
    "fspv-use-unknown-image-format" "Give storage images no format, unless an attribute does" =>
        d.config.spirv.unknown_image_format = true,
    "fspv-max-id" Separate("ID") "The bound on the module's ids; 4194303 by default" =>
        d.config.spirv.max_id = Some(number(v[0])?),
    "fspv-use-vulkan-memory-model" "Use the Vulkan memory model in place of GLSL's" =>
        d.config.spirv.vulkan_memory_model = true,
    "fspv-use-legacy-buffer-matrix-order" "Hold matrices in raw buffers by rows" =>
        d.config.spirv.legacy_buffer_matrix_order = true,
    "fvk-use-dx-layout" "Lay buffers out as Direct3D does" => d.config.spirv.layout = VulkanLayout::DirectX,
    "Vd" "Pass explicit offsets and inline SPIR-V on unchecked; no validator is run in any case" => d.config.spirv.is_trusting = true,
    "fvk-use-gl-layout" "Lay buffers out by strict std140 and std430" => d.config.spirv.layout = VulkanLayout::OpenGl,
    "fvk-use-scalar-layout" "Lay buffers out by scalar alignment" => d.config.spirv.layout = VulkanLayout::Scalar,
    "fvk-b-shift" Separate("SHIFT SPACE") "Add to the bindings of b registers in a space, or in all" =>
        d.config.spirv.shifts.push(shift(RegisterClass::ConstantBuffer, v)?),
    "fvk-t-shift" Separate("SHIFT SPACE") "Likewise for t registers" =>
        d.config.spirv.shifts.push(shift(RegisterClass::ShaderResource, v)?),
    "fvk-s-shift" Separate("SHIFT SPACE") "Likewise for s registers" =>
        d.config.spirv.shifts.push(shift(RegisterClass::Sampler, v)?),
    "fvk-u-shift" Separate("SHIFT SPACE") "Likewise for u registers" =>
        d.config.spirv.shifts.push(shift(RegisterClass::UnorderedAccess, v)?),
    "fvk-auto-shift-bindings" "Shift resources with no register too" => d.config.spirv.auto_shift_bindings = true,
    "fvk-bind-register" Separate("REGISTER SPACE BINDING SET") "Bind one register" =>
        d.config.spirv.register_bindings.push(values::register_binding(v)?),
    "vkbr" Separate("REGISTER SPACE BINDING SET") "As -fvk-bind-register" =>
        d.config.spirv.register_bindings.push(values::register_binding(v)?),
    "fvk-bind-globals" Separate("BINDING SET") "Bind $Globals" => d.config.spirv.globals_binding = Some(descriptor(v)?),
    "fvk-bind-resource-heap" Separate("BINDING SET") "Bind ResourceDescriptorHeap" =>
        d.config.spirv.resource_heap_binding = Some(descriptor(v)?),
    "fvk-bind-sampler-heap" Separate("BINDING SET") "Bind SamplerDescriptorHeap" =>
        d.config.spirv.sampler_heap_binding = Some(descriptor(v)?),
    "fvk-bind-counter-heap" Separate("BINDING SET") "Bind the counters of buffers from the heap" =>
        d.config.spirv.counter_heap_binding = Some(descriptor(v)?),
    "fvk-invert-y" "Negate SV_Position.y before rasterising" => d.config.spirv.invert_y = true,
    "fvk-use-dx-position-w" "Give pixel shaders Direct3D's SV_Position.w" => d.config.spirv.dx_position_w = true,
    "fvk-support-nonzero-base-instance" "Count SV_InstanceID from zero" => d.config.spirv.nonzero_base_instance = true,
    "fvk-support-nonzero-base-vertex" "Count SV_VertexID from zero" => d.config.spirv.nonzero_base_vertex = true,
    "fvk-stage-io-order=" Joined("ORDER") "Give locations in decl (the default) or alpha order" =>
        d.config.spirv.alphabetical_locations = choice(v[0], &[("decl", false), ("alpha", true)])?,
};

const INERT: &[Flag] = flags! { d, v;
    "nologo" "There is no banner" => {},
    "select-validator" Separate("WHICH") "No validator is run" => {},
    "verbose" "There is no more to say" => {},
    "v" "As -verbose" => {},
    "ftime-trace-granularity=" Joined("MICROSECONDS") "A trace has every step, however short" => {},
    "--all-warnings" "Every warning is on" => {},
    "disable-exception-handling" "There are no exceptions" => {},
    "Cc" "Listings are plain" => {},
    "Ni" "Listings are plain" => {},
    "No" "Listings are plain" => {},
    "Lx" "Listings are plain" => {},
    "Qsource-in-debug-module" "The debug information always holds the sources" => {},
    "Qstrip-reflect-from-dxil" "The code's own part never holds reflection" => {},
    "enable-unbounded-descriptor-tables" "They are always allowed" => {},
    "fvk-allow-rwstructuredbuffer-arrays" "They are always allowed" => {},
    "fspv-use-emulated-heap" "Heaps are always arrays of descriptors" => {},
    "fspv-reduce-load-size" "Only what is used is ever loaded" => {},
    "fspv-fix-func-call-arguments" "Every call is inlined" => {},
    "enable-lifetime-markers" "There are no lifetime markers" => {},
    "disable-lifetime-markers" "There are no lifetime markers" => {},
    "force-zero-store-lifetimes" "There are no lifetime markers" => {},
    "ffinite-math-only" "It only permits optimisations" => {},
    "fno-finite-math-only" "It only undoes that" => {},
    "no-legacy-cbuf-layout" "DXC ignores it too" => {},
    "not-use-legacy-cbuf-load" "DXC ignores it too" => {},
    "opt-enable" Separate("PASS") "It tunes LLVM's passes" => {},
    "opt-disable" Separate("PASS") "It tunes LLVM's passes" => {},
    "opt-select" Separate("PASS VARIANT") "It tunes LLVM's passes" => {},
    "memdep-block-scan-limit" Separate("COUNT") "It tunes LLVM's passes" => {},
    "fnew-inlining-behavior" "It tunes LLVM's passes" => {},
    "fdisable-loc-tracking" "It only saves DXC time" => {},
    "ignore-opt-semdefs" "There are no semantic defines" => {},
    "ignore-semdef" Separate("NAME") "There are no semantic defines" => {},
    "override-semdef" Separate("NAME=VALUE") "There are no semantic defines" => {},
};

/// DXC's other flags, by why they are refused. A `*` stands for a value that may be joined to the flag.
pub const REFUSED: &[(&str, &[&str])] = &[
    ("hilsa compiles only to DXIL and SPIR-V", &["metal"]),
    ("hilsa does not use SPV_EXT_descriptor_heap", &["fspv-use-descriptor-heap"]),
    ("hilsa does not lay a container out in that way", &["Qkeep-reflect-in-dxil"]),
    ("say it in the source, with 'precise'", &["precise-output"]),
    ("hilsa runs no passes of SPIRV-Tools; run spirv-opt on its output", &["Oconfig=*"]),
    (
        "it looks into DXC's own workings; see --emit and --time-passes",
        &[
            "Odump",
            "fcgl",
            "ast-dump",
            "ast-dump-implicit",
            "print-before",
            "print-before-all",
            "print-after",
            "print-after-all",
            "fspv-print-all",
            "preserve-intermediate-values",
            "skip-serialization",
            "verify",
            "verify=*",
        ],
    ),
    ("hilsa loads no other compiler", &["external", "external-fn"]),
];

const STEPS: &[(&str, Step)] =
    &[("ir", Step::Finish), ("ir=lower", Step::Lower), ("ir=prepare", Step::Prepare), ("ir=legalize", Step::Legalize)];

const IR_DETAILS: &[(&str, IrDetail)] =
    &[("code", IrDetail::Code), ("variables", IrDetail::Variables), ("source", IrDetail::Source)];

const FORMATS: &[(&str, DiagnosticsFormat)] = &[
    ("clang", DiagnosticsFormat::Clang),
    ("msvc", DiagnosticsFormat::Msvc),
    ("msvc-fallback", DiagnosticsFormat::Msvc),
    ("json", DiagnosticsFormat::Json),
];

const VERSIONS: &[(&str, HlslVersion)] = &[
    ("2016", HlslVersion::V2016),
    ("2017", HlslVersion::V2017),
    ("2018", HlslVersion::V2018),
    ("2021", HlslVersion::V2021),
    ("202x", HlslVersion::V202x),
];

const VALIDATORS: &[(&str, Option<Validator>)] = &[
    ("1.4", Some(Validator::V1_4)),
    ("1.5", Some(Validator::V1_5)),
    ("1.6", Some(Validator::V1_6)),
    ("1.7", Some(Validator::V1_7)),
    ("1.8", Some(Validator::V1_8)),
    ("1.9", Some(Validator::V1_9)),
    ("0.0", None),
];

const DENORMALS: &[(&str, Denormals)] =
    &[("any", Denormals::Any), ("preserve", Denormals::Preserve), ("ftz", Denormals::FlushToZero)];

const ENVIRONMENTS: &[(&str, Environment)] = &[
    ("vulkan1.0", Environment::Vulkan1_0),
    ("vulkan1.1", Environment::Vulkan1_1),
    ("vulkan1.1spirv1.4", Environment::Vulkan1_1Spirv1_4),
    ("vulkan1.2", Environment::Vulkan1_2),
    ("universal1.5", Environment::Universal1_5),
    ("vulkan1.3", Environment::Vulkan1_3),
];

fn profile(draft: &mut Draft, name: &str) -> Result<(), String> {
    if name.starts_with("rootsig") {
        draft.config.dxil.root_signature_version = values::root_signature_version(name)?;
        draft.product.get_or_insert(Product::RootSignature);
        draft.entry_is_root_signature = true;
    } else {
        draft.profile = Some(values::profile(name)?);
    }
    Ok(())
}
