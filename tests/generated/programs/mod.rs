//! Seeded compute programs whose behaviour is fully defined, each with the values that it must leave.
//!
//! Every piece of a program is made as a [`Node`]: its text, and beside it a closure that does the same to a flat
//! memory. Nothing recurses, so every variable has one address. Every scalar is held as an integer: floats only ever
//! hold whole numbers, small enough that no order of evaluation rounds them.
//!
//! To shrink a program, it is made again from its seed with chosen nodes pruned: a statement vanishes, and an
//! expression becomes zero.

mod buffers;
mod expressions;
mod functions;
mod places;
mod statements;

use std::collections::BTreeSet;
use std::rc::Rc;

use fastrand::Rng;
use functions::Function;
use places::{Access, Variable};

use super::layout::{Field, Struct, Type};
use super::scalar::{BOOL, Class, FLOAT, INT, INT64, Scalar, Shape, UINT, UINT64};
use super::{join, pick};

type Memory = Vec<i128>;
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
/// The scalars of aggregates, which lie side by side in a buffer.
const WORDS: [Scalar; 4] = [BOOL, INT, UINT, FLOAT];
const SCALARS: [Scalar; 12] = [BOOL, INT, INT, INT, UINT, UINT, UINT, FLOAT, FLOAT, FLOAT, INT64, UINT64];

struct Generator {
    random: Rng,
    /// As it is when the program starts.
    memory: Memory,
    structs: Vec<Type>,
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

pub fn write(seed: u64) -> String {
    Generator::new(seed, BTreeSet::new()).program()
}

/// The smallest program found, among those that pruning makes of `seed`'s, for which `fails` still holds.
pub fn shrink(seed: u64, mut fails: impl FnMut(&str) -> bool) -> String {
    let make = |pruned: &BTreeSet<usize>| {
        let mut generator = Generator::new(seed, pruned.clone());
        (generator.program(), generator.live)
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
            memory: Vec::new(),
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

    fn shape(&mut self) -> Shape {
        match self.below(10) {
            0..=4 => Shape::Scalar,
            5..=8 => Shape::Vector(2 + self.below(3)),
            _ => Shape::Matrix(2 + self.below(2), 2 + self.below(2)),
        }
    }

    fn numeric_type(&mut self) -> Type {
        Type::Numeric(self.pick(&SCALARS), self.shape())
    }

    /// A type that a buffer can hold.
    fn storable_type(&mut self) -> Type {
        match self.below(8) {
            0 | 1 if !self.structs.is_empty() => self.pick(&self.structs.clone()),
            2 | 3 => match self.storable_type() {
                element if element.leaves().len() <= 6 => Type::Array(Rc::new(element), 2 + self.below(3)),
                large => large,
            },
            _ => Type::Numeric(self.pick(&WORDS), self.shape()),
        }
    }

    fn any_type(&mut self) -> Type {
        if self.one_in(3) { self.storable_type() } else { self.numeric_type() }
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

    /// Vulkan gives a matrix an order only if it holds floats, and in a constant buffer has room only for some.
    fn field(&mut self, is_constant: bool) -> Field {
        loop {
            let ty = self.storable_type();
            let is_row_major = match *ty.innermost() {
                Type::Numeric(FLOAT, Shape::Matrix(..)) => !is_constant && self.one_in(2),
                Type::Numeric(_, Shape::Matrix(..)) | Type::Struct(_) if is_constant => continue,
                _ => true,
            };
            return Field { ty, is_row_major };
        }
    }

    fn define_struct(&mut self, is_constant: bool) -> String {
        let definition = loop {
            let fields = (0..2 + self.below(3)).map(|_| self.field(is_constant)).collect();
            let definition = Rc::new(Struct { name: format!("S{}", self.structs.len()), fields });
            if Type::Struct(definition.clone()).leaves().len() <= 20 {
                break definition;
            }
        };
        self.structs.push(Type::Struct(definition.clone()));
        definition.definition()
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
            0 => ("tallies".to_owned(), Type::Array(Rc::new(Type::Numeric(UINT, Shape::Scalar)), 4), true),
            1 => ("g1".to_owned(), self.storable_type(), true),
            _ => (format!("g{index}"), self.any_type(), false),
        };
        let is_constant = !is_shared && self.one_in(4);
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

    fn program(&mut self) -> String {
        let structs = join([true, false, false].map(|is_constant| self.define_struct(is_constant)), "");
        self.check = self.declare("check", Type::Numeric(UINT, Shape::Scalar), Access::Hidden).addresses().start;
        let buffers = self.buffers(self.structs[0].clone());
        let globals: Vec<_> = (0..5).map(|index| self.global(index)).collect();
        let helpers = self.below(4);
        let (functions, run) = self.define_functions(helpers);
        let mut memory = self.memory.clone();
        run.run(&mut memory);

        let mut text = format!("// Seeded program\n//@ args: -T cs_6_0 -fvk-use-dx-layout\n{structs}");
        text += &self.declare_buffers(&buffers, &functions, &memory);
        let (mut start, mut end, mut count) = (String::new(), String::new(), 0);
        for (declaration, first, variable) in globals.iter().filter(|global| mentions(&functions, &global.2.name)) {
            text += declaration;
            start += first;
            for (address, leaf) in
                variable.addresses().zip(variable.ty.leaves()).filter(|_| variable.access == Access::Write)
            {
                count += 1;
                end += &format!(
                    "  Out[{count}] = int({}{}); //@ out u5 int: {}\n",
                    variable.name, leaf.path, memory[address] as i32
                );
            }
        }
        format!(
            "{text}RWStructuredBuffer<int> Out : register(u5);\nstatic uint check = 0;\n\n\
             void observe(int value) {{ check = check * 31 + value; }}\n\n{functions}\
             [numthreads(1, 1, 1)]\nvoid main() {{\n{start}  run();\n  Out[0] = check; //@ out u5 uint: {}\n{end}}}\n",
            memory[self.check]
        )
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric())
}

fn mentions(text: &str, name: &str) -> bool {
    words(text).any(|word| word == name)
}
