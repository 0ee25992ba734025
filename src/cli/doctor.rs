//! `percepta doctor`

use indicatif::HumanBytes;
use serde::Serialize;

use super::Output;
use super::progress::Progress;
use crate::Result;
use crate::backend::Device;
use crate::backend::gpu::{self, Gpu};
use crate::study::{Check, Observer, SelfTest};

const NO_ADAPTER: &str = "No wgpu adapter was found, so runs use the CPU. For --backend gpu, install your GPU's \
    Vulkan, Metal or DirectX 12 driver; on Debian, mesa-vulkan-drivers and libvulkan1 include a software one.";

#[derive(Serialize)]
struct Diagnosis {
    passed: bool,
    cpu: Cpu,
    adapters: Vec<Adapter>,
    advice: Option<&'static str>,
}

#[derive(Serialize)]
struct Cpu {
    threads: usize,
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Adapter {
    name: String,
    api: String,
    driver: String,
    software: bool,
    limits: Limits,
    checks: Vec<Check>,
}

#[derive(Serialize)]
struct Limits {
    binding_bytes: u64,
    buffer_bytes: u64,
    storage_buffers: u32,
    workgroups: u32,
}

pub(super) fn execute() -> Result<Output> {
    let (found, mut progress) = (gpu::adapters(), Progress::new("self-test"));
    let test = SelfTest::new()?;
    // The digests to match come from one thread, so there must be more even on a single core.
    let threads = std::thread::available_parallelism().map_or(1, usize::from).max(2);
    let cpu = Cpu { threads, checks: test.check(&Device::cpu(Some(threads))?) };
    let mut adapters = Vec::new();
    for adapter in &found {
        progress.progress((adapters.len() + 1) as f64 / (found.len() + 1) as f64)?;
        adapters.push(examine(adapter, &test));
    }
    let mut checks = cpu.checks.iter().chain(adapters.iter().flat_map(|adapter| &adapter.checks));
    let passed = checks.all(|check| check.fault.is_none());
    let diagnosis = Diagnosis { passed, cpu, advice: adapters.is_empty().then_some(NO_ADAPTER), adapters };
    Ok(Output { succeeded: passed, ..Output::new(describe(&diagnosis), &diagnosis) })
}

fn examine(adapter: &wgpu::Adapter, test: &SelfTest) -> Adapter {
    let (info, limits) = (adapter.get_info(), adapter.limits());
    Adapter {
        api: info.backend.to_string(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        software: info.device_type == wgpu::DeviceType::Cpu,
        name: info.name,
        limits: Limits {
            binding_bytes: limits.max_storage_buffer_binding_size,
            buffer_bytes: limits.max_buffer_size,
            storage_buffers: limits.max_storage_buffers_per_shader_stage,
            workgroups: limits.max_compute_workgroups_per_dimension,
        },
        checks: match Gpu::on(adapter) {
            Ok(gpu) => test.check(&Device::Gpu(gpu)),
            Err(error) => vec![Check { name: "opening the device", fault: Some(error.to_string()) }],
        },
    }
}

fn describe(diagnosis: &Diagnosis) -> String {
    let verdicts = |checks: &[Check]| -> String {
        let line = |check: &Check| match &check.fault {
            None => format!("\n  ok      {}", check.name),
            Some(fault) => format!("\n  FAILED  {}: {fault}", check.name),
        };
        checks.iter().map(line).collect()
    };
    let mut parts =
        vec![format!("CPU, {} threads{}", diagnosis.cpu.threads, verdicts(&diagnosis.cpu.checks))];
    for Adapter { name, api, driver, software, limits, checks } in &diagnosis.adapters {
        parts.push(format!(
            "{}: {name}\n  {api}, {driver}\n  at most {} a binding, {} a buffer, {} storage buffers, \
             {} workgroups a dispatch{}",
            if *software { "Software adapter, not a GPU" } else { "GPU" },
            HumanBytes(limits.binding_bytes),
            HumanBytes(limits.buffer_bytes),
            limits.storage_buffers,
            limits.workgroups,
            verdicts(checks)
        ));
    }
    parts.extend(diagnosis.advice.map(str::to_owned));
    parts.push(match diagnosis.passed {
        true => "Every check passed.".to_owned(),
        false => "A device that failed may give wrong results; update its driver, or use another --backend."
            .to_owned(),
    });
    parts.join("\n\n")
}
