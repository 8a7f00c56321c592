//! One run of the optimiser and the back end for all jobs whose reachable code is the same.

use std::hash::{BuildHasher, Hash, RandomState};

use hilsa_base::Reported;
use hilsa_ir::Module;
use hilsa_syntax::Directives;
use siphasher::sip128::{Hasher128, SipHasher13};

use super::store::Store;
use crate::Output;
use crate::options::Product;
use crate::pipeline::Session;

const SETS: usize = 512;

pub(super) struct Outputs {
    /// Each with the second half of its key.
    store: Store<(u64, Output)>,
    /// A key is a hash of 128 bits with a secret seed, so no source can be written to collide with another.
    hasher: SipHasher13,
}

impl Outputs {
    pub fn new(limit: usize) -> Outputs {
        let seed = || RandomState::new().hash_one(());
        Outputs { store: Store::new(SETS, limit), hasher: SipHasher13::new_with_keys(seed(), seed()) }
    }

    /// Does what [`Session::generate`] does. A run that reports anything is not shared, since its places are its own.
    pub fn generate(&self, session: &mut Session, module: Module) -> Result<Output, Reported> {
        let Some((key, check)) = self.key(session, &module) else { return session.generate(module) };
        if let Some(entry) = self.store.get(key).find(|entry| entry.value.0 == check) {
            entry.mark_used();
            return Ok(entry.value.1.clone());
        }
        let reported = session.diagnostics.as_slice().len();
        let output = session.generate(module)?;
        if session.diagnostics.as_slice().len() == reported {
            self.store.insert(key, (check, output.clone()), size(&output));
        }
        Ok(output)
    }

    /// `None` if the output holds the job's own text, as debug information does.
    fn key(&self, session: &Session, module: &Module) -> Option<(u64, u64)> {
        let (
            mut options,
            Directives { root_signature, binding_table, warnings: _, included: _, halted: _, sightings: _ },
        ) = (session.options.clone(), &session.directives);
        let has_debug_info = options.config.debug_info || options.config.spirv.debug.is_some();
        if has_debug_info || options.product != Product::Shader || session.diagnostics.check().is_err() {
            return None;
        }
        (options.config.defines, options.config.include_directories) = Default::default();
        let texts = [root_signature, binding_table].map(|text| text.as_ref().map(|(text, _)| text));
        let mut hasher = self.hasher;
        (module.fingerprint(), options, texts, session.looks_for_divergence()).hash(&mut hasher);
        Some(hasher.finish128().as_u64())
    }
}

fn size(output: &Output) -> usize {
    let parts = [&output.object, &output.reflection_data, &output.root_signature].map(Vec::len);
    // The description of an interface is taken to be as large as the object.
    let reflection = output.reflection.as_ref().map_or(0, |_| output.object.len());
    size_of::<Output>() + parts.iter().sum::<usize>() + output.listing.len() + reflection
}
