//! What is done with each operation of the IR, and the operations across lanes.

use hilsa_base::error;
use hilsa_ir::{
    Axis, BarrierFlags, BarrierMemory, BarrierSemantics, Granularity, InstId, InterpolateAt, Op, QuadDirection,
    Reduction, Scalar, Type, Value,
};
use smallvec::smallvec;

use super::{Activation, Held, Translator};
use crate::Fault;
use crate::program::{Action, Fence, Origin, OriginId, SiteId, Words, words};
use crate::registers::Register;

impl Translator<'_> {
    /// Anything but the brackets of a region and its terminators.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(super) fn operation(&mut self, activation: &Activation, id: InstId) -> Result<Held, Fault> {
        use Op::*;
        let (op, ty, operands) = (activation.body[id].op, activation.body[id].ty, activation.body.operands(id));
        self.program.traits.knows_waves |= op.is_wave_operation();
        let words: Words = match op {
            Open(_) | Else(_) | Case(_) | End(_) | Result(_) | Parameter(_) | Exit(_) | Repeat(_) | Return | Nop => {
                Words::new()
            }
            Argument(index) => return Ok(activation.arguments[index as usize].clone()),
            Call(callee) => {
                let arguments = operands.iter().map(|&operand| self.held(activation, operand));
                let (arguments, callee) =
                    (arguments.collect::<std::result::Result<Vec<_>, _>>()?, &self.functions[callee]);
                if callee.body.is_empty() {
                    return Err(self.unsupported("a function that is not defined"));
                }
                return self.call(&callee.body, ty, &arguments);
            }
            Alias | Precise => return self.held(activation, operands[0]),
            NonUniform => {
                let words = self.words(activation, operands[0])?;
                let marked = self.copies(&words);
                marked.iter().for_each(|&word| self.facts[word].is_marked = true);
                marked
            }

            Construct | SplitDouble => self.all_words(activation, operands)?,
            Extract(index) => {
                let (first, whole) =
                    (self.offset_of(self.ty(activation, operands[0]), index), self.words(activation, operands[0])?);
                whole[first as usize..][..self.size(ty) as usize].into()
            }
            ExtractAt => {
                let length = self.context.types.count(self.ty(activation, operands[0])).unwrap_or(1);
                self.index(activation, operands[1], length)?;
                return self.pure(activation, op, ty, operands);
            }
            Select => self.select(activation, operands)?,
            Add | Sub | Mul | Div | Rem | Neg | And | Or | Xor | Not | Shl | Shr | Eq | Ne | Lt | Le | Convert
            | Bitcast | Abs | Min | Max | Clamp | Saturate | Sign | Mad | Fma | Floor | Ceil | Trunc | Round | Frac
            | Sqrt | Rsqrt | Exp | Exp2 | Log | Log2 | Pow | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh
            | Cosh | Tanh | Lerp | Step | SmoothStep | IsClass(_) | Dot | Cross | Length | Distance | Normalize
            | Reflect | Refract | FaceForward | Any | All | MatrixProduct | Transpose | Determinant | CountBits
            | ReverseBits | FirstBitLow | FirstBitHigh | PackHalf | UnpackHalf | MakeDouble | Pack4x8(_)
            | Unpack4x8 | Dot4Add | Dot2Add | Msad => {
                return self.pure(activation, op, ty, operands);
            }

            Variable => {
                let pointee = activation.body.pointee(self.context, id.into());
                return Ok(Held::Pointer(self.uninitialized_variable(pointee, None, self.site.span)?));
            }
            Access => return Ok(Held::Pointer(self.access(activation, operands[0], operands[1])?)),
            Element => return Ok(Held::Pointer(self.element(activation, id)?)),
            Load => {
                let pointer = self.pointer(activation, operands[0])?;
                self.load(pointer)?
            }
            Store => {
                let (pointer, value) = (self.pointer(activation, operands[0])?, self.words(activation, operands[1])?);
                self.store(pointer, &value);
                Words::new()
            }
            Atomic(operation) => self.atomic(activation, Some(operation), operands[0], &operands[1..])?,
            CompareExchange => self.atomic(activation, None, operands[0], &[operands[2], operands[1]])?,
            Barrier(mode) => self.barrier(mode.into()),
            ScopedBarrier => {
                let flags = self.barrier_flags(activation, operands)?;
                self.barrier(flags)
            }

            HeapHandle(coherence, _) => smallvec![self.heap_handle(activation, ty, operands[0], coherence)?],
            Sample(_) | Gather(_) | GatherRaw | QueryLod(_) => self.sample(activation, op, ty, operands)?,
            Fetch => self.fetch(activation, ty, operands)?,
            StoreTexel => self.store_texel(activation, operands)?,
            Size | MipLevels => self.measure(activation, op, ty, operands)?,
            // Every tile is mapped.
            Status => smallvec![self.uint(1)],
            IsMapped => self.converted(activation, operands[0], Scalar::Bool)?,
            // The render target has one sample, at the centre of the pixel.
            SampleCount if operands[0] == Value::ABSENT => smallvec![self.uint(1)],
            SamplePosition if operands[0] == Value::ABSENT => smallvec![Register::ZERO; 2],
            SampleCount | SamplePosition => return Err(self.unsupported("a multisampled texture")),
            UpdateCounter(step) => {
                let handle = self.words(activation, operands[0])?;
                self.emit(Action::Count(step), 1, &handle)
            }

            Derivative(axis, granularity) => {
                let value = self.words(activation, operands[0])?;
                self.derivative(&value, ty.scalar(), axis, granularity)
            }
            Interpolate(InterpolateAt::Centroid | InterpolateAt::Sample) => match self.held(activation, operands[0])? {
                Held::Pointer(input) => self.load(input)?,
                value @ Held::Words(_) => return Ok(value),
            },
            Discard => {
                let condition = self.words(activation, operands[0])?;
                self.emit(Action::Discard, 0, &condition)
            }
            IsHelperLane => self.emit(Action::IsHelper, 1, &[]),

            WaveLaneCount => smallvec![self.uint(self.options.wave_size)],
            WaveLaneIndex | WaveIsFirstLane => self.emit(Action::Wave(op, Scalar::U32), 1, &[]),
            WaveAnyTrue => self.across(activation, WaveReduce(Reduction::Or), ty, operands)?,
            WaveAllTrue => self.across(activation, WaveReduce(Reduction::And), ty, operands)?,
            WaveCountBits => self.across(activation, WaveReduce(Reduction::Sum), ty, operands)?,
            WavePrefixCountBits => self.across(activation, WavePrefix(Reduction::Sum), ty, operands)?,
            WaveMultiPrefixCountBits => self.across(activation, WaveMultiPrefix(Reduction::Sum), ty, operands)?,
            WaveAllEqual | WaveBallot | WaveReadLaneFirst | WaveReduce(_) | WavePrefix(_) | WaveMatch
            | WaveMultiPrefix(_) => self.across(activation, op, ty, operands)?,
            WaveReadLaneAt | QuadReadLaneAt => self.read_lane(activation, op == QuadReadLaneAt, operands)?,
            QuadSwap(direction) => {
                let (value, origin) = (self.words(activation, operands[0])?, self.lane_origin(Origin::InactiveLane));
                self.permute(&value, swap(direction), origin)
            }
            QuadAny | QuadAll => {
                let (value, origin) = (self.words(activation, operands[0])?, self.lane_origin(Origin::InactiveLane));
                let combine = |value, direction| {
                    let other = self.permute(&[value], swap(direction), origin)[0];
                    self.binary(if op == QuadAny { Or } else { And }, Scalar::Bool, value, other)
                };
                smallvec![[QuadDirection::X, QuadDirection::Y].into_iter().fold(value[0], combine)]
            }

            Print(count) => self.print(activation, operands.split_at(count.into()))?,
            Assert => {
                let conditions = self.words(activation, operands[0])?;
                let truth = conditions[1..].iter().fold(conditions[0], |a, &b| self.binary(And, Scalar::Bool, a, b));
                let (types, mut values) = self.numbers(activation, &operands[1..])?;
                values.insert(0, truth);
                self.emit(Action::Assert(types), 0, &values)
            }

            Interpolate(InterpolateAt::Offset | InterpolateAt::Vertex) => {
                return Err(self.unsupported("an input that is read away from its pixel's centre"));
            }
            WriteFeedback(_) => return Err(self.unsupported("sampler feedback")),
            EmitVertex(_) | CutStream(_) | SetMeshOutputCounts | DispatchMesh => {
                return Err(self.unsupported("making geometry"));
            }
            TraceRay
            | CallShader
            | ReportHit
            | IgnoreHit
            | AcceptHitAndEndSearch
            | RayValue(_)
            | NewQuery
            | QueryTrace
            | QueryProceed
            | QueryAbort
            | QueryCommitTriangle
            | QueryCommitProcedural
            | QueryValue(..)
            | HitObject(_) => {
                return Err(self.unsupported("ray tracing"));
            }
            Dxil(_) => return Err(self.unsupported("an operation that only Direct3D has")),
            Spirv(_) => return Err(self.unsupported("an operation that only Vulkan has")),
        };
        Ok(words.into())
    }

    fn barrier_flags(&mut self, activation: &Activation, operands: &[Value]) -> Result<BarrierFlags, Fault> {
        let is_handle = self.context.types.resource(self.ty(activation, operands[0])).is_some();
        let words = self.all_words(activation, operands)?;
        let memory = if is_handle { Some(BarrierMemory::UNORDERED_ACCESS.bits()) } else { self.as_uint(words[0]) };
        let flags = memory.zip(self.as_uint(words[1])).ok_or_else(error::barrier_flags_not_constant);
        let flags = flags.and_then(|(memory, semantics)| BarrierFlags::new(memory, semantics));
        flags.map_err(|error| Fault::new(self.site.span, error))
    }

    fn barrier(&mut self, BarrierFlags { memory, semantics }: BarrierFlags) -> Words {
        let covers = [BarrierMemory::GROUP_SHARED, BarrierMemory::UNORDERED_ACCESS].map(|kind| memory.contains(kind));
        let waits = semantics.contains(BarrierSemantics::GROUP_SYNC);
        self.emit(Action::Barrier(Fence { covers, waits }), 0, &[])
    }

    /// A wave operation on each component of its first operand.
    fn across(&mut self, activation: &Activation, op: Op, ty: Type, operands: &[Value]) -> Result<Words, Fault> {
        let (value, rest) = (self.words(activation, operands[0])?, self.all_words(activation, &operands[1..])?);
        let own = self.ty(activation, operands[0]);
        let outputs = self.size(ty) as usize / usize::from(own.components());
        // A `bool` is counted as the `uint` that has the same bits.
        let is_sum = matches!(op, Op::WaveReduce(_) | Op::WavePrefix(_) | Op::WaveMultiPrefix(_));
        let scalar = if is_sum { ty.scalar() } else { own.scalar() };
        let one = |component| self.emit(Action::Wave(op, scalar), outputs, &[component, &rest[..]].concat());
        Ok(value.chunks(words(scalar)).flat_map(one).collect())
    }

    fn lane_origin(&mut self, origin: fn(SiteId) -> Origin) -> OriginId {
        let site = self.site_id();
        self.program.origins.push(origin(site))
    }

    fn read_lane(&mut self, activation: &Activation, within_quad: bool, operands: &[Value]) -> Result<Words, Fault> {
        self.program.traits.has_quads |= within_quad;
        let (value, lane) =
            (self.words(activation, operands[0])?, self.converted(activation, operands[1], Scalar::U32)?);
        let origin = self.lane_origin(Origin::InactiveLane);
        Ok(value
            .iter()
            .map(|&word| self.emit_one(Action::ReadLane { within_quad, origin }, &[word, lane[0]]))
            .collect())
    }

    fn permute(&mut self, value: &[Register], pattern: [u8; 4], origin: OriginId) -> Words {
        self.program.traits.has_quads = true;
        value.iter().map(|&word| self.emit_one(Action::Permute { pattern, origin }, &[word])).collect()
    }

    pub(super) fn derivative(
        &mut self,
        value: &[Register],
        scalar: Scalar,
        axis: Axis,
        granularity: Granularity,
    ) -> Words {
        let step = if axis == Axis::X { 1 } else { 2 };
        let near = [0, 1, 2, 3].map(|lane| if granularity == Granularity::Fine { lane & !step } else { 0 });
        let origin = self.lane_origin(Origin::Derivative);
        let difference = |component| {
            let sides = [near.map(|lane| lane | step), near].map(|pattern| self.permute(component, pattern, origin));
            self.scalar(Op::Sub, scalar, scalar, &sides.concat())
        };
        value.chunks(words(scalar)).flat_map(difference).collect()
    }

    /// The types and words of values that are to be shown.
    fn numbers(&mut self, activation: &Activation, values: &[Value]) -> Result<(Box<[Type]>, Words), Fault> {
        let types: Box<[_]> = values.iter().map(|&value| self.ty(activation, value)).collect();
        match types.iter().all(|ty| ty.is_numeric()) {
            true => Ok((types, self.all_words(activation, values)?)),
            false => Err(self.unsupported("printing anything but numbers")),
        }
    }

    fn print(&mut self, activation: &Activation, (arguments, format): (&[Value], &[Value])) -> Result<Words, Fault> {
        let bytes = format.iter().flat_map(|&word| self.context.as_index(word).unwrap_or(0).to_le_bytes());
        let format = String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into_owned();
        let (types, values) = self.numbers(activation, arguments)?;
        self.program.traits.prints = true;
        Ok(self.emit(Action::Print(Box::new((format, types))), 0, &values))
    }
}

fn swap(direction: QuadDirection) -> [u8; 4] {
    [0, 1, 2, 3].map(|lane| lane ^ (direction as u8 + 1))
}
