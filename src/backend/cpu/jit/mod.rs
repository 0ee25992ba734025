//! Compiles a compute entry point from naga IR to machine code.
//!
//! `check` refuses what the CPU cannot run. `lower` is a partial evaluator: it inlines every call, folds
//! constants and unrolls short loops into a `graph` of scalars. `simplify` drops what is unused and turns
//! small branches into selects. `schedule` orders what is left, and `emit` hands it to Cranelift, which
//! chooses instructions and registers.

mod check;
mod emit;
mod fold;
mod graph;
mod host;
mod layout;
mod lower;
mod schedule;
mod simplify;

use std::ops::Range;

use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module, default_libcall_names};
use naga::Span;

pub use check::check;

/// The most stack that a kernel may use. Threads have 2 MiB by default.
const MAX_FRAME_BYTES: u32 = 512 << 10;

/// Who else touches the storage buffers during a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomics {
    /// Other threads do, so atomics are real.
    Shared,
    /// One thread owns the data, so atomics are plain loads and stores.
    Exclusive,
}

/// Something that the CPU back end cannot compile, and where it is.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("the CPU back end does not support {what}")]
pub struct Unsupported {
    pub what: String,
    pub span: Span,
}

impl Unsupported {
    fn new(what: impl Into<String>, span: Span) -> Self {
        Self { what: what.into(), span }
    }

    fn large_frame(span: Span) -> Self {
        Self::new(format!("more than {} KiB of variables; use smaller arrays", MAX_FRAME_BYTES >> 10), span)
    }

    fn cranelift(error: impl std::fmt::Debug) -> Self {
        Self::new(format!("this kernel on this processor ({error:?})"), Span::UNDEFINED)
    }
}

/// A storage or uniform buffer of `len` words.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub words: *mut u32,
    pub len: usize,
}

type Kernel = unsafe extern "C" fn(bindings: *const Binding, start: u32, end: u32);

/// An entry point as machine code, which is freed on drop.
pub struct Compiled {
    kernel: Kernel,
    code_bytes: usize,
    bindings_needed: usize,
    _memory: CodeMemory,
    /// Constant arrays, whose address is baked into the code.
    _tables: Vec<u32>,
}

struct CodeMemory(Option<JITModule>);

// SAFETY: nothing reaches the module through a shared reference; it is only kept to be freed.
unsafe impl Sync for CodeMemory {}

impl Drop for CodeMemory {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the only pointer to the code is in the `Compiled` being dropped, and a run borrows that.
            unsafe { module.free_memory() }
        }
    }
}

impl Compiled {
    /// Runs the entry point once for each `i` of `invocations`, in order, with `global_invocation_id` set
    /// to `(i, 0, 0)`. `bindings[n]` is the buffer at `@group(0) @binding(n)`.
    ///
    /// # Safety
    ///
    /// - Each buffer that the entry point uses is valid for its `len` and holds its WGSL type.
    /// - Buffers do not overlap, and uniform buffers do not change during the run.
    /// - Indexes into runtime-sized arrays are in range, and below 2^31: they are not clamped.
    /// - A word that one thread writes is used by another only through atomics, with [`Atomics::Shared`].
    pub unsafe fn run(&self, bindings: &[Binding], invocations: Range<u32>) {
        assert!(bindings.len() >= self.bindings_needed, "the kernel needs {} bindings", self.bindings_needed);
        // SAFETY: the code lives as long as `self`, and the caller vouches for the memory that it touches.
        unsafe { (self.kernel)(bindings.as_ptr(), invocations.start, invocations.end) }
    }

    /// The machine code, for a disassembler.
    pub fn machine_code(&self) -> &[u8] {
        // SAFETY: the code is readable, this long, and unchanged until `self` is dropped.
        unsafe { std::slice::from_raw_parts(self.kernel as *const u8, self.code_bytes) }
    }
}

/// Compiles the compute entry point named `entry`. `info` comes from validating `module`.
pub fn compile(
    module: &naga::Module,
    info: &naga::valid::ModuleInfo,
    entry: &str,
    atomics: Atomics,
) -> Result<Compiled, Unsupported> {
    check(module)?;
    let Some(index) = module.entry_points.iter().position(|point| point.name == entry) else {
        return Err(Unsupported::new(format!("a module with no entry point `{entry}`"), Span::UNDEFINED));
    };
    let function = &module.entry_points[index].function;
    let graph = simplify::simplify(lower::lower(module, info, index, atomics)?);

    let mut memory = CodeMemory(None);
    let jit = memory.0.insert(new_module()?);
    let mut context = jit.make_context();
    let bindings_needed = emit::emit(&graph, &mut context.func);
    // The name is what `perf` shows, when PERF_BUILDID_DIR is set.
    let id = jit
        .declare_function(entry, Linkage::Local, &context.func.signature)
        .map_err(Unsupported::cranelift)?;
    jit.define_function(id, &mut context).map_err(Unsupported::cranelift)?;
    let code = context.compiled_code().expect("the function was just compiled");
    // Only now is it known how much the register allocator added to the frame.
    if code.buffer.frame_layout().is_some_and(|frame| frame.frame_to_fp_offset > MAX_FRAME_BYTES) {
        return Err(Unsupported::large_frame(Span::total_span(
            function.body.span_iter().map(|(_, span)| *span),
        )));
    }
    jit.finalize_definitions().map_err(Unsupported::cranelift)?;
    // SAFETY: `emit` gave the function the parameters of `Kernel`, in the host's calling convention.
    let kernel = unsafe { std::mem::transmute::<*const u8, Kernel>(jit.get_finalized_function(id)) };
    let code_bytes = code.code_buffer().len();
    Ok(Compiled { kernel, code_bytes, bindings_needed, _memory: memory, _tables: graph.tables })
}

fn new_module() -> Result<JITModule, Unsupported> {
    // The verifier is slow, so only test and debug runs pay for it.
    let verify = cfg!(any(test, debug_assertions)) || std::env::var_os("PERCEPTA_EXHAUSTIVE").is_some();
    let flags = [
        // The graph is already optimised. Cranelift's optimiser would repeat and move work, which is slower.
        ("opt_level", "none"),
        ("enable_verifier", if verify { "true" } else { "false" }),
        ("unwind_info", "false"),
        // A large frame must not step over the stack's guard page.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    JITBuilder::with_flags(&flags, default_libcall_names())
        .map(JITModule::new)
        .map_err(Unsupported::cranelift)
}
