//! Giving each of a shader's resources what the pipeline has for it, as an application and its driver would.

mod memory;
mod slots;
mod targets;

use hilsa::cpu::Lowered;
use hilsa_base::target::BindingModel;
use hilsa_cpu::Descriptor;
use hilsa_ir::interface::{EntryPoint, ResourcePlacement};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Binding, GlobalId, GlobalKind, ResourceKind, ResourceShape, ResourceType, Type};

pub use self::memory::Memory;
use self::memory::Use;
use self::slots::{RegisterFile, Slot};
use crate::pipeline::{Data, MOST_DESCRIPTORS, Resource};
use crate::value::{Packing, Shapes};
use crate::view::View;
use crate::{Buffer, Pipeline, Problem};

/// A pipeline that is ready for one run.
pub struct Bound {
    pub memory: Memory,
    /// A pixel shader's. Their indices follow those of the pipeline's buffers.
    targets: Vec<Data>,
}

impl Bound {
    pub fn new(shader: &Lowered, entry: &EntryPoint, pipeline: &Pipeline) -> Result<Bound, Problem> {
        let registers = RegisterFile::new(pipeline, shader.bindings.root_signature.as_ref())?;
        let mut binder = Binder { shader, pipeline, registers, memory: Memory::default() };
        for (id, global) in &shader.module.context.globals {
            let bound = match &global.kind {
                GlobalKind::Resource(binding) => binder.resource(id, binding),
                GlobalKind::PushConstant => binder.push_constants(id),
                _ => Ok(()),
            };
            let place =
                || shader.places.sources.locate(global.span).map(|it| format!("{}:{}:{}", it.path, it.line, it.column));
            bound.map_err(|message| Problem { place: place(), message })?;
        }
        binder.heaps().map_err(Problem::new)?;
        binder.memory.resources.specializations.extend(pipeline.specializations.iter().copied());
        let targets = targets::bind(shader, entry, pipeline, &mut binder.memory)?;
        Ok(Bound { memory: binder.memory, targets })
    }

    pub fn read_back(&self, pipeline: &Pipeline) -> Vec<Buffer> {
        let all = pipeline.buffers.iter().chain(&self.targets).enumerate();
        all.map(|(index, data)| self.memory.read_back(index, data, index >= pipeline.buffers.len())).collect()
    }
}

struct Binder<'b> {
    shader: &'b Lowered,
    pipeline: &'b Pipeline,
    registers: RegisterFile<'b>,
    memory: Memory,
}

fn put(descriptors: &mut Vec<Option<Descriptor>>, index: usize, descriptor: Descriptor) {
    descriptors.resize(descriptors.len().max(index + 1), None);
    descriptors[index] = Some(descriptor);
}

impl<'b> Binder<'b> {
    fn binds_registers(&self) -> bool {
        self.shader.config.rules.resources.binding == BindingModel::Registers
    }

    /// A resource that the compiled shader has must be given. One that the optimiser drops need not be, and reads as
    /// zeros. Tests are not compiled, so theirs are missed only when they are used.
    fn resource(&mut self, id: GlobalId, binding: &Binding) -> Result<(), String> {
        let (context, pipeline) = (&self.shader.module.context, self.pipeline);
        let (name, (handle, count)) = (&context.globals[id].name, context.types.flatten_arrays(context.globals[id].ty));
        let Some(declared) = context.types.resource(handle) else { return Ok(()) };
        let mut placements: Vec<_> =
            self.shader.bindings.placements.resources.iter().filter(|it| it.global == id).copied().collect();
        let is_needed = !placements.is_empty();
        if !is_needed {
            placements.push(self.written_placement(id, binding, declared));
        }
        let namesake = self.namesake(name, declared.kind);
        let slots: Vec<_> = match &namesake {
            Some(resource) => slots::elements(pipeline, resource).enumerate().collect(),
            None => placements.iter().flat_map(|placement| self.slots(placement, declared.kind, count)).collect(),
        };
        let used = Use { global: Some(id), declared, has_counter: placements.iter().any(|it| it.has_counter) };
        let (mut descriptors, mut misfit) = (Vec::new(), None);
        for (index, slot) in slots.into_iter().filter(|_| is_needed || binding.is_named) {
            match self.memory.descriptor(self.shader, &pipeline.buffers, slot, used) {
                Ok(descriptor) => put(&mut descriptors, index, descriptor),
                // An unbounded array reaches over whatever follows it.
                Err(_) if count.is_none() && index > 0 => {}
                Err(reason) => misfit = misfit.or(Some(reason)),
            }
        }
        match misfit {
            Some(reason) if is_needed || self.shader.config.runs_tests => {
                return Err(format!("'{name}' is a {}, but {reason}", declared.kind));
            }
            None if is_needed && descriptors.is_empty() => {
                return Err(self.missing(name, declared.kind, placements[0].binding));
            }
            _ if binding.is_named && descriptors.is_empty() && !self.shader.config.runs_tests => {
                descriptors = vec![
                    Some(self.memory.null(declared.kind.shape));
                    count.unwrap_or(1).min(MOST_DESCRIPTORS) as usize
                ];
            }
            _ => {}
        }
        self.memory.resources.bound.insert(id, descriptors);
        Ok(())
    }

    /// Where the source itself puts a resource.
    fn written_placement(&self, global: GlobalId, binding: &Binding, declared: ResourceType) -> ResourcePlacement {
        let register = binding.register.map(|number| (binding.space.unwrap_or(0), number));
        let vulkan = binding.vulkan.filter(|_| !self.binds_registers()).map(|(number, set)| (set.unwrap_or(0), number));
        let may_count = declared.kind.shape == ResourceShape::StructuredBuffer && declared.kind.is_writable();
        let has_counter = may_count && self.shader.config.runs_tests;
        ResourcePlacement { global, element: None, binding: vulkan.or(register), has_counter, counter_binding: None }
    }

    /// What a pipeline with no descriptor sets has under a resource's name.
    fn namesake(&self, name: &str, kind: ResourceKind) -> Option<Resource> {
        let pipeline = Some(self.pipeline).filter(|pipeline| pipeline.sets.is_none())?;
        let buffer = pipeline.buffers.iter().position(|data| data.name == name);
        let sampler = pipeline.samplers.iter().find(|sampler| sampler.0 == name).map(|sampler| sampler.1);
        let exists = if kind.shape.is_sampler() { sampler.is_some() } else { buffer.is_some() };
        exists.then(|| Resource::unbound(name, kind, buffer, sampler))
    }

    /// What lies at a placement, each with its index in the declared array.
    fn slots(&self, placement: &ResourcePlacement, kind: ResourceKind, count: Option<u32>) -> Vec<(usize, Slot<'b>)> {
        let Some(place) = placement.binding else { return Vec::new() };
        if self.binds_registers() {
            return self.registers.get(kind.class(), place, count);
        }
        let elements =
            slots::at_binding(self.pipeline, place).into_iter().flat_map(|it| slots::elements(self.pipeline, it));
        match placement.element {
            Some(index) => elements.take(1).map(|slot| (index as usize, slot)).collect(),
            None => elements.enumerate().collect(),
        }
    }

    fn missing(&self, name: &str, kind: ResourceKind, place: Option<(u32, u32)>) -> String {
        let wanted = match place.filter(|_| self.pipeline.sets.is_some()) {
            None => "of that name".to_owned(),
            Some((space, number)) if self.binds_registers() => {
                format!("at {}{number}, space{space}", kind.class().letter())
            }
            Some((set, binding)) => format!("at binding {binding} of set {set}"),
        };
        format!("the shader uses '{name}', but the pipeline has no {kind} {wanted}")
    }

    fn push_constants(&mut self, id: GlobalId) -> Result<(), String> {
        let (context, config) = (&self.shader.module.context, &self.shader.config);
        let global = &context.globals[id];
        let namesake =
            self.pipeline.buffers.iter().find(|data| data.name == global.name && self.pipeline.sets.is_none());
        let given = self.pipeline.push_constants.as_ref().or(namesake.map(|data| &data.elements[0]));
        if given.is_none() && self.shader.bindings.placements.constants.contains(&id) {
            return Err(format!("the shader uses '{}', but the pipeline has no 'PushConstants'", global.name));
        }
        let buffer = self.memory.add(given.cloned().unwrap_or_default());
        self.memory.resources.bound.insert(id, vec![Some(Descriptor::Buffer { buffer, counter: None })]);
        let shapes = Shapes { context, packing: Packing::Bytes(Rule::of(config, ResourceShape::StructuredBuffer)) };
        self.memory.views.insert(id, View::of_block(shapes.of(global.ty, Default::default())));
        Ok(())
    }

    fn heaps(&mut self) -> Result<(), String> {
        for resource in self.pipeline.sets.iter().flatten().flatten() {
            let Some(first) = resource.heap_index else { continue };
            let used = Use { global: None, declared: ResourceType::new(resource.kind, Type::VOID), has_counter: false };
            for (index, slot) in (first as usize..).zip(slots::elements(self.pipeline, resource)) {
                let descriptor = self.memory.descriptor(self.shader, &self.pipeline.buffers, slot, used);
                let descriptor = descriptor
                    .map_err(|reason| format!("the heap's entry {index} is a {}, but {reason}", resource.kind))?;
                let heaps = &mut self.memory.resources;
                put(
                    if resource.kind.shape.is_sampler() { &mut heaps.sampler_heap } else { &mut heaps.resource_heap },
                    index,
                    descriptor,
                );
            }
        }
        Ok(())
    }
}
