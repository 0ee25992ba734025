//! Draws a figure's marks with plotters.

use std::io::{self, Write};
use std::sync::Once;

use ab_glyph::Font;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Figure;
use super::canvas::{FONT, Lettering, Mark, Point};
use crate::report::palette::Colour;

/// Verdana is as wide as DejaVu Sans, so text that was measured in one fits in the other.
const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// Plotters has whole coordinates only, so an SVG is drawn large and shown small.
const SVG_SCALE: f64 = 10.0;
/// 288 dots an inch.
const PNG_SCALE: f64 = 3.0;
/// A large figure gets fewer dots, to save memory.
const PNG_PIXELS: f64 = 4e6;
/// Plotters divides a font's size by this for SVG.
const SVG_FONT_FACTOR: f64 = 1.24;
/// From the middle of a lower-case letter to its foot, in ems.
const BASELINE: f64 = 0.273;

type Area<B> = DrawingArea<B, Shift>;
type Drawn<B> = DrawResult<(), B>;

impl Figure {
    pub fn svg(&self) -> String {
        let (mut svg, [large, shown]) = (String::new(), [SVG_SCALE, 1.0].map(|scale| self.size(scale)));
        self.draw(SVGBackend::with_string(&mut svg, large), SVG_SCALE, svg_text)
            .expect("a string takes anything");
        let [large, shown] =
            [large, shown].map(|(width, height)| format!(r#"width="{width}" height="{height}""#));
        svg.replacen(&large, &shown, 1)
    }

    /// The figure with `scale` pixels to each of its own.
    pub fn image(&self, scale: f64) -> image::RgbImage {
        let size = self.size(scale);
        let mut image = image::RgbImage::new(size.0, size.1);
        self.draw(BitMapBackend::with_buffer(&mut image, size), scale, bitmap_text).expect("the buffer fits");
        image
    }

    pub fn write_png(&self, file: impl Write) -> io::Result<()> {
        let encoder = PngEncoder::new_with_quality(file, CompressionType::Level(3), FilterType::Up);
        let (width, height) = self.canvas.size;
        let scale = (PNG_PIXELS / (width * height)).sqrt().clamp(2.0, PNG_SCALE);
        self.image(scale).write_with_encoder(encoder).map_err(io::Error::other)
    }

    fn size(&self, scale: f64) -> (u32, u32) {
        let (width, height) = self.canvas.size;
        ((width.ceil() * scale) as u32, (height.ceil() * scale) as u32)
    }

    fn draw<B: DrawingBackend>(
        &self,
        backend: B,
        scale: f64,
        write: fn(&Area<B>, &str, Point, Lettering) -> Drawn<B>,
    ) -> Drawn<B> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            let font = plotters::style::register_font(FAMILY, FontStyle::Normal, dejavu::sans::regular());
            assert!(font.is_ok(), "the font is valid");
        });
        let area = backend.into_drawing_area();
        area.fill(&WHITE)?;
        let scaled =
            |points: &[Point]| points.iter().map(|(x, y)| whole((x * scale, y * scale))).collect::<Vec<_>>();
        for mark in &self.canvas.marks {
            match mark {
                Mark::Line { points, colour, width } => {
                    let style = rgb(*colour).stroke_width((width * scale).round().max(1.0) as u32);
                    area.draw(&PathElement::new(scaled(points), style))
                }
                Mark::Area { points, colour, opacity } => {
                    area.draw(&Polygon::new(scaled(points), rgb(*colour).mix(*opacity)))
                }
                Mark::Text { text, at: (x, y), style } => write(
                    &area,
                    text,
                    (x * scale, y * scale),
                    Lettering { size: style.size * scale, ..*style },
                ),
            }?;
        }
        area.present()
    }
}

fn svg_text<B: DrawingBackend>(area: &Area<B>, text: &str, at: Point, style: Lettering) -> Drawn<B> {
    let side = [HPos::Left, HPos::Center, HPos::Right][(2.0 * style.align) as usize];
    area.draw_text(
        text,
        &font(style, style.size * SVG_FONT_FACTOR).pos(Pos::new(side, VPos::Center)),
        whole(at),
    )
}

/// A letter at a time, because plotters leaves out their side bearings, which makes the spacing uneven.
fn bitmap_text<B: DrawingBackend>(area: &Area<B>, text: &str, (x, y): Point, style: Lettering) -> Drawn<B> {
    let height = style.in_pixels(FONT.height_unscaled());
    let (font, down) = (font(style, height), BASELINE * style.size - height / 2.0);
    let mut pen = -style.align * style.width(text);
    for letter in text.chars() {
        let along = pen + style.in_pixels(FONT.h_side_bearing_unscaled(FONT.glyph_id(letter)));
        let at = if style.is_upright { (x + down, y - along.floor()) } else { (x + along.floor(), y + down) };
        area.draw_text(letter.encode_utf8(&mut [0; 4]), &font, whole(at))?;
        pen += style.advance(letter);
    }
    Ok(())
}

fn font(style: Lettering, size: f64) -> TextStyle<'static> {
    let turn = if style.is_upright { FontTransform::Rotate270 } else { FontTransform::None };
    (FAMILY, size).into_font().transform(turn).color(&rgb(style.colour))
}

fn whole((x, y): Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}

fn rgb([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}
