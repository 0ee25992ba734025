//! Finds and opens a wgpu adapter.

use std::sync::{Arc, Mutex, PoisonError};

use wgpu::DeviceType;

use crate::{Error, Result};

/// How work is cut up. None of it changes a result.
#[derive(Debug, Clone, Copy)]
pub struct Cuts {
    /// The most bytes in one binding.
    pub binding_bytes: usize,
    /// The most workgroups in one dispatch.
    pub workgroups: u32,
    /// The most outcomes that a search may weigh in one dispatch.
    pub slice_outcomes: u32,
    /// The most bytes in a population's pool of scratch.
    pub scratch_bytes: usize,
}

/// An open adapter.
#[derive(Clone)]
pub struct Gpu {
    pub info: wgpu::AdapterInfo,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub cuts: Cuts,
    failure: Arc<Mutex<Option<String>>>,
}

/// Every adapter, the most promising first.
pub fn adapters() -> Vec<wgpu::Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    adapters
}

impl Gpu {
    pub fn open(hardware_only: bool) -> Result<Self> {
        let is_allowed =
            |adapter: &wgpu::Adapter| !hardware_only || adapter.get_info().device_type != DeviceType::Cpu;
        let adapter = adapters().into_iter().find(is_allowed).ok_or_else(|| {
            let message = "no GPU adapter was found; install a Vulkan, Metal or DirectX 12 driver (on Debian, \
                           mesa-vulkan-drivers has a software one), or use --backend cpu";
            Error::Backend(message.to_owned())
        })?;
        Self::on(&adapter)
    }

    pub fn on(adapter: &wgpu::Adapter) -> Result<Self> {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::Backend(format!("{} could not be opened: {error}", info.name)))?;
        let failure = Arc::<Mutex<Option<String>>>::default();
        let remember = |failure: &Mutex<Option<String>>, message| {
            failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(message);
        };
        let (on_error, on_loss) = (Arc::clone(&failure), Arc::clone(&failure));
        device.on_uncaptured_error(Arc::new(move |error| remember(&on_error, error.to_string())));
        device.set_device_lost_callback(move |_, reason| {
            remember(&on_loss, format!("the device was lost: {reason}"))
        });
        let cuts = Cuts {
            binding_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) as usize,
            workgroups: limits.max_compute_workgroups_per_dimension.min(65_535),
            // Software Vulkan allows a shader 65,535 turns of all its loops together.
            slice_outcomes: if info.device_type == DeviceType::Cpu { 1 << 13 } else { 1 << 15 },
            scratch_bytes: if info.device_type == DeviceType::Cpu { 32 << 20 } else { 256 << 20 },
        };
        Ok(Self { info, device, queue, cuts, failure })
    }

    /// Whether the two are clones of one opening, and so can use each other's buffers.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.failure, &other.failure)
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    pub fn describe(&self) -> String {
        format!(
            "{} ({}{})",
            self.info.name,
            self.info.backend,
            if self.is_software() { ", software" } else { "" }
        )
    }

    /// Waits for all submitted work, and reports anything that has gone wrong.
    pub fn finish(&self) -> Result<()> {
        let waited =
            self.device.poll(wgpu::PollType::wait_indefinitely()).err().map(|error| error.to_string());
        match self.failure.lock().unwrap_or_else(PoisonError::into_inner).take().or(waited) {
            Some(cause) => Err(self.failed(&cause)),
            None => Ok(()),
        }
    }

    pub(super) fn failed(&self, cause: &str) -> Error {
        Error::Backend(format!("{} failed: {cause}; --backend cpu gives the same results", self.info.name))
    }

    /// Copies words from a buffer to the host.
    pub fn download(
        &self,
        source: &wgpu::Buffer,
        words: std::ops::Range<usize>,
        into: &mut Vec<u32>,
    ) -> Result<()> {
        let size = 4 * words.len() as u64;
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let staging = self.buffer(words.len(), usage);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, 4 * words.start as u64, &staging, 0, size);
        self.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., |_| {});
        self.finish()?;
        let mapped = staging.get_mapped_range(..).map_err(|error| self.failed(&error.to_string()))?;
        into.extend_from_slice(bytemuck::cast_slice(&mapped));
        Ok(())
    }

    pub fn buffer(&self, words: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = 4 * words as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}
