//! Where lanes part and meet again.
//!
//! Lanes that part in a region meet at its end, unless some of them leave for a region further out while others get
//! there. A walk in order needs only the latest branch of each variation whose lanes have not met.

use cranelift_entity::SecondaryMap;
use hilsa_ir::{Body, InstId, RegionId, RegionKind};

use super::Variation;

const VARYING: [Variation; 3] = [Variation::PerWave, Variation::PerQuad, Variation::PerLane];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Parting {
    /// Where it takes effect: at the branch, or at the top of the loop that some lanes go round again.
    at: InstId,
    branch: InstId,
}

/// For each of [`VARYING`], the latest branch that varies at least so much, and whose lanes are still apart.
#[derive(Clone, Copy, Default)]
pub(crate) struct Partings([Option<Parting>; 3]);

impl Partings {
    /// The `Open` of a branch that varies at least as much as `least`.
    pub fn branch(self, least: Variation) -> Option<InstId> {
        VARYING
            .into_iter()
            .zip(self.0)
            .find_map(|(variation, parting)| parting.filter(|_| variation >= least))
            .map(|it| it.branch)
    }

    /// How lanes that were together at `start` may have parted.
    pub(super) fn since(self, start: InstId) -> Variation {
        let is_later = |index: &usize| self.0[*index].is_some_and(|parting| parting.at >= start);
        (0..3).rfind(is_later).map_or(Variation::Uniform, |index| VARYING[index])
    }

    fn part(&mut self, variation: Variation, parting: Parting) {
        self.0[..variation as usize].fill(Some(parting));
    }
}

/// Lanes that have left a region while others were elsewhere.
#[derive(Clone, Copy)]
struct Escape {
    parting: Parting,
    /// The start of the region at whose end they go on. `None` where they have returned.
    target: Option<InstId>,
}

struct OpenRegion {
    start: InstId,
    before: Partings,
    /// At the top of each arm.
    within: Partings,
    escapes: [Option<Escape>; 3],
}

pub(super) struct Control {
    current: Partings,
    open: Vec<OpenRegion>,
    /// How the lanes that entered a region together may differ in their way to its end.
    choices: SecondaryMap<RegionId, Variation>,
    /// How they may differ in whether they go round a loop again, and the branch that decides it.
    turns: Vec<(Variation, Option<InstId>)>,
}

impl Control {
    pub fn new(body: &Body) -> Control {
        let turns = vec![(Variation::Uniform, None); body.region_count()];
        Control { current: Partings::default(), open: Vec::new(), choices: SecondaryMap::new(), turns }
    }

    pub fn restart(&mut self) {
        self.current = Partings::default();
    }

    pub fn assume_loops(&mut self, least: Variation) {
        self.turns.iter_mut().for_each(|turns| turns.0 = turns.0.max(least));
    }

    pub fn partings(&self) -> Partings {
        self.current
    }

    pub fn choice(&self, region: RegionId) -> Variation {
        self.choices[region]
    }

    /// `operands` is the variation of a branch's condition or selector.
    pub fn open(&mut self, body: &Body, region: RegionId, operands: Variation) {
        let (before, at) = (self.current, body[region].start);
        let is_loop = body[region].kind == RegionKind::Loop;
        let (variation, branch) = if is_loop { self.turns[region.as_u32() as usize] } else { (operands, None) };
        self.current.part(variation, Parting { at, branch: branch.unwrap_or(at) });
        self.open.push(OpenRegion { start: at, before, within: self.current, escapes: [None; 3] });
    }

    pub fn next_arm(&mut self) {
        self.current = self.open.last().expect("a region is open").within;
    }

    /// To the end of a region, or out of the function.
    pub fn leave(&mut self, body: &Body, region: Option<RegionId>) {
        if let Some(region) = region {
            self.choices[region] = self.choices[region].max(self.current.since(body[region].start));
        }
        let target = region.map(|region| body[region].start);
        self.add_escapes(self.current.0.map(|parting| Some(Escape { parting: parting?, target })));
    }

    /// Whether that shows more of the loop to vary.
    pub fn repeat(&mut self, body: &Body, region: RegionId) -> bool {
        let (variation, turns) = (self.current.since(body[region].start), &mut self.turns[region.as_u32() as usize]);
        let is_more = variation > turns.0;
        if is_more {
            *turns = (variation, self.current.branch(variation));
        }
        is_more
    }

    pub fn close(&mut self, region: RegionId) {
        let OpenRegion { start, before, escapes, .. } = self.open.pop().expect("a region is open");
        self.current = before;
        for (current, escape) in self.current.0.iter_mut().zip(escapes).take(self.choices[region] as usize) {
            *current = escape.map(|escape| escape.parting).filter(|parting| parting.at >= start).or(*current);
        }
        self.add_escapes(escapes);
    }

    /// Those that only leave the innermost region are left out. Of the others it keeps the latest parting and the
    /// furthest target.
    fn add_escapes(&mut self, escapes: [Option<Escape>; 3]) {
        let Some(innermost) = self.open.last_mut() else { return };
        for (kept, new) in innermost.escapes.iter_mut().zip(escapes) {
            if let Some(new) = new.filter(|new| new.target < Some(innermost.start)) {
                let old = kept.unwrap_or(new);
                *kept = Some(Escape { parting: old.parting.max(new.parting), target: old.target.min(new.target) });
            }
        }
    }
}
