//! Events, and the three kinds of object that take listeners.

mod abort;
mod channel;
mod event;
mod listeners;
mod target;
mod weak_list;

pub use abort::{ABORT_CONTROLLER, ABORT_SIGNAL};
pub use channel::{MESSAGE_CHANNEL, MESSAGE_PORT, is_transferable_port, new_port, transfer_port};
pub use event::{CUSTOM_EVENT, EVENT, MESSAGE_EVENT};
pub use target::EVENT_TARGET;

use super::idl::require_arguments;
use crate::heap::{Native, Row, function, method};
use crate::runtime::{Handle, Result, Runtime};

pub const REPORT_ERROR: Row = method("reportError", 1, |rt, call| {
    require_arguments(rt, &call)?;
    report(rt, call.arg(0)).map(|()| Handle::UNDEFINED)
});

static THROW: Native = function("", 0, |rt, call| Err(rt.rethrow(rt.captured(&call))));

/// Lets the present script go on, and then tells the host of the error as an uncaught one.
fn report(rt: &mut Runtime, error: Handle) -> Result<()> {
    rt.enqueue_callback(rt.new_function(&THROW, &[error]))
}
