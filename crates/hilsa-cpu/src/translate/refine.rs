//! Decisions that depend on where a value goes, and so wait until the whole program is there.

use cranelift_entity::EntityRef;
use hilsa_ir::{Atomic, Op, Scalar};
use rustc_hash::FxHashSet;

use super::AllFacts;
use crate::kernels::{Arithmetic, is_subnormal};
use crate::program::{Action, Instruction, Kind, Words};
use crate::registers::Register;

/// The inputs that an instruction only moves to its output, perhaps with another sign.
fn moved(instruction: &Instruction) -> &[Register] {
    match instruction.action {
        Action::Copy | Action::Assign => &instruction.inputs,
        Action::Kernel { arithmetic: Arithmetic { op: Op::Neg | Op::Abs, from: Scalar::F32, .. }, .. } => {
            &instruction.inputs
        }
        Action::Select => &instruction.inputs[1..],
        _ => &[],
    }
}

/// Which registers some edges lead to from the `starts`, or from a pinned variable.
fn reach(facts: &AllFacts, mut starts: Vec<Register>, edges: impl Iterator<Item = (Register, Register)>) -> Vec<bool> {
    let (mut next, mut is_reached) = (vec![Words::new(); facts.len()], vec![false; facts.len()]);
    edges.for_each(|(from, to)| next[from.index()].push(to));
    starts.extend(facts.iter().filter(|(_, facts)| facts.is_pinned && facts.constant.is_none()).map(|it| it.0));
    while let Some(register) = starts.pop() {
        is_reached[register.index()] = true;
        starts.extend(next[register.index()].drain(..));
    }
    is_reached
}

/// Subnormals are flushed, and NaNs made alike on every host, only where floats enter arithmetic and where they leave it.
/// Between those they are as the processor gives them, which Direct3D allows.
pub fn spare_float_checks(code: &mut [Instruction], facts: &AllFacts) {
    let is_subnormal = |&register: &Register| facts[register].constant.is_some_and(|word| is_subnormal(word.value));
    let (mut entering, mut leaving) = (facts.keys().filter(is_subnormal).collect::<Vec<_>>(), Vec::new());
    for instruction in code.iter().filter(|instruction| moved(instruction).is_empty()) {
        let (reads_floats, gives_float) = match instruction.action {
            Action::Kernel { arithmetic, .. } => (arithmetic.reads_floats(), arithmetic.to == Scalar::F32),
            Action::Flush => (true, true),
            _ => (false, false),
        };
        entering.extend(instruction.outputs.iter().filter(|_| !gives_float));
        leaving.extend(instruction.inputs.iter().filter(|_| !reads_floats));
    }
    let moves = || code.iter().flat_map(|it| moved(it).iter().map(|&input| (input, it.outputs[0])));
    let may_be_subnormal = reach(facts, entering, moves());
    let is_seen = reach(facts, leaving, moves().map(|(input, output)| (output, input)));
    for Instruction { action, outputs, inputs, .. } in code {
        match action {
            Action::Flush if !may_be_subnormal[inputs[0].index()] => *action = Action::Copy,
            Action::Kernel { arithmetic, is_revised, .. } => {
                *is_revised = arithmetic.needs_revising(is_seen[outputs[0].index()])
            }
            _ => {}
        }
    }
}

/// Finds the atomics whose results are not used, and the loads that stand for atomics.
///
/// HLSL has no atomic load, so a plain one is taken for one where the shader plainly expects other threads' atomics: before
/// an atomic on the same memory, or after one whose result it uses, with no barrier between. Additions do not count, since
/// a total that is read beside those has nearly always lost its barrier.
pub fn classify_atomics(code: &mut [Instruction]) {
    let read: FxHashSet<_> = code.iter().flat_map(|instruction| instruction.inputs.clone()).collect();
    for Instruction { action, outputs, .. } in &mut *code {
        if let Action::Atomic(access, _) = action
            && !outputs.iter().any(|output| read.contains(output))
        {
            access.kind = Kind::Tally;
        }
    }
    let sweep = |instructions: &mut dyn Iterator<Item = &mut Instruction>, needs_result: bool| {
        let mut updated = FxHashSet::default();
        for Instruction { action, inputs, .. } in instructions {
            match action {
                Action::Barrier(fence) if fence.waits => updated.clear(),
                Action::Atomic(access, update) if update.operation != Some(Atomic::Add) => {
                    updated.extend((!needs_result || access.kind == Kind::Atomic).then_some((access.space, inputs[0])));
                }
                Action::Load(access) | Action::Fetch(access, _) if updated.contains(&(access.space, inputs[0])) => {
                    access.kind = Kind::Peek;
                }
                _ => {}
            }
        }
    };
    sweep(&mut code.iter_mut().rev(), false);
    sweep(&mut code.iter_mut(), true);
}
