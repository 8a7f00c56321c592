//! What crosses a call. Scalars and vectors go by value. Anything larger goes by a pointer to a copy, and as a result
//! through a first parameter.

use hilsa_base::config::MatrixOrder;
use hilsa_ir::{Function, Op, Type, TypeKind, Types, Value, Values};

use super::Legalizer;
use super::places::{Matrices, assemble, flatten, visit_scalars, walk};
use super::storage::Storage;

fn goes_by_pointer(types: &Types, ty: Type) -> bool {
    matches!(types.kind(ty), TypeKind::Matrix(..) | TypeKind::Array(..) | TypeKind::Struct(_))
}

impl Storage {
    pub fn retype_function(&mut self, types: &mut Types, function: &mut Function) {
        if goes_by_pointer(types, function.result) {
            function.parameters.insert(0, std::mem::replace(&mut function.result, Type::VOID));
        }
        for parameter in &mut function.parameters {
            if let Some(pointee) =
                types.pointee(*parameter).or(goes_by_pointer(types, *parameter).then_some(*parameter))
            {
                let stored = self.of(types, pointee, MatrixOrder::default());
                *parameter = types.pointer(stored);
            }
        }
    }
}

impl Legalizer<'_> {
    fn goes_by_pointer(&self, ty: Type) -> bool {
        goes_by_pointer(&self.builder.context.types, ty)
    }

    /// A pointer to each scalar of the `ty` that is stored at `pointer`.
    fn stored_scalars(&mut self, pointer: Value, ty: Type) -> Values {
        let mut scalars = Vec::new();
        visit_scalars(self.builder.context, ty, &mut Values::new(), &mut |context, indices| {
            scalars.push(walk(context, ty, Matrices::Declared(MatrixOrder::default()), indices));
        });
        scalars.iter().map(|steps| self.descend(pointer, steps)).collect()
    }

    fn load_whole(&mut self, pointer: Value, ty: Type) -> Value {
        let scalars: Values =
            self.stored_scalars(pointer, ty).iter().map(|&scalar| self.builder.load(scalar)).collect();
        assemble(&mut self.builder, ty, &mut scalars.into_iter())
    }

    fn store_whole(&mut self, pointer: Value, value: Value) {
        let (pointers, scalars) =
            (self.stored_scalars(pointer, self.builder.ty(value)), flatten(&mut self.builder, value));
        self.store_scalars(&pointers, &scalars);
    }

    fn temporary(&mut self, ty: Type) -> Value {
        let stored = self.shared.storage.of(&mut self.builder.context.types, ty, MatrixOrder::default());
        self.builder.variable(stored)
    }

    fn parameter(&mut self, index: u32) -> Value {
        self.builder.emit(Op::Argument(index), self.parameters[index as usize], &[])
    }

    pub(super) fn argument(&mut self, index: u32, ty: Type) -> Value {
        let given = self.parameter(index + u32::from(self.goes_by_pointer(self.result)));
        if self.goes_by_pointer(ty) { self.load_whole(given, ty) } else { given }
    }

    pub(super) fn ret(&mut self, mut value: Value) -> Value {
        if self.goes_by_pointer(self.result) {
            let pointer = self.parameter(0);
            self.store_whole(pointer, std::mem::take(&mut value));
        }
        self.builder.ret(value);
        Value::ABSENT
    }

    pub(super) fn call(&mut self, op: Op, ty: Type, arguments: &[Value]) -> Value {
        if !self.goes_by_pointer(ty) {
            return self.pass(op, ty, Values::new(), arguments);
        }
        let result = self.temporary(ty);
        self.pass(op, Type::VOID, Values::from_elem(result, 1), arguments);
        self.load_whole(result, ty)
    }

    pub(super) fn pass_payload(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.pass(op, ty, Values::new(), operands)
    }

    /// Emits `op` on `operands`, followed by what stands for `arguments` of the source.
    fn pass(&mut self, op: Op, ty: Type, mut operands: Values, arguments: &[Value]) -> Value {
        // Each pointer of the source that cannot be handed over, with the copy that is handed over in its place.
        let mut copies = Vec::new();
        for &argument in arguments {
            let argument_type = self.source.ty(self.builder.context, argument);
            operands.push(match self.builder.context.types.pointee(argument_type) {
                Some(pointee) => self.whole_pointer(argument).unwrap_or_else(|| {
                    let value = self.load(argument, pointee);
                    copies.push((argument, self.copy_of(value)));
                    copies[copies.len() - 1].1
                }),
                None if self.goes_by_pointer(argument_type) => self.copy_of(self.copier.value(argument)),
                None => self.copier.value(argument),
            });
        }
        let result = self.builder.emit(op, ty, &operands);
        for (pointer, copy) in copies {
            if !self.source.is_read_only(self.builder.context, pointer)
                && !matches!(op, Op::ReportHit | Op::DispatchMesh)
            {
                let value = self.load_whole(copy, self.pointee(pointer));
                self.store(pointer, value);
            }
        }
        result
    }

    fn copy_of(&mut self, value: Value) -> Value {
        let copy = self.temporary(self.builder.ty(value));
        self.store_whole(copy, value);
        copy
    }
}
