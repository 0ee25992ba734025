//! The passes as compute pipelines, and the recording of their dispatches.

use std::borrow::Cow;
use std::num::NonZero;

use rayon::prelude::*;
use wgpu::util::DeviceExt;

use super::Gpu;
use super::storage::Storage;
use crate::kernel::{Kernels, Params, PassId, Table};

pub(super) const WORKGROUP_SIZE: u32 = 64;
/// The strictest alignment that any device asks of a uniform's offset.
const PARAMS_STRIDE: usize = 256;
const PARAMS_SIZE: Option<NonZero<u64>> = NonZero::new(size_of::<Params>() as u64);

pub(super) struct Dispatch {
    pub pass: PassId,
    pub params: Params,
}

pub(super) struct Pipelines {
    /// For each module.
    layouts: Vec<wgpu::BindGroupLayout>,
    /// For each pass, with its module.
    pipelines: Vec<(wgpu::ComputePipeline, usize)>,
}

fn banks(storage: &Storage, module: usize) -> impl Iterator<Item = &wgpu::Buffer> {
    Table::ALL.into_iter().flat_map(move |table| storage.banks(table.of(module.checked_sub(1))))
}

impl Pipelines {
    pub fn new(gpu: &Gpu, kernels: &Kernels, storage: &Storage) -> Self {
        let device = &gpu.device;
        let entry = |binding, ty, has_dynamic_offset| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None },
            count: None,
        };
        let layout = |module| {
            let mut entries = vec![entry(0, wgpu::BufferBindingType::Uniform, true)];
            let storage_type = wgpu::BufferBindingType::Storage { read_only: false };
            entries.extend(
                banks(storage, module).zip(1..).map(|(_, binding)| entry(binding, storage_type, false)),
            );
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let layouts: Vec<_> = (0..kernels.modules.len()).map(layout).collect();
        let shader = |kernel: &crate::kernel::Kernel| {
            let source = wgpu::ShaderSource::Naga(Cow::Owned(kernel.module.clone()));
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let shaders: Vec<_> = kernels.modules.par_iter().map(shader).collect();
        let pipeline = |pass: &crate::kernel::Pass| {
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &[Some(&layouts[pass.module()])],
                immediate_size: 0,
            });
            let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(pass.entry),
                layout: Some(&layout),
                module: &shaders[pass.module()],
                entry_point: Some(pass.entry),
                compilation_options: Default::default(),
                cache: None,
            });
            (pipeline, pass.module())
        };
        let pipelines = kernels.passes.par_iter().with_max_len(1).map(pipeline).collect();
        Self { layouts, pipelines }
    }

    /// Submits, in one compute pass, the dispatches that `order` picks out.
    pub fn submit(
        &self,
        gpu: &Gpu,
        storage: &Storage,
        dispatches: &[Dispatch],
        order: impl Iterator<Item = usize>,
    ) {
        let mut contents = vec![0; PARAMS_STRIDE * dispatches.len().max(1)];
        for (slot, dispatch) in contents.chunks_mut(PARAMS_STRIDE).zip(dispatches) {
            slot[..size_of::<Params>()].copy_from_slice(bytemuck::bytes_of(&dispatch.params));
        }
        let usage = wgpu::BufferUsages::UNIFORM;
        let params = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &contents,
            usage,
        });
        let group = |(module, layout)| {
            let params = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &params,
                offset: 0,
                size: PARAMS_SIZE,
            });
            let resources =
                std::iter::once(params).chain(banks(storage, module).map(wgpu::Buffer::as_entire_binding));
            let entries: Vec<_> = resources
                .zip(0..)
                .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            })
        };
        let groups: Vec<_> = self.layouts.iter().enumerate().map(group).collect();

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        for index in order {
            let (pipeline, module) = &self.pipelines[dispatches[index].pass];
            compute.set_pipeline(pipeline);
            compute.set_bind_group(0, &groups[*module], &[(index * PARAMS_STRIDE) as u32]);
            compute.dispatch_workgroups(dispatches[index].params.count.div_ceil(WORKGROUP_SIZE), 1, 1);
        }
        drop(compute);
        gpu.queue.submit([encoder.finish()]);
    }
}
