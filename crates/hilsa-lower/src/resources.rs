//! Resources, and the global structs that hold them: each resource is bound apart, and the data stays in a buffer.

use hilsa_base::config::IrDetail;
use hilsa_base::error;
use hilsa_ir::{Context, Field, Global, GlobalId, GlobalKind, ResourceShape, ResourceType, Struct, Type, TypeKind};
use hilsa_sema::tree::{self, AttributeKind, Storage, Variable};
use hilsa_sema::types::{Scalar, TypeId};
use smallvec::SmallVec;

use crate::Unit;
use crate::place::{Leaf, Node, NodeId, Step};
use crate::types::{as_array, slot_type, starts_slot};

/// The most elements of an array that become resources of their own.
const MOST_SEPARATE_ELEMENTS: u32 = 256;

/// The block in which a global is declared, and its place there.
#[derive(Clone, Default)]
pub struct BlockSlot {
    /// A `cbuffer`, a `tbuffer` or `$Globals`.
    pub block: Option<GlobalId>,
    /// Where any data of the global's lies in that.
    pub data: Option<Leaf>,
}

/// A global struct that is being taken apart into its resources and its data.
struct Split<'p> {
    variable: &'p Variable<'p>,
    /// Whether the whole is a resource or an array of them. In a struct, DXIL binds each element on its own.
    is_resource: bool,
    /// Whether it only takes its bindings, so that what it holds does not matter. Most of a large header's do.
    is_idle: bool,
    /// The lengths of the arrays that were kept around the present part.
    lengths: Vec<Option<u32>>,
    /// Where the present part's data lies in the block.
    data: Option<Leaf>,
    /// How many registers of each class the parts so far have taken.
    registers: [u32; 4],
    first_resource: Option<GlobalId>,
    /// The present part's [`Binding::member_rank`](hilsa_ir::Binding::member_rank).
    rank: Vec<u32>,
}

impl Unit<'_> {
    /// Declares the resources in a global, and describes where its parts lie.
    pub fn declare_bound(&mut self, context: &mut Context, id: tree::GlobalId, slot: BlockSlot) -> NodeId {
        let BlockSlot { mut block, mut data } = slot;
        let global = &self.program.globals[id];
        let (variable, mut ty) = (&global.variable, global.variable.ty);
        let is_split = self.binds_registers() && block.is_some() && as_array(&self.program.types, ty).is_some();
        let is_resource = global.storage == Storage::Resource && !is_split;
        if let Some(contents) = self.buffer_of_resources(ty) {
            let leaf = self.declare_data_buffer(context, variable, contents);
            (block, data, ty) = (Some(leaf.global), Some(leaf), contents);
        }
        let is_resource = is_resource && ty == variable.ty;
        // DXC orders resources block by block. In a block, those inside structs and arrays come first, and then the
        // plain resources in reverse.
        let rank = match block.map(GlobalId::as_u32) {
            None if is_resource => Vec::new(),
            block => vec![block.unwrap_or(0), if is_resource { !id.as_u32() } else { id.as_u32() }],
        };

        // An editor lowers a program with no entry point for the layouts of its buffers.
        let keeps_all = self.config.spirv.preserve_bindings
            || self.config.ir_detail == IrDetail::Source
            || self.program.entry.is_none();
        let is_idle = !keeps_all && !self.usages.globals[id].is_named;
        let (lengths, registers) = Default::default();
        let mut split = Split { variable, is_resource, is_idle, lengths, data, registers, first_resource: None, rank };
        self.split_part(context, &mut split, variable, ty, &self.types.variable_name(variable))
    }

    /// The `T` of a `ConstantBuffer<T>` or `TextureBuffer<T>`, if it holds resources, which are then bound apart.
    fn buffer_of_resources(&self, ty: TypeId) -> Option<TypeId> {
        let buffer = self.program.types.as_resource(ty).filter(|_| self.binds_registers())?;
        let is_block = matches!(buffer.kind().shape, ResourceShape::ConstantBuffer | ResourceShape::TextureBuffer);
        Some(buffer.element.ty).filter(|&contents| is_block && self.program.types.holds_objects(contents))
    }

    /// Declares such a buffer with its data alone.
    fn declare_data_buffer(&mut self, context: &mut Context, variable: &Variable, contents: TypeId) -> Leaf {
        let kind = self.program.types.as_resource(variable.ty).expect("the variable is a buffer").kind();
        let empty = Struct { name: self.types.name(contents), fields: Vec::new() };
        let element = self.data_type(context, contents).unwrap_or_else(|| context.types.add_struct(empty));
        let ty = context.types.intern(TypeKind::Resource(ResourceType::new(kind, element)));
        let kind = GlobalKind::Resource(self.binding(context, variable.attributes, kind.class()));
        let global =
            context.globals.push(Global { name: self.types.variable_name(variable), ty, kind, span: variable.span });
        Leaf { global, in_buffer: true, path: SmallVec::new() }
    }

    pub fn holds_data(&self, ty: TypeId) -> bool {
        let types = &self.program.types;
        let has_data = |field: &hilsa_sema::types::Field| self.holds_data(field.variable.ty);
        ty != TypeId::STRING
            && (!types.holds_objects(ty) || self.types.fields(types.innermost(ty)).iter().any(has_data))
    }

    /// `ty` without its resources, unless that leaves nothing.
    pub fn data_type(&mut self, context: &mut Context, ty: TypeId) -> Option<Type> {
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
            let ty = self.data_type(context, slot_type(field)).filter(|_| starts_slot(field))?;
            Some(self.types.struct_field(&field.variable, ty))
        };

        let fields = fields.iter().filter_map(data_field).collect();
        Some(context.types.add_struct(Struct { name: self.types.name(ty), fields }))
    }

    /// Declares each resource in a part of a global, and describes where the whole part lies.
    fn split_part(
        &mut self,
        context: &mut Context,
        split: &mut Split,
        declaration: &Variable,
        ty: TypeId,
        name: &str,
    ) -> NodeId {
        let types = &self.program.types;
        let is_resource = types.as_resource(types.innermost(ty)).is_some();
        let node = match as_array(types, ty) {
            _ if !types.holds_objects(ty) => split.data.clone().map_or(Node::Nothing, Node::Leaf),
            Some((element, Some(length @ ..=MOST_SEPARATE_ELEMENTS)))
                if !(is_resource && (split.is_resource || !self.binds_registers())) =>
            {
                let element = |index| {
                    let name =
                        if self.binds_registers() { format!("{name}.{index}") } else { format!("{name}[{index}]") };
                    split.inside(Step::Fixed(index), index, |it| {
                        self.split_part(context, it, declaration, element, &name)
                    })
                };
                Node::Elements((0..length).map(element).collect())
            }
            _ if is_resource => {
                let global = self.declare_resource(context, split, declaration, ty, name);
                Node::Leaf(Leaf::in_arrays(global, split.lengths.len()))
            }
            Some((element, length)) => {
                split.lengths.push(length);
                let node =
                    split.inside(Step::Pending, 0, |it| self.split_part(context, it, declaration, element, name));
                split.lengths.pop();
                return node;
            }
            None if types.as_struct(ty).is_some() => {
                let (mut nodes, mut data_fields) = (Vec::new(), 0);
                for field in self.types.fields(ty).iter().filter(|field| starts_slot(field)) {
                    let field = &field.variable;
                    let name = format!("{name}.{}", self.types.variable_name(field));
                    // DXC orders the fields of a struct in reverse.
                    let (step, rank) = (Step::Fixed(data_fields), !(nodes.len() as u32));
                    nodes.push(split.inside(step, rank, |it| self.split_part(context, it, field, field.ty, &name)));
                    data_fields += u32::from(self.holds_data(field.ty));
                }
                Node::Fields(nodes)
            }
            None => {
                self.diagnostics.error(split.variable.span, error::unbindable_type(self.types.name(ty)));
                Node::Nothing
            }
        };
        self.nodes.push(node)
    }

    fn declare_resource(
        &mut self,
        context: &mut Context,
        split: &mut Split,
        declaration: &Variable,
        ty: TypeId,
        name: &str,
    ) -> GlobalId {
        let held = if split.is_idle { self.types.hollow(context, ty) } else { self.types.get(context, ty) };
        let ty = split.lengths.iter().rfold(held, |ty, &length| context.types.intern(TypeKind::Array(ty, length)));
        let (handle, count) = context.types.flatten_arrays(ty);
        let class = context.types.resource(handle).expect("the part is a resource").kind.class();
        let mut binding = self.binding(context, split.variable.attributes, class);
        binding.member_rank.clone_from(&split.rank);
        binding.coherence = hilsa_sema::types::coherence(split.variable.modifiers | declaration.modifiers);
        let resource = self.program.types.as_resource(self.program.types.innermost(declaration.ty));
        binding.combined_sampler |= resource.is_some_and(|resource| resource.has_own_sampler());
        let format = declaration.attributes.find(|kind| pick!(kind, AttributeKind::ImageFormat(format) => format));
        binding.image_format =
            binding.image_format.or(format.map(|(format, _)| format)).or(self.half_format(declaration.ty));
        if self.binds_registers() {
            let taken = &mut split.registers[class as usize];
            binding.register = binding.register.map(|first| first.saturating_add(*taken));
            *taken = taken.saturating_add(count.unwrap_or(1));
        } else if !split.is_resource {
            binding.member_of = Some(*split.first_resource.get_or_insert(context.globals.next_key()));
        }
        let (name, span) = (name.to_owned(), split.variable.span);
        context.globals.push(Global { name, ty, kind: GlobalKind::Resource(binding), span })
    }

    /// Without 16-bit types a `half` is a `float`, but a storage image of them still has a 16-bit format.
    fn half_format(&self, ty: TypeId) -> Option<u32> {
        /// SPIR-V's `R16f`, `Rg16f`, `Unknown` and `Rgba16f`, for one to four components.
        const FORMATS: [u32; 4] = [9, 7, 0, 2];
        let resource = self.program.types.as_resource(self.program.types.innermost(ty))?;
        let texel = resource.element.ty.as_numeric().filter(|texel| texel.scalar == Scalar::Half)?;
        let has_format = resource.kind().shape == ResourceShape::TypedBuffer
            || resource.kind().shape.is_typed() && resource.kind().is_writable();
        FORMATS
            .get(usize::from(texel.shape.components()) - 1)
            .copied()
            .filter(|_| has_format && self.rules.language.vulkan_dialect)
    }
}

impl Split<'_> {
    fn inside(&mut self, step: Step, rank: u32, visit: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        self.data.iter_mut().for_each(|leaf| leaf.path.push(step));
        self.rank.push(rank);
        let node = visit(self);
        self.rank.pop();
        self.data.iter_mut().for_each(|leaf| leaf.path.truncate(leaf.path.len() - 1));
        node
    }
}
