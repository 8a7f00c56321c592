//! What a function's LLVM instructions require. The validator works this out from the same instructions, and demands
//! the very same answer, so the oddities of its rules are kept.

use hilsa_base::Span;
use hilsa_base::Stage::{self, *};
use hilsa_base::config::Validator;

use super::{Flags, Needs, StageMask};
use crate::llvm::{self, AddressSpace, Binary, Cast, Instruction, Operation, Type, TypeKind, Value};

/// The stage of work graphs, which the masks of a library count although no function here can be one.
const NODE: StageMask = 1 << 15;

const fn mask(mut stages: &[Stage]) -> StageMask {
    let mut mask = 0;
    while let [first, rest @ ..] = stages {
        mask |= 1 << *first as u16;
        stages = rest;
    }
    mask
}

const ANY: StageMask = StageMask::MAX;
const GROUPED: StageMask = mask(&[Compute, Mesh, Amplification]) | NODE;
const QUADS: StageMask = GROUPED | mask(&[Library, Pixel]);
const HITS: StageMask = mask(&[Library, Intersection, AnyHit, ClosestHit]);
const TRACERS: StageMask = mask(&[Library, RayGeneration, ClosestHit, Miss]);

/// The flags that an opcode raises whatever its operands, the first shader model that a library's use of it can be
/// linked for, and the stages that have it.
fn opcode_needs(opcode: u32, validator: Validator) -> Needs {
    let none = Flags::empty();
    let (flags, model, stages) = match opcode {
        60 | 61 | 64 | 81 | 83..=86 if validator < Validator::V1_8 => (Flags::DERIVATIVES, 0, mask(&[Library, Pixel])),
        122 | 123 if validator == Validator::V1_4 => (Flags::WAVES, 0, ANY),
        216 | 217 if validator == Validator::V1_6 => (none, 6, ANY),
        50 => (Flags::MSAD, 0, ANY),
        60 | 61 | 64 | 81 | 83..=86 => (Flags::DERIVATIVES, 0, QUADS),
        71 => (Flags::TILED_RESOURCES, 0, ANY),
        76 | 77 | 82 | 87..=91 => (none, 0, mask(&[Pixel])),
        92 => (Flags::INNER_COVERAGE, 0, mask(&[Pixel])),
        93..=96 => (none, 0, GROUPED),
        97..=100 => (none, 0, mask(&[Geometry])),
        103 | 104 => (none, 0, mask(&[Hull, Domain])),
        105 => (none, 0, mask(&[Domain])),
        106 | 107 => (none, 0, mask(&[Hull])),
        108 => (none, 0, mask(&[Geometry, Hull, Domain])),
        110..=121 | 135 | 136 => (Flags::WAVES, 0, ANY),
        122 | 123 | 222 => (Flags::WAVES, 0, QUADS),
        137 => (Flags::BARYCENTRICS, 1, mask(&[Pixel])),
        138 => (Flags::VIEW_ID, 1, mask(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh])),
        141..=143 | 149..=152 | 161 => (none, 3, HITS),
        144 | 147 | 148 | 153 | 154 => (none, 3, HITS | mask(&[Miss])),
        145 | 146 => (none, 3, HITS | TRACERS | mask(&[Callable])),
        155 | 156 => (none, 3, mask(&[AnyHit])),
        157 => (none, 3, TRACERS),
        158 => (none, 3, mask(&[Library, Intersection])),
        159 => (none, 3, TRACERS | mask(&[Callable])),
        162..=164 => (none, 4, ANY),
        165..=167 => (Flags::WAVES, 5, ANY),
        168..=172 => (none, 5, mask(&[Mesh])),
        173 => (none, 5, mask(&[Amplification])),
        174 | 175 => (none, 5, mask(&[Library, Pixel])),
        178 => (Flags::RAY_TRACING_1_1, 5, ANY),
        213 => (Flags::RAY_TRACING_1_1, 5, HITS),
        176..=215 => (none, 5, ANY),
        218..=221 => (none, 6, ANY),
        223 | 224 => (Flags::ADVANCED_TEXTURES, 7, ANY),
        225 => (Flags::ADVANCED_TEXTURES | Flags::WRITABLE_MULTISAMPLING, 7, ANY),
        245 | 254 => (none, 8, ANY),
        255 => (Flags::DERIVATIVES, 8, QUADS),
        256 | 257 => (Flags::EXTENDED_COMMAND_INFO, 8, mask(&[Vertex])),
        _ => (none, 0, ANY),
    };
    Needs { flags, model, stages }
}

const FMA: u32 = 47;
const SAMPLE: u32 = 60;
const SAMPLE_BIAS: u32 = 61;
const SAMPLE_LEVEL: u32 = 62;
const SAMPLE_GRADIENT: u32 = 63;
const COMPARE: u32 = 64;
const COMPARE_LEVEL_ZERO: u32 = 65;
const TEXTURE_LOAD: u32 = 66;
const ATOMIC: u32 = 78;
const COMPARE_EXCHANGE: u32 = 79;
const BARRIER: u32 = 80;
const HEAP_HANDLE: u32 = 218;
const BARRIER_BY_TYPE: u32 = 244;
const BARRIER_BY_HANDLE: u32 = 245;
const COMPARE_GRADIENT: u32 = 254;
const COMPARE_BIAS: u32 = 255;

/// `None` for a function that is only declared.
pub(super) fn scan(module: &llvm::Module, function: Option<Value>, validator: Validator) -> Option<Needs> {
    let mut scan = Scan::new(module, function, validator)?;
    scan.body.instructions().iter().for_each(|instruction| scan.instruction(instruction));
    Some(scan.needs)
}

/// The place of the instruction with which a function's own needs come to pass a test.
pub fn blame(
    module: &llvm::Module,
    function: Option<Value>,
    validator: Validator,
    test: impl Fn(Needs) -> bool,
) -> Option<Span> {
    let mut scan = Scan::new(module, function, validator)?;
    scan.body.instructions().iter().find_map(|instruction| {
        scan.instruction(instruction);
        scan.needs.model = scan.needs.model.max(scan.needs.flags.least_model());
        test(scan.needs).then_some(instruction.span)
    })
}

struct Scan<'m> {
    module: &'m llvm::Module,
    parameters: &'m [Type],
    body: &'m llvm::Body,
    validator: Validator,
    needs: Needs,
}

impl<'m> Scan<'m> {
    fn new(module: &'m llvm::Module, function: Option<Value>, validator: Validator) -> Option<Scan<'m>> {
        let Value::Function(id) = function? else { return None };
        let function = &module.functions[id];
        let (body, parameters) = (function.body.as_ref()?, module.signature(function.ty).1);
        Some(Scan { module, parameters, body, validator, needs: Needs::NOTHING })
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let operands = self.body.operands(instruction);
        let opcode = match (instruction.operation, operands) {
            (Operation::Call, &[Value::Function(callee), opcode, ..])
                if self.module.functions[callee].name.starts_with("dx.op.") =>
            {
                Some(self.bits(opcode))
            }
            (Operation::Call | Operation::ExtractElement | Operation::InsertElement, _) => return,
            // Half of all instructions, and they need nothing.
            (Operation::Binary(..), _) if matches!(instruction.ty, Type::FLOAT | Type::I32) => return,
            _ => None,
        };
        let mut seen = self.type_flags(instruction.ty);
        for &operand in operands.iter().filter(|operand| !matches!(operand, Value::Block(_) | Value::Function(_))) {
            seen |= self.type_flags(self.body.type_of(self.module, self.parameters, operand));
        }
        self.needs.flags |= seen
            | match instruction.operation {
                Operation::Binary(Binary::SignedDiv, _)
                | Operation::Cast(
                    Cast::FloatToSigned | Cast::FloatToUnsigned | Cast::SignedToFloat | Cast::UnsignedToFloat,
                ) => Flags::DOUBLE_EXTENSIONS.when(seen.contains(Flags::DOUBLES)),
                Operation::Atomic(_) | Operation::CompareExchange => {
                    Flags::GROUP_ATOMIC_64.when(seen.contains(Flags::INT64))
                }
                _ => Flags::empty(),
            };
        if let Some(opcode) = opcode {
            self.needs.merge(opcode_needs(opcode, self.validator));
            self.call(opcode, &operands[2..], seen);
        }
    }

    fn type_flags(&self, ty: Type) -> Flags {
        match self.module.kind(ty) {
            TypeKind::Double => Flags::DOUBLES,
            TypeKind::Half | TypeKind::Integer(16) => Flags::LOW_PRECISION,
            TypeKind::Integer(64) => Flags::INT64,
            TypeKind::Pointer(_, AddressSpace::GroupShared) => Flags::NEEDS_GROUP,
            _ => Flags::empty(),
        }
    }

    /// The low bits of a constant, and zero for anything else.
    fn bits(&self, value: Value) -> u32 {
        match self.module.as_constant(value) {
            Some(&llvm::Constant::Integer(number)) => number as u32,
            Some(&llvm::Constant::Float(bits)) => bits as u32,
            _ => 0,
        }
    }

    /// What depends on the arguments, which are those after the opcode.
    fn call(&mut self, opcode: u32, arguments: &[Value], seen: Flags) {
        let is_constant = |value: &Value| matches!(value, Value::Constant(_));
        let offsets =
            |first: usize| Flags::ADVANCED_TEXTURES.when(!arguments[first..first + 3].iter().all(is_constant));
        let flags = match opcode {
            FMA => Flags::DOUBLE_EXTENSIONS.when(seen.contains(Flags::DOUBLES)),
            TEXTURE_LOAD => offsets(5),
            SAMPLE_LEVEL | COMPARE_LEVEL_ZERO => offsets(6),
            SAMPLE | SAMPLE_BIAS | SAMPLE_GRADIENT | COMPARE | COMPARE_GRADIENT | COMPARE_BIAS => {
                // Only the last of these calls in a function decides this flag.
                self.needs.flags.set(Flags::COMPARISON_GRADIENT_OR_BIAS, opcode >= COMPARE_GRADIENT);
                let clamp = arguments[arguments.len() - 1];
                let is_clamped = !is_constant(&clamp) || self.bits(clamp) << 1 != 0;
                offsets(6) | Flags::TILED_RESOURCES.when(is_clamped && self.validator >= Validator::V1_8)
            }
            HEAP_HANDLE if self.bits(arguments[1]) != 0 => Flags::SAMPLER_HEAP,
            HEAP_HANDLE => Flags::RESOURCE_HEAP,
            ATOMIC | COMPARE_EXCHANGE if seen.contains(Flags::INT64) => {
                return self.needs.merge(Needs { model: 6, ..Needs::NOTHING });
            }
            BARRIER | BARRIER_BY_TYPE | BARRIER_BY_HANDLE => return self.barrier(opcode, arguments),
            _ => return,
        };
        self.needs.flags |= flags;
    }

    fn barrier(&mut self, opcode: u32, arguments: &[Value]) {
        const DEVICE_FENCE_ALONE: u32 = 2;
        const UAV_MEMORY: u32 = 1;
        const GROUP_MEMORY: u32 = 2;
        const NODE_MEMORY: u32 = 0xc;
        const ALL_MEMORY: u32 = 0xf;
        const GROUP_SYNC: u32 = 1;
        const GROUP_SCOPE: u32 = 2;
        const DEVICE_SCOPE: u32 = 4;

        let (first, semantics) = (self.bits(arguments[0]), self.bits(arguments[arguments.len() - 1]));
        let needs_group = match opcode {
            BARRIER => first != DEVICE_FENCE_ALONE,
            _ => first != ALL_MEMORY && first & GROUP_MEMORY != 0 || semantics & (GROUP_SYNC | GROUP_SCOPE) != 0,
        };
        if needs_group && self.validator >= Validator::V1_5 {
            self.needs.merge(Needs { flags: Flags::NEEDS_GROUP, model: 0, stages: GROUPED | mask(&[Library]) });
        }
        let needs_node = opcode == BARRIER_BY_TYPE && first != ALL_MEMORY && first & NODE_MEMORY != 0;
        if needs_node {
            self.needs.stages &= NODE | mask(&[Library]);
        }
        let has_older_form = first & GROUP_MEMORY != 0
            || first & UAV_MEMORY != 0 && semantics & (GROUP_SCOPE | DEVICE_SCOPE) != 0
            || semantics & GROUP_SYNC != 0;
        if needs_node || opcode == BARRIER_BY_TYPE && !has_older_form {
            self.needs.model = 8;
        }
    }
}
