//! What profiles and native code know of the heap, which must keep none of it alive.
//!
//! Code is dropped when a value that it names dies, or an object that it watches changes its layout.
//!
//! Rule of this file's `unsafe`: the bits that are listed here are those of values that have not
//! been swept, since the collector asks before each sweep.
#![allow(unsafe_code)]

use super::profile::Profile;
use super::tier::Tier;
use crate::heap::{Code, Ctx, Dependents, Object, PropertyKey, ShapeData, Value};
use foldhash::HashSet;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Default)]
pub struct Dependencies {
    /// Each value once, so that a collection in which none dies costs little.
    named: RefCell<HashSet<u64>>,
    watched: RefCell<HashSet<usize>>,
    /// The objects that have changed under code before.
    unsettled: RefCell<HashSet<u64>>,
}

impl Dependencies {
    pub fn add(&self, named: &[u64], watched: &[Object<'_>]) {
        self.named.borrow_mut().extend(named);
        for &object in watched {
            object.watch();
            self.watched.borrow_mut().insert(object.address());
        }
    }
}

impl Tier {
    /// Whether to rely on the layout of an object, where there is another way.
    pub(super) fn trusts(&self, object: Object<'_>) -> bool {
        !self.dependencies.unsettled.borrow().contains(&Value::from(object).bits())
    }

    /// The profile of a listed `Code`.
    pub(super) fn profile_of_bits(&self, _: Ctx<'_>, code: u64) -> Option<Rc<Profile>> {
        let code: Code = unsafe { Value::from_bits(code) }.node();
        self.profile_of(code)
    }

    /// Frees stale code that no frame can be running.
    fn free_stale_code(&self, cx: Ctx<'_>) {
        let mut compilations = self.compilations.borrow_mut();
        if compilations.iter().any(|it| it.is_stale()) {
            let running: HashSet<u64> =
                cx.stack.frames().map(|(frame, _)| Value::from(frame.code()).bits()).collect();
            for freed in
                compilations.extract_if(.., |it| it.is_stale() && !running.contains(&it.code))
            {
                self.bytes.set(self.bytes.get() - freed.charge.bytes());
            }
        }
    }
}

impl Dependents for Tier {
    /// A shape dies with its last object, which would drop all code that makes short-lived ones. So
    /// it is spared, unless it would keep alive something that a script could tell from dead.
    fn spare<'gc>(&self, cx: Ctx<'gc>, is_dead: &dyn Fn(Value<'gc>) -> bool) {
        for &bits in &*self.dependencies.named.borrow() {
            let value = unsafe { Value::from_bits(bits) };
            let is_idle =
                |key: &PropertyKey<'gc>| key.as_symbol().is_none_or(|it| !is_dead(it.into()));
            if let Some(shape) = value.as_node::<ShapeData>()
                && is_dead(value)
                && !shape.is_dictionary
                && !is_dead(shape.prototype)
                && shape.keys().iter().all(is_idle)
            {
                cx.barrier(value);
            }
        }
    }

    fn prune<'gc>(&self, cx: Ctx<'gc>, is_dead: &dyn Fn(Value<'gc>) -> bool) {
        let Dependencies { named, watched, unsettled } = &self.dependencies;
        let dead: HashSet<u64> = named
            .borrow_mut()
            .extract_if(|&bits| is_dead(unsafe { Value::from_bits(bits) }))
            .collect();
        if !dead.is_empty() {
            let is_dead = |bits| dead.contains(&bits);
            let all = self.compilations.borrow().clone();
            for compiled in
                all.iter().filter(|it| it.parts().mentioned.iter().any(|&bits| is_dead(bits)))
            {
                self.drop_code(cx, compiled, "something that it names has been freed");
            }
            for (index, entry) in (0..).zip(self.profiles.borrow_mut().iter_mut()) {
                if let Some(profile) = entry.take_if(|profile| is_dead(profile.code)) {
                    self.bytes.set(self.bytes.get() - profile.charge.bytes());
                    self.vacancies.borrow_mut().push(index);
                }
                entry.iter().for_each(|profile| profile.forget(&is_dead));
            }
            for bits in &dead {
                watched.borrow_mut().remove(&((bits << 16 >> 16) as usize));
                unsettled.borrow_mut().remove(bits);
            }
        }
        self.free_stale_code(cx);
    }

    fn note_change<'gc>(&self, cx: Ctx<'gc>, object: Object<'gc>) {
        if self.dependencies.watched.borrow_mut().remove(&object.address()) {
            self.dependencies.unsettled.borrow_mut().insert(Value::from(object).bits());
            let all = self.compilations.borrow().clone();
            for compiled in all.iter().filter(|it| it.parts().watched.contains(&object.address())) {
                self.drop_code(cx, compiled, "an object that it relies on has changed");
            }
        }
    }
}
