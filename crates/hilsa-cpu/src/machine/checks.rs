//! The instructions that only look, and the words of their reports.

use hilsa_base::{Span, error};
use hilsa_ir::Type;

use super::{Machine, Step, Stop};
use crate::memory::races::Trace;
use crate::program::{Fence, Kind, Origin, OriginId, TableId, words};
use crate::registers::Register;
use crate::text::{Number, list, printf};

const MOST_PRINTED_BYTES: u64 = 1 << 26;

/// What an undefined value must not be used for. To copy it, or compute with it, is no fault.
#[derive(Clone, Copy)]
pub enum Use {
    Branch,
    Address,
    Store,
}

impl Machine<'_> {
    #[inline]
    pub(super) fn require(&self, registers: &[Register], purpose: Use) -> Step {
        if !self.registers.are_doubtful(registers) {
            return Ok(());
        }
        let lane = self.registers.undefined(registers, &self.real()).first();
        lane.map_or(Ok(()), |lane| Err(self.undefined(registers, lane, purpose)))
    }

    pub(super) fn check_output(&self, inputs: &[Register]) -> Step {
        let (has_returned, value) = inputs.split_at(1);
        let lanes = self.registers.values.nonzero(has_returned[0], &self.registers.undefined(value, &self.real()));
        lanes.first().map_or(Ok(()), |lane| Err(self.undefined(value, lane, Use::Store)))
    }

    /// Reading an inactive lane is harmless until the value is used, but it is the read that has to be mended.
    #[cold]
    fn undefined(&self, registers: &[Register], lane: usize, purpose: Use) -> Box<Stop> {
        let mut words = registers.iter().map(|&register| self.registers.word(register, lane));
        let code = words.find(|word| word.unknown != 0).unwrap_or_default().origin;
        let (program, (origin, reader)) = (self.setting.program, OriginId::and_lane(code));
        let (error, consequence) = match purpose {
            Use::Branch => (error::undefined_branch(), "decides this condition"),
            Use::Address => (error::undefined_address(), "decides this address"),
            Use::Store => (error::undefined_store(), "is stored here"),
        };
        let (site, error) = match &program.origins[origin] {
            Origin::Variable { name, span } => {
                let note = match name {
                    Some(name) => format!("it comes from '{name}', which has not been given a value"),
                    None => "it comes from here".to_owned(),
                };
                return self.stop(lane, error).noting([(*span, note)]);
            }
            &Origin::InactiveLane(site) => (site, error::lane_inactive(self.missed_lanes[&code])),
            &Origin::Derivative(site) => (site, error::derivative_divergent()),
        };
        let note = (program.sites[self.site()].span, format!("the undefined result {consequence}"));
        Box::new(Stop { lane, ..*self.stop_at(site, reader, error).noting((site != self.site()).then_some(note)) })
    }

    #[cold]
    pub(super) fn race(&self, lane: usize, kind: Kind, memory: &str, place: String, earlier: Trace) -> Box<Stop> {
        let (other, thread) = (earlier.kind().name(), self.setting.grid.thread(earlier.thread).in_full());
        let note = (self.setting.program.sites[earlier.site()].span, format!("the other {other} is here, in {thread}"));
        let stop = self.stop(lane, error::data_race(memory, kind.name(), other));
        stop.noting([(Span::NONE, format!("both access {place}")), note]).noting(self.calls(earlier.site()))
    }

    pub(super) fn barrier(&mut self, fence: Fence) -> Step {
        if fence.waits && self.active != self.all {
            for (_, lanes) in self.setting.grid.groups_of(self.batch) {
                let reached = self.active.lanes_in(lanes.clone());
                let absent = lanes.clone().find(|&lane| !self.active.contains(lane));
                if let (Some(present), Some(absent)) = (reached.clone().next(), absent) {
                    let note = (Span::NONE, format!("{} does not reach it", self.thread(absent)));
                    return Err(self
                        .stop(present, error::barrier_divergent(reached.count(), lanes.len()))
                        .noting([note]));
                }
            }
        }
        self.order.barrier(fence, &self.active, &self.all);
        Ok(())
    }

    pub(super) fn check_index(&self, index: &[Register], length: u32, is_signed: bool) -> Step {
        self.require(index, Use::Address)?;
        let values = &self.registers.values;
        let Some(lane) = values.find(index[0], &self.real(), |index| index >= length).first() else { return Ok(()) };
        let index = values.get(index[0], lane);
        let index = if is_signed { i64::from(index.cast_signed()) } else { index.into() };
        Err(self.stop(lane, error::index_outside(index, length)))
    }

    pub(super) fn check_uniform(&self, index: &[Register], table: TableId) -> Step {
        self.require(index, Use::Address)?;
        let (real, values) = (self.real(), &self.registers.values);
        for wave in self.setting.grid.waves().filter(|_| values.uniform(index[0]).is_none()) {
            let mut indices = real.lanes_in(wave).map(|lane| (lane, values.get(index[0], lane)));
            if let Some((leader, first)) = indices.next()
                && let Some((lane, second)) = indices.find(|&(_, index)| index != first)
            {
                let error = error::resource_index_divergent(&self.setting.program.tables[table].name, first, second);
                return Err(self
                    .stop(lane, error)
                    .noting([(Span::NONE, format!("{} has {first}", self.thread(leader)))]));
            }
        }
        Ok(())
    }

    fn numbers(&self, types: &[Type], mut inputs: &[Register], lane: usize) -> Vec<Number> {
        let number = |&ty: &Type| {
            let own = inputs.split_off(..usize::from(ty.components()) * words(ty.scalar())).unwrap_or_default();
            Number { ty, components: own.chunks(words(ty.scalar())).map(|it| self.registers.read(it, lane)).collect() }
        };
        types.iter().map(number).collect()
    }

    /// A NaN is new unless an operand is one, and an infinity unless an operand is either.
    pub(super) fn trap_nan(&self, types: &[Type], inputs: &[Register]) -> Step {
        let rank = |number: &Number| {
            let values = number.components.iter().map(|datum| number.ty.scalar().decode(datum.bits));
            values.map(|value| u8::from(!value.is_finite()) + u8::from(value.is_nan())).max()
        };
        let (scalar, real) = (types[0].scalar(), self.real());
        let exponent = (scalar.encode(f64::INFINITY) >> (32 * (words(scalar) - 1))) as u32;
        for component in inputs.chunks(words(scalar)).take(types[0].components().into()) {
            let suspects =
                self.registers.values.find(component[component.len() - 1], &real, |it| it & exponent == exponent);
            for lane in suspects.without(&self.registers.undefined(inputs, &real)).lanes() {
                let numbers = self.numbers(types, inputs, lane);
                if numbers[1..].iter().all(|operand| rank(operand) < rank(&numbers[0])) {
                    return Err(self.stop(lane, error::not_finite(numbers[0].show(), list(&numbers[1..]))));
                }
            }
        }
        Ok(())
    }

    pub(super) fn assert(&self, types: &[Type], inputs: &[Register]) -> Step {
        let (condition, values) = inputs.split_at(1);
        self.require(condition, Use::Branch)?;
        let failed = self.registers.values.find(condition[0], &self.real(), |truth| truth == 0).first();
        match failed {
            None => Ok(()),
            Some(lane) if types.is_empty() => Err(self.stop(lane, error::assertion_failed())),
            Some(lane) => Err(self.stop(lane, error::assertion_failed_with(list(&self.numbers(types, values, lane))))),
        }
    }

    pub(super) fn print(&mut self, format: &str, types: &[Type], inputs: &[Register]) -> Step {
        for lane in self.real().lanes() {
            let text = printf(format, &self.numbers(types, inputs, lane));
            self.printed_bytes += text.len().max(size_of::<String>()) as u64;
            if self.printed_bytes > MOST_PRINTED_BYTES {
                return Err(self.stop(lane, error::cpu_limit(MOST_PRINTED_BYTES, "printed bytes")));
            }
            self.printed.push(text);
        }
        Ok(())
    }
}
