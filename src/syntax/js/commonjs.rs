//! The exports of a CommonJS source that its text shows. The patterns are those that Node looks for:
//! <https://github.com/nodejs/cjs-module-lexer#grammar>

use super::each_token;
use crate::budget;
use crate::syntax::Source;

#[derive(Default)]
pub struct VisibleExports {
    pub names: Vec<String>,
    /// The specifiers of the modules whose exports it passes on.
    pub passed_on: Vec<String>,
}

pub fn visible_exports(source: &Source) -> VisibleExports {
    let text = String::from_utf8_lossy(source.bytes());
    let mut words = Vec::new();
    each_token(&text, |token| {
        words.extend(budget::allocate(2 * size_of::<&str>()).is_ok().then(|| &text[token.range]));
    });
    let (mut found, mut required) = (VisibleExports::default(), foldhash::HashMap::default());
    for at in (0..words.len()).filter(|&at| at == 0 || words[at - 1] != "." || is_helper(words[at]))
    {
        match words[at..] {
            ["module", ".", "exports", "=", ref value @ ..] => found.replacement(value),
            ["module", ".", "exports", ref rest @ ..] | ["exports", ref rest @ ..] => {
                found.assignment(rest);
            }
            ["Object", ".", "defineProperty", "(", "exports", ",", name, ..]
            | ["Object", ".", "defineProperty", "(", "module", ".", "exports", ",", name, ..] => {
                found.names.extend(unquoted(name));
            }
            [helper, "(", ref rest @ ..] if is_helper(helper) => {
                found.passed_on.extend(specifier_of(rest));
            }
            // Babel keeps the module in a variable, and then copies its keys.
            [variable, "=", "_interopRequireWildcard", "(", ref rest @ ..]
            | [variable, "=", ref rest @ ..] => {
                required.extend(specifier_of(rest).map(|specifier| (variable, specifier)));
            }
            [
                "Object",
                ".",
                "keys",
                "(",
                variable,
                ")",
                ".",
                "forEach",
                "(",
                "function",
                "(",
                key,
                ")",
                "{",
                "if",
                "(",
                tested,
                "===" | "!==",
                default,
                ..,
            ] if key == tested && unquoted(default).is_some_and(|it| it == "default") => {
                found.passed_on.extend(required.remove(variable));
            }
            _ => {}
        }
    }
    found
}

impl VisibleExports {
    /// Reads what follows `exports`.
    fn assignment(&mut self, words: &[&str]) {
        match *words {
            [".", name, "=", ..] => self.names.push(name.to_owned()),
            ["[", name, "]", "=", ..] => self.names.extend(unquoted(name)),
            _ => {}
        }
    }

    /// Reads what follows `module.exports =`. A literal counts as far as its values are plain.
    fn replacement(&mut self, words: &[&str]) {
        self.passed_on.clear();
        self.passed_on.extend(specifier_of(words));
        let ["{", ref properties @ ..] = *words else { return };
        let mut rest = properties;
        loop {
            let length = match *rest {
                ["...", ref spread @ ..] => {
                    let specifier = specifier_of(spread);
                    let length = if specifier.is_some() { 5 } else { 2 };
                    self.passed_on.extend(specifier);
                    length
                }
                [key, ":", value, ..] if is_word(value) => {
                    self.names.extend(unquoted(key).or(is_word(key).then(|| key.to_owned())));
                    3
                }
                [key, next, ..] if is_word(key) && next != ":" => {
                    self.names.push(key.to_owned());
                    1
                }
                _ => return,
            };
            let Some([",", after @ ..]) = rest.get(length..) else { return };
            rest = after;
        }
    }
}

/// TypeScript compiles `export *` to a call of one of these.
fn is_helper(word: &str) -> bool {
    matches!(word, "__export" | "__exportStar")
}

fn is_word(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '$')
}

/// The text of a string literal that has no escapes.
fn unquoted(word: &str) -> Option<String> {
    let inside = word.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (!inside.contains('\\')).then(|| inside.to_owned())
}

/// The specifier, if the words begin with a call of `require`.
fn specifier_of(words: &[&str]) -> Option<String> {
    if let ["require", "(", specifier, ")", ..] = words { unquoted(specifier) } else { None }
}
