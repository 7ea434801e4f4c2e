//! Places in scripts as the protocol has them: lines from 0, and columns from 0 in UTF-16.

use super::protocol::{Refusal, Reply};
use crate::Context;
use crate::debug::{LoadedScript, Place, ScriptId};
use crate::syntax::{Source, Span};
use serde::Deserialize;
use serde_json::{Value as Json, json};

const TRACE_FRAMES: usize = 16;

pub type UrlOf = Box<dyn Fn(&str) -> String + Send>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Location {
    script_id: String,
    line_number: u32,
    #[serde(default)]
    column_number: u32,
}

impl Location {
    pub fn find(&self, vm: &mut Context) -> Reply<(LoadedScript, Place)> {
        let script = script_named(vm, &self.script_id)?;
        let place = place_at(&script, self.line_number, self.column_number);
        Ok((script, place))
    }
}

pub fn script_named(vm: &mut Context, id: &str) -> Reply<LoadedScript> {
    let script = id.parse().ok().and_then(|id| vm.loaded_script(ScriptId(id)));
    script.ok_or_else(|| Refusal::new("No script for that id"))
}

/// It is empty for code that has no file, such as that of an `eval`.
pub fn url(script: &LoadedScript, url_of: &UrlOf) -> String {
    let is_dynamic = matches!(script.name(), "<eval>" | "<function>" | "<debugger>");
    if is_dynamic { String::new() } else { url_of(script.name()) }
}

pub fn line_and_column(source: &Source, offset: u32) -> (u32, usize) {
    let (line, start) = source.line_at(offset);
    (line - 1, source.text(Span { start, end: offset }).len())
}

/// A place past the end of its line or its script means that end.
pub fn place_at(script: &LoadedScript, line: u32, column: u32) -> Place {
    let (source, length) = (&script.source, script.source.bytes().len() as u32);
    if line >= source.line_at(length).0 {
        return script.place(length);
    }
    let (Span { start: mut offset, end }, mut units) = (source.line_span(line + 1), 0);
    while units < column && offset < end {
        let Some((code_point, bytes)) = source.code_point_at(offset as usize) else { break };
        (offset, units) = (offset + bytes as u32, units + 1 + u32::from(code_point > 0xFFFF));
    }
    script.place(offset)
}

pub fn location_in(script: &LoadedScript, offset: u32) -> Json {
    let (line, column) = line_and_column(&script.source, offset);
    json!({ "scriptId": script.id.0.to_string(), "lineNumber": line, "columnNumber": column })
}

pub fn script_of(vm: &mut Context, place: Place) -> LoadedScript {
    vm.loaded_script(place.script).expect("a script is kept while code uses it")
}

pub fn stack_trace(vm: &mut Context, url_of: &UrlOf) -> Json {
    let frames = vm.call_frames(TRACE_FRAMES).into_iter().map(|frame| {
        let script = script_of(vm, frame.place);
        let mut entry = location_in(&script, frame.place.offset);
        (entry["functionName"], entry["url"]) =
            (frame.function.into(), url(&script, url_of).into());
        entry
    });
    json!({ "callFrames": frames.collect::<Vec<_>>() })
}
