//! A check of the collector's work, which debug builds make under a random schedule.

use super::{Ctx, Edge, Upvalue, Value, Visitor};

struct Reached<'gc> {
    seen: foldhash::HashSet<Value<'gc>>,
    pending: Vec<(Edge, Value<'gc>)>,
}

impl<'gc> Visitor<'gc> for Reached<'gc> {
    fn edge(&mut self, edge: Edge, target: Value<'gc>) {
        if target.erased().is_some() && self.seen.insert(target) {
            self.pending.push((edge, target));
        }
    }
}

/// Panics if the coming sweep would free something reachable, as after a missing barrier, or if an
/// upvalue is open on a frame that has gone, or is not the only one for its register.
pub(super) fn audit<'gc>(cx: Ctx<'gc>, is_dead: impl Fn(Value<'gc>) -> bool) {
    let frames = || cx.stack.frames().map(|(frame, _)| frame);
    let start = frames().last().map(|oldest| oldest.frame.address(0));
    let end = frames().next().map(|top| top.frame.address(top.code().registers()));
    for upvalue in cx.open_upvalues.borrow().iter() {
        assert!(
            (start..end).contains(&Some(upvalue.slot().address())),
            "an upvalue is open outside the stack"
        );
    }
    let is_before =
        |a: &Upvalue, b: &Upvalue| a.slot().address().addr() < b.slot().address().addr();
    assert!(cx.open_upvalues.borrow().is_sorted_by(is_before), "a register has two upvalues");
    let mut reached =
        Reached { seen: foldhash::HashSetExt::with_capacity(256), pending: Vec::new() };
    cx.edges(&mut reached);
    while let Some((edge, value)) = reached.pending.pop() {
        assert!(!is_dead(value), "a value that is reachable by {edge:?} was not marked");
        value.inspect(&mut reached);
    }
}
