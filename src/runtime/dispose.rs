//! The resources of a `using` scope or a disposable stack:
//! <https://tc39.es/ecma262/#sec-disposeresources>
//!
//! A *resource list* is a record of the slots below.

use super::{Descriptor, Handle, Key, Result, Runtime};
use crate::heap::{Attrs, Core};
use std::ops::ControlFlow::{self, Break, Continue};

/// The newest resource, or `undefined`. Each is a record of its value, its method, its kind and
/// the resource before it.
const NEWEST: usize = 0;
/// What will be thrown at the end, or the hole.
const FAILURE: usize = 1;
/// Whether a nullish async resource has been passed, which calls for at least one `await`.
const OWES_AWAIT: usize = 2;
const HAS_AWAITED: usize = 3;

const SYNC: i32 = 0;
const ASYNC: i32 = 1;
/// An async resource that has only `Symbol.dispose`, whose result is not awaited.
const ADAPTED: i32 = 2;

impl Runtime {
    pub fn new_resource_list(&self) -> Handle {
        self.new_record(&[Handle::UNDEFINED, Handle::HOLE, Handle::FALSE, Handle::FALSE])
    }

    /// `using value`, or `await using value`.
    pub fn add_resource(&mut self, list: Handle, value: Handle, is_async: bool) -> Result<()> {
        if value.is_nullish() {
            if is_async {
                self.add_cleanup(list, Handle::UNDEFINED, true);
            }
            return Ok(());
        }
        self.require_object(value)?;
        let awaited = if is_async { self.get_method(value, Key::ASYNC_DISPOSE)? } else { None };
        let (method, kind) = match awaited {
            Some(method) => (Some(method), ASYNC),
            None => (self.get_method(value, Key::DISPOSE)?, if is_async { ADAPTED } else { SYNC }),
        };
        let method = method.ok_or_else(|| self.expected(value, "disposable"))?;
        self.push_resource(list, value, method, kind);
        Ok(())
    }

    /// Adds a function that is called with no receiver.
    pub fn add_cleanup(&self, list: Handle, function: Handle, is_async: bool) {
        self.push_resource(list, Handle::UNDEFINED, function, if is_async { ASYNC } else { SYNC });
    }

    fn push_resource(&self, list: Handle, value: Handle, method: Handle, kind: i32) {
        let resource =
            self.new_record(&[value, method, Handle::int(kind), self.internal(list, NEWEST)]);
        self.set_internal(list, NEWEST, resource);
    }

    /// Notes an exception, of the scope's body or of a disposal. It suppresses any earlier one.
    pub fn note_disposal_failure(&mut self, list: Handle, mut error: Handle) -> Result<()> {
        let earlier = self.internal(list, FAILURE);
        if !earlier.is_hole() {
            let both = self.new_error(
                Core::SuppressedErrorPrototype,
                "An error was suppressed during disposal",
            );
            for (name, part) in [("error", error), ("suppressed", earlier)] {
                self.define(both, name, Descriptor::data(part, Attrs::HIDDEN))?;
            }
            error = both;
        }
        self.set_internal(list, FAILURE, error);
        Ok(())
    }

    /// Disposes of the resources, newest first, and at the end throws what has been noted.
    ///
    /// With async resources it stops at each value that must be awaited, and gives it. The caller
    /// awaits it, notes a rejection, and calls this again.
    pub fn dispose_resources(&mut self, list: Handle) -> Result<Option<Handle>> {
        let awaited = loop {
            if let Break(awaited) = self.turn(|rt| rt.dispose_newest(list))? {
                break awaited;
            }
        };
        let failure = self.internal(list, FAILURE);
        if awaited.is_some() || failure.is_hole() {
            return Ok(awaited);
        }
        self.set_internal(list, FAILURE, Handle::HOLE);
        Err(self.rethrow(failure))
    }

    fn dispose_newest(&mut self, list: Handle) -> Result<ControlFlow<Option<Handle>>> {
        const KIND: usize = 2;
        let resource = self.internal(list, NEWEST);
        let kind =
            if resource.is_object() { self.internal(resource, KIND).as_int() } else { Some(SYNC) };
        let [owes, has_awaited] =
            [OWES_AWAIT, HAS_AWAITED].map(|slot| self.is_truthy(self.internal(list, slot)));
        if kind == Some(SYNC) && owes && !has_awaited {
            self.set_internal(list, OWES_AWAIT, Handle::FALSE);
            return Ok(Break(Some(Handle::UNDEFINED)));
        }
        if !resource.is_object() {
            return Ok(Break(None));
        }
        let [value, method, _, earlier] = self.internals(resource);
        self.set_internal(list, NEWEST, earlier);
        if method.is_undefined() {
            self.set_internal(list, OWES_AWAIT, Handle::TRUE);
            return Ok(Continue(()));
        }
        let failure_site = self.throw_site.take();
        let mut result = self.call(method, value, &[]);
        if result.is_ok() {
            self.throw_site = failure_site;
        }
        if kind == Some(ADAPTED) {
            let promise = self.new_promise();
            self.complete_promise(promise, result.map(|_| Handle::UNDEFINED))?;
            result = Ok(promise);
        }
        match self.catch(result)? {
            Err(error) => self.note_disposal_failure(list, error).map(Continue),
            Ok(_) if kind == Some(SYNC) => Ok(Continue(())),
            Ok(awaited) => {
                self.set_internal(list, HAS_AWAITED, Handle::TRUE);
                Ok(Break(Some(awaited)))
            }
        }
    }
}
