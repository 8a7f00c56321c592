//! Functions, methods and calls. Parameters are copied in and out, so an argument may alias anything that the callee
//! sees. Only `this` is a reference.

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

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Root,
    Free,
    /// Has `[noinline]` on Vulkan. The interpreter of DXIL knows no calls.
    Kept,
    /// Its argument is the type of its first parameter, less any lengths.
    Template,
    Method,
    StaticMethod,
}

pub struct Function {
    name: String,
    kind: Kind,
    this: Option<Variable>,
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

    fn template_argument(&self) -> String {
        self.parameters[0].1.ty.innermost().declare("")
    }

    fn head(&self, scope: &str) -> String {
        let parameter = |(direction, parameter): &(Direction, Variable)| {
            format!("{}{}", ["", "out ", "inout "][*direction as usize], parameter.ty.declare(&parameter.name))
        };
        let returned = self.result.as_ref().map_or("void".to_owned(), |result| result.ty.declare(""));
        format!("{returned} {scope}{}({})", self.name, join(self.parameters.iter().map(parameter), ", "))
    }

    /// What the class must say of it.
    fn declaration(&self) -> String {
        match self.kind {
            Kind::Method => format!("  {};\n", self.head("")),
            Kind::StaticMethod => format!("  static {};\n", self.head("")),
            Kind::Root | Kind::Free | Kind::Kept | Kind::Template => String::new(),
        }
    }

    fn definition(&self) -> String {
        let text = |scope| format!("{} {}\n\n", self.head(scope), indented(&self.body.text));
        match self.kind {
            Kind::Root | Kind::Free => text(""),
            Kind::Kept => format!("#ifdef __spirv__\n[noinline]\n#endif\n{}", text("")),
            Kind::Template => {
                let (text, argument) = (text(""), self.template_argument());
                let is_apart = |character: char| !character.is_ascii_alphanumeric() && character != '_';
                let generic = |word: &str| match word.strip_prefix(&argument) {
                    Some(rest) if rest.starts_with(is_apart) => format!("T{rest}"),
                    _ => word.to_owned(),
                };
                format!("template <typename T>\n{}", join(text.split_inclusive(is_apart).map(generic), ""))
            }
            Kind::Method if self.weight.is_multiple_of(2) => text("Class::").replace("this.", ""),
            Kind::Method | Kind::StaticMethod => text("Class::"),
        }
    }
}

/// The functions that a program calls.
pub struct Code {
    /// The declarations of the methods among them.
    pub methods: String,
    pub definitions: String,
    /// The body of `run`.
    pub body: Node<Flow>,
}

enum Argument {
    Value(Node<Values>),
    Place(Place),
}

impl Generator {
    /// Defines some helpers and then `run`.
    pub(super) fn define_functions(&mut self, helpers: usize) -> Code {
        for index in 0..helpers {
            let kind =
                self.pick(&[Kind::Free, Kind::Kept, Kind::Template, Kind::Method, Kind::Method, Kind::StaticMethod]);
            let helper = self.define(format!("h{index}"), kind);
            self.functions.push(Rc::new(helper));
        }
        let root = self.define("run".to_owned(), Kind::Root);
        let mut code = Code { methods: String::new(), definitions: root.definition(), body: root.body };
        for function in self.functions.iter().rev() {
            if mentions(&code.definitions, &function.name) {
                code.methods += &function.declaration();
                code.definitions.insert_str(0, &function.definition());
            }
        }
        code
    }

    fn define(&mut self, name: String, kind: Kind) -> Function {
        self.nodes = self.functions.len() * NODES_PER_FUNCTION;
        let (globals, is_root) = (self.variables.len(), kind == Kind::Root);
        let this = (kind == Kind::Method).then(|| self.declare("this", self.class(), Access::Reference));
        let (mut parameters, mut start) = (Vec::new(), Vec::new());
        for _ in 0..if is_root { 0 } else { 1 + self.below(3) } {
            let (direction, ty) = if this.is_some() && self.one_in(2) {
                (Direction::In, self.class())
            } else {
                let directions = [Direction::In, Direction::In, Direction::Out, Direction::InOut, Direction::InOut];
                (self.pick(&directions), self.any_type())
            };
            let first = (direction == Direction::Out).then(|| self.expression(&ty, 1));
            // A parameter that is never written is one whose copy may be left out.
            let is_read_only = direction == Direction::In && self.one_in(2);
            let parameter = self.local('p', ty, if is_read_only { Access::Read } else { Access::Write });
            start.extend(first.map(|value| assignment(parameter.place(), value)));
            parameters.push((direction, parameter));
        }
        if let Some(this) = &this {
            start.extend(self.prunable(|generator| generator.change_and_observe(this, &parameters[0].1)));
        }
        let result_type = if self.one_in(3) { self.pick(&self.structs.clone()) } else { self.numeric_type() };
        let result = (!is_root && !self.one_in(4)).then(|| self.local('r', result_type, Access::Hidden));
        let mut surroundings = Surroundings::of_function(result.clone());
        let count = if is_root && self.lanes == 1 { 10 } else { 4 };
        let body = self.block_after(start, count, &mut surroundings, result.is_some());
        self.variables.truncate(globals);
        self.made.retain(|(_, node)| !node.text.contains("this"));
        Function { name, kind, this, parameters, result, body, weight: surroundings.weight }
    }

    /// What a method is called on. Finding one of `objects` has an effect.
    fn object(&mut self) -> Option<Place> {
        if !self.one_in(3) {
            return self.place_of(&self.class(), true, 1);
        }
        let (objects, index, observe) = (self.global_named("objects").place(), self.index(2, 1), self.observer());
        let noted = Node::new(format!("noted({})", index.text), move |memory| {
            let index = index.run(memory);
            observe(memory, index as i128);
            index
        });
        Some(objects.element(noted, self.class()))
    }

    /// A call, unless there are no places for its outputs. No two of those, or one and the object, share a variable.
    pub(super) fn call(&mut self, function: Rc<Function>) -> Option<Node<Values>> {
        let (object, callee) = match function.kind {
            Kind::StaticMethod if self.one_in(3) => (None, format!("Class::{}", function.name)),
            Kind::Method | Kind::StaticMethod => {
                let object = self.object()?;
                let callee = format!("{}.{}", object.node.text, function.name);
                (Some(object), callee)
            }
            Kind::Template if function.parameters[0].0 == Direction::In || self.one_in(2) => {
                (None, format!("{}<{}>", function.name, function.template_argument()))
            }
            _ => (None, function.name.clone()),
        };
        let (mut arguments, mut roots) = (Vec::new(), Vec::from_iter(object.iter().map(|object| object.root.clone())));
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
        let site = self.site();
        Some(Node::new(format!("{callee}({})", join(texts, ", ")), move |memory| {
            let object = object.as_ref().map(|object| object.node.run(memory)[0] as i128);
            if let Some((this, object)) = function.this.as_ref().zip(object) {
                memory[this.addresses().start] = object;
            }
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
            memory.within(site, |memory| function.body.run(memory));
            for (addresses, parameter) in outputs {
                let values = memory[parameter].to_vec();
                store(memory, addresses, values);
            }
            function.result.as_ref().map_or(Vec::new(), |result| memory[result.addresses()].to_vec())
        }))
    }
}
