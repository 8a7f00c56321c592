//! What the application binds: resources, `$Globals` and the other buffer blocks, and Vulkan's constants.

use hilsa_base::Span;
use hilsa_base::config::RegisterClass;
use hilsa_ir::layout::Rule;
use hilsa_ir::{
    Binding, Context, Field, Global, GlobalId, GlobalKind, Linkage, ResourceAccess, ResourceKind, ResourceShape,
    ResourceType, Struct, Type, TypeKind, Types, Value, Values,
};
use hilsa_sema::tree::{self, AttributeKind, Attributes, Expr, Storage, Variable};
use hilsa_sema::types::{Modifiers, PathSegment, Scalar, TypeId};
use smallvec::SmallVec;

use crate::Unit;
use crate::place::{Place, PlaceKind};
use crate::scatter::{Leaf, Node, NodeId, Step};
use crate::types::{as_array, starts_slot};

const GLOBALS: &str = "$Globals";

/// The most elements of an array that become resources of their own.
const MOST_SEPARATE_ELEMENTS: u32 = 256;

/// A `cbuffer`, a `tbuffer` or `$Globals`.
struct Block<'b> {
    name: String,
    shape: ResourceShape,
    members: &'b [tree::GlobalId],
    attributes: Attributes<'b>,
    span: Span,
}

/// A global struct that is being taken apart into its resources and its data.
struct Parting<'p> {
    variable: &'p Variable<'p>,
    /// Whether the whole is a resource or an array of them. In a struct, DXIL binds each element on its own.
    is_resource: bool,
    /// The lengths of the arrays that were kept around the present part.
    lengths: Vec<Option<u32>>,
    /// Where the present part's data lies in the block.
    data: Option<Leaf>,
    /// How many registers of each class, and how many Vulkan bindings, the parts so far have taken.
    registers: [u32; 4],
    bindings: u32,
}

impl<'a> Unit<'a> {
    /// Declares them in order, since that decides their bindings. On DXIL, `$Globals` comes first.
    pub fn declare_globals(&mut self, context: &mut Context) {
        let program = self.program;
        let is_loose = |&id: &tree::GlobalId| program.globals[id].storage == Storage::Uniform;
        let loose: Vec<_> = program.globals.keys().filter(is_loose).collect();
        let first_data = loose.iter().copied().find(|&id| self.holds_data(program.globals[id].variable.ty));
        let position = if self.is_dxil() { first_data.and(program.globals.keys().next()) } else { first_data };
        let mut homes = vec![None; program.globals.len()];
        let mut buffers = program.buffers.values().peekable();
        for (id, global) in &program.globals {
            while let Some(buffer) =
                buffers.next_if(|buffer| buffer.position <= id && Some(id) != position || buffer.position < id)
            {
                self.declare_buffer(context, buffer, &mut homes);
            }
            if let Some(first) = first_data.filter(|_| Some(id) == position) {
                let (name, span) = (GLOBALS.to_owned(), program.globals[first].variable.span);
                let (shape, attributes) = (ResourceShape::ConstantBuffer, Attributes::default());
                self.declare_block(context, Block { name, shape, members: &loose, attributes, span }, &mut homes);
            }
            while let Some(buffer) = buffers.next_if(|buffer| buffer.position <= id) {
                self.declare_buffer(context, buffer, &mut homes);
            }
            if let Some(kind) = self.declare_global(context, id, homes[id.as_u32() as usize].take()) {
                self.globals.insert(id, Place::new(kind, global.variable.ty));
            }
            self.refuse_unsupported_type(global.variable.span);
        }
        buffers.for_each(|buffer| self.declare_buffer(context, buffer, &mut homes));
    }

    fn declare_global(&mut self, context: &mut Context, id: tree::GlobalId, home: Option<Leaf>) -> Option<PlaceKind> {
        let global = &self.program.globals[id];
        let variable = &global.variable;
        let mut ty = variable.ty;
        let kind = match global.storage {
            Storage::Static | Storage::GroupShared => return None,
            Storage::Uniform | Storage::BufferMember(_) | Storage::Resource => {
                let is_resource = global.storage == Storage::Resource;
                if !is_resource && !self.is_dxil() {
                    self.check_vulkan_struct(variable);
                }

                let mut parting =
                    Parting { variable, is_resource, lengths: Vec::new(), data: home, registers: [0; 4], bindings: 0 };
                let node = self.part_out(context, &mut parting, variable, ty, &self.types.variable_name(variable));
                return Some(PlaceKind::Scattered(node, Values::new()));
            }
            Storage::PushConstant | Storage::ShaderRecord => {
                ty = self.program.types.as_resource(ty).map_or(ty, |buffer| buffer.element.ty);
                if global.storage == Storage::PushConstant {
                    GlobalKind::PushConstant
                } else {
                    GlobalKind::ShaderRecord
                }
            }
            Storage::SpecializationConstant => {
                let found = variable.attributes.find(|kind| pick!(kind, AttributeKind::ConstantId(id) => id));
                let default = self.evaluate(context, global.initializer?);
                GlobalKind::SpecializationConstant { id: found?.0, default }
            }
            Storage::StageVariable => {
                let global = self.builtin_variable(context, variable)?;
                return Some(PlaceKind::Pointer(context.address(global)));
            }
        };
        let (name, ty) = (self.types.variable_name(variable), self.types.get(context, ty));
        let global = context.globals.push(Global { name, ty, kind, span: variable.span });
        Some(PlaceKind::Pointer(context.address(global)))
    }

    /// As in DXC, a struct that Vulkan binds holds either data, or textures and samplers.
    fn check_vulkan_struct(&mut self, variable: &Variable) {
        let types = &self.program.types;
        if !types.holds_objects(variable.ty) {
            return;
        }
        if self.holds_data(variable.ty) {
            self.diagnostics.error(variable.span, "on Vulkan, a global struct cannot hold both resources and data");
        } else if self.holds_buffers(variable.ty) {
            self.diagnostics
                .error(variable.span, "on Vulkan, a global struct cannot hold structured, raw or constant buffers");
        }
    }

    fn holds_buffers(&self, ty: TypeId) -> bool {
        use ResourceShape::{ConstantBuffer, RawBuffer, StructuredBuffer, TextureBuffer};
        let ty = self.program.types.innermost(ty);
        let shape = self.program.types.as_resource(ty).map(|resource| resource.kind().shape);
        matches!(shape, Some(RawBuffer | StructuredBuffer | ConstantBuffer | TextureBuffer))
            || self.types.fields(ty).iter().any(|field| self.holds_buffers(field.variable.ty))
    }

    /// The value of a constant expression, or the address of the specialisation constant that it names.
    pub fn evaluate(&mut self, context: &mut Context, expr: &Expr) -> Value {
        let scratch = self.reserve_function("constant", Linkage::Inline, expr.span);
        self.define(context, scratch, |lowerer| match lowerer.place(expr).kind {
            PlaceKind::Value(value) | PlaceKind::Pointer(value) if value.is_constant() => value,
            _ => {
                lowerer.error("this must be a constant");
                lowerer.undefined(expr.ty)
            }
        })
    }

    fn declare_buffer(&mut self, context: &mut Context, buffer: &tree::Buffer, homes: &mut [Option<Leaf>]) {
        let shape = if buffer.is_texture_buffer { ResourceShape::TextureBuffer } else { ResourceShape::ConstantBuffer };
        let name = self.names[buffer.name].to_owned();
        let block = Block { name, shape, members: buffer.members, attributes: buffer.attributes, span: buffer.span };
        self.declare_block(context, block, homes);
    }

    /// Records in `homes` where each member's data lies.
    fn declare_block(&mut self, context: &mut Context, block: Block, homes: &mut [Option<Leaf>]) {
        let kind = ResourceKind::new(block.shape, ResourceAccess::Read);
        let binding = Binding { is_block: true, ..self.binding(context, block.attributes, kind.class()) };
        let (global, mut fields) = (context.globals.next_key(), Vec::new());
        for &id in block.members {
            let member = &self.program.globals[id];
            let is_member = matches!(member.storage, Storage::Uniform | Storage::BufferMember(_));
            if let Some(ty) = self.data_type(context, member.variable.ty).filter(|_| is_member) {
                let path = SmallVec::from_slice(&[Step::Fixed(fields.len() as u32)]);
                homes[id.as_u32() as usize] = Some(Leaf { global, in_buffer: true, path });
                let mut field = self.types.field(&member.variable, ty);
                if member.storage == Storage::Uniform && self.is_dxil() {
                    field.name.insert_str(0, &self.namespaces(member.path));
                }
                fields.push(field);
            }
        }
        if block.name == GLOBALS && !self.is_dxil() {
            place_registers_first(&context.types, Rule::of(self.config, block.shape), &mut fields);
        }
        let element = context.types.add_struct(Struct { name: block.name.clone(), fields });
        let ty = context.types.intern(TypeKind::Resource(ResourceType::new(kind, element)));
        context.globals.push(Global { name: block.name, ty, kind: GlobalKind::Resource(binding), span: block.span });
    }

    fn namespaces(&self, path: &[PathSegment]) -> String {
        let names = path.iter().filter_map(|&segment| pick!(segment, PathSegment::Namespace(name) => name));
        names.flat_map(|name| [&self.names[name], "::"]).collect()
    }

    fn holds_data(&self, ty: TypeId) -> bool {
        let types = &self.program.types;
        let has_data = |field: &hilsa_sema::types::Field| self.holds_data(field.variable.ty);
        ty != TypeId::STRING
            && (!types.holds_objects(ty) || self.types.fields(types.innermost(ty)).iter().any(has_data))
    }

    /// `ty` without its resources, unless that leaves nothing.
    fn data_type(&mut self, context: &mut Context, ty: TypeId) -> Option<Type> {
        if !self.holds_data(ty) {
            return None;
        }
        if !self.program.types.holds_objects(ty) {
            return Some(self.types.get(context, ty));
        }
        if let Some((element, length)) = as_array(&self.program.types, ty) {
            let element = self.data_type(context, element)?;
            return Some(context.types.intern(TypeKind::Array(element, length)));
        }
        let fields = self.types.fields(ty);
        let data_field = |field: &hilsa_sema::types::Field| -> Option<Field> {
            let ty = self.data_type(context, field.variable.ty).filter(|_| starts_slot(field))?;
            Some(self.types.field(&field.variable, ty))
        };

        let fields = fields.iter().filter_map(data_field).collect();
        Some(context.types.add_struct(Struct { name: self.types.name(ty), fields }))
    }

    /// Declares each resource in a part of a global, and describes where the whole part lies.
    fn part_out(
        &mut self,
        context: &mut Context,
        parting: &mut Parting,
        declaration: &Variable,
        ty: TypeId,
        name: &str,
    ) -> NodeId {
        let types = &self.program.types;
        let is_resource = types.as_resource(types.innermost(ty)).is_some();
        let node = match as_array(types, ty) {
            _ if !types.holds_objects(ty) => parting.data.clone().map_or(Node::Nothing, Node::Leaf),
            Some((element, Some(length @ ..=MOST_SEPARATE_ELEMENTS)))
                if !(is_resource && (parting.is_resource || !self.is_dxil())) =>
            {
                let element = |index| {
                    let name = if self.is_dxil() { format!("{name}.{index}") } else { format!("{name}[{index}]") };
                    parting.inside(Step::Fixed(index), |it| self.part_out(context, it, declaration, element, &name))
                };
                Node::Elements((0..length).map(element).collect())
            }
            _ if is_resource => {
                let global = self.declare_resource(context, parting, declaration, ty, name);
                Node::Leaf(Leaf::in_arrays(global, parting.lengths.len()))
            }
            Some((element, length)) => {
                parting.lengths.push(length);
                let node = parting.inside(Step::Waiting, |it| self.part_out(context, it, declaration, element, name));
                parting.lengths.pop();
                return node;
            }
            None if types.as_struct(ty).is_some() => {
                let (mut nodes, mut data_fields) = (Vec::new(), 0);
                for field in self.types.fields(ty).iter().filter(|field| starts_slot(field)) {
                    let field = &field.variable;
                    let name = format!("{name}.{}", self.types.variable_name(field));
                    let step = Step::Fixed(data_fields);
                    nodes.push(parting.inside(step, |it| self.part_out(context, it, field, field.ty, &name)));
                    data_fields += u32::from(self.holds_data(field.ty));
                }
                Node::Fields(nodes)
            }
            None => {
                let message = format!("a '{}' cannot be bound by the application", self.types.name(ty));
                self.diagnostics.error(parting.variable.span, message);
                Node::Nothing
            }
        };
        self.nodes.push(node)
    }

    fn declare_resource(
        &mut self,
        context: &mut Context,
        parting: &mut Parting,
        declaration: &Variable,
        ty: TypeId,
        name: &str,
    ) -> GlobalId {
        let held = self.types.get(context, ty);
        let ty = parting.lengths.iter().rfold(held, |ty, &length| context.types.intern(TypeKind::Array(ty, length)));
        let (handle, count) = context.types.flatten_arrays(ty);
        let class = context.types.resource(handle).expect("the part is a resource").kind.class();
        let mut binding = self.binding(context, parting.variable.attributes, class);
        binding.coherent = (parting.variable.modifiers | declaration.modifiers).contains(Modifiers::GLOBALLYCOHERENT);
        let resource = self.program.types.as_resource(self.program.types.innermost(declaration.ty));
        binding.combined_sampler |= resource.is_some_and(|resource| resource.has_own_sampler());
        let format = declaration.attributes.find(|kind| pick!(kind, AttributeKind::ImageFormat(format) => format));
        binding.image_format =
            binding.image_format.or(format.map(|(format, _)| format)).or(self.half_format(declaration.ty));
        let registers = &mut parting.registers[class as usize];
        let taken = if self.is_dxil() { *registers } else { parting.bindings };
        binding.register = binding.register.map(|first| first.saturating_add(taken));
        binding.vulkan = binding.vulkan.map(|(first, set)| (first.saturating_add(taken), set));
        *registers = registers.saturating_add(count.unwrap_or(1));
        parting.bindings = parting.bindings.saturating_add(count.unwrap_or(1));
        let (name, span) = (name.to_owned(), parting.variable.span);
        context.globals.push(Global { name, ty, kind: GlobalKind::Resource(binding), span })
    }

    /// Without 16-bit types a `half` is a `float`, but a storage image of them still has a 16-bit format.
    fn half_format(&self, ty: TypeId) -> Option<u32> {
        const FORMATS: [u32; 4] = [9, 7, 0, 2];
        let resource = self.program.types.as_resource(self.program.types.innermost(ty))?;
        let texel = resource.element.ty.as_numeric().filter(|texel| texel.scalar == Scalar::Half)?;
        let has_format = resource.kind().shape == ResourceShape::TypedBuffer
            || resource.kind().shape.is_typed() && resource.kind().is_writable();
        FORMATS.get(usize::from(texel.shape.components()) - 1).copied().filter(|_| has_format && !self.is_dxil())
    }

    /// A struct may have a register of each class. Vulkan goes by the first, whatever its class.
    fn binding(&mut self, context: &mut Context, attributes: Attributes, class: RegisterClass) -> Binding {
        let mut binding = Binding { decorations: self.decorations(context, attributes), ..Binding::default() };
        for attribute in attributes.iter() {
            match attribute.kind {
                AttributeKind::Register { slot: None, space } => binding.space = space,
                AttributeKind::Register { slot: Some((written, number)), space }
                    if binding.register.is_none() && (written == class || !self.is_dxil()) =>
                {
                    (binding.register, binding.letter) = (Some(number), Some(written.letter()));
                    binding.space = space.or(binding.space);
                }
                AttributeKind::Binding { binding: number, set } => binding.vulkan = Some((number, set)),
                AttributeKind::CounterBinding(number) => binding.counter_binding = Some(number),
                AttributeKind::InputAttachmentIndex(index) => binding.input_attachment = Some(index),
                AttributeKind::ImageFormat(format) => binding.image_format = Some(format),
                AttributeKind::CombinedImageSampler => binding.combined_sampler = true,
                _ => {}
            }
        }
        binding
    }
}

/// In Vulkan's `$Globals`, the variables with a `register(c…)` come first, and the others follow the last of those.
fn place_registers_first(types: &Types, rule: Rule, fields: &mut [Field]) {
    if fields.iter().all(|field| field.offset.is_none()) {
        return;
    }
    let mut sorted: Vec<_> = fields.iter_mut().collect();
    sorted.sort_by_key(|field| field.offset.unwrap_or(u32::MAX));
    let offsets = rule.offsets(types, &sorted.iter().map(|field| Field::clone(field)).collect::<Vec<_>>());
    sorted.into_iter().zip(offsets).for_each(|(field, offset)| field.offset = Some(offset));
}

impl Parting<'_> {
    fn inside(&mut self, step: Step, visit: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        self.data.iter_mut().for_each(|leaf| leaf.path.push(step));
        let node = visit(self);
        self.data.iter_mut().for_each(|leaf| leaf.path.truncate(leaf.path.len() - 1));
        node
    }
}
