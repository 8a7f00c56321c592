//! Which thread runs in which lane of which batch.
//!
//! Groups are numbered with x running fastest, and a batch takes the next few. Each group has the same number of lanes,
//! its *pitch*, of which the last may be padding. A pixel shader's groups are tiles of the screen.

use std::fmt;
use std::ops::Range;

use hilsa_base::error;

use crate::lanes::{CHUNK, MOST_LANES};
use crate::program::Program;
use crate::{Fault, Options};

pub const TILE: [u32; 3] = [8, 32, 1];
/// Enough lanes to hide the cost of reading an instruction, and few enough for the registers to stay in the cache.
const PREFERRED_LANES: usize = 512;
/// Direct3D's limits.
const MOST_GROUPS: u64 = 65535;
const MOST_PIXELS: u64 = 16384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    /// `SV_DispatchThreadID`, or the pixel.
    pub id: [u32; 3],
    pub group: [u32; 3],
    pub is_pixel: bool,
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.id;
        if self.is_pixel { write!(f, "pixel ({x}, {y})") } else { write!(f, "thread ({x}, {y}, {z})") }
    }
}

impl Thread {
    pub(crate) fn in_full(self) -> String {
        let [x, y, z] = self.group;
        if self.is_pixel { self.to_string() } else { format!("{self} of group ({x}, {y}, {z})") }
    }
}

pub struct Grid {
    pub threads: [u32; 3],
    groups: [u32; 3],
    /// Of a pixel shader.
    pub screen: Option<[u32; 2]>,
    /// The `SV_GroupThreadID` of each lane of a group, but for the padding.
    pub places: Vec<[u32; 3]>,
    pub pitch: usize,
    pub wave_size: usize,
    pub groups_per_batch: usize,
}

impl Grid {
    pub fn new(program: &Program, options: &Options) -> Result<Grid, Fault> {
        let Program { threads, traits, span, .. } = *program;
        let Options { size, wave_size, .. } = *options;
        if !wave_size.is_power_of_two() || !(4..=128).contains(&wave_size) {
            return Err(Fault::new(span, error::cpu_wave_size(wave_size)));
        }
        let screen = program.is_pixel_shader.then_some([size[0], size[1]]);
        let (most, things) = match screen {
            Some(_) => (MOST_PIXELS, "pixels along one side"),
            None => (MOST_GROUPS, "groups in one dimension"),
        };
        size.iter().try_for_each(|&side| Fault::limit(span, side.into(), most, things))?;
        let groups = screen.map_or(size, |[width, height]| [width.div_ceil(TILE[0]), height.div_ceil(TILE[1]), 1]);
        Fault::limit(span, product(threads), MOST_LANES as u64, "threads in a group")?;

        let [width, height, _] = threads;
        let is_in_squares = screen.is_some() || traits.has_quads && width % 2 == 0 && height % 2 == 0;
        let place = |lane: u32| match lane % (width * height) {
            within if is_in_squares => {
                let (quad, across) = (within / 4, width / 2);
                [quad % across * 2 + within % 2, quad / across * 2 + within / 2 % 2, lane / (width * height)]
            }
            within => [within % width, within / width, lane / (width * height)],
        };
        let places: Vec<_> = (0..product(threads) as u32).map(place).collect();
        let unit = [(traits.knows_waves, wave_size), (traits.has_quads, 4)].into_iter().find(|&(needs, _)| needs);
        let pitch = places.len().max(1).next_multiple_of(unit.map_or(1, |(_, lanes)| lanes as usize));
        Fault::limit(span, product(groups).saturating_mul(pitch as u64), 1 << 31, "threads")?;

        let is_alone = traits.is_ordered || traits.prints || traits.is_debugged;
        let groups_per_batch =
            if is_alone { 1 } else { (PREFERRED_LANES / pitch).min(product(groups) as usize).max(1) };
        Ok(Grid { threads, groups, screen, places, pitch, wave_size: wave_size as usize, groups_per_batch })
    }

    pub fn lanes(&self) -> usize {
        self.groups_per_batch * self.pitch
    }

    pub fn chunks(&self) -> usize {
        self.lanes().div_ceil(CHUNK)
    }

    pub fn batches(&self) -> u32 {
        product(self.groups).div_ceil(self.groups_per_batch as u64) as u32
    }

    /// The `SV_GroupID` of each group of a batch, with the lanes of its threads.
    pub fn groups_of(&self, batch: u32) -> impl Iterator<Item = ([u32; 3], Range<usize>)> {
        let ordinals = batch * self.groups_per_batch as u32..product(self.groups) as u32;
        let lanes = (0..self.lanes()).step_by(self.pitch).map(|first| first..first + self.places.len());
        ordinals.map(|ordinal| self.group(ordinal)).zip(lanes)
    }

    /// The lanes of each wave of a batch.
    pub fn waves(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let Grid { pitch, wave_size, .. } = *self;
        (0..self.lanes()).step_by(pitch).flat_map(move |group| {
            (group..group + pitch).step_by(wave_size).map(move |first| first..(first + wave_size).min(group + pitch))
        })
    }

    /// A thread's *ordinal* counts the lanes of all the batches before it.
    pub fn first_ordinal(&self, batch: u32) -> u32 {
        batch * self.lanes() as u32
    }

    pub fn thread(&self, ordinal: u32) -> Thread {
        let group = self.group(ordinal / self.pitch as u32);
        let id = self.id(group, self.places[ordinal as usize % self.pitch]);
        Thread { id, group, is_pixel: self.screen.is_some() }
    }

    #[inline]
    pub fn id(&self, group: [u32; 3], place: [u32; 3]) -> [u32; 3] {
        std::array::from_fn(|axis| group[axis] * self.threads[axis] + place[axis])
    }

    fn group(&self, ordinal: u32) -> [u32; 3] {
        let [across, down, _] = self.groups;
        [ordinal % across, ordinal / across % down, ordinal / across / down]
    }
}

fn product(sides: [u32; 3]) -> u64 {
    sides.into_iter().map(u64::from).fold(1, u64::saturating_mul)
}
