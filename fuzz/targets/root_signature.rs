//! The root-signature language, from its text to a container.

#![no_main]

use hilsa_base::config::RootSignatureVersion;
use hilsa_base::{Diagnostics, Span};
use hilsa_syntax::root_signature;

hilsa_fuzz::mutate_as!(ROOT_SIGNATURE);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let version = if text.len().is_multiple_of(4) { RootSignatureVersion::V1_0 } else { RootSignatureVersion::V1_1 };
    for parse in [root_signature::parse, root_signature::parse_local] {
        let mut diagnostics = Diagnostics::default();
        let signature = parse(&text, Span::NONE, version, &mut diagnostics);
        assert_eq!(signature.is_some(), diagnostics.check().is_ok());
        if let Some(signature) = signature {
            assert!(hilsa_dxil::root_signature_container(&signature).starts_with(b"DXBC"));
        }
    }
});
