//! The table of DXIL's operations, and calls to them.
//!
//! An operation is a call to `dx.op.<class>.<overload>` whose first argument is its number. A function is declared
//! at its first call, with the types of that call's arguments.

use hilsa_ir::Value;
use smallvec::SmallVec;

use super::Generator;
use crate::llvm::{self, Attachment, Attributes, Operation, Type, TypeKind};

#[derive(Clone, Copy)]
pub struct Opcode {
    number: u16,
    /// The number of the first operation that shares its functions.
    class: u16,
    name: &'static str,
    attributes: Attributes,
    overloads: &'static [Type],
}

const PURE: Attributes = Attributes::READ_NONE;
const READS: Attributes = Attributes::READ_ONLY;
const WRITES: Attributes = Attributes::empty();
const BARRIER: Attributes = Attributes::NO_DUPLICATE;
const ENDS: Attributes = Attributes::NO_RETURN;

const NONE: &[Type] = &[Type::VOID];
const BOOL: &[Type] = &[Type::I1];
const I32: &[Type] = &[Type::I32];
const F32: &[Type] = &[Type::FLOAT];
const F64: &[Type] = &[Type::DOUBLE];
const FLOATS: &[Type] = &[Type::FLOAT, Type::HALF, Type::DOUBLE];
const NARROW_FLOATS: &[Type] = &[Type::FLOAT, Type::HALF];
const INTEGERS: &[Type] = &[Type::I32, Type::I16, Type::I64];
const NARROW_INTEGERS: &[Type] = &[Type::I32, Type::I16];
const WIDE_INTEGERS: &[Type] = &[Type::I32, Type::I64];
const NARROW: &[Type] = &[Type::FLOAT, Type::I32, Type::HALF, Type::I16];
const NUMBERS: &[Type] = &[Type::FLOAT, Type::I32, Type::HALF, Type::I16, Type::DOUBLE, Type::I64];
const SCALARS: &[Type] = &[Type::FLOAT, Type::I32, Type::HALF, Type::I16, Type::DOUBLE, Type::I64, Type::I1];
/// Any struct, or pointer to one.
const STRUCTS: &[Type] = &[];

macro_rules! table {
    ($($class:literal $attributes:ident { $($overloads:ident: $($name:ident $number:literal),+);+ })*) => {
        $(table!(@class $class $attributes [$($($number),+),+][0]; $($($overloads $name $number)+)+);)*
    };
    (@class $class:literal $attributes:ident $first:expr; $($overloads:ident $name:ident $number:literal)+) => {
        $(pub const $name: Opcode =
            Opcode { number: $number, class: $first, name: $class, attributes: $attributes, overloads: $overloads };)+
    };
}

table! {
    "unary" PURE {
        FLOATS: ABS 6, SATURATE 7;
        NARROW_FLOATS: COS 12, SIN 13, TAN 14, ACOS 15, ASIN 16, ATAN 17, COSH 18, SINH 19, TANH 20, EXP2 21, FRAC 22,
            LOG2 23, SQRT 24, RSQRT 25, ROUND 26, FLOOR 27, CEIL 28, TRUNC 29,
            DERIVATIVE_COARSE_X 83, DERIVATIVE_COARSE_Y 84, DERIVATIVE_FINE_X 85, DERIVATIVE_FINE_Y 86;
        INTEGERS: REVERSE_BITS 30
    }
    "isSpecialFloat" PURE { NARROW_FLOATS: IS_NAN 8, IS_INFINITE 9, IS_FINITE 10, IS_NORMAL 11 }
    "unaryBits" PURE { INTEGERS: COUNT_BITS 31, FIRST_BIT_LOW 32, FIRST_BIT_HIGH 33, FIRST_BIT_SIGNED_HIGH 34 }
    "binary" PURE { FLOATS: FMAX 35, FMIN 36; INTEGERS: IMAX 37, IMIN 38, UMAX 39, UMIN 40 }
    "tertiary" PURE { FLOATS: FMAD 46; F64: FMA 47; INTEGERS: IMAD 48, UMAD 49; I32: MSAD 50 }
    "dot2" PURE { NARROW_FLOATS: DOT2 54 }
    "dot3" PURE { NARROW_FLOATS: DOT3 55 }
    "dot4" PURE { NARROW_FLOATS: DOT4 56 }
    "makeDouble" PURE { F64: MAKE_DOUBLE 101 }
    "splitDouble" PURE { F64: SPLIT_DOUBLE 102 }
    "legacyF32ToF16" PURE { NONE: PACK_HALF 130 }
    "legacyF16ToF32" PURE { NONE: UNPACK_HALF 131 }
    "dot2AddHalf" PURE { F32: DOT2_ADD 162 }
    "dot4AddPacked" PURE { I32: DOT4_ADD_SIGNED 163, DOT4_ADD_UNSIGNED 164 }
    "unpack4x8" PURE { NARROW_INTEGERS: UNPACK_4X8 219 }
    "pack4x8" PURE { NARROW_INTEGERS: PACK_4X8 220 }

    "createHandle" READS { NONE: CREATE_HANDLE 57 }
    "createHandleForLib" READS { STRUCTS: CREATE_HANDLE_FOR_LIBRARY 160 }
    "annotateHandle" PURE { NONE: ANNOTATE_HANDLE 216 }
    "createHandleFromBinding" PURE { NONE: CREATE_HANDLE_FROM_BINDING 217 }
    "createHandleFromHeap" PURE { NONE: CREATE_HANDLE_FROM_HEAP 218 }

    "cbufferLoadLegacy" READS { NUMBERS: CONSTANT_ROW 59 }
    "bufferLoad" READS { NARROW: BUFFER_LOAD 68 }
    "bufferStore" WRITES { NARROW: BUFFER_STORE 69 }
    "bufferUpdateCounter" WRITES { NONE: UPDATE_COUNTER 70 }
    "atomicBinOp" WRITES { WIDE_INTEGERS: ATOMIC 78 }
    "atomicCompareExchange" WRITES { WIDE_INTEGERS: COMPARE_EXCHANGE 79 }
    "rawBufferLoad" READS { NUMBERS: RAW_BUFFER_LOAD 139 }
    "rawBufferStore" WRITES { NUMBERS: RAW_BUFFER_STORE 140 }
    "barrier" BARRIER { NONE: BARRIER_BY_MODE 80 }
    "barrierByMemoryType" BARRIER { NONE: BARRIER_BY_MEMORY 244 }
    "barrierByMemoryHandle" BARRIER { NONE: BARRIER_BY_HANDLE 245 }

    "sample" READS { NARROW: SAMPLE 60 }
    "sampleBias" READS { NARROW: SAMPLE_BIAS 61 }
    "sampleLevel" READS { NARROW: SAMPLE_LEVEL 62 }
    "sampleGrad" READS { NARROW: SAMPLE_GRADIENT 63 }
    "sampleCmp" READS { NARROW_FLOATS: COMPARE 64 }
    "sampleCmpLevelZero" READS { NARROW_FLOATS: COMPARE_LEVEL_ZERO 65 }
    "sampleCmpLevel" READS { NARROW_FLOATS: COMPARE_LEVEL 224 }
    "sampleCmpGrad" READS { NARROW_FLOATS: COMPARE_GRADIENT 254 }
    "sampleCmpBias" READS { NARROW_FLOATS: COMPARE_BIAS 255 }
    "textureLoad" READS { NARROW: TEXTURE_LOAD 66 }
    "textureStore" WRITES { NARROW: TEXTURE_STORE 67 }
    "textureStoreSample" WRITES { NARROW: TEXTURE_STORE_SAMPLE 225 }
    "checkAccessFullyMapped" READS { I32: IS_MAPPED 71 }
    "getDimensions" READS { NONE: DIMENSIONS 72 }
    "textureGather" READS { NARROW: GATHER 73 }
    "textureGatherCmp" READS { NARROW: GATHER_COMPARE 74 }
    "textureGatherRaw" READS { INTEGERS: GATHER_RAW 223 }
    "texture2DMSGetSamplePosition" READS { NONE: SAMPLE_POSITION 75 }
    "renderTargetGetSamplePosition" READS { NONE: TARGET_SAMPLE_POSITION 76 }
    "renderTargetGetSampleCount" READS { NONE: TARGET_SAMPLE_COUNT 77 }
    "calculateLOD" READS { F32: QUERY_LOD 81 }
    "writeSamplerFeedback" WRITES { NONE: FEEDBACK 174 }
    "writeSamplerFeedbackBias" WRITES { NONE: FEEDBACK_BIAS 175 }
    "writeSamplerFeedbackLevel" WRITES { NONE: FEEDBACK_LEVEL 176 }
    "writeSamplerFeedbackGrad" WRITES { NONE: FEEDBACK_GRADIENT 177 }

    "loadInput" PURE { NARROW: LOAD_INPUT 4 }
    "storeOutput" WRITES { NARROW: STORE_OUTPUT 5 }
    "discard" WRITES { NONE: DISCARD 82 }
    "evalSnapped" PURE { NARROW_FLOATS: EVALUATE_AT_OFFSET 87 }
    "evalSampleIndex" PURE { NARROW_FLOATS: EVALUATE_AT_SAMPLE 88 }
    "evalCentroid" PURE { NARROW_FLOATS: EVALUATE_AT_CENTROID 89 }
    "attributeAtVertex" PURE { NARROW: EVALUATE_AT_VERTEX 137 }
    "sampleIndex" PURE { I32: SAMPLE_INDEX 90 }
    "coverage" PURE { I32: COVERAGE 91 }
    "innerCoverage" PURE { I32: INNER_COVERAGE 92 }
    "isHelperLane" READS { BOOL: IS_HELPER_LANE 221 }
    "threadId" PURE { I32: THREAD_ID 93 }
    "groupId" PURE { I32: GROUP_ID 94 }
    "threadIdInGroup" PURE { I32: THREAD_ID_IN_GROUP 95 }
    "flattenedThreadIdInGroup" PURE { I32: GROUP_INDEX 96 }
    "emitStream" WRITES { NONE: EMIT_VERTEX 97 }
    "cutStream" WRITES { NONE: CUT_STREAM 98 }
    "gsInstanceID" PURE { I32: GEOMETRY_INSTANCE 100 }
    "loadOutputControlPoint" PURE { NARROW: LOAD_OUTPUT_CONTROL_POINT 103 }
    "loadPatchConstant" PURE { NARROW: LOAD_PATCH_CONSTANT 104 }
    "domainLocation" PURE { F32: DOMAIN_LOCATION 105 }
    "storePatchConstant" WRITES { NARROW: STORE_PATCH_CONSTANT 106 }
    "outputControlPointID" PURE { I32: OUTPUT_CONTROL_POINT_ID 107 }
    "primitiveID" PURE { I32: PRIMITIVE_ID 108 }
    "viewID" PURE { I32: VIEW_ID 138 }
    "startVertexLocation" PURE { I32: START_VERTEX 256 }
    "startInstanceLocation" PURE { I32: START_INSTANCE 257 }
    "setMeshOutputCounts" WRITES { NONE: SET_MESH_OUTPUT_COUNTS 168 }
    "emitIndices" WRITES { NONE: STORE_INDICES 169 }
    "getMeshPayload" READS { STRUCTS: MESH_PAYLOAD 170 }
    "storeVertexOutput" WRITES { NARROW: STORE_VERTEX_OUTPUT 171 }
    "storePrimitiveOutput" WRITES { NARROW: STORE_PRIMITIVE_OUTPUT 172 }
    "dispatchMesh" WRITES { STRUCTS: DISPATCH_MESH 173 }

    "waveIsFirstLane" WRITES { NONE: WAVE_IS_FIRST_LANE 110 }
    "waveGetLaneIndex" READS { NONE: WAVE_LANE_INDEX 111 }
    "waveGetLaneCount" PURE { NONE: WAVE_LANE_COUNT 112 }
    "waveAnyTrue" WRITES { NONE: WAVE_ANY_TRUE 113 }
    "waveAllTrue" WRITES { NONE: WAVE_ALL_TRUE 114 }
    "waveActiveAllEqual" WRITES { SCALARS: WAVE_ALL_EQUAL 115 }
    "waveActiveBallot" WRITES { NONE: WAVE_BALLOT 116 }
    "waveReadLaneAt" WRITES { SCALARS: WAVE_READ_LANE_AT 117 }
    "waveReadLaneFirst" WRITES { SCALARS: WAVE_READ_LANE_FIRST 118 }
    "waveActiveOp" WRITES { SCALARS: WAVE_REDUCE 119 }
    "waveActiveBit" WRITES { INTEGERS: WAVE_REDUCE_BITS 120 }
    "wavePrefixOp" WRITES { NUMBERS: WAVE_PREFIX 121 }
    "quadReadLaneAt" WRITES { SCALARS: QUAD_READ_LANE_AT 122 }
    "quadOp" WRITES { NUMBERS: QUAD_SWAP 123 }
    "waveAllOp" WRITES { NONE: WAVE_COUNT_BITS 135 }
    "wavePrefixOp" WRITES { NONE: WAVE_PREFIX_COUNT_BITS 136 }
    "waveMatch" WRITES { NUMBERS: WAVE_MATCH 165 }
    "waveMultiPrefixOp" WRITES { NUMBERS: WAVE_MULTI_PREFIX 166 }
    "waveMultiPrefixBitCount" WRITES { NONE: WAVE_MULTI_PREFIX_COUNT_BITS 167 }
    "quadVote" WRITES { BOOL: QUAD_VOTE 222 }

    "instanceID" PURE { I32: INSTANCE_ID 141 }
    "instanceIndex" PURE { I32: INSTANCE_INDEX 142 }
    "hitKind" PURE { I32: HIT_KIND 143 }
    "rayFlags" PURE { I32: RAY_FLAGS 144 }
    "dispatchRaysIndex" PURE { I32: DISPATCH_INDEX 145 }
    "dispatchRaysDimensions" PURE { I32: DISPATCH_DIMENSIONS 146 }
    "worldRayOrigin" PURE { F32: WORLD_ORIGIN 147 }
    "worldRayDirection" PURE { F32: WORLD_DIRECTION 148 }
    "objectRayOrigin" PURE { F32: OBJECT_ORIGIN 149 }
    "objectRayDirection" PURE { F32: OBJECT_DIRECTION 150 }
    "objectToWorld" PURE { F32: OBJECT_TO_WORLD 151 }
    "worldToObject" PURE { F32: WORLD_TO_OBJECT 152 }
    "rayTMin" PURE { F32: RAY_T_MIN 153 }
    "rayTCurrent" READS { F32: RAY_T 154 }
    "ignoreHit" ENDS { NONE: IGNORE_HIT 155 }
    "acceptHitAndEndSearch" ENDS { NONE: ACCEPT_HIT 156 }
    "traceRay" WRITES { STRUCTS: TRACE_RAY 157 }
    "reportHit" WRITES { STRUCTS: REPORT_HIT 158 }
    "callShader" WRITES { STRUCTS: CALL_SHADER 159 }
    "primitiveIndex" PURE { I32: PRIMITIVE_INDEX 161 }
    "geometryIndex" PURE { I32: GEOMETRY_INDEX 213 }

    "allocateRayQuery" WRITES { NONE: NEW_QUERY 178 }
    "rayQuery_TraceRayInline" WRITES { NONE: QUERY_TRACE 179 }
    "rayQuery_Proceed" WRITES { BOOL: QUERY_PROCEED 180 }
    "rayQuery_Abort" WRITES { NONE: QUERY_ABORT 181 }
    "rayQuery_CommitNonOpaqueTriangleHit" WRITES { NONE: QUERY_COMMIT_TRIANGLE 182 }
    "rayQuery_CommitProceduralPrimitiveHit" WRITES { NONE: QUERY_COMMIT_PROCEDURAL 183 }
    "rayQuery_StateScalar" READS {
        I32: COMMITTED_STATUS 184, CANDIDATE_TYPE 185, QUERY_FLAGS 195,
            CANDIDATE_INSTANCE_INDEX 201, CANDIDATE_INSTANCE_ID 202, CANDIDATE_GEOMETRY 203, CANDIDATE_PRIMITIVE 204,
            COMMITTED_INSTANCE_INDEX 207, COMMITTED_INSTANCE_ID 208, COMMITTED_GEOMETRY 209, COMMITTED_PRIMITIVE 210,
            CANDIDATE_CONTRIBUTION 214, COMMITTED_CONTRIBUTION 215;
        BOOL: CANDIDATE_NON_OPAQUE 190, CANDIDATE_FRONT_FACE 191, COMMITTED_FRONT_FACE 192;
        F32: QUERY_T_MIN 198, CANDIDATE_T 199, COMMITTED_T 200
    }
    "rayQuery_StateVector" READS {
        F32: CANDIDATE_BARYCENTRICS 193, COMMITTED_BARYCENTRICS 194, QUERY_ORIGIN 196, QUERY_DIRECTION 197,
            CANDIDATE_ORIGIN 205, CANDIDATE_DIRECTION 206, COMMITTED_ORIGIN 211, COMMITTED_DIRECTION 212
    }
    "rayQuery_StateMatrix" READS {
        F32: CANDIDATE_OBJECT_TO_WORLD 186, CANDIDATE_WORLD_TO_OBJECT 187,
            COMMITTED_OBJECT_TO_WORLD 188, COMMITTED_WORLD_TO_OBJECT 189
    }
}

/// One or more arguments of an operation.
#[derive(Clone, Copy)]
pub enum Argument {
    /// A scalar, handle or pointer.
    One(Value),
    /// Every lane of a scalar or vector.
    All(Value),
    /// So many arguments of this type: the lanes of the value, which may be absent, and then undefined ones.
    Padded(Value, u8, Type),
    Made(llvm::Value),
    Bool(bool),
    Byte(u8),
    Word(u32),
}

impl Generator<'_> {
    /// Calls an operation whose result has the type of its overload, or that has no overloads.
    pub(super) fn call(&mut self, opcode: Opcode, result: Type, arguments: &[Argument]) -> llvm::Value {
        self.call_overload(opcode, result, result, arguments)
    }

    pub(super) fn call_overload(
        &mut self,
        opcode: Opcode,
        overload: Type,
        result: Type,
        arguments: &[Argument],
    ) -> llvm::Value {
        let overload = if opcode.overloads == NONE { Type::VOID } else { overload };
        if !opcode.overloads.is_empty() && !opcode.overloads.contains(&overload) {
            let name =
                [(Type::DOUBLE, "doubles"), (Type::I64, "64-bit integers")].into_iter().find(|row| row.0 == overload);
            self.error(format!("DXIL cannot do this with {}", name.map_or("values of this type", |row| row.1)));
        }
        // The function takes the first place once its parameters are known.
        let number = self.llvm.i32(opcode.number.into());
        let mut operands = SmallVec::<[llvm::Value; 24]>::from_elem(number, 2);
        for &argument in arguments {
            match argument {
                Argument::One(value) => operands.push(self.scalar(value)),
                Argument::All(value) => operands.extend((0..self.width(value)).map(|lane| self.lane(value, lane))),
                Argument::Padded(value, count, ty) => {
                    let given = self.width(value).min(count.into());
                    operands.extend((0..given).map(|lane| self.lane(value, lane)));
                    operands.extend((given..count.into()).map(|_| self.llvm.undefined(ty)));
                }
                Argument::Made(value) => operands.push(value),
                Argument::Bool(truth) => operands.push(self.llvm.i1(truth)),
                Argument::Byte(number) => operands.push(self.llvm.i8(number)),
                Argument::Word(number) => operands.push(self.llvm.i32(number)),
            }
        }
        operands[0] = match self.shared.operations.get(&(opcode.class, overload)) {
            Some(&function) => function,
            None => self.declare(opcode, overload, result, &operands[1..]),
        };
        let call = self.emit(Operation::Call, result, &operands);
        if self.inst.precise && self.can_be_precise(result, &operands) {
            self.mark(call, Attachment::Precise);
        }
        call
    }

    /// Attaches metadata that says "yes".
    pub(super) fn mark(&mut self, instruction: llvm::Value, kind: Attachment) {
        let one = self.llvm.metadata_i32(1);
        let node = self.llvm.metadata_node(&[one]);
        self.code.attach(instruction, kind, node);
    }

    /// The mark means something only for floats, and minimum precision may not carry it. vkd3d crashes on one with no result.
    fn can_be_precise(&self, result: Type, operands: &[llvm::Value]) -> bool {
        let types = || operands.iter().map(|&operand| self.type_of(operand)).chain([result]);
        let has_min_precision =
            !self.config.native_16bit_types && types().any(|ty| matches!(ty, Type::HALF | Type::I16));
        result != Type::VOID && types().any(|ty| FLOATS.contains(&ty)) && !has_min_precision
    }

    fn declare(&mut self, opcode: Opcode, overload: Type, result: Type, arguments: &[llvm::Value]) -> llvm::Value {
        let name = match overload {
            Type::VOID => format!("dx.op.{}", opcode.name),
            _ => format!("dx.op.{}.{}", opcode.name, overload_name(self.llvm, overload)),
        };
        // The name does not tell a pointer's address space.
        let has_name = |&(class, other): &(_, Type)| {
            class == opcode.class && overload_name(self.llvm, other) == overload_name(self.llvm, overload)
        };
        if opcode.class == DISPATCH_MESH.class && self.shared.operations.keys().any(has_name) {
            self.error("a library cannot send both a groupshared and a local payload of one type");
        }
        let parameters: Vec<_> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let ty = self.llvm.function_type(result, parameters);
        let function = self.llvm.declare_function(name, ty, opcode.attributes | Attributes::NO_UNWIND);
        self.shared.operations.insert((opcode.class, overload), llvm::Value::Function(function));
        llvm::Value::Function(function)
    }

    /// The struct in which an operation gives several results.
    pub(super) fn results_type(&mut self, results: Results) -> Type {
        if let Some(&ty) = self.shared.results.get(&results) {
            return ty;
        }
        let name_of = |scalar| overload_name(self.llvm, scalar);
        let (name, fields) = match results {
            Results::Texel(scalar) => {
                (format!("ResRet.{}", name_of(scalar)), vec![scalar, scalar, scalar, scalar, Type::I32])
            }
            Results::Row(scalar, 8) => (format!("CBufRet.{}.8", name_of(scalar)), vec![scalar; 8]),
            Results::Row(scalar, count) => (format!("CBufRet.{}", name_of(scalar)), vec![scalar; count as usize]),
            Results::Four(scalar) => (format!("four{}", name_of(scalar)), vec![scalar; 4]),
            Results::Dimensions => ("Dimensions".to_owned(), vec![Type::I32; 4]),
            Results::SamplePosition => ("SamplePos".to_owned(), vec![Type::FLOAT; 2]),
            Results::Halves => ("splitdouble".to_owned(), vec![Type::I32; 2]),
        };
        let ty = self.llvm.structure(format!("dx.types.{name}"), &fields);
        self.shared.results.insert(results, ty);
        ty
    }

    /// Calls an operation that gives a struct, and takes from it the lanes that are used.
    pub(super) fn call_for_lanes(&mut self, opcode: Opcode, results: Results, arguments: &[Argument]) {
        let lane = self.scalar_type();
        let overload = if results == Results::Halves { Type::DOUBLE } else { lane };
        let ty = self.results_type(results);
        let whole = self.call_overload(opcode, overload, ty, arguments);
        self.define_fields(whole);
    }
}

/// What an operation that gives a struct gives, with the type of its scalars.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Results {
    /// Four scalars and a status.
    Texel(Type),
    /// So many scalars as fill a cbuffer's row.
    Row(Type, u32),
    Four(Type),
    Dimensions,
    SamplePosition,
    /// Of a double.
    Halves,
}

fn overload_name(llvm: &llvm::Module, ty: Type) -> String {
    match llvm.kind(ty) {
        TypeKind::Integer(width) => format!("i{width}"),
        TypeKind::Half => "f16".to_owned(),
        TypeKind::Float => "f32".to_owned(),
        TypeKind::Double => "f64".to_owned(),
        &TypeKind::Pointer(pointee, _) => overload_name(llvm, pointee),
        TypeKind::Struct(name, _) => name.clone(),
        _ => String::new(),
    }
}
