//! Type and colours, strong enough for a projector.

use eframe::egui::{
    Color32, Context, FontData, FontDefinitions, FontFamily, FontId, RichText, Stroke, TextStyle, Theme, Ui,
    vec2,
};

use crate::report::palette::Colour;
use crate::view::Style;

const BOLD: &str = "bold";
pub const GOOD: [Color32; 2] = [Color32::from_rgb(0x00, 0x73, 0x54), Color32::from_rgb(0x5f, 0xd3, 0xa8)];
/// For what the user has chosen: the followed agent, its plan, the brush.
pub const ACCENT: [Color32; 2] = [Color32::from_rgb(0xd0, 0x1c, 0x6b), Color32::from_rgb(0xff, 0x6f, 0xae)];

pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let faces = [
        ("regular", dejavu::sans_condensed::regular(), FontFamily::Proportional),
        (BOLD, dejavu::sans_condensed::bold(), FontFamily::Name(BOLD.into())),
    ];
    for (name, bytes, family) in faces {
        fonts.font_data.insert(name.into(), FontData::from_static(bytes).into());
        fonts.families.entry(family).or_default().insert(0, name.into());
    }
    context.set_fonts(fonts);
    for theme in [Theme::Light, Theme::Dark] {
        context.style_mut_of(theme, |style| {
            for (kind, size) in [(TextStyle::Small, 12.0), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0)]
            {
                style.text_styles.insert(kind, FontId::proportional(size));
            }
            (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 3.0));
            style.spacing.interact_size.y = 22.0;
            style.spacing.scroll = eframe::egui::style::ScrollStyle::solid();
            style.interaction.selectable_labels = false;
            let [panel, control, line, weak, ink, chosen, chosen_ink] = match theme {
                Theme::Light => [0xf5f6f8, 0xe2e5eb, 0xd3d7df, 0x5a6272, 0x1f2430, 0xbcd7fb, 0x0b3a75],
                Theme::Dark => [0x1a1e26, 0x303746, 0x343b4a, 0x9fa8ba, 0xe8ebf1, 0x2b5c9e, 0xffffff],
            }
            .map(|hex: u32| Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8));
            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill, visuals.weak_text_color) = (panel, panel, Some(weak));
            (visuals.selection.bg_fill, visuals.selection.stroke.color) = (chosen, chosen_ink);
            visuals.extreme_bg_color =
                rgb(Style { dark: theme == Theme::Dark, ..Default::default() }.theme().paper);
            visuals.slider_trailing_fill = true;
            visuals.hyperlink_color = chosen_ink.lerp_to_gamma(Color32::from_rgb(0x3d, 0x8b, 0xfd), 0.6);
            visuals.widgets.noninteractive.bg_stroke = Stroke::new(1.0, line);
            (visuals.widgets.inactive.bg_fill, visuals.widgets.inactive.weak_bg_fill) = (control, control);
            visuals.widgets.noninteractive.fg_stroke.color = ink;
            visuals.widgets.inactive.fg_stroke.color = ink;
        });
    }
}

pub fn bold_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

pub fn bold(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold_font(14.0))
}

pub fn title(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold_font(18.0))
}

pub fn note(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

/// The light theme's colour or the dark one's.
pub fn pick(ui: &Ui, colours: [Color32; 2]) -> Color32 {
    colours[usize::from(ui.visuals().dark_mode)]
}

pub fn rgb([red, green, blue]: Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A palette colour as the world's picture has it.
pub fn legible(ui: &Ui, colour: Colour) -> Color32 {
    rgb(Style { dark: ui.visuals().dark_mode, ..Style::default() }.legible(colour))
}
