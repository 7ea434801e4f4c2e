//! The `Profiler` and `HeapProfiler` domains.

use super::agent::Handler;
use super::locations;
use super::protocol::{Refusal, Reply, Request, done};
use crate::profile::EXACT_MICROS;
use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};
use std::time::Duration;

const CHUNK_BYTES: usize = 100 << 10;

/// A VM has one profiler of each kind, which belongs to the client that has started it.
#[derive(Default)]
pub struct Profilers {
    interval: Option<Duration>,
    has_cpu_profile: bool,
    has_heap_profile: bool,
}

impl Handler<'_> {
    pub(super) fn heap_usage(&mut self) -> Reply {
        let stats = self.vm.stats();
        Ok(json!({ "usedSize": stats.bytes, "totalSize": stats.peak_bytes }))
    }

    pub(super) fn collect_garbage(&mut self) -> Reply {
        self.vm.collect()?;
        done()
    }

    pub(super) fn take_heap_snapshot(&mut self, request: &Request) -> Reply {
        let reports_progress = request.flag("reportProgress")?;
        let snapshot = self.vm.heap_snapshot()?;
        let text = serde_json::to_string(&snapshot.devtools()).map_err(Refusal::new)?;
        if reports_progress {
            let progress = json!({ "done": 1, "total": 1, "finished": true });
            self.session.tell("HeapProfiler.reportHeapSnapshotProgress", progress);
        }
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let chunk;
            (chunk, rest) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
            self.session.tell("HeapProfiler.addHeapSnapshotChunk", json!({ "chunk": chunk }));
        }
        done()
    }

    pub(super) fn set_sampling_interval(&mut self, request: &Request) -> Reply {
        let steps = request.required::<u64>("interval")?.div_ceil(EXACT_MICROS).max(1);
        self.session.profilers.interval =
            Some(Duration::from_micros(steps.saturating_mul(EXACT_MICROS)));
        done()
    }

    pub(super) fn start_cpu_profile(&mut self) -> Reply {
        self.vm.start_cpu_profile(self.session.profilers.interval);
        self.session.profilers.has_cpu_profile = true;
        done()
    }

    pub(super) fn stop_cpu_profile(&mut self) -> Reply {
        let is_own = std::mem::take(&mut self.session.profilers.has_cpu_profile);
        let profile = is_own.then(|| self.vm.stop_cpu_profile()).flatten();
        self.profile_reply(profile)
    }

    pub(super) fn start_heap_profile(&mut self, request: &Request) -> Reply {
        let interval = request.optional::<f64>("samplingInterval")?;
        self.vm.start_heap_profile(interval.map(|bytes| bytes.max(1.0) as usize));
        self.session.profilers.has_heap_profile = true;
        done()
    }

    pub(super) fn stop_heap_profile(&mut self) -> Reply {
        let is_own = std::mem::take(&mut self.session.profilers.has_heap_profile);
        let profile = is_own.then(|| self.vm.stop_heap_profile()).flatten();
        self.profile_reply(profile)
    }

    pub(super) fn stop_profilers(&mut self) {
        _ = (self.stop_cpu_profile(), self.stop_heap_profile());
    }

    fn profile_reply(&mut self, profile: Option<impl Serialize>) -> Reply {
        let profile = profile.ok_or_else(|| Refusal::new("No recording profiles found"))?;
        let mut profile = serde_json::to_value(profile).map_err(Refusal::new)?;
        let scripts = self.vm.loaded_scripts().into_iter().map(|script| {
            let url = locations::url(&script, &self.shared.url_of);
            (script.name().to_owned(), (script.id.0, url))
        });
        name_scripts(&mut profile, &scripts.collect());
        Ok(json!({ "profile": profile }))
    }
}

/// A profile numbers its files itself. A client needs the ids and URLs that it has been told.
fn name_scripts(profile: &mut Json, scripts: &HashMap<String, (u64, String)>) {
    let mut pending = vec![profile];
    while let Some(part) = pending.pop() {
        if let Some(name) = part.get("url").and_then(Json::as_str) {
            let (id, url) = scripts.get(name).cloned().unwrap_or((0, name.to_owned()));
            (part["scriptId"], part["url"]) = (id.to_string().into(), url.into());
        } else if let Json::Object(fields) = part {
            pending.extend(fields.values_mut());
        } else if let Json::Array(items) = part {
            pending.extend(items);
        }
    }
}
