//! The CPU compiler, against answers worked out in Rust and against wgpu.

mod against_wgpu;
mod control;
mod numbers;
mod random_program;
mod refusals;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use percepta::backend::cpu::jit::{self, Atomics, Binding, Compiled, Unsupported};

const BUFFERS: &str = "
    @group(0) @binding(0) var<storage, read_write> data: array<u32>;
    @group(0) @binding(1) var<storage, read_write> counters: array<atomic<u32>>;
    @group(0) @binding(2) var<storage, read_write> balances: array<atomic<i32>>;
    struct Params { a: u32, b: u32, c: u32, d: u32 }
    @group(0) @binding(3) var<uniform> params: Params;
";

/// The contents of `BUFFERS`, in order.
type Buffers = [Vec<u32>; 4];

/// A module whose entry point `main` runs `body`, with the invocation's number in `id`.
fn kernel(items: &str, body: &str) -> String {
    format!(
        "{items}\n{BUFFERS}\n@compute @workgroup_size(1)
        fn main(@builtin(global_invocation_id) invocation: vec3<u32>) {{ let id = invocation.x;\n{body}\n}}"
    )
}

fn parse(source: &str) -> (naga::Module, ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|e| panic!("{}", e.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
    (module, info.unwrap_or_else(|e| panic!("{}", e.emit_to_string(source))))
}

fn compile(source: &str, atomics: Atomics) -> Result<Compiled, Unsupported> {
    let (module, info) = parse(source);
    jit::compile(&module, &info, "main", atomics)
}

fn bind(buffers: &mut Buffers) -> [Binding; 4] {
    buffers.each_mut().map(|words| Binding { words: words.as_mut_ptr(), len: words.len() })
}

fn run(compiled: &Compiled, mut buffers: Buffers, invocations: std::ops::Range<u32>) -> Buffers {
    // SAFETY: the buffers are separate and owned here, and the tests' kernels index within them.
    unsafe { compiled.run(&bind(&mut buffers), invocations) };
    buffers
}

/// Runs one invocation for each word of `data`, and gives the words afterwards.
fn map(items: &str, body: &str, data: &[u32]) -> Vec<u32> {
    let compiled = compile(&kernel(items, body), Atomics::Exclusive).unwrap();
    let [data, ..] = run(&compiled, [data.to_vec(), vec![], vec![], vec![1, 2, 3, 4]], 0..data.len() as u32);
    data
}
