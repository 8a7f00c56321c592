//! `RDAT`: a library's resources, functions and subobjects, from which the runtime builds state objects.
//!
//! The validator writes these tables again and compares the bytes, so the order in which strings are added matters.

use std::hash::Hash;

use hilsa_base::config::Validator;
use hilsa_base::root_signature::RootSignature;
use hilsa_base::subobject::{Subobject, SubobjectKind};
use hilsa_base::{Stage, Stages};
use hilsa_ir::interface::EntryPoint;
use hilsa_ir::{FunctionId, Linkage, ResourceAccess};
use rustc_hash::FxHashMap;

use super::bytes::{Bytes, append_parts, from_words};
use super::target_word;
use crate::resources::{Resource, kind_number};
use crate::stage::{self, Payloads};
use crate::usage::FunctionUse;
use crate::{Shader, llvm};

const VERSION: u32 = 0x10;
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const BLOBS: u32 = 5;
const SUBOBJECTS: u32 = 6;
/// Refers to no list or record.
const NONE: u32 = u32::MAX;

pub(super) fn write(shader: &Shader, code: &llvm::Module) -> Vec<u8> {
    let mut writer = Writer { shader, code, strings: Pool::default(), lists: Pool::default(), blobs: Pool::default() };
    writer.string("");
    let resources: Vec<_> = shader.interface.resources.iter().map(|resource| writer.resource(resource)).collect();

    let entries = stage::entry_points_by_function(shader.module);
    let mut functions: Vec<_> = shader.interface.usage.functions.iter().collect();
    functions.sort_by_key(|function| writer.position(function.id));
    functions.dedup_by_key(|function| writer.position(function.id));
    let (imports, defined): (Vec<_>, Vec<_>) =
        functions.into_iter().partition(|function| writer.is_import(function.id));
    imports.iter().for_each(|import| _ = writer.string(shader.function_name(import.id, code)));
    let functions: Vec<_> = defined
        .iter()
        .map(|function| writer.function(function, entries[function.id].map(|index| &shader.module.entry_points[index])))
        .collect();
    let subobjects: Vec<_> = shader.module.subobjects.iter().map(|subobject| writer.subobject(subobject)).collect();

    writer.strings.bytes.align();
    writer.blobs.bytes.align();
    let function_words = if shader.config.dxil.validator >= Validator::V1_8 { 13 } else { 11 };
    let parts = [
        (STRINGS, writer.strings.bytes),
        (RESOURCES, table(&resources, 8)),
        (FUNCTIONS, table(&functions, function_words)),
        (LISTS, writer.lists.bytes),
        (BLOBS, writer.blobs.bytes),
        (SUBOBJECTS, table(&subobjects, 6)),
    ];
    let mut bytes = from_words([VERSION]);
    append_parts(&mut bytes, &parts.into_iter().filter(|(_, part)| !part.is_empty()).collect::<Vec<_>>());
    bytes
}

/// The first `words` of each record. Empty where there are no records.
fn table<const WORDS: usize>(records: &[[u32; WORDS]], words: usize) -> Vec<u8> {
    let header = [records.len() as u32, 4 * words as u32].into_iter().filter(|_| !records.is_empty());
    from_words(header.chain(records.iter().flat_map(|record| &record[..words]).copied()))
}

/// Bytes in which each item lies once.
struct Pool<Item> {
    bytes: Vec<u8>,
    offsets: FxHashMap<Item, u32>,
}

impl<Item> Default for Pool<Item> {
    fn default() -> Pool<Item> {
        Pool { bytes: Vec::new(), offsets: FxHashMap::default() }
    }
}

impl<Item: Eq + Hash> Pool<Item> {
    fn offset(&mut self, item: Item, write: impl FnOnce(&mut Vec<u8>, &Item)) -> u32 {
        *self.offsets.entry(item).or_insert_with_key(|item| {
            let offset = self.bytes.len() as u32;
            write(&mut self.bytes, item);
            offset
        })
    }
}

struct Writer<'a> {
    shader: &'a Shader<'a>,
    code: &'a llvm::Module,
    strings: Pool<&'a str>,
    lists: Pool<Vec<u32>>,
    blobs: Pool<Vec<u8>>,
}

impl<'a> Writer<'a> {
    fn string(&mut self, text: &'a str) -> u32 {
        self.strings.offset(text, |bytes, text| _ = bytes.string(text))
    }

    /// Lists are found by their offsets in words, and start with their lengths.
    fn list(&mut self, items: Vec<u32>) -> u32 {
        self.lists
            .offset(items, |bytes, items| bytes.words([items.len() as u32].into_iter().chain(items.iter().copied())))
            / 4
    }

    fn optional_list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() { NONE } else { self.list(items) }
    }

    /// Where a function is in the bitcode.
    fn position(&self, function: FunctionId) -> Option<u32> {
        if let Some(llvm::Value::Function(id)) = self.shader.functions[function] { Some(id.as_u32()) } else { None }
    }

    fn is_import(&self, function: FunctionId) -> bool {
        self.shader.module.functions[function].linkage == Linkage::Import
    }

    fn resource(&mut self, resource: &Resource) -> [u32; 8] {
        let name = self.string(&self.shader.module.context.globals[resource.global].name);
        let flags = u32::from(resource.coherent)
            | u32::from(resource.has_counter) << 1
            | u32::from(resource.ty.kind.access == ResourceAccess::RasterizerOrdered) << 2
            | u32::from(resource.has_64bit_atomics) << 4;
        let kind = kind_number(resource.ty.kind.shape);
        [resource.class as u32, kind, resource.id, resource.space, resource.first, resource.last(), name, flags]
    }

    fn function(&mut self, function: &FunctionUse, entry: Option<&EntryPoint>) -> [u32; 13] {
        let shader = self.shader;
        let name = shader.function_name(function.id, self.code);
        let plain_name = name.strip_prefix("\x01?").and_then(|rest| rest.split('@').next()).unwrap_or(name);
        let (name, plain_name) = (self.string(name), self.string(plain_name));

        let mut resources: Vec<_> =
            function.globals.iter().filter_map(|&g| shader.interface.resources.position(g)).collect();
        resources.sort_unstable();
        let resources = self.optional_list(resources);
        let mut imports: Vec<_> =
            shader.module.functions[function.id].body.callees().filter(|&f| self.is_import(f)).collect();
        imports.sort_by_key(|&import| self.position(import));
        imports.dedup();
        let imports = imports.into_iter().map(|import| self.string(shader.function_name(import, self.code))).collect();
        let imports = self.optional_list(imports);

        let stage = entry.map_or(Stage::Library, |entry| entry.stage);
        let traced = entry.filter(|entry| Stages::RAY_TRACING.contains(entry.stage));
        let sizes = traced.map(|entry| Payloads::of(shader.module, entry));
        let (payload, attributes) = sizes.map_or((0, 0), |sizes| (sizes.payload, sizes.attributes));
        let needs = shader.requirements.functions[function.id];
        let (low, high) = (needs.flags.features() as u32, (needs.flags.features() >> 32) as u32);
        let (stages, target) = (needs.stages.into(), target_word(stage, needs.model));
        let lanes = entry.and_then(stage::wave_lanes).map_or(0, |[least, most]| least | most << 8);
        [
            name,
            plain_name,
            resources,
            imports,
            stage as u32,
            payload,
            attributes,
            low,
            high,
            stages,
            target,
            lanes,
            NONE,
        ]
    }

    /// Its kind and name, then four words whose meaning goes by the kind.
    fn subobject(&mut self, subobject: &'a Subobject) -> [u32; 6] {
        use SubobjectKind::*;
        let name = self.string(&subobject.name);
        let (kind, [a, b, c, d]) = match &subobject.kind {
            StateObjectConfig { flags } => (0, [*flags, 0, 0, 0]),
            GlobalRootSignature(signature) => (1, self.root_signature(signature)),
            LocalRootSignature(signature) => (2, self.root_signature(signature)),
            SubobjectToExportsAssociation { subobject, exports } => {
                let subobject = self.string(subobject);
                let exports =
                    exports.split(';').filter(|name| !name.is_empty()).map(|name| self.string(name)).collect();
                (8, [subobject, self.list(exports), 0, 0])
            }
            RaytracingShaderConfig { max_payload_size, max_attribute_size } => {
                (9, [*max_payload_size, *max_attribute_size, 0, 0])
            }
            RaytracingPipelineConfig { max_recursion_depth, flags: None } => (10, [*max_recursion_depth, 0, 0, 0]),
            RaytracingPipelineConfig { max_recursion_depth, flags: Some(flags) } => {
                (12, [*max_recursion_depth, *flags, 0, 0])
            }
            HitGroup { any_hit, closest_hit, intersection } => {
                let names = [any_hit, closest_hit, intersection.as_deref().unwrap_or_default()];
                let [any_hit, closest_hit, procedure] = names.map(|name| self.string(name));
                (11, [intersection.is_some().into(), any_hit, closest_hit, procedure])
            }
        };
        [kind, name, a, b, c, d]
    }

    fn root_signature(&mut self, signature: &RootSignature) -> [u32; 4] {
        let blob = super::root_signature::write(signature);
        let size = blob.len() as u32;
        [self.blobs.offset(blob, |bytes, blob| bytes.extend(blob)), size, 0, 0]
    }
}
