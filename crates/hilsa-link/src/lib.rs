//! Internal to hilsa: joins DXIL libraries, from any compiler, into a shader or a library.
//!
//! ```text
//! libraries ─ symbols ─► roots ─ inline ─► bodies ─ simplify, sweep ─► assemble ─► describe ─► check ─► container
//! ```
//!
//! It works on LLVM modules, since DXIL's control flow has lost the structure that hilsa's IR needs. A library is not
//! trusted: code that makes no sense is an error, and all work draws on one [budget](draft::Budget).

mod annotations;
mod assemble;
mod check;
mod describe;
mod draft;
mod flow;
mod fold;
mod import;
mod inline;
mod joined;
mod library;
mod reflection;
mod resources;
mod shape;
mod simplify;
mod sweep;
mod symbols;

use hilsa_base::config::Validator;
use hilsa_base::{Config, Diagnostics, Error, Reported, Span, Stage, error};
use hilsa_dxil::Sidecars;
use hilsa_dxil::finishing::{Bitcode, Program, Requirements, shader_container, state_requirements};
use hilsa_dxil_format::llvm::{Body, Module};

use self::draft::Budget;
use self::joined::Joined;
pub use self::library::Library;
use self::symbols::{Root, Symbols};

/// Each round can make indices and conditions constant for the next.
const MOST_ROUNDS: usize = 8;

/// Gives the container, and what may be kept apart from it.
pub fn link(
    libraries: &[&Library],
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Result<(Vec<u8>, Sidecars), Reported> {
    let symbols = Symbols::resolve(libraries, config, diagnostics)?;
    let mut code = Module::new(symbols.has_native_16bit_types);
    let (mut joined, mut budget) = (Joined::new(libraries, &symbols, config), Budget::default());
    let mut bodies = Vec::new();
    for root in &symbols.roots {
        let body = optimized_body(root, &mut joined, &mut code, &mut budget);
        bodies.push(body.map_err(|fault| diagnostics.error(Span::NONE, fault))?);
    }
    let resources = assemble::assemble(bodies, &mut joined, &mut code, diagnostics)?;
    let records: Vec<_> = resources.iter().map(|resource| resource.record).collect();
    let entries = describe::entries(&joined, &code);
    describe::write(&joined, &records, &entries, &mut code);
    let mut report = |fault| diagnostics.error(Span::NONE, fault);
    describe::annotate_payloads(&mut joined, &mut code).map_err(&mut report)?;
    let mut reflection = reflection::module(&joined, &resources, &entries, &code).map_err(&mut report)?;
    let subobjects = symbols::subobjects(libraries, config).map_err(&mut report)?;
    let sole_entry = entries.first().filter(|_| config.profile.stage != Stage::Library);
    let root_signature = sole_entry.map_or(Ok(None), |it| describe::root_signature(config, it)).map_err(&mut report)?;
    let root_signature = root_signature.as_ref();

    let mut requirements = Requirements::new(&code, config);
    check::check(&code, &requirements, &records, root_signature, config, diagnostics)?;
    if config.dxil.validator < Validator::V1_8 {
        requirements = Requirements::for_older_validator(&code, config, &subobjects);
    }
    let tables = sole_entry.map(|entry| describe::view_id_state(entry, requirements.flags)).unwrap_or_default();
    for module in [&mut code, &mut reflection] {
        state_requirements(module, config, requirements.flags, &tables);
    }
    // A build that asks for a PDB gets one, with the code and its reflection but no lines.
    let code_bits = code.to_bitcode();
    let debug = config.debug_info.then(|| code_bits.clone());
    let bitcode = Bitcode { code: code_bits, reflection: reflection.to_bitcode(), debug };
    let program = Program { config, code: &code, requirements: &requirements, root_signature, subobjects: &subobjects };
    Ok(shader_container(&program, &bitcode))
}

/// A function of the output, with all that it calls inlined.
fn optimized_body(root: &Root, joined: &mut Joined, code: &mut Module, budget: &mut Budget) -> Result<Body, Error> {
    let ty = joined.function_type(code, root.symbol);
    let mut body = inline::run(root, draft::Draft::new(code, ty, budget), joined)?;
    for _ in 0..MOST_ROUNDS {
        let before = body.instructions().len();
        let owns_statics = joined.config.profile.stage != Stage::Library;
        let simpler = simplify::run(&body, draft::Draft::new(code, ty, budget), owns_statics)?;
        body = sweep::run(&simpler, code);
        if body.instructions().len() == before {
            break;
        }
    }
    if flow::Graph::new(&body).can_end(&body) { Ok(body) } else { Err(error::dxil_endless_loop()) }
}
