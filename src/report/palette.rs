//! One colour for each type of agent, everywhere. They come from the palettes of Okabe and Ito and of
//! Paul Tol, which were chosen to stay apart under colour blindness.

/// Red, green and blue.
pub type Colour = [u8; 3];

const TYPES: [(&str, Colour); 5] = [
    ("random", [0x8c, 0x8c, 0x8c]),
    ("reflex", [0xe6, 0x9f, 0x00]),
    ("model-based", [0x56, 0xb4, 0xe9]),
    ("goal-based", [0x00, 0x9e, 0x73]),
    ("utility-based", [0x33, 0x22, 0x88]),
];
const OTHERS: [Colour; 6] = [
    [0xd5, 0x5e, 0x00],
    [0x00, 0x72, 0xb2],
    [0xcc, 0x79, 0xa7],
    [0x88, 0x22, 0x55],
    [0x99, 0x99, 0x33],
    [0x00, 0x00, 0x00],
];
/// Corners, turn, and a radius that makes them look equally large.
const SHAPES: [(u32, f64, f64); 5] =
    [(3, 0.5, 1.3), (3, 0.0, 1.3), (4, 0.125, 1.2), (4, 0.0, 1.25), (24, 0.0, 1.0)];

/// A label's place in the palette: a type's own, or the next free one in the order of `labels`.
pub fn slot(label: &str, labels: &[impl AsRef<str>]) -> usize {
    let of_type = |label: &str| TYPES.iter().position(|(name, _)| *name == label);
    let others = labels.iter().map(AsRef::as_ref).filter(|other| of_type(other).is_none());
    of_type(label).unwrap_or_else(|| TYPES.len() + others.take_while(|&other| other != label).count())
}

/// The colour of one of `labels`.
pub fn colour(label: &str, labels: &[impl AsRef<str>]) -> Colour {
    let slot = slot(label, labels);
    TYPES.get(slot).map_or_else(|| OTHERS[(slot - TYPES.len()) % OTHERS.len()], |(_, colour)| *colour)
}

/// The regular polygon of one of `labels`: its corners, the turn from the top to one, and its radius.
pub fn shape(label: &str, labels: &[impl AsRef<str>]) -> (u32, f64, f64) {
    SHAPES[slot(label, labels) % SHAPES.len()]
}

#[cfg(test)]
mod tests {
    use super::colour;

    #[test]
    fn a_type_keeps_its_colour_in_any_company_and_variants_get_their_own() {
        let labels = ["bold", "goal-based", "shy", "reflex"];
        assert_eq!(colour("reflex", &labels), colour("reflex", &["reflex"]));
        let colours: std::collections::HashSet<_> =
            labels.iter().map(|label| colour(label, &labels)).collect();
        assert_eq!(colours.len(), labels.len());
    }
}
