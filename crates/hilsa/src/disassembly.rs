//! Objects as text.

use std::fmt;

/// Lists a DXIL container, a shader's PDB or a SPIR-V module, whichever compiler wrote it, as `-Fc` does.
///
/// ```
/// let source = "float4 main() : SV_Target { return 1; }".into();
/// let output = hilsa::compile("a.hlsl", &source, &hilsa::Options::parse(["-Tps_6_0"])?, &mut hilsa::NoIncludes)?;
/// assert!(hilsa::disassemble(&output.object)?.contains("define void @main()"));
/// assert!(hilsa::disassemble(&output.object[..100]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn disassemble(object: &[u8]) -> Result<String, DisassemblyError> {
    hilsa_inspect::listing(object).or_else(|| hilsa_spirv::listing(object)).ok_or(DisassemblyError)
}

/// The bytes are not an object with code in it, or they are damaged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DisassemblyError;

impl fmt::Display for DisassemblyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this is not a whole DXIL shader, PDB or SPIR-V module")
    }
}

impl std::error::Error for DisassemblyError {}
