//! The parameters of a signature: one for each row of each element.

use std::ffi::CString;

use hilsa_inspect::bitcode::Node;

use super::c_string;
use crate::abi::Text;

/// `D3D12_SIGNATURE_PARAMETER_DESC`, without its name.
#[derive(Clone, Copy)]
#[repr(C)]
struct Row {
    semantic_index: u32,
    register: u32,
    system_value: u32,
    component: u32,
    mask: u8,
    /// The components that an input reads, or that an output never writes.
    usage_mask: u8,
    stream: u32,
    min_precision: u32,
}

#[repr(C)]
pub struct ParameterDescription<'a>(Text<'a>, Row);

pub struct Parameter(CString, Row);

impl Parameter {
    pub fn describe(&self) -> ParameterDescription<'_> {
        ParameterDescription(Text::of(&self.0), self.1)
    }
}

/// `domain` is the tessellator's, which tells the kinds of factor apart.
pub fn read(elements: Node, is_input: bool, domain: u32) -> Vec<Parameter> {
    const STREAM: u32 = 0;
    const USED_COMPONENTS: u32 = 3;
    let mut parameters = Vec::new();
    for element in elements.items() {
        let [component, semantic, columns, first_row, first_column] =
            [2, 3, 7, 8, 9].map(|field| element.at(field).number());
        let (name, extra) = (element.at(1).text(), element.at(10));
        let name = c_string(&if semantic == 0 { name.to_owned() } else { name.to_ascii_uppercase() });
        let shift = if first_row == u32::MAX { 0 } else { first_column.min(3) };
        let used = extra.tagged(USED_COMPONENTS).number() << shift;
        let (component, min_precision) = register_type(component);
        let first = Row {
            semantic_index: 0,
            register: first_row,
            system_value: system_value(semantic, domain),
            component,
            mask: (((1 << columns.min(4)) - 1) << shift) as u8,
            usage_mask: if is_input { used } else { !used & 0xf } as u8,
            stream: extra.tagged(STREAM).number(),
            min_precision,
        };
        parameters.extend((0..).zip(element.at(4).items()).map(|(row, index)| {
            let row = Row { semantic_index: index.number(), register: first_row.wrapping_add(row), ..first };
            Parameter(name.clone(), row)
        }));
    }
    parameters
}

/// The `D3D_REGISTER_COMPONENT_TYPE` and `D3D_MIN_PRECISION` of one of DXIL's component types.
fn register_type(component: u32) -> (u32, u32) {
    const UNSIGNED: u32 = 1;
    const SIGNED: u32 = 2;
    const FLOAT: u32 = 3;
    match component {
        1 | 5 => (UNSIGNED, 0),
        2 => (SIGNED, 4),
        3 => (UNSIGNED, 5),
        4 => (SIGNED, 0),
        8 => (FLOAT, 1),
        9 => (FLOAT, 0),
        _ => (0, 0),
    }
}

/// The `D3D_NAME` of one of DXIL's kinds of semantic.
fn system_value(semantic: u32, domain: u32) -> u32 {
    const EDGE_FACTOR: u32 = 25;
    const INSIDE_FACTOR: u32 = 26;
    const NAMES: [u32; 31] =
        [0, 6, 8, 1, 4, 5, 2, 3, 0, 0, 7, 0, 10, 9, 66, 70, 64, 65, 68, 67, 69, 0, 0, 0, 0, 0, 0, 0, 23, 24, 25];
    let by_domain = |names: [u32; 4]| names.get(domain as usize).copied();
    let name = match semantic {
        EDGE_FACTOR => by_domain([0, 15, 13, 11]),
        INSIDE_FACTOR => by_domain([0, 0, 14, 12]),
        _ => NAMES.get(semantic as usize).copied(),
    };
    name.unwrap_or(0)
}
