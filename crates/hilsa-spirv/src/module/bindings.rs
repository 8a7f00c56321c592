//! Descriptor sets and bindings, by DXC's rules. Every declared resource takes part, used or not, so that shaders
//! which share a header agree: first those with `vk::binding`, then those with a register, then the rest in order.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/docs/SPIR-V.rst#hlsl-register-and-vulkan-binding>

use std::collections::BTreeMap;

use hilsa_base::config::{DescriptorBinding, RegisterClass};
use hilsa_base::{Error, Span, error};
use hilsa_ir::{Binding, GlobalId, ResourceAccess, ResourceShape, ResourceType};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirv::{Decoration, Op};

use super::{Emitter, Source, View};

/// Something that has a binding of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot {
    Resource(GlobalId),
    Counter(GlobalId),
    ResourceHeap,
    SamplerHeap,
    CounterHeap,
}

impl Slot {
    /// The slot of a variable, and how far past the slot's binding the variable lies.
    fn of(source: Source, view: View) -> (Slot, u32) {
        let slot = if view == View::Counter { Slot::Counter } else { Slot::Resource };
        match source {
            Source::Global(global) => (slot(global), 0),
            Source::Element(global, index) => (slot(global), index),
            Source::Heap { .. } if view == View::Counter => (Slot::CounterHeap, 0),
            Source::Heap { names_samplers: true, .. } => (Slot::SamplerHeap, 0),
            Source::Heap { .. } => (Slot::ResourceHeap, 0),
        }
    }
}

/// A request for `count` consecutive bindings.
struct Request {
    slot: Slot,
    set: u32,
    choice: Choice,
    count: u32,
}

#[derive(Clone, Copy)]
enum Choice {
    /// This binding, whether or not it is free.
    At(u32),
    /// The first free bindings from this one on.
    From(u32),
    /// At this offset into the bindings that a struct's first resource has taken for all its resources.
    Within(GlobalId, u32),
}

/// The bindings taken in one set, as disjoint ranges by their starts.
#[derive(Default)]
struct UsedBindings(BTreeMap<u32, u32>);

impl UsedBindings {
    fn take(&mut self, mut start: u32, count: u32) {
        let mut end = start.saturating_add(count);
        while let Some((&first, &last)) = self.0.range(..=end).next_back().filter(|range| *range.1 >= start) {
            self.0.remove(&first);
            (start, end) = (start.min(first), end.max(last));
        }
        self.0.insert(start, end);
    }

    fn take_free(&mut self, least: u32, count: u32) -> u32 {
        let mut start = least;
        for (&first, &end) in &self.0 {
            if first >= start.saturating_add(count) {
                break;
            }
            start = start.max(end);
        }
        self.take(start, count);
        start
    }
}

impl<'a> Emitter<'a> {
    /// Decorates each descriptor variable with its set and binding, and gives those.
    pub fn bind_resources(&mut self) -> IndexMap<(Source, View), DescriptorBinding, FxBuildHasher> {
        if self.options().preserve_bindings {
            self.declare_unused_resources();
        }
        let requests = self.requests();
        let mut sets: BTreeMap<u32, UsedBindings> = BTreeMap::new();
        for request in &requests {
            if let Choice::At(binding) = request.choice {
                sets.entry(request.set).or_default().take(binding, request.count);
            }
        }
        let mut places: FxHashMap<Slot, DescriptorBinding> = FxHashMap::default();
        for Request { slot, set, choice, count } in requests {
            let (binding, set) = match choice {
                Choice::At(binding) => (binding, set),
                Choice::From(least) => (sets.entry(set).or_default().take_free(least, count), set),
                Choice::Within(first, offset) => {
                    let run = places[&Slot::Resource(first)];
                    (run.binding.saturating_add(offset), run.set)
                }
            };
            places.insert(slot, DescriptorBinding { binding, set });
        }
        self.check_combined_samplers(&places);

        let descriptors = std::mem::take(&mut self.resources.descriptors);
        let mut bound = IndexMap::default();
        for (&(source, view), descriptor) in &descriptors {
            let ((slot, offset), id) = (Slot::of(source, view), descriptor.variable.id);
            let Some(&DescriptorBinding { binding, set }) = places.get(&slot) else { continue };
            let binding = binding.saturating_add(offset);
            bound.insert((source, view), DescriptorBinding { binding, set });
            self.decorate(id, Decoration::DescriptorSet, &[set]);
            self.decorate(id, Decoration::Binding, &[binding]);
            if let (View::Counter, true, Some(buffer)) =
                (view, self.options().reflect, descriptors.get(&(source, View::Declared)))
            {
                let operands = [buffer.variable.id, Decoration::CounterBuffer as u32, id];
                self.sections.annotations.add(Op::DecorateId, &operands);
            }
        }
        bound
    }

    fn declared_resources(&self) -> Vec<(GlobalId, &'a Binding, ResourceType)> {
        let resource = |global| Some((global, self.binding(Source::Global(global))?, self.resources_in(global).0));
        let is_empty_block = |binding: &Binding, resource: ResourceType| {
            binding.is_block && self.context.types.count(resource.element) == Some(0)
        };
        self.context.globals.keys().filter_map(resource).filter(|found| !is_empty_block(found.1, found.2)).collect()
    }

    fn declare_unused_resources(&mut self) {
        for (global, binding, resource) in self.declared_resources() {
            let declaration = &self.context.globals[global];
            // As in DXC, a struct or array that is flattened has variables only for its used resources.
            if binding.member_of.is_some()
                || self.flattens_resources && self.context.types.count(declaration.ty).is_some()
            {
                continue;
            }
            self.locate(declaration.span);
            if !(binding.combined_sampler && resource.kind.shape.is_sampler()) {
                self.descriptor(Source::Global(global), View::Declared);
            }
            if always_has_counter(resource) {
                self.descriptor(Source::Global(global), View::Counter);
            }
        }
    }

    /// Every request, in the order in which free bindings are given out.
    fn requests(&mut self) -> Vec<Request> {
        let (mut requests, mut run): (Vec<Request>, _) = (Vec::new(), 0);
        for (global, binding, resource) in self.declared_resources() {
            if let Some(first) = binding.member_of.filter(|&first| first != global) {
                let (member, taken) =
                    (self.automatic_request(Slot::Resource(global), global, binding), &mut requests[run].count);
                let choice = Choice::Within(first, std::mem::replace(taken, taken.saturating_add(member.count)));
                requests.push(Request { choice, ..member });
            } else {
                run = requests.len();
                requests.push(self.resource_request(global, binding));
            }
            requests.extend(always_has_counter(resource).then(|| self.counter_request(global)));
        }
        let used: Vec<Slot> =
            self.resources.descriptors.keys().map(|&(source, view)| Slot::of(source, view).0).collect();
        for &slot in &used {
            if let Slot::Counter(global) = slot
                && !requests.iter().any(|request| request.slot == slot)
            {
                requests.push(self.counter_request(global));
            }
        }
        let options = self.options();
        let heaps = [
            (Slot::ResourceHeap, options.resource_heap_binding),
            (Slot::SamplerHeap, options.sampler_heap_binding),
            (Slot::CounterHeap, options.counter_heap_binding),
        ];
        // A buffer from the heap counts as used even if only its counter is.
        let is_used = |slot| used.contains(&slot) || slot == Slot::ResourceHeap && used.contains(&Slot::CounterHeap);
        for (slot, place) in heaps.into_iter().filter(|heap| is_used(heap.0)) {
            let (set, choice) = place.map_or((0, Choice::From(0)), |place| (place.set, Choice::At(place.binding)));
            requests.push(Request { slot, set, choice, count: 1 });
        }
        requests
    }

    /// Asks for any free binding in the resource's set.
    fn automatic_request(&self, slot: Slot, global: GlobalId, binding: &Binding) -> Request {
        let named_set = binding.vulkan.map_or(binding.space, |(_, set)| set);
        let set = named_set.or(self.config.auto_binding_space).unwrap_or(0);
        let count = self.resources_in(global).1.filter(|_| self.flattens_resources).unwrap_or(1);
        Request { slot, set, choice: Choice::From(0), count }
    }

    fn counter_request(&self, global: GlobalId) -> Request {
        let binding = self.binding(Source::Global(global)).expect("a counter belongs to a resource");
        let request = self.automatic_request(Slot::Counter(global), global, binding);
        Request { choice: binding.counter_binding.map_or(request.choice, Choice::At), ..request }
    }

    /// What `-fvk-auto-shift-bindings` adds for a resource with no register. DXC gives some kinds no class.
    fn implied_shift(&self, global: GlobalId, binding: &Binding, set: u32) -> u32 {
        use ResourceShape::{AccelerationStructure, SubpassInput, SubpassInputMs, TextureBuffer};
        let kind = self.resources_in(global).0.kind;
        let has_class = match kind.shape {
            AccelerationStructure | SubpassInput | SubpassInputMs => false,
            TextureBuffer => binding.is_block,
            _ => binding.member_of.is_none(),
        };
        if has_class && self.options().auto_shift_bindings { self.shift(kind.class(), set) } else { 0 }
    }

    fn resource_request(&mut self, global: GlobalId, binding: &Binding) -> Request {
        let mut request = self.automatic_request(Slot::Resource(global), global, binding);
        let (options, declaration) = (self.options(), &self.context.globals[global]);
        let class = match binding.letter {
            _ if binding.combined_sampler => Some(RegisterClass::ShaderResource),
            Some(letter) => RegisterClass::from_letter(letter),
            None => Some(self.resources_in(global).0.kind.class()),
        };
        let mut place = options.globals_binding.filter(|_| declaration.name == "$Globals");
        if place.is_none() && !options.register_bindings.is_empty() {
            let register = (class, binding.register, request.set);
            let mut listed = options.register_bindings.iter();
            place = listed
                .rfind(|row| (Some(row.class), Some(row.register), row.space) == register)
                .map(|row| row.descriptor);
            if place.is_none() {
                self.error_at(declaration.span, error::spirv_register_not_mapped(&declaration.name));
            }
        }
        request.set = place.map_or(request.set, |place| place.set);
        let implied = self.implied_shift(global, binding, request.set);
        request.choice = match (place, binding.vulkan, binding.register) {
            (Some(place), ..) if options.register_bindings.is_empty() => {
                Choice::At(place.binding.wrapping_add(implied))
            }
            (Some(place), ..) => Choice::At(place.binding),
            (None, Some((number, _)), _) => Choice::At(number),
            (None, None, Some(register)) => {
                Choice::At(register.wrapping_add(class.map_or(0, |class| self.shift(class, request.set))))
            }
            (None, None, None) => Choice::From(implied),
        };
        request
    }

    fn shift(&self, class: RegisterClass, set: u32) -> u32 {
        let mut shifts = self.options().shifts.iter();
        shifts.rfind(|row| row.class == class && row.space.is_none_or(|space| space == set)).map_or(0, |row| row.shift)
    }

    fn check_combined_samplers(&mut self, places: &FxHashMap<Slot, DescriptorBinding>) {
        let combined = self.declared_resources().into_iter().filter(|found| found.1.combined_sampler);
        let (samplers, textures): (Vec<_>, Vec<_>) = combined.partition(|found| found.2.kind.shape.is_sampler());
        for (sampler, ..) in samplers {
            let place = places[&Slot::Resource(sampler)];
            if !textures.iter().any(|texture| places[&Slot::Resource(texture.0)] == place) {
                self.error_at(self.context.globals[sampler].span, error::spirv_combined_sampler_alone());
            }
        }
    }

    fn error_at(&mut self, span: Span, error: Error) {
        self.locate(span);
        self.error(error);
    }
}

/// Any other structured buffer has a counter only if it is used.
fn always_has_counter(resource: ResourceType) -> bool {
    matches!(resource.kind.access, ResourceAccess::Append | ResourceAccess::Consume)
}

#[test]
fn free_bindings_fill_the_first_gap_that_fits() {
    let mut taken = UsedBindings::default();
    taken.take(1, 2);
    taken.take(5, 1);
    assert_eq!([(0, 2), (0, 1), (0, 1), (20, 1)].map(|(least, count)| taken.take_free(least, count)), [3, 0, 6, 20]);
}
