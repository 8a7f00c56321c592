//! What a function's LLVM instructions require. The validator works this out from the same instructions, and demands
//! the very same answer, so the quirks of its rules are reproduced.
//!
//! <https://github.com/microsoft/DirectXShaderCompiler/blob/main/lib/DXIL/DxilShaderFlags.cpp>

use hilsa_base::Span;
use hilsa_base::Stage::Library;
use hilsa_base::config::Validator;
use hilsa_dxil_format::opcode::Opcode::*;
use hilsa_dxil_format::opcode::{ANY, GROUPED, NODE, Opcode, PIXEL_OR_LIBRARY, RAY_GENERATION, mask};
use hilsa_ir::BarrierFlags;

use super::{Flags, Needs};
use crate::llvm::{self, AddressSpace, Binary, Cast, Instruction, Operation, Type, TypeKind, Value};

/// What an opcode needs whatever its operands. Older validators differ from the table on a few.
fn opcode_needs(opcode: Opcode, validator: Validator) -> Needs {
    let needs = opcode.info().needs;
    match (opcode, validator) {
        (QuadReadLaneAt | QuadOp, Validator::V1_4) => Needs { stages: ANY, ..needs },
        (AnnotateHandle | CreateHandleFromBinding, Validator::V1_6) => Needs { model: 6, ..needs },
        _ if validator < Validator::V1_8 && needs.flags == Flags::DERIVATIVES => {
            Needs { stages: PIXEL_OR_LIBRARY, ..needs }
        }
        _ => needs,
    }
}

pub(super) fn scan(module: &llvm::Module, function: &llvm::Function, body: &llvm::Body, validator: Validator) -> Needs {
    let mut scan = Scan::new(module, function, body, validator);
    body.instructions().iter().for_each(|instruction| scan.instruction(instruction));
    scan.needs
}

/// The source of the first instruction after which a function's own needs satisfy `test`.
pub fn first_to_need(
    module: &llvm::Module,
    function: &llvm::Function,
    validator: Validator,
    test: impl Fn(Needs) -> bool,
) -> Option<Span> {
    let mut scan = Scan::new(module, function, function.body.as_ref()?, validator);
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
    fn new(
        module: &'m llvm::Module,
        function: &llvm::Function,
        body: &'m llvm::Body,
        validator: Validator,
    ) -> Scan<'m> {
        Scan { module, parameters: module.signature(function.ty).1, body, validator, needs: Needs::NOTHING }
    }

    #[inline]
    fn instruction(&mut self, instruction: &Instruction) {
        let is_plain = matches!(instruction.ty, Type::FLOAT | Type::I32 | Type::I1);
        match instruction.operation {
            // These are most instructions. Their operands have their own type or are structs, so they need nothing.
            Operation::Binary(..) | Operation::Select | Operation::Phi | Operation::ExtractValue if is_plain => {}
            Operation::Branch | Operation::ExtractElement | Operation::InsertElement => {}
            _ => self.examine(instruction),
        }
    }

    fn examine(&mut self, instruction: &Instruction) {
        let operands = self.body.operands(instruction);
        let opcode = match (instruction.operation, operands) {
            (Operation::Call(_), &[Value::Function(callee), opcode, ..])
                if self.module.functions[callee].name.starts_with("dx.op.") =>
            {
                Opcode::from_number(self.bits(opcode))
            }
            (Operation::Call(_), _) => return,
            _ => None,
        };
        let mut seen = self.type_flags(instruction.ty);
        for &operand in
            operands.iter().filter(|operand| !matches!(operand, Value::Block(_) | Value::Function(_) | Value::Index(_)))
        {
            seen |= self.type_flags(self.body.type_of(self.module, self.parameters, operand));
        }
        self.needs.flags |= seen
            | match instruction.operation {
                Operation::Binary(Binary::SignedDiv, _)
                | Operation::Cast(
                    Cast::FloatToSigned | Cast::FloatToUnsigned | Cast::SignedToFloat | Cast::UnsignedToFloat,
                ) => Flags::DOUBLE_EXTENSIONS.when(seen.contains(Flags::DOUBLES)),
                Operation::Atomic(..) | Operation::CompareExchange(..) => {
                    Flags::GROUP_ATOMIC_64.when(seen.contains(Flags::INT64))
                }
                _ => Flags::empty(),
            };
        if let Some(opcode) = opcode {
            self.needs.merge(opcode_needs(opcode, self.validator));
            self.call(opcode, &operands[2..], seen);
        }
    }

    /// A vector's scalars do not count.
    fn type_flags(&self, ty: Type) -> Flags {
        match ty {
            Type::FLOAT | Type::I32 => Flags::empty(),
            Type::DOUBLE => Flags::DOUBLES,
            Type::HALF | Type::I16 => Flags::LOW_PRECISION,
            Type::I64 => Flags::INT64,
            _ => {
                Flags::NEEDS_GROUP.when(matches!(self.module.kind(ty), TypeKind::Pointer(_, AddressSpace::GroupShared)))
            }
        }
    }

    /// The low bits of a constant, and zero for anything else.
    fn bits(&self, value: Value) -> u32 {
        self.module.bits(value) as u32
    }

    /// Adds the needs that depend on a call's arguments, not counting its opcode. `seen` has the flags of their types.
    fn call(&mut self, opcode: Opcode, arguments: &[Value], seen: Flags) {
        let is_constant = |value: &Value| matches!(value, Value::Constant(_));
        let offsets = |first| Flags::ADVANCED_TEXTURES.when(!arguments.iter().skip(first).take(3).all(is_constant));
        let Some(&last) = arguments.last() else { return };
        let flags = match opcode {
            Fma => Flags::DOUBLE_EXTENSIONS.when(seen.contains(Flags::DOUBLES)),
            TextureLoad => offsets(5),
            SampleLevel | SampleCmpLevelZero => offsets(6),
            Sample | SampleBias | SampleGrad | SampleCmp | SampleCmpGrad | SampleCmpBias => {
                // In the validator, only the last of these calls in a function decides this flag.
                self.needs.flags.set(Flags::COMPARISON_GRADIENT_OR_BIAS, opcode >= SampleCmpGrad);
                let is_clamped = !is_constant(&last) || self.bits(last) << 1 != 0;
                offsets(6) | Flags::TILED_RESOURCES.when(is_clamped && self.validator >= Validator::V1_8)
            }
            CreateHandleFromHeap if matches!(*arguments, [_, is_sampler, _] if self.bits(is_sampler) != 0) => {
                Flags::SAMPLER_HEAP
            }
            CreateHandleFromHeap => Flags::RESOURCE_HEAP,
            AtomicBinOp | AtomicCompareExchange if seen.contains(Flags::INT64) => {
                return self.needs.merge(Needs { model: 6, ..Needs::NOTHING });
            }
            Barrier | BarrierByMemoryType | BarrierByMemoryHandle => return self.barrier(opcode, arguments),
            _ => return,
        };
        self.needs.flags |= flags;
    }

    fn barrier(&mut self, opcode: Opcode, arguments: &[Value]) {
        let (first, last) = (self.bits(arguments[0]), self.bits(arguments[arguments.len() - 1]));
        // A handle reads as zero, which names no memory that a stage may lack.
        let flags = match opcode {
            Barrier => hilsa_ir::Barrier::from_bits_retain(first as u8).into(),
            _ if let Ok(flags) = BarrierFlags::new(first, last) => flags,
            _ => return,
        };
        if flags.needs_group() && self.validator >= Validator::V1_5 {
            self.needs.merge(Needs { flags: Flags::NEEDS_GROUP, model: 0, stages: GROUPED | mask(&[Library]) });
        }
        if flags.needs_node() {
            self.needs.stages &= NODE | mask(&[Library]);
        }
        if flags.needs_reordering() {
            self.needs.merge(Needs { model: 9, stages: RAY_GENERATION, ..Needs::NOTHING });
        } else if !flags.has_older_form() {
            self.needs.merge(Needs { model: 8, ..Needs::NOTHING });
        }
    }
}
