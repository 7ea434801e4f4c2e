//! The [Chrome DevTools Protocol](https://chromedevtools.github.io/devtools-protocol/v8/), over the
//! stepping engine.
//!
//! An [`Inspector`] takes messages from any thread, and the VM answers them on its own: between
//! statements, while it is paused, while its event loop waits, and in [`Context::poll_debugger`].
//! [`Server`] is the usual transport, and a host can bring another.
//!
//! ```
//! use std::sync::mpsc;
//! use upvale::inspector::Inspector;
//!
//! let mut vm = upvale::Vm::new();
//! let inspector = Inspector::attach(&mut vm);
//! let (sender, replies) = mpsc::channel();
//! let connection = inspector.connect(move |message| _ = sender.send(message));
//! connection.dispatch(r#"{"id": 1, "method": "Runtime.evaluate", "params": {"expression": "6 * 7"}}"#);
//! vm.poll_debugger()?;
//! assert!(replies.recv().unwrap().contains(r#""value":42"#));
//! # Ok::<(), upvale::Error>(())
//! ```

mod agent;
mod breakpoints;
mod debugger;
mod evaluation;
mod locations;
mod objects;
mod profilers;
mod properties;
mod protocol;
mod remote;
mod server;

pub use protocol::MAX_MESSAGE_BYTES;
pub use server::Server;

use crate::{Context, Error, Policy, Result};
use agent::{Agent, Mail, Wait};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};

/// A VM's end of the protocol. Its clones share that VM, and can go to any thread.
///
/// Whoever can send it a message has full control of the VM.
#[derive(Clone, Debug)]
pub struct Inspector {
    mail: mpsc::Sender<Mail>,
    connections: Arc<AtomicU64>,
}

/// One client. Dropping it removes the client's breakpoints, and lets a paused script run on.
#[derive(Debug)]
pub struct Connection {
    id: u64,
    mail: mpsc::Sender<Mail>,
    backlog: Arc<protocol::Backlog>,
}

impl Inspector {
    /// Attaches one as the VM's [`Debugger`](crate::debug::Debugger). Only code that is compiled
    /// afterwards can be stepped. The `auto` closure policy becomes `boxed`, so that every captured
    /// variable can be changed.
    pub fn attach(vm: &mut Context) -> Inspector {
        Self::attach_with_urls(vm, str::to_owned)
    }

    /// As [`attach`](Self::attach), where `url_of` turns a script's name into the URL that clients see.
    pub fn attach_with_urls(
        vm: &mut Context,
        url_of: impl Fn(&str) -> String + Send + 'static,
    ) -> Inspector {
        let (mail, inbox) = mpsc::channel();
        let settings = &mut vm.runtime_mut().settings;
        if settings.policy == Policy::Auto {
            settings.policy = Policy::Boxed;
        }
        vm.attach_debugger(Agent::new(inbox, Box::new(url_of)));
        Inspector { mail, connections: Arc::default() }
    }

    /// Adds a client. `send` is given each reply and event, as JSON, on the VM's thread.
    pub fn connect(&self, send: impl FnMut(String) + Send + 'static) -> Connection {
        let id = self.connections.fetch_add(1, Ordering::Relaxed);
        _ = self.mail.send(Mail::Opened(id, Box::new(send)));
        Connection { id, mail: self.mail.clone(), backlog: Arc::default() }
    }

    /// Answers clients until one sends `Runtime.runIfWaitingForDebugger`. The next statement then pauses.
    pub fn wait_for_client(&self, vm: &mut Context) -> Result<()> {
        self.wait(vm, Wait::ForClient)
    }

    /// Tells the clients that the program has ended, with this error if it failed, and answers them
    /// until they have all left. `on_waiting` is called first, if there are any.
    pub fn finish(
        &self,
        vm: &mut Context,
        error: Option<&Error>,
        on_waiting: impl FnOnce() + Send + 'static,
    ) -> Result<()> {
        self.wait(vm, Wait::ForFarewell(error.cloned(), Box::new(on_waiting)))
    }

    fn wait(&self, vm: &mut Context, wait: Wait) -> Result<()> {
        _ = self.mail.send(Mail::Wait(wait));
        vm.poll_debugger()
    }
}

impl Connection {
    /// Hands the VM one message from the client, and does not wait for it. One that is malformed or
    /// over [`MAX_MESSAGE_BYTES`] is answered with an error.
    pub fn dispatch(&self, message: &str) {
        _ = self.mail.send(Mail::Message(self.id, protocol::read(message, &self.backlog)));
    }

    /// Whether so many of its messages are unanswered that a transport should stop reading for now.
    pub fn is_backed_up(&self) -> bool {
        self.backlog.is_full()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.mail.send(Mail::Closed(self.id));
    }
}
