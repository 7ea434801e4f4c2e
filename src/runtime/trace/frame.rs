//! One frame of a trace, named and placed as V8 does it: <https://v8.dev/docs/stack-trace-api>

use crate::bytecode::{CommonJsUse, Constant, Function, FunctionId, Instr, Note, Unit};
use crate::heap::{Code, Ctx, Value};
use crate::syntax::{Location, Source, Span};
use std::fmt;
use std::sync::Arc;

/// A place is looked for no further than this from its span.
const MAX_SCAN: usize = 256;

/// How a function was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Function,
    Method,
    Constructor,
    /// It is not on the stack, and awaits the frames above it.
    Awaiting,
}

impl Manner {
    pub(super) const ALL: [Self; 4] =
        [Self::Function, Self::Method, Self::Constructor, Self::Awaiting];
}

#[derive(Clone, Debug)]
pub struct TraceFrame {
    pub source: Arc<Source>,
    pub span: Span,
    pub manner: Manner,
    /// The builtin that it is calling.
    pub builtin: Option<Box<BuiltinCall>>,
    /// The function and the index of its instruction, unless the code has not run.
    code: Option<(Arc<Unit>, FunctionId, u32)>,
}

crate::heap::in_image!(TraceFrame: cloned);

/// It displays as a line of `error.stack` does, after "at ".
#[derive(Clone, Debug)]
pub struct BuiltinCall {
    pub name: String,
    pub type_name: Option<String>,
    pub is_new: bool,
}

impl BuiltinCall {
    pub(super) fn named<'gc>(cx: Ctx<'gc>, [name, owner]: [Value<'gc>; 2]) -> Box<Self> {
        let text = |value: Value<'gc>| {
            value.as_string().map(|it| it.excerpt(cx)).filter(|it| !it.is_empty())
        };
        let name = text(name).unwrap_or("<anonymous>".to_owned());
        Box::new(BuiltinCall { name, type_name: text(owner), is_new: owner.as_bool().is_some() })
    }
}

impl TraceFrame {
    /// A place in code that has not run.
    pub fn at(source: Arc<Source>, span: Span) -> Self {
        TraceFrame { source, span, manner: Manner::Function, builtin: None, code: None }
    }

    pub fn running(
        code: Code<'_>,
        index: u32,
        manner: Manner,
        builtin: Option<Box<BuiltinCall>>,
    ) -> Self {
        let (unit, span) = (code.program().unit.clone(), code.function().spans[index as usize]);
        let source = unit.source.clone();
        TraceFrame { source, span, manner, builtin, code: Some((unit, code.id(), index)) }
    }

    pub fn has_run(&self) -> bool {
        self.code.is_some()
    }

    fn compiled(&self) -> Option<(&Unit, &Function)> {
        self.code.as_ref().map(|(unit, id, _)| (&**unit, &unit.functions[*id as usize]))
    }

    pub fn instruction(&self) -> Option<Instr> {
        Some(self.compiled()?.1.code[self.code.as_ref()?.2 as usize])
    }

    /// Where the function begins.
    pub fn function_start(&self) -> u32 {
        self.compiled().map_or(0, |(_, function)| function.span.start)
    }

    /// What the compiler noted of the source at `offset`.
    pub fn note_at(&self, offset: u32) -> Option<&Note> {
        self.compiled()?.0.note_at(offset)
    }

    /// The function's name, as its source map has it. It is empty for an anonymous function or the
    /// top level.
    pub fn function(&self) -> String {
        let Some((unit, function)) = self.compiled() else { return String::new() };
        let Constant::String(name) = &unit.constants[function.name as usize] else {
            return String::new();
        };
        let (name, start) = (name.to_string(), function.span.start);
        if name.is_empty() || self.source.source_map().is_none() {
            return name;
        }
        let head = &self.source.bytes()[start as usize..];
        let mut found = memchr::memmem::find_iter(&head[..head.len().min(MAX_SCAN)], &name);
        let written = found.find(|&at| {
            (at == 0 || !is_word_byte(head[at - 1]))
                && !head.get(at + name.len()).is_some_and(|&next| is_word_byte(next))
        });
        let written =
            written.filter(|&at| !head[..at].contains(&b'(') && !head[..at].contains(&b'{'));
        written.and_then(|at| self.source.original_name(start + at as u32)).map_or(name, Into::into)
    }

    /// The type of a method's receiver. The receiver itself may have been freed, so this is the
    /// class or the literal that the method is written in.
    pub fn type_name(&self) -> Option<String> {
        let (unit, function) = self.compiled()?;
        let is_wrapper = unit.commonjs == CommonJsUse::Wrapped
            && self.code.as_ref().is_some_and(|(_, id, _)| *id == 1);
        match unit.note_at(function.span.start) {
            _ if is_wrapper => Some("Object".to_owned()),
            _ if matches!(self.manner, Manner::Function | Manner::Constructor) => None,
            Some(Note::ClassMethod(class)) => Some(class.to_string()).filter(|it| !it.is_empty()),
            Some(Note::ObjectMethod) => Some("Object".to_owned()),
            Some(&Note::AssignedTo(target)) => {
                let path = self.path_at(target)?;
                Some(path.split_once(".prototype.")?.0.rsplit('.').next()?.to_owned())
            }
            _ => None,
        }
    }

    /// The text of an expression that is only names and dots.
    pub fn path_at(&self, span: Span) -> Option<String> {
        let bytes = &self.source.bytes()[span.start as usize..span.end as usize];
        let is_path =
            bytes.len() <= MAX_SCAN && bytes.iter().all(|&it| is_word_byte(it) || it == b'.');
        is_path.then(|| self.source.text(span).to_string())
    }

    /// The function's name, or else that of the property that it was assigned to.
    pub fn inferred_name(&self) -> String {
        let name = self.function();
        let path = match self.note_at(self.function_start()) {
            Some(&Note::AssignedTo(target)) if name.is_empty() => self.path_at(target),
            _ => None,
        };
        match path {
            Some(path) if self.type_name().is_some() => {
                path.rsplit('.').next().unwrap_or("").into()
            }
            Some(path) => path.replace(".prototype.", ".").trim_start_matches("this.").to_owned(),
            None => name,
        }
    }

    /// The offset that V8 gives: of the name in `a.name` and `a.name()`, of `new`, of the `=` of an
    /// assignment, or of the parenthesis of a call that has no name.
    pub fn point(&self) -> u32 {
        let Some(instruction) = self.instruction() else { return self.span.start };
        let (start, end) = (self.span.start as usize, self.span.end as usize);
        let text = self.source.bytes();
        let (before, own) = (&text[start.saturating_sub(MAX_SCAN)..start], &text[start..end]);
        let word = own.iter().rev().take(MAX_SCAN).take_while(|&&it| is_word_byte(it)).count();
        let last_name = (word > 0).then_some(end - word);
        let next = |wanted: &[u8]| {
            let mut after = text[end..].iter().take(MAX_SCAN);
            let gap = after.position(|it| !it.is_ascii_whitespace() && !b")?.".contains(it))?;
            wanted.contains(&text[end + gap]).then_some(end + gap)
        };
        let point = match instruction {
            Instr::Call { .. } | Instr::CallMethod { .. } | Instr::CallSpread { .. } => {
                last_name.or_else(|| next(b"(`"))
            }
            Instr::GetNamed { .. } | Instr::GetPrivate { .. } => last_name,
            Instr::GetKeyed { .. } => opening_bracket(own).map(|at| start + at),
            Instr::SetNamed { .. } | Instr::SetKeyed { .. } | Instr::SetPrivate { .. } => {
                next(b"=").or(last_name)
            }
            Instr::New { .. } | Instr::NewSpread { .. } => {
                let gap =
                    before.iter().rev().take_while(|&&it| it.is_ascii_whitespace() || it == b'(');
                let gap = gap.count();
                before[..before.len() - gap].ends_with(b"new").then(|| start - gap - "new".len())
            }
            _ => None,
        };
        point.unwrap_or(start) as u32
    }

    pub fn location(&self) -> Location<'_> {
        self.source.location(self.point())
    }

    /// The lines of `error.stack` that it stands for, after "at ".
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.builtin.iter().map(ToString::to_string).chain([self.to_string()])
    }
}

/// As a line of `error.stack`, after "at ".
impl fmt::Display for TraceFrame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, location) = (self.inferred_name(), self.location());
        let shown = if name.is_empty() { "<anonymous>" } else { &name };
        if self.manner == Manner::Awaiting {
            out.write_str("async ")?;
        }
        // Accessors and private methods go by their own names.
        let is_bare = name.starts_with('#') || name.contains(' ');
        match self.type_name().filter(|_| !is_bare) {
            Some(owner) => write!(out, "{owner}.{shown} ({location})"),
            None if self.manner == Manner::Constructor => write!(out, "new {shown} ({location})"),
            None if name.is_empty() => write!(out, "{location}"),
            None => write!(out, "{name} ({location})"),
        }
    }
}

impl fmt::Display for BuiltinCall {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.type_name {
            Some(owner) => write!(out, "{owner}.")?,
            None if self.is_new => out.write_str("new ")?,
            None => {}
        }
        write!(out, "{} (<anonymous>)", self.name)
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$#".contains(&byte)
}

/// Where the `[` is that the text's last byte closes.
fn opening_bracket(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let distance = text.strip_suffix(b"]")?.iter().rev().take(MAX_SCAN).position(|&byte| {
        depth += i32::from(byte == b']') - i32::from(byte == b'[');
        depth < 0
    })?;
    Some(text.len() - 2 - distance)
}
