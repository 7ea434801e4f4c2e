//! Asking what is alive, and why.

use super::{Context, Result};
use crate::inspect::heap::watch::{self, Watch};
use crate::inspect::heap::{Picture, Snapshot, picture};

impl Context {
    /// Collects, and copies the structure of what is alive. The copy takes about 50 bytes for each
    /// object, which do not count against the memory limit.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.run("app.js", "class Session {}\nvar app = { sessions: [new Session()] };")?;
    /// let path = vm.heap_snapshot()?.why("Session").unwrap();
    /// let edges: Vec<_> = path.steps.iter().map(|step| step.edge.as_str()).collect();
    /// assert_eq!(edges, ["(global)", "app", ".sessions", "[0]"]);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn heap_snapshot(&mut self) -> Result<Snapshot> {
        self.enter(|rt| Ok(watch::snapshot(rt)))
    }

    /// The program's closures, cells, environments and objects with their values, for a host to
    /// draw. It does not collect. The figures of an `earlier` picture of this VM that have become
    /// unreachable stay in it as garbage, until a collection has freed them.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// vm.run("counter.js", "var next = (count => () => ++count)(41); next();")?;
    /// let before = vm.heap_picture(None)?;
    /// assert_eq!(before.figures[2].rows[0].content, upvale::memory::Content::Text("42".into()));
    /// vm.run("drop.js", "next = null")?;
    /// assert!(vm.heap_picture(Some(&before))?.figures[2].is_garbage);
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn heap_picture(&mut self, earlier: Option<&Picture>) -> Result<Picture> {
        self.enter(|rt| Ok(picture::take(rt, earlier)))
    }

    /// Takes the heap as it was when a limit last stopped a script, with the frames that were then
    /// running. There is one only under [`Builder::watch_heap`](super::Builder::watch_heap).
    ///
    /// ```
    /// let mut vm = upvale::Vm::builder().watch_heap().fuel(10_000).build();
    /// let endless = "(() => { const log = []; for (;;) log.push({}); })()";
    /// assert!(vm.run("endless.js", endless).is_err());
    /// assert_eq!(vm.take_stop_snapshot().unwrap().report().retainers[0].holder.name, "log");
    /// ```
    pub fn take_stop_snapshot(&mut self) -> Option<Snapshot> {
        self.runtime_mut().data::<Watch>().at_stop.take()
    }
}
