//! A client's breakpoints. One that is set by URL is also set in each script that loads later.

use super::agent::Handler;
use super::locations::{self, Location, location_in, place_at};
use super::protocol::{Refusal, Reply, Request, done};
use crate::debug::{BreakpointId, LoadedScript, ScriptId};
use crate::regexp::{Budget, Flags, Matcher, Outcome, Regex};
use crate::text::Text;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// As many as V8 lists.
const MAX_POSSIBLE: usize = 1000;
const MAX_PATTERN_BYTES: usize = 16 << 10;
const MATCH_BUDGET: Budget = Budget { steps: 1_000_000, backtrack_bytes: 1 << 20 };

enum Target {
    Script(ScriptId),
    Url(String),
    Pattern(Box<Regex>),
}

struct Breakpoint {
    target: Target,
    line: u32,
    column: u32,
    condition: Option<String>,
    /// What it has become in each script.
    set: Vec<BreakpointId>,
}

#[derive(Default)]
pub struct Breakpoints {
    by_name: BTreeMap<String, Breakpoint>,
    count: u64,
}

impl Breakpoints {
    pub fn names_of(&self, hit: &[BreakpointId]) -> Vec<&str> {
        let found = self.by_name.iter().filter(|(_, it)| it.set.iter().any(|id| hit.contains(id)));
        found.map(|(name, _)| name.as_str()).collect()
    }
}

impl Target {
    fn pattern(source: &str) -> Reply<Self> {
        if source.len() > MAX_PATTERN_BYTES {
            return Err(Refusal::new("urlRegex is too long"));
        }
        let flags = Flags::parse(Text::default().units()).expect("no flags are valid flags");
        let regex = Regex::new(Text::from(source).units(), flags);
        regex.map(|it| Target::Pattern(it.into())).map_err(|_| Refusal::new("urlRegex is invalid"))
    }

    fn matches(&self, script: ScriptId, url: &str) -> bool {
        match self {
            Target::Script(id) => *id == script,
            Target::Url(wanted) => wanted == url,
            Target::Pattern(regex) => {
                let (mut matcher, url) = (Matcher::default(), Text::from(url));
                matcher.start(regex, url.units(), 0, false);
                matcher.resume(regex, url.units(), MATCH_BUDGET).0 == Outcome::Found
            }
        }
    }
}

impl Handler<'_> {
    /// Sets the breakpoint in `script` if it is meant for that, and gives where.
    fn resolve(&mut self, name: &str, script: &LoadedScript) -> Option<Json> {
        let breakpoint = self.session.breakpoints.by_name.get_mut(name)?;
        if !breakpoint.target.matches(script.id, &locations::url(script, &self.shared.url_of)) {
            return None;
        }
        let wanted = place_at(script, breakpoint.line, breakpoint.column);
        let (at, condition) = ((wanted.line, wanted.column), breakpoint.condition.as_deref());
        let (id, place) = self.vm.set_breakpoint(script.id, at, condition)?;
        breakpoint.set.push(id);
        Some(location_in(script, place.offset))
    }

    pub(super) fn resolve_all_in(&mut self, script: &LoadedScript) {
        for name in self.session.breakpoints.by_name.keys().cloned().collect::<Vec<_>>() {
            if let Some(location) = self.resolve(&name, script) {
                let event = json!({ "breakpointId": name, "location": location });
                self.session.tell("Debugger.breakpointResolved", event);
            }
        }
    }

    fn add(
        &mut self,
        target: Target,
        (line, column): (u32, u32),
        request: &Request,
    ) -> Reply<(String, Vec<Json>)> {
        let condition = request.optional::<String>("condition")?.filter(|it| !it.is_empty());
        let breakpoints = &mut self.session.breakpoints;
        breakpoints.count += 1;
        let name = breakpoints.count.to_string();
        let breakpoint = Breakpoint { target, line, column, condition, set: Vec::new() };
        breakpoints.by_name.insert(name.clone(), breakpoint);
        let scripts = self.vm.loaded_scripts();
        let locations = scripts.iter().filter_map(|script| self.resolve(&name, script)).collect();
        Ok((name, locations))
    }

    pub(super) fn set_breakpoint(&mut self, request: &Request) -> Reply {
        let (script, place) = request.required::<Location>("location")?.find(self.vm)?;
        let (line, column) = locations::line_and_column(&script.source, place.offset);
        let (name, mut found) =
            self.add(Target::Script(script.id), (line, column as u32), request)?;
        let Some(location) = found.pop() else {
            self.session.breakpoints.by_name.remove(&name);
            return Err(Refusal::new("Could not resolve breakpoint"));
        };
        Ok(json!({ "breakpointId": name, "actualLocation": location }))
    }

    pub(super) fn set_breakpoint_by_url(&mut self, request: &Request) -> Reply {
        let target = match (request.optional("url")?, request.optional::<String>("urlRegex")?) {
            (Some(url), None) => Target::Url(url),
            (None, Some(pattern)) => Target::pattern(&pattern)?,
            _ => return Err(Refusal::new("Either url or urlRegex must be specified")),
        };
        let at = (request.required("lineNumber")?, request.optional("columnNumber")?.unwrap_or(0));
        let (name, locations) = self.add(target, at, request)?;
        Ok(json!({ "breakpointId": name, "locations": locations }))
    }

    pub(super) fn remove_breakpoint(&mut self, request: &Request) -> Reply {
        let name: String = request.required("breakpointId")?;
        let removed = self.session.breakpoints.by_name.remove(&name);
        removed.into_iter().flat_map(|it| it.set).for_each(|id| self.vm.remove_breakpoint(id));
        done()
    }

    pub(super) fn remove_all_breakpoints(&mut self) {
        let removed = std::mem::take(&mut self.session.breakpoints.by_name);
        removed.into_values().flat_map(|it| it.set).for_each(|id| self.vm.remove_breakpoint(id));
    }

    pub(super) fn set_breakpoints_active(&mut self, request: &Request) -> Reply {
        self.vm.set_breakpoints_active(request.required("active")?);
        done()
    }

    pub(super) fn possible_breakpoints(&mut self, request: &Request) -> Reply {
        let (script, start) = request.required::<Location>("start")?.find(self.vm)?;
        let end = request.optional::<Location>("end")?.map(|end| end.find(self.vm)).transpose()?;
        let range = start.offset..end.map_or(u32::MAX, |(_, end)| end.offset);
        let stops = script.stops.iter().filter(|offset| range.contains(offset)).take(MAX_POSSIBLE);
        Ok(json!({ "locations": stops.map(|&it| location_in(&script, it)).collect::<Vec<_>>() }))
    }
}
