//! Variables, and the parts of them that can be read or written: fields, elements, rows and swizzles.

use std::ops::Range;

use super::{Generator, Node, Values};
use crate::generated::layout::{Field, Type};
use crate::generated::scalar::{Scalar, Shape, UINT};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// `this`, whose first scalar holds the address of the object.
    Reference,
    /// A buffer, which is no value itself.
    ReadElements,
    WriteElements,
    /// Reached only by the statements made for it.
    Hidden,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub access: Access,
    address: usize,
}

impl Variable {
    pub fn addresses(&self) -> Range<usize> {
        self.address..self.address + self.ty.size()
    }

    pub fn place(&self) -> Place {
        let (addresses, is_reference) = (self.addresses(), self.access == Access::Reference);
        let node = Node::new(self.name.clone(), move |memory| {
            let start = if is_reference { memory[addresses.start] as usize } else { addresses.start };
            (start..start + addresses.len()).collect()
        });
        let may_be_this =
            is_reference || self.ty.innermost().declare("") == "Class" && !self.name.starts_with(['v', 'p']);
        Place { ty: self.ty.clone(), root: if may_be_this { "this" } else { &self.name }.to_owned(), node }
    }
}

pub struct Place {
    pub ty: Type,
    /// The variable that it is part of. Those that `this` may refer to count as one.
    pub root: String,
    /// Gives the address of each scalar.
    pub node: Node<Vec<usize>>,
}

impl Place {
    pub fn read(self) -> Node<Values> {
        Node::new(self.node.text.clone(), move |memory| {
            self.node.run(memory).into_iter().map(|at| memory[at]).collect()
        })
    }

    pub fn element(self, index: Node<usize>, ty: Type) -> Place {
        let size = ty.size();
        let node = Node::new(format!("{}[{}]", self.node.text, index.text), move |memory| {
            self.node.run(memory)[index.run(memory) * size..][..size].to_vec()
        });
        Place { ty, root: self.root, node }
    }

    fn field(self, fields: &[Field], index: usize) -> Place {
        let (start, ty) = (fields[..index].iter().map(|field| field.ty.size()).sum(), &fields[index].ty);
        self.select(&format!(".f{index}"), ty.clone(), (start..start + ty.size()).collect())
    }

    fn select(self, suffix: &str, ty: Type, scalars: Vec<usize>) -> Place {
        let node = Node::new(format!("{}{suffix}", self.node.text), move |memory| {
            let addresses = self.node.run(memory);
            scalars.iter().map(|&scalar| addresses[scalar]).collect()
        });
        Place { ty, root: self.root, node }
    }
}

pub fn store(memory: &mut [i128], addresses: impl IntoIterator<Item = usize>, values: Values) {
    for (address, value) in addresses.into_iter().zip(values) {
        memory[address] = value;
    }
}

/// Whether `wanted` is `ty`, or can be selected from it.
fn contains(ty: &Type, wanted: &Type) -> bool {
    ty == wanted
        || match (ty, wanted) {
            (Type::Array(element, _), _) => contains(element, wanted),
            (Type::Struct(definition), _) => definition.fields.iter().any(|field| contains(&field.ty, wanted)),
            (&Type::Numeric(scalar, shape), &Type::Numeric(other, part)) => {
                scalar == other && !matches!(part, Shape::Matrix(..)) && part.size() <= shape.size()
            }
            _ => false,
        }
}

impl Generator {
    pub(super) fn declare(&mut self, name: &str, ty: Type, access: Access) -> Variable {
        let variable = Variable { name: name.to_owned(), ty, access, address: self.memory.len() };
        self.memory.resize(variable.addresses().end, 0);
        self.variables.push(variable.clone());
        variable
    }

    pub(super) fn global_named(&self, name: &str) -> &Variable {
        self.variables.iter().find(|variable| variable.name == name).expect("it has been declared")
    }

    /// Declares a variable whose name is new.
    pub(super) fn local(&mut self, prefix: char, ty: Type, access: Access) -> Variable {
        self.declare(&format!("{prefix}{}", self.memory.len()), ty, access)
    }

    /// A place of the given type, if there is one. The latest variables are the likeliest.
    pub(super) fn place_of(&mut self, wanted: &Type, is_written: bool, depth: u32) -> Option<Place> {
        let suits = |variable: &Variable| match (variable.access, &variable.ty) {
            (Access::Hidden, _) => false,
            (Access::Read | Access::ReadElements, _) if is_written => false,
            (Access::ReadElements | Access::WriteElements, Type::Array(element, _)) => contains(element, wanted),
            (_, ty) => contains(ty, wanted),
        };
        let candidates: Vec<_> = (0..self.variables.len()).filter(|&index| suits(&self.variables[index])).collect();
        if candidates.is_empty() {
            return None;
        }
        let chosen = candidates[self.below(candidates.len()).max(self.below(candidates.len()))];
        let mut place = self.variables[chosen].place();
        while place.ty != *wanted {
            place = self.part(place, wanted, depth);
        }
        Some(place)
    }

    /// The type of a new variable: often that of a local array, of which it may then be a copy.
    pub(super) fn declared_type(&mut self) -> Type {
        let is_local_array =
            |variable: &&Variable| variable.name.starts_with(['v', 'p']) && matches!(variable.ty, Type::Array(..));
        let latest = self.variables.iter().rfind(is_local_array).map(|variable| variable.ty.clone());
        latest.filter(|_| self.one_in(3)).unwrap_or_else(|| self.any_type())
    }

    /// Any place that can be written.
    pub(super) fn target(&mut self) -> Place {
        loop {
            let ty = match self.below(9) {
                0 if !self.bit_fields.is_empty() => self.pick(&self.bit_fields.clone()),
                1..=3 => {
                    let index = self.below(self.variables.len());
                    self.variables[index].ty.clone()
                }
                _ => self.any_type(),
            };
            if let Some(place) = self.place_of(&ty, true, 2) {
                return place;
            }
        }
    }

    pub(super) fn field_of(&mut self, place: Place) -> Place {
        let Type::Struct(definition) = place.ty.clone() else { unreachable!("only a struct has fields") };
        place.field(&definition.fields, self.below(definition.fields.len()))
    }

    /// One step from a place towards a part of type `wanted`.
    fn part(&mut self, place: Place, wanted: &Type, depth: u32) -> Place {
        match (place.ty.clone(), wanted) {
            (Type::Array(element, length), _) => self.element(place, (*element).clone(), length, depth),
            (Type::Struct(definition), _) => {
                let fields = &definition.fields;
                let suitable: Vec<_> = (0..fields.len()).filter(|&index| contains(&fields[index].ty, wanted)).collect();
                place.field(fields, self.pick(&suitable))
            }
            (Type::Numeric(scalar, shape), &Type::Numeric(_, part)) => {
                self.components(place, scalar, shape, part, depth)
            }
            (Type::Numeric(..) | Type::Bits(_), _) => unreachable!("a number holds only numbers"),
        }
    }

    fn components(&mut self, place: Place, scalar: Scalar, shape: Shape, part: Shape, depth: u32) -> Place {
        match shape {
            Shape::Matrix(rows, columns) if part.size() <= columns && self.one_in(2) => {
                return self.element(place, Type::Numeric(scalar, Shape::Vector(columns)), rows, depth);
            }
            Shape::Vector(length) if part == Shape::Scalar && self.one_in(3) => {
                return self.element(place, Type::Numeric(scalar, part), length, depth);
            }
            _ => {}
        }
        let mut chosen: Vec<usize> = (0..shape.size()).collect();
        for index in 0..part.size() {
            let other = index + self.below(shape.size() - index);
            chosen.swap(index, other);
        }
        chosen.truncate(part.size());
        let name = |&index: &usize| match shape {
            Shape::Matrix(_, columns) => format!("_m{}{}", index / columns, index % columns),
            _ => "xyzw"[index..=index].to_owned(),
        };
        let swizzle: String = chosen.iter().map(name).collect();
        place.select(&format!(".{swizzle}"), Type::Numeric(scalar, part), chosen)
    }

    pub(super) fn element(&mut self, place: Place, ty: Type, length: usize, depth: u32) -> Place {
        place.element(self.index(length, depth), ty)
    }

    /// A constant or computed number below `bound`.
    pub(super) fn index(&mut self, bound: usize, depth: u32) -> Node<usize> {
        if depth == 0 || self.one_in(2) {
            let index = self.below(bound);
            return Node::new(index.to_string(), move |_| index);
        }
        let number = self.numeric(UINT, Shape::Scalar, depth - 1);
        Node::new(format!("{} % {bound}", number.text), move |memory| number.run(memory)[0] as usize % bound)
    }
}
