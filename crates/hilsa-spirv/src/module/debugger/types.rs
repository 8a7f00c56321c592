//! The types of variables. Each has the shape of the SPIR-V type that holds it, since a debugger pairs their parts up.

use hilsa_base::Span;
use hilsa_ir::debug::{DeclaredType, Member};
use hilsa_ir::{DeclaredTypeId, Scalar, Type, Value};

use super::{Debug, Emitter, IS_PUBLIC};
use crate::words::{Id, Words};

const BOOLEAN: u32 = 2;
const FLOAT: u32 = 3;
const SIGNED: u32 = 4;
const UNSIGNED: u32 = 6;
const CLASS: u32 = 0;
const STRUCTURE: u32 = 1;

#[derive(Clone, Copy)]
pub struct DebugType {
    pub id: Id,
    /// With no padding, since a variable has no layout.
    bits: u32,
}

impl Emitter<'_> {
    pub(super) fn debug_type(&mut self, id: DeclaredTypeId) -> DebugType {
        if let Some(&known) = self.debugger.types.get(&id) {
            return known;
        }
        let declared = &self.context.debug.types[id];
        let ty = match declared.element {
            Some(element) => {
                let element = self.debug_type(element);
                self.debug_sequence(Debug::DebugTypeArray, element, self.context.types.count(declared.ty).unwrap_or(0))
            }
            None if declared.ty.is_numeric() => self.debug_numeric(declared.ty),
            None => self.debug_composite(declared),
        };
        *self.debugger.types.entry(id).or_insert(ty)
    }

    fn debug_sequence(&mut self, op: Debug, element: DebugType, count: u32) -> DebugType {
        let mut operands = Words::from_slice(&[element.id, self.debug_number(count)]);
        // The vectors of a matrix are columns to SPIR-V, though they are the rows of HLSL.
        operands.extend((op == Debug::DebugTypeMatrix).then(|| self.debug_constant(Value::TRUE)));
        DebugType { id: self.intern_debug(op, &operands), bits: element.bits.saturating_mul(count) }
    }

    fn debug_numeric(&mut self, ty: Type) -> DebugType {
        let scalar = ty.scalar();
        let Some(count) = self.context.types.count(ty) else {
            let encoding = match scalar {
                Scalar::Bool => BOOLEAN,
                _ if scalar.is_float() => FLOAT,
                _ if scalar.is_signed() => SIGNED,
                _ => UNSIGNED,
            };
            let (name, bits) = (self.debug_name(scalar.name()), 8 * scalar.bytes());
            let [size, encoding, flags] = [bits, encoding, 0].map(|number| self.debug_number(number));
            return DebugType { id: self.intern_debug(Debug::DebugTypeBasic, &[name, size, encoding, flags]), bits };
        };
        let element = self.debug_numeric(self.context.types.element(ty, 0));
        let op = match ty {
            _ if count == 1 => return element,
            _ if ty.is_native_matrix() => Debug::DebugTypeMatrix,
            _ if ty.is_long_vector() || ty.is_matrix() && ty.lanes() > 1 => Debug::DebugTypeArray,
            _ => Debug::DebugTypeVector,
        };
        self.debug_sequence(op, element, count)
    }

    /// Anything but a struct is opaque, which a `@` before its name says.
    fn debug_composite(&mut self, declared: &DeclaredType) -> DebugType {
        let (unit, flags, mut bits, mut members) = (self.unit(), self.debug_number(IS_PUBLIC), 0u32, Words::new());
        let fields = self.context.types.as_struct(declared.ty).map(|definition| &definition.fields);
        for run in declared.members.chunk_by(|a, b| a.field == b.field) {
            let Some(field) = fields.map(|fields| &fields[run[0].field as usize]) else { break };
            // A run of bit-fields is one integer, and no debugger takes that apart.
            let ty = if run[0].bits.is_some() { self.debug_numeric(field.ty) } else { self.debug_type(run[0].ty) };
            let spell =
                |it: &Member| it.bits.map_or_else(|| it.name.clone(), |(_, width)| format!("{}:{width}", it.name));
            let name = self.debug_name(&run.iter().map(spell).collect::<Vec<_>>().join(" "));
            let ([source, line, column], [offset, size]) =
                (self.place(field.span), [bits, ty.bits].map(|number| self.debug_number(number)));
            members.push(
                self.intern_debug(Debug::DebugTypeMember, &[name, ty.id, source, line, column, offset, size, flags]),
            );
            bits = bits.saturating_add(ty.bits);
        }
        let (name, tag, size) = match fields {
            Some(_) => (self.debug_name(&declared.name), STRUCTURE, self.debug_number(bits)),
            None => (self.debug_name(&format!("@{}", declared.name)), CLASS, self.debug_none()),
        };
        let span = fields.and_then(|fields| fields.first()).map_or(Span::NONE, |first| first.span);
        let ([source, line, column], tag) = (self.place(span), self.debug_number(tag));
        members.insert_from_slice(0, &[name, tag, source, line, column, unit, name, size, flags]);
        DebugType { id: self.declare_debug(Debug::DebugTypeComposite, &members), bits }
    }
}
