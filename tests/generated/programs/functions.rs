//! Functions and calls. Parameters are copied in and out, so an argument may alias anything that the callee sees.

use std::rc::Rc;

use super::places::{Access, Place, Variable, store};
use super::statements::{Flow, Surroundings, assignment, indented};
use super::{Generator, NODES_PER_FUNCTION, Node, Values, mentions};
use crate::generated::join;
use crate::generated::layout::Type;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    In,
    Out,
    InOut,
}

pub struct Function {
    name: String,
    parameters: Vec<(Direction, Variable)>,
    /// Holds what it returns.
    pub result: Option<Variable>,
    body: Node<Flow>,
    /// Its statements, with calls inlined and loops unrolled.
    pub weight: usize,
}

impl Function {
    pub fn output_types(&self) -> Vec<Type> {
        let outputs = self.parameters.iter().filter(|(direction, _)| *direction != Direction::In);
        outputs.map(|(_, parameter)| parameter.ty.clone()).collect()
    }
}

enum Argument {
    Value(Node<Values>),
    Place(Place),
}

impl Generator {
    /// Defines some helpers and then `run`. Gives the text of those that are called, and the body of `run`.
    pub(super) fn define_functions(&mut self, helpers: usize) -> (String, Node<Flow>) {
        let mut definitions: Vec<_> = (0..helpers).map(|index| self.define(format!("h{index}"), false)).collect();
        let mut text = self.define("run".to_owned(), true);
        let run = self.functions.pop().expect("it has just been defined");
        while let Some((function, definition)) = self.functions.pop().zip(definitions.pop()) {
            if mentions(&text, &function.name) {
                text = definition + &text;
            }
        }
        (text, Node::new(String::new(), move |memory| run.body.run(memory)))
    }

    fn define(&mut self, name: String, is_root: bool) -> String {
        self.nodes = self.functions.len() * NODES_PER_FUNCTION;
        let globals = self.variables.len();
        let (mut parameters, mut start) = (Vec::new(), Vec::new());
        for _ in 0..if is_root { 0 } else { 1 + self.below(3) } {
            let (direction, ty) = (
                self.pick(&[Direction::In, Direction::In, Direction::Out, Direction::InOut, Direction::InOut]),
                self.any_type(),
            );
            let first = (direction == Direction::Out).then(|| self.expression(&ty, 1));
            let parameter = self.local('p', ty, Access::Write);
            start.extend(first.map(|value| assignment(parameter.place(), value)));
            parameters.push((direction, parameter));
        }
        let result_type = if self.one_in(3) { self.pick(&self.structs.clone()) } else { self.numeric_type() };
        let result = (!is_root && !self.one_in(4)).then(|| self.local('r', result_type, Access::Hidden));
        let mut surroundings = Surroundings::of_function(result.clone());
        let body = self.block_after(start, if is_root { 10 } else { 4 }, &mut surroundings, result.is_some());
        self.variables.truncate(globals);

        let parameter = |(direction, parameter): &(Direction, Variable)| {
            format!("{}{}", ["", "out ", "inout "][*direction as usize], parameter.ty.declare(&parameter.name))
        };
        let returned = result.as_ref().map_or("void".to_owned(), |result| result.ty.declare(""));
        let text =
            format!("{returned} {name}({}) {}\n\n", join(parameters.iter().map(parameter), ", "), indented(&body.text));
        self.functions.push(Rc::new(Function { name, parameters, result, body, weight: surroundings.weight }));
        text
    }

    /// A call, unless there are no places for its outputs. No two of those share a variable.
    pub(super) fn call(&mut self, function: Rc<Function>) -> Option<Node<Values>> {
        let (mut arguments, mut roots) = (Vec::new(), Vec::new());
        for (direction, parameter) in &function.parameters {
            arguments.push(if *direction == Direction::In {
                Argument::Value(self.expression(&parameter.ty, 2))
            } else {
                let place = self.place_of(&parameter.ty, true, 1).filter(|place| !roots.contains(&place.root))?;
                roots.push(place.root.clone());
                Argument::Place(place)
            });
        }
        let texts = arguments.iter().map(|argument| match argument {
            Argument::Value(value) => &value.text,
            Argument::Place(place) => &place.node.text,
        });
        Some(Node::new(format!("{}({})", function.name, join(texts, ", ")), move |memory| {
            let mut outputs = Vec::new();
            for (argument, (_, parameter)) in arguments.iter().zip(&function.parameters) {
                let values = match argument {
                    Argument::Value(value) => value.run(memory),
                    Argument::Place(place) => {
                        let addresses = place.node.run(memory);
                        let values = addresses.iter().map(|&address| memory[address]).collect();
                        outputs.push((addresses, parameter.addresses()));
                        values
                    }
                };
                store(memory, parameter.addresses(), values);
            }
            function.body.run(memory);
            for (addresses, parameter) in outputs {
                let values = memory[parameter].to_vec();
                store(memory, addresses, values);
            }
            function.result.as_ref().map_or(Vec::new(), |result| memory[result.addresses()].to_vec())
        }))
    }
}
