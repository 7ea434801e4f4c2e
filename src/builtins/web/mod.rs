//! The globals of the web that need no file, network or document.

mod crypto;
mod events;
mod exception;
mod idl;
mod url;

pub use events::{is_transferable_port, new_port, transfer_port};
pub use exception::{clone_exception, exception_texts, named_error};

use super::global::GLOBAL;
use crate::heap::{Row, link};

pub static GLOBALS: &[Row] = &[
    link("self", &GLOBAL),
    link("URL", &url::URL),
    link("URLSearchParams", &url::SEARCH_PARAMS),
    link("DOMException", &exception::DOM_EXCEPTION),
    link("Event", &events::EVENT),
    link("CustomEvent", &events::CUSTOM_EVENT),
    link("MessageEvent", &events::MESSAGE_EVENT),
    link("EventTarget", &events::EVENT_TARGET),
    link("AbortController", &events::ABORT_CONTROLLER),
    link("AbortSignal", &events::ABORT_SIGNAL),
    link("MessageChannel", &events::MESSAGE_CHANNEL),
    link("MessagePort", &events::MESSAGE_PORT),
    link("Crypto", &crypto::CRYPTO_CLASS),
    link("crypto", &crypto::CRYPTO),
    events::REPORT_ERROR,
];
