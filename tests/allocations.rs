//! What each way of using a closure allocates and keeps, under each policy.

use upvale::{Policy, Vm};

const CALLS: usize = 100;

/// The objects that one call of `subject` allocates, once its code is linked.
fn allocations(policy: Policy, subject: &str) -> usize {
    let mut vm = Vm::builder().closures(policy).shell_globals().build();
    let measure = format!(
        "{subject}
        function measure(calls) {{
            gc();
            const before = memoryUsage();
            for (let i = 0; i < calls; i++) subject(i);
            const after = memoryUsage();
            if (after.collections !== before.collections) throw new Error('a collection hid some');
            return after.objects - before.objects;
        }}
        measure(1);
        measure({CALLS}) - measure(0)"
    );
    let total: usize = vm.eval(&measure).unwrap();
    assert_eq!(total % CALLS, 0, "each call allocates the same");
    total / CALLS
}

/// Under `auto`, `boxed`, `upvalue` and `linked`.
fn by_policy(subject: &str) -> [usize; 4] {
    Policy::ALL.map(|policy| allocations(policy, subject))
}

#[test]
fn a_helper_that_only_reads_and_never_escapes() {
    let subject = "function subject(a) {
        const b = a + 1;
        const scaled = (c) => a * c + b;
        return scaled(2) + scaled(3);
    }";
    assert_eq!(by_policy(subject), [0, 3, 3, 2]);
}

#[test]
fn a_helper_that_writes_needs_only_the_cell() {
    let subject = "function subject(a) {
        let sum = 0;
        function add(c) { sum += a * c; }
        add(2);
        add(3);
        return sum;
    }";
    assert_eq!(by_policy(subject), [1, 3, 3, 2]);
}

#[test]
fn a_closure_over_constants() {
    let subject = "function subject(a) { const b = a + 1; return () => a + b; }";
    assert_eq!(by_policy(subject), [1, 3, 3, 2]);
}

#[test]
fn a_counter() {
    let subject = "function subject() { let count = 0; return () => ++count; }";
    assert_eq!(by_policy(subject), [2, 2, 2, 2]);
}

#[test]
fn only_linked_keeps_the_variable_of_a_sibling() {
    let source = include_str!("scripts/lifetimes/sibling-closure.js");
    let first_lines = Policy::ALL.map(|policy| {
        let (sender, lines) = std::sync::mpsc::channel();
        let console =
            move |_, line: &str| sender.send(line.to_owned()).map_err(std::io::Error::other);
        let mut vm = Vm::builder().closures(policy).shell_globals().console(console).build();
        vm.run("sibling-closure.js", source).unwrap();
        vm.run_event_loop().unwrap();
        lines.try_recv().unwrap()
    });
    assert_eq!(first_lines, ["cargo freed", "cargo freed", "cargo freed", "cargo alive"]);
}

#[test]
fn only_linked_keeps_the_variable_of_a_sibling_in_lox() {
    let source = "class Link { init(next) { this.next = next; } }
        fun open() {
            var cargo;
            for (var i = 0; i < 5000; i = i + 1) cargo = Link(cargo);
            var ticket = 7;
            fun weigh() { return cargo; }
            fun next() { return ticket; }
            weigh();
            return next;
        }
        var kept = open();
        gc();";
    let keeps_cargo = Policy::ALL.map(|policy| {
        let mut vm = Vm::builder().closures(policy).build();
        vm.run_lox("sibling.lox", source).unwrap();
        vm.stats().objects > 5000
    });
    assert_eq!(keeps_cargo, [false, false, false, true]);
}
