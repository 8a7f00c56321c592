//! What a pipeline puts at each of Direct3D's registers and Vulkan's bindings.

use std::collections::BTreeMap;

use hilsa_base::config::RegisterClass;
use hilsa_base::root_signature::{OPEN_ENDED, ParameterKind, Registers, RootSignature};
use hilsa_cpu::texture::Sampler;

use crate::pipeline::{MOST_DESCRIPTORS, Resource, RootArgument};
use crate::{Pipeline, Problem};

#[derive(Clone, Copy)]
pub enum Slot<'p> {
    /// One element of a resource.
    Element(&'p Resource, usize),
    StaticSampler(Sampler),
}

pub fn elements<'p>(pipeline: &Pipeline, resource: &'p Resource) -> impl Iterator<Item = Slot<'p>> + use<'p> {
    (0..pipeline.length_of(resource)).map(move |element| Slot::Element(resource, element))
}

/// By class, space and number.
pub struct RegisterFile<'p>(BTreeMap<(RegisterClass, u32, u32), Slot<'p>>);

impl<'p> RegisterFile<'p> {
    /// A shader's own root signature decides which register gets which resource.
    pub fn new(pipeline: &'p Pipeline, root: Option<&RootSignature>) -> Result<RegisterFile<'p>, Problem> {
        let mut file = RegisterFile(BTreeMap::new());
        match (root, &pipeline.sets) {
            (Some(root), Some(sets)) => file.fill_parameters(pipeline, sets, root)?,
            (_, sets) => {
                for resource in sets.iter().flatten().flatten() {
                    let Some((space, first)) = resource.register else { continue };
                    let registers = Registers { class: resource.kind.class(), space, first, count: OPEN_ENDED };
                    file.fill(registers, elements(pipeline, resource));
                }
            }
        }
        for sampler in root.iter().flat_map(|root| &root.samplers) {
            file.fill(sampler.registers, [Slot::StaticSampler(sampler.into())]);
        }
        Ok(file)
    }

    fn fill(&mut self, registers: Registers, slots: impl IntoIterator<Item = Slot<'p>>) {
        let numbers = (registers.first..=registers.last()).map(|number| (registers.class, registers.space, number));
        self.0.extend(numbers.zip(slots));
    }

    /// With no `RootParameters`, each descriptor set is a table.
    fn fill_parameters(
        &mut self,
        pipeline: &'p Pipeline,
        sets: &'p [Vec<Resource>],
        root: &RootSignature,
    ) -> Result<(), Problem> {
        let (mut tables, mut arguments) = (sets.iter(), pipeline.root_arguments.iter());
        for (index, parameter) in root.parameters.iter().enumerate() {
            let missing =
                |what| Problem::new(format!("the pipeline gives no {what} to the root signature's parameter {index}"));
            match (&parameter.kind, arguments.next()) {
                (ParameterKind::Table(ranges), None | Some(RootArgument::Table)) => {
                    let set = tables.next().ok_or_else(|| missing("descriptor set"))?;
                    let mut end = 0u32;
                    for range in ranges {
                        let start = if range.offset == OPEN_ENDED { end } else { range.offset };
                        end = start.saturating_add(range.registers.count);
                        self.fill(
                            range.registers,
                            set.iter().flat_map(|it| elements(pipeline, it)).skip(start as usize),
                        );
                    }
                }
                (ParameterKind::Table(_), _) => return Err(missing("'DescriptorTable'")),
                (
                    &(ParameterKind::Constants { registers, .. } | ParameterKind::Descriptor { registers, .. }),
                    Some(RootArgument::Resource(resource)),
                ) => self.fill(registers, [Slot::Element(resource, 0)]),
                _ => return Err(missing("'Constant' or 'RootDescriptor' under 'RootParameters'")),
            }
        }
        Ok(())
    }

    /// What lies in a declaration's registers, each with its index among them.
    pub fn get(&self, class: RegisterClass, (space, first): (u32, u32), count: Option<u32>) -> Vec<(usize, Slot<'p>)> {
        let last = first.saturating_add(count.unwrap_or(MOST_DESCRIPTORS).clamp(1, MOST_DESCRIPTORS) - 1);
        let found = self.0.range((class, space, first)..=(class, space, last));
        found.map(|(&(.., number), &slot)| ((number - first) as usize, slot)).collect()
    }
}

/// The resource at one of Vulkan's bindings.
pub fn at_binding(pipeline: &Pipeline, (set, binding): (u32, u32)) -> Option<&Resource> {
    pipeline.sets.as_ref()?.get(set as usize)?.iter().find(|resource| resource.binding == Some(binding))
}
