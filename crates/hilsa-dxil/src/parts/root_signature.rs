//! `RTS0`: a root signature, as `D3D12SerializeVersionedRootSignature` writes it.

use hilsa_base::Stage;
use hilsa_base::config::{RegisterClass, RootSignatureVersion};
use hilsa_base::root_signature::{DescriptorRange, ParameterKind, RootSignature, StaticSampler, VISIBLE_STAGES};

use super::bytes::from_words;

const HEADER_WORDS: usize = 6;
const PARAMETER_WORDS: usize = 3;

pub(super) fn write(signature: &RootSignature) -> Vec<u8> {
    let has_flags = signature.version == RootSignatureVersion::V1_1;
    let offset = |words: usize| 4 * words as u32;
    let mut words = vec![0; HEADER_WORDS + PARAMETER_WORDS * signature.parameters.len()];
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let payload = offset(words.len());
        let kind = match parameter.kind {
            ParameterKind::Table(ref ranges) => {
                words.extend([ranges.len() as u32, payload + offset(2)]);
                for &DescriptorRange { registers, flags, offset } in ranges {
                    words.extend([registers.class as u32, registers.count, registers.first, registers.space]);
                    words.extend(has_flags.then_some(flags).into_iter().chain([offset]));
                }
                0
            }
            ParameterKind::Constants { registers, count } => {
                words.extend([registers.first, registers.space, count]);
                1
            }
            ParameterKind::Descriptor { registers, flags } => {
                words.extend([registers.first, registers.space].into_iter().chain(has_flags.then_some(flags)));
                if registers.class == RegisterClass::ConstantBuffer { 2 } else { 3 + registers.class as u32 }
            }
        };
        let record = [kind, visibility_number(parameter.visibility), payload];
        words[HEADER_WORDS + PARAMETER_WORDS * index..][..PARAMETER_WORDS].copy_from_slice(&record);
    }
    let (parameters, samplers) = (signature.parameters.len() as u32, signature.samplers.len() as u32);
    let header =
        [1 + u32::from(has_flags), parameters, offset(HEADER_WORDS), samplers, offset(words.len()), signature.flags];
    words[..HEADER_WORDS].copy_from_slice(&header);
    from_words(words.into_iter().chain(signature.samplers.iter().flat_map(sampler_record)))
}

fn visibility_number(visibility: Option<Stage>) -> u32 {
    VISIBLE_STAGES.iter().position(|row| Some(row.0) == visibility).map_or(0, |position| position as u32 + 1)
}

fn sampler_record(sampler: &StaticSampler) -> [u32; 13] {
    let [u, v, w] = sampler.address;
    let [bias, min, max] = [sampler.lod_bias, sampler.min_lod, sampler.max_lod].map(f32::to_bits);
    let StaticSampler { filter, max_anisotropy, comparison, border_color, registers, .. } = *sampler;
    let visibility = visibility_number(sampler.visibility);
    [
        filter,
        u,
        v,
        w,
        bias,
        max_anisotropy,
        comparison,
        border_color,
        min,
        max,
        registers.first,
        registers.space,
        visibility,
    ]
}
