//! Random programs give the same words compiled here as on a wgpu adapter.

use std::borrow::Cow;

use percepta::backend::cpu::jit::{self, Atomics};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::random_program::{WORDS, generate};
use super::{Buffers, kernel, parse, run};
use crate::common::{adapter, is_exhaustive};

const INVOCATIONS: u32 = 48;

fn run_on_adapter(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    module: naga::Module,
    inputs: &Buffers,
) -> Buffers {
    let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let upload = |usage| {
        let descriptor =
            |words| BufferInitDescriptor { label: None, contents: bytemuck::cast_slice(words), usage };
        inputs.each_ref().map(|words| device.create_buffer_init(&descriptor(words)))
    };
    let buffers = upload(BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC);
    let copies = upload(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
    let entries = [0, 1, 2, 3]
        .map(|n| wgpu::BindGroupEntry { binding: n as u32, resource: buffers[n].as_entire_binding() });
    let layout = &pipeline.get_bind_group_layout(0);
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(INVOCATIONS, 1, 1);
    drop(pass);
    for (buffer, copy) in buffers.iter().zip(&copies) {
        encoder.copy_buffer_to_buffer(buffer, 0, copy, 0, None);
        encoder.map_buffer_on_submit(copy, wgpu::MapMode::Read, .., Result::unwrap);
    }
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    copies.map(|copy| bytemuck::cast_slice(&copy.get_mapped_range(..).unwrap()).to_vec())
}

#[test]
fn random_programs_match() {
    let Some(gpu) = adapter() else { return };
    for seed in 0..if is_exhaustive() { 1000 } else { 50 } {
        let (items, body) = generate(seed);
        let source = kernel(&items, &body);
        let (module, info) = parse(&source);
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut words = |count| (0..count).map(|_| (rng.i32(..) >> rng.u32(..32)) as u32).collect();
        let inputs: Buffers =
            [INVOCATIONS * WORDS, INVOCATIONS * WORDS, INVOCATIONS * WORDS, 4].map(&mut words);

        let expected = run_on_adapter(&gpu.device, &gpu.queue, module.clone(), &inputs);
        for atomics in [Atomics::Shared, Atomics::Exclusive] {
            let compiled = jit::compile(&module, &info, "main", atomics).unwrap();
            let same = run(&compiled, inputs.clone(), 0..INVOCATIONS) == expected;
            assert!(same, "seed {seed} differs with {atomics:?} atomics:\n{source}");
        }
    }
}
