//! Pictures show what the simulation holds, and leave it alone.

use image::{AnimationDecoder, RgbaImage};
use percepta::backend::Device;
use percepta::backend::gpu::Gpu;
use percepta::kernel::Table;
use percepta::scenario::{Map, Scenario, builtin as catalogue};
use percepta::sim::{Life, Position, Simulation};
use percepta::view::{Camera, Frame, Renderer, Style, legend};

use crate::cli::{command, text_of};
use crate::common::adapter;
use crate::common::runs::*;
use crate::common::workshop::{Workshop, assert_refused};

/// Pixels to a cell: enough for shapes, and too few for eyes.
const CELL: u32 = 31;
const REFLEX: [u8; 3] = [0xe6, 0x9f, 0x00];
const RANDOM: [u8; 3] = [0x8c; 3];

fn showing(simulation: &Simulation, replica: usize, gpu: &Gpu) -> Renderer {
    let mut renderer = Renderer::new(gpu, &simulation.engine().scenario).unwrap();
    renderer.show(&Frame::capture(simulation, replica, gpu).unwrap());
    renderer
}

/// The map, filling the picture exactly.
fn whole(renderer: &mut Renderer, map: &Map, style: Style) -> RgbaImage {
    let camera = Camera { pixels_per_cell: CELL as f32, ..Camera::fit(map, [1.0; 2]) };
    renderer.image(&camera, &style, [map.width * CELL, map.height * CELL]).unwrap()
}

fn rgb(image: &RgbaImage, x: u32, y: u32) -> [u8; 3] {
    let [rgb @ .., alpha] = image.get_pixel(x, y).0;
    assert_eq!(alpha, 255);
    rgb
}

fn middle(image: &RgbaImage, x: u32, y: u32) -> [u8; 3] {
    rgb(image, x * CELL + CELL / 2, y * CELL + CELL / 2)
}

fn colour_of(scenario: &Scenario, label: &str) -> [u8; 3] {
    legend(scenario).iter().find(|entry| entry.label == label).unwrap().colour
}

#[test]
fn every_cell_shows_its_agent_wall_or_dirt_on_both_back_ends_and_across_banks() {
    let Some(gpu) = adapter() else { return };
    let scenario = vacuum(
        "--agent reflex --agent random --agents 20 --replicas 3 --set map.size=37x21 --set environment.static=true",
    );
    let (scenario, map, theme) = (&scenario, &scenario.map, Style::default().theme());
    // A replica's agents then fill more than a bank, and a frame's parts straddle banks.
    let (mut banked, mut parted) = (gpu.clone(), gpu.clone());
    (banked.cuts.binding_bytes, parted.cuts.binding_bytes) = (1 << 10, 600);
    for device in [cpu(1), Device::Gpu(gpu.clone()), Device::Gpu(banked), Device::Gpu(adapter().unwrap())] {
        let mut simulation = Simulation::new(scenario, &device).unwrap();
        assert!(4 * simulation.engine().layout().replica_words(Table::Agents.into()) > 1 << 10);
        simulation.advance(5).unwrap();
        let replica = simulation.engine().replicas().len() - 1;
        let image = whole(&mut showing(&simulation, replica, &parted), map, Style::default());
        let (agents, snapshot) = (positions(&mut simulation), simulation.snapshot().unwrap());
        for (x, y) in (0..map.height).flat_map(|y| (0..map.width).map(move |x| (x, y))) {
            let expected = match agents[40 * replica..].iter().position(|&at| at == (x, y)) {
                Some(agent) => [REFLEX, RANDOM][agent / 20],
                None if map.cell(x, y) == Some(Map::WALL) => theme.wall,
                None if snapshot.fact(replica, "dirt", Position { x, y }) == 1 => colour_of(scenario, "dirt"),
                None => theme.floor,
            };
            assert_eq!(middle(&image, x, y), expected, "({x}, {y}) on {}", device.describe());
        }
    }
}

#[test]
fn every_world_looks_the_same_on_both_back_ends_and_keeps_its_digest() {
    let Some(gpu) = adapter() else { return };
    for entry in catalogue::scenarios().iter().filter(|entry| !entry.name.starts_with("vacuum-")) {
        let scenario = builtin(&entry.name, "--agent reflex --agents 1 --replicas 2 --ticks 6");
        let mut renderer = Renderer::new(&gpu, &scenario).unwrap();
        let camera = Camera::fit(&scenario.map, [200.0, 150.0]);
        let style = Style { dark: true, trails: true, heat: true, show_hidden: true };
        let pictures = [cpu(1), Device::Gpu(gpu.clone())].map(|device| {
            let mut simulation = Simulation::new(&scenario, &device).unwrap();
            let mut pictures = Vec::new();
            for _ in 0..scenario.ticks {
                renderer.show(&Frame::capture(&simulation, 1, &gpu).unwrap());
                pictures.push(renderer.image(&camera, &style, [200, 150]).unwrap());
                simulation.advance(1).unwrap();
            }
            assert_eq!(simulation.digest().unwrap(), digest(&scenario, &cpu(1)), "{}", entry.name);
            pictures
        });
        assert!(pictures[0] == pictures[1], "{}", entry.name);
    }
}

#[test]
fn fixed_hidden_and_many_valued_facts_and_endings_are_drawn() {
    let Some(gpu) = adapter() else { return };
    let picture = |simulation: &Simulation, style| {
        whole(&mut showing(simulation, 0, &gpu), &simulation.engine().scenario.map, style)
    };
    let (light, theme) = (Style::default(), Style::default().theme());
    let lake = builtin("lake", "--replicas 1 --set environment.deterministic=true");
    let start = picture(&Simulation::new(&lake, &cpu(1)).unwrap(), light);
    assert_eq!([middle(&start, 1, 1), middle(&start, 3, 3)], [[0x30, 0x50, 0x6e], [0xe6, 0xab, 0x02]]);
    let mut ended = finish(&lake, &cpu(1));
    assert_eq!(components::<Life>(&mut ended), [Life::Finished]);
    // The foot of the tick.
    assert_eq!(rgb(&picture(&ended, light), 3 * CELL + 14, 3 * CELL + 18), theme.ink);

    let cave = Simulation::new(&builtin("wumpus", "--replicas 1"), &cpu(1)).unwrap();
    let is_bare =
        |image: &RgbaImage| (0..16).filter(|n| middle(image, n % 4, n / 4) != theme.floor).count() == 1;
    assert!(
        is_bare(&picture(&cave, Style { show_hidden: false, ..light })) && !is_bare(&picture(&cave, light))
    );

    // Down the first column, the sugar rises from 0 to 2; and to 4 on the hill.
    let hills = Simulation::new(&builtin("sugarscape", "--replicas 1 --agents 1"), &cpu(1)).unwrap();
    let image = picture(&hills, Style { show_hidden: false, ..light });
    let greens = [(0, 0), (0, 21), (0, 30), (6, 37), (14, 37)].map(|(x, y)| middle(&image, x, y)[1]);
    assert!(greens.is_sorted_by(|a, b| a > b), "{greens:?}");
}

#[test]
fn an_agent_is_drawn_at_its_place_within_the_cell_and_with_its_facing() {
    let Some(gpu) = adapter() else { return };
    let picture = |simulation: &Simulation| {
        let style = Style { show_hidden: false, ..Style::default() };
        whole(&mut showing(simulation, 0, &gpu), &simulation.engine().scenario.map, style)
    };
    let options = "--agents 1 --set map.size=8x3 --set environment.dirt=0 --set environment.static=true \
                   --set environment.discrete=false --set environment.top_speed=0.25";
    let scenario = scripted(&always("EAST"), options);
    let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
    place(&mut simulation, &[(1, 1)]);
    for _ in 0..4 {
        simulation.advance(1).unwrap();
        let (image, colour) = (picture(&simulation), legend(&scenario)[0].colour);
        let own = image.enumerate_pixels().filter(|&(x, y, _)| rgb(&image, x, y) == colour);
        let columns: Vec<_> = own.map(|(x, ..)| f64::from(x)).collect();
        let drawn = (columns.iter().sum::<f64>() / columns.len() as f64 + 0.5) / f64::from(CELL);
        let (layout, snapshot) = (simulation.engine().layout().agent, simulation.snapshot().unwrap());
        let x_of = |word: usize| f64::from(snapshot.words(Table::Agents, 0)[word] & 0xffff);
        let held = x_of(layout.cell) + x_of(layout.within_cell) / 4096.0;
        assert!((drawn - held).abs() < 0.03, "drawn at {drawn}, not {held}");
    }

    // The explorer starts in the lower left, facing east.
    let cave = picture(&Simulation::new(&builtin("wumpus", "--replicas 1"), &cpu(1)).unwrap());
    let is_inked = |(x, y)| rgb(&cave, x, y) == Style::default().theme().ink;
    assert_eq!([(32, 3 * CELL + 15), (15, 3 * CELL - 2)].map(is_inked), [true, false]);
}

#[test]
fn far_out_a_pixel_is_the_mean_of_its_cells() {
    let Some(gpu) = adapter() else { return };
    let scenario =
        vacuum("--agent reflex --agents 1 --replicas 1 --set map.size=200 --set environment.dirt=0");
    let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
    let camera = Camera { centre: [100.0; 2], pixels_per_cell: 0.2 };
    let image = showing(&simulation, 0, &gpu).image(&camera, &Style::default(), [40, 40]).unwrap();
    let (theme, agent) = (Style::default().theme(), positions(&mut simulation)[0]);
    for (x, y) in (0..40).flat_map(|y| (0..40).map(move |x| (x, y))) {
        let is_wall = |n: &u32| scenario.map.cell(5 * x + n % 5, 5 * y + n / 5) == Some(Map::WALL);
        let share = (0..25).filter(is_wall).count() as f32 / 25.0;
        let expected = f32::from(theme.floor[0]) * (1.0 - share) + f32::from(theme.wall[0]) * share;
        let is_near_agent = x.abs_diff(agent.0 / 5) < 13 && y.abs_diff(agent.1 / 5) < 13;
        assert!(is_near_agent || (f32::from(rgb(&image, x, y)[0]) - expected).abs() < 1.5, "({x}, {y})");
    }
}

#[test]
fn in_a_dense_crowd_no_population_covers_another() {
    let Some(gpu) = adapter() else { return };
    let mean_colour = |programs: &str| {
        let scenario = vacuum(&format!("{programs} --agents 5000 --replicas 1 --set map.size=200"));
        let mut renderer = showing(&Simulation::new(&scenario, &cpu(1)).unwrap(), 0, &gpu);
        let camera = Camera { centre: [100.0; 2], pixels_per_cell: 0.2 };
        let image = renderer.image(&camera, &Style::default(), [40, 40]).unwrap();
        [0, 2].map(|part| image.pixels().map(|pixel| f64::from(pixel[part])).sum::<f64>() / 1600.0)
    };
    let [one, other] =
        ["--agent reflex --agent model-based", "--agent model-based --agent reflex"].map(mean_colour);
    assert!((one[0] - other[0]).abs() < 1.0 && (one[1] - other[1]).abs() < 1.0, "{one:?} {other:?}");
    let orange = mean_colour("--agent reflex --agent again=reflex");
    assert!(orange[0] > one[0] + 10.0 && orange[1] < one[1] - 10.0, "{orange:?} {one:?}");
}

#[test]
fn trails_and_heat_follow_an_agent_until_time_goes_back() {
    let Some(gpu) = adapter() else { return };
    let scenario = scripted(
        &always("EAST"),
        "--agents 1 --replicas 1 --set map.size=8x3 --set environment.dirt=0 --set environment.static=true",
    );
    let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
    place(&mut simulation, &[(0, 1)]);
    let mut renderer = Renderer::new(&gpu, &scenario).unwrap();
    let mut frames = Vec::new();
    for _ in 0..4 {
        simulation.advance(1).unwrap();
        frames.push(Frame::capture(&simulation, 0, &gpu).unwrap());
    }
    let (plain, theme) = (Style::default(), Style::default().theme());
    let marked = |renderer: &mut Renderer| {
        [plain, Style { trails: true, ..plain }, Style { heat: true, ..plain }].map(|style| {
            let image = whole(renderer, &scenario.map, style);
            (0..8).filter(|&x| middle(&image, x, 1) != theme.floor).collect::<Vec<_>>()
        })
    };
    frames.iter().for_each(|frame| renderer.show(frame));
    assert_eq!(marked(&mut renderer), [vec![4], vec![1, 2, 3, 4], vec![1, 2, 3, 4]]);
    renderer.show(&frames[1]);
    assert_eq!(marked(&mut renderer), [[2], [2], [2]]);
    assert_refused(Frame::capture(&simulation, 1, &gpu), "replica 1", "holds only 1");
}

#[test]
fn a_zoom_keeps_its_point_still_and_a_pan_follows_the_pointer() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut point = |most: f32| [most * random.f32(), most * random.f32()];
    let is_near = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]) < 0.05;
    for _ in 0..200 {
        let (viewport, pixel, drag, [scale, factor]) =
            (point(2000.0), point(1000.0), point(99.0), point(8.0));
        let mut camera = Camera { centre: point(100.0), pixels_per_cell: 1.0 + scale };
        let cells = camera.to_cells(pixel, viewport);
        camera.zoom(0.2 + factor, pixel, viewport);
        assert!(is_near(camera.to_pixels(cells, viewport), pixel));
        camera.pan(drag);
        assert!(is_near(camera.to_pixels(cells, viewport), [pixel[0] + drag[0], pixel[1] + drag[1]]));
    }
}

#[test]
fn the_command_writes_pictures_and_refuses_what_it_cannot_do() {
    let workshop = Workshop::new();
    workshop.write("mine.png", "mine");
    let refusal = |options: &str, api: &str| {
        let output =
            command(&workshop, &format!("render lake {options}")).env("WGPU_BACKEND", api).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    // This back end of wgpu is not compiled in, so no adapter is found.
    for (options, status, words) in [
        ("--out a.png", 1, "mesa-vulkan-drivers"),
        ("--out mine.png", 2, "--force"),
        ("--out a.jpg", 2, ".png or .gif"),
        ("--out nowhere/a.png", 2, "folder"),
        ("--out a.png --size 5000x100", 2, "4096"),
        ("--out a.png --zoom NaN", 2, "0.1 to"),
        ("--out a.png --centre 4,0", 2, "4x4"),
        ("--out a.png --replicas 2 --replica 2", 2, "last replica is 1"),
    ] {
        let (code, error) = refusal(options, "gl");
        assert!(code == Some(status) && error.contains(words), "{options}: {error}");
    }
    assert_eq!(std::fs::read(workshop.path("mine.png")).unwrap(), b"mine");

    let Some(_) = adapter() else { return };
    text_of(&workshop, "render vacuum-two-squares --ticks 3 --size 320x200 --dark --out mine.png --force");
    let png = image::open(workshop.path("mine.png")).unwrap().to_rgba8();
    assert_eq!(png.dimensions(), (320, 200));
    // The agent, and its entry in the legend.
    let holds_reflex = |columns: std::ops::Range<u32>| {
        png.enumerate_pixels().any(|(x, y, _)| columns.contains(&x) && rgb(&png, x, y) == REFLEX)
    };
    assert!(holds_reflex(0..225) && holds_reflex(230..320));

    text_of(&workshop, "render vacuum-two-squares --ticks 7 --every 3 --size 160x100 --out a.gif");
    let file = std::io::BufReader::new(std::fs::File::open(workshop.path("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 4, "ticks 0, 3, 6 and 7");
    assert!(frames[0].buffer() != frames[1].buffer());
}
