//! Statements. Every loop counts to a small bound, and a statement has at most one call.

use std::rc::Rc;

use super::expressions::{INTEGER_OPERATORS, zero};
use super::functions::Function;
use super::places::{Access, Place, Variable, store};
use super::{Generator, Memory, Node, Values, mentions};
use crate::generated::join;
use crate::generated::layout::{Type, widened};
use crate::generated::scalar::{FLOAT, INT, Shape, UINT};

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

pub type Statement = Node<Flow>;

/// The most statements in a function, with calls inlined and loops unrolled.
const MOST_WEIGHT: usize = 150;
const MOST_DEPTH: u32 = 3;
const MOST_ITERATIONS: usize = 4;

pub struct Surroundings {
    result: Option<Variable>,
    depth: u32,
    pub can_break: bool,
    pub can_continue: bool,
    /// How often the current block may run in one call.
    repeats: usize,
    pub weight: usize,
}

impl Surroundings {
    pub fn of_function(result: Option<Variable>) -> Surroundings {
        Surroundings { result, depth: 0, can_break: false, can_continue: false, repeats: 1, weight: 0 }
    }
}

pub fn indented(lines: &str) -> String {
    format!("{{\n{}}}", join(lines.lines().map(|line| format!("  {line}\n")), ""))
}

pub fn effect(text: String, run: impl Fn(&mut Memory) + 'static) -> Statement {
    Node::new(text + ";\n", move |memory| {
        run(memory);
        Flow::Next
    })
}

pub fn written(text: String, target: Place, value: Node<Values>) -> Statement {
    effect(text, move |memory| {
        let (values, addresses) = (value.run(memory), target.node.run(memory));
        store(memory, addresses, values);
    })
}

pub fn assignment(target: Place, value: Node<Values>) -> Statement {
    written(format!("{} = {}", target.node.text, value.text), target, value)
}

fn sequence(statements: Vec<Statement>) -> Statement {
    Node::new(join(statements.iter().map(|statement| &statement.text), ""), move |memory| {
        statements.iter().map(|statement| statement.run(memory)).find(|&flow| flow != Flow::Next).unwrap_or(Flow::Next)
    })
}

impl Generator {
    pub(super) fn block(&mut self, around: &mut Surroundings) -> Statement {
        around.depth += 1;
        let count = 1 + self.below(3);
        let block = self.block_after(Vec::new(), count, around, false);
        around.depth -= 1;
        block
    }

    /// Adds `count` statements to the first ones, then observes the variables that they declare.
    pub(super) fn block_after(
        &mut self,
        mut statements: Vec<Statement>,
        count: usize,
        around: &mut Surroundings,
        returns: bool,
    ) -> Statement {
        let outer = self.variables.len();
        let mut declarations = Vec::new();
        for _ in 0..count {
            around.weight += around.repeats;
            let callee =
                self.functions.iter().filter(|callee| around.weight + callee.weight * around.repeats <= MOST_WEIGHT);
            let callees: Vec<_> = callee.cloned().collect();
            let callee = (!callees.is_empty() && self.one_in(4)).then(|| self.pick(&callees));
            let mut types = callee.as_ref().map_or(Vec::new(), |callee| callee.output_types());
            types.extend(self.one_in(2).then(|| self.declared_type()));
            for ty in types {
                let (name, declaration) = self.declaration(ty);
                declarations.push((statements.len(), name));
                statements.push(declaration);
            }
            statements.extend(self.prunable(|this| match callee {
                Some(callee) => this.call_statement(callee, around),
                None => this.statement(around),
            }));
        }
        for index in outer..self.variables.len() {
            let variable = self.variables[index].clone();
            statements.extend(self.prunable(|this| match &variable.ty {
                Type::Array(element, length) => {
                    let place = this.element(variable.place(), (**element).clone(), *length, 1);
                    this.observation(place.read(), element)
                }
                ty => this.observation(variable.place().read(), ty),
            }));
        }
        if self.lanes > 1 && self.one_in(2) {
            statements.extend(self.prunable(Self::wave_statement));
        }
        if returns {
            statements.push(self.return_statement(around));
        } else if around.depth > 0 && self.one_in(if self.lanes > 1 { 2 } else { 4 }) {
            statements.extend(self.prunable(|this| this.jump(around)));
        }
        self.variables.truncate(outer);
        for (index, name) in declarations.into_iter().rev() {
            if !statements[index + 1..].iter().any(|statement| mentions(&statement.text, &name)) {
                statements.remove(index);
            }
        }
        sequence(statements)
    }

    fn declaration(&mut self, ty: Type) -> (String, Statement) {
        let value = if matches!(ty, Type::Numeric(..)) || self.one_in(2) {
            self.expression(&ty, 2)
        } else {
            self.prunable(|this| this.initializer_list(&ty)).unwrap_or_else(|| zero(&ty))
        };
        let variable = self.local('v', ty, Access::Write);
        let text = format!("{} = {}", variable.ty.declare(&variable.name), value.text);
        if !self.one_in(10) {
            return (variable.name.clone(), written(text, variable.place(), value));
        }
        // A static is initialised when control first passes it.
        let first = written(format!("static {text}"), variable.place(), value);
        let has_passed = self.memory.len();
        self.memory.push(0);
        let once = Node::new(first.text.clone(), move |memory| {
            if std::mem::replace(&mut memory[has_passed], 1) == 0 { first.run(memory) } else { Flow::Next }
        });
        (variable.name, once)
    }

    fn initializer_list(&mut self, ty: &Type) -> Node<Values> {
        let parts: Vec<_> = ty.leaves().iter().map(|leaf| self.narrowed(leaf.scalar, 0)).collect();
        let text = format!("{{{}}}", join(parts.iter().map(|part| &part.text), ", "));
        Node::new(text, move |memory| parts.iter().flat_map(|part| part.run(memory)).collect())
    }

    /// What the program's `observe` does.
    pub(super) fn observer(&self) -> impl Fn(&mut Memory, i128) + use<> {
        let check = self.check;
        move |memory, value| memory[check] = UINT.wrap(memory[check] * 31 + value)
    }

    /// Hashes up to three scalars of a named value into `check`.
    fn observation(&mut self, value: Node<Values>, ty: &Type) -> Statement {
        let leaves = ty.leaves();
        let chosen: Vec<_> = (0..leaves.len().min(3)).map(|_| self.below(leaves.len())).collect();
        let calls = chosen.iter().map(|&index| format!("observe(int({}{}))", value.text, leaves[index].path));
        let observe = self.observer();
        effect(join(calls, "; "), move |memory| {
            let values = value.run(memory);
            for &index in &chosen {
                observe(memory, values[index]);
            }
        })
    }

    /// A call, perhaps behind a condition that cuts it short, whose result is observed.
    fn call_statement(&mut self, callee: Rc<Function>, around: &mut Surroundings) -> Statement {
        around.weight += callee.weight * around.repeats;
        let Some(call) = self.call(callee.clone()) else { return self.update() };
        let Some(Variable { ty, .. }) = &callee.result else {
            return effect(call.text.clone(), move |memory| drop(call.run(memory)));
        };
        let value = if matches!(ty, Type::Numeric(..)) && self.one_in(3) {
            let (test, other) = (self.condition(1), self.expression(ty, 1));
            let text = format!("{} ? {} : {}", test.text, call.text, other.text);
            Node::new(text, move |memory| if test.run(memory) { call.run(memory) } else { other.run(memory) })
        } else {
            call
        };
        let result = self.local('c', ty.clone(), Access::Hidden);
        self.variables.pop();
        let declaration = written(format!("{} = {}", ty.declare(&result.name), value.text), result.place(), value);
        sequence(vec![declaration, self.observation(result.place().read(), ty)])
    }

    fn statement(&mut self, around: &mut Surroundings) -> Statement {
        let can_nest = around.depth < MOST_DEPTH && around.weight + around.repeats * MOST_ITERATIONS * 2 < MOST_WEIGHT;
        match self.below(18) {
            0..=2 if can_nest => self.branch(around),
            3..=5 if can_nest => self.counted_loop(around),
            6 if can_nest && self.lanes > 1 && self.one_in(2) => self.waterfall(around),
            6 if can_nest => self.switch(around),
            7 | 8 if around.depth > 0 => {
                let (test, jump) = (self.condition(2), self.jump(around));
                let text = format!("if ({}) {}", test.text, jump.text);
                Node::new(text, move |memory| if test.run(memory) { jump.run(memory) } else { Flow::Next })
            }
            9..=11 if self.lanes > 1 => self.wave_statement(),
            12..=14 if self.lanes > 1 && can_nest => self.branch(around),
            9 | 10 => self.buffer_statement(),
            11 | 12 => self.small_branch(),
            13 => self.copy_and_change(),
            17 if self.one_in(2) => self.precise_rounding(),
            _ => self.update(),
        }
    }

    /// An `if` that may become selects, in whose arms its own tests may come again.
    fn small_branch(&mut self) -> Statement {
        let [first, second] = [(); 2].map(|()| self.condition(1));
        let is_and = self.one_in(2);
        let [yes, no] = [&first, &second].map(|part| {
            let (part, target) = (part.clone(), self.target());
            let value = self.expression(&target.ty, 0);
            let update = self.prunable(|this| this.one_in(2).then(|| assignment(target, value))).flatten();
            let (observe, is_observed) = (self.observer(), self.one_in(3));
            let text = format!("observe({})", part.text);
            let observation = is_observed.then(|| {
                effect(text, move |memory| {
                    let truth = part.run(memory);
                    observe(memory, truth.into());
                })
            });
            sequence(update.into_iter().chain(observation).collect())
        });
        let (name, blocks) = (if is_and { "and" } else { "or" }, [&yes, &no].map(|arm| indented(&arm.text)));
        let text = format!("if ({name}({}, {})) {}\n", first.text, second.text, blocks.join(" else "));
        Node::new(text, move |memory| {
            let holds = if first.run(memory) == is_and { second.run(memory) } else { !is_and };
            if holds { yes.run(memory) } else { no.run(memory) }
        })
    }

    /// Copies an array, changes the copy or the original, and looks into both. Chance seldom strings these together.
    fn copy_and_change(&mut self) -> Statement {
        let (element, length, outer) = (self.numeric_type(), 2 + self.below(2), self.variables.len());
        let ty = Type::Array(Rc::new(element.clone()), length);
        let mut statements = vec![self.declaration(ty.clone()).1];
        let pair = [self.variables[outer].clone(), self.local('v', ty.clone(), Access::Write)];
        let text = format!("{} = {}", ty.declare(&pair[1].name), pair[0].name);
        statements.push(written(text, pair[1].place(), pair[0].place().read()));
        let changed = self.pick(&pair).place();
        let (target, value) = (self.element(changed, element.clone(), length, 1), self.expression(&element, 1));
        statements.push(assignment(target, value));
        for variable in pair {
            let place = self.element(variable.place(), element.clone(), length, 1);
            statements.push(self.observation(place.read(), &element));
        }
        self.variables.truncate(outer);
        let block = sequence(statements);
        Node::new(indented(&block.text) + "\n", move |memory| block.run(memory))
    }

    /// Assigns to the object of a method, and then looks into a parameter, whose argument may have been the object.
    pub(super) fn change_and_observe(&mut self, this: &Variable, parameter: &Variable) -> Statement {
        let target = self.field_of(this.place());
        let value = self.expression(&target.ty, 1);
        sequence(vec![assignment(target, value), self.observation(parameter.place().read(), &parameter.ty)])
    }

    /// Rounds by adding a large number and taking it away. `precise` must keep the two steps apart, whether it lies
    /// between them or reaches both through the variable that is assigned.
    fn precise_rounding(&mut self) -> Statement {
        const LARGE: &str = "12582912.0f";
        let operand = self.numeric(FLOAT, Shape::Scalar, 1);
        let target = self.place_of(&Type::Numeric(FLOAT, Shape::Scalar), true, 0);
        // Buffers have capitals.
        let Some(target) = target.filter(|place| place.root.starts_with(char::is_lowercase)) else {
            return self.update();
        };
        let (sum, place) = (format!("{} * 0.25f + {LARGE}", operand.text), &target.node.text);
        let text = if self.one_in(2) {
            format!("precise float sum = {sum}; {place} = sum - {LARGE}; observe(int({place}));")
        } else {
            format!("{place} = {sum} - {LARGE}; precise float whole = {place}; observe(int(whole));")
        };
        let observe = self.observer();
        effect(format!("{{ {text} }}"), move |memory| {
            let rounded = (operand.run(memory)[0] as f64 / 4.0).round_ties_even() as i128;
            let address = target.node.run(memory)[0];
            memory[address] = rounded;
            observe(memory, rounded);
        })
    }

    /// An assignment, plain or compound.
    fn update(&mut self) -> Statement {
        let target = self.target();
        match target.ty {
            Type::Numeric(scalar, _) | Type::Bits(scalar) if scalar.is_integer() && self.one_in(2) => {
                let shape = if let Type::Numeric(_, shape) = target.ty { shape } else { Shape::Scalar };
                let value = self.numeric(widened(scalar), shape, 3);
                let (form, meaning) = self.pick(&INTEGER_OPERATORS);
                let operator = form.trim_matches(['(', 'A', ' ', 'B', ')']);
                let (text, steps) = match self.below(6) {
                    0 if matches!(operator, "+" | "-") => (format!("{}{operator}{operator}", target.node.text), true),
                    _ => (format!("{} {operator}= {}", target.node.text, value.text), false),
                };
                effect(text, move |memory| {
                    for (value, address) in value.run(memory).into_iter().zip(target.node.run(memory)) {
                        memory[address] =
                            scalar.wrap(meaning(widened(scalar), [memory[address], if steps { 1 } else { value }, 0]));
                    }
                })
            }
            _ => {
                let value = self.expression(&target.ty, 3);
                assignment(target, value)
            }
        }
    }

    fn jump(&mut self, around: &Surroundings) -> Statement {
        match self.below(5) {
            0 | 1 if around.can_break => Node::new("break;\n".to_owned(), |_| Flow::Break),
            2 | 3 if around.can_continue => Node::new("continue;\n".to_owned(), |_| Flow::Continue),
            // To leave the outermost function often would leave most of the program unrun.
            _ if around.result.is_none() && !self.one_in(4) => self.update(),
            _ => self.return_statement(around),
        }
    }

    fn return_statement(&mut self, around: &Surroundings) -> Statement {
        let Some(result) = around.result.clone() else { return Node::new("return;\n".to_owned(), |_| Flow::Return) };
        let value = self.expression(&result.ty, 2);
        Node::new(format!("return {};\n", value.text), move |memory| {
            let values = value.run(memory);
            store(memory, result.addresses(), values);
            Flow::Return
        })
    }

    fn branch(&mut self, around: &mut Surroundings) -> Statement {
        let hint = self.pick(&["", "", "", "[branch] ", "[flatten] "]);
        let arms: Vec<_> = (0..self.pick(&[1, 1, 1, 2, 3])).map(|_| (self.condition(2), self.block(around))).collect();
        let otherwise = self.one_in(2).then(|| self.block(around));
        let texts = arms.iter().map(|(test, block)| format!("if ({}) {}", test.text, indented(&block.text)));
        let text = join(texts.chain(otherwise.iter().map(|block| indented(&block.text))), " else ");
        Node::new(format!("{hint}{text}\n"), move |memory| {
            let taken = arms.iter().find(|(test, _)| test.run(memory)).map(|(_, block)| block).or(otherwise.as_ref());
            taken.map_or(Flow::Next, |block| block.run(memory))
        })
    }

    fn counted_loop(&mut self, around: &mut Surroundings) -> Statement {
        let kind = self.below(4);
        let (hint, bound) = match self.below(12) {
            0..=2 => ("[unroll] ", self.index(MOST_ITERATIONS, 0)),
            3 => ("[unroll(4)] ", self.index(MOST_ITERATIONS, 2)),
            // A `for` loop whose test reads a buffer runs its real count, whatever the attribute says.
            4 if kind < 2 => (self.pick(&["[unroll(1)] ", "[unroll(2)] ", "[unroll] "]), self.loaded(MOST_ITERATIONS)),
            _ => (self.pick(&["", "", "[loop] "]), self.index(MOST_ITERATIONS, 2)),
        };
        let counter = self.local('i', Type::Numeric(if kind == 0 { INT } else { UINT }, Shape::Scalar), Access::Read);
        let outer = (around.can_break, around.can_continue, around.repeats);
        (around.can_break, around.can_continue, around.repeats) = (true, true, around.repeats * MOST_ITERATIONS);
        let body = self.block(around);
        (around.can_break, around.can_continue, around.repeats) = outer;
        self.variables.pop();

        let (i, last, block) = (&counter.name, &bound.text, indented(&body.text));
        // A `while` loop steps its counter first, and a `do` loop runs once whatever the bound.
        let (text, step_first, tests_first) = match kind {
            0 => (format!("{hint}for (int {i} = 0; {i} <= int({last}); {i}++) {block}\n"), 0, true),
            1 => (format!("{hint}for (uint {i} = 0; {i} <= {last}; ++{i}) {block}\n"), 0, true),
            2 => (format!("uint {i} = 0;\n{hint}while ({i}++ <= {last}) {block}\n"), 1, true),
            _ => (format!("uint {i} = 0;\n{hint}do {block} while (++{i} <= {last});\n"), 0, false),
        };
        let address = counter.addresses().start;
        Node::new(text, move |memory| {
            for iteration in 0.. {
                if (tests_first || iteration > 0) && iteration > bound.run(memory) {
                    break;
                }
                memory[address] = iteration as i128 + step_first;
                match memory.within(iteration, |memory| body.run(memory)) {
                    Flow::Break => break,
                    Flow::Return => return Flow::Return,
                    Flow::Next | Flow::Continue => {}
                }
            }
            Flow::Next
        })
    }

    fn switch(&mut self, around: &mut Surroundings) -> Statement {
        const VALUES: usize = 5;
        let selector = self.numeric(UINT, Shape::Scalar, 2);
        // `VALUES` stands for `default`.
        let mut labels: Vec<usize> = (0..=VALUES).collect();
        let could_break = std::mem::replace(&mut around.can_break, true);
        let mut cases: Vec<(Vec<usize>, Statement, bool)> = Vec::new();
        for _ in 0..2 + self.below(2) {
            let taken = (0..self.pick(&[1, 1, 2])).map(|_| labels.swap_remove(self.below(labels.len()))).collect();
            // Whether lanes meet in a case that some fall into is up to the driver.
            cases.push((taken, self.block(around), !self.one_in(3) || self.lanes > 1));
        }
        around.can_break = could_break;
        let label = |&label: &usize| if label == VALUES { "default:".to_owned() } else { format!("case {label}:") };
        let case = |(labels, block, breaks): &(Vec<usize>, Statement, bool)| {
            format!(
                "{} {}{}\n",
                join(labels.iter().map(label), " "),
                indented(&block.text),
                if *breaks { " break;" } else { "" }
            )
        };
        let text = format!("switch ({} % {VALUES}) {}\n", selector.text, indented(&join(cases.iter().map(case), "")));
        Node::new(text, move |memory| {
            let position = |label| cases.iter().position(|case| case.0.contains(&label));
            let first = position(selector.run(memory)[0] as usize % VALUES).or(position(VALUES)).unwrap_or(cases.len());
            for (_, block, breaks) in &cases[first..] {
                match block.run(memory) {
                    Flow::Next if !breaks => {}
                    Flow::Next | Flow::Break => break,
                    leaving => return leaving,
                }
            }
            Flow::Next
        })
    }
}
