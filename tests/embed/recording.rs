//! Keeping what a VM prints.

use std::sync::{Arc, Mutex};
use upvale::{Builder, Vm};

/// A VM, and the lines that its console has printed.
pub fn recorded(builder: Builder) -> (Vm, Arc<Mutex<Vec<String>>>) {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let sink = lines.clone();
    let builder = builder.console(move |_, text| {
        sink.lock().unwrap().extend(text.split('\n').map(str::to_owned));
        Ok(())
    });
    (builder.build(), lines)
}
