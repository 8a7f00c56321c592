//! The back ends. Only this crate knows which there are; the stages that they share see only their rules.

use hilsa_base::root_signature::RootSignature;
use hilsa_base::target::TargetRules;
use hilsa_base::{Config, Diagnostics, Reported, SourceMap, Span, Stage, error};
use hilsa_dxil::Sidecars;
use hilsa_dxil_format::container::{self, PRIVATE_DATA, Parts};
use hilsa_ir::Module;
use hilsa_ir::interface::Placements;
use hilsa_syntax::{Directives, root_signature};

use crate::{Output, binding_table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum BackEnd {
    #[default]
    Dxil,
    Spirv,
}

impl BackEnd {
    pub fn rules(self) -> TargetRules {
        match self {
            BackEnd::Dxil => hilsa_dxil::RULES,
            BackEnd::Spirv => hilsa_spirv::RULES,
        }
    }

    /// Gives resources the registers of the binding table. The macro's table overrides the file's.
    pub fn bind(self, module: &mut Module, config: &Config, directives: &Directives, diagnostics: &mut Diagnostics) {
        match (self, &config.dxil.binding_table_macro, &directives.binding_table) {
            (BackEnd::Spirv, ..) => {}
            (_, None, _) => binding_table::apply(&config.dxil.binding_table, &mut module.context),
            (_, Some(name), None) => _ = diagnostics.error(Span::NONE, error::binding_table_macro_undefined(name)),
            (.., Some((text, span))) => match binding_table::parse(text) {
                Ok(table) => binding_table::apply(&table, &mut module.context),
                Err(error) => _ = diagnostics.error(*span, error),
            },
        }
    }

    pub fn legalize(self) -> fn(&mut Module, &Config, &mut Diagnostics) {
        match self {
            BackEnd::Dxil => hilsa_dxil::legalize,
            BackEnd::Spirv => hilsa_spirv::legalize,
        }
    }

    pub fn placements(self, module: &Module, config: &Config, sources: &SourceMap) -> Placements {
        match self {
            BackEnd::Dxil => hilsa_dxil::placements(module, config),
            BackEnd::Spirv => hilsa_spirv::placements(module, config, sources),
        }
    }

    pub fn emit(
        self,
        module: &Module,
        config: &Config,
        sources: &SourceMap,
        directives: &Directives,
        diagnostics: &mut Diagnostics,
    ) -> Result<Output, Reported> {
        match self {
            BackEnd::Dxil => {
                let root_signatures = root_signatures(module, directives, config, diagnostics)?;
                Ok(dxil_output(hilsa_dxil::emit(module, config, sources, diagnostics, &root_signatures)?, config))
            }
            BackEnd::Spirv => {
                let object = hilsa_spirv::emit(module, config, sources, diagnostics);
                diagnostics.check().map(|()| Output::of(object))
            }
        }
    }
}

/// `-setprivate` and `-Qpdb_in_private`.
pub(crate) fn with_private_data(mut output: Output, config: &Config) -> Output {
    let pdb = Some(&output.pdb).filter(|pdb| config.dxil.pdb_is_private_data && !pdb.is_empty());
    if let Some(data) = config.dxil.private_data.as_ref().or(pdb) {
        let mut parts = Parts::read(&output.object).expect("the back end made a container");
        parts.add(PRIVATE_DATA, data);
        output.object = parts.to_container();
    }
    output
}

pub(crate) fn dxil_output((container, sidecars): (Vec<u8>, Sidecars), config: &Config) -> Output {
    let Sidecars { reflection: reflection_data, root_signature, hash, pdb, pdb_name } = sidecars;
    with_private_data(Output { reflection_data, root_signature, hash, pdb, pdb_name, ..Output::of(container) }, config)
}

/// That of each entry point. In a shader, `-setrootsignature` overrides `-rootsig-define`, which overrides the attribute.
pub(crate) fn root_signatures(
    module: &Module,
    directives: &Directives,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Option<RootSignature>>, Reported> {
    let is_shader = config.profile.stage != Stage::Library;
    if let Some(given) = config.dxil.root_signature.as_ref().filter(|_| is_shader) {
        return Ok(vec![container::root_signature::read(given)]);
    }
    if config.dxil.root_signature_macro.is_some() {
        let defined = defined_root_signature(directives, config, diagnostics)?;
        if is_shader {
            return Ok(vec![Some(defined)]);
        }
    }
    let attributes = module.entry_points.iter().map(|entry| entry.root_signature.as_ref());
    let parsed = attributes
        .map(|written| written.and_then(|it| parse_root_signature(&it.text, it.span, config, diagnostics).ok()))
        .collect();
    diagnostics.check().map(|()| parsed)
}

pub(crate) fn defined_root_signature(
    directives: &Directives,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Result<RootSignature, Reported> {
    let Some((text, span)) = &directives.root_signature else {
        let name = config.dxil.root_signature_macro.as_deref().unwrap_or_default();
        return Err(diagnostics.error(Span::NONE, error::root_signature_macro_undefined(name)));
    };
    parse_root_signature(text, *span, config, diagnostics)
}

fn parse_root_signature(
    text: &str,
    span: Span,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Result<RootSignature, Reported> {
    root_signature::parse(text, span, config.dxil.root_signature_version, diagnostics).ok_or(Reported)
}
