//! Small parts that several panels use.

use eframe::egui::{
    self, Align, CollapsingHeader, Color32, Layout, Mesh, Painter, Pos2, Response, Sense, Slider,
    SliderClamping, Ui, Vec2, vec2,
};

use egui_plot::{GridInput, GridMark, Plot};

use super::theme;
use crate::report::palette;
use crate::scenario::{Declaration, SettingKind};
use crate::session::Recipe;
use crate::view::Shape;

/// The distance in which a plot states its `base_step_size`.
const GRID_POINTS: f32 = 8.0;

/// `dirt_returns_after` as `dirt returns after`.
pub fn words(name: &str) -> String {
    name.replace('_', " ")
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u32) -> String {
    indicatif::HumanCount(number.into()).to_string()
}

pub fn section(ui: &mut Ui, title: &str, is_open: bool, body: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(theme::bold(title))
        .default_open(is_open)
        .show_unindented(ui, |ui| ui.push_id(title, body));
    ui.separator();
}

pub fn dialog(context: &egui::Context, name: &str) -> egui::Modal {
    egui::Modal::new(egui::Id::unique(name))
        .frame(egui::Frame::popup(&context.global_style()).inner_margin(14))
}

/// A row with something at each end. The right one is laid out first, from the right.
pub fn row<T>(ui: &mut Ui, left: impl FnOnce(&mut Ui), right: impl FnOnce(&mut Ui) -> T) -> T {
    let from_the_right = |ui: &mut Ui| {
        let result = right(ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            left(ui);
        });
        result
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), from_the_right).inner).inner
}

pub fn paint_shape(painter: &Painter, centre: Pos2, radius: f32, shape: Shape, colour: Color32) {
    let points: Vec<_> =
        shape.polygon().into_iter().map(|point| centre + radius * Vec2::from(point)).collect();
    let (mut fan, count) = (Mesh::default(), points.len() as u32);
    points.iter().chain([&centre]).for_each(|&point| fan.colored_vertex(point, colour));
    (0..count).for_each(|index| fan.add_triangle(count, index, (index + 1) % count));
    painter.add(fan);
    // A mesh has hard edges, and a line soft ones.
    painter.add(egui::Shape::closed_line(points, (1.0, colour)));
}

pub fn symbol(ui: &mut Ui, shape: Shape, colour: palette::Colour) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(15.0), Sense::hover());
    paint_shape(ui.painter(), rect.center(), 5.0, shape, theme::legible(ui, colour));
}

pub fn shape_of(label: &str, labels: &[String]) -> Shape {
    let (corners, turn, radius) = palette::shape(label, labels);
    Shape { corners, turn: turn as f32, radius: radius as f32, waist: 1.0 }
}

pub fn colour_of(ui: &Ui, label: &str, labels: &[String]) -> Color32 {
    theme::legible(ui, palette::colour(label, labels))
}

/// A population's symbol and name.
pub fn badge(ui: &mut Ui, label: &str, labels: &[String]) {
    symbol(ui, shape_of(label, labels), palette::colour(label, labels));
    ui.label(theme::bold(label));
}

/// A bar from zero to `value`, on a scale that takes in all of `values`.
pub fn bar(ui: &mut Ui, value: f64, values: impl Iterator<Item = f64>, colour: Color32) {
    let (low, high) = values.fold((0.0, 1e-9), |(low, high), own| (own.min(low), own.max(high)));
    let (track, _) = ui.allocate_exact_size(vec2(ui.available_width(), 7.0), Sense::hover());
    let x = |value: f64| track.left() + track.width() * ((value - low) / (high - low)) as f32;
    ui.painter().rect_filled(track, 3.0, ui.visuals().widgets.inactive.bg_fill);
    let filled = egui::Rect::from_x_y_ranges(x(value.min(0.0))..=x(value.max(0.0)), track.y_range());
    ui.painter().rect_filled(filled, 3.0, colour);
}

#[derive(Clone, Copy)]
struct Draft {
    revision: u64,
    value: f64,
    is_sent: bool,
}

/// A number whose change restarts the run. It is returned once, when the pointer lets go, and stays on
/// show until the run's `revision` moves on.
pub fn staged(
    ui: &mut Ui,
    (name, revision): (&str, u64),
    current: f64,
    control: impl FnOnce(&mut Ui, &mut f64) -> Response,
) -> Option<f64> {
    let id = ui.scope_id().with(name);
    let kept = ui
        .data(|data| data.get_temp::<Draft>(id))
        .filter(|draft| draft.revision == revision || !draft.is_sent);
    let mut draft = kept.unwrap_or(Draft { revision, value: current, is_sent: true });
    let response = control(ui, &mut draft.value);
    let is_pending = !draft.is_sent || response.changed();
    let is_held = is_pending && response.is_pointer_button_down_on();
    ui.data_mut(|data| data.insert_temp(id, Draft { revision, is_sent: !is_held, ..draft }));
    (is_pending && !is_held && draft.value != current).then_some(draft.value)
}

/// A named number that can be dragged or typed, with its help beneath.
pub fn number(
    ui: &mut Ui,
    key: (&str, u64),
    help: &str,
    current: f64,
    range: [f64; 2],
    step: f64,
) -> Option<f64> {
    let control = |ui: &mut Ui, value: &mut f64| {
        let decimals = if step >= 1.0 { 0 } else { 4 };
        let field = egui::DragValue::new(value).range(range[0]..=range[1]).clamp_existing_to_range(false);
        named(ui, key.0, |ui| ui.add(field.speed(step).max_decimals(decimals).update_while_editing(false)))
    };
    let changed = staged(ui, key, current, control);
    explain(ui, help);
    changed
}

fn named(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> Response) -> Response {
    let mut label = None;
    let response = row(ui, |ui| label = Some(ui.label(words(name)).id), control);
    label.into_iter().fold(response, Response::labelled_by)
}

fn explain(ui: &mut Ui, help: &str) {
    if !help.is_empty() {
        ui.add_space(-3.0);
        ui.label(theme::note(help));
        ui.add_space(3.0);
    }
}

/// The control that a manifest's setting calls for. Gives a new value once.
pub fn setting(ui: &mut Ui, revision: u64, declared: &Declaration, current: f64) -> Option<f64> {
    let name = declared.name.as_str();
    let control = |ui: &mut Ui, value: &mut f64| match declared.range {
        _ if declared.kind == SettingKind::Flag => {
            let mut is_on = *value != 0.0;
            let response = ui.checkbox(&mut is_on, words(name));
            *value = f64::from(is_on);
            response
        }
        Some(range) if declared.names.is_empty() => named(ui, name, |ui| slider(ui, declared, range, value)),
        _ => named(ui, name, |ui| choice(ui, declared, value)),
    };
    let changed = staged(ui, (name, revision), current, control);
    explain(ui, &declared.help);
    changed
}

fn slider(ui: &mut Ui, declared: &Declaration, [least, most]: [f64; 2], value: &mut f64) -> Response {
    let is_count = declared.kind == SettingKind::Count;
    let is_logarithmic = most > 100.0 || declared.kind == SettingKind::Chance;
    let decimals = if is_count { 0 } else { 4 };
    let field = egui::DragValue::new(value).range(least..=most).clamp_existing_to_range(false);
    let field =
        field.speed(if is_count { 0.2 } else { 0.002 }).max_decimals(decimals).update_while_editing(false);
    let typed = ui.add_sized([56.0, 20.0], field);
    ui.spacing_mut().slider_width = (140.0 - typed.rect.width()).max(40.0);
    let slider = Slider::new(value, least..=most).clamping(SliderClamping::Edits).show_value(false);
    let slider = slider.logarithmic(is_logarithmic).smallest_positive(if is_count { 1.0 } else { 0.001 });
    let dragged = ui.add(slider.max_decimals(decimals));
    name_for_readers(&dragged, &words(&declared.name));
    typed | dragged
}

/// The setting's names and, if it takes numbers too, a few of those.
fn choice(ui: &mut Ui, declared: &Declaration, value: &mut f64) -> Response {
    let mut options: Vec<_> = declared.names.iter().map(|(_, number)| f64::from(*number)).collect();
    if let Some([least, most]) = declared.range {
        let doublings =
            (0..8).map(|power| f64::from(1 << power)).filter(|number| (least..=most).contains(number));
        options.extend(doublings.filter(|number| !options.contains(number)).collect::<Vec<_>>());
    }
    let before = *value;
    let menu = egui::ComboBox::from_id_salt(&declared.name).selected_text(Recipe::written(declared, *value));
    let entries = |ui: &mut Ui| {
        for option in options {
            ui.selectable_value(value, option, Recipe::written(declared, option));
        }
    };
    let mut response = menu.show_ui(ui, entries).response;
    if *value != before {
        response.mark_changed();
    }
    response
}

/// Names a control that has no label beside it, for screen readers.
pub fn name_for_readers(response: &Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
}

/// A plot that keeps to its data, and leaves the wheel to the panel.
pub fn still<'a>(ui: &Ui, name: &str, height: f32) -> Plot<'a> {
    let plot = Plot::new(name).grid_color(ui.visuals().weak_text_color().gamma_multiply(0.45));
    let plot = plot.x_axis_formatter(|mark, _| mark_text(mark)).y_axis_formatter(|mark, _| mark_text(mark));
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    plot.allow_axis_zoom_drag(false)
        .height(height)
        .x_grid_spacer(round_marks(66.0))
        .y_grid_spacer(round_marks(36.0))
        .grid_spacing(GRID_POINTS..=400.0)
}

fn mark_text(GridMark { value, step_size }: GridMark) -> String {
    match [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(unit, _)| step_size >= *unit && value != 0.0)
    {
        Some((unit, suffix)) => format!("{:.0}{suffix}", value / unit),
        None => format!("{value:.*}", (-step_size.log10()).ceil().max(0.0) as usize),
    }
}

/// Grid lines at multiples of 1, 2 or 5 times a power of ten, at least this many points apart.
fn round_marks(points: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |input| {
        let least = input.base_step_size * points / f64::from(GRID_POINTS);
        let power = 10f64.powf(least.log10().floor());
        let step_size =
            power * [1.0, 2.0, 5.0].into_iter().find(|times| times * power >= least).unwrap_or(10.0);
        let (first, last) =
            ((input.bounds.0 / step_size).ceil() as i64, (input.bounds.1 / step_size).floor() as i64);
        (first..=last)
            .take(100)
            .map(|index| GridMark { value: index as f64 * step_size, step_size })
            .collect()
    }
}
