//! Maps from images, a cell for each pixel.

use std::io::Cursor;

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageReader, Pixel, Rgba};

use super::{Map, check_size};
use crate::scenario::document::Place;
use crate::scenario::limits;
use crate::scenario::source::Location;
use crate::{Error, Result};

pub fn read(
    file: &Location,
    named_at: &Place,
    max_side: u32,
    passable: impl Fn(Rgba<u8>) -> bool,
) -> Result<Map> {
    let broken = |cause: ImageError| {
        Error::input(file, format!("cannot decode the image: {cause}; save it again as PNG, PGM or BMP"))
    };
    let reader = ImageReader::new(Cursor::new(file.bytes(limits::MAP_BYTES, named_at)?));
    let decoder = reader
        .with_guessed_format()
        .map_err(ImageError::from)
        .and_then(ImageReader::into_decoder)
        .map_err(broken)?;
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize, max_side, file)?;
    let image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    let cells = image.pixels().map(|(_, _, pixel)| if passable(pixel) { Map::FLOOR } else { Map::WALL });
    Ok(Map { width, height, cells: cells.collect() })
}

/// Whether a pixel looks light on a white page, so that walls drawn on a transparent ground work.
pub fn is_light(pixel: Rgba<u8>) -> bool {
    let [luma, alpha] = pixel.to_luma_alpha().0.map(u32::from);
    let darkness = (255 - luma) * alpha / 255;
    darkness < 128
}
