//! Runs DXIL of shader model 6.0, and the long vectors of 6.9. A handle is its register, and a counter is bound sixteen further on.

mod debugger;
mod listing;
mod loops;
mod vectors;

use spirv::{GlslStd450Op as Glsl, Op};

use self::debugger::Debugger;
use self::listing::{INDEX_BITS, Instruction, Listing, Operand};
use self::loops::Loops;
use super::arithmetic::{self, Number, Rule};
use super::wave::{Reduction, Wave};
use super::{Bound, Lane, MOST_STEPS, Stop, Words, copy_in, copy_out};
use crate::Checked;

const COUNTER_SHIFT: u64 = 16;

const MOST_LANES: usize = 8;

/// A scalar in every lane, a vector, or what a read gives.
type Value = [Lane; MOST_LANES];

struct Machine<'t> {
    listing: &'t Listing<'t>,
    values: Vec<Value>,
    variables: Vec<Vec<Lane>>,
    bindings: &'t [u32],
    buffers: &'t mut [Words],
    wave: &'t mut Wave,
}

/// `text` is the disassembly.
pub fn run(text: &str, buffers: &mut [Bound]) -> Checked {
    run_with(text, buffers, None).map(drop)
}

/// Gives what a debugger shows of the first thread.
pub fn step_through(text: &str, buffers: &mut [Bound]) -> Checked<Vec<Stop>> {
    run_with(text, buffers, Some(&Debugger::new(text)))
}

fn run_with(text: &str, buffers: &mut [Bound], debugger: Option<&Debugger>) -> Checked<Vec<Stop>> {
    let listing = &Listing::read(text)?;
    let (bindings, mut contents) = (&Vec::from_iter(buffers.iter().map(|buffer| buffer.0)), copy_in(buffers));
    let loops = Loops::of(listing);
    let stops = Wave::run(listing.threads, |wave| {
        let values = vec![[None; MOST_LANES]; listing.code.len() + listing.blocks.len() + 1];
        Machine { listing, values, variables: listing.globals.clone(), bindings, buffers: &mut contents, wave }
            .run(&loops, debugger)
    })?;
    copy_out(contents, buffers)?;
    Ok(stops.into_iter().next().unwrap_or_default())
}

fn defined(lane: Lane) -> Checked<u64> {
    Ok(lane.ok_or("an undefined value decides a branch or an address")?)
}

impl Machine<'_> {
    fn run(&mut self, loops: &Loops, debugger: Option<&Debugger>) -> Checked<Vec<Stop>> {
        let (mut at, mut block, mut lanes, mut stops) = (0, 0, Vec::new(), Vec::new());
        for _ in 0..MOST_STEPS {
            let instruction = &self.listing.code[at];
            stops.extend(debugger.and_then(|debugger| debugger.stop(instruction.text, self)));
            lanes.clear();
            lanes.extend(instruction.operands.iter().map(|operand| self.value(operand.0)[0]));
            let target = match (instruction.words[0], &lanes[..]) {
                ("ret", _) => return Ok(stops),
                ("br", [_]) => 0,
                ("br", &[test, _, _]) => 2 - defined(test)? as usize,
                ("switch", &[selector, _, ref cases @ ..]) => {
                    let selector = Some(defined(selector)?);
                    cases.iter().step_by(2).position(|&case| case == selector).map_or(1, |case| 3 + 2 * case)
                }
                _ => {
                    self.values[instruction.result] = match instruction.width {
                        1 => self.execute(instruction, &lanes)?,
                        _ => self.execute_on_vectors(instruction)?,
                    };
                    at += 1;
                    continue;
                }
            };
            let Operand::Local(target) = instruction.operands[target].0 else { unreachable!("the module is valid") };
            loops.enter(target, &mut self.wave.path);
            at = self.enter(target, std::mem::replace(&mut block, target));
        }
        Err("the shader does not end".into())
    }

    fn value(&self, operand: Operand) -> Value {
        match operand {
            Operand::Local(number) => self.values[number],
            Operand::Constant(lane) => [lane; MOST_LANES],
            Operand::Vector(lanes) => lanes,
        }
    }

    /// Sets all of a block's phis at once, and gives the position after them.
    fn enter(&mut self, block: usize, from: usize) -> usize {
        let start = self.listing.blocks[&block];
        let phis = self.listing.code[start..].iter().take_while(|instruction| instruction.words[0] == "phi");
        let arrive = |phi: &Instruction| {
            let edge = phi.operands.chunks(2).find(|edge| matches!(edge[1].0, Operand::Local(other) if other == from));
            (phi.result, self.value(edge.expect("the module is valid")[0].0))
        };
        let arrivals: Vec<_> = phis.map(arrive).collect();
        arrivals.iter().for_each(|&(result, value)| self.values[result] = value);
        start + arrivals.len()
    }

    fn execute(&mut self, instruction: &Instruction, lanes: &[Lane]) -> Checked<Value> {
        let lane = match (&instruction.words[..], lanes) {
            (["call", ..], _) => return self.call(instruction, lanes),
            (["extractvalue"], &[_, index]) => self.value(instruction.operands[0].0)[defined(index)? as usize],
            (["select", ..], &[test, yes, no]) => test.and_then(|test| [no, yes][test as usize]),
            (["alloca"], _) => {
                self.variables.push(vec![None; instruction.length * instruction.width]);
                Some((self.variables.len() as u64 - 1) << INDEX_BITS)
            }
            (["getelementptr", ..], &[array, Some(0), index]) => array.zip(index).map(|(array, index)| array + index),
            (["load", ..], &[pointer]) => *self.scalar(pointer)?,
            (["store", ..], &[value, pointer]) => std::mem::replace(self.scalar(pointer)?, value),
            (["atomicrmw", kind, ..], &[pointer, value]) => {
                let scalar = self.scalar(pointer)?;
                std::mem::replace(scalar, updated(kind, *scalar, value)?)
            }
            (words, _) => {
                let name = if words[0].ends_with("cmp") { words[words.len() - 1] } else { words[0] };
                compute(rule(name).ok_or_else(|| format!("cannot run {words:?}"))?, instruction, lanes, 0)
            }
        };
        Ok([lane; MOST_LANES])
    }

    fn scalar(&mut self, pointer: Lane) -> Checked<&mut Lane> {
        let pointer = defined(pointer)?;
        let variable = &mut self.variables[(pointer >> INDEX_BITS) as usize];
        Ok(variable.get_mut(pointer as u32 as usize).ok_or("an index is outside its array")?)
    }

    fn call(&mut self, instruction: &Instruction, lanes: &[Lane]) -> Checked<Value> {
        let lane = match (defined(lanes[0])?, &lanes[1..]) {
            // CreateHandle, CreateHandleFromBinding and AnnotateHandle
            (57 | 217, &[.., register, _]) | (216, &[register, ..]) => register,
            // CBufferLoadLegacy
            (59, &[handle, row]) => return self.read(handle, 16 * defined(row)?),
            // BufferLoad and RawBufferLoad
            (68 | 139, &[handle, index, offset, ..]) => return self.read(handle, self.address(handle, index, offset)?),
            // BufferStore and RawBufferStore
            (69, &[handle, index, offset, ref values @ .., Some(mask)])
            | (140, &[handle, index, offset, ref values @ .., Some(mask), _]) => {
                let address = self.address(handle, index, offset)?;
                for (lane, value) in (0..).zip(values).filter(|(lane, _)| mask >> lane & 1 != 0) {
                    *self.word(handle, address + 4 * lane)? = value.map(|bits| bits as u32);
                }
                None
            }
            // BufferUpdateCounter
            (70, &[handle, Some(step)]) => {
                let counter = self.word(handle.map(|register| register + COUNTER_SHIFT), 0)?;
                let before = std::mem::replace(counter, counter.map(|count| count.wrapping_add(step as i8 as u32)));
                if step == 1 { before } else { *counter }.map(u64::from)
            }
            // AtomicBinOp
            (78, &[handle, Some(kind), index, offset, _, value]) => {
                let kind = ["add", "and", "or", "xor", "min", "max", "umin", "umax", "xchg"][kind as usize];
                let word = self.word(handle, self.address(handle, index, offset)?)?;
                let before = word.map(u64::from);
                *word = updated(kind, before, value)?.map(|bits| bits as u32);
                before
            }
            // FlattenedThreadIdInGroup
            (96, _) => Some(self.wave.lane as u64),
            // WaveReadLaneFirst
            (118, &[value]) => self.wave.reduce(instruction.result, Reduction::First, value),
            // WaveActiveOp and WaveAllBitCount
            (119, &[value, Some(0), _]) | (135, &[value]) => {
                self.wave.reduce(instruction.result, Reduction::Sum, value)
            }
            (119, &[value, Some(3), Some(1)]) => self.wave.reduce(instruction.result, Reduction::Max, value),
            // WavePrefixOp
            (121, &[value, Some(0), _]) => self.wave.reduce(instruction.result, Reduction::PrefixSum, value),
            // Dot2, Dot3 and Dot4
            (54..=56, both) => arithmetic::product(&both[..both.len() / 2], &both[both.len() / 2..], both.len() / 2)[0],
            (opcode, _) => {
                compute(intrinsic(opcode).ok_or_else(|| format!("cannot run dx.op {opcode}"))?, instruction, lanes, 1)
            }
        };
        Ok([lane; MOST_LANES])
    }

    /// In bytes. Only a structured buffer has an offset, and a raw one has no stride.
    fn address(&self, handle: Lane, index: Lane, offset: Lane) -> Checked<u64> {
        let stride = self.listing.strides.get(&(defined(handle)? as u32)).unwrap_or(&1);
        Ok(defined(index)? * stride + offset.unwrap_or(0))
    }

    fn buffer(&mut self, handle: Lane) -> Checked<&mut Words> {
        let position = self.bindings.iter().position(|&binding| Some(binding.into()) == handle);
        Ok(&mut self.buffers[position.ok_or("a binding is used that the test does not give")?])
    }

    fn word(&mut self, handle: Lane, address: u64) -> Checked<&mut Option<u32>> {
        Ok(self.buffer(handle)?.get_mut(address as usize / 4).ok_or("an access lies outside its buffer")?)
    }

    /// A read always fills a value, of which the last may lie past the end.
    fn read(&mut self, handle: Lane, address: u64) -> Checked<Value> {
        self.word(handle, address)?;
        let words = &self.buffer(handle)?[address as usize / 4..];
        Ok(std::array::from_fn(|lane| words.get(lane).and_then(|word| word.map(u64::from))))
    }
}

/// Applies a rule to the operands from the `first`.
fn compute(rule: Rule, instruction: &Instruction, lanes: &[Lane], first: usize) -> Lane {
    let operands = lanes.iter().zip(&instruction.operands).skip(first);
    Number::apply(rule, instruction.bits, operands.map(|(&lane, &(_, bits))| (lane, bits)))
}

fn updated(kind: &str, before: Lane, operand: Lane) -> Checked<Lane> {
    let op = match kind {
        "add" => Op::AtomicIAdd,
        "xor" => Op::AtomicXor,
        "umax" => Op::AtomicUMax,
        "xchg" => Op::AtomicExchange,
        _ => return Err(format!("cannot run an atomic {kind}").into()),
    };
    Ok(arithmetic::atomic(op).and_then(|update| Some(update(before? as u32, operand? as u32).into())))
}

/// By LLVM's opcode or predicate.
fn rule(name: &str) -> Option<Rule> {
    arithmetic::core(match name {
        "add" => Op::IAdd,
        "sub" => Op::ISub,
        "mul" => Op::IMul,
        "udiv" => Op::UDiv,
        "sdiv" => Op::SDiv,
        "urem" => Op::UMod,
        "srem" => Op::SRem,
        "and" => Op::BitwiseAnd,
        "or" => Op::BitwiseOr,
        "xor" => Op::BitwiseXor,
        "shl" => Op::ShiftLeftLogical,
        "lshr" => Op::ShiftRightLogical,
        "ashr" => Op::ShiftRightArithmetic,
        "fadd" => Op::FAdd,
        "fsub" => Op::FSub,
        "fmul" => Op::FMul,
        "fdiv" => Op::FDiv,
        "eq" => Op::IEqual,
        "ne" => Op::INotEqual,
        "ult" => Op::ULessThan,
        "ule" => Op::ULessThanEqual,
        "slt" => Op::SLessThan,
        "sle" => Op::SLessThanEqual,
        "oeq" => Op::FOrdEqual,
        "une" => Op::FUnordNotEqual,
        "olt" => Op::FOrdLessThan,
        "ole" => Op::FOrdLessThanEqual,
        "zext" | "trunc" | "bitcast" => Op::UConvert,
        "sext" => Op::SConvert,
        "uitofp" => Op::ConvertUToF,
        "sitofp" => Op::ConvertSToF,
        "fptoui" => Op::ConvertFToU,
        "fptosi" => Op::ConvertFToS,
        _ => return None,
    })
}

/// By the opcode of a `dx.op` call.
fn intrinsic(opcode: u64) -> Option<Rule> {
    arithmetic::extended(match opcode {
        6 => Glsl::FAbs,
        7 => return Some(arithmetic::SATURATE),
        22 => Glsl::Fract,
        27 => Glsl::Floor,
        28 => Glsl::Ceil,
        29 => Glsl::Trunc,
        35 => Glsl::NMax,
        36 => Glsl::NMin,
        37 => Glsl::SMax,
        38 => Glsl::SMin,
        39 => Glsl::UMax,
        40 => Glsl::UMin,
        46 => Glsl::Fma,
        48 | 49 => return Some(arithmetic::INTEGER_MAD),
        _ => return None,
    })
}
