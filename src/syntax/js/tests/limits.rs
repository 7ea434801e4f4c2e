//! Deep and long programs, on a thread with a small stack.

use super::check;
use crate::syntax::js::{Goal, MAX_CHAIN, MAX_DEPTH};

fn on_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(64 << 10).spawn(test).unwrap().join().unwrap();
}

fn assert_limit(build: impl Fn(usize) -> String, within: usize, past: usize, message: &str) {
    assert_eq!(check(&build(within), Goal::Script), Ok(()), "{}", build(2));
    let error = check(&build(past), Goal::Script).unwrap_err();
    assert!(error.message.contains(message), "{}: {}", build(2), error.message);
}

#[test]
fn nesting_parses_to_a_limit() {
    on_small_stack(|| {
        for (before, open, middle, close, after) in [
            ("", "(", "a", ")", ""),
            ("", "[", "a", "]", "= b"),
            ("(", "[", "a", "]", ") => 1"),
            ("var ", "{ a: ", "b", "}", "= c"),
            ("", "{", "", "}", ""),
            ("", "`${", "a", "}`", ""),
            ("", "!", "a", "", ""),
            ("", "new ", "a", "", ""),
            ("", "a ** ", "b", "", ""),
            ("", "a ? b : ", "c", "", ""),
            ("", "async (a = ", "b", ") => 1", ""),
            ("", "if (a) ", "b", "", ""),
            ("(", "class extends ", "a", "{}", ")"),
            ("", "function f() {", "", "}", ""),
            ("", "a = 1 + !(function () { return ", "b", "})()", ""),
        ] {
            let build =
                |depth| [before, &open.repeat(depth), middle, &close.repeat(depth), after].concat();
            assert_limit(build, 1_000, MAX_DEPTH as usize + 1, "nested too deeply");
        }
    });
}

#[test]
fn chains_parse_to_a_limit() {
    on_small_stack(|| {
        let limit = MAX_CHAIN as usize;
        for (first, link) in
            [("a", "+1"), ("a", "||1"), ("a", "()"), ("a", "?.b"), ("if (1);", "else if (1);")]
        {
            assert_limit(
                |length| first.to_owned() + &link.repeat(length),
                limit,
                limit + 1,
                "too long",
            );
        }
        let stacked = |length| format!("(a{0}){0}", ".b".repeat(length));
        assert_limit(stacked, limit / 2, limit / 2 + 1, "too long");
    });
}

#[test]
fn many_names_in_deep_blocks_are_checked() {
    let variables: String = (0..20_000).map(|n| format!("var v{n}; let l{n};")).collect();
    let text = ["{".repeat(1_000), variables, "}".repeat(1_000)].concat();
    assert_eq!(check(&format!("{text} let l7"), Goal::Script), Ok(()));
    assert!(check(&format!("{text} let v7"), Goal::Script).is_err());
}
