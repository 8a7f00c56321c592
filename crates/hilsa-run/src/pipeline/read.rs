//! Reading a pipeline file. The format is that of <https://github.com/llvm/offload-test-suite>, for one shader.

use hilsa_base::Stage;
use hilsa_cpu::texture::{Address, Comparison, Filter, Sampler};
use hilsa_ir::{ResourceAccess, ResourceKind, ResourceShape};
use rustc_hash::FxHashMap;

use super::buffers::{Load, Reader};
use super::yaml::{Fields, Node};
use super::{Check, MOST_DESCRIPTORS, Pipeline, Resource, RootArgument, numbers};
use crate::Problem;

const MOST_PUSH_CONSTANT_BYTES: u32 = 1 << 16;

/// What the file's names stand for. As in LLVM's tool, a name that is defined twice means the first.
#[derive(Default)]
struct Names {
    buffers: FxHashMap<String, usize>,
    samplers: FxHashMap<String, Sampler>,
}

impl Names {
    fn buffer(&self, name: Node) -> Result<usize, Problem> {
        look_up(&self.buffers, name, "Buffers")
    }
}

fn look_up<T: Copy>(table: &FxHashMap<String, T>, node: Node, list: &str) -> Result<T, Problem> {
    let name = node.text()?;
    table.get(name).copied().ok_or_else(|| node.problem(format_args!("none of the '{list}' is named '{name}'")))
}

pub fn pipeline(root: Node, load: &mut Load) -> Result<Pipeline, Problem> {
    let fields = root
        .fields("Shaders Buffers Samplers DescriptorSets DispatchParameters PushConstants RuntimeSettings Results")?;
    let (mut pipeline, mut names, mut reader) = (Pipeline::default(), Names::default(), Reader::new(load));
    fields.each("Shaders", |node| shader(node, &mut pipeline))?;
    pipeline.buffers = fields.each("Buffers", |node| reader.buffer(node))?;
    pipeline.buffers.retain(|data| {
        let next = names.buffers.len();
        *names.buffers.entry(data.name.clone()).or_insert(next) == next
    });
    pipeline.samplers = fields.each("Samplers", sampler)?;
    names.samplers = pipeline.samplers.iter().rev().cloned().collect();
    pipeline.sets = fields.optional("DescriptorSets", |sets| descriptor_sets(sets, &pipeline, &names))?;
    pipeline.root_arguments = fields.optional("RuntimeSettings", |it| root_arguments(it, &names))?.unwrap_or_default();
    fields.each("PushConstants", |node| push_constants(node, pipeline.push_constants.get_or_insert_default()))?;
    pipeline.groups = fields.optional("DispatchParameters", groups)?;
    pipeline.checks = fields.each("Results", |node| Check::read(node, &pipeline.buffers, |name| names.buffer(name)))?;
    Ok(pipeline)
}

fn shader(node: Node, pipeline: &mut Pipeline) -> Result<(), Problem> {
    let fields = node.fields("Stage Entry SpecializationConstants")?;
    let stage = fields.required("Stage")?.choice(&[("Compute", Stage::Compute), ("Pixel", Stage::Pixel)])?;
    if pipeline.stage.replace(stage).is_some() {
        return Err(node.problem("a run has only one shader"));
    }
    pipeline.entry = fields.optional("Entry", Node::text)?.map(str::to_owned);
    pipeline.specializations = fields.each("SpecializationConstants", |node| {
        let fields = node.fields("ConstantID Type Value")?;
        let bits = numbers::bits(fields.required("Value")?, numbers::format(fields.required("Type")?)?)?;
        Ok((fields.required("ConstantID")?.uint()?, bits))
    })?;
    Ok(())
}

fn sampler(node: Node) -> Result<(String, Sampler), Problem> {
    use {Address::*, Comparison::*};
    const ADDRESSES: [(&str, Address); 5] =
        [("Clamp", Clamp), ("Repeat", Repeat), ("Mirror", Mirror), ("Border", Border), ("MirrorOnce", MirrorOnce)];
    #[rustfmt::skip]
    const COMPARISONS: [(&str, Comparison); 8] = [
        ("Never", Never), ("Less", Less), ("Equal", Equal), ("LessEqual", LessEqual), ("Greater", Greater),
        ("NotEqual", NotEqual), ("GreaterEqual", GreaterEqual), ("Always", Always),
    ];
    let fields =
        node.fields("Name Kind MinFilter MagFilter MipFilter Address MinLOD MaxLOD MipLODBias ComparisonOp")?;
    fields.optional("Kind", |kind| kind.choice(&[("Sampler", ()), ("SamplerComparison", ())]))?;
    let filter =
        |key| fields.optional(key, |it| it.choice(&[("Nearest", Filter::Nearest), ("Linear", Filter::Linear)]));
    let float = |key| fields.optional(key, |it| Ok(it.float()? as f32));
    let default = Sampler::default();
    let sampler = Sampler {
        minify: filter("MinFilter")?.unwrap_or(default.minify),
        magnify: filter("MagFilter")?.unwrap_or(default.magnify),
        mip: filter("MipFilter")?.unwrap_or(default.mip),
        address: fields.optional("Address", |it| it.choice(&ADDRESSES))?.map_or(default.address, |mode| [mode; 3]),
        comparison: fields.optional("ComparisonOp", |it| it.choice(&COMPARISONS))?.unwrap_or(default.comparison),
        lod_bias: float("MipLODBias")?.unwrap_or(default.lod_bias),
        min_lod: float("MinLOD")?.unwrap_or(default.min_lod),
        max_lod: float("MaxLOD")?.unwrap_or(default.max_lod),
        ..default
    };
    Ok((fields.required("Name")?.text()?.to_owned(), sampler))
}

/// A kind is the name of an HLSL type. `Sampled` before a texture's adds the sampler of the same name.
fn kind(node: Node) -> Result<(ResourceKind, bool), Problem> {
    use ResourceShape::*;
    #[rustfmt::skip]
    const SHAPES: [ResourceShape; 11] = [
        StructuredBuffer, RawBuffer, TypedBuffer, ConstantBuffer, Texture1D, Texture1DArray, Texture2D, Texture2DArray,
        Texture3D, TextureCube, TextureCubeArray,
    ];
    let text = node.text()?;
    if matches!(text, "Sampler" | "SamplerComparison") {
        return Ok((ResourceKind::new(Sampler, ResourceAccess::Read), true));
    }
    let texture = text.strip_prefix("Sampled").filter(|rest| rest.starts_with("Texture"));
    let access = if text.starts_with("RW") { ResourceAccess::ReadWrite } else { ResourceAccess::Read };
    let mut kinds = SHAPES.into_iter().map(|shape| ResourceKind::new(shape, access));
    let kind = kinds.find(|kind| kind.to_string() == texture.unwrap_or(text));
    let unknown =
        || node.problem(format_args!("'{text}' is not a supported kind, such as RWStructuredBuffer or Texture2D"));
    Ok((kind.ok_or_else(unknown)?, texture.is_some()))
}

fn descriptor_sets(sets: Node, pipeline: &Pipeline, names: &Names) -> Result<Vec<Vec<Resource>>, Problem> {
    let mut descriptors = 0;
    let mut counted = |node: Node| {
        let resource = resource(node, names)?;
        descriptors += pipeline.length_of(&resource);
        if descriptors > MOST_DESCRIPTORS as usize {
            return Err(node.problem(format_args!("the sets together pass the limit of {MOST_DESCRIPTORS} resources")));
        }
        Ok(resource)
    };
    sets.list()?.map(|set| set.fields("Resources")?.each("Resources", &mut counted)).collect()
}

fn resource(node: Node, names: &Names) -> Result<Resource, Problem> {
    let fields = node.fields("Name Kind HasCounter DirectXBinding VulkanBinding HeapIndex")?;
    let register = |node: Node| {
        let fields = node.fields("Register Space")?;
        Ok((fields.optional("Space", Node::uint)?.unwrap_or(0), fields.required("Register")?.uint()?))
    };
    let binding = |node: Node| node.fields("Binding CounterBinding")?.required("Binding")?.uint();
    Ok(Resource {
        has_counter: fields.optional("HasCounter", Node::flag)?.unwrap_or(false),
        register: fields.optional("DirectXBinding", register)?,
        binding: fields.optional("VulkanBinding", binding)?,
        heap_index: fields.optional("HeapIndex", |index| index.within(0, MOST_DESCRIPTORS - 1))?,
        ..unbound(&fields, kind(fields.required("Kind")?)?, names)?
    })
}

fn unbound(fields: &Fields, (kind, has_sampler): (ResourceKind, bool), names: &Names) -> Result<Resource, Problem> {
    let name = fields.required("Name")?;
    let buffer = (!kind.shape.is_sampler()).then(|| names.buffer(name)).transpose()?;
    let sampler = has_sampler.then(|| look_up(&names.samplers, name, "Samplers")).transpose()?;
    Ok(Resource::unbound(name.text()?, kind, buffer, sampler))
}

fn root_arguments(settings: Node, names: &Names) -> Result<Vec<RootArgument>, Problem> {
    const CONSTANTS: ResourceKind = ResourceKind::new(ResourceShape::ConstantBuffer, ResourceAccess::Read);
    let Some(direct3d) = settings.fields("DirectX")?.get("DirectX") else { return Ok(Vec::new()) };
    direct3d.fields("RootParameters")?.each("RootParameters", |node| {
        let fields = node.fields("Kind Name Resource")?;
        let kind = fields.required("Kind")?;
        match kind.text()? {
            "DescriptorTable" => Ok(RootArgument::Table),
            "Constant" => unbound(&fields, (CONSTANTS, false), names).map(RootArgument::Resource),
            "RootDescriptor" => resource(fields.required("Resource")?, names).map(RootArgument::Resource),
            _ => Err(kind.problem("expected one of DescriptorTable, Constant, RootDescriptor")),
        }
    })
}

fn push_constants(node: Node, block: &mut Vec<u8>) -> Result<(), Problem> {
    for value in node.fields("Stage Values")?.required("Values")?.list()? {
        let fields = value.fields("Format Offset Data")?;
        let start = fields.required("Offset")?.within(0, MOST_PUSH_CONSTANT_BYTES)? as usize;
        let bytes = numbers::list(fields.required("Data")?, numbers::format(fields.required("Format")?)?)?;
        block.resize(block.len().max(start + bytes.len()), 0);
        block[start..][..bytes.len()].copy_from_slice(&bytes);
    }
    Ok(())
}

fn groups(node: Node) -> Result<[u32; 3], Problem> {
    let list = node.fields("DispatchGroupCount")?.required("DispatchGroupCount")?;
    let counts: Vec<_> = list.list()?.map(Node::uint).collect::<Result<_, _>>()?;
    counts.try_into().map_err(|_| list.problem("expected three numbers"))
}
