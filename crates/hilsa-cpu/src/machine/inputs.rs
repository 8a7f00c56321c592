//! What a thread is given at its start.

use hilsa_ir::interface::SystemValue;

use super::Machine;
use crate::grid::Grid;
use crate::lanes::Mask;
use crate::registers::Register;

/// The lanes of a batch that have a thread, and those of them that are helpers, since they lie past the screen's edge.
pub fn threads(grid: &Grid, batch: u32) -> (Mask, Mask) {
    let (mut all, mut helpers) = (Mask::default(), Mask::default());
    for (group, lanes) in grid.groups_of(batch) {
        all.insert_range(lanes.clone());
        if let Some([width, height]) = grid.screen {
            let is_outside = |&lane: &usize| {
                let [x, y, _] = grid.id(group, grid.places[lane - lanes.start]);
                x >= width || y >= height
            };
            // The last lane is the tile's far corner.
            if is_outside(&(lanes.end - 1)) {
                lanes.clone().filter(is_outside).for_each(|lane| helpers.insert(lane));
            }
        }
    }
    let idle = super::waves::whole_quads(&helpers);
    (all.without(&idle), helpers.without(&idle))
}

impl Machine<'_> {
    pub(super) fn input(&mut self, value: SystemValue, axis: usize, output: Register) {
        let grid = &self.setting.grid;
        self.registers.define(&[output]);
        if value == SystemValue::GroupId && grid.groups_per_batch == 1 {
            let group = self.thread(0).group;
            return self.registers.values.fill(output, group[axis]);
        }
        let (words, [across, down, _]) = (self.registers.values.overwrite(output), grid.threads);
        for (group, lanes) in grid.groups_of(self.batch) {
            let (first, lanes) = (grid.id(group, [0; 3])[axis], words[lanes].iter_mut().zip(&grid.places));
            match value {
                SystemValue::GroupId => lanes.for_each(|(word, _)| *word = group[axis]),
                SystemValue::GroupThreadId => lanes.for_each(|(word, place)| *word = place[axis]),
                SystemValue::GroupIndex => lanes.for_each(|(word, [x, y, z])| *word = (z * down + y) * across + x),
                _ => lanes.for_each(|(word, place)| *word = first + place[axis]),
            }
        }
    }
}
