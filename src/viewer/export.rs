//! Pictures for slides. Each is made on a thread of its own, and gives back its path.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use eframe::egui::Context;
use image::RgbaImage;

use super::files::has_extension;
use super::job::Job;
use super::world::Framing;
use crate::report::figures::Figure;
use crate::session::{Devices, Recipe, Status, Timeline};
use crate::view::{Camera, Caption, Frame, GifWriter, Renderer, write_png};
use crate::{Error, Result};

const ANIMATION_TICKS: u32 = 100;
const FRAME_TIME: Duration = Duration::from_millis(80);
/// For the dialog to fade.
const BEFORE_SCREENSHOT: Duration = Duration::from_millis(300);

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::input(path.display(), format!("cannot write it: {cause}; choose another place"))
}

fn write(path: PathBuf, contents: impl FnOnce(&mut BufWriter<File>, &Path) -> Result<()>) -> Result<PathBuf> {
    let mut file = BufWriter::new(File::create(&path).map_err(cannot_write(&path))?);
    contents(&mut file, &path)?;
    file.flush().map_err(cannot_write(&path))?;
    Ok(path)
}

pub fn figure(context: &Context, figure: Figure, path: PathBuf) -> Job<PathBuf> {
    Job::spawn(context, move |_| {
        write(path, |file, path| {
            let is_png = has_extension(path, "png");
            let written =
                if is_png { figure.write_png(file) } else { file.write_all(figure.svg().as_bytes()) };
            written.map_err(cannot_write(path))
        })
    })
}

pub fn screenshot(context: &Context, path: PathBuf) -> Job<PathBuf> {
    let window = context.clone();
    Job::spawn(context, move |_| {
        std::thread::sleep(BEFORE_SCREENSHOT);
        let (sender, receiver) = mpsc::channel();
        window.request_screenshot(move |shot| drop(sender.send(shot)));
        window.request_repaint();
        let shot = receiver.recv().map_err(|_| Error::Backend("the window gave no picture".into()))?;
        let image = RgbaImage::from_fn(shot.width() as u32, shot.height() as u32, |x, y| {
            shot[(x as usize, y as usize)].to_opaque().to_array().into()
        });
        write(path, |file, path| write_png(&image, file).map_err(cannot_write(path)))
    })
}

/// Runs a copy, so that the run on show is not moved.
pub fn animation(
    context: &Context,
    status: &Status,
    devices: &Devices,
    view: Framing,
    path: PathBuf,
) -> Job<PathBuf> {
    let (recipe, scenario) = (Recipe::clone(&status.recipe), status.cast.scenario.clone());
    let (device, gpu, first) = (devices.for_watching(&scenario), devices.gpu.clone(), status.tick);
    Job::spawn(context, move |observer| {
        let mut timeline = Timeline::new(recipe, scenario, &device, 0)?;
        let renderers = timeline.cast().lanes.iter().map(|lane| Renderer::new(&gpu, lane));
        let mut renderers: Vec<_> = renderers.collect::<Result<_>>()?;
        while timeline.tick() < first {
            observer.progress(0.2 * f64::from(timeline.tick()) / f64::from(first))?;
            timeline.advance((first - timeline.tick()).min(16))?;
        }
        let columns = (renderers.len() as f32).sqrt().ceil() as u32;
        let (rows, size) =
            ((renderers.len() as u32).div_ceil(columns), if columns == 1 { [960, 540] } else { [640, 360] });
        let map_size = Caption::map_size(size);
        let shrink =
            f32::min(map_size[0] as f32 / view.size[0] as f32, map_size[1] as f32 / view.size[1] as f32);
        let camera = Camera { pixels_per_cell: view.camera.pixels_per_cell * shrink, ..view.camera };
        let paper = super::theme::rgb(view.style.theme().paper).to_array().into();
        write(path, |file, path| {
            let mut gif = GifWriter::new(file).map_err(cannot_write(path))?;
            for done in 0..ANIMATION_TICKS {
                observer.progress(0.2 + 0.8 * f64::from(done) / f64::from(ANIMATION_TICKS))?;
                let mut picture = RgbaImage::from_pixel(columns * size[0], rows * size[1], paper);
                for ((renderer, lane), place) in renderers.iter_mut().zip(timeline.lanes()).zip(0..) {
                    renderer.show(&Frame::capture(lane, 0, &gpu)?);
                    let (map, tally) = (renderer.image(&camera, &view.style, map_size)?, lane.tally()?);
                    let caption = Caption {
                        scenario: &lane.engine().scenario,
                        tick: timeline.tick(),
                        scores: Some((&tally, 0)),
                    };
                    let [x, y] = [place % columns * size[0], place / columns * size[1]].map(i64::from);
                    image::imageops::replace(&mut picture, &caption.beside(&map, &view.style, size), x, y);
                }
                gif.add(picture, FRAME_TIME).map_err(cannot_write(path))?;
                if timeline.is_over() {
                    break;
                }
                timeline.advance(1)?;
            }
            Ok(())
        })
    })
}
