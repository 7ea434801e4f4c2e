//! What the command line lets a program import.

mod support;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;
use tempfile::TempDir;

/// A temporary folder. Programs run in its `app`, beside which lies `outside`.
struct Tree(TempDir);

impl Tree {
    fn with(files: &[(&str, &str)]) -> Self {
        let tree = Tree(TempDir::new().unwrap());
        fs::create_dir(tree.path("app")).unwrap();
        for (name, text) in [("outside/secret.mjs", "export default 'secret'")].iter().chain(files)
        {
            fs::create_dir_all(tree.path(name).parent().unwrap()).unwrap();
            fs::write(tree.path(name), text).unwrap();
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn run(&self, args: &[&str]) -> String {
        let mut command = support::upvale();
        command.current_dir(self.path("app")).args(args);
        let finished = support::run(&mut command, b"", Duration::from_secs(60)).unwrap().unwrap();
        assert_eq!(finished.code, Some(0), "{}", finished.stderr);
        finished.stdout.trim_end().to_owned()
    }

    /// The default export, or the reason in the error.
    fn import(&self, specifier: &str, flags: &[&str]) -> String {
        let code = "import(scriptArgs[0]).then(it => it.default, \
                    error => error.message.replace(/.*?\": /, '')).then(print)";
        self.run(&[flags, &["-e", code, specifier]].concat())
    }

    /// The exports, or the reason in the error.
    fn require(&self, specifier: &str) -> String {
        let code = "try { console.log(require(scriptArgs[0])) } \
                    catch (error) { print(error.message.replace(/.*?': /, '')) }";
        self.run(&["-e", code, specifier])
    }

    /// `require` must give the same refusal, wherever it takes the specifier.
    #[track_caller]
    fn assert_refuses_alike(&self, existing: &str, absent: &str) {
        let refusal = self.import(existing, &[]);
        assert!(refusal.contains("--allow-import"), "{existing}: {refusal}");
        assert_eq!(refusal, self.import(absent, &[]));
        if !existing.starts_with("file:") {
            assert_eq!([self.require(existing), self.require(absent)], [refusal.as_str(); 2]);
        }
    }
}

#[test]
fn paths_and_urls_that_lead_outside_are_refused() {
    let tree = Tree::with(&[("app/own.mjs", "export default 'own'"), ("app2/near.mjs", "")]);
    let outside = tree.path("outside").display().to_string();
    for folder in ["../outside", "./absent/../../outside", &outside, &format!("file://{outside}")] {
        let secret = format!("{folder}/secret.mjs");
        tree.assert_refuses_alike(&secret, &format!("{folder}/absent.mjs"));
        assert_eq!(tree.import(&secret, &["--allow-import", "../outside"]), "secret");
    }
    tree.assert_refuses_alike("../app2/near.mjs", "../app3/near.mjs");
    tree.assert_refuses_alike("../outside/../app/own.mjs", "../absent/../app/own.mjs");
    assert_eq!(tree.import("../app/own.mjs", &[]), "own");
}

#[test]
fn the_folder_of_the_program_is_allowed() {
    let tree = Tree::with(&[("outside/main.js", "import it from './secret.mjs'; print(it)")]);
    assert_eq!(tree.run(&["../outside/main.js"]), "secret");
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside() {
    let tree = Tree::with(&[("app/own.mjs", "export default import.meta.url.split('/').pop()")]);
    fs::create_dir(tree.path("app/node_modules")).unwrap();
    for (link, target) in [
        ("app/file.mjs", "../outside/secret.mjs"),
        ("app/dangling.mjs", "../outside/absent.mjs"),
        ("app/folder", "../outside"),
        ("app/node_modules/linked", "../../outside"),
        ("app/alias.mjs", "own.mjs"),
        ("app/loop.mjs", "loop.mjs"),
    ] {
        std::os::unix::fs::symlink(target, tree.path(link)).unwrap();
    }
    tree.assert_refuses_alike("./file.mjs", "./dangling.mjs");
    tree.assert_refuses_alike("./folder/secret.mjs", "./folder/absent.mjs");
    tree.assert_refuses_alike("linked/secret.mjs", "linked/absent.mjs");
    assert_eq!(tree.import("./file", &[]), tree.import("./dangling", &[]));
    assert_eq!(tree.import("./alias.mjs", &[]), "own.mjs");
    assert!(tree.import("./loop.mjs", &[]).contains("too many symbolic links"));
    assert_eq!(tree.import("linked/secret.mjs", &["--allow-import", "../outside"]), "secret");
}

#[test]
fn packages_and_manifests_outside_are_not_read() {
    let tree = Tree::with(&[
        ("package.json", "not JSON"),
        ("node_modules/above/index.js", "export default 'above'"),
        ("app/own.js", "export default 'own'"),
        ("app/node_modules/out/package.json", r#"{ "main": "../../../outside/secret.mjs" }"#),
        ("app/node_modules/lost/package.json", r#"{ "main": "../../../outside/absent.mjs" }"#),
    ]);
    assert_eq!(tree.import("./own.js", &[]), "own");
    tree.assert_refuses_alike("above", "absent");
    tree.assert_refuses_alike("out", "lost");
    assert_eq!(tree.import("above", &["--allow-import", "../node_modules"]), "above");
}

#[test]
fn packages_resolve_to_their_es_modules() {
    let tree = Tree::with(&[
        (
            "app/node_modules/both/package.json",
            r#"{"exports":{"require":"./a.js","import":"./b.js"}}"#,
        ),
        ("app/node_modules/both/b.js", "export default 'imported'"),
        ("app/data.json", "1"),
    ]);
    assert_eq!(tree.import("both", &[]), "imported");
    assert!(tree.import("node:fs", &[]).contains("built-in module of Node.js"));
    assert!(tree.import("./data.json", &[]).contains("type: \"json\""));
}

#[test]
fn imported_files_are_decoded_as_the_program_is() {
    let tree = Tree::with(&[]);
    let wide = "\u{feff}export default 'é'".encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(tree.path("app/wide.mjs"), wide.collect::<Vec<_>>()).unwrap();
    fs::write(tree.path("app/latin.mjs"), b"export default '\xe9'").unwrap();
    assert_eq!(tree.import("./wide.mjs", &[]), "é");
    assert!(tree.import("./latin.mjs", &[]).contains("not valid UTF-8"));
}

#[test]
fn specifiers_of_imports_are_urls() {
    let counted = "export default `${globalThis.runs = (globalThis.runs ?? 0) + 1} ${import.meta.url.split('/').pop()}`";
    let tree = Tree::with(&[
        ("app/c d.mjs", counted),
        ("app/a#b/é.mjs", "export { default } from '../c%20d.mjs'"),
        ("app/100%.cjs", "module.exports = 100"),
        ("app/node_modules/pack/c d.mjs", counted),
    ]);
    let code = "for (const it of scriptArgs) print((await import(it)).default)";
    let specifiers = [
        "./c%20d.mjs",
        "./c d.mjs?v=2",
        "./c%20d.mjs?v=2",
        "./c d.mjs#top",
        "./a%23b/%C3%A9.mjs",
        "pack/c%20d.mjs?x",
    ];
    assert_eq!(
        tree.run(&[&["--lang", "module", "-e", code][..], &specifiers].concat()),
        "1 c%20d.mjs\n2 c%20d.mjs?v=2\n2 c%20d.mjs?v=2\n3 c%20d.mjs#top\n1 c%20d.mjs\n4 c%20d.mjs?x"
    );
    assert_eq!(tree.import("./100%25.cjs", &[]), "100");
    assert_eq!(tree.require("./100%.cjs"), "100");
    assert!(tree.require("./c%20d.mjs").contains("no such file"));
    assert!(tree.import("./a%2Fb.mjs", &[]).contains("may not be escaped"));
    tree.assert_refuses_alike("./../outside/secret.mjs?v=1", "./../outside/absent.mjs?v=1");
    assert!(tree.import("./%2E%2E/outside/secret.mjs", &[]).contains("--allow-import"));
}

#[test]
fn packages_give_their_builds_for_workers_and_browsers() {
    let tree = Tree::with(&[
        (
            "app/node_modules/conditions/package.json",
            r#"{"exports":{"node":"./no.js","worker":"./worker.js","browser":"./no.js"}}"#,
        ),
        ("app/node_modules/conditions/worker.js", "module.exports = 'worker'"),
        (
            "app/node_modules/swaps/package.json",
            r#"{"main":"main.js","browser":{"./main.js":"./web.js","./os.js":"./pure.js","fs":false,"./x.js":false}}"#,
        ),
        (
            "app/node_modules/swaps/web.js",
            "module.exports = JSON.stringify([require('./os'), require('fs'), require('./x')])",
        ),
        ("app/node_modules/swaps/main.js", ""),
        ("app/node_modules/swaps/os.js", ""),
        ("app/node_modules/swaps/x.js", "throw 1"),
        ("app/node_modules/swaps/pure.js", "module.exports = 'pure'"),
        (
            "app/node_modules/bundled/package.json",
            r#"{"main":"no.js","module":"es.js","browser":"umd.js"}"#,
        ),
        ("app/node_modules/bundled/es.js", "export default 'es'"),
        ("app/node_modules/bundled/umd.js", "module.exports = 'umd'"),
        ("app/node_modules/only/package.json", r#"{"exports":{"node":"./node.js"}}"#),
        ("app/node_modules/only/node.js", "module.exports = 'node'"),
        ("app/node_modules/events/index.js", "module.exports = 'installed'"),
        ("app/node_modules/big.js/index.js", "module.exports = require('./part.js')"),
        ("app/node_modules/big.js/part.js/index.json", "\"folder\""),
    ]);
    for (name, answer) in [
        ("conditions", "worker"),
        ("swaps", r#"["pure",{},{}]"#),
        ("only", "node"),
        ("events", "installed"),
        ("big.js", "folder"),
    ] {
        assert_eq!([tree.import(name, &[]), tree.require(name)], [answer; 2], "{name}");
    }
    assert_eq!([tree.import("bundled", &[]), tree.require("bundled")], ["es", "umd"]);
}

#[test]
fn a_refusal_of_a_builtin_names_the_package_that_asked() {
    let tree = Tree::with(&[
        ("app/node_modules/outer/index.js", "import '@scope/inner'"),
        ("app/node_modules/@scope/inner/index.js", "import 'node:fs'"),
        ("app/node_modules/old/index.js", "require('path')"),
    ]);
    assert!(tree.import("outer", &[]).ends_with("the package \"@scope/inner\" asked for it"));
    assert!(tree.require("old").ends_with("the package \"old\" asked for it"));
}

#[test]
fn the_package_or_else_the_contents_decide_what_a_program_is() {
    const SHOW: &str = "var own; print(this === undefined ? 'module' : 'own' in globalThis ? 'script' : 'commonjs')";
    for (manifest, prelude, answer) in [
        ("{}", "", "script"),
        (r#"{"type":"module"}"#, "", "module"),
        (r#"{"type":"commonjs"}"#, "", "commonjs"),
        (r#"{"type":"commonjs"}"#, "export {}", "module"),
        ("{}", "require.main", "commonjs"),
        ("{}", "var exports = module.exports", "commonjs"),
        ("{}", "function later() { return __dirname }", "commonjs"),
        ("{}", "require.main; typeof module", "commonjs"),
        ("{}", "typeof require('./package.json')", "commonjs"),
        ("{}", "if (!module.id) return", "commonjs"),
        ("{}", "if (typeof module === 'object') module.exports = require('x')", "script"),
        ("{}", "function require() {} require(); (module => module)()", "script"),
        ("{}", "exports = {}; exports.it = 1", "script"),
    ] {
        let program = format!("{prelude}; {SHOW} // exports");
        let tree = Tree::with(&[("app/package.json", manifest), ("app/main.js", &program)]);
        assert_eq!(tree.run(&["--defer=all", "main.js"]), answer, "{manifest} {prelude}");
    }
}

#[test]
fn typescript_is_found_by_the_name_that_it_compiles_to() {
    let tree = Tree::with(&[
        ("app/typed.ts", "export default 'typed' as string"),
        ("app/module.mts", "export default 'module' as string"),
        ("app/both.ts", "export default 'source'"),
        ("app/both.js", "export default 'compiled'"),
        ("app/folder/index.ts", "export { default } from '../typed'"),
    ]);
    for (specifier, answer) in [
        ("./typed.js", "typed"),
        ("./module.mjs", "module"),
        ("./both.js", "compiled"),
        ("./folder", "typed"),
    ] {
        assert_eq!(tree.import(specifier, &[]), answer);
    }
    assert_eq!(tree.import("./absent.js", &[]), "there is no such file");
}

#[test]
fn source_maps_are_read_only_inside() {
    let map = r#"{"version":3,"sources":["../src/it.ts"],"mappings":"AAEE"}"#;
    let source = |url| {
        format!(
            "export default new Error().stack.split('at ')[1].trim()\n//# sourceMappingURL={url}\n"
        )
    };
    let tree = Tree::with(&[
        ("app/dist/near.mjs", &source("near%20by.map")),
        ("app/dist/near by.map", map),
        ("app/dist/far.mjs", &source("../../outside/far.map")),
        ("outside/far.map", map),
    ]);
    assert_eq!(tree.import("./dist/near.mjs", &[]), "src/it.ts:3:3");
    assert_eq!(tree.import("./dist/far.mjs", &[]), "dist/far.mjs:1:16");
}

#[test]
fn the_environment_holds_only_what_is_passed() {
    let tree = Tree::with(&[]);
    assert_eq!(tree.run(&["-p", "process.env"]), "{}");
    let flags =
        ["--env", "A=1=2", "--env", "B=", "--env", "CARGO_PKG_NAME", "--env", "UPVALE_UNSET"];
    assert_eq!(
        tree.run(&[&flags[..], &["-p", "process.env"]].concat()),
        "{ A: '1=2', B: '', CARGO_PKG_NAME: 'upvale' }"
    );
}

#[test]
fn a_default_import_falls_back_on_the_commonjs_entry() {
    let tree = Tree::with(&[
        ("app/node_modules/dual/package.json", r#"{"main":"old.js","module":"es.js"}"#),
        ("app/node_modules/dual/es.js", "export const entry = 'es'"),
        ("app/node_modules/dual/old.js", "exports.entry = 'old'"),
    ]);
    assert_eq!(tree.run(&["-e", "import { entry } from 'dual'; print(entry)"]), "es");
    assert_eq!(tree.run(&["-e", "import dual from 'dual'; print(dual.entry)"]), "old");
}

#[test]
fn reports_follow_source_maps() {
    let map = r#"{"version":3,"sources":["main.ts"],"mappings":"AAEE"}"#;
    let source = "function make() { const list = new Array(1e5).fill(0); return () => list } \
                  globalThis.kept = make()\n//# sourceMappingURL=main.map";
    let tree = Tree::with(&[("app/main.js", source), ("app/main.map", map)]);
    for command in ["explain", "heap"] {
        let report = tree.run(&[command, "main.js"]);
        assert!(report.contains("main.ts:3"), "{report}");
    }
}
