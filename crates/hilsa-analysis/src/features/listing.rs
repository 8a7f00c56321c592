//! The unit's DXIL or SPIR-V as text, to show beside the source.

use crate::Document;

impl Document<'_> {
    /// Fails with the errors, as the command prints them.
    pub fn listing(&mut self) -> Result<String, String> {
        let check = self.check();
        let output = check.compiled().as_ref().map_err(ToString::to_string)?;
        hilsa::disassemble(&output.object).map_err(|error| error.to_string())
    }
}
