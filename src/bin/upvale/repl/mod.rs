//! The REPL.
//!
//! The main thread keeps the VM, and runs its timers while another thread edits the next entry.

mod commands;
mod editor;
mod helper;
mod history;
mod paste;
mod screen;
mod session;

use crate::failure::Failure;
use crate::options::{Language, RunOptions};
use crate::program::Program;
use editor::{Editor, Event};
use screen::Screen;
use session::Session;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;
use upvale::repl::{self, Repl};

/// Whether the command line names no program, and a person is there to type one.
pub fn is_wanted(options: &RunOptions) -> bool {
    let has_code = options.eval.is_some() || options.print.is_some();
    options.words.is_empty() && !has_code && io::stdin().is_terminal()
}

pub fn repl(options: &RunOptions) -> Result<(), Failure> {
    let (repl, name) = match options.lang {
        Some(Language::Lox) => (Repl::new(repl::Language::Lox), "Lox"),
        Some(Language::Ts) => (Repl::typescript(), "TypeScript"),
        _ => (Repl::new(repl::Language::JavaScript), "JavaScript"),
    };
    let includes = Program::read_all(&options.include)?;
    let screen = Arc::new(Screen::default());
    let mut session = Session::new(options, repl.clone(), screen.clone())?;
    options.profiles.start(&mut session.vm)?;
    let interrupt = session.vm.interrupt_handle();
    let editor = Editor::start(repl, screen, interrupt.clone())?;

    session.print(&format!("upvale {}, {name}. Type .help for help.", env!("CARGO_PKG_VERSION")));
    for program in includes {
        session.load(program)?;
    }
    loop {
        session.run_jobs();
        interrupt.withdraw();
        editor.prompt();
        match next_entry(&mut session, &editor) {
            ControlFlow::Continue(Some(entry)) if session.obey(&entry).is_break() => break,
            ControlFlow::Continue(_) => {}
            ControlFlow::Break(()) => break,
        }
    }
    options.profiles.finish(&mut session.vm)?;
    if options.stats { crate::run::print_stats(&session.vm) } else { Ok(()) }
}

/// Runs timers and completes names until the person has finished an entry, or abandoned it.
fn next_entry(session: &mut Session, editor: &Editor) -> ControlFlow<(), Option<String>> {
    let mut wait = Some(Duration::ZERO);
    loop {
        match editor.next_event(wait) {
            None => wait = session.run_timer(wait.unwrap_or_default()),
            Some(Event::Complete(text, reply)) => {
                _ = reply.send(session.repl.complete(&mut session.vm, &text).unwrap_or_default());
                wait = Some(Duration::ZERO);
            }
            Some(Event::Entry(entry)) => return ControlFlow::Continue(Some(entry)),
            Some(Event::Cancel) => return ControlFlow::Continue(None),
            Some(Event::End) => return ControlFlow::Break(()),
        }
    }
}
