//! The variables behind textures, buffers, samplers and counters. Vulkan has no arrays of arrays of them, so every
//! array is declared with one dimension.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#constanttexturestructuredbyte-buffers>

use hilsa_base::{Stages, error};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Binding, Field, GlobalId, ResourceAccess, ResourceShape, ResourceType, Scalar, Type};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::{Capability, Decoration, ImageFormat, Op, StorageClass};

use super::images::implied_format;
use super::types::Member;
use super::{Emitter, Sections, Storage, Variable};
use crate::words::Id;

/// Where a handle comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Global(GlobalId),
    /// One resource of an array, under `-fspv-flatten-resource-arrays`.
    Element(GlobalId, u32),
    Heap {
        resource: ResourceType,
        coherent: bool,
        names_samplers: bool,
    },
}

/// Each view of a resource is a variable of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    Declared,
    /// A raw buffer as 64-bit integers, for atomics, at the same binding.
    Wide,
    /// A structured buffer's counter, at a binding of its own.
    Counter,
}

#[derive(Clone, Copy)]
pub struct Descriptor {
    pub variable: Variable,
    /// The type of one descriptor: an image, sampled image, sampler, block or acceleration structure.
    pub ty: Id,
    /// The image type inside a combined image and sampler.
    pub combined_image: Option<Id>,
    pub format: ImageFormat,
}

#[derive(Default)]
pub struct Cache {
    pub descriptors: IndexMap<(Source, View), Descriptor, FxBuildHasher>,
    blocks: FxHashMap<(ResourceType, View), Id>,
}

impl<'a> Emitter<'a> {
    /// The variable for a view of a resource, which the current function names.
    pub fn descriptor(&mut self, source: Source, view: View) -> Descriptor {
        let descriptor = self.resources.descriptors.get(&(source, view)).copied().unwrap_or_else(|| {
            let descriptor = self.declare_descriptor(source, view);
            self.resources.descriptors.insert((source, view), descriptor);
            descriptor
        });
        self.add_to_interface(descriptor.variable);
        descriptor
    }

    pub fn binding(&self, source: Source) -> Option<&'a Binding> {
        let (Source::Global(global) | Source::Element(global, _)) = source else { return None };
        self.context.globals[global].kind.binding()
    }

    pub fn is_coherent(&self, source: Source, resource: ResourceType) -> bool {
        let is_marked = self.binding(source).map_or(matches!(source, Source::Heap { coherent: true, .. }), |it| {
            it.coherence != hilsa_ir::Coherence::Group
        });
        // An interlock orders only the accesses that are coherent.
        is_marked || resource.kind.access == ResourceAccess::RasterizerOrdered
    }

    /// The resource in a global, beneath any arrays, and how many there are unless they are unbounded.
    pub fn resources_in(&self, global: GlobalId) -> (ResourceType, Option<u32>) {
        let (leaf, count) = self.context.types.flatten_arrays(self.context.globals[global].ty);
        (self.context.types.resource(leaf).expect("the global holds resources"), count)
    }

    fn declare_descriptor(&mut self, source: Source, view: View) -> Descriptor {
        let globals = &self.context.globals;
        let (resource, array_length, name) = match source {
            Source::Global(global) => {
                let (resource, count) = self.resources_in(global);
                let is_array = self.context.types.resource(globals[global].ty).is_none();
                (resource, is_array.then_some(count), globals[global].name.clone())
            }
            Source::Element(global, index) => {
                (self.resources_in(global).0, None, format!("{}[{index}]", globals[global].name))
            }
            Source::Heap { resource, names_samplers, .. } => {
                let heap = if names_samplers { "Sampler" } else { "Resource" };
                (resource, Some(None), format!("{heap}DescriptorHeap"))
            }
        };
        let binding = self.binding(source);
        let mut descriptor = self.descriptor_type(resource, binding, &name, view);
        match array_length {
            Some(None) => self.require(Capability::RuntimeDescriptorArray),
            Some(Some(0)) => self.error(error::spirv_empty_resource_array(&name)),
            _ => {}
        }
        let ty = array_length.map_or(descriptor.ty, |length| self.array_type(descriptor.ty, length, None));
        let id = self.new_descriptor_variable(descriptor.variable.class, ty, view);
        descriptor.variable.id = id;
        self.name(id, &if view == View::Counter { format!("counter.var.{name}") } else { name });
        if self.is_coherent(source, resource) && !self.dialect.has_vulkan_memory_model {
            self.decorate(id, Decoration::Coherent, &[]);
        }
        if let (Some(binding), View::Declared) = (binding, view) {
            self.decorate_resource(id, resource, binding);
        }
        descriptor
    }

    /// A decoration may name only what is declared before its target, so counters come before their buffers.
    fn new_descriptor_variable(&mut self, class: StorageClass, ty: Id, view: View) -> Id {
        let (pointer, id) = (self.pointer_type(class, ty), self.fresh());
        let Sections { declarations, descriptors, .. } = &mut self.sections;
        let section = if view == View::Counter { declarations } else { descriptors };
        section.add(Op::Variable, &[pointer, id, class as u32]);
        id
    }

    fn decorate_resource(&mut self, id: Id, resource: ResourceType, binding: &'a Binding) {
        if let Some(index) = binding.input_attachment {
            self.decorate(id, Decoration::InputAttachmentIndex, &[index]);
        }
        if resource.kind.shape.is_typed()
            && resource.element.is_numeric()
            && resource.element.scalar().is_min_precision()
        {
            self.decorate(id, Decoration::RelaxedPrecision, &[]);
        }
        if self.options().reflect && !resource.kind.shape.is_sampler() {
            self.decorate_with_text(id, Decoration::UserTypeGOOGLE, &self.user_type(resource, binding));
        }
        self.decorate_inline(id, &binding.decorations);
    }

    /// Declares a descriptor's type. The caller fills in the id of its variable.
    fn descriptor_type(
        &mut self,
        resource: ResourceType,
        binding: Option<&Binding>,
        name: &str,
        view: View,
    ) -> Descriptor {
        use ResourceShape::*;
        let mut variable = Variable { id: 0, class: StorageClass::UniformConstant, storage: Storage::Plain };
        let (mut combined_image, mut format) = (None, ImageFormat::Unknown);
        let ty = match resource.kind.shape {
            Sampler | ComparisonSampler => self.declare_type(Op::TypeSampler, &[]),
            AccelerationStructure => {
                if !Stages::RAY_TRACING.contains(self.stage) {
                    self.require(Capability::RayQueryKHR);
                }
                self.declare_type(Op::TypeAccelerationStructureKHR, &[])
            }
            FeedbackTexture2D | FeedbackTexture2DArray => self.error_id(error::spirv_sampler_feedback()),
            shape @ (RawBuffer | StructuredBuffer | ConstantBuffer | TextureBuffer) => {
                let has_own_class = shape != ConstantBuffer && self.dialect.version >= 4;
                variable.class = if has_own_class { StorageClass::StorageBuffer } else { StorageClass::Uniform };
                variable.storage = Storage::Buffer(Rule::of(self.config, shape));
                self.block_type(resource, binding.is_some_and(|binding| binding.is_block).then_some(name), view)
            }
            _ => {
                let written = binding.and_then(|binding| ImageFormat::from_u32(binding.image_format?));
                let implied = (!self.options().unknown_image_format).then(|| implied_format(resource));
                format = written.or(implied).unwrap_or(ImageFormat::Unknown);
                let image = self.image_type(resource, format);
                combined_image = binding.is_some_and(|binding| binding.combined_sampler).then_some(image);
                combined_image.map_or(image, |image| self.declare_type(Op::TypeSampledImage, &[image]))
            }
        };
        Descriptor { variable, ty, combined_image, format }
    }

    /// `block_name` is that of a `cbuffer` or `tbuffer`, or `$Globals`.
    fn block_type(&mut self, mut resource: ResourceType, block_name: Option<&str>, view: View) -> Id {
        if view == View::Counter {
            resource = ResourceType::new(resource.kind, Type::I32);
        }
        if let Some(&id) = self.resources.blocks.get(&(resource, view)) {
            return id;
        }
        let shape = resource.kind.shape;
        let rule = Rule::of(self.config, shape);
        let name = block_name.map_or_else(|| self.block_name(resource), |name| format!("type.{name}"));
        let id = match (shape, view) {
            (_, View::Counter) => {
                let (field, ty) = (&Field::new("counter", Type::I32), self.ty(Type::I32));
                let counter = Member { field, ty, offset: 0, storage: Storage::Buffer(rule) };
                self.struct_of("type.ACSBuffer.counter", &[counter])
            }
            (_, View::Wide) => self.array_block(&name, ResourceType { element: Type::U64, ..resource }, rule),
            (ResourceShape::RawBuffer, _) => {
                self.array_block(&name, ResourceType { element: Type::U32, ..resource }, rule)
            }
            (ResourceShape::StructuredBuffer, _) => self.array_block(&name, resource, rule),
            _ => self.fields_block(&name, resource, rule),
        };
        let is_uniform = shape == ResourceShape::ConstantBuffer;
        let is_block = is_uniform || self.dialect.version >= 4;
        self.decorate(id, if is_block { Decoration::Block } else { Decoration::BufferBlock }, &[]);
        let narrow = if is_uniform {
            Capability::UniformAndStorageBuffer16BitAccess
        } else {
            Capability::StorageBuffer16BitAccess
        };
        self.require_for_16_bits(resource.element, narrow);
        self.resources.blocks.insert((resource, view), id);
        id
    }

    fn array_block(&mut self, name: &str, resource: ResourceType, rule: Rule) -> Id {
        let (ResourceType { element, order, .. }, storage) = (resource, Storage::Buffer(rule));
        let types = &self.context.types;
        let stride = rule.stride(types, element, order).max(rule.layout(types, element, order).alignment);
        let stored = self.stored_type(element, storage, order);
        let ty = self.array_type(stored, None, Some(stride));
        let field = &Field { order, ..Field::new("", element) };
        let id = self.struct_of(name, &[Member { field, ty, offset: 0, storage }]);
        if !resource.kind.is_writable() {
            self.decorate_member(id, 0, Decoration::NonWritable, &[]);
        }
        id
    }

    fn fields_block(&mut self, name: &str, resource: ResourceType, rule: Rule) -> Id {
        let fields = self.definition(resource.element).1;
        let id = self.new_struct_type(name, resource.element, Storage::Buffer(rule));
        if resource.kind.shape == ResourceShape::TextureBuffer {
            (0..fields.len() as u32).for_each(|index| self.decorate_member(id, index, Decoration::NonWritable, &[]));
        }
        id
    }

    fn block_name(&self, resource: ResourceType) -> String {
        let (name, element) = (resource.kind, resource.element);
        let scalar = || match element.scalar().full_precision() {
            Scalar::I16 => "short",
            Scalar::U16 => "ushort",
            Scalar::F16 => "half",
            other => other.name().trim_end_matches("_t"),
        };
        match self.context.types.as_struct(element) {
            Some(_) => format!("type.{name}.{}", self.definition(element).0),
            None if element.is_matrix() => format!("type.{name}.mat{}v{}{}", element.rows(), element.lanes(), scalar()),
            None if element.is_vector() => format!("type.{name}.v{}{}", element.lanes(), scalar()),
            None if element.is_scalar() => format!("type.{name}.{}", scalar()),
            None => format!("type.{name}"),
        }
    }

    /// The type as `-fspv-reflect` writes it.
    fn user_type(&self, resource: ResourceType, binding: &Binding) -> String {
        let name = resource.kind.to_string().to_ascii_lowercase();
        match self.context.types.as_struct(resource.element) {
            _ if binding.is_block => format!("{}buffer", &name[..1]),
            Some(definition) => format!("{name}:<{}>", definition.name),
            None if resource.element.is_numeric() => format!("{name}:<{:?}>", resource.element),
            None => name,
        }
    }
}
