//! Descriptors, and the buffers that they name. As on Direct3D, a read past the end gives zero and a write is dropped.

use cranelift_entity::EntityRef;
use hilsa_base::error;
use hilsa_ir::ResourceShape;

use super::checks::Use;
use super::{Machine, Step, Stop};
use crate::Descriptor;
use crate::lanes::{CHUNK, Mask, ones};
use crate::memory::races::Scope;
use crate::memory::{Buffer, Intent};
use crate::program::{Access, Instruction, Kind, Measure, SiteId, Space, Table, TableId, TableSource, Update};
use crate::registers::Register;

/// A descriptor, as some lanes use it.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub descriptor: &'a Descriptor,
    handle: u32,
    /// The first of those lanes.
    lane: usize,
}

/// A buffer that one instruction accesses through a writable view.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    view: View<'a>,
    index: usize,
    buffer: &'a Buffer<'a>,
    scope: Scope,
    intent: Intent,
    site: SiteId,
    kind: Kind,
}

impl<'a> Machine<'a> {
    /// Calls `visit` with each descriptor that `lanes` name, and the lanes that name it.
    #[inline]
    pub(super) fn for_each_view(
        &mut self,
        handle: Register,
        mut lanes: Mask,
        mut visit: impl FnMut(&mut Self, View<'a>, &Mask) -> Step,
    ) -> Step {
        while let Some(lane) = lanes.first() {
            let (values, real) = (&self.registers.values, lanes.without(&self.helpers));
            let word = values.get(handle, lane);
            let alike = values.find(handle, &lanes, |other| other == word);
            lanes.remove(&alike);
            let (table, index) = TableId::and_index(word);
            match self.setting.tables[table.index()].get(index as usize) {
                Some(Some(descriptor)) => visit(self, View { descriptor, handle: word, lane }, &alike)?,
                _ if real.without(&lanes).is_empty() => self.clear_outputs(&alike),
                _ => return Err(self.stop(lane, error::descriptor_missing(self.name(word)))),
            }
        }
        Ok(())
    }

    /// For helper lanes, which may stray to an index that has no descriptor.
    #[cold]
    fn clear_outputs(&mut self, lanes: &Mask) {
        for &output in &self.setting.program.code[self.next - 1].outputs {
            self.registers.assign(output, Register::ZERO, lanes, &self.all);
        }
    }

    fn name(&self, handle: u32) -> String {
        let (table, index) = TableId::and_index(handle);
        match &self.setting.program.tables[table] {
            table if !table.is_array => table.name.clone(),
            table if index == TableId::LAST_INDEX => format!("{}[{index} or more]", table.name),
            table => format!("{}[{index}]", table.name),
        }
    }

    /// The element or the texel in which a byte lies.
    #[cold]
    fn describe(&self, view: View, offset: u32) -> String {
        let name = self.name(view.handle);
        match (view.descriptor, self.table(view).stride) {
            (Descriptor::Texture { texture, .. }, _) => format!("{name}[{}]", texture.coordinates(offset)),
            (_, Some(stride @ ..=4)) => format!("{name}[{}]", offset / stride.max(1)),
            (_, Some(stride)) => format!("byte {} of {name}[{}]", offset % stride, offset / stride),
            (_, None) => format!("byte {offset}"),
        }
    }

    #[cold]
    pub(super) fn unsuitable(&self, view: View, needed: &str) -> Box<Stop> {
        self.stop(view.lane, error::descriptor_unsuitable(self.name(view.handle), needed))
    }

    pub(super) fn table(&self, view: View) -> &'a Table {
        &self.setting.program.tables[TableId::and_index(view.handle).0]
    }

    fn buffer(&self, view: View) -> Step<usize> {
        match *view.descriptor {
            _ if self.table(view).shape.is_some_and(ResourceShape::is_typed) => Ok(self.texture(view)?.0),
            Descriptor::Buffer { buffer, .. } => Ok(buffer),
            _ => Err(self.unsuitable(view, "buffer")),
        }
    }

    pub(super) fn target<'m>(&self, view: View<'m>, index: usize, kind: Kind, memory: &'m [Buffer<'m>]) -> Target<'m> {
        let table = self.table(view);
        let finds_races = self.setting.options.checks && table.source != TableSource::Targets;
        let intent = Intent { writes: kind.changes(), finds_races };
        let scope = if table.is_coherent { Scope::Coherent } else { Scope::Device };
        Target { view, index, buffer: &memory[index], scope, intent, site: self.site(), kind }
    }

    /// Lets `edit` at some bytes, unless they lie past the end. It says whether it changed them.
    #[inline(always)]
    pub(super) fn touch(
        &mut self,
        target: &Target,
        lane: usize,
        (offset, length): (usize, usize),
        edit: impl FnOnce(&mut [u8]) -> bool,
    ) -> Step {
        let Some(piece) = self.drafts[target.index].piece(target.buffer, offset, length, target.intent) else {
            return Ok(());
        };
        let kind = target.kind.unless_changing(edit(piece.bytes));
        self.order.access(piece.cells, target.scope, (lane, target.site, kind)).map_err(|earlier| {
            self.race(lane, kind, &self.name(target.view.handle), self.describe(target.view, offset as u32), earlier)
        })
    }

    pub(super) fn load(&mut self, access: Access, at: &Instruction, memory: &[Buffer]) -> Step {
        self.require(&at.inputs, Use::Address)?;
        self.registers.define(&at.outputs);
        self.for_each_view(at.inputs[0], self.active, |machine, view, lanes| {
            let buffer = (view, machine.buffer(view)?);
            match access.bytes {
                2 => machine.load_words::<2>(access, at, buffer, lanes, memory, |word| word),
                _ => machine.load_words::<4>(access, at, buffer, lanes, memory, |word| word),
            }
        })
    }

    /// Loads `N` bytes for each lane, from a view and the index of its buffer.
    pub(super) fn load_words<const N: usize>(
        &mut self,
        access: Access,
        at: &Instruction,
        (view, index): (View, usize),
        lanes: &Mask,
        memory: &[Buffer],
        decode: impl Fn(u32) -> u32,
    ) -> Step {
        let (output, offset) = (at.outputs[0], at.inputs[1]);
        if access.space == Space::ReadOnly {
            let words = memory[index].bytes.as_chunks::<N>().0;
            let read = |[offset]: [u32; 1]| decode(words.get(access.place(offset) / N).map_or(0, |bytes| word(bytes)));
            self.compute(output, &[offset], lanes, read);
            return Ok(());
        }
        let target = self.target(view, index, access.kind, memory);
        for (chunk, bits) in lanes.words() {
            let offsets = *self.registers.values.chunk(offset, chunk);
            let mut values = self.registers.values.overwrite(output).as_chunks::<CHUNK>().0[chunk];
            for index in ones(bits) {
                let lane = chunk * CHUNK + index;
                values[index] = 0;
                self.touch(&target, lane, (access.place(offsets[index]) / N * N, N), |bytes| {
                    values[index] = decode(word(bytes));
                    false
                })?;
            }
            self.registers.values.overwrite(output).as_chunks_mut().0[chunk] = values;
        }
        Ok(())
    }

    pub(super) fn store(&mut self, access: Access, at: &Instruction, memory: &[Buffer]) -> Step {
        self.require(&at.inputs[..2], Use::Address)?;
        self.require(&at.inputs[2..], Use::Store)?;
        self.for_each_view(at.inputs[0], self.real(), |machine, view, lanes| {
            let target = machine.target(view, machine.buffer(view)?, Kind::Write, memory);
            match access.bytes {
                2 => machine.store_words::<2>(access, at, &target, lanes),
                _ => machine.store_words::<4>(access, at, &target, lanes),
            }
        })
    }

    fn store_words<const N: usize>(&mut self, access: Access, at: &Instruction, target: &Target, lanes: &Mask) -> Step {
        for (chunk, bits) in lanes.words() {
            let [offsets, values] =
                std::array::from_fn(|input| *self.registers.values.chunk(at.inputs[1 + input], chunk));
            for index in ones(bits) {
                let place = (access.place(offsets[index]) / N * N, N);
                self.touch(target, chunk * CHUNK + index, place, |old| {
                    replace(old, &values[index].to_le_bytes()[..N])
                })?;
            }
        }
        Ok(())
    }

    pub(super) fn update(&mut self, access: Access, update: Update, at: &Instruction, memory: &[Buffer]) -> Step {
        self.require(&at.inputs[..2], Use::Address)?;
        self.require(&at.inputs[2..], Use::Store)?;
        self.produce(&at.outputs, |_, _| 0.into());
        self.for_each_view(at.inputs[0], self.real(), |machine, view, lanes| {
            let (target, length) =
                (machine.target(view, machine.buffer(view)?, access.kind, memory), access.bytes.into());
            lanes.lanes().try_for_each(|lane| {
                let offset = access.place(machine.registers.values.get(at.inputs[1], lane)) / length * length;
                let ([value, expected, _], mut old) = (machine.operands(update.scalar, &at.inputs[2..], lane), 0);
                machine.touch(&target, lane, (offset, length), |bytes| {
                    old = crate::texture::little_endian(bytes);
                    replace(bytes, &update.apply(old.into(), value, expected).bits.to_le_bytes()[..length])
                })?;
                machine.registers.write(&at.outputs, lane, old.into());
                Ok(())
            })
        })?;
        self.order.atomic(access.kind, &self.real(), true);
        Ok(())
    }

    pub(super) fn count(&mut self, step: i8, at: &Instruction, memory: &[Buffer]) -> Step {
        self.require(&at.inputs, Use::Address)?;
        self.produce(&at.outputs, |_, _| 0.into());
        self.for_each_view(at.inputs[0], self.real(), |machine, view, lanes| {
            let &Descriptor::Buffer { counter: Some(counter), .. } = view.descriptor else {
                return Err(machine.unsuitable(view, "buffer with a counter"));
            };
            let target = machine.target(view, counter, Kind::Atomic, memory);
            lanes.lanes().try_for_each(|lane| {
                let mut result = 0;
                machine.touch(&target, lane, (0, 4), |bytes| {
                    let new = word(bytes).wrapping_add_signed(step.into());
                    result = if step > 0 { word(bytes) } else { new };
                    replace(bytes, &new.to_le_bytes())
                })?;
                machine.registers.write(&at.outputs, lane, u64::from(result).into());
                Ok(())
            })
        })?;
        self.order.atomic(Kind::Atomic, &self.real(), true);
        Ok(())
    }

    pub(super) fn measure(&mut self, measure: Measure, at: &Instruction, memory: &[Buffer]) -> Step {
        self.require(&at.inputs, Use::Address)?;
        self.registers.define(&at.outputs);
        self.for_each_view(at.inputs[0], self.active, |machine, view, lanes| {
            let sizes = |machine: &Self, lane| match measure {
                Measure::Elements(stride) => {
                    Step::Ok([memory[machine.buffer(view)?].bytes.len() as u32 / stride.max(1); 3])
                }
                Measure::Extents => Ok(machine.texture(view)?.1.size(machine.registers.values.get(at.inputs[1], lane))),
                Measure::Mips => Ok([machine.texture(view)?.1.mips; 3]),
            };
            let is_uniform = *lanes == machine.active && machine.registers.values.uniform(at.inputs[1]).is_some();
            for lane in lanes.lanes().take(if is_uniform { 1 } else { usize::MAX }) {
                for (&output, size) in at.outputs.iter().zip(sizes(machine, lane)?) {
                    let values = &mut machine.registers.values;
                    if is_uniform { values.fill(output, size) } else { values.overwrite(output)[lane] = size }
                }
            }
            Ok(())
        })
    }
}

impl Access {
    #[inline(always)]
    fn place(self, offset: u32) -> usize {
        offset.wrapping_add(self.offset) as usize
    }
}

/// Of up to four bytes.
#[inline(always)]
fn word(bytes: &[u8]) -> u32 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    u32::from_le_bytes(word)
}

/// Says whether that changed them.
#[inline(always)]
pub(super) fn replace(old: &mut [u8], new: &[u8]) -> bool {
    let changes = old != new;
    old.copy_from_slice(new);
    changes
}
