//! Globals: variables, resources, and the inputs and outputs of the stage.

use hilsa_ir::interface::{EntryPoint, StageVariable, SystemValue};
use hilsa_ir::layout::Rule;
use hilsa_ir::{Coherence, Global, GlobalId, GlobalKind, Op, ResourceShape, Scalar, Type, TypeKind};
use smallvec::smallvec;

use super::memory::{Pointer, Root};
use super::{Facts, Held, Translator};
use crate::Fault;
use crate::program::{Action, SharedVariable, Space, Table, TableId, TableSource, Words, words};
use crate::registers::{Datum, Register};

/// Far more than any device has.
const MOST_SHARED_WORDS: u64 = 1 << 18;

impl Translator<'_> {
    /// Done before any code, so that the variables have their first values in every lane.
    pub(super) fn declare_globals(&mut self, named: &[GlobalId]) -> Result<(), Fault> {
        let (site, name) = (self.site, "a resource that has not been assigned".to_owned());
        self.table(self.table_of(name, TableSource::Nothing, Type::VOID))?;
        for &global in named {
            self.site.span = self.context.globals[global].span;
            self.global(global)?;
        }
        self.site = site;
        let statics = if self.program.traits.is_debugged { self.context.debug.statics.clone() } else { Vec::new() };
        for (variable, value) in statics {
            let held = match self.context.as_global(value) {
                Some(global) => Held::Pointer(self.global(global)?),
                None => self.constant_words(value)?.into(),
            };
            let binding = self.bind(variable, &held, None);
            self.program.statics.extend(binding);
        }
        Ok(())
    }

    /// `ty` is that of a handle, or of an array of them.
    pub(super) fn table_of(&self, name: String, source: TableSource, ty: Type) -> Table {
        let leaf = self.context.types.flatten_arrays(ty).0;
        let resource = self.context.types.resource(leaf);
        let structured = resource.filter(|it| it.kind.shape == ResourceShape::StructuredBuffer);
        let (shape, stride) = (resource.map(|it| it.kind.shape), structured.map(|it| self.stride(it)));
        Table { name, source, shape, stride, is_array: leaf != ty, is_coherent: false }
    }

    pub(super) fn table(&mut self, table: Table) -> Result<TableId, Fault> {
        self.program.traits.is_ordered |= table.is_coherent;
        let tables = &mut self.program.tables;
        let known = tables.iter().find(|(_, known)| **known == table).map(|(id, _)| id);
        let id = known.unwrap_or_else(|| tables.push(table));
        Fault::limit(self.site.span, tables.len() as u64, TableId::LIMIT, "resources and arrays of them")?;
        Ok(id)
    }

    pub(super) fn global(&mut self, id: GlobalId) -> Result<Pointer, Fault> {
        if let Some(known) = self.globals[id] {
            return Ok(known);
        }
        let Global { name, ty, kind, span } = self.context.globals[id].clone();
        let table = self.table_of(name, TableSource::Global(id), ty);
        let pointer = match kind {
            GlobalKind::Static(value) => {
                let first = self.constant_words(value)?;
                let words = self.copies(&first);
                self.variable(ty, &words, None)
            }
            GlobalKind::Constant(value) | GlobalKind::SpecializationConstant { default: value, .. } => {
                let mut contents = Vec::new();
                self.flatten(value, &mut contents)?;
                if let GlobalKind::SpecializationConstant { id, .. } = kind
                    && let Some(&bits) = self.resources.specializations.get(&id)
                {
                    contents =
                        (0..contents.len()).map(|word| Datum::from(bits & ty.scalar().mask()).word(word)).collect();
                }
                let constant = |word| self.facts.push(Facts { constant: Some(word), ..Facts::default() });
                let words: Words = contents.into_iter().map(constant).collect();
                self.variable(ty, &words, None)
            }
            GlobalKind::GroupShared => self.shared_variable(table.name, ty)?,
            GlobalKind::Resource(binding) => {
                let table = self.table(Table { is_coherent: binding.coherence == Coherence::Device, ..table })?;
                Pointer::new(Root::Descriptors(table), ty)
            }
            GlobalKind::PushConstant => {
                let (table, rule) = (self.table(table)?, Rule::of(self.config, ResourceShape::StructuredBuffer));
                Pointer::new(Root::Buffer { handle: self.uint(table.handle(0)), space: Space::ReadOnly, rule }, ty)
            }
            GlobalKind::Input(variable) => {
                let value = self.input(&variable, ty)?;
                let words = self.copies(&value);
                self.variable(ty, &words, None)
            }
            GlobalKind::Output(variable) => self.uninitialized_variable(ty, Some(variable.semantic), span)?,
            GlobalKind::Payload(_) | GlobalKind::ShaderRecord => return Err(self.unsupported("ray tracing")),
        };
        Ok(*self.globals[id].insert(pointer))
    }

    fn shared_variable(&mut self, name: String, ty: Type) -> Result<Pointer, Fault> {
        let (first, span) = (self.program.shared.len() as u32, self.site.span);
        let end = u64::from(first) + u64::from(self.size(ty));
        Fault::limit(span, 4 * end, 4 * MOST_SHARED_WORDS, "bytes of groupshared memory")?;
        let origin = self.origin(Some(name.clone()), span);
        let contents = self.undefined(ty, origin)?;
        self.program.shared.extend(contents);
        let (mut strides, mut level) = (Vec::new(), ty);
        while let TypeKind::Array(element, _) = self.context.types.kind(level) {
            strides.push(self.size(element).max(1));
            level = element;
        }
        self.program.shared_variables.push(SharedVariable { name, first, strides });
        Ok(Pointer::new(Root::Shared(self.program.shared_variables.len() as u32 - 1), ty))
    }

    fn id(&mut self, value: SystemValue) -> [Register; 3] {
        [0, 1, 2].map(|axis| self.emit_one(Action::Input(value, axis), &[]))
    }

    /// A full screen is one triangle that faces the viewer, on which any input without a meaning is `(u, v, 0, 1)`.
    fn input(&mut self, variable: &StageVariable, ty: Type) -> Result<Words, Fault> {
        use SystemValue::*;
        let (leaf, count) = self.context.types.flatten_arrays(ty);
        let (from, row): (_, Words) = match variable.system_value {
            _ if let Some(name) = &variable.vulkan.builtin => {
                return Err(self.unsupported(&format!("the input '{name}'")));
            }
            Some(value @ (DispatchThreadId | GroupId | GroupThreadId | GroupIndex)) => {
                (Scalar::U32, self.id(value)[..].into())
            }
            _ if !self.program.is_pixel_shader || variable.vulkan.builtin_number.is_some() => {
                return Err(self.unsupported("this input"));
            }
            Some(Position) => (Scalar::F32, self.position(false)),
            None if leaf.scalar().is_float() => (Scalar::F32, self.position(true)),
            Some(IsFrontFace | Coverage | InnerCoverage) => (Scalar::U32, smallvec![self.uint(1)]),
            _ => (Scalar::U32, Words::new()),
        };
        let component = |index: u32| {
            let word = row.get((index % u32::from(leaf.lanes())) as usize).copied().unwrap_or(Register::ZERO);
            self.scalar(Op::Convert, from, leaf.scalar(), &[word])
        };
        Ok((0..count.unwrap_or(0) * u32::from(leaf.components())).flat_map(component).collect())
    }

    /// The centre of the pixel, in pixels or as a share of the screen.
    fn position(&mut self, is_share: bool) -> Words {
        let pixel = self.id(SystemValue::DispatchThreadId);
        let [half, one] = [0.5f32, 1.0].map(|number| self.uint(number.to_bits()));
        let [x, y] = [0, 1].map(|axis| {
            let corner = self.scalar(Op::Convert, Scalar::I32, Scalar::F32, &[pixel[axis]])[0];
            let (centre, side) = (self.binary(Op::Add, Scalar::F32, corner, half), self.options.size[axis] as f32);
            let side = self.uint(side.to_bits());
            if is_share { self.binary(Op::Div, Scalar::F32, centre, side) } else { centre }
        });
        smallvec![x, y, Register::ZERO, one]
    }

    fn check_output(&mut self, value: &[Register]) {
        if !self.options.checks {
            return;
        }
        let end = self.site;
        for (index, site) in (0..).zip(self.returns.clone()) {
            self.site = site;
            let index = self.uint(index);
            let has_returned = self.scalar(Op::Eq, Scalar::U32, Scalar::Bool, &[self.return_taken, index]);
            self.push(Action::CheckOutput, &[], &[&has_returned, value].concat());
        }
        self.site = end;
    }

    pub(super) fn write_targets(&mut self, entry: &EntryPoint) -> Result<(), Fault> {
        self.site.span = entry.span;
        for &output in &entry.outputs {
            let global = &self.context.globals[output];
            let variable = global.kind.stage_variable().filter(|it| it.system_value == Some(SystemValue::Target));
            let Some(first) = variable.map(|variable| variable.index) else { continue };
            let (texel, pointer) = (self.context.types.flatten_arrays(global.ty).0, self.global(output)?);
            let (name, source) = ("SV_Target".to_owned(), TableSource::Targets);
            let table = self.table(Table { is_array: true, ..self.table_of(name, source, Type::VOID) })?;
            let (value, [x, y, _]) = (self.load(pointer)?, self.id(SystemValue::DispatchThreadId));
            self.check_output(&value);
            for (target, value) in (first..).zip(value.chunks(usize::from(texel.lanes()) * words(texel.scalar()))) {
                if matches!(self.resources.targets.get(target as usize), Some(Some(_))) {
                    let handle = self.uint(table.handle(target));
                    let offset = self.emit_one(Action::Locate, &[handle, x, y, Register::ZERO, Register::ZERO]);
                    let inputs = [&[handle, offset], value].concat();
                    self.push(Action::StoreTexel(texel.scalar().full_precision()), &[], &inputs);
                }
            }
        }
        Ok(())
    }
}
