//! `ISG1`, `OSG1` and `PSG1`: a record for each row of each element, by which the runtime links stages.

use hilsa_base::config::Validator;
use hilsa_ir::interface::{Domain, EntryPoint, SystemValue};
use hilsa_ir::{Normalization, Scalar};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::bytes::{Bytes, from_words};
use crate::signature::{Element, Signature};

const HEADER_BYTES: u32 = 8;
const RECORD_BYTES: u32 = 32;

#[derive(Clone, Copy)]
pub(super) enum Direction {
    In,
    Out,
}

pub(super) fn write(signature: &Signature, direction: Direction, entry: &EntryPoint, validator: Validator) -> Vec<u8> {
    let count: u32 = signature.elements.iter().map(Element::rows).sum();
    let mut strings = Vec::new();
    let mut offsets = IndexMap::with_hasher(FxBuildHasher);
    let mut records = Vec::with_capacity(count as usize);
    for element in &signature.elements {
        let name = if validator >= Validator::V1_7 || element.system_value.is_some() {
            *offsets.entry(element.name).or_insert_with(|| strings.string(element.name))
        } else {
            strings.string(element.name)
        };
        let name = HEADER_BYTES + count * RECORD_BYTES + name;
        let column = element.start.map_or(0, |start| start.column);
        let (declared, used) = (((1 << element.columns) - 1) << column, u32::from(element.usage.used) << column);
        let always_read_or_never_written = match (direction, validator) {
            (Direction::In, Validator::V1_4) => 0,
            (Direction::Out, Validator::V1_4) => !declared & 0xff,
            (Direction::In, _) => used,
            (Direction::Out, _) => !used & 0xf,
        };
        let masks = declared | always_read_or_never_written << 8;
        for (row, &index) in (0..).zip(element.indices) {
            let register = element.start.map_or(u32::MAX, |start| start.row + row);
            let meaning = element.system_value.map_or(0, |value| system_value_number(value, entry.domain, row));
            let (ty, precision) = (component_number(element, validator), precision_number(element));
            records.push([element.stream.into(), name, index, meaning, ty, register, masks, precision]);
        }
    }
    partition(&mut records);
    records.sort_by_key(order);
    let mut bytes = from_words([count, HEADER_BYTES].into_iter().chain(records.into_iter().flatten()));
    bytes.extend(strings);
    if validator >= Validator::V1_7 {
        bytes.align();
    }
    bytes
}

type Record = [u32; 8];

fn order(&[stream, name, _, _, _, register, ..]: &Record) -> (u32, u32, u32) {
    (stream, register, name)
}

/// Rows that share a register and a name tie, and the validator expects them as its unstable sort leaves them. That
/// is a quicksort on the median of three, down to runs that it finishes stably. This is the quicksort.
fn partition(records: &mut [Record]) {
    const LONGEST_RUN: usize = 16;
    if records.len() <= LONGEST_RUN {
        return;
    }
    let places = [1, records.len() / 2, records.len() - 1];
    let [a, b, c] = places.map(|place| order(&records[place]));
    let median = match (a < b, b < c, a < c) {
        (true, true, _) | (false, false, false) => 1,
        (true, false, true) | (false, true, false) => 2,
        _ => 0,
    };
    records.swap(0, places[median]);
    let pivot = order(&records[0]);
    let (mut low, mut high) = (1, records.len());
    loop {
        low += records[low..].iter().take_while(|record| order(record) < pivot).count();
        high -= 1 + records[..high].iter().rev().take_while(|record| pivot < order(record)).count();
        if low >= high {
            break;
        }
        records.swap(low, high);
        low += 1;
    }
    let (before, after) = records.split_at_mut(low);
    partition(before);
    partition(after);
}

/// `D3D_NAME`.
fn system_value_number(value: SystemValue, domain: Option<Domain>, row: u32) -> u32 {
    use SystemValue::*;
    match (value, domain) {
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewportArrayIndex, _) => 5,
        (VertexId, _) => 6,
        (PrimitiveId, _) => 7,
        (InstanceId, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, Some(Domain::Quad)) => 11,
        (InsideTessFactor, Some(Domain::Quad)) => 12,
        (TessFactor, Some(Domain::Triangle)) => 13,
        (InsideTessFactor, Some(Domain::Triangle)) => 14,
        // An isoline's density, then its detail.
        (TessFactor, Some(Domain::Isoline)) if row == 0 => 16,
        (TessFactor, Some(Domain::Isoline)) => 15,
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
        (InnerCoverage, _) => 70,
        _ => 0,
    }
}

/// `D3D_REGISTER_COMPONENT_TYPE`.
pub(super) fn component_number(element: &Element, validator: Validator) -> u32 {
    match element.scalar {
        _ if element.normalization != Normalization::None => 0,
        Scalar::Bool if validator == Validator::V1_4 => 0,
        Scalar::Bool | Scalar::U32 => 1,
        Scalar::I32 => 2,
        Scalar::F32 => 3,
        Scalar::U16 | Scalar::MinU16 => 4,
        Scalar::I16 | Scalar::MinI16 => 5,
        Scalar::F16 | Scalar::MinF16 => 6,
        Scalar::U64 => 7,
        Scalar::I64 => 8,
        Scalar::F64 => 9,
    }
}

/// `D3D_MIN_PRECISION`.
fn precision_number(element: &Element) -> u32 {
    match element.scalar {
        Scalar::MinF16 if element.normalization == Normalization::None => 1,
        Scalar::MinI16 => 4,
        Scalar::MinU16 => 5,
        _ => 0,
    }
}
