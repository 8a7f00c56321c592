//! From the final IR to a signed container.

use cranelift_entity::SecondaryMap;
use hilsa_base::config::Validator;
use hilsa_base::root_signature::RootSignature;
use hilsa_base::{Config, Diagnostics, Reported, ShaderModel, SourceMap, Stage};
use hilsa_dxil_format::metadata::Counts;
use hilsa_ir::Module;
use rustc_hash::FxHashMap;

use crate::dependence::Dependence;
use crate::metadata::{self, Description};
use crate::parts::{Bitcode, Program, Sidecars};
use crate::requirements::Requirements;
use crate::resources::Resources;
use crate::resources::symbols::{self, SymbolKind};
use crate::signature::Signatures;
use crate::usage::Usage;
use crate::{Interface, Shader, codegen, debug, llvm, parts, rules};

/// Gives the container, and what may be kept apart from it. `root_signatures` has that of each entry point.
pub fn emit(
    module: &Module,
    config: &Config,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
    root_signatures: &[Option<RootSignature>],
) -> Result<(Vec<u8>, Sidecars), Reported> {
    let mut code = llvm::Module::new(config.native_16bit_types);
    let shader = Shader::translate(module, config, root_signatures, &mut code, diagnostics)?;
    let (flags, view_id_state) = (shader.requirements.flags, metadata::view_id_state(&shader));
    metadata::state_requirements(&mut code, config, flags, &view_id_state);
    let reflection = shader.reflection(&code, &view_id_state).to_bitcode();
    let mut bitcode = Bitcode { code: code.to_bitcode(), reflection, debug: None };
    if config.debug_info {
        Description { has_resource_names: true, ..shader.description() }.write(&mut code);
        metadata::state_requirements(&mut code, config, flags, &view_id_state);
        debug::describe(&shader, sources, &mut code);
        bitcode.debug = Some(code.to_bitcode());
    }
    let root_signature = root_signatures.first().and_then(Option::as_ref);
    let (requirements, subobjects) = (&shader.requirements, &module.subobjects);
    Ok(parts::shader_container(&Program { config, code: &code, requirements, root_signature, subobjects }, &bitcode))
}

impl<'m> Shader<'m> {
    fn translate(
        module: &'m Module,
        config: &'m Config,
        root_signatures: &'m [Option<RootSignature>],
        code: &mut llvm::Module,
        diagnostics: &mut Diagnostics,
    ) -> Result<Shader<'m>, Reported> {
        let (context, stage) = (&module.context, config.profile.stage);
        let usage = Usage::new(module);
        let resources = Resources::new(context, config, &usage, diagnostics);
        let signatures = Signatures::new(module, config, &usage, diagnostics);
        if let Some(Some(signature)) = root_signatures.first().filter(|_| stage != Stage::Library) {
            resources.check_against(context, signature, stage, diagnostics);
        }
        diagnostics.check()?;

        let kind = match stage {
            Stage::Library if config.profile.model >= ShaderModel(6) => SymbolKind::Handle,
            Stage::Library => SymbolKind::Global,
            _ => SymbolKind::Placeholder,
        };
        let (symbols, _) = symbols::declare(context, &resources, kind, code);
        let interface = Interface { usage, resources, signatures, symbols };
        let translation = codegen::translate(module, config, &interface, code, diagnostics);
        diagnostics.check()?;

        if stage == Stage::Library && config.payload_qualifiers {
            metadata::annotate_payloads(context, &translation.structs, code);
        }
        let (functions, notes, (requirements, dependence)) =
            (translation.functions, translation.notes, Default::default());
        let mut shader =
            Shader { module, config, root_signatures, interface, functions, notes, requirements, dependence };
        shader.description().write(code);
        shader.requirements = Requirements::new(code, config);
        rules::check(&shader, code, diagnostics);
        diagnostics.check()?;
        if config.dxil.validator < Validator::V1_8 {
            shader.requirements = Requirements::for_older_validator(code, config, &module.subobjects);
            rules::check_needs(&shader, code, diagnostics);
            diagnostics.check()?;
        }
        if let Some((entry, signatures)) = shader.sole_entry_point() {
            shader.dependence = Dependence::new(module, entry, signatures);
        }
        Ok(shader)
    }

    fn description(&self) -> Description<'_> {
        let (symbols, functions, validator) = (&self.interface.symbols, &self.functions, self.config.dxil.validator);
        // As in DXC, a library keeps its resources' names, since it is linked by them, and so does an older shader.
        let has_resource_names = self.config.profile.stage == Stage::Library || validator < Validator::V1_5;
        Description { shader: self, symbols, functions, has_resource_names, validator }
    }

    /// A module with no code, whose metadata also describes the fields of buffers.
    fn reflection(&self, code: &llvm::Module, view_id_state: &[u32]) -> llvm::Module {
        let mut module = llvm::Module::new(self.config.native_16bit_types);
        let resources = &self.interface.resources;
        let (symbols, structs) =
            symbols::declare(&self.module.context, resources, SymbolKind::Placeholder, &mut module);
        let ty = module.function_type(llvm::Type::VOID, []);
        let (mut functions, mut by_name) = (SecondaryMap::new(), FxHashMap::default());
        for &id in &self.interface.usage.functions {
            let name = &code.functions[self.translated(id)].name;
            let declare = || module.declare_function(name.to_owned(), ty, llvm::AttributeList::default());
            let declared = *by_name.entry(name).or_insert_with(declare);
            functions[id] = Some(llvm::Value::Function(declared));
        }
        // No validator reads this module, and reflection relies on what 1.8 allows.
        let (symbols, functions, validator) = (&symbols, &functions, self.config.dxil.validator.max(Validator::V1_8));
        Description { shader: self, symbols, functions, has_resource_names: true, validator }.write(&mut module);
        metadata::state_requirements(&mut module, self.config, self.requirements.flags, view_id_state);
        metadata::annotate_buffers(self, &structs, &mut module);
        Counts::of(code).write(&mut module);
        module
    }
}
