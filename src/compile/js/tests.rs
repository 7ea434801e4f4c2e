//! Pins the shape of the code, which no script can observe.

use crate::bytecode::{Instr, Unit, disassemble_function, verify};
use crate::scope::Policy;
use crate::syntax::{Source, SyntaxError};
use std::sync::Arc;

fn compile(text: &str, policy: Policy) -> Result<Unit, SyntaxError> {
    let unit = super::script(
        Arc::new(Source::new("test.js", text)),
        crate::compile::Settings { policy, ..Default::default() }.whole(),
    )?;
    for function in 0..unit.functions.len() {
        verify(&unit, function as u32).unwrap();
    }
    Ok(unit)
}

/// Compares the instructions of the first function in `text`, less their numbers and padding.
#[track_caller]
fn assert_code(text: &str, expected: &[&str]) {
    let listing = disassemble_function(&compile(text, Policy::Auto).unwrap(), 1);
    let tidy = |line: &str| line.split_whitespace().skip(1).collect::<Vec<_>>().join(" ");
    assert_eq!(listing.lines().skip(1).map(tidy).collect::<Vec<_>>(), expected);
}

/// The instructions in a function with this body that make or share storage.
fn allocations(body: &str, policy: Policy) -> Vec<&'static str> {
    let unit = compile(&format!("function outer(a) {{ {body} }}"), policy).unwrap();
    let names = unit.functions[1].code.iter().map(Instr::name);
    names
        .filter(|name| ["NewCell", "NewEnv", "CopyEnv", "CloseUpvalues", "Closure"].contains(name))
        .collect()
}

#[test]
fn a_loop_works_in_place_with_one_jump_back() {
    assert_code(
        "function f(n) { let s = 0; for (let i = 0; n > i; i++) s += 2 * i; return s }",
        &[
            "Move r2, 0",
            "Move r3, 0",
            "Branch Greater, false, r1, r3, @7",
            "Binary Mul, r4, r3, 2",
            "Binary Add, r2, r2, r4",
            "Unary Increment, r3, r3",
            "Branch Greater, true, r1, r3, @3",
            "Return r2",
        ],
    );
}

#[test]
fn conditions_jump_without_making_booleans() {
    assert_code(
        "function f(x) { if (x == null || typeof x === 'string' && 1 << 3 < x) return -1 }",
        &[
            "JumpIf Nullish, true, r1, @3",
            "JumpIf TypeOf(String), false, r1, @4",
            "Branch Greater, false, r1, 8, @4",
            "Return -1",
            "Return undefined",
        ],
    );
}

#[test]
fn an_operand_is_copied_only_if_a_later_one_assigns_it() {
    assert_code(
        "function f(x) { return x + (x = 2) }",
        &["Move r2, r1", "Move r1, 2", "Binary Add, r2, r2, r1", "Return r2"],
    );
}

#[test]
fn only_a_var_that_may_be_read_first_starts_undefined() {
    assert_code(
        "function f(c) { var x, y = c; if (c) x = y; return x }",
        &[
            "Move r2, undefined",
            "Move r3, r1",
            "JumpIf Truthy, false, r1, @4",
            "Move r2, r3",
            "Return r2",
        ],
    );
}

#[test]
fn dense_cases_use_a_table() {
    assert_code(
        "function f(x) { switch (x) { case 1: case 2: return 7; case 3: case 5: return 8 } }",
        &[
            "Switch r1, {1: @2, 2: @2, 3: @3, 4: @4, 5: @3}",
            "Return undefined",
            "Return 7",
            "Return 8",
            "Return undefined",
        ],
    );
}

#[test]
fn auto_allocates_only_what_it_must() {
    let cases: [(&str, &[&str]); 11] = [
        ("const k = 2; return () => a * k", &["Closure"]),
        ("let n = 0; return () => ++n", &["NewCell", "Closure"]),
        ("let n = 0; function read() { return a + n } n++; return read()", &[]),
        ("const even = n => n < a || even(n - 2); return even(9)", &[]),
        ("return (() => a)()", &[]),
        ("let n = 0; const add = () => n++; add(); return n", &["NewCell"]),
        ("function late() { return x } var x = a + 1; return late", &["Closure"]),
        ("function self() { return self } return self", &["Closure"]),
        ("for (let i = 0; i < 3; i++) a.push(() => i)", &["Closure"]),
        ("for (var i = 0; i < 3; i++) a.push(() => i)", &["NewCell", "Closure"]),
        ("const read = () => a; a = 1; return read", &["NewCell", "Closure"]),
    ];
    for (body, expected) in cases {
        assert_eq!(allocations(body, Policy::Auto), expected, "{body}");
    }
}

#[test]
fn each_policy_stores_a_captured_variable_its_own_way() {
    let body = "{ const k = 2; a(() => k) }";
    assert_eq!(allocations(body, Policy::Boxed), ["NewCell", "Closure"]);
    assert_eq!(allocations(body, Policy::Upvalue), ["Closure", "CloseUpvalues"]);
    assert_eq!(allocations(body, Policy::Linked), ["NewEnv", "Closure"]);
}

#[test]
fn a_long_chain_needs_few_registers() {
    for link in [" + a", ".b(1)", " && a"] {
        let text = format!("function f(a) {{ return a{} }}", link.repeat(9_000));
        assert!(compile(&text, Policy::Auto).unwrap().functions[1].registers < 8, "{link}");
    }
}

#[test]
fn too_many_locals_are_refused() {
    let function = |count: usize| {
        let locals: String = (0..count).map(|index| format!("let v{index}; v{index}++;")).collect();
        compile(&format!("function f() {{ {locals} }}"), Policy::Auto)
    };
    assert!(function(20_000).is_ok());
    assert!(function(66_000).unwrap_err().message.starts_with("too many variables"));
}
