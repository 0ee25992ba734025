//! A figure as a list of marks, in CSS pixels from the top left.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef};

use crate::report::comparison::names::printable;
use crate::report::palette::Colour;

pub const INK: Colour = [0x1f, 0x24, 0x30];
pub const FAINT: Colour = [0x5d, 0x65, 0x72];
pub const GRID: Colour = [0xe6, 0xe8, 0xec];
pub const PAPER: Colour = [0xff; 3];

pub static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the font is valid"));

pub type Point = (f64, f64);

pub struct Canvas {
    pub size: Point,
    pub marks: Vec<Mark>,
}

pub enum Mark {
    Line { points: Vec<Point>, colour: Colour, width: f64 },
    Area { points: Vec<Point>, colour: Colour, opacity: f64 },
    Text { text: String, at: Point, style: Lettering },
}

/// Text is centred vertically on its point.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub size: f64,
    pub colour: Colour,
    /// The share of the text that comes before its point.
    pub align: f64,
    pub is_upright: bool,
}

impl Lettering {
    pub const TITLE: Self = Self { size: 13.0, colour: INK, align: 0.0, is_upright: false };
    pub const LABEL: Self = Self { size: 12.0, ..Self::TITLE };
    pub const SMALL: Self = Self { size: 10.5, colour: FAINT, ..Self::TITLE };

    pub fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }

    /// Reading from the bottom up.
    pub fn upright(self) -> Self {
        Self { is_upright: true, ..self }
    }

    pub fn advance(self, letter: char) -> f64 {
        self.in_pixels(FONT.h_advance_unscaled(FONT.glyph_id(letter)))
    }

    pub fn in_pixels(self, font_units: f32) -> f64 {
        f64::from(font_units / FONT.units_per_em().expect("the font has a size")) * self.size
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    /// The width of the widest, or `most`.
    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>, most: f64) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max).min(most).ceil()
    }

    /// The text, with its middle left out if it is wider than `room`: names often differ only at the end.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let half = |letters: &mut dyn Iterator<Item = char>| {
            let mut left = (room - self.advance('…')) / 2.0;
            let fits = |&letter: &char| {
                left -= self.advance(letter);
                left >= 0.0
            };
            letters.take_while(fits).collect::<Vec<_>>()
        };
        let (start, end) = (half(&mut text.chars()), half(&mut text.chars().rev()));
        start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
    }
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Self {
        Self { size: (width, height), marks: Vec::new() }
    }

    pub fn line(&mut self, points: impl Into<Vec<Point>>, colour: Colour, width: f64) {
        self.marks.push(Mark::Line { points: points.into(), colour, width });
    }

    pub fn area(&mut self, points: impl Into<Vec<Point>>, colour: Colour, opacity: f64) {
        self.marks.push(Mark::Area { points: points.into(), colour, opacity });
    }

    pub fn rectangle(&mut self, (left, top): Point, (right, bottom): Point, colour: Colour) {
        self.area([(left, top), (right, top), (right, bottom), (left, bottom)], colour, 1.0);
    }

    /// A regular polygon with a corner at `turn`, in whole turns from the top.
    pub fn polygon(&mut self, (x, y): Point, radius: f64, (corners, turn): (u32, f64), colour: Colour) {
        let corner = |index: u32| {
            let angle = std::f64::consts::TAU * (turn + f64::from(index) / f64::from(corners));
            (x + radius * angle.sin(), y - radius * angle.cos())
        };
        self.area((0..corners).map(corner).collect::<Vec<_>>(), colour, 1.0);
    }

    pub fn text(&mut self, text: &str, at: Point, style: Lettering) {
        self.marks.push(Mark::Text { text: printable(text), at, style });
    }
}
