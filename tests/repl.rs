//! The REPL, through a pseudo-terminal.
#![cfg(unix)]

#[path = "support/terminal.rs"]
mod terminal;

use std::fs;
use std::path::Path;
use tempfile::tempdir;
use terminal::{EDITING, RUNNING, Terminal};

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const UP: &str = "\x1b[A";

impl Terminal {
    fn open(flags: &[&str]) -> Self {
        Self::with(|command| command.args(flags).env("NO_COLOR", "1").env("UPVALE_HISTORY", ""))
    }

    fn at_home(home: &Path) -> Self {
        Self::with(|command| command.current_dir(home).env("HOME", home))
    }

    #[track_caller]
    fn expect(&mut self, line: &str, part: &str) {
        let printed = self.enter(line);
        assert!(printed.contains(part), "{line} printed {printed}");
    }

    fn leave(mut self, keys: &str) {
        self.send(keys).until(RUNNING);
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn entries_span_lines_and_await() {
    let mut terminal = Terminal::open(&[]);
    assert_eq!(terminal.enter("const point = {"), "");
    terminal.until("... ");
    assert_eq!(terminal.enter("x: await new Promise(done => setTimeout(done, 1, 'é')),"), "");
    assert_eq!(terminal.enter("}"), "undefined");
    assert_eq!(terminal.enter("point"), "{ x: 'é' }");
    assert_eq!(terminal.enter("queueMicrotask(() => print('job')); .5"), "0.5\njob");
    assert_eq!(terminal.enter(".5 + _"), "1");
    terminal.leave(CTRL_D);
}

#[test]
fn ctrl_c_stops_a_script_and_keeps_the_variables() {
    let mut terminal = Terminal::open(&[]);
    terminal.enter("let kept = 42");
    for endless in [
        "for (;;);",
        "/(a*)*\\1b/.test('a'.repeat(99)); for (;;);",
        "await new Promise(done => setTimeout(done, 1e9))",
        "queueMicrotask(function again() { queueMicrotask(again) })",
    ] {
        terminal.send(format!("print('be' + 'gun'); {endless}\r")).until("begun");
        assert!(terminal.send(CTRL_C).until(EDITING).contains("interrupted"), "{endless}");
        assert_eq!(terminal.enter("kept"), "42");
    }
    terminal.leave(".exit\r");
}

#[test]
fn ctrl_c_at_the_prompt_drops_the_entry() {
    let mut terminal = Terminal::open(&[]);
    terminal.enter("[1,");
    assert_eq!(terminal.press(&format!("2{CTRL_C}")), "");
    assert!(terminal.press(CTRL_C).contains("Ctrl-D"));
    assert!(terminal.send(b"\xff").until(EDITING).contains("not UTF-8"));
    assert_eq!(terminal.enter("3"), "3");
}

#[test]
fn timers_run_at_the_prompt() {
    for flags in [&[][..], &["--seed", "1"]] {
        let mut terminal = Terminal::open(flags);
        terminal
            .enter("let turns = 0; setInterval(() => { for (let i = 0; i < 1e5; i++) turns++ })");
        terminal.send("setTimeout(() => { print('ti' + 'ck'); throw Error('la' + 'te') }, 20)\r");
        terminal.until("tick");
        terminal.until("Error: late");
        assert_eq!(terminal.enter("turns > 0"), "true");
        terminal.leave(CTRL_D);
    }
}

#[test]
fn ctrl_c_stops_a_timer_that_never_returns() {
    let mut terminal = Terminal::open(&[]);
    terminal.enter("var kept = 1; setTimeout(() => { for (;;) print('be' + 'gun') })");
    terminal.until("begun");
    terminal.send(CTRL_C).until("interrupted");
    terminal.until(EDITING);
    assert_eq!(terminal.enter("kept"), "1");
}

#[test]
fn errors_and_limits_do_not_end_it() {
    let mut terminal = Terminal::open(&["--fuel", "1000000", "--max-memory", "4M"]);
    terminal.expect("let list = null; list.size", "<repl-1>:1:18");
    terminal.expect("1 + )", "SyntaxError");
    terminal.expect("Promise.reject(7)", "Unhandled promise rejection: 7");
    terminal.expect("(function again() { again() })()", "error");
    terminal.expect("for (;;);", "out of fuel");
    terminal.expect("for (;;) list = { list }", "memory limit");
    terminal.expect("list = null", "null");
    for _ in 0..3 {
        assert_eq!(terminal.enter("for (let i = 0; i < 6e5; i++); 'done'"), "'done'");
    }
    Terminal::open(&["--timeout", "50ms"]).expect("for (;;);", "timeout");
}

#[test]
fn commands_inspect_the_heap() {
    let mut terminal = Terminal::open(&["--closures", "boxed"]);
    terminal.enter("function make() { let rows = Array(1e4).fill(0); return () => rows }");
    terminal.expect(".explain", "cell");
    terminal.enter("let keeper = make()");
    terminal.expect(".explain make", "rows");
    terminal.expect(".explain (other) => () => other", "other");
    terminal.expect(".heap", "keeper");
    terminal.expect(".why rows", "<repl-1>:1");
    terminal.enter("keeper = null");
    let freed = terminal.enter(".gc");
    assert!(freed.split(' ').nth(1).unwrap().parse::<u32>().unwrap() > 80_000, "{freed}");
    terminal.expect(".why rows", "nothing alive");
    terminal.expect(".why", "usage: .why NAME");
    terminal.expect(".help", ".load FILE");
    terminal.expect(".nope", "no command .nope");
}

#[test]
fn files_are_loaded_and_imported() {
    let home = tempdir().unwrap();
    let wide = "\u{feff}#!/usr/bin/env upvale\r\nconst one = await 1\r\nmissing\r\n".encode_utf16();
    let save = |name, bytes: &[u8]| fs::write(home.path().join(name), bytes).unwrap();
    save("wide script.js", &wide.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    save("two.mjs", b"export const two = 2");
    save("latin.js", b"\n'\xe9'");
    let mut terminal = Terminal::at_home(home.path());
    terminal.expect(".load 'wide script.js'", "wide script.js:3:1");
    terminal.expect(".load tw\t", "two: 2");
    assert_eq!(terminal.enter("one + two + (await import('./two.mjs')).two"), "5");
    terminal.expect(".load latin.js", "line 2 is not valid UTF-8");
    terminal.expect(".load absent.js", "cannot read absent.js");
}

#[test]
fn tab_completes_and_keys_edit() {
    let mut terminal = Terminal::open(&[]);
    terminal.enter("const basket = { apples: 3 }");
    assert_eq!(terminal.enter("Math.sq\t(bask\t.ap\t * 3)"), "3");
    assert_eq!(terminal.enter("2 + 9\x7f3\x01-"), "1");
    terminal.expect(".hel\t", ".load FILE");
}

#[test]
fn history_outlasts_the_process() {
    let home = tempdir().unwrap();
    let mut first = Terminal::at_home(home.path());
    first.enter("[6,");
    first.enter("7].join('')");
    first.leave(CTRL_D);
    assert!(home.path().join(".local/state/upvale/js_history").exists());
    assert_eq!(Terminal::at_home(home.path()).enter(UP), "'67'");
}

#[test]
fn code_is_coloured_unless_that_is_refused() {
    let (home, line) = (tempdir().unwrap(), "if (1) 'a'\r");
    let coloured = Terminal::at_home(home.path()).send(line).until(RUNNING);
    assert!(
        coloured.contains("\x1b[35mif\x1b[39m (\x1b[33m1\x1b[39m) \x1b[32m'a'"),
        "{coloured:?}"
    );
    assert!(!Terminal::open(&[]).send(line).until(RUNNING).contains("\x1b[3"));
}

#[test]
fn a_long_paste_is_one_entry() {
    let rows = (0..3_000).map(|n| format!("\t{{ n: {n} }},\r"));
    let paste = format!("[\r{}].length * 111", rows.collect::<String>());
    let mut terminal = Terminal::open(&[]);
    assert_eq!(terminal.enter(&format!("\x1b[200~{paste}\x1b[201~")), "333000");
    // A terminal that does not mark a paste sends it as if it were typed.
    terminal.send(paste + "\r").until("\n333000");
    terminal.until(EDITING);
    terminal.send(format!("`{}`.length\r", "(it's\r".repeat(3_000))).until("\n18000");
}

#[test]
fn lox_has_a_repl_too() {
    let mut terminal = Terminal::open(&["--lang", "lox"]);
    terminal.enter("fun counter() {");
    terminal.enter("var count = 0; fun next() { return count = count + 1; } return next; }");
    assert_eq!(terminal.enter("var tick = coun\t();"), "");
    assert_eq!(terminal.enter("print tick();"), "1");
    assert_eq!(terminal.enter("missing"), "Undefined variable 'missing'.\n[line 1] in script");
    terminal.send("print \"be\" + \"gun\"; while (true) {}\r").until("begun");
    terminal.send(CTRL_C).until(EDITING);
    assert_eq!(terminal.enter("tick()"), "2");
    terminal.expect(".why count", "tick");
    terminal.expect(".explain counter", "count");
}
