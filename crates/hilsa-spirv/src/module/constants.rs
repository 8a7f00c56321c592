//! Constants, each declared once.

use cranelift_entity::EntityRef;
use hilsa_ir::{Constant, GlobalId, GlobalKind, Scalar, Type, Value};
use spirv::{Decoration, Op};

use super::Emitter;
use crate::words::{Id, Words};

impl Emitter<'_> {
    /// The address of a global gives its variable, or its value if it is a specialisation constant.
    pub fn constant(&mut self, value: Value) -> Id {
        let constant = value.as_constant().expect("the value is a constant");
        if self.constants[constant.index()] != 0 {
            return self.constants[constant.index()];
        }
        let ty = self.context.constant_type(constant);
        let id = match self.context.constant(value).expect("the value is a constant") {
            &Constant::Global(global) => match self.context.globals[global].kind {
                GlobalKind::SpecializationConstant { id, default } => self.specialization_constant(global, id, default),
                // This is not cached, since each entry point lists the variables that it names.
                _ => return self.variable(global).id,
            },
            Constant::Undefined => self.undefined(ty),
            Constant::Zero => self.declare_constant(Op::ConstantNull, ty, &[]),
            &Constant::Bits(bits) => self.scalar(ty.scalar(), bits),
            Constant::Composite(parts) if ty.is_matrix() && ty.rows() == 1 => self.constant(parts[0]),
            Constant::Composite(parts) => {
                let parts: Words = parts.iter().map(|&part| self.defined_constant(part)).collect();
                self.composite(ty, &parts)
            }
        };
        self.constants[constant.index()] = id;
        id
    }

    fn specialization_constant(&mut self, global: GlobalId, number: u32, default: Value) -> Id {
        self.variables.specialized.push(global);
        let (global, bits) = (&self.context.globals[global], self.context.as_bits(default).unwrap_or(0));
        let (op, literal) = match global.ty.scalar() {
            Scalar::Bool if bits == 0 => (Op::SpecConstantFalse, Words::new()),
            Scalar::Bool => (Op::SpecConstantTrue, Words::new()),
            scalar => (Op::SpecConstant, Self::literal(scalar, bits)),
        };
        let (ty, id) = (self.ty(global.ty), self.fresh());
        self.sections.declarations.add_joined(op as u32, &[ty, id], &literal);
        self.decorate(id, Decoration::SpecId, &[number]);
        self.name(id, &global.name);
        id
    }

    /// As `constant`, but with zero for an undefined value. Drivers handle that more reliably inside a composite.
    pub fn defined_constant(&mut self, value: Value) -> Id {
        let context = self.context;
        match value.as_constant().filter(|_| context.is_undefined(value)).map(|it| context.constant_type(it)) {
            Some(ty) if !context.types.holds_addresses(ty) => self.declare_constant(Op::ConstantNull, ty, &[]),
            _ => self.constant(value),
        }
    }

    fn declare_constant(&mut self, op: Op, ty: Type, operands: &[u32]) -> Id {
        let ty = self.ty(ty);
        self.declare(op, Some(ty), operands)
    }

    pub fn undefined(&mut self, ty: Type) -> Id {
        self.declare_constant(Op::Undef, ty, &[])
    }

    pub fn composite(&mut self, ty: Type, parts: &[Id]) -> Id {
        self.declare_constant(Op::ConstantComposite, ty, parts)
    }

    fn scalar(&mut self, scalar: Scalar, bits: u64) -> Id {
        match scalar {
            Scalar::Bool if bits == 0 => self.declare_constant(Op::ConstantFalse, Type::BOOL, &[]),
            Scalar::Bool => self.declare_constant(Op::ConstantTrue, Type::BOOL, &[]),
            _ => self.declare_constant(Op::Constant, Type::of(scalar), &Self::literal(scalar, bits)),
        }
    }

    /// A number's words, low first. A narrow signed integer is extended by its sign.
    pub fn literal(scalar: Scalar, bits: u64) -> Words {
        let bits = scalar.extend(bits) as u64;
        Words::from_slice(&[bits as u32, (bits >> 32) as u32][..scalar.bytes().div_ceil(4) as usize])
    }

    pub fn uint(&mut self, number: u32) -> Id {
        self.scalar(Scalar::U32, number.into())
    }

    pub fn boolean(&mut self, truth: bool) -> Id {
        self.scalar(Scalar::Bool, truth.into())
    }

    /// `number` in every lane of a scalar or vector.
    pub fn number(&mut self, ty: Type, number: f64) -> Id {
        let lane = self.scalar(ty.scalar(), ty.scalar().encode(number));
        if ty.is_scalar() { lane } else { self.composite(ty, &Words::from_elem(lane, ty.lanes().into())) }
    }
}
