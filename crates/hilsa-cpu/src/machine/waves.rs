//! Operations across the lanes of a wave or a quad.

use std::ops::Range;

use hilsa_ir::{Op, Reduction, Scalar};

use super::Machine;
use crate::kernels::Arithmetic;
use crate::lanes::{CHUNK, Mask};
use crate::program::{Origin, OriginId, words};
use crate::registers::{Datum, Register, Registers};

/// The lanes whose whole quad is in the mask.
#[inline]
pub fn whole_quads(lanes: &Mask) -> Mask {
    let mut whole = *lanes;
    whole.retain(|_, bits| (bits & bits >> 1 & bits >> 2 & bits >> 3 & 0x1111_1111) * 0xf);
    whole
}

/// The operation that combines two lanes, and what it gives for none.
fn combination(reduction: Reduction, scalar: Scalar) -> (impl Fn(Option<Datum>, Datum) -> Option<Datum>, Datum) {
    let (op, identity) = match reduction {
        Reduction::Sum => (Op::Add, 0),
        Reduction::Product => (Op::Mul, scalar.encode(1.0)),
        Reduction::And => (Op::And, scalar.mask()),
        Reduction::Or => (Op::Or, 0),
        Reduction::Xor => (Op::Xor, 0),
        // These have no prefix form, so they always see a lane.
        Reduction::Min => (Op::Min, 0),
        Reduction::Max => (Op::Max, 0),
    };
    let combine = move |total, next| Arithmetic::on(op, scalar).apply([total, next, Datum::default()]);
    (move |total: Option<Datum>, next| Some(total.map_or(next, |total| combine(total, next))), identity.into())
}

impl Machine<'_> {
    pub(super) fn wave(&mut self, op: Op, scalar: Scalar, outputs: &[Register], inputs: &[Register]) {
        self.registers.define(outputs);
        if !inputs.is_empty() {
            self.order_by_exchange();
        }
        let counted = if self.setting.program.traits.waves_include_helpers { self.active } else { self.real() };
        let mut members = Vec::with_capacity(self.setting.grid.wave_size);
        for wave in self.setting.grid.waves() {
            // Helpers that are left alone in a loop must still get out of it.
            let counted = if counted.lanes_in(wave.clone()).next().is_some() { &counted } else { &self.active };
            let value = &inputs[..words(scalar).min(inputs.len())];
            members.clear();
            members.extend(counted.lanes_in(wave.clone()).map(|lane| (lane, self.registers.read(value, lane))));
            if !members.is_empty() {
                self.one_wave((op, scalar), outputs, inputs, wave, &members);
            }
        }
    }

    /// `members` are the lanes that take part, with their values.
    fn one_wave(
        &mut self,
        (op, scalar): (Op, Scalar),
        outputs: &[Register],
        inputs: &[Register],
        wave: Range<usize>,
        members: &[(usize, Datum)],
    ) {
        let Machine { registers, active, .. } = self;
        let (lanes, (leader, leading)) = (active.lanes_in(wave.clone()), members[0]);
        let depending_on_all =
            |bits: u64| members.iter().fold(Datum::from(bits), |it, member| it.depending_on(member.1));
        let write_mask = |registers: &mut Registers, lane, holds: &dyn Fn(u64) -> bool| {
            let holders = members.iter().filter(|member| holds(member.1.bits));
            let mask = holders.fold(0u128, |mask, member| mask | 1 << (member.0 - wave.start));
            registers.write(&outputs[..2], lane, depending_on_all(mask as u64));
            registers.write(&outputs[2..], lane, depending_on_all((mask >> 64) as u64));
        };
        let mut broadcast = |result| lanes.clone().for_each(|lane| registers.write(outputs, lane, result));
        match op {
            Op::WaveReadLaneFirst => broadcast(leading),
            Op::WaveAllEqual => {
                let test = Arithmetic { to: Scalar::Bool, ..Arithmetic::on(Op::Eq, scalar) };
                let is_equal = |member: &(_, Datum)| test.apply([leading, member.1, Datum::default()]).bits != 0;
                broadcast(depending_on_all(members[1..].iter().all(is_equal).into()));
            }
            Op::WaveReduce(reduction) => {
                let (combine, identity) = combination(reduction, scalar);
                broadcast(members.iter().map(|member| member.1).fold(None, combine).unwrap_or(identity));
            }
            Op::WavePrefix(reduction) => {
                let ((combine, identity), mut total, mut later) = (combination(reduction, scalar), None, members);
                for lane in lanes {
                    while let Some((&(_, value), rest)) = later.split_first().filter(|(first, _)| first.0 < lane) {
                        (total, later) = (combine(total, value), rest);
                    }
                    registers.write(outputs, lane, total.unwrap_or(identity));
                }
            }
            Op::WaveMultiPrefix(reduction) => {
                let ((combine, identity), mask) = (combination(reduction, scalar), &inputs[words(scalar)..]);
                for lane in lanes {
                    let halves = [&mask[..2], &mask[2..]].map(|half| registers.read(half, lane));
                    let bit = |other: usize| {
                        let (half, bit) = (halves[(other - wave.start) / 64], 1 << ((other - wave.start) % 64));
                        Datum { bits: half.bits & bit, unknown: half.unknown & bit, ..half }
                    };
                    let earlier = members.iter().take_while(|member| member.0 < lane);
                    let chosen = earlier.clone().filter(|member| bit(member.0).bits != 0).map(|member| member.1);
                    let total = chosen.fold(None, &combine).unwrap_or(identity);
                    registers.write(
                        outputs,
                        lane,
                        earlier.fold(total, |total, member| total.depending_on(bit(member.0))),
                    );
                }
            }
            Op::WaveBallot => lanes.for_each(|lane| write_mask(registers, lane, &|bits| bits != 0)),
            Op::WaveMatch => lanes.for_each(|lane| {
                let own = registers.read(inputs, lane).bits;
                write_mask(registers, lane, &|bits| bits == own);
            }),
            Op::WaveIsFirstLane => {
                lanes.for_each(|lane| registers.write(outputs, lane, u64::from(lane == leader).into()))
            }
            Op::WaveLaneIndex => {
                lanes.for_each(|lane| registers.write(outputs, lane, ((lane - wave.start) as u64).into()))
            }
            _ => unreachable!("{op:?} is translated into the others"),
        }
    }

    fn order_by_exchange(&mut self) {
        if self.setting.options.checks {
            self.order.exchange(&self.active);
        }
    }

    /// What a lane gets for reading one that is not active.
    fn missed(&mut self, origin: OriginId, lane: usize, source: u64) -> Datum {
        if !self.setting.options.checks {
            return Datum::default();
        }
        self.missed_lanes.insert(origin.in_lane(lane), source);
        Datum::undefined(origin.in_lane(lane))
    }

    pub(super) fn read_lane(&mut self, within_quad: bool, origin: OriginId, outputs: &[Register], inputs: &[Register]) {
        let (value, index) = inputs.split_at(inputs.len() - 1);
        let size = if within_quad { 4 } else { self.setting.grid.wave_size };
        self.registers.define(outputs);
        self.order_by_exchange();
        for lane in { self.active }.lanes() {
            let index = self.registers.read(index, lane);
            let source = (index.bits < size as u64).then(|| lane / size * size + index.bits as usize);
            let read = match source.filter(|&source| self.active.contains(source)) {
                Some(source) => self.registers.read(value, source),
                None => self.missed(origin, lane, index.bits),
            };
            self.registers.write(outputs, lane, read.depending_on(index));
        }
    }

    pub(super) fn permute(&mut self, pattern: [u8; 4], origin: OriginId, output: Register, input: Register) {
        let (whole, source) = (whole_quads(&self.active), |lane: usize| lane & !3 | usize::from(pattern[lane % 4] & 3));
        self.registers.define(&[output]);
        if whole == self.active && !self.registers.are_doubtful(&[input]) {
            for (chunk, _) in whole.words() {
                let (values, words) = (&mut self.registers.values, std::array::from_fn::<_, CHUNK, _>(source));
                values.overwrite(output).as_chunks_mut().0[chunk] = words.map(|lane| values.chunk(input, chunk)[lane]);
            }
            return;
        }
        let needs_all = matches!(self.setting.program.origins[origin], Origin::Derivative(_));
        let readable = if needs_all { whole } else { self.active };
        for lane in { self.active }.lanes() {
            let read = match readable.contains(source(lane)) {
                true => self.registers.read(&[input], source(lane)),
                false => self.missed(origin, lane, source(lane) as u64 % 4),
            };
            self.registers.write(&[output], lane, read);
        }
    }
}
