//! Drops dead instructions and needless copies, and packs the registers so that they stay in the processor's cache.
//!
//! Every lane passes through the code in its order, whichever arms it takes. So a register is live over one interval, from
//! its first mention to its last, or to the end of any loop that begins between the two.
//!
//! Dropping dead loads also keeps reports true: lowering reads `v.xy` by loading all of `v`.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::{AllFacts, Facts, refine};
use crate::program::{Action, Home, Instruction, Program};
use crate::registers::Register;

pub fn allocate(program: &mut Program, facts: &AllFacts) {
    remove_dead_code(&mut program.code, facts);
    refine::spare_float_checks(&mut program.code, facts);
    link(&mut program.code);
    forward_copies(&mut program.code, facts);
    link(&mut program.code);
    refine::classify_atomics(&mut program.code);
    assign_places(program, facts);
}

fn remove_dead_code(code: &mut Vec<Instruction>, facts: &AllFacts) {
    let mut reads = SecondaryMap::<Register, u32>::with_capacity(facts.len());
    code.iter().flat_map(|instruction| &instruction.inputs).for_each(|&input| reads[input] += 1);
    // Where the next mention of a register is a copy into it, how many loops end after that. If another ends before
    // the copy, that loop's next turn may still read the register.
    let (mut replaced, mut loop_ends) = (SecondaryMap::<Register, Option<u32>>::with_capacity(facts.len()), 0);
    code.reverse();
    code.retain(|Instruction { action, outputs, inputs, .. }| {
        loop_ends += u32::from(matches!(action, Action::Repeat { .. }));
        let is_dead = |&output: &Register| {
            !facts[output].is_pinned && (reads[output] == 0 || replaced[output] == Some(loop_ends))
        };
        if action.is_removable() && outputs.iter().all(is_dead) {
            inputs.iter().for_each(|&input| reads[input] -= 1);
            return false;
        }
        outputs.iter().for_each(|&output| replaced[output] = matches!(action, Action::Copy).then_some(loop_ends));
        inputs.iter().for_each(|&input| replaced[input] = None);
        true
    });
    code.reverse();
}

/// Fills in where each jump goes.
fn link(code: &mut [Instruction]) {
    // For each open region: the position after its start, and the jumps to the end of its present arm.
    let mut regions = vec![(0, Vec::new())];
    fn land(code: &mut [Instruction], jumps: &mut Vec<usize>, target: usize) {
        for jump in jumps.drain(..) {
            if let Action::Arm { next } | Action::End { next } = &mut code[jump].action {
                *next = target as u32;
            }
        }
    }
    for position in 0..code.len() {
        let innermost = regions.len() - 1;
        match &mut code[position].action {
            Action::Open { .. } => regions.push((position + 1, Vec::new())),
            Action::Repeat { top } => *top = regions[innermost].0 as u32,
            Action::Arm { .. } => {
                land(code, &mut regions[innermost].1, position);
                regions[innermost].1.push(position);
            }
            Action::End { .. } => {
                land(code, &mut regions[innermost].1, position);
                regions.pop();
                regions[innermost - 1].1.push(position);
            }
            _ => {}
        }
    }
    land(code, &mut regions[0].1, code.len());
}

/// The position at which each register stops being live.
fn ends(code: &[Instruction], facts: &AllFacts) -> SecondaryMap<Register, usize> {
    let mut repeats = vec![None; code.len()];
    for (position, instruction) in code.iter().enumerate() {
        if let Action::Repeat { top } = instruction.action {
            repeats[top as usize] = Some(position);
        }
    }
    let (mut starts, mut ends) = (vec![None; facts.len()], SecondaryMap::with_capacity(facts.len()));
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (position, instruction) in code.iter().enumerate() {
        loops.extend(repeats[position].map(|end| (position, end)));
        for &register in instruction.inputs.iter().chain(&instruction.outputs) {
            let start = *starts[register.index()].get_or_insert(position);
            let entered = loops.get(loops.partition_point(|&(top, _)| top <= start));
            ends[register] = entered.map_or(position, |&(_, end)| end);
        }
        loops.pop_if(|&mut (_, end)| end == position);
    }
    ends
}

/// Lets the readers of a copy read its source, if that does not change while they need it.
fn forward_copies(code: &mut Vec<Instruction>, facts: &AllFacts) {
    let (ends, mut writes) = (ends(code, facts), SecondaryMap::<Register, Vec<usize>>::with_capacity(facts.len()));
    for (position, instruction) in code.iter().enumerate() {
        instruction.outputs.iter().for_each(|&output| writes[output].push(position));
    }
    let (mut sources, mut positions) = (facts.keys().collect::<Vec<_>>(), 0..);
    code.retain_mut(|Instruction { action, outputs, inputs, .. }| {
        let position = positions.next().unwrap_or_default();
        inputs.iter_mut().for_each(|input| *input = sources[input.index()]);
        let (Action::Copy, &[copy], &[source]) = (action, &outputs[..], &inputs[..]) else { return true };
        let next_write = writes[source].get(writes[source].partition_point(|&write| write < position));
        let is_steady = !facts[source].is_pinned && next_write.is_none_or(|&write| write >= ends[copy]);
        let is_needless = writes[copy].len() == 1 && !facts[copy].is_pinned && is_steady;
        if is_needless {
            sources[copy.index()] = source;
        }
        !is_needless
    });
}

fn assign_places(program: &mut Program, facts: &AllFacts) {
    let is_fixed = |register: Register| facts[register].is_pinned || facts[register].constant.is_some();
    let (mut places, mut count) = (vec![None; facts.len()], 0);
    let mut new_place = || {
        count += 1;
        Register::new(count - 1)
    };
    for (register, Facts { constant, .. }) in facts.iter().filter(|&(register, _)| is_fixed(register)) {
        let place = *places[register.index()].insert(new_place());
        program.constants.extend(constant.map(|word| (place, word)));
    }

    let ends = ends(&program.code, facts);
    let mut expiring: Vec<_> = facts.keys().filter(|&register| !is_fixed(register)).collect();
    expiring.sort_by_key(|&register| std::cmp::Reverse(ends[register]));
    let mut free = Vec::new();
    for (position, instruction) in program.code.iter_mut().enumerate() {
        for register in instruction.inputs.iter_mut().chain(&mut instruction.outputs) {
            *register = *places[register.index()].get_or_insert_with(|| free.pop().unwrap_or_else(&mut new_place));
        }
        while let Some(register) = expiring.pop_if(|register| ends[*register] <= position) {
            free.extend(places[register.index()]);
        }
    }

    let place = |register: &mut Register| *register = places[register.index()].unwrap_or(Register::ZERO);
    for binding in program.bindings.values_mut() {
        match &mut binding.home {
            Home::Value(words) => words.iter_mut().for_each(place),
            Home::Private { first, offset } => [first, offset].into_iter().for_each(place),
            Home::Shared { offset, .. } => place(offset),
            Home::Elsewhere => {}
        }
    }
    program.registers = count;
}
