//! `percepta bench --frames`

use super::{DeviceOptions, Output, render};
use crate::backend::{Choice, Device};
use crate::report::text;
use crate::scenario::{self, Overrides, Scenario};
use crate::{Result, view};

const SIZE: [u32; 2] = [1920, 1080];

pub(super) fn execute(names: &[String], overrides: &Overrides, options: &DeviceOptions) -> Result<Output> {
    let scenarios = scenarios(names, overrides)?;
    let gpu = render::adapter()?;
    let device = if options.backend == Choice::Gpu || (options.backend == Choice::Auto && !gpu.is_software())
    {
        Device::Gpu(gpu.clone())
    } else {
        Device::cpu(options.threads())?
    };
    let results: Vec<_> = scenarios
        .iter()
        .map(|scenario| view::frame_times(scenario, &device, &gpu, SIZE))
        .collect::<Result<_>>()?;

    let header = ["world", "agents", "take a frame", "draw it all", "draw a close-up", "host's part"];
    let rows = results.iter().map(|times| {
        let spans = [times.take_ms, times.whole_map_ms, times.close_up_ms, times.host_ms];
        [times.world.clone(), times.agents.to_string()]
            .into_iter()
            .chain(spans.map(|ms| format!("{ms:.2} ms")))
            .collect()
    });
    let text = format!(
        "{}: {}\nFrames of {}x{}, from the {} back end\n\n{}",
        if gpu.is_software() { "Software adapter, not a GPU" } else { "GPU" },
        gpu.describe(),
        SIZE[0],
        SIZE[1],
        device.backend().to_uppercase(),
        text::table(header.map(String::from).into(), rows, 1)
    );
    let data = serde_json::json!({
        "adapter": gpu.describe(),
        "hardware_gpu": !gpu.is_software(),
        "backend": device.backend(),
        "size": SIZE,
        "results": results,
    });
    Ok(Output::new(text, &data))
}

/// Those named, or else `vacuum-million` and a hundredth of it.
fn scenarios(names: &[String], overrides: &Overrides) -> Result<Vec<Scenario>> {
    if !names.is_empty() {
        return names.iter().map(|name| scenario::load(name, overrides)).collect();
    }
    let mut small = Overrides { agents: overrides.agents.or(Some(2500)), ..overrides.clone() };
    if overrides.map.is_none() {
        small.set.insert(0, "map.size=283".to_owned());
    }
    [&small, overrides].map(|overrides| scenario::load("vacuum-million", overrides)).into_iter().collect()
}
