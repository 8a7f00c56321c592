//! Operations on registers alone, and which bits of their results are undefined.

use std::array::from_fn;

use hilsa_ir::{Atomic, Op, Scalar};

use super::Machine;
use crate::kernels::{self, Arithmetic};
use crate::lanes::Mask;
use crate::program::{Update, words};
use crate::registers::{Datum, Register};

impl Arithmetic {
    /// An operation whose operands and result are of one type.
    pub fn on(op: Op, scalar: Scalar) -> Arithmetic {
        Arithmetic { op, from: scalar, to: scalar, is_zero: false }
    }

    #[inline]
    pub fn apply(self, operands: [Datum; 3]) -> Datum {
        let bits = self.evaluate(operands.map(|operand| operand.bits));
        match operands.iter().find(|operand| operand.unknown != 0) {
            Some(first) => Datum { bits, unknown: self.unknown(operands) & self.to.mask(), origin: first.origin },
            None => bits.into(),
        }
    }

    #[inline]
    fn evaluate(self, bits: [u64; 3]) -> u64 {
        self.op.evaluate(self.from, self.to, bits).expect("what the evaluator lacks has been expanded")
    }

    /// Bits are followed one by one, since a bit-field or a packed word is often filled in a part at a time.
    fn unknown(self, [a, b, c]: [Datum; 3]) -> u64 {
        let (either, is_integer) = (a.unknown | b.unknown, !self.from.is_float() && !self.to.is_float());
        let is_zero = |operand: Datum| operand.bits | operand.unknown == 0;
        // A carry goes only upwards.
        let carried = |unknown: u64| unknown | unknown.wrapping_neg();
        let unless = |is_decided| if is_decided { 0 } else { u64::MAX };
        match self.op {
            Op::UnpackHalf => unless(a.unknown & Scalar::F16.mask() == 0),
            Op::PackHalf => Scalar::F16.mask(),
            _ if !is_integer => unless(self.is_zero && c.unknown == 0),
            Op::And => either & (a.bits | a.unknown) & (b.bits | b.unknown),
            Op::Or => either & (!a.bits | a.unknown) & (!b.bits | b.unknown),
            Op::Xor | Op::Not => either,
            Op::Convert if self.to == Scalar::Bool => unless(a.bits & !a.unknown != 0),
            Op::Convert | Op::Shl | Op::Shr | Op::ReverseBits if b.unknown == 0 => {
                self.evaluate([a.unknown, b.bits, 0])
            }
            Op::Eq | Op::Ne => unless((a.bits ^ b.bits) & !either != 0),
            Op::Mul | Op::Mad if is_zero(a) || is_zero(b) => carried(c.unknown),
            Op::Add | Op::Sub | Op::Mul | Op::Mad | Op::Neg => carried(either | c.unknown),
            _ => u64::MAX,
        }
    }
}

impl Update {
    /// What an atomic leaves in memory.
    pub fn apply(self, old: Datum, value: Datum, expected: Datum) -> Datum {
        let op = match self.operation {
            None => {
                return if old.bits == expected.bits { value } else { old }.depending_on(old).depending_on(expected);
            }
            Some(Atomic::Exchange) => return value,
            Some(Atomic::Add) => Op::Add,
            Some(Atomic::And) => Op::And,
            Some(Atomic::Or) => Op::Or,
            Some(Atomic::Xor) => Op::Xor,
            Some(Atomic::Min) => Op::Min,
            Some(Atomic::Max) => Op::Max,
        };
        Arithmetic::on(op, self.scalar).apply([old, value, Datum::default()])
    }
}

impl Machine<'_> {
    /// Gives the outputs a new value in each active lane.
    #[inline]
    pub(super) fn produce(&mut self, outputs: &[Register], value: impl Fn(&Self, usize) -> Datum) {
        self.registers.define(outputs);
        { self.active }.lanes().for_each(|lane| self.registers.write(outputs, lane, value(self, lane)));
    }

    /// Computes a word in some of the active lanes, and leaves it as it is in the other active ones.
    #[inline(always)]
    pub(super) fn compute<const N: usize>(
        &mut self,
        output: Register,
        inputs: &[Register],
        lanes: &Mask,
        word: impl Fn([u32; N]) -> u32,
    ) {
        let values = &mut self.registers.values;
        if *lanes == self.active {
            return values.map(output, inputs, lanes.chunks(), word);
        }
        lanes
            .lanes()
            .for_each(|lane| values.overwrite(output)[lane] = word(from_fn(|input| values.get(inputs[input], lane))));
    }

    /// Up to three consecutive scalars of one type.
    #[inline]
    pub(super) fn operands(&self, scalar: Scalar, inputs: &[Register], lane: usize) -> [Datum; 3] {
        let mut operands = inputs.chunks(words(scalar));
        from_fn(|_| operands.next().map(|words| self.registers.read(words, lane)).unwrap_or_default())
    }

    pub(super) fn evaluate(&mut self, arithmetic: Arithmetic, outputs: &[Register], inputs: &[Register]) {
        let result = |machine: &Self, lane| arithmetic.apply(machine.operands(arithmetic.from, inputs, lane));
        let is_uniform = inputs.iter().all(|&input| self.registers.values.uniform(input).is_some());
        if !is_uniform || self.registers.are_doubtful(inputs) {
            return self.produce(outputs, result);
        }
        let result = result(self, 0);
        self.registers.define(outputs);
        (0..).zip(outputs).for_each(|(index, &output)| self.registers.values.fill(output, result.word(index).value));
    }

    /// Puts right the NaNs and subnormals that a kernel has given.
    pub(super) fn revise(&mut self, arithmetic: Arithmetic, output: Register, inputs: &[Register]) {
        let (values, is_odd) =
            (&mut self.registers.values, |word| f32::from_bits(word).is_nan() | kernels::is_subnormal(word));
        if !values.any(output, self.active.chunks(), is_odd) {
            return;
        }
        for lane in values.find(output, &self.active, is_odd).lanes() {
            let exact = match values.get(output, lane) {
                word if kernels::is_subnormal(word) => word,
                _ if arithmetic.is_estimated() => {
                    arithmetic.evaluate([values.get(inputs[0], lane).into(), 0, 0]) as u32
                }
                _ => kernels::NAN,
            };
            values.edit(output)[lane] =
                if self.setting.program.traits.flushes { kernels::flushed(exact) } else { exact };
        }
    }

    pub(super) fn flush(&mut self, output: Register, input: Register) {
        self.registers.define(&[output]);
        if self.registers.are_doubtful(&[input]) {
            self.registers.copy(output, input, self.active.chunks());
        }
        self.registers.values.map(output, &[input], self.active.chunks(), |[word]| kernels::flushed(word));
    }

    /// Follows a kernel, which has computed only the values.
    #[inline]
    pub(super) fn spread_doubt(&mut self, arithmetic: Arithmetic, outputs: &[Register], inputs: &[Register]) {
        self.registers.define(outputs);
        if self.registers.are_doubtful(inputs) {
            self.doubt(outputs[0], inputs, |machine, lane| {
                arithmetic.apply(machine.operands(arithmetic.from, inputs, lane))
            });
        }
    }

    #[cold]
    fn doubt(&mut self, output: Register, inputs: &[Register], result: impl Fn(&Self, usize) -> Datum) {
        for lane in self.registers.undefined(inputs, &self.active).lanes() {
            self.registers.doubt(output, lane, result(self, lane).word(0));
        }
    }

    pub(super) fn select(&mut self, output: Register, inputs: &[Register]) {
        kernels::SELECT(&mut self.registers.values, output, inputs, self.active.chunks());
        self.registers.define(&[output]);
        if self.registers.are_doubtful(inputs) {
            self.doubt(output, inputs, |machine, lane| {
                let [condition, a, b] = machine.operands(Scalar::U32, inputs, lane);
                let chosen = if condition.bits != 0 { a } else { b };
                if a.bits == b.bits && a.unknown | b.unknown == 0 { chosen } else { chosen.depending_on(condition) }
            });
        }
    }

    pub(super) fn load_indexed(&mut self, output: Register, first: Register, offset: Register) {
        if let Some(offset) = self.registers.values.uniform(offset) {
            return self.registers.copy(output, first.plus(offset), self.active.chunks());
        }
        self.produce(&[output], |Machine { registers, .. }, lane| {
            registers.read(&[first.plus(registers.values.get(offset, lane))], lane)
        });
    }

    pub(super) fn store_indexed(&mut self, first: Register, offset: Register, value: Register) {
        let registers = &mut self.registers;
        if let Some(offset) = registers.values.uniform(offset) {
            return registers.assign(first.plus(offset), value, &self.active, &self.all);
        }
        self.active.lanes().for_each(|lane| {
            registers.set(first.plus(registers.values.get(offset, lane)), lane, registers.word(value, lane));
        });
    }
}
