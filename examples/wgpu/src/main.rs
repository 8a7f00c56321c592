//! Compiles a compute shader to SPIR-V, binds its buffers by name through reflection, and runs it with wgpu.

use std::error::Error;
use std::sync::mpsc;

use hilsa::{NoIncludes, Options, ShaderModel, Stage, Target};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt, DownloadBuffer};

const NUMBERS: [u32; 16] = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3];

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::builder(Stage::Compute, ShaderModel::V6_0).target(Target::Vulkan1_1).build()?;
    let source = include_str!("../../prefix_sum.hlsl").into();
    let shader = hilsa::compile("prefix_sum.hlsl", &source, &options.with_reflection(), &mut NoIncludes)?;
    let resources = shader.reflection.ok_or("no reflection")?.resources;

    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let source = wgpu::util::make_spirv(&shader.object);
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });

    let [numbers, totals] = [NUMBERS, [0; 16]].map(|contents| {
        let (contents, usage) = (bytemuck::cast_slice(&contents), BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    });
    let mut entries = Vec::new();
    for (name, buffer) in [("numbers", &numbers), ("totals", &totals)] {
        let binding = resources.iter().find(|resource| resource.name == name).and_then(|resource| resource.binding);
        let binding = binding.ok_or("the shader has no such buffer")?.number;
        entries.push(wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    }
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    queue.submit([encoder.finish()]);

    let (sender, receiver) = mpsc::channel();
    DownloadBuffer::read_buffer(&device, &queue, &totals.slice(..), move |result| _ = sender.send(result));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    println!("{:?}", bytemuck::cast_slice::<u8, u32>(&receiver.recv()??));
    Ok(())
}
