//! The settings of one compile, already checked against each other. Every stage reads them; none writes them.

use crate::target::TargetRules;
use crate::{Profile, ShaderModel, Stage};

#[derive(Clone, Debug, Hash)]
pub struct Config {
    pub profile: Profile,
    /// `-E`. Libraries ignore it.
    pub entry: String,
    /// The entry points are the functions marked `[test]`, each a compute shader, and `entry` is ignored.
    pub runs_tests: bool,
    pub rules: TargetRules,
    pub version: HlslVersion,
    /// `-D`, as names and bodies. A name may carry a parameter list.
    pub defines: Vec<(String, String)>,
    /// `-I`.
    pub include_directories: Vec<String>,
    /// `-flegacy-macro-expansion`.
    pub legacy_macro_expansion: bool,
    /// `-ignore-line-directives`.
    pub ignores_line_directives: bool,
    /// `-enable-16bit-types`.
    pub native_16bit_types: bool,
    /// `-Zpr` and `-Zpc`.
    pub matrix_order: MatrixOrder,
    /// `-Ges`.
    pub strict: bool,
    /// `-Gec`.
    pub backward_compatible: bool,
    /// `-Gis`: everything is `precise`.
    pub ieee_strict: bool,
    /// False at `-Od` and `-O0`, where only the passes that valid output needs are run.
    pub optimize: bool,
    /// `-Gfa` and `-Gfp`: the hint of every branch that has none.
    pub branch_hint: FlowHint,
    /// `-enable-payload-qualifiers`.
    pub payload_qualifiers: bool,
    /// `-default-linkage external`.
    pub export_by_default: bool,
    /// `-export-shaders-only`.
    pub exports_only_shaders: bool,
    /// `-exports`, as (exported name, source name). Empty keeps every export.
    pub exports: Vec<(String, String)>,
    /// `-auto-binding-space`.
    pub auto_binding_space: Option<u32>,
    /// `-res-may-alias`.
    pub resources_may_alias: bool,
    /// `-Fc`: make a listing as well as the object.
    pub listing: bool,
    /// `-Zi`.
    pub debug_info: bool,
    /// With `-Zi`, the flags and their values as they were given, but for those that name outputs.
    pub arguments: Vec<String>,
    pub ir_detail: IrDetail,
    /// The check is an editor's, which wants to know of every macro and branch, and what follows a missing include.
    pub is_observed: bool,
    pub dxil: DxilConfig,
    pub spirv: SpirvConfig,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            profile: Profile { stage: Stage::Compute, model: ShaderModel(0) },
            entry: "main".to_owned(),
            runs_tests: false,
            rules: TargetRules::default(),
            version: HlslVersion::V2021,
            defines: Vec::new(),
            include_directories: Vec::new(),
            legacy_macro_expansion: false,
            ignores_line_directives: false,
            native_16bit_types: false,
            matrix_order: MatrixOrder::ColumnMajor,
            strict: false,
            backward_compatible: false,
            ieee_strict: false,
            optimize: true,
            branch_hint: FlowHint::None,
            payload_qualifiers: false,
            export_by_default: false,
            exports_only_shaders: false,
            exports: Vec::new(),
            auto_binding_space: None,
            resources_may_alias: false,
            listing: false,
            debug_info: false,
            arguments: Vec::new(),
            ir_detail: IrDetail::Code,
            is_observed: false,
            dxil: DxilConfig::default(),
            spirv: SpirvConfig::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum HlslVersion {
    V2016 = 2016,
    V2017 = 2017,
    V2018 = 2018,
    V2021 = 2021,
    /// The next version, whose literals have the types that they have in C.
    V202x = 2029,
}

/// How much of the source the IR keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum IrDetail {
    #[default]
    Code,
    /// The same code, with debug records for the source's variables.
    Variables,
    /// Those records, and code in which only constants are folded and nothing is speculated.
    Source,
}

/// How a matrix lies in memory, in HLSL's terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MatrixOrder {
    #[default]
    ColumnMajor,
    RowMajor,
}

/// What an attribute asks of a branch or a loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FlowHint {
    #[default]
    None,
    Branch,
    Flatten,
    /// `[loop]`.
    KeepLoop,
    /// `[unroll]`, or `[unroll(n)]` with its count.
    Unroll(Option<u32>),
}

#[derive(Clone, Debug, Default, Hash)]
pub struct DxilConfig {
    /// `-all-resources-bound`.
    pub all_resources_bound: bool,
    /// `-Qembed_debug`.
    pub embed_debug: bool,
    /// `-Fd`: how the container refers to its debug information. `None` names it after the shader's hash.
    pub pdb_name: Option<String>,
    /// `-Zss`.
    pub hash_includes_source: bool,
    /// `-Qstrip_reflect`.
    pub strip_reflection: bool,
    /// `-Qstrip_rootsignature`.
    pub strip_root_signature: bool,
    /// `-denorm`.
    pub denormals: Denormals,
    /// `-pack-optimized`; signatures are otherwise prefix-stable.
    pub pack_optimized: bool,
    /// `-flegacy-resource-reservation`: unused resources keep their explicit registers.
    pub legacy_resource_reservation: bool,
    /// `-rootsig-define`: the macro that holds the root signature.
    pub root_signature_macro: Option<String>,
    /// `-force-rootsig-ver`, or the version of a `rootsig_1_x` profile.
    pub root_signature_version: RootSignatureVersion,
    /// `-setrootsignature`: a container's part, which has been checked.
    pub root_signature: Option<Vec<u8>>,
    /// `-setprivate`.
    pub private_data: Option<Vec<u8>>,
    /// `-Qpdb_in_private`.
    pub pdb_is_private_data: bool,
    /// `-binding-table-define`: the macro that holds a binding table.
    pub binding_table_macro: Option<String>,
    /// `-import-binding-table`.
    pub binding_table: Vec<NamedBinding>,
    pub validator: Validator,
}

/// A row of a binding table: the register of a resource, if the source gives it none.
#[derive(Clone, Debug, Hash)]
pub struct NamedBinding {
    pub name: String,
    pub class: RegisterClass,
    pub register: u32,
    pub space: u32,
}

/// `-validator-version`: the release of Microsoft's validator whose layouts of parts, and rules for flags, are followed.
/// The discriminant is the `x` of 1.x, which is also that of the last shader model 6.x that it knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Validator {
    V1_4 = 4,
    V1_5,
    V1_6,
    V1_7,
    #[default]
    V1_8,
    V1_9,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormals {
    #[default]
    Any,
    Preserve,
    FlushToZero,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RootSignatureVersion {
    V1_0,
    #[default]
    V1_1,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct SpirvConfig {
    pub environment: Environment,
    /// `-fspv-extension`: the extensions allowed, where `KHR` stands for all of Khronos's. Empty allows the defaults.
    pub extensions: Vec<String>,
    pub layout: VulkanLayout,
    /// `-Vd`: explicit offsets may need a more lenient layout than that, and inline SPIR-V is not checked.
    pub is_trusting: bool,
    /// `-fvk-b-shift` and its kin.
    pub shifts: Vec<BindingShift>,
    /// `-fvk-auto-shift-bindings`.
    pub auto_shift_bindings: bool,
    /// `-fvk-bind-register`.
    pub register_bindings: Vec<RegisterBinding>,
    /// `-fvk-bind-globals`.
    pub globals_binding: Option<DescriptorBinding>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap_binding: Option<DescriptorBinding>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap_binding: Option<DescriptorBinding>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap_binding: Option<DescriptorBinding>,
    /// `-fvk-invert-y`.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub dx_position_w: bool,
    /// `-fvk-support-nonzero-base-instance`.
    pub nonzero_base_instance: bool,
    /// `-fvk-support-nonzero-base-vertex`.
    pub nonzero_base_vertex: bool,
    /// `-fvk-stage-io-order=alpha`.
    pub alphabetical_locations: bool,
    /// `-fspv-preserve-bindings`.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`.
    pub preserve_interface: bool,
    /// `-fspv-flatten-resource-arrays`.
    pub flatten_resource_arrays: bool,
    /// `-fspv-reflect`.
    pub reflect: bool,
    /// `-fspv-entrypoint-name`.
    pub entry_name: Option<String>,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`.
    pub legacy_buffer_matrix_order: bool,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-use-unknown-image-format`: storage images and texel buffers have no format unless an attribute gives one.
    pub unknown_image_format: bool,
    /// `-fspv-max-id`: the largest id that the module may have.
    pub max_id: Option<u32>,
    /// `-fspv-debug`, which overrules `-Zi`.
    pub debug: Option<SpirvDebug>,
}

/// The debug information in a SPIR-V module.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct SpirvDebug {
    /// The paths of the sources.
    pub files: bool,
    /// Their text.
    pub sources: bool,
    pub lines: bool,
    /// The compiler's version and arguments.
    pub tool: bool,
    /// All of that takes the form of `NonSemantic.Shader.DebugInfo.100`.
    pub for_debuggers: bool,
}

/// `-fspv-target-env`, in the order of the SPIR-V versions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Environment {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Vulkan1_2,
    Universal1_5,
    Vulkan1_3,
}

impl Environment {
    /// The `x` of SPIR-V 1.x.
    pub fn spirv_minor_version(self) -> u8 {
        match self {
            Environment::Vulkan1_0 => 0,
            Environment::Vulkan1_1 => 3,
            Environment::Vulkan1_1Spirv1_4 => 4,
            Environment::Vulkan1_2 | Environment::Universal1_5 => 5,
            Environment::Vulkan1_3 => 6,
        }
    }
}

/// `-fvk-use-gl-layout` and its kin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum VulkanLayout {
    #[default]
    Relaxed,
    OpenGl,
    DirectX,
    Scalar,
}

/// The letter of a register. The discriminants are DXIL's resource classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterClass {
    /// `t`
    ShaderResource,
    /// `u`
    UnorderedAccess,
    /// `b`
    ConstantBuffer,
    /// `s`
    Sampler,
}

impl RegisterClass {
    pub const ALL: [RegisterClass; 4] = [
        RegisterClass::ShaderResource,
        RegisterClass::UnorderedAccess,
        RegisterClass::ConstantBuffer,
        RegisterClass::Sampler,
    ];

    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<RegisterClass> {
        RegisterClass::ALL.into_iter().find(|class| class.letter() == letter.to_ascii_lowercase())
    }
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct BindingShift {
    pub class: RegisterClass,
    pub shift: u32,
    /// `None` is every space.
    pub space: Option<u32>,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct RegisterBinding {
    pub class: RegisterClass,
    pub register: u32,
    pub space: u32,
    pub descriptor: DescriptorBinding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DescriptorBinding {
    pub binding: u32,
    pub set: u32,
}
