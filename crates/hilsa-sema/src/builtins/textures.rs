//! The methods of textures, typed buffers and subpass inputs.

use hilsa_base::{ShaderModel, Stage, error};

use hilsa_ir::{Builder, Lod, Op, TextureOperands, Type, Value};

use super::call::Call;
use super::receivers::*;
use super::row::Action::{self, Expand, Whole};
use super::row::{Builtin, Rows, method, rows};
use super::signature::*;
use super::texels::{fetch, from_texel, stored};
use crate::types::Scalar::{self, Float, Int, Uint};

const SAMPLER: Slot = input("sampler", Pattern::Object(ObjectPattern::Sampler));
const COMPARISON_SAMPLER: Slot = input("sampler", Pattern::Object(ObjectPattern::ComparisonSampler));
const ANY_SAMPLER: Slot = input("sampler", Pattern::Object(ObjectPattern::AnySampler));
const SOURCE: Slot = input("texture", Pattern::Object(ObjectPattern::SampledTexture));
const AT: Slot = input("location", sized(Float, Length::Coordinate));
const AT_TEXEL: Slot = input("location", sized(Int, Length::Coordinate));
const AT_LEVEL: Slot = input("location", sized(Int, Length::CoordinateAndLevel));
const OFFSET: Slot = input("offset", sized(Int, Length::Offset)).optional();
const OFFSETS: [Slot; 4] = [corner("offset1"), corner("offset2"), corner("offset3"), corner("offset4")];
const REFERENCE: Slot = input("reference", FLOAT);
const BIAS: Slot = input("bias", FLOAT);
const LEVEL: Slot = input("level", FLOAT);
const DDX: Slot = input("ddx", sized(Float, Length::Dimensions));
const DDY: Slot = input("ddy", sized(Float, Length::Dimensions));
const CLAMP: Slot = input("clamp", FLOAT).optional();
const SAMPLE: Slot = input("sample", INT);
const MIP: Slot = input("level", UINT);
const EXTENTS: [Slot; 3] = [extent("width", 0), extent("height", 1), extent("depth", 2)];
const LEVELS: Slot = output("levels", UINT);
const SAMPLES: Slot = output("samples", UINT);

const fn corner(name: &'static str) -> Slot {
    input(name, vector(Int, 2))
}

/// An output of `GetDimensions`. For an array, the axis after the texture's own is the number of layers.
const fn extent(name: &'static str, axis: u8) -> Slot {
    output(name, sized(Uint, Length::Extent(axis)))
}

const TEXEL: Pattern = Pattern::Contents;
/// One channel of each of the four texels that bilinear filtering would read.
const FOUR: Pattern = Pattern::Numeric(Element::Texel, Form::Vector(4));
const GATHER: Signature = returns(FOUR, &[SAMPLER, AT, OFFSET, STATUS]);
const GATHER_WITH_OFFSETS: Signature =
    returns(FOUR, &[SAMPLER, AT, OFFSETS[0], OFFSETS[1], OFFSETS[2], OFFSETS[3], STATUS]);
const COMPARE: Signature = returns(FOUR, &[COMPARISON_SAMPLER, AT, REFERENCE, OFFSET, STATUS]);
const COMPARE_WITH_OFFSETS: Signature =
    returns(FOUR, &[COMPARISON_SAMPLER, AT, REFERENCE, OFFSETS[0], OFFSETS[1], OFFSETS[2], OFFSETS[3], STATUS]);
const LOD: Signature = returns(FLOAT, &[ANY_SAMPLER, input("location", sized(Float, Length::Dimensions))]);

const IMPLICIT: Action = Expand(|b, call| sample(b, call, Lod::Implicit));
const BIASED: Action = Expand(|b, call| sample(b, call, Lod::Bias));
const AT_GIVEN_LEVEL: Action = Expand(|b, call| sample(b, call, Lod::Level));
const BY_GRADIENT: Action = Expand(|b, call| sample(b, call, Lod::Gradient));
const RED: Action = Expand(|b, call| gather(b, call, Op::Gather(0)));
const GREEN: Action = Expand(|b, call| gather(b, call, Op::Gather(1)));
const BLUE: Action = Expand(|b, call| gather(b, call, Op::Gather(2)));
const ALPHA: Action = Expand(|b, call| gather(b, call, Op::Gather(3)));

const fn sampling(name: &'static str, slots: &'static [Slot], action: Action) -> Builtin {
    method(SAMPLED, name, returns(TEXEL, slots), action).requiring(|name, settings, texel, _| match texel {
        Scalar::Double | Scalar::Bool => Err(error::unfilterable_texels(name)),
        _ if !texel.is_float() && settings.model < ShaderModel(7) => Err(error::integer_sampling(name)),
        _ => Ok(()),
    })
}

const fn comparing(name: &'static str, slots: &'static [Slot], action: Action) -> Builtin {
    method(COMPARED, name, returns(FLOAT, slots), action).requiring(|name, _, texel, _| {
        if texel.is_float() && texel != Scalar::Double { Ok(()) } else { Err(error::incomparable_texels(name)) }
    })
}

const fn feedback(name: &'static str, slots: &'static [Slot]) -> Builtin {
    method(FEEDBACK, name, returns(VOID, slots), Expand(write_feedback)).since(5)
}

const fn get_dimensions(receiver: Receiver, slots: &'static [Slot]) -> Builtin {
    method(receiver, "GetDimensions", returns(VOID, slots), Expand(dimensions))
}

pub(super) const METHODS: Rows = rows![
    /// Filters the texture at a location, at the mip level that the location's derivatives call for.
    sampling("Sample", &[SAMPLER, AT, OFFSET, CLAMP, STATUS], IMPLICIT).with_derivatives(),
    /// Filters the texture at a location and a given mip level, so it needs no derivatives.
    sampling("SampleLevel", &[SAMPLER, AT, LEVEL, OFFSET, STATUS], AT_GIVEN_LEVEL),
    /// Filters the texture at a location, with a bias added to the mip level that derivatives call for.
    sampling("SampleBias", &[SAMPLER, AT, BIAS, OFFSET, CLAMP, STATUS], BIASED).with_derivatives(),
    /// Filters the texture at a location, at the mip level that the given gradients call for.
    sampling("SampleGrad", &[SAMPLER, AT, DDX, DDY, OFFSET, CLAMP, STATUS], BY_GRADIENT),
    /// Compares the texels around a location with a reference, and filters the results.
    comparing("SampleCmp", &[COMPARISON_SAMPLER, AT, REFERENCE, OFFSET, CLAMP, STATUS], IMPLICIT).with_derivatives(),
    /// Compares the texels of the first mip level with a reference, and filters the results.
    comparing("SampleCmpLevelZero", &[COMPARISON_SAMPLER, AT, REFERENCE, OFFSET, STATUS], AT_GIVEN_LEVEL),
    /// Compares the texels of a given mip level with a reference, and filters the results.
    comparing("SampleCmpLevel", &[COMPARISON_SAMPLER, AT, REFERENCE, LEVEL, OFFSET, STATUS], AT_GIVEN_LEVEL).since(7),
    /// Compares texels with a reference and filters the results, with a bias added to the mip level.
    comparing("SampleCmpBias", &[COMPARISON_SAMPLER, AT, REFERENCE, BIAS, OFFSET, CLAMP, STATUS], BIASED)
        .with_derivatives()
        .since(8),
    /// Compares texels with a reference and filters the results, at the mip level of the given gradients.
    comparing("SampleCmpGrad", &[COMPARISON_SAMPLER, AT, REFERENCE, DDX, DDY, OFFSET, CLAMP, STATUS], BY_GRADIENT)
        .since(8),
    /// Reads one texel with no filtering; the location's last component is the mip level.
    method(MIPMAPPED, "Load", returns(TEXEL, &[AT_LEVEL, OFFSET, STATUS]), Expand(load_from_level)),
    /// Reads one texel or element with no filtering.
    method(SINGLE_LEVEL, "Load", returns(TEXEL, &[AT_TEXEL, STATUS]), Expand(load)),
    /// Reads one sample of a texel.
    method(MULTISAMPLED, "Load", returns(TEXEL, &[AT_TEXEL, SAMPLE, OFFSET, STATUS]), Expand(load)),
    /// The red channel of the four texels that bilinear filtering would read.
    method(GATHERED, "Gather", GATHER, RED),
    /// The red channel of the four texels around a location, or of four at offsets from it.
    method(GATHERED, "GatherRed", GATHER, RED),
    method(PLANAR, "GatherRed", GATHER_WITH_OFFSETS, RED),
    /// The green channel of the four texels around a location, or of four at offsets from it.
    method(GATHERED, "GatherGreen", GATHER, GREEN),
    method(PLANAR, "GatherGreen", GATHER_WITH_OFFSETS, GREEN),
    /// The blue channel of the four texels around a location, or of four at offsets from it.
    method(GATHERED, "GatherBlue", GATHER, BLUE),
    method(PLANAR, "GatherBlue", GATHER_WITH_OFFSETS, BLUE),
    /// The alpha channel of the four texels around a location, or of four at offsets from it.
    method(GATHERED, "GatherAlpha", GATHER, ALPHA),
    method(PLANAR, "GatherAlpha", GATHER_WITH_OFFSETS, ALPHA),
    /// Compares with a reference each of the four texels that bilinear filtering would read.
    method(GATHERED, "GatherCmp", COMPARE, RED),
    /// Compares the red channel of each of four texels with a reference.
    method(GATHERED, "GatherCmpRed", COMPARE, RED),
    method(PLANAR, "GatherCmpRed", COMPARE_WITH_OFFSETS, RED),
    /// Compares the green channel of each of four texels with a reference.
    method(GATHERED, "GatherCmpGreen", COMPARE, GREEN),
    method(PLANAR, "GatherCmpGreen", COMPARE_WITH_OFFSETS, GREEN),
    /// Compares the blue channel of each of four texels with a reference.
    method(GATHERED, "GatherCmpBlue", COMPARE, BLUE),
    method(PLANAR, "GatherCmpBlue", COMPARE_WITH_OFFSETS, BLUE),
    /// Compares the alpha channel of each of four texels with a reference.
    method(GATHERED, "GatherCmpAlpha", COMPARE, ALPHA),
    method(PLANAR, "GatherCmpAlpha", COMPARE_WITH_OFFSETS, ALPHA),
    /// The unconverted bits of the four texels that bilinear filtering would read.
    method(PLANAR, "GatherRaw", GATHER, Expand(|b, call| gather(b, call, Op::GatherRaw))).since(7),
    /// Gives the texture's size in texels, and then the number of layers of an array.
    get_dimensions(SINGLE_SAMPLE, &EXTENTS),
    /// Gives the size of one mip level, the number of layers of an array, and the number of levels.
    get_dimensions(SAMPLED, &[MIP, EXTENTS[0], EXTENTS[1], EXTENTS[2], LEVELS]),
    /// Gives the texture's size, the number of layers of an array, and the number of samples.
    get_dimensions(MULTISAMPLED, &[EXTENTS[0], EXTENTS[1], EXTENTS[2], SAMPLES]),
    /// Where one of a texel's samples lies, from its centre.
    method(MULTISAMPLED, "GetSamplePosition", returns(vector(Float, 2), &[SAMPLE]), Whole(Op::SamplePosition)),
    /// The mip level that sampling at a location would use.
    method(SAMPLED, "CalculateLevelOfDetail", LOD, Expand(|b, call| level_of_detail(b, call, true))).with_derivatives(),
    /// The mip level that a location's derivatives call for, whether or not the texture has it.
    method(SAMPLED, "CalculateLevelOfDetailUnclamped", LOD, Expand(|b, call| level_of_detail(b, call, false)))
        .with_derivatives(),
    /// Records which parts of a texture `Sample` would read.
    feedback("WriteSamplerFeedback", &[SOURCE, SAMPLER, AT, CLAMP]).only(Stage::Pixel),
    /// Records which parts of a texture `SampleBias` would read.
    feedback("WriteSamplerFeedbackBias", &[SOURCE, SAMPLER, AT, BIAS, CLAMP]).only(Stage::Pixel),
    /// Records which parts of a texture `SampleLevel` would read.
    feedback("WriteSamplerFeedbackLevel", &[SOURCE, SAMPLER, AT, LEVEL]),
    /// Records which parts of a texture `SampleGrad` would read.
    feedback("WriteSamplerFeedbackGrad", &[SOURCE, SAMPLER, AT, DDX, DDY, CLAMP]),
    /// Reads the input attachment at this pixel.
    method(SUBPASS, "SubpassLoad", returns(TEXEL, &[]), Expand(load_subpass)).only(Stage::Pixel),
    /// Reads one sample of the input attachment at this pixel.
    method(SUBPASS_MS, "SubpassLoad", returns(TEXEL, &[SAMPLE]), Expand(load_subpass)).only(Stage::Pixel),
];

fn operands(call: &Call) -> TextureOperands {
    TextureOperands {
        texture: call.find(SOURCE).unwrap_or(call.object),
        sampler: call.get(SAMPLER),
        coordinate: call.get(AT),
        offset: call.get(OFFSET),
        compare: call.get(REFERENCE),
        level: [LEVEL, BIAS, DDX, SAMPLE].into_iter().find_map(|slot| call.find(slot)).unwrap_or(Value::ABSENT),
        gradient_y: call.get(DDY),
        clamp: call.get(CLAMP),
    }
}

/// Writes the call's status, and converts `texel` to the type of its result.
fn finish(builder: &mut Builder, call: &Call, texel: Value) -> Value {
    call.write_status(builder, texel);
    from_texel(builder, texel, call.result)
}

fn sample(builder: &mut Builder, call: &Call, lod: Lod) -> Value {
    let mut operands = operands(call);
    if lod == Lod::Level && operands.level == Value::ABSENT {
        operands.level = builder.context.number(Type::F32, 0.0);
    }
    let texel = builder.resource(call.object).element;
    let compares = operands.compare != Value::ABSENT;
    let sampled = builder.emit(Op::Sample(lod), if compares { Type::F32 } else { texel }, &operands.to_array());
    finish(builder, call, sampled)
}

fn load(builder: &mut Builder, call: &Call) -> Value {
    let texel = fetch(builder, operands(call));
    finish(builder, call, texel)
}

fn load_from_level(builder: &mut Builder, call: &Call) -> Value {
    let last = builder.ty(call[0]).lanes() - 1;
    let (coordinate, level) = (builder.swizzle(call[0], 0..last), builder.extract(call[0], last.into()));
    let texel = fetch(builder, TextureOperands { coordinate, level, ..operands(call) });
    finish(builder, call, texel)
}

/// A subpass input is read at the current pixel, which SPIR-V writes as the coordinate (0, 0).
fn load_subpass(builder: &mut Builder, call: &Call) -> Value {
    let coordinate = builder.context.zero(Type::vector(hilsa_ir::Scalar::I32, 2));
    let texel = fetch(builder, TextureOperands { coordinate, ..operands(call) });
    finish(builder, call, texel)
}

/// With four offsets, each component comes from a gather of its own.
fn gather(builder: &mut Builder, call: &Call, op: Op) -> Value {
    let (operands, ty) = (operands(call), call.result.with_scalar(stored(call.result.scalar())));
    if call.find(OFFSETS[0]).is_none() {
        let texels = builder.emit(op, ty, &operands.to_array());
        return finish(builder, call, texels);
    }
    let gathers =
        OFFSETS.map(|slot| builder.emit(op, ty, &TextureOperands { offset: call.get(slot), ..operands }.to_array()));
    call.write_status(builder, gathers[0]);
    let texels = builder.build(ty, |builder, lane| builder.extract(gathers[lane as usize], lane));
    from_texel(builder, texels, call.result)
}

fn dimensions(builder: &mut Builder, call: &Call) -> Value {
    let (texture, kind) = (call.object, builder.resource(call.object).kind);
    let first_level = if SAMPLED.includes(kind) { builder.context.uint(0) } else { Value::ABSENT };
    let ty = Type::vector(hilsa_ir::Scalar::U32, kind.shape.extents().into());
    let size = builder.emit(Op::Size, ty, &[texture, call.find(MIP).unwrap_or(first_level)]);
    for (axis, slot) in (0..).zip(EXTENTS) {
        call.write(builder, slot, |builder| builder.extract(size, axis));
    }
    call.write(builder, LEVELS, |builder| builder.emit(Op::MipLevels, Type::U32, &[texture]));
    call.write(builder, SAMPLES, |builder| builder.emit(Op::SampleCount, Type::U32, &[texture]));
    Value::ABSENT
}

fn level_of_detail(builder: &mut Builder, call: &Call, is_clamped: bool) -> Value {
    builder.emit(Op::QueryLod(is_clamped), Type::F32, &operands(call).to_array())
}

fn write_feedback(builder: &mut Builder, call: &Call) -> Value {
    let mut explicit = [(LEVEL, Lod::Level), (BIAS, Lod::Bias), (DDX, Lod::Gradient)].into_iter();
    let lod = explicit.find(|&(slot, _)| call.find(slot).is_some()).map_or(Lod::Implicit, |(_, lod)| lod);
    builder.emit(Op::WriteFeedback(lod), Type::VOID, &[&operands(call).to_array()[..], &[call.object]].concat())
}
