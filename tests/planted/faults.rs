//! The faults. Each replaces the expression between `«` and `»`, which is found with the code around
//! it, whatever its spacing.

pub struct Fault {
    pub name: &'static str,
    /// Below `src`.
    pub file: &'static str,
    pub place: &'static str,
    pub faulty: &'static str,
}

const fn fault(
    name: &'static str,
    file: &'static str,
    place: &'static str,
    faulty: &'static str,
) -> Fault {
    Fault { name, file, place, faulty }
}

#[rustfmt::skip]
pub const FAULTS: &[Fault] = &[
    fault("barrier/none-on-a-slot", "heap/edges.rs", "self.0.set(value); «cx.barrier(value)»", "()"),
    fault("barrier/none-in-the-loop", "interp/dispatch.rs", "«cx.barrier(stored)»", "()"),
    fault("barrier/none-on-suspending", "heap/coroutine.rs", "«self.retrace(cx)»", "()"),
    fault("barrier/none-on-a-map-value", "heap/table.rs", "«cx.barrier(value)»; if let Some(position)", "()"),

    fault("liveness/handler-ignored", "bytecode/liveness.rs", "on_success & !written | «on_throw»", "0"),
    fault("liveness/loop-solved-once", "bytecode/liveness.rs", "«block.heads_loop && live_in != sets.live_in»", "false"),
    fault("liveness/operands-kept-across-calls", "heap/code.rs", "«liveness().live_across(self.function(), index, visit)»",
        "liveness().live_before(self.function(), index, visit)"),

    fault("upvalue/open-after-unwinding", "runtime/driver.rs", "«frame.close_upvalues(cx, 0)»", "()"),
    fault("upvalue/open-after-catching", "compile/emitter/scopes.rs", "«self.frame.upvalue_scopes > checkpoint.upvalue_scopes»", "false"),
    fault("upvalue/not-shared", "heap/variable.rs", "«known.location.get() == location»", "false"),
    fault("upvalue/left-behind-by-the-stack", "heap/stack.rs", "«self.move_upvalues(old_base, base)»", "()"),
    fault("upvalue/one-for-all-turns", "compile/js/lower/loops.rs", "is_renewed = «variables.kind == VariableKind::Let»", "false"),

    fault("ephemeron/value-not-marked", "heap/weak.rs", "else { «cx.mark(value)» }", "()"),
    fault("ephemeron/value-keeps-its-key", "heap/weak.rs", "if «is_dead(key)» { wait(", "false"),
    fault("ephemeron/chain-not-followed", "heap/weak.rs", "Waiter::Value(value) => «cx.mark(value)»", "()"),

    fault("lifting/escaping-function", "scope/lifting.rs", "«binding.escape.is_none()»", "true"),
    fault("lifting/callee-gets-nothing", "scope/lifting.rs", "«captures.extend(&plan[callee].captures)»", "()"),

    fault("copying/written-by-a-closure", "scope/placement.rs", "(sharing, policy, «binding.foreign_write»)", "None"),
    fault("copying/written-after-capture", "scope/placement.rs", "«birth < timeline.settled(history)»", "false"),
    fault("copying/written-in-a-later-turn", "scope/timeline.rs", "«history.rewritten_in.map_or(0, |region| self.ends[region])»", "0"),

    fault("cache/never-invalidated", "heap/cache/watchers.rs", "«cx.invalidate_watchers(self)»", "()"),
    fault("cache/far-prototype-unwatched", "heap/cache/mod.rs", ".take(«self.depth.into()»)", "usize::from(self.depth.min(1))"),
    fault("cache/replaced-iterator-ignored", "heap/object/lookup.rs", "«!iterator.has(Flags::TOUCHED)»", "true"),

    fault("deferral/write-not-reported", "compile/js/analysis/deferred.rs", "if «is_written» { self.resolve(", "false"),
    fault("deferral/environments-forgotten", "scope/surroundings.rs", "«outer.map_or(0, |outer| self[outer].environment_depth)»", "0"),

    fault("native/no-barrier", "jit/build/state.rs", "if «self.types(tagged).meets(Types::POINTER)» { self.effect(Op::Barrier", "false"),
    fault("native/nothing-watched", "jit/dependencies.rs", "«self.watched.borrow_mut().insert(object.address())»", "false"),
    fault("native/fuel-unpaid-at-an-exit", "jit/exit.rs", "spend(«self.unpaid as usize»)", "0"),

    fault("accounting/cell-not-credited", "heap/variable.rs", "«credit(CELL_BYTES)»", "()"),
    fault("accounting/environment-not-credited", "heap/variable.rs", "«credit(self.buffer_bytes())»", "()"),
    fault("accounting/buffer-not-credited", "heap/object/buffer.rs", "«credit(capacity * size_of::<Value>())»", "()"),
];
