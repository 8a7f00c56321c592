//! What the flags have said so far, and the rules between flags.

use hilsa_base::config::{Denormals, HlslVersion, Target};
use hilsa_base::{Config, Profile, ShaderModel};

use super::{Command, Job};
use crate::options::{Options, Product, WarningFlags};

#[derive(Default)]
pub struct Draft {
    pub config: Config,
    pub warnings: WarningFlags,
    pub profile: Option<Profile>,
    pub product: Option<Product>,
    pub payload_qualifiers: Option<bool>,
    pub inputs: Vec<String>,
    pub output: Option<String>,
    /// What `--help` or `--version` prints.
    pub reply: Option<String>,
}

impl Draft {
    pub fn into_command(mut self) -> Result<Command, String> {
        if let Some(text) = self.reply {
            return Ok(Command::Print(text));
        }
        let input = match &mut self.inputs[..] {
            [] => return Err("no input file; '--help' shows the usage".to_owned()),
            [input] => std::mem::take(input),
            [first, second, ..] => return Err(format!("more than one input file: '{first}' and '{second}'")),
        };
        let is_text = matches!(self.product, Some(Product::Preprocessed | Product::Ir(_)));
        let output = self.output.take().or_else(|| is_text.then(|| "-".to_owned()));
        Ok(Command::Compile(Box::new(Job { input, output, options: self.settle()? })))
    }

    pub fn into_options(self) -> Result<Options, String> {
        match self.inputs.first().or(self.output.as_ref()) {
            Some(file) => Err(format!("options name no files, but found '{file}'")),
            None if self.reply.is_some() => Err("'--help' and '--version' are not options of a compile".to_owned()),
            None => self.settle(),
        }
    }

    fn settle(self) -> Result<Options, String> {
        let Draft { mut config, warnings, profile, product, payload_qualifiers, .. } = self;
        let product = product.unwrap_or(Product::Shader);
        match (profile, product) {
            (Some(profile), _) => config.profile = profile,
            (None, Product::RootSignature) => {
                config.dxil.root_signature_macro.get_or_insert_with(|| config.entry.clone());
            }
            (None, Product::Preprocessed) => {}
            (None, _) => return Err("no profile; give one with '-T', such as '-T ps_6_0'".to_owned()),
        }
        config.payload_qualifiers = payload_qualifiers.unwrap_or(config.profile.model >= ShaderModel(7));
        match conflicts(&config, product).into_iter().find(|conflict| conflict.0) {
            Some((_, reason)) => Err(reason.to_owned()),
            None => Ok(Options { config, product, warnings }),
        }
    }
}

fn conflicts(config: &Config, product: Product) -> [(bool, &'static str); 8] {
    let is_before = |minor| config.profile.model < ShaderModel(minor) && product != Product::Preprocessed;
    let spirv = &config.spirv;
    [
        (config.native_16bit_types && is_before(2), "'-enable-16bit-types' needs shader model 6.2 or later"),
        (
            config.native_16bit_types && config.version < HlslVersion::V2018,
            "'-enable-16bit-types' needs HLSL 2018 or later",
        ),
        (config.dxil.denormals != Denormals::Any && is_before(2), "'-denorm' needs shader model 6.2 or later"),
        (config.payload_qualifiers && is_before(6), "'-enable-payload-qualifiers' needs shader model 6.6 or later"),
        (config.backward_compatible && config.strict, "'-Gec' and '-Ges' cannot be used together"),
        (config.backward_compatible && config.version > HlslVersion::V2016, "'-Gec' needs '-HV 2016'"),
        (product == Product::RootSignature && config.target == Target::Spirv, "Vulkan has no root signatures"),
        (
            !spirv.register_bindings.is_empty() && !spirv.shifts.is_empty(),
            "'-fvk-bind-register' cannot be used with the '-fvk-…-shift' flags",
        ),
    ]
}
