//! Programs as other editors and systems save them, by every way in.

mod support;

use std::fs;
use std::process::Stdio;
use std::time::Duration;
use tempfile::{TempDir, tempdir};

const JAVASCRIPT: &str = "// one\nconst text = `é\n😀`;\nprint(text, text.length);\nmissing;\n";
const LOX: &str = "// one\nvar text = \"é\n😀\";\nprint text;\nmissing;\n";

/// The same lines, saved in each other way.
fn variants(clean: &str) -> [Vec<u8>; 7] {
    let shebang = clean.replace("// one", "#!/usr/bin/env upvale");
    let windows = format!("\u{FEFF}{}", shebang.replace('\n', "\r\n"));
    [
        format!("\u{FEFF}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        shebang.into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

/// Saves `bytes` under `name`, and gives them as standard input too.
fn run(folder: &TempDir, name: &str, bytes: &[u8], words: &str) -> (Option<i64>, String) {
    fs::write(folder.path().join(name), bytes).unwrap();
    let mut command = support::upvale();
    command.current_dir(folder).args(words.split(' '));
    let finished = support::run(&mut command, bytes, Duration::from_secs(60)).unwrap().unwrap();
    (finished.code, finished.stdout + &finished.stderr)
}

#[test]
fn every_variant_runs_as_the_clean_file_does() {
    let folder = tempdir().unwrap();
    for (name, clean, words, part) in [
        ("a.js", JAVASCRIPT, "a.js", "a.js:5:1"),
        ("a.js", JAVASCRIPT, "-", "<stdin>:5:1"),
        ("a.js", JAVASCRIPT, "--include a.js -e 1", "é\n😀 4"),
        ("a.js", JAVASCRIPT, "-e import('./a.js')", "a.js:5:1"),
        ("a.js", JAVASCRIPT, "explain --bytecode a.js", "missing"),
        ("a.js", JAVASCRIPT, "heap --why absent a.js", "a.js:5:1"),
        ("A.MJS", &JAVASCRIPT.replace("missing", "await missing"), "A.MJS", "A.MJS:5:7"),
        ("A.LOX", LOX, "A.LOX", "é\n😀\nUndefined variable 'missing'.\n[line 5]"),
        ("A.LOX", LOX, "--lang lox", "[line 5]"),
        ("A.LOX", &LOX.replace("missing", "+"), "explain A.LOX", "[line 5] Error"),
    ] {
        let expected = run(&folder, name, clean.as_bytes(), words);
        assert!(expected.1.contains(part), "{words}: {}", expected.1);
        for bytes in variants(clean) {
            assert_eq!(run(&folder, name, &bytes, words), expected, "{words}: {bytes:?}");
        }
    }
}

#[test]
fn stress_and_json_imports_read_every_variant() {
    let folder = tempdir().unwrap();
    for bytes in variants(JAVASCRIPT) {
        assert!(run(&folder, "a.js", &bytes, "stress --schedules 1 a.js").1.contains("a.js:5:1"));
    }
    let import = "-e import('./A.JSON',{with:{type:'json'}}).then(it=>print(it.default))";
    for bytes in variants("[\n\"é\"]\n") {
        assert_eq!(run(&folder, "A.JSON", &bytes, import).1, "[ 'é' ]\n");
    }
    assert!(run(&folder, "A.JSON", b"1", "-e import('./A.JSON')").1.contains("JSON needs"));
}

#[test]
fn undecodable_bytes_are_named() {
    let folder = tempdir().unwrap();
    let unmarked: Vec<u8> = "print(1)".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [
        (&b"'\xEF\xBF\xBD';\r\n'\xE9'"[..], "line 2 is not valid UTF-8"),
        (b"\xFF\xFE1\0\n\0\0\xD8;\0", "line 2 is not valid UTF-16LE"),
        (b"\xFF\xFE\0\x001\0\0\0;\0\0\0", "UTF-32"),
        (&unmarked, "no byte-order mark"),
    ] {
        for words in ["a.js", "-", "--lang lox a.js", "explain a.js", "heap a.js", "stress a.js"] {
            let (code, message) = run(&folder, "a.js", bytes, words);
            assert!(code == Some(2) && message.contains(cause), "{words}: {message}");
        }
        assert!(run(&folder, "a.js", bytes, "-e import('./a.js')").1.contains(cause));
    }
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    for words in [
        "-e for(;;)try{print(1)}catch{}",
        "--lang lox -e while(true)print(1);",
        "-p 1",
        "--help",
        "explain examples/make-counter.js",
        "heap -e 1",
        "heap --format heapsnapshot -e 1",
        "stress --schedules 1 -e 1",
        "stress --generate 1",
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = support::upvale();
        let finished = command.args(words.split(' ')).stdin(Stdio::null()).stdout(closed).output();
        let finished = finished.unwrap();
        assert!(finished.status.success() && finished.stderr.is_empty(), "{words}: {finished:?}");
    }
}
