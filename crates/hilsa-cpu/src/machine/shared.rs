//! Groupshared memory. Its indices have been checked and clamped before they come here.

use super::{Machine, Step, Stop};
use crate::lanes::{CHUNK, ones};
use crate::memory::races::{Scope, Trace};
use crate::program::{Access, Instruction, Kind, Space, Update, words};
use crate::registers::{Datum, Register};

impl Machine<'_> {
    /// The index in `shared` of the word that each lane of a chunk accesses.
    #[inline]
    fn shared_places(&self, access: Access, offset: Register, chunk: usize) -> [u32; CHUNK] {
        let (offsets, bases) =
            (self.registers.values.chunk(offset, chunk), &self.shared_bases[chunk * CHUNK..][..CHUNK]);
        std::array::from_fn(|lane| bases[lane].wrapping_add(offsets[lane]).wrapping_add(access.offset))
    }

    #[inline(always)]
    fn record_shared(&mut self, access: Access, place: usize, lane: usize, kind: Kind, at: &Instruction) -> Step {
        let Some(cell) = self.shared_cells.get_mut(place..=place) else { return Ok(()) };
        let recorded = self.order.access(cell, Scope::Shared, (lane, at.site, kind));
        recorded.map_err(|earlier| self.shared_race(access, place, lane, earlier))
    }

    #[cold]
    fn shared_race(&self, access: Access, place: usize, lane: usize, earlier: Trace) -> Box<Stop> {
        let Space::Shared(variable) = access.space else { unreachable!("the access is to groupshared memory") };
        let variable = &self.setting.program.shared_variables[variable as usize];
        let place = variable.describe(place as u32 - self.shared_bases[lane]);
        self.race(lane, access.kind, &variable.name, place, earlier)
    }

    pub(super) fn load_shared(&mut self, access: Access, at: &Instruction) -> Step {
        let output = at.outputs[0];
        self.registers.define(&[output]);
        for (chunk, bits) in { self.active }.words() {
            let places = self.shared_places(access, at.inputs[1], chunk);
            let values = &mut self.registers.values.overwrite(output)[chunk * CHUNK..][..CHUNK];
            ones(bits).for_each(|lane| values[lane] = self.shared[places[lane] as usize].value);
            for index in ones(if self.setting.options.checks { bits } else { 0 }) {
                let (place, lane) = (places[index] as usize, chunk * CHUNK + index);
                self.record_shared(access, place, lane, access.kind, at)?;
                if self.shared[place].unknown != 0 {
                    self.registers.doubt(output, lane, self.shared[place]);
                }
            }
        }
        Ok(())
    }

    pub(super) fn store_shared(&mut self, access: Access, at: &Instruction) -> Step {
        for (chunk, bits) in { self.active }.words() {
            let places = self.shared_places(access, at.inputs[1], chunk);
            if !self.setting.options.checks {
                let values = self.registers.values.chunk(at.inputs[2], chunk);
                ones(bits).for_each(|lane| self.shared[places[lane] as usize].value = values[lane]);
                continue;
            }
            for index in ones(bits) {
                let (place, lane) = (places[index] as usize, chunk * CHUNK + index);
                let new = self.registers.word(at.inputs[2], lane);
                let old = std::mem::replace(&mut self.shared[place], new);
                let changes = (old.value, old.unknown) != (new.value, new.unknown);
                self.record_shared(access, place, lane, Kind::Write.unless_changing(changes), at)?;
            }
        }
        Ok(())
    }

    pub(super) fn update_shared(&mut self, access: Access, update: Update, at: &Instruction) -> Step {
        self.registers.define(&at.outputs);
        for (chunk, bits) in { self.active }.words() {
            let places = self.shared_places(access, at.inputs[1], chunk);
            for index in ones(bits) {
                let (first, lane) = (places[index] as usize, chunk * CHUNK + index);
                let old: Datum = self.shared[first..][..words(update.scalar)].iter().copied().collect();
                let [value, expected, _] = self.operands(update.scalar, &at.inputs[2..], lane);
                let new = update.apply(old, value, expected);
                let kind = access.kind.unless_changing((old.bits, old.unknown) != (new.bits, new.unknown));
                for word in 0..words(update.scalar) {
                    self.shared[first + word] = new.word(word);
                    self.record_shared(access, first + word, lane, kind, at)?;
                }
                self.registers.write(&at.outputs, lane, old);
            }
        }
        self.order.atomic(access.kind, &self.active, false);
        Ok(())
    }
}
