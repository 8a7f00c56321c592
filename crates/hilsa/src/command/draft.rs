//! The settings that the flags have given so far, and the rules that turn them into a command once all are read.

use std::path::Path;

use hilsa_base::config::{Denormals, HlslVersion, IrDetail, Validator};
use hilsa_base::{Config, Profile, ShaderModel};
use hilsa_dxil_format::container::{DEBUG_PROGRAM, PRIVATE_DATA, ROOT_SIGNATURE, STATISTICS};

use super::job::{Attachments, is_folder};
use super::{Batch, Command, Job, ObjectJob, Outputs, Recompile};
use crate::back_end::BackEnd;
use crate::options::{Options, Product, WarningFlags};

#[derive(Default)]
pub struct Draft {
    pub config: Config,
    pub back_end: BackEnd,
    pub warnings: WarningFlags,
    pub profile: Option<Profile>,
    pub product: Option<Product>,
    /// With a `rootsig_1_x` profile, `-E` names a macro.
    pub entry_is_root_signature: bool,
    pub version: Option<HlslVersion>,
    pub validator: Option<Validator>,
    pub payload_qualifiers: Option<bool>,
    pub origin: Origin,
    pub inputs: Vec<String>,
    pub attachments: Attachments,
    /// Which of `inputs` comes next after `-P`. Where there are two, it is FXC's way to name the output.
    pub after_p: Option<usize>,
    /// `-Fi`.
    pub preprocessed: Option<String>,
    pub outputs: Outputs,
    /// What `-M` or `-MD` asks for, if `-MF` names no file.
    pub default_depfile: Option<DefaultDepfile>,
    /// `-Qstrip_debug`.
    pub strips_debug: bool,
    /// `-Zs`.
    pub pdb_only: bool,
    /// `-Qstrip_priv`.
    pub strips_private_data: bool,
    /// `-extractrootsignature`.
    pub extracts_root_signature: bool,
    pub batch: Option<String>,
    pub batch_flags: Batch,
    /// What `--help`, `--version` or `--explain` asks for, in place of a compile.
    pub reply: Option<Command>,
}

/// What the input file is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Source,
    /// `-dumpbin`.
    Object,
    /// `-recompile`.
    Debug,
    /// `-link`.
    Libraries,
}

#[derive(Clone, Copy)]
pub enum DefaultDepfile {
    StandardOutput,
    /// The object's name, or else the source's, with the extension `d`.
    Beside,
}

impl Draft {
    pub fn into_command(mut self, arguments: &[impl AsRef<str>]) -> Result<Command, String> {
        if let Some(reply) = self.reply {
            return Ok(reply);
        }
        if let Some(file) = self.batch {
            return Ok(Command::Batch(Batch { file, ..self.batch_flags }));
        }
        let input = self.take_input_file()?;
        match self.origin {
            Origin::Source => self.into_command_job(input).map(|job| Command::Compile(Box::new(job))),
            Origin::Libraries => self.into_command_job(input).map(|job| Command::Link(Box::new(job))),
            Origin::Object => self.into_object_job(input).map(|job| Command::Edit(Box::new(job))),
            Origin::Debug => Ok(Command::Recompile(Recompile {
                input,
                arguments: arguments.iter().map(|it| it.as_ref().into()).collect(),
            })),
        }
    }

    pub fn into_command_job(mut self, input: String) -> Result<Job, String> {
        self.settle_outputs(&input)?;
        // The command has nowhere else to put debug information that has no file of its own.
        self.config.dxil.embed_debug |= self.outputs.pdb.is_none();
        self.into_job(input)
    }

    fn into_object_job(mut self, input: String) -> Result<ObjectJob, String> {
        let Outputs { reflection, reflection_data, hash, pdb, depfile, diagnostics, time_trace, .. } = &self.outputs;
        let needs_compile =
            [reflection, reflection_data, hash, pdb, depfile, diagnostics, time_trace].iter().any(|it| it.is_some());
        if needs_compile || self.default_depfile.is_some() || self.product.is_some() {
            return Err(
                "'-dumpbin' writes only the object, its listing, its root signature and its private data".into()
            );
        }
        self.settle_outputs(&input)?;
        let stripped = [
            (DEBUG_PROGRAM, self.strips_debug),
            (STATISTICS, self.config.dxil.strip_reflection),
            (ROOT_SIGNATURE, self.config.dxil.strip_root_signature),
            (PRIVATE_DATA, self.strips_private_data),
        ];
        let stripped = stripped.into_iter().filter_map(|(kind, is_stripped)| is_stripped.then_some(kind)).collect();
        // Nothing is compiled, so the settings of a compile are dropped, and any profile will do.
        let Draft { outputs, attachments, strips_private_data, .. } = self;
        let profile = Some(self.config.profile);
        let draft = Draft { outputs, attachments, strips_private_data, profile, ..Draft::default() };
        Ok(ObjectJob { job: draft.into_job(input)?, stripped })
    }

    pub fn into_client_job(mut self, name: &str) -> Result<Job, String> {
        if self.reply.is_some() || self.batch.is_some() {
            return Err("'--help', '--version', '--explain' and '--batch' are only for the command".to_owned());
        }
        if self.attachments.verified.is_some() || self.extracts_root_signature {
            return Err("'-verifyrootsignature' and '-extractrootsignature' are only for the command".to_owned());
        }
        let input = self.take_input_files().pop().unwrap_or_else(|| name.to_owned());
        self.into_job(input)
    }

    /// Keeps the settings of the code, and forgets every file and whatever else was asked for.
    pub fn into_settings(self) -> Draft {
        let Draft { config, back_end, warnings, profile, version, validator, payload_qualifiers, .. } = self;
        let (strips_debug, pdb_only) = (self.strips_debug, self.pdb_only);
        let settings = Draft { version, validator, payload_qualifiers, strips_debug, pdb_only, ..Draft::default() };
        Draft { config, back_end, warnings, profile, ..settings }
    }

    pub fn take_input_file(&mut self) -> Result<String, String> {
        match &mut self.take_input_files()[..] {
            [] => Err("no input file; '--help' shows the usage".to_owned()),
            [input] => Ok(std::mem::take(input)),
            [first, second, ..] => Err(format!("more than one input file: '{first}' and '{second}'")),
        }
    }

    /// Also decides where preprocessed text goes, since FXC's `-P FILE` makes that file look like an input.
    fn take_input_files(&mut self) -> Vec<String> {
        if let (Some(index @ 0..2), 2, None) = (self.after_p, self.inputs.len(), &self.preprocessed) {
            self.preprocessed = Some(self.inputs.remove(index));
        }
        if self.product == Some(Product::Preprocessed) {
            self.outputs.only_preprocess(self.preprocessed.take());
            self.attachments = Attachments::default();
        }
        std::mem::take(&mut self.inputs)
    }

    fn into_job(mut self, input: String) -> Result<Job, String> {
        self.config.listing = self.outputs.listing.is_some();
        self.config.dxil.pdb_name = self.outputs.pdb.clone().filter(|path| !is_folder(path));
        let (outputs, attachments) = (self.outputs.clone(), self.attachments.clone());
        Ok(Job {
            input,
            outputs,
            attachments,
            is_link: self.origin == Origin::Libraries,
            verified: None,
            options: self.settle()?,
        })
    }

    pub fn into_options(self) -> Result<Options, String> {
        let named = self.inputs.iter().chain(&self.batch).chain(&self.preprocessed).map(String::as_str);
        if let Some(file) = named.chain(self.outputs.files()).chain(self.attachments.files()).next() {
            return Err(format!("options name no files, but found '{file}'"));
        }
        if self.reply.is_some()
            || self.origin != Origin::Source
            || self.default_depfile.is_some()
            || self.extracts_root_signature
        {
            return Err(
                "a flag that asks for anything but a compile, such as '-dumpbin' or '-M', is only for the command"
                    .into(),
            );
        }
        self.settle()
    }

    fn settle_outputs(&mut self, input: &str) -> Result<(), String> {
        let outputs = &mut self.outputs;
        if self.extracts_root_signature && self.product.is_none() {
            outputs.root_signature = Some(outputs.object.take().ok_or("'-extractrootsignature' needs '-Fo'")?);
        }
        if matches!(self.product, Some(Product::Preprocessed | Product::Ir(_))) {
            outputs.object.get_or_insert_with(|| "-".to_owned());
        }
        // `-Fd` without debug information is ignored, since a release build often keeps the flag from its debug build.
        if !self.config.debug_info && !self.pdb_only {
            outputs.pdb = None;
        }
        if self.product.is_none()
            && outputs.products().chain(outputs.depfile.as_deref()).next().is_none()
            && outputs.time_trace.as_deref() != Some("-")
            && self.attachments.verified.is_none()
            && self.default_depfile.is_none()
        {
            outputs.listing = Some("-".to_owned());
        }
        if outputs.listing.is_some() && self.product.is_some() {
            return Err("only a shader or a library has a listing".to_owned());
        }
        if outputs.reflection.is_some() && self.product.is_some() {
            return Err("only a shader or a library has reflection".to_owned());
        }
        if outputs.sidecars().next().is_some() && (self.back_end != BackEnd::Dxil || self.product.is_some()) {
            return Err(
                "'-Fre', '-Frs', '-Fsh', '-Fd' and '-getprivate' are only for a shader or a library in DXIL".to_owned()
            );
        }
        let named_after = outputs.products().find(|&name| name != "-").unwrap_or(input);
        let default_depfile = self.default_depfile.map(|default| match default {
            DefaultDepfile::StandardOutput => "-".to_owned(),
            DefaultDepfile::Beside => Path::new(named_after).with_extension("d").to_string_lossy().into_owned(),
        });
        outputs.depfile = outputs.depfile.take().or(default_depfile);
        if outputs.header_variable.is_empty() {
            outputs.header_variable = format!("g_{}", self.config.entry.replace("::", "_"));
        }
        let is_word = |text: &str| text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let variable = &outputs.header_variable;
        if outputs.header.is_some() && (!is_word(variable) || variable.starts_with(char::is_numeric)) {
            return Err(format!("'{variable}' cannot be the name of a variable in C"));
        }
        if outputs.files().filter(|&file| file == "-").count() > 1 {
            return Err("two outputs would go to standard output".to_owned());
        }
        Ok(())
    }

    fn settle(self) -> Result<Options, String> {
        let Draft { mut config, back_end, warnings, outputs, .. } = self;
        let (times_steps, reflects) =
            (outputs.shows_times || outputs.time_trace.is_some(), outputs.reflection.is_some());
        let of_private_data =
            [self.strips_private_data, self.attachments.private_data.is_some(), config.dxil.pdb_is_private_data];
        if of_private_data.into_iter().filter(|&is_given| is_given).count() > 1 {
            return Err("give only one of '-Qstrip_priv', '-setprivate' and '-Qpdb_in_private'".to_owned());
        }
        config.rules = back_end.rules();
        let product = self.product.unwrap_or(Product::Shader);
        match (self.profile, product) {
            (Some(profile), _) => config.profile = profile,
            (None, _) if self.entry_is_root_signature => {
                config.dxil.root_signature_macro.get_or_insert_with(|| config.entry.clone());
            }
            (None, Product::Preprocessed) => {}
            (None, _) => return Err("no profile; give one with '-T', such as '-T ps_6_0'".to_owned()),
        }
        config.version =
            self.version.unwrap_or(if config.backward_compatible { HlslVersion::V2016 } else { config.version });
        let default_validator = if config.profile.model < ShaderModel(9) { Validator::V1_8 } else { Validator::V1_9 };
        config.dxil.validator = self.validator.unwrap_or(default_validator);
        config.payload_qualifiers = self.payload_qualifiers.unwrap_or(config.profile.model >= ShaderModel(7));
        config.dxil.embed_debug &= config.debug_info && !self.strips_debug && !self.pdb_only;
        config.debug_info |= self.pdb_only && back_end == BackEnd::Dxil;
        let describes_variables = match back_end {
            BackEnd::Dxil => config.debug_info,
            BackEnd::Spirv => config.spirv.debug.is_some_and(|debug| debug.for_debuggers),
        };
        if describes_variables {
            config.ir_detail = config.ir_detail.max(IrDetail::Variables);
        }
        match conflicts(&config, back_end, product).into_iter().find(|conflict| conflict.0) {
            Some((_, reason)) => Err(reason.to_owned()),
            None => Ok(Options { config, back_end, product, warnings, times_steps, reflects }),
        }
    }
}

fn conflicts(config: &Config, back_end: BackEnd, product: Product) -> [(bool, &'static str); 8] {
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
        (config.backward_compatible && config.version > HlslVersion::V2016, "'-Gec' needs '-HV 2016'"),
        (
            back_end == BackEnd::Dxil && config.profile.model.0 > config.dxil.validator as u8,
            "shader model 6.x needs '-validator-version 1.x' or later",
        ),
        (product == Product::RootSignature && back_end == BackEnd::Spirv, "Vulkan has no root signatures"),
        (
            !spirv.register_bindings.is_empty() && !spirv.shifts.is_empty(),
            "'-fvk-bind-register' cannot be used with the '-fvk-…-shift' flags",
        ),
    ]
}
