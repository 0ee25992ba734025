//! Pictures as PNG and animated GIF.

use std::io::{self, Write};
use std::time::Duration;

use image::RgbaImage;
use image::codecs::gif::{GifEncoder, Repeat};
use image::codecs::png::PngEncoder;

/// The choice of a frame's 256 colours looks at one pixel in this many.
const GIF_SAMPLING: i32 = 10;

pub fn write_png(image: &RgbaImage, file: impl Write) -> io::Result<()> {
    image.write_with_encoder(PngEncoder::new(file)).map_err(io::Error::other)
}

/// Writes a GIF that loops, a frame at a time. Dropping it ends the file.
pub struct GifWriter<W: Write>(GifEncoder<W>);

impl<W: Write> GifWriter<W> {
    pub fn new(file: W) -> io::Result<Self> {
        let mut encoder = GifEncoder::new_with_speed(file, GIF_SAMPLING);
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self(encoder))
    }

    /// Adds a frame of the same size as the first. A GIF counts time in hundredths of a second.
    pub fn add(&mut self, image: RgbaImage, shown_for: Duration) -> io::Result<()> {
        let delay = image::Delay::from_saturating_duration(shown_for);
        self.0.encode_frame(image::Frame::from_parts(image, 0, 0, delay)).map_err(io::Error::other)
    }
}
