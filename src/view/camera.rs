//! Which part of the map is in view.

use std::array::from_fn;

use crate::scenario::Map;

/// The share of the viewport that a fitted map takes.
const FILL: f32 = 0.96;

/// Cell (x, y) covers x to x + 1 and y to y + 1. Pixels count from the viewport's upper left corner,
/// and a `viewport` is its width and height.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// The point of the map, in cells, in the middle of the viewport.
    pub centre: [f32; 2],
    pub pixels_per_cell: f32,
}

impl Camera {
    /// The least and the most pixels to a cell.
    pub const ZOOM: [f32; 2] = [1.0 / 256.0, 2048.0];

    /// The whole map, with a narrow margin.
    pub fn fit(map: &Map, viewport: [f32; 2]) -> Self {
        let [width, height] = [map.width as f32, map.height as f32];
        let scale = FILL * (viewport[0] / width).min(viewport[1] / height);
        Self { centre: [width / 2.0, height / 2.0], pixels_per_cell: within_zoom(scale) }
    }

    /// Drags the map by this many pixels.
    pub fn pan(&mut self, pixels: [f32; 2]) {
        self.centre = from_fn(|axis| self.centre[axis] - pixels[axis] / self.pixels_per_cell);
    }

    /// Magnifies by `factor`, keeping still what is under the pixel `about`.
    pub fn zoom(&mut self, factor: f32, about: [f32; 2], viewport: [f32; 2]) {
        let anchor = self.to_cells(about, viewport);
        self.pixels_per_cell = within_zoom(self.pixels_per_cell * factor);
        let moved = self.to_pixels(anchor, viewport);
        self.pan(from_fn(|axis| about[axis] - moved[axis]));
    }

    pub fn to_cells(&self, pixel: [f32; 2], viewport: [f32; 2]) -> [f32; 2] {
        from_fn(|axis| self.centre[axis] + (pixel[axis] - viewport[axis] / 2.0) / self.pixels_per_cell)
    }

    pub fn to_pixels(&self, cells: [f32; 2], viewport: [f32; 2]) -> [f32; 2] {
        from_fn(|axis| viewport[axis] / 2.0 + (cells[axis] - self.centre[axis]) * self.pixels_per_cell)
    }

    /// The cell under a pixel, if that is on the map.
    pub fn cell_at(&self, pixel: [f32; 2], viewport: [f32; 2], map: &Map) -> Option<[u32; 2]> {
        let [x, y] = self.to_cells(pixel, viewport);
        let is_on_map = (0.0..map.width as f32).contains(&x) && (0.0..map.height as f32).contains(&y);
        is_on_map.then_some([x as u32, y as u32])
    }
}

fn within_zoom(pixels_per_cell: f32) -> f32 {
    pixels_per_cell.clamp(Camera::ZOOM[0], Camera::ZOOM[1])
}
