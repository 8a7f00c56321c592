//! `dxil2spv IN OUT`: translates a DXIL compute shader to SPIR-V with vkd3d-proton's translator, so that lavapipe can
//! run it. Each register becomes the binding of its number in set 0.

use std::error::Error;
use std::{env, fs};

use dxil_spirv::binding::{
    Bindless, CbvVulkanBinding, D3dBinding, ResourceKind, SrvVulkanBinding, UavVulkanBinding, VulkanBinding,
    VulkanDescriptorType,
};
use dxil_spirv::options::ConverterOption;
use dxil_spirv::{Converter, ParsedBlob};

/// What is added to a buffer's binding to give its counter's.
const COUNTER_SHIFT: u32 = 16;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, input, output] = &env::args().collect::<Vec<_>>()[..] else { return Err("usage: dxil2spv IN OUT".into()) };
    let blob = ParsedBlob::parse(&fs::read(input)?)?;
    let mut converter = Converter::new(&blob)?;
    converter.add_option(&ConverterOption::SsboAlignment { alignment: 1 })?;
    converter.add_option(&ConverterOption::TypedUavReadWithoutFormat { supported: true })?;
    converter
        .add_option(&ConverterOption::ScalarBlockLayout { supported: true, supports_per_component_robustness: true })?;
    converter.set_sampler_remapper(|register| Some(bind(register)));
    converter.set_cbv_remapper(|register| Some(CbvVulkanBinding::Uniform(bind(register))));
    converter.set_srv_remapper(|register| {
        Some(SrvVulkanBinding { buffer_binding: bind(register), offset_binding: bind(register) })
    });
    converter.set_uav_remapper(|register| {
        let buffer = bind(&register.binding);
        let counter_binding = VulkanBinding { binding: buffer.binding + COUNTER_SHIFT, ..buffer };
        Some(UavVulkanBinding { buffer_binding: buffer, counter_binding, offset_binding: buffer })
    });
    converter.run()?;
    let bytes: Vec<u8> = converter.compiled_spirv()?.into_iter().flat_map(u32::to_le_bytes).collect();
    Ok(fs::write(output, bytes)?)
}

fn bind(register: &D3dBinding) -> VulkanBinding {
    let is_storage_buffer = matches!(register.kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer);
    VulkanBinding {
        set: 0,
        binding: register.register_index,
        root_constant_index: 0,
        bindless: Bindless { heap_root_offset: 0, use_heap: false },
        descriptor_type: if is_storage_buffer { VulkanDescriptorType::Ssbo } else { VulkanDescriptorType::Identity },
    }
}
