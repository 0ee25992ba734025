//! `percepta render`

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use image::RgbaImage;

use super::progress::Progress;
use super::{DeviceOptions, Output};
use crate::backend::Device;
use crate::backend::gpu::{self, Gpu};
use crate::kernel::Table;
use crate::scenario::{self, Overrides, Scenario};
use crate::sim::Simulation;
use crate::study::Observer;
use crate::view::{Camera, Caption, Frame, GifWriter, Renderer, Style, write_png};
use crate::{Error, Result};

const SIDES: std::ops::RangeInclusive<u32> = 64..=4096;
/// The frames of a GIF after its first: unless `--every` is given, and at most.
const USUAL_FRAMES: u32 = 100;
const MOST_FRAMES: u32 = 1000;
const LAST_FRAME: Duration = Duration::from_millis(1500);

#[derive(clap::Args)]
pub(super) struct Options {
    /// A built-in scenario (see `percepta list`) or a .toml file
    scenario: String,
    /// A .png file for the end of the run, or a .gif file for all of it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// The replica to draw, counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    replica: u32,
    /// Ticks between the frames of a GIF [default: enough to keep to about 100 frames]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    /// Frames of a GIF in a second
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=50))]
    fps: u32,
    /// Magnify the map this many times
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = zoom)]
    zoom: f32,
    /// The cell in the middle of the picture [default: the middle of the map]
    #[arg(long, value_name = "X,Y", value_parser = |text: &str| pair(text, ','))]
    centre: Option<[u32; 2]>,
    /// Draw on a dark ground
    #[arg(long)]
    dark: bool,
    /// Draw where each agent has just been
    #[arg(long)]
    trails: bool,
    /// Colour each cell by how often agents have been on it
    #[arg(long)]
    heat: bool,
    /// Leave out the facts that sensors do not show
    #[arg(long)]
    no_hidden: bool,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    device: DeviceOptions,
}

fn pair(text: &str, separator: char) -> std::result::Result<[u32; 2], String> {
    let numbers = text.split_once(separator).and_then(|(a, b)| Some([a.parse().ok()?, b.parse().ok()?]));
    numbers.ok_or_else(|| format!("give two whole numbers, as in 640{separator}480"))
}

fn size(text: &str) -> std::result::Result<[u32; 2], String> {
    let size = Some(pair(text, 'x')?).filter(|size| size.iter().all(|side| SIDES.contains(side)));
    size.ok_or_else(|| format!("each side must be from {} to {}", SIDES.start(), SIDES.end()))
}

fn zoom(text: &str) -> std::result::Result<f32, &'static str> {
    text.parse().ok().filter(|zoom| (0.1..=10_000.0).contains(zoom)).ok_or("give a number from 0.1 to 10000")
}

/// The best adapter. A software one will do, but unlike a simulation, drawing cannot do without.
pub(super) fn adapter() -> Result<Gpu> {
    let message = "drawing needs a graphics adapter, and none was found; install a Vulkan, Metal or DirectX 12 \
                   driver (on Debian and Ubuntu, mesa-vulkan-drivers has one that needs no GPU)";
    Gpu::on(gpu::adapters().first().ok_or_else(|| Error::Backend(message.to_owned()))?)
}

pub(super) fn execute(options: &Options) -> Result<Output> {
    let scenario = scenario::load(&options.scenario, &options.overrides)?;
    let is_gif = options.check(&scenario)?;
    let camera = options.camera(&scenario)?;
    let mut film = Film::new(options, &scenario, camera)?;
    let failed = |error: io::Error| Error::input(options.out.display(), error);

    let end = film.last_tick()?;
    let (mut bytes, mut frames) = (Vec::new(), 1);
    if is_gif {
        let every = options.every.unwrap_or(end.div_ceil(USUAL_FRAMES).max(1));
        if end.div_ceil(every) > MOST_FRAMES {
            let message = format!(
                "a GIF has at most {MOST_FRAMES} frames after its first; for {end} ticks, give at least {}",
                end.div_ceil(MOST_FRAMES)
            );
            return Err(Error::input("--every", message));
        }
        film.rewind()?;
        let mut gif = GifWriter::new(&mut bytes).map_err(failed)?;
        for tick in (0..end).step_by(every as usize) {
            gif.add(film.picture(tick, end)?, Duration::from_secs(1) / options.fps).map_err(failed)?;
            frames += 1;
        }
        gif.add(film.picture(end, end)?, LAST_FRAME).map_err(failed)?;
    } else {
        if options.trails || options.heat {
            film.rewind()?;
        }
        write_png(&film.picture(end, end)?, &mut bytes).map_err(failed)?;
    }
    let file = OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(true)
        .create_new(!options.force)
        .open(&options.out);
    file.and_then(|mut file| file.write_all(&bytes)).map_err(failed)?;

    let ([width, height], out) = (options.size, options.out.display().to_string());
    let shown = if is_gif { format!("{frames} frames of ticks 0 to {end}") } else { format!("tick {end}") };
    let data = serde_json::json!({
        "file": out, "width": width, "height": height, "replica": options.replica, "frames": frames, "tick": end,
    });
    Ok(Output::new(format!("Wrote {out}: {shown}, {width}x{height}"), &data))
}

impl Options {
    /// Refuses what can be known to fail before anything runs. Returns whether a GIF is wanted.
    fn check(&self, scenario: &Scenario) -> Result<bool> {
        let refuse = |message: &str| Err(Error::input(self.out.display(), message));
        let is = |kind: &str| self.out.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
        if !is("png") && !is("gif") {
            return refuse("the name must end in .png or .gif");
        }
        if self.out.exists() && !self.force {
            return refuse("it already exists; choose another name, or add --force to replace it");
        }
        if !Path::new(".").join(&self.out).parent().is_some_and(Path::is_dir) {
            return refuse("its folder does not exist; create that first");
        }
        if self.every.is_some() && !is("gif") {
            return Err(Error::input(
                "--every",
                "a PNG has one frame; write a .gif, or choose its tick with --ticks",
            ));
        }
        if self.replica >= scenario.replicas {
            let message =
                format!("the last replica is {}; choose another, or raise --replicas", scenario.replicas - 1);
            return Err(Error::input("--replica", message));
        }
        Ok(is("gif"))
    }

    fn camera(&self, scenario: &Scenario) -> Result<Camera> {
        let (map, viewport) = (&scenario.map, Caption::map_size(self.size).map(|side| side as f32));
        let mut camera = Camera::fit(map, viewport);
        camera.zoom(self.zoom, viewport.map(|side| side / 2.0), viewport);
        if let Some([x, y]) = self.centre {
            let message = format!(
                "the map has {}x{} cells, counted from 0,0; choose one of them",
                map.width, map.height
            );
            map.cell(x, y).ok_or_else(|| Error::input("--centre", message))?;
            camera.centre = [x as f32 + 0.5, y as f32 + 0.5];
        }
        Ok(camera)
    }
}

/// One replica, and what draws it.
struct Film<'a> {
    options: &'a Options,
    scenario: &'a Scenario,
    camera: Camera,
    gpu: Gpu,
    simulation: Simulation,
    renderer: Renderer,
    progress: Progress,
}

impl<'a> Film<'a> {
    fn new(options: &'a Options, scenario: &'a Scenario, camera: Camera) -> Result<Self> {
        let gpu = adapter()?;
        let one = Scenario { replicas: 1, ..scenario.clone() };
        let device = match Device::choose(options.device.backend, options.device.threads(), &one)? {
            Device::Gpu(_) => Device::Gpu(gpu.clone()),
            cpu => cpu,
        };
        let renderer = Renderer::new(&gpu, scenario)?;
        let simulation = Simulation::compile(scenario, &device, Some(1))?;
        Ok(Self {
            options,
            scenario,
            camera,
            gpu,
            simulation,
            renderer,
            progress: Progress::new(&scenario.name),
        })
    }

    fn rewind(&mut self) -> Result<()> {
        self.simulation.start(self.options.replica..self.options.replica + 1)
    }

    /// Runs the replica to its end, which is early if all its agents are done.
    fn last_tick(&mut self) -> Result<u32> {
        self.rewind()?;
        self.simulation.advance(self.scenario.ticks)?;
        let (engine, mut tick) = (self.simulation.engine(), 0);
        let header = engine.layout().header;
        engine.for_each_row(Table::Headers.into(), header.words, |_, _, row| tick = row[header.tick])?;
        Ok(tick)
    }

    /// Runs on to `tick` of `end`. Trails and heat take in every tick on the way.
    fn picture(&mut self, tick: u32, end: u32) -> Result<RgbaImage> {
        let Options { dark, trails, heat, no_hidden, size, .. } = *self.options;
        loop {
            self.renderer.show(&Frame::capture(&self.simulation, 0, &self.gpu)?);
            // Unbounded, the queue would hold every frame of a long run.
            self.gpu.finish()?;
            let clock = self.simulation.clock();
            if clock.tick >= tick || clock.is_over {
                break;
            }
            self.simulation.advance(if trails || heat { 1 } else { tick - clock.tick })?;
            self.progress.progress(f64::from(clock.tick) / f64::from(end))?;
        }
        let style = Style { dark, trails, heat, show_hidden: !no_hidden };
        let map = self.renderer.image(&self.camera, &style, Caption::map_size(size))?;
        let tally = self.simulation.tally()?;
        Ok(Caption { scenario: self.scenario, tick, scores: Some((&tally, 0)) }.beside(&map, &style, size))
    }
}
