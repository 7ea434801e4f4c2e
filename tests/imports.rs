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

    #[track_caller]
    fn assert_refuses_alike(&self, existing: &str, absent: &str) {
        let refusal = self.import(existing, &[]);
        assert!(refusal.contains("--allow-import"), "{existing}: {refusal}");
        assert_eq!(refusal, self.import(absent, &[]));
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
        ("app/node_modules/old/index.js", "exports.default = 1"),
        ("app/data.json", "1"),
    ]);
    assert_eq!(tree.import("both", &[]), "imported");
    assert!(tree.import("old", &[]).contains("is CommonJS"));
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
