//! Evaluating an expression where a thread has stopped, with the compiler itself.
//!
//! The source is compiled again with one more test at its end, which declares the frame's variables and then computes
//! the expression. That runs as one thread, on copies of the thread's values and of the resources. So the expression
//! may use any macro, function or intrinsic, and changes nothing.
//!
//! ```hlsl
//! namespace lights {
//!   struct __Frame : Lamp { void __compute() { float gain; … __result = color * gain; return; } };
//!   [test] void __evaluate() { __Frame frame; frame.__compute(); }
//! }
//! ```

use std::collections::hash_map::Entry;
use std::io;
use std::ops::ControlFlow;

use hilsa::cpu::{self, Lowered, Outline, Places};
use hilsa::{Includes, Source};
use hilsa_base::Span;
use hilsa_cpu::{Descriptor, Options, Pause, Resources, Variable};
use hilsa_ir::Context;
use hilsa_ir::debug::VariableKind;
use rustc_hash::FxHashMap;

use super::{FrameId, Stop, Surroundings, Value, place, value};

const TEST: &str = "__evaluate";
/// It is a method, so that it can inherit the members of the frame's `this`.
const BODY: &str = "__compute";

/// The headers as they were when the run began.
struct Headers<'h>(&'h Places);

impl Includes for Headers<'_> {
    fn load(&mut self, path: &str) -> io::Result<Option<Source>> {
        Ok(self.0.sources.files().find(|file| file.path == path).map(|file| Source::from(&*file.text)))
    }
}

impl Stop<'_, '_, '_> {
    /// Whether a breakpoint's condition holds.
    pub fn holds(&mut self, frame: FrameId, condition: &str) -> Result<bool, String> {
        let truth = self.evaluate(frame, &format!("(bool)({condition}\n)"))?.bits();
        truth.map(|bits| bits != 0).ok_or_else(|| "it depends on an uninitialized value".to_owned())
    }

    /// The error is a sentence for the user.
    pub fn evaluate(&mut self, frame: FrameId, expression: &str) -> Result<Value, String> {
        let (run, context) = (self.run, &self.pause.module().context);
        let span = self.pause.stack(frame.lane).get(frame.depth).ok_or("the thread has finished")?.span;
        let function = enclosing(run.places, run.functions, span);
        let declaration = |variable: &Variable| &context.debug.variables[variable.id];

        // A static of the function itself cannot be named from outside, so it is declared again as a local.
        let mut locals = self.pause.statics(frame.lane);
        locals.retain(|it| function.is_some_and(|function| holds_span(function, declaration(it).location.span)));
        locals.extend(self.visible(frame));
        // Nor can some types, so a variable is declared only if the expression may mean it.
        locals.retain(|it| declaration(it).kind == VariableKind::This || expression.contains(&declaration(it).name));
        let evaluator = match self.evaluators.entry(addition(context, function, &locals, expression)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let evaluator = Evaluator::compile(run, new.key())?;
                new.insert(evaluator)
            }
        };

        let variables =
            self.pause.statics(frame.lane).into_iter().map(|it| (Name::of_static(context, run.places, &it), it));
        let variables = variables.chain(locals.into_iter().map(|it| (Name::Local(declaration(&it).name.clone()), it)));
        let resources = copy_resources(self.pause, &run.descriptors, &evaluator.lowered.module.context);
        let result = evaluator.run(&variables.collect(), resources, run.options)?;
        let resource = result.resource;
        let own = value(&evaluator.lowered.module.context, result).1;
        Ok(resource.and_then(|(global, index)| self.resource(global, index as usize)).unwrap_or(own))
    }
}

/// What a variable is known by in both the shader and an evaluator, whose ids and spans differ.
#[derive(PartialEq, Eq, Hash)]
enum Name {
    Local(String),
    /// With the file, the line and the column of its declaration.
    Static(String, Option<(String, u32, u32)>),
}

impl Name {
    fn of_static(context: &Context, places: &Places, variable: &Variable) -> Name {
        let declaration = &context.debug.variables[variable.id];
        let place = place(places, declaration.location.span).map(|it| (it.path.to_owned(), it.line, it.column));
        Name::Static(declaration.name.clone(), place)
    }
}

/// The shader with an expression added.
pub(super) struct Evaluator {
    lowered: Lowered,
    entry: usize,
    /// The statement that computes the expression, and the one after it.
    computation: Span,
    end: Span,
}

impl Evaluator {
    fn compile(run: &Surroundings, addition: &str) -> Result<Evaluator, String> {
        let source = Source::from(&*format!("{}\n\n{addition}", run.origin.source.text()));
        let options = run.origin.options.clone().with_tests_as_entry_points().without_warnings();
        let lowered =
            cpu::lower(&run.origin.path, &source, &options, &mut Headers(run.places)).map_err(first_message)?;
        let entry = lowered.module.entry_points.iter().position(|entry| entry.name.ends_with(TEST));
        let body = lowered.functions.iter().find(|function| function.name.ends_with(BODY));
        match (entry, body.map(|function| &function.statements[..])) {
            (Some(entry), Some(&[.., computation, end])) => Ok(Evaluator { lowered, entry, computation, end }),
            _ => Err("this is not an expression".to_owned()),
        }
    }

    fn run(
        &mut self,
        variables: &FxHashMap<Name, Variable>,
        mut resources: Resources,
        options: &Options,
    ) -> Result<Variable, String> {
        let Evaluator { lowered: Lowered { module, config, places, .. }, entry, computation, end } = self;
        let (options, mut result) =
            (Options { entry: *entry, size: [1; 3], traps_nan: false, ..options.clone() }, None);
        let locals = |pause: &Pause| pause.stack(0).into_iter().next().map_or(Vec::new(), |frame| frame.variables);
        let outcome = hilsa_cpu::debug(module, config, &mut resources, &options, &mut |pause| {
            if pause.span() == *computation {
                let context = &pause.module().context;
                let statics = pause.statics(0).into_iter().map(|it| (Name::of_static(context, places, &it), it.id));
                let own = locals(pause)
                    .into_iter()
                    .map(|it| (Name::Local(context.debug.variables[it.id].name.clone()), it.id));
                let copies: Vec<_> =
                    statics.chain(own).filter_map(|(name, id)| Some((id, variables.get(&name)?))).collect();
                copies.into_iter().for_each(|(id, original)| _ = pause.write(0, id, &original.scalars));
            } else if pause.span() == *end {
                result = locals(pause).pop();
            }
            ControlFlow::Continue(())
        });
        match outcome.fault {
            Some(fault) => Err(fault.error.message().to_owned()),
            None => result.ok_or_else(|| "this has no value".to_owned()),
        }
    }
}

fn first_message(error: hilsa::Error) -> String {
    match error {
        hilsa::Error::Rejected(diagnostics) if !diagnostics.is_empty() => diagnostics[0].message.clone(),
        other => other.to_string(),
    }
}

/// The last function that begins before a place.
fn enclosing<'f>(places: &Places, functions: &'f [Outline], span: Span) -> Option<&'f Outline> {
    let here = place(places, span)?;
    let start = |function: &Outline| {
        place(places, function.span).filter(|it| it.path == here.path).map(|it| (it.line, it.column))
    };
    let earlier = functions.iter().filter(|it| start(it).is_some_and(|start| start <= (here.line, here.column)));
    earlier.max_by_key(|it| start(it))
}

fn holds_span(function: &Outline, span: Span) -> bool {
    function.span.start <= span.start && function.statements.iter().any(|statement| span.start < statement.end)
}

/// Splits a type such as `float[2][3]` where a variable's name goes.
fn declarator(ty: &str) -> (&str, &str) {
    let after_arguments = ty.rfind('>').unwrap_or(0);
    ty.split_at(ty[after_arguments..].find('[').map_or(ty.len(), |bracket| after_arguments + bracket))
}

/// The text that is added to the source.
fn addition(context: &Context, function: Option<&Outline>, variables: &[Variable], expression: &str) -> String {
    let (mut body, mut base) = (String::new(), String::new());
    for variable in variables {
        let declaration = &context.debug.variables[variable.id];
        let (name, (ty, lengths)) = (&declaration.name, declarator(&context.debug.types[declaration.ty].name));
        let initializer = variable.resource.map(|(global, index)| match &context.globals[global] {
            global if context.types.resource(global.ty).is_some() => format!(" = ::{}", global.name),
            global => format!(" = ::{}[{index}]", global.name),
        });
        match declaration.kind {
            VariableKind::This => base = format!(": {ty}"),
            _ => body += &format!("{ty} {name}{lengths}{}; ", initializer.unwrap_or_default()),
        }
    }
    // `?:` makes a value of a place, and the comma keeps a constant result from being folded away.
    let expression = format!("({expression}\n)");
    body += &format!(
        "bool __ran; __decltype(true ? {expression} : {expression}) __result = (__ran = true, {expression}); return;"
    );
    let test = format!(
        "struct __Frame {base} {{ void {BODY}() {{ {body} }} }}; [test] void {TEST}() {{ __Frame frame; frame.{BODY}(); }}"
    );
    let namespaces = function.into_iter().flat_map(|function| &function.namespaces);
    namespaces.rfold(test, |inner, name| format!("namespace {name} {{ {inner} }}"))
}

/// The run's descriptors, with the bytes of only those that a module can reach.
fn copy_resources(pause: &Pause, descriptors: &Resources, context: &Context) -> Resources {
    let mut copy = descriptors.clone();
    let is_named =
        |id| context.globals.get(id).is_some_and(|global| global.kind.binding().is_none_or(|it| it.is_named));
    let named = descriptors.bound.iter().filter(|&(&id, _)| is_named(id)).flat_map(|(_, elements)| elements);
    for descriptor in named.chain(&descriptors.resource_heap).flatten() {
        let buffers = match *descriptor {
            Descriptor::Buffer { buffer, counter } => [Some(buffer), counter],
            Descriptor::Texture { buffer, .. } => [Some(buffer), None],
            Descriptor::Sampler(_) => [None, None],
        };
        buffers.into_iter().flatten().for_each(|index| copy.buffers[index] = pause.buffer(index));
    }
    copy
}
