//! Reads a function's instructions, and works out the type of each result, which most records leave out.

use super::stream::Block;
use super::{Reader, alignment, at, text};
use crate::llvm::bitcode::function_code::*;
use crate::llvm::bitcode::{block, decode_signed, states_type, symbol_code};
use crate::llvm::*;

struct BodyReader<'a> {
    reader: &'a mut Reader,
    body: Body,
    /// The function's arguments, its constants, and then its instructions that have results.
    locals: Vec<Value>,
    /// The type of each, as far as they have been read.
    local_types: Vec<Type>,
    local_metadata: Vec<Metadata>,
    /// The numbers that were used before their definitions, with the types that they were said to have.
    forward_references: Vec<(u64, Type)>,

    /// The code of the current instruction's record, what is left of its fields, and its operands so far.
    code: u32,
    fields: &'a [u64],
    operands: Vec<Value>,
    /// The number that its result has, or would have. Most operands count back from it.
    own: u32,
}

impl Reader {
    pub(super) fn body(&mut self, function: FunctionId, block: &Block) -> Option<Body> {
        let mut local_types = self.module.signature(self.module.functions[function].ty).1.to_vec();
        let mut locals: Vec<_> = (0..local_types.len() as u32).map(Value::Argument).collect();
        let constants = self.constants(block, self.values.len() + locals.len())?;
        local_types.extend(constants.iter().map(|&constant| self.module.type_of(constant)));
        locals.extend(constants);
        let own = (self.values.len() + locals.len()) as u32;

        // An operand may be defined later than its use, so results and blocks are counted first.
        let mut body = Body::with_capacity(block.records().count());
        let instructions = block.records().filter(|(code, _)| !matches!(*code, BLOCK_COUNT | LOCATION | SAME_LOCATION));
        for (position, (code, fields)) in (0..).zip(instructions) {
            locals.extend(self.has_result(code, fields)?.then_some(Value::Instruction(position)));
            body.block_count += u32::from(matches!(code, RETURN | BRANCH | SWITCH | UNREACHABLE));
        }
        let (local_metadata, forward_references, code, fields, operands) = Default::default();
        BodyReader {
            reader: self,
            body,
            locals,
            local_types,
            local_metadata,
            forward_references,
            code,
            fields,
            operands,
            own,
        }
        .read(block)
    }

    fn has_result(&self, code: u32, fields: &[u64]) -> Option<bool> {
        Some(match code {
            CALL => self.module.part(at(&self.types, *fields.get(2)?)?, 0)? != Type::VOID,
            STORE | FENCE | RETURN | BRANCH | SWITCH | UNREACHABLE => false,
            _ => true,
        })
    }
}

impl<'a> BodyReader<'a> {
    fn read(mut self, block: &'a Block) -> Option<Body> {
        for (_, fields) in block.inner(block::METADATA) {
            let value = self.value(*fields.get(1)?)?;
            self.local_metadata.push(self.reader.module.metadata_value(value));
        }
        let mut latest = Location::default();
        for (code, fields) in block.records() {
            match code {
                BLOCK_COUNT => {}
                LOCATION | SAME_LOCATION => {
                    if let &[line, column, scope, inlined_at] = fields {
                        let (scope, inlined_at) = (self.reader.node(scope)?, self.reader.node(inlined_at)?);
                        latest = Location { line: line as u32, column: column as u32, scope, inlined_at };
                    }
                    self.body.locations.resize(self.body.instructions.len(), Location::default());
                    *self.body.locations.last_mut()? = latest;
                }
                code => {
                    (self.code, self.fields) = (code, fields);
                    self.operands.clear();
                    let (operation, ty) = self.instruction()?;
                    let has_result = self.reader.has_result(code, fields).filter(|&has| has == (ty != Type::VOID))?;
                    self.body.push(operation, ty, &self.operands);
                    self.own += u32::from(has_result);
                    self.local_types.extend(has_result.then_some(ty));
                }
            }
        }
        self.names_and_attachments(block)?;
        let is_whole = self.body.instructions.last()?.operation.is_terminator();
        (is_whole && self.forward_references.iter().all(|&(number, ty)| self.type_of(number) == Some(ty)))
            .then_some(self.body)
    }

    fn names_and_attachments(&mut self, block: &Block) -> Option<()> {
        for (code, fields) in block.inner(block::SYMBOLS) {
            let (&number, name) = fields.split_first()?;
            let value = if code == symbol_code::BLOCK { self.block(number)? } else { self.value(number)? };
            if matches!(value, Value::Argument(_) | Value::Instruction(_) | Value::Block(_)) {
                self.body.names.push((value, text(name)));
            }
        }
        // A record of even length has the attachments of the function itself, which DXIL does not use.
        for (_, fields) in block.inner(block::ATTACHMENTS).filter(|(_, fields)| fields.len() % 2 == 1) {
            let position = (fields[0] < self.body.instructions.len() as u64).then_some(fields[0] as u32)?;
            for &[kind, index] in fields[1..].as_chunks().0 {
                let (kind, node) = (*self.reader.attachments.get(&kind)?, self.reader.node(index.checked_add(1)?)?);
                self.body.attachments.push((position, kind, node));
            }
        }
        self.body.attachments.sort_by_key(|&(position, ..)| position);
        Some(())
    }

    /// `None` for a value that has not been defined yet.
    #[inline]
    fn type_of(&self, number: u64) -> Option<Type> {
        match number.checked_sub(self.reader.values.len() as u64) {
            Some(local) => at(&self.local_types, local),
            None => at(&self.reader.values, number).map(|value| self.reader.module.type_of(value)),
        }
    }

    #[inline]
    fn value(&self, number: u64) -> Option<Value> {
        let values = &self.reader.values;
        at(values, number).or_else(|| at(&self.locals, number - values.len() as u64))
    }

    fn block(&self, number: u64) -> Option<Value> {
        (number < self.body.block_count.into()).then(|| Value::Block(Label::from_u32(number as u32)))
    }

    fn field(&mut self) -> Option<u64> {
        self.fields.split_off_first().copied()
    }

    fn type_field(&mut self) -> Option<Type> {
        self.field().and_then(|number| at(&self.reader.types, number))
    }

    fn flags(&mut self) -> MathFlags {
        MathFlags(self.field().unwrap_or(0) as u8)
    }

    fn access(&mut self) -> Option<Access> {
        Some(Access { alignment: alignment(self.field()?), is_volatile: self.field()? != 0 })
    }

    /// The number of a value or of metadata, from its distance.
    fn relative(&mut self) -> Option<u64> {
        Some(self.own.wrapping_sub(self.field()? as u32).into())
    }

    /// Reads an operand and gives its type, or void for a forward reference whose type the record does not state.
    #[inline]
    fn operand(&mut self) -> Option<Type> {
        let number = self.relative()?;
        let value = self.value(number)?;
        let ty = match self.type_of(number) {
            Some(ty) => ty,
            None if states_type(self.code, self.operands.len()) => {
                self.type_field().inspect(|&ty| self.forward_references.push((number, ty)))?
            }
            None => Type::VOID,
        };
        self.operands.push(value);
        Some(ty)
    }

    /// Reads `count` operands, and gives the type of the first.
    fn operands(&mut self, count: usize) -> Option<Type> {
        let first = self.operand();
        (1..count).try_for_each(|_| self.operand().map(drop)).and(first)
    }

    fn block_operand(&mut self) -> Option<()> {
        let block = self.field().and_then(|number| self.block(number))?;
        self.operands.push(block);
        Some(())
    }

    /// Reads the rest of the record as pairs of a value, whose field `decode` turns into its number, and a block.
    fn values_and_blocks(&mut self, decode: impl Fn(u64) -> u64) -> Option<()> {
        for &[value, block] in self.fields.as_chunks().0 {
            self.operands.extend([self.value(decode(value))?, self.block(block)?]);
        }
        Some(())
    }

    /// Reads the rest of the record as literal indices into an aggregate, and gives the type that they lead to.
    fn indices(&mut self, aggregate: Type) -> Option<Type> {
        self.operands.extend(self.fields.iter().map(|&index| Value::Index(index as u32)));
        self.fields.iter().try_fold(aggregate, |ty, &index| self.reader.module.part(ty, index))
    }

    /// Reads `count` operands, the first of which is a pointer, and gives what that points to, and where.
    fn pointer_operands(&mut self, count: usize) -> Option<(Type, AddressSpace)> {
        let pointer = self.operands(count)?;
        let &TypeKind::Pointer(pointee, space) = self.reader.module.kind(pointer) else { return None };
        Some((pointee, space))
    }

    /// `element`, or a vector of it if `shape` is a vector.
    fn with_lanes_of(&mut self, shape: Type, element: Type) -> Type {
        let module = &mut self.reader.module;
        if let &TypeKind::Vector(_, lanes) = module.kind(shape) { module.vector(element, lanes) } else { element }
    }

    /// The element type of a vector of numbers.
    fn lane_type(&self, vector: Type) -> Option<Type> {
        self.reader.module.part(vector, 0).filter(|&lane| self.reader.module.kind(lane).parts().is_empty())
    }

    /// Gives the operation and the type of its result.
    fn instruction(&mut self) -> Option<(Operation, Type)> {
        Some(match self.code {
            BINARY => {
                let ty = self.operands(2)?;
                (Operation::Binary(Binary::from_number(self.field()?)?, self.flags()), ty)
            }
            COMPARE => {
                let ty = self.operands(2).map(|ty| self.with_lanes_of(ty, Type::I1))?;
                (Operation::Compare(Predicate::from_number(self.field()?)?, self.flags()), ty)
            }
            CAST => {
                let ty = self.operand().and(self.type_field())?;
                (Operation::Cast(Cast::from_number(self.field()?)?), ty)
            }
            SELECT => (Operation::Select, self.operands(3)?),
            EXTRACT_VALUE => (Operation::ExtractValue, self.operands(1).and_then(|ty| self.indices(ty))?),
            INSERT_VALUE => (Operation::InsertValue, self.operands(2).filter(|&ty| self.indices(ty).is_some())?),
            EXTRACT_ELEMENT => (Operation::ExtractElement, self.operands(2).and_then(|ty| self.lane_type(ty))?),
            INSERT_ELEMENT => (Operation::InsertElement, self.operands(3)?),
            SHUFFLE_VECTOR => {
                let (lane, mask) = (self.operands(2).and_then(|ty| self.lane_type(ty))?, self.operand()?);
                (Operation::ShuffleVector, self.with_lanes_of(mask, lane))
            }
            PHI => {
                let (ty, own) = (self.type_field()?, u64::from(self.own));
                self.values_and_blocks(|distance| own.wrapping_sub(decode_signed(distance).cast_unsigned()))?;
                (Operation::Phi, ty)
            }
            CALL => self.call()?,
            ALLOCA => {
                let &[element, _, count, flags] = self.fields else { return None };
                self.operands.push(self.value(count)?);
                let pointer = self.reader.module.pointer(at(&self.reader.types, element)?, AddressSpace::Default);
                (Operation::Alloca(alignment(flags)), pointer)
            }
            GEP => self.get_element_ptr()?,
            LOAD => {
                let ty = self.pointer_operands(1).and(self.type_field())?;
                (Operation::Load(self.access()?), ty)
            }
            STORE => (Operation::Store(self.operands(2).and(self.access())?), Type::VOID),
            ATOMIC => {
                let ((ty, _), &[kind, _, order, _]) = (self.pointer_operands(2)?, self.fields) else { return None };
                (Operation::Atomic(Atomic::from_number(kind)?, Ordering::from_number(order)?), ty)
            }
            COMPARE_EXCHANGE => {
                let (ty, _) = self.pointer_operands(3)?;
                let [success, failure] = [1, 3].map(|field| Ordering::from_number(at(self.fields, field)?));
                (Operation::CompareExchange(success?, failure?), self.reader.module.structure("", &[ty, Type::I1]))
            }
            FENCE => (Operation::Fence(Ordering::from_number(self.field()?)?), Type::VOID),
            _ => (self.terminator()?, Type::VOID),
        })
    }

    fn terminator(&mut self) -> Option<Operation> {
        match (self.code, self.fields.len()) {
            (RETURN, 0) => Some(Operation::Return),
            (RETURN, _) => self.operand().map(|_| Operation::Return),
            (BRANCH, 1) => self.block_operand().map(|()| Operation::Branch),
            (BRANCH, _) => {
                self.block_operand().and(self.block_operand()).and(self.operand()).map(|_| Operation::Branch)
            }
            (SWITCH, _) => {
                self.type_field().and(self.operand()).and(self.block_operand())?;
                self.values_and_blocks(|number| number).map(|()| Operation::Switch)
            }
            (UNREACHABLE, _) => Some(Operation::Unreachable),
            _ => None,
        }
    }

    fn get_element_ptr(&mut self) -> Option<(Operation, Type)> {
        let bounds = Bounds::from_number(self.field()?)?;
        let (mut ty, space) = self.type_field().and(self.pointer_operands(1))?;
        while !self.fields.is_empty() {
            self.operand()?;
            // The first index steps over whole values, and leaves the type as it is.
            if let [_, _, .., index] = self.operands[..] {
                ty = self.reader.module.part(ty, self.reader.module.bits(index))?;
            }
        }
        Some((Operation::GetElementPtr(bounds), self.reader.module.pointer(ty, space)))
    }

    fn call(&mut self) -> Option<(Operation, Type)> {
        let (list, flags) = (self.field()?, self.field()?);
        let convention = CallingConvention::from_number(flags >> 1 & 0x3ff)?;
        self.type_field().and(self.operand())?;
        let Value::Function(callee) = self.operands[0] else { return None };
        let ty = self.reader.module.functions[callee].ty;
        for index in 0..self.reader.module.signature(ty).1.len() {
            if self.reader.module.signature(ty).1[index] == Type::METADATA {
                let index = self.relative()?;
                let local = || at(&self.local_metadata, index - self.reader.metadata_count);
                self.operands.push(Value::Metadata(self.reader.node(index + 1).or_else(local)?));
            } else {
                self.operand()?;
            }
        }
        let site =
            CallSite { attributes: at(&self.reader.attribute_lists, list)?, convention, is_tail: flags & 1 != 0 };
        Some((Operation::Call(site), self.reader.module.signature(ty).0))
    }
}
