//! One input or output of a stage.

use hilsa_base::config::MatrixOrder;

use super::{Interpretation, SignaturePoint, SystemValue};
use crate::{Decoration, Normalization, Type, Types};

/// One leaf of an entry point's parameters or result.
///
/// Its global has the declared type: a scalar, vector or matrix, or arrays of them. An array of structs is an array
/// for each field. Where `outer_length` is set, one more array lies around that, indexed by vertex, control point or
/// primitive. An `inout` parameter gives an input and an output.
#[derive(Clone, Debug)]
pub struct StageVariable {
    /// As written, without its index. Empty for mesh indices, and where `vulkan` names a built-in instead.
    pub semantic: String,
    /// The semantic index of the first row.
    pub index: u32,
    /// The semantic index of each row of a Direct3D signature. Those of an array of structs are not consecutive.
    pub row_indices: Vec<u32>,
    /// What the semantic names, even at a point where that means nothing special: see `interpretation`.
    pub system_value: Option<SystemValue>,
    pub point: SignaturePoint,
    pub outer_length: Option<u32>,
    pub interpolation: Interpolation,
    /// Of a matrix, or an array of them. A column-major matrix takes a signature row for each column.
    pub order: MatrixOrder,
    pub precise: bool,
    pub normalization: Normalization,
    /// Whether it is a whole parameter, rather than a field or the result.
    pub is_parameter: bool,
    /// The geometry shader's stream.
    pub stream: u8,
    pub vulkan: VulkanPlacement,
}

impl StageVariable {
    /// A variable with no semantic and no modifiers.
    pub fn at(point: SignaturePoint) -> StageVariable {
        StageVariable {
            semantic: String::new(),
            index: 0,
            row_indices: Vec::new(),
            system_value: None,
            point,
            outer_length: None,
            interpolation: Interpolation::default(),
            order: MatrixOrder::default(),
            precise: false,
            normalization: Normalization::None,
            is_parameter: false,
            stream: 0,
            vulkan: VulkanPlacement::default(),
        }
    }

    /// A system value of one row.
    pub fn system(point: SignaturePoint, value: SystemValue, index: u32) -> StageVariable {
        let (semantic, system_value) = (value.name().to_owned(), Some(value));
        StageVariable { semantic, index, row_indices: vec![index], system_value, ..StageVariable::at(point) }
    }

    /// How Direct3D treats the variable.
    pub fn interpretation(&self) -> Interpretation {
        self.point.interpretation(self.system_value)
    }

    /// The type of one vertex's, control point's or primitive's value, given the global's.
    pub fn inner_type(&self, types: &Types, global_type: Type) -> Type {
        if self.outer_length.is_some() { types.element(global_type, 0) } else { global_type }
    }
}

/// What the modifiers say. Integers, `bool`s and doubles are flat only if they are declared so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interpolation {
    pub kind: InterpolationKind,
    pub sampling: Sampling,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum InterpolationKind {
    #[default]
    Unspecified,
    Linear,
    NoPerspective,
    /// `nointerpolation`.
    Flat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sampling {
    #[default]
    Center,
    Centroid,
    Sample,
}

#[derive(Clone, Debug, Default)]
pub struct VulkanPlacement {
    /// `vk::location`.
    pub location: Option<u32>,
    /// `vk::index`.
    pub index: Option<u32>,
    /// `vk::builtin`, as written.
    pub builtin: Option<String>,
    /// The number in `vk::ext_builtin_input` or `vk::ext_builtin_output`.
    pub builtin_number: Option<u32>,
    pub decorations: Vec<Decoration>,
}
