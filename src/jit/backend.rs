//! Cranelift, executable memory, and the one thread that compiles for every VM of the process.
//!
//! Each function gets pages of its own. They are written, and only then made executable, so no page
//! is ever both.

use super::lower::{self, Job};
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, ir};
use memmap2::{Mmap, MmapMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

pub struct MachineCode {
    pub pages: Mmap,
    pub time: Duration,
}

/// The code, or why there is none. It is filled when the job is done.
pub type Reply = OnceLock<Result<MachineCode, &'static str>>;

struct Backend {
    isa: OwnedTargetIsa,
    preserving: Mmap,
}

/// Whether native code can be made for this platform's calling convention.
pub const IS_SUPPORTED: bool =
    cfg!(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")));

/// Whether the processor can round a double in one instruction.
pub fn can_round() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::arch::is_x86_feature_detected!("sse4.1");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

pub fn flags() -> settings::Flags {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    let chosen = [
        // The graph is optimised already, and Cranelift's own passes gain less than they take.
        ("opt_level", "none"),
        ("enable_verifier", verifies),
        ("unwind_info", "false"),
        ("preserve_frame_pointers", "true"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ];
    for (name, value) in chosen {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    settings::Flags::new(flags)
}

/// The bytes of a function, which can run at any address.
pub fn assemble(
    context: &mut Context,
    function: ir::Function,
    isa: &dyn TargetIsa,
) -> Result<Vec<u8>, &'static str> {
    context.clear();
    context.func = function;
    let compiled = context.compile(isa, &mut ControlPlane::default());
    let compiled = compiled.map_err(|error| {
        debug_assert!(false, "{error:?}");
        "Cranelift refused it"
    })?;
    assert!(compiled.buffer.relocs().is_empty());
    Ok(compiled.code_buffer().to_vec())
}

fn executable(bytes: &[u8]) -> Result<Mmap, &'static str> {
    const REFUSED: &str = "the system refused executable memory";
    let mut pages = MmapMut::map_anon(bytes.len()).map_err(|_| REFUSED)?;
    pages.copy_from_slice(bytes);
    super::helpers::flush_instruction_cache(&pages);
    pages.make_exec().map_err(|_| REFUSED)
}

fn backend() -> Result<&'static Backend, &'static str> {
    static BACKEND: OnceLock<Result<Backend, &'static str>> = OnceLock::new();
    let make = || {
        let isa = cranelift_native::builder()?
            .finish(flags())
            .map_err(|_| "Cranelift refused the processor")?;
        let preserving = assemble(&mut Context::new(), lower::preserving(&*isa), &*isa)?;
        Ok(Backend { preserving: executable(&preserving)?, isa })
    };
    BACKEND.get_or_init(make).as_ref().map_err(|reason| *reason)
}

pub fn compile(job: &Job) -> Result<MachineCode, &'static str> {
    compile_in(&mut Context::new(), job)
}

fn compile_in(context: &mut Context, job: &Job) -> Result<MachineCode, &'static str> {
    let (start, Backend { isa, preserving }) = (Instant::now(), backend()?);
    let function = lower::lower(job, &**isa, preserving.as_ptr().expose_provenance());
    Ok(MachineCode {
        pages: executable(&assemble(context, function, &**isa)?)?,
        time: start.elapsed(),
    })
}

type Order = (Job, Weak<Reply>);

fn serve(orders: &Receiver<Order>) {
    // Cranelift's first use takes a millisecond or two, which can pass while the first job warms up.
    _ = backend();
    // Its tables serve one burst of jobs, and are freed when the queue runs dry.
    while let Ok(first) = orders.recv() {
        let mut context = Context::new();
        for (job, reply) in std::iter::once(first).chain(orders.try_iter()) {
            let Some(reply) = reply.upgrade() else { continue };
            let result = catch_unwind(AssertUnwindSafe(|| compile_in(&mut context, &job)));
            if result.is_err() {
                context = Context::new();
            }
            reply.get_or_init(|| result.unwrap_or(Err("the compiler failed")));
        }
    }
}

/// The thread's queue. The first call starts it, unless the system refuses.
pub fn start_thread() -> Option<&'static Sender<Order>> {
    static QUEUE: OnceLock<Option<Sender<Order>>> = OnceLock::new();
    let start = || {
        let (queue, orders) = mpsc::channel();
        let thread = std::thread::Builder::new().name("upvale-jit".into());
        thread.spawn(move || serve(&orders)).ok().map(|_| queue)
    };
    QUEUE.get_or_init(start).as_ref()
}

/// Has the job done in the background, unless the reply is dropped first.
pub fn submit(job: Job, reply: &Arc<Reply>) {
    if start_thread().is_none_or(|queue| queue.send((job, Arc::downgrade(reply))).is_err()) {
        reply.get_or_init(|| Err("the system refused a thread"));
    }
}
