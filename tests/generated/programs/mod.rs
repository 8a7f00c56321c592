//! Seeded compute programs whose behaviour is fully defined, each with the values that it must leave.
//!
//! Every piece of a program is made as a [`Node`]: its text, and beside it a closure that does the same to a flat
//! memory. Nothing recurses, so every variable has one address. Every scalar is held as an integer: floats only ever
//! hold whole numbers, small enough that no order of evaluation rounds them.
//!
//! Some programs have several lanes. Those write no memory that lanes share, and have wave operations instead.
//!
//! To shrink a program, it is made again from its seed with chosen nodes pruned: a statement vanishes, and an
//! expression becomes zero.

mod buffers;
mod expressions;
mod functions;
mod places;
mod statements;
mod types;
mod waves;

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use fastrand::Rng;
use functions::{Code, Function};
use places::{Access, Variable};

use super::layout::{SCHEMES, Scheme, Type};
use super::scalar::{BOOL, Class, FLOAT, INT, INT64, Scalar, Shape, UINT, UINT64};
use super::{join, pick};
use crate::case::Target;
use crate::interpreter::wave::Wave;

/// What one lane sees.
#[derive(Clone, Default)]
struct Memory {
    scalars: Vec<i128>,
    wave: Wave,
}

impl Memory {
    /// Runs code in a turn of a loop, or for the call at a site.
    fn within<T>(&mut self, step: usize, run: impl FnOnce(&mut Memory) -> T) -> T {
        self.wave.path.push(step);
        let result = run(self);
        self.wave.path.pop();
        result
    }
}

impl Deref for Memory {
    type Target = Vec<i128>;

    fn deref(&self) -> &Vec<i128> {
        &self.scalars
    }
}

impl DerefMut for Memory {
    fn deref_mut(&mut self) -> &mut Vec<i128> {
        &mut self.scalars
    }
}

/// The scalars of a value, in the order of an initialiser list.
type Values = Vec<i128>;

#[derive(Clone)]
struct Node<T> {
    text: String,
    run: Rc<dyn Fn(&mut Memory) -> T>,
}

impl<T> Node<T> {
    fn new(text: String, run: impl Fn(&mut Memory) -> T + 'static) -> Node<T> {
        Node { text, run: Rc::new(run) }
    }

    fn run(&self, memory: &mut Memory) -> T {
        (self.run)(memory)
    }
}

/// No float in a variable is larger.
const FLOAT_LIMIT: i128 = 256;
/// In a program that has more than one.
const LANES: usize = 4;
const SCALARS: [Scalar; 12] = [BOOL, INT, INT, INT, UINT, UINT, UINT, FLOAT, FLOAT, FLOAT, INT64, UINT64];

struct Generator {
    random: Rng,
    /// As it is when the program starts.
    memory: Memory,
    lanes: usize,
    /// How many calls and wave operations have been made.
    sites: usize,
    structs: Vec<Type>,
    bit_fields: Vec<Type>,
    /// Those in scope.
    variables: Vec<Variable>,
    functions: Vec<Rc<Function>>,
    /// The address of `check`, into which observed values are hashed.
    check: usize,
    /// The small expressions made so far, to be repeated.
    made: Vec<(Type, Node<Values>)>,
    pruned: BTreeSet<usize>,
    /// How many prunable nodes have been made.
    nodes: usize,
    /// The prunable nodes that are in the text, outermost first.
    live: Vec<usize>,
}

/// The test for each of [`Target::BOTH`]. They differ in how their buffers are laid out.
pub fn write(seed: u64) -> [String; 2] {
    Generator::new(seed, BTreeSet::new()).program()
}

/// The smallest program found, among those that pruning makes of `seed`'s, for which `fails` still holds.
pub fn shrink(seed: u64, target: Target, mut fails: impl FnMut(&str) -> bool) -> String {
    let make = |pruned: &BTreeSet<usize>| {
        let mut generator = Generator::new(seed, pruned.clone());
        (std::mem::take(&mut generator.program()[target as usize]), generator.live)
    };
    let (mut pruned, mut next) = (BTreeSet::new(), 0);
    let (mut text, mut live) = make(&pruned);
    // Callers come last, so their functions go first: whatever they no longer call then falls away whole.
    live.sort_by_key(|&node| order(node));
    while let Some(&node) = live.iter().find(|&&node| order(node) >= next) {
        next = order(node) + 1;
        pruned.insert(node);
        let (smaller, remaining) = make(&pruned);
        if smaller == text || fails(&smaller) {
            (text, live) = (smaller, remaining);
            live.sort_by_key(|&node| order(node));
        } else {
            pruned.remove(&node);
        }
    }
    text
}

/// Each function numbers its nodes from a multiple of this.
const NODES_PER_FUNCTION: usize = 1 << 20;

fn order(node: usize) -> usize {
    (usize::from(u8::MAX) - node / NODES_PER_FUNCTION) * NODES_PER_FUNCTION + node % NODES_PER_FUNCTION
}

impl Generator {
    fn new(seed: u64, pruned: BTreeSet<usize>) -> Generator {
        Generator {
            random: Rng::with_seed(seed),
            pruned,
            memory: Memory::default(),
            lanes: if seed % 4 == 3 { LANES } else { 1 },
            sites: 0,
            bit_fields: Vec::new(),
            structs: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            check: 0,
            made: Vec::new(),
            nodes: 0,
            live: Vec::new(),
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.u32(..bound as u32) as usize
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        pick(&mut self.random, choices)
    }

    /// Makes a node, and gives `None` if it is pruned. It is made either way, to use up the same random numbers.
    fn prunable<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (node, live) = (self.nodes, self.live.len());
        self.nodes += 1;
        self.live.push(node);
        let made = make(self);
        if self.pruned.contains(&node) {
            self.live.truncate(live);
            return None;
        }
        Some(made)
    }

    fn site(&mut self) -> usize {
        self.sites += 1;
        self.sites
    }

    fn scalar_value(&mut self, scalar: Scalar) -> i128 {
        let value = match self.below(8) {
            0 if scalar.is_integer() => self.random.i64(..).into(),
            1 if scalar.is_integer() => (1 << self.below(scalar.bits as usize)) - self.below(2) as i128,
            _ if scalar.class == Class::Bool => self.below(2) as i128,
            2 => self.random.i16(-200..200).into(),
            _ => self.random.i8(-2..9).into(),
        };
        scalar.wrap(value)
    }

    /// Declares a variable, with random contents from the start.
    fn filled(&mut self, name: &str, ty: Type, access: Access) -> Variable {
        let variable = self.declare(name, ty, access);
        for (address, leaf) in variable.addresses().zip(variable.ty.leaves()) {
            self.memory[address] = self.scalar_value(leaf.scalar);
        }
        variable
    }

    /// Declares a static or groupshared variable. Gives its declaration, and the statement that must come first.
    fn global(&mut self, index: usize) -> (String, String, Variable) {
        let (name, ty, is_shared) = match index {
            0 => ("tallies".to_owned(), Type::Array(Rc::new(Type::Numeric(UINT, Shape::Scalar)), 4), self.lanes == 1),
            1 => ("g1".to_owned(), self.shared_type(), self.lanes == 1),
            2 => ("objects".to_owned(), Type::Array(Rc::new(self.class()), 2), false),
            3 => ("g3".to_owned(), self.class(), false),
            _ => (format!("g{index}"), self.any_type(), false),
        };
        let is_constant = index > 3 && self.one_in(4);
        let variable = self.filled(&name, ty.clone(), if is_constant { Access::Read } else { Access::Write });
        let list = expressions::list(&ty, &self.memory[variable.addresses()]);
        if is_shared {
            let start = format!("  {{ {} = {list}; {name} = first; }}\n", ty.declare("first"));
            return (format!("groupshared {};\n", ty.declare(&name)), start, variable);
        }
        (
            format!("static {}{} = {list};\n", if is_constant { "const " } else { "" }, ty.declare(&name)),
            String::new(),
            variable,
        )
    }

    fn program(&mut self) -> [String; 2] {
        let structs = self.define_structs();
        self.check = self.declare("check", Type::Numeric(UINT, Shape::Scalar), Access::Hidden).addresses().start;
        let buffers = self.buffers();
        let vulkan = self.pick(&SCHEMES[1..]);
        let version = self.pick(&["1.0", "1.1", "1.3"][usize::from(self.lanes > 1)..]);
        let globals: Vec<_> = (0..7).map(|index| self.global(index)).collect();
        let helpers = self.below(4);
        let Code { methods, definitions, body } = self.define_functions(helpers);
        let lanes = Wave::run(self.lanes, |wave| {
            let mut memory = Memory { scalars: self.memory.to_vec(), wave: std::mem::take(wave) };
            body.run(&mut memory);
            *wave = memory.wave;
            Ok(memory.scalars)
        });
        let lanes = lanes.expect("the lanes of a program agree");

        let (mut declarations, mut start, mut results) =
            (String::new(), String::new(), vec![("check".into(), self.check)]);
        for (declaration, first, variable) in globals.iter().filter(|global| mentions(&definitions, &global.2.name)) {
            declarations += declaration;
            start += first;
            let paths = variable.ty.leaves().into_iter().map(|leaf| format!("{}{}", variable.name, leaf.path));
            results.extend(paths.zip(variable.addresses()).filter(|_| variable.access == Access::Write));
        }
        let (parameter, lane) = if self.lanes > 1 { ("uint thread : SV_GroupIndex", "thread") } else { ("", "0") };
        let result = |(index, (path, address)): (usize, &(String, usize))| {
            let values = join(lanes.iter().map(|memory| memory[*address] as i32), " ");
            format!("  Out[lane + {}] = int({path}); //@ out u5 int: {values}\n", index * self.lanes)
        };
        let code = format!(
            "{declarations}{OBSERVERS}{definitions}[numthreads({}, 1, 1)]\nvoid main({parameter}) {{\n  \
             lane = {lane};\n{start}  run();\n{}}}\n",
            self.lanes,
            join(results.iter().enumerate().map(result), "")
        );
        [SCHEMES[0], vulkan].map(|scheme @ Scheme { target, flag, .. }| {
            format!(
                "// Seeded program\n//@ only: {}\n//@ args: -T cs_6_0 -fspv-target-env=vulkan{version} {flag}\n{structs}{}{}{code}",
                target.name(),
                self.class_definition(&methods),
                self.declare_buffers(&buffers, scheme, &definitions, &lanes[0])
            )
        })
    }
}

const OBSERVERS: &str = "RWStructuredBuffer<int> Out : register(u5);
static uint lane, check = 0;

void observe(int value) { check = check * 31 + value; }
uint noted(uint index) { observe(index); return index; }

";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}

fn mentions(text: &str, name: &str) -> bool {
    let is_in_word = |character: char| character.is_ascii_alphanumeric();
    text.match_indices(name)
        .any(|(at, _)| !text[..at].ends_with(is_in_word) && !text[at + name.len()..].starts_with(is_in_word))
}
