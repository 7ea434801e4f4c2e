//! The names that could follow what has been typed. No script runs: no getter, and no trap.

use super::globals::global_object;
use super::{Language, Repl, Token, TokenKind};
use crate::embed::{Context, Result};
use crate::heap::{Class, Core, Ctx, Object, PropertyKey, Value};
use crate::runtime::{self, Handle, Runtime};
use crate::text::Text;

/// The ways to finish a name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The byte at which the name starts. Each of `names` replaces the text from there on.
    pub start: usize,
    /// In order, and each once.
    pub names: Vec<String>,
}

/// What stands before the first dot.
enum Base<'a> {
    Variable(&'a str),
    /// A literal, whose properties are those of this prototype.
    Literal(Core),
}

impl Repl {
    /// Completes the end of `before_cursor`: a global, or a property after `a.b[0]['c'].` or the
    /// like. It gives nothing where it would have to run script to know.
    pub fn complete(&self, vm: &mut Context, before_cursor: &str) -> Result<Completions> {
        let tokens = self.tokens(before_cursor);
        let spelt = |Token { kind, range }: &Token| (*kind, &before_cursor[range.clone()]);
        let tokens: Vec<_> = tokens.iter().map(spelt).collect();
        let (before, prefix) = match tokens.split_last() {
            Some((&(kind, text), rest)) if before_cursor.ends_with(text) => match kind {
                TokenKind::Name | TokenKind::Keyword | TokenKind::Constant => (rest, text),
                TokenKind::Punctuation => (&tokens[..], ""),
                _ => return Ok(Completions { start: before_cursor.len(), names: Vec::new() }),
            },
            _ => (&tokens[..], ""),
        };
        let mut names = vm
            .attempt(|rt| {
                let holders = match before {
                    [object @ .., (_, "." | "?.")] => match path(object) {
                        Some((base, keys)) => self.follow(rt, base, &keys)?.into_iter().collect(),
                        None => Vec::new(),
                    },
                    _ => self.scopes(rt),
                };
                holders.into_iter().map(|holder| names(rt, holder, prefix)).collect()
            })
            .map(|lists: Vec<Vec<String>>| lists.concat())?;
        names.sort_unstable();
        names.dedup();
        Ok(Completions { start: before_cursor.len() - prefix.len(), names })
    }

    /// The objects that hold the globals, the one that hides the other first.
    fn scopes(&self, rt: &Runtime) -> Vec<Handle> {
        rt.enter(|cx| {
            let lexicals = (self.language == Language::JavaScript).then(|| cx.global_lexicals());
            let scopes = lexicals.into_iter().chain([global_object(cx, self.language)]);
            scopes.map(|scope| cx.root(scope)).collect()
        })
    }

    /// The object at which the search for a property of `base[keys[0]][keys[1]]...` starts.
    fn follow(
        &self,
        rt: &mut Runtime,
        base: Base<'_>,
        keys: &[&str],
    ) -> runtime::Result<Option<Handle>> {
        let is_javascript = self.language == Language::JavaScript;
        let mut value = match base {
            Base::Literal(prototype) => is_javascript.then(|| rt.intrinsic(prototype)),
            Base::Variable("this") => is_javascript.then(|| rt.global_object()),
            Base::Variable(name) => self.scopes(rt).into_iter().find_map(|it| inert(rt, it, name)),
        };
        for &key in keys {
            value = match value {
                Some(module) if rt.is_instance(module, Class::ModuleNamespace) => {
                    let export = rt.get(module, key);
                    rt.catch(export)?.ok()
                }
                other => other.and_then(|value| inert(rt, value, key)),
            };
        }
        let value = value.filter(|value| is_javascript || rt.is_instance(*value, Class::Plain));
        Ok(rt.enter(|cx| Some(cx.root(cx.value(value?).lookup_start(cx)?))))
    }
}

/// Reads the tokens backwards as a base and the keys that follow it.
fn path<'a>(mut tokens: &[(TokenKind, &'a str)]) -> Option<(Base<'a>, Vec<&'a str>)> {
    use TokenKind::*;
    let mut keys = Vec::new();
    let base = loop {
        let (rest, key) = match *tokens {
            [ref rest @ .., (_, "." | "?."), (Name, key)] => (rest, key),
            [ref rest @ .., (_, "["), (Number, key), (_, "]")] if ends_path(rest) => (rest, key),
            [ref rest @ .., (_, "["), (String, key), (_, "]")] if ends_path(rest) => {
                (rest, key.get(1..key.len() - 1)?)
            }
            [.., (Name, name)] | [.., (Keyword, name @ "this")] => break Base::Variable(name),
            [.., (String, _)] => break Base::Literal(Core::StringPrototype),
            [.., (_, "]")] if is_array_literal(tokens) => {
                break Base::Literal(Core::ArrayPrototype);
            }
            _ => return None,
        };
        keys.push(key);
        tokens = rest;
    };
    keys.reverse();
    Some((base, keys))
}

/// Whether a `[` after these tokens would open an index.
fn ends_path(tokens: &[(TokenKind, &str)]) -> bool {
    matches!(
        tokens,
        [.., (TokenKind::Name | TokenKind::String, _) | (_, "]" | ")" | "?." | "this")]
    )
}

fn is_array_literal(tokens: &[(TokenKind, &str)]) -> bool {
    let mut depth = 0;
    let open = tokens.iter().rposition(|&(_, text)| {
        depth += isize::from(text == "]") - isize::from(text == "[");
        depth == 0
    });
    open.is_some_and(|open| !ends_path(&tokens[..open]))
}

/// `value[key]`, if that is defined and no script is needed to read it.
fn inert(rt: &Runtime, value: Handle, key: &str) -> Option<Handle> {
    rt.enter(|cx| {
        let key = PropertyKey::from_units(cx, Text::from(key).units());
        let found = cx.value(value).lookup_start(cx)?.get_without_script(cx, key)?;
        found.present().filter(|found: &Value<'_>| !found.is_undefined()).map(|it| cx.root(it))
    })
}

/// The keys of an object and its prototypes that start with `prefix` and can follow a dot.
fn names(rt: &mut Runtime, object: Handle, prefix: &str) -> runtime::Result<Vec<String>> {
    let is_module = rt.is_instance(object, Class::ModuleNamespace);
    let exports = if is_module { rt.own_keys(object)? } else { Vec::new() };
    Ok(rt.enter(|cx| {
        let chain = cx.object(object).chain().take_while(|holder| !holder.class().is_exotic());
        let keys = chain.flat_map(|holder| named_keys(cx, holder));
        let names = keys.chain(exports.into_iter().map(|key| cx.key(key)));
        let names = names.filter_map(|key| Some(key.as_string()?.units(cx).to_string()));
        names.filter(|name| name.starts_with(prefix) && is_word(name)).collect()
    }))
}

/// It lists no elements, of which there may be millions.
fn named_keys<'gc>(cx: Ctx<'gc>, object: Object<'gc>) -> impl Iterator<Item = PropertyKey<'gc>> {
    object.materialize(cx);
    let length = Some(cx.key("length")).filter(|&length| object.is_virtual(cx, length));
    let keys = object.shape().entries().into_iter().map(|(key, _)| key);
    keys.filter(|&key| key != PropertyKey::NONE).chain(length)
}

fn is_word(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
}
