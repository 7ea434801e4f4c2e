//! The `Profiler` and `HeapProfiler` domains.

use super::agent::Handler;
use super::protocol::{Refusal, Reply, Request, done};
use serde_json::json;
use std::time::Duration;

const CHUNK_BYTES: usize = 100 << 10;

#[derive(Default)]
pub struct Profilers {
    interval: Option<Duration>,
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
        self.session.profilers.interval =
            Some(Duration::from_micros(request.required("interval")?));
        done()
    }

    pub(super) fn stop_profilers(&mut self) {
        self.session.profilers.interval.take();
    }
}
