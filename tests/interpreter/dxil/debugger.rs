//! What PIX shows at a statement: the variables that `llvm.dbg.declare` puts in the scopes around it.

use std::collections::{BTreeMap, HashMap};
use std::iter::successors;

use super::Machine;
use super::listing::INDEX_BITS;
use crate::interpreter::{Encoding, Stop};

/// The metadata of a disassembly, and its declarations.
pub struct Debugger<'t> {
    nodes: HashMap<&'t str, &'t str>,
    /// By the node of their variable.
    declarations: BTreeMap<&'t str, Vec<&'t str>>,
}

/// The word that follows `key`.
fn after<'t>(text: &'t str, key: &str) -> Option<&'t str> {
    text.split_once(key)?.1.split([',', ')', ' ']).next().map(|word| word.trim_matches('"'))
}

fn numbers(text: &str) -> Vec<usize> {
    text.split([',', ' ', ')', '}']).filter_map(|word| word.parse().ok()).collect()
}

impl<'t> Debugger<'t> {
    pub fn new(text: &'t str) -> Debugger<'t> {
        let nodes = text.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "));
        let mut declarations = BTreeMap::<_, Vec<_>>::new();
        for line in text.lines().filter(|line| line.starts_with("  call void @llvm.dbg.declare")) {
            declarations.entry(after(line, ", metadata ").expect("it has a variable")).or_default().push(line);
        }
        Debugger { nodes: nodes.collect(), declarations }
    }

    fn field(&self, node: &str, name: &str) -> Option<&'t str> {
        ["(", " "].iter().find_map(|before| after(self.nodes[node], &format!("{before}{name}: ")))
    }

    fn number(&self, node: &str, name: &str) -> usize {
        self.field(node, name).map_or(0, |number| numbers(number)[0])
    }

    fn scopes(&self, node: &str) -> impl Iterator<Item = &'t str> {
        successors(self.field(node, "scope"), |scope| self.field(scope, "scope"))
    }

    /// `instruction` is the text of the one that is about to run.
    pub(super) fn stop(&self, instruction: &str, machine: &Machine) -> Option<Stop> {
        let location = after(instruction, "!dbg ").filter(|_| instruction.contains("@dx.nothing.a"))?;
        let frames = successors(Some(location), |location| self.field(location, "inlinedAt"));
        let stack = frames.filter_map(|frame| self.scopes(frame).find_map(|scope| self.field(scope, "name")));
        let mut stop =
            Stop { line: self.number(location, "line"), stack: stack.map(String::from).collect(), ..Stop::default() };
        for scope in self.scopes(location) {
            for variable in self.declarations.keys() {
                let name = self.field(variable, "name")?;
                let is_local =
                    self.field(variable, "scope") == Some(scope) && self.number(variable, "line") <= stop.line;
                if let Some(name) = name.strip_prefix("global.").or(is_local.then_some(name)) {
                    stop.variables.entry(name.to_owned()).or_insert_with(|| self.read(variable, machine));
                }
            }
        }
        Some(stop)
    }

    fn read(&self, variable: &str, machine: &Machine) -> Vec<Option<f64>> {
        let mut by_offset = HashMap::new();
        for declaration in &self.declarations[variable] {
            let alloca = after(declaration, "* %").map(numbers).expect("it declares an alloca")[0];
            let memory = &machine.variables[(machine.values[alloca][0].expect("it has run") >> INDEX_BITS) as usize];
            let expression = declaration.rsplit_once(", metadata ").and_then(|(_, rest)| rest.split(')').next());
            let piece = numbers(self.nodes[expression.expect("it has an expression")]);
            let dense =
                vec![*piece.first().unwrap_or(&0), if declaration.contains("i64") { 64 } else { 32 }, memory.len()];
            let layout = after(declaration, "varlayout ").map_or(dense, |node| numbers(self.nodes[node]));
            for (index, &lane) in memory.iter().enumerate() {
                let step = |(offset, rest), array: &[usize]| (offset + rest % array[1] * array[0], rest / array[1]);
                by_offset.insert(layout[1..].chunks(2).fold((layout[0], index), step).0, lane);
            }
        }
        let scalars = self.scalars(self.field(variable, "type").expect("it has a type"), 0);
        scalars.into_iter().map(|(offset, encoding)| encoding.decode(*by_offset.get(&offset)?)).collect()
    }

    /// The offset and encoding of each scalar in a type that begins at `start`.
    fn scalars(&self, ty: &str, start: usize) -> Vec<(usize, Encoding)> {
        let (start, base) = (start + self.number(ty, "offset"), self.field(ty, "baseType"));
        let elements = self.field(ty, "elements").map_or("", |list| self.nodes[list]);
        let elements = elements.split(['{', '}', ',', ' ']).filter(|word| word.len() > 1);
        match (self.field(ty, "tag"), base, self.field(ty, "encoding")) {
            (_, _, Some("DW_ATE_float")) => vec![(start, Encoding::Float)],
            (_, _, Some("DW_ATE_signed")) => vec![(start, Encoding::Signed(self.number(ty, "size") as u32))],
            (_, _, Some(_)) => vec![(start, Encoding::Unsigned)],
            (Some("DW_TAG_array_type"), Some(element), _) => {
                let count: usize = elements.map(|range| self.number(range, "count")).product();
                (0..count)
                    .flat_map(|index| self.scalars(element, start + index * self.number(ty, "size") / count))
                    .collect()
            }
            // No piece has a bit-field's offset but that of its whole word.
            (Some("DW_TAG_member"), ..) if !self.number(ty, "size").is_multiple_of(32) => {
                vec![(usize::MAX, Encoding::Unsigned)]
            }
            (_, Some(base), _) => self.scalars(base, start),
            _ => elements.flat_map(|member| self.scalars(member, start)).collect(),
        }
    }
}
