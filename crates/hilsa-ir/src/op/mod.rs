//! The table of operations. A row gives an operation's operands and meaning, its effect, its shape, and
//! perhaps a property.
//!
//! Arithmetic takes scalars and vectors, never matrices, and reads signedness from the type. There is no swizzle
//! and no insertion: both are a `Construct` of `Extract`s, which leaves one form for the optimiser to see through.

mod dxil;
mod hit;
mod kinds;
mod spirv;

use std::mem::discriminant;

pub use self::dxil::*;
pub use self::hit::*;
pub use self::kinds::*;
pub use self::spirv::*;
use crate::{Coherence, FunctionId, RegionId};

/// What may be done with an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Depends on its operands alone: it may be numbered, moved, speculated and removed.
    Pure,
    /// Reads what its first operand names. It may be removed, and numbered if that is read-only.
    Read,
    /// Reads its quad's other lanes. It may be removed or replaced by an equal one in scope, but never moved.
    Derivative,
    /// Depends on where it runs, as on which lanes are active. It may only be removed.
    Convergent,
    /// Has an identity of its own. It may only be removed.
    Declare,
    /// It may be neither removed nor reordered.
    Write,
    /// A bracket of a region.
    Structure,
    /// Ends its arm.
    Terminator,
}

impl Effect {
    pub fn is_removable(self) -> bool {
        !matches!(self, Effect::Write | Effect::Structure | Effect::Terminator)
    }
}

/// How an operation's operands relate to its result, with their count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Lane by lane, and every operand has the result's type.
    Same(u8),
    /// Lane by lane, on operands with the result's number of lanes.
    Lanes(u8),
    /// Lane by lane in the first operand; the others serve every lane whole.
    FirstLanes(u8),
    Fixed(u8),
    Variadic,
}

/// What else a pass must know of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Its first two operands may change places.
    Commutative,
    /// It is valid only in an entry point's own body, so a function that holds it must be inlined.
    EntryOnly,
    /// Later passes need to see how this operand is computed: whether it is a constant, or is marked as non-uniform.
    /// Unless it is a constant, a function that holds the operation must be inlined.
    Inspects(u8),
    /// It needs the wave or quad operations of the device.
    Wave,
}

/// What a row says, in a form that takes one load to read.
#[derive(Clone, Copy)]
struct Summary {
    /// `None` where it depends on the operation's fields.
    effect: Option<Effect>,
    is_lanewise: bool,
}

/// A row in braces depends on the operation's fields, and is never lane-wise.
macro_rules! summary {
    ({ $($row:tt)* }) => {
        Summary { effect: None, is_lanewise: false }
    };
    ($row:tt) => {
        Summary { effect: Some($row.0), is_lanewise: matches!($row, (Pure, Same(_) | Lanes(_))) }
    };
}

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident $(($($field:ident: $ty:ty),*))? => $row:tt $(, $property:expr)?;)*) => {
        #[derive(Clone, Copy, Debug, Eq)]
        pub enum Op {
            $($(#[$doc])* $name $(($($ty),*))?,)*
        }

        /// Gives the list of operations to the `variants!` of the IR's text.
        macro_rules! operation_variants {
            () => { variants!(Op { $($name $(($($field),*))?),* }); };
        }
        pub(crate) use operation_variants;

        impl Op {
            #[inline(always)]
            fn summary(self) -> Summary {
                use {Effect::*, Shape::*};
                /// The variants without their fields, so that they have numbers.
                enum Bare { $($name),* }
                const SUMMARIES: &[Summary] = &[$(summary!($row)),*];
                SUMMARIES[match self { $(Op::$name { .. } => Bare::$name),* } as usize]
            }

            #[inline(never)]
            fn row(self) -> (Effect, Shape) {
                use {Effect::*, Shape::*};
                match self {
                    $(Op::$name $(($($field),*))? => $row,)*
                }
            }

            #[inline(always)]
            pub fn property(self) -> Option<Property> {
                use Property::*;
                match self {
                    $($(Op::$name { .. } => Some($property),)?)*
                    _ => None,
                }
            }

            #[inline(always)]
            fn has_fields(self) -> bool {
                match self {
                    $(Op::$name { .. } => !stringify!($($($field)*)?).is_empty(),)*
                }
            }

            #[inline(never)]
            fn has_same_fields(self, other: Op) -> bool {
                match self {
                    $($(Op::$name($($field),*) => {
                        let own = ($($field,)*);
                        matches!(other, Op::$name($($field),*) if own == ($($field,)*))
                    })?)*
                    _ => true,
                }
            }
        }
    };
}

/// Hashing every variant's fields would cost an indirect jump, and only these two have many different values.
impl std::hash::Hash for Op {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let payload = if let Op::Extract(index) | Op::Argument(index) = *self { index } else { 0 };
        (std::mem::discriminant(self), payload).hash(hasher);
    }
}

/// Most comparisons are with a constant that has no fields. A derived `eq` is too large to be inlined and see that.
impl PartialEq for Op {
    #[inline(always)]
    fn eq(&self, other: &Op) -> bool {
        discriminant(self) == discriminant(other) && (!other.has_fields() || self.has_same_fields(*other))
    }
}

operations! {
    // Structure: see `Body`.

    /// `()` for a block, `(condition)`, `(selector)`, or a loop's `(first values…)`.
    Open(_region: RegionId) => (Structure, Variadic);
    Else(_region: RegionId) => (Structure, Fixed(0));
    /// `(constants…)`, or none for the default.
    Case(_region: RegionId) => (Structure, Variadic);
    End(_region: RegionId) => (Structure, Fixed(0));
    Result(_index: u32) => (Declare, Fixed(0));
    Parameter(_index: u32) => (Declare, Fixed(0));
    /// `(results…)`: goes on after the region's end.
    Exit(_region: RegionId) => (Terminator, Variadic);
    /// `(next values…)`: goes back to the top of the loop.
    Repeat(_region: RegionId) => (Terminator, Variadic);
    /// What the builder leaves of a region that it folded. Any copy drops it, so back ends never see it.
    Nop => (Declare, Fixed(0));
    /// `(x)`: x, where the builder folded a loop's parameter. Any copy drops it, so back ends never see it.
    Alias => (Pure, Fixed(1));
    /// `(value)`, which is absent in a void function.
    Return => (Terminator, Fixed(1));
    /// One of the function's parameters.
    Argument(_index: u32) => (Pure, Fixed(0));
    Call(_callee: FunctionId) => (Write, Variadic);
    /// `(x)`: x, and everything that it is computed from is `precise`. The optimiser removes it.
    Precise => (Pure, Fixed(1));
    /// `(x)`: x, as an index that may differ between lanes.
    NonUniform => (Pure, Same(1));

    // Composites.

    /// One operand for each lane, row, element or field.
    Construct => (Pure, Variadic);
    /// `(composite)`: a lane, row, element or field.
    Extract(_index: u32) => (Pure, Fixed(1));
    /// `(vector, index)`.
    ExtractAt => (Pure, Fixed(2));
    /// `(condition, if true, if false)`. The condition is a scalar, or has as many lanes as the result.
    Select => (Pure, Lanes(3));

    // Arithmetic. Integers wrap.

    Add => (Pure, Same(2)), Commutative;
    Sub => (Pure, Same(2));
    Mul => (Pure, Same(2)), Commutative;
    Div => (Pure, Same(2));
    /// With the sign of the dividend, for floats too.
    Rem => (Pure, Same(2));
    Neg => (Pure, Same(1));
    /// On integers and bools, as are `Or`, `Xor` and `Not`.
    And => (Pure, Same(2)), Commutative;
    Or => (Pure, Same(2)), Commutative;
    Xor => (Pure, Same(2)), Commutative;
    Not => (Pure, Same(1));
    /// The count is below the width: the front end masks it.
    Shl => (Pure, Same(2));
    Shr => (Pure, Same(2));
    /// Comparisons give bools. With a NaN only `Ne` is true. Greater-than swaps the operands.
    Eq => (Pure, Lanes(2)), Commutative;
    Ne => (Pure, Lanes(2)), Commutative;
    Lt => (Pure, Lanes(2));
    Le => (Pure, Lanes(2));
    /// By value, between any two scalars. To `bool` is a test against zero.
    Convert => (Pure, Lanes(1));
    /// By bits, between scalars of one size. Between integers that is a `Convert`.
    Bitcast => (Pure, Lanes(1));

    // Mathematics, with HLSL's meaning and order of operands.

    Abs => (Pure, Same(1));
    Min => (Pure, Same(2)), Commutative;
    Max => (Pure, Same(2)), Commutative;
    Clamp => (Pure, Same(3));
    Saturate => (Pure, Same(1));
    /// -1, 0 or 1, as an `int`.
    Sign => (Pure, Lanes(1));
    /// Fused or not, on floats and integers.
    Mad => (Pure, Same(3)), Commutative;
    /// Always fused, on doubles.
    Fma => (Pure, Same(3)), Commutative;
    Floor => (Pure, Same(1));
    Ceil => (Pure, Same(1));
    Trunc => (Pure, Same(1));
    /// To even.
    Round => (Pure, Same(1));
    Frac => (Pure, Same(1));
    Sqrt => (Pure, Same(1));
    Rsqrt => (Pure, Same(1));
    Exp => (Pure, Same(1));
    Exp2 => (Pure, Same(1));
    Log => (Pure, Same(1));
    Log2 => (Pure, Same(1));
    Pow => (Pure, Same(2));
    Sin => (Pure, Same(1));
    Cos => (Pure, Same(1));
    Tan => (Pure, Same(1));
    Asin => (Pure, Same(1));
    Acos => (Pure, Same(1));
    Atan => (Pure, Same(1));
    Atan2 => (Pure, Same(2));
    Sinh => (Pure, Same(1));
    Cosh => (Pure, Same(1));
    Tanh => (Pure, Same(1));
    Lerp => (Pure, Same(3));
    Step => (Pure, Same(2));
    SmoothStep => (Pure, Same(3));
    /// `(x)`: whether x is in one of the classes.
    IsClass(_classes: FloatClass) => (Pure, Lanes(1));

    // Vectors and matrices.

    /// Of two vectors, of floats or integers.
    Dot => (Pure, Fixed(2)), Commutative;
    Cross => (Pure, Fixed(2));
    Length => (Pure, Fixed(1));
    Distance => (Pure, Fixed(2));
    Normalize => (Pure, Fixed(1));
    Reflect => (Pure, Fixed(2));
    /// The third operand is a scalar.
    Refract => (Pure, Fixed(3));
    FaceForward => (Pure, Fixed(3));
    /// Of a vector of bools.
    Any => (Pure, Fixed(1));
    All => (Pure, Fixed(1));
    /// HLSL's `mul`, of two native matrices, or of one and a vector or scalar.
    MatrixProduct => (Pure, Fixed(2));
    /// Of a native matrix.
    Transpose => (Pure, Fixed(1));
    Determinant => (Pure, Fixed(1));

    // Bits. Counts and positions are `uint`s, whatever the operand's width; no such bit gives all ones.

    CountBits => (Pure, Lanes(1));
    ReverseBits => (Pure, Same(1));
    FirstBitLow => (Pure, Lanes(1));
    /// Counted from the lowest bit. In a negative number it finds a zero.
    FirstBitHigh => (Pure, Lanes(1));
    /// `f32tof16`: from `float` to the low half of a `uint`.
    PackHalf => (Pure, Lanes(1));
    /// `f16tof32`.
    UnpackHalf => (Pure, Lanes(1));
    /// `(low, high)`: `asdouble`.
    MakeDouble => (Pure, Lanes(2));
    /// `(double)`: a `uint2`, low word first.
    SplitDouble => (Pure, Fixed(1));
    /// `(vector of four)`: a `uint` of bytes.
    Pack4x8(_mode: PackMode) => (Pure, Fixed(1));
    /// `(uint)`: four lanes, extended by the sign of the result's type.
    Unpack4x8 => (Pure, Fixed(1));
    /// `(uint, uint, sum)`: `dot4add_i8packed` or `dot4add_u8packed`, by the sign of the result's type.
    Dot4Add => (Pure, Fixed(3));
    /// `(half2, half2, float)`.
    Dot2Add => (Pure, Fixed(3));
    /// `(reference, source, sum)`: the masked sum of absolute differences of the bytes of two `uint`s.
    Msad => (Pure, Same(3));

    // Memory. Indices are 32-bit integers of either sign.

    /// A pointer to new memory, undefined each time that this runs.
    Variable => (Declare, Fixed(0));
    /// `(pointer, index)`: a pointer to a lane, row, element or field. A field's index is a constant.
    Access => (Pure, Fixed(2));
    /// `(handle, index)`: a pointer into a resource. That is to the struct of a cbuffer or tbuffer (the index is
    /// absent), an element of a structured buffer, a scalar or vector other than `bool` at a byte offset of a raw
    /// buffer, or, for atomics only, the scalar texel at a coordinate.
    Element => (Pure, Fixed(2));
    /// `(pointer)`. A load from a resource global gives its handle.
    Load => (Read, Fixed(1));
    /// `(pointer, value)`.
    Store => (Write, Fixed(2));
    /// `(pointer, value)`: gives the value before.
    Atomic(_operation: Atomic) => (Write, Fixed(2));
    /// `(pointer, expected, value)`: gives the value before. Floats compare by their bits.
    CompareExchange => (Write, Fixed(3));
    Barrier(_mode: Barrier) => (Write, Fixed(0));
    /// `(memory flags or handle, semantic flags)`: shader model 6.8's `Barrier`, with constant flags.
    ScopedBarrier => (Write, Fixed(2)), Inspects(1);

    // Resources. A texel has the type of the resource's element.

    /// `(index)`: a handle from `ResourceDescriptorHeap` or `SamplerDescriptorHeap`. Vulkan binds the one that is named,
    /// and Direct3D goes by the handle's type.
    HeapHandle(_coherence: Coherence, _names_samplers: bool) => (Pure, Fixed(1)), Inspects(0);
    /// [`TextureOperands`]: a texel, or a `float` if it compares.
    Sample(lod: Lod) => { (if matches!(lod, Lod::Implicit | Lod::Bias) { Derivative } else { Read }, Fixed(8)) }, Inspects(TextureOperands::OFFSET);
    /// [`TextureOperands`]: one channel of four texels.
    Gather(_channel: u8) => (Read, Fixed(8));
    /// [`TextureOperands`]: the bits of four texels.
    GatherRaw => (Read, Fixed(8));
    /// [`TextureOperands`]: a texel of a texture, typed buffer or subpass input.
    Fetch => (Read, Fixed(8)), Inspects(TextureOperands::OFFSET);
    /// [`TextureOperands`]: a `float`.
    QueryLod(_clamped: bool) => (Derivative, Fixed(8));
    /// [`TextureOperands`] of the sampled texture, then the feedback texture.
    WriteFeedback(_lod: Lod) => (Write, Fixed(9));
    /// `(handle, coordinate, texel, sample or absent)`.
    StoreTexel => (Write, Fixed(4));
    /// `(x)`: the `uint` status of x, which is a sample, gather or fetch, or a pointer into a buffer.
    Status => (Convergent, Fixed(1));
    /// `(status)`: `CheckAccessFullyMapped`.
    IsMapped => (Pure, Fixed(1));
    /// `(handle, mip level or absent)`: the `uint` extents and layers of a texture, the elements of a typed or
    /// structured buffer, or the bytes of a raw one.
    Size => (Pure, Fixed(2));
    MipLevels => (Pure, Fixed(1));
    /// `(handle)`, which is absent for the render target.
    SampleCount => (Pure, Fixed(1));
    /// `(handle, index)`: a `float2`. The handle is absent for the render target.
    SamplePosition => (Pure, Fixed(2));
    /// `(handle)`: adds one and gives the count before, or subtracts one and gives the count after.
    UpdateCounter(_step: i8) => (Write, Fixed(1));

    // Pixels.

    Derivative(_axis: Axis, _granularity: Granularity) => (Derivative, Same(1));
    /// `(x, place)`. The front end gives the value of an input; the optimiser makes x a pointer to it.
    Interpolate(_at: InterpolateAt) => (Derivative, Fixed(2)), EntryOnly;
    /// `(condition)`: makes the lane a helper, which runs on.
    Discard => (Write, Fixed(1));
    IsHelperLane => (Convergent, Fixed(0));

    // Waves. Masks are `uint4`s, and prefixes leave out the lane itself.

    WaveLaneIndex => (Convergent, Fixed(0)), Wave;
    WaveLaneCount => (Pure, Fixed(0)), Wave;
    WaveIsFirstLane => (Convergent, Fixed(0)), Wave;
    WaveAnyTrue => (Convergent, Fixed(1)), Wave;
    WaveAllTrue => (Convergent, Fixed(1)), Wave;
    WaveAllEqual => (Convergent, Lanes(1)), Wave;
    WaveBallot => (Convergent, Fixed(1)), Wave;
    WaveCountBits => (Convergent, Fixed(1)), Wave;
    WavePrefixCountBits => (Convergent, Fixed(1)), Wave;
    /// `(x, lane)`.
    WaveReadLaneAt => (Convergent, FirstLanes(2)), Wave;
    WaveReadLaneFirst => (Convergent, Same(1)), Wave;
    WaveReduce(_reduction: Reduction) => (Convergent, Same(1)), Wave;
    WavePrefix(_reduction: Reduction) => (Convergent, Same(1)), Wave;
    /// `(scalar)`: a mask.
    WaveMatch => (Convergent, Fixed(1)), Wave;
    /// `(x, mask)`.
    WaveMultiPrefix(_reduction: Reduction) => (Convergent, FirstLanes(2)), Wave;
    /// `(bool, mask)`.
    WaveMultiPrefixCountBits => (Convergent, Fixed(2)), Wave;
    /// `(x, lane)`.
    QuadReadLaneAt => (Convergent, FirstLanes(2)), Wave;
    QuadSwap(_direction: QuadDirection) => (Convergent, Same(1)), Wave;
    QuadAny => (Convergent, Fixed(1)), Wave;
    QuadAll => (Convergent, Fixed(1)), Wave;

    // Geometry and meshes.

    /// Emits the stream's outputs as last stored, and leaves them undefined.
    EmitVertex(_stream: u8) => (Write, Fixed(0));
    CutStream(_stream: u8) => (Write, Fixed(0));
    /// `(vertices, primitives)`.
    SetMeshOutputCounts => (Write, Fixed(2)), EntryOnly;
    /// `(x, y, z, pointer to the payload)`.
    DispatchMesh => (Write, Fixed(4)), EntryOnly;

    // Rays. A ray is four operands: origin, least t, direction, greatest t.

    /// `(scene, flags, mask, hit group offset, hit group stride, miss index, ray…, pointer to the payload)`.
    TraceRay => (Write, Fixed(11));
    /// `(index, pointer to the parameter)`.
    CallShader => (Write, Fixed(2));
    /// `(t, kind, pointer to the attributes)`: whether the hit was accepted.
    ReportHit => (Write, Fixed(3));
    IgnoreHit => (Terminator, Fixed(0)), EntryOnly;
    AcceptHitAndEndSearch => (Terminator, Fixed(0)), EntryOnly;
    RayValue(value: RayValue) => { (if value == RayValue::T { Convergent } else { Pure }, Fixed(0)) };
    /// A handle to a new ray query.
    NewQuery => (Declare, Fixed(0));
    /// `(query, scene, flags, mask, ray…)`.
    QueryTrace => (Write, Fixed(8));
    QueryProceed => (Write, Fixed(1));
    QueryAbort => (Write, Fixed(1));
    QueryCommitTriangle => (Write, Fixed(1));
    /// `(query, t)`.
    QueryCommitProcedural => (Write, Fixed(2));
    QueryValue(_value: RayValue, _hit: Hit) => (Read, Fixed(1));
    HitObject(op: HitOp) => { op.row() };

    // Debugging.

    /// `(arguments…, words of the format…)`: `printf`. Text is UTF-8, padded with zeros to whole `uint`s.
    Print(_arguments: u16) => (Write, Variadic);
    /// `(condition, the numbers that it compares…)`: the run fails unless every component of the condition is true.
    Assert => (Write, Variadic);

    Dxil(op: DxilOp) => { op.row() };
    Spirv(op: SpirvOp) => { op.row() };
}

impl Op {
    #[inline(always)]
    pub fn effect(self) -> Effect {
        self.summary().effect.unwrap_or_else(|| self.row().0)
    }

    #[inline]
    pub fn shape(self) -> Shape {
        self.row().1
    }

    /// Whether it is arithmetic: pure, and lane by lane in every operand.
    #[inline(always)]
    pub fn is_lanewise(self) -> bool {
        self.summary().is_lanewise
    }

    /// Whether it is part of a region, or what is left of one. The builder has methods of its own for those.
    #[inline(always)]
    pub fn is_structural(self) -> bool {
        use Op::*;
        matches!(
            self,
            Open(_) | Else(_) | Case(_) | End(_) | Result(_) | Parameter(_) | Exit(_) | Repeat(_) | Nop | Alias
        )
    }

    /// The region that a bracket, an exit or a `Repeat` names.
    pub(crate) fn region_mut(&mut self) -> Option<&mut RegionId> {
        use Op::*;
        let (Open(region) | Else(region) | Case(region) | End(region) | Exit(region) | Repeat(region)) = self else {
            return None;
        };
        Some(region)
    }

    /// Whether it is one of HLSL's `Wave…` and `Quad…` intrinsics.
    pub fn is_wave_operation(self) -> bool {
        self.property() == Some(Property::Wave)
    }

    #[inline]
    pub fn is_commutative(self) -> bool {
        matches!(self.property(), Some(Property::Commutative))
    }
}
