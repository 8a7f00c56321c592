//! The container: its parts, and the header and digest around them.

mod bytes;
mod digest;
mod pipeline_state;
mod program_database;
mod root_signature;
mod runtime_data;
mod signature;

use hilsa_base::config::Validator;
use hilsa_base::root_signature::RootSignature;
use hilsa_base::{Profile, Stage};
use md5::{Digest, Md5};

use self::bytes::{Bytes, append_part, append_parts, from_words};
use self::signature::Direction;
use crate::{Shader, llvm};

/// Where the digest lies. It covers all that follows it.
const DIGEST: std::ops::Range<usize> = 4..20;
const SIZE: std::ops::Range<usize> = 24..28;

#[derive(Default)]
struct Container(Vec<(u32, Vec<u8>)>);

impl Container {
    fn add(&mut self, name: &[u8; 4], contents: Vec<u8>) {
        self.0.push((u32::from_le_bytes(*name), contents));
    }

    fn find(&self, name: &[u8; 4]) -> Option<&(u32, Vec<u8>)> {
        self.0.iter().find(|part| part.0 == u32::from_le_bytes(*name))
    }

    fn sign(self) -> Vec<u8> {
        const VERSION_1_0: u32 = 1;
        let mut bytes = from_words([u32::from_le_bytes(*b"DXBC"), 0, 0, 0, 0, VERSION_1_0, 0]);
        append_parts(&mut bytes, &self.0);
        let size = bytes.len() as u32;
        bytes[SIZE].copy_from_slice(&size.to_le_bytes());
        let digest = digest::digest(&bytes[DIGEST.end..]);
        bytes[DIGEST].copy_from_slice(&digest);
        bytes
    }
}

/// The forms of a shader's module, as bitcode.
pub struct Bitcode {
    pub code: Vec<u8>,
    /// With no code, and with the names and types of the buffers' fields.
    pub reflection: Vec<u8>,
    /// With debug information.
    pub debug: Option<Vec<u8>>,
}

/// What may be kept apart from a shader's container, each as DXC writes it.
#[derive(Clone, Debug, Default)]
pub struct Sidecars {
    /// `-Fre`.
    pub reflection: Vec<u8>,
    /// `-Frs`. Empty where there is no root signature.
    pub root_signature: Vec<u8>,
    /// `-Fsh`.
    pub hash: Vec<u8>,
    /// `-Fd`. Empty without debug information, as is the name by which the container refers to it.
    pub pdb: Vec<u8>,
    pub pdb_name: String,
}

pub fn shader_container(
    shader: &Shader,
    code: &llvm::Module,
    bitcode: &Bitcode,
    root_signature: Option<&RootSignature>,
) -> (Vec<u8>, Sidecars) {
    let (profile, settings) = (shader.config.profile, &shader.config.dxil);
    let mut container = interface_parts(shader, code);
    let mut sidecars = Sidecars { hash: hash(bitcode, settings.hash_includes_source), ..Sidecars::default() };
    if let Some(signature) = root_signature.filter(|_| profile.stage != Stage::Library) {
        sidecars.root_signature = root_signature_container(signature);
        if !settings.strip_root_signature {
            container.add(b"RTS0", root_signature::write(signature));
        }
    }
    let reflection = (u32::from_le_bytes(*b"STAT"), program(profile, &bitcode.reflection));
    for (kind, part) in [&reflection].into_iter().chain(container.find(b"RDAT")) {
        append_part(&mut sidecars.reflection, *kind, part);
    }
    if let Some(debug) = &bitcode.debug {
        let digest = &sidecars.hash[4..];
        let by_hash = || digest.iter().map(|byte| format!("{byte:02x}")).chain([".pdb".to_owned()]).collect();
        sidecars.pdb_name = settings.pdb_name.clone().unwrap_or_else(by_hash);
        let mut parts = Container(vec![reflection.clone()]);
        parts.add(b"HASH", sidecars.hash.clone());
        parts.add(b"ILDN", debug_name(&sidecars.pdb_name));
        parts.add(b"VERS", compiler_version());
        parts.add(b"ILDB", program(profile, debug));
        container.0.extend(
            parts.find(b"ILDB").filter(|_| settings.embed_debug).into_iter().chain(parts.find(b"ILDN")).cloned(),
        );
        sidecars.pdb = program_database::write(&parts.sign(), digest);
    }
    container.0.extend((!settings.strip_reflection).then_some(reflection));
    if settings.validator >= Validator::V1_5 {
        container.add(b"HASH", sidecars.hash.clone());
    }
    container.add(b"DXIL", program(profile, &bitcode.code));
    (container.sign(), sidecars)
}

/// The parts that the runtime reads in place of the bitcode.
fn interface_parts(shader: &Shader, code: &llvm::Module) -> Container {
    let mut container = Container::default();
    container.add(b"SFI0", shader.requirements.flags.features().to_le_bytes().to_vec());
    let Some((entry, signatures)) = shader.sole_entry_point() else {
        if shader.config.dxil.validator >= Validator::V1_8 {
            container.add(b"VERS", compiler_version());
        }
        container.add(b"RDAT", runtime_data::write(shader, code));
        return container;
    };
    let validator = shader.config.dxil.validator;
    container.add(b"ISG1", signature::write(&signatures.input, Direction::In, entry, validator));
    container.add(b"OSG1", signature::write(&signatures.output, Direction::Out, entry, validator));
    if !signatures.patch_or_primitive.elements.is_empty() {
        let direction = if entry.stage == Stage::Domain { Direction::In } else { Direction::Out };
        container.add(b"PSG1", signature::write(&signatures.patch_or_primitive, direction, entry, validator));
    }
    container.add(b"PSV0", pipeline_state::write(shader, entry, signatures, code));
    container
}

/// The release of DXC whose output this is, no flags or commit, and then the compiler's own name.
fn compiler_version() -> Vec<u8> {
    const RELEASE_1_8: u32 = 8 << 16 | 1;
    let mut strings = Vec::new();
    strings.string("");
    strings.string(crate::metadata::PRODUCER);
    let mut bytes = [from_words([RELEASE_1_8, 0, 0, strings.len() as u32]), strings].concat();
    bytes.align();
    bytes
}

/// A word that says whether the source is covered, then the MD5.
fn hash(bitcode: &Bitcode, includes_source: bool) -> Vec<u8> {
    let with_source = bitcode.debug.as_ref().filter(|_| includes_source);
    let mut bytes = from_words([with_source.is_some().into()]);
    bytes.extend(Md5::digest(with_source.unwrap_or(&bitcode.code)));
    bytes
}

fn debug_name(name: &str) -> Vec<u8> {
    let mut bytes = from_words([(name.len() as u32) << 16]);
    bytes.string(name);
    bytes.align();
    bytes
}

/// What `-T rootsig_1_0` and `-T rootsig_1_1` write.
pub fn root_signature_container(signature: &RootSignature) -> Vec<u8> {
    let mut container = Container::default();
    container.add(b"RTS0", root_signature::write(signature));
    container.sign()
}

/// A stage and a shader model in one word.
fn target_word(stage: Stage, minor: u8) -> u32 {
    (stage as u32) << 16 | 6 << 4 | u32::from(minor)
}

fn program(profile: Profile, bitcode: &[u8]) -> Vec<u8> {
    const HEADER_WORDS: u32 = 6;
    /// From the word `DXIL`.
    const BITCODE_OFFSET: u32 = 16;
    let (size, version) = (bitcode.len() as u32, 1 << 8 | u32::from(profile.model.0));
    let mut bytes = Vec::with_capacity(bitcode.len() + 4 * HEADER_WORDS as usize);
    bytes.words([target_word(profile.stage, profile.model.0), HEADER_WORDS + size.div_ceil(4)]);
    bytes.words([u32::from_le_bytes(*b"DXIL"), version, BITCODE_OFFSET, size]);
    bytes.extend_from_slice(bitcode);
    bytes
}
