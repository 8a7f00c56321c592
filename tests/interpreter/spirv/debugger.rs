//! What RenderDoc shows at a statement. Like it, this goes by the order of the code and not by the path that was taken:
//! a variable has what the last `DebugValue` before the statement gave it, in one of the scopes around the statement.

use std::collections::HashMap;
use std::iter::successors;

use spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op};

use super::{Id, Instruction, Machine};
use crate::Checked;
use crate::interpreter::{Encoding, Stop};

pub struct Debugger<'m> {
    /// The instructions of the debug set, each with its position in the code.
    instructions: Vec<(usize, Debug, &'m [u32])>,
    definitions: HashMap<Id, (Debug, &'m [u32])>,
    strings: HashMap<Id, String>,
    pub set: Option<Id>,
}

fn text(words: &[u32]) -> String {
    words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).map(char::from).collect()
}

impl<'m> Debugger<'m> {
    pub fn new(code: &[Instruction<'m>]) -> Debugger<'m> {
        let (instructions, definitions, strings, set) = Default::default();
        let mut debugger = Debugger { instructions, definitions, strings, set };
        for (position, &instruction) in code.iter().enumerate() {
            match instruction {
                (Op::ExtInstImport, &[id, ref name @ ..]) if text(name).contains("DebugInfo") => {
                    debugger.set = Some(id)
                }
                (Op::String, &[id, ref words @ ..]) => _ = debugger.strings.insert(id, text(words)),
                (Op::ExtInst, &[_, id, set, number, ref operands @ ..]) if Some(set) == debugger.set => {
                    let op = Debug::from_u32(number).expect("the module is valid");
                    debugger.instructions.push((position, op, operands));
                    debugger.definitions.insert(id, (op, operands));
                }
                _ => {}
            }
        }
        debugger
    }

    /// The operands of the last such instruction before a position.
    fn last(&self, op: Debug, before: usize) -> &'m [u32] {
        self.instructions.iter().rfind(|it| it.0 < before && it.1 == op).expect("a statement has a scope and a line").2
    }

    /// Out to the function.
    fn scopes(&self, innermost: Id) -> Vec<Id> {
        let parent =
            |scope: &Id| Some(self.definitions[scope]).filter(|it| it.0 == Debug::DebugLexicalBlock).map(|it| it.1[3]);
        successors(Some(innermost), parent).collect()
    }

    pub(super) fn stop(&self, at: usize, machine: &mut Machine) -> Checked<Stop> {
        let scope = self.last(Debug::DebugScope, at);
        let frames = successors(Some(scope), |frame| Some(&self.definitions[frame.get(1)?].1[1..]));
        let name = |frame: &[u32]| Some(self.strings[&self.definitions[self.scopes(frame[0]).last()?].1[0]].clone());
        let line = machine.defined(self.last(Debug::DebugLine, at)[1])? as usize;
        let mut stop = Stop { line, stack: frames.filter_map(name).collect(), ..Stop::default() };
        for &(.., global) in self.instructions.iter().filter(|it| it.1 == Debug::DebugGlobalVariable) {
            stop.variables.insert(self.strings[&global[0]].clone(), self.read(global[1], global[7], machine)?);
        }
        for scope in self.scopes(scope[0]).into_iter().rev() {
            let (mut own, mut current) = (HashMap::new(), 0);
            for &(_, op, operands) in self.instructions.iter().take_while(|it| it.0 < at) {
                current = if op == Debug::DebugScope { operands[0] } else { current };
                if matches!(op, Debug::DebugValue | Debug::DebugDeclare) && current == scope {
                    let variable = self.definitions[&operands[0]].1;
                    let whole = own.entry(self.strings[&variable[0]].clone());
                    let whole = whole.or_insert_with(|| vec![None; self.scalars(variable[1], machine).len()]);
                    let (mut ty, mut start) = (variable[1], 0);
                    for &index in &operands[3..] {
                        let (parts, index) = (self.parts(ty, machine), machine.defined(index)? as usize);
                        start += parts[..index].iter().map(|&part| self.scalars(part, machine).len()).sum::<usize>();
                        ty = parts[index];
                    }
                    let part = self.read(ty, operands[1], machine)?;
                    whole[start..][..part.len()].copy_from_slice(&part);
                }
            }
            stop.variables.extend(own);
        }
        Ok(stop)
    }

    /// A value, or what a pointer points to. One that has not been computed is undefined.
    fn read(&self, ty: Id, id: Id, machine: &mut Machine) -> Checked<Vec<Option<f64>>> {
        let (scalars, value) = (self.scalars(ty, machine), machine.value(id).clone());
        let is_pointer = value.ty != 0 && value.lanes.is_empty() && !scalars.is_empty();
        let lanes = if is_pointer { machine.memory.load(&machine.types, value.pointer)? } else { value.lanes };
        Ok(scalars.iter().enumerate().map(|(index, encoding)| encoding.decode(*lanes.get(index)?)).collect())
    }

    fn parts(&self, ty: Id, machine: &Machine) -> Vec<Id> {
        match self.definitions[&ty] {
            (Debug::DebugTypeComposite, operands) => {
                operands[9..].iter().map(|member| self.definitions[member].1[1]).collect()
            }
            (_, operands) => vec![operands[0]; machine.lanes(operands[1])[0].unwrap_or(0) as usize],
        }
    }

    fn scalars(&self, ty: Id, machine: &Machine) -> Vec<Encoding> {
        let (Debug::DebugTypeBasic, &[_, bits, encoding, _]) = self.definitions[&ty] else {
            return self.parts(ty, machine).into_iter().flat_map(|part| self.scalars(part, machine)).collect();
        };
        vec![match (machine.lanes(encoding)[0], machine.lanes(bits)[0]) {
            (Some(3), _) => Encoding::Float,
            (Some(4), Some(bits)) => Encoding::Signed(bits as u32),
            _ => Encoding::Unsigned,
        }]
    }
}
