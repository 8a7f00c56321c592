//! The types of a program, and the definitions of its structs.

use std::rc::Rc;

use super::{Generator, SCALARS};
use crate::generated::layout::{Field, Struct, Type};
use crate::generated::scalar::{BOOL, FLOAT, INT, Scalar, Shape, UINT};

/// The scalars of aggregates, which lie side by side in a buffer.
const WORDS: [Scalar; 4] = [BOOL, INT, UINT, FLOAT];
/// The first so many structs can lie in a constant buffer.
pub const CONSTANT_STRUCTS: usize = 2;
const STRUCTS: usize = 4;

impl Generator {
    pub(super) fn shape(&mut self) -> Shape {
        match self.below(10) {
            0..=4 => Shape::Scalar,
            5..=8 => Shape::Vector(2 + self.below(3)),
            _ => Shape::Matrix(2 + self.below(2), 2 + self.below(2)),
        }
    }

    pub(super) fn numeric_type(&mut self) -> Type {
        Type::Numeric(self.pick(&SCALARS), self.shape())
    }

    /// A type that a buffer can hold.
    pub(super) fn storable_type(&mut self) -> Type {
        match self.below(8) {
            0 | 1 if !self.structs.is_empty() => self.pick(&self.structs.clone()),
            2 | 3 => match self.storable_type() {
                element if element.size() <= 6 => Type::Array(Rc::new(element), self.pick(&[1, 2, 2, 3, 3, 4])),
                large => large,
            },
            _ => Type::Numeric(self.pick(&WORDS), self.shape()),
        }
    }

    /// Lavapipe misplaces what follows an empty struct in groupshared memory, in DXC's output too.
    pub(super) fn shared_type(&mut self) -> Type {
        fn has_empty(ty: &Type) -> bool {
            match ty.innermost() {
                Type::Struct(definition) => {
                    ty.size() == 0 || definition.fields.iter().any(|field| has_empty(&field.ty))
                }
                _ => false,
            }
        }
        let ty = self.storable_type();
        if has_empty(&ty) { self.shared_type() } else { ty }
    }

    pub(super) fn any_type(&mut self) -> Type {
        match self.below(18) {
            0 => self.class(),
            1..=6 => self.storable_type(),
            _ => self.numeric_type(),
        }
    }

    /// The struct that has methods. It derives from the last one, and adds no fields.
    pub(super) fn class(&self) -> Type {
        let Some(Type::Struct(base)) = self.structs.last() else { unreachable!("the structs come first") };
        Type::Struct(Rc::new(Struct { name: "Class".to_owned(), fields: base.fields.clone() }))
    }

    pub(super) fn class_definition(&self, methods: &str) -> String {
        format!("struct Class : S{} {{\n{methods}}};\n", STRUCTS - 1)
    }

    /// Vulkan gives a matrix an order only if it holds floats, and in a constant buffer has room only for some.
    fn field(&mut self, is_constant: bool) -> Field {
        loop {
            let ty = self.storable_type();
            let is_row_major = match *ty.innermost() {
                Type::Numeric(FLOAT, Shape::Matrix(..)) => self.one_in(2),
                Type::Numeric(_, Shape::Matrix(..)) if is_constant => continue,
                _ => true,
            };
            return Field { ty, is_row_major };
        }
    }

    /// A field, perhaps after an empty struct; or a run of bit-fields.
    fn some_fields(&mut self, is_constant: bool) -> Vec<Field> {
        let plain = |ty| Field { ty, is_row_major: false };
        let empty = Type::Struct(Rc::new(Struct { name: "Empty".to_owned(), fields: Vec::new() }));
        let bit_field =
            |this: &mut Self| Scalar { bits: this.pick(&[1, 3, 8, 12, 16, 21]), ..this.pick(&[INT, UINT, UINT]) };
        match self.below(16) {
            0 => vec![plain(empty), self.field(is_constant)],
            1 | 2 => (0..1 + self.below(3)).map(|_| plain(Type::Bits(bit_field(self)))).collect(),
            _ => vec![self.field(is_constant)],
        }
    }

    pub(super) fn define_structs(&mut self) -> String {
        (0..STRUCTS).fold("struct Empty {};\n".to_owned(), |text, index| text + &self.define_struct(index))
    }

    /// Some are instances of a template, whose argument is the type of the first field.
    fn define_struct(&mut self, index: usize) -> String {
        let is_constant = index < CONSTANT_STRUCTS;
        let definition = loop {
            let fields = (0..2 + self.below(3)).flat_map(|_| self.some_fields(is_constant)).collect();
            let definition = Rc::new(Struct { name: format!("S{index}"), fields });
            if Type::Struct(definition.clone()).size() <= 20 {
                break definition;
            }
        };
        self.structs.push(Type::Struct(definition.clone()));
        let bit_fields = definition.fields.iter().filter(|field| matches!(field.ty, Type::Bits(_)));
        self.bit_fields.extend(bit_fields.map(|field| field.ty.clone()));
        let (text, argument) = (definition.definition(), definition.fields[0].ty.declare(""));
        let text = match text.split_once(&format!("{{\n  {argument} f0;")) {
            Some((_, rest)) if self.one_in(3) && argument != "Empty" => {
                format!(
                    "template <typename T> struct Box{index} {{\n  T f0;{rest}typedef Box{index}<{argument}> S{index};\n"
                )
            }
            _ => text,
        };
        // On Vulkan an empty struct takes no room, and Debian's validator refuses that in a constant buffer.
        let guarded = |line: &str| match line {
            _ if is_constant && line.starts_with("  Empty") => format!("#ifndef __spirv__\n{line}\n#endif\n"),
            _ => format!("{line}\n"),
        };
        text.lines().map(guarded).collect()
    }
}
