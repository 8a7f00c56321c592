//! Which inputs each output may depend on, through values, memory or control flow. With view instancing, the runtime
//! follows these tables from stage to stage to learn which outputs differ between views. No validator checks them.
//!
//! This is a forward data-flow analysis on sets of inputs. It is flow-insensitive for memory: a variable has one set,
//! wherever it is written.
//!
//! <https://microsoft.github.io/DirectX-Specs/d3d/ViewInstancing.html>

use cranelift_entity::{EntityRef, SecondaryMap};
use hilsa_base::Stage;
use hilsa_ir::interface::{EntryPoint, SystemValue};
use hilsa_ir::{
    Body, Context, DxilOp, Effect, GlobalId, GlobalKind, InstId, Module, Op, RegionId, RegionKind, Root, Value,
};

use crate::signature::{Element, EntrySignatures, STREAMS, Signature};
use crate::usage::{SIGNATURE_COLUMNS, StagePlace};

/// Loops and memory need several passes to reach a fixed point. Past this many, each output is taken to depend on
/// every input that is read.
const MAX_PASSES: usize = 6;

/// A set of the inputs of one [`Kind`], with a bit for each scalar of a signature, row by row.
type Sources = u128;

/// Most shaders read only one, so each is traced apart.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Input,
    PatchConstant,
    /// `SV_ViewID`, which has one bit.
    View,
}

impl Kind {
    fn of(global: &GlobalKind) -> Option<Kind> {
        let GlobalKind::Input(input) = global else { return None };
        Some(match input.system_value {
            Some(SystemValue::ViewId) => Kind::View,
            _ if input.point.is_patch_constant_or_primitive() => Kind::PatchConstant,
            _ => Kind::Input,
        })
    }
}

/// The sources of each [`Kind`] for each scalar of one stream or signature.
#[derive(Default)]
pub struct Outputs(Vec<[Sources; 3]>);

impl Outputs {
    pub fn scalars(&self) -> u32 {
        self.0.len() as u32
    }

    /// A bit for each output that depends on `SV_ViewID`.
    pub fn view_mask(&self) -> impl Iterator<Item = u32> {
        self.mask(Kind::View, 0)
    }

    /// For each of so many inputs, a bit for each output that depends on it.
    pub fn by_input(&self, inputs: u32) -> impl Iterator<Item = u32> {
        (0..inputs).flat_map(|input| self.mask(Kind::Input, input))
    }

    pub fn by_patch_constant(&self, constants: u32) -> impl Iterator<Item = u32> {
        (0..constants).flat_map(|constant| self.mask(Kind::PatchConstant, constant))
    }

    fn mask(&self, kind: Kind, bit: u32) -> impl Iterator<Item = u32> {
        let test = move |sources: &[Sources; 3]| sources[kind as usize] >> bit & 1 != 0;
        self.0.chunks(32).map(move |word| word.iter().rfold(0, |bits, sources| bits << 1 | u32::from(test(sources))))
    }
}

#[derive(Default)]
pub struct Dependence {
    /// Only a geometry shader has more than one.
    pub streams: Vec<Outputs>,
    /// A hull shader's patch constants, or a mesh shader's primitives.
    pub patch_or_primitive: Outputs,
}

impl Dependence {
    pub fn new(module: &Module, entry: &EntryPoint, signatures: &EntrySignatures) -> Dependence {
        let outputs = |signature: &Signature, stream| Outputs(vec![[0; 3]; signature.scalars(stream) as usize]);
        let streams = if entry.stage == Stage::Geometry { STREAMS } else { 1 };
        let mut found = Dependence {
            streams: (0..streams).map(|stream| outputs(&signatures.output, stream)).collect(),
            patch_or_primitive: outputs(&signatures.patch_or_primitive, 0),
        };
        if signatures.output.elements.is_empty() && signatures.patch_or_primitive.elements.is_empty() {
            return found;
        }
        let mut elements = SecondaryMap::<GlobalId, &[Element]>::with_default(&[]);
        for run in signatures.all().into_iter().flat_map(|all| all.elements.chunk_by(|a, b| a.global == b.global)) {
            elements[run[0].global] = run;
        }
        let context = &module.context;
        let exists = |&kind: &Kind| context.globals.values().any(|global| Kind::of(&global.kind) == Some(kind));
        for kind in [Kind::Input, Kind::PatchConstant, Kind::View].into_iter().filter(exists) {
            for body in entry.functions().map(|function| &module.functions[function].body) {
                let (values, elements, found) = (vec![0; body.len() + 1], &elements, &mut found);
                let (memory, loops, read, grew) = Default::default();
                Analysis { context, body, kind, elements, found, values, memory, loops, read, grew }.run();
            }
        }
        found
    }

    fn outputs(&mut self, context: &Context, element: &Element) -> &mut Vec<[Sources; 3]> {
        match &context.globals[element.global].kind {
            GlobalKind::Output(variable) if variable.point.is_patch_constant_or_primitive() => {
                &mut self.patch_or_primitive.0
            }
            _ => &mut self.streams[usize::from(element.stream)].0,
        }
    }
}

/// A region that is open.
struct Frame {
    region: RegionId,
    /// Its control dependence: what decides whether its start is reached.
    control: Sources,
    /// What decides whether control leaves through it for an outer region, and the depth of the outermost such.
    escapes: Sources,
    escape_depth: usize,
}

struct Analysis<'a> {
    context: &'a Context,
    body: &'a Body,
    kind: Kind,
    /// The elements of each stage variable. Only an `SV_Target` has several.
    elements: &'a SecondaryMap<GlobalId, &'a [Element<'a>]>,
    found: &'a mut Dependence,
    /// By instruction. A variable's or ray query's set is that of its contents.
    values: Vec<Sources>,
    memory: SecondaryMap<GlobalId, Sources>,
    /// What decides whether each loop goes round again.
    loops: SecondaryMap<RegionId, Sources>,
    /// Every input that the body reads.
    read: Sources,
    /// Whether a set has grown after this pass used it.
    grew: bool,
}

impl Analysis<'_> {
    fn run(mut self) {
        let settled = (0..MAX_PASSES).any(|_| !self.pass());
        if !settled || self.body.callees().next().is_some() {
            let Dependence { streams, patch_or_primitive } = self.found;
            let outputs = streams.iter_mut().chain([patch_or_primitive]).flat_map(|outputs| &mut outputs.0);
            outputs.for_each(|sources| sources[self.kind as usize] |= self.read);
        }
    }

    /// Makes one pass over the body, and says whether another is needed.
    fn pass(&mut self) -> bool {
        let body = self.body;
        let mut frames: Vec<Frame> = Vec::new();
        let mut depths = SecondaryMap::<RegionId, usize>::new();
        depths.resize(body.region_count());
        let mut control = 0;
        for (id, inst) in body.insts() {
            let operands = body.operands_of(inst);
            if inst.op.is_lanewise() || matches!(inst.op, Op::Extract(_) | Op::Construct) {
                // No operand is an address, so each constant has the empty set that follows the instructions'.
                let of = |operand: &Value| self.values[operand.slot(self.values.len())];
                self.values[id.index()] = operands.iter().map(of).fold(control, |sources, more| sources | more);
                continue;
            }
            let sources = operands.iter().fold(control, |sources, &operand| sources | self.of(operand));
            match inst.op {
                Op::Open(region) => {
                    frames.push(Frame { region, control, escapes: 0, escape_depth: usize::MAX });
                    depths[region] = frames.len();
                    if body[region].kind == RegionKind::Loop {
                        self.carry(operands, control, body.parameter(region, 0));
                        control |= self.loops[region];
                    } else {
                        control = sources;
                    }
                    self.values[id.index()] = control;
                }
                Op::Else(region) | Op::Case(region) => control = self.values[body[region].start.index()],
                Op::End(_) => control = self.close(&mut frames),
                Op::Repeat(region) => {
                    self.grew |= self.carry(operands, control, body.parameter(region, 0));
                    self.grew |= grow(&mut self.loops[region], control);
                }
                Op::Exit(region) => {
                    self.carry(operands, control, body.result(region, 0));
                    escape(&mut frames, control, depths[region]);
                }
                op if op.effect() == Effect::Terminator => escape(&mut frames, control, 0),
                _ => self.operation(id, inst.op, operands, sources),
            }
        }
        std::mem::take(&mut self.grew)
    }

    /// Ends the innermost region, and gives what decides whether the code after it is reached.
    fn close(&mut self, frames: &mut Vec<Frame>) -> Sources {
        let Some(frame) = frames.pop() else { return 0 };
        if frame.escape_depth == usize::MAX {
            return frame.control;
        }
        let escapes = frame.escapes | self.loops[frame.region];
        escape(frames, escapes, frame.escape_depth);
        frame.control | escapes
    }

    /// Passes values to the results or parameters from `first` on, and says whether any grew.
    fn carry(&mut self, operands: &[Value], control: Sources, first: InstId) -> bool {
        let mut grew = false;
        for (target, &operand) in (first.index()..).zip(operands) {
            let sources = control | self.of(operand);
            grew |= grow(&mut self.values[target], sources);
        }
        grew
    }

    fn of(&self, value: Value) -> Sources {
        match value.as_inst() {
            Some(id) => self.values[id.index()],
            None => self.context.as_global(value).map_or(0, |global| self.memory[global]),
        }
    }

    fn operation(&mut self, id: InstId, op: Op, operands: &[Value], mut sources: Sources) {
        match op {
            Op::Dxil(DxilOp::LoadInput | DxilOp::Evaluate(_)) => {
                let loaded = StagePlace::new(self.context, operands).map(|place| self.load(place)).unwrap_or_default();
                self.read |= loaded;
                sources |= loaded;
            }
            Op::Dxil(DxilOp::StoreOutput) => {
                let Some(place) = StagePlace::new(self.context, operands) else { return };
                for (element, scalar) in scalars(self.elements[place.global], place) {
                    self.found.outputs(self.context, element)[scalar as usize][self.kind as usize] |= sources;
                }
            }
            Op::Store | Op::Atomic(_) | Op::CompareExchange | Op::QueryTrace | Op::QueryCommitProcedural => {
                self.grew |= match self.body.root(self.context, operands[0]) {
                    Root::Global(global) => grow(&mut self.memory[global], sources),
                    Root::Local(variable) => grow(&mut self.values[variable.index()], sources),
                    Root::Other(query) => query.as_inst().is_some_and(|id| grow(&mut self.values[id.index()], sources)),
                    Root::Element { .. } => false,
                };
            }
            _ => {}
        }
        self.values[id.index()] |= sources;
    }

    fn load(&mut self, place: StagePlace) -> Sources {
        let kind = Kind::of(&self.context.globals[place.global].kind);
        let mut sources = Sources::from(kind == Some(Kind::View) && self.kind == Kind::View);
        for (element, scalar) in scalars(self.elements[place.global], place) {
            sources |= match kind {
                Some(kind) => Sources::from(kind == self.kind) << scalar,
                None => self.found.outputs(self.context, element)[scalar as usize][self.kind as usize],
            };
        }
        sources
    }
}

/// Adds to a set, and says whether it changed.
fn grow(set: &mut Sources, more: Sources) -> bool {
    let before = std::mem::replace(set, *set | more);
    before != *set
}

/// Notes that control leaves the innermost region for the end of the one at `depth`, where zero is the function.
fn escape(frames: &mut [Frame], control: Sources, depth: usize) {
    if let (true, Some(frame)) = (depth < frames.len(), frames.last_mut()) {
        frame.escapes |= control;
        frame.escape_depth = frame.escape_depth.min(depth);
    }
}

/// The scalars of a signature that a place may name: one in each row, if its row is not a constant.
fn scalars<'a>(elements: &'a [Element<'a>], place: StagePlace) -> impl Iterator<Item = (&'a Element<'a>, u32)> {
    let rows = elements.iter().flat_map(|element| (0..element.rows()).map(move |row| (element, row)));
    let named = (0..).zip(rows).filter(move |&(index, _)| place.row.is_none_or(|row| row == index));
    named.filter_map(move |(_, (element, row))| {
        let start = element.start.filter(|_| place.column < element.columns)?;
        Some((element, (start.row + row) * SIGNATURE_COLUMNS + start.column + place.column))
    })
}
