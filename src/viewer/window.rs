//! The real window, on the device that simulations share.

use std::cell::RefCell;
use std::fmt;
use std::time::{Duration, Instant};

use eframe::egui::{self, ViewportBuilder, ViewportCommand};
use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetup, WgpuSetupExisting};

use super::Viewer;
use crate::backend::Choice;
use crate::backend::gpu::Gpu;
use crate::session::{Command, Devices};
use crate::{Error, Result};

const NO_ADAPTER: &str = "no graphics adapter was found; install a Vulkan, Metal or DirectX 12 driver (on \
    Debian, mesa-vulkan-drivers has a software one)";
const NO_DISPLAY: &str = "run it on a desktop; Linux needs X11 or XWayland, and on Debian the packages \
    libxkbcommon-x11-0, libxcursor1 and libxi6";

/// Opens the window, and returns when it is closed or `limit` has passed since the run first showed.
pub fn run(
    first: Command,
    choice: Choice,
    threads: Option<usize>,
    limit: Option<Duration>,
) -> Result<FrameTimes> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let wanted = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&wanted))
        .map_err(|_| Error::Backend(NO_ADAPTER.into()))?;
    let devices = Devices::new(Gpu::on(&adapter)?, choice, threads)?;
    let (device, queue) = (devices.gpu.device.clone(), devices.gpu.queue.clone());
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default()
            .with_inner_size([1280.0, 720.0])
            .with_min_inner_size([1000.0, 560.0]),
        wgpu_options: WgpuConfiguration {
            wgpu_setup: WgpuSetup::Existing(WgpuSetupExisting { instance, adapter, device, queue }),
            ..Default::default()
        },
        dithering: false,
        ..Default::default()
    };
    let log = RefCell::new(Log::default());
    let create = |creation: &eframe::CreationContext| {
        let remembered = creation.storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY));
        let screen = creation.wgpu_render_state.clone();
        let viewer = Viewer::new(&creation.egui_ctx, devices, screen, remembered.unwrap_or_default(), first);
        Ok(Box::new(Window { viewer, limit, log: &log }) as Box<dyn eframe::App>)
    };
    eframe::run_native("Percepta", options, Box::new(create))
        .map_err(|cause| Error::Backend(format!("no window could be opened ({cause}); {NO_DISPLAY}")))?;
    let log = log.into_inner();
    log.error.clone().map_or_else(|| Ok(log.times()), Err)
}

struct Window<'a> {
    viewer: Viewer,
    limit: Option<Duration>,
    log: &'a RefCell<Log>,
}

impl eframe::App for Window<'_> {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let start = Instant::now();
        self.viewer.ui(ui);
        if let (Some(_), Some(error)) = (self.limit, self.viewer.error()) {
            self.log.borrow_mut().error = Some(error.clone());
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        if let (Some(limit), Some(status)) = (self.limit, self.viewer.status()) {
            let log = &mut *self.log.borrow_mut();
            log.frames.push((start, start.elapsed()));
            log.tick = status.tick;
            // Drawing all the time shows how long the interface ever takes to answer.
            ui.ctx().request_repaint();
            if log.frames[0].0.elapsed() >= limit {
                ui.ctx().send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, eframe::APP_KEY, self.viewer.preferences());
    }
}

#[derive(Default)]
struct Log {
    /// When each began, and how long the interface worked on it.
    frames: Vec<(Instant, Duration)>,
    tick: u32,
    /// What cut the timing short.
    error: Option<Error>,
}

/// Milliseconds: the median, the 99th percentile and the greatest.
#[derive(Debug, serde::Serialize)]
pub struct FrameTimes {
    pub frames: usize,
    pub tick: u32,
    /// Laying out the panels, and recording the world's drawing.
    pub interface_ms: [f64; 3],
    /// From one frame to the next, with the drawing itself.
    pub interval_ms: [f64; 3],
}

impl Log {
    fn times(&self) -> FrameTimes {
        let summary = |mut spans: Vec<Duration>| {
            spans.sort();
            let at =
                |share| spans.get(spans.len().saturating_sub(1) * share / 100).copied().unwrap_or_default();
            [50, 99, 100].map(|share| 1e3 * at(share).as_secs_f64())
        };
        FrameTimes {
            frames: self.frames.len(),
            tick: self.tick,
            interface_ms: summary(self.frames.iter().map(|frame| frame.1).collect()),
            interval_ms: summary(self.frames.windows(2).map(|pair| pair[1].0 - pair[0].0).collect()),
        }
    }
}

impl fmt::Display for FrameTimes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} frames, to tick {}", self.frames, self.tick)?;
        for (what, [median, high, most]) in
            [("interface", self.interface_ms), ("frame to frame", self.interval_ms)]
        {
            write!(f, "\n{what}: median {median:.1} ms, 99% within {high:.1} ms, longest {most:.1} ms")?;
        }
        Ok(())
    }
}
