//! Handles inside the data of instances, which would otherwise be roots.
//!
//! Before a collection, each such handle that has no clone elsewhere is *parked*: its anchor becomes
//! weak, and the instances that list it hold its value in its place. Lending out an instance's data
//! makes its anchors strong again, so a handle that leaves the data is a root at once.

use super::instance::LISTED;
use crate::embed::Value;
use crate::embed::value::Listed;
use crate::heap::{self, Anchor, Object, WeakSlot, WeakSlotData, in_image};
use crate::runtime::{Handle, Runtime};
use foldhash::HashMap;

/// Takes the handles that [`Class::trace`](super::Class::trace) lists.
#[derive(Debug)]
pub struct Tracer(Vec<Listed>);

impl Tracer {
    /// Lists one handle that the data owns. List each clone of it that the data has, and no other.
    pub fn handle(&mut self, handle: impl AsRef<Value>) {
        self.0.extend(handle.as_ref().listed());
    }

    /// Lists each of a collection of handles, or an optional one.
    pub fn handles(&mut self, handles: impl IntoIterator<Item: AsRef<Value>>) {
        handles.into_iter().for_each(|handle| self.handle(handle));
    }

    pub(super) fn list<T>(data: &T, trace: fn(&T, &mut Tracer)) -> Vec<Listed> {
        let mut tracer = Tracer(Vec::new());
        trace(data, &mut tracer);
        tracer.0
    }
}

type List = fn(&Runtime, Handle) -> Vec<Listed>;

/// The instances of classes that list their handles, each through a weak slot.
#[derive(Clone, Default)]
struct Enrolled(Vec<(Anchor, List)>);

in_image!(Enrolled: cloned);

pub(super) fn enrol(rt: &mut Runtime, instance: Handle, list: List) {
    let slot =
        rt.enter(|cx| cx.root(WeakSlot::new(cx, cx.value(instance), heap::Value::UNDEFINED)));
    let anchor = rt.anchor("host class", slot);
    rt.data::<Enrolled>().0.push((anchor, list));
    rt.before_collection = Some(park_all);
}

/// Makes the anchors that were parked for this instance strong again.
#[inline]
pub(super) fn restore(rt: &Runtime, instance: Handle) {
    rt.enter(|cx| {
        let instance = cx.object(instance);
        let Some(listed) = instance.internal(LISTED).as_object() else { return };
        instance.set_internal(cx, LISTED, heap::Value::UNDEFINED);
        let mut entries = listed.dense(0..listed.dense_count());
        while let Some((place, value)) =
            entries.next().and_then(|it| it.as_int()).zip(entries.next())
        {
            let (anchor, anchors) = (Anchor::from_place(place), &mut *cx.anchors.borrow_mut());
            // The handle may have been dropped since, and its anchor used again.
            if anchors.get(anchor).as_node::<WeakSlotData>().is_some_and(|it| it.target() == value)
            {
                anchors.set(anchor, value);
            }
        }
    });
}

fn park_all(rt: &mut Runtime) {
    let (mut enrolled, height) =
        (std::mem::take(&mut rt.data::<Enrolled>().0), rt.enter(|cx| cx.handles.height()));
    let (mut lists, mut listings) = (Vec::new(), HashMap::<Anchor, usize>::default());
    enrolled.retain(|&(anchor, list)| {
        let instance =
            rt.enter(|cx| cx.root(cx.anchors.borrow().get(anchor).node::<WeakSlotData>().target()));
        if instance.is_undefined() {
            rt.release(anchor);
            return false;
        }
        restore(rt, instance);
        let mut listed = list(rt, instance);
        listed.retain(|handle| handle.belongs_to(rt));
        listed.iter().for_each(|handle| *listings.entry(handle.anchor).or_default() += 1);
        lists.push((instance, listed));
        true
    });
    rt.enter(|cx| {
        for (instance, listed) in &mut lists {
            listed.retain(|handle| listings[&handle.anchor] == handle.clones);
            let entries = listed.iter().flat_map(|handle| {
                [heap::Value::int(handle.anchor.place()), cx.anchors.borrow().get(handle.anchor)]
            });
            let entries: Vec<_> = entries.collect();
            if !entries.is_empty() {
                cx.object(*instance).set_internal(
                    cx,
                    LISTED,
                    Object::array(cx, entries.into_iter()),
                );
            }
        }
        for handle in lists.iter().flat_map(|(_, listed)| listed) {
            let anchors = &mut *cx.anchors.borrow_mut();
            let value = anchors.get(handle.anchor);
            if value.as_node::<WeakSlotData>().is_none() {
                anchors.set(handle.anchor, WeakSlot::new(cx, value, heap::Value::UNDEFINED).into());
            }
        }
        cx.handles.truncate(height);
    });
    enrolled.shrink_to(2 * enrolled.len());
    rt.data::<Enrolled>().0 = enrolled;
}
