//! Asking what is alive, and why.

use super::{Context, Error, Result, Value};
use crate::heap::WeakSlot;
use crate::inspect::heap::assertions::{self, Batches};
use crate::inspect::heap::watch::{self, Watch};
use crate::inspect::heap::{GrowthCheck, Leak, Picture, Snapshot, picture};
use std::sync::Arc;

impl Context {
    /// Collects, and copies the structure of what is alive. The copy takes about 50 bytes for each
    /// object, and the VM remembers each one's id in 16. Neither counts against the memory limit.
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
        self.enter(|rt| Ok(watch::snapshot_with_ids(rt)))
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

    /// Shows `hook` the label and the heap at each `heapSnapshot(label)`. It is called only under
    /// [`Builder::watch_heap`](super::Builder::watch_heap).
    pub fn on_heap_label(&mut self, hook: impl Fn(&str, Snapshot) + Send + Sync + 'static) {
        self.runtime_mut().data::<Watch>().on_label = Some(Arc::new(hook));
    }

    /// Drops the handle, runs the jobs and collects. If the object is still alive, it fails with
    /// [`Error::Leak`], which has the path that holds it.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let session = vm.eval("var open = [{}]; open[0]")?;
    /// assert!(vm.assert_collected(session).unwrap_err().to_string().contains("open"));
    /// let session = vm.eval("open.pop()")?;
    /// vm.assert_collected(session)?;
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn assert_collected(&mut self, value: Value) -> Result<()> {
        let record = self.enter(|rt| {
            let target = value.handle(rt)?;
            let slot = rt.enter(|cx| {
                let target = Some(cx.value(target)).filter(|it| it.can_be_held_weakly())?;
                Some(cx.root(WeakSlot::new(cx, target, crate::heap::Value::UNDEFINED)))
            });
            let slot = slot.ok_or_else(|| Error::conversion("expected an object or a symbol"))?;
            // A handle to the slot itself would stand for its target.
            Ok(Value::new(rt, rt.new_record(&[slot])))
        })?;
        drop(value);
        self.run_jobs()?;
        self.enter(|rt| {
            let [slot] = rt.internals(record.handle(rt)?);
            failure(assertions::survivor(rt, slot))
        })
    }

    /// Calls `work` many times, with the jobs run after each. If the program's data grows with the
    /// calls, it fails with [`Error::Leak`], which has what grew and the path that holds it.
    ///
    /// ```
    /// let mut vm = upvale::Vm::new();
    /// let serve: upvale::Function = vm.eval("var log = []; () => { log.push({}) }")?;
    /// let leak = vm.assert_no_growth(Default::default(), |vm| vm.call(&serve, ())).unwrap_err();
    /// assert!(leak.to_string().contains("`log`"));
    /// # Ok::<(), upvale::Error>(())
    /// ```
    pub fn assert_no_growth(
        &mut self,
        check: GrowthCheck,
        mut work: impl FnMut(&mut Context) -> Result<()>,
    ) -> Result<()> {
        let mut batches = Batches::new(check);
        loop {
            for _ in 0..batches.remaining {
                work(self)?;
                self.run_jobs()?;
            }
            if let Some(leak) = self.enter(|rt| Ok(batches.measure(rt)))? {
                return failure(leak);
            }
        }
    }
}

fn failure(leak: Option<Leak>) -> Result<()> {
    leak.map_or(Ok(()), |leak| Err(Error::Leak(Box::new(leak))))
}
