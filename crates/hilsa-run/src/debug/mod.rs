//! What a debugger needs: a run that stops before each statement, and the threads and values there.
//!
//! This module is public only for `hilsa-dap`. It may change in any release.

#![allow(missing_docs)]

mod evaluate;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use hilsa::Diagnostic;
use hilsa::cpu::{Lowered, Outline, Places};
use hilsa_base::Span;
use hilsa_cpu::{Descriptor, Pause, Resources, Variable};
use hilsa_ir::{Context, GlobalId};
use rustc_hash::FxHashMap;

use self::evaluate::Evaluator;
use crate::shader::{Origin, report};
pub use crate::value::Value;
use crate::value::{Packing, Shapes};
use crate::view::View;
use crate::{Error, Pipeline, Problem, Run, Settings, Shader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'p> {
    pub path: &'p str,
    pub line: u32,
    /// From one, in units of UTF-16.
    pub column: u32,
}

fn place(places: &Places, span: Span) -> Option<Place<'_>> {
    let found = places.sources.locate(span)?;
    let column = found.line_text[..found.column as usize - 1].encode_utf16().count() as u32 + 1;
    Some(Place { path: found.path, line: found.line, column })
}

/// A frame of a thread's stack. The innermost has the depth zero.
#[derive(Clone, Copy, Debug)]
pub struct FrameId {
    pub lane: usize,
    pub depth: usize,
}

/// A thread group that is about to run a statement, or has met a fault. Its threads are known by their lanes.
pub struct Stop<'s, 'p, 'm> {
    pause: &'s mut Pause<'p, 'm>,
    run: &'s Surroundings<'s>,
    /// The shaders that evaluate expressions, by the text that was added to the source.
    evaluators: &'s mut FxHashMap<String, Evaluator>,
}

/// What stays the same through a run.
struct Surroundings<'s> {
    origin: &'s Origin,
    places: &'s Places,
    functions: &'s [Outline],
    options: &'s hilsa_cpu::Options,
    /// With every buffer empty.
    descriptors: Resources,
    views: &'s FxHashMap<GlobalId, View>,
}

impl Shader {
    /// The lines on which statements begin, by file.
    #[doc(hidden)]
    pub fn statement_lines(&self) -> BTreeMap<String, BTreeSet<u32>> {
        let mut lines = BTreeMap::<_, BTreeSet<_>>::new();
        let statements = self.lowered.functions.iter().flat_map(|function| &function.statements);
        for Place { path, line, .. } in statements.filter_map(|&span| place(&self.lowered.places, span)) {
            lines.entry(path.to_owned()).or_default().insert(line);
        }
        lines
    }

    /// As [`Shader::run`], a group at a time. `hook` ends the run if it breaks.
    #[doc(hidden)]
    pub fn debug(
        &mut self,
        pipeline: &Pipeline,
        settings: &Settings,
        hook: &mut dyn FnMut(&mut Stop) -> ControlFlow<()>,
    ) -> Result<Run, Error> {
        let [wave_size] = self.wave_sizes(settings.wave_size)?[..] else {
            return Err(Problem::new("the debugger runs with only one size of wave").into());
        };
        let (mut bound, options) = self.prepare(pipeline, settings, wave_size)?;
        let (Lowered { module, config, places, functions, .. }, memory) = (&mut self.lowered, &mut bound.memory);
        let mut descriptors = memory.resources.clone();
        descriptors.buffers.fill(Vec::new());
        let run = &Surroundings {
            origin: &self.origin,
            places,
            functions,
            options: &options,
            descriptors,
            views: &memory.views,
        };
        let evaluators = &mut FxHashMap::default();
        let mut hook = |pause: &mut Pause| hook(&mut Stop { pause, run, evaluators });
        let outcome = hilsa_cpu::debug(module, config, &mut memory.resources, &options, &mut hook);
        self.conclude(outcome, &bound, pipeline, &[wave_size])
    }
}

fn value(context: &Context, variable: Variable) -> (String, Value) {
    let declaration = &context.debug.variables[variable.id];
    let shape = Shapes { context, packing: Packing::Scalars }.declared(declaration.ty);
    (declaration.name.clone(), Value::of_scalars(shape, variable.scalars))
}

impl<'s> Stop<'s, '_, '_> {
    /// Where the active threads are.
    pub fn place(&self) -> Option<Place<'s>> {
        place(self.run.places, self.pause.span())
    }

    /// How many frames the active threads have.
    pub fn depth(&self) -> usize {
        self.pause.depth()
    }

    /// How many groups have run before this one.
    pub fn group(&self) -> u32 {
        self.pause.group()
    }

    pub fn lanes(&self) -> impl Iterator<Item = usize> {
        self.pause.lanes()
    }

    pub fn is_active(&self, lane: usize) -> bool {
        self.pause.is_active(lane)
    }

    pub fn thread_name(&self, lane: usize) -> String {
        self.pause.thread(lane).to_string()
    }

    /// With the lane that met it.
    pub fn fault(&self) -> Option<(Diagnostic, usize)> {
        self.pause.fault().map(|(fault, lane)| (report(self.run.places, fault), lane))
    }

    /// All that the run has printed so far.
    pub fn printed(&self) -> &[String] {
        self.pause.printed()
    }

    /// The function and the place of each frame, from the innermost. A thread that has finished has none.
    pub fn stack(&self, lane: usize) -> Vec<(String, Option<Place<'s>>)> {
        self.pause.stack(lane).into_iter().map(|frame| (frame.function, place(self.run.places, frame.span))).collect()
    }

    pub fn locals(&self, frame: FrameId) -> Vec<(String, Value)> {
        let context = &self.pause.module().context;
        let shown = |variable: Variable| {
            let resource = variable.resource.and_then(|(global, index)| self.resource(global, index as usize));
            let (name, own) = value(context, variable);
            (name, resource.unwrap_or(own))
        };
        self.visible(frame).into_iter().map(shown).collect()
    }

    /// The static and groupshared variables.
    pub fn statics(&self, lane: usize) -> Vec<(String, Value)> {
        self.pause.statics(lane).into_iter().map(|variable| value(&self.pause.module().context, variable)).collect()
    }

    /// The buffers and textures that are bound, as they are now.
    pub fn resources(&self) -> Vec<(String, Value)> {
        let (context, mut found) = (&self.pause.module().context, Vec::new());
        for (id, global) in &context.globals {
            let is_array = context.types.flatten_arrays(global.ty).0 != global.ty;
            let name = |index| if is_array { format!("{}[{index}]", global.name) } else { global.name.clone() };
            let indices = 0..self.run.descriptors.bound.get(&id).map_or(0, Vec::len);
            found.extend(indices.filter_map(|index| self.resource(id, index).map(|value| (name(index), value))));
        }
        found
    }

    fn resource(&self, global: GlobalId, index: usize) -> Option<Value> {
        match self.run.descriptors.bound.get(&global)?.get(index)?.as_ref()? {
            Descriptor::Buffer { buffer, .. } | Descriptor::Texture { buffer, .. } => {
                Some(self.run.views.get(&global)?.value(&self.pause.buffer(*buffer)))
            }
            Descriptor::Sampler(_) => None,
        }
    }

    /// A frame's variables, without those that a later one hides.
    fn visible(&self, FrameId { lane, depth }: FrameId) -> Vec<Variable> {
        let (declarations, mut names) = (&self.pause.module().context.debug.variables, BTreeSet::from([""]));
        let all = self.pause.stack(lane).into_iter().nth(depth).map_or(Vec::new(), |frame| frame.variables);
        let mut visible: Vec<_> = all.into_iter().rev().filter(|it| names.insert(&declarations[it.id].name)).collect();
        visible.reverse();
        visible
    }
}
