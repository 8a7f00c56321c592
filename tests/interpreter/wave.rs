//! A wave whose lanes run one after another.
//!
//! Lanes meet at an operation if they reach it by the same calls, and in the same turn of every loop around it. A lane
//! takes the operands of later lanes from the round before, and rounds repeat until nothing changes. Each round settles
//! at least the earliest meeting that was still wrong.

use std::collections::{BTreeMap, HashMap};

use super::Lane;
use crate::Checked;

const MOST_ROUNDS: usize = 1000;

#[derive(Clone, Copy)]
pub enum Reduction {
    Sum,
    PrefixSum,
    Max,
    First,
}

/// By path and site, the operand of each lane that came there.
type Meetings = HashMap<Vec<usize>, BTreeMap<usize, Lane>>;

#[derive(Clone, Default)]
pub struct Wave {
    pub lane: usize,
    /// The site of each call that the lane is in, and the turn of each loop.
    pub path: Vec<usize>,
    earlier: Meetings,
    current: Meetings,
}

impl Wave {
    /// Runs a shader on every lane, and gives the results of the last round.
    pub fn run<T>(lanes: usize, mut shader: impl FnMut(&mut Wave) -> Checked<T>) -> Checked<Vec<T>> {
        let mut wave = Wave::default();
        for _ in 0..MOST_ROUNDS {
            let run = |lane| {
                (wave.lane, wave.path) = (lane, Vec::new());
                shader(&mut wave)
            };
            let results = (0..lanes).map(run).collect::<Checked<_>>()?;
            if wave.current == wave.earlier {
                return Ok(results);
            }
            wave.earlier = std::mem::take(&mut wave.current);
        }
        Err("the lanes never agree on where they meet".into())
    }

    /// Of 32-bit operands. `site` tells one operation in the code from another.
    pub fn reduce(&mut self, site: usize, reduction: Reduction, operand: Lane) -> Lane {
        let place = [&self.path[..], &[site]].concat();
        let later = self.earlier.get(&place).into_iter().flat_map(|lanes| lanes.range(self.lane + 1..));
        let so_far = self.current.entry(place).or_default();
        let before = so_far.len();
        so_far.insert(self.lane, operand);
        let mut operands = so_far.iter().chain(later).map(|(_, &operand)| operand);
        let result = match reduction {
            Reduction::Sum => operands.sum(),
            Reduction::PrefixSum => operands.take(before).sum(),
            Reduction::Max => operands.try_fold(0, |most, operand| Some(operand?.max(most))),
            Reduction::First => operands.next()?,
        };
        Some(u64::from(result? as u32))
    }
}
