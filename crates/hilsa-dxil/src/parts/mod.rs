//! The container: its parts, and the header and digest around them.

mod bytes;
mod digest;
mod pipeline_state;
mod root_signature;
mod runtime_data;
mod signature;

use hilsa_base::root_signature::RootSignature;
use hilsa_base::{Profile, Stage};
use md5::{Digest, Md5};

use self::bytes::{Bytes, append_parts, from_words};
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

/// `reflection` is the module that keeps the names and types of the buffers' fields.
pub fn shader_container(
    shader: &Shader,
    code: &llvm::Module,
    bitcode: &[u8],
    debug_bitcode: Option<&[u8]>,
    reflection: Option<&llvm::Module>,
    root_signature: Option<&RootSignature>,
) -> Vec<u8> {
    let mut container = Container::default();
    container.add(b"SFI0", shader.requirements.flags.features().to_le_bytes().to_vec());
    if let Some((entry, signatures)) = shader.sole_entry_point() {
        container.add(b"ISG1", signature::write(&signatures.input, Direction::In, entry));
        container.add(b"OSG1", signature::write(&signatures.output, Direction::Out, entry));
        if !signatures.patch_or_primitive.elements.is_empty() {
            let direction = if entry.stage == Stage::Domain { Direction::In } else { Direction::Out };
            container.add(b"PSG1", signature::write(&signatures.patch_or_primitive, direction, entry));
        }
        container.add(b"PSV0", pipeline_state::write(shader, entry, signatures, code));
        if let Some(signature) = root_signature {
            container.add(b"RTS0", root_signature::write(signature));
        }
    } else {
        container.add(b"RDAT", runtime_data::write(shader, code));
    }
    let profile = shader.config.profile;
    if let Some(bitcode) = debug_bitcode {
        container.add(b"ILDB", program(profile, bitcode));
    }
    if let Some(reflection) = reflection {
        container.add(b"STAT", program(profile, &reflection.to_bitcode()));
    }

    const OF_THE_CODE_ALONE: [u8; 4] = [0; 4];
    container.add(b"HASH", [&OF_THE_CODE_ALONE[..], &Md5::digest(bitcode)].concat());
    container.add(b"DXIL", program(profile, bitcode));
    container.sign()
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
