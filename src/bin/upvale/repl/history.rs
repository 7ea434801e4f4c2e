//! Where entries are kept between runs.

use std::env;
use std::path::PathBuf;
use upvale::repl::Language;

/// The file for this language, with its folder made. An empty `UPVALE_HISTORY` means none.
pub fn file(language: Language) -> Option<PathBuf> {
    let name = if language == Language::Lox { "lox_history" } else { "js_history" };
    let file = match env::var_os("UPVALE_HISTORY") {
        Some(chosen) => PathBuf::from(chosen),
        None => state_folder()?.join("upvale").join(name),
    };
    std::fs::create_dir_all(file.parent()?).ok().map(|()| file)
}

fn state_folder() -> Option<PathBuf> {
    let named = env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" });
    let named = named.map(PathBuf::from).filter(|folder| folder.is_absolute());
    named.or_else(|| Some(env::home_dir()?.join(".local/state")))
}
