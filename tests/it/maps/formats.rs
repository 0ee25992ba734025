//! Each kind of map file, small enough to check by eye.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use percepta::Result;
use percepta::scenario::Scenario;

use super::drawing;
use crate::common::workshop::{MANIFEST, Workshop, assert_refused, mangle};

const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";
const ROS: &str = "image: m.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n";
const GREYS: &str = "P2\n5 1\n255\n0 127 128 205 254\n";

fn load(workshop: &Workshop, name: &str, contents: impl AsRef<[u8]>) -> Result<Scenario> {
    workshop.pond("", &["--map", &workshop.write(name, contents)])
}

fn drawn(workshop: &Workshop, name: &str, contents: impl AsRef<[u8]>) -> String {
    drawing(&load(workshop, name, contents).unwrap().map)
}

/// Black, white, transparent black, navy and yellow.
fn colours(format: ImageFormat) -> Vec<u8> {
    let pixels = [[0, 0, 0, 255], [255; 4], [0; 4], [0, 0, 128, 255], [255, 255, 0, 255]];
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_vec(5, 1, pixels.concat()).unwrap().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn text_maps_may_be_indented_spaced_or_in_either_case() {
    let workshop = Workshop::new();
    for text in ["#.H\n2G.", "\n  #Fh\r\n\t2g0  \r\n\r\n", "# . H\n2 G 0\n", "\u{feff}#\t.\tH\n2\tG\t."] {
        assert_eq!(drawn(&workshop, "m.TXT", text), "#.H/2G.");
    }
    assert_eq!(drawing(&workshop.pond("map.text = ['#.H', '2G.']", &[]).unwrap().map), "#.H/2G.");
    workshop.write("pond/world.toml", MANIFEST.replace("marks = \"123\"", "marks = \"h\""));
    assert_eq!(drawn(&workshop, "m.txt", "hHg"), "hHG");
}

#[test]
fn broken_text_maps_are_refused_with_their_line() {
    let workshop = Workshop::new();
    for (text, at, words) in [
        ("\n...\n..\n", "m.txt:3", "has 2 cells, but the first has 3"),
        ("...\n.é.", "m.txt:2", "'é' in cell 2"),
        ("###\n# #\n###", "m.txt:2", "`.` for floor"),
        ("1 2 3\n10 2", "m.txt:2", "`10` is not one cell"),
        ("\n \n", "m.txt", "empty"),
        ("##", "--map", "all walls"),
        (&".".repeat(1001), "m.txt:1", "at most 1000"),
        (&".\n".repeat(1001), "m.txt:1001", "at most 1000"),
    ] {
        assert_refused(load(&workshop, "m.txt", text), at, words);
    }
    for (text, line) in
        [("'''\n..\n.\n..'''", 4), ("'''..\n.\n..\n'''", 3), ("\"..\\n.\"", 2), ("[\n'..',\n'.',\n]", 4)]
    {
        assert_refused(
            workshop.pond(&format!("map.text = {text}"), &[]),
            &format!("s.toml:{line}"),
            "same length",
        );
    }
    assert_refused(load(&workshop, "m.jpg", ""), "--map", "must end in");
    assert_refused(workshop.pond("map.file = 'lost.map'", &[]), "s.toml:2", "cannot read");
}

#[test]
fn a_world_may_need_marks() {
    let workshop = Workshop::new();
    let manifest = MANIFEST
        .replace("max_side = 1000", "start = 'S'\nneeds = 'G'")
        .replace("hidden = true", "unique = true");
    workshop.write("pond/world.toml", manifest);
    assert_eq!(drawn(&workshop, "m.txt", "SFH\nFFG"), "S.H/..G");
    assert_refused(load(&workshop, "m.txt", "FHG"), "m.txt", "marked `S`");
    assert_refused(load(&workshop, "m.txt", "SHF"), "m.txt", "marked `G`");
    assert_refused(load(&workshop, "m.txt", "SHHG"), "m.txt", "exactly one cell marked `H`");
    assert_refused(workshop.pond("map.text = 'SSHG'", &["--agents=3"]), "--agents", "2 start cells");
}

#[test]
fn moving_ai_maps_are_read_whole_or_refused() {
    let workshop = Workshop::new();
    assert_eq!(drawn(&workshop, "m.map", MOVING_AI), "...#/###.");
    for (right, wrong, at, words) in [
        ("OTW.\n", "", "m.map:5", "ends after 1 of its 2 rows"),
        ("OTW.\n", "OT", "m.map:6", "has 2 cells"),
        ("OTW.\n", "OTW.\n....", "m.map:7", "goes on"),
        ("GS", "G?", "m.map:5", "'?' in column 3"),
        ("height 2", "height 4000000000", "m.map:2", "from 1 to 1000"),
        ("width 4\n", "", "m.map:3", "`width W`"),
        (MOVING_AI, "", "m.map", "ends before"),
    ] {
        assert_refused(load(&workshop, "m.map", MOVING_AI.replace(right, wrong)), at, words);
    }
}

#[test]
fn light_pixels_are_passable() {
    let workshop = Workshop::new();
    assert_eq!(drawn(&workshop, "m.pgm", GREYS), "##...");
    assert_eq!(drawn(&workshop, "m.pgm", "P2\n2 1\n1\n0 1\n"), "#.");
    assert_eq!(drawn(&workshop, "m.png", colours(ImageFormat::Png)), "#..#.");
    assert_eq!(drawn(&workshop, "m.bmp", colours(ImageFormat::Bmp)), "#..#.");
    assert_refused(load(&workshop, "m.png", &colours(ImageFormat::Png)[..50]), "m.png", "cannot decode");
    assert_refused(load(&workshop, "m.pgm", "P5\n900000 900000\n255\n"), "m.pgm", "at most 1000");
}

#[test]
fn ros_maps_follow_their_thresholds_and_mode() {
    let workshop = Workshop::new();
    workshop.write("m.pgm", GREYS);
    workshop.write("m.png", colours(ImageFormat::Png));
    for (description, expected) in [
        (ROS.into(), "####."),
        (ROS.replace("0.196", "0.25"), "###.."),
        (ROS.replace("negate: 0", "negate: 1"), ".####"),
        (ROS.replace("negate: 0", "negate: false\nmode: scale"), "####."),
        (ROS.replace("negate: 0", "negate: 0\nmode: raw"), ".####"),
        (ROS.replace("m.pgm", "m.png").replace("negate: 0", "negate: true"), ".##.#"),
    ] {
        assert_eq!(drawn(&workshop, "m.yml", &description), expected, "{description}");
    }
    assert_refused(load(&workshop, "m.yaml", ROS.replace("0.196", "19.6")), "m.yaml:6", "from 0 to 0.65");
    assert_refused(load(&workshop, "m.yaml", ROS.replace("m.pgm", "lost.pgm")), "m.yaml:1", "cannot read");
    assert_refused(load(&workshop, "m.yaml", ROS.replace("negate", "negat")), "", "missing field `negate`");
}

#[test]
fn mangled_maps_never_panic() {
    let (workshop, mut random) = (Workshop::new(), fastrand::Rng::with_seed(3));
    workshop.write("m.pgm", GREYS);
    let (png, bmp) = (colours(ImageFormat::Png), colours(ImageFormat::Bmp));
    let texts = [("x.map", MOVING_AI), ("x.txt", "#.H\n2G.\n"), ("x.yaml", ROS), ("x.pgm", GREYS)];
    let mut accepted = 0;
    for (name, original) in texts
        .map(|(name, text)| (name, text.as_bytes()))
        .into_iter()
        .chain([("x.png", &png[..]), ("x.bmp", &bmp)])
    {
        for _ in 0..250 {
            let Ok(Scenario { map, .. }) = load(&workshop, name, mangle(original, &mut random)) else {
                continue;
            };
            assert_eq!(map.cells.len(), (map.width * map.height) as usize);
            assert!(map.passable() > 0 && map.cells.iter().all(|cell| b"#.H123G".contains(cell)));
            accepted += 1;
        }
    }
    assert!((1..1500).contains(&accepted), "{accepted}");
}
