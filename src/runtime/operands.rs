//! The `TypeError`s that quote the source of an operand, in V8's words.

use super::{Abort, Handle, Key, Runtime, TraceFrame};
use crate::bytecode::{Instr, Note};
use crate::syntax::js::highlight;
use crate::syntax::{Span, TokenKind};

/// A longer expression is not quoted.
const MAX_SOURCE_BYTES: u32 = 2048;
const MAX_QUOTED_BYTES: usize = 200;

impl Runtime {
    /// "`operand` is not `wanted`". It names the expression in hand if it can, or else its value.
    #[cold]
    pub(super) fn wrong_operand(&mut self, value: Handle, wanted: &str) -> Abort {
        match self.current_site().and_then(|site| self.quote(&site, site.span)) {
            Some(text) => self.type_error(format_args!("{text} is not {wanted}")),
            None => self.expected(value, wanted),
        }
    }

    /// Names the expression if the instruction in hand iterates one, and otherwise the value.
    #[cold]
    pub fn not_iterable(&mut self, value: Handle) -> Abort {
        let operand = self.current_site().and_then(|site| {
            let span = match (site.instruction()?, site.note_at(site.span.start)) {
                (Instr::IterStart { .. }, Some(&Note::Destructures(span))) => span,
                (
                    Instr::IterStart { .. } | Instr::GetIterator { .. } | Instr::AppendAll { .. },
                    _,
                ) => site.span,
                _ => return None,
            };
            self.quote(&site, span).filter(|text| !text.starts_with('('))
        });
        let message = match operand {
            Some(text) => match text.strip_suffix("(...)") {
                Some(callee) => {
                    format!("{callee} is not a function or its return value is not iterable")
                }
                None => format!("{text} is not iterable"),
            },
            None => {
                let value = self.type_and_value(value);
                format!("{value} is not iterable (cannot read property Symbol(Symbol.iterator))")
            }
        };
        self.type_error(message)
    }

    /// The message for a nullish value, if the instruction in hand begins to destructure it.
    #[cold]
    pub(super) fn cannot_destructure(&self, value: Handle, key: Option<&str>) -> Option<String> {
        let site = self.current_site()?;
        let pattern = match (site.instruction()?, site.note_at(site.span.start)) {
            (Instr::RequireCoercible { .. }, _) => site.span.start,
            (Instr::GetNamed { .. }, Some(&Note::FirstOf(pattern))) => pattern,
            _ => return None,
        };
        let source = match site.note_at(pattern) {
            Some(&Note::Destructures(span)) => self.quote(&site, span),
            // The object is itself a property, which V8 words as any other read.
            Some(Note::FirstOf(_)) if key.is_some() => return None,
            _ => None,
        };
        let source = source.unwrap_or_else(|| self.type_and_value(value));
        let property = key.map(|key| format!("property '{key}' of ")).unwrap_or_default();
        Some(format!("Cannot destructure {property}'{source}' as it is {}.", self.describe(value)))
    }

    fn type_and_value(&self, value: Handle) -> String {
        let kind = self.describe_key(Key::type_name(self.enter(|cx| cx.value(value).type_name())));
        match value.is_undefined() || value.is_object() || value.is_symbol() || value.is_bigint() {
            true => kind,
            false => format!("{kind} {}", self.describe(value)),
        }
    }

    /// The text of a chain of names, members and calls, without its layout and its arguments.
    fn quote(&self, site: &TraceFrame, span: Span) -> Option<String> {
        let length =
            Some(span.end - span.start).filter(|it| (1..=MAX_SOURCE_BYTES).contains(it))?;
        self.enter(|cx| cx.meter.spend(16 + length as usize / 8));
        let text = site.source.text(span).to_string();
        let tokens = highlight(&text).into_iter().filter(|it| it.kind != TokenKind::Comment);
        let (mut quoted, mut depth) = (String::new(), 0_usize);
        for token in tokens {
            match (&text[token.range], depth) {
                ("(", 0) if quoted.is_empty() => {
                    (quoted, depth) = ("(intermediate value)".into(), 1)
                }
                ("(", 0) => (quoted, depth) = (quoted + "(...)", 1),
                ("(", _) => depth += 1,
                (")", 1..) => depth -= 1,
                (_, 1..) => {}
                ("[" | "{", 0) if quoted.is_empty() => return None,
                (word @ ("." | "?." | "[" | "]"), 0) => quoted += word,
                // A name is followed by no other, except after a keyword such as `new` or `await`.
                _ if !quoted.is_empty() && !quoted.ends_with(['.', '[']) => return None,
                (word, 0) => quoted += word,
            }
        }
        Some(quoted).filter(|it| it.len() <= MAX_QUOTED_BYTES)
    }
}
