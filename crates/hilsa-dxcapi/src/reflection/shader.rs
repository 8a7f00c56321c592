//! `ID3D12ShaderReflection`.

use std::ffi::CString;
use std::sync::Arc;

use hilsa_inspect::bitcode::{Module, Node};
use hilsa_inspect::interface::{NATIVE_16_BIT_TYPES, shader_flags};

use super::bindings::{BindingDescription, Resources};
use super::buffers::{Buffer, INVALID_BUFFER, Variable};
use super::c_string;
use super::signature::{self, Parameter, ParameterDescription};
use crate::abi::{Guid, Out, Status, Text, fill};
use crate::com::{Class, Table, This, interface};

const SHADER_REFLECTION: Guid = Guid::new(0x5a58797d_a72c_478d_8ba2_efc6b0efe88e);

// The tags of an entry point's properties.
const GEOMETRY: u32 = 1;
const DOMAIN: u32 = 2;
const HULL: u32 = 3;
const THREADS: u32 = 4;
const MESH: u32 = 9;
const AMPLIFICATION: u32 = 10;

pub struct ShaderReflection {
    version: u32,
    creator: CString,
    resources: Resources,
    /// Inputs, outputs, and patch constants or per-primitive outputs.
    signatures: [Vec<Parameter>; 3],
    counts: [u32; COUNTERS.len()],
    late_counts: [u32; LATE_COUNTERS.len()],
    stage: StageState,
    geometry_input: u32,
    threads: [u32; 3],
    flags: u64,
}

/// The fields of `D3D12_SHADER_DESC` that say how a stage meets its neighbours.
#[derive(Clone, Copy)]
#[repr(C)]
struct StageState {
    output_topology: u32,
    most_vertices: u32,
    input_primitive: u32,
    patch_constants: u32,
    instances: u32,
    control_points: u32,
    output_primitive: u32,
    partitioning: u32,
    domain: u32,
}

/// For each count in `D3D12_SHADER_DESC`, the module's counters that it is the sum of.
const COUNTERS: [&str; 19] = [
    "insts",
    "",
    "array_local_bytes array_static_bytes array_tgsm_bytes",
    "",
    "",
    "tex_norm",
    "tex_load",
    "tex_cmp",
    "tex_bias",
    "tex_grad",
    "floats",
    "ints",
    "uints",
    "",
    "branches",
    "",
    "array_local_ldst array_static_ldst array_tgsm_ldst",
    "gs_cut",
    "gs_emit",
];
const LATE_COUNTERS: [&str; 3] = ["barrier", "atomic", "tex_store"];

/// `D3D12_SHADER_DESC`.
#[repr(C)]
struct Description<'a> {
    version: u32,
    creator: Text<'a>,
    flags: u32,
    /// Of buffers, bindings, inputs and outputs.
    lengths: [u32; 4],
    counts: [u32; COUNTERS.len()],
    stage: StageState,
    late_counts: [u32; LATE_COUNTERS.len()],
}

impl ShaderReflection {
    pub fn read(module: &Module, version: u32) -> ShaderReflection {
        let (entry, counters) = (module.first("dx.entryPoints"), module.first("dx.counters"));
        let count = |names: &str| {
            let counted = counters.pairs(0).filter(|(name, _)| names.split(' ').any(|own| own == name.text()));
            counted.map(|(_, count)| count.number()).fold(0, u32::saturating_add)
        };
        let properties = entry.at(4);
        let mut stage = StageState::read(properties);
        // DXC reports even a domain shader's patch constants as it does outputs.
        let signatures = [0, 1, 2].map(|index| signature::read(entry.at(2).at(index), index == 0, stage.domain));
        stage.patch_constants = signatures[2].len() as u32;
        let threads = [properties.tagged(MESH).at(0), properties.tagged(AMPLIFICATION).at(0)];
        let threads = threads.into_iter().find(|node| node.exists()).unwrap_or(properties.tagged(THREADS));
        ShaderReflection {
            version,
            creator: c_string(module.first("llvm.ident").at(0).text()),
            resources: Resources::read(module),
            signatures,
            counts: COUNTERS.map(count),
            late_counts: LATE_COUNTERS.map(count),
            stage,
            geometry_input: properties.tagged(GEOMETRY).at(0).number(),
            threads: [0, 1, 2].map(|axis| threads.at(axis).number()),
            flags: shader_flags(module),
        }
    }
}

impl StageState {
    fn read(properties: Node) -> StageState {
        /// One less than `D3D_PRIMITIVE_1_CONTROL_POINT_PATCH`.
        const PATCHES: u32 = 7;
        let field = |tag, index| properties.tagged(tag).at(index).number();
        let is_hull = properties.tagged(HULL).exists();
        StageState {
            output_topology: field(GEOMETRY, 3),
            most_vertices: field(GEOMETRY, 1),
            input_primitive: if is_hull { PATCHES.saturating_add(field(HULL, 1)) } else { field(GEOMETRY, 0) },
            patch_constants: 0,
            instances: field(GEOMETRY, 4),
            control_points: if is_hull { field(HULL, 2) } else { field(DOMAIN, 1) },
            output_primitive: field(HULL, 5),
            partitioning: field(HULL, 4),
            domain: if is_hull { field(HULL, 3) } else { field(DOMAIN, 0) },
        }
    }
}

impl Class for ShaderReflection {
    const TABLES: &[Table] = &[interface![
        describe,
        buffer_at,
        buffer_named,
        binding_at,
        parameter_at::<0>,
        parameter_at::<1>,
        parameter_at::<2>,
        variable_named,
        binding_named,
        // Moves, conditional moves, conversions and bitwise instructions.
        unrecorded,
        unrecorded,
        unrecorded,
        unrecorded,
        geometry_input,
        // Whether it runs for each sample, and its interface slots.
        unrecorded,
        unrecorded,
        feature_level,
        thread_group_size,
        requirements,
    ]];

    fn table_of(&self, interface: Guid) -> Option<usize> {
        (interface == SHADER_REFLECTION).then_some(0)
    }
}

type Shader<'a> = This<'a, ShaderReflection>;

extern "system" fn describe<'a>(this: Shader<'a>, out: Out<Description<'a>>) -> Status {
    let this = this.get();
    let (resources, [inputs, outputs, _]) = (&this.resources, &this.signatures);
    let lengths = [resources.buffers.len(), resources.bindings.len(), inputs.len(), outputs.len()];
    let (creator, lengths) = (Text::of(&this.creator), lengths.map(|length| length as u32));
    let &ShaderReflection { version, counts, stage, late_counts, .. } = this;
    fill(out, || Ok(Description { version, creator, flags: 0, lengths, counts, stage, late_counts }))
}

extern "system" fn buffer_at(this: Shader<'_>, index: u32) -> &Buffer {
    this.get().resources.buffers.get(index as usize).map_or(&INVALID_BUFFER, Arc::as_ref)
}

extern "system" fn buffer_named<'a>(this: Shader<'a>, name: Text) -> &'a Buffer {
    this.get().resources.buffer_named(name)
}

extern "system" fn binding_at<'a>(this: Shader<'a>, index: u32, out: Out<BindingDescription<'a>>) -> Status {
    fill(out, || Ok(this.get().resources.bindings.get(index as usize).ok_or(Status::INVALID_ARGUMENT)?.describe()))
}

extern "system" fn binding_named<'a>(this: Shader<'a>, name: Text, out: Out<BindingDescription<'a>>) -> Status {
    fill(out, || this.get().resources.binding_named(name))
}

extern "system" fn parameter_at<'a, const SIGNATURE: usize>(
    this: Shader<'a>,
    index: u32,
    out: Out<ParameterDescription<'a>>,
) -> Status {
    fill(out, || Ok(this.get().signatures[SIGNATURE].get(index as usize).ok_or(Status::INVALID_ARGUMENT)?.describe()))
}

extern "system" fn variable_named<'a>(this: Shader<'a>, name: Text) -> &'a Variable {
    this.get().resources.variable_named(name)
}

/// What DXIL's reflection always gives as zero.
extern "system" fn unrecorded(_: Shader) -> u32 {
    0
}

extern "system" fn geometry_input(this: Shader) -> u32 {
    this.geometry_input
}

extern "system" fn feature_level(_: Shader, out: Out<u32>) -> Status {
    const LEVEL_12_0: u32 = 0xc000;
    fill(out, || Ok(LEVEL_12_0))
}

extern "system" fn thread_group_size(this: Shader, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
    [x, y, z].into_iter().zip(this.threads).for_each(|(mut out, count)| out.offer(|| count));
    this.threads.into_iter().fold(1, u32::wrapping_mul)
}

extern "system" fn requirements(this: Shader) -> u64 {
    /// For each of Direct3D's requirements, the flag of the module that asks for it.
    const FLAGS: [u8; 33] = [
        2, 3, 16, 15, 5, 6, 7, 14, 12, 11, 10, 13, 18, 9, 19, 20, 21, 22, 5, 24, 25, 26, 27, 28, 29, 30, 31, 36, 32,
        34, 35, 37, 38,
    ];
    const MINIMUM_PRECISION: u64 = 1 << 4;
    const NATIVE_PRECISION: u64 = 1 << 18;
    let unmeant = if this.flags & NATIVE_16_BIT_TYPES == 0 { NATIVE_PRECISION } else { MINIMUM_PRECISION };
    (0..).zip(FLAGS).map(|(bit, flag): (u8, u8)| (this.flags >> flag & 1) << bit).sum::<u64>() & !unmeant
}
