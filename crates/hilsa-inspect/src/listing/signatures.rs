//! The tables of a shader's inputs and outputs, from the container's signature parts.

use std::ffi::CStr;
use std::fmt::{self, Write};

use super::{nth, table};
use crate::container::{Parts, word};

const COLUMNS: [(&str, usize); 7] =
    [("Name", 20), ("Index", 5), ("Mask", 6), ("Register", 8), ("SysValue", 8), ("Format", 7), ("Used", 6)];

const FORMATS: &str = "unknown uint int float uint16 int16 fp16 uint64 int64 double";

/// `stage` is the prefix of the profile.
pub(super) fn write(out: &mut dyn Write, parts: &Parts, stage: &str) -> fmt::Result {
    let others = if stage == "ms" { "Primitive" } else { "Patch Constant" };
    for (kind, title, is_input) in
        [(b"ISG1", "Input", true), (b"OSG1", "Output", false), (b"PSG1", others, stage == "ds")]
    {
        if let Some(part) = parts.find(*kind) {
            let rows = rows(part, is_input).ok_or(fmt::Error)?;
            table(out, &format!("{title} signature"), COLUMNS, rows.into_iter())?;
        }
    }
    Ok(())
}

fn rows(part: &[u8], is_input: bool) -> Option<Vec<[String; 7]>> {
    let records = part.get(word(part, 4)? as usize..)?.as_chunks::<32>().0.get(..word(part, 0)? as usize)?;
    let has_streams = records.iter().any(|record| word(record, 0) != Some(0));
    let row = |record: &[u8; 32]| {
        let [stream, name, index, system_value, component, register, masks] =
            std::array::from_fn(|field| word(record, 4 * field).unwrap_or(0));
        let name = CStr::from_bytes_until_nul(part.get(name as usize..)?).ok()?.to_string_lossy();
        // An output records the components that it never writes.
        let used = if is_input { masks >> 8 } else { !masks >> 8 };
        let (value, special_register) = system_value_names(system_value);
        let [mask, register, used] = match register {
            u32::MAX => ["N/A", special_register, if used & 0xf != 0 { "YES" } else { "NO" }].map(str::to_owned),
            _ => [letters(masks), register.to_string(), letters(used)],
        };
        let name = if has_streams { format!("m{stream}:{name}") } else { name.into_owned() };
        Some([name, index.to_string(), mask, register, value.to_owned(), nth(FORMATS, component).to_owned(), used])
    };
    records.iter().map(row).collect()
}

fn letters(mask: u32) -> String {
    "xyzw".chars().enumerate().map(|(index, letter)| if mask >> index & 1 != 0 { letter } else { ' ' }).collect()
}

/// The short name of a system value, and that of its register where it has no numbered one.
fn system_value_names(value: u32) -> (&'static str, &'static str) {
    const FIRST: &str = "NONE POS CLIPDST CULLDST RTINDEX VPINDEX VERTID PRIMID INSTID FFACE SAMPLE QUADEDGE QUADINT \
                         TRIEDGE TRIINT LINEDET LINEDEN";
    match value {
        7 => ("PRIMID", "primID"),
        23 => ("BARYCEN", "special"),
        24 => ("SHDINGRATE", "special"),
        25 => ("CULLPRIM", "special"),
        64 => ("TARGET", "special"),
        65 => ("DEPTH", "oDepth"),
        66 => ("COVERAGE", "oMask"),
        67 => ("DEPTHGE", "oDepthGE"),
        68 => ("DEPTHLE", "oDepthLE"),
        69 => ("STENCILREF", "oStencilRef"),
        70 => ("INNERCOV", "special"),
        _ => (nth(FIRST, value), "special"),
    }
}
