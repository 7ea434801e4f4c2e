//! The shape of the tree and the values in it.

use super::inspect;
use crate::syntax::Atoms;
use crate::syntax::js::Goal;
use crate::syntax::js::ast::{Expr, ExprKind, Property, PropertyKey, StmtKind};
use crate::text::Text;

fn first_expression<R>(text: &str, look: impl FnOnce(&Expr<'_>, &Atoms) -> R) -> R {
    let found = inspect(text, Goal::Script, |program, atoms| match program.body[0].kind {
        StmtKind::Expr(expr) => look(expr, atoms),
        other => panic!("{other:?}"),
    });
    found.expect(text)
}

/// The source of `expr`, with angle quotes around each operation.
fn grouped(expr: &Expr<'_>, text: &str) -> String {
    let operands = match expr.kind {
        ExprKind::Binary { left, right, .. } | ExprKind::Logical { left, right, .. } => {
            vec![left, right]
        }
        ExprKind::Conditional { test, consequent, alternate } => vec![test, consequent, alternate],
        ExprKind::Unary { operand: inner, .. }
        | ExprKind::Assign { value: inner, .. }
        | ExprKind::Member { object: inner, .. }
        | ExprKind::Call { callee: inner, .. }
        | ExprKind::New { callee: inner, .. }
        | ExprKind::OptionalChain(inner) => vec![inner],
        _ => return text[expr.span.start as usize..expr.span.end as usize].to_owned(),
    };
    let (mut shown, mut done) = ("‹".to_owned(), expr.span.start as usize);
    for operand in operands {
        shown += &text[done..operand.span.start as usize];
        shown += &grouped(operand, text);
        done = operand.span.end as usize;
    }
    shown + &text[done..expr.span.end as usize] + "›"
}

#[test]
fn operators_group_by_precedence() {
    for expected in [
        "‹‹a - b› - ‹c * ‹d ** ‹e ** ‹-f›››››",
        "‹a || ‹b && ‹c | ‹d ^ ‹e & ‹f == ‹g in ‹h << ‹i + j›››››››››",
        "‹a = ‹b ? c : ‹d = ‹‹e ?? f› ?? g››››",
        "‹(‹a + b›) * c›",
        "‹‹‹new ‹a.b›()›.c›()›",
        "‹(‹‹‹a?.b›.c››).d›",
    ] {
        let text = expected.replace(['‹', '›'], "");
        assert_eq!(first_expression(&text, |expr, _| grouped(expr, &text)), expected);
    }
}

#[test]
fn numbers_round_once() {
    for (text, expected) in [
        ("1_000.5e-1", 100.05),
        (".5", 0.5),
        ("5.e1", 50.0),
        ("017", 15.0),
        ("019.5", 19.5),
        ("0b1_01", 5.0),
        ("1e999", f64::INFINITY),
        ("9007199254740993", 2f64.powi(53)),
        ("0x200000000000010000000000", 2f64.powi(93)),
        ("0x200000000000010000000001", 2f64.powi(93) + 2f64.powi(41)),
    ] {
        let is_right = first_expression(
            text,
            |expr, _| matches!(expr.kind, ExprKind::Number(value) if value == expected),
        );
        assert!(is_right, "{text}");
    }
}

#[test]
fn text_is_decoded() {
    for (text, expected) in [
        (r"'\n\x41\u0042\u{1F600}\q\0é'", &["\nAB😀q\0é"][..]),
        ("'\\101\\400\\8a\\\r\nb'", &["A 08ab"]),
        ("`a\r\n\\t${b}$`", &["a\n\t", "a\n\\t", "$", "$"]),
        (r"/[/]\/é/gu", &[r"[/]\/é", "gu"]),
        ("({ 1.0: a, 1e21: a, 0x1_0n: a, \\u0061: a })", &["1", "1e+21", "16", "a"]),
    ] {
        let found: Vec<Text> = first_expression(text, |expr, atoms| {
            let found = match expr.kind {
                ExprKind::String(value) => vec![value],
                ExprKind::RegExp { pattern, flags } => vec![pattern, flags],
                ExprKind::Template(template) => template
                    .pieces
                    .iter()
                    .flat_map(|piece| [piece.cooked.unwrap(), piece.raw])
                    .collect(),
                ExprKind::Object(properties) => {
                    Vec::from_iter(properties.iter().map(|property| match *property {
                        Property::Value { key: PropertyKey::Name(name), .. } => name,
                        other => panic!("{other:?}"),
                    }))
                }
                other => panic!("{other:?}"),
            };
            found.into_iter().map(|atom| atoms.get(atom).into()).collect()
        });
        assert_eq!(found, Vec::from_iter(expected.iter().map(|&part| Text::from(part))));
    }
}

#[test]
fn only_the_top_level_makes_a_module_async() {
    for (text, expected) in [
        ("for await (a of b);", true),
        ("{ await using a = b }", true),
        ("class A { [await a]() {} }", true),
        ("async () => await a", false),
    ] {
        let found = inspect(text, Goal::Module, |program, _| program.has_top_level_await);
        assert_eq!(found, Ok(expected), "{text}");
    }
}
