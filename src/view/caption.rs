//! A column beside a picture, with the scenario's name, the tick, the legend and the scores.

use ab_glyph::{Font, point};
use image::{Rgba, RgbaImage};

use super::{LegendEntry, Style, Subject, legend};
use crate::report::figures::{FONT, Lettering};
use crate::report::palette::Colour;
use crate::report::text;
use crate::scenario::Scenario;
use crate::sim::Tally;

/// Lengths are in ems of the legend's text.
const COLUMN: f64 = 15.0;
const MARGIN: f64 = 1.0;
const ROW: f64 = 1.7;
const SWATCH_RADIUS: f64 = 0.42;
/// Samples along each side of a pixel of a swatch.
const SAMPLES: u32 = 4;

/// What is said beside one picture.
pub struct Caption<'a> {
    pub scenario: &'a Scenario,
    pub tick: u32,
    /// A tally, and the replica's place in its batch.
    pub scores: Option<(&'a Tally, usize)>,
}

enum Row {
    Title(String),
    Heading(String, &'static str),
    Entry(LegendEntry, String),
    Value(String, String),
    HeatScale,
    Gap,
}

impl Caption<'_> {
    /// The part of a picture of this size that the caption leaves for the map.
    pub fn map_size([width, height]: [u32; 2]) -> [u32; 2] {
        [width - (COLUMN * em([width, height])) as u32, height]
    }

    /// A picture of `size`: `map`, which is of [`Self::map_size`], with the caption on its right.
    pub fn beside(&self, map: &RgbaImage, style: &Style, size: [u32; 2]) -> RgbaImage {
        let (theme, rows) = (style.theme(), self.rows(style));
        let [red, green, blue] = theme.paper;
        let mut picture = RgbaImage::from_pixel(size[0], size[1], Rgba([red, green, blue, u8::MAX]));
        image::imageops::replace(&mut picture, map, 0, 0);

        let em = em(size).min(f64::from(size[1]) / (ROW * (rows.len() + 1) as f64));
        let (left, right) = (f64::from(map.width()) + MARGIN * em, f64::from(size[0]) - MARGIN * em);
        let plain = Lettering { size: em, colour: theme.ink, ..Lettering::LABEL };
        let faint = Lettering { size: 0.85 * em, colour: mix(theme.ink, theme.paper, 0.35), ..plain };
        let mut sheet = Sheet(picture);
        for (index, row) in rows.iter().enumerate() {
            let y = (index + 1) as f64 * ROW * em;
            let mut pair = |name: &str, value: &str, left: f64, style: Lettering| {
                let room = right - left - style.width(value) - 0.4 * em;
                sheet.write(&style.fit(name, room), (left, y), style);
                sheet.write(value, (right, y), style.right());
            };
            match row {
                Row::Title(name) => {
                    let size = em * ((right - left - em) / plain.width(name)).clamp(0.9, 1.5);
                    pair(name, "", left, Lettering { size, ..plain });
                }
                Row::Heading(name, value) => pair(name, value, left, faint),
                Row::Value(name, value) => pair(name, value, left, plain),
                Row::Entry(entry, value) => {
                    pair(&entry.label, value, left + 1.6 * em, plain);
                    let (at, radius) = ((left + 0.55 * em, y), SWATCH_RADIUS * em);
                    sheet.swatch(entry, at, 1.14 * radius, mix(entry.colour, theme.ink, 0.6));
                    sheet.swatch(entry, at, radius, entry.colour);
                }
                Row::HeatScale => sheet.scale(theme.heat, (left, y - 0.7 * em), (right, y)),
                Row::Gap => {}
            }
        }
        sheet.0
    }

    fn rows(&self, style: &Style) -> Vec<Row> {
        let (scenario, manifest) = (self.scenario, &self.scenario.world.manifest);
        let mut rows = vec![
            Row::Title(scenario.name.clone()),
            Row::Value(format!("tick {}", self.tick), String::new()),
            Row::Gap,
            Row::Heading("agents".into(), if self.scores.is_some() { "mean score" } else { "" }),
        ];
        let populations = scenario.populations.len();
        for (index, entry) in legend(scenario).into_iter().enumerate() {
            let value = match (entry.subject, self.scores) {
                (Subject::Population(index), Some((tally, replica))) => {
                    number(tally.scores[replica * populations + index])
                }
                (Subject::Fact(index), _) if manifest.facts[index].hidden && !style.show_hidden => continue,
                (Subject::Fact(index), _) if manifest.facts[index].max > 1 => {
                    format!("1 to {}", manifest.facts[index].max)
                }
                _ => String::new(),
            };
            rows.push(Row::Entry(LegendEntry { colour: style.legible(entry.colour), ..entry }, value));
            if index + 1 == populations {
                rows.extend(self.marks().chain([Row::Gap]));
            }
        }
        if style.heat {
            rows.extend([Row::Gap, Row::Heading("few visits".into(), "many"), Row::HeatScale]);
        }
        if let (Some((tally, replica)), 1) = (self.scores, populations) {
            rows.extend([Row::Gap, Row::Heading("metrics".into(), "")]);
            let metrics = manifest.metrics.iter().zip(tally.metrics(replica));
            rows.extend(
                metrics.map(|(metric, &value)| Row::Value(metric.name.replace('_', " "), number(value))),
            );
        }
        rows.dedup_by(|a, b| matches!((a, b), (Row::Gap, Row::Gap)));
        rows
    }

    /// What is drawn on or for agents, with how many have ended in each way.
    fn marks(&self) -> impl Iterator<Item = Row> {
        let populations = self.scenario.populations.len();
        let counts = self
            .scores
            .map_or(&[][..], |(tally, replica)| &tally.counts[replica * populations..][..populations]);
        let endings: [(_, u64); 2] = [
            ("✓  finished", counts.iter().map(|own| own.finished).sum()),
            ("✕  died", counts.iter().map(|own| own.died).sum()),
        ];
        let endings = endings.into_iter().filter(|&(_, count)| count > 0);
        let goal =
            self.scenario.world.manifest.draws_goal.then(|| Row::Value("◉  goal".into(), String::new()));
        goal.into_iter().chain(endings.map(|(name, count)| Row::Value(name.into(), count.to_string())))
    }
}

fn number(value: f64) -> String {
    if value.fract() == 0.0 { format!("{}", value + 0.0) } else { text::number(value) }
}

fn em([width, height]: [u32; 2]) -> f64 {
    (f64::from(height) / 32.0).min(f64::from(width) / 52.0)
}

fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    std::array::from_fn(|part| {
        (f64::from(from[part]) * (1.0 - share) + f64::from(to[part]) * share).round() as u8
    })
}

struct Sheet(RgbaImage);

impl Sheet {
    fn blend(&mut self, x: i64, y: i64, colour: Colour, cover: f64) {
        if let Some(Rgba([rgb @ .., _])) = self.0.get_pixel_mut_checked(x as u32, y as u32) {
            *rgb = mix(*rgb, colour, cover.min(1.0));
        }
    }

    fn write(&mut self, text: &str, (x, y): (f64, f64), style: Lettering) {
        let height = style.in_pixels(FONT.height_unscaled()) as f32;
        let (mut pen, baseline) = (x - style.align * style.width(text), (y + 0.35 * style.size).round());
        for letter in text.chars() {
            let glyph =
                FONT.glyph_id(letter).with_scale_and_position(height, point(pen as f32, baseline as f32));
            if let Some(outline) = FONT.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| {
                    let (x, y) = (corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y));
                    self.blend(x, y, style.colour, cover.into());
                });
            }
            pen += style.advance(letter);
        }
    }

    fn swatch(&mut self, entry: &LegendEntry, middle: (f64, f64), radius: f64, colour: Colour) {
        let (polygon, reach) = (entry.shape.polygon(), (1.4 * radius) as i64 + 2);
        for (right, down) in (-reach..reach).flat_map(|down| (-reach..reach).map(move |right| (right, down)))
        {
            let along = |pixel: i64, step: u32| {
                ((pixel as f64 + (f64::from(step) + 0.5) / f64::from(SAMPLES)) / radius) as f32
            };
            let hits = (0..SAMPLES * SAMPLES).filter(|sample| {
                contains(&polygon, [along(right, sample % SAMPLES), along(down, sample / SAMPLES)])
            });
            let cover = hits.count() as f64 / f64::from(SAMPLES * SAMPLES);
            self.blend(middle.0 as i64 + right, middle.1 as i64 + down, colour, cover);
        }
    }

    fn scale(
        &mut self,
        [low, middle, high]: [Colour; 3],
        (left, top): (f64, f64),
        (right, bottom): (f64, f64),
    ) {
        for x in left as i64..right as i64 {
            let level = (2.0 * (x as f64 - left) / (right - left)).max(0.0);
            let colour = mix(mix(low, middle, level.min(1.0)), high, (level - 1.0).max(0.0));
            (top as i64..bottom as i64).for_each(|y| self.blend(x, y, colour, 1.0));
        }
    }
}

/// Whether a ray to the right of the point crosses the outline an odd number of times.
fn contains(polygon: &[[f32; 2]], [x, y]: [f32; 2]) -> bool {
    let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crosses = |&([x0, y0], [x1, y1]): &(&[f32; 2], &[f32; 2])| {
        (*y0 > y) != (*y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
    };
    sides.filter(crosses).count() % 2 == 1
}
