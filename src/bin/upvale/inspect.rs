//! `--inspect` and `--inspect-brk`.

use crate::failure::Failure;
use crate::options::RunOptions;
use crate::{output, repl, run};
use clap::Args;
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Component, Path};
use upvale::inspector::{Inspector, Server};
use upvale::{Context, Stream};

const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 9229;
/// What a segment of a URL's path cannot have as it is.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'`')
    .add(b'{')
    .add(b'}')
    .add(b'\\');

#[derive(Args, Debug, Default)]
pub struct InspectOptions {
    /// Let a debugger attach, by the Chrome DevTools Protocol [default: 127.0.0.1:9229]
    #[arg(long, value_name = "HOST:PORT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = DEFAULT_HOST, value_parser = address)]
    inspect: Option<SocketAddr>,
    /// As --inspect, but wait for a debugger, and pause at the first statement
    #[arg(long, value_name = "HOST:PORT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = DEFAULT_HOST, value_parser = address)]
    inspect_brk: Option<SocketAddr>,
}

impl InspectOptions {
    pub fn is_wanted(&self) -> bool {
        self.inspect.is_some() || self.inspect_brk.is_some()
    }

    pub fn run(&self, options: &RunOptions) -> Result<(), Failure> {
        if repl::is_wanted(options) {
            return Err(Failure::Usage("the REPL cannot be inspected: name a program".to_owned()));
        }
        run::with_vm(options, |job, vm| self.around(vm, &job.program.name, |vm| job.run(vm)))
    }

    /// Runs `program` with the inspector listening.
    fn around(
        &self,
        vm: &mut Context,
        title: &str,
        program: impl FnOnce(&mut Context) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let address = self.inspect_brk.or(self.inspect).expect("it is wanted");
        let inspector = Inspector::attach_with_urls(vm, file_url);
        let server = Server::listen(&inspector, address, title)
            .map_err(|error| Failure::Usage(format!("cannot listen on {address}: {error}")))?;
        output::flush_each_line();
        announce(&format!("Debugger listening on {}", server.url()));
        if !address.ip().is_loopback() {
            announce("Warning: whoever can reach this address has full control of the program.");
        }
        if self.inspect_brk.is_some() {
            inspector.wait_for_client(vm)?;
        }
        let outcome = program(vm);
        let error = match &outcome {
            Err(Failure::Script(error)) => Some(error.clone()),
            Err(Failure::Lox(thrown)) => Some(upvale::Error::Exception(thrown.clone())),
            _ => None,
        };
        let on_waiting = || announce("Waiting for the debugger to disconnect...");
        outcome.and(inspector.finish(vm, error.as_ref(), on_waiting).map_err(Failure::Script))
    }
}

fn announce(line: &str) {
    _ = output::print(Stream::Error, line);
}

/// A port, a host, or both.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = match text.parse::<u16>() {
        Ok(port) => (DEFAULT_HOST, port).to_socket_addrs(),
        Err(_) if text.bytes().all(|byte| byte.is_ascii_digit()) => {
            return Err("a port is at most 65535");
        }
        Err(_) if text.contains(':') && !text.ends_with(']') => text.to_socket_addrs(),
        Err(_) => (text.trim_matches(['[', ']']), DEFAULT_PORT).to_socket_addrs(),
    };
    // Clients look for `localhost` on IPv4.
    let first = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    first.ok_or("expected a port, a host or both, such as 127.0.0.1:9229")
}

/// Editors set breakpoints by the URL of a file. A name such as `<stdin>` stays as it is.
fn file_url(name: &str) -> String {
    let Ok(path) = Path::new(name).canonicalize() else { return name.to_owned() };
    let mut url = "file://".to_owned();
    for part in path.components().filter(|part| *part != Component::RootDir) {
        let text = part.as_os_str().as_encoded_bytes();
        url.push('/');
        url.extend(percent_encode(text.strip_prefix(br"\\?\").unwrap_or(text), ESCAPED));
    }
    url
}
