//! The `upvale` program: its arguments, its files and its messages.

mod support;

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;
use support::Finished;

fn run(args: &[&str], input: &[u8]) -> Finished {
    let finished = support::run(support::upvale().args(args), input, Duration::from_secs(60));
    finished.unwrap().expect("it ends in time")
}

#[track_caller]
fn assert_prints(args: &[&str], input: &[u8], expected: &str) {
    let Finished { code, stdout, stderr } = run(args, input);
    assert_eq!((code, stdout.as_str(), stderr.as_str()), (Some(0), expected, ""));
}

#[track_caller]
fn assert_fails(args: &[&str], input: &[u8], code: i64, parts: &[&str]) -> String {
    let finished = run(args, input);
    assert_eq!(finished.code, Some(code), "{}", finished.stderr);
    for part in parts {
        assert!(finished.stderr.contains(part), "no {part:?} in\n{}", finished.stderr);
    }
    finished.stderr
}

#[test]
fn programs_come_from_files_arguments_and_standard_input() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "print(scriptArgs, readStdin())").unwrap();
    let path = file.path().to_str().unwrap();
    assert_prints(&[path, "a", "--fuel", "-e"], b"in", "[ 'a', '--fuel', '-e' ] in\n");
    assert_prints(&["--include", path, "-p", "-1"], b"", "[] \n-1\n");
    assert_prints(&["-", "a"], b"print(scriptArgs)", "[ 'a' ]\n");
    assert_prints(&[], b"print(1)", "1\n");
    assert_prints(&["-p", "scriptArgs[0]", "word"], b"", "word\n");
    assert_prints(&["-e", "1"], b"", "");
}

#[test]
fn an_error_shows_its_line_and_its_calls() {
    let source = b"function size(list) {\n  return list.length;\n}\nsize(null);";
    let parts = ["TypeError", "return list.length;", "^^^", "at size (a.js:2:", "at a.js:4:1"];
    assert_fails(&["--source-name", "a.js"], source, 1, &parts);
    assert_fails(&["-e", "let = = 1"], b"", 1, &["SyntaxError", "^"]);
    assert_fails(&["-e", "throw { code: 7 }"], b"", 1, &["Uncaught { code: 7 }"]);
    assert_fails(
        &["-e", "Promise.reject(new Error('late'))"],
        b"",
        1,
        &["Unhandled promise rejection: Error: late"],
    );
    assert_fails(&["-e", "(function f() { f() })()"], b"", 1, &["RangeError", "(repeated)"]);
}

#[test]
fn a_long_line_is_shown_in_part() {
    let source = format!("{0}missing;{0}", "'é';".repeat(10_000));
    assert!(
        assert_fails(&[], source.as_bytes(), 1, &["<stdin>:1:40001", "missing;"]).len() < 1_000
    );
}

#[test]
fn a_limit_names_its_flag() {
    assert_fails(&["--fuel", "99", "-e", "for (;;);"], b"", 4, &["--fuel"]);
    assert_fails(&["--timeout", "50ms", "-e", "setTimeout(print, 1e9)"], b"", 4, &["--timeout"]);
    let hoard = ["--stats", "--max-memory=1M", "-e", "for (let a;;) a = [a]"];
    assert_fails(&hoard, b"", 3, &["--max-memory", "peak bytes: ", "longest pause: "]);
}

#[test]
fn wrong_usage_is_explained() {
    assert_fails(&["no-such-file.js"], b"", 2, &["cannot read no-such-file.js"]);
    assert_fails(&["--max-memory", "lots", "-"], b"", 2, &["16M"]);
    assert_fails(&["--timeout", "5", "-"], b"", 2, &["300ms"]);
    assert_fails(&["--no-such-flag"], b"", 2, &["--no-such-flag"]);
    #[cfg(feature = "jit")]
    assert_fails(&["--jit=eager", "--fast-paths=off", "-"], b"", 2, &["needs --fast-paths on"]);
}

#[test]
fn the_two_streams_keep_their_order() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut command = support::upvale();
    command.args(["-e", "print(1); console.error(2); print(3); throw 4"]);
    command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    drop(command);
    assert!(
        std::io::read_to_string(&mut reader).unwrap().starts_with("1\n2\n3\nerror: Uncaught 4")
    );
}

#[test]
fn output_arrives_before_a_wait_and_a_closed_pipe_is_quiet() {
    let mut command = support::upvale();
    command.args(["--timeout=1m", "-e", "setInterval(print, 100, 'tick')"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 5]).unwrap();
    let finished = child.wait_with_output().unwrap();
    assert!(finished.status.success() && finished.stderr.is_empty());
}

#[test]
fn the_limits_cover_reading_standard_input() {
    assert_fails(&["--max-memory=1M", "-e", "readStdin()"], &[b'x'; 3 << 20], 3, &[]);
    let (reader, _still_open) = std::io::pipe().unwrap();
    let mut command = support::upvale();
    let finished = command.args(["--timeout=50ms", "-e", "readStdin()"]).stdin(reader).output();
    assert_eq!(finished.unwrap().status.code(), Some(4));
}

#[test]
fn a_lox_program_has_no_value_to_print() {
    assert_fails(&["--lang", "lox", "-p", "1 + 2;"], b"", 2, &["-p"]);
}
