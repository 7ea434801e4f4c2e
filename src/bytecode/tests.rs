//! The verifier, liveness and the disassembler, on functions assembled by hand.

use super::verify::Fault;
use super::*;
use crate::syntax::{Source, Span};
use Instr::*;
use std::sync::Arc;

const NAME: Name = 0;
const ONE_KEY: ConstId = 1;
const END: Instr = Return { value: Src::Undefined };

/// A unit whose one function has one parameter, eight registers and the list `(r1, r2)`.
fn unit(code: &[Instr]) -> Unit {
    let function = Function {
        name: NAME,
        kind: FunctionKind::Plain,
        strict: false,
        length: 1,
        parameters: 1,
        registers: 8,
        span: Span::default(),
        capture_names: [].into(),
        variables: Default::default(),
        code: code.into(),
        spans: vec![Span::default(); code.len()].into(),
        handlers: [].into(),
        lists: [1, 2].into(),
        captures: [[Capture::Register(1)].into()].into(),
        jump_tables: [JumpTable { first: 5, targets: vec![0] }].into(),
        deferred: None,
        shared_liveness: Default::default(),
    };
    Unit {
        source: Arc::new(Source::new("test.js", "source")),
        language: Language::JavaScript,
        functions: vec![function],
        constants: vec![Constant::String("f".into()), Constant::Names(vec![NAME])],
        eval_sites: Vec::new(),
        strict_spans: Vec::new(),
        commonjs: CommonJsUse::None,
        notes: Vec::new(),
        is_shared: false,
        surroundings: Vec::new(),
        interface: None,
    }
}

fn unit_with(code: &[Instr], change: impl FnOnce(&mut Function)) -> Unit {
    let mut unit = unit(code);
    change(&mut unit.functions[0]);
    unit
}

fn fault(unit: &Unit) -> Fault {
    verify(unit, 0).expect_err("the function is invalid").fault
}

/// The registers that are live before and across instruction `index`.
fn live(unit: &Unit, index: u32) -> (Vec<Reg>, Vec<Reg>) {
    let liveness = verify(unit, 0).unwrap();
    let (mut before, mut across) = (Vec::new(), Vec::new());
    liveness.live_before(&unit.functions[0], index, |reg| before.push(reg));
    liveness.live_across(&unit.functions[0], index, |reg| across.push(reg));
    (before, across)
}

fn set(dst: Dst) -> Instr {
    Move { dst, value: Src::Int(0) }
}

fn read(a: Reg) -> Instr {
    RequireCoercible { a }
}

fn branch(a: Reg, target: Label) -> Instr {
    JumpIf { test: Test::Truthy, expect: true, a, target }
}

#[test]
fn bad_instructions_are_refused() {
    let count = |what, expected, found| Fault::WrongCount { what, expected, found };
    let cases = [
        (set(8), Fault::OutOfRange("register", 8)),
        (read(2), Fault::Unwritten(2)),
        (Jump { target: 3 }, Fault::OutOfRange("label", 3)),
        (GetCapture { dst: 2, index: 0 }, Fault::OutOfRange("capture", 0)),
        (Lifted { dst: 2, function: 1 }, Fault::OutOfRange("function", 1)),
        (NewArray { dst: 2, values: Regs { start: 1, len: 2 } }, Fault::OutOfRange("list", 1)),
        (CheckInit { a: 1, name: ONE_KEY }, Fault::WrongConstant(ONE_KEY, "a string")),
        (Return { value: Src::Const(ONE_KEY) }, Fault::WrongConstant(ONE_KEY, "a value")),
        (Template { dst: 2, strings: NAME }, Fault::WrongConstant(NAME, "a template")),
        (NewObject { dst: 2, keys: ONE_KEY, values: Regs::default() }, count("values", 1, 0)),
        (Closure { dst: 2, function: 0, captures: 0 }, count("captures", 0, 1)),
        (Switch { a: 1, table: 0 }, Fault::NotAhead(0)),
        (KeysStep { dst: 2, keys: 1, done: 1 }, Fault::NotAhead(1)),
        (Rest { dst: 2 }, Fault::Misplaced("Rest")),
        (Start {}, Fault::Misplaced("Start")),
        (Await { dst: 2, value: 1 }, Fault::Misplaced("Await")),
    ];
    for (instr, expected) in cases {
        assert_eq!(fault(&unit(&[read(0), instr, END])), expected, "{instr:?}");
    }
}

#[test]
fn bad_functions_are_refused() {
    assert_eq!(fault(&unit(&[])), Fault::RunsOffEnd);
    assert_eq!(fault(&unit(&[branch(1, 0)])), Fault::RunsOffEnd);
    assert_eq!(fault(&unit(&[Rest { dst: 2 }, Jump { target: 0 }])), Fault::Misplaced("Rest"));
    assert_eq!(fault(&unit(&[branch(1, 2), set(2), read(2), END])), Fault::Unwritten(2));
    assert_eq!(fault(&unit_with(&[END], |f| f.spans[0].end = 7)), Fault::BadSpan);
    let crowded = unit_with(&[END], |f| f.parameters = 8);
    assert_eq!(fault(&crowded), Fault::OutOfRange("parameter count", 8));
    let handler = Handler { start: 0, end: 1, target: 0, exception: 2 };
    assert_eq!(fault(&unit_with(&[END], |f| f.handlers = [handler].into())), Fault::NotAhead(0));
}

#[test]
fn a_coroutine_starts_once_before_it_suspends() {
    let coroutine = |code| unit_with(code, |f| f.kind = FunctionKind::Async);
    const WAIT: Instr = Await { dst: 2, value: 1 };
    let skipping = [branch(1, 2), Start {}, WAIT, END];
    assert!(verify(&coroutine(&[Start {}, WAIT, END]), 0).is_ok());
    assert_eq!(fault(&coroutine(&skipping)), Fault::Misplaced("Await"));
    assert_eq!(fault(&coroutine(&[Start {}, Jump { target: 0 }])), Fault::Misplaced("Start"));
}

#[test]
fn a_call_keeps_neither_its_arguments_nor_its_result() {
    let call = Call { dst: 3, callee: 0, args: Regs { start: 0, len: 2 } };
    let unit = unit(&[set(2), set(3), call, read(3), read(1), END]);
    assert_eq!(live(&unit, 2), (vec![0, 1, 2], vec![1]));
    let (liveness, function) = (verify(&unit, 0).unwrap(), &unit.functions[0]);
    assert!(liveness.is_live_after(function, 2, 3));
    assert!(!liveness.is_live_after(function, 2, 2));
}

#[test]
fn a_loop_keeps_what_its_next_turn_reads() {
    let step = IterStep { dst: 3, iterator: 1, next: 2, skips: false, done: 4 };
    let unit = unit(&[set(2), step, read(3), Jump { target: 1 }, END]);
    assert_eq!(live(&unit, 1), (vec![1, 2], vec![1, 2]));
    assert_eq!(live(&unit, 3).0, [1, 2]);
    assert!(live(&unit, 4).0.is_empty());
}

#[test]
fn the_first_handler_keeps_the_old_value_of_a_result() {
    let call = Call { dst: 2, callee: 1, args: Regs::default() };
    let code = [set(2), call, END, read(2), Throw { value: 3 }, Throw { value: 0 }];
    let unit = unit_with(&code, |f| {
        let inner = Handler { start: 1, end: 2, target: 3, exception: 3 };
        f.handlers = [inner, Handler { start: 0, end: 3, target: 5, exception: 3 }].into();
    });
    assert_eq!(live(&unit, 1), (vec![0, 1, 2], vec![0, 2]));
    assert_eq!(live(&unit, 2), (vec![0], vec![0]));
    let liveness = verify(&unit, 0).unwrap();
    let target = |index| liveness.handler_at(&unit.functions[0], index).map(|found| found.target);
    assert_eq!([0, 1, 2, 3].map(target), [Some(5), Some(3), Some(5), None]);
}

#[test]
fn many_locals_take_linear_space() {
    let locals = 2..20_002;
    let code: Vec<_> = locals.clone().map(set).chain(locals.clone().map(read)).collect();
    let unit = unit_with(&[&code[..], &[END]].concat(), |f| f.registers = locals.end);
    assert!(live(&unit, 20_000).0.into_iter().eq(locals));
    assert_eq!(live(&unit, 39_998), (vec![20_000, 20_001], vec![20_001]));
    assert!(verify(&unit, 0).unwrap().allocated_bytes() < 20 * code.len());
}

#[test]
fn many_branches_and_handlers_verify() {
    let code: Vec<_> = (1..=20_000).map(|next| branch(1, next)).chain([read(0), END]).collect();
    let handler = |start| Handler { start, end: start + 1, target: start + 2, exception: 2 };
    let unit = unit_with(&code, |f| f.handlers = (0..20_000).map(handler).collect());
    assert_eq!(live(&unit, 10_000), (vec![0, 1], vec![0, 1]));
    assert!(unit.allocated_bytes() > size_of_val(&code[..]));
}

#[test]
fn a_listing_shows_names_and_lists() {
    let code = [
        GetNamed { dst: 2, object: 1, name: NAME },
        NewObject { dst: 3, keys: ONE_KEY, values: Regs { start: 1, len: 1 } },
        Closure { dst: 4, function: 0, captures: 0 },
        Return { value: Src::Const(9) },
    ];
    let expected = r#"function #0 f (Plain, parameters 1, registers 8)
    0  GetNamed         r2, r1, "f"
    1  NewObject        r3, {f}, (r2)
    2  Closure          r4, #0 f, [r1]
    3  Return           ?
"#;
    assert_eq!(disassemble_function(&unit(&code), 0), expected);
}
