//! The passes of `shaders/view`, as pipelines.

use crate::backend::gpu::Gpu;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

macro_rules! shader {
    ($name:literal) => {
        concat!(
            include_str!("../../shaders/view/scene.wgsl"),
            include_str!(concat!("../../shaders/view/", $name, ".wgsl"))
        )
    };
}

pub(super) struct Pipelines {
    pub gather: wgpu::ComputePipeline,
    pub splat: wgpu::ComputePipeline,
    pub count_visible: wgpu::ComputePipeline,
    pub list_visible: wgpu::ComputePipeline,
    pub ground: wgpu::RenderPipeline,
    pub trails: wgpu::RenderPipeline,
    pub goals: wgpu::RenderPipeline,
    pub agents: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let module = |text: &str| {
            let module = naga::front::wgsl::parse_str(text)
                .unwrap_or_else(|error| panic!("a built-in shader is wrong: {}", error.emit_to_string(text)));
            let source = wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module));
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let compute = |module, entry| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: None,
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        let render = |module, name: &str| {
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(&format!("place_{name}")),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&format!("paint_{name}")),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let [gather, crowd, ground, agents] =
            [shader!("gather"), shader!("crowd"), shader!("ground"), shader!("agents")].map(module);
        Self {
            gather: compute(&gather, "gather"),
            splat: compute(&crowd, "splat"),
            count_visible: compute(&crowd, "count_visible"),
            list_visible: compute(&crowd, "list_visible"),
            ground: render(&ground, "ground"),
            trails: render(&agents, "trail"),
            goals: render(&agents, "goal"),
            agents: render(&agents, "agent"),
        }
    }
}

/// A bind group of whole buffers, each with the number of its binding.
pub(super) fn bind(
    gpu: &Gpu,
    layout: wgpu::BindGroupLayout,
    buffers: &[(u32, &wgpu::Buffer)],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (buffers.iter())
        .map(|&(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries: &entries,
    })
}
