//! A library, read from its container once for any number of links.

use hilsa_base::subobject::{Subobject, SubobjectKind};
use hilsa_base::{Error, Stage, error};
use hilsa_dxil_format::container::runtime_data::{self, SubobjectType};
use hilsa_dxil_format::container::{PROGRAM, Parts, RUNTIME_DATA, STATISTICS, U32, read_program, root_signature};
use hilsa_dxil_format::llvm::{Constant, FunctionId, Metadata, Module, Type, TypeKind, Value};
use hilsa_dxil_format::metadata::{
    self, COLUMNS, Element, EntryPoint, FieldAnnotation, ROW_MAJOR, ROWS, STREAMS, ShaderModel,
};
use rustc_hash::FxHashMap;

/// The list of type annotations that has, for each function, a node for its result and one for each parameter.
const FUNCTION_ANNOTATIONS: u32 = 1;
/// The array in which DXC lists the functions that initialise statics.
pub const INITIALIZERS: &str = "llvm.global_ctors";
/// The struct in which hilsa passes row-major matrices by reference. DXC annotates the parameter instead.
pub const ROW_MAJOR_HOLDER: &str = "struct.row_major";

pub struct Library {
    pub name: String,
    pub(crate) module: Module,
    /// The module that describes the fields of buffers, unless it was stripped.
    reflection: Option<Module>,
    function_annotations: FxHashMap<FunctionId, Metadata>,
    pub(crate) subobjects: Vec<Subobject>,
    /// The minor version of its shader model.
    pub(crate) model: u32,
}

impl Library {
    pub fn read(name: &str, container: &[u8]) -> Result<Library, Error> {
        let damaged = || error::link_damaged_library(name);
        let parts = Parts::read(container).ok_or_else(|| error::link_not_a_library(name))?;
        let bitcode = |part| Some(read_program(part)?.1);
        let program = parts.find(PROGRAM).ok_or_else(|| error::link_not_a_library(name))?;
        let module = bitcode(program).and_then(Module::from_bitcode).ok_or_else(damaged)?;
        let ShaderModel { profile_prefix: "lib", minor, .. } = module.decode_named(metadata::SHADER_MODEL) else {
            return Err(error::link_not_a_library(name));
        };
        let records = module.named(metadata::ENTRY_POINTS).iter().map(|&record| module.decode::<EntryPoint>(record));
        let mut records = records.filter(|record| record.function.is_some());
        if !records.clone().all(|record| is_well_formed(&module, record)) {
            return Err(damaged());
        }
        if let Some(record) = records.find(|it| it.properties.stage > Some(Stage::Amplification as u32)) {
            return Err(error::link_unknown_stage(record.name, name));
        }
        let reflection = parts.find(STATISTICS).map(|part| Module::declarations_from_bitcode(bitcode(part)?));
        let reflection = reflection.map(|module| module.ok_or_else(damaged)).transpose()?;
        let subobjects = parts.find(RUNTIME_DATA).map_or(Some(Vec::new()), subobjects).ok_or_else(damaged)?;
        let of_function = |[function, list]: [Metadata; 2]| match module.decode(function) {
            Some(Value::Function(id)) => Some((id, list)),
            _ => None,
        };
        let function_annotations =
            annotations(&module, metadata::TYPE_ANNOTATIONS, FUNCTION_ANNOTATIONS).filter_map(of_function).collect();
        Ok(Library { name: name.to_owned(), module, reflection, function_annotations, subobjects, model: minor })
    }

    /// The module whose annotations describe the buffers.
    pub(crate) fn annotated(&self) -> &Module {
        self.reflection.as_ref().unwrap_or(&self.module)
    }

    /// Where a function takes row-major matrices by reference, as positions among the parts of its type.
    pub(crate) fn row_major_references(&self, function: FunctionId) -> impl Iterator<Item = usize> {
        let (module, annotations) = (&self.module, self.function_annotations.get(&function));
        let annotations = annotations.map_or(&[][..], |&list| module.tuple(list));
        let is_annotated = |position: usize| {
            let [_, field] = module.decode(*annotations.get(position)?);
            let matrix = module.decode::<FieldAnnotation>(field).matrix?;
            Some(matrix.rows > 1 && matrix.columns > 1 && matrix.orientation == ROW_MAJOR)
        };
        let parts = module.kind(module.functions[function].ty).parts().iter().enumerate();
        parts.filter_map(move |(position, &ty)| {
            let &TypeKind::Pointer(pointee, _) = module.kind(ty) else { return None };
            (is_row_major_holder(module, pointee) || is_annotated(position)?).then_some(position)
        })
    }

    /// The functions that must run before any other. An entry point already runs those of its own library.
    pub(crate) fn initializers(&self) -> Vec<FunctionId> {
        let module = &self.module;
        let parts = |value: Value| match module.as_constant(value) {
            Some(Constant::Aggregate(parts)) => &parts[..],
            _ => &[],
        };
        let list = module.globals.values().find(|global| global.name == INITIALIZERS).and_then(|it| it.initializer);
        let function = |&row: &Value| match *parts(row) {
            [_, Value::Function(id), ..] if module.functions[id].body.is_some() => {
                (module.signature(module.functions[id].ty) == (Type::VOID, &[][..])).then_some(id)
            }
            _ => None,
        };
        list.into_iter().flat_map(parts).filter_map(function).collect()
    }
}

/// Structs of one name are told apart by numbers after a dot.
pub fn is_row_major_holder(module: &Module, ty: Type) -> bool {
    module.as_struct(ty).0.strip_prefix(ROW_MAJOR_HOLDER).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The pairs of a struct or function and its annotation, from the list of named metadata that starts with a tag.
pub fn annotations<'m>(module: &'m Module, name: &str, tag: u32) -> impl Iterator<Item = [Metadata; 2]> + use<'m> {
    let mut lists = module.named(name).iter().filter_map(|&list| module.tuple(list).split_first());
    let list = lists.find(|&(&first, _)| module.decode::<u32>(first) == tag);
    list.into_iter().flat_map(|(_, pairs)| pairs.as_chunks().0).copied()
}

/// Whether an entry point has code, and signatures that fit the container's parts.
fn is_well_formed(module: &Module, record: EntryPoint) -> bool {
    let fits = |element: Element| {
        let (row, column) = if element.has_register() { (element.row, element.column.into()) } else { (0, 0) };
        let lies_within = |first: u32, count: u32, most| count > 0 && first.saturating_add(count) <= most;
        lies_within(row, element.rows, ROWS)
            && lies_within(column, element.columns.into(), COLUMNS)
            && element.stream() < STREAMS.into()
            && module.tuple(element.semantic_indices).len() == element.rows as usize
    };
    let is_signature = |list| module.tuple(list).len() <= u8::MAX.into() && module.decode_list(list).all(fits);
    let is_defined = |function| matches!(function, Some(Value::Function(id)) if module.functions[id].body.is_some());
    is_defined(record.function)
        && record.properties.hull.is_none_or(|hull| is_defined(hull.patch_constant_function))
        && record.signatures.into_iter().all(is_signature)
}

fn subobjects(part: &[u8]) -> Option<Vec<Subobject>> {
    use SubobjectKind::*;
    let data = runtime_data::Reader::new(part)?;
    // Records can share their strings and blobs, so a small part could otherwise ask for a great deal of memory.
    let allowance = std::cell::Cell::new(64 * part.len());
    let spend = |bytes: usize| allowance.get().checked_sub(bytes + 1).map(|rest| allowance.set(rest));
    let text = |offset: U32| {
        let text = data.string(offset)?.to_string_lossy();
        spend(text.len()).map(|()| text.into_owned())
    };
    let subobject = |record: runtime_data::Subobject| {
        let ([a, b, c, d], [first, second, ..]) = (record.words, record.words.map(U32::get));
        let signature = || spend(second as usize).and_then(|()| root_signature::read(data.blob(a, b)?));
        let kind = match SubobjectType::from_number(record.kind.get())? {
            SubobjectType::StateObjectConfig => StateObjectConfig { flags: first },
            SubobjectType::GlobalRootSignature => GlobalRootSignature(signature()?),
            SubobjectType::LocalRootSignature => LocalRootSignature(signature()?),
            SubobjectType::Association => {
                let exports: Vec<_> = data.list(b)?.iter().copied().map(text).collect::<Option<_>>()?;
                SubobjectToExportsAssociation { subobject: text(a)?, exports: exports.join(";") }
            }
            SubobjectType::ShaderConfig => {
                RaytracingShaderConfig { max_payload_size: first, max_attribute_size: second }
            }
            SubobjectType::PipelineConfig => RaytracingPipelineConfig { max_recursion_depth: first, flags: None },
            SubobjectType::PipelineConfig1 => {
                RaytracingPipelineConfig { max_recursion_depth: first, flags: Some(second) }
            }
            SubobjectType::HitGroup => {
                let intersection = if first == 0 { None } else { Some(text(d)?) };
                HitGroup { any_hit: text(b)?, closest_hit: text(c)?, intersection }
            }
        };
        Some(Subobject { name: text(record.name)?, kind })
    };
    data.subobjects()?.into_iter().map(subobject).collect()
}
