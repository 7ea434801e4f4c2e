//! The boundary with JavaScript, whose side is `web/src/machine.ts`. Only JSON crosses it.
//!
//! Rules of this file's `unsafe`: `read` fills exactly the length that `serve` was called with, and
//! `emit` only reads. Neither keeps the address, or calls back in.
#![allow(unsafe_code)]

use crate::protocol::Event;
use crate::session::{self, Session};
use std::cell::RefCell;
use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since 1970.
    safe fn now() -> f64;
    fn read(request: *mut u8, length: usize);
    fn emit(event: *const u8, length: usize);
}

thread_local! {
    static SESSION: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub fn send(event: &Event<'_>) {
    let json = serde_json::to_vec(event).expect("every event is plain data");
    unsafe { emit(json.as_ptr(), json.len()) }
}

/// Called once, with the room on the engine's stack.
#[unsafe(no_mangle)]
extern "C" fn prepare(stack_bytes: usize) {
    upvale::wasm::set_stack_bytes(stack_bytes);
    upvale::wasm::set_clock(|| Duration::from_secs_f64(now() / 1e3));
    std::panic::set_hook(Box::new(|panic| send(&Event::Panic { message: &panic.to_string() })));
}

/// Reads a request of this many bytes, and does it.
#[unsafe(no_mangle)]
extern "C" fn serve(length: usize) {
    let mut json = vec![0; length];
    unsafe { read(json.as_mut_ptr(), length) };
    let request = serde_json::from_slice(&json).expect("the page sends well-formed requests");
    drop(json);
    SESSION.with_borrow_mut(|session| session::serve(session, request));
}
