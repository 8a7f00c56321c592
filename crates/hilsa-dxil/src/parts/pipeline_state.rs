//! `PSV0`: what the runtime checks a pipeline against, so that it need not read the bitcode.

use hilsa_base::Stage;
use hilsa_base::config::{RegisterClass, Validator};
use hilsa_ir::ResourceShape;
use hilsa_ir::interface::{EntryPoint, SystemValue};

use super::bytes::{Bytes, from_words};
use super::signature::component_number;
use crate::requirements::Flags;
use crate::resources::{Resource, kind_number};
use crate::signature::{Element, EntrySignatures, STREAMS};
use crate::stage::{self, Payloads};
use crate::{Shader, llvm};

const ELEMENT_BYTES: u32 = 16;

/// The words in the opening record, and in that of a resource. Each version has added to their ends.
fn record_words(validator: Validator) -> (usize, usize) {
    match validator {
        Validator::V1_4 | Validator::V1_5 => (9, 4),
        Validator::V1_6 | Validator::V1_7 => (12, 6),
        Validator::V1_8 => (13, 6),
    }
}

pub(super) fn write(shader: &Shader, entry: &EntryPoint, signatures: &EntrySignatures, code: &llvm::Module) -> Vec<u8> {
    let validator = shader.config.dxil.validator;
    let (info_words, resource_words) = record_words(validator);
    let mut tables = Tables { strings: vec![0], indices: Vec::new(), elements: Vec::new() };
    for element in signatures.all().into_iter().flat_map(|signature| &signature.elements) {
        tables.add(element, validator);
    }
    let entry_name =
        (validator >= Validator::V1_8).then(|| tables.strings.string(shader.function_name(entry.function, code)));
    tables.strings.align();

    let uses_view = shader.requirements.flags.contains(Flags::VIEW_ID);
    let mut bytes = from_words([4 * info_words as u32]);
    bytes.words(stage_settings(shader, entry, signatures, code));
    bytes.words(stage::wave_lanes(entry).filter(|_| entry.stage == Stage::Compute).unwrap_or([0, u32::MAX]));
    bytes.extend([entry.stage as u8, uses_view.into()]);
    bytes.extend(match (entry.geometry, signatures.patch_or_primitive.rows(0) as u8) {
        (Some(geometry), _) => (geometry.max_vertex_count as u16).to_le_bytes(),
        (_, rows) => [rows, entry.mesh.map_or(0, |_| stage::output_topology(entry) as u8)],
    });
    bytes.extend(signatures.all().map(|signature| signature.elements.len() as u8));
    bytes.push(signatures.input.rows(0) as u8);
    bytes.extend((0..STREAMS).map(|stream| signatures.output.rows(stream) as u8));
    bytes.words(entry.threads.unwrap_or_default());
    bytes.words(entry_name);
    bytes.truncate(4 + 4 * info_words);

    let resources = shader.interface.resources.iter();
    bytes.words([resources.len() as u32].into_iter().chain((resources.len() > 0).then_some(4 * resource_words as u32)));
    bytes.words(resources.flat_map(|resource| resource_record(resource).into_iter().take(resource_words)));
    tables.write(&mut bytes);
    dependence_tables(shader, entry.stage, signatures, uses_view, &mut bytes);
    bytes
}

fn stage_settings(shader: &Shader, entry: &EntryPoint, signatures: &EntrySignatures, code: &llvm::Module) -> [u32; 4] {
    let position = signatures.output.has(SystemValue::Position).into();
    let (domain, topology) = (stage::domain(entry), stage::output_topology(entry));
    let control_points = stage::input_control_points(entry);
    let payload = Payloads::of(shader.module, entry).payload;
    match (entry.stage, entry.hull, entry.geometry, entry.mesh) {
        (Stage::Vertex, ..) => [position, 0, 0, 0],
        (Stage::Domain, ..) => [control_points, position, domain, 0],
        (Stage::Amplification, ..) => [payload, 0, 0, 0],
        (Stage::Pixel, ..) => {
            let depth = signatures.output.elements.iter().any(Element::is_depth);
            [u32::from(depth) | u32::from(signatures.input.is_per_sample()) << 8, 0, 0, 0]
        }
        (_, Some(hull), ..) => [control_points, hull.output_control_points, domain, topology],
        (_, _, Some(geometry), _) => {
            [geometry.input.code(control_points), topology, geometry.stream_mask.max(1).into(), position]
        }
        (.., Some(mesh)) => {
            [stage::group_shared_bytes(code), 0, payload, mesh.max_vertices | mesh.max_primitives << 16]
        }
        _ => [0; 4],
    }
}

fn resource_record(resource: &Resource) -> [u32; 6] {
    let shape = resource.ty.kind.shape;
    // Views are numbered typed, raw, structured, then structured with a counter.
    let form = match shape {
        ResourceShape::RawBuffer | ResourceShape::AccelerationStructure => 1,
        ResourceShape::StructuredBuffer => 2 + u32::from(resource.has_counter),
        _ => 0,
    };
    let ty = match resource.class {
        RegisterClass::Sampler => 1,
        RegisterClass::ConstantBuffer => 2,
        RegisterClass::ShaderResource => 3 + form,
        RegisterClass::UnorderedAccess => 6 + form,
    };
    [ty, resource.space, resource.first, resource.last(), kind_number(shape), resource.has_64bit_atomics.into()]
}

/// The signatures' elements, and the names and semantic indices that they point into.
struct Tables {
    strings: Vec<u8>,
    indices: Vec<u32>,
    elements: Vec<u8>,
}

impl Tables {
    fn add(&mut self, element: &Element, validator: Validator) {
        let name = if element.system_value.is_none() { self.strings.string(element.name) } else { 0 };
        let shared = self.indices.windows(element.indices.len()).position(|run| run == element.indices);
        let indices = shared.unwrap_or_else(|| {
            self.indices.extend(element.indices);
            self.indices.len() - element.indices.len()
        });
        const HAS_REGISTER: u32 = 0x40;
        let (row, place) = element.start.map_or((0, 0), |start| (start.row, HAS_REGISTER | start.column << 4));
        self.elements.words([name, indices as u32]);
        self.elements.extend([element.rows() as u8, row as u8, (place | element.columns) as u8, element.kind_number()]);
        self.elements.extend([component_number(element, validator) as u8, element.interpolation as u8]);
        self.elements.extend([element.stream << 4 | element.usage.indexed, 0]);
    }

    fn write(self, bytes: &mut Vec<u8>) {
        bytes.words([self.strings.len() as u32]);
        bytes.extend(self.strings);
        bytes.words([self.indices.len() as u32].into_iter().chain(self.indices));
        bytes.words((!self.elements.is_empty()).then_some(ELEMENT_BYTES));
        bytes.extend(self.elements);
    }
}

/// Unlike the metadata's, these tables cover whole registers of inputs.
fn dependence_tables(
    shader: &Shader,
    stage: Stage,
    signatures: &EntrySignatures,
    uses_view: bool,
    bytes: &mut Vec<u8>,
) {
    let dependence = &shader.dependence;
    let more = matches!(stage, Stage::Hull | Stage::Mesh).then_some(&dependence.patch_or_primitive);
    let outputs = dependence.streams.iter().chain(more);
    if uses_view {
        bytes.words(outputs.clone().flat_map(|outputs| outputs.view_mask()));
    }
    bytes.words(outputs.flat_map(|outputs| outputs.by_input(4 * signatures.input.rows(0))));
    if stage == Stage::Domain {
        bytes.words(dependence.streams[0].by_patch_constant(4 * signatures.patch_or_primitive.rows(0)));
    }
}
