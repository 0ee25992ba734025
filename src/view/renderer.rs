//! Turns frames into pictures.

use wgpu::BufferUsages as Usage;
use wgpu::util::{DeviceExt, DrawIndirectArgs};

use super::frame::binding_words;
use super::pipelines::{FORMAT, Pipelines, bind};
use super::scene::{Scene, rgba};
use super::{Camera, Frame, Style};
use crate::backend::gpu::Gpu;
use crate::scenario::Scenario;
use crate::{Error, Result};

/// As in the shaders.
const WORKGROUP: u32 = 256;
const RUNS: u32 = 2048;
/// The places that trails remember: at most, for one agent and for all together.
const TRAIL_PLACES: u32 = 32;
const ALL_TRAIL_PLACES: u32 = 1 << 23;
/// On a map with more cells, the heat map counts by blocks.
const HEAT_COUNTERS: u32 = 1 << 23;
/// Below this radius in pixels, agents are averaged instead of outlined.
const LEAST_RADIUS: f32 = 1.25;
/// Red, green, blue and weight.
const SUM_WORDS: usize = 4;

/// Draws the frames of one scenario. Make another when the map's size or the populations change.
pub struct Renderer {
    gpu: Gpu,
    pipelines: Pipelines,
    scenario: Scenario,
    scene: Scene,
    frame: Option<Frame>,
    uniform: wgpu::Buffer,
    history: wgpu::Buffer,
    visits: wgpu::Buffer,
    /// The agents in view; how many of them each run has; and the arguments of the draws.
    visible: wgpu::Buffer,
    runs: wgpu::Buffer,
    draws: wgpu::Buffer,
    /// For each pixel, the agents too small to outline.
    sums: wgpu::Buffer,
    target: wgpu::TextureView,
}

impl Renderer {
    /// The most pixels along either side of a picture.
    pub const MAX_SIDE: u32 = 8192;

    pub fn new(gpu: &Gpu, scenario: &Scenario) -> Result<Self> {
        let mut scene = Scene::new(scenario);
        scene.history_length = (ALL_TRAIL_PLACES / scene.agents).clamp(1, TRAIL_PLACES);
        let history_words = 2 * scene.agents as usize * (scene.history_length + scene.draws_goal) as usize;
        if history_words > binding_words(gpu) || scene.agents > WORKGROUP * u32::from(u16::MAX) {
            let message = format!("there are too many agents for {} to draw; use fewer", gpu.info.name);
            return Err(Error::input(&scenario.places.agents, message));
        }
        let counters =
            |shift: u32| scenario.map.width.div_ceil(1 << shift) * scenario.map.height.div_ceil(1 << shift);
        while counters(scene.heat_shift) > HEAT_COUNTERS {
            scene.heat_shift += 1;
        }
        let renderer = Self {
            pipelines: Pipelines::new(gpu, &scenario.world.manifest),
            scenario: scenario.clone(),
            frame: None,
            uniform: gpu.buffer(size_of::<Scene>() / 4, Usage::UNIFORM | Usage::COPY_DST),
            history: storage(gpu, history_words),
            visits: storage(gpu, 1 + counters(scene.heat_shift) as usize),
            visible: storage(gpu, scene.agents as usize),
            runs: storage(gpu, RUNS as usize),
            draws: gpu.buffer(8, Usage::STORAGE | Usage::INDIRECT),
            sums: storage(gpu, SUM_WORDS),
            target: target(gpu, [1, 1]),
            scene,
            gpu: gpu.clone(),
        };
        gpu.finish().map(|()| renderer)
    }

    /// The frame that was shown last.
    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_ref()
    }

    /// Takes a frame of this scenario, captured on this GPU, and adds it to the trails and the heat map.
    /// An earlier tick or another replica starts them afresh; the same tick again adds nothing.
    pub fn show(&mut self, frame: &Frame) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let scene = &mut self.scene;
        let last = self.frame.replace(frame.clone());
        let last = last.filter(|last| last.replica == frame.replica && last.tick <= frame.tick);
        if last.is_none() {
            scene.history_filled = 0;
            encoder.clear_buffer(&self.visits, 0, None);
        }
        scene.counts_visit = last.is_none_or(|last| last.tick < frame.tick).into();
        scene.history_head = (scene.history_head + scene.counts_visit) % scene.history_length;
        scene.history_filled = (scene.history_filled + scene.counts_visit).min(scene.history_length);
        scene.locate(frame, &self.scenario);

        let mut first = 0;
        for rows in frame.agents.iter() {
            let count = (rows.size() / 4 / frame.layout.agent.words as u64) as u32;
            let part = self.gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::bytes_of(&[first, count, 0, 0]),
                usage: Usage::UNIFORM,
            });
            let buffers = [(2, &self.visits), (3, rows), (4, &part)];
            self.compute(&mut encoder, &self.pipelines.gather, &buffers, count.div_ceil(WORKGROUP));
            first += count;
        }
        self.submit(encoder);
    }

    /// Draws the last frame shown into an opaque `Rgba8Unorm` texture of sRGB values, without waiting for
    /// the GPU. The texture stays the same one until `size` changes. Each side is held between 1 and
    /// [`Self::MAX_SIDE`].
    pub fn draw(&mut self, camera: &Camera, style: &Style, size: [u32; 2]) -> &wgpu::TextureView {
        let most = Self::MAX_SIDE.min(self.gpu.device.limits().max_texture_dimension_2d);
        let size = size.map(|side| side.clamp(1, most));
        if size != self.size() {
            self.target = target(&self.gpu, size);
        }
        self.scene.aim(&self.scenario, camera, style, size);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.sort_out_agents(&mut encoder);
        self.paint(&mut encoder, style);
        self.submit(encoder);
        &self.target
    }

    /// Draws as [`Self::draw`] does, into the same texture, and waits for the pixels.
    pub fn image(&mut self, camera: &Camera, style: &Style, size: [u32; 2]) -> Result<image::RgbaImage> {
        self.draw(camera, style, size);
        let ([width, height], texture) = (self.size(), self.target.texture());
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let words = (row_bytes / 4 * height) as usize;
        let buffer = self.gpu.buffer(words, Usage::COPY_SRC | Usage::COPY_DST);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.gpu.queue.submit([encoder.finish()]);
        let mut padded = Vec::new();
        self.gpu.download(&buffer, 0..words, &mut padded)?;
        let rows = bytemuck::cast_slice::<_, u8>(&padded).chunks(row_bytes as usize);
        let pixels = rows.map(|row| &row[..4 * width as usize]).collect::<Vec<_>>().concat();
        Ok(image::RgbaImage::from_raw(width, height, pixels).expect("there are four bytes for each pixel"))
    }

    fn size(&self) -> [u32; 2] {
        [self.target.texture().width(), self.target.texture().height()]
    }

    fn sum_words(&self) -> usize {
        SUM_WORDS * self.size().into_iter().product::<u32>() as usize
    }

    fn averages_agents(&self) -> bool {
        self.scene.agent_radius < LEAST_RADIUS && self.sum_words() <= binding_words(&self.gpu)
    }

    /// Adds the agents up pixel by pixel if they are tiny, and otherwise lists those in view.
    fn sort_out_agents(&mut self, encoder: &mut wgpu::CommandEncoder) {
        let sum_words = self.sum_words();
        if !self.averages_agents() {
            let (runs, workgroups) = ((3, &self.runs), RUNS / WORKGROUP);
            self.compute(encoder, &self.pipelines.count_visible, &[runs], workgroups);
            let lists = [runs, (4, &self.visible), (5, &self.draws)];
            return self.compute(encoder, &self.pipelines.list_visible, &lists, workgroups);
        }
        if self.sums.size() != 4 * sum_words as u64 {
            self.sums = storage(&self.gpu, sum_words);
        }
        encoder.clear_buffer(&self.sums, 0, None);
        self.compute(
            encoder,
            &self.pipelines.splat,
            &[(2, &self.sums)],
            self.scene.agents.div_ceil(WORKGROUP),
        );
    }

    fn paint(&self, encoder: &mut wgpu::CommandEncoder, style: &Style) {
        let [r, g, b, a] = rgba(style.theme().paper).map(f64::from);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.target,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            ..Default::default()
        });
        let Some(frame) = &self.frame else { return };
        let (layers, scene) = (&self.pipelines, &self.scene);
        let mut layer = |pipeline: &wgpu::RenderPipeline, buffers: &[_], arguments: Option<usize>| {
            let buffers = [&[(0, &self.uniform)], buffers].concat();
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind(&self.gpu, pipeline.get_bind_group_layout(0), &buffers), &[]);
            match arguments {
                Some(index) => {
                    pass.draw_indirect(&self.draws, (index * size_of::<DrawIndirectArgs>()) as u64)
                }
                None => pass.draw(0..6, 0..1),
            }
        };
        let (planes, agents) = (&[(1, &frame.planes)], &[(1, &self.history), (2, &self.visible)]);
        layer(&layers.floor, &[], None);
        if style.heat {
            layer(&layers.heat, &[(2, &self.visits)], None);
        }
        let facts = || layers.facts.iter().filter(|fact| scene.shown_facts >> fact.index & 1 == 1);
        if scene.closeness < 1.0 {
            facts().for_each(|fact| layer(&fact.tint, planes, None));
        }
        if scene.closeness > 0.0 {
            facts().map(|fact| &fact.shape).chain(&layers.cues).for_each(|shape| layer(shape, planes, None));
        }
        layer(if scene.scale >= 1.0 { &layers.near_walls } else { &layers.far_walls }, planes, None);
        if self.averages_agents() {
            return layer(&layers.crowd, &[(3, &self.sums)], None);
        }
        if style.trails {
            layer(&layers.trails, agents, Some(1));
        }
        if scene.draws_goal != 0 {
            layer(&layers.goals, agents, Some(0));
        }
        layer(&layers.agents, agents, Some(0));
    }

    /// Runs a pass, which is given the scene and the history as well as `buffers`.
    fn compute(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        buffers: &[(u32, &wgpu::Buffer)],
        workgroups: u32,
    ) {
        let buffers = [&[(0, &self.uniform), (1, &self.history)], buffers].concat();
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind(&self.gpu, pipeline.get_bind_group_layout(0), &buffers), &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
    }

    fn submit(&self, encoder: wgpu::CommandEncoder) {
        self.gpu.queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&self.scene));
        self.gpu.queue.submit([encoder.finish()]);
    }
}

fn storage(gpu: &Gpu, words: usize) -> wgpu::Buffer {
    gpu.buffer(words, Usage::STORAGE | Usage::COPY_DST)
}

fn target(gpu: &Gpu, [width, height]: [u32; 2]) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
