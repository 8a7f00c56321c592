//! Runs SPIR-V. A value is a list of lanes, however its type nests.

mod debugger;
mod memory;
mod types;

use spirv::{BuiltIn, Decoration, ExecutionMode, GlslStd450Op as Glsl, GroupOperation, Op};

use self::debugger::Debugger;
use self::memory::{Memory, Pointer};
use self::types::{Type, Types};
use super::arithmetic::{self, Number, core, extended, product};
use super::wave::{Reduction, Wave};
use super::{Bound, Lane, MOST_STEPS, Stop};
use crate::Checked;

type Id = u32;
type Instruction<'m> = (Op, &'m [u32]);

const HEADER_WORDS: usize = 5;
const REDUCE: u32 = GroupOperation::Reduce as u32;
const SCAN: u32 = GroupOperation::ExclusiveScan as u32;

#[derive(Clone, Default)]
struct Value {
    ty: Id,
    lanes: Vec<Lane>,
    /// Of a pointer, or of an image.
    pointer: Pointer,
}

struct Machine<'m> {
    code: &'m [Instruction<'m>],
    types: Types,
    /// Where each label and function lies in the code.
    positions: Vec<usize>,
    values: Vec<Value>,
    memory: Memory,
    steps: u32,
    wave: Wave,
    /// The variable that holds the index of the thread.
    thread: Option<Pointer>,
    debugger: &'m Debugger<'m>,
    stops: Vec<Stop>,
}

pub fn run(object: &[u8], buffers: &mut [Bound]) -> Checked {
    step_through(object, buffers).map(drop)
}

/// Gives what a debugger shows of the first thread, which is nothing unless the code was compiled for one.
pub fn step_through(object: &[u8], buffers: &mut [Bound]) -> Checked<Vec<Stop>> {
    let words: Vec<u32> = object.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (mut code, mut rest, bound) = (Vec::new(), &words[HEADER_WORDS..], words[3] as usize);
    let mut positions = vec![0; bound];
    while let Some(&first) = rest.first() {
        let op = Op::from_u32(first & 0xffff).ok_or("an unknown opcode")?;
        let operands = &rest.split_off(..first as usize >> 16).ok_or("the module is cut short")?[1..];
        if let (Op::Label, &[id]) | (Op::Function, &[_, id, ..]) = (op, operands) {
            positions[id as usize] = code.len();
        }
        code.push((op, operands));
    }
    let (types, values, memory) = (Types::new(bound), vec![Value::default(); bound], Memory::new(buffers));
    let (debugger, stops) = (&Debugger::new(&code), Vec::new());
    let mut machine = Machine {
        code: &code,
        types,
        positions,
        values,
        memory,
        steps: 0,
        wave: Wave::default(),
        thread: None,
        debugger,
        stops,
    };
    for &(op, operands) in code.iter().take_while(|(op, _)| *op != Op::Function) {
        if !machine.types.declare(op, operands, &machine.values)? {
            machine.execute(op, operands)?;
        }
    }
    let entry = code.iter().find(|(op, _)| *op == Op::EntryPoint).ok_or("there is no entry point")?;
    let threads = code.iter().find_map(|instruction| match *instruction {
        (Op::ExecutionMode, &[_, mode, x, _, _]) if mode == ExecutionMode::LocalSize as u32 => Some(x as usize),
        _ => None,
    });
    let variables = machine.memory.areas[buffers.len()..].to_vec();
    let stops = Wave::run(threads.ok_or("there is no count of threads")?, |wave| {
        machine.memory.areas.splice(buffers.len().., variables.clone());
        if let Some(thread) = machine.thread {
            machine.memory.store(&machine.types, thread, &[Some(wave.lane as u64)])?;
        }
        (machine.wave, machine.steps) = (std::mem::take(wave), 0);
        machine.call(entry.1[1], &[])?;
        *wave = std::mem::take(&mut machine.wave);
        Ok(std::mem::take(&mut machine.stops))
    })?;
    super::copy_out(machine.memory.areas, buffers)?;
    Ok(stops.into_iter().next().unwrap_or_default())
}

impl Machine<'_> {
    fn value(&self, id: Id) -> &Value {
        &self.values[id as usize]
    }

    fn lanes(&self, id: Id) -> &[Lane] {
        &self.value(id).lanes
    }

    fn defined(&self, id: Id) -> Checked<u64> {
        self.lanes(id)[0].ok_or_else(|| format!("%{id} is undefined, and decides a branch or an address").into())
    }

    fn call(&mut self, function: Id, mut arguments: &[Id]) -> Checked<Value> {
        let (mut at, mut block) = (self.positions[function as usize], 0);
        loop {
            (at, self.steps) = (at + 1, self.steps + 1);
            let target = match self.code[at] {
                _ if self.steps > MOST_STEPS => return Err("the shader does not end".into()),
                (Op::Return, _) => return Ok(Value::default()),
                (Op::ReturnValue, &[value]) => return Ok(self.value(value).clone()),
                (Op::Branch | Op::Label, &[target]) => target,
                (Op::BranchConditional, &[test, yes, no, ..]) => [no, yes][self.defined(test)? as usize],
                (Op::Switch, &[selector, default, ref cases @ ..]) => {
                    let selector = self.defined(selector)?;
                    cases.chunks(2).find(|case| u64::from(case[0]) == selector).map_or(default, |case| case[1])
                }
                (Op::FunctionParameter, &[_, id]) => {
                    let argument = arguments.split_off_first().ok_or("too few arguments")?;
                    self.values[id as usize] = self.value(*argument).clone();
                    continue;
                }
                (Op::Nop, _) => {
                    let stop = self.debugger.stop(at, self)?;
                    self.stops.push(stop);
                    continue;
                }
                // The wave's path has the merge block and the turn of each loop.
                (Op::LoopMerge, &[merge, ..]) => {
                    match &mut self.wave.path[..] {
                        [.., innermost, turn] if *innermost == merge as usize => *turn += 1,
                        _ => self.wave.path.extend([merge as usize, 0]),
                    }
                    continue;
                }
                (op, operands) => {
                    self.execute(op, operands)?;
                    continue;
                }
            };
            if let [ref outer @ .., merge, _] = self.wave.path[..]
                && merge == target as usize
            {
                self.wave.path.truncate(outer.len());
            }
            at = self.enter(target, std::mem::replace(&mut block, target));
        }
    }

    /// Sets all of a block's phis at once, and gives the position of the last, or of the label.
    fn enter(&mut self, block: Id, from: Id) -> usize {
        let label = self.positions[block as usize];
        let phis = self.code[label + 1..].iter().take_while(|(op, _)| *op == Op::Phi);
        let arrive = |(_, operands): &Instruction| {
            let edge = operands[2..].chunks(2).find(|edge| edge[1] == from).expect("the module is valid");
            (operands[1], self.value(edge[0]).clone())
        };
        let arrivals: Vec<_> = phis.map(arrive).collect();
        let last = label + arrivals.len();
        for (id, value) in arrivals {
            self.values[id as usize] = value;
        }
        last
    }

    /// Any instruction that control runs on from.
    fn execute(&mut self, op: Op, operands: &[u32]) -> Checked {
        use Op::*;
        match (op, operands) {
            (Capability | Extension | ExtInstImport | MemoryModel | EntryPoint | ExecutionMode | Source, _) => {}
            (Name | MemberName | String | SelectionMerge, _) => {}
            (ExtInst, &[_, _, set, ..]) if Some(set) == self.debugger.set => {}
            (Store, &[pointer, value, ..]) => {
                self.memory.store(&self.types, self.value(pointer).pointer, &self.values[value as usize].lanes)?
            }
            (ImageWrite, &[image, index, texel, ..]) => {
                let pointer = self.value(image).pointer.texel(self.value(texel).ty, self.defined(index)?);
                self.memory.store(&self.types, pointer, &self.values[texel as usize].lanes)?
            }
            (_, &[ty, id, ref operands @ ..]) => {
                self.values[id as usize] = match self.pointer(op, ty, id, operands)? {
                    Some(pointer) => Value { ty, lanes: Vec::new(), pointer },
                    None => Value { ty, lanes: self.numbers(op, ty, id, operands)?, pointer: Pointer::default() },
                }
            }
            _ => return Err(format!("cannot run Op{op:?}").into()),
        }
        Ok(())
    }

    /// The result, if it is a pointer or an image.
    fn pointer(&mut self, op: Op, ty: Id, id: Id, operands: &[u32]) -> Checked<Option<Pointer>> {
        Ok(Some(match (op, &self.types[ty], operands) {
            (Op::Variable, &Type::Pointer(pointee), &[_, ref first @ ..]) => {
                let pointer = match self.types.decoration(id, None, Decoration::Binding) {
                    Some(binding) => self.memory.bound(binding, pointee),
                    None => self.memory.allocate(&self.types, pointee),
                };
                if let &[first] = first {
                    self.memory.store(&self.types, pointer, &self.values[first as usize].lanes)?;
                }
                if self.types.decoration(id, None, Decoration::BuiltIn) == Some(BuiltIn::LocalInvocationIndex as u32) {
                    self.thread = Some(pointer);
                }
                pointer
            }
            (Op::AccessChain | Op::InBoundsAccessChain, _, &[base, ref indices @ ..]) => indices
                .iter()
                .try_fold(self.value(base).pointer, |whole, &index| whole.part(&self.types, self.defined(index)?))?,
            (Op::Load, Type::Opaque, &[image, ..]) => self.value(image).pointer,
            (Op::CopyObject, Type::Opaque | Type::Pointer(_), &[original]) => self.value(original).pointer,
            _ => return Ok(None),
        }))
    }

    fn numbers(&mut self, op: Op, ty: Id, id: Id, operands: &[u32]) -> Checked<Vec<Lane>> {
        let size = self.types.size(ty);
        Ok(match (op, operands) {
            (Op::Undef, _) => vec![None; size],
            (Op::ConstantNull | Op::ConstantFalse, _) => vec![Some(0); size],
            (Op::ConstantTrue, _) => vec![Some(1)],
            (Op::Constant, words) => vec![Some(words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word)))],
            (Op::ConstantComposite | Op::CompositeConstruct | Op::CopyObject | Op::CopyLogical, parts) => {
                parts.iter().flat_map(|&part| self.lanes(part)).copied().collect()
            }
            (Op::CompositeExtract, &[whole, ref path @ ..]) => {
                self.lanes(whole)[self.types.start(self.value(whole).ty, path)..][..size].to_vec()
            }
            (Op::CompositeInsert, &[part, whole, ref path @ ..]) => {
                let (mut lanes, part) = (self.lanes(whole).to_vec(), self.lanes(part));
                lanes[self.types.start(ty, path)..][..part.len()].copy_from_slice(part);
                lanes
            }
            (Op::VectorShuffle, &[first, second, ref chosen @ ..]) => {
                let both = [self.lanes(first), self.lanes(second)].concat();
                chosen.iter().map(|&index| *both.get(index as usize)?).collect()
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                vec![self.lanes(index)[0].and_then(|index| *self.lanes(vector).get(index as usize)?)]
            }
            (Op::Select, &[tests, yes, no]) => {
                let pick = |(lane, &test): (usize, &Lane)| self.lanes([no, yes][test? as usize])[lane];
                self.lanes(tests).iter().cycle().take(size).enumerate().map(pick).collect()
            }
            (Op::FunctionCall, &[function, ref arguments @ ..]) => {
                let depth = self.wave.path.len();
                self.wave.path.extend([id as usize, 0]);
                let result = self.call(function, arguments)?;
                self.wave.path.truncate(depth);
                result.lanes
            }
            (Op::GroupNonUniformBroadcastFirst, &[_, value]) => vec![self.reduce(id, Reduction::First, value)],
            (Op::GroupNonUniformIAdd, &[_, REDUCE, value]) => vec![self.reduce(id, Reduction::Sum, value)],
            (Op::GroupNonUniformIAdd, &[_, SCAN, value]) => vec![self.reduce(id, Reduction::PrefixSum, value)],
            (Op::GroupNonUniformUMax, &[_, REDUCE, value]) => vec![self.reduce(id, Reduction::Max, value)],
            (Op::GroupNonUniformBallot, &[_, vote]) => {
                let bit = self.lanes(vote)[0].map(|vote| vote << self.wave.lane);
                vec![self.wave.reduce(id as usize, Reduction::Sum, bit), Some(0), Some(0), Some(0)]
            }
            (Op::GroupNonUniformBallotBitCount, &[_, REDUCE, ballot]) => {
                vec![self.lanes(ballot)[0].map(|bits| bits.count_ones().into())]
            }
            (Op::Load, &[pointer, ..]) => self.memory.load(&self.types, self.value(pointer).pointer)?,
            (Op::ImageFetch | Op::ImageRead, &[image, index, ..]) => {
                self.memory.load(&self.types, self.value(image).pointer.texel(ty, self.defined(index)?))?
            }
            (_, &[pointer, _, _, operand]) if let Some(update) = arithmetic::atomic(op) => {
                let pointer = self.value(pointer).pointer;
                let before = self.memory.load(&self.types, pointer)?;
                let after = before[0].zip(self.lanes(operand)[0]).map(|(old, new)| update(old as u32, new as u32));
                self.memory.store(&self.types, pointer, &[after.map(u64::from)])?;
                before
            }
            _ => self.compute(op, ty, operands)?,
        })
    }

    fn reduce(&mut self, site: Id, reduction: Reduction, operand: Id) -> Lane {
        self.wave.reduce(site as usize, reduction, self.lanes(operand)[0])
    }

    fn compute(&self, op: Op, ty: Id, operands: &[u32]) -> Checked<Vec<Lane>> {
        let size = self.types.size(ty);
        let (rule, operands) = match (op, operands) {
            (Op::Any | Op::All, &[vector]) => {
                let sum = self.lanes(vector).iter().copied().sum::<Lane>();
                let enough = if op == Op::Any { 1 } else { self.lanes(vector).len() as u64 };
                return Ok(vec![sum.map(|sum| (sum >= enough).into())]);
            }
            (Op::Dot | Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix, &[a, b]) => {
                let inner = self.types.count(self.value(a).ty).expect("the module is valid");
                return Ok(product(self.lanes(a), self.lanes(b), inner));
            }
            (Op::Bitcast, &[operand]) if self.lanes(operand).len() != size => (None, operands),
            (Op::ExtInst, &[_, number, ref operands @ ..]) => (Glsl::from_u32(number).and_then(extended), operands),
            _ => (core(op), operands),
        };
        let rule = rule.ok_or_else(|| format!("cannot run Op{op:?} on {operands:?}"))?;
        let lane = |lane: usize| {
            let values = operands.iter().map(|&operand| self.value(operand));
            let lanes = values.map(|value| (value.lanes[lane % value.lanes.len()], self.types.bits(value.ty)));
            Number::apply(rule, self.types.bits(ty), lanes)
        };
        Ok((0..size).map(lane).collect())
    }
}
