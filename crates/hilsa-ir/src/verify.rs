//! V.
pub fn verify(_: &crate::Module) -> Result<(), String> {
    Ok(())
}
