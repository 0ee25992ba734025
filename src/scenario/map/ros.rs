//! The maps of ROS's map_server: a YAML description and the image that it names.

use image::Rgba;
use serde::Deserialize;
use serde_saphyr::Spanned;

use super::{Map, picture};
use crate::scenario::document::{Node, Place};
use crate::scenario::source::Location;
use crate::{Error, Result};

/// `resolution` and `origin` place the map in the real world, which does not matter here.
#[derive(Deserialize)]
struct Description {
    image: Spanned<String>,
    negate: Spanned<String>,
    occupied_thresh: Spanned<String>,
    free_thresh: Spanned<String>,
    mode: Option<Spanned<String>>,
}

pub fn read(file: &Location, named_at: &Place, max_side: u32) -> Result<Map> {
    let place = Place::file(file);
    let description: Description = serde_saphyr::from_str(&file.source(named_at)?.text).map_err(|error| {
        let place = error.location().map_or_else(|| place.clone(), |at| place.line(at.line() as usize));
        let remedy = "a ROS map gives `image`, `negate`, `occupied_thresh` and `free_thresh`";
        Error::input(place, format!("{}; {remedy}", error.without_snippet()))
    })?;
    let node = |key, field: &Spanned<String>| {
        Node::scalar(key, &field.value, &place.line(field.referenced.line() as usize))
    };

    let negate = node("negate", &description.negate).flag()?;
    let occupied = node("occupied_thresh", &description.occupied_thresh).number(0.0..=1.0)?;
    let free = node("free_thresh", &description.free_thresh).number(0.0..=occupied)?;
    let mode = description
        .mode
        .map_or(Ok(0), |mode| node("mode", &mode).one_of("mode", &["trinary", "scale", "raw"]))?;
    let raw = mode == 2;

    // Trinary and scale differ only in cells that are not free. A pixel that is not opaque is unknown.
    let is_free = |Rgba([red, green, blue, alpha]): Rgba<u8>| {
        let shade = (f64::from(red) + f64::from(green) + f64::from(blue)) / 3.0;
        let occupancy = if negate { shade } else { 255.0 - shade } / 255.0;
        alpha == u8::MAX && if raw { shade == 0.0 } else { occupancy < free }
    };
    let image = node("image", &description.image);
    picture::read(&image.location()?, &image.place, max_side, is_free)
}
