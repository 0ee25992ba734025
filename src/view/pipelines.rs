//! The passes of `shaders/view`, as pipelines.

use crate::backend::gpu::Gpu;
use crate::scenario::{Manifest, Symbol};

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
    pub floor: wgpu::RenderPipeline,
    pub heat: wgpu::RenderPipeline,
    /// Tiles come first, so that they lie under the other shapes.
    pub facts: Vec<FactLayers>,
    pub cues: Vec<wgpu::RenderPipeline>,
    pub far_walls: wgpu::RenderPipeline,
    pub near_walls: wgpu::RenderPipeline,
    pub crowd: wgpu::RenderPipeline,
    pub trails: wgpu::RenderPipeline,
    pub goals: wgpu::RenderPipeline,
    pub agents: wgpu::RenderPipeline,
}

pub(super) struct FactLayers {
    pub index: usize,
    pub tint: wgpu::RenderPipeline,
    pub shape: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, manifest: &Manifest) -> Self {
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
        let render = |module, place: &str, name: &str, constants: &[(&str, f64)]| {
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(&format!("place_{place}")),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&format!("paint_{name}")),
                    compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
                    targets: &[Some(wgpu::ColorTargetState { blend, ..FORMAT.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let [gather, crowd, ground, agents] =
            [shader!("gather"), shader!("crowd"), shader!("ground"), shader!("agents")].map(module);
        let is_tile = |index: usize| manifest.facts[index].symbol == Symbol::Tile;
        let fact_layers = |index: usize| {
            let fact = &manifest.facts[index];
            let peers =
                (0..manifest.facts.len()).filter(|&other| other != index && is_tile(other) == is_tile(index));
            let constants = [
                ("FACT", index as f64),
                ("IS_TILE", is_tile(index).into()),
                ("IS_BLOT", (fact.symbol == Symbol::Blot).into()),
                ("IS_HIDDEN", fact.hidden.into()),
                ("PEERS", peers.map(|other| f64::from(1 << other)).sum()),
            ];
            let [tint, shape] = ["tint", "fact"].map(|name| render(&ground, "map", name, &constants));
            FactLayers { index, tint, shape }
        };
        let mut facts: Vec<_> = (0..manifest.facts.len()).map(fact_layers).collect();
        facts.sort_by_key(|layers| !is_tile(layers.index));
        let cues: Vec<_> = manifest.cues.iter().filter(|cue| cue.beside).collect();
        let cue_layer = |index: usize| {
            let (cue, place) = (cues[index], index as f64 / (cues.len().max(2) - 1) as f64);
            let constants = [("FACT", cue.cause as f64), ("CUE_PLACE", place), ("CUE_HERE", cue.here.into())];
            render(&ground, "map", "cue", &constants)
        };
        Self {
            gather: compute(&gather, "gather"),
            splat: compute(&crowd, "splat"),
            count_visible: compute(&crowd, "count_visible"),
            list_visible: compute(&crowd, "list_visible"),
            floor: render(&ground, "map", "floor", &[]),
            heat: render(&ground, "map", "heat", &[]),
            facts,
            cues: (0..cues.len()).map(cue_layer).collect(),
            far_walls: render(&ground, "bordered_map", "far_walls", &[]),
            near_walls: render(&ground, "bordered_map", "near_walls", &[]),
            crowd: render(&ground, "bordered_map", "crowd", &[]),
            trails: render(&agents, "trail", "trail", &[]),
            goals: render(&agents, "goal", "goal", &[]),
            agents: render(&agents, "agent", "agent", &[]),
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
