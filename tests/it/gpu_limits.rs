//! However work is cut up to fit a device, the result is the same or there is an error.

use naga::back::{hlsl, msl, spv};
use percepta::backend::Device;
use percepta::backend::gpu::{Cuts, Gpu};
use percepta::kernel::{Banks, Kernels, Table, Target};
use percepta::scenario::builtin;
use percepta::sim::Simulation;
use percepta::{Error, study};

use crate::common::adapter;
use crate::common::runs::*;
use crate::common::workshop::assert_refused;

fn cut(gpu: &Gpu, change: impl Fn(&mut Cuts)) -> Device {
    let mut gpu = gpu.clone();
    change(&mut gpu.cuts);
    Device::Gpu(gpu)
}

#[test]
fn slices_of_any_size_and_a_single_scratch_slot_change_nothing() {
    let Some(gpu) = adapter() else { return };
    // Thought takes world time here, and replicas that stall reach their redraws at different moments.
    let scenario = vacuum(
        "--agent goal-based --agent utility-based --agents 3 --replicas 3 --ticks 24 --set map.size=14 \
         --set environment.dirt=0.05 --set environment.thought_per_tick=8 --set environment.episode_length=17",
    );
    let expected = run(&scenario, &cpu(1));
    assert!(expected.results.iter().all(|result| result.thought > 1.0), "the searches are too short to cut");
    let usual = gpu.cuts;
    for (slice_outcomes, scratch_bytes) in [
        (1, usual.scratch_bytes),
        (100, usual.scratch_bytes),
        (usual.slice_outcomes, usual.scratch_bytes),
        (100, 1),
    ] {
        let run = run(&scenario, &cut(&gpu, |cuts| *cuts = Cuts { slice_outcomes, scratch_bytes, ..usual }));
        assert_eq!(
            run.digest, expected.digest,
            "slices of {slice_outcomes}, {scratch_bytes} bytes of scratch"
        );
    }
}

#[test]
fn a_dispatch_at_the_limit_or_one_past_it_is_whole() {
    let Some(gpu) = adapter() else { return };
    for agents in [128, 129] {
        let scenario =
            vacuum(&format!("--agent reflex --agents {agents} --replicas 1 --ticks 20 --set map.size=20"));
        assert_eq!(digest(&scenario, &cut(&gpu, |cuts| cuts.workgroups = 2)), digest(&scenario, &cpu(1)));
    }
}

#[test]
fn a_buffer_at_the_limit_or_one_word_past_it_is_whole() {
    let Some(gpu) = adapter() else { return };
    for (agents, words) in [(256, 16), (241, 17)] {
        let program = format!(
            "const MEMORY_WORDS = {words}u;
            fn decide() -> Action {{
                let word = percept.tick % MEMORY_WORDS;
                set_memory(word, memory(word) + random());
                return memory(word) % ACTIONS;
            }}"
        );
        let scenario = scripted(&program, &format!("--agents {agents} --ticks 40 --set map.size=20"));
        let simulation = finish(&scenario, &cut(&gpu, |cuts| cuts.binding_bytes = 4 * 4096));
        assert_eq!(simulation.engine().layout().replica_words(Table::Minds.into()), 4080 + words);
        assert_eq!(simulation.digest().unwrap(), digest(&scenario, &cpu(1)));
    }
}

#[test]
fn a_run_whose_buffers_are_split_and_batched_is_unchanged() {
    let Some(gpu) = adapter() else { return };
    let scenario =
        vacuum("--agent goal-based:memory=8 --agents 100 --replicas 2 --ticks 15 --set map.size=30");
    let device = cut(&gpu, |cuts| *cuts = Cuts { binding_bytes: 4096, workgroups: 1, ..*cuts });
    let layout = Kernels::assemble(&scenario, &Target::default()).unwrap().layout;
    assert!(
        [Table::Cells, Table::Agents, Table::Minds].iter().all(|&it| layout.replica_words(it.into()) > 1024)
    );
    let split = run(&scenario, &device);
    assert_eq!((split.batch, split.digest), (1, run(&scenario, &cpu(1)).digest));
}

#[test]
fn more_buffers_than_a_device_binds_are_refused() {
    let Some(gpu) = adapter() else { return };
    let allowed = gpu.device.limits().max_storage_buffers_per_shader_stage as usize;
    // The other seven buffers fit a binding each, so the mind's banks make one too many.
    let program = format!("const MEMORY_WORDS = {}u;\n{}", 64 * (allowed - 7) + 1, always("WAIT"));
    let scenario = scripted(&program, "--agents 1 --set map.size=2");
    let result = Simulation::new(&scenario, &cut(&gpu, |cuts| cuts.binding_bytes = 4 * 64));
    assert_refused(result, "--agents", &format!("needs {} buffers", allowed + 1));
}

/// Software Vulkan stops loops after 65,535 turns without a word; a real GPU finishes them.
#[test]
fn a_loop_cut_short_is_an_error_and_never_a_wrong_result() {
    let Some(gpu) = adapter().map(Device::Gpu) else { return };
    let churn = "fn churn() -> u32 {
        var x = random();
        for (var i = 0u; i < 100000u; i++) { x = (x ^ (x >> 7u)) * 31u + i; }
        return x;
    }";
    let thinker = format!(
        "{churn} const MEMORY_WORDS = 1u; fn decide() -> Action {{ set_memory(0u, churn()); return WAIT; }}"
    );
    let rules = format!(
        "{churn} fn act(a: Action, cell: Cell, granted: bool) -> Metrics {{ return Metrics(i32(churn())); }}"
    );
    for scenario in [
        scripted(&thinker, "--ticks 2 --set map.size=4"),
        users_world(&rules, "S", 1, "--ticks 2 --replicas 1"),
    ] {
        match study::run(&scenario, &gpu, &mut ()) {
            Ok(finished) => assert_eq!(finished.digest, run(&scenario, &cpu(1)).digest),
            Err(error) => {
                assert!(matches!(&error, Error::Backend(why) if why.contains("cut a loop short")), "{error}")
            }
        }
    }
}

#[test]
fn every_kernel_translates_to_msl_hlsl_and_spir_v_within_the_default_limits() {
    let whole = Target { on_gpu: true, ..Target::default() };
    let split = Target { on_gpu: true, banks: Banks { shift: 10, counts: vec![2; 64] }, inspects: false };
    let mut cases: Vec<_> =
        (builtin::scenarios().iter()).map(|entry| (builtin(&entry.name, ""), &whole)).collect();
    cases.extend(
        covering_classes().into_iter().map(|class| (vacuum(&(switches(class) + ALL_PROGRAMS)), &whole)),
    );
    cases.push((vacuum(ALL_PROGRAMS), &split));
    for (scenario, target) in cases {
        for kernel in Kernels::assemble(&scenario, target).unwrap().modules {
            let (module, info, what) = (&kernel.module, &kernel.info, (&scenario.name, scenario.class));
            let globals = module.global_variables.iter();
            let buffers =
                globals.filter(|(_, global)| matches!(global.space, naga::AddressSpace::Storage { .. }));
            let allowed = wgpu::Limits::default().max_storage_buffers_per_shader_stage as usize;
            assert!(buffers.count() <= allowed || !target.banks.counts.is_empty(), "{what:?}");

            let options = msl::Options { lang_version: (2, 0), ..Default::default() };
            let (_, metal) = msl::write_string(module, info, &options, &Default::default()).unwrap();
            assert!(metal.entry_point_names.iter().all(Result::is_ok), "{what:?}");
            let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
            let direct3d =
                hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None).unwrap();
            assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{what:?}");
            assert!(!spv::write_vec(module, info, &spv::Options::default(), None).unwrap().is_empty());
        }
    }
}
