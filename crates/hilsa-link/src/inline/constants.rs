//! The constants that local variables hold. An entry point passes its constants in a struct, and the code that they
//! rule out is most cheaply removed by never copying it.
//!
//! Blocks are copied in reverse postorder, so outside loops every store that can reach a load has been seen. If all of
//! those wrote one constant, the load gives that, or else reads what was never written.

use hilsa_dxil_format::llvm::Value;
use rustc_hash::FxHashMap;

/// The variables whose every store is known, with what was stored at each offset. `None` is no one constant.
#[derive(Default)]
pub struct Constants(FxHashMap<Value, FxHashMap<u64, Option<Value>>>);

impl Constants {
    pub fn declare(&mut self, variable: Value) {
        self.0.insert(variable, FxHashMap::default());
    }

    /// For a variable whose address is passed on, or that is written at an offset that varies.
    pub fn forget(&mut self, variable: Value) {
        self.0.remove(&variable);
    }

    pub fn store(&mut self, variable: Value, offset: u64, value: Value) {
        if let Some(contents) = self.0.get_mut(&variable) {
            contents
                .entry(offset)
                .or_insert(Some(value))
                .take_if(|held| *held != value || !matches!(held, Value::Constant(_)));
        }
    }

    pub fn load(&self, variable: Value, offset: u64) -> Option<Value> {
        *self.0.get(&variable)?.get(&offset)?
    }
}
